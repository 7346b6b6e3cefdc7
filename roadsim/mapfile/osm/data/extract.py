"""Reads the part of a file that lies in a box. The rest streams past, and is not kept."""

from __future__ import annotations

import cmath
import os
import re
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any, Final, NamedTuple

import numpy as np
import osmium
from osmium.filter import KeyFilter, TagFilter
from osmium.osm import NODE, RELATION, WAY

from roadsim.base.errors import RoadsimError
from roadsim.base.files import reading
from roadsim.mapfile.osm import FORMATS, Progress
from roadsim.mapfile.osm.data.box import Box, Points
from roadsim.mapfile.osm.data.roads import Tags, is_street

MAX_WHOLE_BYTES: Final = 500_000_000  # of XML, and a tenth of that if it is packed
MAX_CROPPED_BYTES: Final = 5_000_000_000
MAX_POINTS: Final = 5_000_000  # that are kept
MISSING: Final = complex("nan+nanj")
SPOT_KEYS: tuple[str, ...] = ("highway", "amenity", "shop", "office", "place", "natural")
SPOT_KEYS += ("barrier", "crossing", "public_transport")
_MARGIN_M = 500  # a shore or a wood that lies just outside may still bound what is inside
_WAYS_A_REPORT = 20_000


class TaggedNode(NamedTuple):
    tags: Tags
    point: complex
    id: int


class Way(NamedTuple):
    tags: Tags
    nodes: list[int]
    points: Points  # MISSING where the file was clipped
    id: int  # which the parts of a street that was cut share


class Area(NamedTuple):
    """A multipolygon, with those of its ways that the file has."""

    tags: Tags
    ways: list[Way]


class Member(NamedTuple):
    kind: str  # "n", "w" or "r"
    id: int
    role: str


class Relation(NamedTuple):
    """A turn restriction or a bus route, with all its members, though they be far away."""

    tags: Tags
    members: list[Member]


@dataclass
class Extract:
    box: Box
    streets: list[Way]  # cut to the box, with no point missing
    ways: list[Way] = field(default_factory=list)  # all the others
    tagged_nodes: list[TaggedNode] = field(default_factory=list)
    areas: list[Area] = field(default_factory=list)
    relations: list[Relation] = field(default_factory=list)
    cuts: set[complex] = field(default_factory=set)  # where a street leaves the box or the data


def read_extract(path: Path, box: Box | None, progress: Progress) -> Extract:
    """With no box, it takes the one that holds all the streets."""
    _require_size(path, box)
    source = _Source(path, box)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        # A country's nodes do not fit in memory, so their places wait on disk.
        index = f"sparse_file_array,{Path(scratch, 'nodes')}" if box else "flex_mem"
        locations = osmium.NodeLocationsForWays(osmium.index.create_map(index))
        locations.ignore_errors()
        try:
            # A pass for each kind of object, since editors and Overpass write them in any order.
            progress("Reading points")
            tagged_nodes = source.tagged_nodes(locations)
            ways = source.ways(locations, progress)
            areas, relations = source.areas(ways), source.relations(ways)
        except (RuntimeError, ValueError, osmium.InvalidLocationError) as error:
            raise _unreadable(path, str(error)) from None
        finally:
            del locations  # Windows cannot delete a file that is still open
    streets = _streets_among(ways, box)
    if not streets:
        advice = f"in the box {box}. Check that it is west, south, east, north, and in the data."
        raise RoadsimError(
            f"there are no streets for cars {advice if box else 'here. Export another area.'}", path
        )
    box = box or _require_town_size(path, streets)
    others = [way for way in ways.values() if way.tags and not is_street(way.tags)]
    return Extract(box, streets, others, tagged_nodes, areas, relations, _cuts(ways, streets))


def _cuts(ways: dict[int, Way], streets: list[Way]) -> set[complex]:
    cuts = {complex(s.points[end]) for s in streets for end in (0, -1) if not s.nodes[end]}
    for way in ways.values():
        if (is_missing := np.isnan(way.points)).any() and is_street(way.tags):
            is_beside = np.convolve(is_missing, (1, 0, 1))[1:-1] > 0
            cuts.update(way.points[is_beside & ~is_missing].tolist())
    return cuts


class _Source:
    def __init__(self, path: Path, box: Box | None) -> None:
        self._path, self._near = path, box.grown(_MARGIN_M) if box else None
        self._points = 0

    def tagged_nodes(self, locations: osmium.NodeLocationsForWays) -> list[TaggedNode]:
        return [
            TaggedNode(dict(node.tags), self._counted([point])[0], node.id)
            for node in self._objects(NODE, locations, KeyFilter(*SPOT_KEYS))
            if self._is_near(point := _point(node.location))
        ]

    def ways(self, locations: osmium.NodeLocationsForWays, progress: Progress) -> dict[int, Way]:
        ways: dict[int, Way] = {}
        for count, way in enumerate(self._objects(WAY, locations)):
            if count % _WAYS_A_REPORT == 0:
                progress(f"Reading ways: {count:,}")
                if not self._near and (streets := _streets_among(ways, None)):
                    _require_town_size(self._path, streets)
            if not len(way.nodes) or self._is_far_building(way):
                continue
            nodes = list(way.nodes)
            points = [self._place_of(node) for node in nodes]
            if any(map(self._is_near, points)):
                refs = [node.ref for node in nodes]
                ways[way.id] = Way(dict(way.tags), refs, np.array(self._counted(points)), way.id)
        return {number: ways[number] for number in sorted(ways, key=abs)}

    def areas(self, ways: dict[int, Way]) -> list[Area]:
        areas = []
        for relation in self._objects(RELATION, TagFilter(("type", "multipolygon"))):
            members = (member.ref for member in relation.members if member.type == "w")
            if found := [ways[ref] for ref in members if ref in ways]:
                areas.append(Area(dict(relation.tags), found))
        return areas

    def relations(self, ways: dict[int, Way]) -> list[Relation]:
        relations = []
        for each in self._objects(RELATION, TagFilter(("type", "restriction"), ("route", "bus"))):
            members = [Member(member.type, member.ref, member.role) for member in each.members]
            if any(member.kind == "w" and member.id in ways for member in members):
                relations.append(Relation(dict(each.tags), members))
        return relations

    def _objects(self, kind: Any, *filters: Any) -> Iterator[Any]:
        file = osmium.io.File(os.path.abspath(self._path), _format_of(self._path))
        objects = osmium.FileProcessor(file, kind)
        for each in filters:
            objects.with_filter(each)
        return iter(objects)

    def _is_near(self, point: complex) -> bool:
        return self._near.holds(point) if self._near else not cmath.isnan(point)

    def _is_far_building(self, way: Any) -> bool:
        """Most ways are buildings, and those are small enough to judge by one corner."""
        if not (self._near and "building" in way.tags):
            return False
        return not self._is_near(self._place_of(way.nodes[0]))

    def _place_of(self, node: Any) -> complex:
        return self._new_nodes.get(node.ref, MISSING) if node.ref < 0 else _point(node.location)

    @cached_property
    def _new_nodes(self) -> dict[int, complex]:
        """An editor numbers what it has not uploaded below zero, and osmium does not index that."""
        return {node.id: _point(node.location) for node in self._objects(NODE) if node.id < 0}

    def _counted(self, points: list[complex]) -> list[complex]:
        self._points += len(points)
        if self._points > MAX_POINTS:
            raise _too_large(self._path, f"the limit is {MAX_POINTS:,} points")
        return points


def _point(location: Any) -> complex:
    return complex(location.lon, location.lat) if location.valid() else MISSING


def _streets_among(ways: dict[int, Way], box: Box | None) -> list[Way]:
    return [part for way in ways.values() if is_street(way.tags) for part in _cut(way, box)]


def _cut(way: Way, box: Box | None) -> Iterator[Way]:
    """The parts that are in the file and the box. Where one leaves the box it ends at node 0."""
    points = way.points.tolist()

    def is_inside(at: int) -> bool:
        return box.holds(points[at]) if box else not cmath.isnan(points[at])

    def way_out(last: int, beyond: int) -> list[tuple[int, complex]]:
        if box and 0 <= beyond < len(points) and not cmath.isnan(points[beyond]):
            return [(0, box.way_out(points[last], points[beyond]))]
        return []

    for inside, group in groupby(range(len(points)), is_inside):
        if inside:
            run = list(group)
            kept = [(way.nodes[at], points[at]) for at in run]
            kept = way_out(run[0], run[0] - 1) + kept + way_out(run[-1], run[-1] + 1)
            if len({point for _, point in kept}) > 1:
                nodes, places = zip(*kept, strict=True)
                yield way._replace(nodes=list(nodes), points=np.array(places))


def _require_size(path: Path, box: Box | None) -> None:
    with reading(path, "file") as file:
        size_bytes = os.fstat(file.fileno()).st_size
    if box and size_bytes > MAX_CROPPED_BYTES:
        limit = f"the limit is {MAX_CROPPED_BYTES:,} bytes"
        raise RoadsimError(f"too large to crop: {limit}. Use the extract of a region.", path)
    most_bytes = MAX_WHOLE_BYTES // (1 if _format_of(path) == "osm" else 10)
    if not box and size_bytes > most_bytes:
        raise _too_large(path, f"the limit is {most_bytes:,} bytes")


def _require_town_size(path: Path, streets: list[Way]) -> Box:
    box = Box.of(np.concatenate([street.points for street in streets]))
    if box.is_too_large:
        raise _too_large(path, f"its streets cover at least {box.against_limit}", box)
    return box


def _format_of(path: Path) -> str:
    """The website's export has no ending, and is XML."""
    name = path.name.lower()
    return next((form for ending, form in FORMATS.items() if name.endswith(ending)), "osm")


def _too_large(path: Path, limit: str, whole: Box | None = None) -> RoadsimError:
    example = Box.around(whole.middle, 3000) if whole else "W,S,E,N"
    return RoadsimError(
        f"too large for one town: {limit}. Choose a part with: roadsim import --box={example}", path
    )


def _unreadable(path: Path, cause: str) -> RoadsimError:
    place = re.search(r"at line (\d+), column (\d+): (.*)", cause)
    message = (
        f"this is cut short, damaged or not OpenStreetMap data ({place[3] if place else cause})."
        f" Download it again, and end its name in one of {' '.join(FORMATS)}."
    )
    line, column = (int(place[1]), int(place[2]) + 1) if place else (None, None)
    return RoadsimError(message, path, line, column)

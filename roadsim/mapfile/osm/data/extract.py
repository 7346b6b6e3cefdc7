"""The part of a file that lies in a box, as ways with their places."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Final, NamedTuple

import numpy as np

from roadsim.base.errors import RoadsimError
from roadsim.mapfile.osm import Progress
from roadsim.mapfile.osm.data.box import Box, unwrapped
from roadsim.mapfile.osm.data.contents import Contents, too_large
from roadsim.mapfile.osm.data.elements import SPOT_KEYS, Element, Member, is_area, is_rule
from roadsim.mapfile.osm.data.roads import Tags, is_street
from roadsim.mapfile.osm.data.ways import Way, parts_inside, placed_ways, touching

_MARGIN_M: Final = 500  # a shore or a wood that lies just outside may still bound what is inside
_WAYS_A_REPORT: Final = 50_000


class TaggedNode(NamedTuple):
    tags: Tags
    point: complex
    id: int


class Area(NamedTuple):
    """A multipolygon, with those of its ways that the file has."""

    tags: Tags
    outer: list[Way]
    inner: list[Way]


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
    """With no box, it takes the file's bounds, or else the box that holds all the streets."""
    try:
        return _extract(_read(path, box, progress), box)
    except RoadsimError as error:
        error.file = path
        raise


def _read(path: Path, box: Box | None, progress: Progress) -> Contents:
    progress("Reading points")
    contents = Contents()
    for done, _ in enumerate(contents.read(path, box.grown(_MARGIN_M) if box else None), 1):
        if done % _WAYS_A_REPORT == 0:
            progress(f"Reading ways: {done:,}")
        if done == _WAYS_A_REPORT and not box:  # a region is refused before the rest is read
            streets = (way for way in contents.ways.values() if is_street(way.tags))
            _town_box(placed_ways(streets, contents.nodes, None), contents.bounds)
    return contents


def _extract(contents: Contents, given: Box | None) -> Extract:
    ways = placed_ways(_living(contents.ways), contents.nodes, given)
    whole_streets = [way for way in ways if is_street(way.tags)]
    box = given or _town_box(whole_streets, contents.bounds)
    parts = [part for way in whole_streets for part in parts_inside(way, box)] if box else []
    streets = [part for part, _ in parts if (part.points != part.points[0]).any()]
    if not (box and streets):
        raise RoadsimError(_why_no_streets(contents, given))

    near = box.grown(_MARGIN_M)
    near_ways = touching(ways, near)
    relations = _relations_of(near_ways, contents)
    by_id, street_ids = {way.id: way for way in ways}, {way.id for way in whole_streets}
    return Extract(
        box,
        streets,
        ways=[way for way in near_ways if way.tags and way.id not in street_ids],
        tagged_nodes=_tagged_nodes(contents, near),
        areas=[_area(each, by_id) for each in relations if is_area(each.tags)],
        relations=[each for each in relations if is_rule(each.tags)],
        cuts={cut for _, cuts in parts for cut in cuts},
    )


def _tagged_nodes(contents: Contents, near: Box) -> list[TaggedNode]:
    tagged = _living({number: node for number, node in contents.nodes.items() if node.tags})
    spots = [n for n in tagged if near.holds(n.place) and not n.tags.keys().isdisjoint(SPOT_KEYS)]
    places = unwrapped(np.array([node.place for node in spots], complex), near.west).tolist()
    return [TaggedNode(node.tags, at, node.id) for node, at in zip(spots, places, strict=True)]


def _relations_of(ways: list[Way], contents: Contents) -> list[Relation]:
    numbers = {way.id for way in ways}
    return [
        Relation(each.tags, list(each.members))
        for each in _living(contents.relations)
        if any(member.kind == "w" and member.id in numbers for member in each.members)
    ]


def _area(relation: Relation, ways: dict[int, Way]) -> Area:
    roles = {each.id: each.role for each in relation.members if each.kind == "w"}
    area = Area(relation.tags, [], [])
    for number, role in roles.items():
        if number in ways:
            (area.inner if role == "inner" else area.outer).append(ways[number])
    return area


def _living(elements: dict[int, Element]) -> list[Element]:
    """In one order, whatever the file's."""
    ordered = (elements[number] for number in sorted(sorted(elements), key=abs))
    return [element for element in ordered if not element.is_deleted]


def _town_box(streets: list[Way], bounds: list[Box]) -> Box | None:
    """A file holds whole ways, however far they run past the bounds that it was cut to."""
    if not streets:
        return None
    points = np.concatenate([street.points for street in streets])
    box = Box.of(points := points[~np.isnan(points)])
    local = (each for each in bounds if each.east - each.west < 90)  # some state the whole world
    if corners := [each.corners for each in local if any(map(each.holds, points.tolist()))]:
        stated = Box.of(unwrapped(np.concatenate(corners), points[0].real))
        points = points[list(map(stated.holds, points.tolist()))]
        box = Box.of(points) if stated.is_too_large else stated
    if box.is_too_large:
        example = Box.around(complex(np.median(points.real), np.median(points.imag)), 3000)
        raise too_large(f"its streets cover at least {box.against_limit}", example)
    return box


def _why_no_streets(contents: Contents, box: Box | None) -> str:
    streets = [way for way in _living(contents.ways) if is_street(way.tags)]
    if streets and not placed_ways(streets, contents.nodes, box):
        return "its streets come without their nodes. In Overpass, end the query in: out geom;"
    if box:
        sides = "west, south, east, north"
        return f"there are no streets for cars in the box {box} ({sides}). Take another area."
    return "there are no streets for cars here. Export another area."

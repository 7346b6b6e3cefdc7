"""What OpenStreetMap's route relations say about a bus: its stops in order, and its interval."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final, NamedTuple

import numpy as np
import shapely

from roadsim.mapfile.osm.data.box import Points
from roadsim.mapfile.osm.data.elements import BUS_ROUTES, Member
from roadsim.mapfile.osm.data.extract import Extract, Relation
from roadsim.mapfile.osm.data.roads import Tags, sense_of
from roadsim.mapfile.osm.data.ways import Way
from roadsim.mapfile.osm.projection import Projection
from roadsim.mapfile.osm.shapes import line_of, pairs_of, points_of

_CLOCK: Final = re.compile(r"([0-9]{1,2}):([0-9]{1,2})(?::([0-9]{1,2}))?")
_NUMBER: Final = re.compile(r"(?:pt)?([0-9]{1,4}(?:\.[0-9]+)?) ?([hs]?)")
_SECONDS: Final = {"h": 3600, "": 60, "s": 1}
_CURB_TILES: Final = 2.5  # from a street, within which a stop is on it
STATION_TILES: Final = 7.0  # the same, for one that a route lists. It may be in a bus station


class Route(NamedTuple):
    """One direction of one variant, as far as it is in town. Points are in tiles."""

    tags: Tags
    start: complex  # of the first of its streets
    stops: list[complex]  # each on one of them


def interval_s(tags: Tags) -> float | None:
    """From minutes, HH:MM or HH:MM:SS. Of a range or a list, the first."""
    text = tags.get("interval", "").strip().lower()
    if clock := _CLOCK.match(text):
        return float(np.dot([int(part or 0) for part in clock.groups()], (3600, 60, 1))) or None
    number = _NUMBER.match(text)
    return (float(number[1]) * _SECONDS[number[2]] or None) if number else None


def bus_stops(extract: Extract, project: Projection) -> Points:
    points = [node.point for node in extract.tagged_nodes if node.tags.get("highway") == "bus_stop"]
    return project(np.array(points, complex))


def routes_of(extract: Extract, project: Projection, keep_left: bool) -> Iterator[Route]:
    relations = [each for each in extract.relations if each.tags.get("route") in BUS_ROUTES]
    if not relations:
        return
    places = {("n", node.id): node.point for node in extract.tagged_nodes}
    platforms = (way for way in extract.ways if "platform" in way.tags.values())
    places |= {("w", way.id): complex(np.nanmean(way.points)) for way in platforms}
    posts = bus_stops(extract, project)
    streets: dict[int, list[Way]] = {}
    for way in extract.streets:
        streets.setdefault(way.id, []).append(way._replace(points=project(way.points)))

    for relation in relations:
        if not (lines := _lines(relation, streets)):
            continue
        if listed := [member for member in relation.members if _is_stop(member)]:
            points = [places[member[:2]] for member in listed if member[:2] in places]
            orders = [_on_streets(project(np.array(points, complex)), lines)]
        else:
            orders = _passed(posts, lines, -1 if keep_left else 1)
            orders = orders[: 1 if relation.tags.get("public_transport:version") == "2" else 2]
        yield from (Route(relation.tags, complex(lines[0][0]), stops) for stops in orders)


def _is_stop(member: Member) -> bool:
    return member.kind == "n" or "platform" in member.role


def _lines(relation: Relation, streets: dict[int, list[Way]]) -> list[Points]:
    """Its streets in order, each turned the way that the bus goes."""
    ways = [
        (way, {"forward": 1, "backward": -1}.get(member.role) or sense_of(way.tags))
        for member in relation.members
        if member.kind == "w"
        for way in streets.get(member.id, ())
    ]
    lines = [way.points for way, _ in ways]
    for at, (_, sense) in enumerate(ways):
        ends = lines[at][[0, -1]]
        gaps = abs(ends - lines[at - 1][-1]) if at else np.zeros(2)
        for onward in lines[at + 1 : at + 2]:
            gaps += abs(ends[::-1, None] - onward[[0, -1]]).min(axis=1)
        lines[at] = lines[at][:: sense or (1 if gaps[0] <= gaps[1] else -1)]
    return lines


def _on_streets(points: Points, lines: list[Points]) -> list[complex]:
    streets = shapely.multilinestrings([line_of(line) for line in lines])
    feet = points_of(shapely.shortest_line(streets, shapely.points(pairs_of(points))))[::2]
    return list(feet[abs(feet - points) < STATION_TILES])


def _passed(posts: Points, lines: list[Points], side: int) -> list[list[complex]]:
    """For a route that lists no stops: those on its side in order, and those on its way back."""
    there, back, spots = [], [], shapely.points(pairs_of(posts))
    for line in map(line_of, lines):
        near = np.flatnonzero(shapely.dwithin(line, spots, _CURB_TILES))
        alongs = shapely.line_locate_point(line, spots[near]).tolist()
        for along, at in sorted(zip(alongs, near.tolist(), strict=True)):
            if 0 < along < line.length:
                foot, ahead = points_of(shapely.line_interpolate_point(line, [along, along + 0.1]))
                aside = side * float(((posts[at] - foot) * (ahead - foot).conjugate()).imag)
                there += [foot] * (aside > -1e-6)
                back += [foot] * (aside < 1e-6)
    return [there, back[::-1]]

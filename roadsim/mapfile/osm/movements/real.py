"""The links of the data, and the trails over them that its turn restrictions ban."""

from __future__ import annotations

import cmath
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Final, NamedTuple

from roadsim.mapfile.osm.data.extract import Extract, Relation
from roadsim.mapfile.osm.data.roads import sense_of
from roadsim.mapfile.osm.movements.links import Links, Trail
from roadsim.mapfile.osm.projection import Projection

_KEYS: Final = (
    "restriction:motorcar",
    "restriction:motor_vehicle",
    "restriction:vehicle",
    "restriction",
)
_CARS: Final = {"motorcar", "motor_vehicle", "vehicle"}


class _Link(NamedTuple):
    way: int
    start: int  # a node's number, or 0 at the edge of the box
    end: int
    points: tuple[complex, complex]


class RealStreets:
    def __init__(self, extract: Extract, project: Projection, barred: set[complex]) -> None:
        """No link is kept that touches a `barred` point."""
        links = [link for link in _links(extract, project) if barred.isdisjoint(link.points)]
        self._all = links
        self._at_point = defaultdict[complex, list[int]](list)
        leaving, self._of_way = defaultdict(list), defaultdict(list)
        for at, link in enumerate(links):
            leaving[link.start].append(at)
            self._of_way[link.way].append(at)
            for point in link.points:
                self._at_point[point].append(at)
        self._onward = [
            [at for at in leaving[link.end] if links[at].points[1] != link.points[0]]
            if link.end
            else []
            for link in links
        ]
        self.no_turning_back: set[int] = set()  # links, at whose end it is banned
        # A restriction's place is where its `from` way ends.
        self.bans: dict[Trail, complex] = {}
        self.restrictions: list[complex] = []
        self.part_time: list[complex] = []  # restrictions, which are left out
        for relation in extract.relations:
            self._restrict(relation)
        lengths = [abs(end - start) for start, end in (link.points for link in links)]
        self.links = Links(lengths, self._onward, frozenset(self.bans))

    def link_under(self, start: complex, end: complex) -> int | None:
        """That of which this piece of an edge is all, or the first or last part."""
        for link in self._at_point.get(start, []) + self._at_point.get(end, []):
            since, until = self._all[link].points
            is_along = abs(cmath.phase((end - start) * (until - since).conjugate())) < 1e-6
            if is_along and (start == since or end == until):
                return link
        return None

    def _restrict(self, relation: Relation) -> None:
        tags = relation.tags
        kind = next((tags[key] for key in _KEYS if key in tags), "")
        is_timed = any(f"{key}:conditional" in tags for key in _KEYS) and not kind
        is_for_cars = not _CARS.intersection(tags.get("except", "").replace(" ", "").split(";"))
        is_a_turn = kind.startswith(("no_", "only_")) and not kind.endswith("_on_red")
        if is_for_cars and (is_a_turn or is_timed) and (named := list(self._named(relation))):
            place = self._all[named[0][0][0]].points[1]
            if is_timed or "hour_on" in tags or "day_on" in tags:
                self.part_time.append(place)
            else:
                self.restrictions.append(place)
                self.bans |= dict.fromkeys(self._bans(kind, named), place)

    def _named(self, relation: Relation) -> Iterator[tuple[Trail, set[int]]]:
        """Each trail from a `from` way to the end of its `via`, with the `to` ways' numbers."""
        starts, vias, goals = (
            [member for member in relation.members if member.role == role]
            for role in ("from", "via", "to")
        )
        nodes, ways = ({via.id for via in vias if via.kind == kind} for kind in "nw")
        goal_ways = {goal.id for goal in goals}
        trails: list[Trail] = [(link,) for start in starts for link in self._of_way[start.id]]
        while trails:
            trail = trails.pop()
            last = self._all[trail[-1]]
            passed = {self._all[link].way for link in trail[1:]}
            if last.end in nodes or (ways and passed == ways and self._meets(last.end, goal_ways)):
                yield trail, goal_ways
            else:
                onward = (link for link in self._onward[trail[-1]] if link not in trail)
                trails += [(*trail, link) for link in onward if self._all[link].way in ways]

    def _meets(self, node: int, ways: set[int]) -> bool:
        return any(self._all[link].start == node for way in ways for link in self._of_way[way])

    def _bans(self, kind: str, named: list[tuple[Trail, set[int]]]) -> Iterator[Trail]:
        for trail, goal_ways in named:
            onward, own_way = self._onward[trail[-1]], self._all[trail[-1]].way
            goals = [link for link in onward if self._all[link].way in goal_ways]
            if kind == "no_u_turn" and own_way in goal_ways:
                self.no_turning_back.add(trail[-1])
            elif kind.startswith("no_"):
                yield from ((*trail, goal) for goal in goals)
            elif goals:
                for at in range(1, len(trail) + 1):
                    kept = trail[at : at + 1] or goals
                    others = (link for link in self._onward[trail[at - 1]] if link not in kept)
                    yield from ((*trail[:at], other) for other in others)


def _links(extract: Extract, project: Projection) -> Iterator[_Link]:
    for street in extract.streets:
        sense = sense_of(street.tags)
        stops = zip(street.nodes, project(street.points).tolist(), strict=True)
        for (start, since), (end, until) in pairwise(stops):
            if sense >= 0:
                yield _Link(street.id, start, end, (since, until))
            if sense <= 0:
                yield _Link(street.id, end, start, (until, since))

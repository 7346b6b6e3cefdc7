"""The movements that a map has lost, and those that it has invented."""

from __future__ import annotations

from collections.abc import Collection, Container, Iterable, Iterator
from itertools import combinations, pairwise
from typing import Final, NamedTuple

import numpy as np

from roadsim.city.city import City
from roadsim.city.grid import Form
from roadsim.city.streets import Indices
from roadsim.mapfile.osm.laying.router import Laying, Wire
from roadsim.mapfile.osm.movements.laid import LaidStreets
from roadsim.mapfile.osm.movements.links import Links, Trail
from roadsim.mapfile.osm.movements.real import RealStreets
from roadsim.mapfile.osm.streets.graph import Edge

_SLACK_TILES: Final = 6.0  # by which a drive may be longer in the one than in the other
_SLACK: Final = 1.15  # and as a factor
_CLEAR_TILES: Final = 2.0  # the length of the shortest street that has a checkpoint
_ADDED_TILES: Final = 2.5  # from the middle of an added street, within which a drive takes it


class Comparison(NamedTuple):
    """Trails over the map's links."""

    sound: list[Trail]  # that the data has too, or that take an added street
    invented: list[Trail]
    lost: list[Trail]  # each of its two checkpoints alone


class Checkpoints:
    def __init__(self, real: RealStreets, city: City, laying: Laying, added: list[Edge]) -> None:
        self._real, self.laid = real, LaidStreets(city)
        self._real_of: dict[int, int] = {}  # by the map's link
        self._edge_of: dict[int, Edge] = {}  # likewise
        middles = np.array([edge.point_at(edge.length / 2) for edge in added], complex)
        self._added = self.laid.links_near(middles, _ADDED_TILES)
        is_plain = (np.bitwise_count(city.arms) == 2) & (city.forms != Form.FLYOVER)
        is_own = (is_plain & ~city.ring_tiles).ravel() & (laying.users == 1)
        # One on the `via` of a restriction would hide it.
        self._taken = {link for trail in real.links.banned for link in trail[1:-1]}
        for edge, route in laying.routes.items():
            if edge.length >= _CLEAR_TILES and len(own := np.flatnonzero(is_own[route.cells])):
                self._place(edge, route, own, route.ways(city.width))
        self._laid_of = {real: laid for laid, real in self._real_of.items()}
        self._real_movements = {
            (self._laid_of[trail[0]], self._laid_of[trail[-1]]): (tiles, trail)
            for tiles, trail in _movements(real.links, self._laid_of, self._laid_of)
        }

    def compare(self, links: Links, starts: Collection[int] | None = None) -> Comparison:
        """With these links of the map, which may have bans, from these checkpoints or all."""
        found, laid = Comparison([], [], []), set()
        starts = self._real_of.keys() if starts is None else starts
        for tiles, trail in _movements(links, sorted(starts), self._real_of):
            laid.add(ends := (trail[0], trail[-1]))
            is_sound = (
                ends in self._real_movements
                or self._is_one_street(ends)
                or not self._added.isdisjoint(trail)
                or self._real_drive(self._real.links, trail, tiles)
            )
            (found.sound if is_sound else found.invented).append(trail)
        for ends, (tiles, _) in self._real_movements.items():
            if ends[0] in starts and not (ends in laid or self._is_one_street(ends)):
                trail = _drive(links, *ends, tiles)
                (found.sound if trail else found.lost).append(trail or ends)
        return found

    def restriction_on(self, invented: Trail) -> complex | None:
        """The place of the turn restriction that alone keeps real drivers from it, if one does."""
        free = Links(self._real.links.tiles, self._real.links.onward)
        trail = self._real_drive(free, invented, len(invented))
        parts = (trail[since:until] for since, until in combinations(range(len(trail) + 1), 2))
        return next(filter(None, map(self._real.bans.get, parts)), None)

    def no_turning_back(self) -> Iterator[int]:
        """The map's links into junctions at which a restriction bans that."""
        for (link, _), (_, trail) in self._real_movements.items():
            if self._real.no_turning_back.intersection(trail[:-1]):
                while self.laid.junction_after(link) < 0 and self.laid.links.onward[link]:
                    (link,) = self.laid.links.onward[link]
                if self.laid.junction_after(link) >= 0 and not self.laid.is_one_way(link):
                    yield link

    def _real_drive(self, links: Links, laid: Trail, tiles: float) -> Trail:
        return _drive(links, self._real_of[laid[0]], self._real_of[laid[-1]], tiles)

    def _is_one_street(self, ends: tuple[int, int]) -> bool:
        return self._edge_of[ends[0]] is self._edge_of[ends[1]]

    def _place(self, edge: Edge, route: Wire, own: Indices, ways: list[int]) -> None:
        """On the piece of the real street that is nearest to its middle, and has its sense."""
        pieces = [
            (self._real.link_of.get(ends), self._real.link_of.get(ends[::-1]))
            for ends in pairwise(edge.line.tolist())
        ]
        shares = (edge.along[1:] + edge.along[:-1]) / 2 / edge.length
        fitting = [
            at
            for at, piece in enumerate(pieces)
            if piece.count(None) == edge.is_one_way and self._taken.isdisjoint(piece)
        ]
        if fitting:
            best = min(fitting, key=lambda at: abs(shares[at] - 0.5))
            at = int(own[abs((own + 1) / len(ways) - shares[best]).argmin()])
            for real, way in zip(pieces[best], (ways[at + 1], ways[at] ^ 2), strict=True):
                if real is not None:
                    link = self.laid.link_at(int(route.cells[at]), way)
                    self._real_of[link], self._edge_of[link] = real, edge
                    self._taken.add(real)


def _movements(
    links: Links, starts: Iterable[int], checkpoints: Container[int]
) -> Iterator[tuple[float, Trail]]:
    for start in starts:
        goals = set()
        for tiles, trail in links.drives(start, checkpoints):
            if trail[-1] in checkpoints and trail[-1] not in goals:
                goals.add(trail[-1])
                yield tiles, trail


def _drive(links: Links, start: int, goal: int, tiles: float) -> Trail:
    """One of about that length, past other checkpoints too. It is empty if there is none."""
    drives = links.drives(start, most_tiles=_SLACK * tiles + _SLACK_TILES)
    return next((trail for _, trail in drives if trail[-1] == goal), ())

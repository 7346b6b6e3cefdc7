"""The movements that a map has lost, and those that it has invented."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from itertools import combinations
from typing import Final, NamedTuple

import numpy as np

from roadsim.city.city import City
from roadsim.city.grid import Form
from roadsim.city.streets import Indices
from roadsim.mapfile.osm.laying.router import Laying, Wire
from roadsim.mapfile.osm.movements.laid import LaidStreets
from roadsim.mapfile.osm.movements.links import Drive, Links, Trail
from roadsim.mapfile.osm.movements.real import RealStreets
from roadsim.mapfile.osm.streets.graph import Edge

_SLACK_TILES: Final = 6.0  # by which a drive may be longer in the one than in the other
_SLACK: Final = 1.15  # and as a factor
_CLEAR_TILES: Final = 2.0  # the length of the shortest street that has a checkpoint
_RESTRICTED_TILES: Final = 100  # of a movement, beyond which no restriction is looked for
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
        middles = np.array([edge.middle for edge in added], complex)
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
            link: _movements(real.links, start, self._laid_of)
            for link, start in self._real_of.items()
        }

    def compare(self, links: Links, starts: Iterable[int] | None = None) -> Comparison:
        """With these links of the map, which may have bans, from these checkpoints or all."""
        found, real_of = Comparison([], [], []), self._real_of
        for start in sorted(real_of if starts is None else starts):
            laid, real = _movements(links, start, real_of), self._real_movements[start]
            # Turning back into the same street is no movement.
            others = {
                real_of[goal]: drive
                for goal, drive in laid.items()
                if real_of[goal] not in real
                and self._edge_of[goal] is not self._edge_of[start]
                and self._added.isdisjoint(drive.trail)
            }
            really = _drives(self._real.links, real_of[start], others)
            for goal, drive in laid.items():
                is_invented = real_of[goal] in others.keys() - really.keys()
                (found.invented if is_invented else found.sound).append(drive.trail)

            goals = ((self._laid_of[goal], drive) for goal, drive in real.items())
            missing = {
                goal: drive
                for goal, drive in goals
                if goal not in laid and self._edge_of[goal] is not self._edge_of[start]
            }
            indirect = _drives(links, start, missing)
            found.sound.extend(indirect.values())
            found.lost.extend((start, goal) for goal in missing if goal not in indirect)
        return found

    def restriction_on(self, invented: Trail) -> complex | None:
        """The place of the turn restriction that alone keeps real drivers from it, if one does."""
        if not self._real.bans or len(invented) > _RESTRICTED_TILES:
            return None
        start, goal = self._real_of[invented[0]], self._real_of[invented[-1]]
        free = Links(self._real.links.tiles, self._real.links.onward)
        trail = _drives(free, start, {goal: Drive(len(invented), invented)}).get(goal, ())
        parts = (trail[since:until] for since, until in combinations(range(len(trail) + 1), 2))
        return next(filter(None, map(self._real.bans.get, parts)), None)

    def no_turning_back(self) -> Iterator[int]:
        """The map's links into junctions at which a restriction bans that."""
        for link, drives in self._real_movements.items():
            if any(self._real.no_turning_back.intersection(d.trail[:-1]) for d in drives.values()):
                while self.laid.junction_after(link) < 0 and self.laid.links.onward[link]:
                    (link,) = self.laid.links.onward[link]
                if self.laid.junction_after(link) >= 0 and not self.laid.is_one_way(link):
                    yield link

    def _place(self, edge: Edge, route: Wire, own: Indices, ways: list[int]) -> None:
        """On the piece of the real street that is nearest to its middle, and has its sense."""
        shares = (edge.along[1:] + edge.along[:-1]) / 2 / edge.length
        for piece in np.argsort(abs(shares - 0.5), kind="stable"):
            start, end = edge.line[piece : piece + 2].tolist()
            reals = self._real.link_under(start, end), self._real.link_under(end, start)
            if reals.count(None) == edge.is_one_way and self._taken.isdisjoint(reals):
                at = int(own[abs((own + 1) / len(ways) - shares[piece]).argmin()])
                for real, way in zip(reals, (ways[at + 1], ways[at] ^ 2), strict=True):
                    if real is not None:
                        link = self.laid.link_at(int(route.cells[at]), way)
                        self._real_of[link], self._edge_of[link] = real, edge
                        self._taken.add(real)
                return


def _movements(links: Links, start: int, checkpoints: Container[int]) -> dict[int, Drive]:
    """By the checkpoint at which each ends."""
    found: dict[int, Drive] = {}
    for drive in links.drives(start, checkpoints):
        if drive.trail[-1] in checkpoints:
            found.setdefault(drive.trail[-1], drive)
    return found


def _drives(links: Links, start: int, like: dict[int, Drive]) -> dict[int, Trail]:
    """To those goals that it reaches by a way about as long, past other checkpoints too."""
    most = {goal: _SLACK * drive.tiles + _SLACK_TILES for goal, drive in like.items()}
    found: dict[int, Trail] = {}
    for tiles, trail in links.drives(start, most_tiles=max(most.values())) if most else ():
        if tiles <= most.get(trail[-1], 0):
            found.setdefault(trail[-1], trail)
    return found

"""The links of a map. Each is numbered `4 * place + way`, by its tile's place among the roads."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Final

import numpy as np
from scipy.spatial import KDTree

from roadsim.city.cells import steps_on
from roadsim.city.city import City
from roadsim.city.grid import LEFT_TO_RIGHT, Form, Tile, Turn
from roadsim.city.lanes.sections import Approach
from roadsim.mapfile.osm.data.box import Points
from roadsim.mapfile.osm.movements.links import Links, Trail
from roadsim.mapfile.osm.shapes import pairs_of

_DIAGONAL_TILES: Final = 0.71


class LaidStreets:
    def __init__(self, city: City) -> None:
        self._city, self._cells = city, np.flatnonzero(city.arms)
        beyond = np.searchsorted(self._cells, self._cells[:, None] + steps_on(city.width))
        self._ends: list[int] = (
            beyond.ravel().clip(max=len(beyond) - 1).tolist()
        )  # by link: the place that it leads to
        self._ways: list[int] = city.ways.ravel()[self._cells].tolist()
        forms = city.forms.ravel()[self._cells]
        self._is_flyover: list[bool] = (forms == Form.FLYOVER).tolist()
        # By place: the number of its junction, or -1.
        junctions, controls = np.full(len(self._cells), -1), city.controls
        own = np.where(controls.takes_control, controls.junction, np.arange(len(controls.cells)))
        junctions[np.searchsorted(self._cells, controls.cells)] = own
        self._junctions: list[int] = junctions.tolist()
        tiles = np.repeat(np.where(forms == Form.DIAGONAL, _DIAGONAL_TILES, 1), 4).tolist()
        self.links = Links(tiles, [self._onward(link) for link in range(len(tiles))])

    def __len__(self) -> int:
        return len(self._ends)

    def link_at(self, cell: int, way: int) -> int:
        return 4 * int(np.searchsorted(self._cells, cell)) + way

    def links_near(self, points: Points, tiles: float) -> set[int]:
        centers = np.column_stack(np.divmod(self._cells, self._city.width)[::-1]) + 0.5
        near = KDTree(centers).query_ball_point(pairs_of(points), tiles)
        return {4 * place + way for places in near for place in places for way in range(4)}

    def is_on_street(self, link: int) -> bool:
        return self._junctions[link >> 2] < 0

    def is_one_way(self, link: int) -> bool:
        return not self.leads(self.reverse(link))

    def way_back(self, link: int) -> Iterator[tuple[Turn, Trail]]:
        """At a dead end or a junction, unless its street is one-way."""
        is_end = self.junction_after(link) >= 0 or not self.links.onward[link]
        if is_end and self.leads(link) and not self.is_one_way(link):
            yield Turn.BACK, (link, self.reverse(link))

    def pairs(self) -> Iterator[Trail]:
        """Each link with each that a car may take next, where it turns back too."""
        for link, onward in enumerate(self.links.onward):
            yield from ((link, each) for each in onward)
            yield from (trail for _, trail in self.way_back(link))

    def start_of(self, link: int) -> Tile:
        y, x = divmod(int(self._cells[link >> 2]), self._city.width)
        return x, y

    def street_before(self, link: int) -> Tile | None:
        """The nearest tile of its street that is no flyover, by which a line can name that."""
        while self._is_flyover[link >> 2]:
            link = self.reverse(link ^ 2)
        return self.start_of(link) if self.is_on_street(link) else None

    def turns_on(self, trail: Trail) -> Iterator[tuple[int, Turn]]:
        """Each link by which it enters a junction from a street, with the turn that it takes."""
        for at, link in enumerate(trail[:-1]):
            if (junction := self.junction_after(link)) >= 0 and self.is_on_street(link):
                inside = (
                    each for each in trail[at + 1 :] if self._junctions[each >> 2] == junction
                )
                yield link, Turn(next(filter(None, ((each - link) & 3 for each in inside)), 0))

    def junction_after(self, link: int) -> int:
        return self._junctions[self._ends[link]]

    def exits_after(self, link: int) -> Iterator[tuple[Turn, Trail]]:
        """From a link into a junction, straight on through its tiles, and out of that line."""
        trail, junction = [link], self.junction_after(link)
        while True:
            onward = {Turn((each - link) & 3): each for each in self.links.onward[trail[-1]]}
            ahead = onward.get(Turn.STRAIGHT)
            is_last = ahead is None or self.junction_after(ahead) != junction
            yield from ((t, (*trail, each)) for t, each in onward.items() if is_last or t)
            if ahead is None or is_last:
                return
            trail.append(ahead)

    def bans_of(self, allowed: Mapping[Approach, int]) -> frozenset[Trail]:
        """From each junction tile's set of turns."""
        links = {
            self.reverse(self.link_at(y * self._city.width + x, way ^ 2)): turns
            for ((x, y), way), turns in allowed.items()
        }
        return frozenset(
            (link, each)
            for link, turns in links.items()
            for each in self.links.onward[link]
            if not turns >> ((each - link) & 3) & 1
        )

    def _onward(self, link: int) -> list[int]:
        if not self.leads(link):
            return []
        end = self._ends[link]
        ways = ((link + t) & 3 for t in ((0,) if self._is_flyover[end] else LEFT_TO_RIGHT))
        return [4 * end + way for way in ways if self._ways[end] >> way & 1]

    def leads(self, link: int) -> bool:
        return bool(self._ways[link >> 2] >> (link & 3) & 1)

    def reverse(self, link: int) -> int:
        return 4 * self._ends[link] + (link & 3 ^ 2)

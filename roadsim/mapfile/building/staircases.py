"""Finds the staircase of tiles that keeps nearest to a straight line, and crosses roads squarely.

Easing carries on through a junction only where a road goes straight through that tile.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Final, NamedTuple

from roadsim.city.grid import ACROSS, UPRIGHT, Form, Tile, beside
from roadsim.mapfile.building.paths import sidestep, ways_between
from roadsim.mapfile.building.works import Link, Works

_REACH_TILES: Final = 3.5  # from the line
# Costs. A tile that lies one tile off the line costs 1.
_NEW_GROUND: Final = 0.6
_KINK: Final = 0.3  # where it lengthens a road
_DIAGONAL: Final = 6.0  # whose road must then be laid again
_KNOT: Final = 20.0  # through a junction or a sharp bend
_SHARED_ARM: Final = 50.0
TURN_ON_A_ROAD: Final = 200.0
_REFUSED: Final = 1e5


class _Pass(NamedTuple):
    """Through a tile. At the road's ends, one of the directions is None."""

    tile: Tile
    came: int | None
    goes: int | None


class _Step(NamedTuple):
    cost: float
    link: Link | None = None
    before: _Step | None = None


# For each carriageway, whether its street has a straight tile for an arrow. None: it has no tile.
_Plots = tuple[bool | None, ...]


@dataclass(frozen=True)
class Staircase:
    works: Works
    start: Tile
    end: Tile
    is_one_way: bool = False
    oncoming_side: int = 0  # of an avenue, in quarter turns to the right
    former: frozenset[Tile] = frozenset()  # the tiles of a road that is being laid again
    lean_tiles: float = 0.0  # it would rather lie this far to the left of the line

    def cheapest(self) -> tuple[list[Link], float]:
        """A path and its cost. Each round of the search takes all paths one tile further."""
        judged = cache(self._judged)
        no_plots: _Plots = (None, None) if self.oncoming_side else (None,)
        steps: dict[tuple[Tile, int | None, _Plots], _Step] = {
            (self.start, None, no_plots): _Step(0.0)
        }
        arrivals = []
        while steps:
            steps, reached = {}, steps
            for (tile, came, plots), step in reached.items():
                for goes in self._onward(tile):
                    cost, passes = judged(_Pass(tile, came, goes))
                    after, lacking = self._plots_after(plots, passes)
                    cost += step.cost + _REFUSED * lacking
                    if goes is None:
                        arrivals.append(step._replace(cost=cost))
                        continue
                    key = beside(tile, goes), goes, after
                    if key not in steps or cost < steps[key].cost:
                        steps[key] = _Step(cost, (tile, goes), step)
        path, step = [], min(arrivals, key=lambda step: step.cost)
        cost = step.cost
        while step.link and step.before:
            path.append(step.link)
            step = step.before
        return path[::-1], cost

    def _onward(self, tile: Tile) -> list[int | None]:
        if tile == self.end:
            return [None]
        nearer = ways_between(tile, self.end)
        return [way for way in nearer if abs(self._left_tiles(beside(tile, way))) <= _REACH_TILES]

    def _left_tiles(self, tile: Tile) -> float:
        (x, y), (to_x, to_y) = self.start, self.end
        area = (tile[0] - x) * (to_y - y) - (tile[1] - y) * (to_x - x)
        return area / math.dist(self.start, self.end)

    def _judged(self, own: _Pass) -> tuple[float, list[_Pass | None]]:
        passes: list[_Pass | None] = [own]
        cost = (self._left_tiles(own.tile) - self.lean_tiles) ** 2 + self._cost_of(own, 1)
        cost += _NEW_GROUND * bool(self.former and own.tile not in self.former)
        if self.oncoming_side:
            passes.append(other := self._beside(own))
            cost += self._cost_of(other, -1) if other else 0
        return cost, passes

    def _beside(self, own: _Pass) -> _Pass | None:
        """That of an avenue's other half. It ends abreast of this one, a tile sooner or later."""
        dx, dy = sidestep(self.start, self.end, self.oncoming_side)
        tile, came, goes = (own.tile[0] + dx, own.tile[1] + dy), own.came, own.goes
        for tip, way, sign in ((self.start, goes, 0), (self.end, came, 2)):
            if own.tile == tip and way is not None:
                abreast = beside(tip, (way + self.oncoming_side) & 3)
                return None if beside(tile, way ^ sign) == abreast else _Pass(tile, way, way)
        return _Pass(tile, came, goes)

    def _cost_of(self, passing: _Pass, sense: int) -> float:
        works, (tile, came, goes) = self.works, passing
        if not works.city.contains(tile):
            return _REFUSED
        own = dict(_arms_of(passing, sense))
        if not (arms := works.arms(tile)):
            # Two avenues need room to go straight through each other.
            is_cramped = self.oncoming_side and came != goes and len(own) > 1
            return _KNOT * sum(
                self._is_one_way_stair(beside(tile, way)) for way in own if is_cramped
            )
        if island := works.island_of(tile):
            outward = (way for way in own if works.island_of(beside(tile, way)) != island)
            return _REFUSED * any(beside(island, way) != tile for way in outward)
        if came == goes and works.form(tile) == Form.DIAGONAL:
            return _DIAGONAL
        cost = sum(self._sharing((tile, way), own[way]) for way in own if arms >> way & 1)
        if len(own) == 1:
            return cost + _KINK * (not arms >> (min(own) ^ 2) & 1)
        return cost + TURN_ON_A_ROAD * (came != goes) + _KNOT * (not works.is_straight(tile))

    def _is_one_way_stair(self, tile: Tile) -> bool:
        works = self.works
        is_stair = works.arms(tile) and works.form(tile) == Form.DIAGONAL
        return bool(is_stair and works.sense_of((tile, works.ways(tile)[0])))

    def _sharing(self, link: Link, sense: int) -> float:
        """The road that is there keeps its direction, which may not suit."""
        there = self.works.sense_of(link)
        suits = not there or (self.is_one_way and there == sense)
        return _SHARED_ARM if suits else _REFUSED if self.is_one_way else TURN_ON_A_ROAD

    def _plots_after(self, plots: _Plots, passes: list[_Pass | None]) -> tuple[_Plots, int]:
        """Also how many streets end here with no tile for their arrow."""
        if not self.is_one_way:
            return plots, 0
        after, lacking = [], 0
        for has_plot, passing in zip(plots, passes, strict=True):
            if passing:
                arms = self.works.arms(passing.tile)
                for way, _ in _arms_of(passing, 1):
                    arms |= 1 << way
                is_junction = arms.bit_count() > 2
                has_plot = has_plot if is_junction else bool(has_plot) or arms in (ACROSS, UPRIGHT)
                lacking += (is_junction or passing.goes is None) and has_plot is False
                has_plot = None if is_junction else has_plot
            after.append(has_plot)
        return tuple(after), lacking


def _arms_of(passing: _Pass, sense: int) -> Iterator[tuple[int, int]]:
    """Each with the sense in which traffic would take it, as in `Works.senses`."""
    if passing.came is not None:
        yield passing.came ^ 2, -sense
    if passing.goes is not None:
        yield passing.goes, sense

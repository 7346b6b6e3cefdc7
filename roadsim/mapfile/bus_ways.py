"""The shortest way along a bus line's stops, to check the line and to show it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Final, NamedTuple

import numpy as np

from roadsim.city.analysis.legal_turns import legal_turns
from roadsim.city.city import City
from roadsim.city.grid import Tile, beside
from roadsim.city.joining import strong_components
from roadsim.city.settings import BarrierKind

Leg = tuple[Tile, ...]  # from one stop to the next, both included
_NEAR_TILES: Final = 256  # a search goes further only if it must, since a map can be huge
_NO_WAY_BACK: Final = -1


class _Call(NamedTuple):
    """A stop, as a bus that drives one way has it."""

    run: int
    along: int  # in tiles from the run's start


class _Journey(NamedTuple):
    cost: float
    legs: tuple[Leg, ...]


class BusWays:
    """A bus passes bus gates and keeps to bans. It does not turn round at a stop."""

    def __init__(self, city: City) -> None:
        from scipy.sparse import csr_array

        self._city, self._runs = city, city.streets
        is_shut = city.is_barred | city.is_closed
        for (tile, way), kind in city.barriers.gated.items():
            run = self._runs.run_at(tile, way)
            is_shut[[run, run ^ 1]] |= kind is BarrierKind.BOLLARDS
        before, after, is_last_resort = legal_turns(city, self._runs)
        costs = self._runs.moves[before] + float(city.arms.size) * is_last_resort
        is_open, shape = ~is_shut[before] & ~is_shut[after], (len(self._runs),) * 2
        self._turns = csr_array((costs[is_open], (before[is_open], after[is_open])), shape=shape)
        self._turns_into, self._is_shut = self._turns.T.tocsr(), is_shut
        self._hop = lru_cache(maxsize=4096)(self._find_hop)

    def legs(self, stops: Sequence[Tile]) -> tuple[Leg, ...]:
        """One for each stop after the first. It is empty for one that the bus has to leave out."""
        journeys = {call: _Journey(0, ()) for call in self._calls(stops[0], is_leaving=True)}
        if not journeys:
            return ((),) * (len(stops) - 1)
        for stop in stops[1:]:
            onward = {
                goal: min(options)
                for goal in self._calls(stop, is_leaving=False)
                if (options := self._journeys_to(goal, journeys))
            }
            journeys = onward or {
                call: _Journey(cost, (*legs, ())) for call, (cost, legs) in journeys.items()
            }
        return min(journeys.values()).legs

    def missed(self, stops: Sequence[Tile]) -> list[int]:
        """The numbers of those that a bus has to leave out. Most lines need no search to tell."""
        calls = (self._calls(stop, is_leaving=nth == 0) for nth, stop in enumerate(stops))
        districts = ({self._districts[call.run] for call in own} for own in calls)
        if set.intersection(*districts) - {_NO_WAY_BACK}:
            return []
        return [nth for nth, leg in enumerate(self.legs(stops), 1) if not leg]

    @cached_property
    def _districts(self) -> list[int]:
        """By run. Within one, a bus can get from anywhere to anywhere."""
        firsts = strong_components(len(self._runs), *self._turns.nonzero())
        return list(np.where(np.bincount(firsts)[firsts] > 1, firsts, _NO_WAY_BACK).tolist())

    def _journeys_to(self, goal: _Call, journeys: dict[_Call, _Journey]) -> list[_Journey]:
        return [
            _Journey(cost + hop.cost, legs + hop.legs)
            for call, (cost, legs) in journeys.items()
            if (hop := self._hop(call, goal))
        ]

    def _calls(self, stop: Tile, is_leaving: bool) -> list[_Call]:
        runs = self._runs.runs_at(*stop, self._city.roads.ways_from(stop)) ^ (not is_leaving)
        y, x = np.divmod(self._runs.start[runs], self._city.width)
        calls = map(_Call, runs.tolist(), (abs(x - stop[0]) + abs(y - stop[1])).tolist())
        return [call for call in calls if not self._is_shut[call.run]]

    def _find_hop(self, start: _Call, goal: _Call) -> _Journey | None:
        from scipy.sparse.csgraph import dijkstra

        if start.run == goal.run and start.along <= goal.along:
            return _Journey(goal.along - start.along, (self._tiles([goal.run], start, goal),))
        into = slice(*self._turns_into.indptr[goal.run : goal.run + 2])
        lasts, last_costs = self._turns_into.indices[into], self._turns_into.data[into]
        for limit in (_NEAR_TILES, np.inf):
            costs, formers = dijkstra(self._turns, True, start.run, True, limit=limit)
            if (cost := (totals := costs[lasts] + last_costs).min(initial=np.inf)) < limit:
                runs = [goal.run, int(lasts[totals.argmin()])]
                while runs[-1] != start.run:
                    runs.append(int(formers[runs[-1]]))
                leg = self._tiles(runs[::-1], start, goal)
                return _Journey(cost + goal.along - start.along, (leg,))
        return None

    def _tiles(self, runs: list[int], start: _Call, goal: _Call) -> Leg:
        y, x = divmod(int(self._runs.start[runs[0]]), self._city.width)
        tiles = [(x, y)]
        for run in runs:
            for _ in range(self._runs.moves[run]):
                tiles.append(beside(tiles[-1], int(self._runs.way[run])))
        return tuple(tiles[start.along : len(tiles) - self._runs.moves[goal.run] + goal.along])


@lru_cache(maxsize=2)  # for a city that is built on, and for what a sketch makes of it
def ways_in(city: City) -> BusWays:
    return BusWays(city)

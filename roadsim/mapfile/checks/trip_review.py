"""Warnings about trips that cannot work, and about a day that never turns."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from roadsim.city.cells import arm_bits
from roadsim.city.city import City
from roadsim.city.grid import BUILDINGS, Tile
from roadsim.city.settings import Flow
from roadsim.mapfile.syntax.layout import Layout
from roadsim.mapfile.syntax.problems import Problem
from roadsim.mapfile.syntax.setting_lines import as_key


def trip_warnings(layout: Layout, city: City) -> Iterator[Problem]:
    """For a map without errors, so that each `trips` line has its flow."""
    flows, doubts = iter(city.settings.flows), _Doubts(city)
    for line, found in layout.settings:
        key, message = as_key(found["head"]).split()[0], ""
        if key == "trips":
            message = doubts.about(next(flows))
        elif key == "day" and city.settings.clock_s is None:
            message = 'without a clock there is no day. Add "clock: 7:30", or delete this line.'
        if message:
            yield replace(layout.error(message, line, found.start("head") + 1), severity="warning")


class _Doubts:
    def __init__(self, city: City) -> None:
        self._city = city
        self._reached_from = cache(self._search_from)

    def about(self, flow: Flow) -> str:
        if not self._city.has_roads:
            return "these trips have no road to take. Draw one with - | and +."
        if flow.ends is None:
            return "" if self._buildings > 1 else (
                "these trips run between buildings, and there are fewer than two. Type homes (1)"
                " and shops (4) beside the roads, or name two places."
            )  # fmt: skip
        if flow.ends[0] == flow.ends[1]:
            return "these trips begin and end at the same place. Name another for one end."
        return "" if self._has_route(*flow.ends) else (
            "these trips have no route from the first place to the second. Swap the places, turn"
            " an arrow round, open a street or join the roads."
        )  # fmt: skip

    @cached_property
    def _buildings(self) -> int:
        return int(np.count_nonzero(np.isin(self._city.tiles, BUILDINGS)))

    def _has_route(self, start: Tile, goal: Tile) -> bool:
        is_open, district = self._city.is_open, self._city.reach.district
        leaving, arriving = self._runs_from(start), self._runs_from(goal) ^ 1
        leaving, arriving = leaving[is_open[leaving]], arriving[is_open[arriving]]
        goals = set(district[arriving].tolist())
        return bool(np.isin(leaving, arriving).any()) or any(
            goals & self._reached_from(each) for each in set(district[leaving ^ 1].tolist())
        )

    def _runs_from(self, place: Tile) -> np.ndarray:
        """Those that lead away from the nearest road, or from any that is as near."""
        (x, y), roads, span = place, self._city.arms, 1
        while True:
            left, top = max(x - span, 0), max(y - span, 0)
            ys, xs = np.nonzero(roads[top : y + span + 1, left : x + span + 1])
            xs, ys = xs + left, ys + top
            apart = np.hypot(xs - x, ys - y)
            if apart.min(initial=np.inf) <= span or span > sum(roads.shape):
                break
            span *= 2
        is_nearest = apart == apart.min(initial=np.inf)
        xs, ys = xs[is_nearest], ys[is_nearest]
        at, ways = np.nonzero(arm_bits(self._city.arms[ys, xs]))
        return self._city.streets.runs_at(xs[at], ys[at], ways)

    def _search_from(self, district: int) -> set[int]:
        reached, waiting = {district}, [district]
        while waiting:
            found = self._onward.get(waiting.pop(), set()) - reached
            reached |= found
            waiting += found
        return reached

    @cached_property
    def _onward(self) -> dict[int, set[int]]:
        reach = self._city.reach
        runs = np.flatnonzero(self._city.is_open & ~reach.has_way_back)
        onward: dict[int, set[int]] = {}
        for here, there in reach.district[np.stack([runs, runs ^ 1], 1)].tolist():
            onward.setdefault(here, set()).add(there)
        return onward

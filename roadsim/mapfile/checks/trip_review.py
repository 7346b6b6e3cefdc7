"""Warnings about demand that cannot be met, an empty zone and a day with no clock."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, cached_property
from typing import Final

import numpy as np

from roadsim.city.analysis.through_traffic import through_traffic
from roadsim.city.cells import arm_bits
from roadsim.city.city import City
from roadsim.city.gateways import way_out
from roadsim.city.grid import BUILDINGS, Tile
from roadsim.city.reach import districts_from
from roadsim.city.rules.limits import runs_in
from roadsim.city.settings import BusLine, Flow
from roadsim.city.streets import Grid
from roadsim.mapfile.bus_ways import BusWays
from roadsim.mapfile.syntax.layout import Layout
from roadsim.mapfile.syntax.problems import Problem
from roadsim.mapfile.syntax.settings.places import places_in
from roadsim.mapfile.syntax.settings.setting_lines import key_of

_LEAST_CARRIED: Final = 0.9  # of a gateway's rate


def trip_warnings(layout: Layout, city: City) -> Iterator[Problem]:
    """For a map without errors, so that each line has its setting."""
    walks, buses = iter(city.settings.walks), {bus.name: bus for bus in city.settings.buses}
    flows, zones, doubts = iter(city.settings.flows), iter(city.settings.zones), _Doubts(city)
    for line, found in layout.settings:
        key, message, at = key_of(found["head"]), "", found.start("head")
        if key == "trips":
            message = doubts.about(next(flows))
        elif key == "walks":
            message = doubts.about_ends(next(walks), key)
        elif key == "bus":
            message, stop = doubts.about_bus(buses[found["head"].split()[1]])
            at = places_in(found)[stop].start()
        elif key == "zone" and not len(runs_in(city.streets, next(zones))):
            message = "this zone has no street in it. Give the corners of a box round some, as X,Y."
        elif key == "day" and city.settings.clock_s is None:
            message = 'without a clock there is no day. Add "clock: 7:30", or delete this line.'
        if message:
            yield layout.warning(message, line, at + 1)


def gateway_warnings(layout: Layout, city: City) -> Iterator[Problem]:
    """Of each that cannot have its rate, in a direction in which its road leads."""
    gateways, _, per_hour = through_traffic(city)
    rates = {each.tile: each.per_hour for each in city.settings.gateways}
    for tile, ins, outs in zip(gateways, per_hour.sum(axis=1), per_hour.sum(axis=0), strict=False):
        entry = city.streets.run_at(tile, way_out(city.arms, tile) ^ 2)
        for run, carried, words in (
            (entry, ins, "enter by this gateway: no route leads from it to"),
            (entry ^ 1, outs, "leave by this gateway: no route leads to it from"),
        ):
            if not city.is_barred[run] and carried < _LEAST_CARRIED * rates[tile]:
                cars = f"only {carried:,.0f} cars an hour" if carried >= 1 else "no car"
                message = (
                    f"{cars} can {words} the town or a gateway busy enough. Join the"
                    " roads, open a street, or change the rates."
                )
                yield layout.warning_at(tile, message)
                break


class _Doubts:
    def __init__(self, city: City) -> None:
        self._city = city
        self._reached_from = cache(lambda district: districts_from(city.reach.onward, district))

    def about_ends(self, flow: Flow, key: str) -> str:
        if not self._city.has_roads:
            return f"these {key} have no road to take. Draw one with - | and +."
        if flow.ends is None:
            return "" if self._buildings > 1 else (
                f"these {key} run between buildings, and there are fewer than two. Type homes (1)"
                " and shops (4) beside the roads, or name two places."
            )  # fmt: skip
        if flow.ends[0] == flow.ends[1]:
            return f"these {key} begin and end at the same place. Name another for one end."
        return ""

    def about(self, flow: Flow) -> str:
        if (message := self.about_ends(flow, "trips")) or flow.ends is None:
            return message
        return "" if self._has_route(*flow.ends) else (
            "these trips have no route from the first place to the second. Swap the places, turn"
            " an arrow round, open a street, lift a ban or a barrier, or join the roads."
        )  # fmt: skip

    def about_bus(self, bus: BusLine) -> tuple[str, int]:
        """With the stop that it is about."""
        missed = self._bus_ways.missed(bus.stops)
        for stop in range(1, len(bus.stops)):
            if bus.stops[stop] == bus.stops[stop - 1]:
                return "this stop is the same as the one before it. Delete it.", stop
            if stop in missed:
                return (
                    "no bus can reach this stop from the one before it. Move a stop, turn an arrow"
                    " round, open a street, make bollards a bus gate, or join the roads."
                ), stop
        return "", 0

    @cached_property
    def _bus_ways(self) -> BusWays:
        return BusWays(self._city)

    @cached_property
    def _buildings(self) -> int:
        return int(np.count_nonzero(np.isin(self._city.tiles, BUILDINGS)))

    def _has_route(self, start: Tile, goal: Tile) -> bool:
        is_open, reach = self._city.is_open, self._city.reach
        leaving, arriving = self._runs_from(start), self._runs_from(goal) ^ 1
        leaving, arriving = leaving[is_open[leaving]], arriving[is_open[arriving]]
        goals = set(reach.district[arriving].tolist())
        return bool(np.isin(leaving, arriving).any()) or any(
            goals & self._reached_from(each) for each in set(reach.end_district[leaving].tolist())
        )

    def _runs_from(self, place: Tile) -> np.ndarray:
        """Those that lead away from the nearest road, or from any that is as near."""
        (x, y), roads, span = place, self._driven, 1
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

    @cached_property
    def _driven(self) -> Grid:
        """The arms of the tiles on which a car can stand."""
        arms = self._city.arms.copy()
        for (x, y), _ in self._city.barriers.gated:
            arms[y, x] = 0
        return arms

"""What is to be compared. It is checked whole before anything runs, and loads no compiled code."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from roadsim.art.replay import PAGE_SUFFIXES
from roadsim.base.errors import RoadsimError
from roadsim.city.city import City
from roadsim.city.grid import Tile
from roadsim.city.settings import MAX_TRIPS, Flow, GatewaySetting
from roadsim.games.setup import number, whole_number
from roadsim.mapfile.checks.name_review import name_warnings
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.edit.edits import layout_of
from roadsim.mapfile.edit.offsets import offset_between
from roadsim.mapfile.syntax.settings.gateway_value import GatewayValue
from roadsim.mapfile.syntax.settings.setting_lines import key_of
from roadsim.runtime.storage.stored import require_replaceable
from roadsim.sim.demand.flows import Flows
from roadsim.sim.limits import MAX_DEMAND_PERCENT, MAX_SEED

USUAL_SEEDS: Final = 8
USUAL_SECONDS: Final = 600
MOST_SEEDS: Final = 1000
LONGEST_S: Final = 24 * 3600
MOST_TRIPS: Final = 5_000_000  # and walks together, over all seeds

Box = tuple[int, int, int, int]  # of tiles: the left, top, right and bottom ones


@dataclass(frozen=True)
class Experiment:
    before: CityMap
    after: CityMap
    seeds: int = USUAL_SEEDS
    seed: int = 1  # the first
    seconds: float = USUAL_SECONDS  # for which trips and walks fall due
    trips: int | None = None  # an hour, in place of the map's own between all its buildings
    walks: int | None = None  # likewise
    demand: int = 100  # percent
    area: Box | None = None  # on AFTER, by any two opposite corners. Only those who pass it count

    def __post_init__(self) -> None:
        whole_number("seeds", self.seeds, 2, MOST_SEEDS)
        whole_number("seed", self.seed, 0, MAX_SEED - MOST_SEEDS)
        number("seconds", self.seconds, 1, LONGEST_S)
        whole_number("demand", self.demand, 1, MAX_DEMAND_PERCENT)
        for name, per_hour in (("trips", self.trips), ("walks", self.walks)):
            if per_hour is not None:
                whole_number(name, per_hour, 0, MAX_TRIPS)
        if self.area and not all(map(self.after.contains, (self.area[:2], self.area[2:]))):
            raise RoadsimError(
                f"the area {','.join(map(str, self.area))} is not on this map, whose tiles go from"
                f" 0,0 to {self.after.width - 1},{self.after.height - 1}. Give two of those.",
                self.after.source,
            )
        expected = sum(flows.expected(self.seconds) for flows in self.flows_on(self.before))
        expected *= self.demand / 100 * self.seeds
        if not expected:
            raise RoadsimError(self._about_no_trips(), self.before.source)
        if expected > MOST_TRIPS:
            raise RoadsimError(
                f"that would be about {expected:,.0f} trips and walks, and the limit is"
                f" {MOST_TRIPS:,}. Ask for fewer seeds or seconds."
            )

    @cached_property
    def offset(self) -> Tile:
        """How far what BEFORE has lies further on in AFTER, which may have new rows or columns."""
        old, new = self.before.tiles, self.after.tiles
        return (0, 0) if old.shape == new.shape else offset_between(old, new)

    def box_on(self, is_after: bool) -> Box | None:
        """The area, as it lies on one of the maps."""
        if self.area is None:
            return None
        dx, dy = (0, 0) if is_after else self.offset
        (left, right), (top, bottom) = sorted(self.area[::2]), sorted(self.area[1::2])
        return left - dx, top - dy, right - dx, bottom - dy

    def flows_on(self, city: City) -> tuple[Flows, Flows]:
        """The trips, and the walks."""
        return Flows(city, self.trips), Flows(city, self.walks, on_foot=True)

    def moved_flows(self, flows: tuple[Flow, ...]) -> tuple[Flow, ...]:
        """Some of BEFORE's, as they lie on AFTER."""

        def moved(tile: Tile) -> Tile:
            return self.gateways.get(tile, self.moved(tile))

        return tuple(
            replace(flow, ends=(moved(flow.ends[0]), moved(flow.ends[1]))) if flow.ends else flow
            for flow in flows
        )

    def moved(self, tile: Tile) -> Tile:
        return tile[0] + self.offset[0], tile[1] + self.offset[1]

    @cached_property
    def gateways(self) -> dict[Tile, Tile]:
        """Where BEFORE's are on AFTER: in their places, or else at the nearest that is new."""
        old, new = ({each.tile for each in city.settings.gateways} for city in self.cities)
        found, added = {}, sorted(new - set(map(self.moved, old)))
        for tile in sorted(old):
            there = self.moved(tile)
            if self.after.contains(there) and not GatewayValue().misfit(self.after, there):
                found[tile] = there
            elif added:
                found[tile] = min(added, key=partial(math.dist, there))
        return found

    @property
    def moved_gateways(self) -> tuple[GatewaySetting, ...]:
        """BEFORE's, as they lie on AFTER."""
        own = (each for each in self.before.settings.gateways if each.tile in self.gateways)
        return tuple(GatewaySetting(self.gateways[each.tile], each.per_hour) for each in own)

    @property
    def cities(self) -> tuple[CityMap, CityMap]:
        return self.before, self.after

    def as_on_after(self, grid: NDArray[Any]) -> NDArray[Any]:
        """One of BEFORE's arrays by [y, x], in AFTER's shape. New tiles hold 0."""
        y = np.arange(self.after.height)[:, None] - self.offset[1]
        x = np.arange(self.after.width) - self.offset[0]
        old_y, old_x = y.clip(0, self.before.height - 1), x.clip(0, self.before.width - 1)
        return np.asarray(grid[old_y, old_x] * ((y == old_y) & (x == old_x)))

    @property
    def caveats(self) -> list[str]:
        old, new = self.before.settings, self.after.settings
        caveats = [
            f"The second map has other {key} lines. Both were given the first one's {key}."
            for key, given, own in (
                ("trips", self.moved_flows(old.flows), new.flows),
                ("walks", self.moved_flows(old.walks), new.walks),
                ("gateway", self.moved_gateways, [replace(g, named=None) for g in new.gateways]),
            )
            if own and set(own) != set(given)
        ]
        first, second = stated_reckless(self.before), stated_reckless(self.after)
        if None in (first, second) and (first or second):
            caveats.append(
                f"Only the {'first' if first else 'second'} map has a reckless line, so the other"
                " has careful drivers. To compare the roads alone, give both the same line."
            )
        warnings = (each for city in self.cities for each in name_warnings(layout_of(city)))
        return caveats + [warning.headline for warning in warnings]

    def _about_no_trips(self) -> str:
        if not any(self.flows_on(self.before)):
            return (
                'this map has no trips to compare. Add a line such as "trips: 2000 an hour"'
                ' or "walks: 2000 an hour" above its grid.'
            )
        return (
            f"no trip or walk of this map falls due in the first {self.seconds:g} s. Check the"
            " rates and times of its lines. A plain one needs two buildings, such as 1 and 2."
        )


def stated_reckless(city: CityMap) -> float | None:
    """The share of reckless drivers, if the map has a line for it."""
    keys = (key_of(line["head"]) for _, line in layout_of(city).settings)
    return city.settings.reckless if "reckless" in keys else None


def require_page(path: Path) -> None:
    """Fail now if a report cannot go there."""
    if path.suffix.lower() not in PAGE_SUFFIXES:
        raise RoadsimError("a report is a web page. Give a name that ends in .html.", path)
    require_replaceable(path, "report")

"""Which trips fall due. That depends on the seed, the flows and the buildings, and on no road."""

from __future__ import annotations

from functools import cached_property
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.city.city import City
from roadsim.city.grid import (
    APARTMENTS,
    CODES,
    FACTORY,
    HOUSES,
    OFFICES,
    SCHOOL,
    SHOPS,
    STATION,
    Tile,
)
from roadsim.city.settings import Flow
from roadsim.compiled.records import Table, concatenated, new_rows, raw
from roadsim.sim.trips import Trip
from roadsim.sim.vehicles import Role

# How many trips each tile draws, beside another of its group.
HOMES: Final = {HOUSES: 1, APARTMENTS: 3}
ERRANDS: Final = {OFFICES: 3, FACTORY: 3, SHOPS: 4, SCHOOL: 4, STATION: 1}
BETWEEN_ERRANDS: Final = 0.15  # the share of trips that neither start nor end at home
# At these hours: how busy it is, and the share of trips that lead away from home.
DAY: Final = np.array(
    [
        (0.0, 0.25, 0.2),
        (5.0, 0.2, 0.8),
        (6.5, 0.9, 0.95),
        (8.0, 2.0, 0.95),
        (9.5, 1.2, 0.7),
        (12.5, 1.25, 0.5),
        (15.5, 1.2, 0.3),
        (17.5, 2.0, 0.05),
        (19.5, 1.1, 0.2),
        (22.0, 0.6, 0.1),
        (24.0, 0.25, 0.2),
    ]
).T
MEAN_BUSYNESS: Final = float(np.diff(DAY[0]) @ (DAY[1, 1:] + DAY[1, :-1]) / 48)
DISTRICT_TILES: Final = 160  # a side. On a larger map people choose among those nearer to them
MOST_CHOICES: Final = 256
_TRIPS: Final = 4  # what a random stream is for


class Buildings(NamedTuple):
    cells: NDArray[np.intp]
    weights: NDArray[np.int32]  # summed

    def pick(self, chances: NDArray[np.float64]) -> NDArray[np.intp]:
        lots = (chances * self.weights[-1]).astype(np.int32)
        return np.asarray(self.cells[np.searchsorted(self.weights, lots, "right")])


class Flows:
    def __init__(self, city: City, per_hour: float | None) -> None:
        """`per_hour` takes the place of the map's own flows between all its buildings."""
        self._city, self.per_hour, self._flows = city, per_hour, list(city.settings.flows)
        if per_hour is not None:
            self._flows = [flow for flow in self._flows if flow.ends] + [Flow(per_hour)] * (
                per_hour > 0
            )

    def __bool__(self) -> bool:
        return bool(self._flows)

    def expected(self, seconds: float) -> float:
        """About how many trips fall due from 0 s on."""
        return sum(
            flow.per_hour / 3600 * max(min(flow.to_s, seconds) - max(flow.from_s, 0), 0)
            for flow in self._flows
            if flow.ends or self._has_buildings
        )

    def due(self, seed: int, second: int, scale: float, reckless: float) -> Table:
        """The trips of one second, in order, with no ids yet."""
        random = np.random.default_rng([seed, second % 2**48, _TRIPS])
        hour = self._city.settings.hour_at(second)
        busy = 1.0 if hour is None else np.interp(hour, DAY[0], DAY[1]) / MEAN_BUSYNESS
        outward = 0.5 if hour is None else float(np.interp(hour, DAY[0], DAY[2]))
        batches = []
        for flow in self._flows:
            from_s, to_s = max(flow.from_s, second), min(flow.to_s, second + 1)
            rate = flow.per_hour / 3600 * scale * (1.0 if flow.ends else busy * self._has_buildings)
            if to_s > from_s and (count := random.poisson(rate * (to_s - from_s))):
                trips = new_rows(Trip, count)[:]
                trips["due_s"] = random.uniform(from_s, to_s, count)
                ends = flow.ends or self._ends(count, outward, random)
                (trips["from_x"], trips["from_y"]), (trips["to_x"], trips["to_y"]) = ends
                trips["role"] = self._roles(random.random(count), reckless)
                batches.append(trips)
        return in_order(joined(batches), "due_s")

    def _roles(self, chances: NDArray[np.float64], reckless: float) -> NDArray[np.uint8]:
        slow = self._city.settings.slow
        roles = np.array([Role.RECKLESS, Role.SLOW, Role.DELIVERY, Role.CAREFUL], np.uint8)
        return roles[np.searchsorted(np.cumsum([reckless, slow / 2, slow / 2]), chances, "right")]

    def _ends(
        self, count: int, outward: float, random: np.random.Generator
    ) -> tuple[tuple[Table, Table], tuple[Table, Table]]:
        city, (homes, errands) = self._city, self._buildings
        choices = min(1 + city.width * city.height // (2 * DISTRICT_TILES**2), MOST_CHOICES)
        chances = random.random((4, count))
        is_errand = (chances[0] < BETWEEN_ERRANDS) & (len(errands.cells) > 1)
        near = np.where(is_errand, errands.pick(chances[1]), homes.pick(chances[1]))
        offers = errands.pick(random.random((choices, count)))
        (y, x), (ys, xs) = np.divmod(near, city.width), np.divmod(offers, city.width)
        away = np.where(offers == near, np.inf, abs(xs - x) + abs(ys - y))
        far = offers[away.argmin(axis=0), np.arange(count)]
        # Nobody drives to where they are: they go to the next on the list.
        following = errands.cells[(np.searchsorted(errands.cells, far) + 1) % len(errands.cells)]
        far = np.where(far == near, following, far)
        leaves = chances[2] < outward
        origins, goals = np.where(leaves, near, far), np.where(leaves, far, near)
        width = city.width
        return (origins % width, origins // width), (goals % width, goals // width)

    @cached_property
    def _has_buildings(self) -> bool:
        homes, errands = self._buildings
        return len(np.union1d(homes.cells[:2], errands.cells[:2])) > 1

    @cached_property
    def _buildings(self) -> tuple[Buildings, Buildings]:
        """Homes, and places to go to. A town that lacks either uses the other for both."""
        homes, errands = self._among(HOMES), self._among(ERRANDS)
        return homes if len(homes.cells) else errands, errands if len(errands.cells) else homes

    def _among(self, kinds: dict[int, int]) -> Buildings:
        weights = np.array([kinds.get(code, 0) for code in range(CODES)], np.uint8)
        weights = weights[self._city.tiles.ravel()]
        cells = np.flatnonzero(weights)
        return Buildings(cells, np.cumsum(weights[cells], dtype=np.int32))


def one_trip(city: City, start: Tile, goal: Tile, due_s: float) -> Table:
    """By a careful driver."""
    trip = new_rows(Trip, 1)[:]
    for end, tile in (("from", start), ("to", goal)):
        city.require_on_map(tile)
        trip[f"{end}_x"], trip[f"{end}_y"] = tile
    trip["due_s"], trip["role"] = due_s, Role.CAREFUL
    return trip


def joined(batches: list[Table]) -> Table:
    """Of trips."""
    return concatenated([new_rows(Trip, 0)[:], *batches])[:]


def in_order(trips: Table, field: str) -> Table:
    return raw(trips)[np.argsort(trips[field], kind="stable")].view(trips.dtype)

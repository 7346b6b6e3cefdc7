"""Which trips and walks fall due. That depends on the seed, the flows and the buildings alone."""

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
LONGEST_PERIOD_S: Final = 60  # whose trips are drawn at once
MOST_DRAWN: Final = 2000  # at once, as a rule
WALKING_CHOICES: Final = 4  # of which one on foot takes the nearest, at least
_TRIPS, _WALKS = 4, 8  # what a random stream is for
_SPREAD: Final = 0x9E3779B97F4B  # so that seeds differ in more bits than trips' ids do


class Buildings(NamedTuple):
    cells: NDArray[np.intp]
    weights: NDArray[np.int32]  # summed

    def pick(self, chances: NDArray[np.float64]) -> NDArray[np.intp]:
        lots = (chances * self.weights[-1]).astype(np.int32)
        return np.asarray(self.cells[np.searchsorted(self.weights, lots, "right")])


class Flows:
    def __init__(self, city: City, per_hour: float | None, on_foot: bool = False) -> None:
        """`per_hour` takes the place of the map's own flows between all its buildings."""
        self._city, self.per_hour, self._on_foot = city, per_hour, on_foot
        self._flows = list(city.settings.walks if on_foot else city.settings.flows)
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

    def draw(self, seed: int, second: int, scale: float, reckless: float) -> tuple[Table, int]:
        """The trips of the period that holds a second, in order and with no ids, and its end."""
        flows = [flow for flow in self._flows if flow.ends or self._has_buildings]
        per_s = np.array([flow.per_hour for flow in flows]) * scale / 3600
        period_s = int(np.clip(MOST_DRAWN / (per_s.sum() + 1e-9), 1, LONGEST_PERIOD_S))
        first = second - second % period_s
        if not per_s.any():
            return joined([]), first + period_s
        random = np.random.default_rng([seed, first % 2**48, _WALKS if self._on_foot else _TRIPS])
        seconds = np.arange(first, first + period_s)
        busy, outward = self._mood(seconds)
        # By flow and second.
        from_s = np.maximum.outer([flow.from_s for flow in flows], seconds)
        to_s = np.minimum.outer([flow.to_s for flow in flows], seconds + 1)
        spans_s = np.maximum(to_s - from_s, 0)
        is_general = np.array([flow.ends is None for flow in flows])
        counts = random.poisson(per_s[:, None] * np.where(is_general[:, None], busy, 1) * spans_s)
        of, at = np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), period_s)

        trips = new_rows(Trip, len(of))[:]
        trips["due_s"] = from_s[of, at] + random.random(len(of)) * spans_s[of, at]
        trips["role"] = self._roles(random.random(len(of)), reckless)
        ends = np.array([flow.ends or ((0, 0), (0, 0)) for flow in flows])[of]
        if (general := np.flatnonzero(is_general[of])).size:
            ends[general] = np.moveaxis(self._ends(outward[at[general]], random), 2, 0)
        trips["from_x"], trips["from_y"], trips["to_x"], trips["to_y"] = ends.reshape(-1, 4).T
        return in_order(trips, "due_s"), first + period_s

    def timetable(self, seed: int, seconds: float, scale: float, reckless: float) -> Table:
        """All the trips from 0 s up to a time."""
        batches, second = [], 0
        while second < seconds:
            trips, second = self.draw(seed, second, scale, reckless)
            batches.append(trips[: np.searchsorted(trips["due_s"], seconds)])
        return joined(batches)

    def _mood(self, seconds: Table) -> tuple[Table, Table]:
        """How busy the town is at each, and the share of trips that lead away from home."""
        hours = [self._city.settings.hour_at(second) for second in seconds.tolist()]
        if hours[0] is None:
            return np.ones(len(seconds)), np.full(len(seconds), 0.5)
        busy, outward = (np.interp(np.array(hours), DAY[0], values) for values in DAY[1:])
        return busy / MEAN_BUSYNESS, outward

    def _roles(self, chances: NDArray[np.float64], reckless: float) -> NDArray[np.uint8]:
        slow = self._city.settings.slow
        roles = np.array([Role.RECKLESS, Role.SLOW, Role.DELIVERY, Role.CAREFUL], np.uint8)
        return roles[np.searchsorted(np.cumsum([reckless, slow / 2, slow / 2]), chances, "right")]

    def _ends(self, outward: Table, random: np.random.Generator) -> Table:
        """By end, axis and trip."""
        city, (homes, errands), count = self._city, self._buildings, len(outward)
        choices = min(1 + city.width * city.height // (2 * DISTRICT_TILES**2), MOST_CHOICES)
        choices = min(choices * WALKING_CHOICES, MOST_CHOICES) if self._on_foot else choices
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
        return np.array([(origins % width, origins // width), (goals % width, goals // width)])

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


def dice_of_seed(seed: int) -> int:
    """From which, with its id, the driver or the person of each comes."""
    return seed * _SPREAD >> 8 & 2**48 - 1


def joined(batches: list[Table]) -> Table:
    """Of trips."""
    return concatenated([new_rows(Trip, 0)[:], *batches])[:]


def in_order(trips: Table, field: str) -> Table:
    return raw(trips)[np.argsort(trips[field], kind="stable")].view(trips.dtype)

"""Which trips and walks fall due. That depends on the seed and the map, and not on the traffic."""

from __future__ import annotations

from functools import cached_property
from typing import Final, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from roadsim.city.analysis.through_traffic import through_traffic
from roadsim.city.analysis.towns import towns_of
from roadsim.city.city import City
from roadsim.city.grid import (
    APARTMENTS,
    BUILDINGS,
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
_TRIPS, _WALKS, _GATEWAYS = 4, 8, 34  # what a random stream is for
_SPREAD: Final = 0x9E3779B97F4B  # so that seeds differ in more bits than trips' ids do


class Buildings(NamedTuple):
    cells: NDArray[np.intp]
    weights: NDArray[np.int32]  # summed

    def pick(self, chances: NDArray[np.float64]) -> NDArray[np.intp]:
        lots = (chances * self.weights[-1]).astype(np.int32)
        return np.asarray(self.cells[np.searchsorted(self.weights, lots, "right")])


class _Lines(NamedTuple):
    """By flow."""

    per_hour: Table
    from_s: Table
    to_s: Table
    is_general: Table
    ends: Table  # and by end and axis


class Flows:
    def __init__(self, city: City, per_hour: float | None, on_foot: bool = False) -> None:
        """`per_hour` takes the place of the map's own flows between all its buildings."""
        self._city, self.per_hour, self._on_foot = city, per_hour, on_foot
        self._flows = list(city.settings.walks if on_foot else city.settings.flows)
        if per_hour is not None:
            self._flows = [flow for flow in self._flows if flow.ends] + [Flow(per_hour)] * (
                per_hour > 0
            )

        gateways = () if on_foot else city.settings.gateways
        self._has_gateways = any(gateway.per_hour for gateway in gateways)

    def __bool__(self) -> bool:
        return bool(self._flows) or self._has_gateways

    def expected(self, seconds: float) -> float:
        """About how many trips fall due from 0 s on."""
        lines = self._lines
        spans_s = np.maximum(np.minimum(lines.to_s, seconds) - np.maximum(lines.from_s, 0), 0)
        return float(lines.per_hour @ spans_s + self._gateways_an_hour * seconds) / 3600

    def draw(self, seed: int, second: int, scale: float, reckless: float) -> tuple[Table, int]:
        """The trips of the period that holds a second, in order and with no ids, and its end."""
        per_s = (self._lines.per_hour.sum() + self._gateways_an_hour) * scale / 3600
        period_s = int(np.clip(MOST_DRAWN / (per_s + 1e-9), 1, LONGEST_PERIOD_S))
        first = second - second % period_s
        seconds, batches = np.arange(first, first + period_s), []
        for stream, draw, is_any in (
            (_WALKS if self._on_foot else _TRIPS, self._of_lines, self._lines.per_hour.any()),
            (_GATEWAYS, self._of_gateways, self._gateways_an_hour > 0),
        ):
            if is_any:
                random = np.random.default_rng([seed, first % 2**48, stream])
                batches.append(draw(seconds, scale, reckless, random))
        return in_order(joined(batches), "due_s"), first + period_s

    def timetable(self, seed: int, seconds: float, scale: float, reckless: float) -> Table:
        """All the trips from 0 s up to a time."""
        batches, second = [], 0
        while second < seconds:
            trips, second = self.draw(seed, second, scale, reckless)
            batches.append(trips[: np.searchsorted(trips["due_s"], seconds)])
        return joined(batches)

    def _of_lines(self, seconds: Table, scale: float, reckless: float, random: Generator) -> Table:
        lines, (busy, outward) = self._lines, self._mood(seconds)
        # By flow and second.
        from_s = np.maximum.outer(lines.from_s, seconds)
        spans_s = np.maximum(np.minimum.outer(lines.to_s, seconds + 1) - from_s, 0)
        per_s = (
            lines.per_hour[:, None] * scale / 3600 * np.where(lines.is_general[:, None], busy, 1)
        )
        counts = random.poisson(per_s * spans_s)
        of, at = np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), len(seconds))
        due_s = from_s[of, at] + random.random(len(of)) * spans_s[of, at]
        roles, ends = self._roles(random.random(len(of)), reckless), lines.ends[of]
        if (general := np.flatnonzero(lines.is_general[of])).size:
            ends[general] = np.moveaxis(self._ends(outward[at[general]], random), 2, 0)
        return _trips(due_s, roles, ends)

    def _of_gateways(
        self, seconds: Table, scale: float, reckless: float, random: Generator
    ) -> Table:
        """In the morning people come in to work, and go out from home."""
        busy, outward = self._mood(seconds)
        counts = random.poisson(self._gateways_an_hour * scale / 3600 * busy)
        at = np.repeat(np.arange(len(seconds)), counts)
        places, chances = self._places, random.random((4, len(at)))
        pairs = np.searchsorted(self._summed_pairs, chances[0] * self._gateways_an_hour, "right")
        nodes = np.column_stack(np.divmod(pairs, len(places)))
        is_errand = (chances[1] < outward[at])[:, None] == [False, True]
        cells, kinds = np.zeros_like(nodes), 2 * nodes + is_errand
        for kind in np.unique(kinds).tolist():
            trips, ends = np.nonzero(kinds == kind)
            cells[trips, ends] = places[kind // 2][kind % 2].pick(random.random(len(trips)))
        tiles = np.dstack(np.divmod(cells, self._city.width)[::-1])
        return _trips(seconds[at] + chances[2], self._roles(chances[3], reckless), tiles)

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

    def _ends(self, outward: Table, random: Generator) -> Table:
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
    def _lines(self) -> _Lines:
        flows = [flow for flow in self._flows if flow.ends or self._has_buildings]
        numbers = np.array([(flow.per_hour, flow.from_s, flow.to_s) for flow in flows])
        per_hour, from_s, to_s = numbers.reshape(-1, 3).T
        is_general = np.array([flow.ends is None for flow in flows])
        ends = np.array([flow.ends or ((0, 0), (0, 0)) for flow in flows])
        return _Lines(per_hour, from_s, to_s, is_general, ends)

    @property
    def _gateways_an_hour(self) -> float:
        return float(self._summed_pairs[-1]) if self._has_gateways else 0.0

    @cached_property
    def _summed_pairs(self) -> Table:
        return np.cumsum(through_traffic(self._city).per_hour)

    @cached_property
    def _places(self) -> list[tuple[Buildings, Buildings]]:
        """Of each gateway, and then of each town. One with no buildings has its roadsides."""
        gateways, towns, _ = through_traffic(self._city)

        def evenly(cells: NDArray[np.intp]) -> tuple[Buildings, Buildings]:
            every = Buildings(cells, np.arange(1, len(cells) + 1, dtype=np.int32))
            return every, every

        return [evenly(np.array([y * self._city.width + x])) for x, y in gateways] + [
            self._among(town.buildings) if len(town.buildings) else evenly(town.roads)
            for town in towns
        ]

    @cached_property
    def _has_buildings(self) -> bool:
        homes, errands = self._buildings
        return len(np.union1d(homes.cells[:2], errands.cells[:2])) > 1

    @cached_property
    def _buildings(self) -> tuple[Buildings, Buildings]:
        city = self._city
        towns = towns_of(city) if city.settings.gateways and not self._on_foot else ()
        if sum(len(town.buildings) for town in towns) > 1:
            return self._among(np.sort(np.concatenate([town.buildings for town in towns])))
        return self._among(np.flatnonzero(np.isin(city.tiles, BUILDINGS)))

    def _among(self, cells: NDArray[np.intp]) -> tuple[Buildings, Buildings]:
        """Homes, and places to go to. A town that lacks either uses the other for both."""
        codes = self._city.tiles.ravel()[cells]

        def of(kinds: dict[int, int]) -> Buildings:
            weights = np.array([kinds.get(code, 0) for code in range(CODES)], np.uint8)[codes]
            return Buildings(cells[weights > 0], np.cumsum(weights[weights > 0], dtype=np.int32))

        homes, errands = of(HOMES), of(ERRANDS)
        return homes if len(homes.cells) else errands, errands if len(errands.cells) else homes


def _trips(due_s: Table, roles: Table, ends: Table) -> Table:
    """`ends` are by trip, end and axis."""
    trips = new_rows(Trip, len(due_s))[:]
    trips["due_s"], trips["role"] = due_s, roles
    trips["from_x"], trips["from_y"], trips["to_x"], trips["to_y"] = ends.reshape(-1, 4).T
    return trips


def dice_of_seed(seed: int) -> int:
    """From which, with its id, the driver or the person of each comes."""
    return seed * _SPREAD >> 8 & 2**48 - 1


def joined(batches: list[Table]) -> Table:
    """Of trips."""
    return concatenated([new_rows(Trip, 0)[:], *batches])[:]


def in_order(trips: Table, field: str) -> Table:
    return raw(trips)[np.argsort(trips[field], kind="stable")].view(trips.dtype)

"""What a comparison notes while a trial plays: time lost, vehicles, and who passes the area."""

from __future__ import annotations

from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.city.city import City
from roadsim.city.grid import TILE_M
from roadsim.compiled.records import Table
from roadsim.experiments.experiment import Box
from roadsim.experiments.watching.directions import Directions
from roadsim.experiments.watching.volumes import Counter
from roadsim.sim.world import Simulation

REACH_M: Final = 60.0  # further than a vehicle gets in a second
_SHARES: Final = np.linspace(0, 1, 11)[:, None]  # of a second's way, at which the area is tried


class TimeLost:
    """By the drivers, for as long as there are trips."""

    def __init__(self, city: City, due_until_s: float) -> None:
        self._lost_s, self._due_until_s = np.zeros(city.tiles.shape, np.float32), due_until_s

    def __call__(self, world: Simulation) -> None:
        if world.time_s <= self._due_until_s or world.trips_ended < world.trips_due:
            world.time_lost(self._lost_s)

    def by_cell(self) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
        """The tiles on which any was, by their place in reading order, and the seconds."""
        cells = np.flatnonzero(self._lost_s)
        return cells, self._lost_s.ravel()[cells]


class Passing:
    """Counts the traffic that the time in which trips fall due brings to each street.

    Trips are followed to their ends, so it does not matter that a run starts empty and drains.
    Buses and wandering cars never stop coming, so they count only within that time.
    """

    def __init__(self, directions: Directions, due_until_s: float) -> None:
        self._directions, self._due_until_s = directions, due_until_s
        self._counter: Counter | None = None

    def __call__(self, world: Simulation) -> None:
        if self._counter is None:
            self._counter = Counter(self._directions, world)
        elif world.time_s <= self._due_until_s:
            self._counter.look()
        elif world.trips_ended < world.trips_due:
            self._counter.look(only=world.open_trips()["car"])

    def by_move(self) -> NDArray[np.integer]:
        assert self._counter
        passed = self._counter.volumes().passed
        return passed.astype(np.min_scalar_type(passed.max(initial=0)))  # every seed's is kept


class Visitors:
    """The trips and walks that pass a box of tiles, or begin or end in it."""

    def __init__(self, box: Box) -> None:
        left, top, right, bottom = box
        self._least_m = complex(left, top) * TILE_M
        self._most_m = complex(right + 1, bottom + 1) * TILE_M
        self._trips: set[int] = set()
        self._walks: set[int] = set()
        self._places_m: dict[int, complex] = {}  # of the vehicles nearby, a second ago

    def __call__(self, world: Simulation) -> None:
        least, most = self._least_m - REACH_M * (1 + 1j), self._most_m + REACH_M * (1 + 1j)
        cars = world.cars_within(least.real, least.imag, most.real, most.imag)
        now_m = cars["x"] + 1j * cars["y"]
        places_m = dict(zip(cars["id"].tolist(), now_m.tolist(), strict=True))
        former_m = np.array([self._places_m.get(*each) for each in places_m.items()], complex)
        self._places_m = places_m
        cars = cars[self._holds(former_m + _SHARES * (now_m - former_m)).any(axis=0)]
        self._trips.update(cars["trip"].tolist())
        if not world.has_walks:
            return
        people = world.people
        self._walks.update(people["id"][self._holds(people["x"] + 1j * people["y"])].tolist())
        if buses := set(cars["id"][cars["riders"] > 0].tolist()):
            unseen = np.setdiff1d(world.open_walks()["id"], people["id"]).tolist()
            self._walks.update(each for each in unseen if world.bus_of_person(each) in buses)

    def among(self, trips: Table, walks: Table) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        return self._among(trips, self._trips), self._among(walks, self._walks)

    def _among(self, log: Table, seen: set[int]) -> NDArray[np.bool_]:
        ends = np.array([log[f"{end}_x"] + 1j * log[f"{end}_y"] for end in ("from", "to")])
        ends_there = self._holds((ends + 0.5 + 0.5j) * TILE_M).any(axis=0)
        return np.asarray(ends_there | np.isin(log["id"], list(seen)))

    def _holds(self, points_m: NDArray[np.complex128]) -> NDArray[np.bool_]:
        x, y, least, most = points_m.real, points_m.imag, self._least_m, self._most_m
        return np.asarray(
            (least.real <= x) & (x <= most.real) & (least.imag <= y) & (y <= most.imag)
        )

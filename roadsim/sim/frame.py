"""A world at one step, as an onlooker sees it. Loads no compiled code."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Final, cast

import numpy as np
from numpy.typing import NDArray

from roadsim.city.city import City
from roadsim.city.grid import TILE_M
from roadsim.city.stages import movements
from roadsim.compiled.records import Byte, Exact, Flag, Long, Real, Table, Whole, new_rows, raw
from roadsim.sim.clock import STEP_S
from roadsim.sim.duty import Duty
from roadsim.sim.trips import TripCounts
from roadsim.sim.vehicles import BUS_MODEL, LONGEST_M, MODELS, POLICE_MODEL, Activity, Light
from roadsim.sim.walks import BusStop, Person, WalkLight

SHELTER_M: Final = 3.0  # within which stops share one


class Car:
    x: Exact  # of its center
    y: Exact
    heading: Exact
    last_x: Exact  # a step ago
    last_y: Exact
    last_heading: Real
    speed: Real  # negative in reverse
    top_speed: Real  # that its driver would like
    length: Real
    width: Real
    stopped_s: Real
    wrecked_s: Real
    presence: Real  # 1, or down to 0 as it goes into a driveway's building
    trip: Long  # an id, or 0
    id: Whole
    waits_for: Whole  # an id, or 0
    quarry_id: Whole  # that it is chasing or fetching, or 0
    line: Whole  # the code of a bus's line, or 0
    stop: Whole  # the row of the stop that a bus is bound for or stands at, or NOBODY
    riders: Byte
    role: Byte
    model: Byte
    paint: Byte
    lamps: Byte
    activity: Byte
    maneuver: Byte
    reason: Byte  # that holds it back
    load: Byte  # 1 more than the model of the wreck that it carries, or 0
    responding: Flag
    is_open: Flag  # a bus's doors
    winching: Flag  # its quarry aboard
    underneath: Flag  # on the lower road of a flyover, under its deck or beside it


def lights_for(signals: Table, chosen: int | NDArray[np.intp]) -> NDArray[np.int64]:
    """The best Light that each shows to any of a set of movements."""
    greens = np.where(signals["amber"], signals["stays"], signals["movements"])
    otherwise = np.where(signals["movements"] & chosen, Light.AMBER, Light.RED)
    return np.where(greens & chosen, Light.GREEN, otherwise)


def _within(table: Table, *box_m: float) -> Table:
    """The box is its left, top, right and bottom."""
    (left_m, top_m, right_m, bottom_m), x = box_m, table["x"]
    rows = np.flatnonzero((left_m <= x) & (x <= right_m))
    y = table["y"][rows]
    return raw(table).take(rows[(top_m <= y) & (y <= bottom_m)]).view(table.dtype)


@dataclass(frozen=True, eq=False)
class Frame:
    """It shares nothing that changes, so any thread may keep it while the world moves on."""

    city: City
    steps: int = 0
    cars: Table = field(default_factory=lambda: new_rows(Car, 0)[:])
    signals: Table | None = None  # in reading order
    units: tuple[int, ...] = ()  # the id in each place on the force, or 0 while it is vacant
    duties: Mapping[int, Duty] = field(default_factory=dict)
    civilians_wanted: int = 0
    trips: TripCounts | None = None  # if any can fall due
    demand_percent: int = 100
    people: Table = field(default_factory=lambda: new_rows(Person, 0)[:])
    walks: TripCounts | None = None  # if any can fall due
    walk_lights: Table = field(default_factory=lambda: new_rows(WalkLight, 0)[:])
    stops: Table = field(default_factory=lambda: new_rows(BusStop, 0)[:])

    def __post_init__(self) -> None:
        for table in (self.cars, self.signals, self.people, self.walk_lights, self.stops):
            if table is not None:
                table.flags.writeable = False

    @property
    def time_s(self) -> float:
        return round(self.steps * STEP_S, 6)

    @cached_property
    def police(self) -> dict[int, Car]:
        """By id, wrecks included."""
        return {int(car["id"]): car for car in self._where(self.cars["model"] == POLICE_MODEL)}

    @cached_property
    def police_ids(self) -> list[int]:
        """Of those that can take orders, oldest first."""
        return sorted(id for id, car in self.police.items() if car.activity != Activity.WRECKED)

    def duty(self, car_id: int) -> Duty:
        return self.duties.get(car_id, Duty())

    def car(self, car_id: int | None) -> Car | None:
        if not car_id:
            return None
        rows = np.flatnonzero(self._ids == car_id)
        return cast(Car, self.cars[rows[0]]) if len(rows) else None

    def cars_within(self, left_m: float, top_m: float, right_m: float, bottom_m: float) -> Table:
        x, y = self.places_m
        return self._where((left_m <= x) & (x <= right_m) & (top_m <= y) & (y <= bottom_m))

    def person(self, person_id: int | None) -> Person | None:
        """While on foot."""
        if not person_id:
            return None
        rows = np.flatnonzero(self.people["id"] == person_id)
        return cast(Person, self.people[rows[0]]) if len(rows) else None

    def people_within(self, *box_m: float) -> Table:
        return _within(self.people, *box_m)

    def walk_lights_within(self, *box_m: float) -> Table:
        return _within(self.walk_lights, *box_m)

    def shelters_within(self, *box_m: float) -> list[Table]:
        """The stops that are served, with those of all the lines that share a place together."""
        stops = _within(self.stops, *box_m)
        stops, shelters = stops[stops["is_served"] != 0], []
        while len(stops):
            is_shared = np.hypot(*(stops[axis] - stops[axis][0] for axis in "xy")) < SHELTER_M
            shelters.append(stops[is_shared])
            stops = stops[~is_shared]
        return shelters

    def car_at(self, x_m: float, y_m: float, reach_m: float) -> int | None:
        """The car whose center is nearest to a point, within reach and on the level seen there.

        A bus's center stretches along it, by as much as it is longer than any other.
        """
        far_m = reach_m + (MODELS[BUS_MODEL].length_m - LONGEST_M) / 2
        near = self.cars_within(x_m - far_m, y_m - far_m, x_m + far_m, y_m + far_m)
        decks = self.city.decks
        if decks.cover(np.array([complex(x_m, y_m)])).any():
            near = near[~near["underneath"]]
        elif decks.cover(np.array([complex(x_m, y_m)]), TILE_M).any():
            near = near[near["underneath"] | ~decks.cover(near["x"] + 1j * near["y"])]
        seen = (near["x"] - x_m + 1j * (near["y"] - y_m)) / np.exp(1j * near["heading"])
        half_m = np.maximum(near["length"] - LONGEST_M, 0) / 2
        away_m = abs(seen - seen.real.clip(-half_m, half_m))
        return int(near["id"][away_m.argmin()]) if away_m.min(initial=math.inf) <= reach_m else None

    def lights(self, left: int, top: int, right: int, bottom: int) -> NDArray[np.int64]:
        """Rows of tile x, tile y, and the Light for traffic heading each way, or -1 for none."""
        if self.signals is None:
            return np.empty((0, 6), np.int64)
        controls, width = self.city.controls, self.city.width
        rows = slice(*np.searchsorted(controls.cells, (top * width, (bottom + 1) * width)))
        y, x = np.divmod(controls.cells[rows], width)
        seen = (controls.signal[rows] >= 0) & (left <= x) & (x <= right)
        signals, arms = self.signals[controls.signal[rows][seen]], controls.approaches[rows][seen]
        shown = [lights_for(signals, movements(way)) for way in range(4)]
        heads = [np.where(arms >> (way ^ 2) & 1, shown[way], -1) for way in range(4)]
        return np.stack([x[seen], y[seen], *heads], axis=1).astype(np.int64)

    # Columns of their own, which a search reads ten times as fast as whole rows.

    @cached_property
    def places_m(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        return self.cars["x"].astype(np.float32), self.cars["y"].astype(np.float32)

    @cached_property
    def _ids(self) -> Table:
        return self.cars["id"].copy()

    def _where(self, chosen: NDArray[np.bool_]) -> Table:
        return raw(self.cars).take(np.flatnonzero(chosen)).view(self.cars.dtype)

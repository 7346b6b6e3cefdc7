"""The last minutes of a game as the window saw them, sampled about once a second."""

from __future__ import annotations

from collections import deque
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.art.noise import uniform
from roadsim.city.city import City
from roadsim.compiled.records import Table
from roadsim.sim.frame import Frame
from roadsim.sim.vehicles import POLICE_MODEL, Activity

KEPT_S: Final = 360
_EVERY_S: Final = 1.0
_MOST_CARS: Final = 4000  # in one sample. In a larger city each stands for several
_AXES: Final = (("x", np.cos), ("y", np.sin))
_NOT_HELD_UP: Final = (Activity.PARKED, Activity.DEPARTING, Activity.ARRIVING)


class Sample(NamedTuple):
    time_s: float
    lasts_s: float  # since the one before
    cars: int
    speed_mps: float  # their mean
    arrived: int  # since the start
    trips_s: float  # that those took, all together
    # A column for each car: x and y in meters, and the seconds lost and meters driven.
    places: NDArray[np.float32]


class Samples:
    def __init__(self) -> None:
        self.samples: deque[Sample] = deque(maxlen=round(KEPT_S / _EVERY_S))
        self.edits_s: deque[float] = deque(maxlen=KEPT_S)
        self._city: City | None = None

    def hear(self, frame: Frame) -> None:
        if self._city not in (None, frame.city) and frame.time_s not in self.edits_s:
            self.edits_s.append(frame.time_s)
        self._city = frame.city
        lasts_s = frame.time_s - self.samples[-1].time_s if self.samples else _EVERY_S
        if lasts_s >= _EVERY_S - 1e-6:
            self.samples.append(_sample(frame, lasts_s))

    def forget_after(self, time_s: float) -> None:
        self._city = None
        while self.samples and self.samples[-1].time_s >= time_s:
            self.samples.pop()
        while self.edits_s and self.edits_s[-1] > time_s:
            self.edits_s.pop()

    def move_by(self, east_m: float, south_m: float) -> None:
        for sample in self.samples:
            sample.places[:2] += [[east_m], [south_m]]


def held_up(cars: Table) -> NDArray[np.float64]:
    """From 0 at half of each one's top speed or more, to 1 at a standstill."""
    shares = (1 - 2 * abs(cars["speed"]) / np.maximum(cars["top_speed"], 0.1)).clip(0, 1)
    return np.where(np.isin(cars["activity"], _NOT_HELD_UP), 0.0, shares)


def _sample(frame: Frame, lasts_s: float) -> Sample:
    stride = len(frame.cars) // _MOST_CARS + 1
    cars = frame.cars[int(frame.time_s) % stride :: stride]
    speeds, weight_s = abs(cars["speed"]), lasts_s * stride
    civilians = speeds[cars["model"] != POLICE_MODEL]
    # At a steady speed cars would be caught on the same tiles, so each is moved a little.
    trips, nudges_m = frame.trips, speeds * (uniform(cars["id"], frame.steps) - 0.5) * _EVERY_S
    x_m, y_m = (cars[axis] + nudges_m * way(cars["heading"]) for axis, way in _AXES)
    return Sample(
        frame.time_s,
        lasts_s,
        len(frame.cars) - sum(map(bool, frame.units)),
        float(civilians.mean()) if len(civilians) else 0.0,
        trips.arrived if trips else 0,
        trips.arrived * (trips.mean_trip_s or 0) if trips else 0.0,
        np.array([x_m, y_m, held_up(cars) * weight_s, speeds * weight_s], np.float32),
    )

"""The table of cars: adding rows, removing them, keeping them in order and finding one by id."""

from __future__ import annotations

from typing import Final, cast

import numpy as np
from numpy.typing import NDArray

from roadsim.jit import kernel
from roadsim.mapfile.city import City
from roadsim.network.junctions import driven_arms
from roadsim.sim.records import CAR, Car, Table
from roadsim.sim.scene import empty_scene

_RAW: Final = np.dtype((np.void, CAR.itemsize))  # numpy copies these far faster than records
BAND_TILES: Final = 8


class Fleet:
    """A scene and its rows. They may change only just before a survey, which lists them anew."""

    def __init__(self, city: City) -> None:
        self.arms = driven_arms(city.arms)
        self.scene = empty_scene(city, self.arms)
        self.next_id = 1
        self._store = np.zeros(0, _RAW)
        self._rows: dict[int, int] = {}

    @property
    def cars(self) -> Table:
        return self.scene.cars

    def row(self, car_id: int) -> int | None:
        cars, row = self.cars, self._rows.get(car_id, -1)
        if not 0 <= row < len(cars) or cars[row].id != car_id:
            row = _find(cars, int(car_id)) if 0 < car_id < self.next_id else -1
            if len(self._rows) > 4096:
                self._rows.clear()
            self._rows[car_id] = row
        return row if row >= 0 else None

    def car(self, car_id: int) -> Car | None:
        row = self.row(car_id)
        return None if row is None else cast(Car, self.cars[row])

    def add(self, newcomers: Table) -> None:
        old, count = len(self.cars), len(self.cars) + len(newcomers)
        if count > len(self._store):
            self._store = np.concatenate([self._store[:old], np.zeros(count - old + 64, _RAW)])
        self._store[old:count] = newcomers.view(_RAW)
        self.next_id = max(self.next_id, int(newcomers["id"].max(initial=0)) + 1)
        self._resize(count)

    def remove(self, rows: NDArray[np.intp]) -> None:
        count = len(self.cars)
        for row in sorted(rows, reverse=True):
            count -= 1
            self._store[row] = self._store[count]
        self._resize(count)

    def sort_by_place(self) -> None:
        """Neighbors on the road become neighbors in memory, which keeps large cities fast."""
        cars = self.cars
        band = cars["square_y"].astype(np.int32) // BAND_TILES
        order = np.argsort(band << 16 | cars["square_x"], kind="stable")
        self._store[: len(cars)] = self._store.take(order)

    def within(self, left_m: float, top_m: float, right_m: float, bottom_m: float) -> Table:
        rows = np.empty(len(self.cars), np.int32)
        box = float(left_m), float(top_m), float(right_m), float(bottom_m)
        return self._store.take(rows[: _list_within(self.cars, rows, box)]).view(CAR)

    def _resize(self, count: int) -> None:
        self.scene = self.scene._replace(cars=self._store[:count].view(CAR))


@kernel
def _find(cars: Table, car_id: int) -> int:
    for row in range(len(cars)):
        if cars[row].id == car_id:
            return row
    return -1


@kernel
def _list_within(cars: Table, rows: NDArray[np.int32], box: tuple[float, ...]) -> int:
    count = 0
    for row in range(len(cars)):
        if box[0] <= cars[row].x <= box[2] and box[1] <= cars[row].y <= box[3]:
            rows[count] = row
            count += 1
    return count

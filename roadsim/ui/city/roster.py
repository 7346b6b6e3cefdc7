"""The police cars as the HUD shows them. Routes and times are costly, so they are kept a while."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.mapfile.grid import TILE_M, tile_at
from roadsim.sim.frame import Car
from roadsim.sim.vehicles import Activity
from roadsim.sim.world import World

_KEPT_STEPS: Final = 10


class Unit(NamedTuple):
    number: int  # its key and its badge, which a replacement inherits
    id: int
    car: Car


@dataclass
class Errand:
    """`corners` are the middles, in meters, of the tiles where its route turns and ends."""

    corners: NDArray[np.float64]
    eta_s: float | None
    made_for: object
    step: int


class Roster:
    def __init__(self) -> None:
        self.slots: list[Unit | None] = []  # None while a replacement is awaited
        self.living: list[Unit] = []
        self._errands: dict[int, Errand] = {}

    def refresh(self, world: World) -> None:
        self.slots = [
            Unit(number, id, copy(car)) if id and (car := world.car(id)) is not None else None
            for number, id in enumerate(world.units, 1)
        ]
        self.living = [u for u in self.slots if u and u.car.activity != Activity.WRECKED]
        self._errands = {u.id: self._errands[u.id] for u in self.living if u.id in self._errands}

    def number_of(self, id: int) -> int | None:
        return next((unit.number for unit in self.slots if unit and unit.id == id), None)

    def name_of(self, id: int) -> str:
        number = self.number_of(id)
        return f"Police {number}" if number else f"car {id}"

    def errand(self, world: World, unit: Unit) -> Errand:
        situation = world.city, world.duty(unit.id), tile_at(unit.car.x, unit.car.y)
        errand = self._errands.get(unit.id)
        if not errand or errand.made_for != situation or world.steps - errand.step > _KEPT_STEPS:
            corners = _corners(np.array(world.route(unit.id), int).reshape(-1, 2))
            errand = Errand(corners, world.eta_s(unit.id), situation, world.steps)
            self._errands[unit.id] = errand
        return errand


def _corners(route: NDArray[np.int_]) -> NDArray[np.float64]:
    """The tile after the car's own, every turn, and the end."""
    ahead = route[1:] if len(route) > 1 else route
    kept = np.ones(len(ahead), bool)
    kept[1:-1] = np.diff(ahead, 2, axis=0).any(axis=1)
    return (ahead[kept] + 0.5) * TILE_M

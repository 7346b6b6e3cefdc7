"""Choosing a speeder, and watching a getaway car's run."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

import numpy as np

from roadsim.city.grid import TILE_M, Tile, center_of
from roadsim.compiled.records import Table
from roadsim.games.dispatch.calls import Incident
from roadsim.sim.frame import Car
from roadsim.sim.maneuvers.roadblock import DODGES
from roadsim.sim.vehicles import BUS_MODEL, Activity, Role

if TYPE_CHECKING:
    from roadsim.sim.world import Simulation

SEARCH_M: Final = 20 * TILE_M
# A getaway car gives up with one police car upon it and another within backup range.
UPON_M: Final = 2 * TILE_M
BACKUP_M: Final = 3 * TILE_M
_NO_SUSPECTS: Final = (
    Activity.WRECKED,
    Activity.PULLED_OVER,
    Activity.DEPARTING,
    Activity.ARRIVING,
)


def ordinary_drivers_near(world: Simulation, tile: Tile) -> Table:
    """The nearest first."""
    x, y = center_of(tile)
    cars = world.cars_within(x - SEARCH_M, y - SEARCH_M, x + SEARCH_M, y + SEARCH_M)
    ordinary = np.isin(cars["role"], (Role.CAREFUL, Role.RECKLESS))
    ordinary &= cars["model"] != BUS_MODEL
    cars = cars[ordinary & ~np.isin(cars["activity"], _NO_SUSPECTS)]
    return cars[np.lexsort((cars["id"], np.hypot(cars["x"] - x, cars["y"] - y)))]


def watch_getaway(world: Simulation, call: Incident, car: Car) -> str:
    """Returns what has newly become of it, if anything."""
    upon, backing = (world.police_within(call.x, call.y, m) for m in (UPON_M, BACKUP_M))
    is_chased = any(world.duty(unit).suspect == call.suspect for unit in backing)
    if is_chased and upon and len(backing) >= 2:
        world.set_role(call.suspect, Role.SPEEDER)  # who stops for a siren
        return "is hemmed in"
    former, call.dodge = call.dodge, DODGES.get(car.maneuver, call.dodge)
    return call.dodge if call.dodge != former else ""


def time_getaway(world: Simulation, call: Incident, longest_s: float) -> None:
    """Its time is what it needs to leave town, unless jams have kept it for too long."""
    is_overdue = world.time_s - call.opened_s > max(longest_s, 2 * call.allowed_s)
    way = None if is_overdue else world.way_out(call.suspect)
    call.way_out, call.left_s = way or ([], call.left_s)

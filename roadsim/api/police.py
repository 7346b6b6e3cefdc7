"""What a script is told of the police cars and their calls."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from roadsim.city.grid import Tile
from roadsim.games.dispatch.calls import Incident

if TYPE_CHECKING:
    from roadsim.sim.world import Simulation


class Unit(NamedTuple):
    """A police car, and the road tile that it is on or nearest to."""

    id: int
    tile: Tile
    free: bool


class Call(NamedTuple):
    """An open call, as it stood when it was read."""

    id: int
    kind: str  # "break-in", "speeder", "getaway" or "crash"
    tile: Tile
    left_s: float
    points: int  # if it were answered now
    suspect: int | None  # the car to chase
    unit: int | None  # a police car that is on it


def units_of(world: Simulation) -> list[Unit]:
    from roadsim.network.nearest import nearest_road

    city, units = world.city, []
    for car_id in world.police_ids:
        if (car := world.car(car_id)) is not None:
            tile = city.tile_under(car.x, car.y)
            road = tile if city.is_road(tile) else nearest_road(city, tile)
            units.append(Unit(car_id, road or tile, world.duty(car_id).free))
    return units


def call_of(call: Incident) -> Call:
    suspect, unit = call.suspect or None, min(call.units, default=None)
    return Call(call.id, call.kind.value, call.tile, call.left_s, call.points, suspect, unit)

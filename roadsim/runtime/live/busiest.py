"""Where a town has most to show."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

import numpy as np

from roadsim.city.grid import BUILDINGS, Tile

if TYPE_CHECKING:
    from roadsim.runtime.game import Game

_SAMPLE_CARS: Final = 300
_NEAR_TILES: Final = 3
_FEWEST_BUILDINGS: Final = 6  # tiles that near, which make a road a street


def busiest_place(game: Game) -> tuple[float, float] | None:
    """On the street that most cars have lately used or soon will. A road in the fields is last."""
    world, city = game.world, game.city

    def busyness(tile: Tile) -> tuple[bool, float]:
        left, top = (max(at - _NEAR_TILES, 0) for at in tile)
        near = city.tiles[top : tile[1] + _NEAR_TILES + 1, left : tile[0] + _NEAR_TILES + 1]
        use = world.street_use(tile)
        cars = use.cars_an_hour / 60 + len(use.trips) if use else 0
        return bool(cars and np.isin(near, BUILDINGS).sum() >= _FEWEST_BUILDINGS), cars

    cars = world.frame.cars[:: len(world.frame.cars) // _SAMPLE_CARS + 1]
    tiles = (city.tile_under(car["x"], car["y"]) for car in cars)
    best = max(filter(city.is_road, tiles), key=busyness, default=None)
    return best and city.middle_of(best)

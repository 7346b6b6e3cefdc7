"""What an onlooker is told of one street or building."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.city.city import City
from roadsim.city.grid import EAST, Form, Tile, beside
from roadsim.compiled.records import Table
from roadsim.sim.trips import StreetUse

if TYPE_CHECKING:
    from roadsim.sim.world import Simulation

_MOST_TILES: Final = 200  # of a street's line, either way


class PlaceReport(NamedTuple):
    tile: Tile
    trips: Table  # rows of Trip: of those who use the street, or that start or end here
    use: StreetUse | None = None  # of a street
    line_m: NDArray[np.float64] | None = None  # along its middle


def report_on(world: Simulation, tile: Tile) -> PlaceReport | None:
    if not world.city.contains(tile):
        return None
    if use := world.street_use(tile):
        return PlaceReport(tile, use.trips, use, _line_of(world.city, tile))
    return PlaceReport(tile, world.trips_at(tile))


def _line_of(city: City, tile: Tile) -> NDArray[np.float64]:
    """Walks the tiles, since finding all the streets of a huge map takes seconds."""
    ways = [EAST, EAST ^ 2] if _is_flyover(city, tile) else _ways_from(city, tile)
    back, on = ([_walk(city, tile, way) for way in ways] + [[], []])[:2]
    line_m = np.array([city.middle_of(each) for each in (*reversed(back), tile, *on)])
    if back and on:  # short of the junctions
        line_m[[0, -1]] = (line_m[[0, -1]] + line_m[[1, -2]]) / 2
    return line_m


def _walk(city: City, start: Tile, way: int) -> list[Tile]:
    """As far as the next junction or dead end."""
    tiles = [beside(start, way)]
    while len(tiles) < _MOST_TILES and tiles[-1] != start:
        if not _is_flyover(city, tiles[-1]):
            onward = [each for each in _ways_from(city, tiles[-1]) if each != way ^ 2]
            if len(onward) != 1:
                break
            (way,) = onward
        tiles.append(beside(tiles[-1], way))
    return tiles


def _ways_from(city: City, tile: Tile) -> list[int]:
    return [way for way in range(4) if city.arms[tile[::-1]] >> way & 1]


def _is_flyover(city: City, tile: Tile) -> bool:
    return bool(city.forms[tile[::-1]] == Form.FLYOVER)

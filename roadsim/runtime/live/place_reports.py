"""What an onlooker is told of one street or building."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.city.city import City
from roadsim.city.grid import EAST, WEST, Tile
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
    roads = city.roads
    ways = [EAST, WEST] if roads.is_flyover(tile) else roads.ways_from(tile)
    walks = [[each.tile for each in islice(roads.onward(tile, way), _MOST_TILES)] for way in ways]
    back, on = [*walks, [], []][:2]
    line_m = np.array([city.middle_of(each) for each in (*reversed(back), tile, *on)])
    if back and on:  # short of the junctions
        line_m[[0, -1]] = (line_m[[0, -1]] + line_m[[1, -2]]) / 2
    return line_m

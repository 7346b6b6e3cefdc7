"""What a town needs in order to run, where the data lacks it: homes, work and a police station."""

from __future__ import annotations

from typing import Final

import numpy as np
from scipy import ndimage

from roadsim.city.city import City
from roadsim.city.easing.plots import plots_of
from roadsim.city.grid import (
    ACROSS,
    BUILDINGS,
    GRASS,
    HALF_TILE_M,
    HOUSES,
    SHOPS,
    STATION,
    UPRIGHT,
    WATER,
)
from roadsim.city.streets import Flags, Grid
from roadsim.mapfile.osm.laying.corridor import Cells

_UNMAPPED_TILES: Final = 16  # from a residential street to the nearest building
_FEWEST_BUILDINGS: Final = 6  # for trips
_CRAMPED_M: Final = 4.5  # half the side of what is left of a plot
_ONE_STATION_TILES: Final = 6  # a station's outline and its point are often both mapped


def line_streets(tiles: Grid, roads: City, residential: list[Cells]) -> int:
    """With houses and a few shops, where nobody has mapped buildings. Returns how many."""
    is_built = np.isin(tiles, BUILDINGS)
    is_bare = np.zeros_like(is_built)
    for cells in residential:
        is_bare.flat[cells] = True
    is_bare &= ~ndimage.maximum_filter(is_built, 2 * _UNMAPPED_TILES + 1)
    if is_bare.sum() + is_built.sum() < _FEWEST_BUILDINGS:
        is_bare = roads.arms > 0
    plots = np.flatnonzero(_beside(is_bare) & (tiles == GRASS))
    plots = np.random.default_rng(1).permutation(plots)[: len(plots) // 2]
    tiles.flat[plots] = HOUSES
    tiles.flat[plots[::12]] = SHOPS
    return len(plots)


def stand_back(tiles: Grid, roads: City) -> None:
    """A building that the eased road cuts deeply takes a roomier plot beside it, on the street."""
    plots = plots_of(np.where(roads.arms, roads.tiles, HOUSES), roads.alignment)
    room_m = np.full(tiles.shape, HALF_TILE_M)
    room_m.flat[plots.cells] = plots.half_m
    is_on_street = _beside(roads.arms > 0)
    cut = np.argwhere(np.isin(tiles, BUILDINGS) & (room_m < _CRAMPED_M))
    for y, x in sorted(cut.tolist(), key=lambda at: room_m[*at]):
        near = np.s_[max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2]
        offers_m = room_m[near] * (is_on_street[near] & (tiles[near] == GRASS))
        if offers_m.max() > room_m[y, x]:
            tiles[near].flat[offers_m.argmax()], tiles[y, x] = tiles[y, x], GRASS


def place_stations(tiles: Grid, roads: City, real: list[complex]) -> int:
    """Each at the nearest street, or one in the middle of town. Returns how many are real."""
    is_straight = np.isin(roads.courses, (ACROSS, UPRIGHT))
    is_plot = (roads.tiles == GRASS) & _beside(is_straight if is_straight.any() else roads.arms > 0)
    y, x = np.nonzero(is_plot & (tiles != WATER))
    plots = x + 0.5 + 1j * (y + 0.5)
    stations: list[complex] = []
    for point in real:
        if all(abs(point - other) > _ONE_STATION_TILES for other in stations):
            stations.append(point)
    for point in (stations or [plots.mean()]) if len(plots) else ():
        nearest = abs(plots - point).argmin()
        tiles[y[nearest], x[nearest]] = STATION
    return len(stations)


def _beside(chosen: Flags) -> Flags:
    return np.asarray(ndimage.binary_dilation(chosen))

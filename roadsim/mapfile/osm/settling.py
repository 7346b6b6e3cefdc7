"""What a town needs in order to run, where the data lacks it: homes, work and a police station."""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.mapfile.city import City
from roadsim.mapfile.grid import (
    ACROSS,
    BUILDINGS,
    CROSSROADS,
    GRASS,
    HOUSES,
    ISLAND,
    SHOPS,
    STATION,
    UPRIGHT,
    WATER,
    Form,
)
from roadsim.mapfile.joining import neighbors
from roadsim.mapfile.streets import Flags, Grid

_FEWEST_BUILDINGS: Final = 0.05  # for each tile of road. With fewer, nobody has mapped them
_ONE_STATION_TILES: Final = 6  # a station's outline and its point are often both mapped


def line_streets(tiles: Grid, roads: City) -> int:
    """With houses and a few shops, if there are hardly any buildings. Returns how many."""
    if np.isin(tiles, BUILDINGS).sum() >= max(2, _FEWEST_BUILDINGS * np.count_nonzero(roads.arms)):
        return 0
    plots = np.flatnonzero(_beside_straights(roads) & (tiles == GRASS))
    plots = np.random.default_rng(1).permutation(plots)[: 1 + 2 * len(plots) // 3]
    tiles.flat[plots] = HOUSES
    tiles.flat[plots[::6]] = SHOPS
    return len(plots)


def place_stations(tiles: Grid, roads: City, real: list[complex]) -> int:
    """Each at the nearest street, or one in the middle of town. Returns how many are real."""
    is_plot = (tiles == GRASS) | ((tiles > CROSSROADS) & ~np.isin(tiles, (WATER, ISLAND)))
    y, x = np.nonzero(_beside_straights(roads) & is_plot)
    plots = x + 0.5 + 1j * (y + 0.5)
    stations: list[complex] = []
    for point in real:
        if all(abs(point - other) > _ONE_STATION_TILES for other in stations):
            stations.append(point)
    for point in (stations or [plots.mean()]) if len(plots) else ():
        nearest = abs(plots - point).argmin()
        tiles[y[nearest], x[nearest]] = STATION
    return len(stations)


def _beside_straights(roads: City) -> Flags:
    is_straight = np.isin(roads.courses, (ACROSS, UPRIGHT)) & (roads.forms != Form.FLYOVER)
    if not is_straight.any():
        is_straight = roads.arms > 0
    return np.asarray(sum(neighbors(is_straight.astype(np.uint8), way) for way in range(4)) > 0)

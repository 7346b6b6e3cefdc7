"""Which road lies under a point. Away from eased roads, it is simply that of the point's tile."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from roadsim.city.city import City
from roadsim.city.easing.alignment import REACH_TILES
from roadsim.city.grid import (
    CROSSROADS,
    CURB_OFFSET_M,
    HALF_TILE_M,
    ISLAND,
    STEP_X,
    STEP_Y,
    TILE_M,
    WATER,
)
from roadsim.city.streets import Indices
from roadsim.compiled.jit import hot_rule, kernel, rule, wide
from roadsim.compiled.records import NOBODY, new_rows
from roadsim.network.network import Network, Plot, Skeleton, cell_of, spans_in, tile_of


def lay_skeletons(network: Network, city: City) -> None:
    """Those of the eased tiles come first, in the order of the city's alignment."""
    alignment, decks = city.alignment, city.decks
    cells = np.append(alignment.cells, np.setdiff1d(decks.cells, alignment.cells))
    middles, ports, facings = alignment.skeletons(cells)
    network.skeletons = rows = new_rows(Skeleton, len(cells))
    rows["x"], rows["y"] = middles.real, middles.imag
    rows["port_x"], rows["port_y"] = ports.real, ports.imag
    rows["cos"], rows["sin"] = facings.real, facings.imag
    rows["is_eased"] = np.arange(len(cells)) < len(alignment.cells)
    network.skeleton_rows = np.full(len(network.first_span) * bool(len(cells)), NOBODY, np.int32)
    network.skeleton_rows[bordered(city, cells)] = np.arange(len(cells))
    on_decks = network.skeleton_rows[bordered(city, decks.cells)]
    rows["is_deck"][on_decks] = True
    for level, facing in enumerate((decks.lower, decks.upper)):
        rows["road_cos"][on_decks, level] = facing.real
        rows["road_sin"][on_decks, level] = facing.imag
    network.by_line = _near(city, alignment.cells, REACH_TILES)
    network.by_flyover = _near(city, decks.cells, REACH_TILES + 1)


def lay_land(network: Network, city: City) -> None:
    """All that lies beside the roads."""
    network.solid = np.pad(city.tiles > CROSSROADS, 1, constant_values=True).ravel()
    land = (city.tiles != WATER) & (city.tiles != ISLAND)
    land.flat[city.tunnel_cells] = False
    network.land = np.pad(land, 1).ravel()
    plots = city.plots
    network.plots = rows = new_rows(Plot, len(plots.cells))
    rows["cell"], rows["half_m"] = bordered(city, plots.cells), plots.half_m
    rows["x"], rows["y"] = plots.middles.real, plots.middles.imag


def bordered(city: City, cells: Indices) -> Indices:
    """From the city's cells to the network's."""
    return np.asarray(cells + 2 * (cells // city.width) + city.width + 3)


def _near(city: City, cells: Indices, reach: int) -> NDArray[np.bool_]:
    near = np.zeros((city.height + 2, city.width + 2), np.bool_)
    steps = np.arange(-reach, reach + 1)
    y, x = np.divmod(cells[:, None, None], city.width)
    near[
        (y + 1 + steps[:, None]).clip(0, city.height + 1), (x + 1 + steps).clip(0, city.width + 1)
    ] = True
    return near.ravel()


@hot_rule
def is_by_line(network: Network, cell: int) -> bool:
    return network.extent[0].is_eased and bool(network.by_line[cell])


@hot_rule
def eased_row(network: Network, cell: int) -> int:
    """That of its skeleton, or NOBODY if it is not eased."""
    row = int(network.skeleton_rows[cell]) if is_by_line(network, cell) else NOBODY
    return row if row != NOBODY and network.skeletons[row].is_eased else NOBODY


@rule
def nearest_line(network: Network, x_m: float, y_m: float) -> tuple[int, int, float]:
    """Its tile, and how far its center line is. With none in reach, the point's tile."""
    own_x, own_y = tile_of(x_m), tile_of(y_m)
    best_x, best_y, least = own_x, own_y, math.inf
    for y in range(own_y - REACH_TILES, own_y + REACH_TILES + 1):
        for x in range(own_x - REACH_TILES, own_x + REACH_TILES + 1):
            if len(spans_in(network, x, y)) > 0:
                squared = _squared_away(network, x, y, x_m, y_m)
                if squared < least:
                    best_x, best_y, least = x, y, squared
    return best_x, best_y, math.sqrt(least)


@rule
def _squared_away(network: Network, x: int, y: int, x_m: float, y_m: float) -> float:
    cell, least = cell_of(network, x, y), math.inf
    row, from_x, from_y = eased_row(network, cell), (x + 0.5) * TILE_M, (y + 0.5) * TILE_M
    if row != NOBODY:
        from_x, from_y = wide(network.skeletons[row].x), wide(network.skeletons[row].y)
    east, south = x_m - from_x, y_m - from_y
    for arm in range(4):
        if network.arms[cell] >> arm & 1:
            arm_x, arm_y = HALF_TILE_M * STEP_X[arm], HALF_TILE_M * STEP_Y[arm]
            if row != NOBODY:
                arm_x = wide(network.skeletons[row].port_x[arm]) - from_x
                arm_y = wide(network.skeletons[row].port_y[arm]) - from_y
            share = min(max((east * arm_x + south * arm_y) / (arm_x**2 + arm_y**2), 0.0), 1.0)
            least = min(least, (east - share * arm_x) ** 2 + (south - share * arm_y) ** 2)
    return least


@rule
def tile_under(network: Network, x_m: float, y_m: float) -> tuple[int, int]:
    """That of the road at a point, as `City.tile_under` has it, or else the point's own."""
    x, y = tile_of(x_m), tile_of(y_m)
    if network.by_line[cell_of(network, x, y)]:
        road_x, road_y, away_m = nearest_line(network, x_m, y_m)
        if away_m < HALF_TILE_M or len(spans_in(network, x, y)) > 0:
            return road_x, road_y
    return x, y


@kernel
def find_tile_under(network: Network, x_m: float, y_m: float) -> tuple[int, int]:
    return tile_under(network, x_m, y_m)


@rule
def spans_under(network: Network, x_m: float, y_m: float) -> range:
    x, y = tile_under(network, x_m, y_m)
    return spans_in(network, x, y)


@rule
def is_on_road(network: Network, x_m: float, y_m: float) -> bool:
    """Or on its sidewalk."""
    cell = cell_of(network, tile_of(x_m), tile_of(y_m))
    if network.arms[cell] != 0 and eased_row(network, cell) == NOBODY:
        return True
    return bool(network.by_line[cell]) and nearest_line(network, x_m, y_m)[2] < HALF_TILE_M


@rule
def passes_over(network: Network, x: int, y: int, tiles: tuple[int, int, int, int]) -> bool:
    """Whether the road of a tile lies on any of those from left, top to right, bottom."""
    row, left, top, right, bottom = eased_row(network, cell_of(network, x, y)), x, y, x, y
    if row != NOBODY:
        own = network.skeletons[row]
        west, north, east, south = own.x, own.y, own.x, own.y
        for arm in range(4):
            west, east = min(west, own.port_x[arm]), max(east, own.port_x[arm])
            north, south = min(north, own.port_y[arm]), max(south, own.port_y[arm])
        left, top = tile_of(west - CURB_OFFSET_M), tile_of(north - CURB_OFFSET_M)
        right, bottom = tile_of(east + CURB_OFFSET_M), tile_of(south + CURB_OFFSET_M)
    return left <= tiles[2] and tiles[0] <= right and top <= tiles[3] and tiles[1] <= bottom


@rule
def plot_row(network: Network, cell: int) -> int:
    """Or NOBODY, if no road cuts that cell."""
    low, high = 0, len(network.plots) if network.by_line[cell] else 0
    while low < high:
        middle = (low + high) // 2
        if network.plots[middle].cell == cell:
            return middle
        low, high = (middle + 1, high) if network.plots[middle].cell < cell else (low, middle)
    return NOBODY

"""A gateway is drawn as a road that runs on: past the map's edge, or else in under a wood."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, NamedTuple

import numpy as np

from roadsim.city.city import City
from roadsim.city.easing.alignment import centers_of
from roadsim.city.gateways import way_out
from roadsim.city.grid import GRASS, SQUARE, STEP_X, STEP_Y, TILE_M, TREES, Tile, beside
from roadsim.city.streets import Grid, Indices

_REACH_TILES: Final = 10  # from the gateway's own tile, to beyond any border


class Outroad(NamedTuple):
    part: tuple[Indices, Indices]  # its rows and columns in a grid
    code: int  # of a straight
    ways: int  # in which its lanes lead


def reach_tiles(city: City, gateway: Tile) -> int:
    """Of the road that is drawn, its own tile included."""
    return 1 if city.is_inland(gateway) else _REACH_TILES


def outroads(city: City, shape: tuple[int, ...], corner: Tile) -> Iterator[Outroad]:
    """`corner` is where the map's first tile is in a grid of that shape."""
    for x, y in city.gateways:
        out, steps = way_out(city.arms, (x, y)), np.arange(reach_tiles(city, (x, y)))
        columns, rows = x + corner[0] + STEP_X[out] * steps, y + corner[1] + STEP_Y[out] * steps
        fits = (columns >= 0) & (columns < shape[1]) & (rows >= 0) & (rows < shape[0])
        ways = city.ways[y, x] | city.ways[beside((x, y), out ^ 2)[::-1]] & 1 << out
        yield Outroad((rows[fits], columns[fits]), 1 << (out ^ 2) | 1 << out, int(ways))


def with_outroads(codes: Grid, city: City, corner: Tile) -> Grid:
    """Lays them into these codes, with trees on the open ground over each tunnel."""
    for road in outroads(city, codes.shape, corner):
        codes[road.part] = road.code
    y, x = np.divmod(_wooded_cells(city), city.width)
    over = y + corner[1], x + corner[0]
    codes[over] = np.where(np.isin(codes[over], (GRASS, SQUARE)), TREES, codes[over])
    return codes


def _wooded_cells(city: City) -> Indices:
    """Over the tunnels, and on the grass beside them that no eased road comes near."""
    over = np.array(city.tunnel_cells, np.intp)
    y, x = np.divmod(over[:, None], city.width)
    near = (y + STEP_Y).clip(0, city.height - 1) * city.width + (x + STEP_X).clip(0, city.width - 1)
    near = near[city.tiles.flat[near] == GRASS]
    if len(near) and len(city.alignment.cells):
        near = near[city.alignment.nearest(centers_of(near, city.width))[1] > TILE_M]
    return np.union1d(over, near)

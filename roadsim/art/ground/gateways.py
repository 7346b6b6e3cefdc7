"""A way in and out of the map is drawn as a road that runs on past its edge."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, NamedTuple

import numpy as np

from roadsim.city.city import City
from roadsim.city.grid import STEP_X, STEP_Y, Tile, beside
from roadsim.city.streets import Grid, Indices

REACH_TILES: Final = 10  # from the gateway's own tile, to beyond any border


class Outroad(NamedTuple):
    part: tuple[Indices, Indices]  # its rows and columns in a grid
    code: int  # of a straight
    ways: int  # in which its lanes lead


def outroads(city: City, shape: tuple[int, ...], corner: Tile) -> Iterator[Outroad]:
    """`corner` is where the map's first tile is in a grid of that shape."""
    for x, y in city.gateways:
        inward = int(city.arms[y, x]).bit_length() - 1
        out, steps = inward ^ 2, np.arange(REACH_TILES)
        columns, rows = x + corner[0] + STEP_X[out] * steps, y + corner[1] + STEP_Y[out] * steps
        fits = (columns >= 0) & (columns < shape[1]) & (rows >= 0) & (rows < shape[0])
        ways = city.ways[y, x] | city.ways[beside((x, y), inward)[::-1]] & 1 << out
        yield Outroad((rows[fits], columns[fits]), 1 << inward | 1 << out, int(ways))


def with_outroads(codes: Grid, city: City, corner: Tile) -> Grid:
    """Lays them into these codes."""
    for road in outroads(city, codes.shape, corner):
        codes[road.part] = road.code
    return codes

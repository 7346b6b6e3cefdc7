"""Street mazes, with exactly one way between any two places."""

from __future__ import annotations

import random
from collections.abc import Iterator
from functools import cache

import numpy as np

from roadsim.city.city import City
from roadsim.city.grid import HOUSES, STEP_X, STEP_Y, TREES, Tile
from roadsim.mapfile.generators.streets import Mask, StreetGrid, build_station, scattered, spaced

# Backtracking cannot work on whole arrays. So a large maze is a maze of districts, each carved
# from one of a few patterns.
_DISTRICT_CELLS = 64
_PATTERNS = 16


def carve_maze(
    columns: int, rows: int, rng: random.Random, start: Tile = (0, 0)
) -> Iterator[tuple[Tile, Tile]]:
    """Depth-first backtracking: each passage, from a carved cell to a new one, in order."""
    trail, carved = [start], {start}
    while trail:
        x, y = trail[-1]
        around = [(x + dx, y + dy) for dx, dy in zip(STEP_X, STEP_Y, strict=True)]
        fresh = [c for c in around if c not in carved and 0 <= c[0] < columns and 0 <= c[1] < rows]
        if not fresh:
            trail.pop()
            continue
        cell = rng.choice(fresh)
        carved.add(cell)
        trail.append(cell)
        yield (x, y), cell


def maze(width: int, height: int, rng: np.random.Generator) -> City:
    xs, ys = spaced(width, 2), spaced(height, 2)
    east, south = _passages(len(xs), len(ys), random.Random(int(rng.integers(2**63))))
    roads = StreetGrid(xs, ys, east[:, :-1], south[:-1]).painted(width, height)
    tiles = np.where(roads, roads, scattered({TREES: 3, HOUSES: 2}, roads.shape, rng))
    build_station(tiles, (width // 2, height // 2))
    return City(tiles)


def _passages(columns: int, rows: int, rng: random.Random) -> tuple[Mask, Mask]:
    """For each cell, whether it opens to the east and whether to the south."""

    @cache
    def pattern(rows: int, columns: int, _variant: int) -> Mask:
        opens = np.zeros((2, rows, columns), np.bool_)
        for cell, other in carve_maze(columns, rows, rng):
            x, y = min(cell, other)
            opens[int(cell[0] == other[0]), y, x] = True
        return opens

    side = _DISTRICT_CELLS
    opens = np.zeros((2, rows, columns), np.bool_)
    lefts, tops = range(0, columns, side), range(0, rows, side)
    for top in tops:
        for left in lefts:
            district = opens[:, top : top + side, left : left + side]
            district[:] = pattern(*district.shape[1:], rng.randrange(_PATTERNS))

    east, south = opens
    for one, other in carve_maze(len(lefts), len(tops), rng):
        left, top = (side * index for index in min(one, other))
        if one[1] == other[1]:
            east[rng.randrange(top, min(top + side, rows)), left + side - 1] = True
        else:
            south[top + side - 1, rng.randrange(left, min(left + side, columns))] = True
    return east, south

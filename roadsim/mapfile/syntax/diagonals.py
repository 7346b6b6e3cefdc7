"""Which of its two bends each / and \\ stands for."""

from __future__ import annotations

import numpy as np

from roadsim.city.cells import steps_on
from roadsim.city.grid import CROSSROADS, EAST, SOUTH
from roadsim.city.joining import arms_offered
from roadsim.city.streets import Flags, Grid, Indices


def diagonal_arms(arms: Grid, is_diagonal: Flags, is_flyover: Flags) -> Grid:
    """The arms of each diagonal tile, in reading order. In `arms` it has those of its first bend.

    A tile offers both bends until only one of them is met at both ends. That may settle its
    neighbors in turn, as along two diagonals side by side.
    """
    steps = steps_on(arms.shape[1] + 2)
    firsts, is_open = np.pad(arms, 1).ravel(), np.pad(is_diagonal, 1).ravel()
    offers = np.where(is_open, np.uint8(CROSSROADS), firsts)

    def met(cells: Indices) -> Grid:
        found = np.zeros(len(cells), np.uint8)
        for way, step in enumerate(steps):
            found |= (offers[cells + step] >> (way ^ 2) & 1) << way
        return found

    cells = doubtful = np.flatnonzero(is_open)
    while len(doubtful):
        first, unmet = firsts[doubtful], ~met(doubtful) & CROSSROADS
        first_fits, second_fits = first & unmet == 0, ~first & unmet == 0
        is_settled = first_fits != second_fits
        settled = doubtful[is_settled]
        offers[settled] = np.where(first_fits, first, first ^ CROSSROADS)[is_settled]
        is_open[settled] = False
        beside = (settled[:, None] + steps).ravel()
        doubtful = np.unique(beside[is_open[beside]])

    # What is still open, such as the tile where a diagonal stops, takes the bend that is met more.
    rest = cells[is_open[cells]]
    first, found = firsts[rest], met(rest)
    # Where both are met, as where two avenues cross, flyovers decide, which need all four arms.
    needed = arms_offered(is_flyover * np.uint8(CROSSROADS))[is_diagonal][is_open[cells]]
    found = np.where((found == CROSSROADS) & (needed > 0), needed, found)
    second_is_better = np.bitwise_count(found & ~first) > np.bitwise_count(found & first)
    offers[rest] = np.where(second_is_better, first ^ CROSSROADS, first)
    return offers[cells]


def thin_diagonals(arms: Grid, is_diagonal: Flags) -> Indices:
    """The cells of slashes that line up corner to corner, as in a sketch, and so fail to join."""
    is_loose = np.pad(is_diagonal & (arms & ~arms_offered(arms) > 0), 1)
    falls = (arms >> EAST ^ arms >> SOUTH) & 1 == 1
    is_thin = np.zeros_like(is_loose)
    for dx, is_slash in ((-1, is_diagonal & ~falls), (1, is_diagonal & falls)):
        slashes = np.pad(is_slash, 1)
        y, x = np.nonzero(slashes)
        in_line = slashes[y + 1, x + dx] & ~(slashes[y, x + dx] | slashes[y + 1, x])
        fails = in_line & is_loose[y, x] & is_loose[y + 1, x + dx]
        is_thin[y[fails], x[fails]] = is_thin[y[fails] + 1, x[fails] + dx] = True
    return np.flatnonzero(is_thin[1:-1, 1:-1])

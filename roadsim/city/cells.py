"""Working on many tiles at once. A cell is a tile's place in reading order."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from roadsim.city.grid import STEP_X, STEP_Y
from roadsim.city.streets import Indices


def steps_on(width: int) -> Indices:
    """From a cell to the next, by direction."""
    return np.array([x + width * y for x, y in zip(STEP_X, STEP_Y, strict=True)])


def arm_bits(arms: NDArray[np.integer]) -> Indices:
    """By tile and direction: 1 where it has that arm, and else 0."""
    return np.asarray(arms[:, None] >> np.arange(4) & 1)


def counted_out(counts: NDArray[np.integer]) -> tuple[Indices, Indices]:
    """For groups of so many items in a row: each item's group, and its place in that."""
    groups = np.repeat(np.arange(len(counts)), counts)
    return groups, np.arange(len(groups)) - (np.cumsum(counts) - counts)[groups]

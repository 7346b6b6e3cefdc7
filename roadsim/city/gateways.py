"""The ends of roads that go on beyond the town."""

from __future__ import annotations

from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.city.grid import STEP_X, STEP_Y, Tile

CLEAR_TILES: Final = 2  # beyond a gateway, where its cars appear and vanish


def way_out(arms: NDArray[np.uint8], end: Tile) -> int:
    return (int(arms[end[::-1]]).bit_length() - 1) ^ 2


def tiles_beyond(arms: NDArray[np.uint8], end: Tile) -> list[Tile]:
    """Those that hold no other road, the nearest first. They may be off the map."""
    (x, y), way = end, way_out(arms, end)
    return [(x + n * STEP_X[way], y + n * STEP_Y[way]) for n in range(1, CLEAR_TILES + 1)]

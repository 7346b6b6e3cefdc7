"""A way from tile to tile, as a line to draw."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from roadsim.city.city import City
from roadsim.city.grid import Tile


def line_through(city: City, tiles: Sequence[Tile]) -> NDArray[np.float64]:
    """Points (x, y) in meters: on the road at each end, and wherever it turns."""
    x, y = (grid := np.array(tiles, np.intp).reshape(-1, 2)).T
    middles = city.alignment.skeletons(y * city.width + x).middles
    points = np.column_stack([middles.real, middles.imag])
    is_typed = city.alignment.rows_of(y * city.width + x) < 0
    for at in np.flatnonzero(_turns(grid) & is_typed).tolist():
        points[at] = city.middle_of(tiles[at])  # which the corners of a ring move aside
    return np.asarray(points[_turns(points)])


def _turns(points: NDArray[Any]) -> NDArray[np.bool_]:
    kept = np.ones(len(points), np.bool_)
    kept[1:-1] = abs(np.diff(points, 2, axis=0)).max(axis=1) > 1e-6
    return kept

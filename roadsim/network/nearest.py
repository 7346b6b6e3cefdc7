"""Finding a road from a place that is none. Loads no compiled code."""

from __future__ import annotations

import numpy as np

from roadsim.mapfile.city import City
from roadsim.mapfile.grid import MAX_TILES, Tile


def nearest_road(city: City, tile: Tile, within: int = MAX_TILES) -> Tile | None:
    """The road tile closest to this one, which may be off the map. Looks `within` tiles away."""
    x, y = min(max(tile[0], 0), city.width - 1), min(max(tile[1], 0), city.height - 1)
    reach = 1
    while True:
        left, top = max(x - reach, 0), max(y - reach, 0)
        rows, columns = np.nonzero(city.arms[top : y + reach + 1, left : x + reach + 1])
        away = np.hypot(columns + left - x, rows + top - y)
        is_last = reach >= min(within, max(city.width, city.height))
        if len(away) and (away.min() <= reach or is_last):
            return int(columns[away.argmin()]) + left, int(rows[away.argmin()]) + top
        if is_last:
            return None
        reach *= 2

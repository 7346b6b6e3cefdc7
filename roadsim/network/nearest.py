"""Finding a road from a place that is none. Loads no compiled code."""

from __future__ import annotations

import math
from typing import Final

import numpy as np

from roadsim.city.city import City
from roadsim.city.grid import MAX_TILES, Tile

_SITE_TILES: Final = 4
_SHORTEST_SITE_M: Final = 7.0  # of an eased tile's share of its street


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


def can_block(city: City, tile: Tile) -> bool:
    """Whether a car could stand across the road there: on a plain street, away from barriers."""
    if not city.is_road(tile) or int(city.arms[tile[::-1]]).bit_count() != 2:
        return False
    if tile in city.barriers.turning_places or city.barriers.is_gated(tile):
        return False
    middles, ports, _ = city.alignment.skeletons(np.array([tile[1] * city.width + tile[0]]))
    is_long = abs(ports - middles).sum() > _SHORTEST_SITE_M
    return bool(is_long and city.courses[tile[::-1]] == city.arms[tile[::-1]])


def block_sites(city: City, place_m: tuple[float, float]) -> list[Tile]:
    """Where a roadblock could stand near a point, the nearest first."""
    x, y = nearest_road(city, here := city.tile_under(*place_m), _SITE_TILES) or here
    near = range(-_SITE_TILES, _SITE_TILES + 1)
    sites = [(x + dx, y + dy) for dy in near for dx in near if can_block(city, (x + dx, y + dy))]
    return sorted(sites, key=lambda site: math.dist(city.middle_of(site), place_m))

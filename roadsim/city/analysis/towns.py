"""Where trips begin and end on a map with `gateway` lines.

A one-way street that comes from a gateway, or leads to one, has no way back. So nobody could both
leave a house on it and come home, and it belongs to no town.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Final, NamedTuple

import numpy as np

from roadsim.city.city import City
from roadsim.city.grid import ACROSS, BUILDINGS, UPRIGHT
from roadsim.city.streets import Indices

_LEEWAY_TILES: Final = 1.5  # by which a driveway may be further off than the nearest road


class Town(NamedTuple):
    """Its places are cells, in reading order."""

    district: int  # as in `City.reach`
    buildings: Indices
    roads: Indices  # that may have a driveway


@lru_cache(maxsize=2)
def towns_of(city: City) -> tuple[Town, ...]:
    """One for each district."""
    from scipy.spatial import KDTree

    streets, reach = city.streets, city.reach

    def points(cells: Indices) -> Indices:
        return np.column_stack(np.divmod(cells, city.width))

    has_driveway = np.isin(city.arms, (ACROSS, UPRIGHT))
    has_driveway.flat[city.alignment.cells] = (
        np.bitwise_count(city.arms.flat[city.alignment.cells]) == 2
    )
    arms = streets.arms_along(reach.has_way_back) * has_driveway
    if not len(roads := np.flatnonzero(arms)):
        return ()
    y, x = points(roads).T
    districts = reach.district[streets.runs_at(x, y, np.log2(arms[y, x]).astype(np.intp))]
    is_blind = city.is_open & ~reach.has_way_back & ~reach.has_way_back[streets.reverse]
    blind = np.flatnonzero(streets.arms_along(is_blind) * has_driveway)

    buildings = np.flatnonzero(np.isin(city.tiles, BUILDINGS))
    away_tiles, nearest = KDTree(points(roads)).query(points(buildings))
    is_served = KDTree(points(blind)).query(points(buildings))[0] > away_tiles + _LEEWAY_TILES
    buildings, own = buildings[is_served], districts[nearest[is_served]]
    return tuple(
        Town(district, buildings[own == district], roads[districts == district])
        for district in np.unique(districts).tolist()
    )

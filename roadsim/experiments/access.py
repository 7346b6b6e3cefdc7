"""The way on foot between a place and its driveway, which a change of the roads can lengthen."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from roadsim.city.city import City
from roadsim.city.grid import TILE_M
from roadsim.compiled.records import Table
from roadsim.network.driveways import measure_walks
from roadsim.network.network import Network


def access_m(city: City, network: Network, trips: Table) -> NDArray[np.float64]:
    """For each trip, at both ends together. A gateway or a street's side has none."""
    ends = [trips[f"{end}_y"] * city.width + trips[f"{end}_x"] for end in ("from", "to")]
    cells, which = np.unique(np.concatenate(ends), return_inverse=True)
    away_tiles = np.zeros(len(cells))
    measure_walks(network, cells.astype(np.int64), away_tiles)
    away_tiles[np.isin(cells, [y * city.width + x for x, y in city.gateways])] = 0
    return np.asarray(TILE_M * np.maximum(away_tiles - 1, 0)[which].reshape(2, -1).sum(axis=0))

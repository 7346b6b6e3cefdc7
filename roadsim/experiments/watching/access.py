"""The way between a place and its driveway or its footway, which no world shows anyone going.

A change of the roads can lengthen it.
"""

from __future__ import annotations

import numpy as np
import shapely
from numpy.typing import NDArray

from roadsim.city.city import City
from roadsim.city.grid import TILE_M
from roadsim.compiled.records import Table
from roadsim.network.driveways import measure_access
from roadsim.network.footways.build import build_footways
from roadsim.network.network import Network


def driveway_access_m(city: City, network: Network, trips: Table) -> NDArray[np.float64]:
    """For each trip, at both ends together. A gateway or a street's side has none."""
    ends = [trips[f"{end}_y"] * city.width + trips[f"{end}_x"] for end in ("from", "to")]
    cells, which = np.unique(np.concatenate(ends), return_inverse=True)
    away_tiles = np.zeros(len(cells))
    measure_access(network, cells.astype(np.int64), away_tiles)
    away_tiles[np.isin(cells, city.gateway_cells)] = 0
    return np.asarray(TILE_M * np.maximum(away_tiles - 1, 0)[which].reshape(2, -1).sum(axis=0))


def doorsteps(city: City, network: Network) -> shapely.STRtree:
    """The footways that people come out onto."""
    footways = build_footways(city, network).footways[:]
    x, y, cos, sin, length_m = (
        footways[name][footways["has_doors"]] for name in ("x", "y", "cos", "sin", "length_m")
    )
    ends = np.column_stack([x, y, x + length_m * cos, y + length_m * sin]).reshape(-1, 2, 2)
    return shapely.STRtree(shapely.linestrings(ends))


def footway_access_m(footways: shapely.STRtree, walks: Table) -> NDArray[np.float64]:
    """For each walk, at both ends together. A place beside one has none."""
    tiles = [np.concatenate([walks[f"from_{axis}"], walks[f"to_{axis}"]]) for axis in "xy"]
    middles, away_m = shapely.points(TILE_M * (np.transpose(tiles) + 0.5)), np.zeros(2 * len(walks))
    (found, _), found_m = footways.query_nearest(middles, return_distance=True, all_matches=False)
    away_m[found] = np.maximum(found_m - TILE_M, 0)
    return np.asarray(away_m.reshape(2, -1).sum(axis=0))

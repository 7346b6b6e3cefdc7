"""Between arrays of complex points and shapely's geometry."""

from __future__ import annotations

from typing import Any

import numpy as np
import shapely

from roadsim.city.grid import Tile
from roadsim.mapfile.osm.data.box import Points

Shape = Any  # shapely has no types


def pairs_of(points: Points) -> np.ndarray:
    return np.column_stack([points.real, points.imag])


def line_of(points: Points) -> Shape:
    return shapely.linestrings(pairs_of(points))


def polygon_of(points: Points) -> Shape:
    return shapely.polygons(pairs_of(points))


def points_of(shape: Shape) -> Points:
    return np.asarray(shapely.get_coordinates(shape) @ (1, 1j))


def tile_at(point: complex) -> Tile:
    return int(point.real), int(point.imag)

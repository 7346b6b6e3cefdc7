"""Where a map lies on the earth.

A place is longitude + 1j * latitude. A point is x + 1j * y in tiles, from the map's top left.
"""

from __future__ import annotations

import cmath
import math
from dataclasses import dataclass
from typing import Final, TypeVar

import numpy as np
from numpy.typing import NDArray

from roadsim.city.grid import TILE_M, Tile

P = TypeVar("P", complex, NDArray[np.complex128])

DEGREE_M: Final = 111_195.0  # of latitude


@dataclass(frozen=True)
class Origin:
    tile: Tile
    place: complex  # of that tile's middle
    turn_degrees: float = 0.0  # of north from the top of the map, clockwise

    def point_of(self, place: P) -> P:
        east = (place.real - self.place.real + 180) % 360 - 180
        meters = east * self._longitude_m + 1j * (self.place.imag - place.imag) * DEGREE_M
        return meters * self._turn / TILE_M + self._point

    def place_of(self, point: P) -> P:
        meters = (point - self._point) * TILE_M / self._turn
        longitude = (self.place.real + meters.real / self._longitude_m + 180) % 360 - 180
        return longitude + 1j * (self.place.imag - meters.imag / DEGREE_M)

    def facing_of(self, bearing_degrees: float) -> complex:
        """On the map, of a bearing that is clockwise from north."""
        return cmath.exp(1j * math.radians(bearing_degrees - 90)) * self._turn

    @property
    def _point(self) -> complex:
        return complex(*self.tile) + (0.5 + 0.5j)

    @property
    def _turn(self) -> complex:
        return cmath.exp(1j * math.radians(self.turn_degrees))

    @property
    def _longitude_m(self) -> float:
        return DEGREE_M * math.cos(math.radians(self.place.imag))

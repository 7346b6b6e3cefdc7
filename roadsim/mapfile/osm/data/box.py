"""A part of the earth between two meridians and two parallels."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.base.errors import RoadsimError
from roadsim.base.text import quoted
from roadsim.city.origin import DEGREE_M

Points = NDArray[np.complex128]

MAX_ACROSS_M: Final = 10_000


class Box(NamedTuple):
    """Across the 180th meridian, its longitudes run on past 180."""

    west: float
    south: float
    east: float
    north: float

    @classmethod
    def parse(cls, text: str) -> Box:
        try:
            box = cls(*map(float, re.split(r"[,\s]+", text.replace("−", "-").strip(" ()[]"))))
        except (TypeError, ValueError):
            raise RoadsimError(
                "--box takes west, south, east and north in degrees, such as"
                f" 24.93,60.16,24.96,60.18, not {quoted(text, 60)}."
            ) from None
        if box.west > 179 and box.east < -179:
            box = box._replace(east=box.east + 360)
        if not (-181 < box.west < box.east < 181 and -90 < box.south < box.north < 90):
            raise RoadsimError(
                f"{quoted(text, 60)} is no box. Give west, south, east and north in that order:"
                " longitudes from -180 to 180, and latitudes between -90 and 90."
            )
        if box.is_too_large:
            raise RoadsimError(f"this box is {box.against_limit}. Choose a smaller one.")
        return box

    @classmethod
    def of(cls, points: Points) -> Box:
        lons, lats = points.real, points.imag
        return cls(float(lons.min()), float(lats.min()), float(lons.max()), float(lats.max()))

    @classmethod
    def of_bounds(cls, bounds: Mapping[str, Any]) -> Box:
        """As a file names them, and as finely as it gives its nodes."""
        sides = (float(bounds[side]) for side in ("minlon", "minlat", "maxlon", "maxlat"))
        west, south, east, north = (round(side, 7) for side in sides)
        return cls(west, south, east + 360 * (east < west), north)

    @classmethod
    def around(cls, middle: complex, across_m: float) -> Box:
        return cls(middle.real, middle.imag, middle.real, middle.imag).grown(across_m / 2)

    def __str__(self) -> str:
        return ",".join(f"{degrees:.5f}".rstrip("0").rstrip(".") for degrees in self)

    @property
    def middle(self) -> complex:
        return complex(self.west + self.east, self.south + self.north) / 2

    @property
    def corners(self) -> Points:
        west, south, east, north = self
        return np.array(list(map(complex, (west, east, east, west), (south, south, north, north))))

    @property
    def longitude_m(self) -> float:
        """The length of a degree from west to east."""
        return DEGREE_M * math.cos(math.radians(self.middle.imag))

    @property
    def size_m(self) -> tuple[float, float]:
        return (self.east - self.west) * self.longitude_m, (self.north - self.south) * DEGREE_M

    @property
    def is_too_large(self) -> bool:
        return round(max(self.size_m), -2) > MAX_ACROSS_M

    @property
    def against_limit(self) -> str:
        width_km, height_km = (meters / 1000 for meters in self.size_m)
        limit = f"the limit is {MAX_ACROSS_M / 1000:g} km each way"
        return f"{width_km:,.1f} by {height_km:,.1f} km, and {limit}"

    def grown(self, meters: float) -> Box:
        lon, lat = meters / self.longitude_m, meters / DEGREE_M
        return Box(self.west - lon, self.south - lat, self.east + lon, self.north + lat)

    def holds(self, point: complex) -> bool:
        is_between = self.south <= point.imag <= self.north
        return is_between and (point.real - self.west) % 360 <= self.east - self.west

    def way_out(self, inside: complex, outside: complex) -> complex:
        """Where the line from one to the other leaves the box."""
        step = outside - inside
        lon = min(max(outside.real, self.west), self.east) - inside.real
        lat = min(max(outside.imag, self.south), self.north) - inside.imag
        shares = (part / whole for part, whole in ((lon, step.real), (lat, step.imag)) if whole)
        return inside + step * min(shares)


def unwrapped(points: Points, lon: float) -> Points:
    """With their longitudes within 180 degrees of this one."""
    return points + 360 * np.round((lon - points.real) / 360)

"""The city's camera, following the player wherever a maze is larger than the screen."""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.city.city import City
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.geometry import Point, Rect, clamp

_ZOOM_PER_NOTCH: Final = 1.15
_CLOSEST_FIT: Final = 1.6


def lawn(width: int, height: int) -> City:
    return City(np.zeros((height, width), np.uint8))


class ChaseCamera(Camera):
    """Shows the whole maze, unless that would take a zoom below `least_zoom`."""

    def __init__(self, city: City, least_zoom: float) -> None:
        super().__init__(city)
        self._least_zoom = least_zoom
        self._followed: Point | None = None
        self._framed: Rect | None = None

    def follow(self, viewport: Rect, place_m: Point) -> None:
        """Call each frame. The mouse may look elsewhere until the player next moves."""
        if viewport != self._framed:
            self.viewport = self._framed = viewport
            self.zoom = clamp(self.fitting_zoom, self._least_zoom, _CLOSEST_FIT)
            self.look_at(*self._showing(place_m))
        elif place_m != self._followed:
            self.glide_to(*self._showing(place_m))
        self._followed = place_m

    def scroll(self, x: float, y: float, notches: float) -> None:
        self.zoom_at(x, y, _ZOOM_PER_NOTCH ** clamp(notches, -10, 10))

    def _showing(self, place_m: Point) -> Point:
        """As near to that place as can be without looking past the maze's edge."""

        def along(at_m: float, side_m: float, view_points: float) -> float:
            reach_m = min(view_points / self.points_per_m, side_m) / 2
            return clamp(at_m, reach_m, side_m - reach_m)

        view = self.viewport
        return along(place_m[0], self.width_m, view.w), along(place_m[1], self.height_m, view.h)

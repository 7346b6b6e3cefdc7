"""Which part of the city is on screen. The world is in meters, the screen in points."""

from __future__ import annotations

import math
from typing import Final

from roadsim.city.city import City
from roadsim.city.grid import TILE_M
from roadsim.ui.kit.geometry import Point, Rect, clamp

TILE_POINTS: Final = 40  # at zoom 1
CLOSEST_ZOOM: Final = 8.0
_GLIDE_PER_S: Final = 12.0
_SHAKE_POINTS: Final = 7.0
_SHAKE_S: Final = 0.6
_MARGIN_POINTS: Final = 48  # how far past the map's edge the view may go, to see round the HUD


class Camera:
    def __init__(self, city: City) -> None:
        self.viewport = Rect(0, 0, 960, 600)
        self.covered_w = 0.0  # of the viewport's left side, which the city keeps clear of
        self.card_w = 0.0  # likewise, but only for scrolling
        self.zoom = 1.0
        self.set_city(city)
        self.x, self.y = self.width_m / 2, self.height_m / 2
        self._goal: Point | None = None
        self._shake_s = 0.0  # that is left of it

    def set_city(self, city: City) -> None:
        self.width_m, self.height_m = city.width * TILE_M, city.height * TILE_M

    @property
    def points_per_m(self) -> float:
        return self.zoom * TILE_POINTS / TILE_M

    @property
    def visible_m(self) -> tuple[float, float, float, float]:
        view = self.viewport
        return *self.to_world(view.x, view.y), *self.to_world(view.right, view.bottom)

    @property
    def city_rect(self) -> Rect:
        """Where the whole city is on screen, or would be."""
        return Rect.between(self.to_screen(0, 0), self.to_screen(self.width_m, self.height_m))

    @property
    def fitting_zoom(self) -> float:
        """The zoom at which the whole city just fits."""
        open_w = self.viewport.w - self.covered_w
        points_per_m = min(open_w / self.width_m, self.viewport.h / self.height_m)
        return max(points_per_m, 1e-4) * TILE_M / TILE_POINTS

    def to_screen(self, x_m: float, y_m: float) -> Point:
        (x, y), scale = self._middle, self.points_per_m
        return x + (float(x_m) - self.x) * scale, y + (float(y_m) - self.y) * scale

    def tiles_rect(self, x: int, y: int, right: int, bottom: int) -> Rect:
        """Where the tiles up to, and without, `right` and `bottom` are on screen."""
        corners = (x, y), (right, bottom)
        return Rect.between(*(self.to_screen(x * TILE_M, y * TILE_M) for x, y in corners))

    def to_world(self, x: float, y: float) -> Point:
        (middle_x, middle_y), scale = self._middle, self.points_per_m
        return self.x + (x - middle_x) / scale, self.y + (y - middle_y) / scale

    def look_at(self, x_m: float, y_m: float) -> None:
        self.x, self.y = self._within_city(x_m, y_m)
        self._goal = None

    def glide_to(self, x_m: float, y_m: float) -> None:
        self._goal = x_m, y_m

    def shake(self, strength: float) -> None:
        """From 0 to 1. The view ends where it began."""
        self._shake_s = max(self._shake_s, _SHAKE_S * math.sqrt(strength))

    def update(self, dt_s: float) -> None:
        self._shake_s = max(0.0, self._shake_s - dt_s)
        if self._goal is None:
            return
        x, y = self._within_city(*self._goal)
        share = 1 - math.exp(-_GLIDE_PER_S * dt_s)
        self.x, self.y = self.x + (x - self.x) * share, self.y + (y - self.y) * share
        if math.hypot(x - self.x, y - self.y) * self.points_per_m < 0.5:
            self.look_at(x, y)

    def pan(self, dx: float, dy: float) -> None:
        """Move the view by so many points."""
        self.look_at(self.x + dx / self.points_per_m, self.y + dy / self.points_per_m)

    def move_by(self, east_m: float, south_m: float) -> None:
        self.look_at(self.x + east_m, self.y + south_m)

    def fit(self) -> None:
        self.zoom = self.fitting_zoom
        self.look_at((self.width_m - self.covered_w / self.points_per_m) / 2, self.height_m / 2)

    def allowed(self, zoom: float) -> float:
        return clamp(zoom, min(1.0, 0.85 * self.fitting_zoom), CLOSEST_ZOOM)

    def zoom_at(self, x: float, y: float, factor: float) -> None:
        """Zoom, keeping the place under (x, y) where it is."""
        before = self.to_world(x, y)
        self.zoom = self.allowed(self.zoom * factor)
        after = self.to_world(x, y)
        self.look_at(self.x + before[0] - after[0], self.y + before[1] - after[1])

    def filled_at(self, x_m: float, y_m: float) -> Point:
        """The nearest center from which the city fills the view, if it is large enough to."""
        return self._within_city(x_m, y_m, margin_points=0)

    @property
    def _middle(self) -> Point:
        if not (left_s := self._shake_s):
            return self.viewport.center
        reach = _SHAKE_POINTS * (left_s / _SHAKE_S) ** 2
        jolt = (reach * math.sin(rate * left_s) for rate in (43, 59))
        return self.viewport.moved(*jolt).center

    def _within_city(self, x_m: float, y_m: float, margin_points: float = _MARGIN_POINTS) -> Point:
        def within(place_m: float, side_m: float, view_points: float, covered: float) -> float:
            reach_m = (view_points / 2 - margin_points) / self.points_per_m
            low_m, high_m = sorted((reach_m, side_m - reach_m))
            return clamp(float(place_m), min(low_m, reach_m - covered / self.points_per_m), high_m)

        view, covered_w = self.viewport, max(self.covered_w, self.card_w) if margin_points else 0
        return within(x_m, self.width_m, view.w, covered_w), within(y_m, self.height_m, view.h, 0)

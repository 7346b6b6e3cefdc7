"""Moves the camera: keys, the screen's edge, eased zooming, and following a car."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Final

from arcade import key

from roadsim.ui.kit.geometry import Point

if TYPE_CHECKING:
    from roadsim.ui.city.screen import CityScreen

_SCROLL_KEYS: Final = {
    (-1, 0): (key.LEFT, key.A),
    (1, 0): (key.RIGHT, key.D),
    (0, -1): (key.UP, key.W),
    (0, 1): (key.DOWN, key.S),
}
_SCROLL_POINTS_PER_S: Final = 850
_EDGE_POINTS: Final = 6
_EDGE_DELAY_S: Final = 0.12  # so that a pointer on its way out of the window scrolls nothing
_NOTCH: Final = math.sqrt(2)
_MOST_NOTCHES: Final = 4
_ZOOM_EASING_PER_S: Final = 18
_FOLLOW_EASING_PER_S: Final = 8
_OPENING_ZOOM: Final = 2.0
_WHOLE_FROM_ZOOM: Final = 1.0  # a city that fits at this zoom opens whole


class Navigator:
    def __init__(self, screen: CityScreen) -> None:
        self._screen = screen
        self.following: int | None = None
        self._behind_m: Point = (0, 0)  # how far the view has still to go to the followed car
        self._zooming: tuple[Point, float] | None = None  # about this point, toward this zoom
        self._close_view: tuple[float, Point] | None = None  # to come back to
        self._at_edge_s = 0.0

    def open_view(self) -> None:
        """Close enough to click cars, with the police in sight."""
        camera, police = self._screen.camera, self._screen.roster.living
        camera.fit()
        if camera.zoom >= _WHOLE_FROM_ZOOM:
            camera.zoom = min(camera.zoom, _OPENING_ZOOM * 1.5)
        else:
            camera.zoom = self._crisp(_OPENING_ZOOM)
            place = (police[0].car.x, police[0].car.y) if police else (camera.x, camera.y)
            camera.look_at(*camera.filled_at(*place))

    def pan(self, dx: float, dy: float) -> None:
        self.following = None
        self._screen.camera.pan(dx, dy)

    def jump_to(self, x_m: float, y_m: float) -> None:
        self.following = None
        self._screen.camera.glide_to(x_m, y_m)

    def follow(self, id: int | None) -> None:
        screen = self._screen
        car = screen.world.car(id) if id else None
        self.following = None if car is None else id
        if car is not None:
            x_m, y_m = screen.place_of(car)
            self._behind_m = x_m - screen.camera.x, y_m - screen.camera.y

    def toggle_whole_city(self) -> None:
        camera = self._screen.camera
        self.following = self._zooming = None
        if self._close_view and camera.zoom == camera.fitting_zoom:
            camera.zoom, place_m = self._close_view
            camera.look_at(*place_m)
        else:
            self._close_view = camera.zoom, (camera.x, camera.y)
            camera.fit()

    def zoom(self, notches: float, about: Point | None = None) -> None:
        """Wheels turn by whole notches, which land on crisp zooms. Trackpads glide between."""
        camera = self._screen.camera
        notches = max(-_MOST_NOTCHES, min(_MOST_NOTCHES, notches))
        goal = (self._zooming[1] if self._zooming else camera.zoom) * _NOTCH**notches
        if notches and notches == round(notches):
            goal = self._crisp(goal)
        self._zooming = about or camera.viewport.center, camera.allowed(goal)

    def update(self, dt_s: float) -> None:
        screen, camera = self._screen, self._screen.camera
        if screen.window.top is screen:
            self._scroll(dt_s)
        if self._zooming:
            about, goal = self._zooming
            factor = camera.allowed(goal) / camera.zoom
            if abs(math.log(factor)) < 0.01:
                self._zooming = None
            else:
                factor **= 1 - math.exp(-_ZOOM_EASING_PER_S * dt_s)
            camera.zoom_at(*about, factor)
        camera.update(dt_s)
        self._keep_up(dt_s)

    def _scroll(self, dt_s: float) -> None:
        window = self._screen.window
        ways = [way for way, keys in _SCROLL_KEYS.items() if not window.held.isdisjoint(keys)]
        edge = self._edge_pointed_at()
        self._at_edge_s = self._at_edge_s + dt_s if any(edge) else 0.0
        if self._at_edge_s > _EDGE_DELAY_S:
            ways.append(edge)
        dx, dy = sum(way[0] for way in ways), sum(way[1] for way in ways)
        if dx or dy:
            points = _SCROLL_POINTS_PER_S * dt_s / math.hypot(dx, dy) * (1 + window.shift_held)
            self.pan(dx * points, dy * points)

    def _edge_pointed_at(self) -> tuple[int, int]:
        window = self._screen.window
        if window.pointer is None or window.dragging:
            return 0, 0
        (x, y), inside = window.pointer, window.surface.rect.inset(_EDGE_POINTS)
        return (x >= inside.right) - (x < inside.x), (y >= inside.bottom) - (y < inside.y)

    def _keep_up(self, dt_s: float) -> None:
        car = self._screen.world.car(self.following) if self.following else None
        if car is None:
            self.following = None
            return
        left = math.exp(-_FOLLOW_EASING_PER_S * dt_s)
        self._behind_m = self._behind_m[0] * left, self._behind_m[1] * left
        x_m, y_m = self._screen.place_of(car)
        self._screen.camera.look_at(x_m - self._behind_m[0], y_m - self._behind_m[1])

    def _crisp(self, zoom: float) -> float:
        """The nearest zoom at which each pixel of the art covers whole or half screen pixels."""
        scale = self._screen.window.surface.scale
        px = zoom * scale
        if px < 0.85:
            return zoom
        return (round(px * 2) / 2 if px < 1.75 else round(px)) / scale

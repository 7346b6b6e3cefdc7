"""The whole city in a corner, with a frame round the part in view."""

from __future__ import annotations

from collections.abc import Callable

from arcade import MOUSE_BUTTON_RIGHT

from roadsim.ui.kit import theme
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect, clamp
from roadsim.ui.kit.map_view import MapView

_LEAST_FRAME = 6  # points, so that the view can be found on a huge map

PlaceAction = Callable[[float, float], object]


class Minimap:
    """Both actions are given a place in meters. A left click has moved the camera already."""

    def __init__(
        self,
        view: MapView,
        on_move: PlaceAction | None = None,
        on_right_click: PlaceAction | None = None,
    ) -> None:
        self.view = view
        self.camera = Camera(view.city)
        self._on_move, self._on_right_click = on_move, on_right_click

    def draw(self, canvas: Canvas, rect: Rect, camera: Camera) -> Camera:
        """Returns the minimap's own camera, for placing marks on it."""
        small = self.camera
        small.set_city(self.view.city)
        small.viewport = rect
        small.fit()
        canvas.fill(rect, theme.INK)
        self.view.draw(canvas, small)
        left, top, right, bottom = camera.visible_m
        frame = Rect.between(small.to_screen(left, top), small.to_screen(right, bottom))
        frame = frame.overlap(small.city_rect)
        frame = frame.centered(max(frame.w, _LEAST_FRAME), max(frame.h, _LEAST_FRAME))
        with canvas.clipped(rect):
            canvas.box(frame.inset(-1), theme.faded(theme.INK, 0.6), 2, stroke=3)
            canvas.box(frame, theme.WHITE, 1, stroke=1)
        canvas.box(rect.inset(-1), theme.LINE, 2, stroke=1)
        canvas.hotspot(rect, None, "Minimap", lambda x, y, button: self._grab(camera, x, y, button))
        return small

    def _grab(self, camera: Camera, x: float, y: float, button: int) -> None:
        x_m, y_m = self.camera.to_world(x, y)
        x_m, y_m = clamp(x_m, 0, camera.width_m - 1), clamp(y_m, 0, camera.height_m - 1)
        if button != MOUSE_BUTTON_RIGHT:
            camera.look_at(x_m, y_m)
        action = self._on_right_click if button == MOUSE_BUTTON_RIGHT else self._on_move
        if action:
            action(x_m, y_m)

"""The whole city in a corner, with a frame round the part in view."""

from __future__ import annotations

from dataclasses import dataclass

from arcade import MOUSE_BUTTON_RIGHT

from roadsim.ui.kit import theme
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Point, Rect, clamp
from roadsim.ui.kit.hotspots import Command
from roadsim.ui.kit.map_view import MapView

_LEAST_FRAME = 6  # points, so that the view can be found on a huge map


@dataclass(frozen=True)
class MinimapClick(Command):
    place_m: Point
    is_right: bool


class Minimap:
    def __init__(self, view: MapView) -> None:
        self.view = view
        self.camera = Camera(view.city)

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
        canvas.hotspot(rect, None, "Minimap", self._click_at)
        return small

    def _click_at(self, x: float, y: float, button: int) -> MinimapClick:
        small, (x_m, y_m) = self.camera, self.camera.to_world(x, y)
        place_m = clamp(x_m, 0, small.width_m - 1), clamp(y_m, 0, small.height_m - 1)
        return MinimapClick(place_m, button == MOUSE_BUTTON_RIGHT)

"""Cars as single dots painted into one texture, for when there are too many to be sprites."""

from __future__ import annotations

from typing import Final

import numpy as np
from arcade.gl import Context, Texture2D

from roadsim.sim.frame import Frame
from roadsim.ui.kit import gpu
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.canvas import Canvas

_COLOR: Final = (255, 240, 200)
_POINTS_FOR_A_BIG_DOT: Final = 150  # with less room than this for each car, dots are one point
_CARS_A_STEP: Final = 20_000  # dots of more cars than this are not repainted at every step


class Specks:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._texture: Texture2D | None = None
        self._painted_for: object = None

    def draw(self, canvas: Canvas, camera: Camera, frame: Frame, most: int | None = None) -> None:
        """Draw the cars, or an unchanging sample of about `most` of them."""
        count = len(frame.cars)
        age = frame.steps // (count // _CARS_A_STEP + 1)
        situation = frame.city, age, count, camera.visible_m, camera.viewport
        if self._texture is None or situation != self._painted_for:
            self._painted_for = situation
            self._texture = gpu.refilled(self._ctx, self._texture, _painted(camera, frame, most))
        canvas.stretch(self._texture, camera.viewport)


def _painted(camera: Camera, frame: Frame, most: int | None) -> np.typing.NDArray[np.uint8]:
    cars, (left_m, top_m, _, _) = frame.cars, camera.visible_m
    w, h = max(2, round(camera.viewport.w)), max(2, round(camera.viewport.h))
    x_m, y_m = frame.places_m
    if most and len(cars) > most:
        sample = np.flatnonzero(cars["id"] % (len(cars) // most + 1) == 0)
        x_m, y_m = x_m[sample], y_m[sample]
    x = ((x_m - left_m) * camera.points_per_m - 0.5).astype(np.int32)
    y = ((y_m - top_m) * camera.points_per_m - 0.5).astype(np.int32)
    places = (y * w + x)[(x >= 0) & (x < w - 1) & (y >= 0) & (y < h - 1)]
    city = camera.city_rect.overlap(camera.viewport)
    room = city.w * city.h / max(1, len(places))
    offsets = (0, 1, w, w + 1) if room > _POINTS_FOR_A_BIG_DOT else (0,)
    opacity = int(np.interp(room, (4, 60), (110, 255)))
    pixels = np.zeros((h, w, 4), np.uint8)
    dot = np.array([*_COLOR, opacity], np.uint8).view(np.uint32)
    for offset in offsets:
        pixels.view(np.uint32).ravel()[places + offset] = dot
    return pixels

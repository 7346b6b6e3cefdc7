"""Writes the streets' names along them, under the cars."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterator
from typing import Final

import numpy as np

from roadsim.city.city import City
from roadsim.city.gazetteer import Gazetteer
from roadsim.ui.kit import theme
from roadsim.ui.kit.camera import TILE_POINTS, Camera
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect, clamp

_FADE_IN: Final = (0.65, 0.8)  # zooms. Below them a street is narrower than its name is high
_CLEAR_TILES: Final = 0.3  # at each end of a stretch, for its stop line and crossing
_REPEAT_POINTS: Final = 520  # along a long street, so that its name is nearly always in view
_APART_POINTS: Final = 240  # between two of one name, as on an avenue or in the next block


def draw_street_names(canvas: Canvas, camera: Camera, city: City) -> None:
    opacity = (camera.zoom - _FADE_IN[0]) / (_FADE_IN[1] - _FADE_IN[0])
    if opacity <= 0 or not city.gazetteer:
        return
    font = theme.BOLD.sized(round(clamp(11.5 * math.sqrt(camera.zoom), 11, 20)))
    # Names just out of view take part too, or those in view would come and go as it moves.
    around = camera.viewport.inset(-_APART_POINTS)
    written: dict[str, list[complex]] = {}
    for name, start, end in _stretches_in(around, camera, city.gazetteer):
        width, others = canvas.measure(name, font), written.setdefault(name, [])
        if width > abs(end - start) - 2 * _CLEAR_TILES * TILE_POINTS * camera.zoom:
            continue
        # Stretches run east or south, and an upright name reads from the bottom up.
        degrees = -90 if start.real == end.real else round(math.degrees(cmath.phase(end - start)))
        count = math.ceil(abs(end - start) / (_REPEAT_POINTS + width))
        spots = start + (end - start) * (np.arange(count) + 0.5) / count
        for spot in spots[abs(spots - complex(*around.center)) < around.w + around.h].tolist():
            if all(abs(spot - other) > _APART_POINTS for other in others):
                others.append(spot)
                if camera.viewport.inset(-width / 2).contains(spot.real, spot.imag):
                    canvas.map_label(name, spot.real, spot.imag, font, degrees, opacity)


def _stretches_in(
    rect: Rect, camera: Camera, gazetteer: Gazetteer
) -> Iterator[tuple[str, complex, complex]]:
    """Each with its name, and its ends on screen."""
    streets, one, other = gazetteer.stretches
    origin, scale = complex(*camera.to_screen(0, 0)), TILE_POINTS * camera.zoom
    low, high = ((complex(*at) - origin) / scale for at in (rect[:2], (rect.right, rect.bottom)))
    is_seen = (other.real > low.real) & (one.real < high.real)
    is_seen &= (np.maximum(one.imag, other.imag) > low.imag) & (
        np.minimum(one.imag, other.imag) < high.imag
    )
    for at in np.flatnonzero(is_seen):
        yield gazetteer.names[streets[at]], origin + one[at] * scale, origin + other[at] * scale

"""The arrest of a getaway car's driver: an officer walks over, and leads them back."""

from __future__ import annotations

import math
from typing import Final

from roadsim.games.dispatch.calls import TERMS, Incident
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import clamp
from roadsim.ui.kit.theme import Color

_WALKING: Final = 0.35  # of the time, each way
_HEIGHT_M: Final = 3.0  # larger than life, as people are drawn
_LEAST_HEIGHT: Final = 16
_STRIDES_HZ: Final = 1.6
_SKIN: Final = (240, 196, 156, 255)
_OVERALLS: Final = (255, 140, 40, 255)


def draw_arrest(canvas: Canvas, state: ScreenState, call: Incident) -> None:
    cars = [
        state.place_of(car) for unit in call.units if (car := state.frame.car(unit)) is not None
    ]
    if not cars:
        return
    nearest = min(cars, key=lambda place: math.dist(place, (call.x, call.y)))
    start, end = (complex(*state.camera.to_screen(*at)) for at in (nearest, (call.x, call.y)))
    height = max(_HEIGHT_M * state.camera.points_per_m, _LEAST_HEIGHT)
    done = call.worked_s / TERMS[call.kind].work_s
    way = clamp(min(done, 1 - done) / _WALKING, 0, 1)
    feet = start + (end - start) * way + 1j * height * 0.9  # beside the cars, clear of the pin
    stride = math.sin(math.tau * _STRIDES_HZ * state.frame.time_s) * (way < 1)
    _draw_figure(canvas, feet - 0.3 * height, height, theme.POLICE, stride, False)
    if done > _WALKING:
        _draw_figure(canvas, feet + 0.3 * height, height, _OVERALLS, -stride, way == 1)
    words = "Under arrest" if done > _WALKING else "Out of the car!"
    widgets.pill(canvas, words, feet.real, feet.imag + 14, theme.WHITE)


def _draw_figure(
    canvas: Canvas, feet: complex, height: float, color: Color, stride: float, hands_up: bool
) -> None:
    hip, neck = feet - 0.38j * height, feet - 0.68j * height
    limbs = [(hip, neck, 0.28)]
    for side in (-1, 1):
        limbs.append((hip, feet + side * (0.08 + 0.1 * stride) * height, 0.12))
        limbs.append((neck, neck + (side * 0.26 + (-0.3j if hands_up else 0.26j)) * height, 0.09))
    head = feet - 0.86j * height
    for casing, cloth, skin in ((2.5, theme.INK, theme.INK), (0, color, _SKIN)):
        for a, b, width in limbs:
            canvas.line(a.real, a.imag, b.real, b.imag, cloth, width * height + casing)
        canvas.circle(head.real, head.imag, 0.15 * height + casing / 2, skin)

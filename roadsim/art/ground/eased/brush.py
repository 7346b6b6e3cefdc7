"""The kernel that paints strokes on tiles."""

from __future__ import annotations

import math
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from roadsim.art.ground.eased.inks import CLEAR, STEPS, Inks
from roadsim.art.ground.eased.strokes import Layer
from roadsim.compiled.jit import hot_rule, kernel

Pixels = NDArray[np.uint8]

_SEAM_M: Final = 1e-3  # by which strokes overlap, so that rounding leaves no gap
_BLUR_PX: Final = 0.8  # the width over which one pixel of a swatch turns into the next
_ABOVE_M: Final = 100.0  # by which a higher layer counts as nearer
_RISES_M: Final = np.array([0, 0, 0, 1, 2, 2, 3, 3, 3]) * _ABOVE_M  # by layer
_at: Final = np.uintp  # an index that need not be tested for its sign


@kernel
def paint(
    tiles: Pixels,
    dabs: NDArray[np.void],
    strokes: NDArray[np.void],
    inks: Inks,
    laid: Pixels,
    between: Pixels,
    nearest_m: NDArray[np.float64],
    pixel_m: float,
) -> None:
    """A *dab* is the part of a stroke on one tile. They come tile by tile, from the bottom up."""
    for number in range(len(dabs)):
        dab = dabs[number]
        if number == 0 or dab["tile"] != dabs[number - 1]["tile"]:
            for y in range(len(nearest_m)):
                for x in range(len(nearest_m)):
                    nearest_m[y, x] = math.inf
        _paint_dab(
            tiles[dab["tile"]], dab, strokes[dab["stroke"]], inks, laid, between, nearest_m, pixel_m
        )


@hot_rule
def _paint_dab(
    tile: Pixels,
    dab: Any,
    stroke: Any,
    inks: Inks,
    laid: Pixels,
    between: Pixels,
    nearest_m: NDArray[np.float64],
    pixel_m: float,
) -> None:
    back, rise_m = stroke["facing"].conjugate(), _RISES_M[stroke["layer"]]
    first, step = (dab["first_pixel"] - stroke["middle"]) * back, pixel_m * back
    is_road = stroke["layer"] == Layer.ROAD or stroke["layer"] == Layer.DECK
    curvature, half_m = stroke["curvature"], stroke["half_m"] + _SEAM_M
    columns, columns_per_m, width = stroke["column"], stroke["columns_per_m"], stroke["width"]
    rows, rows_per_m, height = stroke["row"], stroke["rows_per_m"], stroke["height"]
    own = inks[stroke["first_ink"] :]

    # The rectangle round the stroke, to which each row of pixels is cut.
    beside_m, wide_m = (height / 2 - rows) / rows_per_m, height / 2 / abs(rows_per_m)
    long_m = half_m * (1 + abs(curvature) * (abs(beside_m) + wide_m))
    wide_m += abs(curvature) * half_m * long_m / 2
    for y in range(dab["top"], dab["bottom"]):
        start = first + y * 1j * step
        left, right = _within(start.real, step.real, long_m, dab["left"], dab["right"])
        left, right = _within(start.imag - beside_m, step.imag, wide_m, left, right)
        for x in range(left, right):
            ahead_m, aside_m = start.real + x * step.real, start.imag + x * step.imag
            if curvature != 0:
                ahead_m, aside_m = _round_arc(ahead_m, aside_m, curvature)
            row, away_m = rows + aside_m * rows_per_m, abs(aside_m) - rise_m
            if abs(ahead_m) > half_m or row < 0 or row >= height:
                continue
            if away_m > nearest_m[_at(y), _at(x)] + _SEAM_M:
                continue
            west, east, along = _astride(columns + ahead_m * columns_per_m, width)
            north, south, across = _astride(row, height)
            a, b = own[_at(north * width + west)], own[_at(north * width + east)]
            c, d = own[_at(south * width + west)], own[_at(south * width + east)]
            under = tile[_at(y), _at(x)]
            upper = between[laid[a, under], laid[b, under], _at(along)]
            lower = between[laid[c, under], laid[d, under], _at(along)]
            tile[_at(y), _at(x)] = between[upper, lower, _at(across)]
            if is_road and a != CLEAR and d != CLEAR:
                nearest_m[_at(y), _at(x)] = away_m


@hot_rule
def _within(start: float, step: float, reach: float, left: int, right: int) -> tuple[int, int]:
    """Those x of a range at which start + x * step may be within reach of 0."""
    if abs(step) < 1e-6:
        return left, right
    middle, half = -start / step, reach / abs(step)
    return max(left, int(middle - half)), min(right, int(middle + half) + 1)


@hot_rule
def _round_arc(ahead_m: float, aside_m: float, curvature: float) -> tuple[float, float]:
    """From a place by the tangent of an arc to the same by the arc itself."""
    sine, cosine = curvature * ahead_m, 1 - curvature * aside_m
    tangent = sine / cosine
    is_slight = cosine > 0 and abs(tangent) < 0.15  # as nearly always, and atan2 is slow
    turn = tangent * (1 - tangent**2 * (1 / 3 - tangent**2 * 0.2))
    if not is_slight:
        turn = math.atan2(sine, cosine)
    return turn / curvature, (1 - math.sqrt(sine**2 + cosine**2)) / curvature


@hot_rule
def _astride(place: float, size: int) -> tuple[int, int, int]:
    """The pixels on either side of a place, and the steps of tone from the first to it."""
    second = int(place + 0.5)
    steps = int((place - second) * (STEPS / _BLUR_PX) + (STEPS + 1) / 2)
    return (
        min(max(second - 1, 0), size - 1),
        min(max(second, 0), size - 1),
        min(max(steps, 0), STEPS),
    )

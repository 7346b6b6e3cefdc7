"""The kernel that paints strokes on tiles."""

from __future__ import annotations

import math
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from roadsim.art.ground.eased.inks import CLEAR, Inks
from roadsim.art.ground.eased.strokes import Layer
from roadsim.compiled.jit import hot_rule, kernel

Pixels = NDArray[np.uint8]

_SEAM_M: Final = 1e-3  # by which strokes overlap, so that rounding leaves no gap
_BLUR_PX: Final = 0.2  # a pixel whose middle is this near an edge in the swatch gets a half tone
_ABOVE_M: Final = 100.0  # by which a higher layer counts as nearer
_RISES_M: Final = np.array([0, 0, 0, 1, 2, 2, 3]) * _ABOVE_M  # by layer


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
        stroke, tile = strokes[dab["stroke"]], tiles[dab["tile"]]
        back, rise_m = stroke["facing"].conjugate(), _RISES_M[stroke["layer"]]
        first, step = (dab["first_pixel"] - stroke["middle"]) * back, pixel_m * back
        is_road = stroke["layer"] == Layer.ROAD or stroke["layer"] == Layer.DECK
        curvature, half_m = stroke["curvature"], stroke["half_m"] + _SEAM_M
        for y in range(dab["top"], dab["bottom"]):
            for x in range(dab["left"], dab["right"]):
                ahead_m = first.real + x * step.real - y * step.imag
                aside_m = first.imag + x * step.imag + y * step.real
                if curvature != 0:
                    ahead_m, aside_m = _round_arc(ahead_m, aside_m, curvature)
                row, away_m = stroke["row"] + aside_m * stroke["rows_per_m"], abs(aside_m) - rise_m
                if abs(ahead_m) > half_m or row < 0 or row >= stroke["height"]:
                    continue
                if away_m > nearest_m[y, x] + _SEAM_M:
                    continue
                column = stroke["column"] + ahead_m * stroke["columns_per_m"]
                a, b, c, d = _inks_round(stroke, inks, column, row)
                beneath = tile[y, x]
                upper = between[laid[a, beneath], laid[b, beneath]]
                tile[y, x] = between[upper, between[laid[c, beneath], laid[d, beneath]]]
                if is_road and a != CLEAR:
                    nearest_m[y, x] = away_m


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
def _inks_round(stroke: Any, inks: Inks, column: float, row: float) -> tuple[int, int, int, int]:
    width, last = stroke["width"], stroke["height"] - 1
    left = min(max(int(column - _BLUR_PX), 0), width - 1)
    right = min(max(int(column + _BLUR_PX), 0), width - 1)
    upper = stroke["first_ink"] + width * int(row - _BLUR_PX)
    lower = stroke["first_ink"] + width * min(int(row + _BLUR_PX), last)
    return inks[upper + left], inks[upper + right], inks[lower + left], inks[lower + right]

"""Trip time, arrivals and cars over the last minutes, with the edits marked below them."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.ui.city.state.history import Samples
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect, clamp
from roadsim.ui.kit.theme import Color

_MINUTES: Final = (2, 5)  # that it spans, at first and at most
_MEAN_S: Final = 45  # that each point is averaged over, since single trips differ widely
_LEAST_MEAN_S: Final = 10
_EVERY_SAMPLES: Final = 3
_LABEL_H: Final = 17
_EDITS_H: Final = 7
_DOT_GAP: Final = 7  # points. Edits that are closer share a dot

Floats = NDArray[np.float64]


class _Series(NamedTuple):
    label: str
    color: Color
    values: Floats  # by sample, and NaN where there is none
    words: Callable[[float], str] = "{:,.0f}".format


def draw_graph(canvas: Canvas, rect: Rect, state: ScreenState, history: Samples) -> None:
    top, rect = rect.cut_top(18, gap=3)
    if not history.samples:
        return
    times_s, series = _series(state, history)
    span_s = 60 * int(clamp(math.ceil((times_s[-1] - times_s[0]) / 60), *_MINUTES))
    start_s = float(max(times_s[-1] - span_s, times_s[0]))
    widgets.heading(canvas, f"Last {span_s // 60} minutes", top)

    def x_of(time_s: float) -> float:
        return rect.x + 6 + (rect.w - 12) * (time_s - start_s) / span_s

    canvas.box(rect, theme.BACKDROP, 6)
    strip, plots = rect.inset(8, 5).cut_bottom(_EDITS_H)
    dot_x = math.inf
    for edit_s in (each for each in reversed(history.edits_s) if each >= start_s):
        if (x := min(x_of(edit_s), rect.right - 6)) < dot_x - _DOT_GAP:
            if dot_x == math.inf:  # the latest, whose effect is being looked for
                canvas.box(Rect(x - 0.5, plots.y, 1, plots.h + 3), theme.faded(theme.TEXT, 0.2))
            canvas.circle(dot_x := x, strip.bottom - 1, 2, theme.MUTED)
    shown = np.flatnonzero(times_s >= start_s)[::-_EVERY_SAMPLES][::-1]
    xs = [x_of(time_s) for time_s in times_s[shown].tolist()]
    for each, row in zip(series, plots.rows(len(series), gap=4), strict=True):
        _draw_series(canvas, row, each, xs, each.values[shown])


def _draw_series(canvas: Canvas, row: Rect, each: _Series, xs: list[float], values: Floats) -> None:
    """From 0 up, so that a small change looks small."""
    label, plot = row.cut_top(_LABEL_H, gap=3)
    now = "–" if np.isnan(values[-1]) else each.words(values[-1])
    canvas.text(each.label, label.x, label.center[1], theme.SMALL, theme.MUTED)
    canvas.text(now, label.right, label.center[1], theme.BOLD.sized(13), each.color, "right")
    ys = plot.bottom - plot.h * values / (np.nan_to_num(values).max() or 1)
    points = [(x, y) for x, y in zip(xs, ys.tolist(), strict=True) if not np.isnan(y)]
    canvas.box(plot.cut_bottom(1)[0].moved(0, 1), theme.CARD)
    for start, end in pairwise(points):
        canvas.line(*start, *end, each.color, 1.6)
    if points:
        canvas.circle(*points[-1], 2.5, each.color)


def _series(state: ScreenState, history: Samples) -> tuple[Floats, list[_Series]]:
    times_s, _, cars, speeds_mps, arrived, trips_s = np.array([s[:-1] for s in history.samples]).T
    first = np.searchsorted(times_s, times_s - _MEAN_S)
    on_the_road = _Series("Cars on the road", theme.POLICE, cars)
    with np.errstate(all="ignore"):
        spans_s = times_s - times_s[first]
        spans_s[spans_s < _LEAST_MEAN_S] = np.nan
        if state.frame.trips is None:
            settings, sums = state.city.settings, np.cumsum(speeds_mps)
            means = (sums - sums[first]) / (np.arange(len(sums)) - first) * settings.shown_speed(1)
            return times_s, [_Series(settings.speed_unit, theme.ACCENT, means), on_the_road]
        counts = arrived - arrived[first]
        means_s = np.where(counts > 0, (trips_s - trips_s[first]) / counts, np.nan)
        return times_s, [
            _Series("Trip time", theme.ACCENT, means_s, widgets.clock_text),
            _Series("Arrivals a minute", theme.GOOD, counts * 60 / spans_s),
            on_the_road,
        ]

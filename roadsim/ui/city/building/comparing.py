"""The city as it is against the city as it was last saved: a card, and marks on the streets."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Final, NamedTuple

import numpy as np

from roadsim.base.errors import RoadsimError
from roadsim.city.easing.alignment import Points, Reals
from roadsim.city.grid import COMPASS, CURB_OFFSET_M, center_of
from roadsim.experiments.bands import band
from roadsim.experiments.comparison import KEPT, Change, with_margin
from roadsim.experiments.verdicts import Verdict, against_saved
from roadsim.games.setup import Setup
from roadsim.runtime.live.background import Background
from roadsim.ui.city.building.preview import outline
from roadsim.ui.city.building.who_gains import WhoGains, who_gains, with_area
from roadsim.ui.city.state.commands import Verb, Visit
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Point, Rect, clamp
from roadsim.ui.kit.theme import Color, Font
from roadsim.ui.kit.trials import Trials

_FAIL: Final = "more of them fail to arrive"
_ROW_H: Final = 20
_TABS_H: Final = 32
_ROOM_H: Final = 160  # for its own head, and a legend
_MOST_ROWS: Final = 4
_MOST_MARKED: Final = 24
_WIDEST_POINTS: Final = 8  # of a band, at least
_OPACITY: Final = 0.85
_COLORS: Final = {"faster": theme.GOOD, "slower": theme.DANGER}
_JOURNEYS: Final = {"Drivers": "trips", "Walkers": "walks", "Riders": "bus rides"}
_ARROWS: Final = dict(zip(COMPASS, "→↓←↑", strict=True))
_CARS, _DELAY = "Cars an hour", "Time lost"


class _Mark(NamedTuple):
    """A street's change, as a row of the card and a note on the map."""

    label: str
    figure: str
    place_m: Point
    color: Color
    heading: complex = 0  # of its traffic, on whose side the note goes


class Comparing:
    def __init__(self, background: Background, setup: Setup) -> None:
        self._background, self._setup = background, setup
        self._trials: Trials[WhoGains] | None = None
        self._is_shown = False
        self._chosen_tab: str | None = None
        self._bands: tuple[float, Points, Reals] | None = None  # as drawn at their last width

    @property
    def is_shown(self) -> bool:
        trials = self._trials
        return self._is_shown and bool(trials and (trials.is_running or trials.result))

    def start(self, state: ScreenState) -> None:
        draft, former = state.game_view.draft, self._trials
        if draft is None or state.running_map.text == draft.saved.text:
            raise RoadsimError("Nothing has changed since the map was last saved.")
        experiment, before = with_area(against_saved(draft.saved, state.frame, self._setup)), None
        is_known = former and len(former.done) >= experiment.seeds
        if former and is_known and replace(former.experiment, after=experiment.after) == experiment:
            before = former.done[: experiment.seeds]
        self.dismiss()
        self._trials = Trials(self._background, experiment, who_gains, before)
        self._is_shown, self._chosen_tab, self._bands = True, None, None

    def dismiss(self) -> None:
        self._is_shown = False
        if self._trials:
            self._trials.is_running = False

    def draw_on_map(self, canvas: Canvas, state: ScreenState) -> None:
        trials, camera = self._trials, state.camera
        if not (self.is_shown and trials and trials.result and self._is_current(state)):
            return
        verdict, taken = trials.result.town, list[Rect]()
        side = trials.experiment.after.settings.driving_side
        if self._tab(verdict) == _CARS:
            self._draw_bands(canvas, camera, verdict, side)
        else:
            for street in verdict.delays[:_MOST_MARKED]:
                outline(canvas, camera, street.tiles, _color_of(street.delay_s.change))
        for mark in self._marks(verdict):
            (x, y), aside = camera.to_screen(*mark.place_m), 1j * side * mark.heading
            w, clearance = canvas.measure(mark.figure, theme.LABEL) + 14, _WIDEST_POINTS + 4
            point = x + aside.real * (w / 2 + clearance), y + aside.imag * (10 + clearance)
            rect = Rect.around(point, w, 20)
            if not any(map(rect.overlaps, taken)):
                taken.append(widgets.pill(canvas, mark.figure, *point, mark.color))

    def draw_card(self, canvas: Canvas, column: Rect, state: ScreenState) -> Rect:
        """At the foot of the column. Returns the room that is left."""
        if not (self.is_shown and self._trials):
            return column
        result = self._trials.result
        verdict, lines = (result.town, self._lines(result, state)) if result else (None, [])
        fitting = int(clamp((column.h - _ROOM_H - _TABS_H) // _ROW_H - len(lines), 1, _MOST_ROWS))
        marks = self._marks(verdict)[:fitting] if verdict else []
        has_tabs = bool(verdict and verdict.comparison.trips)
        rows = len(lines) + max(len(marks), has_tabs)
        rect, column = column.cut_bottom(50 + _ROW_H * max(rows, 1) + _TABS_H * has_tabs, gap=8)
        widgets.panel(canvas, rect)
        widgets.close_button(canvas, rect, Verb.DISMISS)
        top, room = rect.inset(12, 10).cut_top(28)
        if result is None or verdict is None:
            canvas.text("Comparing with the saved map", top.x, top.y + 9, theme.BOLD.sized(13))
            widgets.meter(canvas, Rect(top.x, top.y + 32, top.w, 8), self._trials.progress)
            return column
        headline, color = result.headline, _color_for_all(result.groups.values())
        font = canvas.fitting(headline, theme.BOLD.sized(16), top.w - 16)
        canvas.text(headline, top.x, top.y + 10, font, color)
        for words, font, color in lines:
            row, room = room.cut_top(_ROW_H)
            if words.endswith(_FAIL) and canvas.hotspot(row, Verb.TROUBLE, words):
                canvas.box(row.inset(-4, 0), theme.CARD_HOVER, 4)
            fitted = canvas.fitting(words, font, row.w, least_size=11)
            canvas.text(words, row.x, row.center[1] - 2, fitted, color, width=row.w)
        if has_tabs:
            tabs, room = room.cut_top(_TABS_H)
            for tab, rect in zip((_CARS, _DELAY), tabs.inset(0, 4).columns(2, gap=6), strict=True):
                widgets.choice(
                    canvas, rect, tab, partial(self._choose, tab), tab == self._tab(verdict)
                )
            if not marks:
                words = "No street has clearly changed."
                canvas.text(words, room.x, room.y + _ROW_H / 2, theme.SMALL, theme.MUTED)
        for mark in marks:
            row, room = room.cut_top(_ROW_H)
            _draw_row(canvas, row, mark)
        return column

    def _draw_bands(self, canvas: Canvas, camera: Camera, verdict: Verdict, side: int) -> None:
        """They fill a lane at most, unless that would be too thin to see."""
        if not verdict.lines_m:
            return
        widest_m = max(CURB_OFFSET_M, 2 ** round(math.log2(_WIDEST_POINTS / camera.points_per_m)))
        if self._bands is None or self._bands[0] != widest_m:
            self._bands = widest_m, *_kites_of(verdict, side * widest_m)
        _, corners_m, paints = self._bands
        canvas.box(camera.viewport, theme.faded(theme.INK, 0.35))  # or a town's colors drown them
        canvas.kites(corners_m * camera.points_per_m + complex(*camera.to_screen(0, 0)), paints)

    def _choose(self, tab: str) -> None:
        self._chosen_tab = tab

    def _tab(self, verdict: Verdict) -> str:
        return self._chosen_tab or (_DELAY if verdict.delays and not verdict.volumes else _CARS)

    def _marks(self, verdict: Verdict) -> list[_Mark]:
        """The greatest changes first."""
        if self._tab(verdict) == _CARS:
            return [
                _Mark(
                    (street.name or f"Street at {street.x},{street.y}")
                    + f" ({street.status})" * (street.status != KEPT),
                    f"{street.figures[2]} {_ARROWS[street.heading]}".replace("-", "−"),
                    center_of((street.x, street.y)),
                    _color_of(street.change_per_hour),
                    1j ** COMPASS.index(street.heading),
                )
                for street in verdict.volumes[:_MOST_MARKED]
            ]
        return [
            _Mark(
                label,
                seconds(delay_s.ci95, 1 if abs(delay_s.change) >= 1 else 2),
                center_of(tiles[len(tiles) // 2]),
                _color_of(delay_s.change),
            )
            for label, tiles, delay_s in verdict.delays[:_MOST_MARKED]
        ]

    def _lines(self, result: WhoGains, state: ScreenState) -> list[tuple[str, Font, Color]]:
        town, bold = result.town.comparison, theme.BOLD.sized(13)
        lines = [("Of those who pass the change:", theme.SMALL, theme.MUTED)] * bool(result.nearby)
        for who, change in result.groups.items():
            means = f"{who}: {change.before_s:,.1f} s → {change.after_s:,.1f} s"
            interval = f"{seconds(change.ci95_s)}, over the same {change.journeys:,}"
            lines.append((means, bold, _COLORS.get(change.verdict, theme.TEXT)))
            lines.append((f"{interval} {_JOURNEYS[who]}", theme.SMALL, theme.MUTED))
        if result.nearby:
            color = _color_for_all(town.changes.values())
            lines.append((f"Whole town: {town.headline.lower()}", bold, color))
            each = (f"{who.journey}s {seconds(c.ci95_s)}" for who, c in town.changes.items())
            lines.append((", ".join(each).capitalize(), theme.SMALL, theme.MUTED))
        elif missed_s := next(iter(town.changes.values())).missed_s:
            missed = f"Up to {missed_s:,.1f} s could have been missed"
            lines.insert(2, (missed, theme.SMALL, theme.MUTED))
        for change in town.changes.values():
            if (lost := change.before_outcomes["arrived"] - change.after_outcomes["arrived"]) > 0:
                lines.append((f"{lost:,} {_FAIL}", theme.SMALL, theme.DANGER))
        if not self._is_current(state):
            lines.append(("You have built more since.", theme.SMALL, theme.ACCENT))
        return lines

    def _is_current(self, state: ScreenState) -> bool:
        return bool(self._trials and self._trials.is_of(state.running_map))


def _color_for_all(changes: Iterable[Change]) -> Color:
    colors = {_COLORS[each.verdict] for each in changes if each.verdict in _COLORS}
    return colors.pop() if len(colors) == 1 else theme.TEXT


def _kites_of(verdict: Verdict, widest_m: float) -> tuple[Points, Reals]:
    """The corners and paints of a band along each direction, as wide as its change."""
    greatest, corners, colors = max(abs(each.change_per_hour) for each in verdict.lines_m), [], []
    for street, line_m in verdict.lines_m.items():
        share = max(abs(street.change_per_hour) / greatest, 0.2)
        near, far = band(line_m, 0.08 * widest_m, (0.08 + share) * widest_m)
        corners.append(np.column_stack([near[:-1], near[1:], far[1:], far[:-1]]))
        colors += [_color_of(street.change_per_hour)] * (len(near) - 1)
    return np.vstack(corners), np.array(colors) / 255 * _OPACITY


def _draw_row(canvas: Canvas, row: Rect, mark: _Mark) -> None:
    middle = row.center[1]
    if canvas.hotspot(row, Visit(mark.place_m, mark.color), f"{mark.label} {mark.figure}"):
        canvas.box(row.inset(-4, 0), theme.CARD_HOVER, 4)
    w = canvas.text(mark.figure, row.right, middle, theme.LABEL, mark.color, "right")
    canvas.text(mark.label, row.x, middle, theme.SMALL, width=row.w - w - 6)


def _color_of(change: float) -> Color:
    return theme.GOOD if change < 0 else theme.DANGER


def seconds(ci95_s: tuple[float, float], decimals: int = 1) -> str:
    return f"{with_margin(ci95_s, decimals)} s".replace("-", "−")

"""The city as it is against the city as it was last saved: a card, and marks on the streets."""

from __future__ import annotations

from dataclasses import replace
from typing import Final

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import center_of
from roadsim.experiments.breakdown import StreetChange
from roadsim.experiments.comparison import Comparison
from roadsim.experiments.verdicts import Verdict, against_saved, verdict_of
from roadsim.games.setup import Setup
from roadsim.runtime.live.background import Background
from roadsim.ui.city.building.preview import outline
from roadsim.ui.city.building.trials import Trials
from roadsim.ui.city.state.commands import Verb, Visit
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect, clamp
from roadsim.ui.kit.theme import Color, Font

_ROW_H: Final = 20
_ROOM_H: Final = 160  # for its own head, and a legend
_MOST_ROWS: Final = 4
_MOST_MARKED: Final = 24
_COLORS: Final = {"faster": theme.GOOD, "slower": theme.DANGER}


class Comparing:
    def __init__(self, background: Background, setup: Setup) -> None:
        self._background, self._setup = background, setup
        self._trials: Trials[Verdict] | None = None
        self._is_shown = False

    @property
    def is_shown(self) -> bool:
        trials = self._trials
        return self._is_shown and bool(trials and (trials.is_running or trials.result))

    def start(self, state: ScreenState) -> None:
        draft, former = state.game_view.draft, self._trials
        if draft is None or state.running_map.text == draft.saved.text:
            raise RoadsimError("Nothing has changed since the map was last saved.")
        experiment, before = against_saved(draft.saved, state.frame, self._setup), None
        is_known = former and len(former.done) >= experiment.seeds
        if former and is_known and replace(former.experiment, after=experiment.after) == experiment:
            before = former.done[: experiment.seeds]
        self.dismiss()
        self._trials = Trials(self._background, experiment, verdict_of, before)
        self._is_shown = True

    def dismiss(self) -> None:
        self._is_shown = False
        if self._trials:
            self._trials.is_running = False

    def draw_on_map(self, canvas: Canvas, state: ScreenState) -> None:
        trials, camera = self._trials, state.camera
        if not (self.is_shown and trials and trials.result and self._is_current(state)):
            return
        streets = _by_size(trials.result)[:_MOST_MARKED]
        for street in streets:
            outline(canvas, camera, street.tiles, _color_of(street))
        for street in streets:
            point = camera.to_screen(*_middle_m(street))
            widgets.pill(canvas, _seconds(street.change_s), *point, _color_of(street))

    def draw_card(self, canvas: Canvas, column: Rect, state: ScreenState) -> Rect:
        """At the foot of the column. Returns the room that is left."""
        if not (self.is_shown and self._trials):
            return column
        verdict = self._trials.result
        lines = self._lines(verdict.comparison, state) if verdict else []
        fitting = int(clamp((column.h - _ROOM_H) // _ROW_H - len(lines), 0, _MOST_ROWS))
        streets = _by_size(verdict)[:fitting] if verdict else []
        rect, column = column.cut_bottom(50 + _ROW_H * max(len(lines) + len(streets), 1), gap=8)
        widgets.panel(canvas, rect)
        widgets.close_button(canvas, rect, Verb.DISMISS)
        top, room = rect.inset(12, 10).cut_top(28)
        if verdict is None:
            canvas.text("Comparing with the saved map", top.x, top.y + 9, theme.BOLD.sized(13))
            widgets.meter(canvas, Rect(top.x, top.y + 32, top.w, 8), self._trials.progress)
            return column
        found = verdict.comparison
        colors = {_COLORS.get(change.verdict) for change in found.changes.values()} - {None}
        color = colors.pop() if len(colors) == 1 else None
        font = theme.BOLD.sized(16 if found.walks else 18)
        canvas.text(found.headline, top.x, top.y + 10, font, color or theme.TEXT, width=top.w - 16)
        for words, font, color in lines:
            row, room = room.cut_top(_ROW_H)
            canvas.text(words, row.x, row.center[1] - 2, font, color, width=row.w)
        for street in streets:
            row, room = room.cut_top(_ROW_H)
            _draw_street(canvas, row, street)
        return column

    def _lines(self, found: Comparison, state: ScreenState) -> list[tuple[str, Font, Color]]:
        lines = []
        for travelers, change in found.changes.items():
            journey, margin_s = travelers.journey, change.ci95_s[1] - change.change_s
            color = _COLORS.get(change.verdict, theme.TEXT) if found.walks else theme.TEXT
            means = f"Mean {journey} {change.before_s:,.1f} s → {change.after_s:,.1f} s"
            interval = f"± {margin_s:.1f} s, over the same {change.journeys:,} {journey}s"
            lines += [(means, theme.BOLD.sized(13), color), (interval, theme.SMALL, theme.MUTED)]
            if (lost := change.before_outcomes["arrived"] - change.after_outcomes["arrived"]) > 0:
                lines.append((f"{lost:,} more of them fail to arrive", theme.SMALL, theme.DANGER))
        if not self._is_current(state):
            lines.append(("You have built more since.", theme.SMALL, theme.ACCENT))
        return lines

    def _is_current(self, state: ScreenState) -> bool:
        return bool(self._trials and self._trials.is_of(state.running_map))


def _draw_street(canvas: Canvas, row: Rect, street: StreetChange) -> None:
    color, middle = _color_of(street), row.center[1]
    if canvas.hotspot(row, Visit(_middle_m(street), color), street.name):
        canvas.box(row.inset(-4, 0), theme.CARD_HOVER, 4)
    w = canvas.text(_seconds(street.change_s), row.right, middle, theme.LABEL, color, "right")
    canvas.text(street.name, row.x, middle, theme.SMALL, width=row.w - w - 6)


def _by_size(verdict: Verdict) -> list[StreetChange]:
    return sorted(verdict.streets, key=lambda street: -abs(street.change_s))


def _middle_m(street: StreetChange) -> tuple[float, float]:
    return center_of(street.tiles[len(street.tiles) // 2])


def _color_of(street: StreetChange) -> Color:
    return theme.GOOD if street.change_s < 0 else theme.DANGER


def _seconds(change_s: float) -> str:
    return f"{change_s:+.{1 if abs(change_s) >= 0.1 else 2}f} s".replace("-", "−")

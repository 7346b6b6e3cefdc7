"""What the city screen says over the map. Each message has its own place in one column."""

from __future__ import annotations

from typing import Final, NamedTuple

import numpy as np

from roadsim.city.grid import BUILDINGS, TILE_M, center_of
from roadsim.mapfile.syntax.problems import Problem
from roadsim.ui.city import tactics
from roadsim.ui.city.dispatch import coach
from roadsim.ui.city.state.commands import Visit
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect
from roadsim.ui.kit.theme import Color

_GAP: Final = 8
_STATE_H: Final = 28
_HINT_H: Final = 40
_FIRST_HINT_S: Final = 12.0
_FADE_S: Final = 1.0
_PANEL_W: Final = 620
_TITLE_H: Final = 52
_LINE_H: Final = 18
_MOST_PROBLEMS: Final = 4
_MOST_LINES: Final = 3  # for one problem
_NOTICE_H: Final = 80  # kept free below the problems
_COMPILING_H: Final = 124
_USUAL_COMPILE_S: Final = 60.0


class _Hint(NamedTuple):
    words: str
    icon: str = "pointer"
    color: Color = theme.ACCENT
    opacity: float = 1.0


def draw_messages(
    canvas: Canvas, room: Rect, state: ScreenState, age_s: float, is_top: bool, lesson: str
) -> Rect:
    """`age_s` counts from the start of the wait or of the game. Returns the room for notices."""
    if is_top and (hint := _Hint(lesson) if lesson else _hint(state, age_s)):
        row, room = room.cut_bottom(_HINT_H, _GAP)
        _draw_hint(canvas, row, hint)
    for icon, words, color in _states(state):
        row, room = room.cut_top(_STATE_H, gap=4)
        rect = row.cut_right(canvas.measure(words, theme.BOLD) + 44)[0]
        canvas.box(rect, theme.faded(theme.INK, 0.88), 14)
        canvas.icon(icon, rect.x + 18, rect.center[1], color, 13)
        canvas.text(words, rect.x + 31, rect.center[1], theme.BOLD)
    if not state.has_begun:
        row, room = room.cut_top(_COMPILING_H, _GAP)
        _draw_compiling(canvas, row.centered(min(row.w, 440), row.h), age_s)
    if state.problems:
        room = _draw_problems(canvas, room, state.problems)
    return room


def mark_problems(canvas: Canvas, camera: Camera, problems: list[Problem]) -> None:
    side = max(7.0, TILE_M * camera.points_per_m)
    for number, problem in reversed(list(enumerate(problems, 1))):
        if problem.tile:
            rect = Rect.around(camera.to_screen(*center_of(problem.tile)), side, side)
            color = _color_of(problem)
            canvas.box(rect, theme.faded(color, 0.3), 3)
            canvas.box(rect.inset(-1), theme.INK, 4, stroke=4)
            canvas.box(rect, color, 3, stroke=2)
            if side > 16:
                _draw_number(canvas, number, rect.x, rect.y, color)


def _hint(state: ScreenState, age_s: float) -> _Hint | None:
    game_view = state.game_view
    if state.choices.nuke_armed:
        return _Hint("Click a car to nuke it", "nuke", theme.DANGER)
    if state.choices.is_inspecting:
        return _Hint("Click a street, a building, a stop or a person", "search", theme.GOOD)
    if state.choices.tactic:
        icon, color, words = tactics.LOOKS[state.choices.tactic.value]
        return _Hint(words, icon, color)
    if state.choices.is_rewinding:
        is_idle = state.choices.paused and not game_view.span.is_past
        return _Hint("Drag along the timeline to go back", "rewind") if is_idle else None
    if state.choices.tool:
        city = state.city
        if not city.has_roads:
            return _Hint("Drag a road to begin your town", "road")
        is_bare = city.settings.flows and not len(state.frame.cars) - len(state.frame.police)
        if is_bare and np.count_nonzero(np.isin(city.tiles, BUILDINGS)) < 2:
            return _Hint("Paint buildings beside it, and people will drive", "house")
        return None
    if not state.city.has_roads:
        return _Hint("With no roads, this map is only scenery")
    if words := coach.advice(state):
        return _Hint(words, "help")
    is_free_play = not game_view.replaying and not game_view.shift
    if (
        is_free_play
        and state.roster.living
        and not state.choices.last_sent
        and age_s < _FIRST_HINT_S
    ):
        opacity = (_FIRST_HINT_S - age_s) / _FADE_S
        return _Hint("Click a road to send a police car", opacity=min(1.0, opacity))
    return None


def _draw_hint(canvas: Canvas, row: Rect, hint: _Hint) -> None:
    """In the largest font that fits, or else on two lines."""
    color = theme.faded(hint.color, hint.opacity)
    font = canvas.fitting(hint.words, theme.BOLD.sized(16), row.w - 62, least_size=13)
    lines = canvas.wrap(hint.words, row.w - 62, font)
    rect = row.centered(max(canvas.measure(line, font) for line in lines) + 62, row.h)
    canvas.box(rect, theme.faded(theme.INK, 0.92 * hint.opacity), row.h / 2)
    canvas.box(rect, color, row.h / 2, stroke=1.5)
    canvas.icon(hint.icon, rect.x + 25, rect.center[1], color, 17)
    color = theme.faded(theme.TEXT, hint.opacity)
    for line, cell in zip(lines, rect.inset(0, 5).rows(len(lines)), strict=True):
        canvas.text(line, rect.x + 42, cell.center[1], font, color)


def _states(state: ScreenState) -> list[tuple[str, str, Color]]:
    choices, game_view, states = state.choices, state.game_view, []
    if game_view.span.is_past:
        states.append(("rewind", "The past", theme.ACCENT))
    if choices.paused:
        states.append(("pause", "Paused", theme.ACCENT))
    elif game_view.lagging_speed is not None:
        words = f"Too much to simulate: slowed to {game_view.lagging_speed:.2g}×"
        states.append(("warning", words, theme.ACCENT))
    if choices.speed != 1:
        states.append(
            ("faster" if choices.speed > 1 else "slower", f"{choices.speed:g}×", theme.TEXT)
        )
    if state.muted:
        states.append(("muted", "Muted", theme.MUTED))
    if game_view.replaying:
        states.append(("play", "Replay", theme.POLICE))
    elif game_view.recording:
        states.append(("record", "Recording", theme.DANGER))
    return states


def _draw_compiling(canvas: Canvas, rect: Rect, waited_s: float) -> None:
    widgets.panel(canvas, rect)
    (x, _), inside = rect.center, rect.inset(18, 16)
    canvas.text("Compiling the traffic rules", x, rect.y + 24, theme.BOLD.sized(16), align="center")
    words = "This happens only the first time. Look around meanwhile."
    canvas.text(words, x, rect.y + 47, theme.SMALL, theme.MUTED, "center", rect.w - 12)
    widgets.progress_road(canvas, inside.cut_bottom(40)[0], waited_s, _USUAL_COMPILE_S)


def _draw_problems(canvas: Canvas, room: Rect, problems: list[Problem]) -> Rect:
    """Returns the room that is left."""
    w, font = min(_PANEL_W, room.w), theme.BODY.sized(13)
    rows: list[tuple[Problem, tuple[str, ...]]] = []
    h = _TITLE_H + 8
    for problem in problems[:_MOST_PROBLEMS]:
        lines = canvas.wrap(problem.short_headline[:600], w - 60, font)[:_MOST_LINES]
        row_h = len(lines) * _LINE_H + 8
        if rows and h + row_h + _LINE_H > room.h - _NOTICE_H:
            break
        rows.append((problem, lines))
        h += row_h
    unlisted = len(problems) - len(rows)
    strip, room = room.cut_top(h + _LINE_H * bool(unlisted), _GAP)
    rect = strip.centered(w, strip.h)
    widgets.panel(canvas, rect, theme.DANGER)
    title, rest = rect.inset(8, 0).cut_top(_TITLE_H)
    canvas.icon("warning", title.x + 16, title.y + 26, theme.DANGER)
    canvas.text("Not reloaded", title.x + 36, title.y + 18, theme.BOLD)
    words = "The last good city runs until you save again."
    canvas.text(words, title.x + 36, title.y + 36, theme.SMALL, theme.MUTED)
    for number, (problem, lines) in enumerate(rows, 1):
        row, rest = rest.cut_top(len(lines) * _LINE_H + 8)
        color = _color_of(problem)
        visit = Visit(center_of(problem.tile), color) if problem.tile else None
        if canvas.hotspot(row, visit, f"Problem {number}") and visit:
            canvas.box(row, theme.CARD_HOVER, 4)
        _draw_number(canvas, number, row.x + 16, row.y + 13, color)
        shade = theme.TEXT if problem.severity == "error" else theme.MUTED
        canvas.paragraph("\n".join(lines), Rect(row.x + 36, row.y + 4, w - 59, 0), font, shade)
    if unlisted:
        words = f"and {unlisted:,} more, which roadsim check lists"
        canvas.text(words, rest.x + 36, rest.y + 10, theme.SMALL, theme.FAINT)
    return room


def _color_of(problem: Problem) -> Color:
    return theme.DANGER if problem.severity == "error" else theme.ACCENT


def _draw_number(canvas: Canvas, number: int, x: float, y: float, color: Color) -> None:
    canvas.circle(x, y, 9, color)
    canvas.text(str(number), x, y, theme.LABEL, theme.INK, "center")

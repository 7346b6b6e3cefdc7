"""The list of what has lately happened, and where."""

from __future__ import annotations

from collections import deque
from typing import Final, NamedTuple

from roadsim.sim.clock import STEP_S
from roadsim.sim.events import Event, EventKind
from roadsim.ui.city.state.commands import Replay, Visit
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Point, Rect
from roadsim.ui.kit.theme import Color

_KEPT: Final = 24
_ROW_H: Final = 22
_STREET_H: Final = 14
_FRESH_S: Final = 1.5
_CRASHES: Final = (EventKind.CRASH, EventKind.EXPLOSION, EventKind.NUKED)
_TOLD_BY_A_SHIFT: Final = (EventKind.SPOTTED, EventKind.PULLED_OVER)
_LOOKS: Final = {
    EventKind.CRASH: ("warning", theme.ACCENT),
    EventKind.EXPLOSION: ("nuke", theme.DANGER),
    EventKind.NUKED: ("nuke", theme.DANGER),
    EventKind.ARRIVED: ("tick", theme.POLICE),
    EventKind.PULLED_OVER: ("badge", theme.POLICE),
    EventKind.SPOTTED: ("faster", theme.POLICE),
    EventKind.NO_ROUTE: ("close", theme.MUTED),
}


class Line(NamedTuple):
    text: str
    street: str
    place_m: Point
    color: Color
    icon: str
    time_s: float  # in the city
    shown_s: float  # by the window's clock
    is_crash: bool = False

    @property
    def visit(self) -> Visit:
        return Visit(self.place_m, self.color)


class Feed:
    def __init__(self) -> None:
        self.lines: deque[Line] = deque(maxlen=_KEPT)

    def add(self, state: ScreenState, text: str, place_m: Point, color: Color, icon: str) -> None:
        text = state.roster.with_numbers(text)
        street = state.street_near(place_m)
        self.lines.append(Line(text, street, place_m, color, icon, state.frame.time_s, state.now_s))

    def hear(self, state: ScreenState, events: list[Event]) -> None:
        nuked = {event.car for event in events if event.kind == EventKind.NUKED}
        worth_a_line = [
            event
            for event in events
            if event.kind in _LOOKS
            and not (event.kind in _TOLD_BY_A_SHIFT and state.game_view.shift and state.calls)
            and not (event.kind == EventKind.EXPLOSION and event.car in nuked)
        ]
        for event in worth_a_line[-_KEPT:]:
            icon, color = _LOOKS[event.kind]
            self.add(state, str(event), (event.x, event.y), color, icon)
            if event.kind in _CRASHES:
                self.lines[-1] = self.lines[-1]._replace(time_s=event.time_s, is_crash=True)

    def forget_after(self, time_s: float) -> None:
        self.lines = deque((line for line in self.lines if line.time_s <= time_s), _KEPT)

    def move_by(self, east_m: float, south_m: float) -> None:
        for index, line in enumerate(list(self.lines)):
            x_m, y_m = line.place_m
            self.lines[index] = line._replace(place_m=(x_m + east_m, y_m + south_m))

    def draw(self, canvas: Canvas, rect: Rect, state: ScreenState) -> None:
        top, rect = rect.cut_top(18, gap=3)
        key_w = widgets.keycap(canvas, "Tab", top.right, top.center[1], "right")
        widgets.heading(canvas, "Events", top.cut_right(key_w, gap=8)[1])
        if not self.lines:
            canvas.text("All quiet so far.", rect.x, rect.y + 12, theme.SMALL, theme.FAINT)
        for line in reversed(self.lines):
            if (height := _ROW_H + _STREET_H * bool(line.street)) > rect.h:
                break
            row, rect = rect.cut_top(height)
            can_replay = line.is_crash and line.time_s > state.game_view.span.first_step * STEP_S
            command = Replay(line.time_s, line.visit) if can_replay else line.visit
            hovered = canvas.hotspot(row, command, f"{line.text} at {line.time_s:.2f}")
            freshness = 1 - (state.now_s - line.shown_s) / _FRESH_S
            if hovered or freshness > 0:
                glow = theme.faded(theme.CARD_HOVER, 1 if hovered else freshness)
                canvas.box(row.inset(-4, 0), glow, 4)
            middle = row.y + _ROW_H / 2
            canvas.icon(line.icon, row.x + 6, middle, line.color, 12)
            when = "Replay" if hovered and can_replay else state.time_text(line.time_s)
            when_w = canvas.text(when, row.right, middle, theme.SMALL, theme.FAINT, "right")
            canvas.text(line.text, row.x + 18, middle, theme.SMALL, width=row.w - when_w - 24)
            if line.street:
                below = middle + _STREET_H
                canvas.text(
                    line.street, row.x + 18, below, theme.SMALL, theme.MUTED, width=row.w - 18
                )

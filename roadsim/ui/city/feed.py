"""The list of what has lately happened, and where."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Final, NamedTuple

from roadsim.sim.events import Event, EventKind
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect
from roadsim.ui.kit.theme import Color

if TYPE_CHECKING:
    from roadsim.ui.city.screen import CityScreen

_KEPT: Final = 24
_ROW_H: Final = 22
_FRESH_S: Final = 1.5
_LOOKS: Final = {
    EventKind.CRASH: ("warning", theme.ACCENT),
    EventKind.EXPLOSION: ("nuke", theme.DANGER),
    EventKind.NUKED: ("nuke", theme.DANGER),
    EventKind.ARRIVED: ("tick", theme.POLICE),
    EventKind.PULLED_OVER: ("badge", theme.POLICE),
    EventKind.NO_ROUTE: ("close", theme.MUTED),
}


class Line(NamedTuple):
    text: str
    x: float
    y: float
    color: Color
    icon: str
    time_s: float  # in the city
    shown_s: float  # by the window's clock


class Feed:
    def __init__(self, screen: CityScreen) -> None:
        self._screen = screen
        self.lines: deque[Line] = deque(maxlen=_KEPT)

    def add(
        self, text: str, x: float, y: float, color: Color = theme.TEXT, icon: str = "pin"
    ) -> None:
        screen = self._screen
        self.lines.append(Line(text, x, y, color, icon, screen.world.time_s, screen.window.time_s))

    def hear(self, events: list[Event]) -> None:
        nuked = {event.car for event in events if event.kind == EventKind.NUKED}
        worth_a_line = [
            event
            for event in events
            if event.kind in _LOOKS
            and not (event.kind == EventKind.EXPLOSION and event.car in nuked)
        ]
        for event in worth_a_line[-_KEPT:]:
            icon, color = _LOOKS[event.kind]
            self.add(self.with_unit_numbers(str(event)), event.x, event.y, color, icon)

    def with_unit_numbers(self, text: str) -> str:
        """The simulation calls police cars by id; the player knows them by their number keys."""

        def renamed(found: re.Match[str]) -> str:
            number = self._screen.roster.number_of(int(found[2]))
            word = "Police" if found[1].istitle() else "police"
            return f"{word} {number}" if number else found[0]

        return re.sub(r"\b([Cc]ar|[Pp]olice)(?: car)? (\d+)", renamed, text)

    def draw(self, canvas: Canvas, rect: Rect, visit: Callable[[Line], None]) -> None:
        top, rect = rect.cut_top(18, gap=3)
        key_w = widgets.keycap(canvas, "Tab", top.right, top.center[1], "right")
        widgets.heading(canvas, "Events", top.cut_right(key_w, gap=8)[1])
        if not self.lines:
            canvas.text("All quiet so far.", rect.x, rect.y + 12, theme.SMALL, theme.FAINT)
        for line in list(reversed(self.lines))[: max(0, int(rect.h // _ROW_H))]:
            row, rect = rect.cut_top(_ROW_H)
            hovered = canvas.hotspot(row, partial(visit, line), f"{line.text} at {line.time_s:.2f}")
            freshness = 1 - (self._screen.window.time_s - line.shown_s) / _FRESH_S
            if hovered or freshness > 0:
                glow = theme.faded(theme.CARD_HOVER, 1 if hovered else freshness)
                canvas.box(row.inset(-4, 0), glow, 4)
            middle = row.center[1]
            canvas.icon(line.icon, row.x + 6, middle, line.color, 12)
            when = widgets.clock_text(line.time_s)
            when_w = canvas.text(when, row.right, middle, theme.SMALL, theme.FAINT, "right")
            canvas.text(line.text, row.x + 18, middle, theme.SMALL, width=row.w - when_w - 24)

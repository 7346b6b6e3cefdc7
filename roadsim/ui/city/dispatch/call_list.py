"""The panel over the map's corner: the score, the clock, and a row for each open call."""

from __future__ import annotations

import math
from typing import Final

from roadsim.games.dispatch.calls import Call
from roadsim.mapfile.city import City
from roadsim.runtime.bulletin import Standing
from roadsim.ui.city.commands import Answer, Visit
from roadsim.ui.city.dispatch.looks import LOOKS, countdown_color, draw_badge, points_text
from roadsim.ui.city.roster import Roster
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect

WIDTH: Final = 236
_MARGIN: Final = 10
_PADDING: Final = 8
_HEADER_H: Final = 46
_ROW_H: Final = 46
_GAP: Final = 4
_NOTE_H: Final = 22
_INSPECTOR_H: Final = 150  # kept free below, for the card of a clicked car
_LAST_SECONDS: Final = 30


class CallList:
    def __init__(self, shift: Standing, roster: Roster, city: City) -> None:
        self._shift, self._roster, self._city = shift, roster, city

    def place(self, view: Rect, note: str) -> Rect:
        rows = len(self._listed(view))
        has_note = bool(note) or rows < len(self._shift.calls)
        height = 2 * _PADDING + _HEADER_H + rows * (_ROW_H + _GAP) + has_note * _NOTE_H
        return Rect(view.x + _MARGIN, view.y + _MARGIN, WIDTH, height)

    def draw(self, canvas: Canvas, view: Rect, note: str, time_s: float) -> Call | None:
        """Returns the call that the pointer is on."""
        rect, listed, pointed_at = self.place(view, note), self._listed(view), None
        widgets.panel(canvas, rect)
        header, rest = rect.inset(_PADDING).cut_top(_HEADER_H, _GAP)
        self._draw_header(canvas, header.inset(6, 0))
        for call in listed:
            row, rest = rest.cut_top(_ROW_H, _GAP)
            if self._draw_row(canvas, row, call, time_s):
                pointed_at = call
        if unlisted := len(self._shift.calls) - len(listed):
            note = f"and {unlisted} more, on the map"
        if note:
            x, y = rest.center[0], rest.y + _NOTE_H / 2
            canvas.text(note, x, y, theme.SMALL, theme.MUTED, "center", rest.w)
        return pointed_at

    def _listed(self, view: Rect) -> list[Call]:
        """Oldest first. When they don't all fit, those with a car on the way give up their rows."""
        room = view.h - _MARGIN - 2 * _PADDING - _HEADER_H - _NOTE_H - _INSPECTOR_H
        fitting = max(1, int(room // (_ROW_H + _GAP)))
        neediest = sorted(self._shift.calls, key=lambda call: bool(call.unit))[:fitting]
        return sorted(neediest, key=lambda call: call.id)

    def _draw_header(self, canvas: Canvas, rect: Rect) -> None:
        shift, big = self._shift, theme.HEADING.sized(24)
        label_y, figure_y = rect.y + 8, rect.y + 30
        canvas.text("SCORE", rect.x, label_y, theme.LABEL, theme.FAINT)
        canvas.text(points_text(shift.score), rect.x, figure_y, big, theme.ACCENT, width=120)
        label = "SHIFT OVER" if shift.report else "SHIFT ENDS IN"
        color = theme.DANGER if 0 < shift.left_s <= _LAST_SECONDS else theme.TEXT
        canvas.text(label, rect.right, label_y, theme.LABEL, theme.FAINT, "right")
        clock = widgets.clock_text(math.ceil(shift.left_s))
        canvas.text(clock, rect.right, figure_y, big, color, "right")

    def _draw_row(self, canvas: Canvas, row: Rect, call: Call, time_s: float) -> bool:
        color = LOOKS[call.kind].color
        pin, rect = row.cut_right(26, 2)
        edge = None if call.unit else color
        pointed_at = widgets.card(canvas, rect, Answer(call.id), f"Call {call.id}", edge)
        draw_badge(canvas, call.kind, rect.x + 20, rect.center[1], 13)

        text = rect.cut_left(40)[1].cut_right(8)[1]
        top, middle = text.y + 13, text.y + 28
        title_w = canvas.text(call.title, text.x, top, theme.BOLD)
        canvas.text(f"+{call.points}", text.x + title_w + 6, top + 1, theme.SMALL, theme.MUTED)
        clock = widgets.clock_text(math.ceil(call.left_s))
        canvas.text(clock, text.right, top, theme.BOLD, countdown_color(call, time_s), "right")
        if call.unit:
            status = self._roster.name_of(call.unit) + (
                " in pursuit" if call.suspect else " on the way"
            )
            canvas.text(status, text.x, middle, theme.SMALL, theme.POLICE, width=text.w)
        else:
            street = "" if pointed_at else self._city.name_at(call.tile)
            words = street or "Click to send a car"
            canvas.text(words, text.x, middle, theme.SMALL, theme.MUTED, width=text.w)
        widgets.meter(
            canvas, Rect(text.x, text.y + 38, text.w, 3), call.left_s / call.allowed_s, color
        )

        on_pin = widgets.card(canvas, pin, Visit((call.x, call.y)), f"Show call {call.id}")
        canvas.icon("pin", *pin.center, theme.TEXT if on_pin else theme.MUTED, 14)
        return pointed_at or on_pin

"""The panel over the map's corner: the score, the clock, and a row for each open call."""

from __future__ import annotations

import math
from typing import Final, NamedTuple

from roadsim.games.dispatch.calls import TERMS, Incident
from roadsim.games.dispatch.offers import Outlook
from roadsim.runtime.live.game_view import Standing
from roadsim.sim.duty import Task
from roadsim.ui.city.dispatch.looks import (
    LOOKS,
    countdown_color,
    draw_badge,
    draw_letter,
    points_text,
)
from roadsim.ui.city.state.commands import Answer, Visit
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect
from roadsim.ui.kit.theme import Color

WIDTH: Final = 256
MARGIN: Final = 10
_PADDING: Final = 8
_HEADER_H: Final = 46
_STREET_ROW_H: Final = 68  # each with the gap below it
_ROW_H: Final = 54
_SHORT_ROW_H: Final = 27
_GAP: Final = 3
_NOTE_H: Final = 22
_INSPECTOR_H: Final = 150  # kept free below, for the card of a clicked car
_LAST_SECONDS: Final = 30


class _Status(NamedTuple):
    words: str
    short: str  # for a short row
    color: Color
    offered: int | None = None  # the car that a click would send


class CallList:
    def __init__(self, state: ScreenState, shift: Standing, note: str) -> None:
        self._state, self._shift, view = state, shift, state.camera.viewport
        self._is_scored = state.game_view.shift is not None  # which free play's calls are not
        header_h = _HEADER_H * self._is_scored
        room = view.h - MARGIN - 2 * _PADDING - header_h - _NOTE_H - _INSPECTOR_H
        self._listed = _listed(shift.calls, int(room // _SHORT_ROW_H))
        heights = (_STREET_ROW_H,) * bool(state.city.gazetteer) + (_ROW_H, _SHORT_ROW_H)
        most_h = room / max(len(self._listed), 1)
        self._row_h = next((h for h in heights if h <= most_h), most_h)
        unlisted = len(shift.calls) - len(self._listed)
        self._note = f"and {unlisted} more, on the map" if unlisted else note
        rows_h = len(self._listed) * self._row_h + _NOTE_H * bool(self._note)
        self.rect = Rect(view.x + MARGIN, view.y + MARGIN, WIDTH, 2 * _PADDING + header_h + rows_h)
        self.rows: dict[int, Rect] = {}  # by call, once drawn

    def draw(self, canvas: Canvas, lit: int | None) -> Incident | None:
        """Returns the call that the pointer is on."""
        widgets.panel(canvas, self.rect)
        rest, pointed_at = self.rect.inset(_PADDING), None
        if self._is_scored:
            header, rest = rest.cut_top(_HEADER_H, _GAP)
            self._draw_header(canvas, header.inset(6, 0))
        for call in self._listed:
            self.rows[call.id], rest = rest.cut_top(self._row_h - _GAP, _GAP)
            if self._draw_row(canvas, self.rows[call.id], call, call.id == lit):
                pointed_at = call
        x, y = rest.center[0], rest.y + _NOTE_H / 2
        canvas.text(self._note, x, y, theme.SMALL, theme.MUTED, "center", rest.w)
        return pointed_at

    def _draw_header(self, canvas: Canvas, rect: Rect) -> None:
        shift, big = self._shift, theme.HEADING.sized(24)
        label_y, figure_y = rect.y + 8, rect.y + 30
        label_w = canvas.text("SCORE", rect.x, label_y, theme.LABEL, theme.FAINT)
        if assignment := shift.assignment:
            widgets.stars(
                canvas, rect.x + label_w + 6, label_y, assignment.stars_for(shift.score), 12
            )
        canvas.text(points_text(shift.score), rect.x, figure_y, big, theme.ACCENT, width=120)
        label = "SHIFT OVER" if shift.report else "SHIFT ENDS IN"
        color = theme.DANGER if 0 < shift.left_s <= _LAST_SECONDS else theme.TEXT
        canvas.text(label, rect.right, label_y, theme.LABEL, theme.FAINT, "right")
        canvas.text(_clock(shift.left_s), rect.right, figure_y, big, color, "right")

    def _draw_row(self, canvas: Canvas, row: Rect, call: Incident, is_lit: bool) -> bool:
        color, is_short = LOOKS[call.kind].color, self._row_h < _ROW_H
        pin, rect = row.cut_right(24, 2)
        edge = theme.WHITE if is_lit else None if call.units else color
        pointed_at = widgets.card(canvas, rect, Answer(call.id), f"Call {call.id}", edge)
        status = self._status(call, pointed_at)
        top = rect.center[1] if is_short else rect.y + 13
        text = rect.cut_left(46 if is_short else 40)[1].cut_right(8)[1]
        clock_color = theme.FAINT if call.is_attended else countdown_color(call, self._state.now_s)
        canvas.text(_clock(call.left_s), text.right, top, theme.BOLD, clock_color, "right")
        if is_short:
            draw_letter(canvas, call, rect.x + 12, top)
            draw_badge(canvas, call.kind, rect.x + 32, top, 9)
            self._draw_status(canvas, text.cut_right(36)[1], top, call, status)
        else:
            draw_badge(canvas, call.kind, rect.x + 21, rect.center[1] + 3, 13)
            draw_letter(canvas, call, rect.x + 11, rect.center[1] - 11)
            self._draw_details(canvas, text, call, status)
        on_pin = widgets.card(canvas, pin, Visit((call.x, call.y)), f"Show call {call.id}")
        canvas.icon("pin", *pin.center, theme.TEXT if on_pin else theme.MUTED, 14)
        return pointed_at or on_pin

    def _draw_details(self, canvas: Canvas, rect: Rect, call: Incident, status: _Status) -> None:
        title_w = canvas.text(call.title, rect.x, rect.y + 13, theme.BOLD)
        points = f"+{call.points}" * self._is_scored
        canvas.text(points, rect.x + title_w + 6, rect.y + 14, theme.SMALL, theme.MUTED)
        if self._row_h == _STREET_ROW_H:
            street = self._state.city.name_at(call.tile)
            canvas.text(street, rect.x, rect.y + 28, theme.SMALL, theme.MUTED, width=rect.w)
        self._draw_status(canvas, rect, rect.bottom - 20, call, status)
        share, color = call.left_s / call.allowed_s, LOOKS[call.kind].color
        if call.is_attended:
            share, color = call.worked_s / TERMS[call.kind].work_s, theme.POLICE
        widgets.meter(canvas, Rect(rect.x, rect.bottom - 8, rect.w, 3), share, color)

    def _draw_status(
        self, canvas: Canvas, rect: Rect, y: float, call: Incident, status: _Status
    ) -> None:
        x, number_of = rect.x, self._state.roster.number_of
        for unit in call.units:
            x = widgets.badge(canvas, str(number_of(unit)), x + 9, y, False).right + 2
        if status.offered:
            x += canvas.text("+" if call.units else "Send", x + 1, y, theme.SMALL, theme.MUTED) + 5
            x = (
                widgets.badge(canvas, str(number_of(status.offered)), x + 9, y, False, True).right
                + 2
            )
        words = status.short if self._row_h < _ROW_H or call.units[2:] else status.words
        if x < rect.right - 20:
            canvas.text(words, x + 3, y, theme.SMALL, status.color, width=rect.right - x)

    def _status(self, call: Incident, is_pointed_at: bool) -> _Status:
        arrival_s, offer = self._shift.outlooks.get(call.id, Outlook(None, None))
        if offer and (is_pointed_at or not call.units):
            is_late, time = offer.eta_s > call.left_s, _clock(offer.eta_s)
            remark = ", too late" if is_late else ", but busy" if offer.is_busy else " away"
            color = theme.DANGER if is_late else theme.ACCENT if offer.is_busy else theme.GOOD
            return _Status(time + remark, "too late" if is_late else time, color, offer.unit)
        if not call.units:
            return _Status("No car can get there", "no car", theme.MUTED)
        duties = [self._state.frame.duty(unit) for unit in call.units]
        if call.is_attended:
            doing = "Arresting" if call.is_arrest else "On the scene"
            return _Status(f"{doing}, {_clock(call.work_left_s)}", doing.lower(), theme.POLICE)
        if any(duty.suspect for duty in duties):
            words = "In pursuit" + (f", {_clock(arrival_s)} behind" if arrival_s else "")
            return _Status(words, "in pursuit", theme.POLICE)
        if arrival_s is None:
            words = "Blocking its way" if duties[0].task == Task.BLOCK else "Next in line"
            return _Status(words, words.lower(), theme.POLICE)
        time = _clock(arrival_s)
        if arrival_s > call.left_s + 1:
            return _Status(f"There in {time}, too late", "too late", theme.DANGER)
        verb = "Blocking" if duties[0].task == Task.BLOCK else "There"
        return _Status(f"{verb} in {time}", time, theme.POLICE)


def _listed(calls: tuple[Incident, ...], fitting: int) -> list[Incident]:
    """Oldest first. A call with a car on it always has its row, and so has the oldest without."""
    waiting = [call.id for call in calls if not call.units]
    dropped = waiting[max(fitting - len(calls) + len(waiting), 1) :]
    return [call for call in calls if call.id not in dropped]


def _clock(seconds: float) -> str:
    return widgets.clock_text(math.ceil(seconds))

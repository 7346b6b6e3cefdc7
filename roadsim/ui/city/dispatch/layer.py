"""Draws a shift over the map: its calls, their list, and the points won and lost."""

from __future__ import annotations

from collections import deque
from typing import Final

from roadsim.games.dispatch.calls import CallKind, Incident, News
from roadsim.games.dispatch.offers import Outlook
from roadsim.ui.city.dispatch import coach, markers
from roadsim.ui.city.dispatch.arrest import draw_arrest
from roadsim.ui.city.dispatch.call_list import CallList
from roadsim.ui.city.dispatch.looks import LOOKS, place_of_call, tone_of
from roadsim.ui.city.feed import Feed
from roadsim.ui.city.layers.markers import draw_dots
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect, clamp

_ADVICE_H: Final = 76


class DispatchLayer:
    def __init__(self) -> None:
        self._floating: deque[tuple[News, float]] = deque(maxlen=12)
        self._pointed_at: int | None = None

    def hear(self, state: ScreenState, all_news: list[News], feed: Feed) -> None:
        for news in all_news:
            if news.points:
                self._floating.append((news, state.now_s))
            _, icon, color = tone_of(news)
            feed.add(state, news.text, (news.x, news.y), color, icon)

    def draw(self, canvas: Canvas, state: ScreenState) -> None:
        if (shift := state.standing) is None:
            return
        camera, now_s = state.camera, state.now_s
        quiet = "" if shift.calls else "All quiet, for now"
        calls = CallList(state, shift, "Press Enter for the report" if shift.report else quiet)
        for call in shift.calls:
            self._draw_on_roads(canvas, state, call, shift.outlooks.get(call.id))
        drawn = self._draw_markers(canvas, state, calls.rect)
        on_row = calls.draw(canvas, self._pointed_at)
        on_dial = next((marker.call for marker in drawn if marker.is_pointed_at), None)
        self._pointed_at = pointed_at.id if (pointed_at := on_row or on_dial) else None
        for marker in drawn:
            if marker.lit and (row := calls.rows.get(marker.call.id)):
                markers.draw_tie(canvas, (calls.rect.right, row.center[1]), marker.dial)
        for news, shown_s in self._floating:
            if now_s - shown_s < markers.FLOAT_S:
                markers.draw_floating_points(canvas, news, camera, now_s - shown_s)

    def _draw_on_roads(
        self, canvas: Canvas, state: ScreenState, call: Incident, outlook: Outlook | None
    ) -> None:
        camera, color = state.camera, LOOKS[call.kind].color
        if call.alarm and not call.is_attended and (call.suspect or call.kind is CallKind.BREAK_IN):
            markers.draw_alarm(canvas, camera, call.alarm, state.now_s)
        if call.way_out:
            draw_dots(canvas, state, call.way_out, color)
            x, y = camera.to_screen(*state.frame.city.middle_of(call.way_out[-1]))
            room = camera.viewport.inset(32, 12) if camera.viewport.contains(x, y) else None
            if room:
                label = "Way out" if call.way_out[-1] in state.frame.city.gateways else "Hideout"
                widgets.pill(
                    canvas, label, clamp(x, room.x, room.right), max(y - 16, room.y), color
                )
        if call.is_arrest:
            draw_arrest(canvas, state, call)
        if call.id == self._pointed_at and outlook and outlook.offer:
            draw_dots(canvas, state, outlook.offer.tiles, theme.WHITE)

    def _draw_markers(
        self, canvas: Canvas, state: ScreenState, covered: Rect
    ) -> list[markers.Marker]:
        """With a tactic in hand, a click is meant for the street beneath them."""
        view, scale = state.camera.viewport, state.camera.points_per_m
        rim = view.cut_bottom(_ADVICE_H * bool(coach.advice(state)))[1]
        drawn, out_of_sight = [], []
        for call in state.calls:
            numbers = [number for unit in call.units if (number := state.roster.number_of(unit))]
            is_lit, takes_clicks = call.id == self._pointed_at, not state.choices.tactic
            marker = markers.Marker(call, numbers, is_lit, takes_clicks, state.now_s)
            spot = state.camera.to_screen(*place_of_call(state, call))
            if markers.in_sight(spot, view, covered, scale):
                marker.draw_pin(canvas, spot, view, scale)
                drawn.append(marker)
            else:
                out_of_sight.append((marker, spot))
        for marker, spot in out_of_sight:
            place = markers.arrow_place(spot, rim, covered, [other.dial for other in drawn])
            marker.draw_arrow(canvas, place, spot)
            drawn.append(marker)
        return drawn

"""Draws a shift over the map: its calls, their list, and the points won and lost."""

from __future__ import annotations

from collections import deque

from roadsim.games.dispatch.calls import News
from roadsim.ui.city.dispatch import markers
from roadsim.ui.city.dispatch.call_list import CallList
from roadsim.ui.city.dispatch.looks import place_of_call, tone_of
from roadsim.ui.city.feed import Feed
from roadsim.ui.city.sight import Sight
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Point


class DispatchLayer:
    def __init__(self) -> None:
        self._floating: deque[tuple[News, float]] = deque(maxlen=12)
        self._pointed_at: int | None = None

    def hear(self, sight: Sight, all_news: list[News], feed: Feed) -> None:
        for news in all_news:
            if news.points:
                self._floating.append((news, sight.now_s))
            _, icon, color = tone_of(news)
            feed.add(sight, news.text, (news.x, news.y), color, icon)

    def draw(self, canvas: Canvas, sight: Sight) -> None:
        if (shift := sight.bulletin.shift) is None:
            return
        camera, now_s = sight.camera, sight.now_s
        calls = CallList(shift, sight.roster, sight.city)
        quiet = "" if shift.calls else "All quiet, for now"
        view, note = camera.viewport, "Press Enter for the report" if shift.report else quiet
        covered, scale = calls.place(view, note), camera.points_per_m
        dials: list[Point] = []
        out_of_sight = []
        for call in shift.calls:
            number = sight.roster.number_of(call.unit)
            marker = markers.Marker(call, number, call.id == self._pointed_at, now_s)
            spot = camera.to_screen(*place_of_call(sight, call))
            if markers.in_sight(spot, view, covered, scale):
                dials.append(marker.draw_pin(canvas, spot, view, scale))
            else:
                out_of_sight.append((marker, spot))
        for marker, spot in out_of_sight:
            dials.append(markers.arrow_place(spot, view, covered, dials))
            marker.draw_arrow(canvas, dials[-1], spot)
        pointed_at = calls.draw(canvas, view, note, now_s)
        self._pointed_at = pointed_at.id if pointed_at else None
        for news, shown_s in self._floating:
            if now_s - shown_s < markers.FLOAT_S:
                markers.draw_floating_points(canvas, news, camera, now_s - shown_s)

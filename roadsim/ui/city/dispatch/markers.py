"""Calls on the map: a pin with a countdown ring, or an arrow at the edge when out of view."""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass
from typing import Final

from roadsim.city.grid import Tile
from roadsim.games.dispatch.calls import Incident, News
from roadsim.ui.city.dispatch.looks import (
    LOOKS,
    countdown_color,
    draw_badge,
    draw_letter,
    points_text,
)
from roadsim.ui.city.state.commands import Answer
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Point, Rect, clamp

FLOAT_S: Final = 2.0
_RADIUS: Final = 18
_TIP: Final = 30  # from the dial's center
_RING_SEGMENTS: Final = 24
_CIRCLED_M: Final = 3.6
_RIPPLE_S: Final = 1.2
_ALARM_HZ: Final = 2.0
_MOST_NUMBERS: Final = 5


@dataclass
class Marker:
    call: Incident
    unit_numbers: list[int]
    lit: bool
    takes_clicks: bool
    time_s: float
    dial: Point = (0, 0)  # once it is drawn
    is_pointed_at: bool = False  # likewise

    def draw_pin(self, canvas: Canvas, spot: Point, view: Rect, points_per_m: float) -> None:
        (x, y), color, name = spot, LOOKS[self.call.kind].color, f"Marker {self.call.id}"
        reach = max(7.0, _CIRCLED_M * points_per_m)
        _draw_ripple(canvas, self.call, spot, reach, 26, self.time_s)
        canvas.circle(x, y, reach + 1, theme.faded(theme.INK, 0.6), stroke=4)
        canvas.circle(x, y, reach, color, stroke=2)
        down = 1 if y - reach - _TIP - _RADIUS > view.y else -1  # at the top edge, it hangs below
        place = x, y - down * (reach + _TIP - 2)
        self._draw_dial(canvas, place, (0, down), name)

    def draw_arrow(self, canvas: Canvas, place: Point, spot: Point) -> None:
        """A dial at `place` that points to `spot`."""
        angle = math.atan2(spot[1] - place[1], spot[0] - place[0])
        self._draw_dial(canvas, place, (math.cos(angle), math.sin(angle)), f"Arrow {self.call.id}")

    def _draw_dial(self, canvas: Canvas, place: Point, toward: Point, name: str) -> None:
        call, (x, y), self.dial = self.call, place, place
        self.is_pointed_at = self.takes_clicks and canvas.hotspot(
            Rect.around(place, 2 * _RADIUS + 4, 2 * _RADIUS + 4), Answer(call.id), name
        )
        canvas.polygon(_tip(place, toward, _TIP + 2, 15), theme.INK)
        canvas.polygon(_tip(place, toward, _TIP - 1, 12), LOOKS[call.kind].color)
        if self.is_pointed_at or self.lit:
            canvas.circle(x, y, _RADIUS + 2.5, theme.WHITE)
        canvas.circle(x, y, _RADIUS, theme.INK)
        draw_badge(canvas, call.kind, x, y, _RADIUS - 6.5)
        share = min(call.left_s / call.allowed_s, 1)
        _draw_ring(canvas, place, _RADIUS - 3.2, share, countdown_color(call, self.time_s))
        draw_letter(canvas, call, x - 16, y - 14)
        if self.unit_numbers:
            number = " ".join(map(str, self.unit_numbers[:_MOST_NUMBERS]))
            tag = Rect(x + 7, y - 23, widgets.keycap_width(canvas, number), 18)
            canvas.box(tag.inset(-1.5), theme.INK, 11)
            canvas.box(tag, theme.POLICE, 9)
            canvas.text(number, *tag.center, theme.LABEL, theme.INK, "center")


def in_sight(spot: Point, view: Rect, covered: Rect, points_per_m: float) -> bool:
    """Whether a pin over `spot` would show."""
    hidden = covered._replace(h=covered.h + _CIRCLED_M * points_per_m + _TIP).inset(-6)
    return view.inset(6).contains(*spot) and not hidden.contains(*spot)


def arrow_place(spot: Point, view: Rect, covered: Rect, taken: list[Point]) -> Point:
    """Where the line from the middle to `spot` leaves the open map, clear of other dials."""
    room, (middle_x, middle_y) = view.inset(_TIP + 4), view.center
    dx, dy = spot[0] - middle_x, spot[1] - middle_y
    share = min(1.0, room.w / 2 / max(abs(dx), 1e-6), room.h / 2 / max(abs(dy), 1e-6))
    blocked, length = covered.inset(-_TIP - 2), max(math.hypot(dx, dy), 1e-6)
    while True:
        place = middle_x + dx * share, middle_y + dy * share
        crowded = any(math.dist(place, other) < 2 * _RADIUS + 4 for other in taken)
        if share <= 0 or not (crowded or blocked.contains(*place)):
            return place
        share = max(0.0, share - 3 / length)


def draw_alarm(canvas: Canvas, camera: Camera, building: Tile, time_s: float) -> None:
    rect = camera.tiles_rect(*building, building[0] + 1, building[1] + 1)
    glare = time_s * _ALARM_HZ % 1
    canvas.box(rect.inset(-3), theme.faded(theme.DANGER, 0.75 * (1 - glare)), 4, blur=6)
    canvas.box(rect, theme.mixed(theme.WHITE, theme.DANGER, glare), 3, stroke=2)


def draw_tie(canvas: Canvas, row_end: Point, dial: Point) -> None:
    """From a call's row to the rim of its dial."""
    share = 1 - (_RADIUS + 2) / max(math.dist(row_end, dial), _RADIUS + 2)
    x, y = (a + (b - a) * share for a, b in zip(row_end, dial, strict=True))
    canvas.line(*row_end, x, y, theme.faded(theme.WHITE, 0.8), width=1.5)


def draw_dot(canvas: Canvas, call: Incident, minimap: Camera, time_s: float) -> None:
    spot = minimap.to_screen(call.x, call.y)
    _draw_ripple(canvas, call, spot, 7, 9, time_s)
    canvas.circle(*spot, 7.5, theme.INK)
    draw_badge(canvas, call.kind, *spot, 6.5)


def draw_floating_points(canvas: Canvas, news: News, camera: Camera, age_s: float) -> None:
    """Points won or lost, rising from where it happened, or from the nearest edge."""
    x, y = camera.to_screen(news.x, news.y)
    room, share = camera.viewport.inset(50, 70), age_s / FLOAT_S
    x, y = clamp(x, room.x, room.right), clamp(y, room.y, room.bottom) - 16 - 36 * math.sqrt(share)
    text, opacity = points_text(news.points, signed=True), min(1, 3 * (1 - share))
    rect = Rect.around((x, y), canvas.measure(text, theme.HEADING) + 18, 28)
    canvas.box(rect, theme.faded(theme.INK, 0.85 * opacity), 14)
    color = theme.GOOD if news.points > 0 else theme.DANGER
    canvas.text(text, x, y, theme.HEADING, theme.faded(color, opacity), "center")


def _draw_ripple(
    canvas: Canvas, call: Incident, spot: Point, radius: float, spread: float, time_s: float
) -> None:
    """A call that nobody is answering keeps asking for attention."""
    if not call.units:
        share = time_s % _RIPPLE_S / _RIPPLE_S
        color = theme.faded(LOOKS[call.kind].color, 1 - share)
        canvas.circle(*spot, radius + spread * share, color, stroke=2)


def _tip(center: Point, toward: Point, length: float, half_width: float) -> list[Point]:
    (x, y), (dx, dy) = center, toward
    wings = [(x + 10 * dx + s * dy, y + 10 * dy - s * dx) for s in (half_width, -half_width)]
    return [(x + length * dx, y + length * dy), *wings]


def _draw_ring(canvas: Canvas, at: Point, radius: float, share: float, color: theme.Color) -> None:
    segments = max(1, math.ceil(share * _RING_SEGMENTS))
    angles = [math.tau * share * i / segments for i in range(segments + 1)]
    rim = [(at[0] + radius * math.sin(a), at[1] - radius * math.cos(a)) for a in angles]
    for start, end in itertools.pairwise(rim):
        canvas.line(*start, *end, color, 1.8)

"""Short messages that show for a few seconds over any screen."""

from __future__ import annotations

from typing import Final, NamedTuple

from roadsim.ui.kit import theme
from roadsim.ui.kit.canvas import LINE_SPACING, Canvas
from roadsim.ui.kit.geometry import Rect, clamp
from roadsim.ui.kit.theme import Color

_MOST_AT_ONCE: Final = 3
_MOST_LINES: Final = 4
_LEAST_S: Final = 2.5
_READING_S_PER_LETTER: Final = 0.04
_FADE_S: Final = 0.4


class Toast(NamedTuple):
    text: str
    color: Color
    topic: str
    until_s: float


class Notices:
    def __init__(self) -> None:
        self._notices: list[Toast] = []

    def add(self, text: str, color: Color, topic: str, now_s: float) -> None:
        text = text[:600]
        others = [notice for notice in self._notices if notice.topic != topic]
        until_s = now_s + _LEAST_S + _READING_S_PER_LETTER * len(text)
        self._notices = [*others, Toast(text, color, topic, until_s)][-_MOST_AT_ONCE:]

    def clear(self) -> None:
        self._notices = []

    def draw(self, canvas: Canvas, area: Rect, now_s: float) -> None:
        """From the bottom of `area` up, the latest first, as many as fit."""
        self._notices = [notice for notice in self._notices if notice.until_s > now_s]
        line_h = theme.BODY.size * LINE_SPACING
        for text, color, _, until_s in reversed(self._notices):
            opacity = (until_s - now_s) / _FADE_S
            fitting = int(clamp((area.h - 14) // line_h, 0, _MOST_LINES))
            lines = canvas.wrap(text, min(620, area.w - 40))[:fitting]
            if not lines:
                break
            row, area = area.cut_bottom(len(lines) * line_h + 14, gap=6)
            rect = row.centered(max(canvas.measure(line) for line in lines) + 40, row.h)
            canvas.box(rect, theme.faded(theme.INK, 0.92 * min(1, opacity)), 8)
            canvas.circle(rect.x + 15, rect.y + 7 + line_h / 2, 3, theme.faded(color, opacity))
            for number, line in enumerate(lines):
                y = rect.y + 7 + (number + 0.5) * line_h
                canvas.text(line, rect.x + 26, y, theme.BODY, theme.faded(theme.TEXT, opacity))

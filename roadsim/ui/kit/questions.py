"""Small dialogs that ask one thing. Enter takes the first answer, and Esc none."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable
from functools import partial
from typing import Final

from arcade import key

from roadsim.base.text import is_printable
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect
from roadsim.ui.kit.hotspots import Action
from roadsim.ui.kit.screen import Host, Screen

_SIZE: Final = (480, 168)
_BLINK_S: Final = 0.5


class Question(Screen):
    overlay = True

    def __init__(
        self, window: Host, title: str, words: str, answers: dict[str, Action], none: str = "Cancel"
    ) -> None:
        super().__init__(window)
        self._title, self._words, self._answers, self._none = title, words, answers, none

    def on_key(self, symbol: int, modifiers: int) -> None:
        if symbol == key.ESCAPE:
            self.window.pop()
        elif symbol in (key.ENTER, key.NUM_ENTER):
            self._answer(next(iter(self._answers)))

    def draw(self, canvas: Canvas) -> None:
        row, room = widgets.dialog(canvas, *_SIZE, self._title, dimming=0.4).cut_bottom(34, gap=14)
        self._draw_body(canvas, room)
        *places, last = row.columns(len(self._answers) + 1, gap=8)
        for place, (rect, label) in enumerate(zip(places, self._answers, strict=True)):
            action = partial(self._answer, label)
            widgets.button(canvas, rect, label, action, "" if place else "Enter", primary=not place)
        widgets.button(canvas, last, self._none, self.window.pop, "Esc")

    def _draw_body(self, canvas: Canvas, room: Rect) -> None:
        with canvas.clipped(room.inset(0, -8)):
            canvas.paragraph(self._words, room.moved(0, -4), color=theme.MUTED)

    def _answer(self, label: str) -> None:
        self.window.pop()
        self._answers[label]()


class Prompt(Question):
    """For a line of text. The former one is selected, so typing replaces it."""

    pauses = False

    def __init__(
        self, window: Host, title: str, text: str, longest: int, then: Callable[[str], object]
    ) -> None:
        super().__init__(window, title, text, {"OK": lambda: then(self._words.strip())})
        self._longest, self._is_selected = longest, bool(text)

    def on_key(self, symbol: int, modifiers: int) -> None:
        if symbol in (key.BACKSPACE, key.DELETE):
            self._words = "" if self._is_selected else self._words[:-1]
        if symbol in (key.BACKSPACE, key.DELETE, key.RIGHT, key.END):
            self._is_selected = False
        super().on_key(symbol, modifiers)

    def on_text(self, text: str) -> None:
        if is_printable(text):
            typed = text if self._is_selected else self._words + text
            self._words = unicodedata.normalize("NFC", typed).lstrip()[: self._longest]
            self._is_selected = False

    def _draw_body(self, canvas: Canvas, room: Rect) -> None:
        field = room.cut_top(38)[0]
        canvas.box(field, theme.BACKDROP, 6)
        canvas.box(field, theme.ACCENT, 6, stroke=1)
        line, font = field.inset(12, 8), theme.BODY.sized(16)
        w = min(line.w, canvas.measure(self._words, font))
        if self._is_selected:
            canvas.box(line._replace(w=w).inset(-2, 0), theme.faded(theme.POLICE, 0.4), 3)
        elif self.window.time_s % (2 * _BLINK_S) < _BLINK_S:
            canvas.box(line._replace(x=line.x + w + 1, w=2), theme.ACCENT)
        canvas.text(self._words, line.x, line.center[1], font, width=line.w)

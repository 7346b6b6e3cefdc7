"""A top ten on screen, where a good enough score asks for its owner's name."""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from typing import Final

from arcade import key

from roadsim.base.text import is_printable
from roadsim.games.scores import MAX_NAME_CHARACTERS, PLACES, Entry, TopTen
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect
from roadsim.ui.kit.hotspots import Action
from roadsim.ui.kit.screen import Host, Screen
from roadsim.ui.kit.theme import Color

_HEADING_H: Final = 24
_FOOT_H: Final = 38
_BLINK_S: Final = 0.5
_MEDALS: Final = (theme.ACCENT, (205, 214, 228, 255), (224, 150, 98, 255))
_SAVING_KEYS: Final = (key.ENTER, key.NUM_ENTER, key.ESCAPE)


class TopTenPanel:
    """While `typing`, its screen must hand it every key.

    The score is stored at once and renamed at each key, since Cmd+Q gives no warning.
    """

    def __init__(self, window: Host, table: TopTen, score: float | None = None) -> None:
        self.window = window
        self.table = table
        self._name = ""
        self._own_place: int | None = None
        if score is not None and table.qualifies(score):
            self._own_place = table.add("", score)
        self.typing = self._own_place is not None

    def on_key(self, symbol: int) -> None:
        if symbol == key.BACKSPACE:
            self._rename(self._name[:-1])
        elif symbol in _SAVING_KEYS:
            self.finish()

    def on_text(self, text: str) -> None:
        if self.typing and is_printable(text):
            self._rename(unicodedata.normalize("NFC", self._name + text).lstrip())

    def finish(self) -> None:
        self.typing = False

    def _rename(self, name: str) -> None:
        self._name = name[:MAX_NAME_CHARACTERS]
        if self._own_place is not None:
            self._own_place = self.table.rename(self._own_place, self._name)
        self.typing = self._own_place is not None

    def draw(self, canvas: Canvas, rect: Rect) -> None:
        """Needs 300 by 260 points or more."""
        heading, rest = rect.cut_top(_HEADING_H)
        foot, rows = rest.cut_bottom(_FOOT_H if self.typing or self.table.notice else 0)
        title = self.table.board.title
        widgets.heading(canvas, f"Top ten · {title}" if title else "Top ten", heading)
        entries = list(self.table.entries)
        if self.typing and self._own_place is not None:
            entries[self._own_place] = replace(entries[self._own_place], name=self._name)
        for place, row in enumerate(rows.rows(PLACES)):
            self._draw_row(canvas, row, place, entries[place] if place < len(entries) else None)
        foot = foot.cut_bottom(_FOOT_H - 8)[0]
        if self.typing:
            save, prompt = foot.cut_right(112)
            canvas.text("Type your name.", prompt.x, prompt.center[1], color=theme.ACCENT)
            widgets.button(canvas, save, "Save", self.finish, "Enter", primary=True)
        elif self.table.notice:
            with canvas.clipped(foot.inset(0, -2)):
                canvas.paragraph(self.table.notice, foot, theme.SMALL.sized(11), theme.DANGER)

    def _draw_row(self, canvas: Canvas, row: Rect, place: int, entry: Entry | None) -> None:
        middle, is_own = row.center[1], place == self._own_place
        if is_own:
            canvas.box(row, theme.faded(theme.ACCENT, 0.16), 4)
            canvas.box(row, theme.ACCENT, 4, stroke=1)
        elif place % 2 == 0:
            canvas.box(row, theme.faded(theme.CARD, 0.55), 4)
        color: Color = _MEDALS[place] if entry and place < len(_MEDALS) else theme.FAINT
        canvas.text(str(place + 1), row.x + 24, middle, theme.MONO, color, "right")
        if entry is None:
            canvas.text("–", row.right - 10, middle, theme.MONO, theme.LINE, "right")
            return
        font = theme.BOLD if is_own else theme.BODY
        name_w = canvas.text(entry.name, row.x + 36, middle, font, width=row.w - 190)
        if is_own and self.typing and self.window.time_s % (2 * _BLINK_S) < _BLINK_S:
            canvas.box(Rect(row.x + 37 + name_w, middle - 8, 2, 16), theme.ACCENT)
        canvas.text(entry.date, row.right - 86, middle, theme.SMALL, theme.FAINT, "right")
        in_seconds = self.table.board.unit == "seconds"
        score = f"{entry.score:.1f} s" if in_seconds else f"{entry.score:,.0f}"
        canvas.text(score, row.right - 10, middle, theme.MONO, align="right", width=72)


class ScoreScreen(Screen):
    """Over a game that has ended. While a name is typed, the top ten takes the keys."""

    overlay = True
    pauses = False

    def __init__(self, window: Host, top_ten: TopTenPanel, actions: Mapping[int, Action]) -> None:
        """`actions` are by key."""
        super().__init__(window)
        self._top_ten, self._actions = top_ten, actions

    def close(self) -> None:
        super().close()
        self._top_ten.finish()

    def on_key(self, symbol: int, modifiers: int) -> None:
        if self._top_ten.typing:
            self._top_ten.on_key(symbol)
        elif symbol in self._actions:
            self._actions[symbol]()
        else:
            super().on_key(symbol, modifiers)

    def on_text(self, text: str) -> None:
        self._top_ten.on_text(text)

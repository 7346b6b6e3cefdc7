"""A top ten on screen, where a good enough score asks for its owner's name."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from arcade import key

from roadsim.games.scores import MAX_NAME_CHARACTERS, PLACES, Entry, TopTen
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect
from roadsim.ui.kit.theme import Color

if TYPE_CHECKING:
    from roadsim.ui.window import Window

_HEADING_H: Final = 24
_FOOT_H: Final = 38
_BLINK_S: Final = 0.5
_MEDALS: Final = (theme.ACCENT, (205, 214, 228, 255), (224, 150, 98, 255))
_SAVING_KEYS: Final = (key.ENTER, key.NUM_ENTER, key.ESCAPE)


class TopTenPanel:
    """While `typing`, its screen must hand it every key, and call `finish` on closing."""

    def __init__(self, window: Window, table: TopTen, score: float | None = None) -> None:
        self.window = window
        self.table = table
        self._pending = score if score is not None and table.qualifies(score) else None
        self._own_place = None if self._pending is None else table.place_for(self._pending)
        self._name = ""
        # The key that won the game may still be down, and repeating. It is not the name.
        self._key_pressed = False

    @property
    def typing(self) -> bool:
        return self._pending is not None

    def on_key(self, symbol: int) -> None:
        self._key_pressed = True
        if symbol == key.BACKSPACE:
            self._name = self._name[:-1]
        elif symbol in _SAVING_KEYS:
            self.finish()

    def on_text(self, text: str) -> None:
        if self.typing and self._key_pressed and text.isprintable():
            self._name = (self._name + text).lstrip()[:MAX_NAME_CHARACTERS]

    def finish(self) -> None:
        """Store the score under the name typed so far."""
        if self._pending is not None:
            score, self._pending = self._pending, None
            self._own_place = self.table.add(self._name, score)

    def draw(self, canvas: Canvas, rect: Rect) -> None:
        """Needs 300 by 260 points or more."""
        heading, rest = rect.cut_top(_HEADING_H)
        foot, rows = rest.cut_bottom(_FOOT_H if self.typing or self.table.notice else 0)
        title = self.table.board.title
        widgets.heading(canvas, f"Top ten · {title}" if title else "Top ten", heading)
        entries = list(self.table.entries)
        if self._pending is not None and self._own_place is not None:
            entries.insert(self._own_place, Entry(self._name, self._pending, ""))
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

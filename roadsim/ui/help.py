"""The help screen: the controls of whichever screen it was opened from."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import Final

from arcade import key

from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect
from roadsim.ui.kit.screen import Binding, Host, Screen

EVERYWHERE: Final = (
    Binding("Esc", "Menu, for maps and games", "Window"),
    Binding("F1", "Help", "Window"),
    Binding("F11", "Fullscreen", "Window"),
    Binding("F12", "Screenshot, into the current folder", "Window"),
)
_ROW_H: Final = 20
_HEADING_H: Final = 28
_COLUMN_W: Final = 430
_COLUMN_GAP: Final = 24
_KEYS_W: Final = 150
_FRAME_H: Final = 76
_ONE_COLUMN_ROWS: Final = 18

_Row = Binding | str


class HelpScreen(Screen):
    overlay = True

    def __init__(self, window: Host, controls: Sequence[Binding]) -> None:
        super().__init__(window)
        taken = {binding.keys for binding in controls}
        self.listed = [*controls, *(each for each in EVERYWHERE if each.keys not in taken)]
        self._columns = _in_columns(self.listed)

    def draw(self, canvas: Canvas) -> None:
        count = len(self._columns)
        natural_h = max(sum(map(_height, column)) for column in self._columns)
        h = min(natural_h + _FRAME_H, canvas.rect.h - 12)
        squeeze = (h - _FRAME_H) / natural_h
        inside = widgets.dialog(canvas, count * (_COLUMN_W + _COLUMN_GAP) + 24, h)
        canvas.hotspot(canvas.rect, self.window.pop)
        top, inside = inside.moved(0, -4).cut_top(30, gap=6)
        canvas.text("Controls", top.x, top.center[1], theme.HEADING)
        widgets.button(canvas, top.cut_right(104)[0], "Close", self.window.pop, "Esc")
        for column, room in zip(self._columns, inside.columns(count, _COLUMN_GAP), strict=True):
            for row in column:
                rect, room = room.cut_top(_height(row) * squeeze)
                _draw_row(canvas, row, rect)

    def on_key(self, symbol: int, modifiers: int) -> None:
        if symbol in (key.ESCAPE, key.F1, key.H, key.ENTER, key.SPACE):
            self.window.pop()


def _in_columns(controls: Sequence[Binding]) -> list[list[_Row]]:
    """One column, or two that part between groups and are as even as can be."""
    order = list(dict.fromkeys(binding.group for binding in controls))
    ordered = sorted(controls, key=lambda binding: order.index(binding.group))
    rows: list[_Row] = []
    for group, members in groupby(ordered, lambda binding: binding.group):
        rows += [group or "Game", *members]
    if len(rows) <= _ONE_COLUMN_ROWS:
        return [rows]
    starts = [index for index, row in enumerate(rows) if isinstance(row, str)]
    split = min(starts, key=lambda index: abs(index - len(rows) / 2))
    return [rows[:split], rows[split:]]


def _height(row: _Row) -> float:
    return _HEADING_H if isinstance(row, str) else _ROW_H


def _draw_row(canvas: Canvas, row: _Row, rect: Rect) -> None:
    if isinstance(row, str):
        widgets.heading(canvas, row, rect.moved(0, 3))
        return
    keys, does = rect.cut_left(_KEYS_W, gap=6)
    middle = rect.center[1]
    if " " in row.keys:
        canvas.text(row.keys, keys.x, middle, theme.BOLD.sized(13), theme.ACCENT, width=keys.w)
    else:
        widgets.keycap(canvas, row.keys, keys.x, middle)
    canvas.text(row.does, does.x, middle, theme.BODY.sized(13), width=does.w)

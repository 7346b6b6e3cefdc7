"""A maze game's first screen: a moving picture, the rules and the top ten."""

from __future__ import annotations

from functools import cache, partial
from typing import Any, Final, Protocol

from arcade import key
from PIL import Image

from roadsim.games.scores import TopTen
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect
from roadsim.ui.kit.hotspots import Action
from roadsim.ui.kit.screen import Screen
from roadsim.ui.kit.top_ten import TopTenPanel
from roadsim.ui.mazes.screen import MazeScreen

_TEXT_H: Final = 300
_TEXT_W: Final = 1040
_FADE_H: Final = 190


class Illustration(Protocol):
    def update(self, dt_s: float) -> None: ...

    def draw(self, canvas: Canvas, rect: Rect) -> None: ...


class TitleScreen(Screen):
    def __init__(self, play: MazeScreen[Any], illustration: Illustration) -> None:
        super().__init__(play.window)
        self.play = play
        self.controls = play.controls
        self._illustration = illustration
        self._top_ten = TopTenPanel(self.window, TopTen(play.board))

    def update(self, dt_s: float) -> None:
        self._illustration.update(dt_s)

    def draw(self, canvas: Canvas) -> None:
        text, picture = canvas.rect.cut_bottom(_TEXT_H)
        with canvas.clipped(picture):
            self._illustration.draw(canvas, picture)
            canvas.image(_fade(), picture.cut_bottom(_FADE_H)[0], smooth=True)
        text = text.centered(min(_TEXT_W, text.w - 56), text.h - 36)
        for drop, color in ((3, theme.INK), (0, theme.ACCENT)):
            y = picture.bottom - 58 + drop
            canvas.text(self.play.title, text.x - 2 + drop, y, theme.TITLE.sized(64), color)
        canvas.text(self.play.tagline, text.x, picture.bottom - 6, theme.BOLD.sized(17))
        table, rest = text.cut_right(360, gap=48)
        self._top_ten.draw(canvas, table)
        self._draw_rules(canvas, self._draw_buttons(canvas, rest))

    def on_key(self, symbol: int, modifiers: int) -> None:
        if symbol in (key.ENTER, key.NUM_ENTER, key.SPACE):
            self._start()
        elif symbol == key.F8:
            self.window.open_menu()
        elif symbol == key.H:
            self.window.open_help()
        elif chosen := [o for o in self.play.options if ord(o.key.lower()) == symbol]:
            self._choose(chosen[0].choose)
        else:
            super().on_key(symbol, modifiers)

    def _start(self) -> None:
        self.window.show(self.play)

    def _choose(self, action: Action) -> None:
        action()
        self._top_ten = TopTenPanel(self.window, TopTen(self.play.board))

    def _draw_rules(self, canvas: Canvas, rect: Rect) -> None:
        rect = rect.moved(0, 6)
        for rule in self.play.rules:
            canvas.circle(rect.x + 4, rect.y + 11, 3, theme.ACCENT)
            used = canvas.paragraph(rule, rect.cut_left(18)[1], theme.BODY.sized(16), theme.MUTED)
            rect = rect.moved(0, used + 6)

    def _draw_buttons(self, canvas: Canvas, rect: Rect) -> Rect:
        """Gives the room that is left above them."""
        row, rect = rect.cut_bottom(42, gap=8)
        start, row = row.cut_left(row.w / 2 - 4, gap=8)
        help_, menu = row.columns(2, gap=8)
        widgets.button(canvas, start, "Play", self._start, "Enter", primary=True)
        widgets.button(canvas, help_, "Help", self.window.open_help, "F1")
        widgets.button(canvas, menu, "Menu", self.window.open_menu, "F8")
        row, rect = rect.cut_bottom(32)
        for option, place in zip(self.play.options, row.columns(4, gap=8), strict=False):
            choose = partial(self._choose, option.choose)
            widgets.button(canvas, place, option.label, choose, option.key, option.is_on)
        return rect


@cache
def _fade() -> Image.Image:
    """From clear at the top to the backdrop's color at the bottom."""
    fade = Image.new("RGBA", (256, 256), theme.BACKDROP)
    fade.putalpha(Image.linear_gradient("L").point(lambda v: v * v * (765 - 2 * v) // 255**2))
    return fade

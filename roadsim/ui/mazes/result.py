"""The end of a maze game: how it went, the top ten, and what to play next."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Final, NamedTuple

from arcade import key

from roadsim.games.scores import Board, TopTen
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.hotspots import Action
from roadsim.ui.kit.screen import Binding, Host, Screen
from roadsim.ui.kit.top_ten import TopTenPanel

_CHOICE_KEYS: Final = (("R", (key.R, key.F4)), ("N", (key.N,)))


class MazeOutcome(NamedTuple):
    headline: str
    figure: str
    summary: str
    score: float | None  # None for a game that was lost


class ResultScreen(Screen):
    overlay = True

    def __init__(
        self,
        window: Host,
        outcome: MazeOutcome,
        board: Board,
        choices: Sequence[tuple[str, Action]],
    ) -> None:
        super().__init__(window)
        self.outcome = outcome
        self.top_ten = TopTenPanel(window, TopTen(board), outcome.score)
        self._choices = list(zip(choices, _CHOICE_KEYS, strict=False))
        self.controls = [Binding(name, label) for (label, _), (name, _) in self._choices]

    def draw(self, canvas: Canvas) -> None:
        table, story = widgets.dialog(canvas, 740, 370).cut_right(380, gap=28)
        self.top_ten.draw(canvas, table)
        headline, figure, summary, score = self.outcome
        color = theme.DANGER if score is None else theme.ACCENT
        canvas.text(headline, story.x, story.y + 20, theme.TITLE.sized(30), color, width=story.w)
        canvas.text(figure, story.x, story.y + 82, theme.BOLD.sized(50), width=story.w)
        canvas.paragraph(summary, story.cut_top(124)[1], color=theme.MUTED)
        buttons: list[tuple[str, Action, str]] = [
            (label, partial(self._choose, action), name)
            for (label, action), (name, _) in self._choices
        ]
        for label, action, name in reversed([*buttons, ("Menu", self._open_menu, "F8")]):
            button, story = story.cut_bottom(36, gap=8)
            widgets.button(canvas, button, label, action, "" if self.top_ten.typing else name)

    def on_key(self, symbol: int, modifiers: int) -> None:
        if symbol == key.F8:
            self._open_menu()
        elif self.top_ten.typing and symbol not in (key.F1, key.F4):
            self.top_ten.on_key(symbol)
        elif chosen := [action for (_, action), (_, keys) in self._choices if symbol in keys]:
            self._choose(chosen[0])
        else:
            super().on_key(symbol, modifiers)

    def on_text(self, text: str) -> None:
        self.top_ten.on_text(text)

    def _choose(self, action: Action) -> None:
        self.window.pop()
        action()

    def _open_menu(self) -> None:
        self.top_ten.finish()
        self.window.open_menu()

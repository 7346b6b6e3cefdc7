"""The end of a shift: its figures, the top ten, and the way to play again."""

from __future__ import annotations

import random
from dataclasses import replace
from typing import TYPE_CHECKING, Final

from arcade import key

from roadsim.errors import RoadsimError
from roadsim.games.dispatch.calls import Report
from roadsim.games.scores import Board, TopTen
from roadsim.runtime.game import Game
from roadsim.runtime.plan import Plan
from roadsim.ui import loading
from roadsim.ui.city.dispatch.looks import points_text
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect
from roadsim.ui.kit.screen import Control, Screen
from roadsim.ui.kit.top_ten import TopTenPanel

if TYPE_CHECKING:
    from roadsim.ui.city.screen import CityScreen

_SIZE: Final = (780, 470)
_FIGURE_H: Final = 38
# The automatic dispatcher works the same shift behind this screen, a little in each frame.
_RIVAL_STEPS: Final = 100
_MOST_RIVAL_CARS: Final = 2000


def board_for(game: Game) -> Board:
    """Scores compare only between shifts with the same streets, fleet and length."""
    world, city = game.world, game.city
    terms = (
        f"{world.police_count} {world.civilians_wanted} {world.reckless:g} {game.setup.shift_s:g}"
    )
    return Board("dispatch", "\n".join([terms, *city.rows]), city.name)


class ReportScreen(Screen):
    overlay = True
    pauses = False
    controls = (
        Control("R", "Play the same shift again"),
        Control("N", "Start a new shift"),
        Control("Esc", "Back to the city"),
    )

    def __init__(self, city_screen: CityScreen, report: Report, ranked: bool) -> None:
        super().__init__(city_screen.window)
        self._game, self._report = city_screen.game, report
        score = report.score if ranked and report.score > 0 else None
        self._top_ten = TopTenPanel(self.window, TopTen(board_for(self._game)), score)
        self._rival = _rival_of(self._game)

    def update(self, dt_s: float) -> None:
        if self._rival and self._rival.shift and not self._rival.shift.over:
            self._rival.step(_RIVAL_STEPS)

    def close(self) -> None:
        self._top_ten.finish()

    def on_key(self, symbol: int, modifiers: int) -> None:
        if self._top_ten.typing:
            self._top_ten.on_key(symbol)
        elif symbol == key.R:
            self._play_again()
        elif symbol == key.N:
            self._play_another()
        elif symbol == key.ESCAPE:
            self.window.pop()
        else:
            super().on_key(symbol, modifiers)

    def on_text(self, text: str) -> None:
        self._top_ten.on_text(text)

    def _play_again(self) -> None:
        loading.start(self.window, Plan(self._game.city, self._game.setup))

    def _play_another(self) -> None:
        setup = replace(self._game.setup, seed=random.randrange(1_000_000))
        loading.start(self.window, Plan(self._game.city, setup))

    def draw(self, canvas: Canvas) -> None:
        buttons, rest = widgets.dialog(canvas, *_SIZE).cut_bottom(40, gap=18)
        left, right = rest.cut_left(330, gap=32)
        self._draw_score(canvas, left.cut_top(150)[0])
        self._draw_figures(canvas, left.cut_top(170)[1])
        self._top_ten.draw(canvas, right)
        choices = (
            ("Same shift again", self._play_again, "R"),
            ("New shift", self._play_another, "N"),
            ("Back to the city", self.window.pop, "Esc"),
        )
        typing = self._top_ten.typing
        for (label, action, letter), rect in zip(choices, buttons.columns(3, 10), strict=True):
            primary = letter == "N" and not typing
            widgets.button(canvas, rect, label, action, "" if typing else letter, primary=primary)

    def _draw_score(self, canvas: Canvas, rect: Rect) -> None:
        setup, score = self._game.setup, self._report.score
        canvas.text("Shift over", rect.x, rect.y + 14, theme.HEADING)
        where = f"{self._game.city.name}, seed {setup.seed}"
        canvas.text(where, rect.x, rect.y + 38, color=theme.MUTED, width=rect.w)
        color, font = theme.ACCENT if score > 0 else theme.DANGER, theme.TITLE.sized(56)
        width = canvas.text(points_text(score), rect.x, rect.y + 92, font, color, width=rect.w - 60)
        canvas.text("points", rect.x + width + 12, rect.y + 105, color=theme.MUTED)
        words, color = self._verdict()
        canvas.text(words, rect.x, rect.y + 140, color=color, width=rect.w)

    def _verdict(self) -> tuple[str, theme.Color]:
        rival = self._rival.shift if self._rival else None
        if rival is None:
            return "The automatic dispatcher ran this shift." * self._game.setup.auto, theme.MUTED
        if not rival.over:
            return "The automatic dispatcher is trying this shift…", theme.FAINT
        if self._report.score > rival.score:
            return f"You beat the automatic dispatcher's {points_text(rival.score)}.", theme.GOOD
        return f"The automatic dispatcher scored {points_text(rival.score)}.", theme.MUTED

    def _draw_figures(self, canvas: Canvas, rect: Rect) -> None:
        report = self._report
        figures = {
            "Calls answered": f"{report.answered} of {report.calls}",
            "Calls missed": str(report.missed),
            "Mean response": _seconds_text(report.mean_response_s),
            "90th percentile": _seconds_text(report.p90_response_s),
            "Damage caused": points_text(-report.damage) if report.damage else "none",
        }
        for label, value in figures.items():
            row, rect = rect.cut_top(_FIGURE_H)
            canvas.box(row._replace(h=1), theme.CARD_HOVER)
            canvas.text(label, row.x, row.center[1], color=theme.MUTED)
            canvas.text(value, row.right, row.center[1], theme.BOLD.sized(16), align="right")


def _rival_of(game: Game) -> Game | None:
    if game.setup.auto or game.world.car_count > _MOST_RIVAL_CARS:
        return None
    try:
        return Game.new(game.city, replace(game.setup, auto=True))
    except RoadsimError:  # the map was edited down to one that can have no shift
        return None


def _seconds_text(seconds: float | None) -> str:
    return "–" if seconds is None else f"{seconds:.1f} s"

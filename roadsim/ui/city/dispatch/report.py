"""The end of a shift: its figures, the top ten, and the way to play again."""

from __future__ import annotations

import random
from concurrent.futures import Future
from dataclasses import replace
from typing import TYPE_CHECKING, Final

from arcade import key

from roadsim.errors import RoadsimError
from roadsim.games.dispatch.calls import Report
from roadsim.games.scores import TopTen
from roadsim.games.setup import Setup
from roadsim.runtime.bulletin import Bulletin
from roadsim.runtime.plan import Plan
from roadsim.runtime.runner import Runner
from roadsim.sim.frame import Frame
from roadsim.ui.city.dispatch.looks import points_text
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect
from roadsim.ui.kit.screen import Control, Host, Screen
from roadsim.ui.kit.top_ten import TopTenPanel

if TYPE_CHECKING:
    from roadsim.runtime.game import Game

SHIFT_CONTROLS: Final = (
    Control("Click a call", "Send the selected or nearest car", "Dispatch"),
    Control("Shift + click a call", "Go there after the present job", "Dispatch"),
    Control("Enter", "Show the report, after a shift", "Dispatch"),
)
_SIZE: Final = (780, 470)
_FIGURE_H: Final = 38
# The automatic dispatcher works the same shift behind this screen, a little at a time.
_RIVAL_STEPS: Final = 100
_MOST_RIVAL_CARS: Final = 2000


class Reporting:
    """Stores a shift's score the moment that it ends, and shows its report when asked."""

    def __init__(self, window: Host, setup: Setup) -> None:
        self._window, self._setup = window, setup
        self._is_ranked: bool | None = None  # only a shift that the player works to its end is
        self._ending: tuple[Frame, Report, TopTenPanel] | None = None
        self._was_shown = False

    def hear(self, bulletin: Bulletin) -> None:
        if (shift := bulletin.shift) is None:
            return
        if self._is_ranked is None:
            self._is_ranked = shift.is_unaided and not shift.report
        if self._ending:
            self._ending = bulletin.frame, *self._ending[1:]  # the map may have been edited
        elif shift.report and shift.board:
            score = shift.report.score if self._is_ranked and shift.report.score > 0 else None
            top_ten = TopTenPanel(self._window, TopTen(shift.board), score)
            self._ending = bulletin.frame, shift.report, top_ten

    def show_once(self) -> None:
        if not self._was_shown:
            self.show()

    def show(self) -> None:
        if self._ending:
            self._was_shown = True
            self._window.push(ReportScreen(self._window, self._setup, *self._ending))


class ReportScreen(Screen):
    overlay = True
    pauses = False
    controls = (
        Control("R", "Play the same shift again"),
        Control("N", "Start a new shift"),
        Control("Esc", "Back to the city"),
    )

    def __init__(
        self, window: Host, setup: Setup, frame: Frame, report: Report, top_ten: TopTenPanel
    ) -> None:
        super().__init__(window)
        self._city, self._setup, self._report, self._top_ten = frame.city, setup, report, top_ten
        self._rival_score: int | None = None
        if not setup.auto and len(frame.cars) <= _MOST_RIVAL_CARS:
            rival = replace(setup, auto=True)
            self.runner = Runner(lambda: Plan(frame.city, rival).start())

    def collect(self) -> None:
        try:
            for post in self.runner.collect() if self.runner else ():
                for reply in post.replies:
                    reply()
        except RoadsimError:  # the map was edited down to one that can have no shift
            self.end_game()

    def update(self, dt_s: float) -> None:
        if self.runner and self.runner.is_settled:
            self.runner.ask(_work_a_while, self._hear_rival)

    def close(self) -> None:
        super().close()
        self._top_ten.finish()

    def _hear_rival(self, score: Future[int | None]) -> None:
        self._rival_score = score.result()
        if self._rival_score is not None:
            self.end_game()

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
        self.window.play(Plan(self._city, self._setup))

    def _play_another(self) -> None:
        setup = replace(self._setup, seed=random.randrange(1_000_000))
        self.window.play(Plan(self._city, setup))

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
        setup, score = self._setup, self._report.score
        canvas.text("Shift over", rect.x, rect.y + 14, theme.HEADING)
        where = f"{self._city.name}, seed {setup.seed}"
        canvas.text(where, rect.x, rect.y + 38, color=theme.MUTED, width=rect.w)
        color, font = theme.ACCENT if score > 0 else theme.DANGER, theme.TITLE.sized(56)
        width = canvas.text(points_text(score), rect.x, rect.y + 92, font, color, width=rect.w - 60)
        canvas.text("points", rect.x + width + 12, rect.y + 105, color=theme.MUTED)
        words, color = self._verdict()
        canvas.text(words, rect.x, rect.y + 140, color=color, width=rect.w)

    def _verdict(self) -> tuple[str, theme.Color]:
        if self.runner:
            return "The automatic dispatcher is trying this shift…", theme.FAINT
        if (rival := self._rival_score) is None:
            return "The automatic dispatcher ran this shift." * self._setup.auto, theme.MUTED
        if self._report.score > rival:
            return f"You beat the automatic dispatcher's {points_text(rival)}.", theme.GOOD
        return f"The automatic dispatcher scored {points_text(rival)}.", theme.MUTED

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


def _work_a_while(game: Game) -> int | None:
    """Returns the score, once the shift is over."""
    game.step(_RIVAL_STEPS)
    return game.shift.score if game.shift and game.shift.over else None


def _seconds_text(seconds: float | None) -> str:
    return "–" if seconds is None else f"{seconds:.1f} s"

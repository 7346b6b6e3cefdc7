"""The end of a shift: its figures, the top ten, and the way to play again."""

from __future__ import annotations

import random
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Final

from arcade import key

from roadsim.base.assets import MAPS
from roadsim.base.errors import RoadsimError
from roadsim.games.dispatch.calls import MISSED_POINTS, Report
from roadsim.games.dispatch.career import CAREER, Assignment, assignment_of
from roadsim.games.setup import Setup
from roadsim.mapfile.city_map import map_of
from roadsim.mapfile.reader import load_city
from roadsim.runtime.live.runner import Runner
from roadsim.runtime.plan import Plan
from roadsim.sim.frame import Frame
from roadsim.ui.city.dispatch.looks import points_text
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect
from roadsim.ui.kit.screen import Binding, Host
from roadsim.ui.kit.top_ten import ScoreScreen, TopTenPanel

if TYPE_CHECKING:
    from roadsim.runtime.game import Game

_SIZE: Final = (780, 470)
_FIGURE_H: Final = 29
# The automatic dispatcher works the same shift behind this screen, a little at a time.
_RIVAL_STEPS: Final = 100
_MOST_RIVAL_CARS: Final = 2000


def plan_for(assignment: Assignment) -> Plan:
    return Plan(load_city(MAPS / f"{assignment.map}.map"), assignment.setup)


class ReportScreen(ScoreScreen):
    controls = (
        Binding("R", "Play the same shift again"),
        Binding("N", "Start the next shift"),
        Binding("Esc", "Back to the city"),
    )

    def __init__(
        self, window: Host, setup: Setup, frame: Frame, report: Report, top_tens: list[TopTenPanel]
    ) -> None:
        actions = {key.R: self._play_again, key.N: self._play_another, key.ESCAPE: window.pop}
        super().__init__(window, top_tens[0], actions)
        self._city, self._setup, self._report = map_of(frame.city), setup, report
        self._top_tens = top_tens
        self._assignment = assignment_of(setup)
        self._rival_score: int | None = None
        if not setup.auto and len(frame.cars) <= _MOST_RIVAL_CARS:
            rival = replace(setup, auto=True)
            self.runner = Runner(lambda: Plan(self._city, rival).start())

    def collect(self) -> None:
        try:
            for update in self.runner.collect() if self.runner else ():
                for reply in update.replies:
                    reply()
        except RoadsimError:  # the map was edited down to one that can have no shift
            self.end_game()

    def update(self, dt_s: float) -> None:
        if self.runner and self.runner.is_settled:
            self.runner.ask(_work_a_while, self._hear_rival)

    def _hear_rival(self, score: Future[int | None]) -> None:
        self._rival_score = score.result()
        if self._rival_score is not None:
            self.end_game()

    def _play_again(self) -> None:
        self.window.play(Plan(self._city, self._setup))

    def _play_another(self) -> None:
        """After the last of the career, its city goes on with other calls."""
        if self._assignment and self._assignment is not CAREER[-1]:
            self.window.play(plan_for(CAREER[CAREER.index(self._assignment) + 1]))
        else:
            setup = replace(self._setup, seed=random.randrange(1_000_000), assignment="")
            self.window.play(Plan(self._city, setup))

    def _show(self, top_ten: TopTenPanel) -> None:
        self._top_ten.finish()
        self._top_ten = top_ten

    def draw(self, canvas: Canvas) -> None:
        buttons, rest = widgets.dialog(canvas, *_SIZE).cut_bottom(40, gap=18)
        left, right = rest.cut_left(330, gap=32)
        self._draw_score(canvas, left.cut_top(150)[0])
        self._draw_figures(canvas, left.cut_top(160)[1])
        if self._top_tens[1:]:
            tabs, right = right.cut_top(26, gap=8)
            names = "Today's rules", "Rules of 1.0"
            for name, panel, rect in zip(names, self._top_tens, tabs.columns(2, 6), strict=True):
                widgets.choice(
                    canvas, rect, name, partial(self._show, panel), panel is self._top_ten
                )
        self._top_ten.draw(canvas, right)
        goes_on = self._assignment in CAREER[:-1]
        choices = (
            ("Same shift again", self._play_again, "R"),
            ("Next shift" if goes_on else "New shift", self._play_another, "N"),
            ("Back to the city", self.window.pop, "Esc"),
        )
        typing = self._top_ten.typing
        for (label, action, letter), rect in zip(choices, buttons.columns(3, 10), strict=True):
            primary = letter == "N" and not typing
            widgets.button(canvas, rect, label, action, "" if typing else letter, primary=primary)

    def _draw_score(self, canvas: Canvas, rect: Rect) -> None:
        setup, score, assignment = self._setup, self._report.score, self._assignment
        canvas.text("Shift over", rect.x, rect.y + 14, theme.HEADING)
        words = f"{self._city.name}, {setup.difficulty}, seed {setup.seed}"
        if assignment:
            stars = assignment.stars_for(score)
            widgets.stars(canvas, rect.right - 3.3 * 28, rect.y + 14, stars, 28)
            goal = [f"The next star is at {target:,}" for target in assignment.targets[stars:]]
            words = ". ".join([assignment.title, *goal[:1]])
        canvas.text(words, rect.x, rect.y + 42, color=theme.MUTED, width=rect.w)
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
        """Both columns add up to the last row."""
        report, lost = self._report, self._report.missed * MISSED_POINTS
        lines = (
            ("Answered", report.answered, report.score - lost + report.damage),
            ("Missed", report.missed, lost),
            ("Still open at the end", report.calls - report.answered - report.missed, 0),
            ("Damage caused", "", -report.damage),
            ("All calls", report.calls, report.score),
        )
        for line in lines:
            (row, rect), (label, count, points) = rect.cut_top(_FIGURE_H), line
            is_total, y = line is lines[-1], row.center[1]
            font = theme.BOLD if is_total else theme.BODY
            canvas.box(row._replace(h=1), theme.MUTED if is_total else theme.CARD_HOVER)
            canvas.text(label, row.x, y, font, theme.TEXT if is_total else theme.MUTED)
            canvas.text(str(count), row.right - 100, y, font, align="right")
            canvas.text(points_text(points), row.right, y, font, align="right")
        if report.mean_response_s is not None and report.p90_response_s is not None:
            words = f"Mean response {report.mean_response_s:.1f} s,"
            words += f" 90th percentile {report.p90_response_s:.1f} s"
            canvas.text(words, rect.x, rect.y + 22, theme.BODY.sized(13), theme.MUTED)


def _work_a_while(game: Game) -> int | None:
    """Returns the score, once the shift is over."""
    game.step(_RIVAL_STEPS)
    return game.shift.score if game.shift and game.shift.over else None

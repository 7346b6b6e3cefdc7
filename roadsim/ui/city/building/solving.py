"""A puzzle in progress: its card, its lessons, and the test that gives the stars."""

from __future__ import annotations

import math
from typing import Final

from roadsim.city.grid import TILE_M, center_of
from roadsim.experiments.verdicts import Attempt, attempt_at, attempt_of
from roadsim.games.puzzles.bundled import PUZZLES
from roadsim.games.puzzles.puzzle import Lesson, Puzzle
from roadsim.runtime.live.background import Background
from roadsim.runtime.plan import Plan
from roadsim.ui.city.building.trials import Trials
from roadsim.ui.city.state.commands import Tool, Verb
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect

CARD_H: Final = 64
_PULSE_S: Final = 1.6


def plan_for(puzzle: Puzzle) -> Plan:
    return Plan(puzzle.city, builds=True, puzzle=puzzle)


class Solving:
    def __init__(self, background: Background, puzzle: Puzzle) -> None:
        self.puzzle, self._background = puzzle, background
        self._trials: Trials[Attempt] | None = None
        self._best_s = puzzle.best_s()
        self._cost: tuple[object, int] = None, 0

    @property
    def next_puzzle(self) -> Puzzle | None:
        return next(iter(PUZZLES[PUZZLES.index(self.puzzle) + 1 :]), None)

    def start(self, state: ScreenState) -> None:
        self.dismiss()
        experiment = attempt_at(self.puzzle, state.running_map)
        self._trials = Trials(self._background, experiment, attempt_of, before=[])

    def dismiss(self) -> None:
        if self._trials:
            self._trials.is_running = False

    def keep_score(self) -> str:
        """Returns what went wrong with that, if anything."""
        attempt = self._trials.result if self._trials else None
        if not (
            attempt and attempt.mean_trip_s and attempt.mean_trip_s < (self._best_s or math.inf)
        ):
            return ""
        self._best_s, top_ten = attempt.mean_trip_s, self.puzzle.top_ten()
        top_ten.add("", attempt.mean_trip_s)
        return top_ten.notice

    def hint(self, state: ScreenState) -> str:
        if lesson := self._lesson(state):
            tool = Tool.SELECT if len(lesson.tiles) == 1 else Tool.ROAD
            return lesson.words if state.choices.tool is tool else f"Now choose {tool.value}, below"
        is_untested = self.puzzle.lessons and not self._current(state)
        return "Watch the queues clear, and then press Test" if is_untested else ""

    def draw_on_map(self, canvas: Canvas, state: ScreenState) -> None:
        if not (lesson := self._lesson(state)):
            return
        camera, share = state.camera, state.now_s % _PULSE_S / _PULSE_S
        ends = [camera.to_screen(*center_of(tile)) for tile in lesson.tiles]
        radius = max(12, 0.7 * TILE_M * camera.points_per_m)
        for point in ends:
            canvas.circle(*point, radius, theme.ACCENT, 3)
            canvas.circle(*point, radius * (1 + share), theme.faded(theme.ACCENT, 1 - share), 2)
        (x, y), (to_x, to_y) = ends[0], ends[-1]
        canvas.line(x, y, x + (to_x - x) * share, y + (to_y - y) * share, theme.ACCENT, 3)
        x, y = x + (to_x - x) * share, y + (to_y - y) * share
        for color, size in ((theme.INK, 26), (theme.WHITE, 21)):
            canvas.icon("pointer", x + 7, y + 10, color, size)

    def draw_card(self, canvas: Canvas, rect: Rect, state: ScreenState) -> None:
        """Along the top of the map."""
        puzzle, city = self.puzzle, state.running_map
        widgets.panel(canvas, rect)
        money, room = rect.inset(14, 10).cut_left(170, gap=18)
        targets, result = room.cut_left(170, gap=18)
        if self._cost[0] is not city:
            self._cost = city, puzzle.cost_of(city)
        left = puzzle.budget - self._cost[1]
        canvas.text(f"Budget: {left} of {puzzle.budget} left", money.x, money.y + 10, theme.BOLD)
        widgets.meter(canvas, Rect(money.x, money.y + 29, money.w, 8), left / puzzle.budget)
        for count, cell in enumerate(targets.columns(3), 1):
            x, is_won = cell.center[0], puzzle.stars_for(self._best_s) >= count
            widgets.stars(canvas, x - count * 7.7, cell.y + 10, count * is_won, 14, count)
            canvas.text(
                f"{puzzle.targets_s[count - 1]} s", x, cell.y + 32, theme.BOLD, align="center"
            )
        self._draw_result(canvas, result, state)

    def _draw_result(self, canvas: Canvas, room: Rect, state: ScreenState) -> None:
        trials = self._current(state)
        attempt = trials.result if trials else None
        stars = self.puzzle.stars_for(attempt.mean_trip_s) if attempt else 0
        button, room = room.cut_right(88, gap=10)
        button = button.centered(button.w, 34)
        if stars:
            label = "Next" if self.next_puzzle else "Menu"
            widgets.button(canvas, button, label, Verb.NEXT_PUZZLE, primary=True)
        else:
            widgets.button(canvas, button, "Test", Verb.COMPARE, "P", primary=not trials)
        if trials and trials.is_running:
            canvas.text("Testing", room.x, room.y + 10, theme.BOLD)
            widgets.meter(canvas, Rect(room.x, room.y + 29, room.w, 8), trials.progress, theme.GOOD)
            return
        title, below = "Cut the mean trip", "to win the stars"
        if attempt and attempt.mean_trip_s:
            title, below = f"Mean trip {attempt.mean_trip_s:.1f} s", "" if stars else "Too slow yet"
        elif attempt:
            title, below = f"{attempt.failed:,} trips failed", "All must arrive"
        color = theme.GOOD if stars else theme.DANGER if attempt else theme.TEXT
        canvas.text(title, room.x, room.y + 10, theme.BOLD, color, width=room.w)
        canvas.text(below, room.x, room.y + 32, theme.SMALL, theme.MUTED, width=room.w)
        if stars:
            widgets.stars(canvas, room.x, room.y + 33, stars, 20)

    def _current(self, state: ScreenState) -> Trials[Attempt] | None:
        trials = self._trials
        return trials if trials and trials.is_of(state.running_map) else None

    def _lesson(self, state: ScreenState) -> Lesson | None:
        if self._trials and self._trials.result and self.puzzle.stars_for(self._best_s) == 3:
            return None
        return next(
            (each for each in self.puzzle.lessons if not each.is_done(state.running_map)), None
        )

"""A puzzle in progress: its bar, its lessons, and the test that gives the stars."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Final

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import TILE_M, Tile, center_of
from roadsim.experiments.verdicts import Attempt, Queue, attempt_at, attempt_of
from roadsim.games.puzzles.bundled import PUZZLES
from roadsim.games.puzzles.puzzle import Lesson, Puzzle, WithinTerms
from roadsim.mapfile.building.sketches import Sketch
from roadsim.mapfile.city_map import CityMap
from roadsim.runtime.plan import Plan
from roadsim.ui.city.modes.mode import UNDOING, Buttons, PlayMode, Stage
from roadsim.ui.city.state.commands import Tool, Verb
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect
from roadsim.ui.kit.hotspots import Command
from roadsim.ui.kit.trials import Trials

_BAR_H: Final = 64
_PULSE_S: Final = 1.6


def plan_for(puzzle: Puzzle) -> Plan:
    return Plan(puzzle.city, puzzle=puzzle)


class Solving(PlayMode):
    def __init__(self, stage: Stage, puzzle: Puzzle) -> None:
        super().__init__(stage)
        self.puzzle = puzzle
        self._trials: Trials[Attempt] | None = None
        self._best_s = puzzle.best_s()
        self._cost: tuple[object, int] = None, 0

    def set_out(self) -> None:
        self.stage.do(Verb.BUILD)

    def frame_view(self, state: ScreenState) -> None:
        self.stage.navigator.fit_below(_BAR_H)

    def update(self, state: ScreenState, is_top: bool) -> None:
        attempt = self._trials.result if self._trials else None
        score_s = attempt.score_s(self.puzzle) if attempt else None
        if score_s and score_s < (self._best_s or math.inf):
            self._best_s, top_ten = score_s, self.puzzle.top_ten()
            top_ten.add("", score_s)
            if top_ten.notice:
                self.stage.window.notify(top_ten.notice, theme.DANGER)

    def passed_on(self, command: Command, state: ScreenState) -> Command | None:
        match command:
            case Verb.SAVE_MAP:
                raise RoadsimError("A puzzle keeps its stars, and not its streets.")
            case Verb.SUGGEST:
                raise RoadsimError("A puzzle is yours to solve.")
            case Verb.COMPARE:
                self.stage.radio.require_a_game()
                self.end()
                experiment = attempt_at(self.puzzle, state.running_map)
                self._trials = Trials(self.stage.window.trials, experiment, attempt_of, before=[])
                return Verb.RESTART_TRAFFIC
        return command

    def end(self) -> None:
        if self._trials:
            self._trials.is_running = False

    @property
    def buttons(self) -> Buttons:
        return [UNDOING]

    @property
    def cost_of(self) -> Callable[[CityMap], int]:
        return self.puzzle.cost_of

    def vetted(self, sketch: Sketch) -> Sketch:
        return WithinTerms(sketch, self.puzzle)

    @property
    def bar_h(self) -> float:
        return _BAR_H

    def lesson(self, state: ScreenState) -> str:
        if not state.choices.tool:
            return ""
        if lesson := self._lesson(state):
            tool = Tool.SELECT if len(lesson.tiles) == 1 else Tool.ROAD
            return lesson.words if state.choices.tool is tool else f"Now choose {tool.value}, below"
        is_untested = self.puzzle.lessons and not self._current(state)
        return "Now press Test" if is_untested else ""

    def draw_on_map(self, canvas: Canvas, state: ScreenState) -> None:
        if not state.choices.tool:
            return
        trials = self._current(state)
        if trials and trials.result and (queue := self._culprit(trials.result)):
            _draw_queue(canvas, state, queue)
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

    def draw_bar(self, canvas: Canvas, rect: Rect, state: ScreenState) -> None:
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
        stars = self._stars(attempt) if attempt else 0
        button, room = room.cut_right(88, gap=10)
        button = button.centered(button.w, 34)
        if stars:
            later = PUZZLES[PUZZLES.index(self.puzzle) + 1 :]
            go_on = partial(self._play, later[0]) if later else Verb.MENU
            widgets.button(canvas, button, "Next" if later else "Menu", go_on, primary=True)
        else:
            widgets.button(canvas, button, "Test", Verb.COMPARE, "P", primary=not trials)
        if trials and trials.is_running:
            canvas.text("Testing", room.x, room.y + 10, theme.BOLD)
            widgets.meter(canvas, Rect(room.x, room.y + 29, room.w, 8), trials.progress, theme.GOOD)
            return
        if not attempt:
            goal = "Cut the mean time", "and leave no street jammed"
            canvas.text(goal[0], room.x, room.y + 10, theme.BOLD, width=room.w)
            canvas.text(goal[1], room.x, room.y + 32, theme.SMALL, theme.MUTED, width=room.w)
            return
        widgets.stars(canvas, room.x, room.y + 10, stars, 18)
        title = (
            f"{attempt.failed:,} did not arrive" if attempt.failed else f"{attempt.mean_s:.1f} s"
        )
        color = theme.GOOD if stars else theme.DANGER
        canvas.text(title, room.x + 66, room.y + 10, theme.BOLD, color, width=room.w - 66)
        color = theme.DANGER if attempt.queue.is_jam else theme.MUTED
        remark = self._remark(attempt, state)
        canvas.text(remark, room.x, room.y + 32, theme.SMALL, color, width=room.w)

    def _play(self, puzzle: Puzzle) -> None:
        self.stage.window.play(plan_for(puzzle))

    def _remark(self, attempt: Attempt, state: ScreenState) -> str:
        """What holds the next star back."""
        if attempt.failed:
            return "Everyone must have a way"
        if self._stars(attempt) == 3:
            return "No street is jammed"
        if queue := self._culprit(attempt):
            street = state.running_map.name_at(_head_of(queue)) or "the marked street"
            return f"{'Jam' if queue.is_jam else 'Longest queue'} on {street}"
        if attempt.walk_s:
            return f"Walks still take {widgets.clock_text(round(attempt.walk_s))}"
        return "Few wait, but they drive too far"

    def _stars(self, attempt: Attempt) -> int:
        return self.puzzle.stars_for(attempt.score_s(self.puzzle))

    def _culprit(self, attempt: Attempt) -> Queue | None:
        """The longest queue, if it has cost a star."""
        is_walks = attempt.walk_s is not None and attempt.walk_s > attempt.mean_s
        matters = attempt.queue.is_jam or (attempt.queue.cars >= 1 and not is_walks)
        return (
            attempt.queue if matters and not attempt.failed and self._stars(attempt) < 3 else None
        )

    def _current(self, state: ScreenState) -> Trials[Attempt] | None:
        trials = self._trials
        return trials if trials and trials.is_of(state.running_map) else None

    def _lesson(self, state: ScreenState) -> Lesson | None:
        if self._trials and self._trials.result and self.puzzle.stars_for(self._best_s) == 3:
            return None
        return next(
            (each for each in self.puzzle.lessons if not each.is_done(state.running_map)), None
        )


def _head_of(queue: Queue) -> Tile:
    return max(queue.by_tile, key=queue.by_tile.__getitem__)


def _draw_queue(canvas: Canvas, state: ScreenState, queue: Queue) -> None:
    color, camera = theme.DANGER if queue.is_jam else theme.ACCENT, state.camera
    for (x, y), cars in queue.by_tile.items():
        canvas.box(camera.tiles_rect(x, y, x + 1, y + 1), theme.faded(color, min(cars, 0.45)))
    x, y = _head_of(queue)
    head = camera.tiles_rect(x, y, x + 1, y + 1)
    words = f"{queue.cars:.1f} cars wait, on average"
    widgets.pill(canvas, words, head.center[0], head.y - 14, color)

"""A shift of calls. Its score is stored the moment that it ends."""

from __future__ import annotations

from roadsim.base.errors import RoadsimError
from roadsim.games.dispatch.calls import Report
from roadsim.games.scores import TopTen
from roadsim.runtime.live.game_view import GameView, Standing
from roadsim.runtime.live.runner import Update
from roadsim.sim.frame import Frame
from roadsim.ui.city.dispatch import call_list
from roadsim.ui.city.dispatch.report import ReportScreen
from roadsim.ui.city.modes.mode import PlayMode, Stage
from roadsim.ui.city.state.choices import PlayerChoices
from roadsim.ui.city.state.commands import Verb
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit.hotspots import Command
from roadsim.ui.kit.screen import Binding
from roadsim.ui.kit.top_ten import TopTenPanel


class OnShift(PlayMode):
    controls = (
        Binding("Click a call", "Send the car that its row names", "Dispatch"),
        Binding("Shift + click a call", "Go there after the present job", "Dispatch"),
        Binding("Enter", "Show the report, after a shift", "Dispatch"),
    )
    runs_behind_menu = False
    covered_w = call_list.WIDTH + call_list.MARGIN

    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self._is_ranked: bool | None = None  # only a shift that the player works to its end is
        self._ending: tuple[Frame, Report, list[TopTenPanel]] | None = None
        self._was_shown = False

    def frame_view(self, state: ScreenState) -> None:
        super().frame_view(state)
        if not state.frame.steps:
            self.stage.navigator.widen_view()

    def hear(self, update: Update, choices: PlayerChoices) -> Update:
        window, frame, shift = self.stage.window, update.game_view.frame, update.game_view.shift
        if shift is None:
            return update
        if self._is_ranked is None:
            self._is_ranked = shift.is_ranked and not shift.report
        if self._ending:
            self._ending = frame, *self._ending[1:]  # the map may have been edited
        elif shift.report:
            score = shift.report.score if self._is_ranked and shift.report.score > 0 else None
            own, *older = map(TopTen, shift.boards)
            panels = [TopTenPanel(window, own, score)]
            panels += [TopTenPanel(window, table) for table in older if table.entries]
            self._ending = frame, shift.report, panels
        return update

    def update(self, state: ScreenState, is_top: bool) -> None:
        if is_top and not self._was_shown:
            self._show_report()

    def passed_on(self, command: Command, state: ScreenState) -> Command | None:
        is_over = state.standing and state.standing.report
        if command is Verb.BUILD and not (state.choices.tool or is_over):
            raise RoadsimError("The streets are fixed during a shift.")
        if command is Verb.REPORT:
            self._show_report()
        return command

    def standing(self, view: GameView, choices: PlayerChoices) -> Standing | None:
        return view.shift

    def _show_report(self) -> None:
        if self._ending:
            self._was_shown, window = True, self.stage.window
            window.push(ReportScreen(window, self.stage.setup, *self._ending))

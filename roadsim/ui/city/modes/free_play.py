"""Free play. Its calls take the shape of a shift's, so that the same list and markers show them."""

from __future__ import annotations

import math
from collections.abc import Mapping
from concurrent.futures import Future
from typing import TYPE_CHECKING, Final

from roadsim.games.dispatch.offers import Outlook, outlook_for
from roadsim.games.incidents import Incidents
from roadsim.runtime.live.busiest import busiest_place
from roadsim.runtime.live.game_view import GameView, Standing
from roadsim.runtime.live.runner import Update
from roadsim.runtime.plan import Plan
from roadsim.ui.city.modes.mode import PlayMode, Stage
from roadsim.ui.city.state.choices import PlayerChoices
from roadsim.ui.city.state.commands import Tool, Verb
from roadsim.ui.city.state.screen_state import ScreenState

if TYPE_CHECKING:
    from roadsim.runtime.game import Game

_OUTLOOK_S: Final = 0.5  # between two looks at who could go


class FreePlay(PlayMode):
    def __init__(self, stage: Stage, plan: Plan) -> None:
        super().__init__(stage)
        self._plan = plan
        self._incidents = Incidents(stage.setup.seed)
        self._outlooks: Mapping[int, Outlook] = {}
        self._due_s = 0.0

    def set_out(self) -> None:
        stage, plan = self.stage, self._plan
        if plan.builds:
            stage.do(Verb.BUILD)
            stage.do(Tool.SELECT if plan.city.has_roads else Tool.ROAD)
        if plan.city.settings.credit and not plan.saved:  # a real town
            open_on = stage.navigator.open_on
            stage.radio.runner.ask(busiest_place, lambda found: open_on(found.result()))

    def frame_view(self, state: ScreenState) -> None:
        if state.city.has_roads or not self._plan.builds:
            super().frame_view(state)
        else:
            self.stage.navigator.fit_below(0)

    def hear(self, update: Update, choices: PlayerChoices) -> Update:
        if update.game_view.span.is_past:
            return update
        news = self._incidents.hear(update.game_view.frame, update.events, choices.tool is not None)
        return update._replace(news=update.news + news)

    def update(self, state: ScreenState, is_top: bool) -> None:
        calls, chosen = self._incidents.open_in(state.frame), state.choices.selected

        def look(game: Game) -> dict[int, Outlook]:
            left = (call for call in calls if game.city.is_road(call.tile))
            return {call.id: outlook_for(game.world, calls, call, chosen) for call in left}

        def keep(answer: Future[dict[int, Outlook]]) -> None:
            self._outlooks = answer.result()

        if calls and not state.choices.tool and state.now_s >= self._due_s:
            self._due_s = state.now_s + _OUTLOOK_S
            self.stage.radio.runner.ask(look, keep)

    def standing(self, view: GameView, choices: PlayerChoices) -> Standing | None:
        """While any is open. A new one waits until it is known who could go."""
        outlooks = self._outlooks
        calls = tuple(call for call in self._incidents.open_in(view.frame) if call.id in outlooks)
        if choices.tool or not calls:
            return None
        return Standing(calls, 0, math.inf, None, (), False, outlooks, frozenset(), None)

    def move_by(self, east_m: float, south_m: float) -> None:
        self._incidents.move_by(east_m, south_m)

    def forget_after(self, time_s: float) -> None:
        self._incidents.forget_after(time_s)

"""Free play's calls, in the shape of a shift's, so that the same list and markers show them."""

from __future__ import annotations

import math
from collections.abc import Mapping
from concurrent.futures import Future
from typing import TYPE_CHECKING, Final

from roadsim.games.dispatch.offers import Outlook, outlook_for
from roadsim.games.incidents import Incidents
from roadsim.runtime.live.game_view import Standing
from roadsim.runtime.live.runner import Runner, Update
from roadsim.sim.frame import Frame
from roadsim.ui.city.state.screen_state import ScreenState

if TYPE_CHECKING:
    from roadsim.runtime.game import Game

_OUTLOOK_S: Final = 0.5  # between two looks at who could go


class FreeCalls:
    def __init__(self, runner: Runner, seed: int) -> None:
        self.incidents = Incidents(seed)
        self.are_wanted = False
        self._runner = runner
        self._outlooks: Mapping[int, Outlook] = {}
        self._due_s = 0.0

    def standing_in(self, frame: Frame) -> Standing | None:
        """While any is open. A new one waits until it is known who could go."""
        calls = tuple(call for call in self.incidents.open_in(frame) if call.id in self._outlooks)
        if not calls:
            return None
        return Standing(calls, 0, math.inf, None, (), False, self._outlooks, frozenset(), None)

    def added_to(self, update: Update, is_building: bool) -> Update:
        if not self.are_wanted or update.game_view.span.is_past:
            return update
        news = self.incidents.hear(update.game_view.frame, update.events, is_building)
        return update._replace(news=update.news + news)

    def update(self, state: ScreenState) -> None:
        calls, chosen = self.incidents.open_in(state.frame), state.choices.selected

        def look(game: Game) -> dict[int, Outlook]:
            left = (call for call in calls if game.city.is_road(call.tile))
            return {call.id: outlook_for(game.world, calls, call, chosen) for call in left}

        def keep(answer: Future[dict[int, Outlook]]) -> None:
            self._outlooks = answer.result()

        if calls and not state.choices.tool and state.now_s >= self._due_s:
            self._due_s = state.now_s + _OUTLOOK_S
            self._runner.ask(look, keep)

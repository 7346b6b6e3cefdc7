"""A game of Grow in progress: its tools, lessons and news, the daily save, and its end."""

from __future__ import annotations

from functools import partial
from typing import Final

from roadsim.games.grow.landscapes import LANDSCAPES
from roadsim.games.grow.tools import GIFTS, Means, not_yet
from roadsim.games.grow.town import DAILY_MONEY, DAY_S, MOST_GIVEN_UP, Town
from roadsim.games.scores import TopTen
from roadsim.runtime.live.game_view import GameView, TownReport
from roadsim.runtime.live.runner import Runner
from roadsim.runtime.storage.saves import town_save_path, write_save
from roadsim.ui.city.grow.ending import EndScreen
from roadsim.ui.city.state.commands import Tool
from roadsim.ui.kit import theme
from roadsim.ui.kit.hotspots import Action
from roadsim.ui.kit.screen import Host
from roadsim.ui.kit.top_ten import TopTenPanel

_LESSON_S: Final = 30
_AIM: Final = "Buildings will keep coming. Get their people to work and home on time."
_MEANS: Final = {
    **dict.fromkeys((Tool.SELECT, Tool.ROAD, Tool.BULLDOZE), Means.ROADS),
    **dict.fromkeys((Tool.ONE_WAY, Tool.AVENUE), Means.LANES),
    **dict.fromkeys((Tool.BARRIER, Tool.ZONE), Means.CALMING),
    Tool.CROSSING: Means.CROSSINGS,
    Tool.ROUNDABOUT: Means.ROUNDABOUTS,
    Tool.BUS: Means.BUSES,
    Tool.FLYOVER: Means.FLYOVERS,
}


class Mayor:
    """In any other game, it has nothing to say."""

    def __init__(self, window: Host, runner: Runner, seed: int, save_map: Action) -> None:
        self._window, self._runner, self._seed, self._save_map = window, runner, seed, save_map
        self.report: TownReport | None = None  # while the town that is shown is growing
        self._latest: Town | None = None  # of the present
        self._ending: tuple[Town, TopTenPanel] | None = None
        self._was_shown = False

    def refusal_of(self, tool: Tool) -> str:
        if not self.report:
            return ""
        if tool not in _MEANS:
            return "The town puts up its own buildings, and the land stays as it is."
        return not_yet(_MEANS[tool]) if _MEANS[tool].value > self.report.town.day else ""

    @property
    def lesson(self) -> str:
        if not self.report:
            return ""
        town = self.report.town
        if town.day == Means.ROADS.value:
            is_waiting = not all(each.has_road for each in town.places)
            return GIFTS[Means.ROADS].lesson if is_waiting else _AIM
        gift = next((gift for means, gift in GIFTS.items() if means.value == town.day), None)
        return f"{gift.title}: {gift.lesson}" if gift and town.age_s % DAY_S < _LESSON_S else ""

    def hear(self, view: GameView) -> None:
        if (report := view.town) is None:
            return
        self.report = None if report.town.is_over else report
        if view.span.is_past:
            return
        before, town, self._latest = self._latest, report.town, report.town
        if town.is_over and not self._ending:
            is_earned = before is not None and report.is_ranked and town.on_time > 0
            table = TopTen(LANDSCAPES[town.landscape].board)
            score = town.on_time if is_earned else None
            self._ending = town, TopTenPanel(self._window, table, score)
        elif before and not town.is_over:
            self._tell_news(before, town)
            if town.day > before.day and report.is_ranked:
                self._keep_the_day()

    def show_ending_once(self) -> None:
        if not self._was_shown:
            self.show_ending()

    def show_ending(self) -> None:
        if self._ending:
            self._was_shown, (town, top_ten) = True, self._ending
            self._window.push(EndScreen(self._window, town, self._seed, top_ten, self._save_map))

    def _tell_news(self, before: Town, town: Town) -> None:
        window = self._window
        if town.day > before.day:
            window.notify(f"Day {town.day} brings {DAILY_MONEY} to build with.", theme.GOOD, "day")
        if (gone := len(town.given_up)) > len(before.given_up):
            words = f"A place has given up. {MOST_GIVEN_UP - gone} more would end the game."
            window.notify(words, theme.DANGER, "given up")
        if any(each.built_s > before.age_s for each in town.places):
            window.sounds.click()

    def _keep_the_day(self) -> None:
        background, snapshot = self._window.background, self._runner.snapshot()
        write = partial(background.elsewhere, write_save, town_save_path().absolute())
        background.submit(lambda: write(snapshot.result()), lasting=True)

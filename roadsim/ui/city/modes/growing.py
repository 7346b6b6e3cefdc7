"""A game of Grow: its tools, lessons and news, the daily save, and its end."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Final

from roadsim.base.errors import RoadsimError
from roadsim.games.grow.journeys import TO_A_STOP_TILES
from roadsim.games.grow.landscapes import LANDSCAPES
from roadsim.games.grow.terms import OnTerms
from roadsim.games.grow.tools import GIFTS, Means, not_yet
from roadsim.games.grow.town import DAILY_MONEY, DAY_S, MOST_GIVEN_UP, Town
from roadsim.games.scores import TopTen
from roadsim.mapfile.building.sketches import Sketch
from roadsim.mapfile.city_map import CityMap
from roadsim.runtime.live.game_view import GameView, TownReport
from roadsim.runtime.live.runner import Update
from roadsim.runtime.storage.saves import town_save_path
from roadsim.ui.city.grow import marks, panels
from roadsim.ui.city.grow.ending import EndScreen
from roadsim.ui.city.modes.mode import UNDOING, Buttons, PlayMode, Stage
from roadsim.ui.city.state.choices import PlayerChoices
from roadsim.ui.city.state.commands import Tool, Verb
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect
from roadsim.ui.kit.hotspots import Command
from roadsim.ui.kit.top_ten import TopTenPanel

_LESSON_S: Final = 30
_COVERED_H: Final = panels.BAR_H + 10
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


class Growing(PlayMode):
    """Once the game is over, its town is a map like any other."""

    runs_behind_menu = False

    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self._report: TownReport | None = None  # while the town that is shown is growing
        self._latest: Town | None = None  # of the present
        self._ending: tuple[Town, TopTenPanel] | None = None
        self._was_shown = False

    def frame_view(self, state: ScreenState) -> None:
        self.stage.navigator.fit_below(_COVERED_H)

    def begin(self, state: ScreenState) -> None:
        if self._report and not state.game_view.replaying:
            self.stage.do(Verb.BUILD)
            self.stage.do(Tool.ROAD)
            if state.frame.steps and not state.choices.paused:
                self.stage.do(Verb.PAUSE)

    def hear(self, update: Update, choices: PlayerChoices) -> Update:
        if (report := update.game_view.town) is None:
            return update
        self._report = None if report.town.is_over else report
        if update.game_view.span.is_past:
            return update
        before, town, self._latest = self._latest, report.town, report.town
        if town.is_over and not self._ending:
            is_earned = before is not None and report.is_ranked and town.on_time > 0
            table = TopTen(LANDSCAPES[town.landscape].board)
            score = town.on_time if is_earned else None
            self._ending = town, TopTenPanel(self.stage.window, table, score)
        elif before and not town.is_over:
            self._tell_news(before, town)
            if town.day > before.day and report.is_ranked:
                self.stage.radio.save(self.stage.window.background, town_save_path())
        return update

    def update(self, state: ScreenState, is_top: bool) -> None:
        if is_top and not self._was_shown:
            self._show_ending()

    def passed_on(self, command: Command, state: ScreenState) -> Command | None:
        match command:
            case Tool() if refusal := self._refusal_of(command):
                raise RoadsimError(refusal)
            case Verb.COMPARE | Verb.SUGGEST if self._report:
                raise RoadsimError("While the town grows, it is yours to judge.")
            case Verb.REPORT:
                self._show_ending()
        return command

    @property
    def tools(self) -> list[Tool]:
        return [tool for tool in Tool if not self._refusal_of(tool)]

    @property
    def buttons(self) -> Buttons:
        return [UNDOING, {Verb.SAVE_MAP: "Save the town as a map"}]

    @property
    def cost_of(self) -> Callable[[CityMap], int] | None:
        return self._report.terms.cost_of if self._report else None

    @property
    def money(self) -> int | None:
        return self._report.money if self._report else None

    def can_save(self, view: GameView) -> bool:
        return True

    def vetted(self, sketch: Sketch) -> Sketch:
        return OnTerms(sketch, self._report.terms) if self._report else sketch

    @property
    def bar_h(self) -> float:
        return panels.BAR_H if self._report else 0

    @property
    def shows_bus_lines(self) -> bool:
        return not self._report  # from so far out, they would hide the traffic

    @property
    def bus_reach_tiles(self) -> int:
        return TO_A_STOP_TILES if self._report else 0

    def lesson(self, state: ScreenState) -> str:
        if not self._report:
            return ""
        town = self._report.town
        if town.day == Means.ROADS.value:
            is_waiting = not all(each.has_road for each in town.places)
            return GIFTS[Means.ROADS].lesson if is_waiting else _AIM
        gift = next((gift for means, gift in GIFTS.items() if means.value == town.day), None)
        return f"{gift.title}: {gift.lesson}" if gift and town.age_s % DAY_S < _LESSON_S else ""

    def draw_on_map(self, canvas: Canvas, state: ScreenState) -> None:
        if self._report:
            marks.draw_on_map(canvas, state, self._report.town, _COVERED_H)

    def draw_bar(self, canvas: Canvas, rect: Rect, state: ScreenState) -> None:
        assert self._report
        panels.draw_bar(canvas, rect, self._report.town, self._report.money)

    def draw_on_minimap(self, canvas: Canvas, small: Camera) -> None:
        if self._report:
            marks.draw_on_minimap(canvas, small, self._report.town)

    def draw_lists(self, canvas: Canvas, room: Rect) -> bool:
        if self._report:
            panels.draw_lists(canvas, room, self._report.town)
        return bool(self._report)

    def _refusal_of(self, tool: Tool) -> str:
        if not self._report:
            return ""
        if tool not in _MEANS:
            return "The town puts up its own buildings, and the land stays as it is."
        return not_yet(_MEANS[tool]) if _MEANS[tool].value > self._report.town.day else ""

    def _show_ending(self) -> None:
        if self._ending:
            self._was_shown, (town, top_ten), window = True, self._ending, self.stage.window
            save_map = partial(self.stage.do, Verb.SAVE_MAP)
            window.push(EndScreen(window, town, self.stage.setup.seed, top_ten, save_map))

    def _tell_news(self, before: Town, town: Town) -> None:
        window = self.stage.window
        if town.day > before.day:
            window.notify(f"Day {town.day} brings {DAILY_MONEY} to build with.", theme.GOOD, "day")
        if (gone := len(town.given_up)) > len(before.given_up):
            words = f"A place has given up. {MOST_GIVEN_UP - gone} more would end the game."
            window.notify(words, theme.DANGER, "given up")
        if any(each.built_s > before.age_s for each in town.places):
            window.sounds.click()

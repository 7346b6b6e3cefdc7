"""All that a way of playing may add to the city screen. By itself, it is the city with no game."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Final, NamedTuple

from roadsim.games.setup import Setup
from roadsim.mapfile.building.sketches import Sketch
from roadsim.mapfile.city_map import CityMap
from roadsim.runtime.live.game_view import GameView, Standing
from roadsim.runtime.live.runner import Update
from roadsim.ui.city.navigator import Navigator
from roadsim.ui.city.radio import Radio
from roadsim.ui.city.state.choices import PlayerChoices
from roadsim.ui.city.state.commands import Tool, Verb
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect
from roadsim.ui.kit.hotspots import Command
from roadsim.ui.kit.screen import Binding, Host

Buttons = list[dict[Verb, str]]  # their labels, row by row
UNDOING: Final = {Verb.UNDO: "Undo", Verb.REDO: "Redo"}


class Stage(NamedTuple):
    """What a mode plays on."""

    window: Host
    setup: Setup
    radio: Radio
    navigator: Navigator
    do: Callable[[Command], None]


class PlayMode:
    controls: Sequence[Binding] = ()  # besides the usual ones
    runs_behind_menu = True
    covered_w = 0.0  # of the map's left side

    def __init__(self, stage: Stage) -> None:
        self.stage = stage

    # Its course

    def set_out(self) -> None:
        """The city is on screen, though its traffic may have yet to compile."""

    def frame_view(self, state: ScreenState) -> None:
        """As the city opens, and again as its traffic begins, unless the view has been moved."""
        self.stage.navigator.open_view(state)

    def begin(self, state: ScreenState) -> None:
        pass

    def hear(self, update: Update, choices: PlayerChoices) -> Update:
        """Returns it with any news of its own."""
        return update

    def update(self, state: ScreenState, is_top: bool) -> None:
        pass

    def passed_on(self, command: Command, state: ScreenState) -> Command | None:
        """What the other parts are to do in its place. Raises RoadsimError to refuse it."""
        return command

    def standing(self, view: GameView, choices: PlayerChoices) -> Standing | None:
        """The calls for the police."""
        return None

    def move_by(self, east_m: float, south_m: float) -> None:
        pass

    def forget_after(self, time_s: float) -> None:
        pass

    def end(self) -> None:
        pass

    # What may be built

    @property
    def tools(self) -> list[Tool]:
        return list(Tool)

    @property
    def buttons(self) -> Buttons:
        advice = {Verb.COMPARE: "Compare", Verb.SUGGEST: "Suggest"}
        return [UNDOING, advice, {Verb.SAVE_MAP: "Save"}]

    @property
    def cost_of(self) -> Callable[[CityMap], int] | None:
        """None where building is free. Only there can the map be enlarged."""
        return None

    @property
    def money(self) -> int | None:
        """That is left, where `vetted` does not keep the budget."""
        return None

    def can_save(self, view: GameView) -> bool:
        return view.draft is not None and (view.draft.is_unsaved or not view.draft.saved.source)

    def vetted(self, sketch: Sketch) -> Sketch:
        return sketch

    # What it shows

    @property
    def bar_h(self) -> float:
        """Along the top of the map."""
        return 0

    @property
    def shows_bus_lines(self) -> bool:
        """In build mode, with any tool."""
        return True

    @property
    def bus_reach_tiles(self) -> int:
        """From a stop, if the mode has a rule for who takes the bus."""
        return 0

    def lesson(self, state: ScreenState) -> str:
        return ""

    def draw_on_map(self, canvas: Canvas, state: ScreenState) -> None:
        pass

    def draw_bar(self, canvas: Canvas, rect: Rect, state: ScreenState) -> None:
        pass

    def draw_on_minimap(self, canvas: Canvas, small: Camera) -> None:
        pass

    def draw_lists(self, canvas: Canvas, room: Rect) -> bool:
        """In build mode's side panel. Returns whether they have taken the graph's place."""
        return False

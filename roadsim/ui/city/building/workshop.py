"""Build mode at work: it turns strokes and clicks into edits of the draft."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from typing import Any, Final

from roadsim.base.errors import RoadsimError
from roadsim.city.settings import MAX_LINE_NAME, MAX_STREET_NAME, StreetSetting
from roadsim.games.prices import cost_of_lines
from roadsim.mapfile.building.beginnings import Enlargement
from roadsim.mapfile.building.sketches import Sketch, StreetRules
from roadsim.mapfile.building.transit import BusChange, BusName
from roadsim.mapfile.city_map import CityMap
from roadsim.runtime.live.draft import Draft
from roadsim.runtime.storage import own_maps
from roadsim.runtime.storage.map_saving import Saved
from roadsim.ui.city.building.bus_lines import BusLines
from roadsim.ui.city.building.comparing import Comparing
from roadsim.ui.city.building.preview import Preview
from roadsim.ui.city.building.suggesting import Suggesting
from roadsim.ui.city.modes.mode import PlayMode
from roadsim.ui.city.radio import Radio
from roadsim.ui.city.reloading import Reloading
from roadsim.ui.city.state.commands import (
    Build,
    ChooseBus,
    ChooseSuggestion,
    Enlarge,
    Rename,
    RenameBus,
    Tool,
    Verb,
)
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.city.strokes import Stroke, tile_under
from roadsim.ui.kit import theme
from roadsim.ui.kit.geometry import Point
from roadsim.ui.kit.hotspots import Action, Click, Command
from roadsim.ui.kit.map_view import MapView
from roadsim.ui.kit.questions import Prompt
from roadsim.ui.kit.screen import Host

_OF_ONE_CLICK: Final = (Tool.ROUNDABOUT, Tool.BARRIER, Tool.CROSSING, Tool.BUS)


class Workshop:
    def __init__(
        self, window: Host, radio: Radio, reloading: Reloading, view: MapView, mode: PlayMode
    ) -> None:
        self._window, self._radio, self._reloading = window, radio, reloading
        self.preview = Preview(window, view, reloading.lay)
        self.bus_lines = BusLines(window.background)
        self.mode = mode
        self.comparing = Comparing(window.trials, mode.stage.setup)
        self.suggesting = Suggesting(mode.stage.setup)
        self.stroke: Stroke | None = None
        self.edits_under_way = 0
        self._built_at: Point | None = None

    @property
    def adviser(self) -> Comparing | Suggesting:
        """Whose card stands at the foot of the map. They show one at a time."""
        return self.suggesting if self.suggesting.is_shown else self.comparing

    def dismiss(self) -> None:
        self.comparing.dismiss()
        self.suggesting.dismiss()

    @property
    def button(self) -> Click | None:
        """That is pointed at."""
        return self._window.hovered.action if self._window.hovered else None

    @property
    def has_just_built(self) -> bool:
        """With the pointer where it is now."""
        return self._window.pointer == self._built_at

    @property
    def refusal(self) -> str:
        """Why what is pointed at could not be built."""
        if self.bus_lines.sketch:
            return self.bus_lines.refusal
        return self.preview.tried.refusal if self.preview.tried else ""

    def price_of_aim(self, state: ScreenState) -> int | None:
        """What is pointed at would cost so much, where building costs anything."""
        cost_of, tried = self.mode.cost_of, self.preview.tried
        if cost_of is None:
            return None
        if self.bus_lines.sketch:
            lines = (route.line for route in self.bus_lines.routes.values())
            return cost_of_lines(lines) - cost_of_lines(state.running_map.settings.buses)
        if tried and tried.result:
            return cost_of(tried.result[0]) - cost_of(tried.base)
        return None

    def press(self, state: ScreenState, point: Point) -> None:
        self.stroke = Stroke(tile_under(state, point), tile_under(state, point))

    def release(self, state: ScreenState, point: Point) -> Command | None:
        stroke = self.stroke and replace(self.stroke, end=tile_under(state, point))
        self.stroke = None
        return stroke.command(state, self._is_shifted) if stroke else None

    def aim(self, state: ScreenState, point: Point | None) -> None:
        """`point` is the pointer, while it is over the map or dragging."""
        if self.stroke and point:
            self.stroke = replace(self.stroke, end=tile_under(state, point))
        # A preview stays until the real thing takes its place.
        if self.stroke or not self.edits_under_way:
            command = self._aimed_at(state, point)
            sketch = command.sketch if isinstance(command, Build) else None
            self.bus_lines.sketch = sketch if isinstance(sketch, BusChange) else None
            sketch = None if self.bus_lines.sketch else sketch  # a bus changes no scenery
            self.preview.want(sketch and self.mode.vetted(sketch), state.running_map)

    def _aimed_at(self, state: ScreenState, point: Point | None) -> Click | None:
        stroke = self.stroke
        if not stroke and point and state.choices.tool in _OF_ONE_CLICK:
            stroke = Stroke(tile_under(state, point), tile_under(state, point))
        if stroke:
            return stroke.command(state, self._is_shifted)
        return self.button

    def update(self, state: ScreenState, point: Point | None) -> None:
        self.aim(state, point)
        if state.choices.tool:
            self.bus_lines.follow(self.preview.city or state.running_map)
        with self._window.reporting():
            self.suggesting.update(state)

    def do(self, command: Command, state: ScreenState) -> None:
        """`state` is from before the command."""
        match command:
            case Verb.BUILD if not state.choices.tool:
                if state.game_view.replaying:
                    raise RoadsimError("The streets are fixed during a replay.")
                self._reloading.warm_up()
            case Verb.BUILD | Tool():
                self.stroke = None
            case Build(sketch, then=then):
                self._built_at = self._window.pointer
                self._build(sketch, then)
            case Enlarge(way):
                self._build(Enlargement(way))
            case Rename(street):
                rename = partial(self._rename, street)
                prompt = Prompt(self._window, "Street name", street.name, MAX_STREET_NAME, rename)
                self._window.push(prompt)
            case RenameBus(name):
                rename = partial(self._rename_bus, name)
                self._window.push(Prompt(self._window, "Bus line", name, MAX_LINE_NAME, rename))
            case Verb.UNDO:
                self._edit(Draft.undo)
            case Verb.REDO:
                self._edit(Draft.redo)
            case Verb.RESTART_TRAFFIC:
                self._edit(Draft.start_afresh)
            case Verb.SAVE_MAP:
                if state.has_begun and not self.mode.can_save(state.game_view):
                    raise RoadsimError("The map has no changes to save.")
                self.save(lambda: None)
            case Verb.COMPARE:
                self._radio.require_a_game()
                self.comparing.start(state)
                self.suggesting.dismiss()
            case Verb.SUGGEST:
                self._radio.require_a_game()
                self.suggesting.start(state)
                self.comparing.dismiss()
            case ChooseSuggestion(suggestion):
                self._radio.replies.append(self.suggesting.choose(suggestion, state))
            case Verb.DISMISS:
                self.dismiss()

    def save(self, then: Action) -> None:
        def save(draft: Draft) -> tuple[Saved, CityMap]:
            return draft.save(), draft.status.saved

        def tell(answer: Future[tuple[Saved, CityMap]]) -> None:
            (path, why_a_copy), city = answer.result()
            self._reloading.expect(city)
            self._window.background.submit(partial(own_maps.remember, path), lasting=True)
            self._window.notify(f"{why_a_copy} Saved as {path}".lstrip(), theme.GOOD, "save")
            then()

        self._radio.require_a_game()
        self._radio.runner.edit(save, tell)

    @property
    def _is_shifted(self) -> bool:
        return self._window.keys.shift_held or self._window.keys.is_shifted

    def _build(self, sketch: Sketch, then: Command | None = None) -> None:
        sketch, tried = self.mode.vetted(sketch), self.preview.tried
        if tried and tried.result and tried.sketch == sketch:
            sketch = tried
        self._edit(lambda draft: draft.build(sketch), then)

    def _rename(self, street: StreetSetting, name: str) -> None:
        self._build(StreetRules(replace(street, name=" ".join(name.split()))))

    def _rename_bus(self, name: str, to: str) -> None:
        self._build(BusName(name, to), ChooseBus(to))

    def _edit(self, job: Callable[[Draft], None], then: Command | None = None) -> None:
        def hear(answer: Future[Any]) -> None:
            self.edits_under_way -= 1
            answer.result()
            self._radio.replies += [then] if then else []
            self._window.sounds.click()
            self._window.trials.get_ready()

        self._radio.require_a_game()
        self.edits_under_way += 1
        self._radio.runner.edit(job, hear)

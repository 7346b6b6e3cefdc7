"""The city in the window: the view of it, input, and its edits. These outlast a quick load."""

from __future__ import annotations

import time
from dataclasses import replace
from typing import Final

from arcade import MOUSE_BUTTON_LEFT, key

from roadsim.art.ground.scenery import Scenery
from roadsim.base.errors import RoadsimError
from roadsim.games.setup import Setup
from roadsim.mapfile.city_map import CityMap, map_of
from roadsim.mapfile.syntax.problems import Problem
from roadsim.runtime.live.draft import Draft
from roadsim.runtime.live.runner import Runner
from roadsim.runtime.plan import Plan
from roadsim.ui.city import cursor, keys
from roadsim.ui.city.building import bench
from roadsim.ui.city.hud import HudRects
from roadsim.ui.city.layers import markers
from roadsim.ui.city.mouse import Mouse
from roadsim.ui.city.play import Play
from roadsim.ui.city.reloading import Reloading
from roadsim.ui.city.state.commands import Tool
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Point, Rect
from roadsim.ui.kit.hotspots import Action, Command
from roadsim.ui.kit.map_view import MapView
from roadsim.ui.kit.screen import Binding, Host, Screen

_EDIT_WAIT_S: Final = 0.08
_IDLE_S: Final = 0.1  # between frames of a still view, left to the compiler


class CityScreen(Screen):
    def __init__(
        self,
        window: Host,
        runner: Runner,
        setup: Setup,
        city: CityMap,
        scenery: Scenery,
        plan: Plan | None = None,
    ) -> None:
        """The runner need not have begun: until it does, the city can be looked at."""
        super().__init__(window)
        self.view = MapView(window, city, scenery.art, scenery)
        self.camera = Camera(city)
        self.camera.viewport = self.layout.map
        self._reloading = Reloading(window, city, scenery)
        self._start(runner, setup, plan)
        self.play.open_view()
        self.play.relight(is_gradual=False)
        self._report_art()

    def play_on(self, runner: Runner, plan: Plan) -> None:
        """Another game in the same city, with the same view, speed and light."""
        former = self.play.choices
        self.end_game()
        self._start(runner, plan.setup, plan)
        self.play.choices = replace(self.play.choices, speed=former.speed, light=former.light)
        self.play.relight(is_gradual=False)

    def _start(self, runner: Runner, setup: Setup, plan: Plan | None) -> None:
        self.runner, self._mouse, self._is_edit_slow = runner, Mouse(), False
        self.play = Play(self.window, self.view, self.camera, self._reloading, runner, setup, plan)
        self.runs_behind_menu = self.play.mode.runs_behind_menu
        self._abandoned: CityMap | None = None
        self.play.mode.set_out()

    def end_game(self) -> None:
        self.play.workshop.dismiss()
        self.play.mode.end()
        super().end_game()

    @property
    def city(self) -> CityMap:
        return map_of(self.view.city)

    @property
    def saved_city(self) -> CityMap:
        draft = self.play.game_view.draft
        return draft.saved if draft else self.city

    @property
    def has_unsaved_map(self) -> bool:
        draft = self.play.game_view.draft
        return draft is not None and draft.is_unsaved and draft.city is not self._abandoned

    def save_map(self, then: Action) -> None:
        self.play.workshop.save(then)

    def abandon_map(self) -> None:
        draft = self.play.game_view.draft
        self._abandoned = draft.city if draft else None
        self.play.radio.runner.edit(Draft.abandon)

    @property
    def setup(self) -> Setup:
        return self.play.mode.stage.setup

    @property
    def listed_controls(self) -> tuple[Binding, ...]:
        if self.play.choices.tool:
            return keys.BUILDING_CONTROLS
        return *self.play.mode.controls, *keys.CONTROLS

    @property
    def layout(self) -> HudRects:
        return HudRects.of(self.window.surface.rect)

    @property
    def state(self) -> ScreenState:
        return self.play.state

    # Each frame

    def collect(self) -> None:
        play = self.play
        try:
            updates = list(play.radio.runner.collect())
        except RoadsimError as error:
            self.window.give_up(error)
            return
        for update in updates:
            is_new = update.game_view.frame is not play.game_view.frame
            heard = play.take_view(update)
            self._show_any_edit()
            play.tell(heard, is_new)
        self._show_any_edit()
        play.do_replies()

    def update(self, dt_s: float) -> None:
        window, play, is_top = self.window, self.play, self.window.top is self
        self.camera.viewport = self.layout.map
        if not window.dragging:
            self._mouse.let_go()
            play.workshop.stroke = None
        state, view = self.state, self.camera.visible_m
        play.navigator.update(dt_s, state, is_top)
        play.hud.overlays.update(state)
        play.workshop.update(state, self._pointer_on_map)
        if play.has_begun:
            self._follow_edits(dt_s)
            if is_top:
                self._await_edit()
            play.advance(dt_s, self._pointer_on_map, window.top is self)
        elif is_top and view == self.camera.visible_m and not window.dragging:
            play.radio.runner.wait(_IDLE_S)

    def draw(self, canvas: Canvas) -> None:
        window, layout, state = self.window, self.layout, self.state
        hud, workshop = self.play.hud, self.play.workshop
        self.camera.viewport = layout.map
        if any(screen.hides_hud for screen in window.screens):
            hud.draw_bare_city(canvas, state)
            return
        with canvas.clipped(layout.map):
            hud.draw_map(canvas, state, window.top is self)
            if window.dragging and (box := self._mouse.box):
                markers.draw_box(canvas, box)
            if pointer := self._pointer_on_map:
                if not state.choices.is_rewinding:
                    cursor.draw_place(canvas, pointer, state)
                if state.choices.tool:
                    bench.draw_cursor(canvas, pointer, state, workshop)
                else:
                    cursor.draw_cursor(canvas, pointer, state, window.keys.shift_held)
        hud.draw_panels(canvas, state, layout)
        if window.pointer and window.top is self and not self._pointer_on_map:
            bench.draw_tip(canvas, window.pointer, state, workshop)

    def notice_area(self, canvas: Canvas) -> Rect:
        return self.play.hud.notice_area

    # Input

    @property
    def _pointer_on_map(self) -> Point | None:
        window, pointer = self.window, self.window.pointer
        if window.top is not self or pointer is None or self._mouse.is_dragging:
            return None
        is_on_map = window.hovered is None and self.camera.viewport.contains(*pointer)
        return pointer if is_on_map or self.play.workshop.stroke else None

    def do(self, command: Command | None) -> None:
        self.play.do(command, self._pointer_on_map)

    def on_key(self, symbol: int, modifiers: int) -> None:
        choices, workshop = self.play.choices, self.play.workshop
        if symbol == key.ESCAPE and workshop.stroke:
            workshop.stroke = None
        else:
            has_advice = bool(choices.tool) and workshop.adviser.is_shown
            self.do(keys.command_for(symbol, choices, has_advice))

    def on_shortcut(self, symbol: int) -> None:
        self.do(keys.shortcut_for(symbol, self.window.keys.is_shifted, self.play.choices))

    def on_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        self.play.workshop.stroke = None
        if self.play.choices.tool not in (None, Tool.SELECT) and button == MOUSE_BUTTON_LEFT:
            self._mouse.let_go()
            self.play.workshop.press(self.state, (x, y))
        else:
            self._mouse.press(self.state, (x, y), button, bool(modifiers & key.MOD_SHIFT))

    def on_drag(self, x: float, y: float, dx: float, dy: float) -> None:
        self.do(self._mouse.drag((x, y)))
        self.play.workshop.aim(self.state, self._pointer_on_map)

    def on_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        self.do(self._mouse.release(self.state, bool(modifiers & key.MOD_SHIFT)))
        self.do(self.play.workshop.release(self.state, (x, y)))

    def on_scroll(self, x: float, y: float, amount: float) -> None:
        navigator, side_panel = self.play.navigator, self.play.hud.side_panel
        if self.layout.map.contains(x, y):
            navigator.zoom(amount, (x, y))
        elif side_panel.minimap.camera.viewport.contains(x, y):
            navigator.zoom(amount)
        else:
            side_panel.scroll_cards(amount)

    # Changes of map and art

    def warn_of(self, warnings: list[Problem]) -> None:
        """Mark a map's warnings for a while, and say the first."""
        self.play.hud.mark(warnings, self.window.time_s)
        if warnings:
            first, more = warnings[0], len(warnings) - 1
            place = f"Line {first.line}, column {first.column}: " if first.line else ""
            rest = f" (and {more:,} more: roadsim check lists them)" if more else ""
            self.window.notify(place + first.message + rest, theme.ACCENT, "map warning")

    def _follow_edits(self, dt_s: float) -> None:
        view = self.play.game_view
        self._reloading.update(dt_s, map_of(view.frame.city), view.span.is_past)
        self._show_any_edit()

    def _await_edit(self) -> None:
        """Frames of the old city would only slow the new one. Each edit holds up one at most."""
        runner, until_s = self.play.radio.runner, time.monotonic() + _EDIT_WAIT_S
        while thread := runner if self.play.workshop.edits_under_way else self._reloading.awaited:
            if self._is_edit_slow or (left_s := until_s - time.monotonic()) <= 0:
                self._is_edit_slow = True
                return
            thread.wait(left_s)
            self.window.collect()
            self._follow_edits(0)
        self._is_edit_slow = False

    def _show_any_edit(self) -> None:
        if (edit := self._reloading.take_edit()) is None:
            return
        has_new_map = edit.city is not self.city
        self.view.set_city(edit.city, edit.scenery)
        self.camera.set_city(edit.city)
        self.play.move_by(edit.offset)
        if edit.has_new_art:
            self.window.notify("Reloaded the tiles and the palette", theme.GOOD, "reload")
            self._report_art()
        if has_new_map and edit.is_from_file and edit.city.source:
            self.window.notify(f"Reloaded {edit.city.source.name}", theme.GOOD, "reload")
            self.warn_of(edit.warnings)

    def _report_art(self) -> None:
        for warning in self.view.art.warnings:
            self.window.notify(warning, theme.ACCENT)

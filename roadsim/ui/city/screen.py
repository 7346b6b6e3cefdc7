"""The city screen. It shows what the world's thread publishes, and does what its parts return."""

from __future__ import annotations

import time
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from typing import Final

from arcade import MOUSE_BUTTON_LEFT, key

from roadsim.art.ground.scenery import Scenery
from roadsim.base.errors import RoadsimError
from roadsim.city.grid import TILE_M
from roadsim.games.puzzles.puzzle import Puzzle
from roadsim.games.setup import Mode, Setup
from roadsim.mapfile.city_map import CityMap, map_of
from roadsim.mapfile.syntax.problems import Problem
from roadsim.runtime.live.draft import Draft
from roadsim.runtime.live.game_view import GameView, Interest
from roadsim.runtime.live.runner import Runner, Update
from roadsim.runtime.storage.saves import quick_save_path, write_save
from roadsim.sim.events import EventKind
from roadsim.sim.frame import Frame
from roadsim.ui.city import audio, cursor, keys
from roadsim.ui.city.building import bench, solving
from roadsim.ui.city.building.workshop import Workshop
from roadsim.ui.city.dispatch import call_list
from roadsim.ui.city.dispatch.report import SHIFT_CONTROLS, Reporting
from roadsim.ui.city.hud import Hud, HudRects
from roadsim.ui.city.incidents import FreeCalls
from roadsim.ui.city.layers import markers
from roadsim.ui.city.mouse import Mouse, click_at, look_at, send_to
from roadsim.ui.city.navigator import Navigator
from roadsim.ui.city.panels import inspector, person_card
from roadsim.ui.city.panels.rewind import Rewinder
from roadsim.ui.city.radio import Radio, Say, Sent
from roadsim.ui.city.reloading import Reloading
from roadsim.ui.city.state.choices import PlayerChoices
from roadsim.ui.city.state.commands import CallUnit, Deploy, Inspect, Select, Tool, Verb, Visit
from roadsim.ui.city.state.roster import Roster
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Point, Rect
from roadsim.ui.kit.hotspots import Action, Command
from roadsim.ui.kit.map_view import MapView
from roadsim.ui.kit.minimap import MinimapClick
from roadsim.ui.kit.screen import Host, Screen

_DOUBLE_TAP_S: Final = 0.45
_EDIT_WAIT_S: Final = 0.08
_IDLE_S: Final = 0.1  # between frames of a still view, left to the compiler


class CityScreen(Screen):
    def __init__(
        self, window: Host, runner: Runner, setup: Setup, city: CityMap, scenery: Scenery
    ) -> None:
        """The runner need not have begun: until it does, the city can be looked at."""
        super().__init__(window)
        self.view = MapView(window, city, scenery.art, scenery)
        self.camera = Camera(city)
        self.camera.viewport = self.layout.map
        self.choices = PlayerChoices()
        self._reloading = Reloading(window, city, scenery)
        self._opening_view: object = None
        self.play(runner, setup)
        self.navigator.open_view(self.state)
        self._opening_view = self.camera.visible_m
        self._report_art()

    def play(self, runner: Runner, setup: Setup) -> None:
        """Set up all that belongs to one game, and not to the city or the view of it."""
        self.end_game()
        window, self.runner, self._setup = self.window, runner, setup
        self.choices = PlayerChoices(speed=self.choices.speed, light=self.choices.light)
        self.navigator = Navigator(window, self.camera)
        self.camera.covered_w = (call_list.WIDTH + call_list.MARGIN) * (setup.mode is Mode.DISPATCH)
        self._mouse, self._radio, self._reporting = Mouse(), Radio(runner), Reporting(window, setup)
        self._rewinder, self.free_calls = Rewinder(self._radio), FreeCalls(runner, setup.seed)
        self.workshop = Workshop(window, self._radio, self._reloading, self.view, setup)
        self.hud = Hud(window.surface, self.view, self.workshop, window.time_s)
        self._abandoned: CityMap | None = None
        self._game_view = GameView(Frame(self.city))
        self._roster, self._interest = Roster(self._game_view.frame), Interest()
        self._has_begun = self._is_edit_slow = False
        self._last_call = 0, 0.0
        self.controls, self.runs_behind_menu = keys.CONTROLS, True
        self._reloading.follow(runner)
        self._relight(is_gradual=False)

    def start_building(self, puzzle: Puzzle | None) -> None:
        self.do(Verb.BUILD)
        self._opening_view = None
        if puzzle:
            self.workshop.set_puzzle(puzzle)
            self.navigator.fit_below(solving.CARD_H)
        elif not self.city.has_roads:
            self.camera.fit()
            self.do(Tool.ROAD)

    def end_game(self) -> None:
        if self.runner:
            self.workshop.dismiss()
        super().end_game()

    @property
    def city(self) -> CityMap:
        return map_of(self.view.city)

    @property
    def saved_city(self) -> CityMap:
        return self._game_view.draft.saved if self._game_view.draft else self.city

    @property
    def has_unsaved_map(self) -> bool:
        draft = self._game_view.draft
        return draft is not None and draft.is_unsaved and draft.city is not self._abandoned

    def save_map(self, then: Action) -> None:
        self.workshop.save(then)

    def abandon_map(self) -> None:
        self._abandoned = self._game_view.draft.city if self._game_view.draft else None
        self._radio.runner.edit(Draft.abandon)

    @property
    def setup(self) -> Setup:
        return self._setup

    @property
    def layout(self) -> HudRects:
        return HudRects.of(self.window.surface.rect)

    @property
    def state(self) -> ScreenState:
        view = self._game_view
        free_calls = None if self.choices.tool else self.free_calls.standing_in(view.frame)
        return ScreenState(
            view,
            self._roster,
            self.choices,
            self.camera,
            self.city,
            self._reloading.problems,
            self.navigator.following,
            self.view.daylight,
            self.window.sounds.muted,
            self._has_begun,
            self.window.time_s,
            view.shift or free_calls,
        )

    # Each frame

    def collect(self) -> None:
        try:
            updates = list(self._radio.runner.collect())
        except RoadsimError as error:
            self.window.give_up(error)
            return
        for update in updates:
            self._hear(update)
        self._show_any_edit()
        self._do_replies()

    def update(self, dt_s: float) -> None:
        window, runner, is_top = self.window, self._radio.runner, self.window.top is self
        self.camera.viewport = self.layout.map
        if not window.dragging:
            self._mouse.let_go()
            self.workshop.stroke = None
        state, view = self.state, self.camera.visible_m
        self.navigator.update(dt_s, state, is_top)
        self.hud.overlays.update(state)
        self.workshop.update(state, self._pointer_on_map)
        if not self._has_begun:
            if is_top and view == self.camera.visible_m and not window.dragging:
                runner.wait(_IDLE_S)
            return
        self._follow_edits(dt_s)
        if is_top:
            self._await_edit()
        self._watch()
        self.free_calls.update(state)
        self.hud.side_panel.troubles.update(state, runner, window.background)
        if not self.choices.paused and not self._rewinder.is_seeking:
            runner.advance(dt_s, self.choices.speed)
            window.siren_loudness = audio.siren_loudness(self.camera, self._roster)
        if is_top:
            self._reporting.show_once()

    def draw(self, canvas: Canvas) -> None:
        window, layout, state = self.window, self.layout, self.state
        self.camera.viewport = layout.map
        if any(screen.hides_hud for screen in window.screens):
            self.hud.draw_bare_city(canvas, state)
            return
        with canvas.clipped(layout.map):
            self.hud.draw_map(canvas, state, window.top is self)
            if window.dragging and (box := self._mouse.box):
                markers.draw_box(canvas, box)
            if pointer := self._pointer_on_map:
                if not self.choices.is_rewinding:
                    cursor.draw_place(canvas, pointer, state)
                if self.choices.tool:
                    bench.draw_cursor(canvas, pointer, state, self.workshop)
                else:
                    cursor.draw_cursor(canvas, pointer, state, window.keys.shift_held)
        self.hud.draw_panels(canvas, state, layout)
        if window.pointer and window.top is self and not self._pointer_on_map:
            bench.draw_tip(canvas, window.pointer, window.hovered, self.workshop)

    def notice_area(self, canvas: Canvas) -> Rect:
        return self.hud.notice_area

    def _hear(self, update: Update) -> None:
        window, frame = self.window, update.game_view.frame
        is_new = frame is not self._game_view.frame
        was, now = self._game_view.span, update.game_view.span
        if now.last_step < was.last_step:
            self.hud.forget_after(frame.time_s)
            self.free_calls.incidents.forget_after(frame.time_s)
        update = self.free_calls.added_to(update, self.choices.tool is not None)
        has_caught_up, is_live = was.is_past and not now.is_past, not (was.is_past or now.is_past)
        if has_caught_up and self.choices.is_rewinding and not self.choices.paused:
            self.choices = self.choices.after(Verb.REWIND, frame)
        if is_new and is_live:
            self._say_farewell(update.game_view)
        self._game_view = update.game_view
        if (report := self.state.walk) and report.walk is None:
            self.choices = replace(self.choices, person=None)
        if is_new:
            self._roster, self.choices = Roster(frame), self.choices.without_the_gone(frame)
            self._relight(is_gradual=self._has_begun)
        if not self._has_begun:
            self._begin()
        for reply in update.replies:
            with window.reporting():
                reply()
        self._show_any_edit()
        if (is_new and not now.is_past) or update.events or update.news:
            self.hud.hear(self.state, update)
        self._reporting.hear(update.game_view)
        audio.play_news(window.sounds, self.camera, update)
        for event in update.events:
            if event.kind == EventKind.SHORTFALL:
                window.notify(f"{event}.", theme.ACCENT, "shortfall")
        for warning in update.warnings:
            window.notify(warning, theme.ACCENT)

    def _say_farewell(self, view: GameView) -> None:
        state = self.state
        if words := inspector.farewell(state, view.frame) or person_card.farewell(state, view):
            self.window.notify(words, theme.GOOD, "trip")

    def _begin(self) -> None:
        self._has_begun = True
        self.hud.begin(self.window.time_s)
        self.window.background.get_ready()
        if recorder := self.window.options.recorder:
            self._radio.runner.record(recorder)
        if self.camera.visible_m == self._opening_view:
            self.navigator.open_view(self.state)
            if self._game_view.shift and not self._game_view.frame.steps:
                self.navigator.widen_view()
        self._opening_view = None
        if self._game_view.shift:
            self.controls, self.runs_behind_menu = (*SHIFT_CONTROLS, *keys.CONTROLS), False

    def _watch(self) -> None:
        carded = self._game_view.frame.units[self.hud.side_panel.slots_shown]
        choices, target = self.choices, self.hud.overlays.field_target
        pointer = self._pointer_on_map if choices.tactic else None
        click = click_at(self.state, pointer, MOUSE_BUTTON_LEFT, shift=False) if pointer else None
        aim = (click.tactic.value, click.tile) if isinstance(click, Deploy) else None
        police = *carded, *choices.selected
        person = choices.person or (self.navigator.following or Inspect()).person
        interest = Interest(
            police, target, choices.inspected, choices.place, choices.selected, aim, person
        )
        if interest != self._interest:
            self._interest = interest
            self._radio.runner.watch(interest)

    def _relight(self, is_gradual: bool) -> None:
        self.view.set_daylight(self.choices.daylight(self._game_view.frame), is_gradual)

    # Input

    @property
    def _pointer_on_map(self) -> Point | None:
        window, pointer = self.window, self.window.pointer
        if window.top is not self or pointer is None or self._mouse.is_dragging:
            return None
        is_on_map = window.hovered is None and self.camera.viewport.contains(*pointer)
        return pointer if is_on_map or self.workshop.stroke else None

    def on_key(self, symbol: int, modifiers: int) -> None:
        if symbol == key.ESCAPE and self.workshop.stroke:
            self.workshop.stroke = None
        else:
            has_advice = bool(self.choices.tool) and self.workshop.adviser.is_shown
            self.do(keys.command_for(symbol, self.choices, has_advice))

    def on_shortcut(self, symbol: int) -> None:
        self.do(keys.shortcut_for(symbol, self.window.keys.is_shifted, self.choices))

    def on_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        self.workshop.stroke = None
        if self.choices.tool not in (None, Tool.SELECT) and button == MOUSE_BUTTON_LEFT:
            self._mouse.let_go()
            self.workshop.press(self.state, (x, y))
        else:
            self._mouse.press(self.state, (x, y), button, bool(modifiers & key.MOD_SHIFT))

    def on_drag(self, x: float, y: float, dx: float, dy: float) -> None:
        self.do(self._mouse.drag((x, y)))
        self.workshop.aim(self.state, self._pointer_on_map)

    def on_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        self.do(self._mouse.release(self.state, bool(modifiers & key.MOD_SHIFT)))
        self.do(self.workshop.release(self.state, (x, y)))

    def on_scroll(self, x: float, y: float, amount: float) -> None:
        if self.layout.map.contains(x, y):
            self.navigator.zoom(amount, (x, y))
        elif self.hud.side_panel.minimap.camera.viewport.contains(x, y):
            self.navigator.zoom(amount)
        else:
            self.hud.side_panel.scroll_cards(amount)

    # Commands

    def do(self, command: Command | None) -> None:
        """Each part takes the commands that concern it. Those that may refuse one come first."""
        if command is None:
            return
        window, state = self.window, self.state
        self.workshop.do(command, state)
        self._rewinder.do(command, state)
        self.choices = self.choices.after(command, state.frame)
        self.navigator.do(command, state)
        self._radio.transmit(command, state, window.keys.is_shifted)
        match command:
            case Select():
                window.sounds.click()
            case CallUnit(number):
                self._call_unit(number)
            case MinimapClick(place_m, is_right=True):
                self.do(send_to(state, place_m, window.keys.is_shifted))
            case Visit(place_m, color) if color:
                self.hud.pings.add(place_m, color, state.now_s)
            case Sent():
                self._acknowledge(command)
            case Say(words, topic):
                window.notify(words, topic=topic)
            case Verb.LATEST_EVENT:
                lines = self.hud.side_panel.feed.lines
                self.do(lines[-1].visit if lines else Say("Nothing has happened yet.", "event"))
            case Verb.TROUBLE:
                self.do(self.hud.side_panel.troubles.next_visit(state.now_s))
            case Verb.DAYLIGHT:
                self._relight(is_gradual=False)
                if self.city.settings.clock_s is not None:
                    light = self.choices.light
                    words = f"stays at {light.value}" if light else "follows the clock"
                    window.notify(f"The light {words}.", topic="light")
            case Verb.LOOK if pointer := self._pointer_on_map:
                self.do(look_at(state, pointer))
            case Verb.LOOK if not self.choices.tool:
                self.choices = self.choices.inspecting()
            case Verb.BUILD:
                self.controls = keys.BUILDING_CONTROLS if self.choices.tool else keys.CONTROLS
            case Verb.REPORT:
                self._reporting.show()
            case Verb.MUTE:
                window.sounds.muted = not window.sounds.muted
            case Verb.SAVE:
                self.quick_save()
            case Verb.LOAD:
                window.quick_load()
            case Verb.HELP:
                window.open_help()
            case Verb.MENU:
                window.open_menu()
        self._do_replies()

    def quick_save(self) -> None:
        self._radio.require_a_game()
        window, path = self.window, quick_save_path()
        snapshot = self._radio.runner.snapshot()

        def tell(saved: Future[None]) -> None:
            saved.result()
            window.notify("Saved. F9 brings this moment back.", theme.GOOD, "save")

        write = partial(window.background.elsewhere, write_save, path.absolute())
        window.background.submit(lambda: write(snapshot.result()), tell, lasting=True)

    def _do_replies(self) -> None:
        while self._radio.replies:
            with self.window.reporting():
                self.do(self._radio.replies.pop(0))

    def _call_unit(self, number: int) -> None:
        """Select a police car by its number. Twice in a row also goes to it."""
        state, slots = self.state, self._roster.slots
        unit = slots[number - 1] if number <= len(slots) else None
        if unit is None:
            self._radio.require_a_game()
            status = "is being replaced" if number <= len(slots) else "does not exist here"
            self.do(Say(f"Police {number} {status}.", "unit"))
            return
        (last, last_s), self._last_call = self._last_call, (number, state.now_s)
        self.hud.side_panel.reveal_card(number)
        if last == number and state.now_s - last_s < _DOUBLE_TAP_S:
            self.do(Visit(state.place_of(unit.car)))
        elif unit.id in state.frame.police_ids:
            self.choices = self.choices.picking(unit.id, self.window.keys.is_shifted)
        else:
            self.do(Inspect(unit.id))

    def _acknowledge(self, sent: Sent) -> None:
        now_s = self.window.time_s
        if not sent.cars:
            self.hud.pings.add(sent.place_m, theme.DANGER, now_s, "close")
            self.choices = replace(self.choices, waypoints=self.choices.waypoints[:-1])
            raise RoadsimError("No route: no road leads there.")
        self.hud.pings.add(sent.place_m, theme.WHITE, now_s)
        self.choices = replace(self.choices, last_sent=sent.cars[0])
        self.hud.side_panel.reveal_card(self._roster.number_of(sent.cars[0]) or 1)
        self.window.sounds.click()

    # Changes of map and art

    def warn_of(self, warnings: list[Problem]) -> None:
        """Mark a map's warnings for a while, and say the first."""
        self.hud.mark(warnings, self.window.time_s)
        if warnings:
            first, more = warnings[0], len(warnings) - 1
            place = f"Line {first.line}, column {first.column}: " if first.line else ""
            rest = f" (and {more:,} more: roadsim check lists them)" if more else ""
            self.window.notify(place + first.message + rest, theme.ACCENT, "map warning")

    def _follow_edits(self, dt_s: float) -> None:
        self._reloading.update(dt_s, self.state.running_map, self._game_view.span.is_past)
        self._show_any_edit()

    def _await_edit(self) -> None:
        """Frames of the old city would only slow the new one. Each edit holds up one at most."""
        runner, until_s = self._radio.runner, time.monotonic() + _EDIT_WAIT_S
        while thread := runner if self.workshop.edits_under_way else self._reloading.awaited:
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
        has_new_map, (east, south) = edit.city is not self.city, edit.offset
        self.view.set_city(edit.city, edit.scenery)
        self.camera.set_city(edit.city)
        self.navigator.move_by(east * TILE_M, south * TILE_M)
        self.hud.move_by(east * TILE_M, south * TILE_M)
        self.free_calls.incidents.move_by(east * TILE_M, south * TILE_M)
        if place := self.choices.place:
            self.choices = replace(self.choices, place=(place[0] + east, place[1] + south))
        if stop := self.choices.stop:
            moved_m = stop[0] + east * TILE_M, stop[1] + south * TILE_M
            self.choices = replace(self.choices, stop=moved_m)
        if edit.has_new_art:
            self.window.notify("Reloaded the tiles and the palette", theme.GOOD, "reload")
            self._report_art()
        if has_new_map and edit.is_from_file and edit.city.source:
            self.window.notify(f"Reloaded {edit.city.source.name}", theme.GOOD, "reload")
            self.warn_of(edit.warnings)

    def _report_art(self) -> None:
        for warning in self.view.art.warnings:
            self.window.notify(warning, theme.ACCENT)

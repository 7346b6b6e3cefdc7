"""One game on the city screen. It hears the world's thread, and does the commands."""

from __future__ import annotations

from dataclasses import replace
from typing import Final

from arcade import MOUSE_BUTTON_LEFT

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import TILE_M, Tile
from roadsim.games.setup import Mode, Setup
from roadsim.mapfile.city_map import map_of
from roadsim.runtime.live.game_view import GameView, Interest
from roadsim.runtime.live.runner import Runner, Update
from roadsim.runtime.plan import Plan
from roadsim.runtime.storage.saves import quick_save_path
from roadsim.sim.events import EventKind
from roadsim.sim.frame import Frame
from roadsim.ui.city import audio
from roadsim.ui.city.building.workshop import Workshop
from roadsim.ui.city.hud import Hud
from roadsim.ui.city.modes.free_play import FreePlay
from roadsim.ui.city.modes.growing import Growing
from roadsim.ui.city.modes.mode import PlayMode, Stage
from roadsim.ui.city.modes.shift import OnShift
from roadsim.ui.city.modes.solving import Solving
from roadsim.ui.city.mouse import click_at, look_at, send_to
from roadsim.ui.city.navigator import Navigator
from roadsim.ui.city.panels import inspector, person_card
from roadsim.ui.city.panels.rewind import Rewinder
from roadsim.ui.city.radio import Radio, Say, Sent
from roadsim.ui.city.reloading import Reloading
from roadsim.ui.city.state.choices import PlayerChoices
from roadsim.ui.city.state.commands import CallUnit, Deploy, Inspect, Select, Verb, Visit
from roadsim.ui.city.state.roster import Roster
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.geometry import Point
from roadsim.ui.kit.hotspots import Command
from roadsim.ui.kit.map_view import MapView
from roadsim.ui.kit.minimap import MinimapClick
from roadsim.ui.kit.screen import Host

_DOUBLE_TAP_S: Final = 0.45


def _mode_on(stage: Stage, plan: Plan | None) -> PlayMode:
    if stage.setup.mode is not Mode.SANDBOX:
        return {Mode.DISPATCH: OnShift, Mode.GROW: Growing}[stage.setup.mode](stage)
    if plan is None:
        return PlayMode(stage)
    return Solving(stage, plan.puzzle) if plan.puzzle else FreePlay(stage, plan)


class Play:
    def __init__(
        self,
        window: Host,
        view: MapView,
        camera: Camera,
        reloading: Reloading,
        runner: Runner,
        setup: Setup,
        plan: Plan | None,
    ) -> None:
        """A game that was made in code has no plan."""
        self._window, self._view, self._camera, self._reloading = window, view, camera, reloading
        self.radio = Radio(runner)
        self.choices, self.navigator = PlayerChoices(), Navigator(window, camera)
        self.mode = _mode_on(Stage(window, setup, self.radio, self.navigator, self.do), plan)
        self.workshop = Workshop(window, self.radio, reloading, view, self.mode)
        self.hud = Hud(window.surface, view, self.workshop, window.time_s)
        self.game_view = GameView(Frame(view.city))
        self.has_begun = False
        self._rewinder = Rewinder(self.radio)
        self._roster, self._interest = Roster(self.game_view.frame), Interest()
        self._last_call = 0, 0.0
        self._opening_view: object = None
        camera.covered_w = self.mode.covered_w
        reloading.follow(runner)

    @property
    def state(self) -> ScreenState:
        return ScreenState(
            self.game_view,
            self._roster,
            self.choices,
            self._camera,
            map_of(self._view.city),
            self._reloading.problems,
            self.navigator.following,
            self._view.daylight,
            self._window.sounds.muted,
            self.has_begun,
            self._window.time_s,
            self.mode.standing(self.game_view, self.choices),
        )

    def open_view(self) -> None:
        """It is framed again when the traffic begins, unless it has been moved by then."""
        self.mode.frame_view(self.state)
        self._opening_view = self._camera.visible_m

    def relight(self, is_gradual: bool) -> None:
        self._view.set_daylight(self.choices.daylight(self.game_view.frame), is_gradual)

    def move_by(self, offset: Tile) -> None:
        """Keep to the same streets, which an edit has moved."""
        self.choices = self.choices.moved_by(*offset)
        for part in (self.navigator, self.hud, self.mode):
            part.move_by(offset[0] * TILE_M, offset[1] * TILE_M)

    # From the world

    def take_view(self, update: Update) -> Update:
        """Returns the update, with the mode's news."""
        view, frame = update.game_view, update.game_view.frame
        is_new, was, now = frame is not self.game_view.frame, self.game_view.span, view.span
        if (time_s := update.went_back_to_s) is not None:
            self.hud.forget_after(time_s)
            self.mode.forget_after(time_s)
        update = self.mode.hear(update, self.choices)
        has_caught_up, is_live = was.is_past and not now.is_past, not (was.is_past or now.is_past)
        if has_caught_up and self.choices.is_rewinding and not self.choices.paused:
            self.choices = self.choices.after(Verb.REWIND, frame)
        if is_new and is_live:
            self._say_farewell(view)
        self.game_view = view
        if (report := self.state.walk) and report.walk is None:
            self.choices = replace(self.choices, person=None)
        if is_new:
            self._roster, self.choices = Roster(frame), self.choices.without_the_gone(frame)
            self.relight(is_gradual=self.has_begun)
        if not self.has_begun:
            self._begin()
        for reply in update.replies:
            with self._window.reporting():
                reply()
        return update

    def tell(self, update: Update, is_new: bool) -> None:
        """What has happened, in the panels, in notices and in sounds."""
        window = self._window
        if (is_new and not update.game_view.span.is_past) or update.events or update.news:
            self.hud.hear(self.state, update)
        audio.play_news(window.sounds, self._camera, update)
        for event in update.events:
            if event.kind == EventKind.SHORTFALL:
                window.notify(f"{event}.", theme.ACCENT, "shortfall")
        for warning in update.warnings:
            window.notify(warning, theme.ACCENT)

    def _say_farewell(self, view: GameView) -> None:
        state = self.state
        if words := inspector.farewell(state, view.frame) or person_card.farewell(state, view):
            self._window.notify(words, theme.GOOD, "trip")

    def _begin(self) -> None:
        self.has_begun = True
        self.hud.begin(self._window.time_s)
        self._window.background.get_ready()
        if recorder := self._window.options.recorder:
            self.radio.runner.record(recorder)
        if self._camera.visible_m == self._opening_view:
            self.mode.frame_view(self.state)
        self.mode.begin(self.state)

    # To the world

    def advance(self, dt_s: float, pointer: Point | None, is_top: bool) -> None:
        """`pointer` is None unless it is on the map."""
        window, runner, state = self._window, self.radio.runner, self.state
        if (interest := self._interest_in(state, pointer)) != self._interest:
            self._interest = interest
            runner.watch(interest)
        self.hud.side_panel.troubles.update(state, runner, window.background)
        if not self.choices.paused and not self._rewinder.is_seeking:
            runner.advance(dt_s, self.choices.speed)
            window.siren_loudness = audio.siren_loudness(self._camera, self._roster)
        self.mode.update(state, is_top)

    def _interest_in(self, state: ScreenState, pointer: Point | None) -> Interest:
        choices, target = self.choices, self.hud.overlays.field_target
        police = *state.frame.units[self.hud.side_panel.slots_shown], *choices.selected
        click = choices.tactic and pointer and click_at(state, pointer, MOUSE_BUTTON_LEFT, False)
        aim = (click.tactic.value, click.tile) if isinstance(click, Deploy) else None
        person = choices.person or (self.navigator.following or Inspect()).person
        return Interest(
            police, target, choices.inspected, choices.place, choices.selected, aim, person
        )

    # Commands

    def do(self, given: Command | None, pointer: Point | None = None) -> None:
        """Each part takes the commands that concern it. Those that may refuse one come first."""
        window, state = self._window, self.state
        if given is None or (command := self.mode.passed_on(given, state)) is None:
            return
        self.workshop.do(command, state)
        self._rewinder.do(command, state)
        self.choices = self.choices.after(command, state.frame)
        self.navigator.do(command, state)
        self.radio.transmit(command, state, window.keys.is_shifted)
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
                self.relight(is_gradual=False)
                if state.city.settings.clock_s is not None:
                    light = self.choices.light
                    words = f"stays at {light.value}" if light else "follows the clock"
                    window.notify(f"The light {words}.", topic="light")
            case Verb.LOOK if pointer:
                self.do(look_at(state, pointer))
            case Verb.LOOK if not self.choices.tool:
                self.choices = self.choices.inspecting()
            case Verb.MUTE:
                window.sounds.muted = not window.sounds.muted
            case Verb.SAVE:
                self.radio.save(window.background, quick_save_path(), self._say_saved)
            case Verb.LOAD:
                window.quick_load()
            case Verb.HELP:
                window.open_help()
            case Verb.MENU:
                window.open_menu()
        self.do_replies()

    def do_replies(self) -> None:
        while self.radio.replies:
            with self._window.reporting():
                self.do(self.radio.replies.pop(0))

    def _say_saved(self) -> None:
        self._window.notify("Saved. F9 brings this moment back.", theme.GOOD, "save")

    def _call_unit(self, number: int) -> None:
        """Select a police car by its number. Twice in a row also goes to it."""
        state, slots = self.state, self._roster.slots
        unit = slots[number - 1] if number <= len(slots) else None
        if unit is None:
            self.radio.require_a_game()
            status = "is being replaced" if number <= len(slots) else "does not exist here"
            self.do(Say(f"Police {number} {status}.", "unit"))
            return
        (last, last_s), self._last_call = self._last_call, (number, state.now_s)
        self.hud.side_panel.reveal_card(number)
        if last == number and state.now_s - last_s < _DOUBLE_TAP_S:
            self.do(Visit(state.place_of(unit.car)))
        elif unit.id in state.frame.police_ids:
            self.choices = self.choices.picking(unit.id, self._window.keys.is_shifted)
        else:
            self.do(Inspect(unit.id))

    def _acknowledge(self, sent: Sent) -> None:
        now_s = self._window.time_s
        if not sent.cars:
            self.hud.pings.add(sent.place_m, theme.DANGER, now_s, "close")
            self.choices = replace(self.choices, waypoints=self.choices.waypoints[:-1])
            raise RoadsimError("No route: no road leads there.")
        self.hud.pings.add(sent.place_m, theme.WHITE, now_s)
        self.choices = replace(self.choices, last_sent=sent.cars[0])
        self.hud.side_panel.reveal_card(self._roster.number_of(sent.cars[0]) or 1)
        self._window.sounds.click()

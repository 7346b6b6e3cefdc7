"""The city screen. It owns the parts, routes input to them, and steps the game."""

from __future__ import annotations

from typing import Final

from arcade import key

from roadsim.art.ground import Ground
from roadsim.art.scene import Scene
from roadsim.art.tileset import TileSet
from roadsim.games.setup import Setup
from roadsim.mapfile.city import City
from roadsim.runtime.game import Game
from roadsim.runtime.saves import quick_save_path
from roadsim.sim.events import EventKind
from roadsim.sim.frame import Car
from roadsim.sim.orders import Order
from roadsim.sim.world import World
from roadsim.ui.city import audio, banners, commands, drawing
from roadsim.ui.city.feed import Feed, Line
from roadsim.ui.city.figures import Figures
from roadsim.ui.city.markers import Markers
from roadsim.ui.city.mouse import Mouse
from roadsim.ui.city.navigator import Navigator
from roadsim.ui.city.overlays import Overlays
from roadsim.ui.city.pace import Pace
from roadsim.ui.city.radio import Radio
from roadsim.ui.city.roster import Roster
from roadsim.ui.city.selection import Selection
from roadsim.ui.city.side_panel import SidePanel
from roadsim.ui.city.specks import Specks
from roadsim.ui.city.watcher import Watcher
from roadsim.ui.kit import theme
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Point, Rect
from roadsim.ui.kit.map_view import MapView
from roadsim.ui.kit.screen import Screen
from roadsim.ui.mode import Mode
from roadsim.ui.window import Window

_DOUBLE_TAP_S: Final = 0.45


class CityScreen(Screen):
    def __init__(
        self, window: Window, game: Game, art: TileSet | None = None, ground: Ground | None = None
    ) -> None:
        super().__init__(window)
        art = art or window.options.art_for(game.city)
        self.game = game
        self.camera = Camera(game.city)
        self.camera.viewport = self.layout.map
        self.view = MapView(window, game.city, art, ground)
        self.watcher = Watcher(self, game.city, art)
        self.pace = Pace(lambda: window.stopwatch())
        self.specks = Specks(window.ctx)
        self.side_panel = SidePanel(self)
        self.has_roads = bool(game.city.arms.any())
        self._begin(game)
        self.navigator.open_view()
        self._report_art(art)

    def _begin(self, game: Game) -> None:
        """Set up all that belongs to one game, and not to the city or the view of it."""
        self.game = game
        self.scene = Scene(self.view.art.sprites)
        self.roster = Roster()
        self.selection = Selection()
        self.radio = Radio(self)
        self.mouse = Mouse(self)
        self.navigator = Navigator(self)
        self.figures = Figures()
        self.feed = Feed(self)
        self.markers = Markers(self)
        self.overlays = Overlays(self)
        self._last_call = 0, 0.0
        self.pace.show_present()
        if recorder := self.window.options.recorder:
            recorder.follow(game)
        self._take_news()
        self.figures.update(self.world, self.window.time_s)
        self.mode = _mode_for(self)
        self.controls = (*self.mode.controls, *commands.CONTROLS)
        self.runs_behind_menu = game.shift is None

    @property
    def world(self) -> World:
        return self.game.world

    @property
    def city(self) -> City:
        return self.watcher.city

    @property
    def setup(self) -> Setup:
        return self.game.setup

    @property
    def layout(self) -> drawing.Layout:
        return drawing.Layout.of(self.window.surface.rect)

    def place_of(self, car: Car) -> Point:
        """Where a car is drawn, in meters: between its last two steps."""
        back = 1 - self.pace.blend
        x_m, y_m = float(car.x), float(car.y)
        return x_m + (float(car.last_x) - x_m) * back, y_m + (float(car.last_y) - y_m) * back

    def on_screen(self, car: Car) -> Point:
        return self.camera.to_screen(*self.place_of(car))

    # Each frame

    def update(self, dt_s: float) -> None:
        self.camera.viewport = self.layout.map
        self.watcher.update(dt_s)
        self.pace.run(dt_s, self._step)
        self.navigator.update(dt_s)
        self.overlays.update()
        self.figures.update(self.world, self.window.time_s)
        if not self.pace.paused:
            self.window.siren_loudness = audio.siren_loudness(self.camera, self.roster)
        self.mode.update(dt_s)

    def draw(self, canvas: Canvas) -> None:
        self.camera.viewport = self.layout.map
        if self.window.top.hides_hud:
            drawing.draw_bare_city(canvas, self)
        else:
            drawing.draw_city_screen(canvas, self, self.layout)

    def notice_area(self, canvas: Canvas) -> Rect:
        area = drawing.message_area(self, self.layout.map)
        return area.cut_bottom(banners.HINT_H + 6 if banners.hint_for(self) else 0)[1]

    def _step(self, steps: int) -> None:
        self.game.step(steps)
        self._take_news()

    def _take_news(self) -> None:
        events, window = self.game.take_events(), self.window
        self.roster.refresh(self.world)
        self.selection.forget_the_gone(self.world)
        self.scene.observe(self.world, events)
        self.feed.hear(events)
        self.figures.hear(events)
        if loudness := audio.explosion_loudness(self.camera, events):
            window.sounds.explosion(loudness)
        for event in events:
            if event.kind == EventKind.SHORTFALL:
                window.notify(f"{event}.", theme.ACCENT, "shortfall")
        for warning in self.game.take_warnings():
            window.notify(warning, theme.ACCENT)

    # Input

    @property
    def points_at_map(self) -> bool:
        window = self.window
        if window.top is not self or window.pointer is None or self.mouse.is_dragging:
            return False
        return window.hovered is None and self.camera.viewport.contains(*window.pointer)

    def on_key(self, symbol: int, modifiers: int) -> None:
        if modifiers & (key.MOD_CTRL | key.MOD_COMMAND) and symbol == key.A:
            self.window.held.discard(symbol)
            commands.select_all.run(self)
        elif symbol == key.ESCAPE and self.mouse.nuke_armed:
            self.mouse.nuke_armed = False
        elif symbol == key.TAB and modifiers & (key.MOD_ALT | key.MOD_COMMAND):
            pass  # the player is switching to another program
        elif not self.mode.on_key(symbol, modifiers):
            if symbol in commands.UNIT_BY_SYMBOL:
                self.call_unit(commands.UNIT_BY_SYMBOL[symbol])
            elif symbol in commands.BY_SYMBOL:
                commands.BY_SYMBOL[symbol].run(self)

    def on_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        self.mouse.press(x, y, button, bool(modifiers & key.MOD_SHIFT))

    def on_drag(self, x: float, y: float, dx: float, dy: float) -> None:
        self.mouse.drag(x, y)

    def on_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        self.mouse.release(bool(modifiers & key.MOD_SHIFT))

    def on_scroll(self, x: float, y: float, amount: float) -> None:
        if self.layout.map.contains(x, y):
            self.navigator.zoom(amount, (x, y))
        elif self.side_panel.minimap.camera.viewport.contains(x, y):
            self.navigator.zoom(amount)
        else:
            self.side_panel.scroll_cards(amount)

    # What the player can ask for

    def order(self, *orders: Order) -> list[bool]:
        """The one way from the screen into the world. Says of each order whether it has a route."""
        try:
            return [self.game.give(order) for order in orders]
        finally:
            self._take_news()

    def call_unit(self, number: int) -> None:
        """Select a police car by its number. Twice in a row also goes to it."""
        window, slots = self.window, self.roster.slots
        unit = slots[number - 1] if number <= len(slots) else None
        if unit is None:
            state = "is being replaced" if number <= len(slots) else "does not exist here"
            window.notify(f"Police {number} {state}.", topic="unit")
            return
        again = self._last_call[0] == number and window.time_s - self._last_call[1] < _DOUBLE_TAP_S
        self._last_call = number, window.time_s
        self.side_panel.reveal_card(number)
        if again:
            self.jump_to(*self.place_of(unit.car))
        elif unit.id in self.world.police_ids:
            self.selection.pick(unit.id, adding=bool(window.modifiers & key.MOD_SHIFT))
        else:
            self.selection.inspected = unit.id

    def jump_to(self, x_m: float, y_m: float) -> None:
        self.navigator.jump_to(x_m, y_m)

    def visit(self, line: Line) -> None:
        self.jump_to(line.x, line.y)
        self.markers.ping((line.x, line.y), line.color)

    def single_step(self) -> None:
        self.pace.paused = True
        self.pace.show_present()
        self._step(1)

    def quick_save(self) -> None:
        self.game.save(quick_save_path())
        self.window.notify("Saved. F9 brings this moment back.", theme.GOOD, "save")

    # Changes of game, map and art

    def restart(self, game: Game) -> None:
        """Play another game in this city, from the same view."""
        while self in self.window.screens[:-1]:
            self.window.pop()
        self.window.forget_input()
        self.pace.paused = False
        self._begin(game)

    def move_to(self, city: City) -> None:
        self.game.reload(city)
        self.camera.set_city(city)
        self.camera.pan(0, 0)
        self.view.set_city(city)
        self.has_roads = bool(city.arms.any())
        self.overlays.distances.target = None
        self._take_news()

    def repaint(self, art: TileSet) -> None:
        self.view.set_art(art)
        self.scene.sheet = art.sprites
        self._report_art(art)

    def _report_art(self, art: TileSet) -> None:
        for warning in art.warnings:
            self.window.notify(warning, theme.ACCENT)


def _mode_for(screen: CityScreen) -> Mode:
    if screen.game.shift is None:
        return Mode(screen)
    from roadsim.ui.city.dispatch.layer import DispatchLayer  # it builds on this module

    return DispatchLayer(screen)

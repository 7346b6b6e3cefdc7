"""Starts a game off the main thread, behind a screen that keeps moving."""

from __future__ import annotations

import math
import subprocess
import sys
import threading
from typing import TYPE_CHECKING, Final

import numpy as np

from roadsim import jit
from roadsim.art.ground import Ground, lay_ground
from roadsim.art.tileset import TileSet
from roadsim.assets import user_cache_folder
from roadsim.errors import RoadsimError
from roadsim.files import require_writable
from roadsim.mapfile.city import City
from roadsim.mapfile.problems import Problem
from roadsim.runtime.plan import Plan, read_plan
from roadsim.runtime.saves import quick_save_path
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect
from roadsim.ui.kit.screen import Screen

if TYPE_CHECKING:
    from roadsim.runtime.game import Game
    from roadsim.ui.window import Window

_UNNOTICED_S: Final = 0.15  # a game that starts this fast needs no loading screen
_IDLE_S: Final = 0.03  # between frames, left to the thread that is loading
_WARM_START_S: Final = 1.5
_USUAL_COMPILE_S: Final = 30.0
_USUAL_LOAD_S: Final = 1.0
_COMPILE: Final = "from roadsim.sim.world import warm_up; warm_up()"
_TIPS: Final = (
    "Click a road to send a police car. Hold Shift to queue more stops.",
    "Right-click any car to have it chased and pulled over.",
    "A map is a text file. Save it, and the running city changes.",
    "Press B to watch the breadth-first search that guides the police.",
    "Esc opens the menu: other maps, a shift on dispatch, and four mazes.",
)
_TIP_S: Final = 6


def start(window: Window, plan: Plan, art: TileSet | None = None) -> None:
    """Show this plan's game, as soon as it is ready."""
    loading = Loading(window, plan, art)
    window.push(loading)
    loading.finish_within(_UNNOTICED_S)


def load_quick_save(window: Window) -> None:
    path = quick_save_path()
    if not path.exists():
        raise RoadsimError("There is no quick save yet. F5 makes one.")
    start(window, read_plan(path))


class Loading(Screen):
    def __init__(self, window: Window, plan: Plan, art: TileSet | None = None) -> None:
        super().__init__(window)
        self._plan, self._art = plan, art
        self._ground: Ground | None = None
        self._warnings: list[Problem] = []
        shown = window.screens[0].city if window.screens else None
        self._keeps_view = bool(plan.saved and shown and _alike(shown, plan.city))
        self._began_s = window.time_s
        self._compiler: subprocess.Popen[bytes] | None = None
        self._outcome: Game | BaseException | None = None
        self._compiling = self._abandoned = False
        self._thread = threading.Thread(target=self._load, name="loading", daemon=True)
        self._thread.start()

    def _load(self) -> None:
        try:
            self._compile_elsewhere()
            if not self._abandoned:
                from roadsim.sim.world import warm_up

                warm_up()
                if not self._keeps_view:
                    self._art = self._art or self.window.options.art_for(self._plan.city)
                    self._ground = lay_ground(self._plan.city, self._art)
                self._warnings = self._plan.reading.warnings if self._plan.reading else []
                self._outcome = self._plan.start()
        except BaseException as error:  # raised again on the main thread
            self._outcome = error

    def _compile_elsewhere(self) -> None:
        """Compiling holds Python's lock for seconds on end, so another process fills the cache."""
        self._compiling = not jit.is_warm() and "roadsim.sim.world" not in sys.modules
        if not self._compiling:
            return
        quiet = subprocess.DEVNULL
        try:
            require_writable(user_cache_folder() / "compiled-code")
            self._compiler = subprocess.Popen(
                [sys.executable, "-P", "-c", _COMPILE], stdin=quiet, stdout=quiet, stderr=quiet
            )
        except (OSError, RoadsimError):
            return  # this thread will have to compile, and the screen will stutter
        self._compiler.wait()

    def await_warm_start(self) -> None:
        """Drawing this screen would slow a start that is about to finish anyway."""
        if jit.is_warm():
            self._thread.join(_WARM_START_S)

    def update(self, dt_s: float) -> None:
        self.finish_within(_IDLE_S)

    def finish_within(self, seconds: float | None) -> None:
        self._thread.join(seconds)
        if self._thread.is_alive() or self._outcome is None:
            return
        window, outcome = self.window, self._outcome
        window.pop()
        try:
            if isinstance(outcome, BaseException):
                raise outcome
            self._show(outcome)
        except RoadsimError as error:
            if window.screens:
                raise
            window.give_up(error)

    def _show(self, game: Game) -> None:
        from roadsim.ui.city.screen import CityScreen  # it needs the compiled simulation

        window = self.window
        beneath = window.screens[0] if window.screens else None
        if self._keeps_view and isinstance(beneath, CityScreen):
            beneath.restart(game)
        else:
            window.show(CityScreen(window, game, self._art, self._ground))
        window.notify_of(self._warnings)
        if self._plan.saved and not self._plan.ending:
            when = widgets.clock_text(game.world.time_s)
            window.notify(f"Loaded {game.city.name} at {when}.", theme.GOOD, "save")

    def on_key(self, symbol: int, modifiers: int) -> None:
        """There is nothing to do but wait, or close the window."""

    def close(self) -> None:
        self._abandoned = True
        if self._compiler and self._compiler.poll() is None:
            self._compiler.terminate()

    def draw(self, canvas: Canvas) -> None:
        waited_s, compiling = self.window.time_s - self._began_s, self._compiling
        x, y = canvas.rect.center
        widgets.logo(canvas, x, y - 90, 64)
        usual_s = _USUAL_COMPILE_S if compiling else _USUAL_LOAD_S
        _draw_road(
            canvas, Rect.around((x, y), 520, 40), 1 - math.exp(-2.2 * waited_s / usual_s), waited_s
        )
        if compiling:
            words = (
                "Compiling the traffic rules. This takes about 30 seconds, and only the first time."
            )
        else:
            words = f"Loading {self._plan.city.name}…"
        canvas.text(words, x, y + 52, theme.BODY, theme.TEXT, "center", width=800)
        canvas.text(
            _TIPS[int(waited_s / _TIP_S) % len(_TIPS)], x, y + 82, theme.BODY, theme.FAINT, "center"
        )


def _alike(one: City, other: City) -> bool:
    return one.name == other.name and np.array_equal(one.tiles, other.tiles)


def _draw_road(canvas: Canvas, road: Rect, progress: float, time_s: float) -> None:
    """A progress bar: a police car that lights up the center line as it passes."""
    canvas.box(road.inset(-3), theme.LINE, 10)
    canvas.box(road, theme.CARD, 8)
    car = Rect.around((road.x + 24 + (road.w - 48) * progress, road.y + road.h * 0.75), 32, 14)
    for dash in road.inset(12, road.h / 2 - 1).columns(18, gap=12):
        canvas.box(dash, theme.ACCENT if dash.x < car.x else theme.LINE)
    beacon = theme.POLICE if time_s % 0.6 < 0.3 else theme.DANGER
    canvas.box(car.centered(22, 22), theme.faded(beacon, 0.5), 11, blur=14)
    canvas.box(car, theme.TEXT, 4)
    canvas.box(car.centered(17, 11).moved(-1, 0), theme.INK, 3)
    canvas.box(car.centered(9, 11).moved(-2, 0), theme.TEXT)
    canvas.box(car.centered(3, 11).moved(-2, 0), beacon)

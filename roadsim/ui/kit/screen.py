"""What the window shows: a stack of screens, of which the top one gets the input."""

from __future__ import annotations

import ctypes
import platform
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple, Protocol

from arcade import key
from arcade.gl import Context

from roadsim.base.errors import RoadsimError
from roadsim.games.setup import Setup
from roadsim.mapfile.city_map import CityMap
from roadsim.runtime.live.background import Background
from roadsim.runtime.live.runner import Runner
from roadsim.runtime.plan import Plan
from roadsim.ui.kit import theme
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Point, Rect
from roadsim.ui.kit.hotspots import Action, Command, Hotspot
from roadsim.ui.kit.keyboard import Keyboard
from roadsim.ui.kit.options import Options
from roadsim.ui.kit.sound import Sounds
from roadsim.ui.kit.theme import Color


class Host(Protocol):
    """The window, as its screens know it."""

    screens: list[Screen]
    keys: Keyboard
    pointer: Point | None
    hovered: Hotspot | None
    time_s: float
    stopwatch: Callable[[], float]
    options: Options
    background: Background
    trials: Background
    surface: Canvas
    sounds: Sounds
    siren_loudness: float

    @property
    def ctx(self) -> Context: ...
    @property
    def top(self) -> Screen: ...
    @property
    def dragging(self) -> bool: ...

    def show(self, screen: Screen) -> None: ...
    def push(self, screen: Screen) -> None: ...
    def pop(self) -> None: ...
    def collect(self) -> None: ...
    def leave(self, then: Action) -> None: ...
    def play(self, source: Plan | Path) -> None: ...
    def quick_load(self) -> None: ...
    def open_menu(self) -> None: ...
    def open_help(self) -> None: ...
    def notify(self, text: str, color: Color = theme.POLICE, topic: str = "") -> None: ...
    def reporting(self) -> AbstractContextManager[None]: ...
    def toggle_fullscreen(self) -> None: ...
    def quit(self) -> None: ...
    def give_up(self, error: RoadsimError) -> None: ...


class Binding(NamedTuple):
    """A line of the help screen."""

    keys: str
    does: str
    group: str = ""


class Screen:
    """Places are in points from the top left. Clicks on a hotspot never get here."""

    overlay: bool = False  # the screen beneath is still drawn
    pauses: bool = True  # the screen beneath stands still
    hides_hud: bool = False  # the screen beneath may leave its panels out
    runs_behind_menu: bool = False  # true where there is no clock to lose against
    controls: Sequence[Binding] = ()

    def __init__(self, window: Host) -> None:
        self.window = window
        self.runner: Runner | None = None  # of its game, if it has one

    @property
    def listed_controls(self) -> Sequence[Binding]:
        """On the help screen, at present."""
        return self.controls

    @property
    def city(self) -> CityMap | None:
        """The city whose traffic this screen shows, if it does. Then it can also be saved."""
        return None

    @property
    def saved_city(self) -> CityMap | None:
        """The same, as its map was last read or saved."""
        return None

    @property
    def setup(self) -> Setup:
        """How the game in that city was started."""
        return Setup()

    @property
    def has_unsaved_map(self) -> bool:
        return False

    def save_map(self, then: Action) -> None:
        pass

    def abandon_map(self) -> None:
        pass

    def collect(self) -> None:
        """Take in the runner's updates. Called each frame, even while the screen pauses."""

    def do(self, command: Command) -> None:
        pass

    def update(self, dt_s: float) -> None:
        pass

    def draw(self, canvas: Canvas) -> None:
        pass

    def notice_area(self, canvas: Canvas) -> Rect:
        """Notices appear at the bottom of this."""
        return canvas.rect.inset(16)

    def on_key(self, symbol: int, modifiers: int) -> None:
        if symbol == key.ESCAPE:
            self.window.open_menu()
        elif symbol == key.F1:
            self.window.open_help()

    def on_shortcut(self, symbol: int) -> None:
        """A key pressed with Ctrl or Cmd."""

    def on_key_release(self, symbol: int) -> None:
        pass

    def on_text(self, text: str) -> None:
        pass

    def on_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        pass

    def on_drag(self, x: float, y: float, dx: float, dy: float) -> None:
        pass

    def on_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        pass

    def on_scroll(self, x: float, y: float, amount: float) -> None:
        pass

    def close(self) -> None:
        """Called when the screen leaves the stack."""
        self.end_game()

    def end_game(self) -> None:
        if runner := self.runner:
            self.runner = None
            runner.close()
            self.window.background.submit(runner.join, lasting=True)
            self.window.background.submit(_trim_heap)


def _trim_heap() -> None:
    """glibc keeps the memory of former games from the system until it is asked."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)

"""The one window. It turns the platform's events into calls on the top screen."""

from __future__ import annotations

import itertools
import math
import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Final

import arcade
import pyglet
from arcade import key
from PIL import Image

from roadsim.base import files
from roadsim.base.errors import RoadsimError
from roadsim.mapfile.osm import is_osm_data
from roadsim.runtime.live.background import Background
from roadsim.runtime.plan import Plan
from roadsim.runtime.storage.saves import quick_save_path
from roadsim.ui import platforms, preparing, unsaved
from roadsim.ui.help import HelpScreen
from roadsim.ui.importing import Importing
from roadsim.ui.kit import theme
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Point
from roadsim.ui.kit.hotspots import Action, Command, Grab, Hotspot
from roadsim.ui.kit.icons import app_icon
from roadsim.ui.kit.keyboard import SHORTCUT, Keyboard
from roadsim.ui.kit.notices import Notices
from roadsim.ui.kit.options import Options
from roadsim.ui.kit.screen import Screen
from roadsim.ui.kit.sound import Sounds
from roadsim.ui.kit.theme import Color
from roadsim.ui.loading import Loading
from roadsim.ui.menu import Menu

LEAST_CANVAS: Final = (960, 600)  # points: every layout may count on this much room
_ROOMY_CANVAS: Final = (1440, 810)  # beyond this, things grow instead of spreading out
_LONGEST_FRAME_S: Final = 0.25
_LONGEST_MOVE: Final = 50  # in window units, from one mouse event to the next


def interface_scale(width: float, height: float) -> float:
    """Window units to a point."""
    cramped = min(width / LEAST_CANVAS[0], height / LEAST_CANVAS[1])
    roomy = min(width / _ROOMY_CANVAS[0], height / _ROOMY_CANVAS[1])
    return cramped if cramped < 1 else max(1.0, math.floor(roomy * 4) / 4)


def _save_numbered(picture: Image.Image) -> Path:
    names = (Path(f"roadsim-{number:03}.png") for number in itertools.count(1))
    path = next(name for name in names if not name.exists()).absolute()
    with files.writing(path) as file:
        picture.save(file, "PNG")
    return path


class Window(platforms.MendedWindow):
    def __init__(self, size: tuple[int, int]) -> None:
        self.screens: list[Screen] = []
        self.keys = Keyboard()
        self.background = Background([preparing.__name__])
        # Trials take seconds. They must not hold up the other tasks, and the player awaits them.
        self.trials = Background(["roadsim.experiments.trial", "scipy.special"], niceness=1)
        self.pointer: Point | None = None
        self.time_s = 0.0
        self.stopwatch: Callable[[], float] = time.perf_counter  # for timing work, not frames
        self.options = Options()
        self.notices = Notices()
        self.hovered: Hotspot | None = None
        self.siren_loudness = 0.0  # set anew each frame by whichever screen is running
        self.failure: RoadsimError | None = None
        self._pressed: tuple[int, Screen | Grab] | None = None  # the button down, and who has it
        self._cursor: str | None = None
        self._wheeled_s = -math.inf
        super().__init__(
            *size, "roadsim", resizable=True, antialiasing=False, vsync=True, enable_polling=False
        )
        self.surface = Canvas(self.ctx)  # pyglet has taken the name `canvas`
        self.sounds = Sounds()
        icon = app_icon()
        self.set_icon(pyglet.image.ImageData(*icon.size, "RGBA", icon.tobytes(), -4 * icon.width))
        self._fit_canvas()

    @property
    def top(self) -> Screen:
        return self.screens[-1] if self.screens else Screen(self)

    def show(self, screen: Screen) -> None:
        """Replace every screen with this one."""
        while self.screens:
            self.pop()
        self.push(screen)

    def push(self, screen: Screen) -> None:
        self.screens.append(screen)
        self.forget_input()

    def pop(self) -> None:
        self.screens.pop().close()
        self.forget_input()

    def notify(self, text: str, color: Color = theme.POLICE, topic: str = "") -> None:
        """Show a short message, in place of any other on the same topic."""
        self.notices.add(text, color, topic or text, self.time_s)

    def play(self, source: Plan | Path) -> None:
        """Show a game as soon as it is ready. A path names any file that can be played."""

        def load() -> None:
            if isinstance(self.top, Loading):
                self.pop()
            self.push(Loading(self, source))

        self.leave(load)

    def leave(self, then: Action) -> None:
        """Do what would end the present game, but first ask about any unsaved work."""
        unsaved.ask_before(self, then)

    def quick_load(self) -> None:
        def load(exists: Future[bool]) -> None:
            if not exists.result():
                raise RoadsimError("There is no quick save yet. F5 makes one.")
            self.play(path)

        path = quick_save_path().absolute()
        # In the background, it comes after any save that is under way.
        self.background.submit(partial(os.path.exists, path), load)

    def open_help(self) -> None:
        self.notices.clear()
        self.push(HelpScreen(self, self.top.listed_controls))

    def open_menu(self) -> None:
        self.notices.clear()
        self.push(Menu(self))

    def toggle_fullscreen(self) -> None:
        self.set_fullscreen(not self.fullscreen)
        self.forget_input()
        self.pointer = None

    def quit(self) -> None:
        """End the main loop once this frame is done."""
        arcade.exit()

    def give_up(self, error: RoadsimError) -> None:
        """Quit because there is nothing to show, leaving the reason for the command line."""
        self.failure = error
        self.quit()

    def save_screenshot(self) -> None:
        self.notices.clear()
        self.on_draw()
        self.background.submit(
            partial(_save_numbered, self.surface.picture()),
            lambda saved: self.notify(f"Screenshot saved as {saved.result()}"),
            lasting=True,
        )

    def close(self) -> None:
        if self.closed:  # pyglet closes it again when it is collected, which would hit a later one
            return
        while self.screens:
            self.pop()
        self.background.close()
        self.trials.close()
        if hasattr(self, "sounds"):  # pyglet also closes a window that failed to open
            self.sounds.close()
        pyglet.clock.unschedule(self._dispatch_frame)  # arcade leaves it ticking
        super().close()

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show what the player did wrong, and play on."""
        try:
            yield
        except RoadsimError as error:
            self.notify(str(error).partition("\n")[0], theme.DANGER)

    def collect(self) -> None:
        """Take in what the other threads have finished."""
        for then in itertools.chain(self.background.collect(), self.trials.collect()):
            with self.reporting():
                then()
        for screen in self.screens[:]:
            if screen in self.screens:
                with self.reporting():
                    screen.collect()

    def on_close(self) -> None:
        self.leave(super().on_close)

    def on_update(self, delta_time: float) -> None:
        dt_s = min(delta_time, _LONGEST_FRAME_S)
        self.time_s += dt_s
        self.siren_loudness = 0.0
        self._fit_canvas()
        self.collect()
        for screen in self.screens[::-1]:
            if screen in self.screens:
                with self.reporting():
                    screen.update(dt_s)
            if screen.pauses:
                break
        self.sounds.siren(self.siren_loudness)

    def on_draw(self) -> None:
        canvas = self.surface
        self._fit_canvas()
        canvas.begin(theme.BACKDROP)
        self.hovered = hovered = canvas.hotspots.at(self.pointer)
        lowest = max((i for i, screen in enumerate(self.screens) if not screen.overlay), default=0)
        for screen in self.screens[lowest:]:
            canvas.hotspots.begin(self.pointer, hovered if screen is self.top else None)
            screen.draw(canvas)
        self.notices.draw(canvas, self.top.notice_area(canvas), self.time_s)
        canvas.flush()
        clickable = hovered is not None and (hovered.action or hovered.grab)
        self._set_cursor(self.CURSOR_HAND if clickable else self.CURSOR_DEFAULT)

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        symbol = platforms.known_symbol(symbol)
        with self.reporting():
            if not self.keys.press(symbol, modifiers):
                if modifiers & SHORTCUT and not modifiers & key.MOD_ALT:
                    self.top.on_shortcut(symbol)
            elif symbol == key.F12:
                self.save_screenshot()
            elif symbol != key.F11:
                self.top.on_key(symbol, modifiers)

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        symbol = platforms.known_symbol(symbol)
        # Fullscreen replaces the platform's window, which would lose the release of a key held.
        if symbol == key.F11 and symbol in self.keys.held:
            self.toggle_fullscreen()
        self.keys.release(symbol, modifiers)
        with self.reporting():
            self.top.on_key_release(symbol)

    def on_text(self, text: str) -> None:
        if self.keys.is_repeat(text):
            return
        with self.reporting():
            if symbol := self.keys.key_typed_as(text):
                self.top.on_key(symbol, 0)
            self.top.on_text(text)

    def on_mouse_motion(self, x: int, y: int, dx: int, dy: int) -> None:
        self._point_at(x, y)
        # Going fullscreen on X11 may throw the pointer into this corner, which must not scroll.
        if (x, y) == (0, 0) and math.hypot(dx, dy) > _LONGEST_MOVE:
            self.pointer = None

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> None:
        point = self._point_at(x, y)
        self.keys.modifiers = modifiers
        if button == arcade.MOUSE_BUTTON_LEFT and modifiers & key.MOD_CTRL:
            button = arcade.MOUSE_BUTTON_RIGHT  # for a trackpad with one button
        spot = self.surface.hotspots.at(point)
        self._pressed = None
        with self.reporting():
            if spot is None:
                self._pressed = button, self.top
                self.top.on_press(*point, button, modifiers)
            elif spot.grab:
                if button == arcade.MOUSE_BUTTON_LEFT:
                    self._pressed = button, spot.grab
                self.top.do(spot.grab(*point, button))
            elif spot.action and button != arcade.MOUSE_BUTTON_MIDDLE:
                self.sounds.click()
                if isinstance(spot.action, Command):
                    self.top.do(spot.action)
                else:
                    spot.action()

    def on_mouse_drag(self, x: int, y: int, dx: int, dy: int, buttons: int, modifiers: int) -> None:
        before, point = self.pointer, self._point_at(x, y)
        self.keys.modifiers = modifiers
        if self._pressed is None:
            return
        (button, holder), before = self._pressed, before or point
        with self.reporting():
            if isinstance(holder, Screen):
                holder.on_drag(*point, point[0] - before[0], point[1] - before[1])
            else:
                self.top.do(holder(*point, button))

    def on_mouse_release(self, x: int, y: int, button: int, modifiers: int) -> None:
        point, pressed, self._pressed = self._point_at(x, y), self._pressed, None
        self.keys.modifiers = modifiers
        if pressed and isinstance(pressed[1], Screen):
            with self.reporting():
                pressed[1].on_release(*point, pressed[0], modifiers)
        if not self.surface.rect.contains(*point):
            self.pointer = None

    def on_mouse_scroll(self, x: int, y: int, scroll_x: float, scroll_y: float) -> None:
        # On Windows, x and y are in pixels here, and in window units in every other event.
        point = self.pointer or self.surface.rect.center
        notches = platforms.wheel_notches(scroll_y, self.time_s - self._wheeled_s)
        self._wheeled_s = self.time_s
        with self.reporting():
            self.top.on_scroll(*point, notches)

    def on_file_drop(self, x: int, y: int, paths: list[str]) -> None:
        if paths and is_osm_data(paths[0]):
            if isinstance(self.top, Importing | Loading) and self.screens[1:]:
                self.pop()
            self.push(Importing(self, Path(paths[0])))
        elif paths:
            self.play(Path(paths[0]))

    def on_mouse_leave(self, x: int, y: int) -> None:
        if self._pressed is None:
            self.pointer = None

    def on_deactivate(self) -> None:
        self.forget_input()
        self.keys.forget()
        self.pointer = None
        super().on_deactivate()

    @property
    def dragging(self) -> bool:
        return self._pressed is not None

    def forget_input(self) -> None:
        self.keys.held.clear()
        self._pressed = None
        self.surface.hotspots.begin(None, None)

    def _fit_canvas(self) -> None:
        width, height = (max(1, side) for side in self.get_size())
        width_px, height_px = (max(1, side) for side in self.get_framebuffer_size())
        self.surface.resize(
            (width_px, height_px), interface_scale(width, height) * width_px / width
        )

    def _point_at(self, x: float, y: float) -> Point:
        # On HiDPI screens the mouse moves in window units, which are not framebuffer pixels.
        width, height = (max(1, side) for side in self.get_size())
        scale = interface_scale(width, height)
        self.pointer = x / scale, (height - 1 - y) / scale
        return self.pointer

    def _set_cursor(self, name: str | None) -> None:
        if name != self._cursor and not self.headless:
            self._cursor = name
            self.set_mouse_cursor(self.get_system_mouse_cursor(name))

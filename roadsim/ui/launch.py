"""Opening the window, or saying why it cannot be opened. Importing this loads no arcade."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Final

from roadsim.base.errors import RoadsimError

if TYPE_CHECKING:
    from roadsim.art.tiles.tileset import TileSet
    from roadsim.runtime.game import Game
    from roadsim.runtime.plan import Plan
    from roadsim.ui.city.screen import CityScreen
    from roadsim.ui.kit.options import Options
    from roadsim.ui.kit.screen import Screen
    from roadsim.ui.window import Window

DEFAULT_SIZE: Final = (1280, 720)
LEAST_SIZE: Final = (320, 200)
GREATEST_SIZE: Final = (8192, 8192)
_TURN_S: Final = 0.0002


def open_window(size: tuple[int, int] | None = None) -> Window:
    width, height = asked = size or DEFAULT_SIZE
    if not all(a <= b <= c for a, b, c in zip(LEAST_SIZE, asked, GREATEST_SIZE, strict=True)):
        least, greatest = ("x".join(map(str, limit)) for limit in (LEAST_SIZE, GREATEST_SIZE))
        raise RoadsimError(
            f"a window cannot be {width}x{height}. Give a size from {least} to {greatest}."
        )
    try:
        import pyglet

        pyglet.options.debug_gl = False  # it would ask for errors after every single call
        import arcade  # noqa: F401
    except (ImportError, OSError, AttributeError) as error:
        # pyglet meets a missing system library in each of these ways.
        raise RoadsimError(
            f"cannot load a library that the window needs ({str(error).rstrip('.')}). On Debian"
            " or Ubuntu, install libgl1, libglx-mesa0, libgl1-mesa-dri and libfontconfig1."
        ) from None
    from roadsim.ui import platforms
    from roadsim.ui.window import Window

    try:
        screen = pyglet.display.get_display().get_default_screen()
        window = Window(size or platforms.fitted(DEFAULT_SIZE, screen))
    except Exception as error:
        raise _explained(error) from None
    window.set_minimum_size(*LEAST_SIZE)
    platforms.center(window)
    return window


def _explained(error: Exception) -> Exception:
    # Each platform has exception classes of its own, which only that platform can import.
    kind = type(error)
    if kind.__name__ == "NoSuchDisplayException":
        return RoadsimError(
            "there is no display to open a window on. Start roadsim from a desktop, or use"
            " `roadsim run` or `roadsim render`, which need none."
        )
    if kind.__module__.startswith(("pyglet", "arcade")):
        return RoadsimError(
            "this display does not offer OpenGL 3.3. Update the graphics driver, or install Mesa"
            " (libgl1-mesa-dri on Debian and Ubuntu), which needs no graphics card."
        )
    return error


@contextmanager
def sharing_the_lock() -> Iterator[None]:
    """A frame gives up Python's lock at each of its GL calls, and must get it back soon."""
    usual_s = sys.getswitchinterval()
    sys.setswitchinterval(_TURN_S)
    try:
        yield
    finally:
        sys.setswitchinterval(usual_s)


def run_window(
    first_screen: Callable[[Window], Screen],
    size: tuple[int, int] | None = None,
    options: Options | None = None,
) -> None:
    """Open the window on a screen, and return when it is closed."""
    window = open_window(size)
    from roadsim.ui.loading import Loading

    window.options = options or window.options
    try:
        window.show(first_screen(window))
        if isinstance(window.top, Loading):
            window.top.await_warm_start()
        if not window.failure:
            with sharing_the_lock():
                window.run()
    finally:
        window.close()
    if window.failure:
        raise window.failure


def play(plan: Plan, art: TileSet, options: Options, size: tuple[int, int] | None = None) -> None:
    """Open the window at once, and start the game behind the loading screen."""

    def first_screen(window: Window) -> Screen:
        from roadsim.ui.loading import Loading

        return Loading(window, plan, art)

    run_window(first_screen, size, options)


def watch(game: Game, size: tuple[int, int] | None = None) -> None:
    """Open the window on a game that was made in code."""
    from roadsim.runtime.live.warming import await_rules

    await_rules()  # or the first explosion might stop the world for a compile
    run_window(lambda window: screen_for(window, game), size)


def screen_for(window: Window, game: Game, art: TileSet | None = None) -> CityScreen:
    from roadsim.art.ground.scenery import lay_scenery
    from roadsim.runtime.live.runner import Runner
    from roadsim.ui.city.screen import CityScreen

    city, setup = game.city, game.setup
    scenery = lay_scenery(city, art or window.options.art_for(city))
    runner = Runner(lambda: game, window.stopwatch)
    runner.wait()  # so that closing the window waits for it to let go of the game
    return CityScreen(window, runner, setup, city, scenery)

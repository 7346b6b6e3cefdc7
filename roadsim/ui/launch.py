"""Opening the window, or saying why it cannot be opened. Importing this loads no arcade."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final

from roadsim.errors import RoadsimError

if TYPE_CHECKING:
    from roadsim.art.tileset import TileSet
    from roadsim.runtime.game import Game
    from roadsim.runtime.plan import Plan
    from roadsim.ui.kit.options import Options
    from roadsim.ui.kit.screen import Screen
    from roadsim.ui.window import Window

DEFAULT_SIZE: Final = (1280, 720)
LEAST_SIZE: Final = (320, 200)
GREATEST_SIZE: Final = (8192, 8192)


def open_window(size: tuple[int, int] | None = None) -> Window:
    width, height = size = size or DEFAULT_SIZE
    if not all(a <= b <= c for a, b, c in zip(LEAST_SIZE, size, GREATEST_SIZE, strict=True)):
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
    from roadsim.ui.window import Window

    try:
        window = Window(size)
    except Exception as error:
        raise _explained(error) from None
    window.set_minimum_size(*LEAST_SIZE)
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


def run_window(
    first_screen: Callable[[Window], Screen],
    size: tuple[int, int] | None = None,
    options: Options | None = None,
) -> None:
    """Open the window on a screen, and return when it is closed."""
    window = open_window(size)
    window.options = options or window.options
    try:
        window.show(first_screen(window))
        window.run()
    finally:
        if window.options.recorder:
            window.options.recorder.close()
        window.close()
    if window.failure:
        raise window.failure


def play(plan: Plan, art: TileSet, options: Options, size: tuple[int, int] | None = None) -> None:
    """Open the window at once, and start the game behind the loading screen."""

    def first_screen(window: Window) -> Screen:
        from roadsim.ui.loading import Loading

        loading = Loading(window, plan, art)
        loading.await_warm_start()
        return loading

    run_window(first_screen, size, options)


def watch(game: Game, size: tuple[int, int] | None = None) -> None:
    """Open the window on a game that was made in code."""
    from roadsim.sim.world import warm_up

    warm_up()  # or the first explosion might stop the window for a compile

    def first_screen(window: Window) -> Screen:
        from roadsim.ui.city.screen import CityScreen

        return CityScreen(window, game)

    run_window(first_screen, size)

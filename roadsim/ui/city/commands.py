"""Every key of the city screen, in one table that also fills the toolbar and the help screen."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final, NamedTuple

from arcade import key

from roadsim.ui.screen import Control

if TYPE_CHECKING:
    from roadsim.ui.city.screen import CityScreen


class Command(NamedTuple):
    keys: str
    symbols: tuple[int, ...]
    does: str
    run: Callable[[CityScreen], object]


def _toggle_pause(screen: CityScreen) -> None:
    screen.pace.paused = not screen.pace.paused


def _toggle_nuke(screen: CityScreen) -> None:
    screen.mouse.nuke_armed = not screen.mouse.nuke_armed


def _toggle_follow(screen: CityScreen) -> None:
    car = screen.selection.focus
    if car is None and screen.navigator.following is None:
        screen.window.notify("Click a car first, and then follow it.")
    screen.navigator.follow(None if car == screen.navigator.following else car)


def _go_to_latest(screen: CityScreen) -> None:
    if screen.feed.lines:
        screen.visit(screen.feed.lines[-1])
    else:
        screen.window.notify("Nothing has happened yet.")


def _next_daylight(screen: CityScreen) -> None:
    screen.view.daylight = screen.view.daylight.next


def _toggle_sound(screen: CityScreen) -> None:
    screen.window.sounds.muted = not screen.window.sounds.muted


# fmt: off
SELECT_ALL: Final = Command("E", (key.E,), "Select every police car", lambda s: s.selection.choose(s.world.police_ids))
DESELECT: Final = Command("Q", (key.Q,), "Select nothing", lambda s: s.selection.clear())
STOP: Final = Command("X", (key.X,), "Stop the selected cars, or all", lambda s: s.radio.stop())
NUKE: Final = Command("N", (key.N,), "Arm the nuke, then click a car", _toggle_nuke)

ZOOM_IN: Final = Command("+", (key.EQUAL, key.PLUS, key.NUM_ADD), "Zoom in", lambda s: s.navigator.zoom(1))
ZOOM_OUT: Final = Command("-", (key.MINUS, key.NUM_SUBTRACT), "Zoom out", lambda s: s.navigator.zoom(-1))
WHOLE_CITY: Final = Command("0", (key.KEY_0, key.NUM_0, key.HOME), "Show the whole city", lambda s: s.navigator.show_whole_city())
FOLLOW: Final = Command("F", (key.F,), "Follow the car you clicked", _toggle_follow)
LATEST: Final = Command("Tab", (key.TAB,), "Jump to the latest event", _go_to_latest)
DISTANCES: Final = Command("B", (key.B,), "Show the BFS distance field", lambda s: s.overlays.toggle(s.overlays.distances))
CONGESTION: Final = Command("C", (key.C,), "Show congestion", lambda s: s.overlays.toggle(s.overlays.congestion))
DAYLIGHT: Final = Command("L", (key.L,), "Day, dusk or night", _next_daylight)

PAUSE: Final = Command("Space", (key.SPACE,), "Pause; orders still work", _toggle_pause)
STEP: Final = Command(".", (key.PERIOD,), "Pause and take a single step", lambda s: s.single_step())
SLOWER: Final = Command("[", (key.BRACKETLEFT,), "Slower, down to 0.25×", lambda s: s.pace.shift_gear(-1))
FASTER: Final = Command("]", (key.BRACKETRIGHT,), "Faster, up to 16×", lambda s: s.pace.shift_gear(1))
FEWER: Final = Command("J", (key.J,), "Less traffic", lambda s: s.radio.change_traffic(-1))
MORE: Final = Command("K", (key.K,), "More traffic", lambda s: s.radio.change_traffic(1))

SAVE: Final = Command("F5", (key.F5,), "Quick save", lambda s: s.quick_save())
LOAD: Final = Command("F9", (key.F9,), "Quick load", lambda s: s.quick_load())
MUTE: Final = Command("M", (key.M,), "Mute the sound", _toggle_sound)
HELP: Final = Command("F1", (key.F1, key.H), "Help (or H)", lambda s: s.window.open_help())
MENU: Final = Command("Esc", (key.ESCAPE,), "Menu, for maps and games", lambda s: s.window.open_menu())
# fmt: on

# Plain pairs are done by the mouse, or by keys that are held or counted.
_GROUPS: Final[dict[str, tuple[Command | tuple[str, str], ...]]] = {
    "Police": (
        ("Click a road", "Send the selected or nearest free car"),
        ("Shift + click a road", "Queue a waypoint"),
        ("Click a car", "Select a police car; inspect any car"),
        ("Right-click a car", "Chase it (or Ctrl + click)"),
        ("Drag a box", "Select the police cars inside"),
        ("1 to 9", "Select that car; twice to jump to it"),
        ("Shift + select", "Add to the selection"),
        ("Right-click minimap", "Send a car there"),
        *(SELECT_ALL, DESELECT, STOP, NUKE),
    ),
    "Time and traffic": (PAUSE, STEP, SLOWER, FASTER, FEWER, MORE),
    "View": (
        ("Arrows, WASD", "Scroll (or point at the screen's edge)"),
        ("Right or middle drag", "Drag the map"),
        ("Click, drag minimap", "Move the view there"),
        ("Wheel, two fingers", "Zoom at the cursor"),
        *(ZOOM_IN, ZOOM_OUT, WHOLE_CITY, FOLLOW, LATEST, DISTANCES, CONGESTION, DAYLIGHT),
    ),
    "Window": (SAVE, LOAD, MUTE, HELP, MENU),
}

BY_SYMBOL: Final = {
    symbol: entry
    for entries in _GROUPS.values()
    for entry in entries
    if isinstance(entry, Command)
    for symbol in entry.symbols
}
UNIT_BY_SYMBOL: Final = {first + n: n + 1 for first in (key.KEY_1, key.NUM_1) for n in range(9)}
CONTROLS: Final = tuple(
    Control(entry.keys, entry.does, group) if isinstance(entry, Command) else Control(*entry, group)
    for group, entries in _GROUPS.items()
    for entry in entries
)

"""Every key of the city screen, in one table that also fills the toolbar and the help screen."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final, NamedTuple

from arcade import key

from roadsim.ui.kit.screen import Control
from roadsim.ui.loading import load_quick_save

if TYPE_CHECKING:
    from roadsim.ui.city.screen import CityScreen


class Command(NamedTuple):
    keys: str
    symbols: tuple[int, ...]
    does: str
    run: Callable[[CityScreen], None]


def _key(keys: str, does: str, *symbols: int) -> Callable[[Callable[[CityScreen], None]], Command]:
    return lambda run: Command(keys, symbols, does, run)


@_key("E", "Select every police car", key.E)
def select_all(screen: CityScreen) -> None:
    screen.selection.choose(screen.world.police_ids)


@_key("Q", "Select nothing", key.Q)
def deselect(screen: CityScreen) -> None:
    screen.selection.clear()


@_key("X", "Stop the selected cars, or all", key.X)
def stop(screen: CityScreen) -> None:
    screen.radio.stop()


@_key("N", "Arm the nuke, then click a car", key.N)
def nuke(screen: CityScreen) -> None:
    screen.mouse.nuke_armed = not screen.mouse.nuke_armed


@_key("Space", "Pause; orders still work", key.SPACE)
def pause(screen: CityScreen) -> None:
    screen.pace.paused = not screen.pace.paused


@_key("T", "Pause and take a single step", key.T, key.PERIOD)
def step(screen: CityScreen) -> None:
    screen.single_step()


@_key("[", "Slower, down to 0.25×", key.BRACKETLEFT)
def slower(screen: CityScreen) -> None:
    screen.pace.shift_gear(-1)


@_key("]", "Faster, up to 16×", key.BRACKETRIGHT)
def faster(screen: CityScreen) -> None:
    screen.pace.shift_gear(1)


@_key("J", "Less traffic", key.J)
def fewer(screen: CityScreen) -> None:
    screen.radio.change_traffic(-1)


@_key("K", "More traffic", key.K)
def more(screen: CityScreen) -> None:
    screen.radio.change_traffic(1)


@_key("+", "Zoom in", key.EQUAL, key.PLUS, key.NUM_ADD)
def zoom_in(screen: CityScreen) -> None:
    screen.navigator.zoom(1)


@_key("-", "Zoom out", key.MINUS, key.NUM_SUBTRACT)
def zoom_out(screen: CityScreen) -> None:
    screen.navigator.zoom(-1)


@_key("0", "Show the whole city, and come back", key.KEY_0, key.NUM_0, key.HOME)
def whole_city(screen: CityScreen) -> None:
    screen.navigator.toggle_whole_city()


@_key("F", "Follow the car you clicked", key.F)
def follow(screen: CityScreen) -> None:
    car, navigator = screen.selection.focus, screen.navigator
    if car is None and navigator.following is None:
        screen.window.notify("Click a car first, and then follow it.")
    navigator.follow(None if car == navigator.following else car)


@_key("Tab", "Jump to the latest event", key.TAB)
def latest_event(screen: CityScreen) -> None:
    if screen.feed.lines:
        screen.visit(screen.feed.lines[-1])
    else:
        screen.window.notify("Nothing has happened yet.")


@_key("B", "Show the BFS distance field", key.B)
def distances(screen: CityScreen) -> None:
    screen.overlays.toggle(screen.overlays.distances)


@_key("C", "Show congestion", key.C)
def congestion(screen: CityScreen) -> None:
    screen.overlays.toggle(screen.overlays.congestion)


@_key("L", "Day, dusk or night", key.L)
def daylight(screen: CityScreen) -> None:
    screen.view.daylight = screen.view.daylight.next


@_key("F5", "Quick save", key.F5)
def save(screen: CityScreen) -> None:
    screen.quick_save()


@_key("F9", "Quick load", key.F9)
def load(screen: CityScreen) -> None:
    load_quick_save(screen.window)


@_key("M", "Mute the sound", key.M)
def mute(screen: CityScreen) -> None:
    screen.window.sounds.muted = not screen.window.sounds.muted


@_key("F1", "Help (or H)", key.F1, key.H)
def show_help(screen: CityScreen) -> None:
    screen.window.open_help()


@_key("Esc", "Menu, for maps and games", key.ESCAPE)
def menu(screen: CityScreen) -> None:
    screen.window.open_menu()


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
        *(select_all, deselect, stop, nuke),
    ),
    "Time and traffic": (pause, step, slower, faster, fewer, more),
    "View": (
        ("Arrows, WASD", "Scroll (or point at the screen's edge)"),
        ("Right or middle drag", "Drag the map"),
        ("Click, drag minimap", "Move the view there"),
        ("Wheel, two fingers", "Zoom at the cursor"),
        *(zoom_in, zoom_out, whole_city, follow, latest_event, distances, congestion, daylight),
    ),
    "Window": (save, load, mute, show_help, menu),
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

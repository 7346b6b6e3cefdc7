"""Every key of the city screen, in one table that also fills the toolbar and the help screen."""

from __future__ import annotations

from typing import Final, NamedTuple

from arcade import key

from roadsim.ui.city.commands import CallUnit, Verb
from roadsim.ui.kit.hotspots import Command
from roadsim.ui.kit.screen import Control


class Binding(NamedTuple):
    """With no verb, it is done by the mouse, or by keys that are held or counted."""

    keys: str
    does: str
    verb: Verb | None = None
    symbols: tuple[int, ...] = ()


def _key(keys: str, does: str, verb: Verb, *symbols: int) -> Binding:
    return Binding(keys, does, verb, symbols)


_GROUPS: Final = {
    "Police": (
        Binding("Click a road", "Send the selected or nearest free car"),
        Binding("Shift + click a road", "Queue a waypoint"),
        Binding("Click a car", "Select a police car; inspect any car"),
        Binding("Right-click a car", "Chase it (or Ctrl + click)"),
        Binding("Drag a box", "Select the police cars inside"),
        Binding("1 to 9", "Select that car; twice to jump to it"),
        Binding("Shift + select", "Add to the selection"),
        Binding("Right-click minimap", "Send a car there"),
        _key("E", "Select every police car", Verb.SELECT_ALL, key.E),
        _key("Q", "Select nothing", Verb.DESELECT, key.Q),
        _key("X", "Stop the selected cars, or all", Verb.STOP, key.X),
        _key("N", "Arm the nuke, then click a car", Verb.ARM, key.N),
    ),
    "Time and traffic": (
        _key("Space", "Pause; orders still work", Verb.PAUSE, key.SPACE),
        _key("T", "Pause and take a single step", Verb.STEP, key.T, key.PERIOD),
        _key("[", "Slower, down to 0.25× (or U)", Verb.SLOWER, key.BRACKETLEFT, key.U),
        _key("]", "Faster, up to 16× (or I)", Verb.FASTER, key.BRACKETRIGHT, key.I),
        _key("J", "Less traffic", Verb.FEWER, key.J),
        _key("K", "More traffic", Verb.MORE, key.K),
    ),
    "Trips": (
        Binding("Click a car or road", "Also shows its trip, or its traffic"),
        Binding("Click a building", "Show its trips"),
        _key("V", "Show what you point at, and send no car", Verb.LOOK, key.V),
    ),
    "View": (
        Binding("Arrows, WASD", "Scroll (or point at the screen's edge)"),
        Binding("Right or middle drag", "Drag the map"),
        Binding("Click, drag minimap", "Move the view there"),
        Binding("Wheel, two fingers", "Zoom at the cursor"),
        _key("+", "Zoom in", Verb.ZOOM_IN, key.EQUAL, key.PLUS, key.NUM_ADD),
        # A French keyboard has its minus on the 6, and a bracket where the minus would be.
        _key("-", "Zoom out", Verb.ZOOM_OUT, key.MINUS, key.NUM_SUBTRACT, key.PARENRIGHT),
        _key(
            "0",
            "Show the whole city, and come back",
            Verb.WHOLE_CITY,
            key.KEY_0,
            key.NUM_0,
            key.HOME,
        ),
        _key("F", "Follow the car you clicked", Verb.FOLLOW, key.F),
        _key("Tab", "Jump to the latest event", Verb.LATEST_EVENT, key.TAB),
        _key("B", "Show the BFS distance field", Verb.DISTANCES, key.B),
        _key("C", "Show congestion", Verb.CONGESTION, key.C),
        _key("L", "Day, dusk, night, or by the city's clock", Verb.DAYLIGHT, key.L),
    ),
    "Window": (
        _key("F5", "Quick save", Verb.SAVE, key.F5),
        _key("F9", "Quick load", Verb.LOAD, key.F9),
        _key("M", "Mute the sound", Verb.MUTE, key.M),
        _key("F1", "Help (or H)", Verb.HELP, key.F1, key.H),
        _key("Esc", "Menu, for maps and games", Verb.MENU, key.ESCAPE),
    ),
}

BINDINGS: Final = {entry.verb: entry for group in _GROUPS.values() for entry in group if entry.verb}
BY_SYMBOL: Final[dict[int, Command]] = {
    **{symbol: verb for verb, entry in BINDINGS.items() for symbol in entry.symbols},
    **{first + n: CallUnit(n + 1) for first in (key.KEY_1, key.NUM_1) for n in range(9)},
}
CONTROLS: Final = tuple(
    Control(entry.keys, entry.does, name) for name, group in _GROUPS.items() for entry in group
)

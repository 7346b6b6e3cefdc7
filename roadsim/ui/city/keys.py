"""Every key of the city screen, in one table that also fills the toolbar and the help screen."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Final, NamedTuple

from arcade import key

from roadsim.ui.city.state.choices import PlayerChoices
from roadsim.ui.city.state.commands import CallUnit, ChooseBus, Tactic, Tool, Verb
from roadsim.ui.kit.hotspots import Command
from roadsim.ui.kit.screen import Binding


class Shortcut(NamedTuple):
    """With no verb, it is done by the mouse, or by keys that are held or counted."""

    keys: str
    does: str
    verb: Verb | Tool | Tactic | None = None
    symbols: tuple[int, ...] = ()


def _key(keys: str, does: str, verb: Verb | Tool | Tactic, *symbols: int) -> Shortcut:
    return Shortcut(keys, does, verb, symbols)


_GROUPS: Final = {
    "Police": (
        Shortcut("Click a road", "Send the selected or nearest free car"),
        Shortcut("Shift + click a road", "Queue a waypoint"),
        Shortcut("Click a car", "Select a police car; inspect any car"),
        Shortcut("Right-click a car", "Chase it (or Ctrl + click)"),
        Shortcut("Drag a box", "Select the police cars inside"),
        Shortcut("1 to 9", "Select that car; twice to jump to it"),
        Shortcut("Shift + select", "Add to the selection"),
        Shortcut("Right-click minimap", "Send a car there"),
        _key("E", "Select every police car", Verb.SELECT_ALL, key.E),
        _key("Q", "Select nothing", Verb.DESELECT, key.Q),
        _key("X", "Stop the selected cars, or all", Verb.STOP, key.X),
        _key("O", "Block the street that you click", Tactic.BLOCK, key.O),
        _key("P", "Patrol the waypoints that you click", Tactic.PATROL, key.P),
        _key("Y", "Post a car where you click", Tactic.POST, key.Y),
        _key("N", "Arm the nuke, then click a car", Verb.ARM, key.N),
    ),
    "Time and traffic": (
        _key("Space", "Pause; orders still work", Verb.PAUSE, key.SPACE),
        _key("T", "Pause and take a single step", Verb.STEP, key.T, key.PERIOD),
        _key("R", "Rewind, and come back to now", Verb.REWIND, key.R),
        _key("[", "Slower, down to 0.25× (or U)", Verb.SLOWER, key.BRACKETLEFT, key.U),
        _key("]", "Faster, up to 16× (or I)", Verb.FASTER, key.BRACKETRIGHT, key.I),
        _key("J", "Less traffic", Verb.FEWER, key.J),
        _key("K", "More traffic", Verb.MORE, key.K),
        _key("G", "Build mode, and back to play", Verb.BUILD, key.G),
    ),
    "Trips": (
        Shortcut("Click a car", "Show its trip"),
        Shortcut("Click a building", "Show its trips"),
        Shortcut("Click a person, bus, stop", "Show where to, and why they wait"),
        _key("V", "Show a street's traffic, and send no car", Verb.LOOK, key.V),
    ),
    "View": (
        Shortcut("Arrows, WASD", "Scroll (or point at the screen's edge)"),
        Shortcut("Right or middle drag", "Drag the map"),
        Shortcut("Click, drag minimap", "Move the view there"),
        Shortcut("Wheel, two fingers", "Zoom at the cursor"),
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
        _key("Esc", "Close a card, or else open the menu", Verb.MENU, key.ESCAPE),
    ),
}
_BUILDING_GROUPS: Final = {
    "Tools": (
        _key("Q", "Click a junction or a street to change it", Tool.SELECT, key.Q),
        _key("1", "Drag a road", Tool.ROAD, key.KEY_1, key.NUM_1),
        _key("2", "Drag a one-way street", Tool.ONE_WAY, key.KEY_2, key.NUM_2),
        _key("3", "Drag an avenue", Tool.AVENUE, key.KEY_3, key.NUM_3),
        _key("4", "Place a roundabout", Tool.ROUNDABOUT, key.KEY_4, key.NUM_4),
        _key("5", "Paint buildings", Tool.BUILDINGS, key.KEY_5, key.NUM_5),
        _key("6", "Paint trees", Tool.TREES, key.KEY_6, key.NUM_6),
        _key("7", "Paint water", Tool.WATER, key.KEY_7, key.NUM_7),
        _key("8", "Bulldoze (or X)", Tool.BULLDOZE, key.KEY_8, key.NUM_8, key.X),
        _key("9", "Place bollards or a bus gate", Tool.BARRIER, key.KEY_9, key.NUM_9),
        _key("E", "Drag a zone with a speed limit", Tool.ZONE, key.E),
        _key("V", "Place a zebra, or lights for people", Tool.CROSSING, key.V),
        _key("O", "Click the stops of a bus line", Tool.BUS, key.O),
        _key("Shift", "Drag a road that flies over others", Tool.FLYOVER),
        Shortcut("Right-click", "Put the tool down"),
    ),
    "Cards": (
        Shortcut("Click a lane's arrow", "Give it that turn, or take it away"),
        Shortcut("Click a stage", "Change its arrows, its time and its place"),
    ),
    "Map": (
        _key("Z", "Undo (or Ctrl+Z)", Verb.UNDO, key.Z),
        _key("Y", "Redo (or Ctrl+Y)", Verb.REDO, key.Y),
        _key("Ctrl+S", "Save the map", Verb.SAVE_MAP),
        _key("P", "Compare with the saved map, or test a puzzle", Verb.COMPARE, key.P),
        _key("N", "Suggest what would help next", Verb.SUGGEST, key.N),
    ),
    **{name: _GROUPS[name] for name in ("Time and traffic", "View", "Window")},
}

_Groups = Mapping[str, Sequence[Shortcut]]


def _bindings(groups: _Groups) -> dict[Verb | Tool | Tactic, Shortcut]:
    return {entry.verb: entry for group in groups.values() for entry in group if entry.verb}


def _by_symbol(groups: _Groups) -> dict[int, Command]:
    return {symbol: verb for verb, entry in _bindings(groups).items() for symbol in entry.symbols}


def _controls(groups: _Groups) -> tuple[Binding, ...]:
    return tuple(Binding(e.keys, e.does, name) for name, group in groups.items() for e in group)


BINDINGS: Final = _bindings(_GROUPS) | _bindings(_BUILDING_GROUPS)
BY_SYMBOL: Final[dict[int, Command]] = _by_symbol(_GROUPS) | {
    first + n: CallUnit(n + 1) for first in (key.KEY_1, key.NUM_1) for n in range(9)
}
_BUILDING_BY_SYMBOL: Final = _by_symbol(_BUILDING_GROUPS)
_SHORTCUTS: Final = {key.Z: Verb.UNDO, key.Y: Verb.REDO, key.S: Verb.SAVE_MAP}
CONTROLS: Final = _controls(_GROUPS)
BUILDING_CONTROLS: Final = _controls(_BUILDING_GROUPS)


def command_for(symbol: int, choices: PlayerChoices, has_advice: bool = False) -> Command | None:
    """`has_advice` while the card of Compare or Suggest is shown."""
    if symbol in (key.ENTER, key.NUM_ENTER):
        usual = Verb.PLAY_ON if choices.is_rewinding else Verb.REPORT
        return ChooseBus(None) if choices.bus else usual
    if symbol == key.ESCAPE and (choices.way_back or has_advice or choices.is_rewinding):
        return choices.way_back or (Verb.DISMISS if has_advice else Verb.REWIND)
    return (_BUILDING_BY_SYMBOL if choices.tool else BY_SYMBOL).get(symbol)


def shortcut_for(symbol: int, shift: bool, choices: PlayerChoices) -> Command | None:
    if symbol == key.A and not choices.tool:
        return Verb.SELECT_ALL
    return Verb.REDO if symbol == key.Z and shift else _SHORTCUTS.get(symbol)

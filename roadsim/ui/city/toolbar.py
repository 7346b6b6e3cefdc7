"""The few buttons along the bottom. The others are in trays, which those open."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, NamedTuple

from roadsim.ui.city.keys import BINDINGS
from roadsim.ui.city.state.choices import PAINTS, Overlay
from roadsim.ui.city.state.commands import Tool, Tray, Verb
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect, clamp
from roadsim.ui.kit.theme import Color

HEIGHT: Final = 58
TOOL_ICONS: Final = {
    **{tool: tool.value.lower() for tool in Tool},
    Tool.SELECT: "pointer",
    Tool.BUILDINGS: "house",
    Tool.TREES: "tree",
    Tool.BARRIER: "bollards",
    Tool.CROSSING: "walker",
    Tool.BUS: "bus",
}
_TOOL_TRAYS: Final = {
    Tray.ROADS: (Tool.ONE_WAY, Tool.AVENUE, Tool.FLYOVER, Tool.ROUNDABOUT),
    Tray.STREETS: (Tool.CROSSING, Tool.BUS, Tool.BARRIER, Tool.ZONE),
}
_ICON_W: Final = 19
_MOST_W: Final = 104
_GAP: Final = 4
_LEAST_GROUP_GAP: Final = 14
_ROW_H: Final = 42
_TRAY_W: Final = 300


class _Button(NamedTuple):
    label: str
    icon: str
    command: Verb | Tool | Tray
    active: bool = False
    color: Color = theme.ACCENT
    holds: Sequence[_Button] = ()  # in its tray


def draw_toolbar(canvas: Canvas, rect: Rect, state: ScreenState, tools: Sequence[Tool]) -> None:
    canvas.fill(rect, theme.PANEL)
    canvas.box(rect._replace(h=1), theme.LINE)
    canvas.hotspot(rect)
    groups, room = buttons_for(state, tools), rect.inset(8, 7)
    count, gaps = sum(map(len, groups)), len(groups) - 1
    w = int(min(_MOST_W, (room.w - gaps * _LEAST_GROUP_GAP) / count - _GAP))
    x = room.x
    for group in groups:
        for button in group:
            _draw_button(canvas, place := Rect(x, room.y, w, room.h), button, state.choices.tray)
            if button.command is state.choices.tray:
                canvas.hotspot(canvas.rect.cut_bottom(rect.h)[1], button.command)  # closes it
                _draw_tray(canvas, place.x, rect.y - 6, button.holds)
            x += w + _GAP
        x += (room.w + _GAP - count * (w + _GAP)) / gaps


def buttons_for(state: ScreenState, tools: Sequence[Tool]) -> list[list[_Button]]:
    """At the left, in the middle and at the right."""
    choices = state.choices
    time = [
        _Button("Resume", "play", Verb.PAUSE, True)
        if choices.paused
        else _Button("Pause", "pause", Verb.PAUSE),
        _tray(
            Tray.TIME,
            "faster",
            _Button("Faster", "faster", Verb.FASTER, choices.speed > 1),
            _Button("Slower", "slower", Verb.SLOWER, choices.speed < 1),
            _Button("Rewind", "rewind", Verb.REWIND, choices.is_rewinding),
        ),
    ]
    jams = _Button("Jams", "bars", Verb.CONGESTION, choices.overlay is Overlay.CONGESTION)
    if choices.tool:
        return [
            time,
            _tool_buttons(choices.tool, tools),
            [jams, _Button("Done", "tick", Verb.BUILD)],
        ]
    is_light_held = choices.light is not None and state.city.settings.clock_s is not None
    police = _tray(
        Tray.POLICE,
        "badge",
        _Button("All", "badge", Verb.SELECT_ALL),
        _Button("Stop", "stop", Verb.STOP),
        _Button("BFS", "wave", Verb.DISTANCES, choices.overlay is Overlay.DISTANCES),
        _Button("Nuke", "nuke", Verb.ARM, choices.nuke_armed, theme.DANGER),
    )
    traffic = _tray(
        Tray.TRAFFIC,
        "road",
        _Button("Inspect", "search", Verb.LOOK, choices.is_inspecting),
        _Button("Follow", "follow", Verb.FOLLOW, state.following is not None),
        jams,
        _Button("More", "plus", Verb.MORE),
        _Button("Fewer", "minus", Verb.FEWER),
        _Button(state.daylight.value.title(), "sun", Verb.DAYLIGHT, is_light_held),
    )
    window = [_Button("Help", "help", Verb.HELP), _Button("Menu", "menu", Verb.MENU)]
    return [time, [police, traffic, _Button("Build", "hammer", Verb.BUILD)], window]


def _tool_buttons(held: Tool, tools: Sequence[Tool]) -> list[_Button]:
    """A tray shows the tool that was taken from it. One tool alone needs none."""

    def offered(*wanted: Tool) -> list[_Button]:
        return [
            _Button("Paint" if tool in PAINTS else tool.value, TOOL_ICONS[tool], tool, tool is held)
            for tool in wanted
            if tool in tools
        ]

    def grouped(tray: Tray) -> list[_Button]:
        if len(buttons := offered(*_TOOL_TRAYS[tray])) < 2:
            return buttons
        face = next((button for button in buttons if button.active), None)
        closed = _tray(tray, buttons[0].icon, *buttons)
        return [closed._replace(label=face.label, icon=face.icon) if face else closed]

    return [
        *offered(Tool.SELECT, Tool.ROAD),
        *grouped(Tray.ROADS),
        *offered(held if held in PAINTS else Tool.BUILDINGS),
        *grouped(Tray.STREETS),
        *offered(Tool.BULLDOZE),
    ]


def _tray(tray: Tray, icon: str, *buttons: _Button) -> _Button:
    lit = next((button for button in buttons if button.active), None)
    return _Button(tray.value, icon, tray, bool(lit), lit.color if lit else theme.ACCENT, buttons)


def _draw_button(canvas: Canvas, rect: Rect, button: _Button, open_tray: Tray | None) -> None:
    command, (middle, _), y = button.command, rect.center, rect.y + 14
    edge = button.color if button.active else theme.WHITE if command is open_tray else None
    name = command.value if isinstance(command, Tray) else button.label
    hovered, color = widgets.card(canvas, rect, command, name, edge), edge or theme.TEXT
    if isinstance(command, Tray):
        canvas.icon(button.icon, middle - 8, y, color, 15)
        canvas.icon("play", middle + 11, y, theme.MUTED, 9, 1 if command is open_tray else 3)
        tip = " · ".join(each.label for each in button.holds)
    else:
        keys, tip = BINDINGS[command][:2]
        left = middle - (widgets.keycap_width(canvas, keys) + _ICON_W) / 2
        canvas.icon(button.icon, left + 7, y, color, 15)
        widgets.keycap(canvas, keys, left + _ICON_W, y)
    canvas.text(button.label, middle, rect.y + 33, theme.SMALL, color, "center")
    if hovered and not open_tray:
        half = canvas.measure(tip, theme.LABEL) / 2 + 12
        widgets.pill(canvas, tip, clamp(middle, half, canvas.rect.right - half), rect.y - 14)


def _draw_tray(canvas: Canvas, x: float, bottom: float, buttons: Sequence[_Button]) -> None:
    h = len(buttons) * (_ROW_H + _GAP) - _GAP + 12
    widgets.panel(canvas, rect := Rect(x, bottom - h, _TRAY_W, h))
    for button, row in zip(buttons, rect.inset(6).rows(len(buttons), _GAP), strict=True):
        assert not isinstance(button.command, Tray)
        edge = button.color if button.active else None
        widgets.card(canvas, row, button.command, button.label, edge)
        (keys, does), (_, y) = BINDINGS[button.command][:2], row.center
        canvas.icon(button.icon, row.x + 18, y, edge or theme.TEXT, 16)
        canvas.text(button.label, row.x + 36, y - 8, theme.BOLD, edge or theme.TEXT)
        canvas.text(does, row.x + 36, y + 10, theme.SMALL, theme.MUTED, width=row.w - 42)
        widgets.keycap(canvas, keys, row.right - 6, y - 7, "right")

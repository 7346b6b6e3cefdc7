"""The row of buttons along the bottom, each with its key."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, NamedTuple

from roadsim.ui.city.keys import BINDINGS
from roadsim.ui.city.state.choices import Overlay
from roadsim.ui.city.state.commands import Tool, Verb
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect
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
PAINTS: Final = (Tool.BUILDINGS, Tool.TREES, Tool.WATER)  # which share a button and a card
_ICON_W: Final = 19
_MOST_PADDING: Final = 34
_TOOL_GAP: Final = 3
_LEAST_GROUP_GAP: Final = 9


class _Button(NamedTuple):
    label: str
    icon: str
    verb: Verb | Tool
    active: bool = False
    color: Color = theme.ACCENT


def _groups(state: ScreenState, tools: Sequence[Tool]) -> list[list[_Button]]:
    choices = state.choices
    time = [
        _Button("Resume", "play", Verb.PAUSE, True)
        if choices.paused
        else _Button("Pause", "pause", Verb.PAUSE),
        _Button("Rewind", "rewind", Verb.REWIND, choices.is_rewinding),
        _Button("Slower", "slower", Verb.SLOWER, choices.speed < 1),
        _Button("Faster", "faster", Verb.FASTER, choices.speed > 1),
    ]
    jams = _Button("Jams", "bars", Verb.CONGESTION, choices.overlay is Overlay.CONGESTION)
    if choices.tool:
        paint = choices.tool if choices.tool in PAINTS else Tool.BUILDINGS
        row = [
            _Button(
                "Paint" if tool is paint else tool.value,
                TOOL_ICONS[tool],
                tool,
                choices.tool is tool,
            )
            for tool in tools
            if tool is paint or tool not in PAINTS
        ]
        return [time, row, [jams, _Button("Done", "tick", Verb.BUILD)]]
    is_light_held = choices.light is not None and state.city.settings.clock_s is not None
    return [
        time,
        [
            _Button("All", "badge", Verb.SELECT_ALL),
            _Button("Stop", "stop", Verb.STOP),
            _Button("Follow", "follow", Verb.FOLLOW, state.following is not None),
            _Button("Nuke", "nuke", Verb.ARM, choices.nuke_armed, theme.DANGER),
        ],
        [_Button("Fewer", "minus", Verb.FEWER), _Button("More", "plus", Verb.MORE)],
        [
            _Button("BFS", "wave", Verb.DISTANCES, choices.overlay is Overlay.DISTANCES),
            jams,
            _Button(state.daylight.value.title(), "sun", Verb.DAYLIGHT, is_light_held),
        ],
        [
            _Button("Help", "help", Verb.HELP),
            _Button("Menu", "menu", Verb.MENU),
            _Button("Build", "hammer", Verb.BUILD),
        ],
    ]


def draw_toolbar(canvas: Canvas, rect: Rect, state: ScreenState, tools: Sequence[Tool]) -> None:
    canvas.fill(rect, theme.PANEL)
    canvas.box(rect._replace(h=1), theme.LINE)
    canvas.hotspot(rect)
    groups, room = _groups(state, tools), rect.inset(8, 7)
    least_w = sum(_least_width(canvas, tool) + _TOOL_GAP for group in groups for tool in group)
    count, gaps = sum(map(len, groups)), len(groups) - 1
    spare_w = room.w + _TOOL_GAP - least_w
    padding = int(min(_MOST_PADDING, (spare_w - gaps * _LEAST_GROUP_GAP) / count))
    x = room.x
    for group in groups:
        for tool in group:
            w = _least_width(canvas, tool) + padding
            _draw_tool(canvas, Rect(x, room.y, w, room.h), tool)
            x += w + _TOOL_GAP
        x += (spare_w - padding * count) / gaps


def _least_width(canvas: Canvas, tool: _Button) -> float:
    label_w = canvas.measure(tool.label, theme.SMALL) if isinstance(tool.verb, Tool) else 0
    return round(max(widgets.keycap_width(canvas, BINDINGS[tool.verb].keys) + _ICON_W, label_w)) + 8


def _draw_tool(canvas: Canvas, rect: Rect, tool: _Button) -> None:
    edge = tool.color if tool.active else None
    hovered = widgets.card(canvas, rect, tool.verb, tool.label, edge)
    keys, (middle, _) = BINDINGS[tool.verb].keys, rect.center
    left = middle - (widgets.keycap_width(canvas, keys) + _ICON_W) / 2
    canvas.icon(tool.icon, left + 7, rect.y + 14, edge or theme.TEXT, 15)
    widgets.keycap(canvas, keys, left + _ICON_W, rect.y + 14)
    canvas.text(tool.label, middle, rect.y + 33, theme.SMALL, edge or theme.TEXT, "center")
    if hovered:
        half = canvas.measure(BINDINGS[tool.verb].does, theme.LABEL) / 2 + 12
        x = max(half, min(canvas.rect.right - half, middle))
        widgets.pill(canvas, BINDINGS[tool.verb].does, x, rect.y - 14)

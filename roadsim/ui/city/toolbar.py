"""The row of buttons along the bottom, each with its key."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, NamedTuple

from roadsim.ui import theme, widgets
from roadsim.ui.canvas import Canvas
from roadsim.ui.city import commands
from roadsim.ui.geometry import Rect
from roadsim.ui.theme import Color

if TYPE_CHECKING:
    from roadsim.ui.city.screen import CityScreen

HEIGHT: Final = 58
_WIDEST_TOOL: Final = 76
_TOOL_GAP: Final = 3
_LEAST_GROUP_GAP: Final = 9
_KEY_FONT: Final = theme.LABEL


class _Tool(NamedTuple):
    label: str
    icon: str
    command: commands.Command
    active: bool = False
    color: Color = theme.ACCENT


def _groups(screen: CityScreen) -> list[list[_Tool]]:
    pace, overlays, muted = screen.pace, screen.overlays, screen.window.sounds.muted
    return [
        [
            _Tool("Resume", "play", commands.PAUSE, True)
            if pace.paused
            else _Tool("Pause", "pause", commands.PAUSE),
            _Tool("Step", "step", commands.STEP),
            _Tool("Slower", "slower", commands.SLOWER, pace.speed < 1),
            _Tool("Faster", "faster", commands.FASTER, pace.speed > 1),
        ],
        [
            _Tool("All", "badge", commands.SELECT_ALL),
            _Tool("Stop", "stop", commands.STOP),
            _Tool("Follow", "follow", commands.FOLLOW, screen.navigator.following is not None),
            _Tool("Nuke", "nuke", commands.NUKE, screen.mouse.nuke_armed, theme.DANGER),
        ],
        [_Tool("Fewer", "minus", commands.FEWER), _Tool("More", "plus", commands.MORE)],
        [
            _Tool("BFS", "wave", commands.DISTANCES, overlays.shown is overlays.distances),
            _Tool("Jams", "bars", commands.CONGESTION, overlays.shown is overlays.congestion),
            _Tool(screen.view.daylight.value.title(), "sun", commands.DAYLIGHT),
        ],
        [
            _Tool("Muted", "muted", commands.MUTE, True)
            if muted
            else _Tool("Sound", "sound", commands.MUTE),
            _Tool("Help", "help", commands.HELP),
            _Tool("Menu", "menu", commands.MENU),
        ],
    ]


def draw_toolbar(canvas: Canvas, rect: Rect, screen: CityScreen) -> None:
    canvas.box(rect, theme.PANEL)
    canvas.box(rect._replace(h=1), theme.LINE)
    canvas.hotspot(rect)
    groups, room = _groups(screen), rect.inset(8, 7)
    count, gaps = sum(map(len, groups)), len(groups) - 1
    pitch = int(min(_WIDEST_TOOL, (room.w + _TOOL_GAP - gaps * _LEAST_GROUP_GAP) / count))
    group_gap = (room.w + _TOOL_GAP - pitch * count) / gaps
    x = room.x
    for group in groups:
        for tool in group:
            _draw_tool(canvas, Rect(x, room.y, pitch - _TOOL_GAP, room.h), tool, screen)
            x += pitch
        x += group_gap


def _draw_tool(canvas: Canvas, rect: Rect, tool: _Tool, screen: CityScreen) -> None:
    edge = tool.color if tool.active else None
    hovered = widgets.card(canvas, rect, lambda: tool.command.run(screen), tool.label, edge)
    keys, (middle, _) = tool.command.keys, rect.center
    left = middle - (canvas.measure(keys, _KEY_FONT) + 18) / 2
    canvas.icon(tool.icon, left + 7, rect.y + 15, edge or theme.TEXT, 14)
    canvas.text(keys, left + 18, rect.y + 15, _KEY_FONT, theme.ACCENT)
    canvas.text(tool.label, middle, rect.y + 33, theme.SMALL, theme.MUTED, "center")
    if hovered:
        half = canvas.measure(tool.command.does, theme.LABEL) / 2 + 12
        x = max(half, min(canvas.rect.right - half, middle))
        widgets.pill(canvas, tool.command.does, x, rect.y - 22)

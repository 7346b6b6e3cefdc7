"""The row of buttons along the bottom, each with its key."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, NamedTuple

from roadsim.ui.city import commands
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect
from roadsim.ui.kit.theme import Color

if TYPE_CHECKING:
    from roadsim.ui.city.screen import CityScreen

HEIGHT: Final = 58
_ICON_W: Final = 19
_MOST_PADDING: Final = 34
_TOOL_GAP: Final = 3
_LEAST_GROUP_GAP: Final = 9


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
            _Tool("Resume", "play", commands.pause, True)
            if pace.paused
            else _Tool("Pause", "pause", commands.pause),
            _Tool("Step", "step", commands.step),
            _Tool("Slower", "slower", commands.slower, pace.speed < 1),
            _Tool("Faster", "faster", commands.faster, pace.speed > 1),
        ],
        [
            _Tool("All", "badge", commands.select_all),
            _Tool("Stop", "stop", commands.stop),
            _Tool("Follow", "follow", commands.follow, screen.navigator.following is not None),
            _Tool("Nuke", "nuke", commands.nuke, screen.mouse.nuke_armed, theme.DANGER),
        ],
        [_Tool("Fewer", "minus", commands.fewer), _Tool("More", "plus", commands.more)],
        [
            _Tool("BFS", "wave", commands.distances, overlays.shown is overlays.distances),
            _Tool("Jams", "bars", commands.congestion, overlays.shown is overlays.congestion),
            _Tool(screen.view.daylight.value.title(), "sun", commands.daylight),
        ],
        [
            _Tool("Muted", "muted", commands.mute, True)
            if muted
            else _Tool("Sound", "sound", commands.mute),
            _Tool("Help", "help", commands.show_help),
            _Tool("Menu", "menu", commands.menu),
        ],
    ]


def draw_toolbar(canvas: Canvas, rect: Rect, screen: CityScreen) -> None:
    canvas.fill(rect, theme.PANEL)
    canvas.box(rect._replace(h=1), theme.LINE)
    canvas.hotspot(rect)
    groups, room = _groups(screen), rect.inset(8, 7)
    least_w = sum(_least_width(canvas, tool) + _TOOL_GAP for group in groups for tool in group)
    count, gaps = sum(map(len, groups)), len(groups) - 1
    spare_w = room.w + _TOOL_GAP - least_w
    padding = int(min(_MOST_PADDING, (spare_w - gaps * _LEAST_GROUP_GAP) / count))
    x = room.x
    for group in groups:
        for tool in group:
            w = _least_width(canvas, tool) + padding
            _draw_tool(canvas, Rect(x, room.y, w, room.h), tool, screen)
            x += w + _TOOL_GAP
        x += (spare_w - padding * count) / gaps


def _least_width(canvas: Canvas, tool: _Tool) -> float:
    return round(widgets.keycap_width(canvas, tool.command.keys)) + _ICON_W + 8


def _draw_tool(canvas: Canvas, rect: Rect, tool: _Tool, screen: CityScreen) -> None:
    edge = tool.color if tool.active else None
    hovered = widgets.card(canvas, rect, lambda: tool.command.run(screen), tool.label, edge)
    keys, (middle, _) = tool.command.keys, rect.center
    left = middle - (widgets.keycap_width(canvas, keys) + _ICON_W) / 2
    canvas.icon(tool.icon, left + 7, rect.y + 14, edge or theme.TEXT, 15)
    widgets.keycap(canvas, keys, left + _ICON_W, rect.y + 14)
    canvas.text(tool.label, middle, rect.y + 33, theme.SMALL, edge or theme.TEXT, "center")
    if hovered:
        half = canvas.measure(tool.command.does, theme.LABEL) / 2 + 12
        x = max(half, min(canvas.rect.right - half, middle))
        widgets.pill(canvas, tool.command.does, x, rect.y - 14)

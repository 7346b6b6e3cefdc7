"""Shows beside the pointer what a click would do, and in the corner what the pointer is on."""

from __future__ import annotations

from typing import Final

from arcade import MOUSE_BUTTON_LEFT, MOUSE_BUTTON_RIGHT

from roadsim.city.grid import TILE_M
from roadsim.ui.city import tactics
from roadsim.ui.city.layers.markers import brackets
from roadsim.ui.city.mouse import click_at
from roadsim.ui.city.state.commands import (
    Answer,
    Deploy,
    Fire,
    Inspect,
    Look,
    Pursue,
    Select,
    Send,
    Tactic,
)
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Point, Rect
from roadsim.ui.kit.hotspots import Command
from roadsim.ui.kit.theme import Color

_MOST_TAG_W: Final = 400
_TAG_LINE_H: Final = 15


def draw_cursor(canvas: Canvas, pointer: Point, state: ScreenState, shift: bool) -> None:
    command = click_at(state, pointer, MOUSE_BUTTON_LEFT, shift)
    if not (look := _look_of(command, pointer, state)):
        return
    words, icon, color = look
    if isinstance(command, Send | Look | Deploy) and command.tile:
        reach = max(6, TILE_M * state.camera.points_per_m * 0.4)
        brackets(
            canvas, state.camera.to_screen(*state.frame.city.middle_of(command.tile)), reach, color
        )
    car = state.frame.car(command.car) if isinstance(command, Select | Inspect | Fire) else None
    if car is not None:
        canvas.circle(*state.on_screen(car), state.reach_of(car) + 2, color, 2)
    if state.choices.nuke_armed:
        _crosshair(canvas, *pointer)
    draw_tag(canvas, pointer, state.camera.viewport, words, icon, color)


def draw_tag(
    canvas: Canvas, pointer: Point, view: Rect, words: str, icon: str, color: Color
) -> None:
    lines = canvas.wrap(words, _MOST_TAG_W, theme.LABEL)
    w = max((canvas.measure(line, theme.LABEL) for line in lines), default=0) + 32
    h = len(lines) * _TAG_LINE_H + 5
    x, y = min(pointer[0] + 14, view.right - w - 2), min(pointer[1] + 18, view.bottom - h - 2)
    canvas.box(Rect(x, y, w, h), theme.faded(theme.INK, 0.85), 10)
    canvas.icon(icon, x + 12, y + 10, color, 12)
    for nth, line in enumerate(lines):
        canvas.text(line, x + 23, y + 10 + nth * _TAG_LINE_H, theme.LABEL)


def draw_place(canvas: Canvas, pointer: Point, state: ScreenState) -> None:
    """The tile under the pointer, as people name it, as orders do and as a text editor does."""
    city, view = state.city, state.camera.viewport
    tile = city.tile_under(*state.camera.to_world(*pointer))
    if city.contains(tile):
        line, column = city.place_of(tile)
        words = f"Tile {tile[0]},{tile[1]}  ·  line {line}, column {column}"
        if name := city.name_at(tile):
            words = f"{name}  ·  {words}"
        half = canvas.measure(words, theme.LABEL) / 2
        widgets.pill(canvas, words, view.right - half - 13, view.bottom - 16, theme.MUTED)


def _look_of(
    command: Command | None, pointer: Point, state: ScreenState
) -> tuple[str, str, Color] | None:
    """Words, an icon and a color."""
    roster, chosen = state.roster, state.choices.selected
    match command:
        case Select(car):
            return f"Select {roster.name_of(car)}", "badge", theme.WHITE
        case Inspect():
            other = click_at(state, pointer, MOUSE_BUTTON_RIGHT, shift=False)
            can_chase = isinstance(other, Pursue) and roster.living
            return "Inspect" + " · right-click to chase" * bool(can_chase), "help", theme.ACCENT
        case Fire(int(car)):
            return f"Nuke {roster.name_of(car)}", "nuke", theme.DANGER
        case Fire():
            return "Pick a car", "nuke", theme.MUTED
        case Look(tile) if tile and state.city.is_road(tile):
            return "Show its traffic", "road", theme.GOOD
        case Look(tile) if tile:
            return "Show its trips", "house", theme.GOOD
        case Deploy(tactic):
            words, color = tactics.words_for(state, command)
            return words, tactics.LOOKS[tactic.value].icon, color
        case Tactic():
            return "Finish the patrol", "tick", theme.GOOD
        case Answer():
            return "Answer this call", "pin", theme.POLICE
        case Send(queue=True) if roster.living:
            return "Add a waypoint", "plus", theme.POLICE
        case Send() if roster.living:
            who = f"{len(chosen)} cars" if len(chosen) > 1 else "nearest car"
            return (
                f"Send {roster.name_of(chosen[0]) if len(chosen) == 1 else who}",
                "pin",
                theme.POLICE,
            )
    return None


def _crosshair(canvas: Canvas, x: float, y: float) -> None:
    for color, width in ((theme.INK, 4), (theme.DANGER, 2)):
        for dx, dy in ((1, 0), (0, 1), (-1, 0), (0, -1)):
            canvas.line(x + 8 * dx, y + 8 * dy, x + 18 * dx, y + 18 * dy, color, width)

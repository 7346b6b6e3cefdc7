"""Shows beside the pointer what a click would do, and in the corner what the pointer is on."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from arcade import MOUSE_BUTTON_LEFT, MOUSE_BUTTON_RIGHT

from roadsim.mapfile.grid import TILE_M, center_of, tile_at
from roadsim.ui.city.markers import brackets
from roadsim.ui.city.mouse import Deed, Intent
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Point, Rect

if TYPE_CHECKING:
    from roadsim.ui.city.screen import CityScreen

_LOOKS: Final = {
    Deed.SELECT: ("badge", theme.WHITE),
    Deed.INSPECT: ("help", theme.ACCENT),
    Deed.SEND: ("pin", theme.POLICE),
    Deed.QUEUE: ("plus", theme.POLICE),
    Deed.NUKE: ("nuke", theme.DANGER),
    Deed.MISS: ("nuke", theme.MUTED),
}


def draw_cursor(canvas: Canvas, pointer: Point, screen: CityScreen) -> None:
    intent = screen.mouse.intent_at(*pointer, MOUSE_BUTTON_LEFT, screen.window.shift_held)
    sends = intent.deed in (Deed.SEND, Deed.QUEUE)
    if intent.deed not in _LOOKS or (sends and not screen.roster.living):
        return
    icon, color = _LOOKS[intent.deed]
    if sends:
        reach = max(6, TILE_M * screen.camera.points_per_m * 0.4)
        brackets(canvas, screen.camera.to_screen(*center_of(intent.tile)), reach, color)
    elif intent.car and (car := screen.world.car(intent.car)) is not None:
        canvas.circle(*screen.on_screen(car), screen.markers.reach_of(car) + 2, color, 2)
    if screen.mouse.nuke_armed:
        _crosshair(canvas, *pointer)
    words, view = _words(intent, pointer, screen), screen.camera.viewport
    w = canvas.measure(words, theme.LABEL) + 32
    rect = Rect(
        min(pointer[0] + 14, view.right - w - 2), min(pointer[1] + 18, view.bottom - 22), w, 20
    )
    canvas.box(rect, theme.faded(theme.INK, 0.85), 10)
    canvas.icon(icon, rect.x + 12, rect.center[1], color, 12)
    canvas.text(words, rect.x + 23, rect.center[1], theme.LABEL)


def draw_place(canvas: Canvas, pointer: Point, screen: CityScreen) -> None:
    """The tile under the pointer, as orders name it and as a text editor does."""
    city, view = screen.city, screen.camera.viewport
    tile = tile_at(*screen.camera.to_world(*pointer))
    if city.contains(tile):
        line, column = city.place_of(tile)
        words = f"Tile {tile[0]},{tile[1]}  ·  line {line}, column {column}"
        half = canvas.measure(words, theme.LABEL) / 2
        widgets.pill(canvas, words, view.right - half - 13, view.bottom - 16, theme.MUTED)


def _words(intent: Intent, pointer: Point, screen: CityScreen) -> str:
    chosen = screen.selection.cars
    match intent.deed:
        case Deed.SELECT:
            return f"Select {screen.roster.name_of(intent.car)}"
        case Deed.INSPECT:
            other = screen.mouse.intent_at(*pointer, MOUSE_BUTTON_RIGHT, shift=False)
            can_chase = other.deed is Deed.CHASE and screen.roster.living
            return "Inspect · right-click to chase" if can_chase else "Inspect"
        case Deed.QUEUE:
            return "Add a waypoint"
        case Deed.NUKE:
            return f"Nuke {screen.roster.name_of(intent.car)}"
        case Deed.MISS:
            return "Pick a car"
    if len(chosen) > 1:
        return f"Send {len(chosen)} cars"
    return f"Send {screen.roster.name_of(chosen[0])}" if chosen else "Send nearest car"


def _crosshair(canvas: Canvas, x: float, y: float) -> None:
    for color, width in ((theme.INK, 4), (theme.DANGER, 2)):
        for dx, dy in ((1, 0), (0, 1), (-1, 0), (0, -1)):
            canvas.line(x + 8 * dx, y + 8 * dy, x + 18 * dx, y + 18 * dy, color, width)

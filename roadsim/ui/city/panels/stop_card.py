"""The card of a bus stop: its lines, their queues and their next buses."""

from __future__ import annotations

from typing import Final

from roadsim.art.color.colors import line_paint
from roadsim.art.tiles.tileset import TileSet
from roadsim.sim.walks import BusStop
from roadsim.ui.city.panels import card_parts
from roadsim.ui.city.state import bus_stops
from roadsim.ui.city.state.commands import Inspect
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect

_HEAD_H: Final = 66
_LINE_H: Final = 42
_GAP: Final = 4
_MORE_H: Final = 18
_MOST_LINES: Final = 5


def height_for(state: ScreenState) -> float:
    count = len(state.stops)
    return _HEAD_H + min(count, _MOST_LINES) * (_LINE_H + _GAP) + _MORE_H * (count > _MOST_LINES)


def draw_stop_card(canvas: Canvas, rect: Rect, state: ScreenState, art: TileSet) -> None:
    frame, stops = state.frame, state.stops
    paint = line_paint(frame.city.settings, bus_stops.line_of(frame, stops[0]).code)
    image, street = card_parts.portrait(art, "shelter", paint), bus_stops.name_of(frame, stops[0])
    room = card_parts.draw_head(canvas, rect, image, "Bus stop", street)
    for stop in stops[:_MOST_LINES]:
        row, room = room.cut_top(_LINE_H, _GAP)
        _draw_line(canvas, row, state, art, stop)
    if (more := len(stops) - _MOST_LINES) > 0:
        canvas.text(f"and {more:,} more", room.x, room.center[1], theme.SMALL, theme.FAINT)


def _draw_line(canvas: Canvas, rect: Rect, state: ScreenState, art: TileSet, stop: BusStop) -> None:
    """A click on it shows its next bus."""
    frame = state.frame
    line, row = bus_stops.line_of(frame, stop), bus_stops.row_of(frame, stop)
    (bus, when), calls = bus_stops.next_bus(frame, row), bus_stops.calls_from(frame, row)
    command = None if bus is None else Inspect(int(bus.id), visits=True)
    widgets.card(canvas, rect, command, f"Line {line.name}")
    paint = line_paint(frame.city.settings, line.code)
    image = card_parts.portrait(art, f"line-plate-{len(line.name)}", paint)
    plate, room = rect.inset(6, 3).cut_left(14 + 12 * len(line.name), gap=6)
    canvas.image(image, plate.centered(plate.w, 26))
    canvas.text(line.name.upper(), *plate.center, theme.BOLD.sized(13), theme.WHITE, "center")
    top, below = room.rows(2)
    goal = f"To {bus_stops.name_of(frame, calls[-1])}" if len(calls) > 1 else "Ends here"
    canvas.text(goal, top.x, top.center[1], theme.SMALL, width=top.w)
    card_parts.draw_totals(canvas, below, f"{stop.queue:,} waiting", when)

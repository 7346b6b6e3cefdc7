"""The cards of crossings and bus lines: for the next that is placed, or for one that is there."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from roadsim.base.text import counted
from roadsim.city.city import City
from roadsim.city.settings import BusLine, CrossingKind, CrossingSetting
from roadsim.mapfile.building.transit import (
    AndBack,
    Crossing,
    Interval,
    RemoveBus,
    Walks,
    bus_called,
)
from roadsim.mapfile.syntax.settings.bus_value import INTERVAL
from roadsim.ui.city.building.bus_lines import color_of, draw_plate
from roadsim.ui.city.building.cards.parts import GAP, ROW_H, frame
from roadsim.ui.city.state.commands import Build, ChooseBus, ChooseCrossing, RenameBus, Tool
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect
from roadsim.ui.kit.hotspots import Command

_CROSSINGS: Final = {CrossingKind.ZEBRA: "Zebra", CrossingKind.LIGHTS: "Lights"}
_WHO_WAITS: Final = {
    CrossingKind.ZEBRA: "Drivers give way to people",
    CrossingKind.LIGHTS: "People call the green, and wait for it",
}
_INTERVALS_S: Final = (30, *(60 * minutes for minutes in (1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 60)))
_HOW_TO_CHANGE: Final = (
    "Click a street to add a stop",
    "Drag a stop to move it,",
    "or off the road to remove it",
)
_HINT_H: Final = 12
_PLATES: Final = (6, 4)  # in a row, and rows


def draw_crossing_kinds(canvas: Canvas, column: Rect, city: City, chosen: CrossingKind) -> Rect:
    words = "Crossing", _WHO_WAITS[chosen]
    (row,), column = _frame(canvas, column, city, words, [ROW_H], Tool.SELECT)
    for (kind, label), cell in zip(_CROSSINGS.items(), row.columns(2, GAP), strict=True):
        widgets.choice(canvas, cell, label, ChooseCrossing(kind), kind is chosen)
    return column


def draw_crossing(canvas: Canvas, column: Rect, city: City, now: CrossingSetting) -> Rect:
    name = city.name_at(now.tile)
    title = f"Crossing on {name}" if name else "Crossing at {},{}".format(*now.tile)
    (row,), column = _frame(canvas, column, city, (title, _WHO_WAITS[now.kind]), [ROW_H], None)
    *cells, last = row.columns(3, GAP)
    for (kind, label), cell in zip(_CROSSINGS.items(), cells, strict=True):
        widgets.choice(canvas, cell, label, Build(Crossing(now.tile, kind)), kind is now.kind)
    widgets.choice(canvas, last, "Remove", Build(Crossing(now.tile, None)), False)
    return column


def draw_buses(canvas: Canvas, column: Rect, state: ScreenState) -> Rect:
    city, choices = state.frame.city, state.choices
    if line := bus_called(city, choices.bus):
        return _draw_line(canvas, column, city, line)
    if choices.first_stop:
        words = f"Bus {choices.bus}", "Click a street for its second stop"
        return _frame(canvas, column, city, words, [], ChooseBus(None))[1]
    across, most_rows = _PLATES
    lines = city.settings.buses[: across * most_rows]
    words = "Bus lines", "Click a street for a new line's first stop"
    heights = [ROW_H] * -(-len(lines) // across)
    rows, column = _frame(canvas, column, city, words, heights, Tool.SELECT)
    cells = (cell for row in rows for cell in row.columns(across, GAP))
    for each, cell in zip(lines, cells, strict=False):
        is_hovered = canvas.hotspot(cell, ChooseBus(each.name), f"Bus {each.name}")
        color = theme.mixed(color_of(city.settings, each), theme.WHITE, 0.3 * is_hovered)
        draw_plate(canvas, cell.inset(1), each.name, color)
    return column


def _draw_line(canvas: Canvas, column: Rect, city: City, line: BusLine) -> Rect:
    name, is_round = line.name, line.stops[0] == line.stops[-1]
    below = counted(len(set(line.stops)), "stop") + (", and back" if is_round else ", one way")
    heights = [ROW_H] * 2 + [_HINT_H] * len(_HOW_TO_CHANGE)
    words = f"Bus {name}", below
    (times, buttons, *hints), column = _frame(canvas, column, city, words, heights, ChooseBus(None))
    sooner = [Build(Interval(name, each)) for each in _INTERVALS_S if each < line.every_s]
    later = [Build(Interval(name, each)) for each in _INTERVALS_S if each > line.every_s]
    steps = next(reversed(sooner), None), next(iter(later), None)
    widgets.stepper(canvas, times, "Every", INTERVAL.write(line.every_s), *steps)
    back = None if is_round else Build(AndBack(name), "Return by the same stops")
    actions = {
        "And back": back,
        "Name…": RenameBus(name),
        "Remove": Build(RemoveBus(name), then=ChooseBus(None)),
    }
    for (label, action), cell in zip(actions.items(), buttons.columns(3, GAP), strict=True):
        widgets.choice(canvas, cell, label, action, False)
    for hint, row in zip(_HOW_TO_CHANGE, hints, strict=True):
        canvas.text(hint, row.x, row.center[1] + 2, theme.SMALL, theme.FAINT)
    return column


def _frame(
    canvas: Canvas,
    column: Rect,
    city: City,
    words: tuple[str, str],
    heights: Sequence[float],
    close: Command | None,
) -> tuple[list[Rect], Rect]:
    """With a last row that brings people to a map that has none."""
    if city.settings.walks:
        return frame(canvas, column, *words, heights, close)
    (*rows, last), column = frame(canvas, column, *words, [*heights, ROW_H], close)
    canvas.text("Nobody walks here yet", last.x, last.center[1], theme.SMALL, theme.ACCENT)
    widgets.choice(canvas, last.cut_right(90)[0], "Add people", Build(Walks()), False)
    return rows, column

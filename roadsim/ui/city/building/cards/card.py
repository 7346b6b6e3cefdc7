"""Which card is open, and the smallest: those of a roundabout, a flyover and the paints."""

from __future__ import annotations

from typing import Final

from roadsim.city import grid
from roadsim.city.grid import ISLAND
from roadsim.city.settings import FlyoverSetting
from roadsim.mapfile.building.regulations import barrier_at
from roadsim.mapfile.building.sketches import Crossroads, PlainJunction, UpperRoad
from roadsim.mapfile.building.transit import crossing_at
from roadsim.ui.city.building.cards import calming, transit
from roadsim.ui.city.building.cards.junction import draw_junction
from roadsim.ui.city.building.cards.parts import GAP, ROW_H, frame
from roadsim.ui.city.building.cards.street import draw_street
from roadsim.ui.city.state.choices import PAINTS, PlayerChoices
from roadsim.ui.city.state.commands import Build, ChooseBuilding, Tool
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect

_UPPER_ROADS: Final = {"East–west": grid.ACROSS, "North–south": grid.UPRIGHT}
_BUILDINGS: Final = {
    "Houses": grid.HOUSES,
    "Apartments": grid.APARTMENTS,
    "Shops": grid.SHOPS,
    "Offices": grid.OFFICES,
    "Factory": grid.FACTORY,
    "School": grid.SCHOOL,
    "Police": grid.STATION,
    "Square": grid.SQUARE,
}


def draw_card(canvas: Canvas, column: Rect, state: ScreenState) -> Rect:
    """At the top, so that its buttons stay put as it grows. Returns the room that is left."""
    city, tile, tool = state.frame.city, state.choices.place, state.choices.tool
    if tool in PAINTS:
        return _draw_paints(canvas, column, state.choices)
    if tool is Tool.BUS:
        return transit.draw_buses(canvas, column, state)
    if tool is Tool.ZONE:
        return calming.draw_zone(canvas, column, state)
    if tile and tool is not Tool.CROSSING and (barrier := barrier_at(city, tile)):
        return calming.draw_barrier(canvas, column, city, barrier)
    if tile and tool is not Tool.BARRIER and (crossing := crossing_at(city, tile)):
        return transit.draw_crossing(canvas, column, city, crossing)
    if tool is Tool.CROSSING:
        return transit.draw_crossing_kinds(canvas, column, city, state.choices.crossing)
    if tool is Tool.BARRIER:
        return calming.draw_barrier_kinds(canvas, column, state.choices.barrier)
    if tile is None or not city.contains(tile):
        return column
    if city.tiles[tile[::-1]] == ISLAND:
        (row,), column = frame(canvas, column, "Roundabout", "Those on the ring go first", [ROW_H])
        widgets.choice(canvas, row, "Make it a junction", Build(PlainJunction(tile)), False)
    elif upper_arms := city.upper_arms[tile[::-1]]:
        (row, last), column = frame(canvas, column, "Flyover", "Which road is on top", [ROW_H] * 2)
        widgets.choice(canvas, last, "Make it a junction", Build(Crossroads(tile)), False)
        for (label, arms), cell in zip(_UPPER_ROADS.items(), row.columns(2, GAP), strict=True):
            swap = None if arms == upper_arms else Build(UpperRoad(FlyoverSetting(tile, arms)))
            widgets.choice(canvas, cell, label, swap, swap is None)
    elif city.controls.index_of(tile) >= 0:
        column = draw_junction(canvas, column, state, tile)
    elif 0 < int(city.arms[tile[::-1]]).bit_count() <= 2:
        column = draw_street(canvas, column, state, tile)
    return column


def _draw_paints(canvas: Canvas, column: Rect, choices: PlayerChoices) -> Rect:
    below = "Trips and walks start and end at buildings"
    (*rows, last), column = frame(canvas, column, "Paint", below, [ROW_H] * 4, Tool.SELECT)
    chosen = choices.building if choices.tool is Tool.BUILDINGS else None
    cells = (cell for row in rows for cell in row.columns(3, GAP))
    for (label, code), cell in zip(_BUILDINGS.items(), cells, strict=False):
        widgets.choice(canvas, cell, label, ChooseBuilding(code), code == chosen)
    for tool, cell in zip(PAINTS[1:], last.columns(3, GAP), strict=False):
        widgets.choice(canvas, cell, tool.value, tool, tool is choices.tool)
    return column

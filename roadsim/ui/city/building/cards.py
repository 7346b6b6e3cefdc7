"""The cards of build mode: for a junction, a flyover, a street, and the kinds of building."""

from __future__ import annotations

from dataclasses import replace
from typing import Final

from roadsim.city import grid
from roadsim.city.city import City
from roadsim.city.grid import ISLAND, Tile
from roadsim.city.settings import FlyoverSetting, JunctionControl, JunctionSetting, StreetSetting
from roadsim.city.stages import cycle_s
from roadsim.mapfile.building.sketches import (
    Direction,
    JunctionRules,
    PlainJunction,
    Roundabout,
    StreetRules,
    UpperRoad,
)
from roadsim.mapfile.building.works import sense_in
from roadsim.mapfile.edit.edits import junction_setting_at, street_setting_at
from roadsim.ui.city.state.commands import Build, ChooseBuilding, Look, Rename, Tool
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect
from roadsim.ui.kit.hotspots import Command

_TITLE_H: Final = 44
_ROW_H: Final = 26
_GAP: Final = 4
_CONTROLS: Final = {
    "No signs": JunctionControl.NONE,
    "Lights": JunctionControl.LIGHTS,
    "All stop": JunctionControl.STOP,
    "Main E–W": JunctionControl.MAIN_EAST_WEST,
    "Main N–S": JunctionControl.MAIN_NORTH_SOUTH,
}
_UPPER_ROADS: Final = {"East–west": grid.ACROSS, "North–south": grid.UPRIGHT}
_USUAL_GREEN_S: Final = 20.0
_GREEN_STEP_S: Final = 2
_GREENS_S: Final = (2, 600)
_LIMIT_STEP: Final = {"km/h": 10, "mph": 5}
_MOST_LIMIT_MPS: Final = 36.2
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
    city, tile = state.frame.city, state.choices.place
    if state.choices.tool is Tool.BUILDINGS:
        return _draw_buildings(canvas, column, state.choices.building)
    if tile is None or not city.contains(tile):
        return column
    if city.tiles[tile[::-1]] == ISLAND:
        rows, column = _frame(canvas, column, "Roundabout", "Those on the ring go first", 1)
        widgets.choice(canvas, rows[0], "Make it a junction", Build(PlainJunction(tile)), False)
    elif upper_arms := city.upper_arms[tile[::-1]]:
        rows, column = _frame(canvas, column, "Flyover", "Which road is on top", 1)
        for (label, arms), cell in zip(_UPPER_ROADS.items(), rows[0].columns(2, _GAP), strict=True):
            swap = None if arms == upper_arms else Build(UpperRoad(FlyoverSetting(tile, arms)))
            widgets.choice(canvas, cell, label, swap, swap is None)
    elif city.controls.index_of(tile) >= 0:
        column = _draw_junction(canvas, column, city, junction_setting_at(city, tile), tile)
    elif 0 < int(city.arms[tile[::-1]]).bit_count() <= 2:
        column = _draw_street(canvas, column, state, tile)
    return column


def _frame(
    canvas: Canvas, column: Rect, title: str, below: str, rows: int, close: Command | None = None
) -> tuple[list[Rect], Rect]:
    rect, column = column.cut_top(_TITLE_H + rows * (_ROW_H + _GAP) + 14, gap=8)
    widgets.panel(canvas, rect)
    widgets.close_button(canvas, rect, close or Look(None))
    top, room = rect.inset(12, 9).cut_top(_TITLE_H)
    canvas.text(title, top.x, top.y + 10, theme.BOLD.sized(16), width=top.w - 16)
    canvas.text(below, top.x, top.y + 29, theme.SMALL, theme.MUTED, width=top.w)
    return room.rows(rows, _GAP), column


def _draw_buildings(canvas: Canvas, column: Rect, chosen: int) -> Rect:
    below = "Trips start and end at them"
    rows, column = _frame(canvas, column, "Buildings", below, 3, Tool.SELECT)
    cells = (cell for row in rows for cell in row.columns(3, _GAP))
    for (label, code), cell in zip(_BUILDINGS.items(), cells, strict=False):
        widgets.choice(canvas, cell, label, ChooseBuilding(code), code == chosen)
    return column


def _draw_junction(
    canvas: Canvas, column: Rect, city: City, now: JunctionSetting, tile: Tile
) -> Rect:
    title = city.name_at(tile) or "Junction at {},{}".format(*tile)
    count = (
        4 + len(now.stages) if now.greens_s else 3 if now.control is JunctionControl.LIGHTS else 2
    )
    rows, column = _frame(canvas, column, title, "Who goes first", count)
    *cells, last = (cell for row in rows[:2] for cell in row.columns(3, _GAP))
    for (label, control), cell in zip(_CONTROLS.items(), cells, strict=True):
        is_chosen = control is now.control
        command = None if is_chosen else Build(JunctionRules(JunctionSetting(now.tile, control)))
        widgets.choice(canvas, cell, label, command, is_chosen)
    widgets.choice(canvas, last, "Roundabout", Build(Roundabout(tile)), False)
    if now.control is JunctionControl.LIGHTS:
        _draw_lights(canvas, rows[2:], now)
    return column


def _draw_lights(canvas: Canvas, rows: list[Rect], now: JunctionSetting) -> None:
    def timed(greens_s: tuple[float, ...] | None, offset_s: float = now.offset_s) -> Build | None:
        if greens_s and not all(_GREENS_S[0] <= green_s <= _GREENS_S[1] for green_s in greens_s):
            return None
        offset_s = offset_s % cycle_s(greens_s) if greens_s else 0
        return Build(JunctionRules(replace(now, greens_s=greens_s, offset_s=offset_s)))

    responsive, fixed = rows[0].columns(2, _GAP)
    widgets.choice(canvas, responsive, "Follow queues", timed(None), not now.greens_s)
    greens_s = now.greens_s or (_USUAL_GREEN_S,) * len(now.stages)
    steps = -_GREEN_STEP_S, _GREEN_STEP_S
    widgets.choice(canvas, fixed, "Fixed times", timed(greens_s), bool(now.greens_s))
    if not now.greens_s:
        return
    for index, (stage, green_s) in enumerate(zip(now.stages, greens_s, strict=True)):
        changed = ((*greens_s[:index], green_s + s, *greens_s[index + 1 :]) for s in steps)
        label = f"{stage.name.replace('-', '–').capitalize()} green"
        widgets.stepper(canvas, rows[1 + index], label, f"{green_s:g} s", *map(timed, changed))
    shifted = (timed(greens_s, now.offset_s + s) for s in steps)
    widgets.stepper(canvas, rows[-1], "Offset", f"{now.offset_s:g} s", *shifted)


def _draw_street(canvas: Canvas, column: Rect, state: ScreenState, tile: Tile) -> Rect:
    city, use = state.frame.city, state.place.use if state.place else None
    now = street_setting_at(city, tile)
    below = (
        f"{round(use.cars_an_hour, -1):,.0f} cars an hour, {use.delay_s:.0f} s delay" if use else ""
    )
    title = now.name or "Street at {},{}".format(*tile)
    (limit, ways, last), column = _frame(canvas, column, title, below, 3)
    _draw_limit(canvas, limit, city, now)
    link = tile, int(city.arms[tile[::-1]]).bit_length() - 1
    sense = sense_in(city, link) or 0
    both, one, turn = ways.columns(3, _GAP)
    widgets.choice(canvas, both, "Two-way", Build(Direction(link, 0)), not sense)
    widgets.choice(canvas, one, "One way", Build(Direction(link, sense or 1)), bool(sense))
    turned = Build(Direction(link, -sense)) if sense else None
    widgets.choice(canvas, turn, "Turn round", turned, False)
    name, close = last.columns(2, _GAP)
    widgets.choice(canvas, name, "Name…", Rename(now), False)
    toggled = Build(StreetRules(replace(now, closed=not now.closed)))
    widgets.choice(canvas, close, "Reopen" if now.closed else "Close it", toggled, now.closed)
    return column


def _draw_limit(canvas: Canvas, row: Rect, city: City, now: StreetSetting) -> None:
    settings = city.settings
    usual, step = settings.shown_speed(settings.speed_limit_mps), _LIMIT_STEP[settings.speed_unit]
    shown = settings.shown_speed(now.limit_mps) if now.limit_mps else usual

    def limited(direction: int) -> Build | None:
        limit = round(shown / step + direction * 0.6) * step
        limit_mps = limit / settings.shown_speed(1)
        if not 0 < limit_mps <= _MOST_LIMIT_MPS:
            return None
        return Build(
            StreetRules(replace(now, limit_mps=limit_mps * (limit != round(usual)) or None))
        )

    value = f"{shown:.0f} {settings.speed_unit}"
    widgets.stepper(canvas, row, "Speed limit", value, limited(-1), limited(1))

"""Build mode's buttons in the side panel, and its cursor."""

from __future__ import annotations

from typing import Final

from roadsim.city.grid import ISLAND, TILE_M, Tile
from roadsim.games.grow.terms import too_dear
from roadsim.mapfile.building.regulations import Barrier, barrier_at
from roadsim.mapfile.building.sketches import Sketch
from roadsim.mapfile.building.transit import AddStop, MoveStop, bus_called, crossing_at
from roadsim.mapfile.edit.edits import barrier_setting_at
from roadsim.ui.city.building.bus_lines import BusLines
from roadsim.ui.city.building.preview import highlight, outline
from roadsim.ui.city.building.workshop import Workshop
from roadsim.ui.city.cursor import draw_tag
from roadsim.ui.city.keys import BINDINGS
from roadsim.ui.city.panels import inspector
from roadsim.ui.city.state.commands import Build, Tool, Verb
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.city.strokes import picked_at, tile_under
from roadsim.ui.city.toolbar import TOOL_ICONS
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Point, Rect

_BUTTON_H: Final = 30


def draw_buttons(canvas: Canvas, room: Rect, state: ScreenState, workshop: Workshop) -> Rect:
    """At the foot of the room. Returns what is left of it."""
    draft, rows = state.game_view.draft, workshop.mode.buttons
    is_on = {
        Verb.UNDO: draft and draft.can_undo,
        Verb.REDO: draft and draft.can_redo,
        Verb.COMPARE: draft and draft.is_unsaved,
        Verb.SUGGEST: draft,
        Verb.SAVE_MAP: workshop.mode.can_save(state.game_view),
    }
    place, room = room.cut_bottom(len(rows) * (_BUTTON_H + 6) - 6, gap=10)
    for labels, row in zip(rows, place.rows(len(rows), gap=6), strict=True):
        for (verb, label), cell in zip(labels.items(), row.columns(len(labels), 6), strict=True):
            widgets.button(canvas, cell, label, verb if is_on[verb] else None, BINDINGS[verb].keys)
    return room


def draw_tip(canvas: Canvas, pointer: Point, state: ScreenState, workshop: Workshop) -> None:
    """What the button that is pointed at would do, or why it would be refused."""
    if workshop.has_just_built:  # a refusal would seem to be of that click
        return
    pointer = max(pointer[0], inspector.WIDTH + 2), pointer[1] - 28  # beside the card
    if workshop.refusal:
        draw_tag(canvas, pointer, canvas.rect, workshop.refusal, "warning", theme.DANGER)
    elif isinstance(button := workshop.button, Build):
        price, color = _price_words(state, workshop)
        if words := " · ".join(filter(None, (button.tip, price))):
            draw_tag(canvas, pointer, canvas.rect, words, "hammer", color)


def _price_words(state: ScreenState, workshop: Workshop) -> tuple[str, theme.Color]:
    price, money = workshop.price_of_aim(state), workshop.mode.money
    if not price:
        return "", theme.ACCENT
    if price < 0:
        return f"Pays back {-price:,}", theme.GOOD
    if money is not None and price > money:
        return too_dear(price, money), theme.DANGER
    return f"Costs {price:,}", theme.ACCENT


def draw_cursor(canvas: Canvas, pointer: Point, state: ScreenState, workshop: Workshop) -> None:
    tool, camera = state.choices.tool, state.camera
    if tool is Tool.SELECT or tool is None:
        if tile := picked_at(state, pointer):
            city = state.frame.city
            is_ring = city.tiles[tile[::-1]] == ISLAND
            _outline_road(canvas, state, tile, 3 if is_ring else 1)
            what = "junction" if is_ring or city.controls.index_of(tile) >= 0 else "street"
            what = "flyover" if city.upper_arms[tile[::-1]] else what
            what = "crossing" if crossing_at(city, tile) else what
            what = "barrier" if barrier_at(city, tile) else what
            draw_tag(
                canvas, pointer, camera.viewport, f"Change this {what}", "hammer", theme.ACCENT
            )
        return
    words, icon = BINDINGS[tool].does.partition(" (")[0], TOOL_ICONS[tool]
    price, color = _price_words(state, workshop)
    if workshop.refusal:
        words, icon, color = workshop.refusal, "warning", theme.DANGER
    elif tool is Tool.BUS:
        words = " · ".join(filter(None, (price, _bus_words(state, workshop.bus_lines))))
    elif price:
        words = price
    elif workshop.stroke:
        words = "Release to build · Esc cancels"
    elif tool is Tool.BARRIER:
        words = _barrier_words(state, workshop.preview.sketch)
    elif tool is Tool.ROUNDABOUT and not workshop.preview.sketch:
        words = "Change this roundabout"
    elif tool is Tool.CROSSING:
        words = "Place it here" if workshop.preview.sketch else "Change this crossing"
    if not workshop.preview.sketch:
        outline(canvas, camera, [tile_under(state, pointer)], theme.WHITE)
    draw_tag(canvas, pointer, camera.viewport, words, icon, color)


def _outline_road(canvas: Canvas, state: ScreenState, tile: Tile, side_tiles: int) -> None:
    """Where it is painted, which on a slanting street is not where it is typed."""
    side = side_tiles * TILE_M * state.camera.points_per_m
    rect = Rect.around(state.camera.to_screen(*state.frame.city.middle_of(tile)), side, side)
    highlight(canvas, rect, theme.WHITE)


def _bus_words(state: ScreenState, lines: BusLines) -> str:
    if isinstance(sketch := lines.sketch, MoveStop):
        return "Move the stop here" if sketch.to else "Remove the stop"
    if not isinstance(sketch, AddStop):
        return "Begin a line here"
    old, new = bus_called(state.frame.city, sketch.name), lines.routes.get(sketch.name)
    if old and sketch.tile in old.stops:
        return "Call here again · drag to move the stop"
    is_between = old and new and sketch.tile in new.line.stops[:-1]
    return ("Also stop here" if is_between else "Go on to here") + " · Esc finishes"


def _barrier_words(state: ScreenState, sketch: Sketch | None) -> str:
    if not isinstance(sketch, Barrier):
        return "Change this barrier"
    city = state.frame.city
    is_moved = city.is_road(sketch.tile) and barrier_setting_at(city, sketch.tile)
    return "Move this street's barrier here" if is_moved else "Place it here"

"""The card of a street, with its flow, or of a building, with its trips."""

from __future__ import annotations

from typing import Final

from roadsim.city.grid import center_of
from roadsim.mapfile.building.lights import Lights, lights_at
from roadsim.runtime.live.place_reports import PlaceReport
from roadsim.sim.trips import Outcome, StreetUse, Trip
from roadsim.ui.city.layers import trip_marks
from roadsim.ui.city.panels import stage_diagrams
from roadsim.ui.city.state import addresses
from roadsim.ui.city.state.commands import Inspect, Look, Visit
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect

_PADDING: Final = 10
_TITLE_H: Final = 42
_FIGURES_H: Final = 44
_ROW_H: Final = 22
_MOST_ROWS: Final = 5
_OUTCOMES: Final = {
    Outcome.WAITING: "waiting",
    Outcome.UNDER_WAY: "under way",
    Outcome.WRECKED: "wrecked",
    Outcome.NO_ROUTE: "no route",
}


def height_for(state: ScreenState, place: PlaceReport) -> float:
    if lights := _lights_of(state, place):
        body_h = stage_diagrams.height_for(lights)
    elif place.use:
        body_h = _FIGURES_H + (_ROW_H + 4) * bool(len(place.trips))
    else:
        body_h = _ROW_H * max(1, min(len(place.trips), _MOST_ROWS + 1))
    return _TITLE_H + body_h + 2 * _PADDING


def draw_place_card(canvas: Canvas, rect: Rect, state: ScreenState, place: PlaceReport) -> None:
    widgets.panel(canvas, rect)
    widgets.close_button(canvas, rect, Look(None))
    top, room = rect.inset(12, _PADDING).cut_top(_TITLE_H)
    title, below = _titles(state, place)
    canvas.icon(
        "road" if state.city.is_road(place.tile) else "house",
        top.x + 11,
        top.y + 18,
        trip_marks.COLOR,
        22,
    )
    font = canvas.fitting(title, theme.BOLD.sized(16), top.w - 48)
    canvas.text(title, top.x + 32, top.y + 9, font, width=top.w - 48)
    canvas.text(below, top.x + 32, top.y + 28, theme.SMALL, theme.MUTED, width=top.w - 32)
    if lights := _lights_of(state, place):
        for nth, cell in enumerate(stage_diagrams.cells_in(room, lights)):
            canvas.box(cell, theme.BACKDROP, 6)
            stage_diagrams.draw_stage(canvas, cell, state.frame, lights, nth)
    elif place.use:
        _draw_use(canvas, room, place.use)
    else:
        _draw_trips(canvas, room, state, place)


def _lights_of(state: ScreenState, place: PlaceReport) -> Lights | None:
    city = state.frame.city
    index = city.controls.index_of(place.tile) if city.is_road(place.tile) else -1
    return lights_at(city, place.tile) if index >= 0 and city.controls.signal[index] >= 0 else None


def _titles(state: ScreenState, place: PlaceReport) -> tuple[str, str]:
    city, tile = state.frame.city, place.tile
    if rate := addresses.rate_of(city, tile):
        return city.name_at(tile) or addresses.kind_of(city, tile), f"Gateway for {rate}"
    if place.use:
        return city.name_at(tile) or "Street at {},{}".format(*tile), "Over the last minute"
    kind = addresses.kind_of(city, tile) or ("Junction" if city.is_road(tile) else "Open ground")
    return kind, addresses.street_of(city, tile)


def _draw_use(canvas: Canvas, room: Rect, use: StreetUse) -> None:
    row, room = room.cut_top(_FIGURES_H, gap=4)
    canvas.box(row, theme.BACKDROP, 6)
    figures = {
        "cars an hour": f"{round(use.cars_an_hour, -1):,.0f}",
        "delay": f"{use.delay_s:.0f} s",
        "on it now": f"{use.cars:,}",
    }
    for (label, value), cell in zip(figures.items(), row.columns(len(figures)), strict=True):
        widgets.figure(canvas, value, label, cell)
    if count := len(use.trips):
        x, y = room.x, room.center[1]
        words = "1 trip uses it" if count == 1 else f"{count:,} trips use it"
        canvas.text(words, x, y, theme.SMALL, theme.MUTED)
        for x, label in ((room.right - 84, "from"), (room.right - 26, "to")):
            trip_marks.draw_end(canvas, (x, y), 4.5, label == "to")
            canvas.text(label, x + 10, y, theme.SMALL, theme.MUTED)


def _draw_trips(canvas: Canvas, room: Rect, state: ScreenState, place: PlaceReport) -> None:
    """The latest first."""
    count = len(place.trips)
    listed = count if count <= _MOST_ROWS + 1 else _MOST_ROWS
    for trip in place.trips[::-1][:listed]:
        row, room = room.cut_top(_ROW_H)
        _draw_trip(canvas, row, state, trip, is_leaving=addresses.ends_of(trip)[0] == place.tile)
    if listed < count or not count:
        is_junction = state.frame.city.is_road(place.tile)
        none = "Pick one of its streets for a flow." if is_junction else "No trips just now."
        words = f"and {count - listed:,} earlier" if count else none
        canvas.text(words, room.x, room.center[1], theme.SMALL, theme.FAINT)


def _draw_trip(canvas: Canvas, row: Rect, state: ScreenState, trip: Trip, is_leaving: bool) -> None:
    """A click on it shows its car, or else its other end."""
    other, outcome = addresses.ends_of(trip)[is_leaving], Outcome(trip.outcome)
    is_driving = outcome is Outcome.UNDER_WAY
    command = (
        Inspect(trip.car, visits=True) if is_driving else Visit(center_of(other), trip_marks.COLOR)
    )
    if canvas.hotspot(row, command, f"Trip {trip.id}"):
        canvas.box(row.inset(-4, 0), theme.CARD_HOVER, 4)
    status = _OUTCOMES.get(outcome) or f"took {widgets.clock_text(trip.end_s - trip.due_s)}"
    color, middle = trip_marks.COLOR if is_driving else theme.MUTED, row.center[1]
    status_w = canvas.text(status, row.right, middle, theme.SMALL.sized(11), color, "right")
    words = f"{'To' if is_leaving else 'From'} {addresses.address_of(state.frame.city, other)}"
    canvas.text(words, row.x, middle, theme.SMALL, width=row.w - status_w - 6)

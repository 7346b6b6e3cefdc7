"""The card that says where a person is going, and why they wait."""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.art.color.colors import line_paint
from roadsim.art.sprites.people import CELLS, cells_of, looks_of
from roadsim.art.tiles.tileset import TileSet
from roadsim.city.settings import line_name
from roadsim.runtime.live.game_view import GameView
from roadsim.runtime.live.walk_reports import WalkReport
from roadsim.sim.frame import Frame
from roadsim.sim.walks import Doing, Holdup, Person
from roadsim.ui.city.panels import card_parts
from roadsim.ui.city.panels.card_parts import JOURNEY_H
from roadsim.ui.city.state import addresses, bus_stops
from roadsim.ui.city.state.commands import Inspect, Verb
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect

HEIGHT: Final = 145 + JOURNEY_H
_HOLDUPS: Final[dict[int, str]] = {
    Holdup.RED_LIGHT: "waiting for green",
    Holdup.TRAFFIC: "waiting for a gap in the traffic",
    Holdup.DRIVERS_TURN: "letting the drivers have their turn",
    Holdup.SIREN: "waiting for a siren to pass",
    Holdup.VEHICLE: "waiting for a vehicle to pass",
    Holdup.BUS: "waiting for {bus}",
    Holdup.FULL_BUS: "waiting, since {bus} was full",
}
_DOINGS: Final[dict[int, str]] = {
    Doing.WALKING: "walking",
    Doing.WAITING: "waiting",
    Doing.CROSSING: "crossing the road",
    Doing.QUEUING: "queuing for {bus}",
    Doing.BOARDING: "at the door of {bus}",
    Doing.DODGING: "getting out of a vehicle's way",
}


def describe(frame: Frame, person: Person) -> str:
    stop = bus_stops.stop_of(frame, person.stop)
    words = _HOLDUPS.get(person.holdup) or _DOINGS[person.doing]
    if words == _DOINGS[Doing.WALKING] and stop is not None:
        words += " to catch {bus}"
    bus = "a bus" if stop is None else f"bus {bus_stops.line_of(frame, stop).name}"
    return words.format(bus=bus)


def farewell(state: ScreenState, next_view: GameView) -> str:
    """What to say if the inspected person has arrived by that view, and the card closes."""
    was, now, city = state.walk, next_view.walk, state.frame.city
    if not was or was.walk is None or now is None or next_view.frame.city is not city:
        return ""
    if now.person != was.person or now.walk is not None:
        return ""
    address = addresses.address_of(city, addresses.ends_of(was.walk)[1])
    took = widgets.clock_text(next_view.frame.time_s - was.walk.due_s)
    return f"Person {was.person} arrived after {took}: {address}"


def draw_person_card(canvas: Canvas, rect: Rect, state: ScreenState, art: TileSet, id: int) -> None:
    frame, report, settings = state.frame, state.walk, state.city.settings
    if (person := frame.person(id)) is not None:
        rows = np.array([person])
        (figure,), (paint,) = looks_of(art.sprites, rows)
        name, cell = art.sprites.names[figure], int(cells_of(rows)[0])
        image = card_parts.portrait(art, name, int(paint), cell, CELLS)
        stop = bus_stops.stop_of(frame, person.stop)
        other = None if stop is None else Inspect(visits=True, stop=bus_stops.place_of(stop))
        doing, pace = describe(frame, person), _pace_of(state, person)
    elif report and report.walk is not None and (line := report.walk.bus):
        image = card_parts.portrait(art, "bus", line_paint(settings, line))
        other = Inspect(report.bus) if report.bus else None
        doing, pace = f"riding bus {line_name(line)}", "On a bus"
    else:
        return
    room = card_parts.draw_head(canvas, rect, image, f"Person {id}", pace)
    buttons, room = room.cut_bottom(28, gap=8)
    journey, room = room.cut_bottom(JOURNEY_H)
    place_m = state.whereabouts(Inspect(person=id))
    card_parts.draw_doing(canvas, room, doing, state.street_near(place_m) if place_m else "")
    _draw_walk(canvas, journey, state, report)
    if other:
        right, buttons = buttons.cut_right(buttons.w / 2 - 3, gap=6)
        widgets.button(canvas, right, "Bus stop" if other.stop else "Bus", other)
    is_followed = state.following == Inspect(person=id)
    widgets.button(canvas, buttons, "Follow", Verb.FOLLOW, "F", is_followed)


def _pace_of(state: ScreenState, person: Person) -> str:
    if person.stood_s >= 1:
        return f"Standing for {widgets.clock_text(person.stood_s)}"
    settings = state.city.settings
    return f"On foot, {settings.shown_speed(float(person.speed)):.1f} {settings.speed_unit}"


def _draw_walk(canvas: Canvas, rect: Rect, state: ScreenState, report: WalkReport | None) -> None:
    canvas.box(rect, theme.BACKDROP, 6)
    if report is None or report.walk is None:
        return
    last = card_parts.draw_ends(canvas, rect, state, addresses.ends_of(report.walk))
    ahead = ""
    if report.way_m is not None:
        ahead = f"{round(np.hypot(*np.diff(report.way_m, axis=0).T).sum(), -1):,.0f} m to walk"
    so_far = widgets.clock_text(max(0, state.frame.time_s - report.walk.due_s))
    card_parts.draw_totals(canvas, last, ahead, f"{so_far} so far")

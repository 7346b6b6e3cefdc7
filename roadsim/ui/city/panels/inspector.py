"""The card that says what one car is, and what it is doing."""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.art.color.colors import line_paint
from roadsim.art.tiles.tileset import TileSet
from roadsim.city.settings import line_name
from roadsim.sim.frame import Car, Frame
from roadsim.sim.observing.words import describe
from roadsim.sim.vehicles import BUS_RIDERS, MODELS, POLICE_MODEL, Activity, Role
from roadsim.ui.city.panels import card_parts
from roadsim.ui.city.panels.card_parts import JOURNEY_H
from roadsim.ui.city.state import addresses, bus_stops
from roadsim.ui.city.state.commands import Inspect, Pursue, Verb, Visit
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect

WIDTH: Final = 264
_HEIGHT: Final = 158
_DRIVERS: Final = {
    Role.CAREFUL: "Careful driver",
    Role.SLOW: "Slow driver",
    Role.DELIVERY: "Delivery driver",
    Role.RECKLESS: "Reckless driver",
    Role.POLICE: "Police driver",
    Role.SPEEDER: "Speeder",
    Role.GETAWAY: "Getaway driver",
    Role.TOW: "Recovery driver",
    Role.BUS: "Bus driver",
}


def farewell(state: ScreenState, next_frame: Frame) -> str:
    """What to say if the inspected car has arrived by that frame, and its card closes."""
    progress, car = state.progress, state.frame.car(state.choices.inspected)
    if not progress or car is None or next_frame.car(car.id) is not None:
        return ""
    if car.activity == Activity.WRECKED or next_frame.city is not state.frame.city:
        return ""
    address = addresses.address_of(state.frame.city, addresses.ends_of(progress.trip)[1])
    took = widgets.clock_text(next_frame.time_s - progress.trip.due_s)
    return f"Car {car.id} arrived after {took}: {address}"


def height_for(state: ScreenState) -> float:
    car = state.frame.car(state.choices.inspected)
    return _HEIGHT + (JOURNEY_H + 8) * (car is not None and bool(car.trip or car.line))


def draw_inspector(canvas: Canvas, rect: Rect, state: ScreenState, art: TileSet, id: int) -> None:
    car = state.frame.car(id)
    if car is None:
        return
    model, wrecked = int(car.model), car.activity == Activity.WRECKED
    settings, kind = state.frame.city.settings, MODELS[model].name.replace("_", " ").capitalize()
    name = state.roster.name_of(id) if model == POLICE_MODEL else f"{kind} {id}"
    paint, below = int(car.paint), _DRIVERS[Role(car.role)]
    if car.line:
        name, paint = f"Bus {line_name(car.line)}", line_paint(settings, car.line)
        below = f"{car.riders} of {BUS_RIDERS} aboard"
    image = card_parts.portrait(art, MODELS[model].name, paint)
    room = card_parts.draw_head(canvas, rect, image, name, below)

    row, room = room.cut_top(18, gap=3)
    speed, wanted = (settings.shown_speed(abs(float(mps))) for mps in (car.speed, car.top_speed))
    gauge, row = row.cut_left(84, gap=10)
    widgets.meter(canvas, gauge.inset(0, 6), speed / max(wanted, 1))
    canvas.text(f"{speed:.0f} {settings.speed_unit}", row.x, row.center[1], theme.BOLD)
    if not wrecked:
        canvas.text(
            f"wants {wanted:.0f}", row.right, row.center[1], theme.SMALL, theme.MUTED, "right"
        )

    buttons, room = room.cut_bottom(28)
    if car.trip or car.line:
        journey, room = room.cut_bottom(JOURNEY_H + 8)
        journey = journey.cut_top(JOURNEY_H)[0]
        canvas.box(journey, theme.BACKDROP, 6)
        (_draw_line if car.line else _draw_trip)(canvas, journey, state, car)
    doing = state.roster.with_numbers(describe(car))
    card_parts.draw_doing(canvas, room, doing, state.street_near(state.place_of(car)))

    follow, other = buttons.columns(2, gap=6)
    following = state.following == Inspect(id)
    widgets.button(
        canvas, follow, "Follow" if car.line else "Follow car", Verb.FOLLOW, "F", following
    )
    if model == POLICE_MODEL:
        stop = None if wrecked or state.frame.duty(id).idle else Verb.STOP
        widgets.button(canvas, other, "Stop car", stop, "X")
    else:
        can_chase = not wrecked and state.roster.living
        widgets.button(canvas, other, "Chase", Pursue(id) if can_chase else None)


def _draw_trip(canvas: Canvas, rect: Rect, state: ScreenState, _: Car) -> None:
    if (progress := state.progress) is None:
        return
    last = card_parts.draw_ends(canvas, rect, state, addresses.ends_of(progress.trip))
    left_m = np.hypot(*np.diff(progress.route_m, axis=0).T).sum()
    delay = f"Delay {widgets.clock_text(max(0, progress.delay_s))}"
    card_parts.draw_totals(canvas, last, f"{round(left_m, -1):,.0f} m to go", delay)


def _draw_line(canvas: Canvas, rect: Rect, state: ScreenState, bus: Car) -> None:
    frame, (*rows, last) = state.frame, rect.inset(8, 4).rows(3)
    if not len(calls := bus_stops.calls_from(frame, bus.stop)):
        canvas.text("It makes no more calls.", *rect.center, theme.SMALL, theme.MUTED, "center")
        return
    labels = "At" if bus.is_open else "Next", "To"
    for row, stop, label in zip(rows, (calls[0], calls[-1]), labels, strict=True):
        place_m = bus_stops.place_of(stop)
        command = Inspect(visits=True, stop=place_m) if stop.is_served else Visit(place_m)
        card_parts.draw_end(canvas, row, label, bus_stops.name_of(frame, stop), command)
    interval = bus_stops.interval_of(bus_stops.line_of(frame, calls[0])).capitalize()
    card_parts.draw_totals(canvas, last, interval, f"{calls[0].queue:,} waiting")

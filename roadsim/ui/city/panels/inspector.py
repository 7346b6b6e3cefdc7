"""The card that says what one car is, and what it is doing."""

from __future__ import annotations

from functools import lru_cache
from typing import Final

import numpy as np
from PIL import Image

from roadsim.art.color.colors import paint_row
from roadsim.art.picture import sprite_picture
from roadsim.art.tiles.tileset import TileSet
from roadsim.city.grid import center_of
from roadsim.sim.frame import Frame
from roadsim.sim.observing.words import describe
from roadsim.sim.vehicles import MODELS, POLICE_MODEL, Activity, Role
from roadsim.ui.city.layers import trip_marks
from roadsim.ui.city.state import addresses
from roadsim.ui.city.state.commands import Inspect, Pursue, Verb, Visit
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect

WIDTH: Final = 264
_HEIGHT: Final = 158
_TRIP_ROW_H: Final = 20
_TRIP_H: Final = 3 * _TRIP_ROW_H + 8
_DRIVERS: Final = {
    Role.CAREFUL: "Careful driver",
    Role.SLOW: "Slow driver",
    Role.DELIVERY: "Delivery driver",
    Role.RECKLESS: "Reckless driver",
    Role.POLICE: "Police driver",
    Role.SPEEDER: "Speeder",
    Role.GETAWAY: "Getaway driver",
    Role.TOW: "Recovery driver",
}


@lru_cache(maxsize=4)
def _portrait(art: TileSet, model: int, paint: int) -> Image.Image:
    return sprite_picture(art, MODELS[model].name, paint_row(paint))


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
    return _HEIGHT + (_TRIP_H + 8) * (car is not None and car.trip > 0)


def draw_inspector(canvas: Canvas, rect: Rect, state: ScreenState, art: TileSet, id: int) -> None:
    car = state.frame.car(id)
    if car is None:
        return
    model, wrecked = int(car.model), car.activity == Activity.WRECKED
    widgets.panel(canvas, rect)
    top, room = rect.inset(12, 10).cut_top(42, gap=6)
    frame, top = top.cut_left(84, gap=10)
    canvas.box(frame, theme.LINE, 6)
    portrait = _portrait(art, model, int(car.paint))
    size = min(2, frame.w / portrait.width, frame.h / portrait.height)
    canvas.image(portrait, frame.centered(portrait.width * size, portrait.height * size))
    kind = MODELS[model].name.replace("_", " ").capitalize()
    name = state.roster.name_of(id) if model == POLICE_MODEL else f"{kind} {id}"
    canvas.text(name, top.x, top.y + 12, theme.BOLD.sized(16), width=top.w - 16)
    canvas.text(_DRIVERS[Role(car.role)], top.x, top.y + 31, theme.SMALL, theme.MUTED)
    widgets.close_button(canvas, rect, Inspect(None))

    row, room = room.cut_top(18, gap=3)
    settings = state.city.settings
    speed, wanted = (settings.shown_speed(abs(float(mps))) for mps in (car.speed, car.top_speed))
    gauge, row = row.cut_left(84, gap=10)
    widgets.meter(canvas, gauge.inset(0, 6), speed / max(wanted, 1))
    canvas.text(f"{speed:.0f} {settings.speed_unit}", row.x, row.center[1], theme.BOLD)
    if not wrecked:
        canvas.text(
            f"wants {wanted:.0f}", row.right, row.center[1], theme.SMALL, theme.MUTED, "right"
        )

    buttons, room = room.cut_bottom(28)
    if car.trip:
        below, room = room.cut_bottom(_TRIP_H + 8)
        _draw_trip(canvas, below.cut_top(_TRIP_H)[0], state)
    doing = state.roster.with_numbers(describe(car))
    font = theme.BODY.sized(13)
    lines = canvas.wrap(doing[:1].upper() + doing[1:], room.w, font)[:2]
    street = state.street_near(state.place_of(car)) if len(lines) < 2 else ""
    room = room.centered(room.w, (len(lines) + bool(street)) * 18 + 3)
    canvas.paragraph("\n".join(lines), room, font)
    if street:
        canvas.text(street, room.x, room.y + 27, theme.SMALL, theme.MUTED, width=room.w)

    follow, other = buttons.columns(2, gap=6)
    following = state.following == id
    widgets.button(canvas, follow, "Follow car", Verb.FOLLOW, "F", following)
    if model == POLICE_MODEL:
        stop = None if wrecked or state.frame.duty(id).idle else Verb.STOP
        widgets.button(canvas, other, "Stop car", stop, "X")
    else:
        can_chase = not wrecked and state.roster.living
        widgets.button(canvas, other, "Chase", Pursue(id) if can_chase else None)


def _draw_trip(canvas: Canvas, rect: Rect, state: ScreenState) -> None:
    canvas.box(rect, theme.BACKDROP, 6)
    if (progress := state.progress) is None:
        return
    *rows, last = rect.inset(8, 4).rows(3)
    for row, tile, label in zip(
        rows, addresses.ends_of(progress.trip), ("From", "To"), strict=True
    ):
        if canvas.hotspot(row, Visit(center_of(tile), trip_marks.COLOR), label):
            canvas.box(row.inset(-4, 0), theme.CARD_HOVER, 4)
        y, address = row.center[1], addresses.address_of(state.frame.city, tile)
        trip_marks.draw_end(canvas, (row.x + 5, y), 4.5, label == "To")
        canvas.text(label, row.x + 16, y, theme.SMALL, theme.MUTED)
        canvas.text(address, row.x + 50, y, theme.SMALL, width=row.w - 50)
    left_m, y = np.hypot(*np.diff(progress.route_m, axis=0).T).sum(), last.center[1]
    canvas.text(f"{round(left_m, -1):,.0f} m to go", last.x, y, theme.SMALL, theme.MUTED)
    delay = f"Delay {widgets.clock_text(max(0, progress.delay_s))}"
    canvas.text(delay, last.right, y, theme.BOLD.sized(12), align="right")

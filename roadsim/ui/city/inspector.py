"""The card that says what one car is, and what it is doing."""

from __future__ import annotations

from functools import lru_cache
from typing import Final

from PIL import Image

from roadsim.art.colors import paint_row
from roadsim.art.picture import sprite_picture
from roadsim.art.tileset import TileSet
from roadsim.sim.vehicles import MODELS, POLICE_MODEL, Activity, Role
from roadsim.sim.words import describe
from roadsim.ui.city.commands import Inspect, Pursue, Verb
from roadsim.ui.city.sight import Sight
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect

WIDTH: Final = 264
HEIGHT: Final = 158
_DRIVERS: Final = {
    Role.CAREFUL: "Careful driver",
    Role.SLOW: "Slow driver",
    Role.DELIVERY: "Delivery driver",
    Role.RECKLESS: "Reckless driver",
    Role.POLICE: "Police driver",
    Role.SPEEDER: "Speeder",
    Role.GETAWAY: "Getaway driver",
}


@lru_cache(maxsize=4)
def _portrait(art: TileSet, model: int, paint: int) -> Image.Image:
    return sprite_picture(art, MODELS[model].name, paint_row(paint))


def draw_inspector(canvas: Canvas, rect: Rect, sight: Sight, art: TileSet, id: int) -> None:
    car = sight.frame.car(id)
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
    name = (
        sight.roster.name_of(id) if model == POLICE_MODEL else f"{MODELS[model].name.title()} {id}"
    )
    canvas.text(name, top.x, top.y + 12, theme.BOLD.sized(16), width=top.w - 16)
    canvas.text(_DRIVERS[Role(car.role)], top.x, top.y + 31, theme.SMALL, theme.MUTED)
    close = Rect(rect.right - 28, rect.y + 4, 24, 24)
    hovered = canvas.hotspot(close, Inspect(None), "Close")
    canvas.icon("close", *close.center, theme.TEXT if hovered else theme.FAINT, 13)

    row, room = room.cut_top(18, gap=3)
    settings = sight.city.settings
    speed, wanted = (settings.shown_speed(abs(float(mps))) for mps in (car.speed, car.top_speed))
    gauge, row = row.cut_left(84, gap=10)
    widgets.meter(canvas, gauge.inset(0, 6), speed / max(wanted, 1))
    canvas.text(f"{speed:.0f} {settings.speed_unit}", row.x, row.center[1], theme.BOLD)
    if not wrecked:
        canvas.text(
            f"wants {wanted:.0f}", row.right, row.center[1], theme.SMALL, theme.MUTED, "right"
        )

    buttons, room = room.cut_bottom(28)
    doing = sight.roster.with_numbers(describe(car))
    font = theme.BODY.sized(13)
    lines = canvas.wrap(doing[:1].upper() + doing[1:], room.w, font)[:2]
    street = sight.street_near(sight.place_of(car)) if len(lines) < 2 else ""
    room = room.centered(room.w, (len(lines) + bool(street)) * 18 + 3)
    canvas.paragraph("\n".join(lines), room, font)
    if street:
        canvas.text(street, room.x, room.y + 27, theme.SMALL, theme.MUTED, width=room.w)

    follow, other = buttons.columns(2, gap=6)
    following = sight.following == id
    widgets.button(canvas, follow, "Follow car", Verb.FOLLOW, "F", following)
    if model == POLICE_MODEL:
        stop = None if wrecked or sight.frame.duty(id).free else Verb.STOP
        widgets.button(canvas, other, "Stop car", stop, "X")
    else:
        can_chase = not wrecked and sight.roster.living
        widgets.button(canvas, other, "Chase", Pursue(id) if can_chase else None)

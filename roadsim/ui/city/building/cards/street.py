"""A street's card: its limit, its direction, its name, and the lanes of each direction."""

from __future__ import annotations

from dataclasses import replace
from typing import Final

from roadsim.city.city import City
from roadsim.city.grid import COMPASS, Tile
from roadsim.city.settings import LanesSetting, StreetSetting
from roadsim.mapfile.building.carriageways import Carriageway, carriageways_at
from roadsim.mapfile.building.regulations import SpeedLimit, limit_at, named_lines_at, zone_over
from roadsim.mapfile.building.sketches import Direction, StreetRules
from roadsim.mapfile.building.works import sense_in
from roadsim.mapfile.edit.edits import street_setting_at
from roadsim.ui.city.building.cards.lanes import draw_lanes
from roadsim.ui.city.building.cards.parts import GAP, ROW_H, frame, limit_steps, speed_text
from roadsim.ui.city.building.marks import draw_sign
from roadsim.ui.city.state.commands import Build, ChooseZone, Rename
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect
from roadsim.ui.kit.hotspots import Command

_CARRIAGEWAY_H: Final = 100
_VERGE_W: Final = 62


def draw_street(canvas: Canvas, column: Rect, state: ScreenState, tile: Tile) -> Rect:
    city, use = state.frame.city, state.place.use if state.place else None
    now, ways = street_setting_at(city, tile), carriageways_at(city, tile)
    below = "No cars counted yet"  # as when its lanes have just been changed
    if use and use.cars_an_hour:
        below = f"{round(use.cars_an_hour, -1):,.0f} cars an hour, {use.delay_s:.0f} s delay"
    title = city.name_at(tile) or "Street at {},{}".format(*tile)
    note = _shared_with(city, tile)
    heights = [ROW_H] * 3 + [_CARRIAGEWAY_H] * len(ways) + [14] * bool(note)
    (limit, senses, last, *pictures), column = frame(canvas, column, title, below, heights)
    _draw_limit(canvas, limit, city, tile)
    link = tile, int(city.arms[tile[::-1]]).bit_length() - 1
    sense = sense_in(city, link) or 0
    both, one, turn = senses.columns(3, GAP)
    widgets.choice(canvas, both, "Two-way", Build(Direction(link, 0)), not sense)
    widgets.choice(canvas, one, "One way", Build(Direction(link, sense or 1)), bool(sense))
    turned = Build(Direction(link, -sense)) if sense else None
    widgets.choice(canvas, turn, "Turn round", turned, False)
    name, close = last.columns(2, GAP)
    widgets.choice(canvas, name, "Name…", Rename(now), False)
    toggled = Build(StreetRules(replace(now, closed=not now.closed)))
    widgets.choice(canvas, close, "Reopen" if now.closed else "Close it", toggled, now.closed)
    for way, rect in zip(ways, pictures, strict=False):
        _draw_carriageway(canvas, rect, city, tile, way)
    if note:
        row = pictures[-1]
        canvas.text(note, row.x, row.center[1], theme.SMALL, theme.ACCENT, width=row.w)
    return column


def _shared_with(city: City, tile: Tile) -> str:
    """A line that uses the street's name is changed as a whole."""
    lines = named_lines_at(city, tile)
    shared = {
        "Limit": any(isinstance(each, StreetSetting) and each.limit_mps for each in lines),
        "Closure": any(isinstance(each, StreetSetting) and each.closed for each in lines),
        "Lanes": any(isinstance(each, LanesSetting) for each in lines),
    }
    what = ", ".join(key for key, is_shared in shared.items() if is_shared).capitalize()
    return what and f"{what}: for all of {city.name_at(tile)}"


def _draw_limit(canvas: Canvas, row: Rect, city: City, tile: Tile) -> None:
    """Of both directions at once."""
    limits_mps = [limit_at(city, tile, way.heading) for way in carriageways_at(city, tile)]
    limits_mps = limits_mps or [limit_at(city, tile, None)]
    value = speed_text(city.settings, *limits_mps)
    less, _ = _steps(city, tile, None, max(limits_mps))
    _, more = _steps(city, tile, None, min(limits_mps))
    widgets.stepper(canvas, row, "Speed limit", value, less, more)
    if zone := zone_over(city, tile):  # over the label
        widgets.choice(canvas, row.cut_left(100)[0], "In a zone…", ChooseZone(zone.corners), False)


def _steps(city: City, tile: Tile, heading: int | None, limit_mps: float) -> list[Command | None]:
    tip = "" if heading is None else "The limit of this direction alone"
    return limit_steps(
        city.settings, limit_mps, lambda to: Build(SpeedLimit(tile, heading, to), tip)
    )


def _draw_carriageway(canvas: Canvas, rect: Rect, city: City, tile: Tile, way: Carriageway) -> None:
    canvas.box(rect, theme.BACKDROP, widgets.RADIUS)
    verge, road = rect.cut_left(_VERGE_W)
    name, x = COMPASS[way.bearing].capitalize(), verge.center[0]
    canvas.text(name, x, verge.y + 13, theme.BOLD.sized(12), align="center")
    canvas.icon("one-way", x, verge.y + 30, theme.MUTED, 14, way.bearing)
    if not way.is_one_way:
        limit_mps = limit_at(city, tile, way.heading)
        draw_sign(canvas, (x, verge.y + 57), city.settings.shown_speed(limit_mps))
        cells = verge.inset(6, 4).cut_bottom(20)[0].columns(2, 2)
        steps = _steps(city, tile, way.heading, limit_mps)
        for cell, icon, step in zip(cells, ("minus", "plus"), steps, strict=True):
            widgets.icon_button(canvas, cell, icon, step, f"{name} limit {icon}", 10)
    draw_lanes(canvas, road, tile, way)

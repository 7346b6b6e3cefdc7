"""What lines of the map place on it, marked in build mode so that it can be found and clicked."""

from __future__ import annotations

from functools import lru_cache
from itertools import islice, product
from typing import Final

import numpy as np

from roadsim.city.city import City
from roadsim.city.grid import COMPASS, TILE_M, Tile, center_of
from roadsim.city.rules.limits import runs_in
from roadsim.city.settings import BarrierKind, ZoneSetting
from roadsim.mapfile.building.regulations import Zone
from roadsim.ui.city.building.preview import rect_round
from roadsim.ui.city.building.workshop import Workshop
from roadsim.ui.city.cursor import draw_tag
from roadsim.ui.city.state.commands import ChooseZone, Enlarge, Look, Tool
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Point, Rect, clamp
from roadsim.ui.kit.theme import Color

_ZONE: Final = theme.POLICE
_SIGN_RED: Final[Color] = (214, 48, 44, 255)
_SIGN_SIDE: Final = 28
_BADGE_SIDE: Final = 22
_ENLARGER_SIDE: Final = 26
_MOST_MARKS: Final = 200
_MOST_LINES: Final = 1500


def draw_marks(canvas: Canvas, state: ScreenState, workshop: Workshop) -> None:
    preview, camera = workshop.preview, state.camera
    city, chosen = preview.city or state.frame.city, state.choices.zone
    zones = city.settings.zones[-_MOST_MARKS:]
    if isinstance(sketch := preview.sketch, Zone) and sketch.setting and sketch.has_new_box:
        zones = (*(zone for zone in zones if zone != sketch.former), sketch.setting)
        chosen = sketch.setting.corners
    for zone in zones:
        _draw_zone(canvas, state, zone, zone.corners == chosen)
    if state.choices.tool is Tool.BUS or workshop.mode.shows_bus_lines:
        workshop.bus_lines.draw(canvas, state)
    if reach_tiles := workshop.mode.bus_reach_tiles:
        workshop.bus_lines.draw_catchments(canvas, state, reach_tiles)
    if not (workshop.mode.cost_of or workshop.stroke):
        _draw_enlargers(canvas, state)
    # A town has many crossings, and their paint shows them.
    if state.choices.tool is Tool.CROSSING:
        tiles = (crossing.tile for crossing in city.settings.crossings)
        seen = (at for at in tiles if camera.viewport.contains(*camera.to_screen(*center_of(at))))
        for tile in islice(seen, _MOST_MARKS):
            _draw_badge(canvas, state, city, tile, "walker", "Crossing")
    for barrier in city.settings.barriers[-_MOST_MARKS:]:
        icon = "bollards" if barrier.kind is BarrierKind.BOLLARDS else "bus"
        _draw_badge(canvas, state, city, barrier.tile, icon, "Barrier")


def _draw_enlargers(canvas: Canvas, state: ScreenState) -> None:
    """At each edge of the map that is in view, and outside it where there is room."""
    view, land = state.camera.viewport, state.camera.city_rect
    room, (x, y) = view.inset(_ENLARGER_SIDE / 2 + 4), land.overlap(view).center
    rim = land.inset(-_ENLARGER_SIDE / 2 - 4)
    edges = (land.right, y), (x, land.bottom), (land.x, y), (x, land.y)
    places = (rim.right, y), (x, rim.bottom), (rim.x, y), (x, rim.y)
    for way, (edge, (at_x, at_y)) in enumerate(zip(edges, places, strict=True)):
        if view.inset(-2).contains(*edge):
            point = clamp(at_x, room.x, room.right), clamp(at_y, room.y, room.bottom)
            rect, words = (
                Rect.around(point, *[_ENLARGER_SIDE] * 2),
                f"More land to the {COMPASS[way]}",
            )
            if widgets.card(canvas, rect, Enlarge(way), words, theme.MUTED):
                draw_tag(canvas, point, view, words, "plus", theme.ACCENT)
            canvas.icon("plus", *point, theme.TEXT, 14)


def draw_sign(canvas: Canvas, point: Point, limit: float) -> None:
    canvas.circle(*point, _SIGN_SIDE / 2, _SIGN_RED)
    canvas.circle(*point, _SIGN_SIDE / 2 - 3.5, theme.WHITE)
    canvas.text(
        f"{limit:.0f}", *point, theme.BOLD.sized(13 if limit < 99 else 11), theme.INK, "center"
    )


def _draw_zone(canvas: Canvas, state: ScreenState, zone: ZoneSetting, is_chosen: bool) -> None:
    camera, tool = state.camera, state.choices.tool
    rect = rect_round(camera, list(zone.corners))
    seen = rect.overlap(camera.viewport)
    if not seen.w * seen.h:
        return
    color = theme.ACCENT if is_chosen else _ZONE
    if is_chosen:
        for ends in _lines_in(state.frame.city, zone):
            start, end = (camera.to_screen(*each) for each in ends)
            canvas.line(*start, *end, color, 2)
    near = rect.overlap(camera.viewport.inset(-8))
    if tool is Tool.ZONE:
        canvas.box(near, theme.faded(color, 0.16))
    canvas.box(near.inset(-1), color, 2, stroke=2)
    if tool is Tool.ZONE:
        for x, y in product(*zip(*zone.corners, strict=True)):
            canvas.box(Rect.around(rect_round(camera, [(x, y)]).center, 10, 10), color, 2)
    point = seen.center[0], max(rect.y, camera.viewport.y + _SIGN_SIDE / 2 + 4)
    draw_sign(canvas, point, state.frame.city.settings.shown_speed(zone.limit_mps))
    if tool is Tool.SELECT:
        sign = Rect.around(point, _SIGN_SIDE, _SIGN_SIDE)
        canvas.hotspot(sign, ChooseZone(zone.corners), "Zone at {},{}".format(*zone.corners[0]))


@lru_cache(maxsize=1)
def _lines_in(city: City, zone: ZoneSetting) -> list[tuple[Point, ...]]:
    """Along its streets, which have its limit for all their length, outside its box too."""
    streets = city.streets
    runs = 2 * np.flatnonzero(np.isin(streets.street[::2], streets.street[runs_in(streets, zone)]))
    if len(runs) > _MOST_LINES:
        return []
    cells = np.stack([streets.start[runs], streets.end[runs]], 1).tolist()
    return [tuple(city.middle_of(divmod(at, city.width)[::-1]) for at in ends) for ends in cells]


def _draw_badge(
    canvas: Canvas, state: ScreenState, city: City, tile: Tile, icon: str, what: str
) -> None:
    """It stands above the tile, and leaves its paint in view."""
    x, y = state.camera.to_screen(*city.middle_of(tile))
    reach = TILE_M / 2 * state.camera.points_per_m
    rect = Rect.around((x, y - reach - _BADGE_SIDE / 2 - 2), _BADGE_SIDE, _BADGE_SIDE)
    color = theme.ACCENT if tile == state.choices.place else theme.WHITE
    canvas.circle(x, y, reach, color, 1.5)
    canvas.box(rect, theme.faded(theme.INK, 0.85), 6)
    canvas.icon(icon, *rect.center, color, 14)
    if state.choices.tool is Tool.SELECT:
        canvas.hotspot(rect, Look(tile), f"{what} at {tile[0]},{tile[1]}")

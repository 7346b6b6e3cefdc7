"""The lanes of one direction as the driver sees them, in a picture that can be clicked."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from roadsim.city.grid import COMPASS, LEFT_TO_RIGHT, Tile, Turn
from roadsim.city.lanes.strips import MOST_LANES
from roadsim.city.settings import Use
from roadsim.mapfile.building.carriageways import Carriageway
from roadsim.mapfile.building.regulations import LaneChange
from roadsim.ui.city.building.cards.parts import ASPHALT
from roadsim.ui.city.state.commands import Build
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect
from roadsim.ui.kit.theme import Color

_LANE_W: Final = 58
_ADD_W: Final = 24
_BUS_RED: Final[Color] = (132, 58, 52, 255)
_UNMARKED: Final[Color] = (96, 102, 116, 255)
# From the foot of a lane's arrow, in points, with x to the right.
_BRANCHES: Final = {
    Turn.LEFT: (0j, -14j, -2 - 20j, -6 - 24j, -12 - 26j, -24 - 26j),
    Turn.STRAIGHT: (0j, -54j),
    Turn.RIGHT: (0j, -14j, 2 - 20j, 6 - 24j, 12 - 26j, 24 - 26j),
}
_BANS: Final = {Turn.LEFT: -18 - 26j, Turn.STRAIGHT: -48j, Turn.RIGHT: 18 - 26j}

_Change = Callable[..., Build]


def draw_lanes(canvas: Canvas, room: Rect, tile: Tile, way: Carriageway) -> None:
    def change(tip: str, how: Callable[..., Carriageway], *given: int) -> Build:
        return Build(LaneChange(tile, way, how, given), tip)

    name, count = COMPASS[way.bearing].capitalize(), len(way.lanes)
    road = room.centered(count * _LANE_W, room.h - 8).moved(-2, 0)
    canvas.box(road, ASPHALT, 3)
    for nth, rect in enumerate(road.columns(count)):
        _draw_lane(canvas, rect, way, nth, change, f"{name} lane {nth + 1}")
    for rect in road.columns(count)[1:]:
        for dash in Rect(rect.x - 1, rect.y + 3, 2, rect.h - 6).rows(6, gap=7):
            canvas.box(dash, theme.MUTED)
    if count + (not way.is_one_way) < MOST_LANES:
        for side, word in ((-1, "left"), (1, "right")):
            middle = road.center[0] + side * (road.w / 2 + _ADD_W / 2 + 3), road.center[1]
            add = change(f"Add a lane on the {word}", Carriageway.with_lane, side)
            rect = Rect.around(middle, _ADD_W, road.h)
            widgets.icon_button(canvas, rect, "plus", add, f"{name} add {word}")


def _draw_lane(
    canvas: Canvas, rect: Rect, way: Carriageway, nth: int, change: _Change, name: str
) -> None:
    is_for_buses = way.lanes[nth].use == Use.BUS
    buttons, above = rect.inset(4).cut_bottom(18, gap=4)
    if is_for_buses:
        canvas.box(rect, _BUS_RED, 3)
        canvas.icon("bus", *above.center, theme.WHITE, 30)
    elif way.offered:
        _draw_arrows(canvas, above, way, nth, change, name)
    else:
        _draw_branch(canvas, above, Turn.STRAIGHT, theme.MUTED)
    tip = "Open this lane to all" if is_for_buses else "Keep this lane for buses"
    if len(way.lanes) > 1:
        cross, buttons = buttons.cut_right(18, gap=2)
        remove = change("Remove this lane", Carriageway.without_lane, nth)
        widgets.icon_button(canvas, cross, "close", remove, f"{name} remove", 9)
    toggle = change(tip, Carriageway.with_bus_lane, nth)
    widgets.choice(canvas, buttons, "Bus", toggle, is_for_buses, f"{name} bus")


def _draw_arrows(
    canvas: Canvas, rect: Rect, way: Carriageway, nth: int, change: _Change, name: str
) -> None:
    """Each turn that the junction has is a branch: white if this lane takes it, and else gray."""
    turns, cells = way.lanes[nth].turns, dict(zip(LEFT_TO_RIGHT, rect.columns(3), strict=True))
    offered = [turn for turn in LEFT_TO_RIGHT if way.offered >> turn & 1]
    for turn in offered:
        word = turn.name.lower()
        going = "going straight" if turn == Turn.STRAIGHT else f"turning {word}"
        if not turns >> turn & 1:
            tip = f"Allow {going} from this lane"
        elif sum(lane.turns >> turn & 1 for lane in way.lanes) > 1:
            tip = f"No more {going} from this lane"
        else:
            tip = f"Ban {going}"
        if canvas.hotspot(
            cells[turn], change(tip, Carriageway.with_turn, nth, turn), f"{name} {word}"
        ):
            canvas.box(cells[turn], theme.faded(theme.WHITE, 0.14), 4)
    for turn in sorted(offered, key=lambda turn: turns >> turn & 1):
        _draw_branch(canvas, rect, turn, theme.WHITE if turns >> turn & 1 else _UNMARKED)
    for turn in offered:
        if way.banned >> turn & 1:
            at = _foot(rect) + _BANS[turn]
            canvas.icon("ban", at.real, at.imag, theme.DANGER, 19)


def _draw_branch(canvas: Canvas, rect: Rect, turn: Turn, color: Color) -> None:
    widgets.arrow(canvas, [_foot(rect) + point for point in _BRANCHES[turn]], color, 3)


def _foot(rect: Rect) -> complex:
    return complex(rect.center[0], rect.bottom - 3)

"""Roadblocks, patrols and posts: their buttons, their signs, and what a click would order."""

from __future__ import annotations

from typing import Final, NamedTuple

from roadsim.city.grid import TILE_M, Tile
from roadsim.network.nearest import block_sites, nearest_road
from roadsim.sim.duty import BLOCKING_S, SIGHT_TILES, Task
from roadsim.sim.frame import Car
from roadsim.ui.city.keys import BINDINGS
from roadsim.ui.city.state.commands import Deploy, Tactic
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Point, Rect
from roadsim.ui.kit.hotspots import Command
from roadsim.ui.kit.theme import Color

BUTTONS_H: Final = 26
_ROAD_REACH_TILES: Final = 8
_SIGN_RADIUS: Final = 11
_FROM_BADGE: Final = 25  # points, between their middles


class TacticLook(NamedTuple):
    icon: str
    color: Color
    hint: str


LOOKS: Final = {
    Task.BLOCK: TacticLook("barrier", theme.DANGER, "Click a street to block it"),
    Task.PATROL: TacticLook("loop", theme.GOOD, "Click each waypoint, and right-click to finish"),
    Task.POST: TacticLook("flag", theme.GOOD, "Click a road where a car should wait"),
}


def draw_buttons(canvas: Canvas, row: Rect, state: ScreenState) -> None:
    for tactic, rect in zip(Tactic, row.columns(len(Tactic), 3), strict=True):
        (icon, color, _), name = LOOKS[tactic.value], tactic.name.title()
        is_armed, y = state.choices.tactic is tactic, rect.center[1]
        hovered = widgets.card(canvas, rect, tactic, name, color if is_armed else None)
        canvas.icon(icon, rect.x + 12, y, color, 13)
        canvas.text(name, rect.x + 22, y, theme.SMALL)
        widgets.keycap(canvas, BINDINGS[tactic].keys, rect.right - 4, y, "right")
        if hovered:
            half = canvas.measure(BINDINGS[tactic].does, theme.LABEL) / 2 + 7
            widgets.pill(canvas, BINDINGS[tactic].does, row.right - half, row.y - 13)


def click_at(state: ScreenState, tactic: Tactic, place_m: Point) -> Command | None:
    """A second click on a waypoint finishes the patrol."""
    city = state.frame.city
    if tactic is Tactic.BLOCK:
        tile = next(iter(block_sites(city, place_m)), None)
    else:
        tile = nearest_road(city, city.tile_under(*place_m), _ROAD_REACH_TILES)
    if tile in state.choices.waypoints:
        return tactic
    return Deploy(tactic, tile) if tile else None


def words_for(state: ScreenState, deploy: Deploy) -> tuple[str, Color]:
    """Which car would go. For a roadblock, also whether it would beat a getaway car there."""
    color, offer = LOOKS[deploy.tactic.value].color, state.game_view.offer
    if state.choices.waypoints:
        return "Add a waypoint", color
    if offer is None:
        return deploy.tactic.name.title(), theme.MUTED
    name = state.roster.name_of(offer.unit) + " (busy)" * offer.is_busy
    if deploy.tactic is not Tactic.BLOCK:
        return f"{name} {'waits here' if deploy.tactic is Tactic.POST else 'starts here'}", color
    needed_s = offer.eta_s + BLOCKING_S
    words = f"{name} blocks this in {widgets.clock_text(needed_s + 0.5)}"
    for call in state.calls:
        if deploy.tile in call.way_out:
            spare_s = call.left_s * call.way_out.index(deploy.tile) / len(call.way_out) - needed_s
            if spare_s < 0:
                return f"{words}: too late", theme.DANGER
            return f"{words}: {spare_s:.0f} s before the getaway", theme.GOOD
    return words, color


def draw_sign(canvas: Canvas, state: ScreenState, task: Task, tile: Tile, car: Car | None) -> None:
    """Over the road, or once its `car` is there, beside that car's number."""
    (icon, color, _), camera = LOOKS[task], state.camera
    x, y = camera.to_screen(*state.frame.city.middle_of(tile))
    if task == Task.PATROL:
        canvas.circle(x, y, 6.5, theme.INK)
        canvas.circle(x, y, 4.5, color)
        return
    if task == Task.POST:
        reach = SIGHT_TILES * TILE_M * camera.points_per_m
        canvas.circle(x, y, reach, theme.faded(color, 0.45), 1.5)
    if is_there := car is not None:
        badge, middle = (complex(*place(car)) for place in (state.badge_place, state.on_screen))
        beyond = badge + (badge - middle) / abs(badge - middle) * _FROM_BADGE
        x, y = beyond.real, beyond.imag
    canvas.circle(x, y, _SIGN_RADIUS + 1.5, theme.INK)
    canvas.circle(x, y, _SIGN_RADIUS, color, 0 if is_there else 2)
    canvas.icon(icon, x, y, theme.INK if is_there else color, 13)

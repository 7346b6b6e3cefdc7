"""The mouse over the map. One function says what a click means, for the cursor and the click."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Final

from arcade import MOUSE_BUTTON_LEFT, MOUSE_BUTTON_RIGHT

from roadsim.city.grid import TILE_M
from roadsim.network.nearest import nearest_road
from roadsim.sim.vehicles import POLICE_MODEL, Activity
from roadsim.ui.city import tactics
from roadsim.ui.city.dispatch.looks import place_of_call
from roadsim.ui.city.pointing import person_or_stop_at
from roadsim.ui.city.state.addresses import is_building
from roadsim.ui.city.state.commands import (
    Answer,
    Fire,
    Inspect,
    Look,
    Pan,
    Pursue,
    Select,
    SelectMany,
    Send,
    Tool,
    Verb,
)
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.city.strokes import picked_at
from roadsim.ui.kit.geometry import Point, Rect
from roadsim.ui.kit.hotspots import Command

_DRAG_POINTS: Final = 7  # a press that moves less than this is a click
_CAR_REACH_M: Final = 2.6
_CALL_REACH_M: Final = TILE_M / 2
_POLICE_REACH_POINTS: Final = 12
_BADGE_REACH_POINTS: Final = 10
_NUKE_REACH_POINTS: Final = 14
_ROAD_REACH_TILES: Final = 64
_CIVILIANS_FROM_ZOOM: Final = 0.45  # farther out, a click is surely meant for the road


@dataclass
class _Press:
    start: Point
    end: Point
    command: Command | None  # as it was on the press, since a car may drive off before the release
    pans: bool  # if it is dragged, in place of drawing a box
    dragged: bool = False


class Mouse:
    def __init__(self) -> None:
        self._press: _Press | None = None

    @property
    def is_dragging(self) -> bool:
        return bool(self._press and self._press.dragged)

    @property
    def box(self) -> Rect | None:
        """The selection box being dragged out."""
        if self._press and self._press.dragged and not self._press.pans:
            return Rect.between(self._press.start, self._press.end)
        return None

    def press(self, state: ScreenState, point: Point, button: int, shift: bool) -> None:
        pans = button != MOUSE_BUTTON_LEFT or state.choices.tool is not None
        self._press = _Press(point, point, click_at(state, point, button, shift), pans)

    def drag(self, point: Point) -> Command | None:
        if (press := self._press) is None:
            return None
        press.dragged |= math.dist(press.start, point) > _DRAG_POINTS
        if not press.dragged:
            return None
        (x, y), press.end = press.end, point
        return Pan(x - point[0], y - point[1]) if press.pans else None

    def release(self, state: ScreenState, shift: bool) -> Command | None:
        box, press, self._press = self.box, self._press, None
        if box:
            box, units = box.inset(-4), state.roster.living
            return SelectMany(
                tuple(u.id for u in units if box.contains(*state.on_screen(u.car))), shift
            )
        return press.command if press and not press.dragged else None

    def let_go(self) -> None:
        self._press = None


def click_at(state: ScreenState, point: Point, button: int, shift: bool) -> Command | None:
    camera, frame, place_m = state.camera, state.frame, state.camera.to_world(*point)
    if button not in (MOUSE_BUTTON_LEFT, MOUSE_BUTTON_RIGHT):
        return None
    if state.choices.tool:
        return Look(picked_at(state, point)) if button == MOUSE_BUTTON_LEFT else Tool.SELECT
    if state.choices.nuke_armed:
        reach_m = max(_CAR_REACH_M, _NUKE_REACH_POINTS / camera.points_per_m)
        victim = frame.car_at(*place_m, reach_m)
        return Fire(victim, shift) if button == MOUSE_BUTTON_LEFT else Verb.ARM
    if state.choices.is_inspecting:
        return look_at(state, point) if button == MOUSE_BUTTON_LEFT else Look(None)
    if tactic := state.choices.tactic:
        return tactics.click_at(state, tactic, place_m) if button == MOUSE_BUTTON_LEFT else tactic
    if answer := _call_at(state, place_m):
        return answer
    found = frame.car_at(*place_m, _CAR_REACH_M) if camera.zoom >= _CIVILIANS_FROM_ZOOM else None
    if button == MOUSE_BUTTON_LEFT and (police := _police_at(state, point, found)):
        return Select(police, shift)
    # Whoever is giving orders, with a selection or on a shift, is shown no cards unasked.
    is_browsing = not (shift or state.choices.selected or state.game_view.shift)
    is_browsing &= button == MOUSE_BUTTON_LEFT
    if is_browsing and (inspect := person_or_stop_at(state, place_m)):
        return inspect
    if found and not shift and (car := frame.car(found)) is not None:
        if button == MOUSE_BUTTON_LEFT:
            return Inspect(found)
        if car.model != POLICE_MODEL and car.activity != Activity.WRECKED:
            return Pursue(found)
    looks = is_browsing and frame.trips is not None
    tile = frame.city.tile_under(*place_m)
    if looks and camera.zoom >= _CIVILIANS_FROM_ZOOM and is_building(frame.city, tile):
        return Look(tile)
    if looks and not state.roster.living:
        return Look(nearest_road(frame.city, tile, _ROAD_REACH_TILES))
    return send_to(state, place_m, shift)


def look_at(state: ScreenState, point: Point) -> Look | Inspect:
    """At the person, stop or building there, or else the nearest street."""
    city, place_m = state.frame.city, state.camera.to_world(*point)
    if not state.choices.tool and (inspect := person_or_stop_at(state, place_m)):
        return inspect
    tile = city.tile_under(*place_m)
    if state.frame.trips is not None and is_building(city, tile):
        return Look(tile)
    return Look(nearest_road(city, tile, _ROAD_REACH_TILES))


def send_to(state: ScreenState, place_m: Point, queue: bool) -> Command | None:
    road = nearest_road(state.frame.city, state.frame.city.tile_under(*place_m), _ROAD_REACH_TILES)
    return _call_at(state, place_m) or (Send(road, queue) if road else None)


def _call_at(state: ScreenState, place_m: Point) -> Answer | None:
    """A click on the building, the wreck or the suspect counts as one on its call."""
    near = (c for c in state.calls if math.dist(place_m, place_of_call(state, c)) < _CALL_REACH_M)
    return next((Answer(call.id) for call in near), None)


def _police_at(state: ScreenState, point: Point, found: int | None) -> int | None:
    """The police car or badge at this point, unless another car was `found` right there."""
    if found:
        return found if found in state.frame.police_ids else None
    is_small = _CAR_REACH_M * state.camera.points_per_m < _POLICE_REACH_POINTS
    gaps = {}  # as shares of the reach
    for _, id, car in state.roster.living:
        gaps[id] = math.dist(point, state.badge_place(car)) / _BADGE_REACH_POINTS
        if is_small:
            gaps[id] = min(gaps[id], math.dist(point, state.on_screen(car)) / _POLICE_REACH_POINTS)
    return min((id for id in gaps if gaps[id] < 1), key=gaps.__getitem__, default=None)

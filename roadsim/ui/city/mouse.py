"""The mouse over the map. One function says what a click means, for the cursor and the click."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, Final, NamedTuple

from arcade import MOUSE_BUTTON_LEFT, MOUSE_BUTTON_RIGHT

from roadsim.errors import RoadsimError
from roadsim.mapfile.grid import Tile, tile_at
from roadsim.network.routes import nearest_road
from roadsim.sim.vehicles import POLICE_MODEL, Activity
from roadsim.ui.kit.geometry import Point, Rect

if TYPE_CHECKING:
    from roadsim.ui.city.screen import CityScreen

_DRAG_POINTS: Final = 7  # a press that moves less than this is a click
_CAR_REACH_M: Final = 2.6
_POLICE_REACH_POINTS: Final = 12
_NUKE_REACH_POINTS: Final = 14
_CIVILIANS_FROM_ZOOM: Final = 0.45  # farther out, a click is surely meant for the road


class Deed(Enum):
    NOTHING = auto()
    SELECT = auto()
    INSPECT = auto()
    SEND = auto()
    QUEUE = auto()
    CHASE = auto()
    NUKE = auto()
    MISS = auto()
    DISARM = auto()


class Intent(NamedTuple):
    deed: Deed
    car: int = 0
    tile: Tile = (0, 0)


@dataclass
class _Press:
    start: Point
    end: Point
    button: int
    intent: Intent  # as it was on the press, because a car may drive off before the release
    dragged: bool = False


class Mouse:
    def __init__(self, screen: CityScreen) -> None:
        self._screen = screen
        self._press: _Press | None = None
        self._snapped: tuple[object, Tile | None] = (None, None)
        self.nuke_armed = False

    @property
    def is_dragging(self) -> bool:
        return bool(self._press and self._press.dragged and self._screen.window.dragging)

    @property
    def box(self) -> Rect | None:
        """The selection box being dragged out."""
        if self._press and self.is_dragging and self._press.button == MOUSE_BUTTON_LEFT:
            return Rect.between(self._press.start, self._press.end)
        return None

    def intent_at(self, x: float, y: float, button: int, shift: bool) -> Intent:
        camera, world = self._screen.camera, self._screen.world
        x_m, y_m = camera.to_world(x, y)
        if button not in (MOUSE_BUTTON_LEFT, MOUSE_BUTTON_RIGHT):
            return Intent(Deed.NOTHING)
        if self.nuke_armed:
            if button == MOUSE_BUTTON_RIGHT:
                return Intent(Deed.DISARM)
            reach_m = max(_CAR_REACH_M, _NUKE_REACH_POINTS / camera.points_per_m)
            victim = world.car_at(x_m, y_m, reach_m)
            return Intent(Deed.NUKE, victim) if victim else Intent(Deed.MISS)
        if button == MOUSE_BUTTON_LEFT and (police := self._police_at(x, y)):
            return Intent(Deed.SELECT, police)
        near_enough = camera.zoom >= _CIVILIANS_FROM_ZOOM and not shift
        found = world.car_at(x_m, y_m, _CAR_REACH_M) if near_enough else None
        if found and (car := world.car(found)) is not None:
            if button == MOUSE_BUTTON_LEFT:
                return Intent(Deed.INSPECT, found)
            if car.model != POLICE_MODEL and car.activity != Activity.WRECKED:
                return Intent(Deed.CHASE, found)
        return self.road_intent(x_m, y_m, shift)

    def road_intent(self, x_m: float, y_m: float, shift: bool) -> Intent:
        city, tile = self._screen.game.city, tile_at(x_m, y_m)
        if self._snapped[0] != (city, tile):
            self._snapped = (city, tile), nearest_road(city, tile)
        road = self._snapped[1]
        return (
            Intent(Deed.QUEUE if shift else Deed.SEND, tile=road) if road else Intent(Deed.NOTHING)
        )

    def press(self, x: float, y: float, button: int, shift: bool) -> None:
        self._press = _Press((x, y), (x, y), button, self.intent_at(x, y, button, shift))

    def drag(self, x: float, y: float) -> None:
        press = self._press
        if press is None:
            return
        press.dragged |= math.dist(press.start, (x, y)) > _DRAG_POINTS
        if press.dragged:
            if press.button != MOUSE_BUTTON_LEFT:
                self._screen.navigator.pan(press.end[0] - x, press.end[1] - y)
            press.end = x, y

    def release(self, shift: bool) -> None:
        press, self._press, screen = self._press, None, self._screen
        if press is None:
            return
        if not press.dragged:
            place_m = screen.camera.to_world(*press.start)
            if self.nuke_armed or not screen.mode.on_map_click(*place_m, press.button):
                self.carry_out(press.intent, shift)
        elif press.button == MOUSE_BUTTON_LEFT:
            box = Rect.between(press.start, press.end).inset(-4)
            inside = [u.id for u in screen.roster.living if box.contains(*screen.on_screen(u.car))]
            screen.selection.choose(inside, adding=shift)

    def carry_out(self, intent: Intent, shift: bool) -> None:
        screen = self._screen
        match intent.deed:
            case Deed.SELECT:
                screen.selection.pick(intent.car, adding=shift)
                screen.selection.inspected = None if shift else intent.car
                screen.window.sounds.click()
            case Deed.INSPECT:
                screen.selection.inspected = intent.car
            case Deed.SEND | Deed.QUEUE:
                screen.radio.send(intent.tile, queue=intent.deed is Deed.QUEUE)
            case Deed.CHASE:
                screen.radio.chase(intent.car)
            case Deed.NUKE:
                self.nuke_armed = shift
                screen.radio.nuke(intent.car)
            case Deed.MISS:
                raise RoadsimError("No car there. Click a car, or press Esc to disarm.")
            case Deed.DISARM:
                self.nuke_armed = False

    def _police_at(self, x: float, y: float) -> int | None:
        """The police car or number badge at this point, unless another car is closer."""
        screen = self._screen
        if badge := screen.markers.badge_at(x, y):
            return badge
        x_m, y_m = screen.camera.to_world(x, y)
        reach_m = _POLICE_REACH_POINTS / screen.camera.points_per_m
        living = {unit.id: unit.car for unit in screen.roster.living}
        if reach_m <= _CAR_REACH_M:
            found = screen.world.car_at(x_m, y_m, _CAR_REACH_M)
            return found if found in living else None
        gaps_m = {id: math.hypot(car.x - x_m, car.y - y_m) for id, car in living.items()}
        return min(
            (id for id in gaps_m if gaps_m[id] < reach_m), key=gaps_m.__getitem__, default=None
        )

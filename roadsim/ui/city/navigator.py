"""Moves the camera: keys, the screen's edge, eased zooming, and following a car or a person."""

from __future__ import annotations

import math
from typing import Final

from arcade import key

from roadsim.base.errors import RoadsimError
from roadsim.ui.city.panels import inspector
from roadsim.ui.city.state.commands import Inspect, Look, Pan, Verb, Visit
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.geometry import Point
from roadsim.ui.kit.hotspots import Command
from roadsim.ui.kit.minimap import MinimapClick
from roadsim.ui.kit.screen import Host

_SCROLL_KEYS: Final = {
    (-1, 0): (key.LEFT, key.A),
    (1, 0): (key.RIGHT, key.D),
    (0, -1): (key.UP, key.W),
    (0, 1): (key.DOWN, key.S),
}
_SCROLL_POINTS_PER_S: Final = 850
_EDGE_POINTS: Final = 6
_EDGE_DELAY_S: Final = 0.12  # so that a pointer on its way out of the window scrolls nothing
_NOTCH: Final = math.sqrt(2)
_MOST_NOTCHES: Final = 4
_ZOOM_EASING_PER_S: Final = 18
_FOLLOW_EASING_PER_S: Final = 8
_OPENING_ZOOM: Final = 2.0
_WHOLE_FROM_ZOOM: Final = 1.0  # a city that fits at this zoom opens whole
_WORKING_ZOOM: Final = 0.5  # for a shift: wide enough for several calls, close enough for cars
_WHOLE_SHIFT_FROM_ZOOM: Final = 0.25
_STREET_ZOOM: Final = 1.0  # for a real town, whose cars are further apart
_CARDS_W: Final = inspector.WIDTH + 20
_BESIDE_CARDS: Final = 80


class Navigator:
    def __init__(self, window: Host, camera: Camera) -> None:
        self._window, self._camera = window, camera
        self.following: Inspect | None = None
        self._behind_m: Point = (0, 0)  # how far the view has still to go to what it follows
        self._zooming: tuple[Point, float] | None = None  # about this point, toward this zoom
        self._close_view: tuple[float, Point] | None = None  # to come back to
        self._at_edge_s = 0.0
        self._opening_m: tuple[float, ...] = ()  # what was in view then

    def open_view(self, state: ScreenState) -> None:
        """Close enough to click cars, with the police in sight."""
        camera, police = self._camera, state.roster.living
        camera.fit()
        if camera.zoom >= _WHOLE_FROM_ZOOM:
            camera.zoom = min(camera.zoom, _OPENING_ZOOM * 1.5)
        else:
            camera.zoom = self._crisp(_OPENING_ZOOM)
            place = (police[0].car.x, police[0].car.y) if police else (camera.x, camera.y)
            camera.look_at(*camera.filled_at(*place))
            self._opening_m = camera.visible_m

    def open_on(self, place_m: Point | None) -> None:
        """In place of the police, unless the view has been moved since it opened."""
        camera = self._camera
        if place_m and camera.visible_m == self._opening_m:
            camera.zoom = self._crisp(_STREET_ZOOM)
            camera.look_at(*camera.filled_at(*place_m))

    def widen_view(self) -> None:
        """For a shift, in which the player has to see where the calls are."""
        camera = self._camera
        if camera.fitting_zoom >= _WHOLE_SHIFT_FROM_ZOOM:
            camera.fit()
        else:
            camera.zoom = _WORKING_ZOOM
            camera.look_at(*camera.filled_at(camera.x, camera.y))

    def fit_below(self, covered_h: float) -> None:
        """The whole city, clear of a bar along the top."""
        camera = self._camera
        camera.fit()
        share = min(1.0, (camera.viewport.h - covered_h) / camera.city_rect.h)
        camera.zoom = camera.allowed(camera.zoom * share)
        camera.pan(0, -covered_h / 2)

    def do(self, command: Command, state: ScreenState) -> None:
        match command:
            case Pan(dx, dy):
                self._pan(dx, dy)
            case Visit(place_m):
                self.following = None
                self._camera.glide_to(*place_m)
            case Inspect(visits=True) if found_m := state.whereabouts(command):
                self.do(Visit(found_m), state)
            case Look(tile) if tile and state.choices.tool:
                self._uncover(state.frame.city.middle_of(tile))
            case MinimapClick(place_m, is_right=False):
                self.following = None
                self._camera.look_at(*place_m)
            case Verb.ZOOM_IN | Verb.ZOOM_OUT:
                self.zoom(1 if command is Verb.ZOOM_IN else -1)
            case Verb.WHOLE_CITY:
                self._toggle_whole_city()
            case Verb.FOLLOW:
                self._toggle_following(state)

    def move_by(self, east_m: float, south_m: float) -> None:
        """Keep to the same streets, which an edit has moved."""
        self._camera.move_by(east_m, south_m)
        if self._close_view:
            zoom, (x_m, y_m) = self._close_view
            self._close_view = zoom, (x_m + east_m, y_m + south_m)

    def _pan(self, dx: float, dy: float) -> None:
        self.following = None
        self._camera.pan(dx, dy)

    def _uncover(self, place_m: Point) -> None:
        """Slide a place out from under the card that is about to open for it."""
        camera = self._camera
        hidden = _CARDS_W + _BESIDE_CARDS - camera.to_screen(*place_m)[0]
        if hidden > _BESIDE_CARDS:
            camera.card_w = _CARDS_W + _BESIDE_CARDS
            camera.glide_to(camera.x - hidden / camera.points_per_m, camera.y)

    def _toggle_following(self, state: ScreenState) -> None:
        person = state.choices.person
        subject = Inspect(person=person) if person else Inspect(state.choices.focus)
        if subject == Inspect() and self.following is None:
            raise RoadsimError("Click a car first, and then follow it.")
        place_m = None if subject == self.following else state.whereabouts(subject)
        self.following = subject if place_m else None
        if place_m:
            self._behind_m = place_m[0] - self._camera.x, place_m[1] - self._camera.y

    def _toggle_whole_city(self) -> None:
        camera = self._camera
        self.following = self._zooming = None
        if self._close_view and camera.zoom == camera.fitting_zoom:
            camera.zoom, place_m = self._close_view
            camera.look_at(*place_m)
        else:
            self._close_view = camera.zoom, (camera.x, camera.y)
            camera.fit()

    def zoom(self, notches: float, about: Point | None = None) -> None:
        """Wheels turn by whole notches, which land on crisp zooms. Trackpads glide between."""
        camera = self._camera
        notches = max(-_MOST_NOTCHES, min(_MOST_NOTCHES, notches))
        goal = (self._zooming[1] if self._zooming else camera.zoom) * _NOTCH**notches
        if notches and notches == round(notches):
            goal = self._crisp(goal)
        self._zooming = about or camera.viewport.center, camera.allowed(goal)

    def update(self, dt_s: float, state: ScreenState, has_input: bool) -> None:
        camera = self._camera
        if has_input:
            self._scroll(dt_s)
        if self._zooming:
            about, goal = self._zooming
            factor = camera.allowed(goal) / camera.zoom
            if abs(math.log(factor)) < 0.01:
                self._zooming = None
            else:
                factor **= 1 - math.exp(-_ZOOM_EASING_PER_S * dt_s)
            camera.zoom_at(*about, factor)
        if camera.card_w and not state.choices.place:  # back to the city, if it slid beyond it
            camera.card_w = 0
            camera.glide_to(camera.x, camera.y)
        camera.update(dt_s)
        self._keep_up(dt_s, state)

    def _scroll(self, dt_s: float) -> None:
        keyboard = self._window.keys
        ways = [way for way, keys in _SCROLL_KEYS.items() if not keyboard.held.isdisjoint(keys)]
        edge = self._edge_pointed_at()
        self._at_edge_s = self._at_edge_s + dt_s if any(edge) else 0.0
        if self._at_edge_s > _EDGE_DELAY_S:
            ways.append(edge)
        dx, dy = sum(way[0] for way in ways), sum(way[1] for way in ways)
        if dx or dy:
            points = _SCROLL_POINTS_PER_S * dt_s / math.hypot(dx, dy) * (1 + keyboard.shift_held)
            self._pan(dx * points, dy * points)

    def _edge_pointed_at(self) -> tuple[int, int]:
        window = self._window
        if window.pointer is None or window.dragging:
            return 0, 0
        (x, y), inside = window.pointer, window.surface.rect.inset(_EDGE_POINTS)
        return (x >= inside.right) - (x < inside.x), (y >= inside.bottom) - (y < inside.y)

    def _keep_up(self, dt_s: float, state: ScreenState) -> None:
        place_m = state.whereabouts(self.following) if self.following else None
        if place_m is None:
            self.following = None
            return
        left = math.exp(-_FOLLOW_EASING_PER_S * dt_s)
        self._behind_m = self._behind_m[0] * left, self._behind_m[1] * left
        x_m, y_m = place_m
        self._camera.look_at(x_m - self._behind_m[0], y_m - self._behind_m[1])

    def _crisp(self, zoom: float) -> float:
        """The nearest zoom at which each pixel of the art covers whole or half screen pixels."""
        scale = self._window.surface.scale
        px = zoom * scale
        if px < 0.85:
            return zoom
        return (round(px * 2) / 2 if px < 1.75 else round(px)) / scale

"""Trips on the map: the way of a car or a person, or the cars of a place, and the trips' ends."""

from __future__ import annotations

from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.city.grid import TILE_M
from roadsim.compiled.records import Table
from roadsim.ui.city.layers import markers
from roadsim.ui.city.state.addresses import ends_of
from roadsim.ui.city.state.commands import Inspect
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Point, Rect, clamp

COLOR: Final = theme.GOOD
_MOST_TRIPS: Final = 120
_STREET_WIDTH_M: Final = 8.4
_STALE_M: Final = 40.0  # of a route, that its car may have driven since it was reported


def draw_under_cars(canvas: Canvas, state: ScreenState) -> None:
    camera, place = state.camera, state.place
    if place and place.line_m is not None:
        width = max(4, _STREET_WIDTH_M * camera.points_per_m)
        _draw_verges(canvas, camera, place.line_m, width)
    elif place:
        side = max(8, TILE_M * camera.points_per_m)
        rect = Rect.around(camera.to_screen(*state.frame.city.middle_of(place.tile)), side, side)
        for trip in _shown(place.trips):  # whose other end is mostly out of view
            start, end = (
                camera.to_screen(*state.frame.city.middle_of(tile)) for tile in ends_of(trip)
            )
            canvas.line(*start, *end, theme.faded(COLOR, 0.6), 1.5)
        canvas.box(rect.inset(-1), markers.CASING, 5, stroke=4)
        canvas.box(rect, COLOR, 4, stroke=2)
    if (route_m := _route_m(state)) is not None:
        markers.draw_route(canvas, camera, _on_screen(route_m, camera), COLOR)


def draw_over_cars(canvas: Canvas, state: ScreenState) -> None:
    camera = state.camera
    _draw_ends(canvas, camera, state, clamp(1.2 * camera.points_per_m, 4, 7))
    if place := state.place:
        seen = state.frame.cars_within(*camera.visible_m)
        for car in seen[np.isin(seen["id"], _shown(place.trips)["car"])]:
            canvas.circle(*state.on_screen(car), state.reach_of(car), COLOR, 1.5)


def draw_on_minimap(canvas: Canvas, small: Camera, state: ScreenState) -> None:
    if (route_m := _route_m(state)) is not None:
        markers.draw_thin_route(canvas, small, _on_screen(route_m, small), COLOR)
    _draw_ends(canvas, small, state, 2.5)


def draw_end(canvas: Canvas, point: Point, radius: float, is_goal: bool) -> None:
    """A square, since rings are for cars: hollow where a trip starts, and solid where it ends."""
    rect = Rect.around(point, round(2 * radius), round(2 * radius))
    canvas.box(rect.inset(-1), theme.INK, 2)
    canvas.box(rect, COLOR, 1, 0 if is_goal else max(1, round(radius * 0.35)))


def _draw_ends(canvas: Canvas, camera: Camera, state: ScreenState, radius: float) -> None:
    place, progress = state.place, state.progress
    trips = _shown(place.trips) if place else [progress.trip] if progress else []
    walks = [state.walk.walk] if state.walk and state.walk.walk is not None else []
    for trip in (*trips, *walks):
        for is_goal, tile in enumerate(ends_of(trip)):
            point = camera.to_screen(*state.frame.city.middle_of(tile))
            if camera.viewport.contains(*point) and not (place and tile == place.tile):
                draw_end(canvas, point, radius, bool(is_goal))


def _shown(trips: Table) -> Table:
    return trips[-_MOST_TRIPS:]


def _draw_verges(canvas: Canvas, camera: Camera, line_m: NDArray[np.float64], width: float) -> None:
    """A line along either curb, which leaves the middle to the routes of the police."""
    points = markers.rounded(_on_screen(line_m, camera), camera) @ (1, 1j)
    points = points[np.append(True, abs(np.diff(points)) > 1e-6)]
    if len(points) < 2:
        return
    along = np.gradient(points)
    for side in (1j, -1j):
        curb = points + side * along / abs(along) * width / 2
        for segment in markers.visible_segments(np.c_[curb.real, curb.imag], camera.viewport):
            canvas.line(*segment, COLOR, 2)


def _route_m(state: ScreenState) -> NDArray[np.float64] | None:
    """From where the inspected car or person is drawn."""
    progress, walk, choices = state.progress, state.walk, state.choices
    route_m = progress.route_m if progress else walk.way_m if walk else None
    if route_m is None or len(route_m) < 2:
        return None
    if not (place_m := state.whereabouts(Inspect(choices.inspected, person=choices.person))):
        return None
    here, points = complex(*place_m), route_m @ (1, 1j)
    steps = np.diff(points) + 1e-9
    count = int(np.searchsorted(np.cumsum(abs(steps)), _STALE_M)) + 1
    starts, steps = points[:-1][:count], steps[:count]
    nearest = starts + steps * ((here - starts) / steps).real.clip(0, 1)
    return np.vstack([(here.real, here.imag), route_m[abs(nearest - here).argmin() + 1 :]])


def _on_screen(points_m: NDArray[np.float64], camera: Camera) -> NDArray[np.float64]:
    return np.asarray(points_m * camera.points_per_m + camera.to_screen(0, 0))

"""What is drawn on the map for the player's sake: routes, targets, badges and brackets."""

from __future__ import annotations

import itertools
import math
from collections import deque
from collections.abc import Iterable
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.art.sprites.people import RAISED_M
from roadsim.city.grid import Tile
from roadsim.runtime.live.lines import line_through
from roadsim.sim.duty import Task
from roadsim.ui.city import tactics
from roadsim.ui.city.feed import Line
from roadsim.ui.city.state.commands import Inspect
from roadsim.ui.city.state.roster import RosterCar
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Point, Rect, clamp
from roadsim.ui.kit.theme import Color

_MOST_ROUTES: Final = 12
_MOST_SEGMENTS: Final = 150
_MOST_PINS: Final = 20
_MOST_BADGES: Final = 60
_PING_S: Final = 0.7
_EVENT_PING_S: Final = 3.0
_BEND_M: Final = 4.0
_DOT_GAP: Final = 11
_PERSON_REACH_M: Final = 1.5
CASING: Final = theme.faded(theme.INK, 0.55)


class _Ping(NamedTuple):
    place_m: Point
    color: Color
    icon: str
    began_s: float


class Pings:
    """Rings that spread from a place, to answer a click."""

    def __init__(self) -> None:
        self._pings: deque[_Ping] = deque(maxlen=8)

    def add(self, place_m: Point, color: Color, now_s: float, icon: str = "") -> None:
        self._pings.append(_Ping(place_m, color, icon, now_s))

    def draw(self, canvas: Canvas, state: ScreenState) -> None:
        for place_m, color, icon, began_s in self._pings:
            age = (state.now_s - began_s) / _PING_S
            x, y = state.camera.to_screen(*place_m)
            if age < 1:
                canvas.circle(x, y, 10 + 34 * math.sqrt(age), theme.faded(color, 1 - age), 3)
            if icon and age < 2:
                canvas.icon(icon, x, y, theme.faded(color, 2 - age), 26)


def draw_routes(canvas: Canvas, state: ScreenState) -> None:
    camera = state.camera
    for unit in reversed(_busy_units(state)):
        points = rounded(_route_on_screen(state, unit, camera), camera)
        draw_route(canvas, camera, points, _color_of(state, unit))


def draw_badges(canvas: Canvas, state: ScreenState) -> None:
    for unit in _units_in_view(state):
        is_selected = unit.id in state.choices.selected
        widgets.badge(canvas, str(unit.number), *state.badge_place(unit.car), is_selected)


def draw_over_cars(canvas: Canvas, state: ScreenState) -> None:
    for unit in _busy_units(state):
        _draw_targets(canvas, state, unit)
    for id, duty in itertools.islice(state.frame.duties.items(), _MOST_BADGES):
        car = state.frame.car(id) if duty.is_there else None
        for tile in duty.targets if duty.task in tactics.LOOKS else ():
            tactics.draw_sign(canvas, state, duty.task, tile, car)
    _draw_inspected(canvas, state)
    for unit in _units_in_view(state):
        if unit.id in state.choices.selected:
            brackets(canvas, state.on_screen(unit.car), state.reach_of(unit.car), theme.WHITE)


def draw_route(canvas: Canvas, camera: Camera, points: NDArray[np.float64], color: Color) -> None:
    width = clamp(0.5 * camera.points_per_m, 2, 4)
    segments = visible_segments(points, camera.viewport)
    for segment in segments:
        canvas.line(*segment, CASING, width + 2.5)
    for segment in segments:
        canvas.line(*segment, color, width)


def draw_dots(canvas: Canvas, state: ScreenState, tiles: list[Tile], color: Color) -> None:
    """A way that nobody has been told to drive. The dots creep toward its end."""
    camera, now_s = state.camera, state.now_s
    points = line_through(state.frame.city, tiles) * camera.points_per_m + camera.to_screen(0, 0)
    to_end = np.append(np.cumsum(np.hypot(*np.diff(points[::-1], axis=0).T))[::-1], 0)
    places = np.arange(-now_s * _DOT_GAP % _DOT_GAP, to_end[0], _DOT_GAP)
    x, y = (np.interp(places, to_end[::-1], axis[::-1]) for axis in points.T)
    view = camera.viewport
    seen = (view.x < x) & (x < view.right) & (view.y < y) & (y < view.bottom)
    for dot in zip(x[seen].tolist(), y[seen].tolist(), strict=True):
        canvas.circle(*dot, 3.6, CASING)
        canvas.circle(*dot, 2.4, color)


def draw_thin_route(
    canvas: Canvas, small: Camera, points: NDArray[np.float64], color: Color
) -> None:
    thinned = np.vstack([points[:: len(points) // 40 + 1], points[-1:]])
    for segment in visible_segments(thinned, small.viewport):
        canvas.line(*segment, color, 1.5)


def draw_box(canvas: Canvas, box: Rect) -> None:
    canvas.box(box, theme.faded(theme.POLICE, 0.2))
    canvas.box(box.inset(-1), CASING, stroke=4)
    canvas.box(box, theme.WHITE, stroke=2)


def draw_on_minimap(
    canvas: Canvas, small: Camera, state: ScreenState, lines: Iterable[Line]
) -> None:
    for unit in _busy_units(state):
        draw_thin_route(canvas, small, _route_on_screen(state, unit, small), _color_of(state, unit))
        for tile in state.frame.duty(unit.id).targets[:_MOST_PINS]:
            x, y = small.to_screen(*state.frame.city.middle_of(tile))
            _pin(canvas, x, y, theme.WHITE, 11)
    for line in list(lines)[-4:]:
        age = (state.now_s - line.shown_s) / _EVENT_PING_S
        if age < 1:
            x, y = small.to_screen(*line.place_m)
            canvas.circle(x, y, 3 + 9 * (age * 3 % 1), theme.faded(line.color, 1.5 - age), 1.5)
    selected = set(state.choices.selected)
    for unit in state.roster.living:
        x, y = small.to_screen(*state.place_of(unit.car))
        canvas.circle(x, y, 4.5, theme.WHITE if unit.id in selected else theme.INK)
        canvas.circle(x, y, 3, theme.POLICE)


def _units_in_view(state: ScreenState) -> list[RosterCar]:
    view = state.camera.viewport.inset(-30)
    seen = (unit for unit in state.roster.living if view.contains(*state.on_screen(unit.car)))
    return list(itertools.islice(seen, _MOST_BADGES))


def _busy_units(state: ScreenState) -> list[RosterCar]:
    """Those whose routes are shown, the selected ones first."""
    selected = set(state.choices.selected)
    units = sorted(state.roster.living, key=lambda unit: unit.id not in selected)
    busy = (unit for unit in units if unit.id in state.game_view.routes)
    return list(itertools.islice(busy, _MOST_ROUTES))


def _color_of(state: ScreenState, unit: RosterCar) -> Color:
    chosen = state.choices.selected
    if state.choices.overlay:
        return theme.ACCENT  # blue would be lost in the wash
    if state.frame.duty(unit.id).free:
        return theme.mixed(theme.GOOD, theme.PANEL, 0.25)
    return (
        theme.POLICE
        if not chosen or unit.id in chosen
        else theme.mixed(theme.POLICE, theme.PANEL, 0.4)
    )


def _route_on_screen(state: ScreenState, unit: RosterCar, camera: Camera) -> NDArray[np.float64]:
    points_m = np.vstack([state.place_of(unit.car), state.game_view.routes[unit.id].corners_m])
    suspect = state.frame.duty(unit.id).suspect
    if suspect and (car := state.frame.car(suspect)) is not None:
        points_m = np.array([*points_m[: max(1, len(points_m) - 1)], state.place_of(car)])
    return np.asarray(points_m * camera.points_per_m + camera.to_screen(0, 0))


def _draw_targets(canvas: Canvas, state: ScreenState, unit: RosterCar) -> None:
    color = _color_of(state, unit)
    duty = state.frame.duty(unit.id)
    pulse = state.now_s % 1.2 / 1.2
    if duty.suspect and (suspect := state.frame.car(duty.suspect)) is not None:
        brackets(
            canvas,
            state.on_screen(suspect),
            state.reach_of(suspect) + 5 * (1 - pulse),
            theme.DANGER,
        )
    for place, tile in enumerate(duty.targets[: _MOST_PINS * (duty.task == Task.RESPOND)], 1):
        x, y = state.camera.to_screen(*state.frame.city.middle_of(tile))
        canvas.circle(x, y, 5 + 13 * pulse, theme.faded(color, 1 - pulse), 2)
        _pin(canvas, x, y, color, 26)
        if len(duty.targets) > 1:
            canvas.circle(x, y - 16.5, 6.5, color)
            canvas.text(str(place), x, y - 16.5, theme.LABEL, theme.INK, "center")


def _draw_inspected(canvas: Canvas, state: ScreenState) -> None:
    id, person = state.choices.inspected, state.choices.person
    if person and (place_m := state.whereabouts(Inspect(person=person))):
        middle = state.camera.to_screen(place_m[0], place_m[1] - RAISED_M)
        brackets(canvas, middle, max(7, _PERSON_REACH_M * state.camera.points_per_m), theme.ACCENT)
    car = state.frame.car(id)
    if car is None:
        return
    here = state.on_screen(car)
    if car.waits_for and (other := state.frame.car(int(car.waits_for))) is not None:
        there = state.on_screen(other)
        length, reach = math.dist(here, there), state.reach_of(other)
        for along in range(round(state.reach_of(car)), round(min(length - reach, 900)), 7):
            x, y = (a + (b - a) * along / length for a, b in zip(here, there, strict=True))
            canvas.circle(x, y, 1.7, theme.ACCENT)
        canvas.circle(*there, reach, theme.ACCENT, 1.5)
    if id not in state.choices.selected:
        brackets(canvas, here, state.reach_of(car), theme.ACCENT)


def brackets(canvas: Canvas, center: Point, reach: float, color: Color) -> None:
    """The four corners of a square."""
    arm = clamp(reach * 0.4, 3, 10)
    for paint, width in ((CASING, 4), (color, 2)):
        for dx, dy in itertools.product((-1, 1), repeat=2):
            x, y = center[0] + dx * reach, center[1] + dy * reach
            canvas.line(x, y, x - dx * arm, y, paint, width)
            canvas.line(x, y, x, y - dy * arm, paint, width)


def _pin(canvas: Canvas, x: float, y: float, color: Color, size: float) -> None:
    canvas.icon("pin", x, y - size / 2, theme.INK, size + 4)
    canvas.icon("pin", x, y - size / 2, color, size)


def rounded(points: NDArray[np.float64], camera: Camera) -> NDArray[np.float64]:
    """The same line with its corners cut into curves, where those are large enough to see."""
    radius = _BEND_M * camera.points_per_m
    if len(points) < 3 or radius < 4:
        return points
    corner = points[1:-1]

    def toward(neighbor: NDArray[np.float64]) -> NDArray[np.float64]:
        length = np.hypot(*(neighbor - corner).T)[:, None] + 1e-9
        return np.asarray((neighbor - corner) * np.minimum(radius / length, 0.5))

    back, on = toward(points[:-2]), toward(points[2:])
    curves = [corner + back * (1 - t) ** 2 + on * t**2 for t in (0, 0.25, 0.5, 0.75, 1)]
    return np.vstack([points[:1], np.stack(curves, axis=1).reshape(-1, 2), points[-1:]])


def visible_segments(
    points: NDArray[np.float64], view: Rect
) -> list[tuple[float, float, float, float]]:
    starts, ends = points[:-1], points[1:]
    low, high = np.minimum(starts, ends), np.maximum(starts, ends)
    seen = (high >= (view.x, view.y)).all(axis=1) & (low <= (view.right, view.bottom)).all(axis=1)
    if seen.sum() > _MOST_SEGMENTS:
        thinned = np.vstack([points[:-1:2], points[-1:]])
        return visible_segments(thinned, view)
    return [(a, b, c, d) for a, b, c, d in np.hstack([starts, ends])[seen].tolist()]

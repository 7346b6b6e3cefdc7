"""What is drawn on the map for the player's sake: routes, targets, badges and brackets."""

from __future__ import annotations

import itertools
import math
from collections import deque
from typing import TYPE_CHECKING, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.mapfile.grid import Tile, center_of
from roadsim.sim.frame import Car
from roadsim.ui.city.roster import Unit
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Point, Rect, clamp
from roadsim.ui.kit.theme import Color

if TYPE_CHECKING:
    from roadsim.ui.city.screen import CityScreen

_MOST_ROUTES: Final = 12
_MOST_SEGMENTS: Final = 150
_MOST_PINS: Final = 20
_MOST_BADGES: Final = 60
_PING_S: Final = 0.7
_EVENT_PING_S: Final = 3.0
_BEND_M: Final = 4.0
_CASING: Final = theme.faded(theme.INK, 0.55)


class _Ping(NamedTuple):
    place_m: Point
    color: Color
    icon: str
    began_s: float


class Markers:
    def __init__(self, screen: CityScreen) -> None:
        self._screen = screen
        self._pings: deque[_Ping] = deque(maxlen=8)
        self._badges: list[tuple[Rect, int]] = []

    def acknowledge(self, tile: Tile, accepted: bool) -> None:
        self.ping(center_of(tile), *((theme.WHITE, "") if accepted else (theme.DANGER, "close")))

    def ping(self, place_m: Point, color: Color, icon: str = "") -> None:
        self._pings.append(_Ping(place_m, color, icon, self._screen.window.time_s))

    def badge_at(self, x: float, y: float) -> int | None:
        return next((id for rect, id in reversed(self._badges) if rect.contains(x, y)), None)

    def draw_under_cars(self, canvas: Canvas) -> None:
        camera = self._screen.camera
        width = clamp(0.5 * camera.points_per_m, 2, 4)
        for unit in reversed(self._busy_units()):
            points = self._route_on_screen(unit, camera)
            segments = _visible_segments(_rounded(points, camera), camera.viewport)
            for segment in segments:
                canvas.line(*segment, _CASING, width + 2.5)
            for segment in segments:
                canvas.line(*segment, self._color_of(unit), width)

    def draw_over_cars(self, canvas: Canvas) -> None:
        screen = self._screen
        for unit in self._busy_units():
            self._draw_targets(canvas, unit)
        self._draw_inspected(canvas)
        self._badges = []
        selected, view = set(screen.selection.cars), screen.camera.viewport.inset(-30)
        in_view = [
            unit for unit in screen.roster.living if view.contains(*screen.on_screen(unit.car))
        ]
        for unit in in_view[:_MOST_BADGES]:
            x, y = screen.on_screen(unit.car)
            reach = self.reach_of(unit.car)
            if unit.id in selected:
                brackets(canvas, (x, y), reach, theme.WHITE)
            rect = widgets.badge(canvas, str(unit.number), x, y - reach - 9, unit.id in selected)
            self._badges.append((rect, unit.id))
        for place_m, color, icon, began_s in self._pings:
            age = (screen.window.time_s - began_s) / _PING_S
            x, y = screen.camera.to_screen(*place_m)
            if age < 1:
                canvas.circle(x, y, 10 + 34 * math.sqrt(age), theme.faded(color, 1 - age), 3)
            if icon and age < 2:
                canvas.icon(icon, x, y, theme.faded(color, 2 - age), 26)
        if box := screen.mouse.box:
            canvas.box(box, theme.faded(theme.POLICE, 0.2))
            canvas.box(box.inset(-1), _CASING, stroke=4)
            canvas.box(box, theme.WHITE, stroke=2)

    def draw_on_minimap(self, canvas: Canvas, small: Camera) -> None:
        screen = self._screen
        for unit in self._busy_units():
            points = self._route_on_screen(unit, small)
            thinned = np.vstack([points[:: len(points) // 40 + 1], points[-1:]])
            for segment in _visible_segments(thinned, small.viewport):
                canvas.line(*segment, self._color_of(unit), 1.5)
            for tile in screen.world.duty(unit.id).targets[:_MOST_PINS]:
                x, y = small.to_screen(*center_of(tile))
                _pin(canvas, x, y, theme.WHITE, 11)
        for line in list(screen.feed.lines)[-4:]:
            age = (screen.window.time_s - line.shown_s) / _EVENT_PING_S
            if age < 1:
                x, y = small.to_screen(line.x, line.y)
                canvas.circle(x, y, 3 + 9 * (age * 3 % 1), theme.faded(line.color, 1.5 - age), 1.5)
        selected = set(screen.selection.cars)
        for unit in screen.roster.living:
            x, y = small.to_screen(*screen.place_of(unit.car))
            canvas.circle(x, y, 4.5, theme.WHITE if unit.id in selected else theme.INK)
            canvas.circle(x, y, 3, theme.POLICE)

    def reach_of(self, car: Car) -> float:
        """Half the side of a square that holds the car at any heading, in points."""
        return max(7.0, 0.62 * float(car.length) * self._screen.camera.points_per_m)

    def _busy_units(self) -> list[Unit]:
        """Those whose routes are shown, the selected ones first."""
        screen, selected = self._screen, set(self._screen.selection.cars)
        units = sorted(screen.roster.living, key=lambda unit: unit.id not in selected)
        busy = (unit for unit in units if not screen.world.duty(unit.id).free)
        return list(itertools.islice(busy, _MOST_ROUTES))

    def _color_of(self, unit: Unit) -> Color:
        chosen = self._screen.selection.cars
        if self._screen.overlays.shown:
            return theme.ACCENT  # blue would be lost in the wash
        return (
            theme.POLICE
            if not chosen or unit.id in chosen
            else theme.mixed(theme.POLICE, theme.PANEL, 0.4)
        )

    def _route_on_screen(self, unit: Unit, camera: Camera) -> NDArray[np.float64]:
        screen = self._screen
        points_m = np.vstack(
            [screen.place_of(unit.car), screen.roster.errand(screen.world, unit).corners]
        )
        suspect = screen.world.duty(unit.id).suspect
        if suspect and (car := screen.world.car(suspect)) is not None:
            points_m = np.array([*points_m[: max(1, len(points_m) - 1)], screen.place_of(car)])
        return np.asarray(points_m * camera.points_per_m + camera.to_screen(0, 0))

    def _draw_targets(self, canvas: Canvas, unit: Unit) -> None:
        screen, color = self._screen, self._color_of(unit)
        duty = screen.world.duty(unit.id)
        pulse = screen.window.time_s % 1.2 / 1.2
        if duty.suspect and (suspect := screen.world.car(duty.suspect)) is not None:
            brackets(
                canvas,
                screen.on_screen(suspect),
                self.reach_of(suspect) + 5 * (1 - pulse),
                theme.DANGER,
            )
        for place, tile in enumerate(duty.targets[:_MOST_PINS], 1):
            x, y = screen.camera.to_screen(*center_of(tile))
            canvas.circle(x, y, 5 + 13 * pulse, theme.faded(color, 1 - pulse), 2)
            _pin(canvas, x, y, color, 26)
            if len(duty.targets) > 1:
                canvas.circle(x, y - 16.5, 6.5, color)
                canvas.text(str(place), x, y - 16.5, theme.LABEL, theme.INK, "center")

    def _draw_inspected(self, canvas: Canvas) -> None:
        screen, id = self._screen, self._screen.selection.inspected
        car = screen.world.car(id) if id else None
        if car is None:
            return
        here = screen.on_screen(car)
        if car.waits_for and (other := screen.world.car(int(car.waits_for))) is not None:
            there = screen.on_screen(other)
            length, reach = math.dist(here, there), self.reach_of(other)
            for along in range(round(self.reach_of(car)), round(min(length - reach, 900)), 7):
                x, y = (a + (b - a) * along / length for a, b in zip(here, there, strict=True))
                canvas.circle(x, y, 1.7, theme.ACCENT)
            canvas.circle(*there, reach, theme.ACCENT, 1.5)
        if id not in screen.selection.cars:
            brackets(canvas, here, self.reach_of(car), theme.ACCENT)


def brackets(canvas: Canvas, center: Point, reach: float, color: Color) -> None:
    """The four corners of a square."""
    arm = clamp(reach * 0.4, 3, 10)
    for paint, width in ((_CASING, 4), (color, 2)):
        for dx, dy in itertools.product((-1, 1), repeat=2):
            x, y = center[0] + dx * reach, center[1] + dy * reach
            canvas.line(x, y, x - dx * arm, y, paint, width)
            canvas.line(x, y, x, y - dy * arm, paint, width)


def _pin(canvas: Canvas, x: float, y: float, color: Color, size: float) -> None:
    canvas.icon("pin", x, y - size / 2, theme.INK, size + 4)
    canvas.icon("pin", x, y - size / 2, color, size)


def _rounded(points: NDArray[np.float64], camera: Camera) -> NDArray[np.float64]:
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


def _visible_segments(
    points: NDArray[np.float64], view: Rect
) -> list[tuple[float, float, float, float]]:
    starts, ends = points[:-1], points[1:]
    low, high = np.minimum(starts, ends), np.maximum(starts, ends)
    seen = (high >= (view.x, view.y)).all(axis=1) & (low <= (view.right, view.bottom)).all(axis=1)
    if seen.sum() > _MOST_SEGMENTS:
        thinned = np.vstack([points[:-1:2], points[-1:]])
        return _visible_segments(thinned, view)
    return [(a, b, c, d) for a, b, c, d in np.hstack([starts, ends])[seen].tolist()]

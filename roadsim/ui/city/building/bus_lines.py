"""The bus lines with their stops, drawn over the map in build mode."""

from __future__ import annotations

from concurrent.futures import Future
from functools import partial
from itertools import pairwise
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.art.color.colors import PAINT_REMAPS, bundled_palette, line_paint
from roadsim.base.errors import RoadsimError
from roadsim.city.city import City
from roadsim.city.grid import TILE_M, Tile, center_of
from roadsim.city.settings import BusLine, Settings
from roadsim.mapfile.building.transit import BusChange
from roadsim.mapfile.bus_ways import Leg, ways_in
from roadsim.runtime.live.background import Background
from roadsim.runtime.live.lines import line_through
from roadsim.ui.city.layers.markers import CASING, rounded, visible_segments
from roadsim.ui.city.state.commands import ChooseBus, Tool
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Point, Rect, clamp
from roadsim.ui.kit.theme import Color

_MOST_LINES: Final = 24  # besides the chosen one
_TRACKS: Final = 3  # side by side, for lines that share a street
_PLATE_H: Final = 18


class Route(NamedTuple):
    line: BusLine
    color: Color
    legs: tuple[Leg, ...]
    way_m: NDArray[np.float64]  # points x, y
    stops_m: dict[Tile, Point]

    @property
    def missed(self) -> set[Tile]:
        return {stop for stop, leg in zip(self.line.stops[1:], self.legs, strict=True) if not leg}


class BusLines:
    """Their ways are found in the background, and may be a little behind."""

    def __init__(self, background: Background) -> None:
        self._background, self._is_finding = background, False
        self._found_for: tuple[City, BusChange | None] | None = None
        self.sketch: BusChange | None = None  # which is shown as if it were built
        self.routes: dict[str, Route] = {}
        self.refusal = ""

    def follow(self, city: City) -> None:
        if not (city.settings.buses or self.sketch):
            self._found_for, self.routes, self.refusal = None, {}, ""
        elif (city, self.sketch) != self._found_for and not self._is_finding:
            self._found_for, self._is_finding = (city, self.sketch), True
            self._background.submit(partial(_routes_in, city, self.sketch), self._hear)

    def _hear(self, found: Future[tuple[dict[str, Route], str]]) -> None:
        self._is_finding = False
        self.routes, self.refusal = found.result()

    def draw(self, canvas: Canvas, state: ScreenState) -> None:
        choices, city = state.choices, state.frame.city
        chosen = self.routes.get(choices.bus or "")
        others = [route for route in self.routes.values() if route is not chosen][:_MOST_LINES]
        is_prominent = choices.tool is Tool.BUS and not choices.bus
        for route in others:
            track = list(self.routes).index(route.line.name) % _TRACKS
            _draw_route(canvas, state, route, track, is_prominent)
        if chosen:
            _draw_route(canvas, state, chosen, 0, is_prominent=True)
        elif choices.first_stop and city.is_road(choices.first_stop):
            point = state.camera.to_screen(*city.middle_of(choices.first_stop))
            _draw_stop(canvas, point, theme.ACCENT, is_prominent=True)
        taken: list[Rect] = []
        for route in filter(None, [chosen, *others]):
            _draw_name(canvas, state, route, taken)

    def draw_catchments(self, canvas: Canvas, state: ScreenState, reach_tiles: int) -> None:
        """From where people come to the stops of the chosen line."""
        camera, choices = state.camera, state.choices
        route, reach = self.routes.get(choices.bus or ""), (reach_tiles + 0.5) * TILE_M
        color = route.color if route else theme.ACCENT
        for stop in route.stops_m if route else filter(None, [choices.first_stop]):
            x, y = center_of(stop)
            corners = (x - reach, y), (x, y - reach), (x + reach, y), (x, y + reach)
            points = [camera.to_screen(*corner) for corner in corners]
            canvas.polygon(points, theme.faded(color, 0.14))
            for start, end in pairwise([*points, points[0]]):
                canvas.line(*start, *end, theme.faded(color, 0.7), 1.5)


def color_of(settings: Settings, line: BusLine) -> Color:
    """That of its buses."""
    shades = PAINT_REMAPS[line_paint(settings, line.code)]
    red, green, blue = bundled_palette()[shades[-2]].tolist()
    return red, green, blue, 255


def draw_plate(canvas: Canvas, rect: Rect, name: str, color: Color) -> None:
    canvas.box(rect.inset(-1.5), theme.INK, 6)
    canvas.box(rect, color, 5)
    canvas.text(name, *rect.center, theme.BOLD.sized(12), theme.INK, "center")


def _routes_in(city: City, sketch: BusChange | None) -> tuple[dict[str, Route], str]:
    """With the reason, if the sketch is refused."""
    lines, refusal, routes = {line.name: line for line in city.settings.buses}, "", {}
    try:
        lines |= {sketch.name: sketch.proposed(city)} if sketch else {}
    except RoadsimError as error:
        refusal = error.message
    settings = Settings(buses=tuple(sorted(lines.values(), key=lambda line: line.code)))
    for line in settings.buses:
        legs = ways_in(city).legs(line.stops)
        way_m = line_through(city, [line.stops[0], *(tile for leg in legs for tile in leg[1:])])
        stops_m = {stop: city.middle_of(stop) for stop in line.stops}
        routes[line.name] = Route(line, color_of(settings, line), legs, way_m, stops_m)
    return routes, refusal


def _draw_route(
    canvas: Canvas, state: ScreenState, route: Route, track: int, is_prominent: bool
) -> None:
    camera = state.camera
    width = clamp(0.7 * camera.points_per_m, 3, 5) if is_prominent else 2
    points = route.way_m * camera.points_per_m + camera.to_screen(0, 0)
    aside = max(1.8 * camera.points_per_m, width) + (width + 1) * (0, 1, -0.8)[track]
    points = rounded(_beside(points, aside * state.frame.city.settings.driving_side), camera)
    segments = visible_segments(points, camera.viewport)
    for color, extra in ((CASING, 2), (route.color, 0))[not is_prominent :]:
        for segment in segments:
            canvas.line(*segment, color, width + extra)
    missed = route.missed
    for stop, place_m in route.stops_m.items():
        if camera.viewport.contains(*(point := camera.to_screen(*place_m))):
            _draw_stop(canvas, point, route.color, is_prominent)
            if stop in missed:
                canvas.icon("warning", point[0] + 14, point[1] - 12, theme.DANGER, 16)


def _beside(points: NDArray[np.float64], right: float) -> NDArray[np.float64]:
    """The same line, so far to its right. Where it turns back, it crosses over."""
    steps = np.diff(corners := points[:, 0] + 1j * points[:, 1])
    if not len(steps):
        return points
    ahead = steps / (abs(steps) + 1e-9)
    before, after = np.append(ahead[0], ahead), np.append(ahead, ahead[-1])
    cosine = (before * after.conj()).real
    is_back, mitered = cosine < -0.5, (before + after) / np.maximum(1 + cosine, 0.5)
    pairs = np.where(is_back, [before, after], mitered) * 1j * right + corners
    moved = pairs.T[np.column_stack([np.ones_like(is_back), is_back])]
    return np.column_stack([moved.real, moved.imag])


def _draw_stop(canvas: Canvas, point: Point, color: Color, is_prominent: bool) -> None:
    radius = 7 if is_prominent else 4
    canvas.circle(*point, radius + 1.5, theme.INK)
    canvas.circle(*point, radius, color)
    canvas.circle(*point, radius * 0.55, theme.WHITE)


def _draw_name(canvas: Canvas, state: ScreenState, route: Route, taken: list[Rect]) -> None:
    """Above its first stop in view, and beside any name that stands there."""
    camera, name = state.camera, route.line.name
    points = (camera.to_screen(*place_m) for place_m in route.stops_m.values())
    if not (point := next((each for each in points if camera.viewport.contains(*each)), None)):
        return
    rect = Rect.around((point[0], point[1] - 22), 14 + 8 * len(name), _PLATE_H)
    while any(other.inset(-16, -8).contains(*rect.center) for other in taken):
        rect = rect.moved(10, 0)
    taken.append(rect)
    draw_plate(canvas, rect, name, route.color)
    tool, chosen = state.choices.tool, state.choices.bus
    if tool is Tool.SELECT or (tool is Tool.BUS and not chosen):
        canvas.hotspot(rect, ChooseBus(name), f"Bus {name} on the map")

"""Shows what a sketch would make of the city, or why it cannot be built."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Final

from roadsim.art.ground.scenery import Scenery
from roadsim.base.errors import RoadsimError
from roadsim.city.grid import TILE_M, Tile, center_of
from roadsim.mapfile.building.sketches import Sketch
from roadsim.mapfile.city_map import CityMap
from roadsim.ui.kit import theme
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect
from roadsim.ui.kit.map_view import MapView
from roadsim.ui.kit.screen import Host
from roadsim.ui.kit.theme import Color

_MOST_MARKS: Final = 1500


@dataclass(frozen=True)
class Tried(Sketch):
    """A sketch whose result on one city is known, and need not be worked out again."""

    sketch: Sketch
    base: CityMap
    result: tuple[CityMap, Scenery] | None = None
    refusal: str = ""

    def applied_to(self, city: CityMap) -> CityMap:
        return self.result[0] if self.result and city is self.base else self.sketch.applied_to(city)


class Preview:
    """It tries one sketch at a time, and then whichever is wanted by then."""

    def __init__(self, window: Host, view: MapView, lay: Callable[[CityMap], Scenery]) -> None:
        self._background, self._own_view, self._lay = window.background, view, lay
        self._view = MapView(window, view.city, view.art, view.scenery)
        self._view.is_smooth = False
        self._wanted: tuple[Sketch, CityMap] | None = None
        self._is_trying = False
        self.tried: Tried | None = None  # the latest, which may be a little behind

    @property
    def sketch(self) -> Sketch | None:
        return self._wanted[0] if self._wanted else None

    @property
    def city(self) -> CityMap | None:
        """That which is drawn in place of the real one."""
        tried = self.tried
        if tried and tried.result and (tried.sketch.line() or tried.sketch.tiles(tried.base)):
            return tried.result[0]
        return None

    def want(self, sketch: Sketch | None, city: CityMap) -> None:
        self._wanted = (sketch, city) if sketch else None
        tried = self.tried = self.tried if sketch else None
        if sketch and not self._is_trying and not (tried and self.is_up_to_date):
            self._is_trying = True
            self._background.submit(partial(self._try, sketch, city), self._hear)

    @property
    def is_up_to_date(self) -> bool:
        return self.tried is not None and (self.tried.sketch, self.tried.base) == self._wanted

    def _try(self, sketch: Sketch, city: CityMap) -> Tried:
        try:
            new = sketch.applied_to(city)
        except RoadsimError as error:
            return Tried(sketch, city, refusal=error.message)
        return Tried(sketch, city, (new, self._lay(new)))

    def _hear(self, tried: Future[Tried]) -> None:
        self._is_trying = False
        if self._wanted:
            self.tried = tried.result()
            if self.tried.result:
                self._view.set_city(*self.tried.result)
            self.want(*self._wanted)

    def draw(self, canvas: Canvas, camera: Camera) -> None:
        if not self._wanted:
            return
        tried, (sketch, city) = self.tried, self._wanted
        # All of it, since easing can move a road far from where it is touched.
        if self.city:
            self._view.set_daylight(self._own_view.daylight, is_gradual=False)
            self._view.keep_painted(camera)
            self._view.draw(canvas, camera)
        color = theme.DANGER if tried and tried.refusal else theme.WHITE
        with suppress(RoadsimError):
            outline(canvas, camera, sketch.tiles(city), color)
        if ends := sketch.line():
            start, end = (camera.to_screen(*center_of(tile)) for tile in ends)
            canvas.line(*start, *end, color, 2)
            for point in (start, end):
                canvas.circle(*point, 4, color)


def highlight(canvas: Canvas, rect: Rect, color: Color) -> None:
    canvas.box(rect, theme.faded(color, 0.14))
    canvas.box(rect.inset(-1), color, 2, stroke=2)


def outline(canvas: Canvas, camera: Camera, tiles: list[Tile], color: Color) -> None:
    if not (marked := set(tiles)):
        return
    side, whole = TILE_M * camera.points_per_m, rect_round(camera, tiles)
    if round(whole.w * whole.h / side**2) == len(marked) or len(marked) > _MOST_MARKS:
        highlight(canvas, whole, color)
        return
    for x, y in marked:
        rect = rect_round(camera, [(x, y)])
        canvas.box(rect, theme.faded(color, 0.14))
        for neighbor, edge in (
            ((x - 1, y), rect._replace(w=0)),
            ((x + 1, y), rect._replace(x=rect.right, w=0)),
            ((x, y - 1), rect._replace(h=0)),
            ((x, y + 1), rect._replace(y=rect.bottom, h=0)),
        ):
            if neighbor not in marked:
                canvas.box(edge.inset(-1), color)


def rect_round(camera: Camera, tiles: list[Tile]) -> Rect:
    xs, ys = zip(*tiles, strict=True)
    return camera.tiles_rect(min(xs), min(ys), max(xs) + 1, max(ys) + 1)

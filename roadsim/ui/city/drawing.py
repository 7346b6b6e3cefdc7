"""One frame of the city screen, from the ground up to the cursor."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING, Final, NamedTuple

from roadsim.ui.city import banners, cursor, inspector, overlays, side_panel, toolbar
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect

if TYPE_CHECKING:
    from roadsim.ui.city.screen import CityScreen

_MOST_SPRITE_CARS: Final = 4000
_MARGIN: Final = 10


class Layout(NamedTuple):
    map: Rect
    side_panel: Rect
    toolbar: Rect

    @classmethod
    def of(cls, window: Rect) -> Layout:
        bar, rest = window.cut_bottom(toolbar.HEIGHT)
        side, rest = rest.cut_right(side_panel.WIDTH)
        return cls(rest, side, bar)


def draw_city_screen(canvas: Canvas, screen: CityScreen, layout: Layout) -> None:
    pointer = screen.window.pointer if screen.points_at_map else None
    with canvas.clipped(layout.map):
        screen.view.draw(canvas, screen.camera)
        screen.overlays.draw_wash(canvas)
        screen.markers.draw_under_cars(canvas)
        _draw_traffic(canvas, screen, screen.camera)
        screen.overlays.draw_numbers(canvas)
        screen.markers.draw_over_cars(canvas)
        screen.mode.draw_markers(canvas)
        _draw_cards(canvas, screen, layout.map)
        if pointer:
            cursor.draw_place(canvas, pointer, screen)
            cursor.draw_cursor(canvas, pointer, screen)
    screen.side_panel.draw(canvas, layout.side_panel)
    toolbar.draw_toolbar(canvas, layout.toolbar, screen)


def draw_bare_city(canvas: Canvas, screen: CityScreen) -> None:
    """The same view, carried on to where the panels were."""
    camera = copy.copy(screen.camera)
    camera.x, camera.y = camera.to_world(*canvas.rect.center)
    camera.viewport = canvas.rect
    screen.view.draw(canvas, camera)
    _draw_traffic(canvas, screen, camera)


def message_area(screen: CityScreen, view: Rect) -> Rect:
    """The part of the map that the cards in its bottom corners leave clear."""
    if screen.selection.inspected or screen.overlays.shown:
        view = view.cut_left(inspector.WIDTH + _MARGIN)[1]
    return view.cut_bottom(20)[1]


def _draw_traffic(canvas: Canvas, screen: CityScreen, camera: Camera) -> None:
    world = screen.world
    city, seen = camera.city_rect, camera.city_rect.overlap(camera.viewport)
    cars_in_view = world.car_count * (seen.w * seen.h) / (city.w * city.h)
    if cars_in_view > _MOST_SPRITE_CARS:
        screen.specks.draw(canvas, camera, world)
        return
    sprites = screen.scene.instances(
        world, camera.visible_m, camera.points_per_m, screen.view.daylight, screen.pace.blend
    )
    screen.view.draw_sprites(canvas, camera, sprites)


def _draw_cards(canvas: Canvas, screen: CityScreen, view: Rect) -> None:
    corner = view.inset(_MARGIN).cut_left(inspector.WIDTH)[0]
    if screen.selection.inspected:
        rect, corner = corner.cut_bottom(inspector.HEIGHT, gap=8)
        inspector.draw_inspector(canvas, rect, screen, screen.selection.inspected)
    screen.overlays.draw_legend(canvas, corner.cut_bottom(overlays.LEGEND_H)[0])
    if screen.window.top is screen and (hint := banners.hint_for(screen)):
        area = message_area(screen, view).cut_bottom(banners.HINT_H + 28)[0]
        banners.draw_hint(canvas, area, hint, screen.mouse.nuke_armed)
    banners.draw_status(canvas, view, screen)
    if error := screen.watcher.error:
        banners.draw_error(canvas, view, error)

"""One frame of the city screen, from the ground up to the cursor."""

from __future__ import annotations

import copy
from typing import Final, NamedTuple

from roadsim.art.sprites.scene import Scene
from roadsim.mapfile.syntax.problems import Problem
from roadsim.runtime.live.runner import Update
from roadsim.ui.city import toolbar
from roadsim.ui.city.building import bench, marks
from roadsim.ui.city.building.cards.card import draw_card
from roadsim.ui.city.building.workshop import Workshop
from roadsim.ui.city.dispatch import call_list
from roadsim.ui.city.dispatch.layer import DispatchLayer
from roadsim.ui.city.layers import bus_marks, markers, trip_marks
from roadsim.ui.city.layers.markers import Pings
from roadsim.ui.city.layers.overlays import Overlays
from roadsim.ui.city.layers.specks import Specks
from roadsim.ui.city.layers.street_names import draw_street_names
from roadsim.ui.city.panels import (
    graph,
    inspector,
    messages,
    person_card,
    place_card,
    rewind,
    side_panel,
    stop_card,
)
from roadsim.ui.city.panels.side_panel import SidePanel
from roadsim.ui.city.state.history import Samples
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect
from roadsim.ui.kit.map_view import MapView

_MOST_SPRITE_CARS: Final = 4000
_MARGIN: Final = 10
_FOOT_H: Final = 24  # for the tile under the pointer, and the toolbar's tips
_MOST_BAR_W: Final = 720
_CREDIT_H: Final = 16
_VERDICT_H: Final = 320
_LEGEND_H: Final = 98
_WARNING_S: Final = 8.0


class HudRects(NamedTuple):
    map: Rect
    side_panel: Rect
    toolbar: Rect

    @classmethod
    def of(cls, window: Rect) -> HudRects:
        bar, rest = window.cut_bottom(toolbar.HEIGHT)
        side, rest = rest.cut_right(side_panel.WIDTH)
        return cls(rest, side, bar)


class Hud:
    """Remembers what one game has shown so far: its scorch marks, its feed, its figures."""

    def __init__(self, canvas: Canvas, view: MapView, workshop: Workshop, now_s: float) -> None:
        self.side_panel = SidePanel(canvas.ctx, view)
        self.history = Samples()
        self.overlays = Overlays(self.history)
        self.pings = Pings()
        self.notice_area = canvas.rect
        self._view, self._workshop, self._mode = view, workshop, workshop.mode
        self._scene = Scene(view.art.sprites)
        self._specks = Specks(canvas.ctx)
        self._dispatch = DispatchLayer()
        self._began_s = now_s
        self._warnings: tuple[list[Problem], float] = [], 0.0

    def begin(self, now_s: float) -> None:
        self._began_s = now_s

    def hear(self, state: ScreenState, update: Update) -> None:
        self.history.hear(state.frame)
        self._scene.observe(state.frame, update.events)
        self.side_panel.feed.hear(state, update.events)
        self.side_panel.figures.hear(update.events)
        self._dispatch.hear(state, update.news, self.side_panel.feed)

    def mark(self, warnings: list[Problem], now_s: float) -> None:
        self._warnings = warnings, now_s + _WARNING_S

    def move_by(self, east_m: float, south_m: float) -> None:
        for part in (self._scene, self.side_panel.feed, self.history):
            part.move_by(east_m, south_m)

    def forget_after(self, time_s: float) -> None:
        for part in (self._scene, self.side_panel.feed, self.side_panel.figures, self.history):
            part.forget_after(time_s)

    def draw_map(self, canvas: Canvas, state: ScreenState, is_top: bool) -> None:
        camera, (warnings, until_s) = state.camera, self._warnings
        self.overlays.update(state)
        self._view.draw_with_surroundings(canvas, camera)
        self._workshop.preview.draw(canvas, camera)
        self.overlays.draw_wash(canvas, state)
        trip_marks.draw_under_cars(canvas, state)
        self._draw_bus_lines(canvas, state)
        markers.draw_routes(canvas, state)
        if not state.choices.overlay:  # which may write its own figures there
            draw_street_names(canvas, state)
        self._draw_traffic(canvas, state, camera)
        self.overlays.draw_numbers(canvas, state)
        trip_marks.draw_over_cars(canvas, state)
        bus_marks.draw_over_cars(canvas, state)
        markers.draw_over_cars(canvas, state)
        markers.draw_badges(canvas, state)
        self.side_panel.troubles.draw_on_map(canvas, state)
        messages.mark_problems(canvas, camera, state.problems or warnings * (state.now_s < until_s))
        self.pings.draw(canvas, state)
        self._dispatch.draw(canvas, state)
        if state.choices.tool:
            marks.draw_marks(canvas, state, self._workshop)
            self._workshop.comparing.draw_on_map(canvas, state)
            self._workshop.suggesting.draw_on_map(canvas, state)
        self._mode.draw_on_map(canvas, state)
        room = self._draw_bars(canvas, state, camera.viewport.inset(_MARGIN))
        room = self._draw_cards(canvas, state, room).cut_bottom(_FOOT_H)[1]
        age_s, lesson = state.now_s - self._began_s, self._mode.lesson(state)
        self.notice_area = messages.draw_messages(canvas, room, state, age_s, is_top, lesson)

    def draw_panels(self, canvas: Canvas, state: ScreenState, layout: HudRects) -> None:
        room = self.side_panel.draw(canvas, layout.side_panel, state)
        self._mode.draw_on_minimap(canvas, self.side_panel.minimap.camera)
        if state.choices.tool:
            room = bench.draw_buttons(canvas, room, state, self._workshop)
            if not self._mode.draw_lists(canvas, room):
                graph.draw_graph(canvas, room, state, self.history)
        toolbar.draw_toolbar(canvas, layout.toolbar, state, self._mode.tools)

    def draw_bare_city(self, canvas: Canvas, state: ScreenState) -> None:
        """The same view, carried on to where the panels were."""
        camera = copy.copy(state.camera)
        camera.x, camera.y = camera.to_world(*canvas.rect.center)
        camera.viewport = canvas.rect
        self._view.draw_with_surroundings(canvas, camera)
        self._draw_traffic(canvas, state, camera)
        if state.city.settings.credit:
            _draw_credit(canvas, canvas.rect, state.city.settings.credit)

    def _draw_bus_lines(self, canvas: Canvas, state: ScreenState) -> None:
        camera, lines = state.camera, self._workshop.bus_lines
        if names := bus_marks.lines_shown(state):
            lines.follow(state.frame.city)
        for route in filter(None, map(lines.routes.get, names)):
            points = route.way_m * camera.points_per_m + camera.to_screen(0, 0)
            markers.draw_route(canvas, camera, markers.rounded(points, camera), route.color)

    def _draw_traffic(self, canvas: Canvas, state: ScreenState, camera: Camera) -> None:
        frame, city = state.frame, camera.city_rect
        self._scene.sheet = self._view.art.sprites
        seen = city.overlap(camera.viewport)
        if len(frame.cars) * (seen.w * seen.h) / (city.w * city.h) > _MOST_SPRITE_CARS:
            self._specks.draw(canvas, camera, frame)
            sky = self._scene.sky(
                frame.time_s, camera.visible_m, camera.points_per_m, state.daylight
            )
            self._view.draw_sprites(canvas, camera, sky)
            return
        sprites = self._scene.instances(
            frame, camera.visible_m, camera.points_per_m, state.daylight, state.game_view.blend
        )
        self._view.draw_under_decks(canvas, camera, sprites.lower)
        self._view.draw_sprites(canvas, camera, sprites.upper)

    def _draw_bars(self, canvas: Canvas, state: ScreenState, room: Rect) -> Rect:
        """Along the top and the bottom. Returns the room between."""
        if state.city.settings.credit:
            _draw_credit(canvas, state.camera.viewport, state.city.settings.credit)
            room = room.cut_bottom(_CREDIT_H - _MARGIN / 2)[1]
        if self._mode.bar_h:
            rect, room = room.cut_top(self._mode.bar_h, gap=8)
            self._mode.draw_bar(canvas, rect.centered(min(rect.w, _MOST_BAR_W), rect.h), state)
        if state.choices.is_rewinding:
            rect, room = room.cut_bottom(rewind.BAR_H, gap=8)
            rewind.draw_bar(canvas, rect, state, self.side_panel.feed.lines, self.history.edits_s)
        return room

    def _draw_cards(self, canvas: Canvas, state: ScreenState, room: Rect) -> Rect:
        """Down the left side. Returns the room that they and the list of calls leave."""
        corner, choices = room.cut_left(inspector.WIDTH)[0], state.choices
        adviser, column = self._workshop.adviser, corner
        legend_h = _LEGEND_H * bool(choices.overlay)
        if choices.tool:
            corner = draw_card(canvas, corner, state)
            if corner.h < _VERDICT_H * adviser.is_shown + legend_h:  # so they stand beside it
                corner = column.moved(inspector.WIDTH + _MARGIN, 0)
            corner = adviser.draw_card(canvas, corner, state)
        elif choices.inspected:
            rect, corner = corner.cut_bottom(inspector.height_for(state), gap=8)
            inspector.draw_inspector(canvas, rect, state, self._view.art, choices.inspected)
        elif choices.person:
            rect, corner = corner.cut_bottom(person_card.HEIGHT, gap=8)
            person_card.draw_person_card(canvas, rect, state, self._view.art, choices.person)
        elif len(state.stops):
            rect, corner = corner.cut_bottom(stop_card.height_for(state), gap=8)
            stop_card.draw_stop_card(canvas, rect, state, self._view.art)
        elif place := state.place:
            rect, corner = corner.cut_bottom(place_card.height_for(state, place), gap=8)
            place_card.draw_place_card(canvas, rect, state, place)
        self.overlays.draw_legend(canvas, corner, state)
        if corner.x > column.x:
            room = room._replace(h=corner.h - legend_h)
        if choices.inspected or choices.place or choices.overlay or corner != column:
            return room.cut_left(inspector.WIDTH, _MARGIN)[1]
        return room.cut_left(call_list.WIDTH, _MARGIN)[1] if state.standing else room


def _draw_credit(canvas: Canvas, view: Rect, credit: str) -> None:
    font = theme.SMALL.sized(11)
    rect = view.cut_bottom(_CREDIT_H)[0].cut_left(canvas.measure(credit, font) + 12)[0]
    canvas.box(rect, theme.faded(theme.INK, 0.75))
    canvas.text(credit, rect.x + 6, rect.center[1], font)

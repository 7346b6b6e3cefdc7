"""Joins a shift to the city screen: shows its calls and news, and sends cars to them."""

from __future__ import annotations

import math
from collections import deque
from functools import partial
from typing import TYPE_CHECKING, Final

from arcade import key

from roadsim.games.dispatch.calls import Call, CallKind, News
from roadsim.mapfile.grid import TILE_M
from roadsim.ui.city.dispatch import markers
from roadsim.ui.city.dispatch.call_list import WIDTH, CallList
from roadsim.ui.city.dispatch.report import ReportScreen
from roadsim.ui.kit import theme
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Point
from roadsim.ui.kit.screen import Control
from roadsim.ui.mode import Mode

if TYPE_CHECKING:
    from roadsim.ui.city.screen import CityScreen

_WORKING_ZOOM: Final = 1.0  # wide enough to see several calls, and close enough to see cars
_WHOLE_FROM_ZOOM: Final = 0.65
_CALL_REACH_M: Final = TILE_M / 2
# The sound, icon and color of news, by the sign of its points.
_TONES: Final = {
    1: ("gain", "tick", theme.GOOD),
    0: ("call", "pin", theme.ACCENT),
    -1: ("loss", "close", theme.DANGER),
}


class DispatchLayer(Mode):
    controls = (
        Control("Click a call", "Send the selected or nearest car", "Dispatch"),
        Control("Shift + click a call", "Go there after the present job", "Dispatch"),
        Control("Enter", "Show the report, after a shift", "Dispatch"),
    )

    def __init__(self, screen: CityScreen) -> None:
        super().__init__(screen)
        game = screen.game
        assert game.shift is not None
        self.shift = game.shift
        self._list = CallList(self.shift, screen.roster, self.send, self._show)
        self._floating: deque[tuple[News, float]] = deque(maxlen=12)
        self._pointed_at: Call | None = None
        self._needs_wide_view = game.world.steps == 0
        self._reported = False
        # Only a shift that the player works to its end goes into the top ten.
        unaided = not (game.setup.auto or game.replaying or game.orders_waiting)
        self._ranked = unaided and not self.shift.over

    def update(self, dt_s: float) -> None:
        screen = self.screen
        if self._needs_wide_view:
            self._needs_wide_view = False
            self._widen_view()
        self._tell(self.shift.take_news())
        if self.shift.over and not self._reported and screen.window.top is screen:
            self._report()

    def draw_markers(self, canvas: Canvas) -> None:
        camera, now_s = self.screen.camera, self.screen.window.time_s
        view, note = camera.viewport, self._note()
        covered, scale = self._list.place(view, note), camera.points_per_m
        dials: list[Point] = []
        out_of_sight = []
        for call in self.shift.calls:
            number = self.screen.roster.number_of(call.unit)
            lit = call is self._pointed_at
            marker = markers.Marker(call, number, partial(self.send, call), lit, now_s)
            spot = camera.to_screen(*self._place_of(call))
            if markers.in_sight(spot, view, covered, scale):
                dials.append(marker.draw_pin(canvas, spot, view, scale))
            else:
                out_of_sight.append((marker, spot))
        for marker, spot in out_of_sight:
            dials.append(markers.arrow_place(spot, view, covered, dials))
            marker.draw_arrow(canvas, dials[-1], spot)
        self._pointed_at = self._list.draw(canvas, view, note, now_s)
        for news, shown_s in self._floating:
            if now_s - shown_s < markers.FLOAT_S:
                markers.draw_floating_points(canvas, news, camera, now_s - shown_s)

    def draw_minimap(self, canvas: Canvas, minimap: Camera) -> None:
        for call in self.shift.calls:
            markers.draw_dot(canvas, call, minimap, self.screen.window.time_s)

    def on_map_click(self, x_m: float, y_m: float, button: int) -> bool:
        """A click on the building, the wreck or the suspect counts as one on its call."""
        for call in self.shift.calls:
            if math.dist((x_m, y_m), self._place_of(call)) < _CALL_REACH_M:
                self.send(call)
                return True
        return False

    def on_key(self, symbol: int, modifiers: int) -> bool:
        wanted = self.shift.over and symbol in (key.ENTER, key.NUM_ENTER)
        if wanted:
            self._report()
        return wanted

    def send(self, call: Call) -> None:
        screen = self.screen
        if self.shift.call(call.id) is None:
            return  # it closed after the frame that was clicked on
        if call.unit and not screen.selection.cars and call.kind is not CallKind.GETAWAY:
            # One car is enough, so a double click must not pull a second off its job.
            screen.window.notify(f"{screen.roster.name_of(call.unit)} is on it.", topic="unit")
            return
        queue = screen.window.shift_held
        if call.suspect:
            screen.radio.chase(call.suspect)
        else:
            screen.radio.send(call.tile, queue)
        if not queue:
            screen.selection.clear()  # or the next call would turn this car back

    def _show(self, call: Call) -> None:
        self.screen.jump_to(call.x, call.y)

    def _place_of(self, call: Call) -> Point:
        car = self.screen.world.car(call.suspect) if call.suspect else None
        return (call.x, call.y) if car is None else self.screen.place_of(car)

    def _note(self) -> str:
        if self.shift.over:
            return "Press Enter for the report"
        return "" if self.shift.calls else "All quiet, for now"

    def _widen_view(self) -> None:
        camera = self.screen.camera
        if camera.fitting_zoom >= _WHOLE_FROM_ZOOM:
            camera.fit()
            spare = (camera.viewport.w - camera.city_rect.w) / 2
            camera.pan(-min(spare, WIDTH / 2), 0)  # out from under the list
        else:
            camera.zoom = _WORKING_ZOOM
            camera.look_at(*camera.filled_at(camera.x, camera.y))

    def _tell(self, all_news: list[News]) -> None:
        screen, sounds = self.screen, set()
        for news in all_news:
            if news.points:
                self._floating.append((news, screen.window.time_s))
            sound, icon, color = _TONES[(news.points > 0) - (news.points < 0)]
            sounds.add(sound)
            screen.feed.add(screen.feed.with_unit_numbers(news.text), news.x, news.y, color, icon)
        for sound in sounds:
            screen.window.sounds.play(sound)

    def _report(self) -> None:
        self.screen.window.push(ReportScreen(self.screen, self.shift.report(), self._ranked))
        self._reported, self._ranked = True, False

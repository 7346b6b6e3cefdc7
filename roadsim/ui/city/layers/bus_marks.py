"""On the map: the stops that the inspected bus has still to call at, or the inspected stop."""

from __future__ import annotations

from typing import Final

from roadsim.art.sprites.buses import shelter_places
from roadsim.city.settings import line_name
from roadsim.ui.city.layers import markers, trip_marks
from roadsim.ui.city.state import bus_stops
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.canvas import Canvas

_SHELTER_REACH_M: Final = 3.0


def lines_shown(state: ScreenState) -> list[str]:
    """The names of those that the open card is about."""
    if (bus := state.frame.car(state.choices.inspected)) is not None:
        return [line_name(bus.line)] if bus.line else []
    return [bus_stops.line_of(state.frame, stop).name for stop in state.stops]


def draw_over_cars(canvas: Canvas, state: ScreenState) -> None:
    camera = state.camera
    for at in shelter_places(state.frame.city, state.stops[:1]).tolist():
        reach = max(7, _SHELTER_REACH_M * camera.points_per_m)
        markers.brackets(canvas, camera.to_screen(at.real, at.imag), reach, theme.ACCENT)
    draw_calls(canvas, camera, state, 5)


def draw_calls(canvas: Canvas, camera: Camera, state: ScreenState, radius: float) -> None:
    if (bus := state.frame.car(state.choices.inspected)) is None or not bus.line:
        return
    calls = bus_stops.calls_from(state.frame, bus.stop)
    for nth, stop in enumerate(calls, 1):
        if camera.viewport.contains(*(point := camera.to_screen(*bus_stops.place_of(stop)))):
            trip_marks.draw_end(canvas, point, radius, is_goal=nth == len(calls))

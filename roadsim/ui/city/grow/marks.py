"""Places that are losing patience: a ring that fills, and an arrow when it is out of view."""

from __future__ import annotations

import math
from itertools import pairwise
from typing import Final

from roadsim.city.grid import TILE_M, center_of
from roadsim.games.grow.town import Place, Town
from roadsim.ui.city.dispatch.markers import arrow_place
from roadsim.ui.city.state.commands import Visit
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Point, Rect
from roadsim.ui.kit.theme import Color

_LEAST_STRAIN: Final = 0.15  # that shows while it eases
_URGENT: Final = 0.6
_SEGMENTS: Final = 28
_PULSE_S: Final = 1.2
_MOST_ARROWS: Final = 5
_LEFT_S: Final = 20  # for which a place that has given up is marked


def troubled(town: Town) -> list[Place]:
    """The worst first."""
    places = (
        each for each in town.places if each.strain > _LEAST_STRAIN or each.is_losing_patience
    )
    return sorted(places, key=lambda each: -each.strain)


def color_of(place: Place) -> Color:
    if not place.is_losing_patience:
        return theme.GOOD
    return theme.DANGER if place.strain > _URGENT else theme.ACCENT


def visit_to(place: Place) -> Visit:
    return Visit(center_of(place.tile), color_of(place))


def draw_on_map(canvas: Canvas, state: ScreenState, town: Town, bar_h: float) -> None:
    camera, view = state.camera, state.camera.viewport.cut_top(bar_h)[1]
    radius, arrows = max(8.0, 0.6 * TILE_M * camera.points_per_m), list[Point]()
    for gone in town.given_up:
        if (left := 1 - (town.age_s - gone.time_s) / _LEFT_S) > 0:
            spot = camera.to_screen(*center_of(gone.tile))
            widgets.pill(canvas, "Gave up", *spot, theme.DANGER, min(1.0, 4 * left))
    for place in troubled(town):
        spot, color = camera.to_screen(*center_of(place.tile)), color_of(place)
        if view.contains(*spot):
            if not place.has_road or color is theme.DANGER:
                share = state.now_s % _PULSE_S / _PULSE_S
                canvas.circle(*spot, radius * (1 + share), theme.faded(color, 1 - share), 2)
            draw_dial(canvas, place, spot, radius, has_face=False)
            if not place.has_road:
                canvas.circle(spot[0], spot[1] - radius - 7, 8, theme.INK)
                canvas.icon("road", spot[0], spot[1] - radius - 7, color, 11)
        elif place.is_losing_patience and len(arrows) < _MOST_ARROWS:
            arrows.append(at := arrow_place(spot, view, Rect(-999, -999, 0, 0), arrows))
            _draw_arrow(canvas, place, at, spot)


def draw_dial(canvas: Canvas, place: Place, at: Point, radius: float, has_face: bool) -> None:
    """With no face, the building shows through it."""
    color = color_of(place)
    canvas.circle(
        *at, radius + 2, theme.faded(theme.INK, 0.9 if has_face else 0.5), 4 * (not has_face)
    )
    if has_face:
        canvas.icon("rewind" if place.has_road else "road", *at, color, 1.1 * radius)
    count = math.ceil(place.strain * _SEGMENTS)
    angles = [math.tau * place.strain * nth / count for nth in range(count + 1)] if count else []
    rim = [(at[0] + radius * math.sin(a), at[1] - radius * math.cos(a)) for a in angles]
    for start, end in pairwise(rim):
        canvas.line(*start, *end, color, 3)


def _draw_arrow(canvas: Canvas, place: Place, at: Point, spot: Point) -> None:
    here = complex(*at)
    ahead = complex(*spot) - here
    corners = (here + ahead / (abs(ahead) or 1) * each for each in (27, 12 + 10j, 12 - 10j))
    canvas.polygon([(each.real, each.imag) for each in corners], color_of(place))
    draw_dial(canvas, place, at, 13, has_face=True)
    canvas.hotspot(Rect.around(at, 34, 34), visit_to(place), f"Arrow to {place.tile}")


def draw_on_minimap(canvas: Canvas, small: Camera, town: Town) -> None:
    for place in troubled(town):
        if place.is_losing_patience:
            spot = small.to_screen(*center_of(place.tile))
            canvas.circle(*spot, 4.5, theme.INK)
            canvas.circle(*spot, 3, color_of(place))

"""Writes the streets' names on plates beside them, clear of the lanes."""

from __future__ import annotations

import cmath
import math
from functools import lru_cache
from typing import Final, NamedTuple

import numpy as np

from roadsim.art.name_paths import name_paths
from roadsim.city.city import City
from roadsim.city.grid import TILE_M
from roadsim.sim.vehicles import Activity
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import clamp
from roadsim.ui.kit.lettering import PLATE_H, width_of
from roadsim.ui.kit.theme import Font

_FADE_IN: Final = (0.65, 0.8)  # zooms. Below them a name would hide the buildings beside its street
_CLEAR_TILES: Final = 0.3  # at each end of a stretch, for its stop line and crossing
_MOST_BOW_M: Final = 1.5  # of the road from a name, which is straight
_OBSTACLE_M: Final = 5.0  # along the street, either way
_REPEAT_POINTS: Final = 520  # along a long street, so that its name is nearly always in view
_APART_POINTS: Final = 240  # between two of one name, as on an avenue or in the next block
_SNAP_POINTS: Final = 200  # that the view can move before the names are laid out again
_MOST_UNITS: Final = 20
_ENDS: Final = np.array([-0.5, 0.0, 0.5])  # of a name, with its middle


class _Plate(NamedTuple):
    name: str
    spot: complex  # in points from the map's corner
    width: float
    degrees: int


def draw_street_names(canvas: Canvas, state: ScreenState) -> None:
    camera, city = state.camera, state.city
    opacity = (camera.zoom - _FADE_IN[0]) / (_FADE_IN[1] - _FADE_IN[0])
    if opacity <= 0 or not city.gazetteer:
        return
    font = theme.BOLD.sized(round(clamp(10 * math.sqrt(camera.zoom), 11, 16)))
    view, scale = camera.viewport, camera.points_per_m
    x, y = (round(at_m * scale / _SNAP_POINTS) * _SNAP_POINTS for at_m in (camera.x, camera.y))
    # Names just out of view take part too, or those in view would come and go as it moves.
    reach = math.hypot(view.w, view.h) / 2 + _APART_POINTS + _SNAP_POINTS
    origin, obstacles_m = complex(*camera.to_screen(0, 0)), _obstacles_m(state)
    plates = _plates(city, canvas.scale, font, scale, complex(x, y), reach, obstacles_m)
    for name, spot, width, degrees in plates:
        at = origin + spot
        if view.inset(-width / 2).contains(at.real, at.imag):
            canvas.name_plate(name, at.real, at.imag, font, degrees, opacity)


def _obstacles_m(state: ScreenState) -> tuple[complex, ...]:
    """What stands on the verges, where names go: bus stops, and parked police cars' badges."""
    stops, cars = state.frame.stops, (unit.car for unit in state.roster.living[:_MOST_UNITS])
    parked = (complex(car.x, car.y) for car in cars if car.activity == Activity.PARKED)
    return *(stops["x"] + 1j * stops["y"]).tolist(), *parked


@lru_cache(maxsize=1)
def _plates(
    city: City,
    px_per_point: float,
    font: Font,
    scale: float,
    center: complex,
    reach: float,
    obstacles_m: tuple[complex, ...],
) -> list[_Plate]:
    """A name that an obstacle would cover is left to the street's other side."""
    assert city.gazetteer
    plates, written = [], dict[str, list[complex]]()
    paths, obstacles = name_paths(city, city.gazetteer), scale * np.array(obstacles_m, complex)
    is_near = abs(paths.middles * scale - center) < reach + paths.length_m * scale / 2
    near = (column[is_near].tolist() for column in (paths.streets, paths.from_m, paths.length_m))
    half_h, clear = font.size * PLATE_H / 2, _OBSTACLE_M * scale
    for street, from_m, length_m in zip(*near, strict=True):
        name = city.gazetteer.names[street]
        width, others = width_of(name, font, px_per_point), written.setdefault(name, [])
        if width > (length_m - 2 * _CLEAR_TILES * TILE_M) * scale:
            continue
        count = math.ceil(length_m * scale / (_REPEAT_POINTS + width))
        stations_m = from_m + length_m * (np.arange(count) + 0.5) / count
        places = scale * paths.at(stations_m[:, None] + _ENDS * width / scale)
        for start, middle, end in places[abs(places[:, 1] - center) < reach].tolist():
            chord, left = (start + end) / 2, -1j * (end - start) / abs(end - start)
            bow = ((middle - chord) / left).real
            spot = chord + left * (max(bow, 0) + half_h)
            is_apart = all(abs(spot - other) > _APART_POINTS for other in others)
            if not is_apart or abs(bow) / 2 >= _MOST_BOW_M * scale:
                continue
            away = (obstacles - spot) / left
            is_under = (abs(away.real) < half_h + clear / 2) & (abs(away.imag) < width / 2 + clear)
            if not is_under.any():
                others.append(spot)
                # An upright name reads from the bottom up.
                degrees = (round(math.degrees(cmath.phase(end - start))) + 95) % 180 - 95
                plates.append(_Plate(name, spot, width, degrees))
    return plates

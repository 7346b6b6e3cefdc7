"""Writes the streets' names on plates beside them, clear of the lanes."""

from __future__ import annotations

import cmath
import math
from typing import Final

import numpy as np

from roadsim.art.name_paths import name_paths
from roadsim.city.city import City
from roadsim.city.grid import TILE_M
from roadsim.ui.kit import theme
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import clamp
from roadsim.ui.kit.lettering import PLATE_H

_FADE_IN: Final = (0.65, 0.8)  # zooms. Below them a name would hide the buildings beside its street
_CLEAR_TILES: Final = 0.3  # at each end of a stretch, for its stop line and crossing
_MOST_BOW_M: Final = 1.5  # of the road from a name, which is straight
_REPEAT_POINTS: Final = 520  # along a long street, so that its name is nearly always in view
_APART_POINTS: Final = 240  # between two of one name, as on an avenue or in the next block
_ENDS: Final = np.array([-0.5, 0.0, 0.5])  # of a name, with its middle


def draw_street_names(canvas: Canvas, camera: Camera, city: City) -> None:
    opacity = (camera.zoom - _FADE_IN[0]) / (_FADE_IN[1] - _FADE_IN[0])
    if opacity <= 0 or not city.gazetteer:
        return
    font = theme.BOLD.sized(round(clamp(10 * math.sqrt(camera.zoom), 11, 16)))
    # Names just out of view take part too, or those in view would come and go as it moves.
    around = camera.viewport.inset(-_APART_POINTS)
    written: dict[str, list[complex]] = {}
    paths, scale = name_paths(city, city.gazetteer), camera.points_per_m
    origin, center = complex(*camera.to_screen(0, 0)), complex(*around.center)
    reach = math.hypot(around.w, around.h) / 2
    is_near = abs(origin + paths.middles * scale - center) < reach + paths.length_m * scale / 2
    near = (column[is_near].tolist() for column in (paths.streets, paths.from_m, paths.length_m))
    half_h = font.size * PLATE_H / 2
    for street, from_m, length_m in zip(*near, strict=True):
        name = city.gazetteer.names[street]
        width, others = canvas.measure(name, font), written.setdefault(name, [])
        if width > (length_m - 2 * _CLEAR_TILES * TILE_M) * scale:
            continue
        count = math.ceil(length_m * scale / (_REPEAT_POINTS + width))
        stations_m = from_m + length_m * (np.arange(count) + 0.5) / count
        places = origin + scale * paths.at(stations_m[:, None] + _ENDS * width / scale)
        for start, middle, end in places[abs(places[:, 1] - center) < reach].tolist():
            chord, left = (start + end) / 2, -1j * (end - start) / abs(end - start)
            bow = ((middle - chord) / left).real
            spot = chord + left * (max(bow, 0) + half_h)
            is_apart = all(abs(spot - other) > _APART_POINTS for other in others)
            if is_apart and abs(bow) / 2 < _MOST_BOW_M * scale:
                others.append(spot)
                # An upright name reads from the bottom up.
                degrees = (round(math.degrees(cmath.phase(end - start))) + 95) % 180 - 95
                if camera.viewport.inset(-width / 2).contains(spot.real, spot.imag):
                    canvas.name_plate(name, spot.real, spot.imag, font, degrees, opacity)

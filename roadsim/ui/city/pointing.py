"""Who or what stands under the pointer, beside the road or on a crossing."""

from __future__ import annotations

import math
from typing import Final

import numpy as np

from roadsim.art.sprites.buses import shelter_places
from roadsim.art.sprites.people import RAISED_M, places_of
from roadsim.ui.city.state import bus_stops
from roadsim.ui.city.state.commands import Inspect
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit.geometry import Point

_PEOPLE_FROM_ZOOM: Final = 1.4  # farther out, a click is surely meant for the road
_STOPS_FROM_ZOOM: Final = 0.7
_PERSON_M: Final = 0.8, 1.15  # half the width and the height of a figure, with a little to spare
_SHELTER_M: Final = 3.8, 1.2  # half its length, with its sign, and its depth
_SHELTER_AHEAD_M: Final = 1.2  # the middle of the two
_AROUND_M: Final = 9.0


def person_or_stop_at(state: ScreenState, place_m: Point) -> Inspect | None:
    frame, zoom, (x_m, y_m) = state.frame, state.camera.zoom, place_m
    box_m = x_m - _AROUND_M, y_m - _AROUND_M, x_m + _AROUND_M, y_m + _AROUND_M
    at = complex(x_m, y_m)
    if zoom >= _PEOPLE_FROM_ZOOM and len(people := frame.people_within(*box_m)):
        off_m = at - places_of(people, state.game_view.blend) + 1j * RAISED_M
        gaps = np.hypot(off_m.real / _PERSON_M[0], off_m.imag / _PERSON_M[1])
        if frame.city.decks.cover(np.array([at])).any():
            gaps[people["underneath"] != 0] = math.inf
        if gaps.min() < 1:
            return Inspect(person=int(people["id"][gaps.argmin()]))
    for stops in frame.shelters_within(*box_m) if zoom >= _STOPS_FROM_ZOOM else ():
        ahead = complex(stops[0].cos, stops[0].sin)
        seen_m = (at - shelter_places(frame.city, stops)[0]) / ahead - _SHELTER_AHEAD_M
        if abs(seen_m.real) < _SHELTER_M[0] and abs(seen_m.imag) < _SHELTER_M[1]:
            return Inspect(stop=bus_stops.place_of(stops[0]))
    return None

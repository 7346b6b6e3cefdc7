"""The tunnel's mouth at each gateway inside the map, which hides the cars that come and go.

Places are complex numbers, in meters.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Final

import numpy as np

from roadsim.art.sprites.cars import Poses
from roadsim.art.sprites.effects import Box
from roadsim.art.sprites.sheet import Instances, SpriteSheet
from roadsim.city.city import City
from roadsim.city.easing.alignment import Points
from roadsim.city.gateways import CLEAR_TILES, way_out
from roadsim.city.grid import HALF_TILE_M, TILE_M, center_of

# From the middle of a gateway's tile, outward.
_SPRITE_M: Final = 3.15
_HIDDEN_M: Final = 4.5  # under its roof
_FADED_M: Final = -3 * TILE_M  # as far as a new car can get while it would be fading in
_ALONG: Final = 0.9  # the cosine, for a car that is not turning


def tunnel_instances(sheet: SpriteSheet, city: City, box: Box) -> Instances:
    middles, outward = _tunnels_in(city, box)
    at = middles + _SPRITE_M * outward
    return sheet.place("tunnel", at.real, at.imag, np.angle(outward))


def out_of_tunnels(city: City, box: Box, poses: Poses) -> Poses:
    """Less what is inside one. No car fades there, since the mouth hides it."""
    middles, outward = _tunnels_in(city, box)
    if not len(middles):
        return poses
    cars, tail, nose = poses.cars.copy(), poses.tail.copy(), poses.nose.copy()
    places, facings = poses.x + 1j * poses.y, np.exp(1j * poses.heading)
    for middle, out in zip(middles.tolist(), outward.tolist(), strict=True):
        at, along = (places - middle) / out, (facings / out).real
        is_in_line = (abs(at.imag) < HALF_TILE_M) & (abs(along) > _ALONG)
        rows = np.flatnonzero(is_in_line & (at.real > _FADED_M) & (at.real < CLEAR_TILES * TILE_M))
        mouth = (_HIDDEN_M - at.real[rows]) / along[rows] / (cars["length"][rows] / 2)
        mouth, leaves = mouth.clip(tail[rows], nose[rows]), along[rows] > 0
        nose[rows[leaves]], tail[rows[~leaves]] = mouth[leaves], mouth[~leaves]
        cars["presence"][rows] = tail[rows] < nose[rows]
    return poses._replace(cars=cars, tail=tail, nose=nose)


def _tunnels_in(city: City, box: Box) -> tuple[Points, Points]:
    middles, outward = _tunnels(city)
    x, y, reach_m = middles.real, middles.imag, -_FADED_M
    is_near = (box[0] - reach_m < x) & (x < box[2] + reach_m)
    is_near &= (box[1] - reach_m < y) & (y < box[3] + reach_m)
    return middles[is_near], outward[is_near]


@lru_cache(maxsize=2)
def _tunnels(city: City) -> tuple[Points, Points]:
    """The middle of each one's gateway, and the direction out of town."""
    tiles = [tile for tile in sorted(city.gateways) if city.is_inland(tile)]
    middles = np.array([complex(*center_of(tile)) for tile in tiles], np.complex128)
    return middles, np.array([1j ** way_out(city.arms, tile) for tile in tiles], np.complex128)

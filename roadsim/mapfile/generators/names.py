"""A few street names for a generated town, each after what stands beside its street."""

from __future__ import annotations

import numpy as np

from roadsim.city.city import City
from roadsim.city.grid import (
    ACROSS,
    FACTORY,
    ISLAND,
    SCHOOL,
    SHOPS,
    SQUARE,
    STATION,
    TREES,
    UPRIGHT,
    WATER,
    Form,
)
from roadsim.city.joining import neighbors
from roadsim.city.settings import StreetSetting
from roadsim.mapfile.generators.streets import grown

_REACH = 48  # tiles from the middle of the map
_SLOW_MPS = 30 / 3.6


def named_streets(city: City) -> tuple[StreetSetting, ...]:
    """On tiles where a marker can stand: plain straights, with no arm offered from the side."""
    left, top = (max(0, length // 2 - _REACH) for length in (city.width, city.height))
    window = np.s_[top : top + 2 * _REACH, left : left + 2 * _REACH]
    tiles, forms = city.tiles[window], city.forms[window]
    east, south, west, north = (neighbors(tiles, way) for way in range(4))
    is_free = np.isin(tiles, (ACROSS, UPRIGHT)) & (forms == Form.PLAIN) & ~grown(tiles == ISLAND)

    def beside(code: int, sides: int = 1) -> np.ndarray:
        return np.asarray(np.sum(np.equal([east, south, west, north], code), axis=0) >= sides)

    wishes = (
        ("Park Drive", _SLOW_MPS, sum(neighbors(forms, w) == Form.DIAGONAL for w in range(4)) > 0),
        ("School Lane", _SLOW_MPS, beside(SCHOOL)),
        ("Market Street", _SLOW_MPS, beside(SQUARE)),
        ("Station Road", None, beside(STATION)),
        ("Bridge Street", None, beside(WATER, 2)),
        ("High Street", None, beside(SHOPS, 2)),
        ("Foundry Lane", None, beside(FACTORY)),
        ("Quay Road", None, beside(WATER)),
        ("Elm Grove", None, beside(TREES, 2)),
    )
    named: dict[int, StreetSetting] = {}
    for name, limit_mps, suits in wishes:
        y, x = np.nonzero(suits & is_free)
        for at in np.hypot(left + x - city.width / 2, top + y - city.height / 2).argsort():
            tile = int(left + x[at]), int(top + y[at])
            if (street := city.streets.street_at(tile)) not in named:
                named[street] = StreetSetting(tile, name, limit_mps)
                is_free[max(y[at] - 1, 0) : y[at] + 2, max(x[at] - 1, 0) : x[at] + 2] = False
                break
    return tuple(named.values())

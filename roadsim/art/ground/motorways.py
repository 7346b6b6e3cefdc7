"""Which roads are drawn as motorways: those that are one-way and fast."""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.city.city import City
from roadsim.city.streets import Grid

_SLOWEST_MPS: Final = 88 / 3.6  # which takes in 55 mph


def motorway_ways(city: City) -> Grid:
    """By [y, x], the arms by which one leaves each tile."""
    if city.is_plain or not (is_fast := city.limits_mps >= _SLOWEST_MPS).any():
        return np.zeros_like(city.tiles)
    is_one_way = ~city.is_barred & city.is_barred[city.streets.reverse]
    return city.streets.arms_along(is_one_way & is_fast)

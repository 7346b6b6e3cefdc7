"""Which roads are drawn as motorways: those that are one-way and fast."""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.city.city import City
from roadsim.city.streets import Grid

_SLOWEST_MPS: Final = 88 / 3.6  # which takes in 55 mph


def motorway_ways(city: City) -> Grid:
    """By [y, x], the arms by which one leaves each tile."""
    limited, usual_mps = (
        [s for s in city.settings.streets if s.limit_mps],
        city.settings.speed_limit_mps,
    )
    if city.is_plain or max([usual_mps, *(s.limit_mps or 0 for s in limited)]) < _SLOWEST_MPS:
        return np.zeros_like(city.tiles)
    streets = city.streets
    limits_mps = np.full(len(streets), usual_mps)
    for setting in limited:
        limits_mps[streets.street_at(setting.tile)] = setting.limit_mps
    is_one_way = ~city.is_barred & city.is_barred[streets.reverse]
    return streets.arms_along(is_one_way & (limits_mps[streets.street] >= _SLOWEST_MPS))

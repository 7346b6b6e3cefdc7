"""How many trips and walks make a generated map busy, and leave it flowing."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from roadsim.city.city import City
from roadsim.city.grid import BUILDINGS
from roadsim.city.settings import MAX_TRIPS, Flow

_WALKS_PER_TRIP = 0.6
_HEAD_START_S = 90  # about as long as a trip
_HEAD_START_TRIPS = 300  # which take under a second to compute


def with_trips(city: City, busyness: float) -> City:
    """Unchanged if it is too small for any."""
    if not (per_hour := _per_hour(city, busyness)):
        return city
    head_start_s = min(_HEAD_START_S, _HEAD_START_TRIPS * 3600 / per_hour // 10 * 10)
    settings = replace(city.settings, flows=(Flow(per_hour),), head_start_s=head_start_s)
    return replace(city, settings=settings)


def walks_per_hour(city: City) -> float:
    return _per_hour(city, _WALKS_PER_TRIP)


def _per_hour(city: City, busyness: float) -> float:
    roads = np.count_nonzero(city.arms)
    if np.count_nonzero(np.isin(city.tiles, BUILDINGS)) < 2:
        return 0.0
    # Trips grow longer with the town, until people choose among places nearer to them.
    return min(float(f"{busyness * max(42 * roads ** (2 / 3), roads):.2g}"), MAX_TRIPS)

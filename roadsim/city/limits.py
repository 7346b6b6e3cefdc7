"""The speed limit of each street, in each direction."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from roadsim.city.settings import Settings, ZoneSetting
from roadsim.city.streets import Indices, Streets


def limits_of(streets: Streets, settings: Settings) -> NDArray[np.float32]:
    """By run. A direction's limit wins over its street's, and a zone's over both."""
    by_chain = np.full(len(streets), settings.speed_limit_mps, np.float32)
    for setting in sorted(settings.streets, key=lambda each: each.heading is not None):
        if setting.limit_mps:
            by_chain[streets.chains_at(setting.tile, setting.heading)] = setting.limit_mps
    for zone in settings.zones:
        by_chain[streets.chain[runs_in(streets, zone)]] = zone.limit_mps
    return by_chain[streets.chain]


def runs_in(streets: Streets, zone: ZoneSetting) -> Indices:
    """Those that have a tile in its box, other than a junction's."""
    is_inside = np.ones(len(streets), np.bool_)
    step = np.where(streets.way & 1, streets.width, 1) * np.where(streets.way & 2, -1, 1)
    first = streets.start + step * streets.ends_at_junction[streets.reverse]
    last = streets.end - step * streets.ends_at_junction
    ends = (np.divmod(cells, streets.width)[::-1] for cells in (first, last))
    for one, other, *bounds in zip(*ends, *zone.corners, strict=True):
        is_inside &= np.minimum(one, other) <= max(bounds)
        is_inside &= np.maximum(one, other) >= min(bounds)
    return np.flatnonzero(is_inside & ~streets.is_link)

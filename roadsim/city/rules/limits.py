"""The speed limit of each street, in each direction."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from roadsim.city.settings import Settings, StreetSetting, ZoneSetting
from roadsim.city.streets import Indices, Streets


def limits_of(streets: Streets, settings: Settings) -> NDArray[np.float32]:
    """By run. A zone wins over a street's own limit, and a line that uses a name over both.

    Among equals, the one about less wins: a direction over its street, or the smaller zone.
    """
    by_chain = np.full(len(streets), settings.speed_limit_mps, np.float32)
    lines: list[StreetSetting | ZoneSetting] = [*settings.zones]
    lines += (each for each in settings.streets if each.limit_mps)
    for setting in sorted(lines, key=_rank):
        if isinstance(setting, ZoneSetting):
            by_chain[streets.chain[runs_in(streets, setting)]] = setting.limit_mps
        else:
            by_chain[streets.chains_at(setting.tile, setting.heading)] = setting.limit_mps
    return by_chain[streets.chain]


def _rank(setting: StreetSetting | ZoneSetting) -> tuple[float, ...]:
    if isinstance(setting, ZoneSetting):
        return 1, *setting.rank
    if setting.named:
        return 2, bool(setting.named.at), setting.heading is not None
    return 0, setting.heading is not None


def runs_in(streets: Streets, zone: ZoneSetting) -> Indices:
    """Those that have a tile in its box, other than a junction's."""
    (west, east), (north, south) = map(sorted, zip(*zone.corners, strict=True))
    left, top, right, bottom = streets.boxes
    is_inside = (left <= east) & (right >= west) & (top <= south) & (bottom >= north)
    return np.flatnonzero(is_inside & ~streets.is_link)

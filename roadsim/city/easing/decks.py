"""Where the two roads of each flyover cross, taken as straight strips a tile wide."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from roadsim.city.easing.alignment import Alignment, Points
from roadsim.city.easing.polygons import cross
from roadsim.city.grid import ACROSS, HALF_TILE_M
from roadsim.city.streets import Flags, Grid, Indices


class Decks(NamedTuple):
    cells: Indices  # ascending
    middles: Points
    upper: Points  # the facing of each road there, to the east or the south as it is typed
    lower: Points

    def cover(self, points: Points, lead_m: float = 0.0) -> Flags:
        """Which points are on a deck, or on the lower road within so much of one."""
        away = points[:, None] - self.middles
        is_on = abs(cross(self.upper, away)) <= HALF_TILE_M + lead_m
        return np.asarray((is_on & (abs(cross(self.lower, away)) <= HALF_TILE_M)).any(axis=1))


def decks_of(upper_arms: Grid, alignment: Alignment) -> Decks:
    cells = np.flatnonzero(upper_arms)
    middles, ports, _ = alignment.skeletons(cells)
    chords = ports[:, :2] - ports[:, 2:]
    facings = chords / abs(chords)
    upper, lower = np.where(upper_arms.flat[cells][:, None] == ACROSS, facings, facings[:, ::-1]).T
    return Decks(cells, middles, upper, lower)

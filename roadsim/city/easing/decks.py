"""Where the two roads of each flyover cross, taken as straight strips a tile wide."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from roadsim.city.easing.alignment import Alignment, Points
from roadsim.city.grid import ACROSS
from roadsim.city.streets import Grid, Indices


class Decks(NamedTuple):
    cells: Indices  # ascending
    middles: Points
    upper: Points  # the facing of each road there, to the east or the south as it is typed
    lower: Points


def decks_of(upper_arms: Grid, alignment: Alignment) -> Decks:
    cells = np.flatnonzero(upper_arms)
    middles, ports, _ = alignment.skeletons(cells)
    chords = ports[:, :2] - ports[:, 2:]
    facings = chords / abs(chords)
    upper, lower = np.where(upper_arms.flat[cells][:, None] == ACROSS, facings, facings[:, ::-1]).T
    return Decks(cells, middles, upper, lower)

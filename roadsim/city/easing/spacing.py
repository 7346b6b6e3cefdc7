"""Which eased tiles have come too near another road."""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.city.cells import arm_bits, steps_on
from roadsim.city.easing.alignment import Skeletons, centers_of, roads_around, typed_skeletons
from roadsim.city.streets import Flags, Grid, Indices

APART_M: Final = 10.0  # between the center lines of two roads, whose sidewalks may be one
LOOPS_APART_M: Final = 11.2  # between two dead ends, in both of which a truck may be turning


class Spacing:
    """For a set of loose cells. Tiles within two steps along the roads are meant to be near."""

    def __init__(self, arms: Grid, loose: Indices) -> None:
        which, others = roads_around(arms, centers_of(loose, arms.shape[1]))
        self._cells = np.unique(others)
        steps = steps_on(arms.shape[1]) * arm_bits(arms.flat[self._cells])
        linked = np.column_stack([self._cells, self._cells[:, None] + steps])
        ones, others = (np.searchsorted(self._cells, cells) for cells in (loose[which], others))
        are_near = np.zeros(len(ones), np.bool_)
        for step in linked[ones].T:
            are_near |= (step[:, None] == linked[others]).any(axis=1)
        self._ones, self._others = ones[~are_near], others[~are_near]
        self._is_dead_end = np.bitwise_count(arms.flat[self._cells]) == 1
        self._typed = typed_skeletons(arms, self._cells)

    def is_crowded(self, cells: Indices, eased: Skeletons) -> Flags:
        """For these cells, which lie so. All others are as they are typed."""
        rows, (middles, ports, facings) = np.searchsorted(self._cells, cells), self._typed
        middles, ports = middles.copy(), ports.copy()
        middles[rows], ports[rows] = eased.middles, eased.ports
        reach_m = abs(ports - middles[:, None]).max(axis=1)
        away_m = abs(middles[self._ones] - middles[self._others])
        may_clash = away_m < APART_M + np.maximum(reach_m[self._ones], reach_m[self._others])
        ones, others = self._ones[may_clash], self._others[may_clash]
        one, other = (Skeletons(middles[n], ports[n], facings[n]) for n in (ones, others))
        clash = np.minimum(one.away_m(other.middles), other.away_m(one.middles)) < APART_M
        are_loops = self._is_dead_end[ones] & self._is_dead_end[others]
        clash |= are_loops & (away_m[may_clash] < LOOPS_APART_M)
        return np.isin(rows, ones[clash])

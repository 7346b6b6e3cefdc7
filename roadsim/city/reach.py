"""Where one-way and closed streets leave no way back.

The roads fall into *districts*, within each of which a car can get from anywhere to anywhere.
Cars with nowhere to go make for the largest district that they can reach, and stay in it.
"""

from __future__ import annotations

from graphlib import TopologicalSorter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.city.joining import merge, strong_components
from roadsim.city.streets import Flags, Streets


class Reach(NamedTuple):
    """By run."""

    has_way_back: Flags  # from its end to its start
    is_home: Flags  # it lies in a district where wandering cars stay
    leads_home: Flags  # they may take it
    is_trap: Flags  # every way on from it comes to an end
    district: NDArray[np.int32]  # that it starts in


def reach_of(streets: Streets, is_open: Flags, is_ring: Flags) -> Reach:
    """`is_open` says which runs a car may enter. A roundabout alone is nowhere to stay."""
    corners, corner = np.unique(streets.start, return_inverse=True)
    two_way = is_open & is_open[streets.reverse]
    # Two-way streets are merged first, which leaves a small graph of the others.
    start = merge(len(corners), corner[two_way], corner[streets.reverse][two_way])[corner]
    end = start[streets.reverse]
    apart = is_open & (start != end)
    district = strong_components(len(corners), start[apart], end[apart])
    start, end = district[start], district[end]
    has_way_back = is_open & (start == end)
    sizes = np.bincount(start, streets.moves * (has_way_back & ~is_ring), len(corners))

    onward: dict[int, list[int]] = {}
    for here, there in np.stack([start, end], 1)[is_open & ~has_way_back].tolist():
        onward.setdefault(here, []).append(there)
    goal = np.arange(len(corners))
    for here in TopologicalSorter(onward).static_order():
        goal[here] = max([here, *goal[onward.get(here, [])]], key=sizes.__getitem__)
    is_trap = sizes[goal[end]] == 0
    return Reach(
        has_way_back,
        is_home=has_way_back & (goal[start] == start),
        leads_home=is_open & (goal[start] == goal[end]) & ~is_trap,
        is_trap=is_trap,
        district=start,
    )

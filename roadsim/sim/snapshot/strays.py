"""Cars that an edit leaves off their lines: it moved the road, or cut short a pass."""

from __future__ import annotations

from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.sim.state.car import INNER_OFFSET_M, MOST_SKEW, OUTER_OFFSET_M
from roadsim.sim.state.kinds import TRAITS
from roadsim.sim.state.traffic import Traffic
from roadsim.sim.vehicles import Activity

CLEAR_M: Final = 9.0  # between the centers of two cars that have stopped for each other


def slow_for_strays(traffic: Traffic, may_stray: NDArray[np.bool_]) -> None:
    """Nobody could have braked for that, so they and those near them are slow enough at once.

    `may_stray` marks the cars that have had to find their lanes again from their poses.
    """
    places, bodies = traffic.places, traffic.bodies
    is_off = (places["offset_m"] < INNER_OFFSET_M) | (places["offset_m"] > OUTER_OFFSET_M)
    is_off |= abs(places["skew"]) > MOST_SKEW
    is_driven = TRAITS["activity"][traffic.maneuvers["kind"]] != Activity.WRECKED
    is_off &= may_stray & is_driven & ~TRAITS["at_curb"][traffic.maneuvers["kind"]]
    if not is_off.any():
        return
    from scipy.spatial import KDTree

    points = np.column_stack([bodies["x"], bodies["y"]])
    room_m = np.maximum(KDTree(points[is_off]).query(points)[0] - CLEAR_M, 0)
    most_mps = np.where(is_driven, np.sqrt(2 * traffic.drivers["braking_mps2"] * room_m), np.inf)
    for name in ("speed", "forward_mps"):
        bodies[name] = np.minimum(bodies[name], most_mps)

"""Where traffic waits to enter a junction, for the paint, the lights and the signs."""

from __future__ import annotations

import numpy as np

from roadsim.city.city import City
from roadsim.city.easing.alignment import Points
from roadsim.city.lanes.strips import MOST_LANES, SET_BACK_M, Row
from roadsim.city.streets import Indices


def ports_of(city: City, cells: Indices, arms: Indices | int) -> tuple[Points, Points]:
    """Where these arms meet their streets, and the facings out along those."""
    _, ports, facings = city.alignment.skeletons(cells)
    return ports[np.arange(len(cells)), arms], facings[np.arange(len(cells)), arms]


def set_back_m(row: Row) -> float:
    """How much farther back than usual the stop line is, on an arm with these lanes."""
    return SET_BACK_M * (len(row) == MOST_LANES)

"""Where a driver may go on to from each run."""

from __future__ import annotations

import numpy as np

from roadsim.city.city import City
from roadsim.city.grid import Form, Turn
from roadsim.city.streets import Indices, Streets


def legal_turns(city: City, runs: Streets) -> tuple[Indices, Indices, Indices]:
    """Each legal pair of runs, and whether it turns back where a road leads on."""
    y, x = np.divmod(runs.end, city.width)
    allowed = np.where(city.forms[y, x] == Form.FLYOVER, 1 << Turn.STRAIGHT, 15)
    for (tile, way), turns in city.sections.allowed_turns.items():
        allowed[runs.run_into(tile, way)] = turns
    turning_places = [y * city.width + x for x, y in city.barriers.turning_places]
    is_blind = (np.bitwise_count(city.arms[y, x]) == 1) | np.isin(runs.end, turning_places)
    allowed[~(is_blind | runs.ends_at_junction)] &= ~(1 << Turn.BACK)
    ways = (runs.way[:, None] + np.arange(4)) & 3
    before, turn = np.nonzero(allowed[:, None] >> np.arange(4) & city.arms[y, x, None] >> ways & 1)
    after = runs.runs_at(x[before], y[before], ways[before, turn])
    return before, after, (turn == Turn.BACK) & ~is_blind[before]

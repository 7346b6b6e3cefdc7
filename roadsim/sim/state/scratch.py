"""What the searches note for themselves. None of it needs to be saved."""

from __future__ import annotations

from typing import Annotated, Final

import numpy as np

from roadsim.compiled.records import Exact, Flag, Real, Sign, Table, Whole

LANDMARKS: Final = 8


class Bearings:
    from_s: Annotated[Table, (np.float32, LANDMARKS)]  # each landmark to a street's end


class SearchNode:
    """Of a street, by the search for a way."""

    cost_s: Real  # at its end
    search: Whole  # the numbers of the last search that has reached it,
    habit: Whole  # of the last whose driver meant to take it anyway,
    door: Whole  # and of the last whose door is on it
    before: Whole  # the street that leads here
    is_done: Flag


class ShuntNode:
    """A pose that the search for a shunt has reached."""

    x: Exact
    y: Exact
    cos: Exact
    sin: Exact
    gap_m: Real
    parent: Whole
    next: Whole  # of the same cost
    turned: Whole  # steps of heading
    gear: Sign
    lock: Sign

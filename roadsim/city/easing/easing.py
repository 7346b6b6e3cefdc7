"""Easing all of a city's roads, as far as they leave each other room.

Each road is first given all the slack that it may have. Wherever that leads to a fault, such as
two roads too close together or a junction too sharp to turn in, the tiles there are *strained*:
they get less slack, and in the end are held to the shape of their characters, which always fits.
"""

from __future__ import annotations

from itertools import count
from typing import Final

import numpy as np

from roadsim.city.easing.alignment import Alignment, as_typed
from roadsim.city.easing.draft import Draft
from roadsim.city.easing.roads import visits_of
from roadsim.city.streets import Flags, Grid

SLACKS_M: Final = np.array([7.5, 5.5, 3.2])  # by strain. With any more, a tile is held
PATIENT_ROUNDS: Final = 16  # after which a fault holds ever more of its road at once


def ease(
    arms: Grid, ways: Grid, is_diagonal: Flags, is_flyover: Flags, is_fixed: Flags
) -> Alignment:
    """`ways` are the arms by which traffic leaves each tile."""
    visits = visits_of(arms, is_diagonal, is_fixed)
    strains = np.zeros(len(visits.cells))
    for tried in count():
        is_held = np.isin(visits.cells, visits.cells[strains >= len(SLACKS_M)])
        if is_held.all():
            break
        slack_m = SLACKS_M[strains[~is_held].astype(int)]
        draft = Draft(arms, ways, is_flyover, visits.without(is_held), slack_m)
        if not (blame := draft.blame()).any():
            return draft.alignment()
        if tried >= PATIENT_ROUNDS:
            reach = 2 ** (tried - PATIENT_ROUNDS)
            total, at = np.append(0, np.cumsum(blame)), np.arange(len(blame))
            near = total.take(at + reach + 1, mode="clip") - total.take(at - reach, mode="clip")
            blame = len(SLACKS_M) * (near > 0)
        strains[~is_held] += blame
    return as_typed(arms)

"""Easing all of a city's roads, as far as they leave each other room.

Each road is first given all the slack that it may have. Wherever that leads to a fault, such as
two roads too close together or a junction too sharp to turn in, the tiles there are *strained*:
they get less slack, and in the end are held to the shape of their characters, which always fits.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from typing import Final

import numpy as np

from roadsim.city.easing.alignment import Alignment, as_typed
from roadsim.city.easing.draft import Draft
from roadsim.city.easing.roads import visits_of
from roadsim.city.easing.spacing import Spacing
from roadsim.city.streets import Flags, Grid

SLACKS_M: Final = np.array([7.5, 5.5, 3.2, 1.5])  # by strain. With any more, a tile is held
FRESH_TILES: Final = 3
PATIENT_ROUNDS: Final = 12  # after which a fault holds ever more of its road at once


@dataclass(frozen=True, eq=False)
class TypedRoads:
    """All that easing depends on."""

    arms: Grid
    ways: Grid  # the arms by which traffic leaves each tile
    is_diagonal: Flags
    is_flyover: Flags
    is_fixed: Flags

    def __eq__(self, other: object) -> bool:
        return all(np.array_equal(grid, getattr(other, name)) for name, grid in vars(self).items())

    def __hash__(self) -> int:
        return hash(self.arms.shape)


@lru_cache(maxsize=2)  # since most edits leave the roads alone
def ease(roads: TypedRoads) -> Alignment:
    arms, visits = roads.arms, visits_of(roads.arms, roads.is_diagonal, roads.is_fixed)
    spacing, strains = Spacing(arms, np.unique(visits.cells)), np.zeros(len(visits.cells))
    is_held = np.zeros(len(strains), np.bool_)
    for tried in count():
        if is_held.all():
            break
        slack_m = SLACKS_M[strains[~is_held].astype(int)]
        draft = Draft(arms, roads.ways, roads.is_flyover, visits.without(is_held), slack_m)
        blame = np.zeros(len(strains))
        blame[~is_held] = draft.blame(spacing)
        if not blame.any():
            return draft.alignment()
        if tried >= PATIENT_ROUNDS:
            blame = np.where(_near(blame > 0, 2 ** (tried - PATIENT_ROUNDS) - 1), np.inf, 0)
        strains += blame
        is_new = np.isin(visits.cells, visits.cells[strains >= len(SLACKS_M)]) & ~is_held
        is_held |= is_new
        strains[_near(is_new, FRESH_TILES)] = 0  # the roads need their slack to get round it
    return as_typed(arms)


def _near(chosen: Flags, reach: int) -> Flags:
    total, at = np.append(0, np.cumsum(chosen)), np.arange(len(chosen))
    return np.asarray(total.take(at + reach + 1, mode="clip") > total.take(at - reach, mode="clip"))

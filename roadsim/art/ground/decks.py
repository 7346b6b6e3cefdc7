"""Where the decks of flyovers hide and shade what is beneath them."""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.city.city import City
from roadsim.city.easing.alignment import Points, Reals, roads_around
from roadsim.city.streets import Indices

_SHADOWS_FALL: Final = 1 + 0.9j  # not quite south east, so that a diagonal has a shady side too
_STRIPS: Final = 2  # for the two halves of an avenue
_NO_STRIP: Final = (0.0, 0.0, 1e3)


def shady_sides(facings: Points) -> Indices:
    """1 for the right of a road, and -1 for its left."""
    return np.where((_SHADOWS_FALL / facings).imag > 0, 1, -1)


def strips_near(city: City, points: Points) -> Reals:
    """The two decks nearest to each point, each as three numbers a, b and c.

    A place x, y meters from the point is ax + by + c to the shady side of that deck's center line.
    """
    strips, decks = np.tile(_NO_STRIP, (len(points), _STRIPS, 1)), city.decks
    which, cells = roads_around(city.upper_arms, points)
    rows = np.searchsorted(decks.cells, cells)
    away = points[which] - decks.middles[rows]
    order = np.lexsort((abs(away), which))
    which, away, upper = which[order], away[order], decks.upper[rows[order]]
    rank = np.arange(len(which)) - np.searchsorted(which, which)
    across = 1j * upper * shady_sides(upper)
    found = np.column_stack([across.real, across.imag, (away / across).real])
    strips[which[rank < _STRIPS], rank[rank < _STRIPS]] = found[rank < _STRIPS]
    return strips

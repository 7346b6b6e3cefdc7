"""The cheapest ways over the tiles near one real street.

A *state* is a tile that a way is about to enter, its heading, and what it did on the tile before.
That is enough to price bends: one with a straight or a step of a stair on either side becomes a
smooth diagonal, and any other is sharp. A cell is a tile's place in reading order.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from roadsim.city.grid import STEP_X, STEP_Y
from roadsim.compiled.jit import kernel
from roadsim.mapfile.osm.graph import Edge
from roadsim.mapfile.osm.shapes import pairs_of

Cells = NDArray[np.intp]
Costs = NDArray[np.float64]

HALF_WIDTH_TILES: Final = 3.4
_FAST_MPS: Final = 70 / 3.6

# Costs are in tiles of length.
# For a tile that is one away from the real street, and less for a fast road, which must not weave.
_STRAYING: Final = (0.28, 0.07)  # It grows as the square
_ASTRAY_TILES: Final = 1.7  # and steeply beyond this
_SLANTING: Final = 0.45  # for a bend where the real street lies along the grid, so corners stay
_EASE: Final = 0.9  # from a straight to a diagonal, or back
_SHARP: Final = 3.5
_BEND: Final = 0.707
# By what the tile before was (a junction, a straight, a left or a right bend) and what this one is.
_SHAPE_COSTS: Final = np.array(
    [
        [0.0, 1.0, _BEND + _SHARP, _BEND + _SHARP],
        [0.0, 1.0, _BEND + _EASE, _BEND + _EASE],
        [_SHARP, 1.0 + _EASE, _BEND + 2 * _SHARP, _BEND],
        [_SHARP, 1.0 + _EASE, _BEND, _BEND + 2 * _SHARP],
    ]
)
_SPAN = np.arange(-4, 5)
_NEARBY: Final = (_SPAN[:, None] + 1j * _SPAN).ravel()


class Corridor:
    def __init__(self, edge: Edge, width: int, height: int) -> None:
        along = np.linspace(0, edge.length, 2 + int(4 * edge.length))
        line = np.interp(along, edge.along, edge.line) - (0.5 + 0.5j)
        tiles = (np.round(line[::4, None]) + _NEARBY).ravel()
        # The outermost tiles stay free, so that no step wraps round to the next row.
        x, y = tiles.real.clip(1, width - 2), tiles.imag.clip(1, height - 2)
        cells = np.unique((y * width + x).astype(np.intp))
        away, nearest = KDTree(pairs_of(line)).query(np.column_stack(np.divmod(cells, width)[::-1]))
        is_inside = away <= HALF_WIDTH_TILES
        self.cells: Cells = cells[is_inside]
        away, bearings = away[is_inside], np.angle(np.gradient(line))[nearest[is_inside]]
        self._slanting = _SLANTING * np.maximum(np.cos(4 * bearings), 0)
        is_fast = (edge.road.limit_mps or 0) >= _FAST_MPS
        self._straying = _STRAYING[is_fast] * away**2 + 3 * np.maximum(away - _ASTRAY_TILES, 0) ** 2
        self._neighbors = self.places_of(self.cells[:, None] + steps_on(width))

    def places_of(self, cells: Cells) -> Cells:
        """Where these are among its own, with one place past the last for those that are not."""
        places = np.searchsorted(self.cells, cells)
        return np.where(self.cells.take(places, mode="clip") == cells, places, len(self.cells))

    def search(self, firsts: Cells, starting: Costs, tolls: Costs) -> Ways:
        """By site and arm: the place of the first tile, and the cost of starting there."""
        costs = np.full((len(self.cells) + 1, 4, 4), np.inf)
        costs[firsts, np.arange(4), 0] = starting
        costs[-1] = np.inf
        before = np.full(costs.size, -1)
        queue, is_queued = np.empty(costs.size, np.intp), np.zeros(costs.size, np.bool_)
        tolls = tolls + self._straying
        _relax(self._neighbors, tolls, self._slanting, costs.ravel(), before, queue, is_queued)
        return Ways(self.cells, costs, before)


@dataclass(frozen=True)
class Ways:
    cells: Cells
    costs: Costs  # by place, heading and what the tile before was
    before: Cells  # by state

    def arriving(self, lasts: Cells) -> Costs:
        """By site and arm: the cost of ending on a junction at these places."""
        return np.asarray((self.costs[lasts, np.arange(4) ^ 2] + _SHAPE_COSTS[:, 0]).min(axis=2))

    def trace(self, last: int, arm: int) -> tuple[Cells, int]:
        """The cells up to and with the last, and the heading that the way started in."""
        shape = int((self.costs[last, arm ^ 2] + _SHAPE_COSTS[:, 0]).argmin())
        states = [16 * last + 4 * (arm ^ 2) + shape]
        while (state := int(self.before[states[-1]])) >= 0:
            states.append(state)
        return self.cells[np.array(states[::-1]) >> 4], states[-1] >> 2 & 3


def steps_on(width: int) -> Cells:
    return np.array([x + width * y for x, y in zip(STEP_X, STEP_Y, strict=True)])


@kernel
def _relax(
    neighbors: Cells,
    tolls: Costs,
    bend_tolls: Costs,
    costs: Costs,
    before: Cells,
    queue: Cells,
    is_queued: NDArray[np.bool_],
) -> None:
    """Bellman, Ford and Moore's search, which suits a narrow corridor as well as Dijkstra's."""
    head = tail = 0
    for state in range(len(costs)):
        if costs[state] < np.inf:
            queue[tail], is_queued[state] = state, True
            tail += 1
    while head != tail:
        state = queue[head]
        head = head + 1 if head + 1 < len(queue) else 0
        is_queued[state] = False
        place, heading, last_shape = state >> 4, state >> 2 & 3, state & 3
        for shape in range(1, 4):
            way = (heading + (0, 0, 3, 1)[shape]) & 3
            onward = 16 * neighbors[place, way] + 4 * way + shape
            cost = costs[state] + tolls[place] + _SHAPE_COSTS[last_shape, shape]
            cost += bend_tolls[place] * (shape > 1)
            if neighbors[place, way] < len(tolls) and cost < costs[onward]:
                costs[onward], before[onward] = cost, state
                if not is_queued[onward]:
                    queue[tail], is_queued[onward] = onward, True
                    tail = tail + 1 if tail + 1 < len(queue) else 0

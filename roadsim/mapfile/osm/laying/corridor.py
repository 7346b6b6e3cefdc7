"""The cheapest ways over the tiles near one real street.

Easing draws its line past the points where a road crosses from tile to tile. So a way pays for how
far each of those is from the real street, and the cheapest is that street's even staircase.

A *state* is a tile that a way is about to enter, its heading, and what the way holds so far.
A cell is a tile's place in reading order.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from roadsim.city.cells import steps_on
from roadsim.city.easing.alignment import OUTWARD
from roadsim.city.easing.polygons import cross, dot
from roadsim.compiled.jit import kernel
from roadsim.mapfile.osm.data.box import Points
from roadsim.mapfile.osm.shapes import pairs_of

Cells = NDArray[np.intp]
Costs = NDArray[np.float64]

HALF_WIDTH_TILES: Final = 3.4
NOTHING, BENDS, A_STRAIGHT = range(3)  # that a way holds. An arrow needs a straight

# Costs are in tiles of length.
_STRAYING: Final = 1.5  # for crossing a tile away from the real street. It grows as the square
_STRAYING_A_RANK: Final = 0.5  # more, so that the lesser road makes room
_KINKING: Final = 0.03  # times the square of the rank, for crossing where easing must swerve to
_KINK_TILES: Final = (0.5, 0.7)  # from the street: where that begins, and where it is sure
_BEND: Final = 0.05
_SLANTING: Final = 1.5  # for a bend where the real street lies along the grid
_ALONG_GRID: Final = 0.12  # radians
_SPAN = np.arange(-4, 5)
_NEARBY: Final = (_SPAN[:, None] + 1j * _SPAN).ravel()


class Corridor:
    def __init__(self, aim: Points, rank: int, width: int, height: int) -> None:
        """`aim` is the street's line, with four points to a tile."""
        line = aim - (0.5 + 0.5j)
        tiles = (np.round(line[::4, None]) + _NEARBY).ravel()
        # The outermost tiles stay free, so that no step wraps round to the next row.
        x, y = tiles.real.clip(1, width - 2), tiles.imag.clip(1, height - 2)
        cells = np.unique((y * width + x).astype(np.intp))
        centers = np.column_stack(np.divmod(cells, width)[::-1])
        away, nearest = KDTree(pairs_of(line)).query(centers)
        is_inside = away <= HALF_WIDTH_TILES
        self.cells: Cells = cells[is_inside]
        self._neighbors = self.places_of(self.cells[:, None] + steps_on(width))

        nearest = nearest[is_inside]
        bearings = np.angle(np.gradient(line))[nearest]
        off_grid = np.angle(np.exp(4j * bearings)) / 4
        self._bending = _BEND + _SLANTING * np.exp(-((off_grid / _ALONG_GRID) ** 2))
        offsets = (centers[is_inside] @ (1, 1j) - line[nearest])[:, None]
        facings = np.exp(1j * bearings)[:, None]
        aside = cross(facings, offsets - OUTWARD / 2)
        weight = _STRAYING + _STRAYING_A_RANK * rank
        straying = weight * (aside**2 + dot(facings, offsets) ** 2)
        is_slanting = abs(off_grid[:, None]) > _ALONG_GRID
        straying += is_slanting * np.interp(abs(aside), _KINK_TILES, (0, _KINKING * rank**2))
        self._entering = np.vstack([1 + straying, np.full(4, np.inf)])  # by place and heading

    def places_of(self, cells: Cells) -> Cells:
        """Where these are among its own, with one place past the last for those that are not."""
        places = np.searchsorted(self.cells, cells)
        return np.where(self.cells.take(places, mode="clip") == cells, places, len(self.cells))

    def search(self, firsts: Cells, starting: Costs, tolls: Costs, ending: Costs) -> Ways:
        """`firsts` and `starting` are by site and arm: the first tile's place, and the cost so far.

        `tolls` are by place, and `ending` is by what a way holds.
        """
        costs, arms = np.full((len(self.cells) + 1, 4, 4), np.inf), np.arange(4)
        costs[firsts, arms, NOTHING] = starting + self._entering[firsts, arms]
        before = np.full(costs.size, -1)
        queue, is_queued = np.empty(costs.size, np.intp), np.zeros(costs.size, np.bool_)
        prices = self._entering, tolls, self._bending
        _relax(self._neighbors, *prices, costs.ravel(), before, queue, is_queued)
        return Ways(self.cells, costs[..., : len(ending)] + ending, before)


@dataclass(frozen=True)
class Ways:
    cells: Cells
    costs: Costs  # of ending there, by place, heading and what the way holds
    before: Cells  # by state

    def arriving(self, lasts: Cells) -> Costs:
        """By site and arm: the cost of ending on a junction at these places."""
        return np.asarray(self.costs[lasts, np.arange(4) ^ 2].min(axis=2))

    def trace(self, last: int, arm: int) -> tuple[Cells, int]:
        """The cells up to and with the last, and the heading that the way started in."""
        states = [16 * last + 4 * (arm ^ 2) + int(self.costs[last, arm ^ 2].argmin())]
        while (state := int(self.before[states[-1]])) >= 0:
            states.append(state)
        return self.cells[np.array(states[::-1]) >> 4], states[-1] >> 2 & 3


@kernel
def _relax(
    neighbors: Cells,
    entering: Costs,
    tolls: Costs,
    bending: Costs,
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
        place, heading, holds = state >> 4, state >> 2 & 3, state & 3
        for turn in (0, 1, 3):
            way = (heading + turn) & 3
            beyond = neighbors[place, way]
            onward = 16 * beyond + 4 * way + max(holds, BENDS if turn else A_STRAIGHT)
            cost = costs[state] + tolls[place] + bending[place] * (turn > 0) + entering[beyond, way]
            if cost < costs[onward]:
                costs[onward], before[onward] = cost, state
                if not is_queued[onward]:
                    queue[tail], is_queued[onward] = onward, True
                    tail = tail + 1 if tail + 1 < len(queue) else 0

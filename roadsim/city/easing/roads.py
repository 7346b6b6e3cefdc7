"""Which tiles easing may move, in the order in which their roads pass them.

A road goes through bends, and straight on through junctions and flyovers, which are its *nodes*.
So a node is *visited* twice, once by each road. Every visit has two arms: where a road ends, the
second is the one that would lead straight on.
"""

from __future__ import annotations

from itertools import groupby
from typing import Final, NamedTuple

import numpy as np

from roadsim.city.cells import arm_bits, steps_on
from roadsim.city.grid import ACROSS, UPRIGHT
from roadsim.city.streets import Flags, Grid, Indices

LEAD_TILES: Final = 24  # along a road from a diagonal, beyond which it keeps to its characters
SIDE_TILES: Final = 3  # of a side street, which make up for a junction that has moved along it


class Visits(NamedTuple):
    cells: Indices
    entries: Indices  # arms
    exits: Indices
    is_first: Flags  # of its road

    def without(self, is_held: Flags) -> Visits:
        """A road is cut in two at a visit that is left out."""
        is_first = self.is_first | np.roll(is_held, 1)
        kept = ~is_held
        return Visits(self.cells[kept], self.entries[kept], self.exits[kept], is_first[kept])

    def beside(self, values: np.ndarray) -> np.ndarray:
        """For each, the greater of the values before and after it on its road."""
        goes_on = ~self.is_first
        return np.asarray(np.maximum(np.roll(values, 1) * goes_on, np.roll(values * goes_on, -1)))


def visits_of(arms: Grid, is_diagonal: Flags, is_fixed: Flags) -> Visits:
    """Round the diagonals, as far as the tiles that are fixed."""
    cells = _loose_cells(arms, is_diagonal, is_fixed)
    own = arms.flat[cells].astype(np.intp)
    is_node = np.bitwise_count(own) > 2
    pairs = np.where(is_diagonal.flat[cells], own, np.where(own & ACROSS, ACROSS, UPRIGHT))
    cells, pairs = np.append(cells, cells[is_node]), np.append(pairs, [UPRIGHT] * is_node.sum())
    # A visit's ends are numbered twice its row, and one more.
    arm = np.nonzero(arm_bits(pairs.astype(np.intp)))[1]
    cell = np.repeat(cells, 2)
    names, facing = 4 * cell + arm, 4 * (cell + steps_on(arms.shape[1])[arm]) + (arm ^ 2)
    order = np.argsort(names)
    partners = order[np.searchsorted(names[order], facing).clip(max=len(names) - 1)]
    partners[(names[partners] != facing) | (arms.flat[cell] >> arm & 1 == 0)] = -1

    roads, cuts = _walk(partners.tolist(), (arm[::2] ^ arm[1::2] == 2).tolist())
    ends = np.array([end for road in roads for end in road])
    is_first = np.isin(ends, [road[0] for road in roads])
    visits = Visits(cell[ends], arm[ends], arm[ends ^ 1], is_first)
    return visits.without(np.isin(visits.cells, cell[cuts]))


def _loose_cells(arms: Grid, is_diagonal: Flags, is_fixed: Flags) -> Indices:
    def beyond(cells: Indices, stops: Flags, tiles: int) -> list[Indices]:
        rows, ways = np.nonzero(arm_bits(arms.flat[cells]))
        found, cells = [], cells[rows]
        for _ in range(tiles):
            cells = cells + steps_on(arms.shape[1])[ways]
            is_open = ~stops.flat[cells]
            found.append(cells[is_open])
            is_open &= arms.flat[cells] >> ways & 1 == 1
            cells, ways = cells[is_open], ways[is_open]
        return found

    diagonals, is_node = np.flatnonzero(is_diagonal), np.bitwise_count(arms) > 2
    stops = is_diagonal | is_fixed
    loose = np.concatenate([diagonals, *beyond(diagonals, stops, LEAD_TILES)])
    sides = beyond(loose[is_node.flat[loose]], stops | is_node, SIDE_TILES)
    return np.unique(np.concatenate([loose, *sides]))


def _walk(partners: list[int], is_straight: list[bool]) -> tuple[list[list[int]], list[int]]:
    """The ends by which each road enters its visits, and one at which to cut each loop."""
    roads, cuts, is_done = [], [], [False] * len(is_straight)
    loose_ends = [end for end, partner in enumerate(partners) if partner < 0]
    for end in (*loose_ends, *range(0, len(partners), 2)):
        road = []
        while end >= 0 and not is_done[end >> 1]:
            road.append(end)
            is_done[end >> 1], end = True, partners[end ^ 1]
        if road and end >= 0:
            runs = [list(run) for _, run in groupby(road, lambda end: is_straight[end >> 1])]
            longest = max(runs, key=lambda run: len(run) * is_straight[run[0] >> 1])
            at = road.index(longest[len(longest) // 2])
            road = road[at:] + road[:at]
            cuts.append(road[0])
        roads += [road] * bool(road)
    return roads, cuts

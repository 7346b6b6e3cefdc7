"""Which tiles make up each street, found for the whole map at once.

A street runs from junction to junction, through bends, diagonals and flyovers. It is a chain of
straight *runs*. Each is listed once for either direction, so that `run ^ 1` is its reverse.
A cell is a tile's place in reading order.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from roadsim.city.grid import ACROSS, EAST, SOUTH, UPRIGHT, Form, Tile
from roadsim.city.joining import merge

Grid = NDArray[np.uint8]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]


class Streets:
    def __init__(self, arms: Grid, forms: Grid, stops: Iterable[Tile] = ()) -> None:
        """A run also ends at each of the `stops`, though its street goes on."""
        self._arms, self.width = arms, arms.shape[1]
        is_passed = (forms == Form.FLYOVER) | (arms == ACROSS) | (arms == UPRIGHT)
        stop_cells = [y * self.width + x for x, y in stops]
        is_passed.flat[stop_cells] = False
        ends = arms * ~is_passed
        # By axis, the first and last tile of each run, counted along that axis's rows or columns.
        self._ends = _run_ends(ends, EAST), _run_ends(ends.T, SOUTH)
        (west, east), (north, south) = self._ends
        self._across = len(west)
        firsts, lasts = np.append(west, self._turned(north)), np.append(east, self._turned(south))

        # By run.
        self.start: Indices = np.stack([firsts, lasts], 1).ravel()
        self.end: Indices = np.stack([lasts, firsts], 1).ravel()
        self.moves: Indices = np.repeat(np.append(east - west, south - north), 2)
        self.reverse: Indices = np.arange(len(self.start)) ^ 1
        self.way: Indices = 2 * (~self.reverse & 1) + (self.reverse >= 2 * self._across)
        arm_counts = np.bitwise_count(arms.ravel()[self.end])
        self.ends_at_junction: Flags = arm_counts > 2
        self.ends_at_stop: Flags = np.isin(self.end, stop_cells)
        at_bends = np.flatnonzero(arm_counts == 2)
        pairs = at_bends[np.argsort(self.end[at_bends], kind="stable")].reshape(-1, 2)
        # The same number for all runs that a car drives one after the other along a street.
        self.chain = merge(len(self.start), pairs.ravel(), pairs[:, ::-1].ravel() ^ 1)
        self.street = np.minimum(self.chain, self.chain[self.reverse])

    def __len__(self) -> int:
        """The number of runs. Every chain's and every street's number is below it."""
        return len(self.start)

    @cached_property
    def boxes(self) -> NDArray[np.int16]:
        """The left, top, right and bottom of each run's tiles, without a junction's."""
        step = np.where(self.way & 1, self.width, 1) * np.where(self.way & 2, -1, 1)
        first = self.start + step * self.ends_at_junction[self.reverse]
        ends = np.sort([first, self.end - step * self.ends_at_junction], axis=0)
        (top, bottom), (left, right) = np.divmod(ends, self.width)
        return np.array([left, top, right, bottom], np.int16)

    @cached_property
    def is_link(self) -> Flags:
        """Which runs only join two junctions that touch."""
        return np.asarray(
            (self.moves == 1) & self.ends_at_junction & self.ends_at_junction[self.reverse]
        )

    @property
    def goes_on(self) -> Flags:
        """By even run but the last: whether the next one continues its line across a junction."""
        way = self.way[::2]
        return np.asarray((self.end[:-2:2] == self.start[2::2]) & (way[:-1] == way[1:]))

    def runs_at(self, x: ArrayLike, y: ArrayLike, way: ArrayLike) -> Indices:
        """The runs that lead through these tiles in these directions. At a junction, out of it."""
        (height, width), way = self._arms.shape, np.asarray(way, np.intp)
        x, y = np.asarray(x, np.intp), np.asarray(y, np.intp)
        backward = way >> 1
        ahead = backward * (self._arms[y, x] >> way & 1)
        across = np.searchsorted(self._ends[0][0], y * width + x - ahead, "right")
        upright = np.searchsorted(self._ends[1][0], x * height + y - ahead, "right")
        return np.asarray(2 * (np.where(way & 1, self._across + upright, across) - 1) + backward)

    def run_at(self, tile: Tile, way: int) -> int:
        """The same for one tile, in a tenth of the time."""
        (x, y), (height, width), backward = tile, self._arms.shape, way >> 1
        place = x * height + y if way & 1 else y * width + x
        ahead = backward * (self._arms.item(y, x) >> way & 1)
        nth = int(self._ends[way & 1][0].searchsorted(place - ahead, "right")) - 1
        return 2 * (nth + self._across * (way & 1)) + backward

    def run_into(self, tile: Tile, heading: int) -> int:
        return self.run_at(tile, heading ^ 2) ^ 1

    def street_at(self, tile: Tile) -> int:
        """Of a road tile that is no junction. On a flyover, the east-west one."""
        way = EAST if self._arms.item(tile[::-1]) & ACROSS else SOUTH
        return int(self.street[self.run_at(tile, way)])

    def chains_at(self, tile: Tile, heading: int | None = None) -> Indices:
        """Of a street's tile: that whose traffic has this heading there, or with None both."""
        arms = self._arms.item(tile[::-1])
        outs = [self.run_at(tile, way) for way in range(4) if arms >> way & 1]
        runs = (run for out in outs for run in (out, out ^ 1))
        chains = {self.chain.item(run) for run in runs if heading in (None, self.way.item(run))}
        return np.array(sorted(chains), np.intp)

    def arms_along(self, chosen: Flags) -> Grid:
        """For each tile, the arms by which the chosen runs leave it."""
        arms = np.zeros_like(self._arms)
        for way in range(4):
            lines, (firsts, lasts) = arms.T if way & 1 else arms, self._ends[way & 1]
            own, edges = chosen[self.way == way], np.zeros(arms.size + 1, np.int8)
            edges[firsts[own] + (way >> 1)] = 1
            edges[lasts[own] + (way >> 1)] -= 1
            lines |= np.cumsum(edges[:-1], dtype=np.uint8).reshape(lines.shape) << way
        return arms

    def _turned(self, places: Indices) -> Indices:
        """The cells at these places, which are counted down the columns."""
        x, y = np.divmod(places, self._arms.shape[0])
        return np.asarray(y * self._arms.shape[1] + x)


def _run_ends(arms: Grid, way: int) -> tuple[Indices, Indices]:
    return np.flatnonzero(arms >> way & 1), np.flatnonzero(arms >> (way + 2) & 1)

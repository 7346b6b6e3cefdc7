"""The lines that a town is laid out on: main roads, and the side streets between them.

The main roads part the town into districts. Every third main road is an avenue, two tiles wide.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from roadsim.mapfile.generators.streets import Mask, Positions

_DISTRICT_PITCHES = (9, 10, 12, 13, 14, 16)
_BLOCK_PITCHES = (4, 4, 4, 5)  # the least leaves two tiles between a ring and the next junction
_AVENUE_EVERY = 3


@dataclass(frozen=True)
class Lines:
    """Across one axis."""

    tiles: Positions  # of each line. An avenue takes the next tile too
    mains: Positions  # which of the lines they are
    is_avenue: Mask  # by main road

    @classmethod
    def across(cls, length: int, center: int, rng: np.random.Generator) -> Lines:
        last = length - 2
        inner = 1 + np.cumsum(rng.choice(_DISTRICT_PITCHES, size=length))
        mains = np.array([1, *inner[inner <= last - min(_DISTRICT_PITCHES)], last])
        is_avenue = (np.arange(len(mains)) - np.abs(mains - center).argmin()) % _AVENUE_EVERY == 0
        is_avenue[[0, -1]] = False
        tiles: list[int] = []
        for main, first, end in zip(mains, mains + is_avenue, mains[1:], strict=False):
            pitch = int(rng.choice(_BLOCK_PITCHES))
            blocks, spare = divmod(int(end - first), pitch)
            widths = pitch + rng.multinomial(spare, [1 / max(blocks, 1)] * max(blocks, 1))
            tiles += [main, *(first + np.cumsum(widths[:-1]))]
        lines = np.array([*tiles, last], np.intp)
        return cls(lines, np.searchsorted(lines, mains), is_avenue)

    @property
    def main_tiles(self) -> Positions:
        return self.tiles[self.mains]

    @property
    def middles(self) -> Positions:
        """The tile in the middle of each district."""
        return (self.main_tiles[:-1] + self.main_tiles[1:]) // 2

    @property
    def is_main(self) -> Mask:
        return np.isin(np.arange(len(self.tiles)), self.mains)


@dataclass(frozen=True)
class Districts:
    """Masks of districts are by [row, column]."""

    columns: Lines
    rows: Lines
    shape: tuple[int, int]  # of the map

    @property
    def middles(self) -> tuple[Positions, ...]:
        """An index into the map."""
        return np.ix_(self.rows.middles, self.columns.middles)

    def touching(self, area: Mask) -> Mask:
        """Those with a tile of this area in them, or on the main roads round them."""
        ys, xs = self.rows.main_tiles, self.columns.main_tiles
        rows = np.logical_or.reduceat(area, ys, axis=0)[:-1] | area[ys[1:]]
        return np.asarray(np.logical_or.reduceat(rows, xs, axis=1)[:, :-1] | rows[:, xs[1:]])

    def area(self, chosen: Mask) -> Mask:
        """The tiles inside these districts."""
        inside = np.zeros(self.shape, np.bool_)
        ys, xs = self.rows.main_tiles, self.columns.main_tiles
        for row, column in np.argwhere(chosen):
            inside[ys[row] + 1 : ys[row + 1], xs[column] + 1 : xs[column + 1]] = True
        return inside

    def at_corners(self, chosen: Mask) -> Mask:
        """For each crossing of main roads, whether one of these districts lies beside it."""
        padded = np.pad(chosen, 1)
        return padded[:-1, :-1] | padded[:-1, 1:] | padded[1:, :-1] | padded[1:, 1:]

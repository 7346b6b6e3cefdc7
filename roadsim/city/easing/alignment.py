"""Where the roads really lie, on the tiles that easing has moved. A point is x + iy in meters.

A road keeps its tiles, in their order: each stands for a part of the line, within a tile of it.
A cell is a tile's place in reading order.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.city.cells import arm_bits
from roadsim.city.grid import HALF_TILE_M, TILE_M, Tile
from roadsim.city.streets import Grid, Indices

Points = NDArray[np.complex128]
Reals = NDArray[np.float64]

OUTWARD: Final = np.array([1, 1j, -1, -1j])  # by arm
REACH_TILES: Final = 2  # from a tile to any point of its road


class Arcs(NamedTuple):
    """Lines and arcs, one after the other along their roads."""

    start: Points
    facing: Points  # of length 1
    curvature: Reals  # positive to the right
    length_m: Reals
    station_m: Reals  # of its start. Along a road, each begins where the one before it ends

    def poses(self, rows: Indices, along_m: Reals) -> tuple[Points, Points]:
        """The points and the facings so far along these."""
        half_turn = self.curvature[rows] * along_m / 2
        chord = along_m * np.sinc(half_turn / np.pi) * np.exp(1j * half_turn)
        facing = self.facing[rows]
        return self.start[rows] + chord * facing, facing * np.exp(2j * half_turn)


class Skeletons(NamedTuple):
    """Of road tiles. A *port* is where an arm meets the next tile's."""

    middles: Points  # of a junction or a flyover, where its roads cross
    ports: Points  # by tile and arm. For an arm that is not there, the middle
    facings: Points  # likewise, out of the tile

    def away_m(self, points: Points) -> Reals:
        """From each point to its tile's road, taken as straight from the middle to each port."""
        arms, away = self.ports - self.middles[:, None], (points - self.middles)[:, None]
        shares = ((away * arms.conj()).real / (abs(arms) ** 2 + 1e-9)).clip(0, 1)
        return np.asarray(abs(away - shares * arms).min(axis=1))


@dataclass(frozen=True, eq=False)
class Alignment:
    """A row is an *eased* tile: one whose road is not where its character alone would have it.

    A street's tile has one *line*, numbered twice its row. A flyover has that for its east-west
    road, and the next for the other. A junction has none, and nor has a dead end, which is its
    usual self, turned and moved to fit its port.
    """

    arms: Grid  # of the whole city
    cells: Indices  # ascending
    eased: Skeletons
    parts: Arcs  # of all the lines
    first_part: Indices  # by line, and one more
    from_arm: Indices  # by line: the arm at which its first part starts

    def rows_of(self, cells: Indices) -> Indices:
        """-1 for those that are not eased."""
        rows = np.searchsorted(self.cells, cells)
        return np.where(np.append(self.cells, -1)[rows] == cells, rows, -1)

    def row_of(self, tile: Tile) -> int:
        cell = tile[1] * self.arms.shape[1] + tile[0]
        row = int(self.cells.searchsorted(cell))
        return row if row < len(self.cells) and self.cells[row] == cell else -1

    def line_on(self, tile: Tile, heading: int, is_flyover: bool) -> int:
        """On a flyover, that of the road with this heading. -1 if the tile is not eased."""
        row = self.row_of(tile)
        return 2 * row + (heading & is_flyover) if row >= 0 else -1

    def parts_of(self, line: int) -> slice:
        return slice(*self.first_part[line : line + 2]) if line >= 0 else slice(0)

    def skeletons(self, cells: Indices) -> Skeletons:
        """Of any road tiles, eased or not."""
        found, rows = typed_skeletons(self.arms, cells), self.rows_of(cells)
        for own, eased in zip(found, self.eased, strict=True):
            own[rows >= 0] = eased[rows[rows >= 0]]
        return found

    def nearest(self, points: Points) -> tuple[Indices, Reals]:
        """The cell whose road is nearest to each point, and how far its center line is.

        They are -1 and infinity where there is none within REACH_TILES.
        """
        which, cells = roads_around(self.arms, points)
        away_m = self.skeletons(cells).away_m(points[which])
        order = np.argsort(-away_m, kind="stable")
        nearest, least_m = np.full(len(points), -1), np.full(len(points), np.inf)
        nearest[which[order]], least_m[which[order]] = cells[order], away_m[order]
        return nearest, least_m


def as_typed(arms: Grid) -> Alignment:
    none, points = np.zeros(0, np.intp), np.zeros(0, np.complex128)
    parts = Arcs(points, points, points.real, points.real, points.real)
    return Alignment(arms, none, typed_skeletons(arms, none), parts, np.zeros(1, np.intp), none)


def centers_of(cells: Indices, width: int) -> Points:
    y, x = np.divmod(cells, width)
    return np.asarray((x + 1j * y + (0.5 + 0.5j)) * TILE_M)


def typed_skeletons(arms: Grid, cells: Indices) -> Skeletons:
    middles, has_arm = centers_of(cells, arms.shape[1]), arm_bits(arms.flat[cells])
    ports = middles[:, None] + HALF_TILE_M * OUTWARD * has_arm
    return Skeletons(middles, ports, np.tile(OUTWARD, (len(cells), 1)))


def roads_around(grid: NDArray[np.generic], points: Points) -> tuple[Indices, Indices]:
    """Pairs of a point's index and a cell within REACH_TILES of it that is set in the grid."""
    (height, width), steps = grid.shape, np.arange(-REACH_TILES, REACH_TILES + 1)
    x = (points.real // TILE_M).astype(np.intp)[:, None, None] + steps
    y = (points.imag // TILE_M).astype(np.intp)[:, None, None] + steps[:, None]
    cells = np.where((x >= 0) & (x < width) & (y >= 0) & (y < height), y * width + x, -1)
    is_set = (cells >= 0) & (grid.ravel()[cells] != 0)
    return np.nonzero(is_set)[0], cells[is_set]

"""What a planner makes of a town's two-way streets. None of it cuts any road off."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from roadsim.city.grid import (
    ACROSS,
    CROSSROADS,
    EAST,
    ISLAND,
    NORTH,
    SOUTH,
    STEP_X,
    STEP_Y,
    UPRIGHT,
    WEST,
    Form,
)
from roadsim.city.joining import road_networks
from roadsim.mapfile.generators.districts import Districts, Lines
from roadsim.mapfile.generators.streets import Mask, Positions, StreetGrid, Tiles
from roadsim.mapfile.syntax.drawing import RING

_LEAD_IN = 2  # straight tiles at each end of a diagonal, since an avenue may take one
_FEWEST_STEPS = 2  # of a diagonal


@dataclass(frozen=True)
class Roadworks:
    districts: Districts
    lattice: StreetGrid
    tiles: Tiles  # roads and islands on grass
    forms: Tiles

    def cut_diagonal(self, row: int, column: int, eastward: bool) -> None:
        """Through a district with no side streets, from its west or east side to its north."""
        rows, columns = self.districts.rows, self.districts.columns
        ys = rows.tiles[rows.mains[row] : rows.mains[row + 1] + 1]
        xs = columns.tiles[columns.mains[column] : columns.mains[column + 1] + 1]
        x, end_x = (xs[0], xs[-2]) if eastward else (xs[-1], xs[1])
        y, way = ys[-2], EAST if eastward else WEST
        steps = min(abs(end_x - x), y - ys[0]) - _LEAD_IN
        if steps < _FEWEST_STEPS:
            return
        moves = [way] * (abs(end_x - x) - steps + 1) + [NORTH, way] * (steps - 1)
        moves += [NORTH] * (y - ys[0] - steps + 1)
        for last, move in zip([way, *moves], moves, strict=False):
            self.tiles[y, x] |= 1 << move
            self.forms[y, x] = Form.PLAIN if move == last else Form.DIAGONAL
            x, y = x + STEP_X[move], y + STEP_Y[move]
            self.tiles[y, x] |= 1 << (move ^ 2)

    def make_one_way(self, inside: Mask) -> None:
        """The side streets of whole districts, this way and that. Each leads from main to main."""
        xs, ys = self.lattice.xs, self.lattice.ys
        for way, lines, along in (
            (EAST, self.districts.rows, xs),
            (SOUTH, self.districts.columns, ys),
        ):
            forms, area = (self.forms, inside) if way == EAST else (self.forms.T, inside.T)
            sides = np.ix_(lines.tiles[~lines.is_main], (along[:-1] + along[1:] + 1) // 2)
            arrows = Form.ARROW_EAST + way + 2 * (np.arange(len(sides[0])) % 2)[:, None]
            forms[sides] = np.where(area[sides], arrows, forms[sides])

    def widen_avenues(self) -> None:
        rows, columns = self.districts.rows, self.districts.columns
        for x in columns.main_tiles[columns.is_avenue]:
            _widen(self.tiles[:, x], self.tiles[:, x + 1], self.forms[:, x : x + 2], SOUTH, rows)
        for y in rows.main_tiles[rows.is_avenue]:
            _widen(self.tiles[y], self.tiles[y + 1], self.forms[y : y + 2].T, EAST, columns)

    def build_flyovers(self, wanted: Mask) -> None:
        """Carry main roads over east-west avenues, at those crossings that all can do without."""
        rows, columns = self.districts.rows, self.districts.columns
        row, column = np.nonzero(wanted & rows.is_avenue[:, None] & ~columns.is_avenue)
        y, x = rows.main_tiles[row], columns.main_tiles[column]
        fits = (self.tiles[y, x] == CROSSROADS) & (self.tiles[y + 1, x] == CROSSROADS)
        row, column, y, x = rows.mains[row[fits]], columns.mains[column[fits]], y[fits], x[fits]

        lattice = self.lattice
        rest = StreetGrid(lattice.xs, lattice.ys, lattice.east.copy(), lattice.south.copy())
        others = np.ones(lattice.arms().shape, np.bool_)
        others[row, column] = False
        rest.keep(others)
        networks = road_networks(rest.arms())
        largest = np.bincount(networks[networks > 0], minlength=1).argmax()
        beside = [networks[row + dy, column + dx] for dx, dy in zip(STEP_X, STEP_Y, strict=True)]
        is_spare = np.all(np.equal(beside, largest), axis=0) & (largest > 0)
        self.forms[y[is_spare], x[is_spare]] = Form.FLYOVER
        self.forms[y[is_spare] + 1, x[is_spare]] = Form.FLYOVER

    def build_roundabouts(self, wanted: Mask) -> None:
        y, x = self.districts.rows.main_tiles, self.districts.columns.main_tiles
        row, column = np.nonzero(wanted)
        y, x = y[row], x[column]
        for (dx, dy), mark in RING.items():
            ring, around = (y + dy, x + dx), UPRIGHT if dx else ACROSS
            outward = self.tiles[ring] & mark & ~np.uint8(around)
            self.tiles[ring] = mark & CROSSROADS if dx and dy else outward | around
        self.tiles[y, x] = ISLAND


def _widen(road: Tiles, beside: Tiles, forms: Tiles, way: int, crossing: Lines) -> None:
    """Make one line of road an avenue, with the line after it, between two-way main roads.

    Every street that meets it gets a gap in the median, so that it can be entered either way.
    """
    on, back, out = (np.uint8(1 << turn) for turn in (way, way ^ 2, way ^ 1))
    across = np.uint8(ACROSS if way == SOUTH else UPRIGHT)
    ends = crossing.main_tiles[~crossing.is_avenue]
    ends = ends[road[ends] & across == across]
    unbroken = np.cumsum(road & back == 0)[ends]
    for stretch in np.split(ends, np.flatnonzero(np.diff(unbroken)) + 1):
        if len(stretch) < 2:
            continue
        first, last = stretch[0], stretch[-1]
        beside[first:last] |= on
        beside[first + 1 : last + 1] |= back
        gaps: Positions = first + np.flatnonzero(road[first : last + 1] & across)
        road[gaps] |= out
        beside[gaps] |= across ^ out
        middles = ((gaps[:-1] + gaps[1:]) // 2)[np.diff(gaps) > 1]
        # Traffic keeps right: southward on the west side, and westward on the north side.
        forms[middles] = Form.ARROW_EAST + np.array(
            [SOUTH, NORTH] if way == SOUTH else [WEST, EAST]
        )

"""A grid as its author drew it: the arms that each road offers, before any are dropped."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Final

import numpy as np

from roadsim.city.grid import CROSSROADS, ISLAND, Form, Tile
from roadsim.city.joining import join_roads
from roadsim.city.streets import Grid, Indices
from roadsim.mapfile.syntax.diagonals import diagonal_arms, thin_diagonals
from roadsim.mapfile.syntax.legend import CODE_BITS, LOOSE, MARKS, UNKNOWN

# From an island to each tile of its ring, with that tile's mark.
RING: Final = {
    (dx, dy): MARKS[glyph] | (0 if dx and dy else LOOSE)
    for dy, row in enumerate(("╔╩╗", "╣o╠", "╚╦╝"), -1)
    for dx, glyph in enumerate(row, -1)
    if dx or dy
}
_NEARBY = [step for step in product(range(-2, 3), repeat=2) if step != (0, 0)]


@dataclass(frozen=True, eq=False)
class Drawing:
    marks: Grid
    forms: Grid
    # Where an o has no ring. Like unknown characters, these join whatever they touch.
    cut_rings: Indices  # cells, in reading order
    crowded_rings: Indices  # all but the first of those that overlap

    @property
    def arms(self) -> Grid:
        codes = self.marks & CODE_BITS
        return np.asarray(codes * (codes <= CROSSROADS))

    @cached_property
    def thin_diagonals(self) -> Indices:
        """The cells of those typed one character to a row."""
        if self.forms.max() != Form.DIAGONAL:
            return np.zeros(0, np.intp)
        return thin_diagonals(self.arms, self.forms == Form.DIAGONAL)

    def is_ring_corner(self, tile: Tile) -> bool:
        (x, y), (height, width) = tile, self.marks.shape
        corners = product({x - 1, x + 1} - {-1, width}, {y - 1, y + 1} - {-1, height})
        return any(self.marks[corner[::-1]] == ISLAND for corner in corners)

    def joined(self) -> tuple[Grid, Grid]:
        """A City's tiles and forms. A road without the arms that its form needs is plain."""
        tiles, forms = join_roads(self.marks & CODE_BITS), np.zeros(self.forms.shape, np.uint8)
        cells = np.flatnonzero(self.forms) if self.forms.any() else np.zeros(0, np.intp)
        typed = self.forms.flat[cells]
        needed = np.select([typed == Form.FLYOVER, typed == Form.DIAGONAL], [4, 2], 1)
        forms.flat[cells] = typed * (np.bitwise_count(tiles.flat[cells]) >= needed)
        return tiles, forms


def drawing_of(marks: Grid, forms: Grid, markers: Iterable[Tile]) -> Drawing:
    """Takes over the marks and forms of the characters, and lays markers, rings and diagonals."""
    for x, y in markers:
        marks[y, x] = MARKS["+"]
    drawing = Drawing(marks, forms, *_lay_rings(marks, forms))
    if forms.max() == Form.DIAGONAL:
        is_diagonal = forms == Form.DIAGONAL
        marks[is_diagonal] = LOOSE | diagonal_arms(drawing.arms, is_diagonal, forms == Form.FLYOVER)
    return drawing


def _lay_rings(marks: Grid, forms: Grid) -> tuple[Indices, Indices]:
    height, width = marks.shape
    is_island = marks == ISLAND
    cells = np.flatnonzero(is_island)
    if not len(cells):
        return cells, cells
    y, x = np.divmod(cells, width)
    is_cut = (x == 0) | (y == 0) | (x == width - 1) | (y == height - 1)
    islands = np.pad(is_island, 2).ravel()
    at = (y + 2) * (width + 4) + x + 2
    follows, precedes = np.zeros((2, len(cells)), np.bool_)
    for dx, dy in _NEARBY:
        others = follows if (dy, dx) < (0, 0) else precedes
        others |= islands[at + dy * (width + 4) + dx]
    fits = ~(is_cut | follows | precedes)
    marks.flat[cells[~fits]] = UNKNOWN
    for (dx, dy), mark in RING.items():
        ring = y[fits] + dy, x[fits] + dx
        marks[ring], forms[ring] = mark, Form.PLAIN
    return cells[is_cut], cells[follows & ~is_cut]

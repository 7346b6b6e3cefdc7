"""A city as it is to be drawn: the character under each tile, and the features laid over them.

Tiles are worked on as lists of cells, so that the cost follows the features and not the map.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.art.ground.gateways import outroads, with_outroads
from roadsim.art.ground.motorways import motorway_ways
from roadsim.city.city import City
from roadsim.city.courses import Style
from roadsim.city.easing.alignment import Points, Skeletons
from roadsim.city.grid import CODES, CROSSROADS, ISLAND, STEP_X, STEP_Y, TILE_M, WATER, Tile
from roadsim.city.lanes.strips import Row
from roadsim.city.streets import Flags, Grid, Indices

BARE: Final = "bare"  # placed like a feature: it takes the character's own overlays off a tile
VERGE: Final = CODES  # what an eased road leaves: a road to buildings, and grass to the rest
ARROWS_APART_TILES: Final = 3
_EASED: Final = 1 << 11  # in a course
_MARGIN: Final = 12  # tiles round the map: for roads that leave it, and for any cell to look two on
_CORNER: Final = _MARGIN, _MARGIN


class Placement(NamedTuple):
    feature: str
    x: NDArray[np.int16]
    y: NDArray[np.int16]
    quarter_turns: int
    is_mirrored: bool


class Mark(NamedTuple):
    """A feature that is to be stroked, square to the port of an arm."""

    feature: str
    cells: Indices
    heading: int
    arm: int
    is_mirrored: bool


class Site:
    """Its grids are flat, and a cell is an index in them."""

    def __init__(self, city: City, has_bridges: bool) -> None:
        self.city, self.has_bridges = city, has_bridges
        self._stride = city.width + 2 * _MARGIN
        self.steps = [dx + dy * self._stride for dx, dy in zip(STEP_X, STEP_Y, strict=True)]
        self.tiles = with_outroads(np.pad(city.tiles, _MARGIN), city, _CORNER).ravel()
        self.drawn = self.tiles.copy()  # the character whose lines draw each tile
        self.seen = self.tiles.copy()  # the one that its neighbors' conditions find there
        self.placements: list[Placement] = []  # from the bottom up
        self.marks: list[Mark] = []
        self.lane_marks: list[Mark] = []  # on arms that have a row, for each of its lanes
        self.squares: Indices = np.zeros(0, np.intp)  # the first of each 2x2 in a stroked junction
        self.is_stroked: Flags = np.zeros(len(self.tiles), np.bool_)  # its road, that is
        self.is_moved: Flags = np.zeros(len(self.tiles), np.bool_)  # the same, and the plots
        self.has_strokes = bool(
            city.sections.rows or city.barriers.gated or city.settings.crossings
        )

    @cached_property
    def courses(self) -> NDArray[np.uint16]:
        city = self.city
        courses = np.pad(city.arms, _MARGIN).astype(np.uint16)
        if not city.is_plain:
            styled = np.flatnonzero(city.courses >= Style.FLYOVER << 12)
            courses.flat[self.cells_of(styled)] = city.courses.flat[styled]
            courses.flat[self.cells_of(city.alignment.cells)] |= _EASED
        for road in outroads(city, courses.shape, _CORNER):
            courses[road.part] = road.code
        return courses.ravel()

    @cached_property
    def ways(self) -> Grid:
        ways = np.pad(self.city.ways, _MARGIN)
        for road in outroads(self.city, ways.shape, _CORNER):
            ways[road.part] = road.ways
        return ways.ravel()

    @cached_property
    def upper_arms(self) -> Grid:
        return self.flat(self.city.upper_arms)

    @cached_property
    def motorways(self) -> Grid:
        """The arms by which a motorway leaves each tile."""
        ways = np.pad(motorway_ways(self.city), _MARGIN)
        for road in outroads(self.city, ways.shape, _CORNER):
            y, x = (rows[0] for rows in road.part)
            is_motorway = self._is_entered(ways.ravel(), y * self._stride + x) or ways[y, x]
            ways[road.part] = road.ways if is_motorway else 0
        return ways.ravel()

    @cached_property
    def laned_arms(self) -> Grid:
        """Those that have a row of their own, from a `lanes` line."""
        arms, rows = np.zeros_like(self.tiles), self.city.sections.rows
        arms[self.cells_on(rows)] = [sum(1 << arm for arm in own) for own in rows.values()]
        grid = arms.reshape(-1, self._stride)
        for road in outroads(self.city, grid.shape, _CORNER):
            grid[road.part] = road.code if grid[road.part][0] else 0
        return arms

    def has_crossing(self, cells: Indices) -> Flags:
        """Such a tile has no room for arrows or signs."""
        return np.isin(cells, self.cells_on(each.tile for each in self.city.settings.crossings))

    def has_row(self, cells: Indices, arm: int) -> Flags:
        if not self.city.sections.rows:
            return np.zeros(len(cells), np.bool_)
        return np.asarray(self.laned_arms[cells] >> arm & 1 == 1)

    def row_at(self, cell: int, arm: int) -> Row:
        y, x = divmod(cell, self._stride)
        return self.city.sections.rows[x - _MARGIN, y - _MARGIN][arm]

    def lines_to_remove(self, x: Indices, y: Indices) -> Grid:
        """The arms of each typed street that is seen on these tiles, if it has lanes. Else 0."""
        cells = (y + _MARGIN) * self._stride + x + _MARGIN
        arms = np.where(self.upper_arms[cells], self.upper_arms[cells], self.tiles[cells])
        is_street = (np.bitwise_count(arms) == 2) & ~self.is_stroked[cells]
        return np.asarray(arms * (is_street & (self.laned_arms[cells] & arms == arms)))

    def is_on_motorway(self, cells: Indices) -> Flags:
        return (self.motorways[cells] > 0) | self._is_entered(self.motorways, cells)

    def _is_entered(self, ways: Grid, cells: Indices) -> Flags:
        entries = [ways[cells - self.steps[way]] >> way & 1 for way in range(4)]
        return np.asarray(np.any(entries, axis=0))

    def is_built(self, cells: Indices) -> Flags:
        """Whether something stands on these tiles that can stand back."""
        codes = self.tiles[cells]
        return np.asarray((codes > CROSSROADS) & (codes != WATER) & (codes != ISLAND))

    def skeletons(self, cells: Indices) -> Skeletons:
        return self.city.alignment.skeletons(self.places_of(cells))

    def flat(self, grid: Grid) -> Grid:
        return np.pad(grid, _MARGIN).ravel()

    def by_tile(self, flat: Grid) -> Grid:
        return flat.reshape(-1, self._stride)[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN]

    def cells_of(self, places: Indices) -> Indices:
        """From the places of tiles in reading order."""
        y, x = np.divmod(places, self.city.width)
        return np.asarray((y + _MARGIN) * self._stride + x + _MARGIN)

    def cells_on(self, tiles: Iterable[Tile]) -> Indices:
        return self.cells_of(np.array([y * self.city.width + x for x, y in tiles], np.intp))

    def places_of(self, cells: Indices) -> Indices:
        x, y = self.x_and_y(cells)
        return y * self.city.width + x

    def cells_at(self, points: Points) -> Indices:
        x, y = ((axis // TILE_M).astype(np.intp) + _MARGIN for axis in (points.real, points.imag))
        return np.asarray(y * self._stride + x)

    def x_and_y(self, cells: Indices) -> tuple[Indices, Indices]:
        y, x = np.divmod(cells, self._stride)
        return x - _MARGIN, y - _MARGIN

    def leads(self, cells: Indices, way: int) -> Flags:
        """Whether a lane leaves these tiles in this direction."""
        return np.asarray(self.ways[cells] >> way & 1 == 1)

    def is_one_way(self, cells: Indices, arm: int) -> Flags:
        return np.asarray(self.leads(cells, arm) != self.leads(cells + self.steps[arm], arm ^ 2))

    def place(
        self, feature: str, cells: Indices, quarter_turns: int = 0, is_mirrored: bool = False
    ) -> None:
        """Except where the road is stroked."""
        if len(cells := cells[~self.is_stroked[cells]] if self.has_strokes else cells):
            x, y = (each.astype(np.int16) for each in self.x_and_y(cells))
            self.placements.append(Placement(feature, x, y, quarter_turns, is_mirrored))

    def mark(
        self, feature: str, cells: Indices, heading: int, arm: int, is_mirrored: bool = False
    ) -> None:
        """Places a feature that reaches over one side of its tile, where a road may be stroked."""
        if self.has_strokes:
            is_stroked = self.is_stroked[cells] | self.is_stroked[cells + self.steps[arm]]
            is_stroked |= self.has_row(cells, arm)
            if is_stroked.any():
                self.marks.append(Mark(feature, cells[is_stroked], heading, arm, is_mirrored))
            cells = cells[~is_stroked]
        self.place(feature, cells, heading, is_mirrored)

    def mark_lanes(self, feature: str, cells: Indices, heading: int, arm: int) -> None:
        """The same, on each lane of that arm that has this heading."""
        keep_left, has_row = self.city.settings.keep_left, self.has_row(cells, arm)
        if has_row.any():
            self.lane_marks.append(Mark(feature, cells[has_row], heading, arm, keep_left))
        cells = cells[~has_row]
        self.mark(feature, cells, heading, arm, keep_left)
        self.mark(feature, cells[self.is_one_way(cells, arm)], heading, arm, not keep_left)

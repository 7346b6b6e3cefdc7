"""A city as it is to be drawn: the character under each tile, and the features laid over them.

Tiles are worked on as lists of cells, so that the cost follows the features and not the map.
"""

from __future__ import annotations

from functools import cached_property
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.art.ground.gateways import outroads, with_outroads
from roadsim.city.city import City
from roadsim.city.grid import STEP_X, STEP_Y
from roadsim.city.streets import Flags, Grid, Indices

BARE: Final = "bare"  # placed like a feature: it takes the character's own overlays off a tile
_MARGIN: Final = 12  # tiles round the map: for roads that leave it, and for any cell to look two on
_CORNER: Final = _MARGIN, _MARGIN


class Placement(NamedTuple):
    feature: str
    x: NDArray[np.int16]
    y: NDArray[np.int16]
    quarter_turns: int
    is_mirrored: bool


class Site:
    """Its grids are flat, and a cell is an index in them."""

    def __init__(self, city: City) -> None:
        self.city = city
        self._stride = city.width + 2 * _MARGIN
        self.steps = [dx + dy * self._stride for dx, dy in zip(STEP_X, STEP_Y, strict=True)]
        self.tiles = with_outroads(np.pad(city.tiles, _MARGIN), city, _CORNER).ravel()
        self.drawn = self.tiles.copy()  # the character whose lines draw each tile
        self.seen = self.tiles.copy()  # the one that its neighbors' conditions find there
        self.placements: list[Placement] = []  # from the bottom up

    @cached_property
    def courses(self) -> NDArray[np.uint16]:
        city = self.city
        courses = np.pad(city.arms if city.is_plain else city.courses, _MARGIN).astype(np.uint16)
        for road in outroads(city, courses.shape, _CORNER):
            courses[road.part] = road.code
        return courses.ravel()

    @cached_property
    def ways(self) -> Grid:
        ways = np.pad(self.city.ways, _MARGIN)
        for road in outroads(self.city, ways.shape, _CORNER):
            ways[road.part] = road.ways
        return ways.ravel()

    def flat(self, grid: Grid) -> Grid:
        return np.pad(grid, _MARGIN).ravel()

    def by_tile(self, flat: Grid) -> Grid:
        return flat.reshape(-1, self._stride)[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN]

    def cells_of(self, places: Indices) -> Indices:
        """From the places of tiles in reading order."""
        y, x = np.divmod(places, self.city.width)
        return np.asarray((y + _MARGIN) * self._stride + x + _MARGIN)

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
        if len(cells):
            x, y = (each.astype(np.int16) for each in self.x_and_y(cells))
            self.placements.append(Placement(feature, x, y, quarter_turns, is_mirrored))

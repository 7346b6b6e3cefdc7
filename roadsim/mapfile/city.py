"""A city as understood: a grid of tile codes, with its settings."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from roadsim.mapfile.grid import CROSSROADS, GLYPHS, Tile
from roadsim.mapfile.settings import Settings
from roadsim.text import printable


@dataclass(frozen=True, eq=False)
class City:
    # Tile codes by [y, x]. Every road arm meets an arm of its neighbor.
    tiles: NDArray[np.uint8]
    settings: Settings = field(default_factory=Settings)
    source: Path | None = None
    # Where the grid stands in its text: the line number of each row, and the columns before it.
    row_lines: tuple[int, ...] = ()
    indent: int = 0

    def __getstate__(self) -> dict[str, object]:
        """Without what is cached, which another thread may be adding to."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @property
    def width(self) -> int:
        return int(self.tiles.shape[1])

    @property
    def height(self) -> int:
        return int(self.tiles.shape[0])

    @property
    def name(self) -> str:
        return self.settings.name or (printable(self.source.stem) if self.source else "Untitled")

    @cached_property
    def arms(self) -> NDArray[np.uint8]:
        """Each tile's arm bits by [y, x], and 0 off the road."""
        return self.tiles * (self.tiles <= CROSSROADS)

    @cached_property
    def has_roads(self) -> bool:
        return bool(self.arms.max())

    @property
    def rows(self) -> list[str]:
        glyphs = np.array(list(GLYPHS))
        return [glyphs[row].tobytes().decode("utf-32-le") for row in self.tiles]

    def place_of(self, tile: Tile) -> tuple[int, int]:
        """The line and column of a tile's character in the map's text, counted from 1."""
        x, y = tile
        return self.row_lines[y] if self.row_lines else y + 1, self.indent + x + 1

    def contains(self, tile: Tile) -> bool:
        return 0 <= tile[0] < self.width and 0 <= tile[1] < self.height

    def is_road(self, tile: Tile) -> bool:
        return self.contains(tile) and bool(self.arms[tile[1], tile[0]])

"""A city with its text. The simulation takes it for a plain `City`, and hands it back whole."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from roadsim.base.text import printable
from roadsim.city.city import City
from roadsim.city.grid import Tile
from roadsim.mapfile.writer import city_text, rows_of


@dataclass(frozen=True, eq=False)
class CityMap(City):
    source: Path | None = None
    typed: str = field(default="", repr=False)  # nothing, if the city was generated
    # Where the grid stands in that text: the line number of each row, and the columns before it.
    row_lines: tuple[int, ...] = ()
    indent: int = 0

    @property
    def name(self) -> str:
        return self.settings.name or (printable(self.source.stem) if self.source else "Untitled")

    @cached_property
    def text(self) -> str:
        """As it was typed, with its settings, markers and comments, or else as it would be."""
        return self.typed or city_text(self)

    @property
    def rows(self) -> list[str]:
        """The grid, with each tile in its first spelling."""
        return rows_of(self)

    def place_of(self, tile: Tile) -> tuple[int, int]:
        """The line and column of a tile's character, counted from 1."""
        x, y = tile
        return self.row_lines[y] if self.row_lines else y + 1, self.indent + x + 1


def map_of(city: City) -> CityMap:
    """The same city, if it has come from a map."""
    return city if isinstance(city, CityMap) else CityMap(city.tiles, city.settings, city.forms)

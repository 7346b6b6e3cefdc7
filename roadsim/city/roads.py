"""Following one street from tile to tile, for the few that a setting is about."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from roadsim.city.grid import Form, Tile, beside
from roadsim.city.streets import Grid


class Visit(NamedTuple):
    tile: Tile
    way_in: int
    way_out: int  # where a street ends, the same

    def reversed(self) -> Visit:
        return Visit(self.tile, self.way_out ^ 2, self.way_in ^ 2)


class Roads(NamedTuple):
    """It reads tiles with `item`: numpy's own numbers take 20 times as long to match an enum."""

    arms: Grid
    forms: Grid

    def arm_count(self, tile: Tile) -> int:
        """Of one road: 1 at a dead end, 2 along a street, and more at a junction."""
        return 2 if self.is_flyover(tile) else self.arms.item(tile[::-1]).bit_count()

    def is_flyover(self, tile: Tile) -> bool:
        return self.forms.item(tile[::-1]) == Form.FLYOVER

    def is_diagonal(self, *tiles: Tile) -> bool:
        """Whether any of them is."""
        return any(self.forms.item(y, x) == Form.DIAGONAL for x, y in tiles)

    def ways_from(self, tile: Tile) -> list[int]:
        arms = self.arms.item(tile[::-1])
        return [way for way in range(4) if arms >> way & 1]

    def onward(self, start: Tile, way: int) -> Iterator[Visit]:
        """The tiles after this one, up to a junction, a dead end, or this one again."""
        tile = start
        while True:
            tile, way_in = beside(tile, way), way
            is_end = self.arm_count(tile) != 2
            if not (is_end or self.is_flyover(tile)):
                (way,) = set(self.ways_from(tile)) - {way_in ^ 2}
            yield Visit(tile, way_in, way)
            if is_end or tile == start:
                return

    def street_through(self, tile: Tile, heading: int) -> list[Visit]:
        """From end to end, both included, in the direction that has this heading on a tile.

        A loop begins and ends on that tile.
        """
        ways = self.ways_from(tile)
        way_out = heading if heading in ways else min(set(ways) - {heading ^ 2}, default=heading)
        back = min(set(ways) - {way_out}, default=way_out ^ 2)
        here, ahead = Visit(tile, back ^ 2, way_out), []
        if way_out in ways:
            ahead = list(self.onward(tile, way_out))
        if back not in ways or (ahead and ahead[-1].tile == tile):
            return [here, *ahead]
        return [*map(Visit.reversed, list(self.onward(tile, back))[::-1]), here, *ahead]

"""Moving from cell to cell of a flat maze, and what the player has seen of it."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Set

import numpy as np

from roadsim.city.grid import EAST, Tile
from roadsim.games.mazes.game import MOVE_KEYS, MazeGame, beside


class GridGame(MazeGame):
    def __init__(self, floor: Set[Tile], width: int, height: int, start: Tile) -> None:
        super().__init__()
        self.floor = floor
        self.position = start
        self.facing = EAST
        self.seen = np.zeros((height, width), bool)  # by [y, x]; the rest is under the fog
        self._look_around()

    def report(self) -> dict[str, object]:
        return super().report() | {"position": self.position}

    def _obey(self, key: str) -> None:
        self.facing = MOVE_KEYS.index(key)
        ahead = beside(self.position, self.facing)
        if ahead in self.floor:
            self.position = ahead
            self.moves += 1
            self._look_around()
            self._arrive()

    def _look_around(self) -> None:
        """Reveal the passages that run straight from here, with whatever borders them."""
        for direction in range(4):
            x, y = self.position
            while (x, y) in self.floor:
                self.seen[max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2] = True
                x, y = beside((x, y), direction)

    @abstractmethod
    def _arrive(self) -> None:
        """Deal with whatever lies at the new position."""


def steps_on(floor: Set[Tile], tile: Tile) -> Iterator[tuple[str, Tile]]:
    """Each key that leads somewhere from this tile, and where."""
    for direction, key in enumerate(MOVE_KEYS):
        if (ahead := beside(tile, direction)) in floor:
            yield key, ahead

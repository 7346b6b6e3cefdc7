"""The prize maze: every second costs a point, and prizes pay for the detour."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Final

from roadsim.base.text import counted
from roadsim.city.grid import Tile
from roadsim.games.mazes.grid_game import GridGame
from roadsim.games.scores import Board

STARTING_SCORE: Final = 100


@dataclass(frozen=True)
class PrizeMaze:
    name: str
    width: int
    height: int
    floor: frozenset[Tile]
    start: Tile
    exit: Tile
    prizes: Mapping[Tile, int]  # what each pays

    def board(self, fog: bool) -> Board:
        """The top ten of this layout, whatever its file is called or its legend."""
        layout = (sorted(self.floor), self.start, self.exit, sorted(self.prizes.items()))
        if fog:
            return Board("prize-fog", repr(layout), f"{self.name} in fog")
        return Board("prize", repr(layout), self.name)


class PrizeGame(GridGame):
    def __init__(self, maze: PrizeMaze) -> None:
        super().__init__(maze.floor, maze.width, maze.height, maze.start)
        self.maze = maze
        self.remaining = dict(maze.prizes)
        self.winnings = 0

    @property
    def score(self) -> int:
        return STARTING_SCORE - self.elapsed_ms // 1000 + self.winnings

    @property
    def taken(self) -> int:
        return len(self.maze.prizes) - len(self.remaining)

    @property
    def summary(self) -> str:
        return (
            f"{'Out' if self.finished else 'Still inside'} after "
            f"{counted(int(self.seconds), 'second')}, with {self.taken} of "
            f"{counted(len(self.maze.prizes), 'prize')} and {counted(self.score, 'point')}."
        )

    def report(self) -> dict[str, object]:
        return super().report() | {"score": self.score, "prizes_left": len(self.remaining)}

    def _arrive(self) -> None:
        self.winnings += self.remaining.pop(self.position, 0)
        self.finished = self.position == self.maze.exit

"""Maze Run: drive over seven letters scattered through a street maze, against the clock."""

from __future__ import annotations

import math
import random
from typing import Final

import numpy as np

from roadsim.base.text import counted
from roadsim.city.city import City
from roadsim.city.grid import CROSSROADS, HOUSES, OFFICES, TREES, Tile
from roadsim.city.joining import join_roads
from roadsim.games.mazes.grid_game import GridGame
from roadsim.games.scores import Board
from roadsim.mapfile.generators import carve_maze
from roadsim.mapfile.writer import rows_of

LETTERS: Final = "MAZERUN"
TIME_LIMIT_MS: Final = 1_000_000
# Streets join the odd tiles. These sizes fill a wide screen and put one of those in the center.
WIDTH: Final = 39
HEIGHT: Final = 19
CENTER: Final = (WIDTH // 2, HEIGHT // 2)
LETTER_SPACING: Final = 5  # tiles between letters, and from the start, as the crow flies


class StreetMaze:
    """The same seed gives the same streets and the same letters."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        rng = random.Random(seed)
        self.streets = _carve(rng)  # in the order that they were built
        self.letters = _scatter(rng, self.streets[::2])
        self._scenery = np.array(
            [[_scenery_at(rng, (x, y)) for x in range(WIDTH)] for y in range(HEIGHT)], np.uint8
        )

    def city(self, built: int | None = None) -> City:
        """The town with its first `built` street tiles, or with all of them."""
        tiles = self._scenery.copy()
        for x, y in self.streets[:built]:
            tiles[y, x] = CROSSROADS
        return City(join_roads(tiles))


class MazeRun(GridGame):
    def __init__(self, maze: StreetMaze) -> None:
        super().__init__(frozenset(maze.streets), WIDTH, HEIGHT, CENTER)
        self.maze = maze
        self.remaining = {tile: letter for letter, tile in maze.letters.items()}

    @property
    def found(self) -> str:
        return "".join(letter for letter in LETTERS if letter not in self.remaining.values())

    @property
    def won(self) -> bool:
        return not self.remaining

    @property
    def summary(self) -> str:
        if self.won:
            return f"All seven letters in {self.tenths} seconds and {counted(self.moves, 'move')}."
        clock = "Time is up" if self.finished else f"{self.tenths} seconds gone"
        return f"{clock}, with {len(self.found)} of the seven letters found."

    def tick(self, ms: int) -> None:
        super().tick(min(ms, TIME_LIMIT_MS - self.elapsed_ms))
        self.finished |= self.elapsed_ms == TIME_LIMIT_MS

    def report(self) -> dict[str, object]:
        return super().report() | {
            "seed": self.maze.seed,
            "score": self.tenths,
            "found": self.found,
            "letters": self.maze.letters,
            "rows": rows_of(self.maze.city()),
        }

    def _arrive(self) -> None:
        self.remaining.pop(self.position, None)
        self.finished = self.won


def maze_run_board(fog: bool) -> Board:
    """Every maze is new, so all of them share one top ten."""
    name, title = ("maze-run-fog", "Maze Run in fog") if fog else ("maze-run", "Maze Run")
    return Board(name, title=title, unit="seconds", lowest_wins=True)


def _carve(rng: random.Random) -> list[Tile]:
    streets = [CENTER]
    first_cell = (CENTER[0] // 2, CENTER[1] // 2)
    for (from_x, from_y), (to_x, to_y) in carve_maze(WIDTH // 2, HEIGHT // 2, rng, first_cell):
        streets += [(from_x + to_x + 1, from_y + to_y + 1), (2 * to_x + 1, 2 * to_y + 1)]
    return streets


def _scatter(rng: random.Random, spots: list[Tile]) -> dict[str, Tile]:
    taken = [CENTER]
    for _ in LETTERS:
        free = [s for s in spots if all(math.dist(s, other) >= LETTER_SPACING for other in taken)]
        taken.append(rng.choice(free))
    return dict(zip(LETTERS, taken[1:], strict=True))


def _scenery_at(rng: random.Random, tile: Tile) -> int:
    """Offices downtown, then houses, thinning to woods."""
    remoteness = math.hypot(tile[0] / CENTER[0] - 1, tile[1] / CENTER[1] - 1)
    remoteness += rng.uniform(-0.2, 0.2)
    return OFFICES if remoteness < 0.15 else HOUSES if remoteness < 0.6 else TREES

"""The cube: a car park of 5x5x5 rooms with one way out."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator
from typing import Final

from roadsim.base.text import counted
from roadsim.games.mazes.game import MazeGame, keys_to, minutes_and_seconds, ways_from
from roadsim.games.scores import Board

CUBE_BOARD: Final = Board("cube", title="The cube", unit="seconds", lowest_wins=True)
SIDE: Final = 5
FEWEST_MOVES: Final = 5  # to the room with the exit
SHORTCUTS: Final = 25  # doors beyond the 124 that it takes to join every room
STAIR_RARITY: Final = 2.5  # how much likelier a door is in a wall than in a floor

Cell = tuple[int, int, int]  # east, north and up, each from 1 to SIDE

COMPASS: Final = "nesw"  # clockwise
STEPS: Final = {
    "n": (0, 1, 0),
    "e": (1, 0, 0),
    "s": (0, -1, 0),
    "w": (-1, 0, 0),
    "u": (0, 0, 1),
    "d": (0, 0, -1),
}
OPPOSITE: Final = dict(zip("neswud", "swnedu", strict=True))
WORDS: Final = dict(zip("neswud", ("north", "east", "south", "west", "up", "down"), strict=True))
CELLS: Final = [(e, n, u) for e, n, u in itertools.product(range(1, SIDE + 1), repeat=3)]

_WALL_REMARKS: Final = (
    "Ouch. The {} wall is solid concrete.",
    "You leave a dent in the {} wall. It leaves one in you.",
    "The {} wall declines to let you through.",
    "No door to the {}. You checked with your nose.",
)
_REMARKS: Final = {
    "u": ("You jump. The ceiling stays where it is.", "There is no ladder here."),
    "d": ("You stamp on the floor. It holds.", "There is no hatch here, only an oil stain."),
}


def beyond(cell: Cell, side: str) -> Cell:
    east, north, up = STEPS[side]
    return cell[0] + east, cell[1] + north, cell[2] + up


def turned(side: str, quarters: int) -> str:
    """The compass point so many quarter turns clockwise."""
    return COMPASS[(COMPASS.index(side) + quarters) % 4]


class Cube:
    """The same seed gives the same doors, start and exit."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.doors: dict[Cell, str] = dict.fromkeys(CELLS, "")  # the sides that are open
        rng = random.Random(seed)
        self._open_doors(rng)
        self.start = rng.choice(CELLS)
        ways = ways_from(self.start, self._steps)
        # Every room is joined, and some corner is at least six moves from any of them.
        self.exit, self.exit_side = rng.choice(
            [
                (cell, side)
                for cell in CELLS
                for side in COMPASS
                if beyond(cell, side) not in self.doors and len(keys_to(cell, ways)) >= FEWEST_MOVES
            ]
        )
        self.doors[self.exit] += self.exit_side

    def way_out(self, cell: Cell) -> str:
        """The shortest keys from this room to the outside."""
        return keys_to(beyond(self.exit, self.exit_side), ways_from(cell, self._steps))

    def _steps(self, cell: Cell) -> Iterator[tuple[str, Cell]]:
        return ((side, beyond(cell, side)) for side in self.doors.get(cell, ""))

    def _open_doors(self, rng: random.Random) -> None:
        """Kruskal's algorithm joins all the rooms. A few more doors then make loops."""
        walls = [(cell, side) for cell in CELLS for side in "neu" if beyond(cell, side) in CELLS]
        walls.sort(key=lambda wall: rng.random() * (STAIR_RARITY if wall[1] == "u" else 1))
        region = {cell: {cell} for cell in CELLS}
        shortcuts = SHORTCUTS
        for cell, side in walls:
            other = beyond(cell, side)
            if region[cell] is not region[other]:
                joined = region[cell] | region[other]
                region.update(dict.fromkeys(joined, joined))
            elif shortcuts and rng.random() < 0.3:
                shortcuts -= 1
            else:
                continue
            self.doors[cell] += side
            self.doors[other] += OPPOSITE[side]


class CubeGame(MazeGame):
    KEYS = "nsewudf*?"

    def __init__(self, cube: Cube) -> None:
        super().__init__()
        self.cube = cube
        self.position = cube.start
        self.facing = "n"
        self.visited = {cube.start}
        self.turning = False  # F has been pressed, and waits for a compass point
        self.shows_position = False
        self.shows_exit = False
        self.bumps = 0
        self.remark = ""

    @property
    def summary(self) -> str:
        return (
            f"{'Out in' if self.finished else 'Still inside after'} "
            f"{minutes_and_seconds(self.seconds)}, with {counted(self.moves, 'move')}."
        )

    def report(self) -> dict[str, object]:
        return super().report() | {
            "seed": self.cube.seed,
            "position": self.position,
            "facing": self.facing.upper(),
            "exit": self.cube.exit,
            "remark": self.remark,
            "solution": "" if self.finished else self.cube.way_out(self.position).upper(),
        }

    def _obey(self, key: str) -> None:
        turning, self.turning, self.remark = self.turning, False, ""
        if key == "*":
            self.shows_position = not self.shows_position
        elif key == "?":
            self.shows_exit = not self.shows_exit
        elif key == "f":
            self.turning = not turning
        elif not turning:
            self._walk(key)
        elif key in COMPASS:
            self.facing = key
        else:
            self.remark = "You can face north, south, east or west."

    def _walk(self, side: str) -> None:
        if side not in self.cube.doors[self.position]:
            remarks = _REMARKS.get(side, _WALL_REMARKS)
            self.remark = remarks[self.bumps % len(remarks)].format(WORDS[side])
            self.bumps += 1
            return
        self.moves += 1
        if (self.position, side) == (self.cube.exit, self.cube.exit_side):
            self.finished = True
        else:
            self.position = beyond(self.position, side)
            self.visited.add(self.position)

"""What the maze games share: a clock, one key at a time, and a search for the way."""

from __future__ import annotations

import secrets
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Hashable, Iterable
from typing import ClassVar, Final, TypeVar

from roadsim.base.errors import RoadsimError
from roadsim.base.text import counted
from roadsim.city.grid import STEP_X, STEP_Y, Tile

MOVE_KEYS: Final = "dsaw"  # by direction: east, south, west, north
SCRIPTED_KEY_MS: Final = 200
MAX_SEED: Final = 2**63 - 1

Place = TypeVar("Place", bound=Hashable)


class MazeGame(ABC):
    """Rules only: whoever runs a game calls `tick` as time passes and `press` for each key."""

    KEYS: ClassVar[str] = MOVE_KEYS

    def __init__(self) -> None:
        self.elapsed_ms = 0
        self.moves = 0
        self.finished = False

    @property
    def seconds(self) -> float:
        return self.elapsed_ms / 1000

    @property
    def tenths(self) -> float:
        """The seconds as a stopwatch shows them, and as a top ten keeps them."""
        return self.elapsed_ms // 100 / 10

    def tick(self, ms: int) -> None:
        if not self.finished:
            self.elapsed_ms += ms

    def press(self, key: str) -> None:
        """Take one of `KEYS`. A finished game takes no more."""
        if not self.finished:
            self._obey(key)

    def play(self, keys: str) -> None:
        """Press a script's keys, five to the second. Spaces only make it easier to read."""
        for column, key in enumerate(keys, 1):
            if not key.isspace() and key.lower() not in self.KEYS:
                choices = " ".join(self.KEYS.upper())
                problem = f"{key!r} is not a key of this game. Use {choices}."
                raise RoadsimError(problem, "--keys", 1, column)
        for key in "".join(keys.lower().split()):
            self.tick(SCRIPTED_KEY_MS)
            self.press(key)

    def report(self) -> dict[str, object]:
        """The state of play, ready for JSON."""
        return {"finished": self.finished, "seconds": self.seconds, "moves": self.moves}

    @property
    @abstractmethod
    def summary(self) -> str:
        """The state of play in a sentence."""

    @abstractmethod
    def _obey(self, key: str) -> None: ...


def fresh_seed() -> int:
    """Short enough to pass on to a friend."""
    return secrets.randbelow(1_000_000)


def beside(tile: Tile, direction: int) -> Tile:
    return tile[0] + STEP_X[direction], tile[1] + STEP_Y[direction]


def ways_from(
    start: Place, exits: Callable[[Place], Iterable[tuple[str, Place]]]
) -> dict[Place, tuple[str, Place] | None]:
    """Breadth-first search: for each place reached, the key that led there and from where."""
    came: dict[Place, tuple[str, Place] | None] = {start: None}
    frontier = deque([start])
    while frontier:
        here = frontier.popleft()
        for key, there in exits(here):
            if there not in came:
                came[there] = key, here
                frontier.append(there)
    return came


def keys_to(goal: Place, ways: dict[Place, tuple[str, Place] | None]) -> str:
    """The shortest keys to a place that `ways_from` reached."""
    keys = []
    while step := ways[goal]:
        key, goal = step
        keys.append(key)
    return "".join(reversed(keys))


def minutes_and_seconds(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{counted(minutes, 'minute')} and {counted(rest, 'second')}"

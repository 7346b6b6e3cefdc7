"""The maze games, as the menu offers them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, NamedTuple

from roadsim.ui.kit.screen import Host, Screen
from roadsim.ui.mazes.openers import open_cube, open_maze_run, open_prize, open_rooms


class Game(NamedTuple):
    title: str
    blurb: str
    open: Callable[[Host], Screen]


GAMES: Final = [
    Game("Maze Run", "Drive over seven letters against the clock", open_maze_run),
    Game("Prize maze", "Gather prizes while your score drains", open_prize),
    Game("The cube", "Find the way out of a five-story car park", open_cube),
    Game("Rooms", "Explore the police headquarters", open_rooms),
]

"""The maze games, as the menu offers them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, NamedTuple

from roadsim.ui.kit.screen import Host, Screen
from roadsim.ui.mazes.openers import open_cube, open_maze_run, open_prize, open_rooms


class MenuGame(NamedTuple):
    title: str
    blurb: str
    open: Callable[[Host], Screen]


GAMES: Final = [
    MenuGame("Maze Run", "Drive over seven letters against the clock", open_maze_run),
    MenuGame("Prize maze", "Gather prizes while your score drains", open_prize),
    MenuGame("The cube", "Find the way out of a five-story car park", open_cube),
    MenuGame("Rooms", "Explore the police headquarters", open_rooms),
]

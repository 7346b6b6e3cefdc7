"""The maze games on screen. Each function makes a game's first screen, and only then loads it."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from roadsim.games.mazes.building import Building, Spot
    from roadsim.games.mazes.prize import PrizeMaze
    from roadsim.ui.screen import Screen
    from roadsim.ui.window import Window


def open_maze_run(window: Window, seed: int | None = None, fog: bool = False) -> Screen:
    from roadsim.ui.mazes.maze_run import MazeRunScreen

    return MazeRunScreen(window, seed, fog)


def open_prize(window: Window, maze: PrizeMaze | None = None, fog: bool = False) -> Screen:
    from roadsim.ui.mazes.prize import PrizeScreen

    return PrizeScreen(window, maze, fog)


def open_cube(window: Window, seed: int | None = None) -> Screen:
    from roadsim.ui.mazes.cube import CubeScreen

    return CubeScreen(window, seed)


def open_rooms(window: Window, building: tuple[Building, Spot] | None = None) -> Screen:
    from roadsim.ui.mazes.rooms import RoomsScreen

    return RoomsScreen(window, building)

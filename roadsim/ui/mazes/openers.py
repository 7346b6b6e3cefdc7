"""The way into each maze game, from the menu or the command line: its title screen."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from roadsim.art.tiles.tileset import load_tileset
from roadsim.games.mazes.building import Building, FloorCell
from roadsim.games.mazes.bundled import BUILDINGS
from roadsim.games.mazes.prize import PrizeMaze
from roadsim.games.mazes.rooms_file import read_building
from roadsim.ui.kit.screen import Host
from roadsim.ui.mazes import illustrations
from roadsim.ui.mazes.cube import CubeScreen
from roadsim.ui.mazes.maze_run import MazeRunScreen
from roadsim.ui.mazes.prize import PrizeScreen
from roadsim.ui.mazes.rooms import RoomsScreen
from roadsim.ui.mazes.title import TitleScreen


def open_maze_run(window: Host, seed: int | None = None, fog: bool = False) -> TitleScreen:
    art = load_tileset()
    return TitleScreen(MazeRunScreen(window, art, seed, fog), illustrations.streets(window, art))


def open_prize(window: Host, maze: PrizeMaze | None = None, fog: bool = False) -> TitleScreen:
    art = load_tileset()
    return TitleScreen(PrizeScreen(window, art, maze, fog), illustrations.garden(window, art))


def open_cube(window: Host, seed: int | None = None) -> TitleScreen:
    return TitleScreen(CubeScreen(window, load_tileset(), seed), illustrations.CarParkTour(window))


def open_rooms(window: Host, building: tuple[Building, FloorCell] | None = None) -> TitleScreen:
    art = load_tileset()
    play = RoomsScreen(window, art, *(building or read_building(BUILDINGS["headquarters"])))
    return TitleScreen(play, illustrations.offices(window, art))


# By title, as the menu offers them.
MAZES: Final[dict[str, tuple[str, Callable[[Host], TitleScreen]]]] = {
    "Maze Run": ("Drive over seven letters against the clock", open_maze_run),
    "Prize maze": ("Gather prizes while your score drains", open_prize),
    "The cube": ("Find the way out of a five-story car park", open_cube),
    "Rooms": ("Explore the police headquarters", open_rooms),
}

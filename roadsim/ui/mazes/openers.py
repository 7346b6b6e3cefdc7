"""The way into each maze game, from the menu or the command line: its title screen."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roadsim.art.tileset import load_tileset
from roadsim.games.mazes.building import Building, Spot
from roadsim.games.mazes.bundled import BUILDINGS
from roadsim.games.mazes.prize import PrizeMaze
from roadsim.games.mazes.rooms_file import read_building
from roadsim.ui.mazes import illustrations
from roadsim.ui.mazes.cube import CubeScreen
from roadsim.ui.mazes.maze_run import MazeRunScreen
from roadsim.ui.mazes.prize import PrizeScreen
from roadsim.ui.mazes.rooms import RoomsScreen
from roadsim.ui.mazes.title import TitleScreen

if TYPE_CHECKING:
    from roadsim.ui.window import Window


def open_maze_run(window: Window, seed: int | None = None, fog: bool = False) -> TitleScreen:
    art = load_tileset()
    return TitleScreen(MazeRunScreen(window, art, seed, fog), illustrations.streets(window, art))


def open_prize(window: Window, maze: PrizeMaze | None = None, fog: bool = False) -> TitleScreen:
    art = load_tileset()
    return TitleScreen(PrizeScreen(window, art, maze, fog), illustrations.garden(window, art))


def open_cube(window: Window, seed: int | None = None) -> TitleScreen:
    return TitleScreen(CubeScreen(window, load_tileset(), seed), illustrations.CarParkTour(window))


def open_rooms(window: Window, building: tuple[Building, Spot] | None = None) -> TitleScreen:
    art = load_tileset()
    play = RoomsScreen(window, art, *(building or read_building(BUILDINGS["headquarters"])))
    return TitleScreen(play, illustrations.offices(window, art))

"""The pictures on the title screens: each game playing itself, seen close up."""

from __future__ import annotations

from collections.abc import Callable
from itertools import cycle
from typing import Any, Final

from roadsim.art.tiles.tileset import TileSet
from roadsim.games.mazes.bundled import BUILDINGS, PRIZE_MAZES
from roadsim.games.mazes.cube import COMPASS, OPPOSITE, Cube, beyond
from roadsim.games.mazes.cube_plan import CubePlan
from roadsim.games.mazes.maze_run import MazeRun, StreetMaze
from roadsim.games.mazes.prize import PrizeGame
from roadsim.games.mazes.prize_file import read_prize_maze
from roadsim.games.mazes.rooms import RoomsGame
from roadsim.games.mazes.rooms_file import read_building
from roadsim.games.mazes.solutions import letter_keys, prize_keys, room_keys
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect
from roadsim.ui.kit.screen import Host
from roadsim.ui.mazes.car_park import CarPark, Viewpoint
from roadsim.ui.mazes.chase_camera import ChaseCamera
from roadsim.ui.mazes.garden import GardenScene
from roadsim.ui.mazes.grid_scene import GridScene
from roadsim.ui.mazes.rooms import RoomsScene
from roadsim.ui.mazes.streets import StreetScene

_STEP_S: Final = 0.3
_ROOM_S: Final = 2.5
_ABOVE_TITLE_M: Final = 16.0  # keeps the player clear of the lettering


class Demo:
    """Plays some keys in a scene, over and over. The first few are played before it is seen."""

    def __init__(
        self,
        make_scene: Callable[[], GridScene[Any] | RoomsScene],
        keys: str,
        head_start: int,
        zoom: float,
    ) -> None:
        self._make_scene, self._keys = make_scene, keys
        self._head_start, self._zoom = head_start, zoom
        self._rewind()

    def update(self, dt_s: float) -> None:
        self._wait_s -= dt_s
        if self._wait_s <= 0:
            self._wait_s += _STEP_S
            if key := next(self._to_play, ""):
                self._scene.press(key)
            else:
                self._rewind()
        self._scene.update(dt_s, slide_s=_STEP_S)
        self._camera.update(dt_s / 4)

    def draw(self, canvas: Canvas, rect: Rect) -> None:
        x_m, y_m = self._scene.walker.place_m
        self._camera.follow(rect, (x_m, y_m + _ABOVE_TITLE_M))
        self._scene.draw(canvas, self._camera)

    def _rewind(self) -> None:
        self._scene = self._make_scene()
        for key in self._keys[: self._head_start]:
            self._scene.press(key)
        self._scene.update(1.0)
        self._to_play = iter(self._keys[self._head_start :])
        self._camera = ChaseCamera(self._scene.ground, least_zoom=self._zoom)
        self._wait_s = _STEP_S


def streets(window: Host, art: TileSet) -> Demo:
    maze = StreetMaze(seed=1)
    keys = letter_keys(MazeRun(maze))
    return Demo(lambda: StreetScene(window, art, MazeRun(maze)), keys, head_start=0, zoom=1.5)


def garden(window: Host, art: TileSet) -> Demo:
    maze = read_prize_maze(PRIZE_MAZES["palace"])
    keys = prize_keys(maze)
    return Demo(lambda: GardenScene(window, art, PrizeGame(maze)), keys, head_start=90, zoom=1.4)


def offices(window: Host, art: TileSet) -> Demo:
    building = read_building(BUILDINGS["headquarters"])
    keys = room_keys(*building, floors=[1])
    return Demo(
        lambda: RoomsScene(window, art, RoomsGame(*building)), keys, head_start=44, zoom=0.8
    )


class CarParkTour:
    """Strolls to the exit of a cube and back, always facing the way ahead."""

    def __init__(self, window: Host) -> None:
        cube = Cube(seed=3)
        way = cube.way_out(cube.start)
        cell, facing, poses = cube.start, "n", []
        for side in way[:-1] + "".join(OPPOSITE[side] for side in way[-2::-1]):
            facing = side if side in COMPASS else facing
            poses.append(Viewpoint(cell, facing))
            cell = beyond(cell, side)
        self._poses = cycle(poses)
        self._pose = next(self._poses)
        self._view = CarPark(window, cube, CubePlan(cube), self._pose)
        self._wait_s = _ROOM_S

    def update(self, dt_s: float) -> None:
        self._wait_s -= dt_s
        if self._wait_s <= 0:
            self._wait_s, self._pose = _ROOM_S, next(self._poses)
        self._view.update(dt_s, self._pose, move_s=0.8)

    def draw(self, canvas: Canvas, rect: Rect) -> None:
        self._view.draw(canvas, rect, is_banner=True)

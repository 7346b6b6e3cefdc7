"""Maze Run's picture: the town, the letters and a police car."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Final

from roadsim.art.sprites.sheet import joined
from roadsim.art.tiles.tileset import TileSet
from roadsim.city.grid import TILE_M, Tile, center_of
from roadsim.games.mazes.maze_run import MazeRun
from roadsim.ui.kit import theme
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.screen import Host
from roadsim.ui.kit.theme import Color
from roadsim.ui.mazes.grid_scene import GridScene, draw_halo

_CAR_SCALE: Final = 2.7  # it has the street to itself


class StreetScene(GridScene[MazeRun]):
    def __init__(self, window: Host, art: TileSet, game: MazeRun) -> None:
        super().__init__(window, art, game, game.maze.city())

    def goals(self) -> Iterable[tuple[Tile, Color]]:
        return ((tile, theme.ACCENT) for tile in self.game.remaining)

    def draw(self, canvas: Canvas, camera: Camera) -> None:
        time_s, tile_points = self.window.time_s, camera.points_per_m * TILE_M
        self.view.draw(canvas, camera)
        with canvas.clipped(camera.viewport):
            for tile, letter in self.game.remaining.items():
                if self.shows(tile):
                    x, y = camera.to_screen(*center_of(tile))
                    bob = 0.05 * tile_points * math.sin(4 * time_s + tile[0])
                    draw_letter(canvas, letter, x, y + bob, 0.5 * tile_points)
            draw_halo(canvas, camera, self.walker, time_s)
            pose = (*self.walker.place_m, self.walker.heading)
            flash = ("siren-red", "siren-blue")[int(4 * time_s) % 2]
            parts = [self.sheet.place("police", *pose, _CAR_SCALE), self.sheet.place(flash, *pose)]
            self.view.draw_sprites(canvas, camera, joined(parts))


def draw_letter(
    canvas: Canvas, letter: str, x: float, y: float, radius: float, is_lit: bool = True
) -> None:
    font = theme.BOLD.sized(max(6, round(1.3 * radius)))
    if is_lit:
        canvas.circle(x, y + 2, radius + 2, theme.faded(theme.INK, 0.55))
        canvas.circle(x, y, radius, theme.WHITE)
        canvas.circle(x, y, radius * 0.88, theme.ACCENT)
    else:
        canvas.circle(x, y, radius, theme.LINE, stroke=1.5)
    canvas.text(letter, x, y, font, theme.INK if is_lit else theme.FAINT, "center")

"""The prize maze's picture: hedges, gravel paths, prizes and an officer on foot."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.art.sprites.sheet import Instances, joined
from roadsim.art.tiles.tileset import TileSet
from roadsim.city.grid import CROSSROADS, TILE_M, Tile, center_of
from roadsim.city.joining import join_roads
from roadsim.games.mazes.prize import PrizeGame
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.screen import Host
from roadsim.ui.kit.theme import Color
from roadsim.ui.mazes.chase_camera import lawn
from roadsim.ui.mazes.grid_scene import GridScene, draw_halo, floor_mask

# The least that each kind of prize pays.
_PRIZE_SPRITES: Final = {100: "diamond", 50: "bag", 25: "parcel", 1: "coin"}
_OVERLAP: Final = 1.03  # hides the seams between sprites
_SURROUNDINGS: Final = (24, 48, 36, 255)
_CHEER_S: Final = 0.9


def prize_sprite(points: int) -> str:
    return next(f"mazes/{name}" for least, name in _PRIZE_SPRITES.items() if points >= least)


class GardenScene(GridScene[PrizeGame]):
    def __init__(self, window: Host, art: TileSet, game: PrizeGame) -> None:
        maze = game.maze
        super().__init__(window, art, game, lawn(maze.width, maze.height))
        is_floor = floor_mask(game)
        self._scenery = joined(
            [
                self._joined_up("path", is_floor, is_floor & ~_open_ground(is_floor)),
                self._joined_up("hedge", ~is_floor, ~is_floor),
                self.sheet.place("mazes/finish", *center_of(maze.exit)),
            ]
        )
        self._prizes = self._place_prizes()
        self._cheers: list[tuple[Tile, int, float]] = []  # where, for how much, and since when

    def goals(self) -> Iterable[tuple[Tile, Color]]:
        yield self.game.maze.exit, theme.WHITE
        yield from ((tile, theme.ACCENT) for tile in self.game.remaining)

    def press(self, key: str) -> None:
        before = self.game.winnings
        super().press(key)
        if won := self.game.winnings - before:
            self._prizes = self._place_prizes()
            self._cheers = [*self._cheers[-8:], (self.game.position, won, self.window.time_s)]

    def draw(self, canvas: Canvas, camera: Camera) -> None:
        time_s = self.window.time_s
        prizes = self._prizes.copy()
        prizes["y"] += 0.5 * np.sin(4 * time_s + prizes["x"])
        if not self.has_fog:
            canvas.box(camera.viewport, _SURROUNDINGS)
        self.view.draw(canvas, camera, _in_view(joined([self._scenery, prizes]), camera))
        with canvas.clipped(camera.viewport):
            if self.shows(self.game.maze.exit):
                x_m, y_m = center_of(self.game.maze.exit)
                x, y = camera.to_screen(x_m, y_m + TILE_M * (-0.9 if y_m > TILE_M else 0.9))
                widgets.pill(canvas, "EXIT", x, y, theme.WHITE)
            draw_halo(canvas, camera, self.walker, time_s)
            self.view.draw_sprites(canvas, camera, self.walker.on_foot(self.sheet, 1.3))
            for tile, points, since_s in self._cheers:
                if (age := (time_s - since_s) / _CHEER_S) < 1:
                    x, y = camera.to_screen(*center_of(tile))
                    widgets.pill(
                        canvas, f"+{points}", x, y - 24 - 26 * age, theme.ACCENT, 3 - 3 * age
                    )

    def _place_prizes(self) -> Instances:
        places = np.array([center_of(tile) for tile in self.game.remaining]).reshape(-1, 2)
        numbers = self.sheet.numbers(map(prize_sprite, self.game.remaining.values()))
        return self.sheet.place(numbers, *places.T)

    def _joined_up(
        self, kind: str, joins: NDArray[np.bool_], where: NDArray[np.bool_]
    ) -> Instances:
        """Hedges and paths join their neighbors just as roads do."""
        arms = join_roads((joins * CROSSROADS).astype(np.uint8))[where]
        y, x = (np.array(np.nonzero(where)) + 0.5) * TILE_M
        numbers = self.sheet.numbers(f"mazes/{kind}-{bits:02}" for bits in range(16))
        return self.sheet.place(numbers[arms], x, y, scale=_OVERLAP)


def _open_ground(is_floor: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Floor that is wider than a passage, which is left as lawn."""
    corners = [np.s_[y : y - 1 or None, x : x - 1 or None] for y in (0, 1) for x in (0, 1)]
    squares = np.all([is_floor[corner] for corner in corners], axis=0)
    is_open = np.zeros_like(is_floor)
    for corner in corners:
        is_open[corner] |= squares
    return is_open


def _in_view(sprites: Instances, camera: Camera) -> Instances:
    left, top, right, bottom = camera.visible_m
    x, y = sprites["x"], sprites["y"]
    is_near = (
        (x > left - TILE_M) & (x < right + TILE_M) & (y > top - TILE_M) & (y < bottom + TILE_M)
    )
    return sprites.compress(is_near)

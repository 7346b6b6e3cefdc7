"""A flat maze on screen: the city's map view, a walker on it, and perhaps fog."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Final, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from roadsim.art.sprites.sheet import Instances
from roadsim.art.tiles.tileset import TileSet
from roadsim.city.city import City
from roadsim.city.grid import TILE_M, Tile, center_of
from roadsim.games.mazes.grid_game import GridGame
from roadsim.ui.kit import theme
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect
from roadsim.ui.kit.map_view import MapView
from roadsim.ui.kit.minimap import Minimap
from roadsim.ui.kit.screen import Host
from roadsim.ui.kit.theme import Color
from roadsim.ui.mazes.chase_camera import lawn
from roadsim.ui.mazes.walker import SLIDE_S, Walker

MOST_MARKS: Final = 200
_PASSAGE: Final = (150, 156, 150, 255)
_WALL: Final = (28, 62, 44, 255)

G = TypeVar("G", bound=GridGame)


class GridScene(ABC, Generic[G]):
    def __init__(self, window: Host, art: TileSet, game: G, ground: City) -> None:
        self.window = window
        self.game = game
        self.ground = ground
        self.sheet = art.sprites
        self.view = MapView(window, ground, art)
        self.walker = Walker(game.position, game.facing)
        self.has_fog = False
        self._minimap = Minimap(_Sketch(window, art, game))
        self._fog_laid_at: int | None = None

    @abstractmethod
    def draw(self, canvas: Canvas, camera: Camera) -> None: ...

    @abstractmethod
    def goals(self) -> Iterable[tuple[Tile, Color]]:
        """What the minimap marks."""

    def press(self, key: str) -> None:
        self.game.press(key)

    def update(self, dt_s: float, slide_s: float = SLIDE_S) -> None:
        self.walker.update(dt_s, self.game.position, self.game.facing, slide_s)
        self._lift_fog()

    def lay_fog(self) -> None:
        self.has_fog = True
        self._lift_fog()

    def shows(self, tile: Tile) -> bool:
        return not self.has_fog or bool(self.game.seen[tile[1], tile[0]])

    def draw_minimap(self, canvas: Canvas, rect: Rect, camera: Camera) -> None:
        small = self._minimap.draw(canvas, rect, camera)
        marks = [(center_of(tile), color) for tile, color in self.goals() if self.shows(tile)]
        for place_m, color in [*marks[:MOST_MARKS], (self.walker.place_m, theme.POLICE)]:
            canvas.circle(*small.to_screen(*place_m), 3.5, theme.INK)
            canvas.circle(*small.to_screen(*place_m), 2.5, color)

    def _lift_fog(self) -> None:
        if self.has_fog and self._fog_laid_at != self.game.moves:
            self._fog_laid_at = self.game.moves
            for view in (self.view, self._minimap.view):
                view.set_fog(~self.game.seen)


class _Sketch(MapView):
    """A maze in two flat colors, which can still be followed when it is tiny."""

    def __init__(self, window: Host, art: TileSet, game: GridGame) -> None:
        super().__init__(window, lawn(*game.seen.shape[::-1]), art)
        self._colors_by_cell = np.where(floor_mask(game)[..., None], _PASSAGE, _WALL)
        self.set_fog(None)

    def set_fog(self, hidden: NDArray[np.bool_] | None) -> None:
        pixels = self._colors_by_cell.astype(np.uint8)
        if hidden is not None:
            pixels[hidden] = theme.INK
        self._picture = Image.fromarray(pixels)

    def draw(self, canvas: Canvas, camera: Camera, sprites: Instances | None = None) -> None:
        canvas.image(self._picture, camera.city_rect)


def floor_mask(game: GridGame) -> NDArray[np.bool_]:
    is_floor = np.zeros_like(game.seen)
    xs, ys = zip(*game.floor, strict=True)
    is_floor[ys, xs] = True
    return is_floor


def draw_halo(canvas: Canvas, camera: Camera, walker: Walker, time_s: float) -> None:
    """A pulsing ring, so that the player is found at a glance."""
    x, y = camera.to_screen(*walker.place_m)
    radius = camera.points_per_m * TILE_M * (0.62 + 0.04 * math.sin(5 * time_s))
    canvas.circle(x, y, radius, theme.faded(theme.POLICE, 0.35))
    canvas.circle(x, y, radius, theme.POLICE, stroke=2.5)

"""Cities and their traffic as Pillow images, with no display."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import lru_cache
from numbers import Integral, Real
from typing import TYPE_CHECKING, Final

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from roadsim.art.color.colors import GROUND_ROW, PLAIN_ROW
from roadsim.art.color.daylight import Daylight, daylight_at
from roadsim.art.credit import write_credit
from roadsim.art.ground.decks import strips_near
from roadsim.art.ground.tiling import Ground, lay_ground, mosaic, sheet_room
from roadsim.art.sprites.scene import Scene
from roadsim.art.tiles.features import DECK_SHADOW_LIGHT, DECK_SHADOW_M
from roadsim.art.tiles.tileset import BUNDLED_TILE_PX, TileSet, tileset_for
from roadsim.base.errors import RoadsimError
from roadsim.city.city import City
from roadsim.city.grid import TILE_M
from roadsim.sim.frame import Frame

if TYPE_CHECKING:
    from roadsim.sim.world import Simulation

Area = tuple[int, int, int, int]  # x, y, width and height, in tiles

FIT_PX: Final = 4096
MAX_ZOOM: Final = 16
MAX_PICTURE_PIXELS: Final = 8192 * 8192
_LEAST_EASED_PX: Final = 3  # of a tile. Any smaller, and its character does as well
SAMPLES: Final = 3  # each way, for each pixel of a sprite


def picture(
    subject: Simulation | City,
    *,
    area: Area | None = None,
    zoom: float | None = None,
    daylight: Daylight | str | None = None,
    tileset: TileSet | None = None,
) -> Image.Image:
    """Draw a city, or a world with its traffic. At zoom 1 a tile is 40 pixels.

    With no `daylight`, the light is that of the city's clock.
    """
    city: City = subject if isinstance(subject, City) else subject.city
    world = None if isinstance(subject, City) else subject
    return Easel(city, tileset or tileset_for(city), area, zoom, daylight).draw(world)


def sprite_picture(
    tileset: TileSet, name: str, row: int = PLAIN_ROW, daylight: Daylight = Daylight.DAY
) -> Image.Image:
    return Image.fromarray(tileset.colors.table(daylight)[row][tileset.sprites.image(name)])


class Easel:
    """Draws one view of a city, as many times as its traffic moves."""

    def __init__(
        self,
        city: City,
        tileset: TileSet,
        area: Area | None = None,
        zoom: float | None = None,
        daylight: Daylight | str | None = None,
        fit_px: int = FIT_PX,
    ) -> None:
        self.tileset = tileset
        self._city = city
        self._daylight = checked_daylight(daylight)
        self.area = _, _, width, height = checked_area(area, city)
        self.tile_px = _checked_tile_px(zoom, width, height, tileset.tile_px, fit_px)
        self.size = (width * self.tile_px, height * self.tile_px)
        self.scene = Scene(tileset.sprites)
        ground = lay_ground(city, tileset)
        if self.tile_px < _LEAST_EASED_PX:
            ground = replace(ground, unpainted=None)
        self._blocks = blocks_of(self.area, ground, tileset)
        self._block = lru_cache(maxsize=4)(ground.part)

    def daylight_at(self, time_s: float) -> Daylight:
        return self._daylight or daylight_at(self._city, time_s)

    def draw(self, world: Simulation | None = None) -> Image.Image:
        time_s = world.time_s if world else 0.0
        daylight = self.daylight_at(time_s)
        table = self.tileset.colors.table(daylight, time_s)
        image = self._ground(table[GROUND_ROW, :, :3])
        x, y, width, height = (tiles * TILE_M for tiles in self.area)
        frame, box = world.frame if world else Frame(self._city), (x, y, x + width, y + height)
        sprites = self.scene.instances(frame, box, self.tile_px / TILE_M, daylight)
        for instance in sprites.lower.tolist():
            self._stamp(image, instance, table, is_lower=True)
        for instance in sprites.upper.tolist():
            self._stamp(image, instance, table, is_lower=False)
        write_credit(image, self._city.settings.credit)
        return image

    def _ground(self, palette: NDArray[np.uint8]) -> Image.Image:
        image = Image.new("RGB", self.size)
        for block in self._blocks:
            left, top = ((block[axis] - self.area[axis]) * self.tile_px for axis in (0, 1))
            image.paste(self._colored(self._block(*block), palette), (left, top))
        return image

    def _colored(self, ground: Ground, palette: NDArray[np.uint8]) -> Image.Image:
        count, native_px = ground.tiles.shape[:2]
        column = Image.fromarray(ground.tiles.reshape(-1, native_px))
        column.putpalette(palette.tobytes())
        column = column.convert("RGB")
        if self.tile_px % native_px and self.tile_px > native_px:
            # Enlarging past the size first keeps pixels crisp, yet all equally wide.
            whole = native_px * math.ceil(2 * self.tile_px / native_px)
            column = column.resize((whole, count * whole), Image.Resampling.NEAREST)
        column = column.resize((self.tile_px, count * self.tile_px), Image.Resampling.BOX)
        tiles = np.asarray(column).reshape(count, self.tile_px, self.tile_px, 3)
        return Image.fromarray(mosaic(tiles, ground.cells))

    def _stamp(
        self, image: Image.Image, instance: list[float], table: NDArray[np.uint8], is_lower: bool
    ) -> None:
        x, y, heading, length, width, *rectangle, row, alpha, _ = instance
        left, top, columns, rows = map(int, rectangle)
        indices = self.tileset.sprites.pixels[top : top + rows, left : left + columns]
        colors = table[int(row)]
        if alpha < 1:
            colors = (colors * (1, 1, 1, alpha)).astype(np.uint8)
        px_per_m = self.tile_px / TILE_M
        center = (
            x * px_per_m - self.area[0] * self.tile_px,
            y * px_per_m - self.area[1] * self.tile_px,
        )
        sprite = Image.fromarray(colors[indices])
        size = length * px_per_m, width * px_per_m
        if found := _turned(image.size, sprite, center, heading, size):
            turned, corner = found
            turned = self._under_decks(turned, corner) if is_lower else turned
            image.paste(turned, corner, turned)

    def _under_decks(self, sprite: Image.Image, corner: tuple[int, int]) -> Image.Image:
        pixel_m, pixels = TILE_M / self.tile_px, np.array(sprite)
        x, y = ((np.arange(size) + 0.5 - size / 2) * pixel_m for size in sprite.size)
        middle = (complex(*corner) + complex(*sprite.size) / 2) * pixel_m
        (strips,) = strips_near(self._city, np.array([middle + complex(*self.area[:2]) * TILE_M]))
        aside_m = np.array([a * x + b * y[:, None] + c for a, b, c in strips])
        is_shaded = (abs(aside_m - DECK_SHADOW_M) < TILE_M / 2).any(axis=0)
        pixels[is_shaded, :3] = pixels[is_shaded, :3] * DECK_SHADOW_LIGHT
        pixels[(abs(aside_m) < TILE_M / 2).any(axis=0)] = 0
        return Image.fromarray(pixels)


def blocks_of(area: Area, ground: Ground, tileset: TileSet) -> list[Area]:
    """To paint one at a time, since each tile of an eased road has its own picture."""
    x, y, width, height = area
    side = max(width, height)
    if len(ground.to_paint) > (room := sheet_room(tileset) // 2):
        side = math.isqrt(room)
    return [
        (left, top, min(side, x + width - left), min(side, y + height - top))
        for top in range(y, y + height, side)
        for left in range(x, x + width, side)
    ]


def _turned(
    within: tuple[int, int],
    sprite: Image.Image,
    center: tuple[float, float],
    heading: float,
    size: tuple[float, float],
) -> tuple[Image.Image, tuple[int, int]] | None:
    """The part of a sprite that is within a picture, and where its corner goes."""
    cos, sin = math.cos(heading), math.sin(heading)
    reach_x = (abs(cos) * size[0] + abs(sin) * size[1]) / 2
    reach_y = (abs(sin) * size[0] + abs(cos) * size[1]) / 2
    left, top = max(0, int(center[0] - reach_x)), max(0, int(center[1] - reach_y))
    width = min(within[0], math.ceil(center[0] + reach_x)) - left
    height = min(within[1], math.ceil(center[1] + reach_y)) - top
    if width <= 0 or height <= 0:
        return None
    # Pillow wants the way back: from a sample of the picture to a pixel of the sprite.
    dx, dy = left - center[0], top - center[1]
    along, across = sprite.width / size[0], sprite.height / size[1]
    matrix = (
        *(cos * along / SAMPLES, sin * along / SAMPLES),
        (dx * cos + dy * sin) * along + sprite.width / 2,
        *(-sin * across / SAMPLES, cos * across / SAMPLES),
        (dy * cos - dx * sin) * across + sprite.height / 2,
    )
    turned = sprite.transform((width * SAMPLES, height * SAMPLES), Image.Transform.AFFINE, matrix)
    return turned.reduce(SAMPLES), (left, top)


def checked_daylight(daylight: Daylight | str | None) -> Daylight | None:
    try:
        return None if daylight is None else Daylight(daylight)
    except ValueError:
        raise RoadsimError(f"daylight must be day, dusk or night, not {daylight!r}.") from None


def checked_area(area: Area | None, city: City) -> Area:
    if area is None:
        return 0, 0, city.width, city.height
    given: object = area
    if (
        not isinstance(given, tuple | list)
        or [isinstance(n, Integral) for n in given] != [True] * 4
    ):
        raise RoadsimError(f"an area is four whole numbers (x, y, width, height), not {area!r}.")
    x, y, width, height = map(int, area)
    if min(width, height) < 1 or not city.contains((x, y)):
        raise RoadsimError(
            f"the area {x},{y},{width},{height} must begin on the map, which is "
            f"{city.width}x{city.height}, and be at least one tile each way."
        )
    return x, y, min(width, city.width - x), min(height, city.height - y)


def checked_zoom(zoom: object) -> float:
    if not isinstance(zoom, Real) or not 0 < float(zoom) <= MAX_ZOOM:
        raise RoadsimError(f"the zoom must be above 0 and at most {MAX_ZOOM}, not {zoom!r}.")
    return float(zoom)


def _checked_tile_px(
    zoom: float | None, width: int, height: int, native_px: int, fit_px: int
) -> int:
    if zoom is None:
        return max(1, min(max(native_px, BUNDLED_TILE_PX), fit_px // max(width, height)))
    tile_px = max(1, round(checked_zoom(zoom) * BUNDLED_TILE_PX))
    if width * height * tile_px**2 > MAX_PICTURE_PIXELS:
        raise RoadsimError(
            f"the picture would be {width * tile_px:,}x{height * tile_px:,} pixels, and the limit "
            f"is {MAX_PICTURE_PIXELS:,} in all. Choose a lower zoom or a smaller area."
        )
    return tile_px

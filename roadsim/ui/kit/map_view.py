"""Draws a city's ground as one quad and its sprites as one batch, at any zoom."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, Final

import numpy as np
from arcade.gl import Texture2D
from numpy.typing import NDArray
from PIL import Image

from roadsim.art.colors import Daylight
from roadsim.art.ground import Ground, lay_ground
from roadsim.art.tileset import TileSet
from roadsim.mapfile.city import City
from roadsim.mapfile.grid import TILE_M
from roadsim.ui.kit import gpu, theme
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import clamp

if TYPE_CHECKING:
    from roadsim.ui.window import Window

# As tiles shrink between these sizes on screen, their pictures give way to one flat color each.
_FLAT_BELOW_PX: Final = 3.0
_PICTURES_ABOVE_PX: Final = 9.0


class MapView:
    def __init__(
        self, window: Window, city: City, art: TileSet, ground: Ground | None = None
    ) -> None:
        """Laying a huge city's `ground` takes seconds, so it may be done beforehand."""
        self._window, self._ctx = window, window.ctx
        self.city = city
        self.daylight = Daylight.DAY
        self._sprites = gpu.Quads(self._ctx, pose=3, size_m=2, source=4, look=2)
        self._fog: Texture2D | None = None
        self.set_art(art, ground)

    def set_art(self, art: TileSet, ground: Ground | None = None) -> None:
        self.art = art
        self._sprite_sheet = gpu.texture(self._ctx, art.sprites.pixels)
        self.set_city(self.city, ground)

    def set_city(self, city: City, ground: Ground | None = None) -> None:
        ground = ground or lay_ground(city, self.art)
        rows, columns = np.divmod(ground.cells, ground.columns)
        self.city = city
        self._cells = gpu.texture(self._ctx, np.dstack([columns, rows]).astype(np.uint16))
        self._indices = ground.sheet()
        self._sheet = gpu.texture(self._ctx, self._indices)
        self._shrunk: dict[tuple[Daylight, int], Texture2D] = {}
        self._flat: tuple[Daylight, Texture2D] | None = None

    def set_fog(self, hidden: NDArray[np.bool_] | None) -> None:
        """Hide the tiles that are True, with whatever stands on them."""
        self._fog = None
        if hidden is not None:
            self._fog = gpu.texture(self._ctx, hidden.astype(np.uint8) * 255, smooth=True)

    def draw(self, canvas: Canvas, camera: Camera, sprites: NDArray[Any] | None = None) -> None:
        tile_px = camera.points_per_m * TILE_M * canvas.scale
        flatness = (_PICTURES_ABOVE_PX - tile_px) / (_PICTURES_ABOVE_PX - _FLAT_BELOW_PX)
        with canvas.clipped(camera.viewport):
            if flatness < 1:
                self._draw_tiles(canvas, camera, tile_px)
            if flatness > 0:
                canvas.stretch(self._flat_colors(), camera.city_rect, clamp(flatness, 0, 1))
            if sprites is not None:
                self.draw_sprites(canvas, camera, sprites)
            if self._fog is not None:
                shader = canvas.shader("image", "FOG")
                shader["paint"] = theme.BACKDROP
                self._fog.use(0)
                canvas.cover(shader, camera.city_rect)

    def _draw_tiles(self, canvas: Canvas, camera: Camera, tile_px: float) -> None:
        # Picking one index for each pixel would shimmer once the art is finer than the screen.
        shrunk = tile_px < self.art.tile_px - 0.01
        shader = canvas.shader("ground", "SHRUNK" if shrunk else "PLAIN")
        if shrunk:
            # Two sizes to an octave are sharp enough, and few enough to keep.
            halvings = math.floor(2 * math.log2(self.art.tile_px / tile_px) + 0.01) / 2
            shader["tile_px"] = size_px = max(1, round(self.art.tile_px / 2**halvings))
            self._shrunk_sheet(size_px).use(0)
        else:
            shader["tile_px"], shader["colors"] = self.art.tile_px, 1
            self._color_table().use(1)
            self._sheet.use(0)
        self._cells.use(2)
        shader["cells"], shader["tile_on_screen_px"] = 2, tile_px
        shader["origin_px"] = _origin_px(canvas, camera)
        self._ctx.enable_only()  # the ground is opaque, and blending is dear in software
        canvas.cover(shader, camera.city_rect.overlap(camera.viewport))
        self._ctx.enable(self._ctx.BLEND)

    def draw_sprites(self, canvas: Canvas, camera: Camera, sprites: NDArray[Any]) -> None:
        """Sprites alone, over whatever has been drawn so far."""
        px_per_m = camera.points_per_m * canvas.scale
        origin_x, origin_y = _origin_px(canvas, camera)
        shader = canvas.shader("sprites")
        shader["center_m"] = camera.x, camera.y
        shader["center_px"] = origin_x + camera.x * px_per_m, origin_y + camera.y * px_per_m
        shader["px_per_m"], shader["colors"] = px_per_m, 1
        self._color_table().use(1)
        self._sprite_sheet.use(0)
        self._sprites.draw(shader, sprites.tobytes())

    def _color_table(self) -> Texture2D:
        return gpu.texture(self._ctx, self.art.colors.table(self.daylight, self._window.time_s))

    def _shrunk_sheet(self, size_px: int) -> Texture2D:
        if (self.daylight, size_px) not in self._shrunk:
            picture = Image.fromarray(self._indices)
            picture.putpalette(self.art.colors.table(self.daylight)[0, :, :3].tobytes())
            w, h = (side // self.art.tile_px * size_px for side in picture.size)
            small = picture.convert("RGB").resize((w, h), Image.Resampling.BOX).convert("RGBA")
            self._shrunk = {k: v for k, v in self._shrunk.items() if k[0] is self.daylight}
            self._shrunk[self.daylight, size_px] = gpu.texture(self._ctx, np.asarray(small), True)
        return self._shrunk[self.daylight, size_px]

    def _flat_colors(self) -> Texture2D:
        if self._flat is None or self._flat[0] is not self.daylight:
            picture = Image.fromarray(self.city.tiles)
            picture.putpalette(self.art.colors.minimap(self.daylight).tobytes())
            texture = gpu.texture(self._ctx, np.asarray(picture.convert("RGBA")))
            texture.build_mipmaps()
            texture.filter = self._ctx.LINEAR_MIPMAP_NEAREST, self._ctx.NEAREST
            self._flat = self.daylight, texture
        return self._flat[1]


def _origin_px(canvas: Canvas, camera: Camera) -> tuple[int, int]:
    """The map's corner on a whole pixel, so that the art does not crawl as the view moves."""
    x, y = camera.to_screen(0, 0)
    return round(x * canvas.scale), round(y * canvas.scale)

"""Draws a city's ground as one quad and its sprites as one batch, at any zoom.

Only the part in view goes to the graphics card, so a new city costs no more than a scroll.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any, Final, NamedTuple

import numpy as np
from arcade.gl import Program, Texture2D
from numpy.typing import NDArray

from roadsim.art.color.daylight import Daylight
from roadsim.art.ground.decks import strips_near
from roadsim.art.ground.scenery import BORDER_TILES, Pixels, Scenery, lay_scenery, shrunk_sheet
from roadsim.art.tiles.features import DECK_SHADOW_LIGHT, DECK_SHADOW_M
from roadsim.art.tiles.tileset import TileSet
from roadsim.city.city import City
from roadsim.city.grid import TILE_M
from roadsim.ui.kit import gpu, theme
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect, clamp
from roadsim.ui.kit.screen import Host
from roadsim.ui.kit.theme import Color

# As tiles shrink between these sizes on screen, their pictures give way to one flat color each.
_FLAT_BELOW_PX: Final = 3.0
_PICTURES_ABOVE_PX: Final = 9.0
_SNAP: Final = 64  # a patch serves until the view has moved about this many of its cells
_KEPT_PATCHES: Final = 8
_SURROUNDINGS_LIGHT: Final = 0.3
_RELIGHTING_S: Final = 3.0
_REPAINT_SHARE: Final = 0.25  # of the way to the edge of the painted roads

_Sheets = dict[tuple[Daylight, int], Texture2D | None]  # None while it is being made


class _Patch(NamedTuple):
    """A part of one of the scenery's grids, whose cells are 2**halvings tiles a side."""

    halvings: int
    left: int
    top: int
    right: int
    bottom: int

    @property
    def part(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)


class MapView:
    def __init__(
        self, window: Host, city: City, art: TileSet, scenery: Scenery | None = None
    ) -> None:
        """Laying a huge city's `scenery` takes seconds, so it may be done beforehand."""
        self._window, self._ctx = window, window.ctx
        self.art = art
        self.daylight = Daylight.DAY
        self.is_smooth = True  # when zoomed out, which takes a background task for each new city
        self._fading = Daylight.DAY, -math.inf  # from this light, until then
        self._sprites = gpu.Quads(self._ctx, pose=3, size_m=2, source=4, look=3)
        self._lower = gpu.Quads(self._ctx, pose=3, size_m=2, source=4, look=3, deck=3, other_deck=3)
        self._fog: Texture2D | None = None
        self._textures: dict[str, Texture2D] = {}
        self.set_city(city, scenery)

    def set_city(self, city: City, scenery: Scenery | None = None) -> None:
        self.city, self._repainting = city, False
        self._show(scenery or lay_scenery(city, self.art))

    def _show(self, scenery: Scenery) -> None:
        self.scenery = scenery
        if self.art is not self.scenery.art:
            self.art, self._textures = self.scenery.art, {}
        self._textures.pop("ground", None)
        self._patches: dict[object, Texture2D] = {}
        self._shrunk: _Sheets = {}
        self._surroundings: dict[Daylight, Color] = {}

    def set_daylight(self, daylight: Daylight, is_gradual: bool) -> None:
        if daylight is not self.daylight:
            self._fading = self.daylight, self._window.time_s + _RELIGHTING_S * is_gradual
            self.daylight = daylight

    @property
    def _former_light_share(self) -> float:
        return max(0.0, self._fading[1] - self._window.time_s) / _RELIGHTING_S

    def set_fog(self, hidden: NDArray[np.bool_] | None) -> None:
        """Hide the tiles that are True, with whatever stands on them."""
        self._fog = None
        if hidden is not None:
            self._fog = gpu.texture(self._ctx, hidden.astype(np.uint8) * 255, smooth=True)

    def draw(self, canvas: Canvas, camera: Camera, sprites: NDArray[Any] | None = None) -> None:
        with canvas.clipped(camera.viewport):
            self._draw_ground(canvas, camera, camera.city_rect)
            if sprites is not None:
                self.draw_sprites(canvas, camera, sprites)
            if self._fog is not None:
                shader = canvas.shader("image", "FOG")
                shader["paint"] = theme.BACKDROP
                self._fog.use(0)
                canvas.cover(shader, camera.city_rect)

    def draw_with_surroundings(self, canvas: Canvas, camera: Camera) -> None:
        """Land and water carry on past the map's edge, and fade into the distance."""
        city, view = camera.city_rect, camera.viewport
        reach = BORDER_TILES * TILE_M * camera.points_per_m
        whole, distant = city.inset(-reach), self._distant_color()
        if whole.overlap(view) != view:
            canvas.fill(view, distant)
        self.keep_painted(camera)
        self._draw_ground(canvas, camera, whole)
        shader = canvas.shader("paint", "SURROUNDINGS")
        shader["city_px"] = [canvas.scale * at for at in (city.x, city.y, city.right, city.bottom)]
        shader["reach_px"], shader["paint"] = reach * canvas.scale, distant
        between = whole.inset(0, reach)
        for strip, _ in (
            *(whole.cut_top(reach), whole.cut_bottom(reach)),
            *(between.cut_left(reach), between.cut_right(reach)),
        ):
            if (seen := strip.overlap(view)).w * seen.h:
                canvas.cover(shader, seen)

    def draw_sprites(self, canvas: Canvas, camera: Camera, sprites: NDArray[Any]) -> None:
        """Sprites alone, over whatever has been drawn so far."""
        self._sprites.draw(self._sprite_shader(canvas, camera, "PLAIN"), sprites.tobytes())

    def draw_under_decks(self, canvas: Canvas, camera: Camera, sprites: NDArray[Any]) -> None:
        """The same, but flyovers hide and shade them."""
        if not len(sprites):
            return
        decks = strips_near(self.city, sprites["x"] + 1j * sprites["y"]).reshape(len(sprites), -1)
        own = np.frombuffer(sprites.tobytes(), np.float32).reshape(len(sprites), -1)
        shader = self._sprite_shader(canvas, camera, "LOWER")
        shader["half_deck_m"], shader["shadow"] = TILE_M / 2, (DECK_SHADOW_M, DECK_SHADOW_LIGHT)
        self._lower.draw(shader, np.hstack([own, decks], dtype=np.float32).tobytes())

    def keep_painted(self, camera: Camera) -> None:
        """A huge city's eased roads are painted only round the view, and again as it moves."""
        scenery = self.scenery
        if not scenery.unpainted or self._repainting:
            return
        middle = (
            int(camera.x / TILE_M) + scenery.corner[0],
            int(camera.y / TILE_M) + scenery.corner[1],
        )
        moved_tiles = math.dist(middle, scenery.painted_round)
        if moved_tiles <= scenery.painted_reach_tiles * _REPAINT_SHARE:
            return

        def show(made: Future[Scenery]) -> None:
            if self.scenery is scenery:
                self._repainting = False
                self._show(made.result())

        if camera.points_per_m * TILE_M > _FLAT_BELOW_PX:
            self._repainting = True
            self._window.background.submit(partial(scenery.repainted, middle), show)

    def _sprite_shader(self, canvas: Canvas, camera: Camera, variant: str) -> Program:
        shader = canvas.shader("sprites", variant)
        px_per_m = camera.points_per_m * canvas.scale
        origin_x, origin_y = _origin_px(canvas, camera)
        shader["center_m"] = camera.x, camera.y
        shader["center_px"] = origin_x + camera.x * px_per_m, origin_y + camera.y * px_per_m
        shader["px_per_m"], shader["colors"] = px_per_m, 1
        sheet, colors = self._texture("sprites", self.art.sprites.pixels), self._color_table()
        colors.use(1)
        sheet.use(0)
        return shader

    def _draw_ground(self, canvas: Canvas, camera: Camera, within: Rect) -> None:
        tile_px = camera.points_per_m * TILE_M * canvas.scale
        flatness = (_PICTURES_ABOVE_PX - tile_px) / (_PICTURES_ABOVE_PX - _FLAT_BELOW_PX)
        seen = within.overlap(camera.viewport)
        if flatness < 1:
            self._draw_tiles(canvas, camera, tile_px, seen)
        if flatness > 0:
            with canvas.clipped(seen):
                self._draw_flat(canvas, camera, tile_px, min(flatness, 1))

    def _draw_tiles(self, canvas: Canvas, camera: Camera, tile_px: float, seen: Rect) -> None:
        patch, scenery = self._patch_seen(camera, 0), self.scenery
        cells = self._patch_texture(patch, lambda: scenery.places_on_sheet(patch.part))
        if shrunk := self._shrunk_sheet(tile_px):
            shader, (size_px, sheet) = canvas.shader("ground", "SHRUNK"), shrunk
        else:
            shader, size_px = canvas.shader("ground"), self.art.tile_px
            sheet, shader["colors"] = self._texture("ground", scenery.sheet), 1
            self._color_table().use(1)
        sheet.use(0)
        cells.use(2)
        shader["cells"], shader["tile_px"], shader["tile_on_screen_px"] = 2, size_px, tile_px
        (x, y), (left, top) = _origin_px(canvas, camera), scenery.corner
        shader["origin_px"] = x + (patch.left - left) * tile_px, y + (patch.top - top) * tile_px
        self._ctx.enable_only()  # the ground is opaque, and blending is dear in software
        canvas.cover(shader, seen)
        self._ctx.enable(self._ctx.BLEND)

    def _draw_flat(self, canvas: Canvas, camera: Camera, tile_px: float, opacity: float) -> None:
        halvings = int(clamp(round(-math.log2(tile_px)), 0, self.scenery.coarsest))
        patch = self._patch_seen(camera, halvings)
        colors = partial(self.scenery.flat_colors, self.daylight, halvings, patch.part)
        texture = self._patch_texture((patch, self.daylight), colors)
        texture.filter = self._ctx.LINEAR, self._ctx.NEAREST
        left, top = self.scenery.corner
        corners = (
            camera.to_screen(((x << halvings) - left) * TILE_M, ((y << halvings) - top) * TILE_M)
            for x, y in ((patch.left, patch.top), (patch.right, patch.bottom))
        )
        canvas.stretch(texture, Rect.between(*corners), opacity)

    def _patch_seen(self, camera: Camera, halvings: int) -> _Patch:
        def span(low_m: float, high_m: float, corner: int, tiles: int) -> tuple[int, int]:
            cells = math.ceil(tiles / 2**halvings)
            low, high = (
                int(clamp((edge_m / TILE_M + corner) / 2**halvings, 0, cells - 1)) // _SNAP * _SNAP
                for edge_m in (low_m - TILE_M, high_m + TILE_M)
            )
            return low, min(cells, high + _SNAP)

        (left_m, top_m, right_m, bottom_m), scenery = camera.visible_m, self.scenery
        left, right = span(left_m, right_m, scenery.corner[0], scenery.cells.shape[1])
        top, bottom = span(top_m, bottom_m, scenery.corner[1], scenery.cells.shape[0])
        return _Patch(halvings, left, top, right, bottom)

    def _patch_texture(self, name: object, pixels: Callable[[], NDArray[Any]]) -> Texture2D:
        texture = self._patches.pop(name, None) or gpu.texture(self._ctx, pixels())
        self._patches[name] = texture
        if len(self._patches) > _KEPT_PATCHES:
            del self._patches[next(iter(self._patches))]
        return texture

    def _texture(self, name: str, pixels: Pixels) -> Texture2D:
        if name not in self._textures:
            self._textures[name] = gpu.texture(self._ctx, pixels)
        return self._textures[name]

    def _color_table(self) -> Texture2D:
        table = self.art.colors.table(self.daylight, self._window.time_s)
        if share := self._former_light_share:
            former = self.art.colors.table(self._fading[0], self._window.time_s)
            table = (table * (1 - share) + former * share).round().astype(np.uint8)
        return gpu.texture(self._ctx, table)

    def _shrunk_sheet(self, tile_px: float) -> tuple[int, Texture2D] | None:
        """Picking one index for each pixel would shimmer once the art is finer than the screen."""
        if tile_px >= self.art.tile_px - 0.01 or not self.is_smooth:
            return None
        # Two sizes to an octave are sharp enough, and few enough to keep.
        halvings = math.floor(2 * math.log2(self.art.tile_px / tile_px) + 0.01) / 2
        size_px = max(1, round(self.art.tile_px / 2**halvings))
        wanted, sheets, ctx = (self.daylight, size_px), self._shrunk, self._ctx
        if wanted not in sheets:
            for other in [other for other in sheets if other[0] is not self.daylight]:
                del sheets[other]

            def keep(made: Future[Pixels]) -> None:
                sheets[wanted] = gpu.texture(ctx, made.result(), smooth=True)

            sheets[wanted] = None
            self._window.background.submit(partial(shrunk_sheet, self.scenery, *wanted), keep)
        sheet = sheets[wanted]
        return (size_px, sheet) if sheet and not self._former_light_share else None

    def _distant_color(self) -> Color:
        if self.daylight not in self._surroundings:
            red, green, blue = self.scenery.rim_color(self.daylight)
            dim = theme.mixed(theme.INK, (red, green, blue, 255), _SURROUNDINGS_LIGHT)
            self._surroundings[self.daylight] = dim
        return self._surroundings[self.daylight]


def _origin_px(canvas: Canvas, camera: Camera) -> tuple[int, int]:
    """The map's corner on a whole pixel, so that the art does not crawl as the view moves."""
    x, y = camera.to_screen(0, 0)
    return round(x * canvas.scale), round(y * canvas.scale)

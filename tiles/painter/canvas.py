"""A small image in palette indices. Shapes are boolean masks, combined with &, | and ~."""

import random
import zlib
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from roadsim.art.color import ramps
from roadsim.art.color.colors import shade_table
from roadsim.art.noise import uniform
from roadsim.city.grid import TILE_M
from tiles.painter.palettes import SUMMER

TILE = 40
PX_PER_M = TILE / TILE_M
Mask = NDArray[np.bool_]
Field = NDArray[np.float64]
Pixels = NDArray[np.uint8]

_SHADES = shade_table(SUMMER)
_BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]]) / 16 - 15 / 32


class Rect(NamedTuple):
    x: int
    y: int
    w: int
    h: int

    @property
    def right(self) -> int:
        return self.x + self.w

    @property
    def bottom(self) -> int:
        return self.y + self.h

    @property
    def center(self) -> tuple[float, float]:
        return self.x + self.w / 2, self.y + self.h / 2

    def inset(self, by: int) -> "Rect":
        return Rect(self.x + by, self.y + by, self.w - 2 * by, self.h - 2 * by)


class Canvas:
    """Its randomness comes from its name alone, so repainting changes nothing."""

    def __init__(self, name: str, width: int = TILE, height: int = TILE) -> None:
        self.name = name
        self.width, self.height = width, height
        self.pixels: Pixels = np.zeros((height, width), np.uint8)
        self.y, self.x = np.mgrid[:height, :width] + 0.5  # the middle of each pixel
        self.row, self.column = np.mgrid[:height, :width]
        self.everywhere: Mask = np.ones((height, width), bool)
        self.dice = random.Random(zlib.crc32(name.encode()))

    def cut(self, name: str, x: int, y: int) -> "Canvas":
        """One tile of a larger painting."""
        tile = Canvas(name)
        tile.pixels = self.pixels[y : y + TILE, x : x + TILE].copy()
        return tile

    def framed(self, quarter_turns: int = 0) -> "Canvas":
        """This tile, turned clockwise, in the middle of a feature's three by three."""
        wide = Canvas(self.name, 3 * TILE, 3 * TILE)
        wide.pixels = np.pad(np.rot90(self.pixels, -quarter_turns), TILE)
        return wide

    # Shapes

    def box(self, x: float, y: float, w: float, h: float) -> Mask:
        return (x <= self.x) & (self.x < x + w) & (y <= self.y) & (self.y < y + h)

    def dot(self, x: float, y: float) -> Mask:
        return self.box(int(x), int(y), 1, 1)

    def distance(self, x: float, y: float) -> Field:
        return np.hypot(self.x - x, self.y - y)

    def disc(self, x: float, y: float, radius: float) -> Mask:
        return self.distance(x, y) < radius

    def rounded(self, x: float, y: float, w: float, h: float, radius: float) -> Mask:
        beyond_x = np.maximum(abs(self.x - x - w / 2) - w / 2 + radius, 0)
        beyond_y = np.maximum(abs(self.y - y - h / 2) - h / 2 + radius, 0)
        return np.hypot(beyond_x, beyond_y) < radius

    def line(self, x0: float, y0: float, x1: float, y1: float, width: float = 1) -> Mask:
        dx, dy = x1 - x0, y1 - y0
        share = np.clip(((self.x - x0) * dx + (self.y - y0) * dy) / (dx**2 + dy**2), 0, 1)
        return np.hypot(self.x - x0 - share * dx, self.y - y0 - share * dy) <= width / 2

    def stencil(self, x: int, y: int, rows: Sequence[str]) -> Mask:
        mask = ~self.everywhere
        mask[y : y + len(rows), x : x + len(rows[0])] = [[c == "#" for c in row] for row in rows]
        return mask

    # Textures, each from -0.5 to 0.5

    def grain(self) -> Field:
        return uniform(self.column, self.row, self.dice.getrandbits(31)) - 0.5

    def dither(self) -> Field:
        return _BAYER[self.row % 4, self.column % 4]

    def clouds(self, size: float, stretch: float = 1, drift: tuple[float, float] = (0, 0)) -> Field:
        """Smooth blotches about `size` pixels high, and `stretch` times as wide."""
        seed = self.dice.getrandbits(31)
        across, column = np.modf((self.x + drift[0]) / size / stretch + 100)
        down, row = np.modf((self.y + drift[1]) / size + 100)
        across, down = (share**2 * (3 - 2 * share) for share in (across, down))
        corners = (
            uniform(column + i, row + j, seed) * abs(1 - i - across) * abs(1 - j - down)
            for i in (0, 1)
            for j in (0, 1)
        )
        return sum(corners) - 0.5

    # Paint

    def fill(self, mask: Mask, color: int | Sequence[int], shade: ArrayLike = 0) -> None:
        """Paint with one index, or with a ramp at a shade that may differ from pixel to pixel."""
        ramp = np.atleast_1d(color)
        shades = np.clip(np.floor(np.add(shade, 0.5)), 0, len(ramp) - 1).astype(int)
        self.pixels[mask] = np.broadcast_to(ramp[shades], mask.shape)[mask]

    def glow(self, ramp: Sequence[int], strength: Field) -> None:
        """Paint with a translucent ramp, where `strength` runs from 0 (nothing) to 1."""
        shade = strength * len(ramp) + self.dither() * 0.6 * (strength > 0) - 0.7
        self.fill(shade > -0.5, ramp, shade)

    def lighten(self, mask: Mask, steps: int = 1) -> None:
        """Move each pixel along its own ramp."""
        self.pixels[mask] = _lightened(steps)[self.pixels[mask]]

    def shadow(self, mask: Mask, strength: int = 2) -> None:
        """Darken what is there, and leave a translucent shadow where nothing is."""
        is_clear = self.pixels == ramps.CLEAR
        self.pixels[mask] = _SHADES[strength, self.pixels[mask]]
        self.pixels[mask & is_clear] = ramps.SHADOW[strength]

    def cast(self, mask: Mask, length: int) -> None:
        """The shadow of something that stands on the ground."""
        self.shadow(np.any([moved(mask, n, n) for n in range(1, length + 1)], axis=0) & ~mask)

    def block(self, mask: Mask, ramp: range, shade: ArrayLike, height: int = 1) -> None:
        """A raised thing: a lit edge toward the sun, and a shadow away from it."""
        self.cast(mask, height)
        self.fill(mask, ramp, shade)
        self.lighten(sunny_edge(mask), 1)
        self.lighten(shady_edge(mask) & ~sunny_edge(mask), -1)


@cache
def _lightened(steps: int) -> Pixels:
    """What each index becomes."""
    indices = np.arange(256, dtype=np.uint8)
    for ramp in (*ramps.SURFACE_RAMPS, ramps.PAINT):
        indices[ramp] = np.clip(np.add(ramp, steps), ramp[0], ramp[-1])
    return indices


def feature(name: str) -> Canvas:
    """Three tiles a side. Its x and y still count from the corner of the one in the middle."""
    c = Canvas(name, 3 * TILE, 3 * TILE)
    c.x, c.y, c.row, c.column = c.x - TILE, c.y - TILE, c.row - TILE, c.column - TILE
    return c


def moved(mask: Mask, dx: int, dy: int) -> Mask:
    reach, (height, width) = max(abs(dx), abs(dy)), mask.shape
    wide = np.zeros((height + 2 * reach, width + 2 * reach), mask.dtype)
    wide[reach + dy :, reach + dx :][:height, :width] = mask
    return wide[reach:, reach:][:height, :width]


def sunny_edge(mask: Mask) -> Mask:
    return mask & ~(moved(mask, 1, 0) & moved(mask, 0, 1))


def shady_edge(mask: Mask) -> Mask:
    return mask & ~(moved(mask, -1, 0) & moved(mask, 0, -1))


def rim(mask: Mask) -> Mask:
    return sunny_edge(mask) | shady_edge(mask)

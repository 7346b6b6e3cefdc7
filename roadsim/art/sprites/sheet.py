"""Every sprite on one sheet, and the record that says where to draw one."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from roadsim.art.color.colors import PLAIN_ROW
from roadsim.base.assets import TILES
from roadsim.base.errors import RoadsimError

METERS_PER_PIXEL: Final = 0.15  # twice as fine as the tiles, or a car would be 15 by 6 pixels
SHEET_COLUMNS: Final = 1024
GUTTER_PX: Final = 2
FIRST_LOOSE_OWNER: Final = 2**23  # from here up, an owner stands for one sprite that moves alone

INSTANCE: Final = np.dtype(
    [
        (field, np.float32)
        for field in (
            *("x", "y", "heading", "length", "width"),  # where, in meters and radians
            *("left", "top", "columns", "rows"),  # which pixels of the sheet
            *("row", "alpha"),  # which row of the color table, and how opaque
            "owner",  # the id of the car that it moves with, minus that of the person, or 0
        )
    ]
)
Instances = NDArray[np.void]


class Sprite(NamedTuple):
    """An image that faces east, and its size on the ground."""

    pixels: NDArray[np.uint8]
    length_m: float
    width_m: float


class _Numbers(dict[str, int]):
    def __missing__(self, name: str) -> int:
        path = TILES / "sprites" / f"{name}.pcx"
        raise RoadsimError("this bundled sprite is missing. Install roadsim again.", path)


class SpriteSheet:
    def __init__(self, sprites: dict[str, Sprite]) -> None:
        self._sprites = list(sprites.values())
        self.names = list(sprites)
        self._numbers = _Numbers((name, number) for number, name in enumerate(sprites))
        self._frames: dict[str, NDArray[np.intp]] = {}
        corners, height = _shelve({name: sprite.pixels.shape for name, sprite in sprites.items()})
        self.pixels = np.zeros((height, SHEET_COLUMNS), np.uint8)
        self._blanks = np.zeros(len(sprites), INSTANCE)
        for number, (name, (pixels, length_m, width_m)) in enumerate(sprites.items()):
            (left, top), (rows, columns) = corners[name], pixels.shape
            self.pixels[top : top + rows, left : left + columns] = pixels
            self._blanks[number] = (0, 0, 0, length_m, width_m, left, top, columns, rows, 0, 1, 0)

    def image(self, name: str) -> NDArray[np.uint8]:
        return self._sprites[self._numbers[name]].pixels

    def size_m(self, name: str) -> tuple[float, float]:
        sprite = self._sprites[self._numbers[name]]
        return sprite.length_m, sprite.width_m

    def numbers(self, names: Iterable[str]) -> NDArray[np.intp]:
        """What `place` takes to draw a different sprite at each spot."""
        return np.array([self._numbers[name] for name in names], np.intp)

    def __getstate__(self) -> dict[str, object]:
        return self.__dict__ | {"_frames": {}}  # another thread may be adding to them

    def frames(self, animation: str) -> NDArray[np.intp]:
        """The numbers of the sprites called `animation`-0, -1 and so on."""
        if animation not in self._frames:
            names = (name for name in self.names if name.rpartition("-")[0] == animation)
            self._frames[animation] = self.numbers(names)
        return self._frames[animation]

    def place(
        self,
        name: str | NDArray[np.intp],
        x: ArrayLike,
        y: ArrayLike,
        heading: ArrayLike = 0.0,
        scale: ArrayLike = 1.0,
        row: ArrayLike = PLAIN_ROW,
        alpha: ArrayLike = 1.0,
        owner: ArrayLike = 0,
    ) -> Instances:
        """Instances of a sprite. Each argument is one value for all, or an array."""
        numbers = np.atleast_1d(self._numbers[name] if isinstance(name, str) else name)
        shape = np.broadcast(numbers, x, y, heading, scale, row, alpha).shape
        if 0 in shape:
            return self._blanks[:0]
        placed = self._blanks.take(np.broadcast_to(numbers, shape))
        placed["x"], placed["y"], placed["heading"] = x, y, heading
        placed["row"], placed["alpha"], placed["owner"] = row, alpha, owner
        placed["length"] *= scale
        placed["width"] *= scale
        return placed


def cropped(instances: Instances, start: ArrayLike, end: ArrayLike) -> Instances:
    """What lies between these shares of each one's length, from the west end of its image."""
    first, last = (np.round(instances["columns"] * share) for share in (start, end))
    m_per_column = instances["length"] / instances["columns"]
    shift_m = (first + last - instances["columns"]) / 2 * m_per_column
    parts = instances.copy()
    parts["x"] += shift_m * np.cos(parts["heading"])
    parts["y"] += shift_m * np.sin(parts["heading"])
    parts["left"] += first
    parts["columns"], parts["length"] = last - first, (last - first) * m_per_column
    return np.asarray(parts[last > first])


def cells(strips: Instances, nth: ArrayLike, count: int) -> Instances:
    """One from each of these images, which hold `count` side by side."""
    parts = strips.copy()
    parts["columns"] /= count
    parts["length"] /= count
    parts["left"] += parts["columns"] * nth
    return parts


def snapped(upright: Instances, px_per_m: float) -> Instances:
    """With their corners on whole pixels, or small things would blur and shimmer as they move."""
    moved = upright.copy()
    for axis, side in (("x", "length"), ("y", "width")):
        half_m = upright[side] / 2
        moved[axis] = np.floor((upright[axis] - half_m) * px_per_m + 0.51) / px_per_m + half_m
    return moved


def joined(parts: Iterable[Instances]) -> Instances:
    # As plain floats, because numpy joins records field by field, which is slow.
    floats = [np.ascontiguousarray(part).view(np.float32).ravel() for part in parts]
    return np.concatenate([np.empty(0, np.float32), *floats]).view(INSTANCE)


def _shelve(shapes: dict[str, tuple[int, ...]]) -> tuple[dict[str, tuple[int, int]], int]:
    """Pack images in rows, tallest first. Gives each one's corner, and the height of it all."""
    corners = {}
    left = top = bottom = GUTTER_PX
    for name, (rows, columns) in sorted(shapes.items(), key=lambda item: -item[1][0]):
        if left + columns + GUTTER_PX > SHEET_COLUMNS:
            left, top = GUTTER_PX, bottom
        corners[name] = left, top
        left += columns + GUTTER_PX
        bottom = max(bottom, top + rows + GUTTER_PX)
    return corners, bottom

"""What the overlays share. Their scales run from dark to light, so no hue need be told apart."""

from __future__ import annotations

from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.city.grid import TILE_M
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.geometry import Rect

OFF_ROAD: Final = (8, 10, 18, 125)
_MOST_CELLS_ACROSS: Final = 360


def color_scale(*stops: tuple[int, int, int, int]) -> NDArray[np.uint8]:
    places, at_stops = np.linspace(0, 1, 256), np.linspace(0, 1, len(stops))
    return np.stack([np.interp(places, at_stops, part) for part in np.transpose(stops)], 1).astype(
        np.uint8
    )


class Patch(NamedTuple):
    """The tiles whose roads may be in view. From very far, only every `stride`th one."""

    x: int
    y: int
    right: int
    bottom: int
    stride: int

    @classmethod
    def seen_by(cls, camera: Camera) -> Patch:
        sides_m = (camera.width_m, camera.height_m) * 2
        edges_m = np.add(camera.visible_m, (-TILE_M, -TILE_M, TILE_M, TILE_M)).tolist()
        x, y, right, bottom = (
            int(max(0, min(side_m - 1, edge_m)) // TILE_M)
            for edge_m, side_m in zip(edges_m, sides_m, strict=True)
        )
        stride = max(right - x, bottom - y) // _MOST_CELLS_ACROSS + 1
        return cls(x - x % stride, y - y % stride, right + 1, bottom + 1, stride)

    @property
    def cut(self) -> tuple[slice, slice]:
        return slice(self.y, self.bottom, self.stride), slice(self.x, self.right, self.stride)

    def sums(
        self, x_m: NDArray[Any], y_m: NDArray[Any], values: NDArray[Any]
    ) -> NDArray[np.float64]:
        """By cell, for the length of one tile of road through it."""
        h, w = (len(range(*cut.indices(cut.stop))) for cut in self.cut)
        rows = ((y_m / TILE_M - self.y) // self.stride).astype(int)
        columns = ((x_m / TILE_M - self.x) // self.stride).astype(int)
        inside = (rows >= 0) & (rows < h) & (columns >= 0) & (columns < w)
        sums = np.bincount((rows * w + columns)[inside], values[inside], h * w)
        return sums.reshape(h, w) / self.stride

    def on_screen(self, camera: Camera) -> Rect:
        return camera.tiles_rect(self.x, self.y, self.right, self.bottom)

"""The player's piece as it is seen: sliding after the rules, which move at once."""

from __future__ import annotations

import math
from typing import Final

from roadsim.art.sprites.sheet import Instances, SpriteSheet
from roadsim.city.grid import TILE_M, Tile, center_of
from roadsim.ui.kit.geometry import Point

SLIDE_S: Final = 0.1
_TURN_PER_S: Final = 30.0


class Walker:
    def __init__(self, tile: Tile, facing: int) -> None:
        self.heading = facing * math.pi / 2
        self._facing = facing
        self._from = self._to = center_of(tile)
        self._slid = 1.0
        self._strides = 0

    @property
    def place_m(self) -> Point:
        (x0, y0), (x1, y1) = self._from, self._to
        return x0 + (x1 - x0) * self._slid, y0 + (y1 - y0) * self._slid

    def update(self, dt_s: float, tile: Tile, facing: int, slide_s: float = SLIDE_S) -> None:
        if center_of(tile) != self._to:
            self._from, self._to, self._slid = self.place_m, center_of(tile), 0.0
            self._strides += 1
        self._slid = min(1.0, self._slid + dt_s / slide_s)
        self._facing = facing
        turn = math.remainder(facing * math.pi / 2 - self.heading, math.tau)
        self.heading += turn * (1 - math.exp(-_TURN_PER_S * dt_s))

    def on_foot(self, sheet: SpriteSheet, scale: float) -> Instances:
        frame = 1 + self._strides % 2 if self._slid < 1 else 0
        x_m, y_m = self.place_m
        head_up_m = 0.4 * TILE_M * (scale - 0.8)  # the feet stay in the cell
        return sheet.place(f"mazes/officer-{self._facing}{frame}", x_m, y_m - head_up_m, 0, scale)

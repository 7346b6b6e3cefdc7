"""Paints the maze games' sprites into this folder: python -m tiles.mazes.painter"""

from __future__ import annotations

import math
import random
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from roadsim.art.color.colors import bundled_palette
from roadsim.art.color.ramps import (
    BLUE,
    BRICK,
    CLEAR,
    GLASS,
    GRAY,
    LEAF,
    ORANGE,
    PLUM,
    RED,
    SAND,
    SHADOW,
    SIGNAL_ICE,
    SLATE,
    STONE,
    TEAL,
    WOOD,
    YELLOW,
)
from roadsim.city.grid import NORTH, STEP_X, STEP_Y
from tiles.painter.pcx import write_pcx

CELL_PX = 80


class Sprite(ImageDraw.ImageDraw):
    """One cell, drawn in palette indices."""

    def __init__(self) -> None:
        self.picture = Image.new("L", (CELL_PX, CELL_PX), CLEAR)
        super().__init__(self.picture)

    def disc(self, x: float, y: float, radius: float, color: int) -> None:
        self.ellipse((x - radius, y - radius, x + radius, y + radius), color)

    def slab(
        self, box: tuple[int, int, int, int], ramp: range, shade: int, radius: int = 3
    ) -> None:
        """A block lit from the top left, with its shadow."""
        left, top, right, bottom = box
        self.rounded_rectangle((left + 3, top + 4, right + 3, bottom + 4), radius, SHADOW[2])
        self.rounded_rectangle(box, radius, ramp[shade - 2])
        self.rounded_rectangle((left, top, right - 2, bottom - 3), radius, ramp[shade + 1])
        self.rounded_rectangle((left + 2, top + 2, right - 2, bottom - 3), radius, ramp[shade])


def _joined_shape(arms: int, half_px: int, radius_px: int) -> np.ndarray:
    """A hub with an arm to each joined neighbor, in the middle of three by three cells."""
    mask = Image.new("1", (3 * CELL_PX, 3 * CELL_PX))
    pen, middle = ImageDraw.Draw(mask), 3 * CELL_PX // 2
    ends = [(STEP_X[side], STEP_Y[side]) for side in range(4) if arms >> side & 1]
    for dx, dy in [(0, 0), *ends]:
        xs, ys = (sorted((middle, middle + step * CELL_PX)) for step in (dx, dy))
        box = (xs[0] - half_px, ys[0] - half_px, xs[1] + half_px - 1, ys[1] + half_px - 1)
        pen.rounded_rectangle(box, radius_px, 1)
    return np.array(mask)


def _seen_from(shape: np.ndarray, dx: int, dy: int) -> np.ndarray:
    """The middle cell of a shape moved by so many pixels."""
    return shape[CELL_PX - dy : 2 * CELL_PX - dy, CELL_PX - dx : 2 * CELL_PX - dx]


def _grain(seed: int, size_px: int) -> np.ndarray:
    noise = np.random.default_rng(seed).random((CELL_PX // size_px,) * 2)
    return noise.repeat(size_px, 0).repeat(size_px, 1)


def hedge(arms: int) -> np.ndarray:
    shape = _joined_shape(arms, 31, 14)
    ragged = _grain(1, 4) > 0.5
    body = _seen_from(shape, -2, -2) | (_seen_from(shape, -4, -4) & ragged)
    top = body & _seen_from(shape, -7, -15) & (_seen_from(shape, -9, -18) | ragged)
    shade = np.where(top, 4.5, 1.4) + 2 * (top & ~_seen_from(shape, 3, 3))
    shade += 1.9 * _grain(arms, 4) + 0.7 * _grain(arms + 16, 2) - 0.5
    pixels = np.where(_seen_from(shape, 7, 7), SHADOW[2], CLEAR)
    pixels = np.where(body, LEAF.start + shade.astype(int), pixels)
    return np.where(top & (_grain(arms + 32, 2) > 0.995), PLUM[5], pixels)


def path(arms: int) -> np.ndarray:
    gravel = SAND[5] + (_grain(arms, 2) > 0.88) - (_grain(arms + 16, 2) > 0.85)
    edging = np.where(_seen_from(_joined_shape(arms, 31, 26), 0, 0), SAND[3], CLEAR)
    return np.where(_seen_from(_joined_shape(arms, 28, 23), 0, 0), gravel, edging)


def officer(facing: int, stride: int) -> Sprite:
    """Seen from the front, side or back. `stride` is which foot is lifted: -1, 0 or 1."""
    art, look = Sprite(), STEP_X[facing]
    art.ellipse((18, 66, 62, 79), SHADOW[2])
    for side in (-1, 1):
        lift = 5 * (stride == side)
        foot_x, hand_x = 40 + side * (7 + 4 * abs(look * stride)), 40 + side * (18 - 4 * abs(look))
        art.rounded_rectangle((foot_x - 6, 56, foot_x + 6, 75 - lift), 4, BLUE[0], GRAY[0], 2)
        art.rounded_rectangle((hand_x - 5, 40, hand_x + 5, 56 + lift), 5, BLUE[3], GRAY[0], 2)
        art.disc(hand_x, 56 + lift, 3, SAND[6])
    art.rounded_rectangle((26, 37, 54, 63), 6, BLUE[3], GRAY[0], 2)
    art.rectangle((28, 55, 52, 58), GRAY[0])
    art.ellipse((23, 12, 57, 44), WOOD[2] if facing == NORTH else SAND[6], GRAY[0], 2)
    art.rounded_rectangle((24, 14, 56, 22), 2, GRAY[15], GRAY[0], 2)
    art.ellipse((18, 0, 62, 17), BLUE[2], GRAY[0], 2)
    if facing != NORTH:
        art.rounded_rectangle((26 + 10 * look, 21, 54 + 10 * look, 25), 2, GRAY[0])
        art.disc(40 + 11 * look, 11, 4, YELLOW[4])
        art.disc(46 + 2 * look, 49, 2, YELLOW[4])
        for eye_x in (34 + 6 * look, 46 + 6 * look):
            art.rectangle((eye_x - 1, 29, eye_x + 1, 34), GRAY[0])
    return art


def coin() -> Sprite:
    art = Sprite()
    art.ellipse((26, 54, 58, 66), SHADOW[2])
    for radius, color in ((21, ORANGE[0]), (19, YELLOW[4]), (14, YELLOW[2]), (12, YELLOW[3])):
        art.disc(40, 38, radius, color)
    art.rounded_rectangle((37, 29, 43, 47), 2, YELLOW[5])
    return art


def parcel() -> Sprite:
    art = Sprite()
    art.ellipse((14, 56, 72, 74), SHADOW[2])
    art.rounded_rectangle((17, 32, 63, 67), 3, RED[3], RED[0], 2)
    art.rectangle((19, 39, 61, 43), RED[2])
    art.rounded_rectangle((13, 24, 67, 39), 3, RED[4], RED[0], 2)
    art.rectangle((35, 25, 45, 65), YELLOW[4])
    for left in (21, 39):
        art.ellipse((left, 8, left + 20, 26), YELLOW[2], YELLOW[4], 5)
    art.disc(40, 23, 5, YELLOW[5])
    return art


def bag() -> Sprite:
    art = Sprite()
    art.ellipse((14, 58, 72, 76), SHADOW[2])
    art.polygon((25, 7, 34, 11, 40, 6, 46, 11, 55, 7, 46, 26, 34, 26), PLUM[4], PLUM[0], 2)
    art.ellipse((12, 22, 68, 71), PLUM[2], PLUM[0], 2)
    art.ellipse((15, 24, 61, 65), PLUM[3])
    art.rounded_rectangle((30, 20, 50, 26), 3, YELLOW[4])
    art.arc((31, 35, 49, 49), 90, 330, YELLOW[5], 4)
    art.arc((31, 46, 49, 60), 270, 150, YELLOW[5], 4)
    art.line((40, 31, 40, 64), YELLOW[5], 3)
    return art


def diamond() -> Sprite:
    art = Sprite()
    art.ellipse((22, 62, 62, 74), SHADOW[2])
    art.polygon((22, 11, 58, 11, 74, 31, 40, 70, 6, 31), BLUE[1])
    for corners, color in (
        ((23, 14, 10, 31, 28, 31), GRAY[15]),
        ((23, 14, 40, 14, 28, 31), TEAL[7]),
        ((40, 14, 28, 31, 52, 31), SIGNAL_ICE),
        ((40, 14, 57, 14, 52, 31), TEAL[7]),
        ((57, 14, 70, 31, 52, 31), BLUE[4]),
        ((10, 31, 28, 31, 40, 66), BLUE[5]),
        ((28, 31, 52, 31, 40, 66), BLUE[4]),
        ((52, 31, 70, 31, 40, 66), BLUE[3]),
    ):
        art.polygon(corners, color)
    return art


def finish() -> Sprite:
    art = Sprite()
    art.rounded_rectangle((2, 2, 77, 77), 6, RED[3])
    for row in range(4):
        for column in range(4):
            x, y = 8 + 16 * column, 8 + 16 * row
            art.rectangle((x, y, x + 15, y + 15), GRAY[15 if (row + column) % 2 else 0])
    return art


def stairs(going_up: bool) -> Sprite:
    art = Sprite()
    art.rounded_rectangle((0, 0, 79, 79), 5, SLATE[0])
    for step in range(5):
        shade = 11 - step if going_up else 6 - step
        art.rectangle((5, 5 + 14 * step, 74, 15 + 14 * step), STONE[shade])
    tip, base = (14, 60) if going_up else (66, 20)
    art.polygon((40, tip, 64, base, 16, base), BLUE[2] if going_up else YELLOW[4], SLATE[0], 3)
    return art


def desk() -> Sprite:
    art = Sprite()
    art.slab((0, 8, 79, 66), WOOD, 5, 1)
    art.rounded_rectangle((14, 15, 54, 35), 2, GLASS[4], GRAY[1], 3)
    art.rounded_rectangle((17, 42, 51, 54), 2, GRAY[13])
    art.polygon((59, 30, 74, 33, 71, 54, 56, 51), GRAY[15])
    art.disc(66, 20, 4, RED[3])
    return art


def table() -> Sprite:
    art = Sprite()
    for y in (2, 56):
        art.slab((24, y, 55, y + 18), TEAL, 3, 7)
    art.slab((0, 16, 79, 62), SAND, 6, 1)
    art.disc(52, 36, 7, GRAY[15])
    art.disc(52, 36, 4, WOOD[2])
    return art


def shelf() -> Sprite:
    art, rng = Sprite(), random.Random(1)
    art.slab((1, 4, 78, 72), WOOD, 3, 1)
    for y in (10, 41):
        art.rectangle((6, y, 72, y + 25), WOOD[0])
        for x in range(7, 70, 11):
            ramp = rng.choice((RED, BLUE, YELLOW, TEAL, ORANGE))
            art.rectangle((x, y + rng.randint(2, 8), x + 8, y + 25), ramp[rng.randint(2, 4)])
    return art


def bed() -> Sprite:
    art = Sprite()
    art.slab((14, 1, 64, 75), GRAY, 13, 5)
    art.rounded_rectangle((22, 7, 55, 22), 5, GRAY[15])
    art.rounded_rectangle((15, 28, 62, 72), 3, BLUE[3])
    art.rectangle((15, 28, 62, 34), BLUE[5])
    return art


def plant() -> Sprite:
    art = Sprite()
    art.disc(44, 45, 27, SHADOW[1])
    art.disc(40, 40, 20, BRICK[6])
    for reach, shade, first in ((35, 4, 0.0), (26, 6, 0.5), (15, 8, 0.0)):
        for leaf in range(7):
            angle = (leaf + first) * math.tau / 7
            rim = [(0, 0), (0.6, angle - 0.32), (1, angle), (0.6, angle + 0.32)]
            corners = [(40 + reach * r * math.cos(a), 40 + reach * r * math.sin(a)) for r, a in rim]
            art.polygon(corners, LEAF[shade])
    return art


def main() -> None:
    drawn = {
        **{
            f"officer-{facing}{frame}": officer(facing, stride)
            for facing in range(4)
            for frame, stride in enumerate((0, 1, -1))
        },
        **{"stairs-up": stairs(True), "stairs-down": stairs(False)},
        **{paint.__name__: paint() for paint in (coin, parcel, bag, diamond, finish)},
        **{paint.__name__: paint() for paint in (desk, table, shelf, bed, plant)},
    }
    sprites = {name: np.array(art.picture) for name, art in drawn.items()}
    for arms in range(16):
        sprites |= {f"hedge-{arms:02}": hedge(arms), f"path-{arms:02}": path(arms)}
    for name, pixels in sprites.items():
        write_pcx(Path(__file__).with_name(f"{name}.pcx"), pixels.astype("u1"), bundled_palette())


if __name__ == "__main__":
    main()

"""What stands on a flat roof. Each fitting fills the rectangle that it is given."""

import numpy as np

from roadsim.art.color import ramps
from roadsim.art.color.ramps import (
    BLUE,
    GLASS,
    GRASS,
    GRAY,
    SAND,
    SLATE,
    STONE,
    WATER,
    WOOD,
    YELLOW,
)
from tiles.painter.canvas import Canvas, Rect, rim, sunny_edge
from tiles.painter.greenery import tree

WORDS = ("HOTEL", "BAR", "CAFE", "COLA", "CLUB")
LETTERS = {
    **{"A": ".#. #.# ### #.# #.#", "B": "##. #.# ##. #.# ##.", "C": ".## #.. #.. #.. .##"},
    **{"E": "### #.. ##. #.. ###", "F": "### #.. ##. #.. #..", "H": "#.# #.# ### #.# #.#"},
    **{"L": "#.. #.. #.. #.. ###", "O": "### #.# #.# #.# ###", "R": "##. #.# ##. #.# #.#"},
    **{"T": "### .#. .#. .#. .#.", "U": "#.# #.# #.# #.# ###", "S": ".## #.. .#. ..# ##."},
    **{"D": "##. #.# #.# #.# ##.", "I": "### .#. .#. .#. ###", "K": "#.# #.# ##. #.# #.#"},
    **{"P": "##. #.# ##. #.. #..", "Y": "#.# #.# .#. .#. .#."},
}


def air_conditioner(c: Canvas, rect: Rect) -> None:
    c.block(c.box(*rect), GRAY, 11.6, height=2)
    for x in range(rect.x + 1, rect.right - 3, 4):
        c.fill(c.box(x, rect.y + 1, 3, 3), GRAY[7])
        c.fill(c.dot(x + 1, rect.y + 2), GRAY[11])
        c.fill(c.dot(x, rect.y + 1), GRAY[3])


def vents(c: Canvas, rect: Rect) -> None:
    for x in range(rect.x, rect.right - 1, 4):
        c.block(c.box(x, rect.y, 2, 2), GRAY, 12)


def duct(c: Canvas, rect: Rect) -> None:
    pipe = c.box(rect.x, rect.y, rect.w, 2) | c.box(rect.right - 2, rect.y, 2, rect.h)
    c.block(pipe, SLATE, 8 - (c.column % 4 == 0))
    c.block(c.box(rect.x, rect.y - 1, 4, 4), GRAY, 11)


def skylight(c: Canvas, rect: Rect) -> None:
    c.block(c.box(*rect), GRAY, 12)
    panes = c.box(*rect.inset(1)) & ((c.column - rect.x) % 3 > 0)
    c.fill(panes, ramps.WINDOW[3])
    c.fill(panes & (c.y < rect.center[1] - 0.5), GLASS, 4 + ((c.column + c.row) % 7 < 2))


def solar_panels(c: Canvas, rect: Rect) -> None:
    for y in range(rect.y, rect.bottom - 2, 5):
        row = c.box(rect.x, y, rect.w, 3)
        c.cast(row, 1)
        c.fill(row, BLUE, 1 + (c.row == y))
        c.fill(row & ((c.column - rect.x) % 3 == 2), SLATE[5])


def stairhead(c: Canvas, rect: Rect) -> None:
    c.cast(c.box(*rect), 3)
    c.fill(c.box(*rect), STONE[5])
    c.fill(c.box(rect.x + 2, rect.bottom - 2, 2, 2), GRAY[2])
    top = c.box(rect.x, rect.y, rect.w, rect.h - 3)
    c.fill(top, STONE[8])
    c.fill(rim(top), STONE[10])


def water_tank(c: Canvas, rect: Rect) -> None:
    (x, y), radius = rect.center, rect.w / 2
    lid, barrel = c.disc(x, y, radius), c.disc(x, y + 2, radius)
    c.cast(lid | barrel, 2)
    c.fill(barrel, WOOD, 2 + c.column % 2 - (c.x > x + 1))
    c.fill(lid, STONE, 8 + (x - c.x + y - c.y) / (c.distance(x, y) + 1) * 1.6)
    c.fill(c.dot(x, y), STONE[3])


def dish(c: Canvas, rect: Rect) -> None:
    (x, y), radius = rect.center, rect.w / 2
    c.cast(c.disc(x, y, radius), 2)
    c.fill(c.disc(x, y, radius), GRAY, 13 + (c.x - x + c.y - y) / radius * 1.5)
    c.fill(c.line(x, y, x - 2, y - 2), GRAY[7])


def swimming_pool(c: Canvas, rect: Rect) -> None:
    c.fill(c.box(*rect), SAND, 5 + (c.column % 3 == 0))
    water = c.box(rect.x + 1, rect.y + 1, rect.w - 6, rect.h - 2)
    c.fill(water, WATER, 6 + c.clouds(2) * 1.4)
    c.fill(sunny_edge(water), WATER[4])
    for y in range(rect.y + 1, rect.bottom - 1, 3):
        c.fill(c.box(rect.right - 4, y, 3, 1), ramps.RED[3])


def ball_court(c: Canvas, rect: Rect) -> None:
    c.fill(c.box(*rect), ramps.TEAL[3])
    c.fill(
        rim(c.box(*rect.inset(1))) | (c.box(*rect) & (c.column == int(rect.center[0]))), GRAY[13]
    )
    c.fill(c.box(rect.x + 4, rect.center[1] - 0.5, rect.w - 8, 1), GRAY[11])


def sawtooth(c: Canvas, rect: Rect) -> None:
    """A workshop's north lights."""
    teeth = c.box(*rect)
    c.cast(teeth, 2)
    c.fill(teeth, STONE, 9 - (c.row - rect.y) % 5)
    c.fill(teeth & ((c.row - rect.y) % 5 == 0) & ((c.column - rect.x) % 4 > 0), ramps.WINDOW[3])


def dome(c: Canvas, rect: Rect) -> None:
    (x, y), radius = rect.center, rect.w / 2
    c.block(c.disc(x, y, radius), STONE, 9, height=3)
    ribs = np.arctan2(c.y - y, c.x - x) % (np.pi / 4) < 0.2
    c.fill(c.disc(x, y, radius - 1), ramps.TEAL, 4.6 + (x - c.x + y - c.y) / radius * 2 - ribs)
    c.block(c.disc(x, y, 1.3), YELLOW, 4)


def billboard(c: Canvas, rect: Rect) -> None:
    """Its neon is never dimmed, so it shines at night."""
    board = c.box(*rect)
    c.cast(board, 3)
    c.fill(board, GRAY[1])
    c.fill(rim(board), GRAY[9])
    word = c.dice.choice(WORDS)
    neon = c.dice.choice((ramps.FIRE[7], ramps.FIRE[4], ramps.SIGNAL_ICE))
    write(c, word, rect.x + (rect.w + 1) // 2, rect.y + 2, neon)


def write(c: Canvas, word: str, middle: int, top: int, color: int) -> None:
    for place, letter in enumerate(word):
        c.fill(c.stencil(middle - len(word) * 2 + place * 4, top, LETTERS[letter].split()), color)


def garden(c: Canvas, rect: Rect) -> None:
    c.block(c.box(*rect), STONE, 9)
    c.fill(c.box(*rect.inset(1)), GRASS, 6.5 + c.grain() * 2)
    for x in range(rect.x + 4, rect.right - 3, 8):
        tree(c, x, c.dice.uniform(rect.y + 4, rect.bottom - 5), 3.4, tone=0.6)


def helipad(c: Canvas, rect: Rect) -> None:
    (x, y), radius = rect.center, rect.w / 2
    c.block(c.disc(x, y, radius), SLATE, 3)
    c.fill(abs(c.distance(x, y) - radius + 2.5) < 0.55, YELLOW[3])
    letter = c.box(x - 3, y - 4, 6, 8) & ~(c.box(x - 1, 0, 2, c.height) & (abs(c.y - y) > 1))
    c.fill(letter, GRAY[14])


# Each with its width and height.
SMALL = (
    *((air_conditioner, 9, 5), (air_conditioner, 5, 5), (vents, 10, 2), (duct, 11, 6)),
    *((skylight, 10, 6), (stairhead, 8, 8), (water_tank, 7, 7), (vents, 6, 2), (dish, 5, 5)),
)
FEATURES = (
    *((skylight, 19, 8), (solar_panels, 17, 13), (billboard, 23, 9), (sawtooth, 21, 15)),
    *((garden, 17, 11), (air_conditioner, 13, 5), (dome, 15, 15), (swimming_pool, 19, 11)),
    *((skylight, 13, 10), (ball_court, 21, 13), (duct, 17, 9)),
)

"""Paved squares. Cars may cross them, so most of what they hold is flat."""

from collections.abc import Iterator

import numpy as np

from roadsim.art.color import ramps
from roadsim.art.color.ramps import BRICK, FOAM, GRAY, SAND, STONE, WOOD
from tiles.painter.canvas import TILE, Canvas, rim
from tiles.painter.greenery import flowers, tree
from tiles.painter.plots import plots
from tiles.painter.roads import MIDDLE, lamplight
from tiles.painter.roundabouts import basin, statue


def paint() -> Iterator[Canvas]:
    yield from plots("square-one", "one", 12, small)
    yield from plots("square-block", "block", 4, grand)


def paving(c: Canvas) -> None:
    """Pale slabs, in bands of darker setts that meet up from tile to tile."""
    c.fill(c.everywhere, STONE[9])
    is_joint = (c.row % 5 == 4) | ((c.column + c.row // 5 % 2 * 5) % 10 == 9)
    c.fill(is_joint & ((c.row + c.column) % 2 == 0), STONE[7])
    c.fill(np.isin(c.column % TILE, (0, TILE - 1)) | np.isin(c.row % TILE, (0, TILE - 1)), STONE[7])


def small(c: Canvas, number: int) -> None:
    paving(c)
    if number % 3 == 0:
        c.fill(abs(c.x - MIDDLE) + abs(c.y - MIDDLE) < 9, STONE[6])
        c.fill(abs(c.x - MIDDLE) + abs(c.y - MIDDLE) < 7, BRICK, 7 + (c.row + c.column) % 2)
    elif number % 3 == 1:
        lamp(c, MIDDLE, MIDDLE)
        bench(c, 8, MIDDLE - 1)
        bench(c, 25, MIDDLE - 1)
    elif number == 8:
        for x, y in ((11, 12), (27, 15), (17, 28)):
            parasol(c, x, y)
    else:
        c.block(c.disc(MIDDLE, MIDDLE, 11), STONE, 10)
        c.fill(c.disc(MIDDLE, MIDDLE, 9.5), ramps.GRASS, 6.4 + c.grain())
        if number == 5:
            flowers(c, c.disc(MIDDLE, MIDDLE, 7))
        else:
            tree(c, MIDDLE - 2, MIDDLE - 3, 9.5, tone=0.9)
        bench(c, 16, 34)


def grand(c: Canvas, number: int) -> None:
    paving(c)
    radius, turn = c.distance(TILE, TILE), np.arctan2(c.y - TILE, c.x - TILE) / (2 * np.pi)
    c.fill(radius < 30, [STONE[9], STONE[7]], (radius % 4 < 1) | (turn * 32 % 1 < 0.12))
    c.fill(abs(radius - 29) < 1.5, BRICK, 7.4 + c.grain() * 1.6)
    point = abs(turn * 8 % 1 - 0.5)
    c.fill(radius < 10 + point * 32, [STONE[6], STONE[5]], turn * 16 % 2 - 0.5)
    for x in (17, 63):
        for y in (17, 63):
            lamp(c, x, y)
    if number == 2:
        c.fill(radius < 9, SAND, 5 + c.grain())
        statue(c, TILE, TILE)
    elif number == 4:  # jets that rise straight from the paving
        c.fill(radius < 13, STONE, 4 + c.grain())
        for jet in TILE * (1 + 1j) + np.append(8 * np.exp(2j * np.pi * np.arange(6) / 6), 0):
            spray = c.distance(jet.real, jet.imag)
            c.fill(spray < 3, FOAM, 7 - spray * 2)
    else:
        basin(c, TILE, TILE, 12 + number)


def lamp(c: Canvas, x: int, y: int) -> None:
    lamplight(c, x, y)
    c.shadow(c.line(x, y, x + 4, y + 4))
    c.fill(c.disc(x, y, 2), GRAY[3])
    c.fill(c.disc(x, y, 1), ramps.LAMP)


def bench(c: Canvas, x: int, y: int) -> None:
    c.block(c.box(x, y, 7, 3), WOOD, 5)


def parasol(c: Canvas, x: int, y: int) -> None:
    shade = c.disc(x, y, 4.6)
    c.cast(shade, 2)
    cloth = c.dice.choice((ramps.RED[3], ramps.TEAL[4]))
    c.fill(shade, [cloth, GRAY[15]], np.arctan2(c.y - y, c.x - x) / np.pi * 4 % 2 - 0.5)
    c.lighten(rim(shade), -1)

"""Factories: sheds on a concrete yard, with chimneys, tanks and stacked freight."""

from collections.abc import Iterator

from roadsim.art.color import ramps
from roadsim.art.color.ramps import (
    BLUE,
    BRICK,
    GLASS,
    GRAY,
    ORANGE,
    RED,
    SLATE,
    STONE,
    TEAL,
    WOOD,
    YELLOW,
)
from tiles.painter import rooftops
from tiles.painter.canvas import Canvas, Rect, moved, rim
from tiles.painter.plots import plots

WALL = 8
CLADDINGS = ((SLATE, 6), (TEAL, 4), (GRAY, 10), (BRICK, 4))


def paint() -> Iterator[Canvas]:
    yield from plots("factory-one", "one", 8, workshop)
    yield from plots("factory-wide", "wide", 4, wide_works)
    yield from plots("factory-deep", "deep", 4, deep_works)
    yield from plots("factory-block", "block", 4, plant)


def yard(c: Canvas) -> None:
    c.fill(c.everywhere, STONE, 5.6 + c.clouds(5) * 1.3 + c.grain() * 0.7)
    c.lighten((c.column % 20 == 0) | (c.row % 20 == 0), -1)


def workshop(c: Canvas, number: int) -> None:
    yard(c)
    if number % 4 == 0:
        shed(c, Rect(2, 2, 36, 21), number // 4)
        tank(c, 10, 28, 6)
        freight(c, Rect(20, 26, 16, 12))
    else:
        shed(c, Rect(2, 2, 36, 35), number)
        if number % 2:
            chimney(c, 29, 20, 14)


def wide_works(c: Canvas, number: int) -> None:
    yard(c)
    shed(c, Rect(2, 2, 54, 35), number)
    if number % 2:
        chimney(c, 66, 22, 17)
        freight(c, Rect(61, 27, 16, 12))
    else:
        for y in (9, 27):
            tank(c, 68, y, 7)


def deep_works(c: Canvas, number: int) -> None:
    yard(c)
    shed(c, Rect(2, 2, 36, 55), number)
    chimney(c, 29, 24, 17)
    tank(c, 10, 66, 7)
    freight(c, Rect(21, 60, 16, 18))


def plant(c: Canvas, number: int) -> None:
    yard(c)
    shed(c, Rect(2, 2, 54, 53), 2 * number - 1)
    c.block(c.box(56, 35, 10, 2) | c.box(66, 30, 2, 22), SLATE, 8, height=2)
    for y in (33, 51):
        tank(c, 68, y, 7.5)
    chimney(c, 62, 22, 18)
    chimney(c, 72, 22, 18)
    if number % 2:
        shed(c, Rect(2, 58, 30, 20), number + 1)
    else:
        freight(c, Rect(4, 60, 16, 18))
    freight(c, Rect(38, 60, 16, 18))
    for x in (60, 66, 72):
        c.block(c.box(x, 68 + x % 4, 4, 4), WOOD, 6, height=2)


def shed(c: Canvas, plot: Rect, number: int) -> None:
    """Odd ones are brick with a sawtooth roof, and even ones are clad in ribbed steel."""
    roof = plot._replace(h=plot.h - WALL)
    wall = Rect(plot.x, roof.bottom, plot.w, WALL)
    ramp, shade = (BRICK, 4) if number % 2 else CLADDINGS[number // 2 % len(CLADDINGS)]
    c.cast(c.box(*plot), 6)
    c.shadow(c.box(*plot.inset(-1)))
    c.fill(c.box(*wall), ramp, shade - 0.6 - (c.row == wall.y) - c.column % 2 * (1 - number % 2))
    loading_doors(c, wall)
    if number % 2:
        tooth = (c.row - roof.y - 1) % 9
        slope = 9.2 - tooth * 0.55 - (tooth < 3) * 6 - (c.column % 3 == 0) * 0.6
        c.fill(c.box(*roof), (SLATE, STONE)[number // 2 % 2], slope)
        lights = c.box(*roof.inset(1)) & (tooth < 3) & ((c.column - roof.x) % 4 > 0)
        c.fill(lights, GLASS, 4 - tooth)
        c.fill(lights & (tooth == 1) & (c.clouds(4, 3) > 0), ramps.WINDOW[0])
        c.fill(rim(c.box(*roof)), BRICK[6])
        return
    is_north = c.y < roof.center[1]
    c.fill(c.box(*roof), ramp, shade + is_north * 1.6 - c.column % 2 * 0.9 - 0.2)
    c.fill(c.box(*roof) & (c.clouds(3, 0.4) + c.grain() * 0.3 > 0.42), WOOD[4])  # rust
    c.lighten(rim(c.box(*roof)), -1)
    for x in range(roof.x + 5, roof.right - 6, 11):
        c.fill(c.box(x, roof.bottom - roof.h // 3, 4, roof.h // 5), GLASS[4])
    rooftops.vents(c, Rect(roof.x + 5, int(roof.center[1]) - 1, roof.w - 9, 2))


def loading_doors(c: Canvas, wall: Rect) -> None:
    for x in range(wall.x + 3, wall.right - 12, 17):
        c.fill(c.box(x, wall.y + 2, 8, WALL - 2), GRAY, 11 - c.row % 2 * 2)
        c.fill(c.box(x, wall.bottom, 8, 1), [YELLOW[3], GRAY[2]], c.column // 2 % 2)
        c.fill(c.box(x + 3, wall.y + 1, 2, 1), ramps.LAMP)
        c.fill(c.box(x + 10, wall.y + 2, 4, 3), ramps.WINDOW[c.dice.choice((0, 3))])


def chimney(c: Canvas, x: int, foot: int, height: int) -> None:
    top = foot - height
    stack = c.box(x - 3, top, 6, height) | c.disc(x, foot - 1, 3)
    c.shadow(c.line(x, foot, x + 9, foot + 7, 5))
    c.fill(stack, BRICK, 3.6 - (c.x - x) * 0.8 - (c.row % 4 == 0) * 0.8)
    c.fill(stack & (c.y < top + 5), STONE, 3 - (c.x - x) * 0.6)  # soot
    c.fill(c.disc(x, top, 3.3), STONE[5])
    c.fill(c.disc(x, top, 2.3), GRAY[0])
    c.fill(c.dot(x - 1, top + 3), ramps.SIGNAL_RED)


def tank(c: Canvas, x: float, y: float, radius: float) -> None:
    lid = c.disc(x, y, radius)
    side = moved(lid, 0, 2) | moved(lid, 0, 4)
    c.cast(lid | side, 3)
    c.fill(side, GRAY, 10 - (c.x - x) / radius * 2.4)
    c.fill(lid, GRAY, 13 + (x - c.x + y - c.y) / radius * 0.9)
    c.fill(rim(lid), GRAY[11])
    c.block(c.disc(x, y, 1.4), SLATE, 6)


def freight(c: Canvas, rect: Rect) -> None:
    for y in range(rect.y, rect.bottom - 4, 6):
        box = c.box(rect.x + c.dice.randrange(2), y, rect.w - 1, 5)
        ramp = c.dice.choice((RED, BLUE, ORANGE, TEAL))
        c.cast(box, 2)
        c.fill(box, ramp, len(ramp) // 2 - c.column % 2 * 0.6 - (c.row == y + 4))

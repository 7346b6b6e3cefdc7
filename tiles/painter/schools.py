"""Schools: red brick under a clock, with as much playground as the plot allows."""

from collections.abc import Iterator

import numpy as np

from roadsim.art.color import ramps
from roadsim.art.color.ramps import BLUE, BRICK, GRASS, GRAY, RED, SAND, SLATE, STONE, TEAL, YELLOW
from tiles.painter import rooftops
from tiles.painter.canvas import TILE, Canvas, Rect, rim
from tiles.painter.greenery import tree
from tiles.painter.houses import pitched_roof
from tiles.painter.plots import plots

WALL = 11


def paint() -> Iterator[Canvas]:
    for shape in ("one", "wide", "deep", "block"):
        yield from plots(f"school-{shape}", shape, 4 if shape == "one" else 2, school)
    yield from plots("school-yard", "one", 4, yard)


def grounds(c: Canvas) -> None:
    c.fill(c.everywhere, SAND, 3.4 + c.grain() * 0.9)
    is_gate = (abs(c.x % TILE - TILE / 2) < 6) | (abs(c.y % TILE - TILE / 2) < 6)
    c.fill(rim(c.everywhere) & ~is_gate, TEAL, 2 + ((c.row + c.column) % 3 == 0) * 2)


def yard(c: Canvas, number: int) -> None:
    """For a tile that adjoins a school, in place of a second one."""
    grounds(c)
    if number == 1:
        rooftops.ball_court(c, Rect(5, 5, 30, 19))
        hopscotch(c, 5, 31)
        tree(c, 30, 31, 5.5, tone=0.7)
    elif number == 2:
        playground(c, 4, 5)
        tree(c, 27, 27, 8.5, tone=0.7)
        hopscotch(c, 4, 29)
    elif number == 3:
        c.fill(c.box(2, 2, 36, 36), GRASS, 6.6 + c.column // 4 % 2 + c.grain() * 0.8)
        pitch(c, Rect(4, 8, 32, 23))
    else:
        c.cast(c.box(4, 4, 32, 22), 3)
        c.fill(c.box(4, 20, 32, 6), BRICK, 5 - (c.row == 20) * 2)
        c.fill(c.box(6, 22, 28, 2) & (c.column % 4 != 1), ramps.WINDOW[2])
        pitched_roof(c, [Rect(4, 4, 32, 16)], SLATE, 5, is_hipped=True)
        hopscotch(c, 14, 32)


def school(c: Canvas, number: int) -> None:
    grounds(c)
    is_wide, is_deep = c.width > TILE, c.height > TILE
    if is_wide and is_deep:
        schoolhouse(c, Rect(3, 3, 74, 29), number)
        sports_ground(c, Rect(3, 38, 74, 39))
    elif is_wide:
        schoolhouse(c, Rect(3, 3, 48, 28), number)
        rooftops.ball_court(c, Rect(56, 4, 21, 15))
        playground(c, 55, 24)
        hopscotch(c, 5, 34)
    elif is_deep:
        schoolhouse(c, Rect(3, 3, 34, 30), number)
        rooftops.ball_court(c, Rect(5, 40, 30, 17))
        playground(c, 4, 63)
        tree(c, 31, 68, 6.5, tone=0.7)
    else:
        schoolhouse(c, Rect(3, 2, 34, 28), number)
        hopscotch(c, 3 if number < 3 else 24, 34)
        tree(c, 32 if number < 3 else 7, 34, 3.8, tone=0.8)


def schoolhouse(c: Canvas, plot: Rect, number: int) -> None:
    roof, middle = plot._replace(h=plot.h - WALL), plot.x + plot.w // 2
    c.cast(c.box(*plot), 3)
    c.fill(c.box(plot.x, roof.bottom, plot.w, WALL), BRICK, 5 - (c.row == roof.bottom) * 2)
    for out in range(4, plot.w // 2 - 3, 5):
        for x in (middle + out, middle - out - 3):
            c.fill(c.box(x, plot.bottom - 4, 3, 3), c.dice.choice(ramps.WINDOW[1:]))
            if out > 13:
                c.fill(c.box(x, plot.bottom - 9, 3, 3), c.dice.choice(ramps.WINDOW[1:]))
    pitched_roof(c, [roof], *((SLATE, 5), (TEAL, 3.4))[number % 2], is_hipped=True)
    c.fill(c.box(middle - 13, roof.bottom - 1, 25, 7), STONE[11])
    rooftops.write(c, "SCHOOL", middle, roof.bottom, BLUE[1])
    c.fill(c.box(middle - 2, plot.bottom - 4, 4, 4), BLUE[2])
    c.fill(c.box(middle - 3, plot.bottom, 6, 2), STONE, 10 - c.row % 2)
    y = roof.y + roof.h // 2
    c.block(c.box(middle - 4, y - 3, 7, 8), BRICK, 6, height=3)
    spire = (c.y < y - 3) & (abs(c.x - middle + 0.5) < c.y - y + 8)
    c.fill(spire, RED, 3 - (c.x > middle))
    c.fill(c.disc(middle - 0.5, y + 0.5, 2.8), ramps.LAMP)
    c.fill(c.box(middle - 1, y - 1, 1, 2) | c.dot(middle, y), GRAY[1])


def hopscotch(c: Canvas, x: int, y: int) -> None:
    for step, color in enumerate((RED[4], YELLOW[4], BLUE[4], GRAY[15])):
        c.fill(c.box(x + 3 * step, y - step % 2, 2, 2 + step % 2 * 2), color)


def playground(c: Canvas, x: int, y: int) -> None:
    """A slide and a merry-go-round in a sandpit."""
    pit = c.rounded(x, y, 20, 13, 3)
    c.fill(pit, SAND, 6 + c.grain())
    c.fill(rim(pit), ramps.WOOD[5])
    c.block(c.box(x + 3, y + 4, 2, 7), YELLOW, 3)
    c.block(c.box(x + 2, y + 2, 4, 3), RED, 3, height=2)
    c.cast(c.disc(x + 13, y + 6, 3.6), 1)
    c.fill(c.disc(x + 13, y + 6, 3.6), [BLUE[3], RED[4]], (c.x > x + 13) ^ (c.y > y + 6))


def sports_ground(c: Canvas, rect: Rect) -> None:
    x, y = rect.center
    from_spine = np.hypot(np.maximum(abs(c.x - x) - (rect.w - rect.h) / 2, 0), c.y - y)
    track = from_spine < rect.h / 2
    c.fill(track, BRICK, 6 + (abs(from_spine - rect.h / 2 + 2.9) < 0.5) * 3)
    c.fill(from_spine < rect.h / 2 - 6, GRASS, 6.6 + c.column // 4 % 2 + c.grain() * 0.8)
    pitch(c, Rect(int(x) - 21, int(y) - 10, 42, 21))


def pitch(c: Canvas, rect: Rect) -> None:
    (x, y), field = rect.center, c.box(*rect)
    goals = field & (abs(c.y - y) < 5) & (abs(c.x - x) > rect.w / 2 - 6)
    lines = rim(field) | rim(goals) | rim(c.disc(x + 0.5, y, 4.4)) | (field & (c.column == int(x)))
    c.fill(lines, GRAY[14])

"""What stands on a flat roof. Each fitting fills the rectangle that it is given."""

from roadsim.art import ramps
from roadsim.art.ramps import BLUE, GLASS, GRASS, GRAY, SLATE, STONE, WOOD, YELLOW
from tiles.painter.canvas import Canvas, Rect, rim
from tiles.painter.greenery import tree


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
    c.cast(c.disc(x, y, radius), 3)
    c.fill(c.disc(x, y, radius), WOOD, 4.6 + (x - c.x + y - c.y) / (c.distance(x, y) + 1) * 1.5)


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
    *((skylight, 10, 6), (stairhead, 8, 8), (water_tank, 7, 7), (vents, 6, 2)),
)
FEATURES = ((skylight, 19, 8), (solar_panels, 17, 13), (garden, 17, 11), (air_conditioner, 13, 5))

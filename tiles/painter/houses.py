"""Houses and their gardens.

A lot is planned with its street to the south, turned to face the real one, and only then painted,
so that the light falls the same way on all of them.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from roadsim.art.color import ramps
from roadsim.art.color.ramps import BRICK, GRASS, GRAY, LEAF, SAND, SLATE, STONE, TEAL, WATER, WOOD
from tiles.painter.canvas import TILE, Canvas, Rect, moved, rim, shady_edge, sunny_edge
from tiles.painter.greenery import flowers, hedge, lawn, tree

WALL = 4  # how much of the south wall shows below the eaves
FACINGS = {"s": 0, "w": 1, "n": 2, "e": 3, "back": 0}  # quarter turns; "back" has no street
VARIANTS = 24


class Plan(NamedTuple):
    wings: tuple[Rect, ...]
    drive: Rect
    yard: Rect  # room for a pool, a terrace or a vegetable bed
    tree: Rect


PLANS = (
    Plan((Rect(4, 12, 29, 18),), Rect(24, 28, 7, 12), Rect(6, 3, 13, 7), Rect(4, 30, 8, 8)),
    Plan(
        (Rect(4, 4, 30, 17), Rect(4, 8, 15, 23)),
        *(Rect(25, 19, 7, 21), Rect(5, 33, 13, 4), Rect(17, 29, 7, 7)),
    ),
    Plan((Rect(15, 5, 20, 25),), Rect(24, 28, 7, 12), Rect(4, 5, 8, 13), Rect(2, 23, 13, 13)),
    Plan(
        (Rect(4, 13, 22, 19), Rect(20, 17, 15, 15)),
        *(Rect(27, 30, 7, 10), Rect(5, 3, 14, 8), Rect(23, 2, 13, 13)),
    ),
    Plan(
        (Rect(5, 5, 29, 17), Rect(13, 9, 14, 21)),
        *(Rect(17, 28, 6, 12), Rect(29, 26, 6, 10), Rect(2, 25, 11, 11)),
    ),
    Plan((Rect(4, 8, 22, 22),), Rect(7, 28, 7, 12), Rect(28, 5, 8, 14), Rect(24, 25, 12, 12)),
)
# Each is a ramp and a shade.
ROOFS = (
    (BRICK, 5.5),
    (SLATE, 4.5),
    (BRICK, 4),
    (WOOD, 4.2),
    (BRICK, 6.4),
    (SLATE, 5.6),
    (STONE, 5),
)
WALLS = ((SAND, 5), (GRAY, 12), (BRICK, 5), (SAND, 6), (STONE, 9))
SLOPE_LIGHT = np.array([1.5, 0.9, -0.9, -1.7])  # facing north, west, south and east


def paint() -> Iterator[Canvas]:
    for facing in FACINGS:
        for number in range(1, VARIANTS + 1):
            yield lot(facing, number)


def lot(facing: str, number: int) -> Canvas:
    c = Canvas(f"house-{facing}-{number:02}")
    plan, is_mirrored = PLANS[number % len(PLANS)], number // len(PLANS) % 2
    turns = FACINGS[facing] if facing != "back" else c.dice.randrange(4)

    def placed(rect: Rect) -> Rect:
        x, y, w, h = rect
        x = TILE - x - w if is_mirrored else x
        for _ in range(turns):
            x, y, w, h = TILE - y - h, x, h, w
        return Rect(x, y, w, h)

    lawn(c)
    c.fill(c.box(1, 1, TILE - 2, TILE - 2), GRASS, 6.4 + (c.column // 3 % 2) * 0.7 + c.grain())
    boundary(c)
    if facing != "back":
        drive = c.box(*placed(plan.drive))
        c.fill(drive, *c.dice.choice(((STONE, 8 + c.grain() * 1.2), (SAND, 3 + c.grain() * 1.2))))
        c.lighten(rim(drive) & c.box(1, 1, TILE - 2, TILE - 2), -1)
    c.dice.choice((pool, terrace, vegetables, flower_bed, terrace))(c, placed(plan.yard))
    house(c, [placed(wing) for wing in plan.wings])
    crown = placed(plan.tree)
    ramp = ramps.PLUM if c.dice.random() < 0.08 else LEAF
    tree(c, *crown.center, crown.w / 2, ramp, tone=0.7)
    return c


def boundary(c: Canvas) -> None:
    """A hedge or a fence, which also shows where cars cannot go."""
    outer = c.box(0, 0, TILE - 1, TILE - 1)
    if c.dice.random() < 0.6:
        hedge(c, c.rounded(0, 0, TILE - 1, TILE - 1, 2) & ~c.box(2, 2, TILE - 5, TILE - 5))
    else:
        c.cast(rim(outer), 1)
        c.fill(rim(outer), WOOD, 5 - ((c.row + c.column) % 4 == 0) * 2)


def pool(c: Canvas, rect: Rect) -> None:
    if min(rect.w, rect.h) < 7:
        return flower_bed(c, rect)
    water = c.box(*rect.inset(1))
    c.fill(c.box(*rect), STONE[10])
    c.fill(water, WATER, 6 + c.clouds(2) * 1.4)
    c.fill(sunny_edge(water), WATER[4])


def terrace(c: Canvas, rect: Rect) -> None:
    c.fill(c.box(*rect), WOOD, 5.5 + c.row % 2 * 0.6 + c.grain() * 0.5)
    if min(rect.w, rect.h) >= 7:
        x, y = rect.center
        parasol = c.disc(x, y, 3)
        c.cast(parasol, 1)
        cloth = c.dice.choice((ramps.RED[3], TEAL[4], ramps.ORANGE[3]))
        c.fill(parasol, [cloth, GRAY[14]], (c.x > x) ^ (c.y > y))


def vegetables(c: Canvas, rect: Rect) -> None:
    c.fill(c.box(*rect), WOOD, 2.6 + c.grain())
    rows = (c.row - rect.y if rect.w > rect.h else c.column - rect.x) % 2 == 1
    c.fill(c.box(*rect.inset(1)) & rows & (c.grain() > -0.3), LEAF, 7 + c.grain() * 2)


def flower_bed(c: Canvas, rect: Rect) -> None:
    flowers(c, c.rounded(*rect.inset(min(rect.w, rect.h) // 6), 2))


def house(c: Canvas, wings: list[Rect]) -> None:
    roofs = [wing._replace(h=wing.h - WALL) for wing in wings]
    c.cast(np.any([c.box(w.x, w.y + 2, w.w, w.h - 2) for w in wings], axis=0), 3)
    finish = c.dice.choice(WALLS)
    for roof in sorted(roofs, key=lambda roof: roof.bottom):
        south_wall(c, Rect(roof.x + 1, roof.bottom, roof.w - 2, WALL), *finish)
    pitched_roof(c, roofs, *c.dice.choice(ROOFS), is_hipped=c.dice.random() < 0.55)
    main = roofs[0]
    x, y = main.x + c.dice.choice((4, main.w - 7)), main.y + c.dice.choice((2, main.h - 6))
    c.block(c.box(x, y, 2, 3), STONE, 8, height=2)
    c.fill(c.box(x, y, 2, 1), GRAY[3])
    if c.dice.random() < 0.6:
        x = main.x + main.w // 2 + c.dice.randint(-3, 0)
        c.fill(c.box(x, main.bottom - 5, 3, 3), GRAY[11])
        c.fill(c.box(x, main.bottom - 4, 3, 2), ramps.WINDOW[2])


def south_wall(c: Canvas, wall: Rect, ramp: range, shade: int) -> None:
    c.fill(c.box(*wall), ramp, shade - 2 * (c.row == wall.y))
    openings = range(wall.x + 2, wall.right - 3, 5)
    door = c.dice.choice(openings)
    for x in openings:
        if x == door and len(openings) > 2:
            c.fill(c.box(x, wall.y + 1, 2, WALL - 1), WOOD[2])
        else:
            pane = c.dice.choice((*ramps.WINDOW[:3], ramps.WINDOW[1], ramps.GLASS[2]))
            c.fill(c.box(x, wall.y + 1, 3, 2), pane)


def pitched_roof(c: Canvas, wings: list[Rect], ramp: range, shade: float, is_hipped: bool) -> None:
    """Each wing rises from its eaves, and wherever two overlap the higher one shows."""
    height, slope = np.zeros(c.x.shape), np.zeros(c.x.shape, int)
    for wing in wings:
        rises = np.array([c.y - wing.y, c.x - wing.x, wing.bottom - c.y, wing.right - c.x])
        if not is_hipped:
            rises[[1, 3] if wing.w >= wing.h else [0, 2]] = TILE
        shows = c.box(*wing) & (rises.min(axis=0) > height)
        height[shows], slope[shows] = rises.min(axis=0)[shows], rises.argmin(axis=0)[shows]
    roof = height > 0
    courses = height.astype(int) % 2
    c.fill(roof, ramp, np.round(shade + SLOPE_LIGHT[slope] * len(ramp) / 10))
    c.lighten(roof & (courses == 1) & (c.grain() > -0.32), -1)
    is_sunny = roof & (slope < 2)
    c.lighten(is_sunny & (moved(slope >= 2, -1, 0) | moved(slope >= 2, 0, -1)), 1)
    c.lighten(shady_edge(roof), -1)

"""Streets. One image serves every rotation, so nothing here casts a shadow."""

from collections.abc import Iterator

import numpy as np

from roadsim.art.color import ramps
from roadsim.art.color.ramps import GRAY, STONE
from tiles.painter.canvas import TILE, Canvas, Field, Mask
from tiles.painter.greenery import lawn

MIDDLE = TILE // 2
CURB = 14  # from the center line
PAVEMENT = MIDDLE - CURB
LANE = 7
SLAB = 8
MARKING = GRAY[13]
POOL_RADIUS = 21


def paint() -> Iterator[Canvas]:
    # Neighbors never share a variant's parity, so the lamps zigzag down every street.
    yield from (straight(number) for number in range(1, 13))
    for number in range(1, 5):
        yield from (corner(number), tee(number), crossroads(number), dead_end(number))
    yield zebra()


def straight(number: int) -> Canvas:
    c = Canvas(f"road-{number:02}")
    side = 1 if number % 2 else -1
    worn_straight(c, number)
    center_dashes(c)
    street_lamp(c, MIDDLE, MIDDLE + side * (CURB + 3), 0, -side)
    return c


def center_dashes(c: Canvas) -> None:
    c.fill((c.row == MIDDLE) & (abs(c.x % MIDDLE - 10) < 5), MARKING)


def worn_straight(c: Canvas, number: int) -> None:
    """With neither lines nor a lamp."""
    off_center = abs(c.y - MIDDLE)
    street(c, off_center - CURB, c.column % SLAB == 4, off_center)
    side = 1 if number % 2 else -1
    if number in (3, 8):
        manhole(c, c.dice.randint(8, 32), MIDDLE + side * LANE)
    if number in (5, 10):
        crack(c, c.dice.uniform(6, 20), MIDDLE + side * c.dice.uniform(4, 9))
    if number == 6:
        c.fill(c.rounded(9, 9, 13, 7, 2) & (c.grain() < 0.4), GRAY[4])
    if number % 3 == 1:
        drain(c, c.dice.randint(6, 30), MIDDLE - 1 - side * (CURB - 1))


def corner(number: int) -> Canvas:
    """Joins east and south."""
    c = Canvas(f"corner-{number}")
    radius = c.distance(TILE, TILE)
    turned = np.arctan2(TILE - c.y, TILE - c.x) / (np.pi / 2)
    lawn(c)
    is_joint = (abs((turned * 7) % 1 - 0.5) < 0.065) & (radius > MIDDLE)
    street(c, abs(radius - MIDDLE) - CURB, is_joint, abs(radius - MIDDLE))
    center_line(c, abs(radius - MIDDLE + 0.2), abs(turned - 0.5) < 0.4)
    street_lamp(c, 13.5, 13.5, 0.7, 0.7)
    return c


def tee(number: int) -> Canvas:
    """Joins east, south and west."""
    c = Canvas(f"tee-{number}")
    to_pavement = np.minimum.reduce([c.y, c.distance(0, TILE), c.distance(TILE, TILE)])
    street(c, PAVEMENT - to_pavement, (c.column % SLAB == 4) & (c.y < MIDDLE))
    if number == 1:
        manhole(c, 13, 13)
    if number == 2:
        drain(c, 28, PAVEMENT)
    street_lamp(c, MIDDLE, 3, 0, 1)
    return c


def crossroads(number: int) -> Canvas:
    c = Canvas(f"crossroads-{number}")
    to_corner = np.hypot(MIDDLE - abs(c.x - MIDDLE), MIDDLE - abs(c.y - MIDDLE))
    street(c, PAVEMENT - to_corner, ~c.everywhere)
    if number < 3:
        manhole(c, 9 + 7 * number, 31 - 8 * number)
    lamplight(c, MIDDLE, MIDDLE)
    return c


def dead_end(number: int) -> Canvas:
    """A turning circle, entered from the east."""
    c = Canvas(f"dead-end-{number}")
    radius = c.distance(MIDDLE, MIDDLE)
    beyond_curb = np.minimum(radius - 18, np.where(c.x > MIDDLE, abs(c.y - MIDDLE) - CURB, TILE))
    lawn(c)
    street(c, beyond_curb, (c.column % SLAB == 4) | (c.row % SLAB == 4))
    c.fill((abs(radius - 12) < 2) & (c.grain() > 0.28), GRAY[4])
    manhole(c, c.dice.randint(17, 22), c.dice.randint(17, 22))
    street_lamp(c, 5.5, 5.5, 0.7, 0.7)
    return c


def zebra() -> Canvas:
    """Lies over a junction's south arm, with the stop line for traffic coming north."""
    c = Canvas("zebra")
    c.fill(c.box(PAVEMENT + 1, TILE - 7, 2 * CURB - 2, 5) & ((c.column + 1) % 4 < 2), MARKING)
    c.fill(c.box(MIDDLE, TILE - 1, CURB - 1, 1), MARKING)
    lamplight(c, MIDDLE, MIDDLE + 2)
    return c


def street(c: Canvas, beyond_curb: Field, is_joint: Mask, off_center: Field | None = None) -> None:
    """Asphalt, gutter, curb and pavement, by each pixel's distance beyond the curb."""
    drips = 0 if off_center is None else 0.62 * np.exp(-(((off_center - LANE) / 2) ** 2))
    asphalt = 5.4 + c.grain() * 1.3 + c.clouds(3, 2) * 1.1 - drips
    c.fill(beyond_curb < 0, GRAY, np.clip(asphalt, 4, 6))
    c.fill((beyond_curb > -1) & (beyond_curb < 0), GRAY[4])
    pavement = (beyond_curb >= 0) & (beyond_curb < PAVEMENT)
    c.fill(pavement, STONE[7])
    c.fill(pavement & (is_joint | (c.grain() > 0.42)), STONE[6])
    c.fill(pavement & (beyond_curb < 1), STONE[9])


def center_line(c: Canvas, off_line: Field, extent: Mask) -> None:
    """A curved line, with a half tone on its steps to smooth them."""
    c.fill(extent & (off_line < 0.75), STONE[5])
    c.fill(extent & (off_line < 0.42), MARKING)


def manhole(c: Canvas, x: int, y: int) -> None:
    c.fill(c.disc(x + 0.5, y + 0.5, 2.6), GRAY[2])
    c.fill(c.disc(x + 0.5, y + 0.5, 1.6), [GRAY[6], STONE[4]], (c.row + c.column) % 2)


def drain(c: Canvas, x: int, y: int) -> None:
    c.fill(c.box(x, y, 5, 2), [GRAY[2], GRAY[6]], (c.column - x) % 2)


def crack(c: Canvas, x: float, y: float) -> None:
    for _ in range(11):
        c.fill(c.dot(x, y) & (c.grain() < 0.2), GRAY[2])
        x, y = x + 1, y + c.dice.uniform(-0.9, 0.9)


def street_lamp(c: Canvas, x: float, y: float, dx: float, dy: float) -> None:
    """A post on the pavement, whose arm reaches over the road in this direction."""
    lamplight(c, x + dx * 7, y + dy * 7)
    x, y = int(x) + 0.5, int(y) + 0.5 * (-1 if dy > 0 and not dx else 1)
    c.fill(c.line(x, y, x + dx * 3, y + dy * 3), GRAY[3])
    c.fill(c.line(x + dx * 4, y + dy * 4, x + dx * 4.5, y + dy * 4.5, 1.5), ramps.LAMP)


def lamplight(c: Canvas, x: float, y: float) -> None:
    """Swap the street's colors for their twins, which differ only after dark."""
    brightness = (1 - c.distance(x, y) / POOL_RADIUS) * 4.6 + c.dither() * 0.8
    for level, pool in reversed(list(enumerate(ramps.POOLS))):
        for unlit, lit in zip(ramps.STREET, pool, strict=True):
            c.fill((brightness > level + 0.3) & (c.pixels == unlit), lit)

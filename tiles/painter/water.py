"""Water, beaches and quays. Edges are painted along the north side, and map.lst turns them."""

from collections.abc import Iterator

import numpy as np

from roadsim.art.color.ramps import (
    BLUE,
    CLEAR,
    FOAM,
    GLASS,
    GRAY,
    RED,
    RIPPLE,
    SAND,
    STONE,
    TEAL,
    WATER,
    WOOD,
)
from tiles.painter.canvas import TILE, Canvas, Field, Mask, moved, rim
from tiles.painter.greenery import lawn

HALF = TILE // 2
QUAY = 3
WATERLINE = 8


def paint() -> Iterator[Canvas]:
    yield from (open_water(number) for number in range(1, 9))
    yield from (shore(number) for number in range(1, 5))
    yield from (bay(number) for number in range(1, 5))
    yield from (bank(), inlet(), cape(), quay(), quay_corner(), quay_face(), quay_shadow())
    yield from (mooring(number) for number in range(1, 9))


def open_water(number: int) -> Canvas:
    c = Canvas(f"water-{number}")
    c.fill(c.everywhere, WATER, np.clip(2.7 + c.clouds(2, 4) * 1.6 + c.dither() * 0.3, 2, 3))
    for y in range(1, TILE - 1, 4):
        length, phase = c.dice.randint(4, 8), c.dice.randrange(len(RIPPLE))
        x = c.dice.randint(0, TILE - length)
        for n in range(length):
            # The phase shifts along a wavelet, so that its glint slides as the palette cycles.
            dip = n in (0, length - 1) and length > 5
            c.fill(c.dot(x + n, y + dip), RIPPLE[(phase + n // 3) % len(RIPPLE)])
    return c


def bank() -> Canvas:
    c = Canvas("bank")
    return beach(c, c.y)


def shore(number: int) -> Canvas:
    """Lies over the plain bank where the coast runs straight on."""
    c = Canvas(f"shore-{number}")
    # The swell dies out at each end, where other pieces join on.
    swell = np.maximum(0, (0, 2.5, 5, 1)[number - 1] + c.clouds(9) * 3)
    return beach(c, c.y - swell * np.sin(c.x * np.pi / TILE) ** 2)


def bay(number: int) -> Canvas:
    """Cuts off a whole corner, so that a staircase of tiles becomes a slanting coast."""
    c = Canvas(f"bay-{number}")
    bulge = 1.12 + 0.07 * number  # 1 is a straight cut, and 2 a quarter circle
    from_land = TILE - ((TILE - c.x) ** bulge + (TILE - c.y) ** bulge) ** (1 / bulge)
    swell = c.clouds(8) * 4 * np.sin(c.x * np.pi / TILE) * np.sin(c.y * np.pi / TILE)
    return beach(c, from_land + swell)


def inlet() -> Canvas:
    """The small round corner of water that is only one tile wide."""
    c = Canvas("inlet")
    return beach(c, np.where(c.box(0, 0, HALF, HALF), HALF - c.distance(HALF, HALF), TILE))


def cape() -> Canvas:
    c = Canvas("cape")
    return beach(c, c.distance(0, 0))


def beach(c: Canvas, from_land: Field) -> Canvas:
    lawn(c)
    c.fill(from_land + c.grain() * 2.4 > 1.6, SAND, 4.4 + c.grain() * 0.9)
    c.fill(from_land > WATERLINE - 1.2, SAND[3])
    waves = (7.6 - (from_land - WATERLINE) * 1.3 + c.grain() * 0.9) % len(FOAM) - 0.5
    c.fill(from_land > WATERLINE, FOAM, waves)
    c.fill(from_land + c.dither() > WATERLINE + 3.5, WATER[4])
    c.fill(from_land + c.dither() * 4 > WATERLINE + 7, CLEAR)
    return c


def quay() -> Canvas:
    c = Canvas("quay")
    c.fill(c.y < QUAY + 1, STONE[2])
    c.fill(c.y < QUAY, STONE, 9 - (c.column % 5 == 2) * 2 + (c.grain() > 0.3))
    c.fill((c.row == 1) & (c.column % 20 // 2 == 5), GRAY[2])
    return c


def quay_corner() -> Canvas:
    c = Canvas("quay-corner")
    c.fill(c.disc(0, 0, QUAY + 1.4), STONE[2])
    c.fill(c.disc(0, 0, QUAY + 0.3), STONE[9])
    return c


def quay_face() -> Canvas:
    """The wall below a north quay, which is the only one that faces the viewer."""
    c = Canvas("quay-face")
    c.shadow(c.y < QUAY + 7)
    c.fill(c.y < QUAY + 4, STONE, 4 - ((c.column + c.row // 2 * 2) % 5 == 0))
    c.fill(c.row == QUAY + 3, TEAL, 1 + c.grain())
    return c


def quay_shadow() -> Canvas:
    c = Canvas("quay-shadow")
    c.shadow(c.x < QUAY + 4)
    return c


def mooring(number: int) -> Canvas:
    """What lies along a quay. Most are bare, or the harbor would look like a parking lot."""
    c = Canvas(f"mooring-{number}")
    if number == 1:
        boat(c, 6, 9, 27, 9, GRAY, 14, cabin=True)
    elif number == 4:
        jetty(c, 9)
        boat(c, 17, 12, 15, 6, RED, 3, cabin=False)
    elif number == 6:
        boat(c, 9, 9, 21, 8, BLUE, 3, cabin=True)
    else:
        x = c.dice.randint(6, 30)
        c.fill(rim(c.rounded(x, QUAY + 1, 3, 3, 1.2)), GRAY[1])
    return c


def jetty(c: Canvas, x: int) -> None:
    deck = c.box(x, QUAY, 6, 16)
    afloat(c, deck)
    c.fill(deck, WOOD, 5 + c.row % 2 + c.grain() * 0.9)
    c.fill(deck & (c.row % 7 == 4) & ~c.box(x + 1, 0, 4, TILE), WOOD[1])


def boat(
    c: Canvas, x: int, y: int, length: int, beam: int, ramp: range, shade: int, cabin: bool
) -> None:
    along, middle = (c.x - x) / length, y + beam / 2
    half_beam = beam / 2 * (1 - np.clip((along - 0.5) * 2, 0, 1) ** 2.2)
    hull = (along > 0) & (abs(c.y - middle) < half_beam)
    c.fill(c.line(x - 1, QUAY, x + 1, y + 1), SAND[3])
    afloat(c, hull)
    c.fill(hull, WOOD, 5.4 + c.row % 2 * 0.6)
    c.fill(rim(hull), ramp[shade])
    if cabin:
        c.fill(c.rounded(x + length * 0.3, y + 2, length * 0.4, beam - 4, 2), GLASS[2])
        c.fill(c.box(x + length * 0.3, y + 2, length * 0.27, beam - 4), GRAY[15])
    else:
        c.fill(hull & ~rim(hull) & ((c.column - x) % 5 < 3), WOOD[3])


def afloat(c: Canvas, hull: Mask) -> None:
    """Dark water on every side, which looks right at any rotation."""
    c.shadow(moved(hull, 1, 0) | moved(hull, -1, 0) | moved(hull, 0, 1) | moved(hull, 0, -1))

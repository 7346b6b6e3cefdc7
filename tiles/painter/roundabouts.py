"""Roundabouts. The ring is never turned, so what grows on its island casts shadows."""

from collections.abc import Iterator

import numpy as np

from roadsim.art.color import ramps
from roadsim.art.color.ramps import CLEAR, FOAM, GRASS, LEAF, PLUM, STONE, TEAL, WATER
from roadsim.city.courses import RING_RADIUS_M
from tiles.painter.canvas import PX_PER_M, TILE, Canvas, Field, feature, sunny_edge
from tiles.painter.greenery import flowers, hedge, tree
from tiles.painter.one_ways import arrow
from tiles.painter.roads import CURB, LANE, MIDDLE, center_line, street, street_lamp

LANE_RADIUS = RING_RADIUS_M * PX_PER_M
INNER, OUTER = LANE_RADIUS - 9, LANE_RADIUS + 9.4  # of the asphalt
APRON = 4  # of cobbles round the island
FLARE = 16  # the radius of the curb between an arm and the ring


def paint() -> Iterator[Canvas]:
    yield from (roundabout(number) for number in range(1, 5))
    yield from (arm(), arrows())


def polar(c: Canvas) -> tuple[Field, Field]:
    """Each pixel's radius, and its share of a turn clockwise from east."""
    return c.distance(MIDDLE, MIDDLE), np.arctan2(c.y - MIDDLE, c.x - MIDDLE) / (2 * np.pi)


def ring_street(c: Canvas, beyond_curb: Field) -> None:
    radius, turn = polar(c)
    is_joint = (abs(turn * 40 % 1 - 0.5) < 0.06) & (beyond_curb == radius - OUTER)
    street(c, beyond_curb, is_joint, abs(radius - LANE_RADIUS) + LANE)


def roundabout(number: int) -> Canvas:
    c = feature(f"roundabout-island-{number}")
    radius, turn = polar(c)
    ring_street(c, radius - OUTER)
    course = radius // 2
    c.fill(radius < INNER, STONE, 5.4 + (turn * 56 + course / 2) % 1 // 0.7 + c.grain() * 0.8)
    c.fill(abs(radius - INNER + 0.5) < 0.5, STONE[7])
    for corner in 1j ** np.arange(4) * (1 + 1j) / 2**0.5:
        post = MIDDLE * (1 + 1j) + corner * (OUTER + 3)
        street_lamp(c, post.real, post.imag, -corner.real, -corner.imag)
    c.block(radius < INNER - APRON, STONE, 9)
    bed = radius < INNER - APRON - 1.5
    c.fill(bed, GRASS, 6.4 + c.clouds(4) * 1.2 + c.grain() * 1.2)
    c.shadow(sunny_edge(bed), 1)
    (great_tree, fountain, grove, monument)[number - 1](c, radius, turn)
    return c


def great_tree(c: Canvas, radius: Field, turn: Field) -> None:
    flowers(c, (abs(radius - 21) < 2) & (abs(turn * 6 % 1 - 0.5) < 0.36))
    tree(c, MIDDLE - 1, MIDDLE - 1, 15, tone=0.6)


def fountain(c: Canvas, radius: Field, turn: Field) -> None:
    flowers(c, (abs(radius - 20) < 2.4) & (abs(turn * 4 % 1 - 0.5) < 0.34))
    basin(c, MIDDLE, MIDDLE, 13)


def grove(c: Canvas, radius: Field, turn: Field) -> None:
    hedge(c, (abs(radius - 22) < 1.4) & (abs(turn * 8 % 1 - 0.5) < 0.4))
    for x, y, size, ramp in ((13, 13, 9, LEAF), (29, 17, 8, PLUM), (18, 28, 8.5, LEAF)):
        tree(c, x, y, size, ramp, tone=0.7)


def monument(c: Canvas, radius: Field, turn: Field) -> None:
    for quarter in (0, 1):
        flowers(c, (abs(radius - 18) < 4) & (abs((turn * 4 + quarter / 2) % 1 - 0.5) < 0.17))
    hedge(c, abs(radius - 11) < 1.3)
    c.fill(radius < 9.5, ramps.SAND, 4 + c.grain())
    statue(c, MIDDLE, MIDDLE)


def basin(c: Canvas, x: float, y: float, size: float) -> None:
    """A fountain, whose rings run outward as the palette cycles."""
    radius = c.distance(x, y)
    c.block(radius < size, STONE, 10, height=2)
    water = radius < size - 2
    c.fill(water, WATER, 5.2 + c.clouds(2))
    c.fill(radius < size * 0.62, FOAM, (7.5 - radius * 1.3 + c.grain()) % len(FOAM) - 0.5)
    c.fill(sunny_edge(water), WATER[3])
    c.block(radius < size * 0.22, STONE, 10)
    c.fill(radius < 1, ramps.SIGNAL_ICE)


def statue(c: Canvas, x: int, y: int) -> None:
    c.block(c.box(x - 5, y - 5, 10, 10), STONE, 8)
    c.block(c.box(x - 3, y - 3, 6, 6), STONE, 10, height=2)
    c.block(c.disc(x, y - 1, 1.7) | c.box(x - 2, y, 4, 2), TEAL, 4, height=5)


def arm() -> Canvas:
    """The mouth of a road from the west, wide enough for either lane to enter or leave."""
    c = feature("roundabout-arm")
    radius, turn = polar(c)
    out, aside = MIDDLE - c.x, abs(c.y - MIDDLE)
    pivot_aside = CURB + FLARE
    pivot_out = ((OUTER + FLARE) ** 2 - pivot_aside**2) ** 0.5
    flare = FLARE - np.hypot(out - pivot_out, aside - pivot_aside)
    ring_street(c, np.where(out > pivot_out, aside - CURB, np.minimum(flare, radius - OUTER)))
    center_line(c, abs(radius - OUTER + 0.6), (flare < -2) & (abs(turn * 56 % 1 - 0.5) < 0.25))
    is_mouth = (aside * pivot_out < out * pivot_aside) & (radius > OUTER - 2)
    c.fill(~is_mouth | (out > 1.5 * TILE), CLEAR)
    return c


def arrows() -> Canvas:
    """Anticlockwise, as where traffic keeps right."""
    c = feature("roundabout-arrows")
    radius, turn = polar(c)
    arrow(c, (0.5 - turn * 4 % 1) * np.pi / 2 * LANE_RADIUS, radius - LANE_RADIUS, blur=0.3)
    return c

"""One-way streets and avenues, for traffic that heads east."""

from collections.abc import Iterator

import numpy as np

from roadsim.art.color.ramps import GRASS, LEAF, PLUM, STONE, YELLOW
from tiles.painter.canvas import TILE, Canvas, Field, Mask, feature
from tiles.painter.greenery import flowers, hedge, lawn, tree
from tiles.painter.roads import (
    CURB,
    LANE,
    MARKING,
    MIDDLE,
    center_line,
    street,
    street_lamp,
    worn_straight,
)

DOTS = 5  # on a straight tile
BED = 5  # half the width of a median's planting


def paint() -> Iterator[Canvas]:
    for number in range(1, 7):
        yield from (one_way(number), avenue(number), median(number))
    yield from (bend(), median_end(), arrows())


def lane_lines(c: Canvas) -> None:
    """Short dots between the lanes and a solid line along each curb. Two-way roads have neither."""
    c.fill((c.row == MIDDLE) & (abs(c.x % (TILE / DOTS) - 4) < 1), MARKING)
    c.fill(abs(c.y - MIDDLE) == CURB - 1.5, STONE[7])


def curved_lane_lines(c: Canvas, aside: Field, share: Field, dots: int, extent: Mask) -> None:
    """The same, where `share` runs from 0 to 1 along the road."""
    center_line(c, abs(aside) * 0.8, extent & (abs(share * dots % 1 - 0.5) < 0.16))
    from_edge_line = abs(abs(aside) - CURB + 1.5)
    c.fill(extent & (from_edge_line < 0.7), STONE[4])
    c.fill(extent & (from_edge_line < 0.4), STONE[7])


def one_way(number: int) -> Canvas:
    c, side = Canvas(f"one-way-street-{number}"), 1 if number % 2 else -1
    worn_straight(c, number)
    lane_lines(c)
    street_lamp(c, MIDDLE, MIDDLE + side * (CURB + 3), 0, -side)
    return c.framed()


def avenue(number: int) -> Canvas:
    """One carriageway, with the median to its north."""
    c = Canvas(f"avenue-{number}")
    worn_straight(c, number)
    lane_lines(c)
    street_lamp(c, MIDDLE, MIDDLE + CURB + 3, 0, -1)
    return c.framed()


def bend() -> Canvas:
    """Joins west and south."""
    c = Canvas("one-way-bend")
    aside = c.distance(0, TILE) - MIDDLE
    turned = np.arctan2(TILE - c.y, c.x) / (np.pi / 2)
    lawn(c)
    street(c, abs(aside) - CURB, (abs(turned * 7 % 1 - 0.5) < 0.065) & (aside > 0), abs(aside))
    curved_lane_lines(c, aside, turned, 4, c.everywhere)
    street_lamp(c, TILE - 13.5, 13.5, -0.7, 0.7)
    return c.framed()


def median(number: int) -> Canvas:
    """Astride the south side. It is only ever flipped about its diagonal, so it has shadows."""
    c = feature(f"median-bed-{number}")
    bed = c.box(0, TILE - BED, TILE, 2 * BED)
    c.fill(bed, GRASS, 6 + c.clouds(3) * 1.5 + c.grain() * 1.3)
    if number % 2:
        tree(c, MIDDLE, TILE - 0.5, 6.6, PLUM if number == 5 else LEAF, tone=0.8)
        for x in (8, 32):
            hedge(c, c.disc(x, TILE, 2.2))
    elif number == 4:
        hedge(c, c.rounded(8, TILE - 2, 24, 4, 1.5))
    else:
        flowers(c, c.rounded(8, TILE - 2, 24, 5, 2))
    return c


def median_end() -> Canvas:
    """Rounds off the east end of the planting."""
    c = feature("median-end")
    from_end = c.distance(TILE - BED - 1, TILE)
    tip = c.box(TILE - BED - 1, TILE - BED, BED + 1, 2 * BED) & (from_end > BED)
    c.fill(tip, STONE[7])
    c.fill(tip & (from_end < BED + 1), STONE[9])
    c.fill(c.box(TILE - 1, TILE - 1, 1, 2), YELLOW[3])
    return c


def arrow(c: Canvas, along: Field, aside: Field, blur: float = 0.0) -> None:
    """Points toward more `along`. `blur` is the half tone that smooths a slanting one."""
    for color, grown in ((STONE[5], blur), (MARKING, -blur / 2)):
        shaft = (abs(aside) < 1 + grown) & (along > -9) & (along < 3)
        head = (along > 2 - grown) & (abs(aside) < (9.5 - along) * 0.55 + grown)
        c.fill(shaft | head, color)


def arrows() -> Canvas:
    c = feature("arrows")
    arrow(c, c.x - MIDDLE, abs(c.y - MIDDLE) - LANE + 1)
    return c

"""What is painted at junctions, for the lane that comes in from the west and keeps right."""

from collections.abc import Iterator

import numpy as np

from roadsim.art.color.ramps import CLEAR, GRAY, ORANGE, RED, SIGNAL_AMBER
from tiles.painter.canvas import TILE, Canvas, feature, rim
from tiles.painter.roads import CURB, LANE, MARKING, MIDDLE, PAVEMENT, street


def paint() -> Iterator[Canvas]:
    yield from (crossing(), junction_middle())
    yield barrier("closed", PAVEMENT, (11.5, 20.5, 29.5))
    yield barrier("closed-lane", TILE // 2, (23.5, 30.5))
    yield from (line("stop-line", 1), line("stop", 2), stop_sign(), give_way(), give_way_sign())


def crossing() -> Canvas:
    c = feature("crossing")
    c.fill(c.box(2, PAVEMENT + 1, 5, 2 * CURB - 2) & ((c.row + 1) % 4 < 2), MARKING)
    return c


def junction_middle() -> Canvas:
    """Covers the four corners of pavement that meet to the southeast."""
    c = feature("junction-middle")
    street(c, np.full(c.x.shape, -MIDDLE), ~c.everywhere)
    c.fill(~c.disc(TILE, TILE, PAVEMENT + 2), CLEAR)
    return c


def line(name: str, width: int) -> Canvas:
    c = feature(name)
    c.fill(c.box(1 - width, MIDDLE, width, CURB - 1), MARKING)
    return c


def stop_sign() -> Canvas:
    c = feature("stop-sign")
    along, aside = abs(c.x + 10.5), abs(c.y - MIDDLE - LANE + 0.5)
    octagon = (np.maximum(along, aside) < 4.5) & (along + aside < 6.5)
    c.fill(octagon, RED[3])
    c.fill(rim(octagon) | ((along < 1) & (aside < 2.5) & (c.row % 2 == 0)), MARKING)
    return c


def give_way() -> Canvas:
    """A row of teeth that point at the driver."""
    c = feature("give-way")
    aside = abs((c.y - MIDDLE - 1) % 4 - 1.5)
    c.fill(c.box(0, MIDDLE + 1, 4, CURB - 2) & (aside < np.where(c.x > 2, 1.5, 0.5)), MARKING)
    return c


def give_way_sign() -> Canvas:
    c = feature("give-way-sign")
    aside = abs(c.y - MIDDLE - LANE + 0.5)
    c.fill(rim((c.x < -6) & (aside < (c.x + 19) * 0.35)), MARKING)
    return c


def barrier(name: str, top: float, cones: tuple[float, ...]) -> Canvas:
    """A striped board and cones, from `top` to the south curb of the street to the east."""
    c, length = feature(name), TILE - PAVEMENT - top
    board = c.box(TILE + 2, top, 3, length)
    c.shadow(c.box(TILE + 1, top - 1, 5, length + 2), 3)
    c.fill(board, [RED[3], GRAY[15]], (c.row + 2) // 4 % 2)
    for y in (top + 1, TILE - PAVEMENT - 1):
        c.fill(c.box(TILE + 2, y - 1, 3, 2), SIGNAL_AMBER)
    for y in cones:
        c.fill(c.disc(TILE + 9.5, y, 1.8), ORANGE[3])
        c.fill(c.dot(TILE + 9, y), GRAY[15])
    return c

"""Crossings between junctions. Each lies astride its line."""

from collections.abc import Iterator

from roadsim.art.color import ramps
from roadsim.art.color.ramps import BRICK, GRAY, YELLOW
from tiles.painter.canvas import Canvas, feature
from tiles.painter.roads import CURB, MARKING, MIDDLE

HALF_WIDTH = 5


def paint() -> Iterator[Canvas]:
    yield from (zebra_crossing(), lights_crossing())


def zebra_crossing() -> Canvas:
    """With a beacon on each side."""
    c = _with_dropped_curbs("zebra-crossing", YELLOW)
    stripes = c.box(MIDDLE - HALF_WIDTH, MIDDLE - CURB + 1, 2 * HALF_WIDTH, 2 * CURB - 2)
    c.fill(stripes & ((c.row + 1) % 4 < 2), MARKING)
    for side in (-1, 1):
        x, y = MIDDLE - side * (HALF_WIDTH + 2), MIDDLE + side * (CURB + 1)
        c.fill(c.disc(x, y, 2), GRAY[2])
        c.fill(c.disc(x, y, 1), ramps.SIGNAL_AMBER)
    return c


def lights_crossing() -> Canvas:
    """Two rows of studs."""
    c = _with_dropped_curbs("lights-crossing", BRICK[4:])
    is_edge = abs(abs(c.x - MIDDLE) - HALF_WIDTH + 1) < 1
    c.fill(is_edge & (abs(c.y - MIDDLE) < CURB - 1) & ((c.row + 1) % 4 < 2), MARKING)
    return c


def _with_dropped_curbs(name: str, paving: range) -> Canvas:
    c = feature(name)
    is_pad = (abs(c.x - MIDDLE) < HALF_WIDTH) & (abs(abs(c.y - MIDDLE) - CURB - 1.5) < 1.5)
    c.fill(is_pad, paving, 2 + (c.row + c.column) % 2)
    return c

"""One carriageway of a motorway, for traffic that heads east."""

from collections.abc import Iterator

import numpy as np

from roadsim.art.color.ramps import GRAY, STONE
from tiles.painter.canvas import Canvas
from tiles.painter.roads import CURB, LANE, MARKING, MIDDLE


def paint() -> Iterator[Canvas]:
    yield from (motorway(number) for number in range(1, 5))


def motorway(number: int) -> Canvas:
    """It has no lamps, and a hard shoulder and a crash barrier in place of each sidewalk."""
    c = Canvas(f"motorway-{number}")
    off_center = abs(c.y - MIDDLE)
    tracks = np.exp(-(((abs(off_center - LANE) - 3) / 1.3) ** 2))
    c.fill(c.everywhere, GRAY, np.clip(5.2 + c.grain() + c.clouds(2, 8) - 0.7 * tracks, 4, 6))
    c.fill(off_center > CURB, GRAY, 6.2 + c.grain() * 0.9)
    c.fill(off_center == CURB - 0.5, MARKING)
    c.fill((c.row == MIDDLE) & (abs(c.x - MIDDLE) < 8), MARKING)
    c.fill(off_center == MIDDLE - 2.5, GRAY[4])
    c.fill(off_center == MIDDLE - 1.5, STONE[9])
    c.fill(off_center == MIDDLE - 0.5, [STONE[4], GRAY[2]], c.column % 8 < 2)
    return c.framed()

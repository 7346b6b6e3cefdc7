"""What shows while a car leaves the street or joins it. The street is to the west."""

from collections.abc import Iterator

from roadsim.art.color.ramps import GRAY, SHADOW, STONE
from tiles.painter.canvas import Canvas


def paint() -> Iterator[Canvas]:
    yield from (driveway(), doorway())


def driveway() -> Canvas:
    """It flares across the pavement, and then runs between two curbs."""
    c = Canvas("driveway", 46, 32)
    beyond = abs(c.y - 16) - 10 - (1 - c.x / 12).clip(0, 1) ** 2 * 6
    c.fill(beyond < 0, STONE[8])
    c.fill(beyond < -1.5, GRAY, 6 + c.grain() * 1.2)
    return c


def doorway() -> Canvas:
    """The gloom that a car goes into, and the lintel over it."""
    c = Canvas("doorway", 10, 22)
    c.fill(c.box(0, 2, 5, 18), SHADOW, c.column)
    c.fill(c.box(5, 2, 2, 18), GRAY[0])
    c.fill(c.box(7, 0, 3, 22) | c.box(3, 0, 4, 2) | c.box(3, 20, 4, 2), STONE[9])
    c.fill(c.box(9, 0, 1, 22), STONE[4])
    return c

"""What shows where a car leaves the streets or joins them. The street is to the west."""

from collections.abc import Iterator

from roadsim.art.color.ramps import GRAY, SHADOW, SIGNAL_AMBER, STONE
from tiles.painter.canvas import Canvas, rim


def paint() -> Iterator[Canvas]:
    yield from (driveway(), doorway(), tunnel())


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


def tunnel() -> Canvas:
    """The road goes down between two walls, into the gloom under a roof of concrete."""
    c = Canvas("tunnel", 66, 84)
    aside = abs(c.y - 42)
    c.glow(SHADOW, (aside < 38) * (c.x / 26).clip(0, 1))
    arch = 29 - 7 * (aside / 38) ** 2
    c.fill((aside < 38) & (c.x > arch - 3), GRAY[0])
    roof = c.x > arch
    c.fill(roof, STONE, 6 + c.clouds(7) * 1.2 + c.grain() * 0.8)
    c.lighten(roof & (c.column % 12 == 7), -1)
    walls = (aside > 38 - (c.x / 20).clip(0, 1)) & (aside < 39.5 + (c.x / 8).clip(0, 3))
    parapet = (roof & ((c.x < arch + 6) | (c.x > 62))) | walls
    c.fill(parapet, STONE, 9 + c.grain() * 0.8)
    c.fill(rim(parapet), STONE[4])
    c.fill((abs(c.x - arch - 3) < 1.2) & (abs(aside % 24 - 12) < 1.6), SIGNAL_AMBER)
    return c

"""Buses, facing east, and what goes with them. Each line gives them its own paint."""

from collections.abc import Iterator

from roadsim.art.color.ramps import GLASS, GRAY, PAINT
from tiles.painter.canvas import Canvas, rim
from tiles.painter.vehicles import Car


def paint() -> Iterator[Canvas]:
    yield bus()


def bus() -> Car:
    """A row of windows down each side, and a pale roof with a hatch and an air conditioner."""
    c = Car("bus", nose=2.8)
    c.cabin(1, 3, 54, 58)
    c.fill(c.span(4, 53) & (c.inward < 2), [GLASS[0], PAINT[2]], c.column % 7 == 4)
    c.fill(c.span(4, 53, 2), PAINT[4])
    c.fill(c.span(5, 52, 4), GRAY[14])
    cooler, hatch = c.span(7, 17, 4), c.span(44, 49, 5)
    c.fill(cooler, GRAY, 11 - 4 * (c.column % 2) * ~rim(cooler))
    c.fill(hatch, GRAY, 12 - 3 * rim(hatch))
    return c

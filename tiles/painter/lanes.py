"""What is painted along lanes, and across a street that is barred. Each lies astride its line."""

from collections.abc import Iterator

import numpy as np

from roadsim.art.color.ramps import BRICK, GRAY, LEAF, STONE, YELLOW
from tiles.painter.canvas import TILE, Canvas, Mask, feature, rim
from tiles.painter.roads import CURB, LANE, MARKING, MIDDLE

# Thin, since the narrowest lane has but eight pixels between its lines.
ARROWS = {
    "straight": """
        ..........##....
        ..........####..
        ################
        ..........####..
        ..........##....
    """,
    "left": """
        ...........##...
        ..........####..
        .........######.
        ...........##...
        ...........##...
        ############....
    """,
    "straight-left": """
        ....##..........
        ...####.........
        ..######...##...
        ....##.....####.
        ################
        ...........####.
        ...........##...
    """,
    "left-right": """
        ...........##...
        ..........####..
        .........######.
        ...........##...
        ...........##...
        ############....
        ...........##...
        ...........##...
        .........######.
        ..........####..
        ...........##...
    """,
    "every-way": """
        ....##..........
        ...####.........
        ..######...##...
        ....##.....####.
        ################
        ....##.....####.
        ..######...##...
        ...####.........
        ....##..........
    """,
}
BUS = """
    ####...##.##...####
    ##.##..##.##..##...
    ####...##.##...###.
    ##.##..##.##.....##
    ####....###...####.
"""


def paint() -> Iterator[Canvas]:
    yield line("solid-line", TILE, TILE)
    yield from (line("center-line", MIDDLE, 10), line("lane-line", 10, 4))
    yield from (arrow(name, rows.split()) for name, rows in ARROWS.items())
    yield from (bus_lane(), bus_word(), bus_gate(), paving(), bollards(), turning_place())


def line(name: str, period: int, dash: int) -> Canvas:
    c = feature(name)
    c.fill(c.box(0, MIDDLE, TILE, 1) & (abs(c.x % period - period / 2) < dash / 2), MARKING)
    return c


def arrow(name: str, rows: list[str]) -> Canvas:
    c = feature(f"arrow-{name}")
    c.fill(_centered(c, rows), MARKING)
    return c


def bus_lane() -> Canvas:
    """As wide as half the road. It is stretched to fit."""
    c = feature("bus-lane")
    c.fill(c.box(0, MIDDLE - LANE, TILE, 2 * LANE), BRICK, 3.2 + c.grain() + c.clouds(3, 2) * 0.6)
    return c


def bus_word() -> Canvas:
    c = feature("bus-word")
    c.fill(_centered(c, BUS.split()), MARKING)
    return c


def bus_gate() -> Canvas:
    """Two islands leave room for one bus."""
    c = feature("bus-gate")
    for side in (-1, 1):
        island = c.rounded(6, MIDDLE + side * (CURB - 1) - 7, TILE - 12, 14, 6)
        island &= abs(c.y - MIDDLE) < CURB + 1
        c.fill(island, STONE[7])
        c.fill(rim(island) & (abs(c.y - MIDDLE) < CURB), [YELLOW[3], GRAY[2]], c.column // 3 % 2)
        for x in (MIDDLE - 6, MIDDLE + 6):
            _post(c, x, MIDDLE + side * (CURB - 3))
    return c


def paving() -> Canvas:
    """Where only people pass."""
    c = feature("paving")
    is_joint = (c.row % 4 == 0) | ((c.column + c.row // 4 * 4) % 8 == 0)
    c.fill(c.box(0, MIDDLE - CURB, TILE, 2 * CURB), [STONE[7], STONE[6]], is_joint)
    return c


def bollards() -> Canvas:
    """A row of them, between two planters."""
    c = feature("bollards")
    for side in (-1, 1):
        planter = c.box(MIDDLE - 7, MIDDLE + side * (CURB - 1) - 3, 14, 6)
        c.fill(planter, LEAF, 5.5 + c.grain() * 4)
        c.fill(rim(planter), BRICK[2])
    for aside in (-6, 0, 6):
        _post(c, MIDDLE, MIDDLE + aside)
    return c


def turning_place() -> Canvas:
    """An arrow that leads cars from the west round, and back."""
    c = feature("turning-place")
    off_line = abs(np.hypot(np.maximum(c.x - MIDDLE, 0), c.y - MIDDLE) - 8)
    is_along = c.x > np.where(c.y > MIDDLE, 11, 16)
    c.fill(is_along & (off_line < 1.3), STONE[5])
    c.fill(is_along & (off_line < 0.85), MARKING)
    c.fill((c.x < 17) & (abs(c.y - MIDDLE + 8) < (c.x - 9.5) * 0.55), MARKING)
    return c


def _post(c: Canvas, x: int, y: int) -> None:
    c.fill(c.disc(x, y, 2), GRAY[1])
    c.fill(c.disc(x, y, 1), YELLOW[4])


def _centered(c: Canvas, rows: list[str]) -> Mask:
    return c.stencil((c.width - len(rows[0])) // 2, (c.height - len(rows)) // 2, rows)

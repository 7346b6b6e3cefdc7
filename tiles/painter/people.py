"""People, who stand upright like the fronts of buildings. Each one's shirt takes a car's paint."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from roadsim.art.color.ramps import BLUE, BRICK, GRAY, PAINT, SAND, SHADOW, SLATE, WOOD, YELLOW
from roadsim.art.sprites.people import POSES
from tiles.painter.canvas import Canvas, moved

CELL = 13, 16

# Seen from the side, the front and the back. H is hair, F skin, S a shirt, s its shade, L legs,
# l the farther leg, and B shoes.
HEADS = {
    "short": """
        ..HHH..  ..HHH..  ..HHH..
        .HHHHH.  .HHHHH.  .HHHHH.
        .HHFFF.  .HFFFH.  .HHHHH.
        ..HFF..  ..FFF..  ..FFF..
    """,
    "long": """
        ..HHH..  ..HHH..  ..HHH..
        .HHHHH.  .HHHHH.  .HHHHH.
        .HHFFF.  .HFFFH.  .HHHHH.
        .HHFF..  .HFFFH.  .HHHHH.
        .HH....  .H...H.  ..HHH..
    """,
    "cap": """
        ..SSS..  ..SSS..  ..SSS..
        .ssssss  .sssss.  .SSSSS.
        .HHFFF.  .FFFFF.  .HHHHH.
        ..HFF..  ..FFF..  ..FFF..
    """,
}
# Standing, and with each foot forward.
BODIES = (
    """
    ..SSS..  .SSSSS.  .SSSSS.
    .SSsSS.  sSSSSSs  sSSSSSs
    .SSsSS.  sSSSSSs  sSSSSSs
    .SSFSS.  FSSSSSF  FSSSSSF
    ..LLL..  .LLLLL.  .LLLLL.
    ..LLL..  .LL.LL.  .LL.LL.
    ..LL...  .LL.LL.  .LL.LL.
    ..BBB..  .BB.BB.  .BB.BB.
    """,
    """
    ..SSS..  .SSSSS.  .SSSSS.
    .SsSSS.  sSSSSSs  sSSSSSs
    .sSSSSs  FSSSSSs  FSSSSSs
    FSSSSSF  .SSSSSF  .SSSSSF
    ..LLL..  .LLLLL.  .LLLLL.
    .ll.LL.  .LL.ll.  .LL.ll.
    ll..LL.  .LL.BB.  .LL.BB.
    BB..BBB  .BB....  .BB....
    """,
    """
    ..SSS..  .SSSSS.  .SSSSS.
    .SSsSS.  sSSSSSs  sSSSSSs
    .SSSsS.  sSSSSSF  sSSSSSF
    .SSSSsF  FSSSSS.  FSSSSS.
    ..LLL..  .LLLLL.  .LLLLL.
    .LL.ll.  .ll.LL.  .ll.LL.
    LL..ll.  .BB.LL.  .BB.LL.
    BB..BBB  ....BB.  ....BB.
    """,
)


class Figure(NamedTuple):
    head: str
    hair: int
    skin: int
    trousers: range | None  # or a dress


FIGURES = (
    Figure("short", WOOD[1], BRICK[9], BLUE),
    Figure("long", YELLOW[4], SAND[6], None),
    Figure("short", GRAY[0], WOOD[5], SLATE),
    Figure("long", WOOD[2], BRICK[9], BLUE),
    Figure("cap", WOOD[1], WOOD[7], GRAY),
    Figure("long", GRAY[0], WOOD[5], None),
    Figure("short", GRAY[13], BRICK[9], WOOD),
    Figure("long", BRICK[5], SAND[6], SLATE),
)


def paint() -> Iterator[Canvas]:
    for number, figure in enumerate(FIGURES):
        strip = Canvas(f"person-{number}", CELL[0] * 4 * POSES, CELL[1])
        cells = (cell(figure, way, pose) for way in range(4) for pose in range(POSES))
        strip.pixels = np.hstack([c.pixels for c in cells])
        yield strip


def cell(figure: Figure, way: int, pose: int) -> Canvas:
    """Facing east, south, west or north. A dark edge sets it off from any pavement."""
    c, view = Canvas("person", *CELL), (0, 1, 0, 2)[way]
    legs = figure.trousers[2:4] if figure.trousers else (figure.skin, figure.skin)
    inks = {"H": figure.hair, "F": figure.skin, "S": PAINT[4], "s": PAINT[3], "B": GRAY[0]}
    inks |= {"l": legs[0], "L": legs[1]}
    for top, drawing in ((6, BODIES[pose]), (2, HEADS[figure.head])):
        rows = [row[:: -1 if way == 2 else 1] for row in drawing.split()[view::3]]
        for letter, ink in inks.items():
            c.fill(c.stencil(3, top, [row.replace(letter, "#") for row in rows]), ink)
    if not figure.trousers:
        c.fill(c.box(4, 10, 5, 1) | c.box(3, 11, 7, 1), PAINT[3])
    body = c.pixels > 0
    edge = np.any([moved(body, *step) for step in ((1, 0), (0, 1), (-1, 0), (0, -1))], axis=0)
    c.fill(c.rounded(3, 11, 9, 4, 2) & ~body, SHADOW[2])
    c.fill(edge & ~body & (c.y < 11), SHADOW[3])
    return c

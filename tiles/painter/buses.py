"""Buses and their stops. What has a car's paint takes the color of a line."""

from collections.abc import Iterator

from roadsim.art.color import ramps
from roadsim.art.color.ramps import GLASS, GRAY, PAINT, WOOD, YELLOW
from roadsim.art.sprites.buses import LETTERS
from roadsim.city.settings import MAX_LINE_NAME
from tiles.painter.canvas import Canvas, moved, rim
from tiles.painter.vehicles import Car

# In the order of LETTERS.
FONT = """
    .###. ..#.. .###. ####. ...#. ##### .###. ##### .###. .###. .###. ####.
    #...# .##.. #...# ....# ..##. #.... #.... ....# #...# #...# #...# #...#
    #...# ..#.. ....# ....# .#.#. ####. #.... ...#. #...# #...# #...# #...#
    #...# ..#.. ...#. .###. #..#. ....# ####. ...#. .###. .#### ##### ####.
    #...# ..#.. ..#.. ....# ##### ....# #...# ..#.. #...# ....# #...# #...#
    #...# ..#.. .#... ....# ...#. #...# #...# ..#.. #...# ....# #...# #...#
    .###. .###. ##### ####. ...#. .###. .###. ..#.. .###. .###. #...# ####.

    .###. ####. ##### ##### .###. #...# .###. ..### #...# #.... #...# #...#
    #...# #...# #.... #.... #...# #...# ..#.. ....# #..#. #.... ##.## ##..#
    #.... #...# #.... #.... #.... #...# ..#.. ....# #.#.. #.... #.#.# ##..#
    #.... #...# ####. ####. #.### ##### ..#.. ....# ##... #.... #.#.# #.#.#
    #.... #...# #.... #.... #...# #...# ..#.. ....# #.#.. #.... #...# #..##
    #...# #...# #.... #.... #...# #...# ..#.. #...# #..#. #.... #...# #..##
    .###. ####. ##### #.... .#### #...# .###. .###. #...# ##### #...# #...#

    .###. ####. .###. ####. .#### ##### #...# #...# #...# #...# #...# #####
    #...# #...# #...# #...# #.... ..#.. #...# #...# #...# #...# #...# ....#
    #...# #...# #...# #...# #.... ..#.. #...# #...# #...# .#.#. .#.#. ...#.
    #...# ####. #...# ####. .###. ..#.. #...# #...# #.#.# ..#.. ..#.. ..#..
    #...# #.... #.#.# #.#.. ....# ..#.. #...# .#.#. #.#.# .#.#. ..#.. .#...
    #...# #.... #..#. #..#. ....# ..#.. #...# .#.#. ##.## #...# ..#.. #....
    .###. #.... .##.# #...# ####. ..#.. .###. ..#.. #...# #...# ..#.. #####
"""


def paint() -> Iterator[Canvas]:
    yield from (bus(), door(), shelter(), bay(), letters())
    yield from (plate(count) for count in range(1, MAX_LINE_NAME + 1))


def bus() -> Car:
    """A row of windows down each side, and a pale roof with a hatch and an air conditioner."""
    c = Car("bus", nose=2.8)
    c.cabin(1, 3, 54, 58)
    c.fill(c.span(4, 53) & (c.inward < 2), [GLASS[0], PAINT[2]], c.column % 7 == 4)
    c.fill(c.span(4, 53, 2), PAINT[3])
    c.fill(c.span(5, 52, 4), GRAY[14])
    cooler, hatch = c.span(7, 17, 4), c.span(44, 49, 5)
    c.fill(cooler, GRAY, 11 - 4 * (c.column % 2) * ~rim(cooler))
    c.fill(hatch, GRAY, 12 - 3 * rim(hatch))
    return c


def door() -> Canvas:
    """It opens to the south, from the middle of its image, and lights the curb."""
    c = Canvas("bus-door", 16, 16)
    c.glow(ramps.BEAM, (1.3 - c.distance(8, 8) / 7).clip(0, 1) * (c.y > 8))
    c.fill(c.box(5, 5, 6, 3), ramps.FIRE[8])
    c.fill(c.box(5, 8, 6, 1), YELLOW[3])
    c.fill(c.box(4, 5, 1, 6) | c.box(11, 5, 1, 6), GRAY[0])
    return c


def shelter() -> Canvas:
    """A glass roof over a bench, with an awning to the street in the north, and a lit poster."""
    c = Canvas("shelter", 32, 12)
    c.fill(c.everywhere, GLASS, 4 + ((c.column + c.row) % 9 < 2))
    c.fill(c.box(4, 6, 20, 3), WOOD, 5 - (c.row == 8))
    c.fill(c.box(27, 0, 4, 12), ramps.FIRE[8])
    c.fill(rim(c.everywhere) | (c.column == 26), GRAY[1])
    c.fill(c.box(0, 0, 32, 3), [PAINT[3], GRAY[15]], (c.column + 2) // 4 % 2)
    return c


def bay() -> Canvas:
    """A zigzag along the curb, which is to the south."""
    c = Canvas("bus-bay", 50, 9)
    c.fill(abs(abs((c.x - 1) % 16 - 8) * 0.875 - c.y + 1) < 1.2, YELLOW[3])
    return c


def letters() -> Canvas:
    """Side by side, each with a pixel to spare all round."""
    c = Canvas("line-letters", 7 * len(LETTERS), 9)
    blocks = [block.split() for block in FONT.split("\n\n")]
    glyphs = [rows[nth::12] for rows in blocks for nth in range(12)]
    for nth, rows in enumerate(glyphs):
        c.fill(c.stencil(7 * nth + 1, 1, rows), ramps.SIGNAL_WHITE)
    return c


def plate(letters: int) -> Canvas:
    c = Canvas(f"line-plate-{letters}", 6 * letters + 7, 13)
    face = c.rounded(1, 1, c.width - 2, 11, 2)
    c.fill(moved(face, 1, 1), ramps.SHADOW[3])
    c.fill(face, GRAY[0])
    c.fill(rim(face), PAINT[4])
    return c

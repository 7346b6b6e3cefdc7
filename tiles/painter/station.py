"""The police station: a blue roof that says what it is, a checkered band and two beacons."""

from collections.abc import Iterator

from roadsim.art.color import ramps
from roadsim.art.color.ramps import BLUE, GRAY, STONE, YELLOW
from tiles.painter.canvas import Canvas, Rect, rim, sunny_edge
from tiles.painter.offices import plaza

LETTERS = (
    "####..###..#....###..###.####",
    "#..#.#...#.#.....#..#....#...",
    "####.#...#.#.....#..#....###.",
    "#....#...#.#.....#..#....#...",
    "#.....###..####.###..###.####",
)
STAR = (
    ".....#.....",
    "....###....",
    "....###....",
    "###########",
    ".#########.",
    "..#######..",
    "..#######..",
    "..###.###..",
    ".##.....##.",
)


def paint() -> Iterator[Canvas]:
    c = Canvas("station")
    plaza(c)
    roof, wall = Rect(1, 2, 37, 26), Rect(2, 28, 35, 9)
    c.cast(c.box(*roof) | c.box(*wall), 4)
    front(c, wall)
    c.fill(c.box(*roof), BLUE[2])
    c.fill(sunny_edge(c.box(*roof.inset(1))), BLUE[1])
    c.fill(rim(c.box(*roof)), GRAY[14])
    c.block(c.stencil(14, 6, STAR), YELLOW, 3.4)
    letters = c.stencil(5, 19, LETTERS)
    c.cast(letters, 1)
    c.fill(letters, ramps.SIGNAL_WHITE)
    for x, beacon in zip((7.5, 31.5), ramps.BEACON, strict=True):
        c.block(c.disc(x, 10.5, 2.9), GRAY, 12)
        c.fill(c.disc(x, 10.5, 1.9), beacon)
    yield c


def front(c: Canvas, wall: Rect) -> None:
    c.fill(c.box(*wall), GRAY, 12 - (c.row == wall.bottom - 1) * 2)
    c.fill(c.box(wall.x, wall.y, wall.w, 4), [BLUE[2], GRAY[14]], (c.column // 2 + c.row // 2) % 2)
    for x in (4, 10, 25, 31):
        c.fill(c.box(x, wall.y + 5, 4, 2), ramps.WINDOW[2])
    c.fill(c.box(16, wall.y + 4, 7, 5), BLUE[1])
    c.fill(c.box(17, wall.y + 5, 5, 4) & (c.column != 19), ramps.WINDOW[3])
    c.fill(c.box(15, wall.bottom, 9, 2), STONE, 10 - c.row % 2)

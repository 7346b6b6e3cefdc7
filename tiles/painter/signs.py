"""Signs that stand by the road. Those of bans face east, like the traffic that they are for."""

from collections.abc import Iterator

from roadsim.art.color.ramps import GRAY, RED
from tiles.painter.canvas import Canvas, Mask

SIDE = 30
MIDDLE = SIDE // 2
INK = GRAY[0]
DIGITS = (
    ".####. ###### ##..## ##..## ##..## ##..## ##..## ##..## ###### .####.",
    "..##.. .###.. ####.. ..##.. ..##.. ..##.. ..##.. ..##.. ..##.. ..##..",
    ".####. ###### ##..## ....## ...### ..###. .###.. ###... ###### ######",
    ".####. ###### ##..## ....## ..###. ..#### ....## ##..## ###### .####.",
    "...##. ..###. .####. .#.##. ##.##. #..##. ###### ###### ...##. ...##.",
    "###### ###### ##.... #####. ###### ....## ....## ##..## ###### .####.",
    ".####. ###### ##.... ##.... #####. ###### ##..## ##..## ###### .####.",
    "###### ###### ....## ...### ...##. ..###. ..##.. .###.. .##... .##...",
    ".####. ###### ##..## ##..## .####. ###### ##..## ##..## ###### .####.",
    ".####. ###### ##..## ##..## ###### .##### ....## ....## ###### .####.",
)


def paint() -> Iterator[Canvas]:
    yield from (roundel("limit"), no_turn("left", -1), no_turn("right", 1), no_straight())
    for digit, rows in enumerate(DIGITS):
        c = Canvas(f"digit-{digit}", 8, 12)
        c.fill(c.stencil(1, 1, rows.split()), INK)
        yield c


def roundel(name: str) -> Canvas:
    c = Canvas(name, SIDE, SIDE)
    for radius, color in ((15, GRAY[2]), (14, RED[3]), (10.8, GRAY[15])):
        c.fill(c.disc(MIDDLE, MIDDLE, radius), color)
    return c


def no_turn(name: str, side: int) -> Canvas:
    c = roundel(f"no-{name}")
    ahead, aside = c.x - MIDDLE, (c.y - MIDDLE) * side
    shaft = (ahead > -8) & (ahead < 4) & (abs(aside + 4.5) < 1.5)
    bend = (abs(ahead - 2.5) < 1.5) & (aside > -6) & (aside < 3)
    head = (aside > 2) & (abs(ahead - 2.5) < (9.5 - aside) * 0.7)
    return struck_out(c, shaft | bend | head, -side)


def no_straight() -> Canvas:
    c = roundel("no-straight")
    ahead, aside = c.x - MIDDLE, abs(c.y - MIDDLE)
    shaft = (ahead > -9) & (ahead < 3) & (aside < 2)
    return struck_out(c, shaft | ((ahead > 2) & (aside < (10 - ahead) * 0.75)), 1)


def struck_out(c: Canvas, arrow: Mask, slope: int) -> Canvas:
    c.fill(arrow, INK)
    c.fill(c.line(MIDDLE - 8, MIDDLE - 8 * slope, MIDDLE + 8, MIDDLE + 8 * slope, 2.4), RED[3])
    return c

"""The lights for people."""

from collections.abc import Iterator

from roadsim.art.color import ramps
from roadsim.art.color.ramps import GRAY
from tiles.painter.canvas import Canvas

LIGHTS = {"red": ramps.SIGNAL_RED, "green": ramps.SIGNAL_GREEN, "off": GRAY[3]}
STANDING = "..#.. ..#.. .###. .###. .###. .#.#. .#.#."
WALKING = "..#.. ..#.. .###. #.#.# ..#.. .#.#. #...#"


def paint() -> Iterator[Canvas]:
    for color in LIGHTS:
        yield from (walk_signal(color, STANDING if color == "red" else WALKING), walk_lamp(color))


def walk_signal(color: str, figure: str) -> Canvas:
    """It stands upright, and its figure tells as much as its color."""
    c = Canvas(f"walk-signal-{color}", 9, 11)
    c.fill(c.rounded(0, 0, 9, 11, 2), GRAY[2])
    c.fill(c.box(1, 1, 7, 9), GRAY[0])
    c.fill(c.stencil(2, 2, figure.split()), LIGHTS[color])
    return c


def walk_lamp(color: str) -> Canvas:
    """A strip in the curb, since a junction has eight of them."""
    c = Canvas(f"walk-lamp-{color}", 4, 7)
    c.fill(c.everywhere, GRAY[0])
    c.fill(c.box(1, 1, 2, 5), LIGHTS[color])
    return c

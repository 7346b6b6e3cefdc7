"""The lamps of cars, and traffic lights. All face east, like the traffic that they belong to."""

from collections.abc import Iterator, Sequence

import numpy as np

from roadsim.art.color import ramps
from roadsim.art.color.ramps import GRAY
from tiles.painter.canvas import Canvas, rim

SIGNALS = {
    "red": (ramps.SIGNAL_RED, ramps.RED_GLOW),
    "amber": (ramps.SIGNAL_AMBER, ramps.AMBER_GLOW),
    "green": (ramps.SIGNAL_GREEN, ramps.GREEN_GLOW),
}


def paint() -> Iterator[Canvas]:
    yield rear_lamps("brake-lights", ramps.SIGNAL_RED, ramps.RED_GLOW, reach=6.5, size=2)
    yield rear_lamps("tail-lights", ramps.RED_GLOW[3], ramps.RED_GLOW[:2], reach=4.5, size=1)
    yield rear_lamps("reversing-lights", ramps.SIGNAL_WHITE, ramps.BEAM, reach=5, size=1)
    yield lamp("indicator", ramps.SIGNAL_AMBER, ramps.AMBER_GLOW, reach=6, core=2.1)
    yield lamp("siren-red", ramps.SIGNAL_WHITE, ramps.RED_GLOW, reach=8, core=1.6)
    yield lamp("siren-blue", ramps.SIGNAL_ICE, ramps.BLUE_GLOW, reach=8, core=1.6)
    yield lamp("siren-glow-red", 0, ramps.RED_GLOW, reach=34, core=0)
    yield lamp("siren-glow-blue", 0, ramps.BLUE_GLOW, reach=34, core=0)
    yield lamp("halo", 0, ramps.BLUE_GLOW, reach=36, core=0)
    yield lamp("firelight", 0, ramps.AMBER_GLOW, reach=32, core=0)
    yield headlights()
    for place, color in enumerate(SIGNALS):
        yield from (signal_head(color, place), signal_arrow(color), stop_line(color))
    yield signal_arrow("off")


def lamp(name: str, color: int, glow: Sequence[int], reach: int, core: float) -> Canvas:
    c = Canvas(name, 2 * reach, 2 * reach)
    c.glow(glow, np.clip(1 - c.distance(reach, reach) / reach, 0, 1) ** 1.2 * 1.25)
    c.fill(c.disc(reach, reach, core), color)
    return c


def rear_lamps(name: str, color: int, glow: Sequence[int], reach: float, size: int) -> Canvas:
    c = Canvas(name, 14, 20)
    c.glow(glow, 1 - np.minimum(c.distance(6, 6.5), c.distance(6, 13.5)) / reach)
    c.fill(c.box(6, 5, size, 3) | c.box(6, 12, size, 3), color)
    return c


def headlights() -> Canvas:
    c = Canvas("headlights", 64, 40)
    beams = sum(np.exp(-(((c.y - y) / (2 + c.x * 0.2)) ** 2)) for y in (16.5, 23.5))
    c.glow(ramps.BEAM, np.minimum(beams, 1.1) * (1 - c.x / c.width) ** 0.9)
    return c


def signal_head(color: str, place: int) -> Canvas:
    """Red is at the far end, as it is on top for a driver, so place tells as much as color."""
    core, glow = SIGNALS[color]
    c = Canvas(f"signal-{color}", 26, 18)
    housing = c.rounded(5, 6, 16, 6, 2)
    c.fill(housing, GRAY[0])
    c.fill(rim(housing), GRAY[2])
    lenses = (17.5, 13, 8.5)
    for x in lenses:
        c.fill(c.disc(x, 9, 1.6), GRAY[7])
    lit = c.distance(lenses[place], 9)
    c.fill(~housing & (lit < 7), glow, 3.4 - lit / 2)
    c.fill(lit < 2.6, core)
    return c


def signal_arrow(color: str) -> Canvas:
    """Its housing is round, since it is turned to point any way."""
    c = Canvas(f"signal-arrow-{color}", 22, 22)
    housing, aside = c.disc(11, 11, 9.5), abs(c.y - 11)
    core, glow = SIGNALS.get(color, (GRAY[7], [ramps.CLEAR] * 2))
    c.fill(c.disc(11, 11, 11), glow[1])
    c.fill(housing, GRAY[0])
    c.fill(rim(housing), GRAY[2])
    c.fill(c.box(4, 9, 8, 4) | ((c.x > 11) & (aside < 19 - c.x - 0.5) & (aside < 7)), core)
    return c


def stop_line(color: str) -> Canvas:
    """A bar across the lane for stop, a broken one for amber, and an arrowhead for go."""
    core, glow = SIGNALS[color]
    c = Canvas(f"stop-line-{color}", 14, 26)
    across = abs(c.y - 13)
    if color == "green":
        c.fill((abs(c.x - 7 + across) < 1.6) & (across < 5), glow[3])
    else:
        is_lit = (across < 12) & ((color == "red") | (c.row % 6 < 4))
        c.fill(is_lit & (abs(c.x - 7) < 2), glow[1])
        c.fill(is_lit & (abs(c.x - 7) < 1), core)
    return c

"""Cars, facing east, at twice the tiles' scale. They turn, so they are lit from straight above."""

from collections.abc import Iterator, Sequence

import numpy as np

from roadsim.art.color import ramps
from roadsim.art.color.ramps import BLUE, GLASS, GRAY, ORANGE, PAINT, RED, WOOD, YELLOW
from roadsim.art.sprites.sheet import METERS_PER_PIXEL
from roadsim.sim.vehicles import MODELS
from tiles.painter.canvas import Canvas, Mask, rim

WHITE = [GRAY[shade] for shade in (3, 10, 12, 14, 15, 15)]


class Car(Canvas):
    """A body with a pixel to spare all round, for mirrors. Lengths count from the tail."""

    def __init__(self, name: str, paint: Sequence[int] = PAINT, nose: float = 3.6) -> None:
        model = next(model for model in MODELS if model.name == name)
        self.length = round(model.length_m / METERS_PER_PIXEL)
        self.beam = round(model.width_m / METERS_PER_PIXEL)
        super().__init__(name, self.length + 2, self.beam + 2)
        self.paint = paint
        self.along = self.x - 1
        self.off_center = abs(self.y - self.height / 2)
        self.inward = self.beam / 2 - self.off_center  # from the nearer side
        outline = (1, 1, self.length, self.beam)
        is_front = self.along > self.length / 2
        self.body = np.where(is_front, self.rounded(*outline, nose), self.rounded(*outline, 2.4))
        self.fill(self.body, paint, 3 - (self.inward < 2) - (self.along < 2))
        self.fill(rim(self.body), paint[0])
        self.fill(rim(self.body) & (self.inward > 3), GRAY[9])
        lamps = (self.inward > 1) & (self.inward < 4) & self.body
        self.fill(lamps & (self.along < 1), RED[2])
        self.fill(lamps & rim(self.body) & (self.along > self.length - 2), ramps.SIGNAL_WHITE)

    def span(self, start: float, end: float, margin: float = 1) -> Mask:
        return self.body & (start <= self.along) & (self.along < end) & (self.inward > margin)

    def cabin(self, start: int, roof_start: int, roof_end: int, end: int) -> None:
        """Glass from `start` to `end`, bowed at both ends, under a roof on pillars."""
        bow = (self.off_center / (self.beam / 2)) ** 2 * 2
        glass = self.span(start + bow * 0.7, end - bow)
        self.fill(self.span(end + 1 - bow, self.length - 2, 3), self.paint[4])
        self.fill(glass, GLASS[0])
        self.fill(glass & self.span(roof_end, end, 2), GLASS, 1 + (self.along > roof_end + 1))
        self.fill(
            glass & self.span(roof_end + 1, end - 1, 3) & (self.y < self.height / 2), GLASS[4]
        )
        self.fill(glass & self.span(start, roof_start, 2), GLASS[2])
        self.fill(self.span(roof_start, roof_end, 2), self.paint[3])
        self.fill(self.span(roof_start + 1, roof_end, 3), self.paint[4])
        for pillar in (roof_start - 1, roof_end):
            self.fill(self.span(pillar, pillar + 1) & (self.inward < 2), self.paint[2])
        self.fill((abs(self.along - end + 2.5) < 0.6) & (self.inward < 0), self.paint[1])


def paint() -> Iterator[Canvas]:
    yield from (police(), hatchback(), sedan(), coupe(), taxi(), pickup(), van(), truck())
    yield from (tow_truck(), cable())
    yield from (shadow(), dot(), police_dot(0, ramps.SIGNAL_BLUE), police_dot(1, ramps.SIGNAL_RED))


def police() -> Car:
    c = Car("police", WHITE)
    c.cabin(5, 8, 17, 21)
    for panel in (c.span(1, 5), c.span(22, 28)):
        c.fill(panel & ~rim(c.body), BLUE, 1 + (c.inward > 2))
    c.fill(c.span(24, 26, 5), YELLOW[4])
    c.fill(c.span(5, 22, 0) & (c.inward < 1), GRAY[14])
    c.fill(c.span(11, 14), [ramps.SIGNAL_RED, ramps.SIGNAL_BLUE], c.y > c.height / 2)
    c.fill(c.span(11, 14, 5), GRAY[9])
    return c


def hatchback() -> Car:
    c = Car("hatchback", nose=4.2)
    c.cabin(2, 4, 14, 19)
    return c


def sedan() -> Car:
    c = Car("sedan")
    c.cabin(5, 8, 17, 22)
    return c


def coupe() -> Car:
    c = Car("coupe", nose=5)
    c.cabin(4, 9, 14, 19)
    stripes = c.span(2, 4) | c.span(9, 14) | c.span(19, 27)
    c.fill(stripes & (abs(c.off_center - 1.5) < 0.6), GRAY[14])
    c.fill(c.span(1, 2), GRAY[2])
    return c


def taxi() -> Car:
    c = Car("taxi", YELLOW)
    c.cabin(5, 8, 17, 22)
    c.fill(c.span(4, 24, 0) & (c.inward < 1), [GRAY[1], GRAY[14]], c.column % 2)
    c.fill(c.span(11, 14, 3), GRAY[2])
    c.fill(c.span(12, 14, 4), ramps.SIGNAL_WHITE)
    return c


def pickup() -> Car:
    c = Car("pickup", nose=3)
    c.cabin(13, 15, 21, 25)
    c.fill(c.span(1, 13), PAINT[4])
    c.fill(c.span(2, 12, 2), GRAY, 3 + c.row % 2 * 4)
    c.fill(c.box(4, 4, 5, 4), WOOD, 6 - rim(c.box(4, 4, 5, 4)))
    return c


def van() -> Car:
    c = Car("van", nose=3.4)
    c.cabin(20, 22, 25, 29)
    c.fill(c.span(1, 24), PAINT[3])
    c.fill(c.span(2, 24, 2), PAINT[4])
    c.fill(c.span(3, 19, 3) & (c.column % 4 == 1), PAINT[3])
    c.fill(c.span(19, 22, 5), GRAY[7])
    return c


def truck() -> Car:
    c = Car("truck", nose=2.6)
    c.cabin(25, 27, 31, 34)
    c.fill(c.span(24, 26, 0), 0)
    c.fill(c.span(24, 26, 2), GRAY[1])
    cargo = c.box(2, 1, 23, c.beam)
    c.fill(cargo, GRAY, 14 - (c.column % 4 == 1))
    c.fill(cargo & (c.off_center < 1.6), PAINT[3])
    c.fill(rim(cargo), GRAY[9])
    return c


def tow_truck() -> Car:
    c = Car("tow_truck", ORANGE, nose=2.6)
    c.cabin(25, 27, 31, 34)
    bed = c.box(1, 1, 25, c.beam)
    c.fill(bed, GRAY, 5 + 3 * (abs(c.off_center - 3.5) < 1))
    c.fill(rim(bed), [GRAY[1], YELLOW[4]], (c.column + c.row) // 2 % 2)
    c.fill(c.span(22, 25, 4), GRAY[1])
    c.fill(c.span(28, 30, 2), ramps.SIGNAL_AMBER)
    return c


def cable() -> Canvas:
    c = Canvas("cable", 4, 1)
    c.fill(c.everywhere, GRAY[13])
    return c


def shadow() -> Canvas:
    c = Canvas("shadow", 32, 15)
    c.fill(c.rounded(0, 0, 32, 15, 5), ramps.SHADOW[1])
    c.fill(c.rounded(1, 1, 30, 13, 4), ramps.SHADOW[3])
    return c


def dot() -> Canvas:
    c = Canvas("dot", 8, 6)
    c.fill(c.everywhere, PAINT[4])
    return c


def police_dot(number: int, color: int) -> Canvas:
    c = Canvas(f"police-dot-{number}", 22, 22)
    for radius, ring in ((11, GRAY[0]), (9, ramps.SIGNAL_WHITE), (6, color)):
        c.fill(c.disc(11, 11, radius), ring)
    return c

"""The pieces of a nuke. Each is drawn at about twice the size of other sprites."""

import math
from collections.abc import Iterator

import numpy as np

from roadsim.art.color import ramps
from roadsim.art.color.ramps import AMBER_GLOW, BEAM, FIRE, GRAY, SAND, SHADOW, STONE
from tiles.painter.blasts import billows, frame_of
from tiles.painter.canvas import Canvas, Field, Mask, sunny_edge

BILLOW_FRAMES = 16
BILLOW = 44  # pixels each way


def paint() -> Iterator[Canvas]:
    for shape in "ab":
        yield from (billow(shape, frame) for frame in range(BILLOW_FRAMES))
    yield from (dust(number) for number in range(3))
    yield from (flash(), glare(), shock_wave(), cloud_shadow(), crater(), crater_embers())
    yield from (*scraps(), ember())


def lumps(c: Canvas, rolled: float = 0) -> tuple[Mask, Field, Field]:
    """Small balls round a large one, which roll a little way round it."""
    middle, balls = c.width / 2, []
    for n in range(7):
        angle = n * math.tau / 7 + c.dice.uniform(-0.3, 0.3) + rolled * (-1) ** n
        out = middle * c.dice.uniform(0.42, 0.56)
        x, y = middle + out * math.cos(angle), middle + out * math.sin(angle)
        balls.append((x, y, middle * c.dice.uniform(0.3, 0.4)))
    balls.sort(key=lambda ball: ball[1])
    return billows(c, [*balls[:4], (middle - 1, middle - 1, middle * 0.58), *balls[4:]])


def billow(shape: str, frame: int) -> Canvas:
    """It cools from white to ash. A crust forms on top, and the fire lasts longest underneath."""
    c = frame_of(f"billow-{shape}", f"billow-{shape}-{frame:02}", BILLOW)
    cooled = frame / (BILLOW_FRAMES - 1)
    cloud, bulge, sun = lumps(c, rolled=cooled * 0.4)
    low, dither = (c.y - BILLOW / 2) / BILLOW * 2, c.dither()
    ash = np.clip(cooled * 2.6 - 1.3, 0, 1.3)
    c.fill(cloud, STONE, 0.6 + ash * 2.9 + (sun * 1.3 + bulge - low) * (1 + ash) + dither * 0.8)
    crust = np.clip(cooled * 3 - 0.5, 0, 1)
    heat = 8.6 - cooled * 12.5 + c.clouds(7) * (1 + 3 * crust) + dither * 0.8
    heat += (bulge * 2.6 - 1.4 + sun * 0.8) * (1 - crust) + (low * 3.4 - sun * 2.4) * crust
    c.fill(cloud & (heat > 0), FIRE, heat)
    return c


def dust(number: int) -> Canvas:
    c = Canvas(f"dust-{number}", 28, 28)
    cloud, bulge, sun = lumps(c)
    c.fill(cloud, (STONE[4], STONE[5], *SAND[2:6]), 1.8 + sun * 1.8 + bulge + c.dither() * 0.8)
    return c


def rays(c: Canvas, *counts: int) -> Field:
    """From -1 to 1, by the direction from the middle."""
    angle = np.arctan2(c.y - c.height / 2, c.x - c.width / 2)
    return sum(np.sin(angle * n + c.dice.uniform(0, math.tau)) for n in counts) / len(counts)


def outward(c: Canvas) -> Field:
    """From 0 in the middle to 1 at the sides."""
    return c.distance(c.width / 2, c.height / 2) / (c.width / 2)


def flash() -> Canvas:
    c = Canvas("flash", 240, 240)
    spikes = rays(c, 7, 12, 19).clip(0, 1) ** 2
    strength = (1 - outward(c)).clip(0, 1) ** (1.3 - 0.9 * spikes)
    c.glow(BEAM, strength * 1.9)
    c.fill(strength + c.dither() * 0.06 > 0.58, FIRE[8:], strength * 9 - 5.2 + c.dither())
    return c


def glare() -> Canvas:
    """What the fire throws on the town."""
    c = Canvas("glare", 256, 256)
    c.glow(AMBER_GLOW, (1 - outward(c)).clip(0, 1) ** 1.3 * 1.2)
    return c


def shock_wave() -> Canvas:
    c = Canvas("shock-wave", 256, 256)
    behind = 0.98 - outward(c)
    c.glow(BEAM, (behind > 0) * (1 - behind / (0.24 + 0.07 * rays(c, 17, 29, 43))).clip(0, 1) ** 2)
    c.fill(abs(behind) < 0.008, ramps.SIGNAL_WHITE)
    c.fill(abs(behind + 0.014) < 0.006, SHADOW[1])
    return c


def cloud_shadow() -> Canvas:
    c = Canvas("cloud-shadow", 64, 64)
    c.glow(SHADOW[:3], (0.9 - outward(c) + c.clouds(9) * 0.25) * 5)
    return c


def crater() -> Canvas:
    """Only soot, so that the road shows through it, and cars can be seen to drive on."""
    c = Canvas("crater", 128, 128)
    reach = 0.72 + 0.26 * rays(c, 5, 11, 17, 31)
    c.glow(SHADOW, (1 - outward(c) / reach) * 2.3 + c.grain() * 0.22)
    c.fill(outward(c) + c.clouds(5) * 0.2 + c.grain() * 0.2 < 0.2, GRAY, 1 + c.grain() * 2)
    c.fill(cracks(c), GRAY[0])
    return c


def cracks(c: Canvas) -> Mask:
    """The same on any canvas of the crater's size."""
    dice, found = frame_of("cracks", "", 1).dice, ~c.everywhere
    for n in range(9):
        angle, x, y = n * math.tau / 9, c.width / 2, c.height / 2
        for _ in range(dice.randint(3, 6)):
            way = angle + dice.uniform(-0.7, 0.7)
            to_x, to_y = x + 6 * math.cos(way), y + 6 * math.sin(way)
            found |= c.line(x, y, to_x, to_y, 1.2)
            x, y = to_x, to_y
    return found


def crater_embers() -> Canvas:
    c = Canvas("crater-embers", 128, 128)
    c.glow(ramps.RED_GLOW[:3], 1 - outward(c) / 0.55)
    is_alight = cracks(c) | (c.grain() > 0.44 + outward(c) * 0.1)
    c.fill(is_alight, FIRE, 7 - outward(c) * 9)
    return c


def scraps() -> Iterator[Canvas]:
    """A wheel, a door, a bumper and a torn panel."""
    wheel, door, bumper, panel = (Canvas(f"scrap-{n}", 10, 10) for n in range(4))
    wheel.fill(wheel.disc(5, 5, 3.3), GRAY[0])
    wheel.fill(wheel.disc(5, 5, 1.6), GRAY[11])
    bumper.fill(bumper.line(1, 6, 5, 4, 1.5) | bumper.line(5, 4, 9, 5, 1.5), GRAY[11])
    for c, shape in ((door, door.box(1, 2, 7, 6)), (panel, abs(panel.y - 5) < panel.x * 0.4)):
        c.fill(shape, GRAY, 3 + c.grain() * 3)
        c.fill(sunny_edge(shape), GRAY[9])
    door.fill(door.box(3, 3, 4, 2), ramps.GLASS[4])
    yield from (wheel, door, bumper, panel)


def ember() -> Canvas:
    """It flies east."""
    c = Canvas("ember", 24, 6)
    heat = c.x / 21 - abs(c.y - 3) / 2.6 - (c.x - 21).clip(0, None) / 3
    c.fill(heat > 0, FIRE, 3 + heat * 9)
    return c

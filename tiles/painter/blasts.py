"""Explosions, fire, smoke and what they leave on the road."""

import math
import random
from collections.abc import Iterator

import numpy as np

from roadsim.art.color import ramps
from roadsim.art.color.ramps import FIRE, GRAY, SHADOW, SMOKE
from tiles.painter.canvas import Canvas, Field, Mask

EXPLOSION_FRAMES = 20
FIRE_FRAMES = 8
SPARK_FRAMES = 5
BLAST = 128  # pixels each way


def paint() -> Iterator[Canvas]:
    yield from (explosion(frame) for frame in range(EXPLOSION_FRAMES))
    yield from (fire(frame) for frame in range(FIRE_FRAMES))
    yield from (sparks(frame) for frame in range(SPARK_FRAMES))
    yield from (smoke(number) for number in range(4))
    yield from (scorch(), debris(), skid())


def frame_of(animation: str, name: str, size: int) -> Canvas:
    """Every frame throws the same dice, so that each billow and spark keeps its course."""
    c = Canvas(name, size, size)
    c.dice = random.Random(animation)
    return c


def billows(c: Canvas, balls: list[tuple[float, float, float]]) -> tuple[Mask, Field, Field]:
    """A heap of rough balls: its shape, how far each pixel bulges, and how it faces the sun."""
    roughness = c.clouds(4) * 2.6
    bulge, sun = np.zeros(c.x.shape), np.zeros(c.x.shape)
    shape = ~c.everywhere
    for x, y, radius in balls:
        depth = 1 - ((c.distance(x, y) + roughness) / radius) ** 2
        inside = depth > 0
        bulge[inside], sun[inside] = depth[inside], ((x - c.x + y - c.y) / radius)[inside]
        shape |= inside
    return shape, bulge, sun


def explosion(frame: int) -> Canvas:
    c = frame_of("explosion", f"explosion-{frame:02}", BLAST)
    spent, middle = frame / (EXPLOSION_FRAMES - 1), BLAST / 2
    grown = 0.3 + 0.7 * (1 - (1 - spent) ** 4)
    if 0 < frame < 6:
        wave = abs(c.distance(middle, middle) - 10 - frame * 10)
        c.glow(ramps.BEAM, (1 - wave / 4) * (1.1 - frame / 7))
    balls = []
    for n in reversed(range(26)):
        angle = n * 2.4 + c.dice.uniform(-0.5, 0.5)
        out = math.sqrt(n / 26) * c.dice.uniform(24, 42) * grown
        x, y = middle + out * math.cos(angle), middle + out * math.sin(angle)
        balls.append((x + spent * 7, y - spent * 7, c.dice.uniform(8, 17) * grown))
    c.dice.shuffle(balls)
    cloud, bulge, sun = billows(c, balls)
    inward = 1 - c.distance(middle + spent * 7, middle - spent * 7) / (48 * grown)
    heat = 7.6 - spent * 15 + inward * 4 + bulge * 2.6 + c.clouds(9) * (2 + spent * 12)
    thickness = bulge * 0.6 + inward * 0.7 + c.clouds(9) * 0.8 + 0.3 - max(0, spent - 0.6) * 3.6
    c.fill(cloud & (thickness > -0.35), SMOKE, thickness > -0.1)
    c.fill(cloud & (thickness > 0.15), SMOKE[2:], 0.5 + spent + sun * 1.2 + c.dither() * 0.6)
    c.fill(cloud & (heat > 1), FIRE, heat + c.dither() * 0.7)
    embers(c, spent * 1.5, count=22, reach=middle - 3)
    return c


def embers(c: Canvas, spent: float, count: int, reach: float) -> None:
    middle = c.width / 2
    for _ in range(count if spent < 1 else 0):
        angle, out = c.dice.uniform(0, math.tau), reach * c.dice.uniform(0.6, 1)
        head = out * (0.25 + 0.75 * (1 - (1 - spent) ** 2))
        tail = head - 1 - reach * 0.14 * (1 - spent)
        ends = (
            middle + along * way(angle) for along in (tail, head) for way in (math.cos, math.sin)
        )
        c.fill(c.line(*ends, width=1.4), FIRE, 9 - spent * 5)


def sparks(frame: int) -> Canvas:
    c = frame_of("sparks", f"sparks-{frame}", 36)
    c.fill(c.disc(18, 18, 4 - frame * 2), FIRE[9])
    embers(c, frame / SPARK_FRAMES, count=11, reach=17)
    return c


def fire(frame: int) -> Canvas:
    """Tongues that are born at the base and shrink as they rise, in a loop."""
    c = frame_of("fire", f"fire-{frame}", 26)
    heat = 1 - c.distance(11, 16) / 6.5
    for tongue in range(7):
        risen = (frame / FIRE_FRAMES + tongue / 7) % 1
        x, y = c.dice.uniform(7, 14) + risen * 5, c.dice.uniform(15, 18) - risen * 13
        reach = np.hypot(c.x - x, (c.y - y) * 0.75) / (5.5 - 4 * risen)
        heat = np.maximum(heat, (1 - reach) * (1 - risen * 0.5))
    c.fill(heat > 0, FIRE, 3 + heat * 8)
    return c


def smoke(number: int) -> Canvas:
    c = Canvas(f"smoke-{number}", 32, 32)
    balls = [
        (c.dice.uniform(10, 22), c.dice.uniform(10, 22), c.dice.uniform(6, 8)) for _ in range(7)
    ]
    cloud, _, sun = billows(c, balls)
    c.fill(cloud, SMOKE[2:], 1.3 + sun * 1.3 + c.dither() * 0.6)
    c.fill(cloud & (c.distance(16, 16) + c.dither() * 3 > 11), SMOKE[1])
    return c


def scorch() -> Canvas:
    c = Canvas("scorch", 64, 64)
    angle = np.arctan2(c.y - 32, c.x - 32)
    rays = sum(np.sin(angle * n + c.dice.uniform(0, math.tau)) for n in (5, 9, 14, 23))
    c.glow(SHADOW, (1 - c.distance(32, 32) / (25 + rays * 1.8)) * 1.9 + c.grain() * 0.2)
    return c


def debris() -> Canvas:
    c = Canvas("debris", 36, 36)
    for _ in range(26):
        x, y = c.dice.gauss(18, 6), c.dice.gauss(18, 6)
        color = c.dice.choice((ramps.GLASS[5], ramps.GLASS[4], GRAY[1], GRAY[10], ramps.RED[2]))
        c.fill(c.box(x, y, c.dice.randint(1, 2), 1), color)
    return c


def skid() -> Canvas:
    c = Canvas("skid", 4, 2)
    c.fill(c.everywhere, SHADOW[3])
    return c

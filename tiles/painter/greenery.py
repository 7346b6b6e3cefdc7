"""Grass, flowers and trees."""

import math
from collections.abc import Iterator

import numpy as np

from roadsim.art.color.ramps import GRASS, LEAF, PLUM, RED, STONE, YELLOW
from tiles.painter.canvas import TILE, Canvas, Mask, moved, shady_edge

PETALS = (YELLOW[4], PLUM[4], RED[4])

# The trees of a tile, each as x, y and radius. They and their shadows stay inside it.
GROVES = (
    ((18, 18, 14),),
    ((12, 12, 10), (26, 25, 10)),
    ((26, 12, 10), (12, 25, 10)),
    ((11, 11, 9), (28, 14, 8), (17, 27, 9)),
    ((20, 12, 11), (9, 28, 7), (28, 28, 8)),
    ((9, 14, 7), (24, 22, 12)),
)
# Where each piece of a wood is cut from a tree that straddles the tiles, and its parity.
SEAMS = {
    "edge": {"w": (TILE, 20, 0), "e": (0, 20, 1)},
    "ledge": {"n": (20, TILE, 0), "s": (20, 0, 1)},
    "middle": {"nw": (TILE, TILE, 0), "ne": (0, TILE, 1), "sw": (TILE, 0, 1), "se": (0, 0, 0)},
}


def paint() -> Iterator[Canvas]:
    yield from (grass(number) for number in range(1, 25))
    yield from (grove(number) for number in range(1, 25))
    yield from woods()


def grass(number: int) -> Canvas:
    c = Canvas(f"grass-{number:02}")
    lawn(c)
    x, y = c.dice.uniform(12, 28), c.dice.uniform(12, 28)
    patch = c.distance(x, y) + c.clouds(5) * 14 + c.grain() * 7 < 8
    if number % 4 == 0:
        c.lighten(patch, -1)
    if number % 4 == 1:
        c.lighten(patch & (c.grain() > -0.2), 1)
    if number % 4 == 2:
        strays = (c.grain() > 0.497) | (patch & (c.grain() > 0.485))
        c.fill(strays, (GRASS[11], YELLOW[3], STONE[10])[number % 3])
    return c


def lawn(c: Canvas) -> None:
    c.fill(c.everywhere, GRASS, 6 + c.clouds(4, 1.5) * 1.5 + c.grain() * 1.3)
    tufts = c.grain() > 0.482
    c.fill(tufts, GRASS[4])
    c.fill(moved(tufts, 0, -1), GRASS[8])


def flowers(c: Canvas, bed: Mask) -> None:
    c.fill(bed, LEAF, 4 + c.grain() * 3)
    c.fill(bed & (c.grain() > 0.2), c.dice.choice(PETALS))


def hedge(c: Canvas, mask: Mask) -> None:
    c.block(mask, LEAF, 4.6 + c.grain() * 2)


def grove(number: int) -> Canvas:
    c = Canvas(f"trees-{number:02}")
    for x, y, radius in GROVES[number % len(GROVES)]:
        x, y = x + c.dice.uniform(-1, 1), y + c.dice.uniform(-1, 1)
        if radius < 11 and c.dice.random() < 0.22:
            conifer(c, x, y, radius)
        else:
            tree(c, x, y, radius, tone=c.dice.choice((-0.5, 0, 0.4, 1.0, 1.8)))
    return c


def woods() -> Iterator[Canvas]:
    """Lower trees that grow across the seams where tree tiles meet, and so make one wood.

    Variants alternate like a chessboard, so the halves of one tree go in opposite variants.
    """
    for seam, pieces in SEAMS.items():
        for variant in (0, 1):
            c = Canvas(f"{seam}-{variant}", 2 * TILE, 2 * TILE)
            shift = (2, -3)[variant]
            x, y = TILE + shift * (seam != "edge"), TILE - shift * (seam != "ledge")
            tree(c, x - 1, y - 1, 13 if seam == "middle" else 11, tone=-1 + variant * 0.7)
            for side, (left, top, parity) in pieces.items():
                yield c.cut(f"wood-{side}-{1 + (variant + parity) % 2}", left, top)


def tree(
    c: Canvas, x: float, y: float, radius: float, ramp: range = LEAF, tone: float = 0.0
) -> None:
    """A dome of leafy clumps, each lit from the top left like the whole."""
    clump = max(2.2, radius * 0.34)
    count = int(4 + 1.9 * (radius / clump) ** 2)
    crown, light = c.disc(x, y, radius - clump), np.full(c.x.shape, -0.6)
    start = c.dice.uniform(0, math.tau)
    for n in reversed(range(count)):
        # A sunflower spiral spreads the clumps evenly. The outer ones are painted first.
        angle, out = start + n * 2.4, (radius - clump) * min(1, 1.1 * math.sqrt(n / count))
        cx, cy = x + out * math.cos(angle), y + out * math.sin(angle)
        size = clump * c.dice.uniform(0.85, 1.15)
        leaves = c.distance(cx, cy) + c.grain() * 1.1 < size
        light[leaves] = ((cx - c.x + cy - c.y) / size * 0.55 + 0.4 - 0.5 * out / radius)[leaves]
        crown |= leaves
    light += (x - c.x + y - c.y) / radius * 0.65
    reach = max(1, round(radius * 0.3))
    c.shadow((moved(crown, reach, reach) | moved(crown, 1, 1)) & ~crown)
    c.fill(crown, ramp, len(ramp) * (0.48 + light * 0.17) + tone + c.grain() * 0.9)
    c.lighten(shady_edge(crown), -1)


def conifer(c: Canvas, x: float, y: float, radius: float) -> None:
    """Whorls of branches, each smaller and lighter than the one below."""
    angle, distance = np.arctan2(c.y - y, c.x - x), c.distance(x, y)
    sunward = np.cos(angle + 0.75 * math.pi)
    for whorl, share in enumerate((1, 0.72, 0.42)):
        spikes = abs((angle / math.tau * (11 - 2 * whorl) + c.dice.random()) % 1 - 0.5)
        branches = distance < radius * share * (0.72 + 0.6 * spikes)
        c.cast(branches, 1 if whorl else 3)
        c.fill(branches, LEAF, 2 + whorl * 0.9 + sunward * 1.3 + spikes * 2 + c.grain() * 0.7)

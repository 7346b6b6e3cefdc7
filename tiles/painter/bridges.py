"""Flyovers, their ramps, and bridges. Each edge is a feature of its own, with its shadow."""

from collections.abc import Iterator

import numpy as np

from roadsim.art.color.ramps import FOAM, GRAY, LAMP, STONE, TEAL, WATER
from roadsim.art.tiles.features import DECK_SHADOW_M
from tiles.painter.canvas import PX_PER_M, TILE, Canvas, Field, Mask, feature
from tiles.painter.one_ways import lane_lines
from tiles.painter.roads import CURB, MIDDLE, center_dashes, lamplight, street

DECK_SHADOW = DECK_SHADOW_M * PX_PER_M
PARAPET = 3
FACE = 9  # of a bridge's south side, down to the water


def paint() -> Iterator[Canvas]:
    for name in ("flyover", "ramp"):
        yield from (deck(name, is_one_way=False), deck(name, is_one_way=True))
        yield from (deck_edge(name, "west"), deck_edge(name, "east"))
    yield from (bridge_edge(side) for side in ("north", "south", "west", "east"))
    yield bridge_end()


def deck(name: str, is_one_way: bool) -> Canvas:
    """Concrete, which is paler the higher it is. A ramp rises to the south."""
    c = Canvas(name + "-one-way" * is_one_way)
    off_center = abs(c.y - MIDDLE)
    height = c.x / TILE if name == "ramp" else np.ones(c.x.shape)
    street(c, off_center - CURB, c.column % 8 == 4, off_center)
    tone = height * 2.6 + c.dither() * 0.6 + c.grain() * 0.5 - 0.6
    c.fill((off_center < CURB - 1) & (tone > 0), [GRAY[6], GRAY[7], STONE[4]], tone)
    if name == "flyover":
        c.fill((c.column % (TILE - 1) == 0) & (off_center < CURB), [GRAY[4], GRAY[6]], c.row % 2)
    (lane_lines if is_one_way else center_dashes)(c)
    if name == "flyover":
        lamplight(c, MIDDLE, MIDDLE)
    return c.framed(quarter_turns=1)


def deck_edge(name: str, side: str) -> Canvas:
    c = feature(f"{name}-{side}")
    beyond = c.x - TILE if side == "east" else -c.x
    beside = c.box(-TILE, 0, 3 * TILE, TILE)
    height = np.clip(c.y / TILE, 0, 1) if name == "ramp" else np.ones(c.x.shape)
    outside = beside & (beyond > 0)
    if side == "east":
        c.shadow(outside & (beyond < DECK_SHADOW * height))
    c.shadow(outside & (beyond < 3 * height), 1)
    c.shadow(outside & (beyond < 1.4 * height), 3)
    parapet(c, beyond, c.y, beside & (height > 0.1), is_sunny=side == "west")
    for y in (3, TILE - 3) if name == "flyover" else (5,):
        post(c, c.box(TILE - 4 if side == "east" else -1, y - 2, 5, 4))
    if name == "flyover":
        c.fill((abs(beyond + 1.5) < 1) & (abs(c.y - MIDDLE) < 1), LAMP)
    return c


def parapet(c: Canvas, beyond: Field, along: Field, extent: Mask, is_sunny: bool) -> None:
    """On the sunny side of a road, its shadow falls on the pavement."""
    if is_sunny:
        c.shadow(extent & (abs(beyond + PARAPET + 1) < 1))
    wall = extent & (beyond < 0) & (beyond > -PARAPET)
    c.fill(wall, STONE, 11 - (along % 5 < 1))
    c.fill(wall & (beyond > -1 if not is_sunny else beyond < 1 - PARAPET), STONE[8])
    if not is_sunny:
        c.fill(extent & (abs(beyond + PARAPET + 0.5) < 0.5), STONE[5])


def post(c: Canvas, mask: Mask) -> None:
    c.block(mask, STONE, 10)


def bridge_edge(side: str) -> Canvas:
    """A parapet, and half a pier at each end. Only the south side's arches face the viewer."""
    c = feature(f"bridge-{side}")
    along, across = (c.x, c.y) if side in ("north", "south") else (c.y, c.x)
    is_sunny = side in ("north", "west")
    beyond = -across if is_sunny else across - TILE
    beside, from_pier = (along > 0) & (along < TILE), MIDDLE - abs(along - MIDDLE)
    outside, foot = beside & (beyond > 0), FACE - 2 if side == "south" else 0
    c.shadow(outside & (beyond < (1 if is_sunny else foot + 8)))
    if side == "south":
        arches(c, outside, beyond, from_pier)
    point = beyond - foot + from_pier * 1.1
    c.fill(outside & (from_pier < 5) & (beyond > foot) & (point < 9), FOAM, c.grain() * 4 + 5)
    cutwater = outside & (from_pier < 4) & (point < 7.5)
    c.fill(cutwater, STONE, np.where(along > MIDDLE, 8, 5) - (point > 6.3) * 2)
    parapet(c, beyond, along, beside, is_sunny)
    c.fill(beside & (from_pier < 3) & (abs(beyond + 1.5) < 2.5), STONE, 10 + (along > MIDDLE))
    c.fill(beside & (from_pier < 1) & (abs(beyond + 1) < 1), LAMP)
    return c


def arches(c: Canvas, outside: Mask, beyond: Field, from_pier: Field) -> None:
    wall = outside & (beyond < FACE)
    opening = np.hypot((MIDDLE - from_pier) / 16, (FACE - beyond) / (FACE - 3))
    c.fill(wall, STONE, 6 - ((c.column + c.row // 2 * 2) % 5 == 0) - (beyond < 1) * 2)
    c.fill(wall & (beyond > FACE - 1), TEAL[1])
    c.fill(wall & (opening < 1.16), STONE, 8 - c.column % 2)
    c.fill(wall & (opening < 1), WATER, (opening < 0.6) * 1.0)


def bridge_end() -> Canvas:
    """Where the south parapet meets land to the east, and half the joint across the road."""
    c = feature("bridge-end")
    c.fill(c.box(TILE - 1, MIDDLE, 1, CURB), [GRAY[2], STONE[4]], c.row % 2)
    c.fill(c.box(TILE - 4, TILE - 5, 8, 8), STONE[4])
    c.fill(c.box(TILE - 3, TILE - 4, 6, 6), STONE[10])
    c.fill(c.box(TILE - 1, TILE - 2, 2, 2), LAMP)
    return c

"""The course of the road across each tile, as it is typed: straight, bent, or round a ring."""

from __future__ import annotations

import math
from enum import IntEnum
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.city.curves import Curve, Pose, chain, join
from roadsim.city.grid import HALF_TILE_M, ISLAND, LANE_OFFSET_M, TILE_M, Form

RING_RADIUS_M: Final = TILE_M  # of a roundabout's lane
RING_SIDE_TURN: Final = math.pi / 3  # across the tile at the middle of each side
RING_ENTRY_RADII_M: Final = (7.0, 6.0)  # from a lane on its own side, and from one across
OUTER_ENTRY_RADIUS_M: Final = 5.8  # from the outer of three, which has to meet the ring as soon


class Style(IntEnum):
    PLAIN = 0
    FLYOVER = 2
    RING_CORNER = 3
    RING_SIDE = 4  # plus the direction in which the island lies


class Course(NamedTuple):
    """A tile's number in `courses_of`, taken apart."""

    arms: int
    style: int

    @classmethod
    def of(cls, number: int) -> Course:
        return cls(number & 15, number >> 12)

    @property
    def is_ring(self) -> bool:
        return self.style >= Style.RING_CORNER

    @property
    def island(self) -> complex:
        """From the middle of a ring's tile to the middle of its island."""
        if self.style >= Style.RING_SIDE:
            return TILE_M * 1j ** (self.style - Style.RING_SIDE)
        return TILE_M * sum(1j**arm for arm in range(4) if self.arms >> arm & 1)


def courses_of(
    tiles: NDArray[np.uint8], arms: NDArray[np.uint8], forms: NDArray[np.uint8]
) -> NDArray[np.uint16]:
    """A number for each tile. Where it is below 16, it is just the tile's arms."""
    styles = (forms == Form.FLYOVER) * np.uint8(Style.FLYOVER)
    y, x = np.nonzero(tiles == ISLAND)
    for way in range(4):
        side = 1j**way
        corner = side * (1 + 1j)
        styles[y - int(side.imag), x - int(side.real)] = Style.RING_SIDE + way
        styles[y + int(corner.imag), x + int(corner.real)] = Style.RING_CORNER
    courses = arms.astype(np.uint16)
    return courses | styles.astype(np.uint16) << 12 if styles.any() else courses


def center_line(course: Course, from_arm: int, to_arm: int) -> Curve:
    """Across the tile round (0, 0), between two of its arms. On a ring, it is the lane's line."""
    return join(port_of(course, from_arm).about(), port_of(course, to_arm))


def road_middle(course: Course) -> complex:
    """From the middle of a tile to the middle of its road, which a ring's corner has aside."""
    is_corner = course.style == Style.RING_CORNER
    return course.island * (1 - RING_RADIUS_M / abs(course.island)) if is_corner else 0j


def ring_entry(course: Course, side: int, offset_m: float) -> Curve:
    """From a lane, `offset_m` toward the curb, onto the ring and to the end of its side's tile.

    `side` is 1 where traffic keeps right. The way off the ring is the reverse of the other side's.
    """
    inward, radius_m = course.island / TILE_M, RING_ENTRY_RADII_M[offset_m < 0]
    radius_m = OUTER_ENTRY_RADIUS_M if offset_m > LANE_OFFSET_M else radius_m
    start = Pose(-HALF_TILE_M * inward, inward).aside(side * offset_m)
    meets = math.asin((offset_m + radius_m) / (RING_RADIUS_M + radius_m))
    return chain(
        start,
        (0.0, TILE_M + HALF_TILE_M - (RING_RADIUS_M + radius_m) * math.cos(meets)),
        (side / radius_m, radius_m * (math.pi / 2 - meets)),
        (-side / RING_RADIUS_M, RING_RADIUS_M * (RING_SIDE_TURN / 2 - meets)),
    )


def port_of(course: Course, arm: int) -> Pose:
    """Where the center line leaves by an arm, facing out."""
    out = 1j**arm
    if course.is_ring:
        away = (out.conjugate() * course.island).real - HALF_TILE_M  # of the island, past that side
        across = course.island - (away + HALF_TILE_M) * out
        spoke = -away * out - across / TILE_M * math.sqrt(RING_RADIUS_M**2 - away**2)
        tangent = 1j * spoke / RING_RADIUS_M
        return Pose(course.island + spoke, tangent if (tangent / out).real > 0 else -tangent)
    return Pose(HALF_TILE_M * out, out)

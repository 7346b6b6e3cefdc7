"""The course that the road takes across each tile, for those who drive it and those who draw it.

Roads meet at the middle of a tile's side. Where a diagonal meets a straight or a bend there, one
arc *eases* the corner, half on either tile. A diagonal tile that meets anything else is a bend.
"""

from __future__ import annotations

import cmath
import math
from enum import IntEnum
from functools import cache
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.city.curves import Curve, Pose, chain, join
from roadsim.city.grid import ACROSS, ISLAND, TILE_M, UPRIGHT, Form
from roadsim.city.joining import neighbors

HALF_TILE_M: Final = TILE_M / 2
DIAGONAL_M: Final = HALF_TILE_M * math.sqrt(2)  # across one tile
EASE_TURN: Final = math.pi / 8  # on each of the two tiles
EASE_M: Final = DIAGONAL_M / 2  # that it takes from the straight line on each
EASE_RADIUS_M: Final = EASE_M / math.tan(EASE_TURN)
EASE_CUT_M: Final = math.hypot(EASE_RADIUS_M, EASE_M) - EASE_RADIUS_M  # inside the corner
RING_RADIUS_M: Final = TILE_M  # of a roundabout's lane
RING_SIDE_TURN: Final = math.pi / 3  # across the tile at the middle of each side
RING_ENTRY_RADII_M: Final = (7.0, 6.0)  # from a lane on its own side, and from one across


class Style(IntEnum):
    PLAIN = 0
    DIAGONAL = 1
    FLYOVER = 2
    RING_CORNER = 3
    RING_SIDE = 4  # plus the direction in which the island lies


class Course(NamedTuple):
    """A tile's number in `courses_of`, taken apart."""

    arms: int
    leans: tuple[int, ...]  # by arm: an eased road leaves aslant to the right (1) or the left (-1)
    style: int

    @classmethod
    def of(cls, number: int) -> Course:
        leans = tuple((0, 1, -1)[number >> (4 + 2 * arm) & 3] for arm in range(4))
        return cls(number & 15, leans, number >> 12)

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
    if (is_typed := forms == Form.DIAGONAL).any():
        streets = arms * ((np.bitwise_count(arms) == 2) & (styles == Style.PLAIN))
        is_diagonal = _diagonals(streets * is_typed, streets)
        styles[is_diagonal] = Style.DIAGONAL
        courses |= _leans(streets, streets * is_diagonal).astype(np.uint16) << 4
    return courses | styles.astype(np.uint16) << 12 if styles.any() else courses


def _diagonals(typed: NDArray[np.uint8], streets: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Those typed so that lead on at both ends to a straight, or to the next step of a stair."""
    fits = (typed & ACROSS > 0) & (typed & UPRIGHT > 0)
    for arm in range(4):
        onward = neighbors(streets, arm)
        fits &= (typed >> arm & 1 == 0) | (onward == 15 - typed) | (onward == 5 << (arm & 1))
    return fits


def _leans(streets: NDArray[np.uint8], diagonals: NDArray[np.uint8]) -> NDArray[np.uint8]:
    leans = np.zeros_like(streets)
    for arm in range(4):
        onward, right, left = neighbors(diagonals, arm), (arm + 1) & 3, (arm + 3) & 3
        is_eased = (streets >> arm & 1 == 1) & ((diagonals > 0) != (onward >> (arm ^ 2) & 1 == 1))
        to_right = np.where(diagonals, diagonals >> left, onward >> right) & 1
        leans |= is_eased * (2 - to_right) << 2 * arm
    return leans


def center_line(course: Course, from_arm: int, to_arm: int) -> Curve:
    """Across the tile round (0, 0), between two of its arms. On a ring, it is the lane's line."""
    start, end = _port(course, from_arm, to_arm).about(), _port(course, to_arm, from_arm)
    is_diagonal = course.style == Style.DIAGONAL
    if course.is_ring or not (is_diagonal or from_arm ^ to_arm == 2):
        return join(start, end)
    leans = course.leans[from_arm], course.leans[to_arm]
    line_m = (DIAGONAL_M if is_diagonal else TILE_M) - EASE_M * sum(map(abs, leans))
    curvature, arc_m = (-1 if is_diagonal else 1) / EASE_RADIUS_M, EASE_RADIUS_M * EASE_TURN
    first, last = ((lean * curvature, abs(lean) * arc_m) for lean in leans)
    return chain(start, (-first[0], first[1]), (0.0, line_m), last)


@cache
def road_middle(number: int) -> complex:
    """From the middle of a tile to the middle of its road, which diagonals and rings move aside."""
    course = Course.of(number)
    if course.style not in (Style.DIAGONAL, Style.RING_CORNER):
        return 0j
    if course.style == Style.RING_CORNER:
        return course.island * (1 - RING_RADIUS_M / abs(course.island))
    return HALF_TILE_M / 2 * sum(1j**arm for arm in range(4) if course.arms >> arm & 1)


def ring_entry(course: Course, side: int, offset_m: float) -> Curve:
    """From a lane, `offset_m` toward the curb, onto the ring and to the end of its side's tile.

    `side` is 1 where traffic keeps right. The way off the ring is the reverse of the other side's.
    """
    inward, radius_m = course.island / TILE_M, RING_ENTRY_RADII_M[offset_m < 0]
    start = Pose(-HALF_TILE_M * inward, inward).aside(side * offset_m)
    meets = math.asin((offset_m + radius_m) / (RING_RADIUS_M + radius_m))
    return chain(
        start,
        (0.0, TILE_M + HALF_TILE_M - (RING_RADIUS_M + radius_m) * math.cos(meets)),
        (side / radius_m, radius_m * (math.pi / 2 - meets)),
        (-side / RING_RADIUS_M, RING_RADIUS_M * (RING_SIDE_TURN / 2 - meets)),
    )


def _port(course: Course, arm: int, other_arm: int) -> Pose:
    """Where the center line leaves by an arm, facing out."""
    out, lean = 1j**arm, course.leans[arm]
    if course.is_ring:
        away = (out.conjugate() * course.island).real - HALF_TILE_M  # of the island, past that side
        across = course.island - (away + HALF_TILE_M) * out
        spoke = -away * out - across / TILE_M * math.sqrt(RING_RADIUS_M**2 - away**2)
        tangent = 1j * spoke / RING_RADIUS_M
        return Pose(course.island + spoke, tangent if (tangent / out).real > 0 else -tangent)
    is_diagonal = course.style == Style.DIAGONAL
    if is_diagonal and not lean:
        return Pose(HALF_TILE_M * out, (out - 1j**other_arm) / math.sqrt(2))
    pose = Pose(HALF_TILE_M * out, out * cmath.exp(1j * lean * EASE_TURN))
    return pose.aside((-lean if is_diagonal else lean) * EASE_CUT_M)

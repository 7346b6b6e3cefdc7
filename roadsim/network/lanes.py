"""The shape of the lanes.

A way through the city is a chain of legs, one for each tile: a straight line or a quarter circle.
A place on a leg is a distance `along` its lane and an `offset` to the right of the center line.
"""

from __future__ import annotations

import math
from typing import Final, NamedTuple

from roadsim.jit import hot_rule, rule
from roadsim.mapfile.grid import LANE_OFFSET_M, TILE_M

# What a leg does. Added to the direction of entry, it gives the direction of exit.
STRAIGHT: Final = 0
RIGHT: Final = 1
BACK: Final = 2  # leads straight in, and ends the chain: the car has to turn round there
LEFT: Final = 3

HALF_TILE_M: Final = TILE_M / 2
QUARTER_TURN: Final = math.pi / 2
MAX_LEGS: Final = 30
CORNER_CUT_M: Final = 0.35  # in a right turn, so that a long nose stays in its own half


class Leg(NamedTuple):
    x: int
    y: int
    entry: int  # the direction of travel into the tile
    turns: int  # two bits for this leg's turn, then two for each leg that follows


@rule
def step_x(direction: int) -> int:
    return int(direction == 0) - int(direction == 2)


@rule
def step_y(direction: int) -> int:
    return int(direction == 1) - int(direction == 3)


@rule
def opposite(direction: int) -> int:
    return (direction + 2) & 3


@rule
def turn_of(leg: Leg) -> int:
    return leg.turns & 3


@rule
def exit_of(leg: Leg) -> int:
    return (leg.entry + leg.turns) & 3


@rule
def next_leg(leg: Leg) -> Leg:
    way = exit_of(leg)
    return Leg(leg.x + step_x(way), leg.y + step_y(way), way, leg.turns >> 2)


@rule
def with_turn(leg: Leg, turn: int) -> Leg:
    return Leg(leg.x, leg.y, leg.entry, turn)


@rule
def bend_of(leg: Leg) -> int:
    """1 for a bend to the right, -1 for one to the left, and otherwise 0."""
    return int(turn_of(leg) == RIGHT) - int(turn_of(leg) == LEFT)


@rule
def radius_m(leg: Leg) -> float:
    """The lane's radius, on a leg that bends."""
    return HALF_TILE_M - bend_of(leg) * LANE_OFFSET_M


@rule
def length_m(leg: Leg) -> float:
    return radius_m(leg) * QUARTER_TURN if bend_of(leg) else TILE_M


@hot_rule
def locate(leg: Leg, x: float, y: float) -> tuple[float, float]:
    """A point as (along, offset). Beyond its ends, a leg is taken to run straight on."""
    east, south = x - (leg.x + 0.5) * TILE_M, y - (leg.y + 0.5) * TILE_M
    dx, dy = step_x(leg.entry), step_y(leg.entry)
    ahead, aside = east * dx + south * dy + HALF_TILE_M, south * dx - east * dy
    bend = bend_of(leg)
    if bend == 0 or ahead < 0:
        return ahead, aside
    outward = HALF_TILE_M - bend * aside  # from the corner that the bend goes round
    if outward < 0:
        return length_m(leg) - outward, bend * (HALF_TILE_M - ahead)
    from_corner = math.sqrt(ahead * ahead + outward * outward)
    return math.atan2(ahead, outward) * radius_m(leg), bend * (HALF_TILE_M - from_corner)


@hot_rule
def point_at(leg: Leg, along_m: float, offset_m: float) -> tuple[float, float]:
    """The point at this place, which may lie on a later leg."""
    while along_m > length_m(leg) and turn_of(leg) != BACK:
        along_m -= length_m(leg)
        leg = next_leg(leg)
    ahead, aside = along_m, offset_m
    bend = bend_of(leg)
    if bend != 0 and along_m > 0:
        angle, from_corner = along_m / radius_m(leg), HALF_TILE_M - bend * offset_m
        cos, sin = math.cos(angle), math.sin(angle)
        if bend > 0:
            from_corner -= CORNER_CUT_M * 2 * sin * cos
        ahead, aside = from_corner * sin, bend * (HALF_TILE_M - from_corner * cos)
    ahead -= HALF_TILE_M
    dx, dy = step_x(leg.entry), step_y(leg.entry)
    return (
        (leg.x + 0.5) * TILE_M + ahead * dx - aside * dy,
        (leg.y + 0.5) * TILE_M + ahead * dy + aside * dx,
    )


@rule
def heading_at(leg: Leg, along_m: float) -> float:
    turned = min(max(along_m / radius_m(leg), 0.0), QUARTER_TURN)
    return leg.entry * QUARTER_TURN + bend_of(leg) * turned


@rule
def wrap(angle: float) -> float:
    """The same angle, between -pi and pi."""
    if abs(angle) <= math.pi:
        return angle
    return angle - 2 * math.pi * math.floor(angle / (2 * math.pi) + 0.5)


@rule
def rotated(cos: float, sin: float, angle: float) -> tuple[float, float]:
    """A direction, turned by a small angle. The series is exact to rounding below 0.1 radians."""
    square = angle * angle
    by_cos = 1 - square * (1 / 2 - square * (1 / 24 - square * (1 / 720 - square * (1 / 40320))))
    by_sin = angle * (1 - square * (1 / 6 - square * (1 / 120 - square * (1 / 5040))))
    return cos * by_cos - sin * by_sin, sin * by_cos + cos * by_sin

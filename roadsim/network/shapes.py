"""The geometry of lines and arcs, and the shape of each way across a tile.

A place is a distance `along` a piece, and an `offset` from it toward the curb.
"""

from __future__ import annotations

import cmath
import math
from typing import Final

from roadsim.jit import hot_rule, rule
from roadsim.mapfile.grid import LANE_OFFSET_M, TILE_M
from roadsim.network.network import Piece, Turn
from roadsim.records import NOBODY, Rows, new_rows

HALF_TILE_M: Final = TILE_M / 2
QUARTER_TURN: Final = math.pi / 2
# A least-squares fit of atan(z) / z from 0 to 1, in falling powers of z².
ARCTANGENT: Final = (
    0.00665807,
    -0.03310461,
    0.07899910,
    -0.13195862,
    0.19796881,
    -0.33316001,
    0.99999562,
)
LOOP_RADIUS_M: Final = 3.3  # round the middle of a tile. Any wider, and a truck's nose leaves it
LOOP_SWING: Final = math.radians(28)  # toward the curb, on the way into the loop


def bends_across_tile(turn: int, side: int) -> list[tuple[float, float]]:
    """The curvature and length of each piece of a way across a tile."""
    if turn == Turn.STRAIGHT:
        return [(0.0, TILE_M)]
    if turn != Turn.BACK:
        bend = 1 if turn == Turn.RIGHT else -1
        radius_m = HALF_TILE_M - bend * side * LANE_OFFSET_M
        return [(bend / radius_m, radius_m * QUARTER_TURN)]
    cos, sin = math.cos(LOOP_SWING), math.sin(LOOP_SWING)
    swing_radius_m = (LOOP_RADIUS_M * cos - LANE_OFFSET_M) / (1 - cos)
    way_in = [
        (0.0, HALF_TILE_M - (swing_radius_m + LOOP_RADIUS_M) * sin),
        (side / swing_radius_m, swing_radius_m * LOOP_SWING),
        (-side / LOOP_RADIUS_M, LOOP_RADIUS_M * (QUARTER_TURN + LOOP_SWING)),
    ]
    return way_in + way_in[::-1]


def pieces_across_tile(entry: int, turn: int, side: int) -> Rows[Piece]:
    """The way of a car that enters the tile round (0, 0) in direction `entry`."""
    bends = bends_across_tile(turn, side)
    pieces, start_m = new_rows(Piece, len(bends)), 0.0
    facing = 1j**entry
    at = complex(-HALF_TILE_M, side * LANE_OFFSET_M) * facing
    for index, (curvature, length_m) in enumerate(bends):
        piece = pieces[index]
        piece.x, piece.y, piece.cos, piece.sin = at.real, at.imag, facing.real, facing.imag
        piece.start_m, piece.length_m, piece.curvature = start_m, length_m, curvature
        piece.lane, piece.oncoming, piece.side = NOBODY, NOBODY, side
        piece.is_last = index == len(bends) - 1
        at, start_m = point_on(piece, length_m), start_m + piece.length_m
        facing *= cmath.exp(1j * curvature * length_m)
    return pieces


def point_on(piece: Piece, along_m: float) -> complex:
    """As x + iy."""
    turned = cmath.exp(1j * piece.curvature * along_m)
    chord = (turned - 1) / (1j * piece.curvature) if piece.curvature else along_m
    return complex(piece.x, piece.y) + chord * complex(piece.cos, piece.sin)


@hot_rule
def locate(piece: Piece, x: float, y: float) -> tuple[float, float, float, float]:
    """A point as (along, offset), and the cosine and sine of the piece's heading there."""
    east, south = x - piece.x, y - piece.y
    ahead, right = east * piece.cos + south * piece.sin, south * piece.cos - east * piece.sin
    if piece.curvature == 0:
        return ahead, right * piece.side, piece.cos, piece.sin
    sin, cos = piece.curvature * ahead, 1 - piece.curvature * right
    radii = math.sqrt(sin * sin + cos * cos) + 1e-12
    return (
        angle_of(cos, sin) / piece.curvature,
        piece.side * (1 - radii) / piece.curvature,
        (piece.cos * cos - piece.sin * sin) / radii,
        (piece.sin * cos + piece.cos * sin) / radii,
    )


@rule
def pose_on(piece: Piece, along_m: float, offset_m: float) -> tuple[float, float, float, float]:
    """The point at a place, and the cosine and sine of the piece's heading there."""
    ahead, right, turned = along_m, 0.0, piece.curvature * along_m
    if piece.curvature != 0:
        ahead, right = math.sin(turned) / piece.curvature, (1 - math.cos(turned)) / piece.curvature
    heading = math.atan2(float(piece.sin) + 0.0, float(piece.cos) + 0.0) + turned
    cos, sin = math.cos(heading), math.sin(heading)
    x = piece.x + ahead * piece.cos - right * piece.sin - piece.side * offset_m * sin
    y = piece.y + ahead * piece.sin + right * piece.cos + piece.side * offset_m * cos
    return x, y, cos, sin


@hot_rule
def angle_of(cos: float, sin: float) -> float:
    """atan2 to within a millionth, at a third of its cost."""
    ratio = min(abs(cos), abs(sin)) / (max(abs(cos), abs(sin)) + 1e-30)
    angle = 0.0
    for factor in ARCTANGENT:
        angle = angle * (ratio * ratio) + factor
    angle = QUARTER_TURN - angle * ratio if abs(sin) > abs(cos) else angle * ratio
    return math.copysign(math.pi - angle if cos < 0 else angle, sin)


@rule
def clamp(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)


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

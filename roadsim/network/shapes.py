"""The geometry of lines and arcs.

A place is a distance `along` a piece, and an `offset` from it toward the curb.
"""

from __future__ import annotations

import math
from typing import Final

from roadsim.city.curves import Curve
from roadsim.city.grid import CURB_OFFSET_M, GENTLE_M
from roadsim.compiled.jit import hot_rule, rule, wide
from roadsim.compiled.records import NOBODY, Rows, new_rows
from roadsim.network.network import Network, Piece
from roadsim.network.pieces import piece_at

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


def pieces_of(curve: Curve, side: int) -> Rows[Piece]:
    pieces, start_m = new_rows(Piece, len(curve.bends)), 0.0
    for index, ((at, facing), curvature, length_m) in enumerate(curve.pieces()):
        piece = pieces[index]
        piece.x, piece.y, piece.cos, piece.sin = at.real, at.imag, facing.real, facing.imag
        piece.start_m, piece.length_m, piece.curvature = start_m, length_m, curvature
        piece.lane = piece.left = piece.right = NOBODY
        piece.side, piece.width_m = side, CURB_OFFSET_M
        piece.is_gentle = abs(curvature) < 1 / GENTLE_M
        piece.is_last = index == len(pieces) - 1
        start_m += piece.length_m
    return pieces


@rule
def offset_of(shape: Piece) -> float:
    """Of a connector's first piece: to the right of the center line."""
    return wide(shape.y * shape.cos - shape.x * shape.sin)


@hot_rule
def locate(piece: Piece, x: float, y: float) -> tuple[float, float, float, float]:
    """A point as (along, offset), and the cosine and sine of the piece's heading there."""
    east, south = x - piece.x, y - piece.y
    ahead, right = east * piece.cos + south * piece.sin, south * piece.cos - east * piece.sin
    if piece.curvature == 0:
        return ahead, right * piece.side, piece.cos, piece.sin
    sin, cos = piece.curvature * ahead, 1 - piece.curvature * right
    radii = math.sqrt(sin * sin + cos * cos) + 1e-12
    radius_m, to_unit = 1 / wide(piece.curvature), 1 / radii
    return (
        angle_of(cos, sin) * radius_m,
        (1 - radii) * (piece.side * radius_m),
        (piece.cos * cos - piece.sin * sin) * to_unit,
        (piece.sin * cos + piece.cos * sin) * to_unit,
    )


@rule
def pose_on(piece: Piece, along_m: float, offset_m: float) -> tuple[float, float, float, float]:
    """The point at a place, and the cosine and sine of the piece's heading there."""
    ahead, right, turned = along_m, 0.0, piece.curvature * along_m
    if piece.curvature != 0:
        ahead, right = math.sin(turned) / piece.curvature, (1 - math.cos(turned)) / piece.curvature
    heading = math.atan2(wide(piece.sin), wide(piece.cos)) + turned
    cos, sin = math.cos(heading), math.sin(heading)
    x = piece.x + ahead * piece.cos - right * piece.sin - piece.side * offset_m * sin
    y = piece.y + ahead * piece.sin + right * piece.cos + piece.side * offset_m * cos
    return x, y, cos, sin


@rule
def pose_in_lane(
    network: Network, row: int, along_m: float, offset_m: float
) -> tuple[float, float, float, float]:
    """The same for a place in the lane of a piece, near that."""
    piece = network.pieces[piece_at(network, row, along_m)]
    return pose_on(piece, along_m - piece.start_m, offset_m)


@hot_rule
def angle_of(cos: float, sin: float) -> float:
    """atan2 to within a millionth, at a third of its cost."""
    ratio = min(abs(cos), abs(sin)) / (max(abs(cos), abs(sin)) + 1e-30)
    (g, f, e, d, c, b, a), z = ARCTANGENT, ratio * ratio
    angle = (a + b * z) + z * z * (c + d * z) + z * z * (z * z) * (e + f * z + g * (z * z))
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
    square = angle * angle  # the terms are paired, so that they need not wait for each other
    fourth = square * square
    by_cos = 1 - square * (1 / 2) + fourth * (1 / 24 - square * (1 / 720) + fourth * (1 / 40320))
    by_sin = angle * (1 - square * (1 / 6) + fourth * (1 / 120 - square * (1 / 5040)))
    return cos * by_cos - sin * by_sin, sin * by_cos + cos * by_sin

"""Where cars join the streets and leave them: driveways, and gateways at the map's edge.

A driveway is no part of a lane. Its shape lies round (0, 0), and is moved to a tile for one car.
"""

from __future__ import annotations

import math
from enum import IntEnum
from functools import cache
from itertools import product
from typing import Final, NamedTuple

from roadsim.city.courses import HALF_TILE_M
from roadsim.city.curves import Curve, Pose, chain, join
from roadsim.city.grid import LANE_OFFSET_M, STEP_X, STEP_Y, TILE_M
from roadsim.compiled.jit import kernel, rule, wide
from roadsim.compiled.records import NOBODY, Rows, Table
from roadsim.network.network import (
    Network,
    Piece,
    Span,
    cell_of,
    is_closed,
    piece_across,
    piece_beside,
    spans_in,
)
from roadsim.network.shapes import QUARTER_TURN, pieces_of

# Along a tile, in the direction of the nearer lane. The two never get in each other's way.
WAY_OUT_M: Final = 2.0
WAY_IN_M: Final = HALF_TILE_M
OUT_RADIUS_M: Final = 5.5
IN_RADIUS_M: Final = 4.2
WAITING_M: Final = LANE_OFFSET_M + OUT_RADIUS_M  # from the center line to a waiting car's axle
LEAD_M: Final = 12.0  # of straight before the turn in, from which a car may take that shape
ENDLESS_M: Final = 2000.0  # so that no car, nor its ghost, ever runs off the end of a shape


class Shape(IntEnum):
    OUT = 0
    OUT_ACROSS = 1  # the other lane
    IN = 2
    IN_ACROSS = 3
    EDGE = 4  # straight on, from the start of the tile


class Door(NamedTuple):
    """A road tile, and the direction in which a car leaves the road there."""

    x: int
    y: int
    way: int


NO_DOOR: Final = Door(NOBODY, NOBODY, NOBODY)


@cache
def driveway_shapes() -> list[Rows[Piece]]:
    """In the order of `shape_of`."""
    return [
        pieces_of(_curve(shape, 1j**way, side), side, False)
        for shape, side, way in product(Shape, (-1, 1), range(4))
    ]


def _curve(shape: Shape, facing: complex, side: int) -> Curve:
    def in_lane(along_m: float) -> Pose:
        return Pose((along_m - HALF_TILE_M) * facing, facing).aside(side * LANE_OFFSET_M)

    toward = -side if shape in (Shape.OUT_ACROSS, Shape.IN_ACROSS) else side
    if shape == Shape.EDGE:
        return chain(in_lane(0.0), (0.0, ENDLESS_M))
    if shape in (Shape.IN, Shape.IN_ACROSS):
        arc = toward / IN_RADIUS_M, IN_RADIUS_M * QUARTER_TURN
        return chain(in_lane(WAY_IN_M - IN_RADIUS_M - LEAD_M), (0.0, LEAD_M), arc, (0.0, ENDLESS_M))
    along_m, across = WAY_OUT_M if shape == Shape.OUT else TILE_M - WAY_OUT_M, 1j * toward * facing
    start = Pose((along_m - HALF_TILE_M) * facing + WAITING_M * across, -across)
    return chain(start, *join(start, in_lane(along_m + OUT_RADIUS_M)).bends, (0.0, ENDLESS_M))


@rule
def shape_of(network: Network, shape: int, side: int, way: int) -> int:
    """The first piece, for a lane with its curb on this side that leads this way."""
    return int(network.driveways[8 * shape + 4 * (side > 0) + way])


@rule
def way_of(piece: Piece) -> int:
    """Of a line along the grid."""
    return (0 if piece.cos > 0 else 2) if abs(piece.cos) > 0.5 else (1 if piece.sin > 0 else 3)


@rule
def is_gateway(network: Network, door: Door) -> bool:
    x, y, extent = door.x + STEP_X[door.way], door.y + STEP_Y[door.way], network.extent[0]
    return not (0 <= x < extent.width and 0 <= y < extent.height)


@rule
def is_near_side(network: Network, span: Span, door: Door) -> bool:
    piece = network.pieces[span.piece]
    return piece_beside(piece, piece.side) == NOBODY and _faces(piece, door)


@rule
def is_one_lane_off(network: Network, span: Span, door: Door) -> bool:
    """Whether a car could turn in by crossing just one lane."""
    piece = network.pieces[span.piece]
    if _faces(piece, door) or piece_across(piece) == NOBODY:
        return False
    across = network.pieces[piece_across(piece)]
    return piece_beside(across, across.side) == NOBODY and _faces(across, door)


@rule
def _faces(piece: Piece, door: Door) -> bool:
    return (way_of(piece) + piece.side) & 3 == door.way


@rule
def near_span(network: Network, door: Door) -> int:
    """The row of the span beside a driveway, or NOBODY if there can be none there."""
    if not network.land[cell_of(network, door.x + STEP_X[door.way], door.y + STEP_Y[door.way])]:
        return NOBODY
    for row in spans_in(network, door.x, door.y):
        span = network.spans[row]
        is_straight = span.piece != NOBODY and span.length_m == TILE_M and span.level == 0
        if is_straight and is_near_side(network, span, door):
            return row
    return NOBODY


@rule
def is_on_closed_street(network: Network, span: int) -> bool:
    return is_closed(network.lanes[network.spans[span].lane])


@rule
def nearest_door(network: Network, x: int, y: int) -> Door:
    """The driveway that leads into the tile nearest to this one, on an open street if it can.

    One further off will not do for a closed street, or closing it would shorten the drive.
    """
    best, least, reach = NO_DOOR, math.inf, 0
    widest = max(network.extent[0].width, network.extent[0].height)
    while reach <= widest and (reach - 1) * (reach - 1) < least:
        for dy in range(-reach, reach + 1):
            for dx in range(-reach, reach + 1, 1 if abs(dy) == reach else 2 * reach):
                for turn in range(4 if len(spans_in(network, x + dx, y + dy)) else 0):
                    way = (x + y + turn) & 3  # so that not all of a block's buildings use one side
                    east, south = dx + STEP_X[way], dy + STEP_Y[way]
                    away, door = east * east + south * south, Door(x + dx, y + dy, way)
                    row = near_span(network, door) if away < least else NOBODY
                    if row != NOBODY and away + 0.5 * is_on_closed_street(network, row) < least:
                        best, least = door, away + 0.5 * is_on_closed_street(network, row)
        reach += 1
    return best


@kernel
def measure_walks(network: Network, cells: Table, away_tiles: Table) -> None:
    """How far each tile, counted in reading order, is from the street of its driveway."""
    for index in range(len(cells)):
        y, x = divmod(cells[index], wide(network.extent[0].width))
        door = nearest_door(network, x, y)
        away_tiles[index] = 0.0 if door.way == NOBODY else math.hypot(door.x - x, door.y - y)

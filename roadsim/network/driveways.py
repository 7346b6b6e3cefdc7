"""Where cars join the streets and leave them: driveways, and gateways at the ends of roads.

A driveway is no part of a lane. Its shape is drawn round (0, 0) at every bearing, and one of those
is moved onto a lane for one car. The way in is at the middle of a span, and the way out before it.
"""

from __future__ import annotations

import math
from enum import IntEnum
from functools import cache
from itertools import product
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.city.curves import Curve, Pose, chain
from roadsim.city.grid import LANE_OFFSET_M, STEP_X, STEP_Y
from roadsim.compiled.jit import kernel, rule, wide
from roadsim.compiled.records import NOBODY, Rows, Table, concatenated
from roadsim.network.ground import is_by_line, nearest_line, tile_under
from roadsim.network.network import (
    Network,
    Piece,
    Span,
    cell_of,
    is_closed,
    is_for_cars,
    lanes_of,
    spans_in,
    street_of,
    tile_of,
)
from roadsim.network.pieces import (
    from_center_m,
    is_narrow,
    lanes_beyond,
    open_road_end_m,
    piece_beside,
    runs_with,
)
from roadsim.network.shapes import QUARTER_TURN, pieces_of, pose_in_lane

WAY_OUT_M: Final = 4.0  # before the way in, so that the two never get in each other's way
OUT_RADIUS_M: Final = 5.5
IN_RADIUS_M: Final = 4.2
SHORTEST_M: Final = 2 * IN_RADIUS_M  # of a span that has a driveway
WAITING_M: Final = LANE_OFFSET_M + OUT_RADIUS_M  # from the center line to a waiting car's axle
CROSSED_M: Final = 2 * LANE_OFFSET_M  # of straight, over the widest lane that a way out crosses
DEPTH_M: Final = 11.5  # from the center line, which no car goes beyond
LEAD_M: Final = 12.0  # of straight before the turn in, from which a car may take that shape
ENDLESS_M: Final = 2000.0  # so that no car, nor its ghost, ever runs off the end of a shape
ACROSS_RUN_M: Final = 13.5  # of open road beyond the middle of its span, that a turn across needs
OPENED_M: Final = 30.0  # into a lane that opens on the way, by which a car can have changed to it
BEARINGS: Final = 512
NO_PLOT: Final = 0  # a cell of the border


class Shape(IntEnum):
    """Each is laid along its lane at (0, 0)."""

    OUT = 0  # where it waits
    OUT_ACROSS = 1  # the other lane, from the side away from its own curb
    OUT_OVER = 2  # a lane on the side of its own curb
    IN = 3  # where its turn begins
    IN_ACROSS = 4
    EDGE = 5  # straight on


class Door(NamedTuple):
    """A road tile, and the side on which a car leaves the road: a quarter turn from its `way`."""

    x: int
    y: int
    way: int


NO_DOOR: Final = Door(NOBODY, NOBODY, NOBODY)


@cache
def driveway_shapes() -> tuple[Rows[Piece], NDArray[np.int32]]:
    """Their pieces, and the first of each in the order of `shape_of`."""
    turns, tables = np.exp(2j * np.pi * np.arange(BEARINGS) / BEARINGS).round(15)[:, None], []
    for shape, side in product(Shape, (-1, 1)):
        east = pieces_of(_curve(shape, side), side)
        tables.append(concatenated([east] * BEARINGS))
        for real, imag in (("x", "y"), ("cos", "sin")):
            turned = ((east[real] + 1j * east[imag]) * turns).ravel()
            tables[-1][real], tables[-1][imag] = turned.real, turned.imag
    pieces = concatenated(tables)
    return pieces, np.flatnonzero(pieces["start_m"] == 0).astype(np.int32)


def _curve(shape: Shape, side: int) -> Curve:
    is_across, onward = shape in (Shape.OUT_ACROSS, Shape.IN_ACROSS), (0.0, ENDLESS_M)
    toward, across_m = -side if is_across else side, CROSSED_M * (shape != Shape.OUT)
    if shape == Shape.EDGE:
        return chain(Pose(0, 1), onward)
    if shape in (Shape.IN, Shape.IN_ACROSS):
        arc = toward / IN_RADIUS_M, IN_RADIUS_M * QUARTER_TURN
        return chain(Pose(-LEAD_M, 1), (0.0, LEAD_M), arc, onward)
    start = Pose(1j * toward * (OUT_RADIUS_M + across_m), -1j * toward)
    return chain(
        start, (0.0, across_m), (toward / OUT_RADIUS_M, OUT_RADIUS_M * QUARTER_TURN), onward
    )


@rule
def shape_of(network: Network, shape: int, side: int, cos: float, sin: float) -> int:
    """The first piece, for a lane with its curb on this side that leads this way."""
    bearing = round(math.atan2(sin, cos) * (BEARINGS / (2 * math.pi))) % BEARINGS
    return int(network.driveways[(2 * shape + (side > 0)) * BEARINGS + bearing])


@rule
def middle_m(span: Span) -> float:
    return span.from_m + span.length_m / 2


@rule
def pose_by(
    network: Network, span: Span, along_m: float, offset_m: float
) -> tuple[float, float, float, float]:
    """In the lane of a span, on that or beyond it."""
    return pose_in_lane(network, span.piece, along_m, offset_m)


@rule
def plot_beside(network: Network, span: Span, x: int, y: int) -> int:
    """The cell that a driveway would lead into from the span of a tile, if no road is too near."""
    way = (span.way + network.pieces[span.piece].side) & 3
    cell = cell_of(network, x + STEP_X[way], y + STEP_Y[way])
    if not is_by_line(network, cell_of(network, x, y)):
        return cell if network.arms[cell] == 0 else NO_PLOT
    offset_m = DEPTH_M - from_center_m(network.pieces[span.piece])
    x_m, y_m, _, _ = pose_by(network, span, middle_m(span), offset_m)
    extent = network.extent[0]
    is_on_map = 0 <= x + STEP_X[way] < extent.width and 0 <= y + STEP_Y[way] < extent.height
    if not is_on_map or nearest_line(network, x_m, y_m)[2] < DEPTH_M - 0.4:
        return NO_PLOT
    return cell_of(network, tile_of(x_m), tile_of(y_m))


@rule
def is_gateway(network: Network, door: Door) -> bool:
    """No driveway leads straight on from a dead end."""
    if door.way == NOBODY:
        return False
    return bool(network.arms[cell_of(network, door.x, door.y)] == 1 << (door.way ^ 2))


@rule
def is_near_side(network: Network, span: Span, door: Door) -> bool:
    piece = network.pieces[span.piece]
    return piece_beside(piece, piece.side) == NOBODY and (span.way + piece.side) & 3 == door.way


@rule
def side_of(span: Span, door: Door) -> int:
    """On which a driver in that span's lane has the door."""
    return 1 if (span.way + 1) & 3 == door.way else -1


@rule
def is_one_lane_off(network: Network, span: Span, door: Door) -> bool:
    """Whether a car could turn in by crossing just one lane, which is the most that any does."""
    return lanes_beyond(network, network.pieces[span.piece], side_of(span, door)) == 1


@rule
def has_nearer_lane(network: Network, piece: Piece, side: int) -> bool:
    """For cars that are bound for a door on this side."""
    if not runs_with(piece, side):
        return False
    return is_for_cars(network.lanes[network.pieces[piece_beside(piece, side)].lane])


@rule
def serves(network: Network, span: Span, door: Door) -> bool:
    """Whether a car could turn in from that span's lane, or from one that it may change to."""
    piece, side = network.pieces[span.piece], side_of(span, door)
    if lanes_beyond(network, piece, side) < 2:
        return True
    nearer = network.pieces[piece_beside(piece, side)]
    has_opened = nearer.lane in lanes_of(street_of(network, network.lanes[span.lane]))
    has_opened |= nearer.start_m + span.from_m - piece.start_m > OPENED_M
    return has_opened and has_nearer_lane(network, piece, side)


@rule
def span_beside(network: Network, door: Door, row: int, side: int) -> int:
    """Of a span of open road on a door's tile. Or that span itself, if there is none."""
    piece = network.pieces[network.spans[row].piece]
    beside, way = piece_beside(piece, side), network.spans[row].way ^ 2 * (piece.oncoming == side)
    for other in spans_in(network, door.x, door.y) if beside != NOBODY else range(0, 0):
        if (
            network.spans[other].lane == network.pieces[beside].lane
            and network.spans[other].way == way
        ):
            return other
    return row


@rule
def span_across(network: Network, door: Door, near: int) -> int:
    """From the span at a driveway's curb."""
    return span_beside(network, door, near, -side_of(network.spans[near], door))


@rule
def easiest_span(network: Network, door: Door) -> int:
    """For a car that comes out: that at its curb, unless it is a bus lane or a shoulder."""
    near = near_span(network, door)
    if is_for_cars(network.lanes[network.spans[near].lane]):
        return near
    across = span_across(network, door, near)
    is_along = network.spans[across].way == network.spans[near].way
    return across if is_along or may_turn_across(network, across) else near


@rule
def may_turn_across(network: Network, row: int) -> bool:
    """Into the lane of this span, over the oncoming one. Three lanes have to be straight there."""
    span, piece = network.spans[row], network.pieces[network.spans[row].piece]
    run_m = middle_m(span) + ACROSS_RUN_M
    if piece.oncoming == 0 or not is_for_cars(network.lanes[span.lane]):
        return False
    if is_narrow(piece):
        return piece.curvature == 0 and run_m <= piece.start_m + piece.length_m
    return run_m <= open_road_end_m(network, span.piece, run_m)


@rule
def near_span(network: Network, door: Door) -> int:
    """The row of the span beside a driveway, or NOBODY if there can be none there."""
    for row in spans_in(network, door.x, door.y):
        span = network.spans[row]
        if network.land[span.plot] and is_near_side(network, span, door):
            return row
    return NOBODY


@rule
def door_at(network: Network, piece: int, along_m: float) -> Door:
    """At the curb of a place in the lane of a piece, or NO_DOOR if there can be none."""
    own = network.pieces[piece]
    x_m, y_m, _, _ = pose_in_lane(network, piece, along_m, 0.0)
    x, y = tile_under(network, x_m, y_m)
    for row in spans_in(network, x, y):
        span, door = network.spans[row], Door(x, y, (network.spans[row].way + own.side) & 3)
        if span.lane == own.lane and near_span(network, door) == row:
            return door
    return NO_DOOR


@rule
def next_door(network: Network, door: Door, step: int) -> Door:
    """The one after it along its curb, or with a step of -1 the one before. Or NO_DOOR."""
    span = network.spans[near_span(network, door)]
    return door_at(network, span.piece, middle_m(span) + step * (span.length_m / 2 + IN_RADIUS_M))


@rule
def is_on_closed_street(network: Network, door: Door) -> bool:
    return is_closed(network.lanes[network.spans[easiest_span(network, door)].lane])


@rule
def nearest_door(network: Network, x: int, y: int) -> Door:
    """The driveway that leads into the tile nearest to this one, on an open street if it can.

    One further off will not do for a closed street, or closing it would shorten the drive.
    """
    best, least, reach = NO_DOOR, math.inf, 0
    width, height = wide(network.extent[0].width), wide(network.extent[0].height)
    while reach <= max(width, height) and (reach - 1) * (reach - 1) < least:
        for dy in range(-reach, reach + 1):
            for dx in range(-reach, reach + 1, 1 if abs(dy) == reach else 2 * reach):
                for turn in range(4 if len(spans_in(network, x + dx, y + dy)) else 0):
                    # So that not all of a block's buildings use one side.
                    door = Door(x + dx, y + dy, (x + y + turn) & 3)
                    row = near_span(network, door)
                    if row != NOBODY:
                        plot_y, plot_x = divmod(wide(network.spans[row].plot), width + 2)
                        away = (plot_x - 1 - x) ** 2 + (plot_y - 1 - y) ** 2
                        cost = away + 0.5 * (away < least and is_on_closed_street(network, door))
                        if cost < least:
                            best, least = door, cost
        reach += 1
    return best


@kernel
def measure_access(network: Network, cells: Table, away_tiles: Table) -> None:
    """How far each tile, counted in reading order, is from the street of its driveway."""
    for index in range(len(cells)):
        y, x = divmod(cells[index], wide(network.extent[0].width))
        door = nearest_door(network, x, y)
        away_tiles[index] = 0.0 if door.way == NOBODY else math.hypot(door.x - x, door.y - y)

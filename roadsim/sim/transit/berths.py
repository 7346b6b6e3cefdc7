"""The places in the lanes where a bus can stand at a curb, and those where one can pull out."""

from __future__ import annotations

from typing import Final

from roadsim.compiled.jit import kernel, rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.driveways import OUT_RADIUS_M, WAY_OUT_M, Door, middle_m, near_span
from roadsim.network.footways.tables import SIDEWALK_M
from roadsim.network.network import (
    STOP_LINE_M,
    Network,
    Span,
    allows,
    lanes_of,
    may_enter,
    stop_line_m,
    storage_m,
    street_of,
)
from roadsim.network.pieces import from_center_m, is_narrow, piece_beside, runs_with
from roadsim.network.shapes import pose_on
from roadsim.network.users import User
from roadsim.sim.state.traffic import FAR, Traffic
from roadsim.sim.transit.ways import Goal, find_bus_way
from roadsim.sim.vehicles import BUS_MODEL, BUS_NOSE_M, MODELS

BUS_M: Final = MODELS[BUS_MODEL].length_m
FRONT_DOOR_M: Final = BUS_NOSE_M - 1.0  # ahead of its axle
SPARE_M: Final = 0.2  # before a stop line
NARROW_S: Final = 10.0  # for a driveway on three lanes, where it swings over the next
CHANGING_M: Final = 80.0  # from a driveway to a stop in another lane of its street
MOST_DRIVEWAYS: Final = 48  # that are tried for a line


def berth_m(network: Network, row: int) -> float:
    """Where the axle of a bus is that stands at the curb of a span, or FAR if none can."""
    span = network.spans[row]
    if span.piece == NOBODY or span.level != 0 or not is_curb_lane(network, span):
        return FAR
    lane, pieces = network.lanes[span.lane], network.pieces
    first = last = piece_under(network, span, middle_m(span))
    if not pieces[first].is_gentle:
        return FAR
    while pieces[first].start_m > 0 and pieces[first - 1].is_gentle:
        first -= 1
    while not pieces[last].is_last and pieces[last + 1].is_gentle:
        last += 1
    tail_m = max(pieces[first].start_m, stop_line_m(lane) - storage_m(lane))
    nose_m = min(pieces[last].start_m + pieces[last].length_m, stop_line_m(lane) - SPARE_M)
    if nose_m - tail_m < BUS_M:
        return FAR
    return min(max(middle_m(span) + BUS_M / 2, tail_m + BUS_M), nose_m) - BUS_NOSE_M


def is_curb_lane(network: Network, span: Span) -> bool:
    """The outermost for buses, on the side of their doors. It must not open on the way."""
    lane, piece = network.lanes[span.lane], network.pieces[span.piece]
    side = wide(network.extent[0].side)
    if lane.is_ring or span.lane not in lanes_of(street_of(network, lane)):
        return False
    if runs_with(piece, side):
        outer = network.lanes[network.pieces[piece_beside(piece, side)].lane]
        if allows(outer, User.BUS.value):
            return False
    return allows(lane, User.BUS.value)


def piece_under(network: Network, span: Span, along_m: float) -> int:
    pieces, row = network.pieces, wide(span.piece)
    while not pieces[row].is_last and pieces[row + 1].start_m <= along_m:
        row += 1
    while along_m < pieces[row].start_m > 0:
        row -= 1
    return row


def front_door(network: Network, row: int, along_m: float) -> tuple[float, float, float, float]:
    """On the sidewalk beside that of a bus at the berth of a span, with the way that it heads."""
    piece = network.pieces[piece_under(network, network.spans[row], along_m + FRONT_DOOR_M)]
    offset_m = SIDEWALK_M * piece.side * network.extent[0].side - from_center_m(piece)
    return pose_on(piece, along_m + FRONT_DOOR_M - piece.start_m, offset_m)


@kernel
def way_s(
    traffic: Traffic, lane: int, from_m: float, to_lane: int, to_m: float, x: int, y: int
) -> float:
    """To a place on the tile x, y. Or FAR."""
    return find_bus_way(traffic, lane, from_m, Goal(to_lane, to_m, x, y)).cost_s


@kernel
def driveway_before(
    traffic: Traffic, lane: int, along_m: float, x: int, y: int
) -> tuple[float, int, int, int]:
    """The time to a berth from the driveway near it that is quickest, and that door."""
    network, goal = traffic.network, Goal(lane, along_m, x, y)
    best_s, best, tried, reach = FAR, Door(0, 0, NOBODY), 0, 0
    most = max(network.extent[0].width, network.extent[0].height)
    while reach <= most and tried < MOST_DRIVEWAYS and reach < best_s:  # a tile takes a second
        for dy in range(-reach, reach + 1):
            for dx in range(-reach, reach + 1, 1 if abs(dy) == reach else 2 * reach):
                for way in range(4):
                    door = Door(x + dx, y + dy, way)
                    row = near_span(network, door)
                    if row != NOBODY and takes_bus(network, network.spans[row]):
                        cost_s, tried = pulling_out_s(traffic, network.spans[row], goal), tried + 1
                        best_s, best = (cost_s, door) if cost_s < best_s else (best_s, best)
        reach += 1
    return best_s, best.x, best.y, best.way


@rule
def joined_m(span: Span) -> float:
    """Where the axle of a bus from its driveway is on the line."""
    return middle_m(span) - WAY_OUT_M + OUT_RADIUS_M


@rule
def takes_bus(network: Network, span: Span) -> bool:
    lane = network.lanes[span.lane]
    has_run = joined_m(span) + BUS_NOSE_M < stop_line_m(lane) + 2 * STOP_LINE_M
    return has_run and allows(lane, User.BUS.value) and may_enter(lane, User.BUS.value)


@rule
def pulling_out_s(traffic: Traffic, span: Span, goal: Goal) -> float:
    lanes, run_m = traffic.network.lanes, goal.along_m - joined_m(span)
    is_beside = span.lane != goal.lane and lanes[span.lane].street == lanes[goal.lane].street
    if is_beside and -BUS_M < run_m < CHANGING_M:
        return FAR
    cost_s = find_bus_way(traffic, wide(span.lane), joined_m(span), goal).cost_s
    return cost_s + NARROW_S * is_narrow(traffic.network.pieces[span.piece])

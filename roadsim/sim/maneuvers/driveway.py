"""What coming out of a driveway and turning into one share.

The car follows a driveway's shape in place of its lane's pieces, but has its place in that lane.
"""

from __future__ import annotations

from typing import Final

from roadsim.city.grid import STEP_X, STEP_Y, TILE_M
from roadsim.compiled.jit import rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.driveways import Door, Shape, pose_by, shape_of
from roadsim.network.network import Network, Span
from roadsim.network.shapes import pose_on
from roadsim.sim.driving.lookout import Sees, clearance
from roadsim.sim.maneuvers import passing
from roadsim.sim.state.car import nose_along_m, tail_along_m
from roadsim.sim.state.kinds import Maneuver, Notice
from roadsim.sim.state.marks import RESERVATIONS, mark_stretch, marked_by
from roadsim.sim.state.route import RoutePiece
from roadsim.sim.state.traffic import Traffic

CROSSING_M: Final = 4.0  # of the other lane, on either side of the driveway
CROSSING_S: Final = 1.5  # for which the cars in it need not even slow
ROOM_M: Final = 0.3


@rule
def place_shape(
    network: Network, shape: int, span: Span, at_m: float, start_m: float, lead_m: float
) -> RoutePiece:
    """The start of a shape that is laid here in a span's lane, but as that lies `lead_m` on."""
    x, y, cos, sin = pose_by(network, span, at_m + lead_m, 0.0)
    piece = shape_of(network, shape, network.pieces[span.piece].side, cos, sin)
    return RoutePiece(0, piece, 0.0, start_m, x - lead_m * cos, y - lead_m * sin)


@rule
def place_edge(
    network: Network, right_m: float, way: int, gateway: Door, start_m: float
) -> RoutePiece:
    """The line of a lane that leads this way, from where it enters a gateway's tile."""
    cos, sin, side = float(STEP_X[way]), float(STEP_Y[way]), 1 if right_m > 0 else -1
    x = (gateway.x + 0.5 - cos / 2) * TILE_M - sin * right_m
    y = (gateway.y + 0.5 - sin / 2) * TILE_M + cos * right_m
    return RoutePiece(0, shape_of(network, Shape.EDGE, side, cos, sin), 0.0, start_m, x, y)


@rule
def obstacle_on(traffic: Traffic, car: int, spot: RoutePiece, from_m: float, to_m: float) -> int:
    """A car that is out of line, and in the way along a shape. Or NOBODY."""
    row, piece_m, along_m = spot.piece, spot.piece_m, from_m
    while along_m < to_m:
        while along_m > piece_m + traffic.network.pieces[row].length_m:
            row, piece_m = row + 1, piece_m + traffic.network.pieces[row].length_m
        x, y, cos, sin = pose_on(traffic.network.pieces[row], along_m - piece_m, 0.0)
        pose = x + spot.origin_x, y + spot.origin_y, cos, sin
        gap_m, other = clearance(traffic, car, pose, Sees.STRAYS)
        if gap_m < ROOM_M:
            return other
        along_m += 0.7
    return NOBODY


@rule
def ask_to_move_on(traffic: Traffic, other: int) -> None:
    if traffic.maneuvers[other].kind == Maneuver.PARKED:
        traffic.intents[other].moves_on = True


@rule
def may_cross(traffic: Traffic, car: int) -> bool:
    journey = traffic.journeys[car]
    row = wide(journey.cross_lane)
    from_m, to_m = journey.cross_m - CROSSING_M, journey.cross_m + CROSSING_M
    if row == NOBODY:
        return True
    is_free = marked_by(traffic, car, RESERVATIONS, row, from_m, to_m) == NOBODY
    return is_free and passing.is_clear(traffic, car, row, from_m, to_m, CROSSING_S)


@rule
def reserve_crossing(traffic: Traffic, car: int) -> None:
    journey = traffic.journeys[car]
    if journey.cross_lane != NOBODY:
        from_m, to_m = journey.cross_m - CROSSING_M - 0.5, journey.cross_m + CROSSING_M
        mark_stretch(traffic, car, Notice.KEEP_OUT, journey.cross_lane, from_m, to_m)


@rule
def shares_crossing(traffic: Traffic, car: int) -> bool:
    """Whether a car is where this one crosses the other lane, as one that has shunted may be."""
    journey = traffic.journeys[car]
    other = NOBODY if journey.cross_lane == NOBODY else traffic.occupancy[journey.cross_lane].last
    while other != NOBODY and tail_along_m(traffic, other) < journey.cross_m + CROSSING_M:
        if other != car and nose_along_m(traffic, other) > journey.cross_m - CROSSING_M - 0.5:
            return True
        other = traffic.places[other].ahead
    return False

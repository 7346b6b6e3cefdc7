"""Where on its way a bus is more than its lane can tell of, and the ground that it covers there.

That is a tight bend, a junction or a driveway, from when its nose is in until its tail is out.
"""

from __future__ import annotations

import math
from typing import Final

from roadsim.compiled.jit import rule
from roadsim.compiled.records import NOBODY
from roadsim.network.network import Network, Piece, tile_of
from roadsim.network.pieces import is_narrow
from roadsim.network.shapes import pose_on
from roadsim.sim.maneuvers import depart
from roadsim.sim.physics.boxes import box_from_axle
from roadsim.sim.state.car import tail_m
from roadsim.sim.state.route import RoutePiece, first_spot, next_spot, spot_at, spot_end_m, spot_of
from roadsim.sim.state.traffic import FAR, LEGS, Body, Traffic

TURNED: Final = 0.065  # radians from one footprint to the next, so that no corner fits between
WIDE_BEND_M: Final = 11.5  # the radius from which it sweeps no more than a truck may, as on a ring
LONGEST_STEP_M: Final = 2.0
LONGEST_TURN_M: Final = 80.0  # that it takes at once, on a road that winds on and on


@rule
def is_turn(piece: Piece) -> bool:
    is_wide = 0 < abs(piece.curvature) < 1 / WIDE_BEND_M and not is_narrow(piece)
    return piece.lane == NOBODY or not (piece.is_gentle or is_wide)


@rule
def plain_part(network: Network, body: Body, spot: RoutePiece) -> tuple[float, float]:
    """From where to where along the route it needs no footprints on a piece. Perhaps nowhere."""
    piece, end_m = network.pieces[spot.piece], spot_end_m(network, spot)
    if is_turn(piece):
        return end_m, end_m
    follows_turn = piece.start_m < tail_m(body) or is_turn(network.pieces[spot.piece - 1])
    leads_to_turn = piece.is_last or is_turn(network.pieces[spot.piece + 1])
    from_m, to_m = spot.piece_m + tail_m(body) * follows_turn, end_m - body.nose_m * leads_to_turn
    return (from_m, to_m) if from_m < to_m else (end_m, end_m)


@rule
def spot_ahead(traffic: Traffic, bus: int, along_m: float) -> RoutePiece:
    """A driveway's shape runs on for ever, but a bus that has come out of it takes its lane."""
    network, route = traffic.network, traffic.routes[bus]
    has_joined = along_m >= joining_m(traffic, bus)
    spot = first_spot(network, route, 0, 0.0) if has_joined else spot_of(traffic.places[bus])
    return spot_at(network, route, spot, along_m)


@rule
def joining_m(traffic: Traffic, bus: int) -> float:
    if not depart.is_setting_off(traffic, bus):
        return FAR
    return traffic.maneuvers[bus].end_m - traffic.places[bus].odometer_m


@rule
def turn_end_m(traffic: Traffic, bus: int, along_m: float, limit_m: float) -> float:
    """The first place from this one on where it is an ordinary part of its lane, or the limit."""
    network, body = traffic.network, traffic.bodies[bus]
    limit_m = min(limit_m, along_m + LONGEST_TURN_M)
    if joining_m(traffic, bus) < FAR:
        along_m = max(along_m, joining_m(traffic, bus))
    spot = spot_ahead(traffic, bus, along_m)
    while spot.piece_m < limit_m and spot.leg < LEGS - 1:
        from_m, to_m = plain_part(network, body, spot)
        if max(from_m, along_m) < to_m:
            return min(max(from_m, along_m), limit_m)
        spot = next_spot(network, traffic.routes[bus], spot)
    return limit_m


@rule
def lay_footprints(traffic: Traffic, bus: int, from_m: float, to_m: float, row: int) -> int:
    """Between two places on its route, from this row on. Returns the row after them."""
    joins_m = joining_m(traffic, bus)
    if from_m < joins_m < to_m:
        row, from_m = lay_along(traffic, bus, from_m, joins_m, row), joins_m
    return lay_along(traffic, bus, from_m, to_m, row)


@rule
def lay_along(traffic: Traffic, bus: int, from_m: float, to_m: float, row: int) -> int:
    network, spot = traffic.network, spot_ahead(traffic, bus, from_m)
    while True:
        plain_m, turn_m = plain_part(network, traffic.bodies[bus], spot)
        end_m = spot_end_m(network, spot)
        if plain_m > spot.piece_m:
            row = lay_on(traffic, bus, spot, from_m, min(to_m, plain_m), row)
        if turn_m < end_m:
            row = lay_on(traffic, bus, spot, max(from_m, turn_m), min(to_m, end_m), row)
        if end_m >= to_m or spot.leg == LEGS - 1:
            return row
        from_m, spot = end_m, next_spot(network, traffic.routes[bus], spot)


@rule
def lay_on(
    traffic: Traffic, bus: int, spot: RoutePiece, from_m: float, to_m: float, row: int
) -> int:
    """Those between the ends lie at fixed places, so that a car is never now in and now out."""
    piece, along_m = traffic.network.pieces[spot.piece], from_m
    step_m = TURNED / max(abs(piece.curvature), TURNED / LONGEST_STEP_M)
    while along_m <= to_m and row < len(traffic.footprints):
        x, y, cos, sin = pose_on(piece, along_m - spot.piece_m, 0.0)
        box = box_from_axle(traffic.bodies[bus], x + spot.origin_x, y + spot.origin_y, cos, sin)
        at, row = traffic.footprints[row], row + 1
        at.x, at.y, at.cos, at.sin, at.along_m = box.x, box.y, cos, sin, along_m
        if along_m == to_m:
            break
        steps = math.floor((along_m - spot.piece_m) / step_m + 1.001)
        along_m = min(spot.piece_m + steps * step_m, to_m)
    return row


@rule
def tiles_of(
    traffic: Traffic, bus: int, first: int, stop: int, margin_m: float
) -> tuple[int, int, int, int]:
    """The left, top, right and bottom tile within a margin of these footprints."""
    left_m, top_m, right_m, bottom_m, body = FAR, FAR, -FAR, -FAR, traffic.bodies[bus]
    for row in range(first, stop):
        at = traffic.footprints[row]
        wide_m = (abs(at.cos) * body.length + abs(at.sin) * body.width) / 2 + margin_m
        tall_m = (abs(at.sin) * body.length + abs(at.cos) * body.width) / 2 + margin_m
        left_m, right_m = min(left_m, at.x - wide_m), max(right_m, at.x + wide_m)
        top_m, bottom_m = min(top_m, at.y - tall_m), max(bottom_m, at.y + tall_m)
    return tile_of(max(left_m, 0.0)), tile_of(max(top_m, 0.0)), tile_of(right_m), tile_of(bottom_m)

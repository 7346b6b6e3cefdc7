"""Pulling over until the whole body is clear of the lane, and standing there."""

from __future__ import annotations

import math
from typing import Final, NamedTuple

from roadsim.compiled.jit import hot_rule, rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.ground import spans_under, tile_under
from roadsim.network.network import Network, Piece, Span, cell_of
from roadsim.network.pieces import is_narrow, piece_across
from roadsim.network.shapes import locate
from roadsim.sim.clock import DECISION_S
from roadsim.sim.driving.following import arrive, stopping_m
from roadsim.sim.driving.lookout import Aim, Sees, clearance, ghost_from, stride
from roadsim.sim.maneuvers.cruise import goal_m, to_go_m
from roadsim.sim.physics.boxes import (
    Rectangle,
    box_from_axle,
    box_of,
    point_of,
    separation_m,
    tiles_near,
)
from roadsim.sim.physics.steering import NIMBLE_MPS, full_lock
from roadsim.sim.state.car import begin, ease, progress_m, steer_for
from roadsim.sim.state.kinds import Maneuver, Reason
from roadsim.sim.state.route import spot_at, spot_of
from roadsim.sim.state.traffic import FAR, Body, Intent, Traffic
from roadsim.sim.vehicles import Activity

CURB_OFFSET_M: Final = 2.9  # half on the pavement
NARROW_CURB_OFFSET_M: Final = 2.2  # the same place, from the outer of three lanes
BEND_CURB_OFFSET_M: Final = 3.4
LOOP_CURB_OFFSET_M: Final = 3.2  # at a dead end, where tails swing out
USUAL_SWING_M: Final = 1.25  # of a tail, from the line that its vehicle stands on
CLEAR_M: Final = 1.35  # of the lane's line, so that a truck gets by
NARROW_CLEAR_M: Final = 1.15
BEND_CLEAR_M: Final = 1.9  # long cars swing their noses wide there
MOST_SKEW: Final = 0.4
LEADS_M: Final = (0.0, 3.0, 6.0, 10.0)  # before its goal's tile, where it may start to pull over
LONGEST_GLIDE_M: Final = 24.0
SOON_M: Final = 10.0  # within which a car that is astray now will still be there
ROOM_M: Final = 0.3  # to anything that it passes
AFTER_JUNCTION_M: Final = 6.0  # into a one-way street, where cars are still swinging into lane
DRIVEWAY_M: Final = 4.5
ROOM_AHEAD_M: Final = 1.0  # to anything once it stands


class Glide(NamedTuple):
    aim: Aim
    stop_m: float  # for its axle


NO_GLIDE: Final = Glide(Aim(0.0, FAR, 0.0, True), FAR)


@hot_rule
def is_pulling_over(traffic: Traffic, car: int) -> bool:
    return traffic.maneuvers[car].kind == Maneuver.PARK


@hot_rule
def is_parked(traffic: Traffic, car: int) -> bool:
    return traffic.maneuvers[car].kind == Maneuver.PARKED


@rule
def curb_offset_m(body: Body, piece: Piece) -> float:
    if not piece.is_gentle:
        return BEND_CURB_OFFSET_M
    if piece_across(piece) == NOBODY:
        return LOOP_CURB_OFFSET_M - extra_swing_m(body)
    return straight_offset_m(body, piece)


@rule
def straight_offset_m(body: Body, piece: Piece) -> float:
    return (NARROW_CURB_OFFSET_M if is_narrow(piece) else CURB_OFFSET_M) - extra_swing_m(body)


@rule
def extra_swing_m(body: Body) -> float:
    """By which a long tail has to stay further from the walls, or it could never pull out."""
    radius_m = 1 / full_lock(body)
    swing_m = math.hypot(radius_m + body.width / 2, body.length - body.nose_m) - radius_m
    return max(swing_m - USUAL_SWING_M, 0.0)


@rule
def is_at_curb(network: Network, box: Rectangle) -> bool:
    """Whether a body lies along a curb, clear of the traffic and of the tile's ends."""
    for row in spans_under(network, box.x, box.y):
        span = network.spans[row]
        if span.curb_m > 0:
            piece = piece_beside_curb(network, span, box)
            along_m, _, cos, sin = locate(piece, box.x, box.y)
            along_m += piece.start_m - span.from_m
            least_m = AFTER_JUNCTION_M if span.from_m == 0 and piece.is_one_way else 2.4
            within = min(least_m, span.curb_m - 2.75) < along_m < span.curb_m - box.half_length
            is_along_it = abs(box.sin * cos - box.cos * sin) < MOST_SKEW
            if within and is_along_it and is_clear_of(piece, box):
                return True
    return False


@rule
def piece_beside_curb(network: Network, span: Span, box: Rectangle) -> Piece:
    """The one of a span's pieces that a body is beside. A dead end's curb is by its first."""
    row = wide(span.piece)
    while True:
        piece = network.pieces[row]
        is_last = piece.start_m + piece.length_m > span.from_m + span.length_m - 0.01
        if (
            is_last
            or piece_across(piece) == NOBODY
            or locate(piece, box.x, box.y)[0] < piece.length_m
        ):
            return piece
        row += 1


@rule
def is_clear_of(piece: Piece, box: Rectangle) -> bool:
    clear_m = NARROW_CLEAR_M if is_narrow(piece) else CLEAR_M if piece.is_gentle else BEND_CLEAR_M
    for ahead in (-1.0, -0.5, 0.0, 0.5, 1.0):
        for aside in (-1.0, 1.0):
            x, y = point_of(box, ahead, aside)
            if locate(piece, x, y)[1] < clear_m:
                return False
    return True


@rule
def may_park(traffic: Traffic, car: int, box: Rectangle) -> bool:
    intent = traffic.intents[car]
    on_goal = tile_under(traffic.network, box.x, box.y) == (intent.goal_x, intent.goal_y)
    is_there = (on_goal or not intent.has_goal) and is_at_curb(traffic.network, box)
    return is_there and not blocks_driveway(traffic, box)


@rule
def blocks_driveway(traffic: Traffic, box: Rectangle) -> bool:
    """Whether a car is waiting to come out there."""
    left, top, right, bottom = tiles_near(box, DRIVEWAY_M)
    for y in range(top, bottom + 1):
        for x in range(left, right + 1):
            other = int(traffic.first_in_cell[cell_of(traffic.network, x, y)])
            while other != NOBODY:
                waits = traffic.maneuvers[other].kind == Maneuver.IN_DRIVEWAY
                if waits and separation_m(box, box_of(traffic.bodies[other])) < DRIVEWAY_M:
                    return True
                other = traffic.places[other].next_in_cell
    return False


@rule
def parking_mps(traffic: Traffic, car: int) -> float:
    """The most at which it can still steer at full lock."""
    return min(
        math.sqrt(traffic.pedals[car].swerve_mps2 / full_lock(traffic.bodies[car])), NIMBLE_MPS
    )


@rule
def plan(traffic: Traffic, car: int) -> Glide:
    network, driver, place = traffic.network, traffic.drivers[car], traffic.places[car]
    speed = traffic.bodies[car].speed + max(traffic.pedals[car].pedal_mps2, 0.0) * DECISION_S
    slowing_m = max(speed**2 - parking_mps(traffic, car) ** 2, 0.0) / (2 * driver.braking_mps2)
    soonest_m = place.along_m + slowing_m + DECISION_S * speed
    if not traffic.intents[car].has_goal:
        spot = spot_at(network, traffic.routes[car], spot_of(place), soonest_m)
        if network.pieces[spot.piece].lane == NOBODY or spot.leg > traffic.routes[car].reserved:
            return NO_GLIDE
        offset_m = straight_offset_m(traffic.bodies[car], network.pieces[spot.piece])
        return rehearse(traffic, car, Aim(0.0, soonest_m, offset_m, True), FAR)
    tile_m = goal_m(traffic, car)
    if tile_m > place.along_m + stopping_m(driver, speed) + LEADS_M[-1] + 4:
        return NO_GLIDE
    spot = spot_at(network, traffic.routes[car], spot_of(place), tile_m + 0.1)
    offset_m = curb_offset_m(traffic.bodies[car], network.pieces[spot.piece])
    for lead_m in LEADS_M:
        aim = Aim(0.0, max(tile_m - lead_m, soonest_m), offset_m, True)
        glide = rehearse(traffic, car, aim, tile_m)
        if glide.stop_m != FAR:
            return glide
    return NO_GLIDE


@rule
def rehearse(traffic: Traffic, car: int, aim: Aim, tile_m: float) -> Glide:
    network, body, route = traffic.network, traffic.bodies[car], traffic.routes[car]
    ghost = ghost_from(traffic, car, route, aim.switch_m)
    most_m = aim.switch_m - traffic.places[car].along_m + LONGEST_GLIDE_M
    while ghost.driven_m < most_m:
        ghost = stride(network, traffic.bodies[car], route, ghost, aim, 0.0, FAR)
        x, y, cos, sin = ghost.pose
        in_junction = network.pieces[ghost.spot.piece].lane == NOBODY
        is_blocked = clearance(traffic, car, ghost.pose, Sees.FIXTURES)[0] < ROOM_M
        if is_blocked or (in_junction and tile_m == FAR):
            break
        if ghost.driven_m < SOON_M and clearance(traffic, car, ghost.pose, Sees.STRAYS)[0] < ROOM_M:
            break
        if may_park(traffic, car, box_from_axle(body, x, y, cos, sin)):
            ahead = x + ROOM_AHEAD_M * cos, y + ROOM_AHEAD_M * sin, cos, sin
            if clearance(traffic, car, ahead, Sees.FIXTURES)[0] < 0:
                break
            return Glide(aim, ghost.along_m + 0.15)
    return NO_GLIDE


@rule
def start(traffic: Traffic, car: int, glide: Glide) -> None:
    begin(traffic, car, Maneuver.PARK)
    steer_for(traffic, car, 0.0, glide.aim.switch_m, glide.aim.later_m)
    traffic.maneuvers[car].end_m = traffic.places[car].odometer_m + glide.stop_m


@rule
def pace(traffic: Traffic, car: int) -> float:
    body, driver, left_m = traffic.bodies[car], traffic.drivers[car], to_go_m(traffic, car)
    switch_m = traffic.pedals[car].switch_m - progress_m(traffic.places[car])
    pedal = arrive(driver, body.speed, switch_m, parking_mps(traffic, car))
    ease(traffic, car, min(pedal, arrive(driver, body.speed, left_m, 0.0)), Reason.NOTHING, NOBODY)
    return traffic.places[car].along_m + body.nose_m + left_m - 0.3


@rule
def advance(traffic: Traffic, car: int) -> None:
    body, intent, wait = traffic.bodies[car], traffic.intents[car], traffic.waits[car]
    if to_go_m(traffic, car) < 0.2 and body.speed == 0:
        begin(traffic, car, Maneuver.PARKED)
    elif body.speed == 0 and wait.at_gate and not wait.asks:  # the stop line has come first
        is_clear = is_at_curb(traffic.network, box_of(body))
        begin(traffic, car, Maneuver.PARKED.value if is_clear else Maneuver.MERGE.value)
    elif not (intent.parks or intent.has_goal):
        call_off(traffic, car)


@rule
def call_off(traffic: Traffic, car: int) -> None:
    """A car that is already swinging in goes on to the curb, since others may be beside it."""
    has_begun = progress_m(traffic.places[car]) >= traffic.pedals[car].switch_m
    if not has_begun or traffic.bodies[car].speed == 0:
        give_up(traffic, car)


@rule
def give_up(traffic: Traffic, car: int) -> None:
    begin(traffic, car, Maneuver.MERGE)


@rule
def put_at_curb(traffic: Traffic, car: int) -> None:
    """For a new car, which has its place but no body yet."""
    place = traffic.places[car]
    piece = traffic.network.pieces[place.piece]
    straight_m = straight_offset_m(traffic.bodies[car], piece)
    place.offset_m, place.astray = straight_m if piece.is_gentle else BEND_CURB_OFFSET_M, True
    traffic.maneuvers[car].kind, traffic.looks[car].activity = Maneuver.PARKED, Activity.PARKED


@rule
def wants_to_stay(intent: Intent) -> bool:
    return intent.parks and not intent.moves_on

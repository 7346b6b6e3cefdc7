"""Joining the traffic from the curb."""

from __future__ import annotations

from typing import Final

from roadsim.compiled.jit import rule
from roadsim.compiled.records import NOBODY
from roadsim.network.shapes import pose_on
from roadsim.sim.clock import DECISION_S
from roadsim.sim.driving.lookout import ON_THE_LINE, Sees, clearance, look_along
from roadsim.sim.junctions.room import SPARE_GAPS
from roadsim.sim.maneuvers import shunt
from roadsim.sim.maneuvers.cruise import wants_to_turn
from roadsim.sim.maneuvers.park import wants_to_stay
from roadsim.sim.state.car import begin, nose_along_m, queue_length_m, tail_along_m, wait_for
from roadsim.sim.state.kinds import Maneuver, Notice, Purpose, Reason
from roadsim.sim.state.marks import RESERVATIONS, mark_lane, mark_stretch, marked_by
from roadsim.sim.state.route import lane_of, next_gate, occupancy_of
from roadsim.sim.state.settling import settle
from roadsim.sim.state.traffic import FAR, Traffic

ROOM_BEHIND_M: Final = 2.5
RUN_M: Final = 7.0


@rule
def start(traffic: Traffic, car: int) -> None:
    if traffic.damage[car].damaged or not traffic.routes[car].guided:
        settle(traffic, car)  # it may have been pushed since it parked
    traffic.routes[car].reserved, traffic.waits[car].stopped_s = 0, 0.0
    begin(traffic, car, Maneuver.PULL_OUT)
    if not has_room(traffic, car, (1 + SPARE_GAPS) * queue_length_m(traffic, car)):
        traffic.maneuvers[car].pause_s = DECISION_S


@rule
def reserve(traffic: Traffic, car: int) -> None:
    lane = traffic.routes[car].lanes[0]
    mark_lane(traffic, lane).load_m += (1 + SPARE_GAPS) * queue_length_m(traffic, car)
    if traffic.maneuvers[car].pause_s <= 0:
        from_m = tail_along_m(traffic, car) - ROOM_BEHIND_M
        mark_stretch(traffic, car, Notice.KEEP_OUT, lane, from_m, nose_along_m(traffic, car))


@rule
def advance(traffic: Traffic, car: int) -> None:
    maneuver, place, intent = traffic.maneuvers[car], traffic.places[car], traffic.intents[car]
    if wants_to_stay(intent):
        begin(traffic, car, Maneuver.PARKED)
    elif maneuver.pause_s > 0:
        least_s = 0.0 if has_room(traffic, car, 0.0) else 0.1
        maneuver.pause_s = max(maneuver.pause_s - DECISION_S, least_s)
    elif wants_to_turn(traffic, car):
        shunt.start(traffic, car, Purpose.TURN_ROUND)
    elif place.offset_m < -1 or shunt.is_lost(place) or not has_way_out(traffic, car):
        shunt.start(traffic, car, Purpose.REGAIN_LANE)
    else:
        other = in_the_way(traffic, car)
        if other != NOBODY:
            wait_for(traffic, car, Reason.LEADER, other)
        elif not maneuver.contested:
            intent.moves_on = False
            begin(traffic, car, Maneuver.MERGE)


@rule
def has_way_out(traffic: Traffic, car: int) -> bool:
    to_m = traffic.places[car].along_m + RUN_M + 2
    return look_along(traffic, car, ON_THE_LINE, to_m, Sees.FIXTURES)[0] == FAR


@rule
def has_room(traffic: Traffic, car: int, added_m: float) -> bool:
    """Whether its lane can take so much more. A siren leaves only the room that is promised."""
    intent, route = traffic.intents[car], traffic.routes[car]
    occupancy = occupancy_of(traffic, route, 0)
    needs_no_gap = intent.siren or occupancy.first == NOBODY
    if intent.moves_on or (needs_no_gap and occupancy.inbound_m == 0):
        return True
    storage_m = lane_of(traffic.network, route, 0).length_m + 2 * traffic.drivers[car].min_gap_m
    return occupancy.load_m + added_m <= storage_m


@rule
def in_the_way(traffic: Traffic, car: int) -> int:
    """A car that is beside it or in its path, or one that has reserved the road there."""
    place, route, nose_m = traffic.places[car], traffic.routes[car], traffic.bodies[car].nose_m
    piece = traffic.network.pieces[place.piece]
    x, y, cos, sin = pose_on(piece, place.along_m - place.piece_m - 0.5, 0.0)
    beside = x + place.origin_x, y + place.origin_y, cos, sin
    gap_m, other = clearance(traffic, car, beside, Sees.EVERYTHING)
    if gap_m < 0.3 and other != NOBODY and not is_stuck_behind(traffic, other, car):
        return other
    to_m = min(place.along_m + RUN_M, next_gate(traffic.network, route)[1] - nose_m)
    other = look_along(traffic, car, ON_THE_LINE, to_m, Sees.EVERYTHING)[1]
    if other != NOBODY:
        return other
    from_m, waiting = tail_along_m(traffic, car), (Maneuver.PULL_OUT, Maneuver.CLEAR_AREA)
    other = marked_by(traffic, car, RESERVATIONS, route.lanes[0], from_m, to_m + nose_m)
    waits_too = other != NOBODY and traffic.maneuvers[other].kind in waiting
    return NOBODY if waits_too else other


@rule
def is_stuck_behind(traffic: Traffic, other: int, car: int) -> bool:
    wait = traffic.waits[other]
    is_behind = traffic.places[other].along_m < traffic.places[car].along_m
    is_held = wait.blocker == car and wait.reason == Reason.OBSTACLE
    is_held |= traffic.maneuvers[other].kind == Maneuver.CLEAR_AREA
    return is_held and wait.stopped_s > 0 and is_behind

"""Listing every car in its cell and its lane, and marking all that it holds.

Marks are made anew from their owners, so a car that is blown up or removed leaves none behind.
"""

from __future__ import annotations

from typing import Final

from roadsim.jit import hot_rule, kernel, rule
from roadsim.network.network import cell_of, tile_of
from roadsim.records import NOBODY
from roadsim.sim.clock import DECISION_S
from roadsim.sim.junctions.reservations import clear_corridor, hold, note_trespass
from roadsim.sim.maneuvers import thread, turn_in
from roadsim.sim.maneuvers.verbs import reserve
from roadsim.sim.physics.boxes import box_of, tiles_near
from roadsim.sim.state.car import is_off_line, progress_m
from roadsim.sim.state.kinds import IN_FLOW, PASSING, Maneuver, Notice, Reason
from roadsim.sim.state.marks import list_in_cell, mark_area, mark_lane, wipe_marks
from roadsim.sim.state.route import lane_of, occupancy_of, street_m
from roadsim.sim.state.traffic import FAR, Traffic
from roadsim.sim.vehicles import Role

HAZARD_M: Final = 0.5  # round a car that is astray,
HAZARD_S: Final = 0.3  # and as far as it moves in this time
BLOCKED_S: Final = 4.0  # at a wreck, when others see that the street is blocked
BOTH_BLOCKED_S: Final = 11.0


@kernel
def survey(traffic: Traffic) -> None:
    wipe_marks(traffic)
    for car in range(len(traffic.bodies)):
        body, place, maneuver = traffic.bodies[car], traffic.places[car], traffic.maneuvers[car]
        place.cell = cell_of(traffic.network, tile_of(body.x), tile_of(body.y))
        list_in_cell(traffic, car)
        place.astray, place.ahead, place.behind, place.abreast = True, NOBODY, NOBODY, NOBODY
        if IN_FLOW[maneuver.kind]:
            survey_flow(traffic, car)
        elif maneuver.kind == Maneuver.IN_DRIVEWAY:
            place.astray = traffic.damage[car].damaged
        if place.astray:
            tiles = tiles_near(box_of(body), HAZARD_M + HAZARD_S * min(abs(body.speed), 20.0))
            mark_area(traffic, car, Notice.HAZARD, tiles)
        if traffic.intents[car].siren:
            clear_corridor(traffic, car)
            thread.ask_for_room(traffic, car)
        if maneuver.kind != Maneuver.CRUISE:
            maneuver.contested = False
            reserve(traffic, car)
    for index in range(traffic.tally[0].marked_lanes if traffic.network.extent[0].has_twins else 0):
        line_up_with_twin(traffic, int(traffic.marked_lanes[index]))


@hot_rule
def survey_flow(traffic: Traffic, car: int) -> None:
    body, control, place = traffic.bodies[car], traffic.controls[car], traffic.places[car]
    route, wait = traffic.routes[car], traffic.waits[car]
    note_trespass(traffic, car)
    slides = body.slip_mps != 0 or body.spin != 0
    passes = PASSING[traffic.maneuvers[car].kind]
    place.astray = bool(passes or slides or route.trespasses or is_off_line(place))
    later_m = control.later_aim_m if control.switch_m < FAR else control.aim_m
    aim_m = later_m if progress_m(place) >= control.switch_m else control.aim_m
    place.inner_m = min(place.offset_m, aim_m, later_m) - body.width / 2
    place.outer_m = max(place.offset_m, aim_m, later_m) + body.width / 2
    if route.leaves and turn_in.has_left_lane(traffic, car):
        place.inner_m = place.outer_m = FAR
    take_turn_in_lane(traffic, car)
    hold(traffic, car, 0)
    is_in_queue = traffic.maneuvers[car].kind == Maneuver.THREAD  # or beside it, to pull in
    if wait.reason == Reason.OBSTACLE and wait.stopped_s > BLOCKED_S and not is_in_queue:
        occupancy_of(traffic, route, 0).blocker = car
        twin = lane_of(traffic.network, route, 0).twin
        if twin != NOBODY and wait.stopped_s > BOTH_BLOCKED_S:  # or it would have changed lane
            mark_lane(traffic, twin).blocker = car


@hot_rule
def take_turn_in_lane(traffic: Traffic, car: int) -> None:
    """Insert a car in its lane's order, from the rear. Rows are kept nearly in that order."""
    places, lane = traffic.places, mark_lane(traffic, traffic.routes[car].lanes[0])
    ahead, behind = lane.last, NOBODY
    while ahead != NOBODY and places[ahead].along_m < places[car].along_m:
        ahead, behind = places[ahead].ahead, ahead
    places[car].ahead, places[car].behind = ahead, behind
    if ahead == NOBODY:
        lane.first = car
    else:
        places[ahead].behind = car
    if behind == NOBODY:
        lane.last = car
    else:
        places[behind].ahead = car


@rule
def line_up_with_twin(traffic: Traffic, row: int) -> None:
    """Tell each car in a lane of the nearest one further on in the twin lane."""
    places, lane = traffic.places, traffic.network.lanes[row]
    if lane.twin == NOBODY:
        return
    car, other, ahead = traffic.occupancy[row].first, traffic.occupancy[lane.twin].first, NOBODY
    while car != NOBODY:
        own_m = street_m(traffic, car) - 1e-6 * lane.is_second  # one of two is always ahead
        while other != NOBODY and street_m(traffic, other) > own_m:
            ahead, other = other, places[other].behind
        places[car].abreast, car = ahead, places[car].behind


@kernel
def list_cells(traffic: Traffic) -> None:
    """Restore the lists that collisions need between two surveys."""
    wipe_marks(traffic)
    for car in range(len(traffic.bodies)):
        list_in_cell(traffic, car)


@kernel
def log_distance(traffic: Traffic) -> None:
    """Add this decision to the civilians' mean speed."""
    tally = traffic.tally[0]
    for car in range(len(traffic.bodies)):
        is_on_road = traffic.maneuvers[car].kind not in (Maneuver.WRECK, Maneuver.IN_DRIVEWAY)
        if is_on_road and traffic.looks[car].role != Role.POLICE:
            tally.driven_m += abs(traffic.bodies[car].speed) * DECISION_S
            tally.driven_s += DECISION_S

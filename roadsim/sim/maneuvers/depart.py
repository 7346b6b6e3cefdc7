"""The start of a trip: out of a driveway once there is a gap, or in over the map's edge."""

from __future__ import annotations

import math
from typing import Final

from roadsim.city.grid import TILE_M
from roadsim.compiled.jit import hot_rule, rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.driveways import (
    CROSSED_M,
    OUT_RADIUS_M,
    WAY_OUT_M,
    Door,
    Shape,
    easiest_span,
    middle_m,
    near_span,
    side_of,
)
from roadsim.network.network import Lane, Network, storage_m
from roadsim.network.pieces import abreast_m, is_narrow
from roadsim.network.shapes import QUARTER_TURN, pose_on
from roadsim.sim.clock import DECISION_S
from roadsim.sim.driving.following import arrive
from roadsim.sim.junctions.room import SPARE_GAPS, taken_m
from roadsim.sim.maneuvers import driveway
from roadsim.sim.maneuvers.cruise import to_go_m
from roadsim.sim.maneuvers.gaps import Gap, fits, gap_behind
from roadsim.sim.state.car import (
    begin,
    ease,
    is_bus,
    nose_along_m,
    progress_m,
    put_body,
    queue_length_m,
    tail_along_m,
    wait_for,
)
from roadsim.sim.state.kinds import Maneuver, Notice, Reason
from roadsim.sim.state.marks import HAZARDS, RESERVATIONS, mark_lane, mark_stretch, marked_by
from roadsim.sim.state.route import RoutePiece, first_spot, lane_of, move_to_spot, spot_at, spot_of
from roadsim.sim.state.settling import Fit, take_place
from roadsim.sim.state.traffic import FAR, Traffic
from roadsim.sim.vehicles import BUS_NOSE_M, LONGEST_NOSE_M

OUTSIDE_M: Final = 3.5  # from the end of a gateway to the axle of a car that comes in
BEND_MPS: Final = 3.6  # at which any bend can be taken
BEND_MPS2: Final = 2.0  # sideways, which is less than drivers take
BENDS_M: Final = 400.0  # into a lane, beyond which none slows a car that comes in
CROSSING_S: Final = 8.0  # as drivers do at a busy street, it then turns the easy way
ASKING_S: Final = 15.0  # until it asks to be let in, since the street has priority
CROWDED: Final = 0.5  # the share of a street beyond which it joins only by asking


@hot_rule
def is_waiting(traffic: Traffic, car: int) -> bool:
    return traffic.maneuvers[car].kind == Maneuver.IN_DRIVEWAY


@hot_rule
def is_setting_off(traffic: Traffic, car: int) -> bool:
    return traffic.maneuvers[car].kind == Maneuver.DEPART


@rule
def put_in_driveway(traffic: Traffic, car: int, door: Door, row: int) -> None:
    take_driveway(traffic, car, door, row)
    put_at_its_place(traffic, car)


@rule
def take_driveway(traffic: Traffic, car: int, door: Door, row: int) -> None:
    """Ready to turn into the lane of this span."""
    network, journey, span = traffic.network, traffic.journeys[car], traffic.network.spans[row]
    near, piece = network.spans[near_span(network, door)], network.pieces[span.piece]
    journey.cross_lane, journey.cross_m = NOBODY, middle_m(near) - WAY_OUT_M
    out_m, shape, lead_m, crossed_m = journey.cross_m, Shape.OUT.value, 0.0, 0.0
    if row != near_span(network, door):
        # It waits in the very same place, since it may yet turn the other way.
        out_m = abreast_m(network, near.piece, -side_of(near, door), out_m)
        shape = (
            Shape.OUT_OVER.value if side_of(span, door) == piece.side else Shape.OUT_ACROSS.value
        )
        journey.cross_lane, lead_m, crossed_m = near.lane, CROSSED_M, wide(piece.width_m)
    elif is_bus(traffic, car):  # it waits further back, on the straight of this shape
        shape, lead_m, crossed_m = Shape.OUT_OVER.value, CROSSED_M, BUS_NOSE_M - LONGEST_NOSE_M
    end_m = out_m + OUT_RADIUS_M
    turn_m = end_m - OUT_RADIUS_M * QUARTER_TURN
    begin(traffic, car, Maneuver.IN_DRIVEWAY)
    # In a bend, a narrow lane has no room for a nose that swings out from anywhere but its line.
    touch_m = OUT_RADIUS_M * is_narrow(piece)
    spot = driveway.place_shape(network, shape, span, out_m, turn_m - lead_m, touch_m)
    take_shape(traffic, car, wide(span.lane), spot, turn_m - crossed_m, end_m)
    journey.span, journey.from_x, journey.from_y, journey.from_way = row, door.x, door.y, door.way


@rule
def entry_m(lane: Lane) -> float:
    """Along a lane that leads in from a gateway, where its cars appear."""
    return -OUTSIDE_M - (0.0 if lane.is_one_way else TILE_M)


@rule
def put_at_gateway(traffic: Traffic, car: int, door: Door, row: int) -> None:
    take_gateway(traffic, car, door, row)
    put_at_its_place(traffic, car)


@rule
def take_gateway(traffic: Traffic, car: int, door: Door, row: int) -> None:
    network, lane = traffic.network, traffic.network.lanes[row]
    along_m = entry_m(lane)
    begin(traffic, car, Maneuver.DEPART)
    spot = driveway.place_edge(
        network, wide(lane.offset_m), door.way ^ 2, door, along_m + OUTSIDE_M
    )
    take_shape(traffic, car, row, spot, along_m, 0.0)
    traffic.journeys[car].cross_lane = traffic.journeys[car].from_way = NOBODY


@rule
def take_shape(
    traffic: Traffic, car: int, lane: int, spot: RoutePiece, along_m: float, end_m: float
) -> None:
    place = traffic.places[car]
    take_place(traffic, car, Fit(0.0, lane, NOBODY, along_m, 0.0, 0.0))
    move_to_spot(place, spot)
    traffic.bodies[car].in_driveway = True
    traffic.maneuvers[car].end_m = place.odometer_m + end_m
    traffic.journeys[car].passed_m = place.odometer_m + end_m + 1.0


@rule
def put_at_its_place(traffic: Traffic, car: int) -> None:
    place = traffic.places[car]
    piece = traffic.network.pieces[place.piece]
    put_body(traffic, car, pose_on(piece, place.along_m - place.piece_m, 0.0))
    traffic.bodies[car].curvature = piece.curvature


@rule
def has_room(traffic: Traffic, car: int) -> bool:
    """It leaves a spare gap, so that no loop of streets can fill up."""
    row, own_m = int(traffic.routes[car].lanes[0]), queue_length_m(traffic, car)
    occupancy, room_m = traffic.occupancy[row], storage_m(traffic.network.lanes[row])
    load_m, most_m = taken_m(traffic, row), CROWDED * room_m
    if occupancy.joiner == car:
        load_m, most_m = wide(occupancy.load_m), room_m - SPARE_GAPS * own_m
    return load_m == 0 or load_m + own_m <= most_m


@rule
def gap_outside(traffic: Traffic, car: int) -> Gap:
    row = int(traffic.routes[car].lanes[0])
    leader = wide(traffic.occupancy[row].last)
    while leader != NOBODY and traffic.places[leader].along_m < traffic.places[car].along_m:
        leader = wide(traffic.places[leader].ahead)
    return gap_behind(traffic, row, leader, tail_along_m(traffic, car), nose_along_m(traffic, car))


@rule
def reserved_by(traffic: Traffic, car: int) -> int:
    row, to_m = traffic.routes[car].lanes[0], nose_along_m(traffic, car) + to_go_m(traffic, car)
    return marked_by(traffic, car, RESERVATIONS, row, tail_along_m(traffic, car), to_m)


@rule
def plan(traffic: Traffic, car: int) -> bool:
    """Whether it could come out now."""
    has_gap = fits(traffic, car, gap_outside(traffic, car), to_go_m(traffic, car))
    return has_gap and reserved_by(traffic, car) == NOBODY and driveway.may_cross(traffic, car)


@rule
def hindrance(traffic: Traffic, car: int) -> int:
    """The car that it waits for, of those in its lane or else bound for it."""
    gap, owner = gap_outside(traffic, car), reserved_by(traffic, car)
    if owner != NOBODY:
        return owner
    is_short = gap.ahead_m < to_go_m(traffic, car) + traffic.drivers[car].min_gap_m
    other = gap.leader if is_short or gap.follower == NOBODY else gap.follower
    return wide(traffic.occupancy[traffic.routes[car].lanes[0]].comer) if other == NOBODY else other


@rule
def obstacle(traffic: Traffic, car: int) -> int:
    place, row = traffic.places[car], int(traffic.routes[car].lanes[0])
    end_m = traffic.maneuvers[car].end_m - place.odometer_m
    if marked_by(traffic, car, HAZARDS, row, place.along_m, end_m + TILE_M / 2) == NOBODY:
        return NOBODY
    return driveway.obstacle_on(traffic, car, spot_of(place), place.along_m + 0.5, end_m + 1.0)


@rule
def wait_for_gap(traffic: Traffic, car: int) -> None:
    network, maneuver, journey = traffic.network, traffic.maneuvers[car], traffic.journeys[car]
    if traffic.intents[car].halts:
        return
    other = obstacle(traffic, car)
    door = Door(wide(journey.from_x), wide(journey.from_y), wide(journey.from_way))
    if other != NOBODY:
        wait_for(traffic, car, Reason.OBSTACLE, other)
    is_open, crosses = other == NOBODY and has_room(traffic, car), journey.cross_lane != NOBODY
    if is_open and plan(traffic, car):
        set_off(traffic, car)
        mark_lane(traffic, traffic.routes[car].lanes[0]).reordered = True
        mark_lane(traffic, traffic.routes[car].lanes[0]).load_m += queue_length_m(traffic, car)
        driveway.reserve_crossing(traffic, car)
    elif (
        crosses and maneuver.elapsed_s > CROSSING_S and journey.span != easiest_span(network, door)
    ):
        put_in_driveway(traffic, car, door, easiest_span(network, door))
        maneuver.elapsed_s = CROSSING_S
    else:
        maneuver.insists = other == NOBODY and maneuver.elapsed_s > ASKING_S
        maneuver.pause_s = 0.0 if is_open else DECISION_S
        if maneuver.insists:
            wait_for(traffic, car, Reason.LEADER, hindrance(traffic, car))


@rule
def set_off(traffic: Traffic, car: int) -> None:
    begin(traffic, car, Maneuver.DEPART)


@rule
def reserve(traffic: Traffic, car: int) -> None:
    maneuver, row = traffic.maneuvers[car], int(traffic.routes[car].lanes[0])
    if maneuver.kind == Maneuver.DEPART:
        driveway.reserve_crossing(traffic, car)
    elif maneuver.insists:
        occupancy = mark_lane(traffic, row)
        first = occupancy.joiner
        if first == NOBODY or traffic.maneuvers[first].elapsed_s < maneuver.elapsed_s:
            occupancy.joiner = car
        if maneuver.pause_s == 0:  # there is room
            tail_m, nose_m = tail_along_m(traffic, car), nose_along_m(traffic, car)
            mark_stretch(traffic, car, Notice.LET_IN, row, tail_m, nose_m)


@rule
def worst_bend(network: Network, lane: Lane, braking_mps2: float) -> tuple[float, float]:
    """The one that slows a car most at the start of a lane, or else its end: where, and to what."""
    worst_m, worst_mps, row = wide(lane.length_m), 0.0, wide(lane.first_piece)
    while row != NOBODY and network.pieces[row].start_m < BENDS_M:
        piece = network.pieces[row]
        squared = BEND_MPS2 / max(abs(wide(piece.curvature)), 1e-9)
        if squared + braking_mps2 * piece.start_m < worst_mps**2 + braking_mps2 * worst_m:
            worst_m, worst_mps = wide(piece.start_m), math.sqrt(squared)
        row = NOBODY if piece.is_last else row + 1
    return worst_m, worst_mps


@rule
def pace(traffic: Traffic, car: int) -> float:
    """Its shape runs straight on, so it does not see the bends of its lane."""
    place, lane = traffic.places[car], lane_of(traffic.network, traffic.routes[car], 0)
    end_m = traffic.maneuvers[car].end_m - place.odometer_m
    driver, bend_m, bend_mps = traffic.drivers[car], end_m, 0.0
    if end_m <= 0:
        bend_m, bend_mps = worst_bend(traffic.network, lane, driver.braking_mps2)
    speed = traffic.bodies[car].speed
    pedal = arrive(driver, speed, bend_m - place.along_m, max(bend_mps, BEND_MPS))
    ease(traffic, car, pedal, Reason.NOTHING, NOBODY)
    return FAR


@rule
def advance(traffic: Traffic, car: int) -> None:
    """Take the lane's own pieces, once it is on their line."""
    network, place, route = traffic.network, traffic.places[car], traffic.routes[car]
    if progress_m(place) >= traffic.maneuvers[car].end_m - 0.3:
        first = first_spot(network, route, 0, 0.0)
        move_to_spot(place, spot_at(network, route, first, place.along_m))
        begin(traffic, car, Maneuver.MERGE)

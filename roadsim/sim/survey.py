"""Listing every car in its cell and its lane, and marking all that it holds.

Marks are made anew from their owners, so a car that is blown up or removed leaves none behind.
The usual ones come out the same in any order, so threads share them. The others follow by row.
"""

from __future__ import annotations

from typing import Final

from roadsim.compiled.jit import hot_rule, kernel, rule
from roadsim.compiled.phases import phase
from roadsim.compiled.records import NOBODY
from roadsim.compiled.threads import Crew, share
from roadsim.network.network import SIDES, cell_of, lanes_of, neighbor, street_of, tile_of
from roadsim.sim.junctions.gateways import keep_gateway_clear, needs_gateway
from roadsim.sim.junctions.merging import mark_merging, merges
from roadsim.sim.junctions.reservations import clear_corridor, hold, note_trespass
from roadsim.sim.maneuvers import change_lane, driveway, siren_pass, turn_in
from roadsim.sim.maneuvers.dispatch import reserve
from roadsim.sim.physics.boxes import box_of, tiles_near
from roadsim.sim.physics.steering import aim_of, is_cramped
from roadsim.sim.state.car import forces_way, is_bus, is_off_line, queue_length_m, traits_of
from roadsim.sim.state.kinds import Notice, Reason
from roadsim.sim.state.marks import (
    list_in_cell,
    lock_lane,
    mark_area,
    mark_lane,
    unlock_lane,
    wipe_marks,
)
from roadsim.sim.state.patience import STANDING_S
from roadsim.sim.state.read_ahead import read_ahead, read_unusual_ahead
from roadsim.sim.state.route import lane_of, occupancy_of, street_m
from roadsim.sim.state.traffic import FAR, Traffic
from roadsim.sim.transit import swinging

HAZARD_M: Final = 0.5  # round a car that is astray,
HAZARD_S: Final = 0.3  # and as far as it moves in this time
ASKEW_M: Final = 0.1  # from its line, for a bus


@rule
def survey(traffic: Traffic, crew: Crew) -> None:
    cars = len(traffic.bodies)
    traffic.tally[0].is_shared = crew.job[0].most_threads > 1
    share(crew, wipe_marks, traffic, cars + 1)
    share(crew, mark_the_usual, traffic, cars)
    mark_the_unusual(traffic)
    if traffic.network.extent[0].has_neighbors:
        share(crew, line_up_abreast, traffic, cars)


def list_cells(traffic: Traffic) -> None:
    """Restore the lists that collisions need between two surveys."""
    wipe_marks(traffic, 0, len(traffic.bodies) + 1)
    _list_cells(traffic)


@kernel
def _list_cells(traffic: Traffic) -> None:
    for car in range(len(traffic.bodies)):
        list_in_cell(traffic, car)


@phase
def mark_the_usual(traffic: Traffic, start: int, stop: int) -> None:
    for car in range(start, stop):
        read_ahead(traffic, car)
        body, place, traits = traffic.bodies[car], traffic.places[car], traits_of(traffic, car)
        place.cell = cell_of(traffic.network, tile_of(body.x), tile_of(body.y))
        place.astray, place.ahead, place.behind = True, NOBODY, NOBODY
        place.abreast[0] = place.abreast[1] = NOBODY
        list_in_cell(traffic, car)
        if traffic.network.extent[0].has_flyovers:
            traffic.agenda[car].stays_level = not traffic.network.by_flyover[place.cell]
        if traits.in_flow:
            survey_flow(traffic, car)
        elif traits.on_driveway:
            place.astray = traffic.damage[car].damaged or is_bus(traffic, car)  # which juts out
        traffic.agenda[car].is_unusual = (
            not traits.routine
            or place.astray
            or is_bus(traffic, car)
            or forces_way(traffic, car)
            or is_blocked(traffic, car)
            or merges(traffic, car)
            or (traffic.network.extent[0].has_neighbors and needs_gateway(traffic, car))
        )


@phase
def mark_the_unusual(traffic: Traffic) -> None:
    for car in range(len(traffic.agenda)):
        read_unusual_ahead(traffic, car)
        if not traffic.agenda[car].is_unusual:
            continue
        body, traits = traffic.bodies[car], traits_of(traffic, car)
        if traits.in_flow:
            mark_merging(traffic, car, 0)
            if needs_gateway(traffic, car):
                keep_gateway_clear(traffic, car)
            if is_blocked(traffic, car):
                mark_blocked(traffic, car)
            if traits.on_driveway:
                traffic.places[car].astray |= driveway.shares_crossing(traffic, car)
        if is_bus(traffic, car):
            swinging.mark_swath(traffic, car)
        if traffic.places[car].astray:
            margin_m = HAZARD_M + HAZARD_S * min(abs(body.speed), 20.0)
            tiles = tiles_near(box_of(body), margin_m + swinging.depth_m(traffic, car))
            mark_area(traffic, car, Notice.HAZARD, tiles)
        if traffic.intents[car].siren or (traits.in_flow and forces_way(traffic, car)):
            clear_corridor(traffic, car)
            siren_pass.ask_for_room(traffic, car)
        if not traits.routine:
            traffic.maneuvers[car].contested = False
            reserve(traffic, car)


@hot_rule
def survey_flow(traffic: Traffic, car: int) -> None:
    body, pedals, place = traffic.bodies[car], traffic.pedals[car], traffic.places[car]
    route = traffic.routes[car]
    note_trespass(traffic, car)
    slides = body.slip_mps != 0 or body.spin != 0
    passes = traits_of(traffic, car).passing
    place.astray = bool(passes or slides or route.trespasses or is_off_line(place))
    if is_bus(traffic, car):
        swinging.size_claims(traffic, car)
        place.astray |= is_askew(traffic, car)
    later_m = pedals.later_aim_m if pedals.switch_m < FAR else pedals.aim_m
    aim_m = aim_of(pedals, place, 0.0)
    place.inner_m = min(place.offset_m, aim_m, later_m) - body.width / 2
    place.outer_m = max(place.offset_m, aim_m, later_m) + body.width / 2
    if route.leaves and turn_in.has_left_lane(traffic, car):
        place.inner_m = place.outer_m = FAR
    take_turn_in_lane(traffic, car)
    if route.reserved > 0:
        hold(traffic, car, 0, False)


@rule
def is_askew(traffic: Traffic, bus: int) -> bool:
    """In a narrow lane, it then takes the room that a nose needs to swing into the next."""
    body, place = traffic.bodies[bus], traffic.places[bus]
    aside_m = abs(place.offset_m) + abs(place.skew) * body.nose_m
    return aside_m > ASKEW_M and is_cramped(body, traffic.network.pieces[place.piece])


@hot_rule
def is_blocked(traffic: Traffic, car: int) -> bool:
    wait = traffic.waits[car]
    is_held = wait.reason == Reason.OBSTACLE and wait.stopped_s > STANDING_S
    return is_held and not siren_pass.is_beside_queue(traffic, car)


@rule
def mark_blocked(traffic: Traffic, car: int) -> None:
    occupancy_of(traffic, traffic.routes[car], 0).blocker = car
    if traffic.waits[car].stopped_s > STANDING_S + change_lane.BLOCKED_S:  # it has asked in vain
        own = lane_of(traffic.network, traffic.routes[car], 0)
        for row in lanes_of(street_of(traffic.network, own)):
            mark_lane(traffic, row).blocker = car


@hot_rule
def take_turn_in_lane(traffic: Traffic, car: int) -> None:
    """Insert a car in its lane's order, from the rear. Rows are kept nearly in that order."""
    places, row = traffic.places, traffic.routes[car].lanes[0]
    lane = lock_lane(traffic, row)
    if traffic.routes[car].reserved == 0:  # or its room is beyond the junctions that it holds
        lane.load_m += queue_length_m(traffic, car)
    ahead, behind = lane.last, NOBODY
    while ahead != NOBODY and is_further(traffic, car, ahead):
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
    unlock_lane(traffic, row)


@hot_rule
def is_further(traffic: Traffic, car: int, other: int) -> bool:
    own_m, its_m = traffic.places[car].along_m, traffic.places[other].along_m
    return own_m > its_m or (own_m == its_m and car < other)


@phase
def line_up_abreast(traffic: Traffic, start: int, stop: int) -> None:
    for car in range(start, stop):
        if traffic.places[car].ahead == NOBODY and traits_of(traffic, car).in_flow:
            for side in SIDES:
                line_up_with_neighbor(traffic, car, side)


@rule
def line_up_with_neighbor(traffic: Traffic, car: int, side: int) -> None:
    """Tell the first car of a lane, and each behind it, of the nearest further on beside it."""
    places, row = traffic.places, neighbor(lane_of(traffic.network, traffic.routes[car], 0), side)
    if row == NOBODY:
        return
    other, ahead = traffic.occupancy[row].first, NOBODY
    tie_m = 1e-6 * (side == traffic.network.extent[0].side)  # one of two is always ahead
    while car != NOBODY:
        own_m = street_m(traffic, car) - tie_m
        while other != NOBODY and street_m(traffic, other) > own_m:
            ahead, other = other, places[other].behind
        places[car].abreast[int(side > 0)], car = ahead, places[car].behind

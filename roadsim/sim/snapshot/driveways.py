"""Finding the driveway or the gateway that a car is using, from its pose alone."""

from __future__ import annotations

import math
from typing import Final

from roadsim.city.easing.draft import FARTHEST_M
from roadsim.city.grid import TILE_M
from roadsim.compiled.jit import kernel, rule, wide
from roadsim.compiled.records import NOBODY, Table
from roadsim.network.driveways import (
    WAITING_M,
    Door,
    is_near_side,
    is_one_lane_off,
    may_turn_across,
    near_span,
)
from roadsim.network.network import Network, lanes_of, spans_in, street_of, tile_of
from roadsim.sim.maneuvers import depart, turn_in
from roadsim.sim.maneuvers.shunt import regain_line
from roadsim.sim.physics.motion import find_place
from roadsim.sim.routing.any_driveway import first_lane_in
from roadsim.sim.state.car import door_of, progress_m
from roadsim.sim.state.settling import MISFIT_M, Fit, settle, take_place
from roadsim.sim.state.traffic import FAR, Traffic

WORST_FIT_M: Final = 0.8
DOUBT_M: Final = 0.1
AT_START_M: Final = 0.01  # within which a car has yet to move


@kernel
def find_driveway(traffic: Traffic, car: int, comes_out: bool, gateway: Table) -> bool:
    """`gateway` is the x, y and way out of the one that it is on, or has NOBODY for a way.

    False if it has no driveway, nor a street beside it that it could shunt into.
    """
    body, best, least_m = traffic.bodies[car], (Door(0, 0, NOBODY), 0), WORST_FIT_M
    x, y, journey = tile_of(body.x), tile_of(body.y), traffic.journeys[car]
    goal = door_of(journey)
    if gateway[2] != NOBODY:
        door = Door(wide(gateway[0]), wide(gateway[1]), wide(gateway[2]))
        for row in lanes_at(traffic.network, door, comes_out):
            misfit_m = try_gateway(traffic, car, comes_out, door, row)
            if misfit_m < least_m:
                best, least_m = (door, row), misfit_m
        if least_m < WORST_FIT_M:
            return try_gateway(traffic, car, comes_out, best[0], best[1]) < FAR
    for index in range(5 * 5 * 4):
        door = Door(x - 2 + index // 20, y - 2 + index // 4 % 5, index % 4)
        if near_span(traffic.network, door) != NOBODY:
            for row in spans_in(traffic.network, door.x, door.y):
                misfit_m = try_driveway(traffic, car, comes_out, door, row)
                # Before the turn, several fit. It has seen no lane clear but on its own way in.
                crosses = journey.cross_lane != NOBODY
                misfit_m += DOUBT_M * (1 + crosses) * (door != goal and not comes_out)
                if misfit_m < least_m:
                    best, least_m = (door, row), misfit_m
    if least_m < WORST_FIT_M:
        return try_driveway(traffic, car, comes_out, best[0], best[1]) < FAR
    journey.door_x, journey.door_y, journey.door_way = goal
    journey.turn_m, journey.passed_m = FAR, -FAR
    fit, body.in_driveway = settle(traffic, car), True  # until it is on its line
    regain_line(traffic, car)
    return (
        fit.misfit_m - MISFIT_M * abs(fit.skew) < WAITING_M + FARTHEST_M
    )  # by which its line may have moved


@rule
def try_driveway(traffic: Traffic, car: int, comes_out: bool, door: Door, row: int) -> float:
    """Put a car's place on the way to or from this span. Returns how badly its body fits there."""
    place, journey, span = traffic.places[car], traffic.journeys[car], traffic.network.spans[row]
    network = traffic.network
    if not (is_near_side(network, span, door) or is_one_lane_off(network, span, door)):
        return FAR
    if comes_out:
        is_along = span.way == network.spans[near_span(network, door)].way
        if not (is_along or may_turn_across(network, row)):
            return FAR
        depart.take_driveway(traffic, car, door, row)
    else:
        journey.door_x, journey.door_y, journey.door_way = door
        journey.span, journey.turn_m = row, turn_in.turn_at_m(span)
        take_place(traffic, car, Fit(0.0, wide(span.lane), NOBODY, journey.turn_m, 0.0, 0.0))
        turn_in.take_driveway(traffic, car)
    start_m = place.along_m
    misfit_m = fit_body(traffic, car)
    if comes_out and (place.along_m > start_m + AT_START_M or traffic.bodies[car].speed > 0):
        depart.set_off(traffic, car)
    return misfit_m + max(start_m - place.along_m, 0.0)


@rule
def lanes_at(network: Network, gateway: Door, comes_out: bool) -> range:
    """The lanes that lead in there, or the spans of those that lead out."""
    if not comes_out:
        return spans_in(network, gateway.x, gateway.y)
    first = first_lane_in(network, gateway)
    return range(0, 0) if first == NOBODY else lanes_of(street_of(network, network.lanes[first]))


@rule
def try_gateway(traffic: Traffic, car: int, comes_out: bool, door: Door, row: int) -> float:
    network, journey = traffic.network, traffic.journeys[car]
    if comes_out:
        depart.take_gateway(traffic, car, door, row)
    else:
        span = network.spans[row]
        if span.piece != NOBODY:  # no lane leads out here
            return FAR
        journey.door_x, journey.door_y, journey.door_way = door
        take_place(traffic, car, Fit(0.0, wide(span.lane), NOBODY, span.from_m, 0.0, 0.0))
        turn_in.take_gateway(traffic, car)
    return fit_body(traffic, car)


@rule
def fit_body(traffic: Traffic, car: int) -> float:
    place = traffic.places[car]
    find_place(traffic, car)
    beyond_m = max(progress_m(place) - traffic.maneuvers[car].end_m - TILE_M / 4, 0.0)
    return abs(place.offset_m) + MISFIT_M * abs(math.asin(min(abs(place.skew), 1.0))) + beyond_m

"""A van stops in its lane for a while, where there is room for others to go round it."""

from __future__ import annotations

from typing import Final

from roadsim.compiled.jit import rule
from roadsim.compiled.records import NOBODY
from roadsim.network.network import Lane, Network, is_for_cars, neighbor
from roadsim.network.pieces import is_narrow, piece_at
from roadsim.sim.clock import DECISION_S
from roadsim.sim.driving.following import arrive, stopping_m
from roadsim.sim.maneuvers import passing
from roadsim.sim.maneuvers.cruise import last_pass_m
from roadsim.sim.state.car import begin, ease, nose_along_m, roll_between, steer_for
from roadsim.sim.state.kinds import Maneuver, Reason
from roadsim.sim.state.marks import HAZARDS, marked_by
from roadsim.sim.state.route import lane_of, occupancy_of
from roadsim.sim.state.traffic import FAR, Traffic

DELIVERY_OFFSET_M: Final = 0.35
DELIVERY_S: Final = (14.0, 24.0)
BETWEEN_DELIVERIES_S: Final = (25.0, 70.0)
ROOM_BEHIND_M: Final = 19.0  # of straight, from its nose
ROOM_AHEAD_M: Final = 18.0


@rule
def plan(traffic: Traffic, car: int) -> float:
    """Where its nose would stop, or FAR."""
    speed, place = traffic.bodies[car].speed, traffic.places[car]
    if passing.straight_end_m(traffic, car) == -FAR:
        return FAR
    stop_m = nose_along_m(traffic, car) + stopping_m(traffic.drivers[car], speed) + 3
    open_from_m = traffic.network.pieces[
        piece_at(traffic.network, place.piece, min(stop_m - ROOM_BEHIND_M, place.along_m))
    ].start_m
    stop_m = max(stop_m, open_from_m + ROOM_BEHIND_M)
    fits = speed > 2 and stop_m + ROOM_AHEAD_M < min(
        passing.straight_end_m(traffic, car), last_pass_m(traffic, car)
    )
    fits &= may_stop_in(traffic.network, lane_of(traffic.network, traffic.routes[car], 0))
    fits &= not is_narrow(traffic.network.pieces[place.piece])
    free = fits and not hears_siren(traffic, car) and passing.is_unreserved(traffic, car, stop_m)
    lane, beyond_m = traffic.routes[car].lanes[0], stop_m + ROOM_AHEAD_M / 2
    free = free and marked_by(traffic, car, HAZARDS, lane, stop_m - 6, beyond_m) == NOBODY
    return stop_m if free else FAR


@rule
def may_stop_in(network: Network, lane: Lane) -> bool:
    """Not where others would have to go round it by a lane that is not theirs."""
    other = neighbor(lane, -network.extent[0].side)
    is_open = other == NOBODY or (is_for_cars(network.lanes[other]) and not lane.is_marked)
    return is_open and is_for_cars(lane) and neighbor(lane, network.extent[0].side) == NOBODY


@rule
def hears_siren(traffic: Traffic, car: int) -> bool:
    return occupancy_of(traffic, traffic.routes[car], 0).siren != NOBODY


@rule
def start(traffic: Traffic, car: int, stop_m: float) -> None:
    maneuver, driver = traffic.maneuvers[car], traffic.drivers[car]
    begin(traffic, car, Maneuver.DELIVER)
    steer_for(traffic, car, DELIVERY_OFFSET_M, FAR, 0.0)
    maneuver.end_m = traffic.places[car].odometer_m + stop_m
    maneuver.pause_s = roll_between(driver, DELIVERY_S)
    maneuver.errand_s = roll_between(driver, BETWEEN_DELIVERIES_S)


@rule
def pace(traffic: Traffic, car: int) -> float:
    stop_m = traffic.maneuvers[car].end_m - traffic.places[car].odometer_m
    left_m = stop_m - nose_along_m(traffic, car)
    pedal = arrive(traffic.drivers[car], traffic.bodies[car].speed, left_m, 0.0)
    ease(traffic, car, pedal, Reason.NOTHING, NOBODY)
    return stop_m


@rule
def advance(traffic: Traffic, car: int) -> None:
    maneuver = traffic.maneuvers[car]
    if traffic.bodies[car].speed == 0:
        maneuver.pause_s -= DECISION_S
    if maneuver.pause_s <= 0 or hears_siren(traffic, car) or traffic.intents[car].parks:
        begin(traffic, car, Maneuver.CRUISE)

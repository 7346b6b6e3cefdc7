"""A siren's way past a queue: down the center line, while both lanes make room.

A getaway car forces the same way.
"""

from __future__ import annotations

from typing import Final

from roadsim.compiled.jit import hot_rule, rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.pieces import is_narrow
from roadsim.sim.driving.following import free_road, stopping_m
from roadsim.sim.driving.lookout import Aim, Sees, look_along
from roadsim.sim.maneuvers import passing
from roadsim.sim.maneuvers.cruise import last_pass_m
from roadsim.sim.maneuvers.passing import NO_PASS, Pass
from roadsim.sim.state.car import desired_mps, ease, forces_way, id_of, nose_along_m, tail_along_m
from roadsim.sim.state.kinds import Maneuver, Notice, Reason
from roadsim.sim.state.marks import ask_to_move_up, mark_stretch
from roadsim.sim.state.traffic import FAR, Traffic

NEAR_M: Final = 45.0
WORTH_IT_MPS: Final = 5.0
THREADING_MPS: Final = 14.0
HEARD_M: Final = 70.0  # ahead of it
STRAIGHTENING_M: Final = 15.0  # that cars need to regain their lines before a turn


@hot_rule
def is_beside_queue(traffic: Traffic, car: int) -> bool:
    return traffic.maneuvers[car].kind == Maneuver.SIREN_PASS


@rule
def has_center_line(traffic: Traffic, car: int) -> bool:
    """Three lanes leave no room between any two."""
    return not is_narrow(traffic.network.pieces[traffic.places[car].piece])


@rule
def ask_for_room(traffic: Traffic, car: int) -> None:
    """Those who hear a siren move up and keep to their curbs, which opens the center line to it."""
    place, end_m = traffic.places[car], passing.straight_end_m(traffic, car) - STRAIGHTENING_M
    is_cruising = traffic.maneuvers[car].kind == Maneuver.CRUISE
    if is_cruising and place.along_m < end_m and has_center_line(traffic, car):
        end_m, lane = min(end_m, place.along_m + NEAR_M), traffic.routes[car].lanes[0]
        mark_stretch(traffic, car, Notice.KEEP_TO_CURB, lane, place.along_m, end_m)
        passing.reserve_beside(traffic, car, Notice.KEEP_TO_CURB, end_m)
    if traffic.maneuvers[car].kind != Maneuver.SIREN_PASS:  # which wants its room further on
        ask_to_move_up(traffic, car, wide(traffic.routes[car].lanes[0]), place.along_m)


@rule
def plan(traffic: Traffic, car: int) -> Pass:
    place, wait, leader = traffic.places[car], traffic.waits[car], traffic.waits[car].leader
    its_mps = traffic.bodies[leader].speed
    is_worth_it = its_mps + WORTH_IT_MPS <= desired_mps(traffic, car)
    if (
        wait.gap_m > NEAR_M
        or leader != place.ahead
        or not (is_worth_it and has_center_line(traffic, car))
    ):
        return NO_PASS
    end_m = min(passing.straight_end_m(traffic, car), last_pass_m(traffic, car))
    planned = passing.pass_ending_at(traffic, car, min(end_m, first_not_to_pass_m(traffic, car)))
    stops_m = max(stops_at_m(traffic, leader) + 2, stops_at_m(traffic, car))
    if stops_m > planned.landing_m or not passing.is_unreserved(traffic, car, planned.end_m):
        return NO_PASS
    if meets_driveway_car(traffic, car, min(planned.end_m, place.along_m + HEARD_M)):
        return NO_PASS
    to_m = place.along_m + wait.gap_m + 12
    aim = Aim(passing.across_m(traffic, car) / 2, FAR, 0.0, False)
    return planned if look_along(traffic, car, aim, to_m, Sees.EVERYTHING)[0] == FAR else NO_PASS


@rule
def meets_driveway_car(traffic: Traffic, car: int, end_m: float) -> bool:
    """Whether one is turning into or out of the other lane, and so cannot keep to its curb."""
    row, from_m, to_m = passing.stretch_across(traffic, car, end_m)
    other = wide(traffic.occupancy[row].last)
    while other != NOBODY and tail_along_m(traffic, other) < to_m:
        if traffic.bodies[other].in_driveway and nose_along_m(traffic, other) > from_m:
            return True
        other = wide(traffic.places[other].ahead)
    return traffic.occupancy[row].reordered


@rule
def stops_at_m(traffic: Traffic, car: int) -> float:
    """Where a car's nose would be after a gentle stop."""
    return nose_along_m(traffic, car) + stopping_m(traffic.drivers[car], traffic.bodies[car].speed)


@rule
def first_not_to_pass_m(traffic: Traffic, car: int) -> float:
    """The tail of the first car ahead that it chases, or that will not make way."""
    other = traffic.places[car].ahead
    while other != NOBODY:
        yields = not (forces_way(traffic, other) or traffic.bodies[other].in_driveway)
        if not yields or id_of(traffic, other) == traffic.intents[car].quarry_id:
            return tail_along_m(traffic, other)
        other = traffic.places[other].ahead
    return FAR


@rule
def start(traffic: Traffic, car: int, planned: Pass) -> None:
    passing.start(traffic, car, Maneuver.SIREN_PASS, passing.across_m(traffic, car) / 2, planned)


@rule
def pace(traffic: Traffic, car: int) -> float:
    pedal = free_road(traffic.drivers[car], traffic.bodies[car].speed, THREADING_MPS)
    ease(traffic, car, pedal, Reason.NOTHING, NOBODY)
    return passing.stop_beside_landing(traffic, car)


@rule
def reserve(traffic: Traffic, car: int) -> None:
    maneuver, place = traffic.maneuvers[car], traffic.places[car]
    lane, heard_m = traffic.routes[car].lanes[0], place.along_m + HEARD_M
    landing_m, end_m = maneuver.landing_m - place.odometer_m, maneuver.end_m - place.odometer_m
    from_m = tail_along_m(traffic, car) - 4
    mark_stretch(traffic, car, Notice.KEEP_OUT, lane, landing_m, end_m)
    ask_to_move_up(traffic, car, wide(lane), landing_m)
    mark_stretch(traffic, car, Notice.PULL_OVER, lane, from_m, min(heard_m, landing_m - 5))
    passing.reserve_beside(traffic, car, Notice.PULL_ASIDE, min(heard_m, end_m))


@rule
def advance(traffic: Traffic, car: int) -> None:
    """Aim for the first landing that it can still reach, once it has a reason to stop sooner."""
    maneuver, place, intent = traffic.maneuvers[car], traffic.places[car], traffic.intents[car]
    goes_on = forces_way(traffic, car) and not intent.turns_round
    wanted_m = last_pass_m(traffic, car) if goes_on else -FAR
    end_m = max(wanted_m, stops_at_m(traffic, car) + passing.MERGE_RUN_M + 8)
    if place.odometer_m + end_m < maneuver.end_m - 6:
        planned = passing.pass_ending_at(traffic, car, place.odometer_m + end_m)
        maneuver.landing_m, maneuver.end_m = planned
    passing.pull_in_if_clear(traffic, car, Sees.EVERYTHING)

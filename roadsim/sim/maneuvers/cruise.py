"""Following a lane, and coming to a stop in it where the driver has something else in mind."""

from __future__ import annotations

from typing import Final

from roadsim.compiled.jit import hot_rule, rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.network import street_of
from roadsim.sim.clock import DECISION_S
from roadsim.sim.driving.following import arrive, free_road
from roadsim.sim.driving.notices import FIRM_BRAKING
from roadsim.sim.state.car import ease, id_of, is_bus, nose_along_m, progress_m, roll, traits_of
from roadsim.sim.state.kinds import Reason
from roadsim.sim.state.route import find_tile, lane_of, street_m
from roadsim.sim.state.traffic import FAR, Traffic

FEELING_ITS_WAY_MPS: Final = 2.5  # through a junction that it is in by mishap
INTO_GOAL_M: Final = 0.5  # where its axle stops, if it cannot simply pull over
BEHIND_QUARRY_M: Final = 14.0
MOOD_S: Final = 6.0  # how long the nerve of a driver who takes risks lasts, on average
NERVE_RARITY: Final = 4
RISKY_CORNERING_MPS2: Final = 5.0
WILDEST_CORNERING_MPS2: Final = 20.0


@hot_rule
def pace(traffic: Traffic, car: int) -> float:
    driver, intent, speed = traffic.drivers[car], traffic.intents[car], traffic.bodies[car].speed
    traffic.pedals[car].aim_m = 0.0
    if traffic.routes[car].trespasses and not driver.takes_risks:
        ease(traffic, car, free_road(driver, speed, FEELING_ITS_WAY_MPS), Reason.NOTHING, NOBODY)
    if intent.halts or is_about_to_turn(traffic, car) or (intent.parks and is_penned(traffic, car)):
        ease(traffic, car, -driver.braking_mps2, Reason.NOTHING, NOBODY)
        return nose_along_m(traffic, car) + speed * speed / driver.braking_mps2
    if intent.quarry_id:
        stay_behind_quarry(traffic, car)
    if not intent.has_goal:
        return FAR
    stop_m = goal_m(traffic, car) + INTO_GOAL_M
    pedal = arrive(driver, speed, stop_m - traffic.places[car].along_m, 0.0)
    ease(traffic, car, max(pedal, -FIRM_BRAKING * driver.braking_mps2), Reason.NOTHING, NOBODY)
    return max(stop_m, traffic.places[car].along_m + speed) + traffic.bodies[car].nose_m


@rule
def is_penned(traffic: Traffic, car: int) -> bool:
    """Whether a car that wants to stop could go round and round with nowhere to do so."""
    lane = lane_of(traffic.network, traffic.routes[car], 0)
    has_no_door = traffic.routes[car].on_trip and traffic.intents[car].leaving
    comes_to_an_end = street_of(traffic.network, lane).is_trap and lane.junction != NOBODY
    return lane.is_ring if comes_to_an_end else has_no_door


@rule
def stay_behind_quarry(traffic: Traffic, car: int) -> None:
    """Even in the next lane, since it could not turn back."""
    driver = traffic.drivers[car]
    for side in range(2):
        other = wide(traffic.places[car].abreast[side])
        while other != NOBODY and id_of(traffic, other) != traffic.intents[car].quarry_id:
            other = traffic.places[other].ahead
        if other != NOBODY:
            left_m = street_m(traffic, other) - street_m(traffic, car) - BEHIND_QUARRY_M
            pedal = arrive(driver, traffic.bodies[car].speed, left_m, traffic.bodies[other].speed)
            ease(traffic, car, max(pedal, -driver.braking_mps2), Reason.LEADER, other)


@hot_rule
def is_about_to_turn(traffic: Traffic, car: int) -> bool:
    return wants_to_turn(traffic, car) and traffic.routes[car].reserved == 0


@hot_rule
def wants_to_turn(traffic: Traffic, car: int) -> bool:
    intent = traffic.intents[car]
    is_due = intent.turns_round and progress_m(traffic.places[car]) >= intent.turn_from_m
    return is_due and may_turn_round(traffic, car)


@rule
def may_turn_round(traffic: Traffic, car: int) -> bool:
    lane = lane_of(traffic.network, traffic.routes[car], 0)
    return not (lane.is_one_way or traffic.network.pieces[traffic.places[car].piece].is_one_way)


@rule
def goal_m(traffic: Traffic, car: int) -> float:
    """Where the route enters the tile that the car is to park on, or FAR."""
    intent, place = traffic.intents[car], traffic.places[car]
    if not intent.has_goal:
        return FAR
    from_m = place.along_m
    if intent.park_from_m > 0:
        from_m = max(from_m, intent.park_from_m - place.odometer_m)
    return find_tile(traffic.network, traffic.routes[car], intent.goal_x, intent.goal_y, from_m)[1]


@rule
def to_go_m(traffic: Traffic, car: int) -> float:
    return traffic.maneuvers[car].end_m - progress_m(traffic.places[car])


@rule
def turn_in_m(traffic: Traffic, car: int) -> float:
    """Or, for a bus, where its nose is to stop."""
    if is_bus(traffic, car) and traffic.runs[car].call_m < FAR:
        return traffic.runs[car].call_m + traffic.bodies[car].nose_m
    return traffic.journeys[car].turn_m if traffic.routes[car].on_trip else FAR


@rule
def is_worth_passing(traffic: Traffic, car: int, other: int) -> bool:
    """Whether the other stands in its lane. A bus waits for one that will soon drive on."""
    traits = traits_of(traffic, other)
    return traits.fixture and not (traits.in_flow and is_bus(traffic, car))


@rule
def last_pass_m(traffic: Traffic, car: int) -> float:
    """Where the car has to be back in line, to park or to turn in."""
    return min(goal_m(traffic, car), turn_in_m(traffic, car))


@rule
def change_mood(traffic: Traffic, car: int) -> None:
    """Now and then, a driver who takes risks expects more grip than there is."""
    driver = traffic.drivers[car]
    if roll(driver) < DECISION_S / MOOD_S and traffic.routes[car].reserved == 0:
        nerve = roll(driver) ** NERVE_RARITY
        driver.cornering_mps2 = RISKY_CORNERING_MPS2 + nerve * WILDEST_CORNERING_MPS2

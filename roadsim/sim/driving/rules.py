"""The highway code: what a driver in the flow of a lane minds, at every decision."""

from __future__ import annotations

import math
from typing import Final

from roadsim.compiled.jit import hot_rule, rule
from roadsim.compiled.records import NOBODY
from roadsim.network.network import STOP_LINE_M
from roadsim.sim.clock import DECISION_S
from roadsim.sim.driving.following import arrive, stopping_m
from roadsim.sim.driving.leaders import follow_leaders, mind
from roadsim.sim.driving.lookout import Sees, aim_ahead, ghost_from, sweep
from roadsim.sim.driving.notices import FIRM_BRAKING, heed_notices
from roadsim.sim.driving.oncoming import cornering_on_mps2, pass_behind
from roadsim.sim.state.car import ease, nose_along_m, traits_of
from roadsim.sim.state.kinds import Reason
from roadsim.sim.state.route import connector_of, lane_of, next_gate, next_spot, spot_end_m, spot_of
from roadsim.sim.state.traffic import FAR, LEGS, Traffic

SIGHT_S: Final = 1.5  # beyond the stopping distance
LEAST_SIGHT_M: Final = 12.0  # beyond its usual gap
ASKING_M: Final = 3.0  # before it would have to brake for a junction
ABOVE_TURN_MPS: Final = 1.0  # a car that has to slow for its turn anyway asks at this speed
COMING_S: Final = 4.0  # from a junction, when those who must give way to it begin to
COMING_M: Final = 12.0
COMING_ROUND_M: Final = 24.0  # the same on a ring
BEND_LEAD_M: Final = 0.3  # it has slowed this far before a bend
OFF_LINE_CORNERING: Final = 0.6  # the share that it trusts while it is off its line


@hot_rule
def follow_route(traffic: Traffic, car: int, horizon_m: float) -> None:
    """`horizon_m` is how far its nose will go in its present maneuver."""
    driver, speed = traffic.drivers[car], max(traffic.bodies[car].forward_mps, 0.0)
    sight_m = nose_along_m(traffic, car) + stopping_m(driver, speed)
    sight_m += (SIGHT_S + driver.headway_s) * speed + driver.min_gap_m + LEAST_SIGHT_M
    gate, line_m = next_gate(traffic.network, traffic.routes[car])
    reach_m = min(sight_m, line_m, horizon_m + 0.3)

    slow_for_bends(traffic, car, reach_m)
    stop_m, hazard_from_m, hazard_to_m = heed_notices(traffic, car, gate, min(sight_m, line_m + 1))
    is_next = min(stop_m, horizon_m) > line_m + 1
    traits = traits_of(traffic, car)
    turns_in = traits.goes_in and traits.on_driveway and traffic.maneuvers[car].landing_m < FAR
    if not (turns_in or traits.by_sight):
        is_next &= follow_leaders(traffic, car, gate, sight_m)
    if traffic.places[car].astray:
        is_next &= avoid_obstacles(traffic, car, -FAR, reach_m)
    elif hazard_from_m < reach_m:
        is_next &= avoid_obstacles(traffic, car, hazard_from_m, min(reach_m, hazard_to_m + 6))
    if traffic.routes[car].passes_behind:
        pass_behind(traffic, car)
    stop_at_gate(traffic, car, gate, line_m, is_next)


@hot_rule
def slow_for_bends(traffic: Traffic, car: int, reach_m: float) -> None:
    """And for lower limits."""
    network, driver, place = traffic.network, traffic.drivers[car], traffic.places[car]
    route, speed, spot = traffic.routes[car], traffic.bodies[car].forward_mps, spot_of(place)
    trust = OFF_LINE_CORNERING if place.astray and not driver.takes_risks else 1.0
    cornering_mps2 = trust * driver.cornering_mps2
    own_limit_mps = lane_of(network, route, 0).limit_mps
    # It need not mind what it could still slow for after this decision, at its present pedal.
    next_mps = max(speed + traffic.pedals[car].pedal_mps2 * DECISION_S, 0.0)
    from_m = place.along_m + BEND_LEAD_M + (speed + next_mps) * (DECISION_S / 2)
    reach_m = min(reach_m - 0.01, from_m + next_mps * next_mps / (2 * driver.braking_mps2))
    while True:
        curvature = abs(network.pieces[spot.piece].curvature)
        limit_mps = lane_of(network, route, spot.leg).limit_mps
        squared = next_mps * next_mps - 2 * driver.braking_mps2 * max(spot.piece_m - from_m, 0.0)
        if limit_mps < own_limit_mps or curvature * squared > cornering_mps2:
            there_mps2 = cornering_mps2
            if network.pieces[spot.piece].lane == NOBODY:
                there_mps2 = trust * cornering_on_mps2(
                    traffic, car, connector_of(network, route, spot.leg)
                )
            there_mps = math.sqrt(there_mps2 / max(curvature, 1e-9))
            if limit_mps < own_limit_mps:
                there_mps = min(there_mps, driver.speed_factor * limit_mps)
            pedal = arrive(driver, speed, spot.piece_m - place.along_m - BEND_LEAD_M, there_mps)
            pedal = max(pedal, -FIRM_BRAKING * driver.braking_mps2)
            ease(traffic, car, pedal, Reason.NOTHING, NOBODY)
        if spot_end_m(network, spot) >= reach_m or spot.leg == LEGS - 1:
            return
        spot = next_spot(network, route, spot)


@rule
def avoid_obstacles(traffic: Traffic, car: int, from_m: float, to_m: float) -> bool:
    """Sweep the way that the car's nose has to go. Returns whether that is clear."""
    body, place = traffic.bodies[car], traffic.places[car]
    # An overtaker has the oncoming lane to itself, and knows of its own from the lane's order.
    traits = traits_of(traffic, car)
    looks_all_round = place.astray and (traits.by_sight or not traits.passing)
    sees = Sees.EVERYTHING if looks_all_round else Sees.STRAYS
    aim = aim_ahead(traffic, car)
    ghost = ghost_from(traffic, car, traffic.routes[car], from_m - body.nose_m - 1)
    free_m, other = sweep(traffic, car, traffic.routes[car], ghost, aim, to_m - body.nose_m, sees)
    if free_m == FAR:
        return True
    other_mps = 0.0
    if other != NOBODY:
        its = traffic.bodies[other]
        other_mps = its.forward_mps * (its.cos * body.cos + its.sin * body.sin)
    mind(traffic, car, other, free_m, other_mps)
    return False


@hot_rule
def stop_at_gate(traffic: Traffic, car: int, gate: int, line_m: float, is_next: bool) -> None:
    """Be ready to stop at a junction until it is granted, and ask for it in good time."""
    driver, wait, pedals = traffic.drivers[car], traffic.waits[car], traffic.pedals[car]
    speed = max(traffic.bodies[car].forward_mps, 0.0)
    left_m = line_m - STOP_LINE_M - nose_along_m(traffic, car) - 0.1 * wait.stands_back_dm
    if left_m > stopping_m(driver, speed) + COMING_S * speed + COMING_M:
        return
    pedal = arrive(driver, speed, left_m, 0.0)
    if pedal < pedals.pedal_mps2 or (pedal < 0 and speed == 0 and is_next):
        reason = wait.refusal if wait.refusal != Reason.NOTHING else Reason.CROSS_TRAFFIC.value
        pedals.pedal_mps2, wait.reason = min(pedal, pedals.pedal_mps2), reason
        # Even at the line it may wait for one ahead, as when that is leaving by a gateway.
        wait.blocker, wait.at_gate = NOBODY if is_next or speed > 0 else wait.leader, True
    is_junction = lane_of(traffic.network, traffic.routes[car], gate).junction != NOBODY
    held_up = speed == 0 and wait.blocker != NOBODY and traffic.bodies[wait.blocker].speed == 0
    if is_next and is_junction and not (held_up or traits_of(traffic, car).passing):
        ask_for_junction(traffic, car, gate, left_m)


@hot_rule
def ask_for_junction(traffic: Traffic, car: int, gate: int, left_m: float) -> None:
    """As late as it can without losing time, since nobody can cross its way once it is granted."""
    network, driver, wait = traffic.network, traffic.drivers[car], traffic.waits[car]
    speed = max(traffic.bodies[car].forward_mps, 0.0)
    connector = connector_of(network, traffic.routes[car], gate)
    if connector.curvature > 0 and not traffic.intents[car].siren:
        turn_mps = math.sqrt(cornering_on_mps2(traffic, car, connector) / connector.curvature)
        speed = min(speed, turn_mps + ABOVE_TURN_MPS)
    wait.asks = left_m < stopping_m(driver, speed) + ASKING_M
    coming_m = COMING_ROUND_M if connector.circles else COMING_S * speed + COMING_M
    if wait.asks or left_m < coming_m:
        wait.gate = gate

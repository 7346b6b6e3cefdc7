"""Keeping one's distance from the car ahead."""

from __future__ import annotations

from typing import Final

from roadsim.compiled.jit import hot_rule, rule
from roadsim.compiled.records import NOBODY
from roadsim.network.pieces import open_road_end_m, piece_at
from roadsim.sim.driving.following import arrive, idm, keep_safe
from roadsim.sim.state.car import (
    desired_mps,
    ease,
    forces_way,
    is_wreck,
    nose_along_m,
    tail_along_m,
    traits_of,
)
from roadsim.sim.state.kinds import Ploy, Reason
from roadsim.sim.state.route import connector_of, lane_of, leg_length_m, occupancy_of
from roadsim.sim.state.traffic import LEGS, Traffic
from roadsim.sim.vehicles import Activity

ABREAST_M: Final = 0.15  # the least gap between cars that can pass each other
STANDOFF_M: Final = 4.0  # more than its usual gap, to leave room to steer round or turn back
GENTLE_SHARE: Final = 0.7  # of its headway, which it still counts once it is within that
CLOSED_UP_M: Final = 0.6  # the gap in a queue that moves up for a siren,
CLOSING_SHARE: Final = 0.7  # and the share of its headway that it gives up
CLOSING_MPS: Final = 5.0
RAMMING_MPS: Final = 7.0


@hot_rule
def follow_leaders(traffic: Traffic, car: int, gate: int, sight_m: float) -> bool:
    """Mind the cars ahead on the route. Returns whether all of them may cross the `gate` leg."""
    network, route = traffic.network, traffic.routes[car]
    nose_m, leg_m, is_next = nose_along_m(traffic, car), 0.0, True
    for leg in range(min(gate + 1, LEGS)):
        other = traffic.places[car].ahead if leg == 0 else occupancy_of(traffic, route, leg).last
        while other != NOBODY:
            tail_m, other_route = leg_m + tail_along_m(traffic, other), traffic.routes[other]
            if tail_m > sight_m:
                return is_next
            turns_off = other_route.connectors[0] != route.connectors[leg]
            line_m = leg_m + lane_of(network, route, leg).length_m
            parted = turns_off and tail_m > line_m + connector_of(network, route, leg).parted_m
            if not parted and is_in_the_way(traffic, car, other, tail_m - nose_m):
                mind(traffic, car, other, tail_m - nose_m, traffic.bodies[other].forward_mps)
                is_next &= leg + other_route.reserved > gate or (turns_off and leg < gate)
                if not (turns_off or traffic.places[other].astray):
                    return is_next
            other = traffic.places[other].ahead
        leg_m += leg_length_m(network, route, leg)
        if leg_m > sight_m + 2:
            break
    return is_next


@hot_rule
def is_in_the_way(traffic: Traffic, car: int, other: int, gap_m: float) -> bool:
    mine, its = traffic.places[car], traffic.places[other]
    if mine.inner_m < its.outer_m + ABREAST_M and its.inner_m < mine.outer_m + ABREAST_M:
        return True
    # Nobody undertakes a car that is passing, but the one that it passes drives on.
    passes = traits_of(traffic, other).passing and gap_m > 0
    return passes and traffic.maneuvers[other].subject_id != traffic.looks[car].id


@hot_rule
def mind(traffic: Traffic, car: int, other: int, gap_m: float, other_mps: float) -> None:
    """Keep a safe distance from something in the way: a car, or the scenery."""
    driver, wait, traits = traffic.drivers[car], traffic.waits[car], traits_of(traffic, car)
    speed, other_mps = max(traffic.bodies[car].forward_mps, 0.0), max(other_mps, 0.0)
    stands = other == NOBODY or traits_of(traffic, other).fixture
    reason = Reason.OBSTACLE if stands else Reason.LEADER
    if stands and other != NOBODY and traits_of(traffic, other).activity == Activity.AT_STOP:
        reason = Reason.BUS  # for which nobody takes another street
    if gap_m < wait.gap_m:
        wait.gap_m, wait.leader = gap_m, other
    if stands and means_to_ram(traffic, car, other):
        ease(traffic, car, arrive(driver, speed, gap_m, RAMMING_MPS), reason, other)
        return
    if not driver.takes_risks or not traits.cruising:
        pedal = keep_safe(driver, traffic.conditions[0], speed, gap_m, other_mps)
        ease(traffic, car, pedal, reason, other)
    if traits.passing and not traits.by_sight and other_mps > 0:
        return  # it closes in while it pulls out
    if not traits.cruising and (stands or traits.passing):
        gap_m += max(driver.min_gap_m - 0.5, 0.0)  # it needs the run more than the gap
    elif stands or forces_way(traffic, car):
        gently_m = driver.min_gap_m + GENTLE_SHARE * driver.headway_s * speed
        gap_m = max(gap_m - standoff_m(traffic, car, stands), min(gap_m, gently_m))
    elif wait.moves_up and share_straight(traffic, car, other):  # in a bend, corners would touch
        pedal = keep_safe(driver, traffic.conditions[0], speed, gap_m - CLOSED_UP_M / 2, other_mps)
        ease(traffic, car, pedal, reason, other)
        gap_m += max(driver.min_gap_m - CLOSED_UP_M, 0.0)
        gap_m += CLOSING_SHARE * driver.headway_s * min(speed, CLOSING_MPS)
    pedal = idm(driver, speed, desired_mps(traffic, car), gap_m, other_mps)
    ease(traffic, car, pedal, reason, other)


@rule
def share_straight(traffic: Traffic, car: int, other: int) -> bool:
    mine, its = traffic.places[car], traffic.places[other]
    piece = traffic.network.pieces[mine.piece]
    is_straight = piece.is_gentle and piece.lane != NOBODY
    return (
        is_straight
        and piece_at(traffic.network, mine.piece, its.along_m) == its.piece
        and not (mine.astray or its.astray)
    )


@rule
def means_to_ram(traffic: Traffic, car: int, other: int) -> bool:
    is_block = (
        other != NOBODY and traits_of(traffic, other).barrier and not is_wreck(traffic, other)
    )
    return is_block and traffic.intents[car].ploy == Ploy.RAM


@rule
def standoff_m(traffic: Traffic, car: int, stands: bool) -> float:
    """A siren hangs back in a queue on a long street, so that it can reach the center line."""
    place = traffic.places[car]
    piece = traffic.network.pieces[place.piece]
    end_m = open_road_end_m(traffic.network, place.piece, place.along_m + 36)
    street_m = place.piece_m - piece.start_m + end_m - place.along_m
    return STANDOFF_M if stands else 1.5 * STANDOFF_M if street_m > 36 else 0.0

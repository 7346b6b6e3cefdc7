"""Heeding the stretches of road that other cars have marked."""

from __future__ import annotations

from typing import Final

from roadsim.compiled.jit import hot_rule, rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.sim.driving.following import arrive, free_road, idm
from roadsim.sim.driving.leaders import mind
from roadsim.sim.driving.swaths import keep_clear
from roadsim.sim.state.car import (
    desired_mps,
    ease,
    forces_way,
    nose_along_m,
    tail_along_m,
    traits_of,
)
from roadsim.sim.state.kinds import Notice, Reason
from roadsim.sim.state.marks import CLOSURES
from roadsim.sim.state.route import leg_length_m, occupancy_of
from roadsim.sim.state.traffic import FAR, LEGS, Stretch, Traffic

FIRM_BRAKING: Final = 1.6  # times a driver's gentle braking
SHORT_OF_STRETCH_M: Final = 1.0
SWATH_BEYOND_M: Final = 6.0  # a stretch, where the tail of a car may still swing into it
ASIDE_M: Final = 0.55  # toward the curb, for a siren
EDGING_M: Final = 0.25  # at a time, or its tail would swing out
PAST_SIREN_MPS: Final = 4.0
EDGING_MPS: Final = 2.0
LETTING_IN_M: Final = 1.0  # any nearer, and the other could not come in ahead
DROPPING_BACK_MPS: Final = 4.0  # the least to which a driver slows for a car that is beside it


@hot_rule
def heed_notices(
    traffic: Traffic, car: int, gate: int, sight_m: float
) -> tuple[float, float, float]:
    """Returns where the car has to stop, and from where to where it must look out for hazards."""
    route, tail_m = traffic.routes[car], tail_along_m(traffic, car)
    stop_m, hazard_from_m, hazard_to_m, leg_m = FAR, FAR, -FAR, 0.0
    is_curb_taken, within = False, NOBODY
    for leg in range(min(gate + 2, LEGS)):
        row = occupancy_of(traffic, route, leg).first_stretch
        end_m = leg_m + leg_length_m(traffic.network, route, leg)
        while row != NOBODY:
            stretch = traffic.stretches[row]
            from_m, to_m = leg_m + stretch.from_m, leg_m + stretch.to_m
            if stretch.owner != car and from_m < sight_m and to_m > tail_m:
                if stretch.notice == Notice.HAZARD:
                    hazard_from_m, hazard_to_m = min(hazard_from_m, from_m), max(hazard_to_m, to_m)
                    is_curb_taken |= not traits_of(traffic, stretch.owner).in_flow
                elif stretch.notice == Notice.MOVE_UP:
                    traffic.waits[car].moves_up |= from_m < nose_along_m(traffic, car)
                elif CLOSURES >> stretch.notice & 1:
                    # A car in an area must drive out, also where that runs on into its next leg.
                    runs_on = stretch.owner == within and stretch.from_m <= 0.01
                    from_m = tail_m if runs_on else from_m
                    if from_m < nose_along_m(traffic, car) and to_m > end_m - 0.01:
                        within = wide(stretch.owner)
                    stop_m = min(stop_m, keep_out(traffic, car, stretch, from_m))
                elif stretch.notice == Notice.MERGING:
                    if 0 < leg <= gate and stretch.via != route.connectors[leg - 1]:
                        other, gap_m = wide(stretch.owner), from_m - nose_along_m(traffic, car)
                        mind(traffic, car, other, gap_m, traffic.bodies[other].forward_mps)
                elif stretch.notice == Notice.SWATH:
                    bus, to_m = wide(stretch.owner), min(to_m + SWATH_BEYOND_M, sight_m)
                    stop_m = min(stop_m, keep_clear(traffic, car, bus, from_m, to_m))
                elif stretch.notice == Notice.LET_IN:
                    let_in(traffic, car, wide(stretch.owner), from_m)
                else:
                    make_way(traffic, car, stretch, from_m)
            row = stretch.next
        leg_m = end_m
        if leg_m > sight_m + 6:
            break
    if is_curb_taken and traits_of(traffic, car).routine:
        traffic.pedals[car].aim_m = 0.0  # even for a siren
    return stop_m, hazard_from_m, hazard_to_m


@rule
def keep_out(traffic: Traffic, car: int, stretch: Stretch, from_m: float) -> float:
    """Stop short of a stretch, or tell its owner that it is too late to. Returns where it stops."""
    driver, speed = traffic.drivers[car], traffic.bodies[car].forward_mps
    left_m, firm_mps2 = from_m - nose_along_m(traffic, car), FIRM_BRAKING * driver.braking_mps2
    in_time = left_m > 0 and speed * speed <= 2 * firm_mps2 * left_m
    if not in_time and speed > 0:
        traffic.maneuvers[stretch.owner].contested = True  # every thread writes the same
    if not (in_time or stretch.notice == Notice.STAND_STILL):
        return FAR
    pedal = arrive(driver, speed, left_m - SHORT_OF_STRETCH_M, 0.0)
    ease(traffic, car, max(pedal, -1.1 * firm_mps2), Reason.MANEUVER, stretch.owner)
    return from_m


@rule
def let_in(traffic: Traffic, car: int, other: int, tail_m: float) -> None:
    """Follow a car in the next lane as if it were ahead, if gentle braking is enough for that."""
    driver, speed = traffic.drivers[car], max(traffic.bodies[car].forward_mps, 0.0)
    its, gap_m = traffic.bodies[other], tail_m - nose_along_m(traffic, car)
    is_behind = gap_m > LETTING_IN_M or (
        gap_m > -its.length and min(speed, its.speed) > DROPPING_BACK_MPS
    )
    pedal = idm(driver, speed, desired_mps(traffic, car), gap_m, its.speed)
    if gap_m < 0 or (speed > 0 and pedal < -driver.braking_mps2):
        traffic.maneuvers[other].contested = True  # every thread writes the same
    is_in_time = speed * speed - its.speed * its.speed <= 2 * driver.braking_mps2 * max(gap_m, 1.0)
    if is_behind and is_in_time and not (driver.takes_risks or forces_way(traffic, car)):
        ease(traffic, car, max(pedal, -driver.braking_mps2), Reason.MANEUVER, other)


@rule
def make_way(traffic: Traffic, car: int, stretch: Stretch, from_m: float) -> None:
    driver, place = traffic.drivers[car], traffic.places[car]
    if forces_way(traffic, car) or not traits_of(traffic, car).routine or from_m > place.along_m:
        return
    pedals, wait = traffic.pedals[car], traffic.waits[car]
    pedals.aim_m = min(ASIDE_M, place.offset_m + EDGING_M)
    if stretch.notice == Notice.KEEP_TO_CURB:
        return
    speed = traffic.bodies[car].forward_mps
    pedal = free_road(driver, speed, PAST_SIREN_MPS)
    if stretch.notice == Notice.PULL_OVER:
        edging = place.offset_m < ASIDE_M - EDGING_M
        pedal = free_road(driver, speed, EDGING_MPS) if edging else -driver.braking_mps2
    pedals.pedal_mps2 = min(pedals.pedal_mps2, pedal)
    wait.reason, wait.blocker = Reason.SIREN, stretch.owner

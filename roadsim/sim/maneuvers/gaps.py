"""Whether a car may join a lane's traffic here: from the next lane, or from a driveway."""

from __future__ import annotations

from typing import Final, NamedTuple

from roadsim.compiled.jit import rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.sim.driving.following import free_road, idm, keep_safe, stopping_m
from roadsim.sim.state.car import desired_mps, nose_along_m, tail_along_m
from roadsim.sim.state.traffic import FAR, Traffic

RISKY_BRAKING: Final = 2.2  # times the gentle braking that others ask of their new followers
LEAST_GAP_M: Final = 0.8


class Gap(NamedTuple):
    lane: int
    leader: int
    follower: int
    tail_m: float  # of the car that would join, along that lane
    ahead_m: float
    behind_m: float


@rule
def gap_behind(traffic: Traffic, row: int, leader: int, tail_m: float, nose_m: float) -> Gap:
    """For a car at this place in a lane. `leader` is the nearest that is further on, if any."""
    lane, occupancy, behind_m = traffic.network.lanes[row], traffic.occupancy[row], tail_m
    follower = wide(occupancy.first) if leader == NOBODY else wide(traffic.places[leader].behind)
    if lane.junction == NOBODY and leader == NOBODY:  # a loop, whose ends meet
        leader, nose_m = wide(occupancy.last), nose_m - lane.length_m
    if lane.junction == NOBODY and follower == NOBODY:
        follower, behind_m = wide(occupancy.first), tail_m + lane.length_m
    ahead_m = FAR if leader == NOBODY else tail_along_m(traffic, leader) - nose_m
    behind_m = FAR if follower == NOBODY else behind_m - nose_along_m(traffic, follower)
    return Gap(row, leader, follower, tail_m, ahead_m, behind_m)


@rule
def fits(traffic: Traffic, car: int, gap: Gap, run_m: float) -> bool:
    """Whether nobody would have to brake hard, and the car could drive `run_m` to get in line."""
    driver, maneuver = traffic.drivers[car], traffic.maneuvers[car]
    occupancy = traffic.occupancy[gap.lane]
    if occupancy.reordered:
        return False
    if gap.leader != NOBODY:
        its_m = stopping_m(traffic.drivers[gap.leader], traffic.bodies[gap.leader].speed)
        is_short = gap.ahead_m + its_m < run_m + driver.min_gap_m
        if is_short or not is_safe(traffic, car, gap.leader, gap.ahead_m, 1.0):
            return False
    if gap.follower != NOBODY:
        nerve = RISKY_BRAKING if driver.takes_risks else 1.0
        return is_safe(traffic, gap.follower, car, gap.behind_m, nerve)
    # Its follower may still be in the junction. One that has been asked says if it cannot stop.
    is_near = gap.tail_m < stopping_m(driver, 1.2 * traffic.network.lanes[gap.lane].limit_mps)
    is_near |= wide(occupancy.siren) not in (NOBODY, car)  # which keeps to no limit
    is_let_in = maneuver.insists and maneuver.pause_s == 0 and not maneuver.contested
    return occupancy.inbound_m == 0 or is_let_in or not is_near


@rule
def is_safe(traffic: Traffic, follower: int, leader: int, gap_m: float, nerve: float) -> bool:
    driver, speed = traffic.drivers[follower], max(traffic.bodies[follower].forward_mps, 0.0)
    leader_mps = max(traffic.bodies[leader].forward_mps, 0.0)
    pedal = keep_safe(driver, traffic.conditions[0], speed, gap_m, leader_mps)
    pedal = min(pedal_behind(traffic, follower, leader, gap_m), pedal)
    return gap_m > LEAST_GAP_M and (speed == 0 or pedal > -nerve * driver.braking_mps2)


@rule
def pedal_behind(traffic: Traffic, car: int, leader: int, gap_m: float) -> float:
    driver, speed = traffic.drivers[car], max(traffic.bodies[car].forward_mps, 0.0)
    if leader == NOBODY:
        return free_road(driver, speed, desired_mps(traffic, car))
    leader_mps = max(traffic.bodies[leader].forward_mps, 0.0)
    return idm(driver, speed, desired_mps(traffic, car), gap_m, leader_mps)

"""How hard to press the pedal: on a free road, behind a leader, and toward a line."""

from __future__ import annotations

import math
from typing import Final

from roadsim.compiled.jit import hot_rule, rule
from roadsim.sim.clock import DECISION_S
from roadsim.sim.state.traffic import Conditions, Driver

LEAST_GAP_M: Final = 0.15  # that is left after an emergency stop


@hot_rule
def free_road(driver: Driver, speed: float, desired_mps: float) -> float:
    """The Intelligent Driver Model with nobody ahead."""
    ratio = speed / desired_mps
    pedal = max(
        driver.acceleration_mps2 * (1 - ratio * ratio * ratio * ratio), -driver.braking_mps2
    )
    exact = (desired_mps - speed) * (1 / DECISION_S)  # a strong engine could overshoot
    return min(pedal, exact) if exact > 0 else max(pedal, exact)


@hot_rule
def idm(driver: Driver, speed: float, desired_mps: float, gap_m: float, leader_mps: float) -> float:
    """The Intelligent Driver Model behind a leader."""
    comfort_mps2 = 2 * math.sqrt(driver.acceleration_mps2 * driver.braking_mps2)
    time_s = max(driver.headway_s + (speed - leader_mps) / comfort_mps2, 0.0)
    crowding = (driver.min_gap_m + speed * time_s) / max(gap_m, 0.05)
    return free_road(driver, speed, desired_mps) - driver.acceleration_mps2 * crowding * crowding


@hot_rule
def keep_safe(
    driver: Driver, conditions: Conditions, speed: float, gap_m: float, leader_mps: float
) -> float:
    """The most pedal after which the car could still stop, if its leader braked at its hardest."""
    hardest = conditions.hardest_braking_mps2
    in_a_bend = math.sqrt(max(0.9 * conditions.grip_mps2**2 - driver.cornering_mps2**2, 9.0))
    room_m = gap_m - LEAST_GAP_M + leader_mps * leader_mps / (2 * hardest)
    return slow_to(speed, min(hardest, in_a_bend), room_m, 0.0)


@hot_rule
def slow_to(speed: float, braking_mps2: float, distance_m: float, there_mps: float) -> float:
    """The most pedal from which this braking still reaches `there_mps` in this distance."""
    lag_mps = braking_mps2 * DECISION_S / 2
    left_m = distance_m - speed * DECISION_S / 2
    squared = lag_mps * lag_mps + there_mps * there_mps + 2 * braking_mps2 * left_m
    allowed_mps = math.sqrt(max(squared, 0.0)) - lag_mps
    if there_mps == 0 and allowed_mps < 0.1:
        return -max(braking_mps2, speed * (1 / DECISION_S))
    return (max(allowed_mps, there_mps) - speed) * (1 / DECISION_S)


@rule
def arrive(driver: Driver, speed: float, distance_m: float, there_mps: float) -> float:
    """Slow gently to a speed at a place ahead."""
    return slow_to(speed, driver.braking_mps2, distance_m, there_mps)


@rule
def stopping_m(driver: Driver, speed: float) -> float:
    """The distance in which the driver can react and stop gently."""
    return speed * 2 * DECISION_S + speed * speed / (2 * driver.braking_mps2)

"""How hard to press the pedal: for the car ahead, for a bend and for a stop line."""

from __future__ import annotations

import math

from roadsim.jit import rule
from roadsim.mapfile.grid import LANE_OFFSET_M
from roadsim.sim.clock import DECISION_S
from roadsim.sim.records import Car
from roadsim.sim.vehicles import Role


@rule
def cruise(car: Car, wanted_mps: float) -> float:
    """The Intelligent Driver Model on a free road."""
    ratio = car.forward_mps / wanted_mps
    return max(car.acceleration_mps2 * (1 - ratio * ratio * ratio * ratio), -car.braking_mps2)


@rule
def follow(car: Car, gap_m: float, leader_mps: float) -> float:
    """The Intelligent Driver Model behind a leader."""
    speed = max(car.forward_mps, 0.0)
    closing_s = (speed - leader_mps) / (2 * math.sqrt(car.acceleration_mps2 * car.braking_mps2))
    wanted_gap_m = car.min_gap_m + speed * max(car.headway_s + closing_s, 0.0)
    crowding = wanted_gap_m / max(gap_m, 0.05)
    return cruise(car, car.top_speed) - car.acceleration_mps2 * crowding * crowding


@rule
def arrive(car: Car, distance_m: float, there_mps: float) -> float:
    """The most pedal that still lets the driver brake gently to `there_mps` in this distance."""
    speed, braking = abs(car.forward_mps), car.braking_mps2
    lag_mps = braking * DECISION_S / 2
    left_m = distance_m - speed * DECISION_S / 2
    allowed_mps = math.sqrt(max(lag_mps**2 + there_mps**2 + 2 * braking * left_m, 0.0)) - lag_mps
    if there_mps == 0 and allowed_mps < 0.1:
        return -max(braking, speed / DECISION_S)
    return (max(allowed_mps, there_mps) - speed) / DECISION_S


@rule
def bend_speed(car: Car, radius_m: float) -> float:
    """A driver who is off its line does not trust the bend as far."""
    off_line = car.offset_m > LANE_OFFSET_M + 1 and car.role != Role.RECKLESS
    return math.sqrt(car.cornering_mps2 * radius_m * (0.5 if off_line else 1.0))


@rule
def stopping_m(car: Car) -> float:
    """The distance in which the driver can react and stop gently."""
    speed = abs(car.forward_mps)
    return speed * 2 * DECISION_S + speed * speed / (2 * car.braking_mps2)

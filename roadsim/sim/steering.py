"""Where to turn the wheel: pure pursuit of a point a little way ahead."""

from __future__ import annotations

from typing import Final

from roadsim.jit import hot_rule, rule
from roadsim.network.lanes import Leg, point_at
from roadsim.sim.records import Car, Maneuver
from roadsim.sim.scene import axle_of, clamp, leg_of, progress_m

TIGHTEST_TURN_M: Final = 3.0  # at the rear axle
FULL_LOCK: Final = 1 / TIGHTEST_TURN_M
NEAREST_LOOK_M: Final = 2.5
LOOK_AHEAD_S: Final = 0.5
SIDESTEP_MPS: Final = 2.2  # how fast a driver crosses to another offset
SIDESTEP_MPS2: Final = 4.0
STEEPEST_SIDESTEP: Final = 0.6
STEEPEST_TO_CURB: Final = 0.4  # any steeper, and the nose would reach the wall
SWERVE: Final = 1.4  # times the driver's cornering: the most it ever asks of the tires


@rule
def aim_at(car: Car, odometer_m: float) -> float:
    return car.later_aim_m if odometer_m >= car.switch_at_m else car.aim_m


@rule
def sidestep_m(car: Car, look_m: float, offset_m: float, aim_m: float) -> float:
    """The offset to steer for now, on the way to `aim_m`."""
    steepest = STEEPEST_TO_CURB if car.maneuver == Maneuver.PARK else STEEPEST_SIDESTEP
    slope = min(SIDESTEP_MPS / max(car.forward_mps, 1.0), steepest)
    if car.maneuver == Maneuver.THREAD:  # ease onto the line, or the nose swings across it
        slope = min(slope, abs(aim_m - offset_m) / (NEAREST_LOOK_M + 0.8 * car.forward_mps))
    return offset_m + clamp(aim_m - offset_m, slope * look_m)


@hot_rule
def pursue(
    leg: Leg, along_m: float, offset_m: float, x: float, y: float, cos: float, sin: float
) -> float:
    """The curvature of the arc from a rear axle's pose to a place on its way."""
    goal_x, goal_y = point_at(leg, along_m, offset_m)
    east, south = goal_x - x, goal_y - y
    return clamp(2 * (south * cos - east * sin) / (east * east + south * south + 1e-9), FULL_LOCK)


@hot_rule
def wanted_curvature(car: Car) -> float:
    if car.maneuver >= Maneuver.PARKED:
        return car.curvature
    if car.maneuver >= Maneuver.TURN:
        rolling = car.gear if car.forward_mps == 0 else (1 if car.forward_mps > 0 else -1)
        return car.lock * rolling * FULL_LOCK
    look_m = max(NEAREST_LOOK_M, LOOK_AHEAD_S * car.forward_mps)
    offset_m = sidestep_m(car, look_m, car.offset_m, aim_at(car, progress_m(car)))
    x, y = axle_of(car)
    curvature = pursue(leg_of(car), car.along_m + look_m, offset_m, x, y, car.cos, car.sin)
    return clamp(
        curvature, max(SWERVE * car.cornering_mps2, SIDESTEP_MPS2) / (car.forward_mps**2 + 1e-3)
    )

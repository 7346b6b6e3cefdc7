"""How a body moves: a bicycle model whose tires have only so much grip."""

from __future__ import annotations

import math
from typing import Final

from roadsim.jit import hot_rule, kernel, rule
from roadsim.network.lanes import BACK, length_m, locate, next_leg, rotated, turn_of, wrap
from roadsim.sim.clock import STEP_S
from roadsim.sim.records import Car, Maneuver, Table
from roadsim.sim.scene import axle_m, axle_of, clamp, leg_of
from roadsim.sim.steering import wanted_curvature
from roadsim.sim.vehicles import SKIDDING

GRIP_MPS2: Final = 8.5
HARDEST_BRAKING_MPS2: Final = 7.5  # short of the grip, which leaves a little for steering
STEERING_RATE: Final = 2.0  # curvature a second
OVERSTEER: Final = 1.3  # how far the nose outturns the path when the tires let go
SQUEAL_MPS2: Final = 6.5
STEPS_PER_S: Final = 1 / STEP_S
SPIN_FRICTION: Final = 5.0  # radians a second, each second


@kernel
def move(cars: Table, start: int, stop: int) -> None:
    """Steer and move these rows for one step. Each touches only itself."""
    for row in range(start, stop):
        car = cars[row]
        car.last_x, car.last_y, car.last_heading = car.x, car.y, car.heading
        at_rest = car.speed == 0 and car.spin == 0 and car.pedal_mps2 <= 0
        if at_rest and car.maneuver < Maneuver.TURN:
            continue
        car.curvature += clamp(wanted_curvature(car) - car.curvature, STEERING_RATE * STEP_S)
        if not at_rest:
            roll_on(car)
            find_place(car)


@rule
def pedaled_speed(car: Car) -> float:
    """The forward speed after a step. Brakes stop a car, but never send it the other way."""
    speed = car.forward_mps * car.gear
    if speed < 0:
        return car.gear * min(speed + HARDEST_BRAKING_MPS2 * STEP_S, 0.0)
    return car.gear * max(speed + max(car.pedal_mps2, -HARDEST_BRAKING_MPS2) * STEP_S, 0.0)


@hot_rule
def roll_on(car: Car) -> None:
    forward = pedaled_speed(car)
    braking = (forward - car.forward_mps) * STEPS_PER_S
    yaw_rate, slip = forward * car.curvature, 0.0
    asked_squared = braking * braking + (forward * yaw_rate) ** 2
    if asked_squared > GRIP_MPS2**2 or car.slip_mps != 0 or car.spin != 0:
        forward, yaw_rate, slip = slide(car, forward, braking)
    if abs(slip) > 0.3 or (abs(braking) > SQUEAL_MPS2 and abs(forward) > 2):
        car.lamps |= SKIDDING

    x, y = axle_of(car)
    cos, sin = rotated(car.cos, car.sin, yaw_rate * STEP_S)
    mean_cos, mean_sin = (car.cos + cos) * 0.5, (car.sin + sin) * 0.5
    ahead_m, aside_m = (forward + car.forward_mps) * 0.5 * STEP_S, slip * STEP_S
    car.x = x + ahead_m * mean_cos - aside_m * mean_sin + axle_m(car) * cos
    car.y = y + ahead_m * mean_sin + aside_m * mean_cos + axle_m(car) * sin
    car.heading, car.cos, car.sin = wrap(car.heading + yaw_rate * STEP_S), cos, sin
    car.shunted_m += abs(ahead_m)
    set_velocity(car, forward, slip, yaw_rate)


@rule
def slide(car: Car, forward: float, braking: float) -> tuple[float, float, float]:
    """The forward speed, yaw rate and slip of a car that asks more than its tires can give."""
    side_grip = math.sqrt(max(GRIP_MPS2**2 - braking * braking, 1.0))
    steered = clamp(forward * car.curvature, OVERSTEER * side_grip / (abs(forward) + 1e-3))
    yaw_rate = steered + car.spin
    car.spin -= clamp(car.spin, SPIN_FRICTION * STEP_S)
    # The body turns under its momentum, and the tires cancel what they can of the difference.
    slip = car.slip_mps - forward * yaw_rate * STEP_S
    slip -= clamp(slip, side_grip * STEP_S)
    return forward + (car.slip_mps + slip) / 2 * yaw_rate * STEP_S, yaw_rate, slip


@rule
def set_velocity(car: Car, forward_mps: float, slip_mps: float, yaw_rate: float) -> None:
    car.forward_mps, car.slip_mps = forward_mps, slip_mps
    sideways_mps = slip_mps + yaw_rate * axle_m(car)  # of the body's center
    car.speed = math.copysign(math.sqrt(forward_mps**2 + sideways_mps**2), forward_mps + 1e-9)


@hot_rule
def find_place(car: Car) -> None:
    """Derive the car's place on its way from its pose, and never the other way round."""
    x, y = axle_of(car)
    leg = leg_of(car)
    along_m, offset_m = locate(leg, x, y)
    if along_m >= length_m(leg) and turn_of(leg) != BACK and car.maneuver < Maneuver.TURN:
        car.odometer_m += length_m(leg)
        leg = next_leg(leg)
        car.tile_x, car.tile_y, car.entry, car.turns = leg.x, leg.y, leg.entry, leg.turns
        car.planned, car.granted = max(car.planned - 1, 0), max(car.granted - 1, 0)
        if car.berth > 0:
            car.berth -= 1
        along_m, offset_m = locate(leg, x, y)
    car.along_m, car.offset_m = along_m, offset_m

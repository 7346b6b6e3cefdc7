"""How a body moves: a bicycle model whose tires have only so much grip."""

from __future__ import annotations

import math
from typing import Final

from roadsim.compiled.jit import hot_rule, rule
from roadsim.compiled.phases import phase
from roadsim.network.shapes import clamp, locate, rotated, wrap
from roadsim.sim.clock import STEP_S, STEPS_PER_S
from roadsim.sim.physics.steering import straight_run_m, wanted_curvature
from roadsim.sim.state.car import axle_m, axle_of, traits_of
from roadsim.sim.state.levels import find_level
from roadsim.sim.state.read_ahead import read_motion_ahead
from roadsim.sim.state.route import finish_leg, move_to_spot, next_spot, spot_of
from roadsim.sim.state.traffic import FAR, Body, Conditions, Pedals, Traffic
from roadsim.sim.vehicles import SKIDDING

BATCH: Final = 96
STEERING_RATE: Final = 3.0  # curvature a second
OVERSTEER: Final = 1.3  # how far the nose outturns the path when the tires let go
SQUEAL_MPS2: Final = 6.5
LEAST_BRAKING_MPS2: Final = 3.0  # that is left while the tires are busy with a bend
SPIN_FRICTION: Final = 5.0  # radians a second, each second


@phase
def move(traffic: Traffic, start: int, stop: int) -> None:
    """Steer and move these cars for one step. Each touches only its own rows."""
    # Short loops over a batch let the processor work on several cars at once.
    steering = traffic.steering  # lists those of a batch that do more than stand or go straight
    for first in range(start, stop, BATCH):
        last = first
        for car in range(first, min(first + BATCH, stop)):
            read_motion_ahead(traffic, car)
            body = traffic.bodies[car]
            body.last_x, body.last_y, body.last_heading = body.x, body.y, body.heading
            if goes_straight(traffic, car):
                roll_straight(traffic, car)
            elif not is_at_rest(traffic, car):
                steering[last], last = car, last + 1
        for index in range(first, last):
            turn_wheel(traffic, int(steering[index]))
        for index in range(first, last):
            roll_on(traffic, int(steering[index]))
        for index in range(first, last):
            if traits_of(traffic, int(steering[index])).in_flow:
                find_place(traffic, int(steering[index]))
    if traffic.network.extent[0].has_flyovers:
        for car in range(start, stop):
            if not traffic.agenda[car].stays_level:
                find_level(traffic.network, traffic.bodies[car])


@hot_rule
def turn_wheel(traffic: Traffic, car: int) -> None:
    body = traffic.bodies[car]
    body.curvature += clamp(wanted_curvature(traffic, car) - body.curvature, STEERING_RATE * STEP_S)


@hot_rule
def is_at_rest(traffic: Traffic, car: int) -> bool:
    body = traffic.bodies[car]
    stands = body.speed == 0 and body.spin == 0 and traffic.pedals[car].pedal_mps2 <= 0
    return stands and not traits_of(traffic, car).reverses


@hot_rule
def goes_straight(traffic: Traffic, car: int) -> bool:
    """Forward, with grip to spare and the wheel held still, as three cars in four do."""
    body, pedals, place = traffic.bodies[car], traffic.pedals[car], traffic.places[car]
    if place.along_m < pedals.straight_m:
        return True
    is_forward = body.forward_mps >= 0 and pedals.gear > 0 and body.slip_mps == body.spin == 0
    is_gentle = is_forward and abs(pedals.pedal_mps2) < SQUEAL_MPS2
    pedals.straight_m = straight_run_m(traffic, car) if is_gentle else -FAR
    return place.along_m < pedals.straight_m


@hot_rule
def roll_straight(traffic: Traffic, car: int) -> None:
    """What `roll_on` and `find_place` come to with the wheel straight, at a third of the cost."""
    body, place = traffic.bodies[car], traffic.places[car]
    forward = max(body.forward_mps + traffic.pedals[car].pedal_mps2 * STEP_S, 0.0)
    ahead_m = (forward + body.forward_mps) * (0.5 * STEP_S)
    body.x, body.y = body.x + ahead_m * body.cos, body.y + ahead_m * body.sin
    body.speed, body.forward_mps, body.curvature = forward, forward, 0.0
    place.along_m += ahead_m
    place.offset_m += ahead_m * place.skew * traffic.network.pieces[place.piece].side


@hot_rule
def pedaled_speed(body: Body, pedals: Pedals, conditions: Conditions) -> float:
    """The forward speed after a step. Brakes stop a car, but never send it the other way."""
    speed, most = body.forward_mps * pedals.gear, conditions.hardest_braking_mps2
    if speed < 0:
        return pedals.gear * min(speed + most * STEP_S, 0.0)
    pedal, sideways = clamp(pedals.pedal_mps2, most), speed * speed * body.curvature
    spare = 0.9 * conditions.grip_mps2**2 - sideways * sideways
    if pedal * pedal > spare:  # anti-lock brakes leave the steering its share
        pedal = clamp(pedal, math.sqrt(max(spare, LEAST_BRAKING_MPS2**2)))
    return pedals.gear * max(speed + pedal * STEP_S, 0.0)


@hot_rule
def roll_on(traffic: Traffic, car: int) -> None:
    body, pedals, conditions = traffic.bodies[car], traffic.pedals[car], traffic.conditions[0]
    forward = pedaled_speed(body, pedals, conditions)
    braking = (forward - body.forward_mps) * STEPS_PER_S
    yaw_rate, slip = forward * body.curvature, 0.0
    spare = conditions.grip_mps2**2 - braking * braking
    if (forward * yaw_rate) ** 2 > spare or body.slip_mps != 0 or body.spin != 0:
        forward, yaw_rate, slip = slide(body, forward, math.sqrt(max(spare, 1.0)))
        traffic.agenda[car].at_risk = True
    if abs(slip) > 0.3 or (abs(braking) > SQUEAL_MPS2 and abs(forward) > 2):
        traffic.looks[car].lamps |= SKIDDING

    x, y = axle_of(body)
    cos, sin = rotated(body.cos, body.sin, yaw_rate * STEP_S)
    ahead_m, aside_m = (forward + body.forward_mps) * (0.5 * STEP_S), slip * STEP_S
    # Half of the way at the former heading, and half at the new.
    x += 0.5 * (ahead_m * body.cos - aside_m * body.sin)
    y += 0.5 * (ahead_m * body.sin + aside_m * body.cos)
    center_m = 0.5 * ahead_m + axle_m(body)
    body.x = x + (center_m * cos - 0.5 * aside_m * sin)
    body.y = y + (center_m * sin + 0.5 * aside_m * cos)
    body.heading, body.cos, body.sin = wrap(body.heading + yaw_rate * STEP_S), cos, sin
    set_velocity(body, forward, slip, yaw_rate)
    if not traits_of(traffic, car).in_flow:
        traffic.shunts[car].driven_m += abs(ahead_m)


@rule
def slide(body: Body, forward: float, side_grip: float) -> tuple[float, float, float]:
    """The forward speed, yaw rate and slip of a car that asks more than its tires can give."""
    steered = clamp(forward * body.curvature, OVERSTEER * side_grip / (abs(forward) + 1e-3))
    yaw_rate = steered + body.spin
    body.spin -= clamp(body.spin, SPIN_FRICTION * STEP_S)
    # The body turns under its momentum, and the tires cancel what they can of the difference.
    slip = body.slip_mps - forward * yaw_rate * STEP_S
    slip -= clamp(slip, side_grip * STEP_S)
    return forward + (body.slip_mps + slip) / 2 * yaw_rate * STEP_S, yaw_rate, slip


@rule
def set_velocity(body: Body, forward_mps: float, slip_mps: float, yaw_rate: float) -> None:
    body.forward_mps, body.slip_mps = forward_mps, slip_mps
    sideways_mps = slip_mps + yaw_rate * axle_m(body)  # of the body's center
    body.speed = math.copysign(math.sqrt(forward_mps**2 + sideways_mps**2), forward_mps + 1e-9)


@hot_rule
def find_place(traffic: Traffic, car: int) -> None:
    """Derive the car's place on its route from its pose."""
    body, place = traffic.bodies[car], traffic.places[car]
    x, y = axle_of(body)
    for pieces_left in range(3, -1, -1):
        piece = traffic.network.pieces[place.piece]
        along_m, offset_m, cos, sin = locate(piece, x - place.origin_x, y - place.origin_y)
        if along_m < piece.length_m or pieces_left == 0:
            place.along_m, place.offset_m = place.piece_m + along_m, offset_m
            skew = body.sin * cos - body.cos * sin
            place.skew = skew if body.cos * cos + body.sin * sin > 0 else math.copysign(1.0, skew)
            return
        finish_piece(traffic, car)


@rule
def finish_piece(traffic: Traffic, car: int) -> None:
    place = traffic.places[car]
    spot = next_spot(traffic.network, traffic.routes[car], spot_of(place))
    move_to_spot(place, spot)
    if spot.leg > 0:
        place.odometer_m += spot.leg_m
        finish_leg(traffic, car)

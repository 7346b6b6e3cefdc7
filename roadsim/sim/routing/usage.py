"""How many cars each street has lately carried, and how much time they lost in it."""

from __future__ import annotations

import math
from typing import Final

from roadsim.city.grid import TILE_M
from roadsim.compiled.jit import rule
from roadsim.compiled.phases import phase
from roadsim.compiled.records import NOBODY
from roadsim.network.network import first_lane_of
from roadsim.sim.clock import STEP_S
from roadsim.sim.state.car import desired_mps, traits_of
from roadsim.sim.state.kinds import Reason
from roadsim.sim.state.route import lane_of
from roadsim.sim.state.traffic import Traffic

MEMORY_S: Final = 60.0
QUEUING_MPS: Final = 1.0


@phase
def measure_usage(traffic: Traffic, steps: int) -> None:
    """Take the present moment for the last so many steps."""
    network, tally, seconds = traffic.network, traffic.tally[0], steps * STEP_S
    tally.measured_s += seconds
    for car in range(len(traffic.bodies)):
        traits, speed = traits_of(traffic, car), abs(traffic.bodies[car].speed)
        row = lane_of(network, traffic.routes[car], 0).street
        lane, usage = first_lane_of(network, row), traffic.usage[row]
        lost_s = seconds * lost_share(traffic, car)
        if traffic.routes[car].on_trip:
            traffic.journeys[car].lost_s += lost_s
        if traits.in_flow and not traits.on_driveway:
            kept = fading(traffic, row)
            length_m = lane.length_m + TILE_M * (lane.junction != NOBODY)
            usage.cars = usage.cars * kept + speed * seconds / length_m
            usage.lost_s, usage.at_s = usage.lost_s * kept + lost_s, tally.measured_s


@rule
def lost_share(traffic: Traffic, car: int) -> float:
    """Of this moment. One that only slows for a bend, or gathers speed, loses none."""
    speed, lane = abs(traffic.bodies[car].speed), lane_of(traffic.network, traffic.routes[car], 0)
    if traffic.waits[car].reason == Reason.NOTHING and speed >= QUEUING_MPS:
        return 0.0
    return max(1 - speed / min(desired_mps(traffic, car), lane.limit_mps), 0.0)


@rule
def fading(traffic: Traffic, row: int) -> float:
    age_s = traffic.tally[0].measured_s - traffic.usage[row].at_s
    ages = age_s * (1 / MEMORY_S)
    return 1 / (1 + ages * (1 + ages * (1 / 2 + ages * (1 / 6))))  # nearly exp(-ages), and quicker


@rule
def delay_s(traffic: Traffic, row: int) -> float:
    """By Little's law. It grows while a queue stands, and fades from a street that nobody uses."""
    usage = traffic.usage[row]
    if usage.lost_s == 0:
        return 0.0
    return usage.lost_s / max(usage.cars, 1.0) * fading(traffic, row)


@rule
def cars_an_hour(traffic: Traffic, row: int) -> float:
    measured_s = MEMORY_S * (1 - math.exp(-traffic.tally[0].measured_s / MEMORY_S))
    return 3600 * traffic.usage[row].cars * fading(traffic, row) / max(measured_s, 1.0)

"""Keeping out of the ground that a bus is about to sweep.

Lanes and junctions are laid out for trucks. In a tight turn the ends of a bus reach further, so it
marks its *swath*: its footprints along the way that it holds, and then along the way that it waits
for. Those who are in a swath drive out of it, and others stop short.
"""

from __future__ import annotations

from typing import Final, NamedTuple

from roadsim.compiled.jit import rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.network import STOP_LINE_M, Network
from roadsim.sim.driving.following import arrive
from roadsim.sim.driving.lookout import Ghost, aim_ahead, ghost_from, ghost_of, stride
from roadsim.sim.physics.boxes import Rectangle, box_from_axle, is_within
from roadsim.sim.state.car import ease, is_bus, traits_of
from roadsim.sim.state.kinds import Reason
from roadsim.sim.state.levels import Footing, are_apart, deck_at, footing_along
from roadsim.sim.state.route import leg_length_m, leg_start_m, next_gate
from roadsim.sim.state.traffic import FAR, LEGS, Traffic

MARGIN_M: Final = 0.17  # less than a bus leaves of the oncoming lane in a plain bend
SHORT_M: Final = 0.8  # of a swath, where a car stops
FOLLOWING_M: Final = 13.0  # along one way, within which two vehicles mind each other anyway
STANDING_BACK_M: Final = 6.0  # from its stop line, within which a car still asks for the junction


class Swath(NamedTuple):
    """Some of the footprints of a bus, as one car sees them."""

    bus: int
    first: int
    stop: int
    shift_m: float  # from the distances along its route to the car's, or FAR if they share no lane


@rule
def swath_for(traffic: Traffic, car: int, bus: int, first: int, stop: int) -> Swath:
    network, own, its = traffic.network, traffic.routes[car], traffic.routes[bus]
    ahead_m, best_m = traffic.places[car].along_m - traffic.places[bus].along_m, FAR
    for leg in range(own.reserved + 1 if traits_of(traffic, car).in_flow else 0):
        its_m = 0.0
        for its_leg in range(LEGS if leg == 0 else its.reserved + 1):
            if own.lanes[leg] == its.lanes[its_leg]:
                shift_m = leg_start_m(network, own, leg) - its_m
                best_m = shift_m if abs(ahead_m - shift_m) < abs(ahead_m - best_m) else best_m
            its_m += leg_length_m(network, its, its_leg)
    return Swath(bus, first, stop, best_m)


@rule
def first_met(traffic: Traffic, swath: Swath, box: Rectangle, along_m: float, gap_m: float) -> int:
    """The first footprint within a gap of the car's box, at this place on its route. Or NOBODY."""
    bus = traffic.bodies[swath.bus]
    reach_m = bus.length / 2 + box.half_length + box.half_width
    for row in range(swath.first, swath.stop):
        at = traffic.footprints[row]
        is_near = (at.x - box.x) ** 2 + (at.y - box.y) ** 2 < reach_m * reach_m
        if is_near and abs(at.along_m + swath.shift_m - along_m) > FOLLOWING_M:
            its = Rectangle(at.x, at.y, at.cos, at.sin, bus.length * 0.5, bus.width * 0.5)
            if is_within(its, box, gap_m) and not are_apart(
                traffic.network, footing_on(traffic.network, its), footing_on(traffic.network, box)
            ):
                return row
    return NOBODY


@rule
def footing_on(network: Network, box: Rectangle) -> Footing:
    deck = deck_at(network, box.x, box.y, 0.0)
    return footing_along(network, deck, box.x, box.y, box.cos, box.sin)


@rule
def met_by(traffic: Traffic, car: int, swath: Swath, ghost: Ghost) -> int:
    x, y, cos, sin = ghost.pose
    box = box_from_axle(traffic.bodies[car], x, y, cos, sin)
    return first_met(traffic, swath, box, ghost.along_m, MARGIN_M)


@rule
def meeting(
    traffic: Traffic, car: int, swath: Swath, ghost: Ghost, to_m: float
) -> tuple[float, int]:
    """How far a car can drive before it meets a swath short of `to_m`, and where. Or FAR."""
    body, route, aim = traffic.bodies[car], traffic.routes[car], aim_ahead(traffic, car)
    most_m, swerve_mps2 = (
        ghost.driven_m + 2 * (to_m - ghost.along_m),
        traffic.pedals[car].swerve_mps2,
    )
    while ghost.along_m < to_m and ghost.driven_m < most_m:
        free_m = ghost.driven_m
        ghost = stride(traffic.network, body, route, ghost, aim, body.forward_mps, swerve_mps2)
        row = met_by(traffic, car, swath, ghost)
        if row != NOBODY:
            return free_m, row
    return FAR, NOBODY


@rule
def keep_clear(traffic: Traffic, car: int, bus: int, from_m: float, to_m: float) -> float:
    """Of a swath that lies about this part of its route. Returns where its nose stops, or FAR."""
    body, route, run = traffic.bodies[car], traffic.routes[car], traffic.runs[bus]
    first, held = wide(run.first_footprint), run.first_footprint + run.held_footprints
    may_wait = route.reserved == 0  # for what is not yet held
    swath = swath_for(traffic, car, bus, first, first + run.footprints if may_wait else held)
    within = met_by(traffic, car, swath, ghost_of(traffic, car))
    if within != NOBODY:
        swath = Swath(bus, first, first if within < held else held, swath.shift_m)
    ghost = ghost_from(traffic, car, route, from_m - body.nose_m - 1)
    free_m, row = meeting(traffic, car, swath, ghost, to_m - body.nose_m)
    driver, speed = traffic.drivers[car], max(body.forward_mps, 0.0)
    if row == NOBODY or (row >= held and speed * speed > 3 * driver.braking_mps2 * free_m):
        return FAR
    stop_m = traffic.places[car].along_m + body.nose_m + free_m - SHORT_M
    back_m = next_gate(traffic.network, route)[1] - STOP_LINE_M - stop_m
    if row >= held and back_m < STANDING_BACK_M:  # its turn at the junction may well come first
        stand_back(traffic, car, back_m)
    elif row < held or not is_bus(traffic, car):  # of two buses, one must take the swath
        ease(traffic, car, arrive(driver, speed, free_m - SHORT_M, 0.0), Reason.MANEUVER, bus)
        return stop_m
    return FAR


@rule
def stand_back(traffic: Traffic, car: int, back_m: float) -> None:
    wait = traffic.waits[car]
    wait.stands_back_dm = max(wide(wait.stands_back_dm), int(10 * back_m))


@rule
def covers(traffic: Traffic, bus: int, box: Rectangle) -> bool:
    """Whether a car that appeared there would be in the swath of a bus."""
    run = traffic.runs[bus]
    swath = Swath(bus, wide(run.first_footprint), run.first_footprint + run.footprints, FAR)
    return first_met(traffic, swath, box, 0.0, 0.0) != NOBODY

"""Where to turn the wheel: as the lane bends, and a little more toward the line that is wanted."""

from __future__ import annotations

from typing import Final

from roadsim.compiled.jit import hot_rule, rule, wide
from roadsim.network.network import Piece
from roadsim.network.pieces import is_narrow
from roadsim.network.shapes import clamp
from roadsim.sim.state.car import progress_m, traits_of
from roadsim.sim.state.route import next_spot, spot_of
from roadsim.sim.state.traffic import FAR, SHUNT_STEPS, Body, Pedals, Place, Traffic
from roadsim.sim.vehicles import LONGEST_M

LEAD_S: Final = 0.07  # the wheel takes time to turn
SLACK_M: Final = 0.1  # for the speed that a car may gain between decisions
NIMBLE_MPS: Final = 5.0  # up to here a path is the same at any speed, and above it is drawn out
CLOSING_M: Final = 3.8  # over which an offset fades. It exceeds any nose, which so never overshoots
ALIGNING_M: Final = 0.6  # over which a wrong heading fades
STEEPEST_SIDESTEP: Final = 0.5
LONG_SIDESTEP: Final = 0.45  # the share of it at which the tail of a bus keeps to a narrow lane
ON_LINE_M: Final = 0.02  # an offset that no driver would notice,
SLIGHT: Final = 5e-4  # and likewise a skew or a curvature
SHUNT_STEP_M: Final = 0.754  # 25 of them make a circle of 3 m radius


@rule
def path_scale(speed_mps: float) -> float:
    return max(1.0, speed_mps * (1 / NIMBLE_MPS))


@hot_rule
def full_lock(body: Body) -> float:
    """Its tightest curvature."""
    return 10 / wide(body.turning_dm)


@hot_rule
def is_cramped(body: Body, piece: Piece) -> bool:
    return body.length > LONGEST_M + 1 and is_narrow(piece)


@hot_rule
def steer(
    body: Body, piece: Piece, bend: float, offset_m: float, skew: float, aim_m: float, scale: float
) -> float:
    """The curvature that follows a lane's `bend`, and closes in on the offset `aim_m`."""
    sidestep = piece.side * clamp((aim_m - offset_m) * (1 / CLOSING_M), STEEPEST_SIDESTEP)
    if bend != 0:
        bend /= max(1 - bend * piece.side * offset_m, 0.3)
    elif abs(aim_m - offset_m) < ON_LINE_M:
        sidestep = 0.0
    share = 1 / scale
    sidestep *= min(share, LONG_SIDESTEP) if is_cramped(body, piece) else share
    return clamp(bend + (sidestep - skew) * (share * (1 / ALIGNING_M)), full_lock(body))


@hot_rule
def aim_of(pedals: Pedals, place: Place, lead_m: float) -> float:
    return pedals.later_aim_m if progress_m(place) + lead_m >= pedals.switch_m else pedals.aim_m


@hot_rule
def straight_run_m(traffic: Traffic, car: int) -> float:
    """How far along its leg a driver who is on the line of a straight has nothing to correct."""
    body, pedals, place = traffic.bodies[car], traffic.pedals[car], traffic.places[car]
    piece, lead_m = traffic.network.pieces[place.piece], body.forward_mps * LEAD_S + SLACK_M
    is_straight = abs(body.curvature) + abs(place.skew) + abs(piece.curvature) < SLIGHT
    is_on_line = abs(aim_of(pedals, place, 0.0) - place.offset_m) < ON_LINE_M
    if not (is_straight and is_on_line and traits_of(traffic, car).in_flow):
        return -FAR
    end_m, switch_m = place.piece_m + piece.length_m, pedals.switch_m - place.odometer_m
    run_m = (min(end_m, switch_m) if switch_m > place.along_m else end_m) - lead_m
    return run_m if run_m > place.along_m + SLACK_M else -FAR  # or it would hold for the next leg


@hot_rule
def wanted_curvature(traffic: Traffic, car: int) -> float:
    body, pedals, place = traffic.bodies[car], traffic.pedals[car], traffic.places[car]
    traits, lead_m = traits_of(traffic, car), abs(body.forward_mps) * LEAD_S
    if traits.reverses:
        return shunting_curvature(traffic, car, traffic.shunts[car].driven_m + lead_m)
    if not traits.in_flow:
        return body.curvature
    network = traffic.network
    piece = network.pieces[place.piece]
    bend = piece.curvature
    if place.along_m + lead_m > place.piece_m + piece.length_m:
        bend = network.pieces[
            next_spot(network, traffic.routes[car], spot_of(place)).piece
        ].curvature
    aim_m = aim_of(pedals, place, lead_m)
    curvature = steer(
        body, piece, bend, place.offset_m, place.skew, aim_m, path_scale(body.forward_mps)
    )
    return clamp(curvature, pedals.swerve_mps2 / (body.forward_mps * body.forward_mps + 1e-3))


@rule
def shunting_curvature(traffic: Traffic, car: int, driven_m: float) -> float:
    shunt = traffic.shunts[car]
    step = max(min(int(driven_m / SHUNT_STEP_M), shunt.steps - 1, SHUNT_STEPS - 1), 0)
    return int(shunt.locks[step]) * full_lock(traffic.bodies[car])

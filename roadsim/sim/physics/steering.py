"""Where to turn the wheel: as the lane bends, and a little more toward the line that is wanted."""

from __future__ import annotations

from typing import Final

from roadsim.compiled.jit import hot_rule, rule, wide
from roadsim.network.network import Piece
from roadsim.network.shapes import clamp
from roadsim.sim.state.car import progress_m, traits_of
from roadsim.sim.state.route import next_spot, spot_of
from roadsim.sim.state.traffic import SHUNT_STEPS, Body, Traffic

LEAD_S: Final = 0.07  # the wheel takes time to turn
NIMBLE_MPS: Final = 5.0  # up to here a path is the same at any speed, and above it is drawn out
CLOSING_M: Final = 3.8  # over which an offset fades. It exceeds any nose, which so never overshoots
ALIGNING_M: Final = 0.6  # over which a wrong heading fades
STEEPEST_SIDESTEP: Final = 0.5
SHUNT_STEP_M: Final = 0.754  # 25 of them make a circle of 3 m radius


@rule
def path_scale(speed_mps: float) -> float:
    return max(1.0, speed_mps * (1 / NIMBLE_MPS))


@hot_rule
def full_lock(body: Body) -> float:
    """Its tightest curvature."""
    return 10 / wide(body.turning_dm)


@hot_rule
def steer(
    body: Body, piece: Piece, bend: float, offset_m: float, skew: float, aim_m: float, scale: float
) -> float:
    """The curvature that follows a lane's `bend`, and closes in on the offset `aim_m`."""
    sidestep = piece.side * clamp((aim_m - offset_m) * (1 / CLOSING_M), STEEPEST_SIDESTEP) / scale
    if bend != 0:
        bend /= max(1 - bend * piece.side * offset_m, 0.3)
    wanted = bend + (sidestep - skew) / (ALIGNING_M * scale)
    return wanted if abs(wanted) * body.turning_dm < 10 else clamp(wanted, full_lock(body))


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
    switched = progress_m(place) + lead_m >= pedals.switch_m
    aim_m = pedals.later_aim_m if switched else pedals.aim_m
    curvature = steer(
        body, piece, bend, place.offset_m, place.skew, aim_m, path_scale(body.forward_mps)
    )
    return clamp(curvature, pedals.swerve_mps2 / (body.forward_mps * body.forward_mps + 1e-3))


@rule
def shunting_curvature(traffic: Traffic, car: int, driven_m: float) -> float:
    shunt = traffic.shunts[car]
    step = max(min(int(driven_m / SHUNT_STEP_M), shunt.steps - 1, SHUNT_STEPS - 1), 0)
    return int(shunt.locks[step]) * full_lock(traffic.bodies[car])

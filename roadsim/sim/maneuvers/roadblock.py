"""A police car that stands across the street, and the ways in which a driver gets past one."""

from __future__ import annotations

from typing import Final

from roadsim.compiled.jit import hot_rule, rule
from roadsim.compiled.records import NOBODY
from roadsim.network.ground import spans_under
from roadsim.sim.driving.following import free_road
from roadsim.sim.driving.lookout import Aim, Sees, look_along
from roadsim.sim.maneuvers import shunt
from roadsim.sim.maneuvers.cruise import wants_to_turn
from roadsim.sim.state.car import begin, ease, progress_m, steer_for
from roadsim.sim.state.kinds import Maneuver, Ploy, Purpose, Reason
from roadsim.sim.state.marks import mark_lane
from roadsim.sim.state.traffic import FAR, Traffic

PAVEMENT_M: Final = 2.3  # from the lane's line
PAVEMENT_MPS: Final = 5.0
NEAR_M: Final = 20.0
BESIDE_M: Final = 4.5  # from where its nose would touch the block, to where its axle is past
DODGES: Final[dict[int, str]] = {
    Maneuver.PAVEMENT: "takes the pavement",
    Maneuver.SHUNT: "turns back",
}


@hot_rule
def is_block(traffic: Traffic, car: int) -> bool:
    return traffic.maneuvers[car].kind == Maneuver.BLOCK


@hot_rule
def is_on_pavement(traffic: Traffic, car: int) -> bool:
    return traffic.maneuvers[car].kind == Maneuver.PAVEMENT


def resume(traffic: Traffic, car: int) -> None:
    """For a restored car that stands across its street."""
    traffic.maneuvers[car].kind = Maneuver.BLOCK


@rule
def reserve(traffic: Traffic, car: int) -> None:
    """Drivers at either end of the street see that it is closed."""
    body = traffic.bodies[car]
    for row in spans_under(traffic.network, body.x, body.y):
        mark_lane(traffic, traffic.network.spans[row].lane).blocker = car


@rule
def advance(traffic: Traffic, car: int) -> None:
    intent = traffic.intents[car]
    if intent.has_goal or not intent.blocks:
        turns = wants_to_turn(traffic, car)
        shunt.start(traffic, car, Purpose.TURN_ROUND if turns else Purpose.REGAIN_LANE)


@rule
def try_pavement(traffic: Traffic, car: int) -> bool:
    """Begin to go round a roadblock, if the driver would and there is room."""
    body, place, wait = traffic.bodies[car], traffic.places[car], traffic.waits[car]
    if traffic.intents[car].ploy != Ploy.PAVEMENT or wait.leader == NOBODY or wait.gap_m > NEAR_M:
        return False
    if traffic.maneuvers[wait.leader].kind != Maneuver.BLOCK:
        return False
    past_m = place.along_m + wait.gap_m + body.nose_m + BESIDE_M
    aim = Aim(PAVEMENT_M, past_m, 0.0, True)
    if look_along(traffic, car, aim, past_m + 1, Sees.EVERYTHING)[0] != FAR:
        return False
    begin(traffic, car, Maneuver.PAVEMENT)
    steer_for(traffic, car, PAVEMENT_M, past_m, 0.0)
    return True


@rule
def pace_on_pavement(traffic: Traffic, car: int) -> float:
    pedal = free_road(traffic.drivers[car], traffic.bodies[car].speed, PAVEMENT_MPS)
    ease(traffic, car, pedal, Reason.NOTHING, NOBODY)
    return FAR


@rule
def advance_on_pavement(traffic: Traffic, car: int) -> None:
    if progress_m(traffic.places[car]) >= traffic.pedals[car].switch_m:
        begin(traffic, car, Maneuver.MERGE)

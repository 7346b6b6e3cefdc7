"""Going round something that stands in the lane: a wreck, a van, a bus or a badly parked car."""

from __future__ import annotations

from typing import Final

from roadsim.compiled.jit import rule
from roadsim.compiled.records import NOBODY
from roadsim.sim import vehicles
from roadsim.sim.driving.following import free_road
from roadsim.sim.driving.lookout import Aim, Sees, look_along
from roadsim.sim.maneuvers import call, passing
from roadsim.sim.maneuvers.cruise import is_worth_passing
from roadsim.sim.maneuvers.passing import MERGE_RUN_M, NO_PASS, Pass, across_m
from roadsim.sim.state.car import ease, id_of
from roadsim.sim.state.kinds import Maneuver, Reason
from roadsim.sim.state.traffic import FAR, Traffic

NEAR_M: Final = 22.0
PULLING_OUT_MPS: Final = 3.5
SKIRTING_MPS: Final = 7.0
LONGEST_M: Final = 32.0  # of things in a row


@rule
def plan(traffic: Traffic, car: int) -> Pass:
    body, place, wait = traffic.bodies[car], traffic.places[car], traffic.waits[car]
    its_kind, its_mps = traffic.maneuvers[wait.leader].kind, traffic.bodies[wait.leader].speed
    stays = its_mps == 0 and its_kind in (Maneuver.WRECK, Maneuver.PARKED, Maneuver.DELIVER)
    stays |= call.may_be_passed(traffic, wait.leader)
    stays &= is_worth_passing(traffic, car, wait.leader)
    is_quarry = id_of(traffic, wait.leader) == traffic.intents[car].quarry_id
    if not stays or is_quarry or wait.gap_m > NEAR_M or body.speed > SKIRTING_MPS:
        return NO_PASS
    first_m = place.along_m + wait.gap_m + body.nose_m + 6
    first_m += max(traffic.bodies[wait.leader].length - vehicles.LONGEST_M, 0.0)
    for beyond_m in range(0, int(LONGEST_M), 3):
        aim = Aim(across_m(traffic, car), first_m + beyond_m, 0.0, True)
        end_m = aim.switch_m + body.nose_m + MERGE_RUN_M + 2
        if end_m > passing.straight_end_m(traffic, car):
            break
        is_clear = passing.is_oncoming_clear(traffic, car, end_m, 1.0)
        if not (is_clear and passing.is_unreserved(traffic, car, end_m)):
            break
        free_m = look_along(traffic, car, aim, end_m - body.nose_m + 1, Sees.EVERYTHING)[0]
        if free_m == FAR:
            return passing.pass_ending_at(traffic, car, end_m)
        if place.along_m + free_m < aim.switch_m:
            break  # there is no way past, wherever it pulls in
    return NO_PASS


@rule
def start(traffic: Traffic, car: int, planned: Pass) -> None:
    passing.start(traffic, car, Maneuver.SKIRT, across_m(traffic, car), planned)


@rule
def pace(traffic: Traffic, car: int) -> float:
    is_out = traffic.places[car].offset_m < across_m(traffic, car) / 2
    wanted_mps = SKIRTING_MPS if is_out else PULLING_OUT_MPS
    pedal = free_road(traffic.drivers[car], traffic.bodies[car].speed, wanted_mps)
    ease(traffic, car, pedal, Reason.NOTHING, NOBODY)
    return passing.stop_beside_landing(traffic, car)


@rule
def advance(traffic: Traffic, car: int) -> None:
    passing.pull_in_if_clear(traffic, car, Sees.EVERYTHING)

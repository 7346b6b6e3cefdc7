"""Getting back onto the line of a lane: after a pass, from the curb, or after a mishap."""

from __future__ import annotations

from typing import Final

from roadsim.compiled.jit import rule
from roadsim.sim.maneuvers import passing
from roadsim.sim.state.car import begin, forces_way, is_off_line, nose_along_m
from roadsim.sim.state.kinds import Maneuver, Notice
from roadsim.sim.state.traffic import Traffic

OVER_CENTER_M: Final = -0.9  # the offset from which a body reaches into the oncoming lane
BETWEEN_LANES_M: Final = -2.3  # up to which oncoming cars can still get by


@rule
def reserve(traffic: Traffic, car: int) -> None:
    offset_m = traffic.places[car].offset_m
    if offset_m < OVER_CENTER_M:
        end_m = nose_along_m(traffic, car) + passing.merge_run_m(traffic.bodies[car].speed)
        notice = Notice.PULL_ASIDE if offset_m > BETWEEN_LANES_M else Notice.KEEP_OUT
        notice = notice if forces_way(traffic, car) else Notice.KEEP_OUT
        passing.reserve_beside(traffic, car, notice, end_m)


@rule
def advance(traffic: Traffic, car: int) -> None:
    if not is_off_line(traffic.places[car]):
        begin(traffic, car, Maneuver.CRUISE)

"""Where lanes are marked, going no further than from where one can still reach the right one.

So cars for a turn lane that is full wait in line short of it, and none stands across two lanes.
"""

from __future__ import annotations

from typing import Final

from roadsim.compiled.jit import rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.network import SIDES, stop_line_m
from roadsim.sim.driving.following import arrive, stopping_m
from roadsim.sim.junctions.lane_choice import CHANGE_RUN_M, last_span, suits
from roadsim.sim.maneuvers.change_lane import changes_needed
from roadsim.sim.state.car import ease, is_bus, nose_along_m, tail_along_m, tail_m
from roadsim.sim.state.kinds import Reason
from roadsim.sim.state.patience import GIVING_UP_S
from roadsim.sim.state.route import lane_of, street_m
from roadsim.sim.state.traffic import Traffic

SPARE_M: Final = 1.0  # beyond the run that a change of lane takes
# Behind a queue that never moves. That may wait for a wreck, and so be in no circle.
QUEUING_S: Final = 120.0


@rule
def pace(traffic: Traffic, car: int) -> None:
    route, intent, row = (
        traffic.routes[car],
        traffic.intents[car],
        int(traffic.routes[car].lanes[0]),
    )
    from_m = tail_along_m(traffic, car)
    if route.reserved > 0 or intent.siren or intent.parks or suits(traffic, car, 0, row, from_m):
        return
    if last_span(traffic, car, row, from_m) == NOBODY and not is_bus(traffic, car):
        for side in SIDES:
            changes = changes_needed(traffic, car, side, from_m)
            if changes > 0:
                return wait_for_lane(traffic, car, side, changes)


@rule
def wait_for_lane(traffic: Traffic, car: int, side: int, changes: int) -> None:
    body, driver, place = traffic.bodies[car], traffic.drivers[car], traffic.places[car]
    lane, leader = (
        lane_of(traffic.network, traffic.routes[car], 0),
        wide(place.abreast[int(side > 0)]),
    )
    first_m = lane.sorting_m + body.nose_m + SPARE_M / 2
    last_m = stop_line_m(lane) - CHANGE_RUN_M - SPARE_M
    if last_m < first_m:
        return
    last_m -= (changes - 1) * (CHANGE_RUN_M + SPARE_M)
    if leader != NOBODY:
        its = traffic.bodies[leader]
        end_m = place.along_m + street_m(traffic, leader) - street_m(traffic, car) - tail_m(its)
        end_m += stopping_m(traffic.drivers[leader], its.speed) - driver.min_gap_m
        leader = leader if end_m - CHANGE_RUN_M - SPARE_M < last_m else NOBODY
        last_m = min(last_m, end_m - CHANGE_RUN_M - SPARE_M)
    left_m = max(first_m, last_m) - nose_along_m(traffic, car)
    is_patient = traffic.maneuvers[car].held_s < (GIVING_UP_S if leader == NOBODY else QUEUING_S)
    if is_patient and left_m > -SPARE_M / 2 and traffic.waits[car].concessions == 0:
        pedal = max(arrive(driver, body.speed, left_m, 0.0), -driver.braking_mps2)
        ease(
            traffic,
            car,
            pedal,
            Reason.NOTHING.value if leader == NOBODY else Reason.LEADER.value,
            leader,
        )

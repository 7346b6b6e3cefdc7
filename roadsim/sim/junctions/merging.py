"""Following a car into a lane from another side: onto a ring, or where two lanes become one.

Elsewhere a car waits until those whose ways meet its own have left the junction.
"""

from __future__ import annotations

from typing import Final

from roadsim.compiled.jit import hot_rule, rule
from roadsim.compiled.records import NOBODY
from roadsim.sim.driving.following import keep_safe
from roadsim.sim.state.car import nose_along_m, tail_along_m
from roadsim.sim.state.kinds import Notice
from roadsim.sim.state.marks import mark_stretch
from roadsim.sim.state.route import connector_of, lane_of, leg_start_m, occupancy_of
from roadsim.sim.state.traffic import Route, Traffic

SLANT_M: Final = 1.5  # by which two ways into a lane may differ about who is how far ahead
ANTICIPATION_S: Final = 1.0
MOST_ANTICIPATED_M: Final = 6.0  # under a car and two slants, or each could take the other to lead


@hot_rule
def merges(traffic: Traffic, car: int) -> bool:
    route, does = traffic.routes[car], False
    for leg in range(route.reserved):
        does |= connector_of(traffic.network, route, leg).merges
    return does


@rule
def anticipated_m(traffic: Traffic, car: int, route: Route, leg: int) -> float:
    """At a ring, drivers judge each other by where they are about to be."""
    ahead_m = min(ANTICIPATION_S * max(traffic.bodies[car].forward_mps, 0.0), MOST_ANTICIPATED_M)
    return ahead_m * lane_of(traffic.network, route, leg + 1).is_ring


@rule
def mark_merging(traffic: Traffic, car: int, first_leg: int) -> None:
    """In each lane that it has leave to merge into, from this leg on."""
    network, route = traffic.network, traffic.routes[car]
    for leg in range(first_leg, route.reserved):
        if connector_of(network, route, leg).merges:
            tail_m = tail_along_m(traffic, car) - leg_start_m(network, route, leg + 1) - SLANT_M
            tail_m += anticipated_m(traffic, car, route, leg)
            row = mark_stretch(traffic, car, Notice.MERGING, route.lanes[leg + 1], tail_m, tail_m)
            if row != NOBODY:
                traffic.stretches[row].via = route.connectors[leg]


@rule
def can_follow_in(traffic: Traffic, car: int, route: Route, leg: int) -> bool:
    """Whether all who come to the lane beyond by other ways are safely ahead."""
    driver, speed = traffic.drivers[car], max(traffic.bodies[car].forward_mps, 0.0)
    to_go_m = leg_start_m(traffic.network, route, leg + 1) - nose_along_m(traffic, car)
    to_go_m -= anticipated_m(traffic, car, route, leg)
    row = occupancy_of(traffic, route, leg + 1).first_stretch
    while row != NOBODY:
        stretch = traffic.stretches[row]
        if stretch.notice == Notice.MERGING and stretch.via != route.connectors[leg]:
            gap_m, its_mps = to_go_m + stretch.from_m, traffic.bodies[stretch.owner].forward_mps
            pedal = keep_safe(driver, traffic.conditions[0], speed, gap_m, max(its_mps, 0.0))
            if gap_m < 0 or pedal < -driver.braking_mps2:
                return False
        row = stretch.next
    return True

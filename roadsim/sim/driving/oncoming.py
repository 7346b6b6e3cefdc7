"""Crossing the way of oncoming traffic, timed by where the two ways meet.

A car may be let in while another still holds a way across its own, if it will come to that way
after the other has left it. Until then it *passes behind*: it stays able to stop short of that
way, and nobody is let in behind it in turn. So a wrong guess costs time, and never safety.
"""

from __future__ import annotations

import math
from typing import Final

from roadsim.compiled.jit import rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.network import MEETING_LEAD_M, STOP_LINE_M, Conflict, Connector
from roadsim.sim.driving.following import arrive, keep_safe
from roadsim.sim.state.car import desired_mps, ease
from roadsim.sim.state.kinds import Reason
from roadsim.sim.state.route import connector_of, lane_of
from roadsim.sim.state.traffic import FAR, Traffic

BRISK: Final = 1.45  # times a driver's cornering, since a tile is tighter than a real junction
BRISK_GRIP: Final = 0.6  # the largest share of the grip that this may use
REACTION_S: Final = 0.3
OVERRUN_M: Final = 1.0  # into the other way, from where it does better to drive out of it


@rule
def cornering_on_mps2(traffic: Traffic, car: int, connector: Connector) -> float:
    driver = traffic.drivers[car]
    usual_mps2 = wide(driver.cornering_mps2)
    if not connector.is_brisk or driver.takes_risks:
        return usual_mps2
    return max(usual_mps2, min(BRISK * usual_mps2, BRISK_GRIP * traffic.conditions[0].grip_mps2))


@rule
def crossing_mps(traffic: Traffic, car: int) -> float:
    connector = connector_of(traffic.network, traffic.routes[car], 0)
    squared = cornering_on_mps2(traffic, car, connector) / max(connector.curvature, 1e-9)
    return min(math.sqrt(squared), desired_mps(traffic, car))


@rule
def way_to_m(traffic: Traffic, car: int, place_dm: int) -> float:
    """To a place that a conflict names."""
    end_m = lane_of(traffic.network, traffic.routes[car], 0).length_m
    return end_m - MEETING_LEAD_M + place_dm / 10 - traffic.places[car].along_m


@rule
def time_to_s(traffic: Traffic, car: int, place_dm: int) -> float:
    """If nothing holds it up."""
    driver, speed = traffic.drivers[car], max(traffic.bodies[car].forward_mps, 0.0)
    way_m, top_mps = max(way_to_m(traffic, car, place_dm), 0.0), crossing_mps(traffic, car)
    if speed > top_mps:
        turning_m = min(max(place_dm / 10 - MEETING_LEAD_M, 0.0), way_m)
        slowing_m = (speed - top_mps) ** 2 / (2 * driver.braking_mps2)
        return turning_m / top_mps + (way_m - turning_m + slowing_m) / speed
    there_mps = min(math.sqrt(speed * speed + 2 * driver.acceleration_mps2 * way_m), top_mps)
    lost_m = (there_mps - speed) ** 2 / (2 * driver.acceleration_mps2)
    return (way_m + lost_m) / max(there_mps, 0.01)


@rule
def clearing_s(traffic: Traffic, car: int, place_dm: int) -> float:
    """The same, behind those that it follows there."""
    driver, longest_s, behind_s = traffic.drivers[car], 0.0, 0.0
    spacing_m = traffic.bodies[car].length + driver.min_gap_m
    spacing_s = driver.headway_s + spacing_m / crossing_mps(traffic, car)
    while car != NOBODY and way_to_m(traffic, car, place_dm) > 0:
        longest_s = max(longest_s, time_to_s(traffic, car, place_dm) + behind_s)
        car, behind_s = wide(traffic.places[car].ahead), behind_s + spacing_s
    return longest_s


@rule
def spare_s(traffic: Traffic, car: int, other: int) -> float:
    """From when the other has left its way to when it would have to brake for that."""
    conflict = conflict_with(traffic, car, other)
    gone_s = clearing_s(traffic, other, wide(conflict.cleared_dm))
    braking_s = crossing_mps(traffic, car) / (2 * traffic.conditions[0].hardest_braking_mps2)
    arrival_s = time_to_s(traffic, car, wide(conflict.meets_dm))
    return arrival_s - braking_s - REACTION_S - gone_s if gone_s > 0 else FAR


@rule
def conflict_with(traffic: Traffic, car: int, other: int) -> Conflict:
    """Of two cars that come to one junction next."""
    network, routes = traffic.network, traffic.routes
    first = connector_of(network, routes[car], 0).first_conflict
    return network.conflicts[first + connector_of(network, routes[other], 0).index]


@rule
def ways_meet(traffic: Traffic, car: int, other: int) -> bool:
    conflict, bodies = conflict_with(traffic, car, other), traffic.bodies
    swept_dm = wide(bodies[car].sweep_dm) + bodies[other].sweep_dm
    return conflict.meets_dm > 0 and conflict.gap_dm < swept_dm


@rule
def approaches(traffic: Traffic, car: int) -> range:
    """The spans of the lanes that lead into its next junction."""
    network = traffic.network
    junction = network.junctions[lane_of(network, traffic.routes[car], 0).junction]
    last = network.connectors[junction.first_connector + junction.connectors - 1]
    return range(wide(junction.first_span), junction.first_span + last.entry + 1)


@rule
def pass_behind(traffic: Traffic, car: int) -> None:
    """Mind those who were let in before it, until they have left its way."""
    route, driver = traffic.routes[car], traffic.drivers[car]
    route.passes_behind, speed = False, max(traffic.bodies[car].forward_mps, 0.0)
    if route.reserved == 0:
        return
    for row in approaches(traffic, car):
        other = wide(traffic.occupancy[traffic.network.spans[row].lane].first)
        while other != NOBODY:
            left_m = room_behind_m(traffic, car, other)
            if left_m < FAR:
                route.passes_behind = True
                pedal = keep_safe(driver, traffic.conditions[0], speed, left_m, 0.0)
                if spare_s(traffic, car, other) < 0:
                    gentle = max(
                        arrive(driver, speed, left_m - STOP_LINE_M, 0.0), -driver.braking_mps2
                    )
                    pedal = min(pedal, gentle)
                ease(traffic, car, pedal, Reason.CROSS_TRAFFIC, other)
            other = wide(traffic.places[other].behind)


@rule
def room_behind_m(traffic: Traffic, car: int, other: int) -> float:
    """How far it may drive before the other has gone by, or FAR."""
    if traffic.routes[other].reserved == 0 or not ways_meet(traffic, car, other):
        return FAR
    conflict, speed = conflict_with(traffic, car, other), traffic.bodies[other].forward_mps
    if traffic.places[other].astray and speed == 0:
        return FAR  # it is an obstacle like any other
    skid_m = max(speed, 0.0) ** 2 / (2 * traffic.conditions[0].grip_mps2)
    left_m = way_to_m(traffic, car, wide(conflict.meets_dm))
    is_gone = way_to_m(traffic, other, wide(conflict.cleared_dm)) < skid_m
    return FAR if is_gone or left_m < -OVERRUN_M else left_m

"""The least time from a street to a door, told from the times to both from a few landmarks.

No way can be quicker than the difference, or it would be a shortcut from the landmark as well.
"""

from __future__ import annotations

import math
from typing import Final

from roadsim.city.grid import TILE_M
from roadsim.compiled.jit import hot_rule, rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.driveways import Door
from roadsim.network.network import (
    Connector,
    Lane,
    Network,
    connectors_of,
    first_lane_of,
    is_lawful,
    lane_beyond,
    may_enter,
    spans_in,
)
from roadsim.network.users import EVERYONE
from roadsim.sim.routing.heap import pop, push, top
from roadsim.sim.state.scratch import LANDMARKS
from roadsim.sim.state.traffic import FAR, Traffic

NEVER_S: Final = 1e6


@rule
def free_s(lane: Lane) -> float:
    """With the junction at its end."""
    return (lane.length_m + TILE_M) / lane.limit_mps


@hot_rule
def open_street_beyond(network: Network, lane: Lane, connector: Connector, user: int) -> int:
    """Or NOBODY, if no trip is planned that way."""
    onward = lane_beyond(network, lane, connector)
    is_open = connector.is_usual and not connector.is_stub and is_lawful(connector, user)
    is_open = is_open and may_enter(onward, user)
    return wide(onward.street) if is_open else NOBODY


@rule
def aim_at(traffic: Traffic, door: Door) -> None:
    """Take the bearings of the streets that pass a door, for `least_s`."""
    network, goal = traffic.network, traffic.bearings[len(traffic.network.streets)]
    for landmark in range(LANDMARKS):
        if not traffic.tally[0].has_landmarks:
            measure_from(traffic, landmark)
        goal.from_s[landmark] = NEVER_S
        for index in spans_in(network, door.x, door.y):
            row = network.lanes[network.spans[index].lane].street
            start_s = traffic.bearings[row].from_s[landmark] - free_s(first_lane_of(network, row))
            goal.from_s[landmark] = min(goal.from_s[landmark], start_s)
    traffic.tally[0].has_landmarks = True


@hot_rule
def least_s(traffic: Traffic, row: int) -> float:
    """From the end of a street."""
    own, goal, most_s = traffic.bearings[row], traffic.bearings[len(traffic.network.streets)], 0.0
    for landmark in range(LANDMARKS):
        most_s = max(most_s, goal.from_s[landmark] - own.from_s[landmark])
    return most_s


@rule
def measure_from(traffic: Traffic, landmark: int) -> None:
    """By Dijkstra's search."""
    network, bearings = traffic.network, traffic.bearings
    for row in range(len(network.streets)):
        bearings[row].from_s[landmark] = NEVER_S
    first, size = outermost(network, 2 * math.pi * landmark / LANDMARKS), 0
    if first != NOBODY:
        bearings[first].from_s[landmark], size = 0.0, push(traffic, 0, 0.0, first)
    while size > 0:
        row, size = top(traffic)[1], pop(traffic, size)
        lane = first_lane_of(network, row)
        for index in connectors_of(lane):
            onward = open_street_beyond(network, lane, network.connectors[index], EVERYONE)
            if onward != NOBODY:
                cost_s = bearings[row].from_s[landmark] + free_s(first_lane_of(network, onward))
                if cost_s < bearings[onward].from_s[landmark] - 0.02:  # above the heap's rounding
                    bearings[onward].from_s[landmark] = cost_s
                    size = push(traffic, size, cost_s, onward)


@rule
def outermost(network: Network, angle: float) -> int:
    """The street that ends furthest in a direction, of those that lead back into town."""
    cos, sin, best, furthest_m = math.cos(angle), math.sin(angle), NOBODY, -FAR
    for row in range(len(network.streets)):
        lane = first_lane_of(network, row)
        if lane.junction != NOBODY and network.streets[row].has_way_back:
            end = network.junctions[lane.junction]
            out_m = end.x * cos + end.y * sin
            if out_m > furthest_m:
                best, furthest_m = row, out_m
    return best

"""The least time from a lane to a door, told from the times to both from a few landmarks.

No way can be quicker than the difference, or it would be a shortcut from the landmark as well.
"""

from __future__ import annotations

import math
from typing import Final

from roadsim.city.grid import TILE_M
from roadsim.compiled.jit import hot_rule, rule
from roadsim.compiled.records import NOBODY
from roadsim.network.driveways import Door
from roadsim.network.network import Connector, Lane, Network, connectors_of, first_twin, spans_in
from roadsim.sim.routing.heap import pop, push, top
from roadsim.sim.state.scratch import LANDMARKS
from roadsim.sim.state.traffic import FAR, Traffic

NEVER_S: Final = 1e6


@rule
def free_s(lane: Lane) -> float:
    """With the junction at its end."""
    return (lane.length_m + TILE_M) / lane.limit_mps


@hot_rule
def street_beyond(network: Network, lane: Lane, connector: Connector) -> int:
    """Its first lane, or NOBODY if no trip is planned that way."""
    onward = first_twin(network, lane.first_exit + connector.exit)
    is_open = connector.is_usual and not (connector.is_stub or network.lanes[onward].is_closed)
    return onward if is_open else NOBODY


@rule
def aim_at(traffic: Traffic, door: Door) -> None:
    """Take the bearings of the lanes that pass a door, for `least_s`."""
    network, goal = traffic.network, traffic.bearings[len(traffic.network.lanes)]
    for landmark in range(LANDMARKS):
        if not traffic.tally[0].has_landmarks:
            measure_from(traffic, landmark)
        goal.from_s[landmark] = NEVER_S
        for index in spans_in(network, door.x, door.y):
            row = first_twin(network, network.spans[index].lane)
            start_s = traffic.bearings[row].from_s[landmark] - free_s(network.lanes[row])
            goal.from_s[landmark] = min(goal.from_s[landmark], start_s)
    traffic.tally[0].has_landmarks = True


@hot_rule
def least_s(traffic: Traffic, row: int) -> float:
    """From the end of a lane."""
    own, goal, most_s = traffic.bearings[row], traffic.bearings[len(traffic.network.lanes)], 0.0
    for landmark in range(LANDMARKS):
        most_s = max(most_s, goal.from_s[landmark] - own.from_s[landmark])
    return most_s


@rule
def measure_from(traffic: Traffic, landmark: int) -> None:
    """By Dijkstra's search."""
    network, bearings = traffic.network, traffic.bearings
    for row in range(len(network.lanes)):
        bearings[row].from_s[landmark] = NEVER_S
    first, size = outermost(network, 2 * math.pi * landmark / LANDMARKS), 0
    if first != NOBODY:
        bearings[first].from_s[landmark], size = 0.0, push(traffic, 0, 0.0, first)
    while size > 0:
        row, size = top(traffic)[1], pop(traffic, size)
        for index in connectors_of(network.lanes[row]):
            onward = street_beyond(network, network.lanes[row], network.connectors[index])
            if onward != NOBODY:
                cost_s = bearings[row].from_s[landmark] + free_s(network.lanes[onward])
                if cost_s < bearings[onward].from_s[landmark] - 0.02:  # above the heap's rounding
                    bearings[onward].from_s[landmark] = cost_s
                    size = push(traffic, size, cost_s, onward)


@rule
def outermost(network: Network, angle: float) -> int:
    """The lane that ends furthest in a direction, of those that lead back into town."""
    cos, sin, best, furthest_m = math.cos(angle), math.sin(angle), NOBODY, -FAR
    for row in range(len(network.lanes)):
        lane = network.lanes[row]
        if lane.junction != NOBODY and lane.has_way_back and not lane.is_second:
            end = network.junctions[lane.junction]
            out_m = end.x * cos + end.y * sin
            if out_m > furthest_m:
                best, furthest_m = row, out_m
    return best

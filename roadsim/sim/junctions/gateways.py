"""Turning back at a gateway, across a lane whose cars drive off the map without asking."""

from __future__ import annotations

from roadsim.city.grid import TILE_M
from roadsim.compiled.jit import hot_rule, rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.network import Lane, stop_line_m
from roadsim.sim.driving.following import stopping_m
from roadsim.sim.state.car import nose_along_m
from roadsim.sim.state.kinds import Notice
from roadsim.sim.state.marks import mark_stretch
from roadsim.sim.state.patience import PATIENCE_S
from roadsim.sim.state.route import lane_of
from roadsim.sim.state.traffic import Traffic


@hot_rule
def needs_gateway(traffic: Traffic, car: int) -> bool:
    """Whether it is turning there, or has waited long to."""
    route, wait = traffic.routes[car], traffic.waits[car]
    if not (route.reserved > 0 or (wait.asks and wait.waited_s > PATIENCE_S)):
        return False
    return lane_of(traffic.network, route, 0).shares_gateway


@rule
def keep_gateway_clear(traffic: Traffic, car: int) -> None:
    """Of its own lane too, since its loop may cross that."""
    own = wide(traffic.routes[car].lanes[0])
    for row in (own, lane_beside(traffic.network.lanes[own])):
        lane = traffic.network.lanes[row]
        mark_stretch(traffic, car, Notice.KEEP_OUT, row, stop_line_m(lane), lane.length_m + TILE_M)


@rule
def leaves_beside(traffic: Traffic, own: Lane) -> int:
    """A car in the other lane that is too near the gateway to stop for a turn there."""
    row = lane_beside(own)
    other, line_m = wide(traffic.occupancy[row].first), stop_line_m(traffic.network.lanes[row])
    if other == NOBODY or not traffic.routes[other].leaves:
        return NOBODY
    stops_m = nose_along_m(traffic, other) + stopping_m(
        traffic.drivers[other], traffic.bodies[other].speed
    )
    return other if stops_m > line_m else NOBODY


@rule
def lane_beside(lane: Lane) -> int:
    return wide(max(lane.left, lane.right))

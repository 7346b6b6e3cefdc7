"""What a car holds of the junctions ahead, and the room that it is promised beyond them."""

from __future__ import annotations

from typing import Final

from roadsim.compiled.jit import hot_rule, rule
from roadsim.compiled.records import NOBODY
from roadsim.network.network import STOP_LINE_M, stop_line_m
from roadsim.sim.junctions.claims import Claim, claim, reach_dm
from roadsim.sim.state.car import nose_along_m, queue_length_m
from roadsim.sim.state.marks import lock_lane, mark_lane, unlock_lane
from roadsim.sim.state.route import connector_of, lane_of, leg_length_m, next_gate
from roadsim.sim.state.traffic import LEGS, Traffic

OVER_THE_LINE_M: Final = 0.3
CORRIDOR_M: Final = 100.0  # that a siren clears ahead of it


@hot_rule
def hold(traffic: Traffic, car: int, first_leg: int, is_new: bool) -> None:
    """Mark the car's reserved connectors from this leg on, and its room beyond them.

    Of a lane's holders the newest is named. In a survey it is the highest row, in any order.
    """
    network, route, length_m = traffic.network, traffic.routes[car], queue_length_m(traffic, car)
    for leg in range(first_leg, route.reserved + 1):
        occupancy = lock_lane(traffic, route.lanes[leg])
        if leg > first_leg:
            occupancy.inbound_m += length_m
            occupancy.comer = max(occupancy.comer, car)
        if leg == route.reserved:
            occupancy.load_m += length_m
        else:
            occupancy.holder = car if is_new else max(occupancy.holder, car)
            occupancy.is_held_from_afar |= leg > 0
        unlock_lane(traffic, route.lanes[leg])
    for leg in range(first_leg, route.reserved):
        claim(traffic, route, leg, Claim.HELD, reach_dm(traffic, car))
        lane = lane_of(network, route, leg)
        signal = network.junctions[lane.junction].signal
        if signal != NOBODY and (leg > 0 or nose_along_m(traffic, car) < lane.length_m):
            traffic.signals[signal].busy = True  # every thread writes the same


@hot_rule
def note_trespass(traffic: Traffic, car: int) -> None:
    """A car that is in a junction holds it, however it got there."""
    route = traffic.routes[car]
    while route.reserved < LEGS - 2 and lane_of(traffic.network, route, 0).junction != NOBODY:
        gate, line_m = next_gate(traffic.network, route)
        is_short = nose_along_m(traffic, car) < line_m + OVER_THE_LINE_M
        if is_short or connector_of(traffic.network, route, gate).is_stub:
            return
        route.reserved, route.trespasses = route.reserved + 1, True


@rule
def blocks_junction(traffic: Traffic, car: int) -> bool:
    """Whether a car stands with a junction in hand, where none should wait."""
    route = traffic.routes[car]
    if route.reserved == 0 or traffic.bodies[car].speed != 0:
        return False
    return not connector_of(traffic.network, route, route.reserved - 1).is_refuge


@rule
def give_back(traffic: Traffic, car: int, stopping_m: float) -> None:
    """Let go of the junctions ahead of a car, from the first place where it can stop and wait."""
    network, route, leg_m = traffic.network, traffic.routes[car], 0.0
    nose_m = nose_along_m(traffic, car) + stopping_m
    for leg in range(route.reserved):
        lane = lane_of(network, route, leg)
        in_refuge = leg > 0 and connector_of(network, route, leg - 1).is_refuge
        if (lane.length_m > 0 or in_refuge) and nose_m < leg_m + stop_line_m(lane) + STOP_LINE_M:
            route.reserved = leg
            return
        leg_m += leg_length_m(network, route, leg)


@rule
def clear_corridor(traffic: Traffic, car: int) -> None:
    """Mark the lanes ahead of a siren or a getaway. Their traffic goes first, and none joins it.

    The corridor ends short of a car that it chases, whose way it must not clear.
    """
    network, route, intent, leg_m = traffic.network, traffic.routes[car], traffic.intents[car], 0.0
    for leg in range(LEGS):
        if route.lanes[leg] == intent.quarry_lane and intent.quarry_id:
            return
        occupancy = mark_lane(traffic, route.lanes[leg])
        occupancy.siren, occupancy.siren_connector = car, route.connectors[leg]
        leg_m += leg_length_m(network, route, leg)
        if leg_m > traffic.places[car].along_m + CORRIDOR_M:
            return

"""Whether a car that enters a junction can also leave it."""

from __future__ import annotations

from typing import Final

from roadsim.city.grid import TILE_M
from roadsim.compiled.jit import hot_rule, rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.network import (
    Network,
    connectors_of,
    lane_beyond,
    lanes_of,
    may_enter,
    stop_line_m,
    storage_m,
    street_of,
)
from roadsim.sim.driving.lookout import ON_THE_LINE, Sees, ghost_from, sweep
from roadsim.sim.junctions.gateways import leaves_beside
from roadsim.sim.state.car import nose_along_m, queue_length_m, tail_along_m
from roadsim.sim.state.kinds import Reason
from roadsim.sim.state.marks import CLOSURES, HAZARDS, marked_by
from roadsim.sim.state.patience import STANDING_S
from roadsim.sim.state.route import (
    RING_LEGS,
    connector_of,
    lane_end_m,
    lane_of,
    leaves_map_by,
    leg_start_m,
    occupancy_of,
)
from roadsim.sim.state.traffic import FAR, LEGS, Route, Traffic

LONGEST_CHAIN: Final = 6  # of junctions that touch, and are crossed in one go
LAST_GATE: Final = LEGS - LONGEST_CHAIN - 2  # beyond it, a chain could outrun the planned legs
SPARE_GAPS: Final = 1  # that a joiner leaves behind, so that no loop of streets can fill up
QUEUING_MPS: Final = 1.0
RING_STORAGE_M: Final = 38.0  # half its length. It takes eight cars to lock one
RING_SPARE_M: Final = 7.0
Refusal = tuple[int, int]  # a Reason, and the car that causes it


@hot_rule
def next_refuge(network: Network, route: Route, gate: int) -> int:
    """The first leg beyond a junction on which a car may wait, or from which it leaves the map."""
    for leg in range(gate + 1, gate + LONGEST_CHAIN):
        lane, is_refuge = (
            lane_of(network, route, leg),
            connector_of(network, route, leg - 1).is_refuge,
        )
        if is_refuge or lane.length_m > 0 or leaves_map_by(route, lane):
            return leg
    return gate + LONGEST_CHAIN


@rule
def lack_of_room(traffic: Traffic, car: int, route: Route, gate: int, refuge: int) -> Refusal:
    """Why the car could not drive from its gate to its refuge and stand there, if it could not."""
    network, lane = traffic.network, int(route.lanes[refuge])
    occupancy, beyond = traffic.occupancy[lane], network.lanes[lane]
    is_stub = connector_of(network, route, refuge - 1).is_stub
    if is_stub or not may_enter(beyond, route.user):
        return Reason.WAY_BLOCKED.value, NOBODY
    line_m = stop_line_m(beyond)
    needed_m = occupancy.inbound_m + queue_length_m(traffic, car) + (line_m - storage_m(beyond))
    if lane_of(network, route, gate).shares_gateway:
        other = leaves_beside(traffic, lane_of(network, route, gate))
        if other != NOBODY:
            return Reason.CROSS_TRAFFIC.value, other
    if not connector_of(network, route, gate).circles:  # on a ring, each just follows the next
        reason, other = crowding(traffic, car, route, gate, refuge, needed_m)
        if reason != Reason.NOTHING:
            return reason, other
    return closure(traffic, car, route, gate, refuge, min(needed_m, max(line_m, 0.0)))


@hot_rule
def crowding(
    traffic: Traffic, car: int, route: Route, gate: int, refuge: int, needed_m: float
) -> Refusal:
    network, lane = traffic.network, int(route.lanes[refuge])
    occupancy, beyond = traffic.occupancy[lane], network.lanes[lane]
    for leg in range(gate, refuge):
        other = stands_in_junction(traffic, car, route, leg)
        if other != NOBODY:
            return Reason.WAY_BLOCKED.value, other
    load_m = taken_m(traffic, lane)
    room_m = storage_m(beyond) + TILE_M * leaves_map_by(route, beyond)
    if beyond.is_ring:
        # Two full rings that touch would wait for each other with nobody standing.
        is_opener = traffic.waits[car].concessions > 0 or lane_of(network, route, gate).is_ring
        is_full, other = ring_is_full(traffic, car, lane, is_opener)
        if is_full:
            other = last_bound_for(traffic, route, refuge) if other == NOBODY else other
            return Reason.EXIT_FULL.value, other
    elif load_m > 0 and load_m + traffic.bodies[car].length > room_m:
        return Reason.EXIT_FULL.value, last_bound_for(traffic, route, refuge)
    if occupancy.blocker != NOBODY and finds_own_way(traffic, car, route):
        return Reason.WAY_BLOCKED.value, occupancy.blocker
    other = queues_within(traffic, car, lane, needed_m)
    return Reason.NOTHING.value if other == NOBODY else Reason.EXIT_FULL.value, other


@rule
def finds_own_way(traffic: Traffic, car: int, route: Route) -> bool:
    """One that is told its way may be meant to enter a blocked street."""
    return not route.guided or (route.on_trip and not traffic.journeys[car].is_errand)


@hot_rule
def taken_m(traffic: Traffic, lane: int) -> float:
    """With what is kept for those who have waited long, at its start or in a driveway."""
    occupancy = traffic.occupancy[lane]
    joiner_m = (
        0.0 if occupancy.joiner == NOBODY else queue_length_m(traffic, wide(occupancy.joiner))
    )
    return occupancy.load_m + occupancy.wanted_m + (1 + SPARE_GAPS) * joiner_m


@rule
def ring_is_full(traffic: Traffic, car: int, first: int, is_opener: bool) -> tuple[bool, int]:
    """For this car. Also whom those going round are waiting for: the longest held in an exit.

    A ring has a place to spare, for a car that is to open a circle by taking it.
    """
    network, row = traffic.network, first
    room_m = RING_STORAGE_M + RING_SPARE_M * is_opener - traffic.bodies[car].length
    held, held_s = NOBODY, STANDING_S
    for _ in range(RING_LEGS):
        lane = network.lanes[row]
        room_m -= traffic.occupancy[row].load_m if is_opener else taken_m(traffic, row)
        for index in connectors_of(lane):
            onward = lane.first_exit + network.connectors[index].exit
            last = wide(traffic.occupancy[onward].last)
            if network.connectors[index].circles:
                row = onward
            elif last != NOBODY and traffic.waits[last].stopped_s > held_s:
                held, held_s = last, wide(traffic.waits[last].stopped_s)
        if row == first:
            break
    return room_m < 0, held


@hot_rule
def circles_overfull_ring(traffic: Traffic, car: int) -> bool:
    """Whether it means to stay on one whose spare place is taken."""
    route, gate = traffic.routes[car], traffic.waits[car].gate
    circles = connector_of(traffic.network, route, gate).circles
    return circles and ring_is_full(traffic, car, wide(route.lanes[gate]), True)[0]


@rule
def waits_for_ring(traffic: Traffic, car: int) -> bool:
    network, route, wait = traffic.network, traffic.routes[car], traffic.waits[car]
    is_refused = wait.at_gate and wait.reason == Reason.EXIT_FULL and 0 <= wait.gate <= LAST_GATE
    return is_refused and lane_of(network, route, next_refuge(network, route, wait.gate)).is_ring


@rule
def stands_in_junction(traffic: Traffic, car: int, route: Route, leg: int) -> int:
    """A car that came the same way, and has stopped beyond the end of this leg's lane or must."""
    other = occupancy_of(traffic, route, leg).first
    end_m = lane_of(traffic.network, route, leg).length_m
    while other != NOBODY and nose_along_m(traffic, other) > end_m:
        if other != car and (traffic.waits[other].stopped_s > 0.5 or lacks_refuge(traffic, other)):
            return other
        other = traffic.places[other].behind
    return NOBODY


@rule
def lacks_refuge(traffic: Traffic, car: int) -> bool:
    """Whether what it holds ends between junctions that touch, as it may after a shunt."""
    route = traffic.routes[car]
    return (
        route.reserved > 0
        and next_refuge(traffic.network, route, route.reserved - 1) > route.reserved
    )


@rule
def overhangs_junction(traffic: Traffic, car: int, route: Route, leg: int) -> int:
    """A car that has left by any exit, but for its tail. A turn back sweeps past them all."""
    network, lane = traffic.network, lane_of(traffic.network, route, leg)
    for index in connectors_of(lane):
        for row in lanes_of(
            street_of(network, lane_beyond(network, lane, network.connectors[index]))
        ):
            last = traffic.occupancy[row].last
            if last != NOBODY and last != car and tail_along_m(traffic, last) < 0:
                return last
    return NOBODY


@rule
def last_bound_for(traffic: Traffic, route: Route, leg: int) -> int:
    """Whom a car waits for at a full lane, which may be empty yet."""
    lane = occupancy_of(traffic, route, leg)
    return lane.last if lane.last != NOBODY else lane.comer if lane.comer != NOBODY else lane.joiner


@rule
def queues_within(traffic: Traffic, car: int, lane: int, needed_m: float) -> int:
    """The car that stands so near the start of a lane that newcomers would not fit behind it."""
    other = traffic.occupancy[lane].last
    while other != NOBODY and tail_along_m(traffic, other) < needed_m + 20:
        if traffic.bodies[other].forward_mps < QUEUING_MPS and other != car:
            return other if tail_along_m(traffic, other) < needed_m - 1 else NOBODY
        needed_m += queue_length_m(traffic, other)
        other = traffic.places[other].ahead
    return NOBODY


@rule
def closure(
    traffic: Traffic, car: int, route: Route, gate: int, refuge: int, needed_m: float
) -> Refusal:
    """A maneuver or an obstacle between the gate and the place where the car would stand."""
    network, is_hazard = traffic.network, False
    for leg in range(gate, refuge + 1):
        lane = int(route.lanes[leg])
        if traffic.occupancy[lane].first_stretch != NOBODY:
            from_m = network.lanes[lane].length_m + 0.01 if leg == gate else -FAR
            to_m = needed_m if leg == refuge else FAR
            owner = marked_by(traffic, car, CLOSURES, lane, from_m, to_m)
            if owner != NOBODY:
                return Reason.MANEUVER.value, owner
            is_hazard |= marked_by(traffic, car, HAZARDS, lane, from_m, to_m) != NOBODY
    if is_hazard:
        nose_m = traffic.bodies[car].nose_m
        ghost = ghost_from(traffic, car, route, lane_end_m(network, route, gate) - nose_m - 1)
        to_m = leg_start_m(network, route, refuge) + needed_m - nose_m
        free_m, other = sweep(traffic, car, route, ghost, ON_THE_LINE, to_m, Sees.FIXTURES)
        if free_m != FAR:
            return Reason.WAY_BLOCKED.value, other
    return Reason.NOTHING.value, NOBODY

"""Where a car leaves the streets when its trip is off: by the first driveway that it can reach."""

from __future__ import annotations

from roadsim.city.grid import TILE_M
from roadsim.compiled.jit import rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.driveways import NO_DOOR, Door, door_at, near_span
from roadsim.network.network import Network, connectors_of, first_lane_of, spans_in
from roadsim.sim.driving.following import stopping_m
from roadsim.sim.maneuvers.turn_in import DECIDING_M, soonest_turn_m, turn_at_m
from roadsim.sim.routing.heap import pop, push, top
from roadsim.sim.routing.landmarks import free_s, open_street_beyond
from roadsim.sim.state.route import lane_of, leg_start_m
from roadsim.sim.state.traffic import LEGS, Traffic


@rule
def first_door(traffic: Traffic, car: int) -> Door:
    """At its own curb, and one that it can slow for. Or NO_DOOR."""
    network, route = traffic.network, traffic.routes[car]
    slowing_m = stopping_m(traffic.drivers[car], traffic.bodies[car].speed) + DECIDING_M
    from_m = max(traffic.places[car].along_m + slowing_m, soonest_turn_m(traffic, car))
    last_leg = wide(min(max(route.reserved, route.kept), LEGS - 1))
    for leg in range(last_leg + 1):
        door = door_in(network, int(route.lanes[leg]), from_m - leg_start_m(network, route, leg))
        if door.way != NOBODY:
            return door
    traffic.tally[0].searches += 1
    size = push(traffic, 0, 0.0, lane_of(network, route, last_leg).street)
    while size > 0:
        (away_s, row), size = top(traffic), pop(traffic, size)
        lane = first_lane_of(network, row)
        for index in connectors_of(lane):
            onward = open_street_beyond(network, lane, network.connectors[index], route.user)
            if onward != NOBODY and traffic.visits[onward].search != traffic.tally[0].searches:
                traffic.visits[onward].search = traffic.tally[0].searches
                door = door_in(network, network.streets[onward].first_lane, 0.0)
                if door.way != NOBODY:
                    return door
                size = push(traffic, size, away_s + free_s(first_lane_of(network, onward)), onward)
    return NO_DOOR


@rule
def first_lane_in(network: Network, gateway: Door) -> int:
    """Or NOBODY, if its street only leads out."""
    span = network.spans[spans_in(network, gateway.x, gateway.y).start]
    if span.piece != NOBODY:
        return wide(span.lane)
    lane = network.lanes[span.lane]
    return NOBODY if network.connectors[lane.first_connector].is_stub else wide(lane.first_exit)


@rule
def door_in(network: Network, lane: int, from_m: float) -> Door:
    """The first at the curb of a lane, beyond a place in it."""
    row = wide(network.lanes[lane].first_piece)
    while row != NOBODY:
        piece = network.pieces[row]
        along_m = max(from_m - piece.start_m, 0.0) + TILE_M / 4
        while piece.is_gentle and along_m < piece.length_m:
            door = door_at(network, row, piece.start_m + along_m)
            if door.way != NOBODY and turn_at_m(network.spans[near_span(network, door)]) >= from_m:
                return door
            along_m += TILE_M / 2
        row = NOBODY if piece.is_last else row + 1
    return NO_DOOR

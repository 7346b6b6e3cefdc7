"""Keeping each car on a trip on the best way that its driver knows."""

from __future__ import annotations

from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.compiled.jit import kernel, rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.driveways import serves
from roadsim.network.network import connector_to, spans_in
from roadsim.sim.junctions.refusals import is_dead_end
from roadsim.sim.maneuvers import turn_in
from roadsim.sim.maneuvers.turn_in import is_free_to, soonest_turn_m, turn_at_m
from roadsim.sim.routing.any_driveway import first_door
from roadsim.sim.routing.search import CROSSING_S, SHUNNED_S, Found, Query, find_way, hold_up_s
from roadsim.sim.state.car import door_of, traits_of
from roadsim.sim.state.route import drop_itinerary, lane_of, leg_start_m, plan_from
from roadsim.sim.state.traffic import FAR, LEGS, Traffic

THINKING_S: Final = 20.0  # between looks for a better way
REFUSED_S: Final = 3.0  # the same while the way ahead is full
FAR_TURN_S: Final = 4.0  # more for each junction beyond its legs, where much may yet change
NOTICED_S: Final = 5.0  # of delay in one street
MOST_LEGS: Final = 255  # that a route can count


@rule
def is_due(traffic: Traffic, car: int) -> bool:
    route, journey, traits = traffic.routes[car], traffic.journeys[car], traits_of(traffic, car)
    if not (traits.in_flow or traits.on_driveway) or turn_in.is_turning_in(traffic, car):
        return False
    is_refused = is_dead_end(traffic.waits[car].refusal)
    thinking_s = THINKING_S + FAR_TURN_S * (route.last_street - route.next_street)
    is_stale = journey.planned_s > (REFUSED_S if is_refused else thinking_s)
    runs_out = route.planned_legs == 0
    return (is_stale or runs_out or not route.guided) and is_free_to(traffic, car)


@rule
def is_content(traffic: Traffic, car: int) -> bool:
    """A driver who has a way looks for a better one only if something holds up its next streets."""
    route, journey, held_s = traffic.routes[car], traffic.journeys[car], 0.0
    has_way = route.guided and route.planned_legs > 0 and journey.planned_s < FAR / 2
    if not has_way or is_dead_end(traffic.waits[car].refusal):
        return False
    for leg in range(route.reserved + 1, min(route.planned_legs, LEGS)):
        held_s = max(held_s, hold_up_s(traffic, lane_of(traffic.network, route, leg).street))
    return held_s < NOTICED_S


@rule
def look_ahead(traffic: Traffic, car: int) -> tuple[int, Found]:
    """The first leg whose turn is still open, and the best way from there."""
    network, route, journey = traffic.network, traffic.routes[car], traffic.journeys[car]
    leg, door = wide(min(max(route.reserved, route.kept), LEGS - 1)), door_of(journey)
    soonest_m = soonest_turn_m(traffic, car)
    crossing_s = SHUNNED_S if journey.shuns_crossing else CROSSING_S
    for earlier in range(leg):  # it may be there before that
        for row in spans_in(network, door.x, door.y):
            span = network.spans[row]
            is_ahead = leg_start_m(network, route, earlier) + turn_at_m(span) >= soonest_m
            is_ahead &= span.piece == NOBODY or serves(network, span, door)
            if span.lane == route.lanes[earlier] and is_ahead and not journey.shuns_crossing:
                return earlier, Found(0.0, 0, False)
    from_m, habit = soonest_m - leg_start_m(network, route, leg), car if route.guided else NOBODY
    lane, taste = int(route.lanes[leg]), wide(journey.trip)
    query = Query(lane, from_m, door, taste, crossing_s, wide(route.user), habit, FAR)
    return leg, find_way(traffic, query)


@rule
def guide(traffic: Traffic, car: int) -> bool:
    """False if there is no way. The itineraries must have room for the longest."""
    journey = traffic.journeys[car]
    if journey.door_way == NOBODY and journey.trip == 0:
        journey.door_x, journey.door_y, journey.door_way = first_door(traffic, car)
        if journey.door_way == NOBODY:  # so it waits to be towed
            traffic.intents[car].parks = traffic.intents[car].leaving = True
    if journey.door_way == NOBODY:
        return False
    if is_content(traffic, car):
        journey.planned_s = 0.0
        return True
    first, way = look_ahead(traffic, car)
    if way.cost_s == FAR:
        return False
    take_way(traffic, car, first, way)
    journey.shuns_crossing &= not way.crosses
    return True


@rule
def has_room_for_way(traffic: Traffic) -> bool:
    return traffic.tally[0].listed + len(traffic.found) <= len(traffic.itineraries)


@rule
def take_way(traffic: Traffic, car: int, first: int, way: Found) -> None:
    """The one that was found last, from the leg `first`."""
    route = traffic.routes[car]
    drop_itinerary(route)
    route.next_street = traffic.tally[0].listed
    route.last_street = traffic.tally[0].listed = route.next_street + way.turns
    for turn in range(way.turns):
        traffic.itineraries[route.next_street + turn] = traffic.found[way.turns - 1 - turn]
    plan_from(traffic, route, traffic.drivers[car], max(route.reserved, route.kept))
    route.guided, route.planned_legs = True, min(first + way.turns + 1, MOST_LEGS)
    traffic.journeys[car].planned_s = 0.0


@kernel
def trace_way(traffic: Traffic, car: int, lanes: NDArray[np.int32]) -> int:
    """List the lanes from a car to its door, as far as there is room. Returns their number."""
    network, route = traffic.network, traffic.routes[car]
    first, way = look_ahead(traffic, car)
    count = min(first + 1 + way.turns * (way.cost_s < FAR), len(lanes))
    for leg in range(count):
        if leg <= first:
            lanes[leg] = route.lanes[leg]
            continue
        lane = network.lanes[int(lanes[leg - 1])]
        turn = connector_to(network, lane, int(traffic.found[way.turns - (leg - first)]))
        lanes[leg] = lane.first_exit + network.connectors[turn].exit
    return count

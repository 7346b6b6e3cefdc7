"""The way of a bus to its next stop, and off the streets after its last.

It keeps to its line however heavy the traffic, and goes round only what is closed or blocked.
"""

from __future__ import annotations

from typing import Final, NamedTuple

from roadsim.city.grid import Turn
from roadsim.compiled.jit import rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.driveways import Door, is_gateway, near_span
from roadsim.network.network import (
    Connector,
    Lane,
    Network,
    connectors_of,
    first_lane_of,
    lanes_of,
    spans_in,
)
from roadsim.network.users import User
from roadsim.sim.driving.following import stopping_m
from roadsim.sim.maneuvers import call
from roadsim.sim.maneuvers.turn_in import soonest_turn_m, turn_at_m
from roadsim.sim.routing.any_driveway import first_door
from roadsim.sim.routing.guidance import take_way
from roadsim.sim.routing.heap import pop, push, top
from roadsim.sim.routing.landmarks import aim_at, free_s, least_s, open_street_beyond
from roadsim.sim.routing.search import BLOCKED_S, Found, list_way
from roadsim.sim.state.car import door_of, progress_m
from roadsim.sim.state.route import lane_of, leg_start_m
from roadsim.sim.state.traffic import FAR, LEGS, Traffic

# What a junction takes in light traffic, beyond its length.
JUNCTION_S: Final = 2.0
LIGHTS_S: Final = 6.0
TURNING_S: Final = 5.0
TURNING_BACK_S: Final = 30.0  # far more than it takes, since no passenger expects it
# It skips a stop for which it has driven so far. No circle of waits shows a bus that goes round.
LAPS: Final = 2.0  # times the way
LAPS_M: Final = 600.0  # and then this
STUCK: Final = 3  # concessions


class Goal(NamedTuple):
    """A place in a lane, and its tile."""

    lane: int  # or NOBODY
    along_m: float
    x: int
    y: int


NO_GOAL: Final = Goal(NOBODY, 0.0, 0, 0)


@rule
def find_bus_way(traffic: Traffic, lane: int, from_m: float, goal: Goal) -> Found:
    """By A*, from a place in a lane."""
    network, visits, tally = traffic.network, traffic.visits, traffic.tally[0]
    own, its = network.lanes[lane], network.lanes[goal.lane]
    if own.street == its.street and (goal.along_m >= from_m or own.junction == NOBODY):
        left_m = goal.along_m - from_m + own.length_m * (goal.along_m < from_m)
        return Found(left_m / own.limit_mps, 0, False)
    tally.searches += 1
    start, best_s, last = visits[own.street], FAR, NOBODY
    start.cost_s = free_s(own) - from_m / own.limit_mps
    start.search, start.before, start.is_done = tally.searches, NOBODY, False
    aim_at(traffic, Door(goal.x, goal.y, 0))
    size = push(traffic, 0, -FAR, own.street) if own.junction != NOBODY else 0
    while size > 0 and top(traffic)[0] < best_s:
        row, size = top(traffic)[1], pop(traffic, size)
        own = first_lane_of(network, row)
        for index in connectors_of(own) if not visits[row].is_done else range(0, 0):
            onward = open_street_beyond(network, own, network.connectors[index], User.BUS.value)
            if onward == NOBODY:
                continue
            cost_s = visits[row].cost_s + crossing_s(network, own, network.connectors[index])
            if onward == its.street and cost_s < best_s:
                best_s, last = cost_s, row
            visit = visits[onward]
            cost_s += street_s(traffic, onward)
            if visit.search != tally.searches or (cost_s < visit.cost_s and not visit.is_done):
                visit.cost_s, visit.search = cost_s, tally.searches
                visit.before, visit.is_done = row, False
                size = push(traffic, size, cost_s + least_s(traffic, onward), onward)
        visits[row].is_done = True
    cost_s = min(best_s + max(goal.along_m, 0.0) / its.limit_mps, FAR)
    return Found(cost_s, list_way(traffic, last, wide(its.street)), False)


@rule
def crossing_s(network: Network, lane: Lane, connector: Connector) -> float:
    has_lights = network.junctions[lane.junction].signal != NOBODY
    waiting_s = (LIGHTS_S if has_lights else JUNCTION_S) * (lane.length_m > 0)
    if connector.turn == Turn.BACK:
        return waiting_s + TURNING_BACK_S
    return waiting_s + TURNING_S * (connector.turn != Turn.STRAIGHT)


@rule
def street_s(traffic: Traffic, row: int) -> float:
    is_blocked = True
    for lane in lanes_of(traffic.network.streets[row]):
        is_blocked &= traffic.occupancy[lane].blocker != NOBODY
    return free_s(first_lane_of(traffic.network, row)) + BLOCKED_S * is_blocked


@rule
def goal_at(network: Network, door: Door) -> Goal:
    """Where a bus leaves the streets by a driveway or a gateway, if it can."""
    if door.way == NOBODY:
        return NO_GOAL
    for row in spans_in(network, door.x, door.y):
        span = network.spans[row]
        if span.piece == NOBODY if is_gateway(network, door) else row == near_span(network, door):
            return Goal(wide(span.lane), turn_at_m(span), door.x, door.y)
    return NO_GOAL


@rule
def head_for(traffic: Traffic, bus: int, goal: Goal, from_m: float) -> float:
    """Take the way to a goal beyond a place on its route. Returns its time, or FAR."""
    if goal.lane == NOBODY:
        return FAR
    network, route = traffic.network, traffic.routes[bus]
    leg, street = (
        wide(min(max(route.reserved, route.kept), LEGS - 1)),
        network.lanes[goal.lane].street,
    )
    for earlier in range(leg):  # it may be there before its turns are open
        is_ahead = leg_start_m(network, route, earlier) + goal.along_m >= from_m
        if is_ahead and lane_of(network, route, earlier).street == street:
            leg = earlier
            break
    from_m -= leg_start_m(network, route, leg)
    way = find_bus_way(traffic, int(route.lanes[leg]), from_m, goal)
    if way.cost_s < FAR:
        take_way(traffic, bus, leg, way)
    return way.cost_s


@rule
def guide_bus(traffic: Traffic, bus: int) -> None:
    """The itineraries must have room for the longest way."""
    run, place = traffic.runs[bus], traffic.places[bus]
    while run.stop != NOBODY:
        stop = traffic.stops[run.stop]
        if stop.is_served and not gives_up(traffic, bus):
            goal = Goal(wide(stop.lane), stop.along_m, wide(stop.tile_x), wide(stop.tile_y))
            way_s = head_for(traffic, bus, goal, place.along_m - call.OVERSHOT_M)
            if way_s < FAR:
                way_m = way_s * lane_of(traffic.network, traffic.routes[bus], 0).limit_mps
                run.give_up_m = run.give_up_m or progress_m(place) + LAPS * way_m + LAPS_M
                return
        call.go_on(traffic, bus)
    leave_streets(traffic, bus)


@rule
def gives_up(traffic: Traffic, bus: int) -> bool:
    """On its stop: after driving round for it in vain, or when it is stuck in that very street."""
    network, run = traffic.network, traffic.runs[bus]
    street = network.lanes[traffic.stops[run.stop].lane].street
    is_stuck = traffic.waits[bus].concessions > STUCK and not run.is_open
    is_there = lane_of(network, traffic.routes[bus], 0).street == street
    return (is_stuck and is_there) or 0 < run.give_up_m < progress_m(traffic.places[bus])


@rule
def leave_streets(traffic: Traffic, bus: int) -> None:
    """By its line's gateway, by the first driveway, by any gateway, or else on a tow."""
    journey, intent = traffic.journeys[bus], traffic.intents[bus]
    if traffic.routes[bus].guided and leave_by(traffic, bus, door_of(journey)):
        return
    for row in range(len(traffic.lines)):
        line = traffic.lines[row]
        gateway = Door(wide(line.to_x), wide(line.to_y), wide(line.to_way))
        if line.code == traffic.runs[bus].line and leave_by(traffic, bus, gateway):
            return
    if leave_by(traffic, bus, next_driveway(traffic, bus)):
        return
    for row in range(len(traffic.gateways)):
        other = traffic.gateways[row]
        if leave_by(traffic, bus, Door(wide(other.x), wide(other.y), wide(other.way))):
            return
    journey.door_way, intent.halts, intent.parks, intent.leaving = NOBODY, True, True, True


@rule
def next_driveway(traffic: Traffic, bus: int) -> Door:
    """A blind road is one lane out and back, so the driveway opposite may come first."""
    network, door = traffic.network, first_door(traffic, bus)
    opposite = Door(door.x, door.y, door.way ^ 2) if door.way != NOBODY else door
    own, its = goal_at(network, door), goal_at(network, opposite)
    slowing_m = stopping_m(traffic.drivers[bus], traffic.bodies[bus].speed)
    is_behind = its.along_m < soonest_turn_m(traffic, bus) + slowing_m
    is_behind &= its.lane == traffic.routes[bus].lanes[0]
    return (
        opposite if its.lane == own.lane and its.along_m < own.along_m and not is_behind else door
    )


@rule
def leave_by(traffic: Traffic, bus: int, door: Door) -> bool:
    journey, goal = traffic.journeys[bus], goal_at(traffic.network, door)
    if head_for(traffic, bus, goal, soonest_turn_m(traffic, bus)) == FAR:
        return False
    journey.door_x, journey.door_y, journey.door_way = door
    journey.shuns_crossing = True  # its tail would swing over the sidewalk
    return True

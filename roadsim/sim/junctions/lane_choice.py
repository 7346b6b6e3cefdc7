"""Which lane a driver wants for what lies ahead, and what it does in the wrong one."""

from __future__ import annotations

from typing import Final

from roadsim.city.grid import Turn
from roadsim.compiled.jit import rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.driveways import has_nearer_lane, serves, side_of
from roadsim.network.network import (
    Lane,
    Network,
    Span,
    allows,
    connectors_of,
    has_neighbor,
    is_for_cars,
    is_slow_lane,
    lane_beyond,
    lanes_of,
    spans_in,
    stop_line_m,
    street_beyond,
    street_of,
)
from roadsim.network.pieces import lanes_beyond
from roadsim.network.users import User
from roadsim.sim.junctions.room import LONGEST_CHAIN, next_refuge
from roadsim.sim.physics.steering import path_scale
from roadsim.sim.state.car import door_of, is_bus, nose_along_m, traits_of
from roadsim.sim.state.route import (
    connector_of,
    drop_itinerary,
    keep_turns_from,
    lane_of,
    leg_start_m,
    may_stray_into,
    plan_from,
    same_turn,
)
from roadsim.sim.state.traffic import LEGS, Driver, Route, Traffic

GETTING_IN_LANE_M: Final = 110.0  # before a turn, or a curb to park at
CHANGE_RUN_M: Final = 12.5  # that a change of lane takes at low speed
SIGNALING_S: Final = 1.0  # before it
SHORT_STREET_M: Final = 30.0  # at whose end any turn may be made from any lane, if no arrows show
TURNING_OFF_M: Final = 20.0  # before its turn, in which a car may use a bus lane
CRAWLER: Final = 0.7  # the share of the limit below which a driver keeps to the first lane
# Costs of a lane, as meters of queue in it.
STAYING_M: Final = 3.0
CRAWLING_M: Final = 40.0
UNSUITED_M: Final = 500.0
BLOCKED_M: Final = 1000.0


@rule
def change_run_m(speed_mps: float) -> float:
    return CHANGE_RUN_M * path_scale(speed_mps)


@rule
def is_crawler(driver: Driver) -> bool:
    return driver.speed_factor < CRAWLER


@rule
def suits(traffic: Traffic, car: int, leg: int, row: int, from_m: float) -> bool:
    """Whether a lane will do for this leg, for a car whose tail is so far along it."""
    if is_bus(traffic, car):
        wanted = lane_for_bus(traffic, car, leg, from_m)
        if wanted != NOBODY:
            return row == wanted
    return leads_on(traffic, car, leg, row, from_m)


@rule
def lane_for_bus(traffic: Traffic, bus: int, leg: int, from_m: float) -> int:
    """That of its stop, or else a bus lane that leads its way. Or NOBODY."""
    network, row = traffic.network, traffic.runs[bus].stop
    street = street_of(network, lane_of(network, traffic.routes[bus], leg))
    if row != NOBODY and traffic.stops[row].lane in lanes_of(street):
        is_loop = network.lanes[street.first_lane].junction == NOBODY
        if is_loop or traffic.stops[row].along_m > from_m:
            return wide(traffic.stops[row].lane)
    for lane in lanes_of(street):
        if not is_for_cars(network.lanes[lane]) and leads_on(traffic, bus, leg, lane, from_m):
            return lane
    return NOBODY


@rule
def leads_on(traffic: Traffic, car: int, leg: int, row: int, from_m: float) -> bool:
    network, lane = traffic.network, traffic.network.lanes[row]
    if not may_use(traffic, car, leg, lane, from_m):
        return False
    index = last_span(traffic, car, row, from_m)
    if index == NOBODY:
        is_far = lane.length_m > from_m + GETTING_IN_LANE_M and not lane.is_marked
        return is_far or suits_turn(network, traffic.routes[car], leg, lane)
    span = network.spans[index]
    if span.from_m > from_m + GETTING_IN_LANE_M:
        return lanes_to_door(traffic, car, span) < 2
    if traffic.intents[car].has_goal:
        return span.curb_m > 0
    side = side_of(span, door_of(traffic.journeys[car]))
    return span.piece == NOBODY or not has_nearer_lane(network, network.pieces[span.piece], side)


@rule
def may_use(traffic: Traffic, car: int, leg: int, lane: Lane, from_m: float) -> bool:
    """A car needs a reason for a bus lane, and so do the police."""
    route, intent = traffic.routes[car], traffic.intents[car]
    if allows(lane, route.user):
        return route.user != User.POLICE or is_for_cars(lane) or intent.siren or intent.has_goal
    body = traffic.bodies[car]
    is_near = stop_line_m(lane) < from_m + body.length + body.speed * SIGNALING_S + TURNING_OFF_M
    if not (is_near and allows(lane, User.BUS.value)) or route.leaves:
        return False
    connector = traffic.network.connectors[same_turn(traffic.network, route, leg, lane)]
    return connector.is_proper and connector.turn != Turn.STRAIGHT


@rule
def last_span(traffic: Traffic, car: int, row: int, from_m: float) -> int:
    """That of its goal or its door, if that is ahead in this lane. Or NOBODY."""
    network, intent, journey = traffic.network, traffic.intents[car], traffic.journeys[car]
    has_door = traffic.routes[car].on_trip and journey.door_way != NOBODY
    if intent.has_goal or has_door:
        x, y = (
            (intent.goal_x, intent.goal_y) if intent.has_goal else (journey.door_x, journey.door_y)
        )
        for index in spans_in(network, x, y):
            span = network.spans[index]
            is_ahead = span.lane == row and span.from_m + span.length_m > from_m
            has_sides = not intent.has_goal and span.piece != NOBODY
            if is_ahead and (not has_sides or serves(network, span, door_of(journey))):
                return index
    return NOBODY


@rule
def suits_turn(network: Network, route: Route, first_leg: int, lane: Lane) -> bool:
    """Looks through junctions that touch, as far as a car cannot choose its lane in them."""
    for leg in range(first_leg, min(first_leg + LONGEST_CHAIN, LEGS)):
        if not has_neighbor(lane):
            break
        connector = network.connectors[same_turn(network, route, leg, lane)]
        lane = lane_beyond(network, lane, connector)
        if not connector.is_proper or connector.has_choice or lane.length_m > 0:
            return connector.is_proper
    return True


@rule
def get_in_lane(traffic: Traffic, car: int, gate: int) -> bool:
    """Settle the lanes of a car that asks for a junction. False while it should change first."""
    network, route = traffic.network, traffic.routes[car]
    if gate < route.kept or traits_of(traffic, car).committed:
        return True
    lane = lane_of(network, route, gate)
    is_short = lane.length_m < SHORT_STREET_M and (route.user == User.POLICE or not lane.is_marked)
    may_cut_across = traffic.intents[car].siren or route.has_missed or is_short
    may_cut_across |= is_bus(traffic, car)  # which must not leave its line
    if not (may_cut_across or suits_turn(network, route, gate, lane)):
        left_m = leg_start_m(network, route, gate) + stop_line_m(lane) - nose_along_m(traffic, car)
        if left_m > change_run_m(traffic.bodies[car].speed):
            return False
        miss_turn(traffic, car, gate)
    for leg in range(gate, next_refuge(network, route, gate)):
        if connector_of(network, route, leg).has_choice or is_far_from_door(traffic, car, leg + 1):
            choose_exit_lane(traffic, car, leg)
    return True


@rule
def is_far_from_door(traffic: Traffic, car: int, leg: int) -> bool:
    """Whether it would come into its last street in a lane from which it cannot turn in.

    A bus must come in by the very lane that it wants.
    """
    network, route = traffic.network, traffic.routes[car]
    if not (route.on_trip and has_neighbor(lane_of(network, route, leg))):
        return False
    if is_bus(traffic, car) and lane_for_bus(traffic, car, leg, 0.0) != NOBODY:
        return not suits(traffic, car, leg, int(route.lanes[leg]), 0.0)
    index = last_span(traffic, car, int(route.lanes[leg]), 0.0)
    return index != NOBODY and lanes_to_door(traffic, car, network.spans[index]) > 1


@rule
def lanes_to_door(traffic: Traffic, car: int, span: Span) -> int:
    """That it would have to cross from the span of its door's tile."""
    if span.piece == NOBODY or traffic.intents[car].has_goal:
        return 0
    side = side_of(span, door_of(traffic.journeys[car]))
    return lanes_beyond(traffic.network, traffic.network.pieces[span.piece], side)


@rule
def choose_exit_lane(traffic: Traffic, car: int, leg: int) -> None:
    network, route = traffic.network, traffic.routes[car]
    lane, own = lane_of(network, route, leg), wide(route.connectors[leg])
    street = lane_of(network, route, leg + 1).street
    may_cut_across = is_far_from_door(traffic, car, leg + 1)
    least_m = cost_m(traffic, car, leg + 1, route.lanes[leg + 1]) - STAYING_M
    least_m += UNSUITED_M * may_cut_across
    for row in connectors_of(lane):
        other = network.connectors[row]
        onward = lane_beyond(network, lane, other)
        is_its_own = is_for_cars(onward) or (is_bus(traffic, car) and allows(onward, route.user))
        is_open = other.is_proper or (may_cut_across and is_its_own)
        if row != own and is_open and street_beyond(network, lane, other) == street:
            its_m = cost_m(traffic, car, leg + 1, lane.first_exit + other.exit)
            if its_m < least_m:
                least_m, route.connectors[leg] = its_m, row
    if route.connectors[leg] != own:
        keep_turns_from(network, route, leg + 1)


@rule
def cost_m(traffic: Traffic, car: int, leg: int, row: int) -> float:
    occupancy, lane = traffic.occupancy[row], traffic.network.lanes[row]
    return (
        occupancy.load_m
        + CRAWLING_M
        * (is_crawler(traffic.drivers[car]) and not is_slow_lane(traffic.network, lane))
        + UNSUITED_M * (not suits(traffic, car, leg, row, 0.0))
        + BLOCKED_M * (occupancy.blocker != NOBODY)
    )


@rule
def miss_turn(traffic: Traffic, car: int, gate: int) -> None:
    """Go where its lane leads, straight on if it can, and route again from there."""
    network, route = traffic.network, traffic.routes[car]
    drop_itinerary(route)
    route.has_missed = route.on_trip  # which might otherwise go round for ever
    for leg in range(gate, gate + LONGEST_CHAIN):
        lane, best = lane_of(network, route, leg), 0.0
        for row in connectors_of(lane):
            connector = network.connectors[row]
            appeal = connector.appeal * may_stray_into(
                network, route, lane_beyond(network, lane, connector)
            )
            if connector.is_proper and appeal > best:
                best, route.connectors[leg] = appeal, row
        if best == 0:  # it has to turn from the wrong lane after all
            return
        plan_from(traffic, route, traffic.drivers[car], leg + 1)
        if next_refuge(network, route, gate) == leg + 1:
            route.kept = leg + 1
            return

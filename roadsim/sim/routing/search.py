"""The quickest way to a door, by A* over the streets."""

from __future__ import annotations

from typing import Final, NamedTuple

from roadsim.city.grid import TILE_M, Turn
from roadsim.compiled.jit import hot_rule, rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.driveways import Door, is_gateway, serves, side_of
from roadsim.network.network import Connector, connectors_of, first_lane_of, lanes_of, spans_in
from roadsim.sim.maneuvers.turn_in import turn_at_m
from roadsim.sim.routing.heap import pop, push, top
from roadsim.sim.routing.landmarks import aim_at, free_s, least_s, open_street_beyond
from roadsim.sim.routing.usage import delay_s
from roadsim.sim.state.route import lane_of
from roadsim.sim.state.traffic import FAR, LEGS, Traffic

TASTE: Final = 0.25  # by which a driver may misjudge each street, as a share
HABIT: Final = 0.85  # the share that it counts of a street that it meant to take anyway
TURNING_S: Final = 2.0
TURNING_ACROSS_S: Final = 3.0
TURNING_BACK_S: Final = 25.0
CROSSING_S: Final = 6.0  # the other lane, to a driveway
SHUNNED_S: Final = 600.0  # the same, once it has failed
FULL_S: Final = 15.0  # for a street with no room in it
BLOCKED_S: Final = 60.0
FULL_M: Final = 6.0  # short of its length
# In a large city a driver plans the first streets with care, and the rest ever more roughly.
TOWN_LANES: Final = 4000  # up to which every way is the best. Haste is full at twice as many
HASTE: Final = 0.5  # the share by which it overrates getting nearer, at first
HASTE_PER_VISIT: Final = 0.02


class Query(NamedTuple):
    lane: int
    from_m: float  # along that lane, before which it cannot turn in
    door: Door
    taste: int  # any number that is the driver's own
    crossing_s: float
    user: int
    car: int  # whose route is its habit, or NOBODY
    most_s: float  # beyond which no way is of interest


class Found(NamedTuple):
    cost_s: float  # or FAR
    turns: int  # into the streets in `traffic.found`, the last first
    crosses: bool


NO_WAY: Final = Found(FAR, 0, False)


@rule
def find_way(traffic: Traffic, query: Query) -> Found:
    network, visits, tally = traffic.network, traffic.visits, traffic.tally[0]
    first = wide(network.lanes[query.lane].street)
    begin_search(traffic, query)
    best_s, crosses = door_s(traffic, query, query.lane, query.from_m)
    is_loop = network.lanes[query.lane].junction == NOBODY
    if is_loop and best_s == FAR:
        best_s, crosses = door_s(traffic, query, network.streets[first].first_lane, -FAR)
    if is_loop or best_s < query.crossing_s:
        return Found(best_s, 0, crosses)
    start, last, goal = visits[first], NOBODY, NOBODY
    left_m = max(network.lanes[query.lane].length_m - query.from_m, 0.0)
    whole_m = first_lane_of(network, first).length_m + TILE_M
    start.cost_s = street_s(traffic, query, first) * left_m / whole_m
    start.search, start.before, start.is_done = tally.searches, NOBODY, False
    aim_at(traffic, query.door)
    size, whole_s = push(traffic, 0, -FAR, first), least_s(traffic, first)
    largeness = min(max(len(network.lanes) / TOWN_LANES - 1, 0.0), 1.0)
    haste = largeness * HASTE
    while size > 0 and top(traffic)[0] < min(best_s, query.most_s):
        row, size = top(traffic)[1], pop(traffic, size)
        lane, haste = first_lane_of(network, row), haste + largeness * HASTE_PER_VISIT
        for index in connectors_of(lane) if not visits[row].is_done else range(0, 0):
            connector = network.connectors[index]
            onward = open_street_beyond(network, lane, connector, query.user)
            if onward == NOBODY:
                continue
            cost_s = visits[row].cost_s + turn_s(connector)
            visit = visits[onward]
            if visit.door == tally.searches:
                extra_s, is_across = door_s(
                    traffic, query, network.streets[onward].first_lane, -FAR
                )
                if cost_s + extra_s < best_s:
                    best_s, crosses, last, goal = cost_s + extra_s, is_across, row, onward
            is_new = visit.search != tally.searches
            if not is_new and (visit.is_done or cost_s >= visit.cost_s):
                continue
            cost_s += street_s(traffic, query, onward)
            if is_new or cost_s < visit.cost_s:
                visit.cost_s, visit.search = cost_s, tally.searches
                visit.before, visit.is_done = row, False
                left_s = least_s(traffic, onward)
                hope_s = cost_s + (1 - TASTE) * left_s - haste * (whole_s - left_s)
                size = push(traffic, size, hope_s, onward)
        visits[row].is_done = True
        if haste > 0 and last != NOBODY:  # it is content with the first way that it finds
            break
    if best_s >= query.most_s:  # which leaves the way that was found before
        return NO_WAY
    return Found(best_s, list_way(traffic, last, goal), crosses)


@rule
def list_way(traffic: Traffic, last: int, goal: int) -> int:
    """That of the last search, into the street `goal` from the one before. Returns its turns."""
    turns = 0
    while last != NOBODY:
        traffic.found[turns], turns = goal, turns + 1
        goal, last = last, wide(traffic.visits[last].before)
    return turns


@rule
def begin_search(traffic: Traffic, query: Query) -> None:
    network, visits = traffic.network, traffic.visits
    traffic.tally[0].searches += 1
    for index in spans_in(network, query.door.x, query.door.y):
        visits[network.lanes[network.spans[index].lane].street].door = traffic.tally[0].searches
    for leg in range(LEGS if query.car != NOBODY else 0):
        street = lane_of(network, traffic.routes[query.car], leg).street
        visits[street].habit = traffic.tally[0].searches


@rule
def door_s(traffic: Traffic, query: Query, row: int, from_m: float) -> tuple[float, bool]:
    """From a place in a lane to the door, or FAR, and whether that is across oncoming traffic."""
    network, lane, best_s, crosses = traffic.network, traffic.network.lanes[row], FAR, False
    for index in spans_in(network, query.door.x, query.door.y):
        span = network.spans[index]
        if span.lane == row and turn_at_m(span) >= from_m:
            if span.piece != NOBODY and is_gateway(network, query.door):
                continue  # it only leads in
            if span.piece != NOBODY and not serves(network, span, query.door):
                continue
            share = max(span.from_m - max(from_m, 0.0), 0.0) / (lane.length_m + TILE_M)
            is_two_way = span.piece != NOBODY and not lane.is_one_way
            is_across = is_two_way and side_of(span, query.door) != network.extent[0].side
            cost_s = share * street_s(traffic, query, lane.street) + query.crossing_s * is_across
            if cost_s < best_s:
                best_s, crosses = cost_s, is_across
    return best_s, crosses


@hot_rule
def street_s(traffic: Traffic, query: Query, row: int) -> float:
    """With the junction at its end, as this driver sees it."""
    street, lane = traffic.network.streets[row], first_lane_of(traffic.network, row)
    cost_s = free_s(lane) + hold_up_s(traffic, row)
    mixed = ((query.taste * 40503 + street.first_lane) & 0x7FFFFFFF) * 2654435761 & 0x7FFFFFFF
    mixed = (mixed ^ mixed >> 15) * 2246822519 & 0x7FFFFFFF
    cost_s *= 1 + TASTE * (mixed / 2**30 - 1)
    return cost_s * (HABIT if traffic.visits[row].habit == traffic.tally[0].searches else 1.0)


@hot_rule
def hold_up_s(traffic: Traffic, row: int) -> float:
    """What a street takes now, beyond its time when it is free."""
    lane, load_m, is_blocked = first_lane_of(traffic.network, row), FAR, True
    for each in lanes_of(traffic.network.streets[row]):
        load_m = min(load_m, traffic.occupancy[each].load_m)
        is_blocked &= traffic.occupancy[each].blocker != NOBODY
    is_full = lane.length_m > 0 and load_m > max(lane.length_m - FULL_M, 0.0) and not lane.is_ring
    return delay_s(traffic, row) + FULL_S * is_full + BLOCKED_S * is_blocked


@rule
def turn_s(connector: Connector) -> float:
    if connector.turn == Turn.STRAIGHT:
        return 0.0
    if connector.turn == Turn.BACK:
        return TURNING_BACK_S
    return TURNING_ACROSS_S if connector.is_minor else TURNING_S

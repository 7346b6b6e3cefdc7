"""The quickest way on foot, by A* over the footways."""

from __future__ import annotations

import math
from typing import Final, NamedTuple

from roadsim.compiled.jit import hot_rule, rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.footways.tables import WALKING_MPS, foot_m, nearest_footway, point_on
from roadsim.sim.routing.heap import pop, push, top
from roadsim.sim.state.car import scrambled
from roadsim.sim.state.crowd import TURNS, Crowd
from roadsim.sim.state.traffic import FAR, Traffic

# A person looks for a short way with care, and for a long one ever more roughly.
HASTE_PER_VISIT: Final = 0.001  # the share by which it overrates getting nearer
MOST_HASTE: Final = 0.6
WHIM_S: Final = 4.0  # that a person may hold against each crosswalk, so that not all go one way
CURB_S: Final = 6.0  # that a crosswalk takes on average, beyond its length


class Doorstep(NamedTuple):
    """A place on a footway."""

    footway: int  # or NOBODY
    along_m: float


class Hope(NamedTuple):
    """What a search is heading for."""

    x: float
    y: float
    haste: float
    whole_s: float  # as the crow flies, from its start


class Way(NamedTuple):
    footways: int  # of `found`, or 0 if there is no way
    length_m: float
    crosswalks: int


NO_WAY: Final = Way(0, FAR, 0)


@rule
def doorstep_at(traffic: Traffic, x: float, y: float) -> Doorstep:
    row = nearest_footway(traffic.network, traffic.crowd.ways, x, y, 0.0, 0.0, False)
    return Doorstep(row, 0.0 if row == NOBODY else foot_m(traffic.crowd.ways.footways[row], x, y))


@rule
def facing_back(crowd: Crowd, place: Doorstep) -> Doorstep:
    footway = crowd.ways.footways[place.footway]
    return Doorstep(wide(footway.back), footway.length_m - place.along_m)


@rule
def time_s(way: Way, pace_mps: float) -> float:
    return way.length_m / pace_mps + CURB_S * way.crosswalks


@rule
def find_way(traffic: Traffic, start: Doorstep, goal: Doorstep, taste: int) -> Way:
    """Nobody turns back on a crosswalk."""
    crowd, footways = traffic.crowd, traffic.crowd.ways.footways
    if NOBODY in (start.footway, goal.footway):
        return NO_WAY
    nodes, first, last = crowd.ways.nodes, footways[start.footway], footways[goal.footway]
    if nodes[first.end].island != nodes[last.end].island:
        return NO_WAY
    if goal.footway in (start.footway, wide(first.back)):
        ahead = goal if goal.footway == start.footway else facing_back(crowd, goal)
        crowd.found[0] = start.footway if ahead.along_m >= start.along_m else first.back
        return Way(1, abs(ahead.along_m - start.along_m), 0)

    crowd.register[0].searches += 1
    x, y = point_on(last, goal.along_m, 0.0)
    from_x, from_y = point_on(first, start.along_m, 0.0)
    hope = Hope(x, y, 0.0, math.hypot(x - from_x, y - from_y) / WALKING_MPS)
    size = reach(traffic, 0, start.footway, (first.length_m - start.along_m) / WALKING_MPS, hope)
    if first.crosswalk == NOBODY:
        size = reach(traffic, size, first.back, start.along_m / WALKING_MPS, hope)
    while size > 0:
        node, size = top(traffic)[1], pop(traffic, size)
        if node in (wide(last.start), wide(last.end)):
            return retrace(crowd, start, goal if node == last.start else facing_back(crowd, goal))
        visit = crowd.visits[node]
        if visit.is_done:
            continue
        visit.is_done = True
        hope = Hope(x, y, min(hope.haste + HASTE_PER_VISIT, MOST_HASTE), hope.whole_s)
        for row in range(nodes[node].first_footway, nodes[node + 1].first_footway):
            cost_s = visit.cost_s + wide(footways[row].cost_s)
            if footways[row].crosswalk != NOBODY:
                cost_s += WHIM_S * (scrambled(taste + footways[row].crosswalk) >> 40) / 256
            size = reach(traffic, size, row, cost_s, hope)
    return NO_WAY


@hot_rule
def reach(traffic: Traffic, size: int, by: int, cost_s: float, hope: Hope) -> int:
    """The end of a footway, if that is the best way there so far. Returns the heap's size."""
    crowd, search = traffic.crowd, traffic.crowd.register[0].searches
    end = wide(crowd.ways.footways[by].end)
    visit, node = crowd.visits[end], crowd.ways.nodes[end]
    if visit.search == search and (visit.is_done or visit.cost_s <= cost_s):
        return size
    visit.search, visit.cost_s, visit.by, visit.is_done = search, cost_s, by, False
    left_s = math.sqrt((hope.x - node.x) ** 2 + (hope.y - node.y) ** 2) * (1 / WALKING_MPS)
    return push(traffic, size, cost_s + left_s - hope.haste * max(hope.whole_s - left_s, 0.0), end)


@rule
def retrace(crowd: Crowd, start: Doorstep, ending: Doorstep) -> Way:
    footways, back = crowd.ways.footways, facing_back(crowd, start)
    crowd.found[0], count, length_m, crosswalks = ending.footway, 1, ending.along_m, 0
    while True:
        row = wide(crowd.visits[footways[crowd.found[count - 1]].start].by)
        crowd.found[count], count = row, count + 1
        length_m += footways[row].length_m
        crosswalks += footways[row].crosswalk != NOBODY
        if row in (start.footway, back.footway):
            length_m -= start.along_m if row == start.footway else back.along_m
            return Way(count, length_m, crosswalks)


@rule
def take_way(crowd: Crowd, person: int, way: Way, goal: Doorstep) -> None:
    """That which was last found. Only its turns are noted, and of those the first."""
    walker, plan, footways = crowd.walkers[person], crowd.plans[person], crowd.ways.footways
    walker.footway, walker.last = crowd.found[way.footways - 1], crowd.found[0]
    walker.last_m = (goal if goal.footway == walker.last else facing_back(crowd, goal)).along_m
    plan.next_turn, plan.turn_count, plan.goes_on = 0, 0, False
    for nth in range(way.footways - 2, -1, -1):
        if crowd.found[nth] != footways[crowd.found[nth + 1]].onward:
            if plan.turn_count == TURNS:
                plan.goes_on = True
                break
            plan.turns[plan.turn_count] = crowd.found[nth]
            plan.turn_count += 1
    note_next_turn(crowd, person)


@rule
def note_next_turn(crowd: Crowd, person: int) -> None:
    plan = crowd.plans[person]
    has_turn = plan.next_turn < plan.turn_count
    crowd.walkers[person].turn = plan.turns[plan.next_turn] if has_turn else NOBODY
    plan.next_turn += has_turn

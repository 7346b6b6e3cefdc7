"""A walk from door to door: falling due, choosing between foot and bus, and its end."""

from __future__ import annotations

import math
from statistics import NormalDist
from typing import Final, NamedTuple

import numpy as np

from roadsim.city.grid import TILE_M
from roadsim.compiled.jit import rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.compiled.tables import add_row
from roadsim.network.footways.tables import (
    SIDEWALK_M,
    WALKING_MPS,
    foot_m,
    nearest_footway,
    point_on,
)
from roadsim.sim.people.sight import has_room_for_person, list_person
from roadsim.sim.people.wayfinding import Doorstep, doorstep_at, find_way, take_way, time_s
from roadsim.sim.state.car import scrambled
from roadsim.sim.state.crowd import Crowd, Part
from roadsim.sim.state.traffic import FAR, Traffic
from roadsim.sim.trips import Outcome

# Weidmann's walking speeds, by their quantiles.
PACES_MPS: Final = np.array(
    [NormalDist(WALKING_MPS, 0.26).inv_cdf((n + 0.5) / 64) for n in range(64)]
)
KEEPS_M: Final = (0.15, 0.42)  # the least and the most
DOORWAY_M: Final = 1.7  # from a sidewalk's line
ROOM_M: Final = 0.7  # from any vehicle, to come out in
ROUNDABOUT: Final = 1.25  # times as long as the crow flies, that a way is guessed to be


class Ride(NamedTuple):
    stop: int  # or NOBODY
    last_stop: int
    riding_s: float  # with the wait


@rule
def let_walks_fall_due(crowd: Crowd, time_s: float) -> None:
    register = crowd.register[0]
    while register.next_coming < len(crowd.coming):
        due = crowd.coming[register.next_coming]
        if due.due_s > time_s:
            return
        add_row(crowd, "people")
        walk = crowd.walks[len(crowd.walks) - 1]
        walk.id, walk.due_s = register.next_id, due.due_s
        walk.from_x, walk.from_y, walk.to_x, walk.to_y = due.from_x, due.from_y, due.to_x, due.to_y
        register.next_id += 1
        register.next_coming += 1
        register.counts[Outcome.WAITING.value] += 1


@rule
def dice_of(crowd: Crowd, person: int) -> int:
    """A walk has the same person on any map, so that a comparison has less noise."""
    return scrambled(crowd.register[0].dice ^ crowd.walks[person].id)


@rule
def trait(crowd: Crowd, person: int, first_bit: int, bounds: tuple[float, float]) -> float:
    """Each has eight bits of the dice to itself."""
    return bounds[0] + (bounds[1] - bounds[0]) * (dice_of(crowd, person) >> first_bit & 255) / 255


@rule
def cast_person(traffic: Traffic, person: int) -> None:
    """Fill in what follows from the walk."""
    crowd = traffic.crowd
    walk, walker = crowd.walks[person], crowd.walkers[person]
    plan = crowd.plans[person]
    walker.pace_mps = PACES_MPS[dice_of(crowd, person) >> 42]
    walker.keeps_m = trait(crowd, person, 34, KEEPS_M)
    plan.door_x, plan.door_y = door_of(traffic, walk.to_x, walk.to_y, 0.0)
    plan.stop = plan.last_stop = NOBODY


@rule
def door_of(traffic: Traffic, tile_x: int, tile_y: int, further_m: float) -> tuple[float, float]:
    """Toward a building from the nearest footway. Of a road's tile, it is on the sidewalk."""
    x, y = (tile_x + 0.5) * TILE_M, (tile_y + 0.5) * TILE_M
    step = doorstep_at(traffic, x, y)
    if step.footway == NOBODY:
        return x, y
    footway = traffic.crowd.ways.footways[step.footway]
    from_x, from_y = point_on(footway, step.along_m, 0.0)
    away_m = math.hypot(x - from_x, y - from_y) + 1e-9
    share = min(max(away_m - SIDEWALK_M - 0.1, 0.0), DOORWAY_M) / away_m
    out_x, out_y = footway.curb * further_m * footway.sin, -footway.curb * further_m * footway.cos
    return from_x + share * (x - from_x) + out_x, from_y + share * (y - from_y) + out_y


@rule
def come_out(traffic: Traffic, person: int) -> None:
    """Where a vehicle stands at the door, behind it. One that drives in is let by first."""
    crowd = traffic.crowd
    walk, feet = crowd.walks[person], crowd.feet[person]
    for further_m in range(5):
        feet.x, feet.y = door_of(traffic, walk.from_x, walk.from_y, float(further_m))
        if has_room_for_person(traffic, feet.x, feet.y, ROOM_M):
            cast_person(traffic, person)
            if set_out(traffic, person, doorstep_at(traffic, feet.x, feet.y), True):
                set_outcome(traffic, person, Outcome.UNDER_WAY.value)
                walk.start_s, walk.person = traffic.tally[0].time_s, walk.id
                list_person(traffic, person)
            return


@rule
def footing_now(traffic: Traffic, person: int) -> Doorstep:
    """The footway that a person is on, by where it is and faces."""
    ways, feet = traffic.crowd.ways, traffic.crowd.feet[person]
    walker = traffic.crowd.walkers[person]
    crosses = walker.part == Part.CROSSING
    row = nearest_footway(traffic.network, ways, feet.x, feet.y, walker.cos, walker.sin, crosses)
    return Doorstep(row, 0.0 if row == NOBODY else foot_m(ways.footways[row], feet.x, feet.y))


@rule
def set_out(traffic: Traffic, person: int, start: Doorstep, may_ride: bool) -> bool:
    """On foot, or for a bus if that is quicker. With no way at all, the walk ends here."""
    crowd = traffic.crowd
    walker, plan, taste = crowd.walkers[person], crowd.plans[person], dice_of(crowd, person)
    goal = doorstep_at(traffic, plan.door_x, plan.door_y)
    way = find_way(traffic, start, goal, taste)
    plan.stop = plan.last_stop = NOBODY
    if way.footways == 0:
        set_outcome(traffic, person, Outcome.NO_ROUTE.value)
        return False
    take_way(crowd, person, way, goal)
    walking_s = time_s(way, walker.pace_mps)
    ride = likeliest_ride(traffic, person, walking_s if may_ride else 0.0)
    if ride.stop != NOBODY:
        stop, last_stop = stop_place(traffic, ride.stop), stop_place(traffic, ride.last_stop)
        riding_s = ride.riding_s + time_s(
            find_way(traffic, last_stop, goal, taste), walker.pace_mps
        )
        way = find_way(traffic, start, stop, taste)
        if riding_s + time_s(way, walker.pace_mps) < walking_s:
            take_way(crowd, person, way, stop)
            plan.stop, plan.last_stop = ride.stop, ride.last_stop
    crosses = crowd.ways.footways[walker.footway].crosswalk != NOBODY
    walker.part = Part.CROSSING.value if crosses else Part.WALKING.value
    return True


@rule
def go_on(traffic: Traffic, person: int) -> None:
    """Plan the next turns of a long way."""
    crowd, walker = traffic.crowd, traffic.crowd.walkers[person]
    start = Doorstep(wide(walker.footway), wide(crowd.ways.footways[walker.footway].length_m))
    goal = Doorstep(wide(walker.last), wide(walker.last_m))
    way = find_way(traffic, start, goal, dice_of(crowd, person))
    if way.footways > 0:
        take_way(crowd, person, way, goal)


@rule
def stop_place(traffic: Traffic, row: int) -> Doorstep:
    return doorstep_at(traffic, traffic.stops[row].x, traffic.stops[row].y)


@rule
def guessed_s(traffic: Traffic, person: int, row: int, x: float, y: float) -> float:
    """On foot, between a stop and a point."""
    away_m = math.sqrt((traffic.stops[row].x - x) ** 2 + (traffic.stops[row].y - y) ** 2)
    return ROUNDABOUT * away_m / traffic.crowd.walkers[person].pace_mps


@rule
def likeliest_ride(traffic: Traffic, person: int, walking_s: float) -> Ride:
    """As the crow flies to and from its stops, if that might beat walking."""
    feet, plan = traffic.crowd.feet[person], traffic.crowd.plans[person]
    best, least_s = Ride(NOBODY, NOBODY, FAR), ROUNDABOUT * walking_s
    for number in range(len(traffic.lines)):
        line, first, boarded_s, first_wait_s = traffic.lines[number], NOBODY, FAR, FAR
        for row in range(line.first_stop, line.first_stop + line.stops):
            stop = traffic.stops[row]
            if not stop.is_served:
                continue
            whole_s = (
                boarded_s + stop.ride_s + guessed_s(traffic, person, row, plan.door_x, plan.door_y)
            )
            if whole_s < least_s:
                riding_s = first_wait_s + stop.ride_s - traffic.stops[first].ride_s
                best, least_s = Ride(first, wide(row), riding_s), whole_s
            walk_s = guessed_s(traffic, person, row, feet.x, feet.y)
            wait_s = expected_wait_s(traffic, row, walk_s)
            if walk_s + wait_s - stop.ride_s < boarded_s:
                first, boarded_s, first_wait_s = wide(row), walk_s + wait_s - stop.ride_s, wait_s
    return best


@rule
def expected_wait_s(traffic: Traffic, row: int, later_s: float) -> float:
    """At a stop, for one who gets there so much later and knows the interval but not the minute."""
    stop = traffic.stops[row]
    line = traffic.lines[stop.line]
    if traffic.crowd.platforms[row].is_awaited:
        return min(line.every_s / 2, stop.ride_s if line.due_s >= FAR else FAR)
    first_s = line.due_s + stop.ride_s - traffic.tally[0].time_s - later_s
    return line.every_s / 2 if first_s < line.every_s + stop.ride_s else first_s


@rule
def set_outcome(traffic: Traffic, person: int, outcome: int) -> None:
    crowd, register = traffic.crowd, traffic.crowd.register[0]
    walk, walker, feet = crowd.walks[person], crowd.walkers[person], crowd.feet[person]
    register.counts[walk.outcome] -= 1
    register.counts[outcome] += 1
    walk.outcome = outcome
    if outcome > Outcome.UNDER_WAY:
        walk.end_s, walk.wait_s = traffic.tally[0].time_s, walker.waited_s
        walk.meters = walker.walked_m + crowd.plans[person].ridden_m
        walker.part, feet.east_mps, feet.south_mps = Part.OVER.value, 0.0, 0.0
    if outcome == Outcome.ARRIVED:
        register.arrived_s += walk.end_s - walk.due_s

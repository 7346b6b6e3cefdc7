"""Copies what an onlooker sees of the people, their lights and their stops."""

from __future__ import annotations

import math
from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.compiled.jit import kernel, rule, wide
from roadsim.compiled.records import NOBODY, Rows, Table, new_rows
from roadsim.network.footways.tables import CrosswalkKind, point_on
from roadsim.sim.junctions.crosswalks import is_crossed, light_for_drivers, shows_walk
from roadsim.sim.people.planning import dice_of
from roadsim.sim.people.sight import footing_on_foot, is_on_foot
from roadsim.sim.people.wayfinding import Doorstep, find_way
from roadsim.sim.state.crowd import Part
from roadsim.sim.state.traffic import Traffic
from roadsim.sim.vehicles import Light
from roadsim.sim.walks import LOOKS, BusStop, Doing, Holdup, Person, WalkLight

FADING_M: Final = 1.0
FADING_S: Final = 0.5
_DOINGS: Final = {
    Part.AT_CURB: Doing.WAITING,
    Part.CROSSING: Doing.CROSSING,
    Part.QUEUING: Doing.QUEUING,
    Part.BOARDING: Doing.BOARDING,
    Part.ALIGHTING: Doing.BOARDING,
}
_DOING_IN: Final = np.array([_DOINGS.get(part, Doing.WALKING) for part in Part])


def view_people(traffic: Traffic) -> Table:
    people = new_rows(Person, len(traffic.crowd.feet))
    return people[: _gather(traffic, people) if len(people) else 0]


def view_walk_lights(traffic: Traffic) -> Table:
    crosswalks = traffic.crowd.ways.crosswalks
    is_called = crosswalks["kind"] == CrosswalkKind.LIGHTS.value
    rows = np.flatnonzero((crosswalks["stages"] > 0) | is_called)
    lights = new_rows(WalkLight, len(rows))
    if len(rows):
        _gather_lights(traffic, rows, lights)
    return lights[:]


def view_stops(traffic: Traffic) -> Table:
    stops = new_rows(BusStop, len(traffic.stops))[:]
    for name in stops.dtype.names or () if len(stops) else ():
        stops[name] = traffic.stops[name]
    return stops


def way_of_person(traffic: Traffic, person_id: int) -> NDArray[np.float64] | None:
    """Points (x, y) from a person on foot to its door, or to its bus stop."""
    crowd = traffic.crowd
    rows = np.flatnonzero(
        (crowd.walks["id"] == person_id) & (crowd.walkers["part"] >= Part.WALKING)
    )
    if not len(rows):
        return None
    points = np.empty((len(crowd.found) + 2, 2))
    return points[: _trace(traffic, int(rows[0]), points)].copy()


@kernel
def _gather(traffic: Traffic, people: Rows[Person]) -> int:
    crowd, count = traffic.crowd, 0
    for row in range(len(crowd.feet)):
        if not is_on_foot(crowd, row):
            continue
        person, count = people[count], count + 1
        walk, feet, walker = crowd.walks[row], crowd.feet[row], crowd.walkers[row]
        person.x, person.y, person.id = feet.x, feet.y, walk.person
        person.east_mps, person.south_mps = feet.east_mps, feet.south_mps
        person.speed = math.sqrt(feet.east_mps**2 + feet.south_mps**2)
        person.heading = math.atan2(walker.sin, walker.cos)
        person.presence = _presence(traffic, row)
        person.walked_m, person.stood_s = walker.walked_m, walker.stood_s
        person.holdup = walker.holdup
        person.from_x, person.from_y = walk.from_x, walk.from_y
        person.to_x, person.to_y, person.stop = walk.to_x, walk.to_y, crowd.plans[row].stop
        person.looks, person.doing = dice_of(crowd, row) % LOOKS, _DOING_IN[walker.part]
        if walker.is_dodging:
            person.doing = Doing.DODGING.value
        elif walker.holdup == Holdup.VEHICLE and person.doing == Doing.WALKING:
            person.doing = Doing.WAITING.value
        if traffic.network.extent[0].has_flyovers:
            person.underneath = footing_on_foot(traffic, row).level < 0
    return count


@rule
def _presence(traffic: Traffic, row: int) -> float:
    feet, walker = traffic.crowd.feet[row], traffic.crowd.walkers[row]
    plan = traffic.crowd.plans[row]
    if walker.part == Part.BOARDING:
        return min(plan.door_s / FADING_S, 1.0)
    left_m = math.hypot(plan.door_x - feet.x, plan.door_y - feet.y)
    return min(min(wide(walker.walked_m), left_m) / FADING_M, 1.0)


@kernel
def _gather_lights(traffic: Traffic, rows: NDArray[np.intp], lights: Rows[WalkLight]) -> None:
    for index in range(len(rows)):
        row, light = int(rows[index]), lights[index]
        crosswalk = traffic.crowd.ways.crosswalks[row]
        light.x, light.y = crosswalk.x, crosswalk.y
        light.cos, light.sin = crosswalk.cos, crosswalk.sin
        light.is_at_junction = crosswalk.junction != NOBODY
        light.walk = Light.AMBER.value if is_crossed(traffic, row) else Light.RED.value
        if shows_walk(traffic, row):
            light.walk = Light.GREEN.value
        if not light.is_at_junction:
            light.drive = light_for_drivers(traffic, row)


@kernel
def _trace(traffic: Traffic, person: int, points: NDArray[np.float64]) -> int:
    """By the turns that it has planned, and beyond those by the way that it would find."""
    crowd, footways = traffic.crowd, traffic.crowd.ways.footways
    feet, walker, plan = crowd.feet[person], crowd.walkers[person], crowd.plans[person]
    points[0, 0], points[0, 1], count = feet.x, feet.y, 1
    row, nth = wide(walker.footway), plan.next_turn - (walker.turn != NOBODY)
    while row not in (NOBODY, wide(walker.last)) and count < len(points) - 2:
        footway = footways[row]
        points[count, 0], points[count, 1] = point_on(footway, footway.length_m, 0.0)
        count += 1
        if nth < plan.turn_count and footways[plan.turns[nth]].start == footway.end:
            row, nth = wide(plan.turns[nth]), nth + 1
        elif nth == plan.turn_count and plan.goes_on:
            goal = Doorstep(wide(walker.last), wide(walker.last_m))
            way = find_way(
                traffic, Doorstep(row, wide(footway.length_m)), goal, dice_of(crowd, person)
            )
            for later in range(min(way.footways, len(points) - count) - 2, 0, -1):
                footway = footways[crowd.found[later]]
                points[count, 0], points[count, 1] = point_on(footway, footway.length_m, 0.0)
                count += 1
            break
        else:
            row = wide(footway.onward)
    points[count, 0], points[count, 1] = plan.door_x, plan.door_y
    if plan.stop != NOBODY:
        points[count, 0], points[count, 1] = traffic.stops[plan.stop].x, traffic.stops[plan.stop].y
    return count + 1

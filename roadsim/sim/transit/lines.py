"""Laying the bus lines on the lanes. Each stop takes the curb that makes its line quickest."""

from __future__ import annotations

import math
from typing import Final, NamedTuple

from roadsim.city.city import City
from roadsim.city.gateways import way_out
from roadsim.city.grid import STEP_X, STEP_Y, Tile
from roadsim.city.settings import BusLine
from roadsim.compiled.jit import rule
from roadsim.compiled.records import NOBODY, new_rows
from roadsim.network.driveways import NO_DOOR, Door
from roadsim.network.network import Network, may_enter, spans_in
from roadsim.network.users import User
from roadsim.sim.routing.any_driveway import first_lane_in
from roadsim.sim.state.fleet import Fleet
from roadsim.sim.state.traffic import FAR, Traffic
from roadsim.sim.state.transit import DOORS_S, Line, Stop
from roadsim.sim.transit.berths import berth_m, driveway_before, front_door, way_s
from roadsim.sim.transit.ways import Goal, goal_at

NEAR_TILES: Final = 6  # by road, within which a stop moves to where a bus can stand
CALL_S: Final = DOORS_S + 8.0  # with the slowing and the gathering of speed


class Visit(NamedTuple):
    """One way to make a line's calls so far."""

    goal: Goal
    span: int  # NOBODY at a gateway
    nth: int  # of the line's stops
    time_s: float
    door: Door  # that its buses pull out of
    before: Visit | None


def lay_lines(fleet: Fleet) -> None:
    """For a world that is about to take its head start."""
    traffic, settings = fleet.traffic, fleet.city.settings
    if not settings.buses:
        return
    fleet.admit_buses()
    traffic.lines = new_rows(Line, len(settings.buses))
    traffic.stops = new_rows(Stop, sum(len(bus.stops) for bus in settings.buses))
    first = 0
    for row, bus in enumerate(settings.buses):
        line = traffic.lines[row]
        line.code, line.first_stop, line.stops = bus.code, first, len(bus.stops)
        line.every_s, line.from_s, line.to_s = (
            bus.every_s,
            max(bus.from_s, -FAR),
            min(bus.to_s, FAR),
        )
        traffic.stops["line"][first : first + line.stops] = row
        _lay_line(fleet, line, bus)
        line.due_s = departure_s(line, -math.floor(settings.head_start_s))
        first += line.stops


@rule
def departure_s(line: Line, time_s: float) -> float:
    """The first in its timetable that is not before a time, or FAR."""
    start_s = line.from_s if line.from_s > -FAR else 0.0
    count = math.ceil((max(time_s, line.from_s) - start_s) / line.every_s - 1e-9)
    due_s = start_s + count * line.every_s
    return due_s if due_s < line.to_s and line.from_way != NOBODY else FAR


def _lay_line(fleet: Fleet, line: Line, bus: BusLine) -> None:
    traffic, city = fleet.traffic, fleet.city
    choices = [_choices(fleet, bus, nth) for nth in range(len(bus.stops))]
    tours = (_tour(fleet, choices, first) for first in range(len(choices) - 1))
    visits = {visit.nth: visit for visit in next(filter(None, tours), [])}
    start = next(iter(visits.values()), None)
    line.from_x, line.from_y, line.from_way = start.door if start else NO_DOOR
    line.to_x, line.to_y, line.to_way = NO_DOOR
    ride_s = 0.0
    for nth, tile in enumerate(bus.stops):
        stop, berths = traffic.stops[line.first_stop + nth], choices[nth]
        goal, span = visits[nth][:2] if nth in visits else berths[0] if berths else (None, NOBODY)
        if start and nth in visits:
            ride_s = visits[nth].time_s - start.time_s
        stop.ride_s, stop.is_served = ride_s, nth in visits and span != NOBODY
        (stop.x, stop.y), stop.cos, stop.lane = city.middle_of(tile), 1.0, NOBODY
        if goal is not None and span != NOBODY:
            stop.lane, stop.along_m, stop.tile_x, stop.tile_y = goal
            stop.x, stop.y, stop.cos, stop.sin = front_door(traffic.network, span, goal.along_m)
        elif nth > 0 and nth in visits:
            line.to_x, line.to_y, line.to_way = _gateway(city, tile)


def _tour(fleet: Fleet, choices: list[list[tuple[Goal, int]]], first: int) -> list[Visit]:
    """The quickest from this stop on, past those that no way leads to. Or none, with no second."""
    traffic, visits = fleet.traffic, []
    for goal, span in choices[first]:
        time_s, *door = (
            (0.0, *_gateway(fleet.city, (goal.x, goal.y)))
            if span == NOBODY
            else driveway_before(traffic, *goal)
        )
        visits += [Visit(goal, span, first, time_s, Door(*door), None)] * (time_s < FAR)
    for nth in range(first + 1, len(choices) if visits else 0):
        onward = [
            min((_onward(traffic, visit, *choice, nth) for visit in visits), key=_time_s)
            for choice in choices[nth]
        ]
        visits = [visit for visit in onward if visit.time_s < FAR] or visits
    tour, last = [], min(visits, key=_time_s, default=None)
    while last:
        tour.append(last)
        last = last.before
    return tour[::-1] if len(tour) > 1 else []


def _onward(traffic: Traffic, before: Visit, goal: Goal, span: int, nth: int) -> Visit:
    time_s = way_s(traffic, before.goal.lane, before.goal.along_m, *goal)
    time_s += before.time_s + CALL_S * (before.span != NOBODY)
    return Visit(goal, span, nth, time_s, before.door, before)


def _time_s(visit: Visit) -> float:
    return visit.time_s


def _gateway(city: City, tile: Tile) -> Door:
    return Door(*tile, way_out(city.arms, tile))


def _choices(fleet: Fleet, bus: BusLine, nth: int) -> list[tuple[Goal, int]]:
    """Where a stop could lie, each with its span."""
    city, network, tile = fleet.city, fleet.traffic.network, bus.stops[nth]
    if tile in city.gateways and nth in (0, len(bus.stops) - 1):
        lane, along_m = _gateway_lane(network, *_gateway(city, tile), nth == 0)
        if lane != NOBODY:
            return [(Goal(lane, along_m, *tile), NOBODY)]
    crossings = {crossing.tile for crossing in city.settings.crossings}
    ring, seen = [tile] * city.is_road(tile), {tile}
    for _ in range(NEAR_TILES + 1):
        berths = [
            (Goal(int(network.spans[row].lane), along_m, x, y), row)
            for x, y in ring
            if (x, y) not in crossings
            for row in spans_in(network, x, y)
            if (along_m := berth_m(network, row)) < FAR
        ]
        if berths:
            return berths
        beyond = (
            (x + STEP_X[way], y + STEP_Y[way])
            for x, y in ring
            for way in range(4)
            if city.arms[y, x] >> way & 1
        )
        ring = sorted(filter(city.is_road, {(int(x), int(y)) for x, y in beyond} - seen))
        seen.update(ring)
    return []


def _gateway_lane(network: Network, x: int, y: int, way: int, leads_in: bool) -> tuple[int, float]:
    """And the place in it. NOBODY if there is none that a bus may take."""
    lane, along_m, _, _ = goal_at(network, Door(x, y, way))
    if leads_in:
        lane, along_m = first_lane_in(network, Door(x, y, way)), 0.0
    is_open = lane != NOBODY and may_enter(network.lanes[lane], User.BUS.value)
    return lane if is_open else NOBODY, along_m

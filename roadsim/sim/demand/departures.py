"""Putting each line's buses on the road by its timetable."""

from __future__ import annotations

import math

from roadsim.city.grid import TILE_M
from roadsim.compiled.jit import rule, wide
from roadsim.compiled.phases import phase
from roadsim.compiled.records import NOBODY
from roadsim.network.driveways import Door, is_gateway, near_span
from roadsim.network.network import Network, allows, is_for_cars, lanes_of, street_of
from roadsim.network.users import User
from roadsim.sim.demand.drivers import add_car
from roadsim.sim.demand.starting import (
    NOT_YET,
    Entry,
    come_in,
    entry_mps,
    has_people,
    in_driveway,
    is_for_turn,
    is_swept,
)
from roadsim.sim.maneuvers import call, depart
from roadsim.sim.maneuvers.driveway import ask_to_move_on
from roadsim.sim.routing.any_driveway import first_lane_in
from roadsim.sim.state.car import DICE_MASK, scrambled
from roadsim.sim.state.fleet import spare_rows
from roadsim.sim.state.marks import mark_lane
from roadsim.sim.state.traffic import FAR, Traffic
from roadsim.sim.state.transit import Line
from roadsim.sim.transit.berths import BUS_M
from roadsim.sim.transit.lines import departure_s
from roadsim.sim.transit.ways import Goal, find_bus_way, goal_at
from roadsim.sim.vehicles import BUS_NOSE_M, Role


@phase
def start_buses(traffic: Traffic) -> None:
    """One that is so late that the next is due as well stands for both."""
    time_s = traffic.tally[0].time_s
    for row in range(len(traffic.lines)):
        line = traffic.lines[row]
        if line.due_s <= time_s and spare_rows(traffic) > 0:
            door = Door(wide(line.from_x), wide(line.from_y), wide(line.from_way))
            stop = call.served_from(traffic, line.first_stop, line.first_stop + line.stops)
            if is_gateway(traffic.network, door):
                entry = entry_by_gateway(traffic, line, door, stop)
            else:
                entry = entry_by_driveway(traffic, door)
            if entry.lane != NOBODY:
                set_off(traffic, line, entry, stop)
                line.due_s = departure_s(line, time_s + 1e-3)


@rule
def entry_by_driveway(traffic: Traffic, door: Door) -> Entry:
    row, other = near_span(traffic.network, door), in_driveway(traffic, door, BUS_M)
    if other != NOBODY:
        ask_to_move_on(traffic, other)
    if other != NOBODY or has_people(traffic, door, BUS_M) or is_swept(traffic, door, BUS_M):
        return NOT_YET
    return Entry(door, wide(traffic.network.spans[row].lane), row, 0.0)


@rule
def entry_by_gateway(traffic: Traffic, line: Line, door: Door, stop: int) -> Entry:
    network = traffic.network
    first = first_lane_in(network, door)
    street = street_of(network, network.lanes[first])
    row, run_m = best_lane(network, lanes_of(street), first_turn(traffic, line, first, stop)), FAR
    if stop != NOBODY and traffic.stops[stop].lane in lanes_of(street):
        row = wide(traffic.stops[stop].lane)
        run_m = traffic.stops[stop].along_m - depart.entry_m(network.lanes[row])
    speed = entry_mps(traffic, row, BUS_NOSE_M, BUS_M)
    mark_lane(traffic, row).reordered = True  # so that no trip gets in ahead
    for other in lanes_of(street):
        speed = -1.0 if traffic.occupancy[other].inbound_m > 0 else speed  # a car is turning back
    speed = min(speed, math.sqrt(traffic.characters[Role.BUS.value].braking_mps2 * run_m))
    return Entry(door, row, NOBODY, speed) if speed >= 0 else NOT_YET


@rule
def first_turn(traffic: Traffic, line: Line, lane: int, stop: int) -> int:
    """The street that it will turn into, if the lanes that it comes in by are marked. Or NOBODY."""
    goal = goal_at(traffic.network, Door(wide(line.to_x), wide(line.to_y), wide(line.to_way)))
    if stop != NOBODY:
        own = traffic.stops[stop]
        goal = Goal(wide(own.lane), wide(own.along_m), wide(own.tile_x), wide(own.tile_y))
    if goal.lane == NOBODY or not traffic.network.lanes[lane].is_marked:
        return NOBODY
    turns = find_bus_way(traffic, lane, -TILE_M, goal).turns
    return int(traffic.found[turns - 1]) if turns > 0 else NOBODY


@rule
def best_lane(network: Network, rows: range, street: int) -> int:
    """A bus lane, or else one for its turn into `street`, or else the first that it may use."""
    best, best_rank = NOBODY, -1
    for row in rows:
        lane = network.lanes[row]
        rank = int(is_for_turn(network, lane, street)) if is_for_cars(lane) else 2
        if allows(lane, User.BUS.value) and rank > best_rank:
            best, best_rank = row, rank
    return best


@rule
def set_off(traffic: Traffic, line: Line, entry: Entry, stop: int) -> None:
    dice = traffic.ledger[0].dice ^ wide(line.code) << 20 ^ int(line.due_s)
    bus = add_car(traffic, Role.BUS.value, scrambled(dice & DICE_MASK))
    run = traffic.runs[bus]
    run.line, run.stop, run.call_m = line.code, stop, FAR
    traffic.journeys[bus].door_way, traffic.agenda[bus].needs_way = NOBODY, True
    come_in(traffic, bus, entry)

"""Which of the waiting trips can start now, in the order in which they fell due."""

from __future__ import annotations

import math
from typing import Final

from roadsim.city.grid import STEP_X, STEP_Y, TILE_M
from roadsim.compiled.jit import kernel, rule, wide
from roadsim.compiled.records import NOBODY, Rows
from roadsim.network.driveways import (
    WAITING_M,
    WAY_OUT_M,
    Door,
    is_gateway,
    is_on_closed_street,
    near_span,
    nearest_door,
    way_of,
)
from roadsim.network.network import (
    STOP_LINE_M,
    Network,
    cell_of,
    is_closed,
    lanes_of,
    spans_in,
    street_of,
)
from roadsim.network.sections import User
from roadsim.sim.demand.drivers import LONGEST_NOSE_M
from roadsim.sim.junctions.room import taken_m
from roadsim.sim.maneuvers import depart, park
from roadsim.sim.maneuvers.driveway import ask_to_move_on, span_across
from roadsim.sim.physics.boxes import Rectangle, box_of, separation_m
from roadsim.sim.routing.search import CROSSING_S, Query, find_way
from roadsim.sim.state.car import desired_mps, tail_along_m
from roadsim.sim.state.marks import CLOSURES, HAZARDS, list_in_cell, mark_lane
from roadsim.sim.state.traffic import FAR, Traffic
from roadsim.sim.trips import Outcome, Start, Starter
from roadsim.sim.vehicles import LONGEST_M, Activity

MOVING_M: Final = 8.0  # from a driveway, within which a car that is out of line may swing into it
GLIDING_TILES: Final = 4  # before the curb that it parks at, from where a car means to
ROOMY: Final = 1.15  # times its headway, at which a car comes in behind another
SLOWEST_SHARE: Final = 0.7  # of the limit, below which none comes in behind a faster car


@kernel
def choose_starters(traffic: Traffic, starters: Rows[Starter], from_driveways: int) -> int:
    """At most so many may come out of driveways. Returns the number of starters."""
    network, time_s, count = traffic.network, traffic.tally[0].time_s, 0
    for row in range(len(traffic.trips)):
        trip, start = traffic.trips[row], traffic.starts[row]
        if trip.due_s > time_s or count == len(starters):
            break
        if trip.outcome != Outcome.WAITING:
            continue
        if not start.is_known:
            x, y = wide(trip.from_x), wide(trip.from_y)
            find_doors(network, start, x, y, wide(trip.to_x), wide(trip.to_y))
        door, starter = Door(wide(start.x), wide(start.y), wide(start.way)), starters[count]
        starter.trip, starter.span, starter.lane, starter.speed = row, NOBODY, NOBODY, 0.0
        if NOBODY not in (wide(start.way), wide(start.door_way)):
            if is_gateway(network, door):
                if not can_come_in(traffic, door, starter):
                    continue
            elif from_driveways <= 0 or not can_come_out(traffic, door, starters, count):
                continue
        if starter.lane == NOBODY or not choose_direction(traffic, start, starter, wide(trip.id)):
            trip.outcome, trip.end_s = Outcome.NO_ROUTE, time_s
            continue
        from_driveways -= starter.span != NOBODY
        count += 1
    return count


@rule
def find_doors(network: Network, start: Start, x: int, y: int, to_x: int, to_y: int) -> None:
    """A gateway's direction is known already, and any other place has none."""
    if start.way == NOBODY:
        start.x, start.y, start.way = nearest_door(network, x, y)
    if start.door_way == NOBODY:
        start.door_x, start.door_y, start.door_way = nearest_door(network, to_x, to_y)
    start.is_known = True


@rule
def can_come_out(traffic: Traffic, door: Door, starters: Rows[Starter], count: int) -> bool:
    """Of its own driveway or, where a parked car is in the way, of the one next door.

    True with no lane, if the street is closed.
    """
    network, starter = traffic.network, starters[count]
    if is_on_closed_street(network, near_span(network, door)):
        return True
    for earlier in range(count):  # which have no cars yet
        if max(abs(starters[earlier].x - door.x), abs(starters[earlier].y - door.y)) <= 2:
            return False
    way = way_of(network.pieces[network.spans[near_span(network, door)].piece])
    for step in (0, 1, -1):
        tried = Door(door.x + step * STEP_X[way], door.y + step * STEP_Y[way], door.way)
        row = near_span(network, tried)
        if row == NOBODY:
            continue
        other = in_driveway(traffic, tried, way)
        if other == NOBODY:
            starter.lane, starter.span = network.spans[row].lane, row
            starter.x, starter.y = tried.x, tried.y
            return True
        if not park.is_parked(traffic, other):
            return False
    other = in_driveway(traffic, door, way)
    if other != NOBODY:
        ask_to_move_on(traffic, other)
    return False


@rule
def in_driveway(traffic: Traffic, door: Door, way: int) -> int:
    """A car that is where a new one would wait, or is out of line near there."""
    parker = parks_across(traffic, door, way)
    if parker != NOBODY:
        return parker
    along_m, east, south = WAY_OUT_M - TILE_M / 2, float(STEP_X[door.way]), float(STEP_Y[door.way])
    x = (door.x + 0.5) * TILE_M + along_m * STEP_X[way] + (WAITING_M - 0.6) * east
    y = (door.y + 0.5) * TILE_M + along_m * STEP_Y[way] + (WAITING_M - 0.6) * south
    slot = Rectangle(x, y, east, south, LONGEST_M / 2, 1.0)
    for tile_y in range(door.y - 1, door.y + 2):
        for tile_x in range(door.x - 1, door.x + 2):
            other = int(traffic.first_in_cell[cell_of(traffic.network, tile_x, tile_y)])
            while other != NOBODY:
                room_m = 0.3
                if traffic.places[other].astray or park.is_pulling_over(traffic, other):
                    room_m = park.DRIVEWAY_M if traffic.bodies[other].speed == 0 else MOVING_M
                if separation_m(slot, box_of(traffic.bodies[other])) < room_m:
                    return other
                other = traffic.places[other].next_in_cell
    return NOBODY


@rule
def parks_across(traffic: Traffic, door: Door, way: int) -> int:
    """A car that is pulling over along this curb, and has counted on its being clear."""
    network = traffic.network
    span = network.spans[near_span(network, door)]
    for back in range(GLIDING_TILES + 1):
        cell = cell_of(network, door.x - back * STEP_X[way], door.y - back * STEP_Y[way])
        other = int(traffic.first_in_cell[cell])
        while other != NOBODY:
            maneuver, place = traffic.maneuvers[other], traffic.places[other]
            parks = (
                park.is_pulling_over(traffic, other) and traffic.routes[other].lanes[0] == span.lane
            )
            if parks and maneuver.end_m - place.odometer_m > span.from_m - MOVING_M:
                return other
            other = place.next_in_cell
    return NOBODY


@rule
def can_come_in(traffic: Traffic, door: Door, starter: Starter) -> bool:
    """Into the lane where it can go fastest. True with no lane, if none leads in there."""
    network = traffic.network
    first = first_lane_in(network, door)
    if first == NOBODY or is_closed(network.lanes[first]):
        return True
    best_mps = -1.0
    for row in lanes_of(street_of(network, network.lanes[first])):
        speed = entry_mps(traffic, row)
        mark_lane(traffic, row).reordered = True  # so that no later trip gets in ahead
        if speed > best_mps:
            starter.lane, starter.speed, best_mps = row, speed, speed
    starter.x, starter.y = door.x, door.y
    return best_mps >= 0


@rule
def first_lane_in(network: Network, gateway: Door) -> int:
    """Or NOBODY, if its street only leads out."""
    span = network.spans[spans_in(network, gateway.x, gateway.y).start]
    if span.piece != NOBODY:
        return wide(span.lane)
    lane = network.lanes[span.lane]
    return NOBODY if network.connectors[lane.first_connector].is_stub else wide(lane.first_exit)


@rule
def entry_mps(traffic: Traffic, row: int) -> float:
    """The speed at which a typical driver would be following there, or -1 if there is no room."""
    lane, occupancy, driver = traffic.network.lanes[row], traffic.occupancy[row], traffic.typical[0]
    nose_m = depart.entry_m(lane) + LONGEST_NOSE_M
    load_m = taken_m(traffic, row)
    is_full = load_m > 0 and load_m + LONGEST_M > lane.length_m - STOP_LINE_M
    if occupancy.reordered or occupancy.inbound_m > 0 or is_full or is_obstructed(traffic, row):
        return -1.0
    run_m = depart.first_bend_m(traffic.network, lane) - nose_m
    if occupancy.first_stretch != NOBODY:
        run_m = min(run_m, TILE_M - nose_m)
    speed = min(lane.limit_mps, math.sqrt(driver.braking_mps2 * max(run_m - 1, 0.0)))
    if occupancy.last == NOBODY:
        return speed
    gap_m = tail_along_m(traffic, occupancy.last) - nose_m - driver.min_gap_m
    its_mps = max(traffic.bodies[occupancy.last].forward_mps, 0.0)
    following_mps = min(its_mps, SLOWEST_SHARE * speed)
    free_mps = math.sqrt(
        its_mps**2 + driver.braking_mps2 * max(gap_m - its_mps * driver.headway_s, 0.0)
    )
    if gap_m < following_mps * driver.headway_s * ROOMY:
        return -1.0
    return min(speed, free_mps, max(gap_m / (driver.headway_s * ROOMY), following_mps))


@rule
def is_obstructed(traffic: Traffic, lane: int) -> bool:
    """Near its start, and by more than a car at the curb, which may never move."""
    row = traffic.occupancy[lane].first_stretch
    while row != NOBODY:
        stretch = traffic.stretches[row]
        is_parked = park.is_parked(traffic, stretch.owner)
        if (CLOSURES | HAZARDS) >> stretch.notice & 1 and stretch.from_m < TILE_M and not is_parked:
            return True
        row = stretch.next
    return False


@rule
def _trip_s(traffic: Traffic, lane: int, from_m: float, door: Door, taste: int) -> float:
    query = Query(lane, from_m, door, taste, CROSSING_S, User.CAR.value, NOBODY)
    return find_way(traffic, query).cost_s


@rule
def choose_direction(traffic: Traffic, start: Start, starter: Starter, taste: int) -> bool:
    """Out of a driveway, it may turn across if that is the better way. False if there is none."""
    network = traffic.network
    door = Door(wide(start.door_x), wide(start.door_y), wide(start.door_way))
    is_driveway = starter.span != NOBODY
    from_m = network.spans[starter.span].from_m + TILE_M * 0.75 if is_driveway else -TILE_M
    near_s = _trip_s(traffic, starter.lane, from_m, door, taste)
    if is_driveway and near_s < FAR:
        row = span_across(network, starter.x, starter.y, starter.span)
        span = network.spans[row]
        if depart.may_turn_across(network, row):
            across_s = _trip_s(traffic, span.lane, span.from_m + 1.5 * TILE_M, door, taste)
            if across_s + CROSSING_S < near_s:
                starter.lane, starter.span = span.lane, row
    return near_s < FAR


@kernel
def seat_starters(traffic: Traffic, starters: Rows[Starter], first_car: int) -> None:
    time_s = traffic.tally[0].time_s
    for index in range(len(starters)):
        car, starter = first_car + index, starters[index]
        trip, start = traffic.trips[starter.trip], traffic.starts[starter.trip]
        body, journey, route = traffic.bodies[car], traffic.journeys[car], traffic.routes[car]
        trip.outcome, trip.start_s, trip.car = Outcome.UNDER_WAY, time_s, traffic.looks[car].id
        journey.door_x, journey.door_y = start.door_x, start.door_y
        journey.door_way = start.door_way
        route.on_trip, journey.trip, journey.turn_m, journey.passed_m = True, trip.id, FAR, -FAR
        door = Door(wide(starter.x), wide(starter.y), wide(start.way))
        if starter.span == NOBODY:
            depart.put_at_gateway(traffic, car, door, wide(starter.lane))
            body.speed = body.forward_mps = min(starter.speed, desired_mps(traffic, car))
        else:
            depart.put_in_driveway(traffic, car, door, wide(starter.span))
        traffic.looks[car].activity = Activity.DEPARTING
        traffic.pedals[car].swerve_mps2 = traffic.drivers[car].cornering_mps2
        list_in_cell(traffic, car)
        traffic.agenda[car].needs_way = True

"""Starting the waiting trips that have room, in the order in which they fell due."""

from __future__ import annotations

import math
from typing import Final, NamedTuple

from roadsim.city.grid import TILE_M
from roadsim.compiled.jit import rule, wide
from roadsim.compiled.phases import phase
from roadsim.compiled.records import NOBODY
from roadsim.network.driveways import (
    NO_DOOR,
    OUT_RADIUS_M,
    WAY_OUT_M,
    Door,
    easiest_span,
    is_gateway,
    is_on_closed_street,
    may_turn_across,
    middle_m,
    near_span,
    nearest_door,
    next_door,
    pose_by,
    span_across,
)
from roadsim.network.network import (
    Lane,
    Network,
    Span,
    cell_of,
    connector_to,
    is_closed,
    is_for_cars,
    lanes_of,
    storage_m,
    street_of,
)
from roadsim.network.users import User
from roadsim.sim.demand.drivers import add_car
from roadsim.sim.driving.swaths import covers
from roadsim.sim.junctions.crosswalks import clear_of_people_m
from roadsim.sim.junctions.room import SPARE_GAPS, taken_m
from roadsim.sim.maneuvers import depart, park, turn_in
from roadsim.sim.maneuvers.deliver import BETWEEN_DELIVERIES_S
from roadsim.sim.maneuvers.driveway import ask_to_move_on
from roadsim.sim.people.sight import is_crowded
from roadsim.sim.physics.boxes import Rectangle, box_of, separation_m, tiles_near
from roadsim.sim.routing.any_driveway import first_lane_in
from roadsim.sim.routing.guidance import has_room_for_way, take_way
from roadsim.sim.routing.search import CROSSING_S, NO_WAY, Found, Query, find_way
from roadsim.sim.state.car import desired_mps, roll_between, scrambled, tail_along_m
from roadsim.sim.state.fleet import SPARE_ROWS, spare_rows
from roadsim.sim.state.ledger import begin_journey, set_outcome
from roadsim.sim.state.marks import CLOSURES, HAZARDS, SWATHS, list_in_cell, mark_lane, marked_by
from roadsim.sim.state.traffic import FAR, Traffic
from roadsim.sim.trips import Outcome, Start, Trip
from roadsim.sim.vehicles import LONGEST_M, LONGEST_NOSE_M, REACH_M, Activity, Role

MOVING_M: Final = 8.0  # from a driveway, within which a car that is out of line may swing into it
PEOPLE_M: Final = 1.2  # from a new car
GLIDING_M: Final = 50.0  # before the curb that it parks at, from where a car means to
ROOMY: Final = 1.15  # times its headway, at which a car comes in behind another
SLOWEST_SHARE: Final = 0.7  # of the limit, below which none comes in behind a faster car


class Entry(NamedTuple):
    """Where a new car can join the streets."""

    door: Door
    lane: int  # or NOBODY, if it cannot
    span: int  # NOBODY at a gateway
    speed: float


NOT_YET: Final = Entry(NO_DOOR, NOBODY, NOBODY, 0.0)


@phase
def start_journeys(traffic: Traffic) -> None:
    network, tally, count = traffic.network, traffic.tally[0], 0
    for row in range(first_waiting(traffic), len(traffic.trips)):
        trip, start = traffic.trips[row], traffic.starts[row]
        if trip.outcome != Outcome.WAITING or count == SPARE_ROWS or spare_rows(traffic) == 0:
            continue
        if not start.is_known:
            start.x, start.y, start.way = door_for(traffic, trip.from_x, trip.from_y)
            start.door_x, start.door_y, start.door_way = door_for(traffic, trip.to_x, trip.to_y)
            start.street, start.is_known = first_turn(traffic, trip, start), True
        door = Door(wide(start.x), wide(start.y), wide(start.way))
        goal = Door(wide(start.door_x), wide(start.door_y), wide(start.door_way))
        entry = NOT_YET
        if door.way != NOBODY and goal.way != NOBODY:
            if is_gateway(network, door):
                entry = entry_by_gateway(traffic, door, wide(start.street))
            elif tally.in_town < traffic.ledger[0].most_in_town:
                entry = entry_by_driveway(traffic, door)
            if entry.door.way == NOBODY:
                continue
        way = NO_WAY
        if entry.lane != NOBODY:
            entry, way = choose_direction(traffic, entry, goal, wide(trip.id))
        if way.cost_s == FAR:
            set_outcome(traffic, trip, Outcome.NO_ROUTE.value)
        else:
            set_off(traffic, trip, entry, goal, way)
            tally.in_town += entry.span != NOBODY
            count += 1


@rule
def first_waiting(traffic: Traffic) -> int:
    """Looking from the end, since those are usually the newest trips."""
    row, left = len(traffic.trips), wide(traffic.ledger[0].counts[Outcome.WAITING.value])
    while left > 0:
        row -= 1
        left -= traffic.trips[row].outcome == Outcome.WAITING
    return row


@rule
def door_for(traffic: Traffic, x: int, y: int) -> Door:
    for row in range(len(traffic.gateways)):
        if traffic.gateways[row].x == x and traffic.gateways[row].y == y:
            return Door(x, y, wide(traffic.gateways[row].way))
    return nearest_door(traffic.network, x, y)


@rule
def entry_by_driveway(traffic: Traffic, door: Door) -> Entry:
    """Its own driveway or, where a parked car or a person is in the way, the one next door.

    It has no lane if the street is closed.
    """
    network = traffic.network
    if is_on_closed_street(network, door):
        return Entry(door, NOBODY, NOBODY, 0.0)
    for step in (0, 1, -1):
        tried = next_door(network, door, step) if step else door
        if tried.way == NOBODY:
            continue
        row, other = easiest_span(network, tried), in_driveway(traffic, tried, LONGEST_M)
        if is_swept(traffic, tried, LONGEST_M):
            return NOT_YET
        if other == NOBODY and not has_people(traffic, tried, LONGEST_M):
            return Entry(tried, wide(network.spans[row].lane), row, 0.0)
        if other != NOBODY and not park.is_parked(traffic, other):
            return NOT_YET
    other = in_driveway(traffic, door, LONGEST_M)
    if other != NOBODY:
        ask_to_move_on(traffic, other)
    return NOT_YET


@rule
def slot_at(network: Network, span: Span, length_m: float) -> Rectangle:
    """Where a new car would wait, at the curb of a span."""
    offset_m = OUT_RADIUS_M - 0.6 + (length_m - LONGEST_M) / 2
    x, y, cos, sin = pose_by(network, span, middle_m(span) - WAY_OUT_M, offset_m)
    return Rectangle(x, y, -sin, cos, length_m / 2, 1.0)


@rule
def has_people(traffic: Traffic, door: Door, length_m: float) -> bool:
    span = traffic.network.spans[near_span(traffic.network, door)]
    return len(traffic.crowd.feet) > 0 and is_crowded(
        traffic, slot_at(traffic.network, span, length_m), PEOPLE_M
    )


@rule
def is_swept(traffic: Traffic, door: Door, length_m: float) -> bool:
    """Whether a new car would wait in the swath of a bus."""
    if not traffic.conditions[0].has_buses:
        return False
    span = traffic.network.spans[near_span(traffic.network, door)]
    bus = marked_by(traffic, NOBODY, SWATHS, span.lane, span.from_m, middle_m(span))
    return bus != NOBODY and covers(traffic, bus, slot_at(traffic.network, span, length_m))


@rule
def in_driveway(traffic: Traffic, door: Door, length_m: float) -> int:
    """A car that is where a new one of this length would wait, or is out of line near there."""
    network = traffic.network
    span = network.spans[near_span(network, door)]
    parker = parks_across(traffic, span)
    if parker != NOBODY:
        return parker
    slot = slot_at(network, span, length_m)
    left, top, right, bottom = tiles_near(slot, MOVING_M + REACH_M)
    for tile_y in range(top, bottom + 1):
        for tile_x in range(left, right + 1):
            other = int(traffic.first_in_cell[cell_of(network, tile_x, tile_y)])
            while other != NOBODY:
                room_m = 0.3
                if traffic.places[other].astray or park.is_pulling_over(traffic, other):
                    room_m = park.DRIVEWAY_M if traffic.bodies[other].speed == 0 else MOVING_M
                elif length_m > LONGEST_M and turn_in.is_turning_in(traffic, other):
                    room_m = MOVING_M  # a bus reaches to the driveways round the corner
                if separation_m(slot, box_of(traffic.bodies[other])) < room_m:
                    return other
                other = traffic.places[other].next_in_cell
    return NOBODY


@rule
def parks_across(traffic: Traffic, span: Span) -> int:
    """A car that is pulling over along this curb, and has counted on its being clear."""
    x, y, cos, sin = pose_by(traffic.network, span, middle_m(span) - GLIDING_M / 2, 0.0)
    left, top, right, bottom = tiles_near(Rectangle(x, y, cos, sin, GLIDING_M / 2, 0.0), REACH_M)
    for tile_y in range(top, bottom + 1):
        for tile_x in range(left, right + 1):
            other = int(traffic.first_in_cell[cell_of(traffic.network, tile_x, tile_y)])
            while other != NOBODY:
                maneuver, place = traffic.maneuvers[other], traffic.places[other]
                parks = park.is_pulling_over(traffic, other)
                parks &= traffic.routes[other].lanes[0] == span.lane
                if parks and maneuver.end_m - place.odometer_m > span.from_m - MOVING_M:
                    return other
                other = place.next_in_cell
    return NOBODY


@rule
def first_turn(traffic: Traffic, trip: Trip, start: Start) -> int:
    network, door = traffic.network, Door(wide(start.x), wide(start.y), wide(start.way))
    goal = Door(wide(start.door_x), wide(start.door_y), wide(start.door_way))
    if door.way == NOBODY or goal.way == NOBODY or not is_gateway(network, door):
        return NOBODY
    row = first_lane_in(network, door)
    if row == NOBODY or not network.lanes[row].is_marked:
        return NOBODY
    turns = _way(traffic, row, -TILE_M, goal, wide(trip.id), FAR).turns
    return int(traffic.found[turns - 1]) if turns > 0 else NOBODY


@rule
def entry_by_gateway(traffic: Traffic, gateway: Door, street: int) -> Entry:
    """Of the lanes for its turn into `street`, that where it can go fastest.

    It has no lane if none leads in there.
    """
    network = traffic.network
    first = first_lane_in(network, gateway)
    if first == NOBODY or is_closed(network.lanes[first]):
        return Entry(gateway, NOBODY, NOBODY, 0.0)
    best, best_mps, rows = NOT_YET, -1.0, lanes_of(street_of(network, network.lanes[first]))
    has_own = False  # unless its lane opens further on
    for row in rows:
        has_own |= is_for_turn(network, network.lanes[row], street)
        if traffic.occupancy[row].inbound_m > 0:  # a car is turning back there
            return NOT_YET
    for row in rows:
        lane = network.lanes[row]
        if is_for_turn(network, lane, street) or (is_for_cars(lane) and not has_own):
            speed = entry_mps(traffic, row, LONGEST_NOSE_M, LONGEST_M)
            mark_lane(traffic, row).reordered = True  # so that no later trip gets in ahead
            if speed > best_mps:
                best, best_mps = Entry(gateway, wide(row), NOBODY, speed), speed
    return best


@rule
def is_for_turn(network: Network, lane: Lane, street: int) -> bool:
    if street == NOBODY or not is_for_cars(lane):
        return False
    row = connector_to(network, lane, street)
    return row != NOBODY and network.connectors[row].is_proper


@rule
def entry_mps(traffic: Traffic, row: int, nose_m: float, length_m: float) -> float:
    """The speed at which a typical driver would be following there, or -1 if there is no room."""
    lane, occupancy = traffic.network.lanes[row], traffic.occupancy[row]
    driver = traffic.characters[Role.CAREFUL.value]
    nose_m += depart.entry_m(lane)
    load_m = taken_m(traffic, row)
    spare_m = SPARE_GAPS * (LONGEST_M + driver.min_gap_m)
    is_full = load_m > 0 and load_m + length_m + spare_m > storage_m(lane)
    if occupancy.reordered or is_full or is_obstructed(traffic, row):
        return -1.0
    bend_m, bend_mps = depart.worst_bend(traffic.network, lane, driver.braking_mps2)
    run_m = min(bend_m + bend_mps**2 / driver.braking_mps2, clear_of_people_m(traffic, row))
    run_m -= nose_m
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
def _way(
    traffic: Traffic, lane: int, from_m: float, door: Door, taste: int, most_s: float
) -> Found:
    query = Query(lane, from_m, door, taste, CROSSING_S, User.CAR.value, NOBODY, most_s)
    return find_way(traffic, query)


@rule
def choose_direction(traffic: Traffic, entry: Entry, goal: Door, taste: int) -> tuple[Entry, Found]:
    """Out of a driveway, it may turn across if that is the better way."""
    network, is_driveway = traffic.network, entry.span != NOBODY
    from_m = network.spans[entry.span].from_m + TILE_M * 0.75 if is_driveway else -TILE_M
    near = _way(traffic, entry.lane, from_m, goal, taste, FAR)
    if is_driveway and near.cost_s < FAR:
        row = span_across(network, entry.door, near_span(network, entry.door))
        span = network.spans[row]
        if row != entry.span and may_turn_across(network, row):
            from_m, most_s = span.from_m + 1.5 * TILE_M, near.cost_s - CROSSING_S
            across = _way(traffic, span.lane, from_m, goal, taste, most_s)
            if across.cost_s < most_s:
                return Entry(entry.door, wide(span.lane), wide(row), 0.0), across
    return entry, near


@rule
def set_off(traffic: Traffic, trip: Trip, entry: Entry, goal: Door, way: Found) -> None:
    """A trip has the same driver on any map, so that a comparison has less noise."""
    car = add_car(traffic, trip.role, scrambled(traffic.ledger[0].dice ^ trip.id))
    journey, driver = traffic.journeys[car], traffic.drivers[car]
    set_outcome(traffic, trip, Outcome.UNDER_WAY.value)
    trip.start_s, trip.car = traffic.tally[0].time_s, traffic.looks[car].id
    traffic.maneuvers[car].errand_s = roll_between(driver, BETWEEN_DELIVERIES_S)
    journey.door_x, journey.door_y, journey.door_way = goal
    journey.trip, traffic.agenda[car].needs_way = trip.id, True
    come_in(traffic, car, entry)
    if has_room_for_way(traffic):
        take_way(traffic, car, 0, way)


@rule
def come_in(traffic: Traffic, car: int, entry: Entry) -> None:
    """A new car or bus begins its journey, at a gateway or in a driveway."""
    body = traffic.bodies[car]
    begin_journey(traffic, car)
    if entry.span == NOBODY:
        depart.put_at_gateway(traffic, car, entry.door, entry.lane)
        body.speed = body.forward_mps = min(entry.speed, desired_mps(traffic, car))
    else:
        depart.put_in_driveway(traffic, car, entry.door, entry.span)
    appear(traffic, car)


@rule
def appear(traffic: Traffic, car: int) -> None:
    """A new car that is in its place can be seen before the next survey."""
    traffic.looks[car].activity = Activity.DEPARTING
    traffic.pedals[car].swerve_mps2 = traffic.drivers[car].cornering_mps2
    list_in_cell(traffic, car)

"""Queuing at a stop, getting on a bus in turn, riding and getting off."""

from __future__ import annotations

import math
from typing import Final

from roadsim.compiled.jit import rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.network import tile_of
from roadsim.sim.clock import DECISION_S
from roadsim.sim.people.planning import (
    door_of,
    footing_now,
    guessed_s,
    set_out,
    trait,
)
from roadsim.sim.people.sight import has_room_for_person, list_person
from roadsim.sim.people.striding import go_to
from roadsim.sim.physics.boxes import box_of, point_of
from roadsim.sim.state.car import is_wreck
from roadsim.sim.state.crowd import Part
from roadsim.sim.state.traffic import FAR, Traffic
from roadsim.sim.vehicles import BACK_DOOR, BUS_RIDERS, FRONT_DOOR
from roadsim.sim.walks import Holdup

BOARDING_S: Final = (2.0, 3.0)  # the least and the most
ALIGHTING_S: Final = 1.2
FLEEING_S: Final = 0.2  # the same, from a wreck
CLOSING_S: Final = 2.0  # after the last has got off
AT_DOOR_M: Final = 0.55  # from a bus's side
APART_M: Final = 0.6  # in a queue,
IN_A_ROW: Final = 8  # which begins another row after so many,
ROWS: Final = 3  # and is a crush beyond these
OVERDUE_S: Final = 600.0  # beyond two intervals, after which people walk


@rule
def survey_buses(traffic: Traffic) -> None:
    crowd, register = traffic.crowd, traffic.crowd.register[0]
    for row in range(len(traffic.stops)):
        platform = crowd.platforms[row]
        platform.first_ticket, platform.last_ticket, platform.bus = 0, 0, NOBODY
        platform.is_awaited, platform.is_boarding, traffic.stops[row].queue = False, False, 0
        platform.is_expected = traffic.lines[traffic.stops[row].line].due_s < FAR
    register.buses = 0
    for car in range(len(traffic.runs)):
        run = traffic.runs[car]
        if run.line == 0 or register.buses == len(crowd.buses):
            continue
        bus, run.riders = crowd.buses[register.buses], 0
        bus.car, bus.id, bus.is_alighting = car, traffic.looks[car].id, False
        register.buses += 1
        if run.stop != NOBODY and not is_wreck(traffic, car):
            line = traffic.lines[traffic.stops[run.stop].line]
            for row in range(run.stop, line.first_stop + line.stops):
                crowd.platforms[row].is_awaited = crowd.platforms[row].is_expected = True
            if run.is_open:
                crowd.platforms[run.stop].bus = car


@rule
def bus_of(traffic: Traffic, person: int) -> int:
    """Its row among the surveyed buses, or NOBODY if it has gone."""
    crowd, plan, count = traffic.crowd, traffic.crowd.plans[person], traffic.crowd.register[0].buses
    for later in range(count):
        row = (plan.bus_guess + later) % count
        if crowd.buses[row].id == plan.bus_id:
            plan.bus_guess = row
            return row
    return NOBODY


@rule
def count_in(traffic: Traffic, person: int) -> None:
    """One who is at a stop or on a bus."""
    crowd = traffic.crowd
    plan, part = crowd.plans[person], crowd.walkers[person].part
    if part == Part.QUEUING:
        platform, stop = crowd.platforms[plan.stop], traffic.stops[plan.stop]
        is_first = stop.queue == 0 or plan.ticket < platform.first_ticket
        platform.first_ticket = plan.ticket if is_first else platform.first_ticket
        platform.last_ticket, stop.queue = max(platform.last_ticket, plan.ticket), stop.queue + 1
        return
    row = bus_of(traffic, person)
    if row != NOBODY and part == Part.ALIGHTING:
        crowd.buses[row].is_alighting = True
    elif row != NOBODY:
        run = traffic.runs[crowd.buses[row].car]
        run.riders = min(run.riders + 1, 255)
    if part == Part.BOARDING:
        crowd.platforms[plan.stop].is_boarding = True


@rule
def join_queue(traffic: Traffic, person: int) -> None:
    crowd = traffic.crowd
    plan, platform = crowd.plans[person], crowd.platforms[crowd.plans[person].stop]
    platform.last_ticket += 1
    plan.ticket, plan.since_s = platform.last_ticket, traffic.tally[0].time_s
    plan.is_left_behind = False
    platform.first_ticket = platform.first_ticket if platform.first_ticket else plan.ticket
    crowd.walkers[person].part = Part.QUEUING.value


@rule
def queue(traffic: Traffic, person: int) -> None:
    crowd = traffic.crowd
    plan, walker = crowd.plans[person], crowd.walkers[person]
    stop, platform = traffic.stops[plan.stop], crowd.platforms[plan.stop]
    line, place = traffic.lines[stop.line], max(plan.ticket - platform.first_ticket, 0)
    if platform.bus != NOBODY and traffic.runs[platform.bus].riders >= BUS_RIDERS:
        plan.is_left_behind = True
    elif platform.bus != NOBODY and place == 0 and not platform.is_boarding:
        return begin_to_board(traffic, person, wide(platform.bus))
    is_overdue = traffic.tally[0].time_s - plan.since_s > 2 * line.every_s + OVERDUE_S
    if is_overdue or not (stop.is_served and platform.is_expected):
        set_out(traffic, person, footing_now(traffic, person), False)
        return None
    walker.holdup = Holdup.FULL_BUS.value if plan.is_left_behind else Holdup.BUS.value
    row, nth = divmod(place % (IN_A_ROW * ROWS), IN_A_ROW)
    back_m = APART_M * (IN_A_ROW - 1 - nth if row & 1 else nth)
    side = traffic.network.extent[0].side
    out_m = side * (0.35 + 0.5 * row)
    x = stop.x - back_m * stop.cos - out_m * stop.sin
    y = stop.y - back_m * stop.sin + out_m * stop.cos
    if go_to(traffic, person, x, y) and not walker.is_dodging:
        walker.cos, walker.sin = side * stop.sin, -side * stop.cos
    return None


@rule
def door_point(traffic: Traffic, car: int, ahead: float, side: int) -> tuple[float, float]:
    box = box_of(traffic.bodies[car])
    return point_of(box, ahead, side * (1 + AT_DOOR_M / box.half_width))


@rule
def begin_to_board(traffic: Traffic, person: int, car: int) -> None:
    crowd, run = traffic.crowd, traffic.runs[car]
    feet, walker, plan = crowd.feet[person], crowd.walkers[person], crowd.plans[person]
    x, y = door_point(traffic, car, FRONT_DOOR, traffic.network.extent[0].side)
    own_s = trait(crowd, person, 26, BOARDING_S)
    plan.door_s = max(own_s, math.hypot(x - feet.x, y - feet.y) / walker.pace_mps)
    plan.bus_id, walker.part = traffic.looks[car].id, Part.BOARDING.value
    run.dwell_s += plan.door_s
    run.riders += 1
    crowd.platforms[plan.stop].is_boarding = True
    board(traffic, person)


@rule
def board(traffic: Traffic, person: int) -> None:
    crowd = traffic.crowd
    feet, walker, plan = crowd.feet[person], crowd.walkers[person], crowd.plans[person]
    row = bus_of(traffic, person)
    car = NOBODY if row == NOBODY else wide(crowd.buses[row].car)
    if car == NOBODY or not traffic.runs[car].is_open or is_wreck(traffic, car):
        walker.part, feet.east_mps, feet.south_mps = Part.QUEUING.value, 0.0, 0.0
        return
    x, y = door_point(traffic, car, FRONT_DOOR, traffic.network.extent[0].side)
    go_to(traffic, person, x, y)
    plan.door_s -= DECISION_S
    if plan.door_s < DECISION_S:
        walker.part, feet.east_mps, feet.south_mps = Part.RIDING.value, 0.0, 0.0
        crowd.walks[person].bus, plan.stop = traffic.runs[car].line, NOBODY


@rule
def ride(traffic: Traffic, person: int) -> None:
    """One whose stop the bus has left out gets off at the next."""
    crowd, row = traffic.crowd, bus_of(traffic, person)
    feet, plan = crowd.feet[person], crowd.plans[person]
    if row == NOBODY:  # it has pulled in for good, or an edit has taken it away
        for further_m in range(5):
            x, y = door_of(traffic, tile_of(feet.x), tile_of(feet.y), float(further_m))
            if step_out(traffic, person, x, y, 0.0):
                return
        return
    bus = crowd.buses[row]
    body, run = traffic.bodies[bus.car], traffic.runs[bus.car]
    is_wrecked = is_wreck(traffic, bus.car)
    feet.x, feet.y = body.x, body.y
    plan.ridden_m += abs(body.speed) * DECISION_S
    is_there = run.is_open and run.stop >= plan.last_stop
    if bus.is_alighting or not (is_there or (is_wrecked and body.speed == 0)):
        return
    for nth in range(4 if is_wrecked else 2):
        side = traffic.network.extent[0].side * (1 if nth < 2 else -1)
        x, y = door_point(traffic, bus.car, FRONT_DOOR if nth & 1 else BACK_DOOR, side)
        if step_out(traffic, person, x, y, FLEEING_S if is_wrecked else ALIGHTING_S):
            bus.is_alighting, run.dwell_s = True, max(wide(run.dwell_s), CLOSING_S + ALIGHTING_S)
            return


@rule
def step_out(traffic: Traffic, person: int, x: float, y: float, door_s: float) -> bool:
    """Returns whether there was room."""
    crowd = traffic.crowd
    feet, walker = crowd.feet[person], crowd.walkers[person]
    if not has_room_for_person(traffic, x, y, AT_DOOR_M - 0.1):
        return False
    feet.x, feet.y, walker.cos, walker.sin = x, y, 0.0, 0.0
    if set_out(traffic, person, footing_now(traffic, person), False):
        walker.part, walker.cos, crowd.plans[person].door_s = Part.ALIGHTING.value, 1.0, door_s
        list_person(traffic, person)
    return True


@rule
def choose_last_stop(traffic: Traffic, person: int) -> None:
    """For one who is on a bus, and knows no more than that."""
    row, plan = bus_of(traffic, person), traffic.crowd.plans[person]
    first = NOBODY if row == NOBODY else wide(traffic.runs[traffic.crowd.buses[row].car].stop)
    plan.last_stop, least_s = first, FAR
    if first != NOBODY:
        line = traffic.lines[traffic.stops[first].line]
        for stop in range(first, line.first_stop + line.stops):
            whole_s = traffic.stops[stop].ride_s + guessed_s(
                traffic, person, stop, plan.door_x, plan.door_y
            )
            if traffic.stops[stop].is_served and whole_s < least_s:
                plan.last_stop, least_s = stop, whole_s

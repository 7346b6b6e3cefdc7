"""Moving the people at each step, and the last resort that keeps every vehicle off them."""

from __future__ import annotations

import math
from typing import Final

from roadsim.compiled.jit import rule, wide
from roadsim.compiled.phases import phase
from roadsim.compiled.records import NOBODY
from roadsim.sim.clock import STEP_S
from roadsim.sim.people.sight import STALE_M, can_meet, first_person, gap_to_m, is_on_foot
from roadsim.sim.physics.boxes import Rectangle, box_of, tiles_near
from roadsim.sim.physics.crashes import brake_hard
from roadsim.sim.physics.motion import find_place, set_velocity
from roadsim.sim.state.car import traits_of
from roadsim.sim.state.traffic import Traffic

UNTOUCHED_M: Final = 0.2  # from a person's middle


@phase
def move_people(traffic: Traffic) -> None:
    for person in range(len(traffic.crowd.feet)):
        feet = traffic.crowd.feet[person]
        feet.x, feet.y = feet.x + feet.east_mps * STEP_S, feet.y + feet.south_mps * STEP_S
    for car in range(len(traffic.agenda)):
        if traffic.agenda[car].is_near_people or traffic.agenda[car].at_risk:
            keep_off_people(traffic, car)


@rule
def keep_off_people(traffic: Traffic, car: int) -> None:
    """Whichever of the two has come too near takes its step back, and stops."""
    crowd, body = traffic.crowd, traffic.bodies[car]
    left, top, right, bottom = tiles_near(box_of(body), UNTOUCHED_M + STALE_M)
    for y in range(top, bottom + 1):
        for x in range(left, right + 1):
            person = first_person(traffic, x, y)
            while person != NOBODY:
                feet = crowd.feet[person]
                is_near = gap_to_m(box_of(body), feet.x, feet.y) < UNTOUCHED_M
                if is_near and is_on_foot(crowd, person) and can_meet(traffic, person, car):
                    part(traffic, person, car)
                person = wide(crowd.walkers[person].next_in_cell)


@rule
def part(traffic: Traffic, person: int, car: int) -> None:
    feet, body = traffic.crowd.feet[person], traffic.bodies[car]
    box, cos, sin = box_of(body), math.cos(body.last_heading), math.sin(body.last_heading)
    was = Rectangle(body.last_x, body.last_y, cos, sin, box.half_length, box.half_width)
    x, y = feet.x - feet.east_mps * STEP_S, feet.y - feet.south_mps * STEP_S
    if gap_to_m(was, x, y) > gap_to_m(was, feet.x, feet.y):
        feet.x, feet.y, feet.east_mps, feet.south_mps = x, y, 0.0, 0.0
    if gap_to_m(box, feet.x, feet.y) < min(UNTOUCHED_M, gap_to_m(was, feet.x, feet.y) - 1e-4):
        body.x, body.y, body.heading, body.cos, body.sin = was.x, was.y, body.last_heading, cos, sin
        body.spin = 0.0
        set_velocity(body, 0.0, 0.0, 0.0)
        brake_hard(traffic, car)
        if traits_of(traffic, car).in_flow:
            find_place(traffic, car)
        traffic.crowd.register[0].dead_stops += 1

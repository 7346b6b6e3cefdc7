"""How far a bus holds its swath, and who is in the way of more."""

from __future__ import annotations

import math
from typing import Final

from roadsim.city.grid import TILE_M
from roadsim.compiled.jit import rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.network import STOP_LINE_M, cell_of
from roadsim.sim.driving.following import stopping_m
from roadsim.sim.driving.lookout import ghost_of
from roadsim.sim.driving.swaths import meeting, met_by, swath_for
from roadsim.sim.maneuvers.turn_in import is_turning_in
from roadsim.sim.state.car import is_bus, traits_of
from roadsim.sim.state.marks import HAZARDS, marked_by
from roadsim.sim.state.route import lane_end_m, leg_start_m, next_gate
from roadsim.sim.state.traffic import FAR, Traffic
from roadsim.sim.transit.footprints import lay_footprints, tiles_of

LOOKING_M: Final = 16.0  # further than it has to hold, for a parked car in the way
BEHIND_PARKED_M: Final = 10.0  # between their centers, from where that can pull out
COMING_M: Final = 100.0  # from a swath, within which a car may be too fast to stop for it


@rule
def held_m(traffic: Traffic, bus: int) -> float:
    """Along its route, like `limit_m`."""
    place = traffic.places[bus]
    return max(
        min(traffic.runs[bus].held_m - place.odometer_m, limit_m(traffic, bus)), place.along_m
    )


@rule
def limit_m(traffic: Traffic, bus: int) -> float:
    """As far as its axle may go anyway."""
    network, route = traffic.network, traffic.routes[bus]
    if is_turning_in(traffic, bus):
        return traffic.maneuvers[bus].end_m - traffic.places[bus].odometer_m
    if route.leaves:
        return lane_end_m(network, route, route.reserved)
    gate_m = next_gate(network, route)[1] - STOP_LINE_M - traffic.bodies[bus].nose_m
    return min(gate_m, traffic.runs[bus].call_m, traffic.journeys[bus].turn_m)


@rule
def parked_ahead(traffic: Traffic, bus: int, along_m: float) -> int:
    """A car at the curb that it could not swing past, and would box in if it drove on to there."""
    route, body, place = traffic.routes[bus], traffic.bodies[bus], traffic.places[bus]
    near_m = along_m + LOOKING_M
    is_plain = marked_by(traffic, bus, HAZARDS, route.lanes[0], place.along_m, near_m) == NOBODY
    if is_plain or route.leaves:
        return NOBODY
    other = hindrance(traffic, bus, along_m, min(near_m, traffic.runs[bus].call_m), True)
    if other == NOBODY:
        return NOBODY
    away_m = math.hypot(traffic.bodies[other].x - body.x, traffic.bodies[other].y - body.y)
    return other if away_m < along_m - place.along_m + BEHIND_PARKED_M else NOBODY


@rule
def hindrance(traffic: Traffic, bus: int, from_m: float, to_m: float, at_curb: bool) -> int:
    """A car that is in this part of its swath or is bound to come there, or NOBODY."""
    first = wide(traffic.tally[0].footprints)  # the rows beyond those in use are scratch paper
    stop = lay_footprints(traffic, bus, from_m, to_m, first)
    if stop == first:
        return NOBODY
    left, top, right, bottom = tiles_of(traffic, bus, first, stop, TILE_M if at_curb else COMING_M)
    found = NOBODY
    for y in range(top, bottom + 1):
        for x in range(left, right + 1):
            other = int(traffic.first_in_cell[cell_of(traffic.network, x, y)])
            while other != NOBODY:
                counts = other != bus and (traits_of(traffic, other).at_curb or not at_curb)
                if counts and will_meet(traffic, other, bus, first, stop):
                    if traffic.bodies[other].speed == 0:
                        return other
                    found = other
                other = traffic.places[other].next_in_cell
    return found


@rule
def will_meet(traffic: Traffic, car: int, bus: int, first: int, stop: int) -> bool:
    body, at, to_m = traffic.bodies[car], traffic.footprints[first], bound_m(traffic, car)
    reach_m = to_m - traffic.places[car].along_m + traffic.footprints[stop - 1].along_m - at.along_m
    if math.hypot(body.x - at.x, body.y - at.y) > reach_m + 2 * traffic.conditions[0].reach_m + 2:
        return False
    swath, ghost = swath_for(traffic, car, bus, first, stop), ghost_of(traffic, car)
    is_on_it = met_by(traffic, car, swath, ghost) != NOBODY
    return is_on_it or meeting(traffic, car, swath, ghost, to_m)[0] < FAR


@rule
def bound_m(traffic: Traffic, car: int) -> float:
    """Along its route, as far as it will come before it could stop, or through what it holds."""
    network, route, body = traffic.network, traffic.routes[car], traffic.bodies[car]
    to_m = traffic.places[car].along_m
    if not traits_of(traffic, car).in_flow:
        return to_m
    if body.speed > 0:
        gate_m = next_gate(network, route)[1] - STOP_LINE_M - body.nose_m
        to_m = min(to_m + stopping_m(traffic.drivers[car], body.speed), gate_m)
        to_m = max(to_m, leg_start_m(network, route, route.reserved), traffic.places[car].along_m)
    holds = is_bus(traffic, car) and not traffic.runs[car].yields
    return max(to_m, held_m(traffic, car)) if holds else to_m

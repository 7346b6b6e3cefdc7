"""Which gaps a car takes at narrow lights: between oncoming cars, or behind one that turns."""

from __future__ import annotations

from typing import Final

from roadsim.compiled.jit import rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.sim.driving.oncoming import approaches, conflict_with, spare_s, way_to_m, ways_meet
from roadsim.sim.junctions.signals import movement_of, shows_green
from roadsim.sim.state.car import is_bus
from roadsim.sim.state.route import lane_of
from roadsim.sim.state.traffic import Route, Signal, Traffic

EASING_OFF_S: Final = 0.8  # by which a turn may be late, so that an oncoming car slows a little
GAP_SIGHT_M: Final = 150.0


@rule
def can_time(traffic: Traffic, car: int, route: Route, leg: int) -> bool:
    """Whether this leg ends at narrow lights, and the car is on it and means to keep to it."""
    junction = traffic.network.junctions[lane_of(traffic.network, route, leg).junction]
    if not junction.is_narrow or junction.signal == NOBODY or leg > 0:
        return False
    is_trial = route.connectors[0] != traffic.routes[car].connectors[0]
    return not (is_trial or traffic.places[car].astray or is_bus(traffic, car))


@rule
def can_pass_behind(traffic: Traffic, car: int, lane: int) -> bool:
    """All who cross from this lane."""
    other = wide(traffic.occupancy[lane].first)
    while other != NOBODY:
        if traffic.routes[other].reserved > 0 and ways_meet(traffic, car, other):
            is_held_up = traffic.routes[other].passes_behind or traffic.bodies[other].speed == 0
            if is_held_up or traffic.places[other].astray or spare_s(traffic, car, other) < 0:
                return False
        other = wide(traffic.places[other].behind)
    return not traffic.occupancy[lane].is_held_from_afar


@rule
def has_gap(traffic: Traffic, car: int, signal: Signal) -> bool:
    """Whether it would be gone in time for those with the right of way who have yet to ask."""
    for row in approaches(traffic, car):
        other = wide(traffic.occupancy[traffic.network.spans[row].lane].first)
        while other != NOBODY and way_to_m(traffic, other, 0) < GAP_SIGHT_M:
            route = traffic.routes[other]
            if route.reserved == 0 and traffic.bodies[other].speed == 0:
                break  # those behind it are not coming either
            if route.reserved == 0 and not route.leaves and ways_meet(traffic, car, other):
                goes_first = conflict_with(traffic, car, other).yields
                has_green = shows_green(signal, movement_of(traffic.network, route, 0))
                if goes_first and has_green and spare_s(traffic, other, car) < -EASING_OFF_S:
                    return False
            other = wide(traffic.places[other].behind)
    return True

"""How a bus comes to hold its swath: a whole turn at a time, once nobody is in the way."""

from __future__ import annotations

import math
from typing import Final

from roadsim.city.grid import HALF_TILE_M
from roadsim.compiled.jit import rule, wide
from roadsim.compiled.phases import phase
from roadsim.compiled.records import NOBODY
from roadsim.network.network import cell_of, storage_m
from roadsim.sim.driving.following import arrive, stopping_m
from roadsim.sim.driving.leaders import mind
from roadsim.sim.driving.notices import FIRM_BRAKING
from roadsim.sim.driving.rules import ASKING_M
from roadsim.sim.driving.swaths import Swath, first_met, stand_back, swath_for
from roadsim.sim.junctions.reservations import give_back
from roadsim.sim.junctions.room import LAST_GATE, next_refuge
from roadsim.sim.maneuvers import turn_in
from roadsim.sim.physics.boxes import box_of
from roadsim.sim.state.car import ease, is_bus, progress_m, traits_of, wait_for
from roadsim.sim.state.kinds import Notice, Reason
from roadsim.sim.state.marks import mark_area
from roadsim.sim.state.patience import STANDING_S
from roadsim.sim.state.route import connector_of, lane_of
from roadsim.sim.state.traffic import FAR, Traffic
from roadsim.sim.transit.footprints import lay_footprints, tiles_of, turn_end_m
from roadsim.sim.transit.hindrances import held_m, hindrance, limit_m, parked_ahead
from roadsim.sim.vehicles import LONGEST_NOSE_M, SWING

GRAZING_M: Final = 0.05  # from a body, at which it stops even in the swath that it holds
STANDING_BACK_M: Final = 1.5  # from the line of a tight junction


@rule
def size_claims(traffic: Traffic, bus: int) -> None:
    """It claims no more of a junction than a truck, until that has proved too little."""
    network, route, body = traffic.network, traffic.routes[bus], traffic.bodies[bus]
    side_m, curvature = body.width / 2, 1e-3
    if traffic.runs[bus].wanted_m > progress_m(traffic.places[bus]):
        for leg in range(next_refuge(network, route, min(max(route.reserved - 1, 0), LAST_GATE))):
            curvature = max(curvature, connector_of(network, route, leg).curvature)
    corner_m = math.hypot(1 / curvature + side_m, body.nose_m) - 1 / curvature
    body.sweep_dm = int(10 * max(corner_m, side_m + SWING * LONGEST_NOSE_M))


@rule
def mark_swath(traffic: Traffic, bus: int) -> None:
    run, tally, place = traffic.runs[bus], traffic.tally[0], traffic.places[bus]
    run.first_footprint, run.held_footprints, run.footprints = tally.footprints, 0, 0
    if not traits_of(traffic, bus).in_flow:
        return
    first, to_m = wide(tally.footprints), place.along_m if run.yields else held_m(traffic, bus)
    held = stop = lay_footprints(traffic, bus, place.along_m, to_m, first)
    if run.wanted_m - place.odometer_m > to_m:
        stop = lay_footprints(traffic, bus, to_m, run.wanted_m - place.odometer_m, held)
    run.held_footprints, run.footprints, tally.footprints = held - first, stop - first, stop
    if stop > first:
        tiles = tiles_of(traffic, bus, first, stop, 1 + depth_m(traffic, bus))
        mark_area(traffic, bus, Notice.SWATH, tiles)


@rule
def depth_m(traffic: Traffic, car: int) -> float:
    """Further round it that it marks: a bus in a driveway reaches to those round the corner."""
    return HALF_TILE_M * (is_bus(traffic, car) and traits_of(traffic, car).on_driveway)


@rule
def pace(traffic: Traffic, bus: int) -> None:
    """Go no further than it holds, and mind whoever has got in there all the same."""
    body, driver, run = traffic.bodies[bus], traffic.drivers[bus], traffic.runs[bus]
    along_m, to_m = traffic.places[bus].along_m, held_m(traffic, bus)
    if to_m < limit_m(traffic, bus) - 0.01:
        pedal = arrive(driver, max(body.forward_mps, 0.0), to_m - along_m, 0.0)
        ease(traffic, bus, max(pedal, -FIRM_BRAKING * driver.braking_mps2), Reason.NOTHING, NOBODY)
    if run.call_m == FAR and is_tight_ahead(traffic, bus):
        stand_back(traffic, bus, STANDING_BACK_M)
    first, stop = wide(run.first_footprint), run.first_footprint + run.held_footprints
    if stop == first:
        return
    left, top, right, bottom = tiles_of(traffic, bus, first, stop, traffic.conditions[0].reach_m)
    for y in range(top, bottom + 1):
        for x in range(left, right + 1):
            other = int(traffic.first_in_cell[cell_of(traffic.network, x, y)])
            while other != NOBODY:
                if other != bus:
                    mind_intruder(traffic, other, swath_for(traffic, other, bus, first, stop))
                other = traffic.places[other].next_in_cell


@rule
def is_tight_ahead(traffic: Traffic, bus: int) -> bool:
    """Whether two buses at the lines of its next junction could each stand in the other's swath."""
    network, route = traffic.network, traffic.routes[bus]
    lane = lane_of(network, route, route.reserved)
    if lane.junction == NOBODY or storage_m(lane) < traffic.bodies[bus].length + STANDING_BACK_M:
        return False
    return network.junctions[lane.junction].is_eased or network.junctions[lane.junction].is_narrow


@rule
def mind_intruder(traffic: Traffic, car: int, swath: Swath) -> None:
    its, body = traffic.bodies[car], traffic.bodies[swath.bus]
    row = first_met(traffic, swath, box_of(its), traffic.places[car].along_m, GRAZING_M)
    if row > swath.first:  # one that is too close already, it may always leave behind
        gap_m = traffic.footprints[row - 1].along_m - traffic.places[swath.bus].along_m
        its_mps = its.forward_mps * (its.cos * body.cos + its.sin * body.sin)
        mind(traffic, swath.bus, car, gap_m, its_mps)


@phase
def extend_swaths(traffic: Traffic) -> None:
    """Once the junctions have answered. Each bus sees what those before it have taken."""
    for car in range(len(traffic.agenda)):
        if traffic.agenda[car].is_unusual and is_bus(traffic, car):
            run, has_yielded = traffic.runs[car], traffic.runs[car].yields
            run.yields = lets_others_by(traffic, car)
            if run.yields:
                run.wanted_m = 0.0
            else:
                run.held_m = 0.0 if has_yielded else run.held_m
                extend(traffic, car)


@rule
def lets_others_by(traffic: Traffic, bus: int) -> bool:
    """Those whom it waits for may need its swath: to cross its lane, or to open a circle."""
    wait = traffic.waits[bus]
    is_held = wait.blocker != NOBODY and (wait.reason == Reason.MANEUVER or wait.concessions > 0)
    return not traits_of(traffic, bus).in_flow or (is_held and traffic.bodies[bus].speed == 0)


@rule
def extend(traffic: Traffic, bus: int) -> None:
    run, place, driver = traffic.runs[bus], traffic.places[bus], traffic.drivers[bus]
    from_m, limit = held_m(traffic, bus), limit_m(traffic, bus)
    braking_m = stopping_m(driver, max(traffic.bodies[bus].forward_mps, 0.0))
    needed_m = min(place.along_m + braking_m + ASKING_M + 1, limit)
    run.held_m = place.odometer_m + from_m
    if needed_m < from_m + 0.01:
        return
    to_m, other = turn_end_m(traffic, bus, needed_m, limit), parked_ahead(traffic, bus, needed_m)
    if other == NOBODY:
        other = hindrance(traffic, bus, from_m, to_m, False)
    if other == NOBODY:
        run.held_m = place.odometer_m + to_m
    else:
        run.wanted_m = place.odometer_m + to_m
        wait_for_swath(traffic, bus, other, from_m - place.along_m, braking_m / FIRM_BRAKING)


@rule
def wait_for_swath(traffic: Traffic, bus: int, other: int, left_m: float, braking_m: float) -> None:
    """`left_m` is what it still holds."""
    stands = traffic.bodies[other].speed == 0 and traffic.pedals[other].pedal_mps2 <= 0
    if stands:  # and may need the junction to get out of the way
        held = traffic.routes[bus].reserved
        give_back(traffic, bus, max(left_m, braking_m))
        if traffic.routes[bus].reserved < held:
            traffic.waits[bus].refusal = Reason.WAY_BLOCKED
    if stands and turn_in.is_about_to(traffic, bus) and traffic.waits[bus].stopped_s > STANDING_S:
        turn_in.call_off(traffic, bus)  # any other driveway will do
        traffic.runs[bus].wanted_m = 0.0
    elif left_m < ASKING_M + STANDING_BACK_M:
        is_fixture = stands and traits_of(traffic, other).fixture
        wait_for(traffic, bus, Reason.OBSTACLE if is_fixture else Reason.CROSS_TRAFFIC, other)

"""A bus stands in its lane at a stop, with its doors open."""

from __future__ import annotations

from typing import Final

from roadsim.compiled.jit import rule
from roadsim.compiled.records import NOBODY
from roadsim.sim.clock import DECISION_S
from roadsim.sim.driving.following import arrive, stopping_m
from roadsim.sim.driving.notices import FIRM_BRAKING
from roadsim.sim.state.car import begin, ease, traits_of
from roadsim.sim.state.kinds import Maneuver, Reason
from roadsim.sim.state.route import lane_of, leg_length_m
from roadsim.sim.state.traffic import FAR, Traffic
from roadsim.sim.state.transit import DOORS_S, PULLING_OUT_S

SHORT_M: Final = 1.0  # of its stop, from where it may open its doors
OVERSHOT_M: Final = 2.5  # and likewise beyond
WARNING_M: Final = 4.0  # before it has to brake, from where those behind it keep their distance


@rule
def approach(traffic: Traffic, bus: int) -> float:
    """Slow for its stop, if that is before its gate. Returns how far its nose will go."""
    run, body, driver = traffic.runs[bus], traffic.bodies[bus], traffic.drivers[bus]
    run.call_m = FAR if run.stop == NOBODY else stop_ahead_m(traffic, bus)
    if run.call_m == FAR:
        return FAR
    left_m = 0.0 if run.is_open else run.call_m - traffic.places[bus].along_m
    pedal = max(arrive(driver, body.speed, left_m, 0.0), -FIRM_BRAKING * driver.braking_mps2)
    ease(traffic, bus, pedal, Reason.NOTHING, NOBODY)
    return run.call_m + body.nose_m


@rule
def stop_ahead_m(traffic: Traffic, bus: int) -> float:
    network, route, leg_m = traffic.network, traffic.routes[bus], 0.0
    stop, from_m = traffic.stops[traffic.runs[bus].stop], traffic.places[bus].along_m - OVERSHOT_M
    for leg in range(route.reserved + 1 + (lane_of(network, route, 0).junction == NOBODY)):
        if stop.is_served and route.lanes[leg] == stop.lane and leg_m + stop.along_m > from_m:
            return leg_m + stop.along_m
        leg_m += leg_length_m(network, route, leg)
    return FAR


@rule
def attend(traffic: Traffic, bus: int) -> None:
    """Begin a call, carry it on or end it, whatever else the bus was doing."""
    run, traits, speed = traffic.runs[bus], traits_of(traffic, bus), traffic.bodies[bus].speed
    left_m = run.call_m - traffic.places[bus].along_m
    may_call = traits.in_flow and not (traits.passing or traits.on_driveway)
    is_there = may_call and speed == 0 and left_m < SHORT_M
    run.dwell_s = (run.dwell_s - DECISION_S if run.is_open else DOORS_S) * is_there
    if is_there and run.dwell_s < DECISION_S / 2:
        go_on(traffic, bus)
    run.is_open = run.dwell_s > 0
    is_calling = traffic.maneuvers[bus].kind == Maneuver.CALL
    pulls_up = speed > 0 and left_m < stopping_m(traffic.drivers[bus], speed) + WARNING_M
    if run.is_open or (pulls_up and run.call_m < FAR and (traits.routine or is_calling)):
        if not is_calling:
            begin(traffic, bus, Maneuver.CALL)
    elif is_calling:
        begin(traffic, bus, Maneuver.CRUISE)


@rule
def go_on(traffic: Traffic, bus: int) -> None:
    """To the next stop that is served, if there is one."""
    run = traffic.runs[bus]
    line = traffic.lines[traffic.stops[run.stop].line]
    run.stop = served_from(traffic, run.stop + 1, line.first_stop + line.stops)
    run.call_m, run.dwell_s, run.is_open, run.give_up_m = FAR, 0.0, False, 0.0
    traffic.routes[bus].guided, traffic.agenda[bus].needs_way = False, True


@rule
def served_from(traffic: Traffic, first: int, stop: int) -> int:
    for row in range(first, stop):
        if traffic.stops[row].is_served:
            return row
    return NOBODY


@rule
def may_be_passed(traffic: Traffic, car: int) -> bool:
    """Whether it is a bus at a stop that is not yet signaling to pull out."""
    return (
        traffic.maneuvers[car].kind == Maneuver.CALL and traffic.runs[car].dwell_s > PULLING_OUT_S
    )

"""Finding cars that would wait for ever, and having one of them give way.

Each standing car waits for at most one other. Followed to its end, that chain either reaches a car
that will move by itself, or something that never will, or it closes into a circle.
"""

from __future__ import annotations

from typing import Final

from roadsim.compiled.jit import rule, wide
from roadsim.compiled.phases import phase
from roadsim.compiled.records import NOBODY
from roadsim.sim.junctions.reservations import blocks_junction
from roadsim.sim.junctions.room import waits_for_ring
from roadsim.sim.maneuvers import dispatch, park, shunt, wreck
from roadsim.sim.maneuvers.cruise import may_turn_round
from roadsim.sim.state.car import CENTERED_M, is_bus, is_off_line, is_winching, traits_of
from roadsim.sim.state.kinds import Purpose, Reason
from roadsim.sim.state.patience import STANDING_S
from roadsim.sim.state.traffic import FAR, Traffic

# How long a car has to stand before giving way is worth what it costs.
TURNING_BACK_S: Final = 9.0  # longer than the rest, since it loses the driver its way
QUEUING_S: Final = 40.0  # in a circle of queues, which detours nearly always open by themselves
HOPELESS: Final = 20  # concessions, after which a bus is left to be towed, and its riders walk


@phase
def break_deadlocks(traffic: Traffic) -> None:
    waits = traffic.waits
    for first in range(len(waits)):
        car = first if traffic.agenda[first].has_stood else NOBODY
        while car != NOBODY and waits[car].visit == NOBODY and is_waiting(traffic, car):
            waits[car].visit, blocker = first, waits[car].blocker
            if blocker == NOBODY or stays_put(traffic, blocker):
                give_way_to_fixture(traffic, car, blocker)
                break
            if waits[blocker].visit == first:
                open_circle(traffic, blocker)
                break
            car = blocker


@rule
def is_waiting(traffic: Traffic, car: int) -> bool:
    traits = traits_of(traffic, car)
    by_choice = is_winching(traffic, car) or (traits.in_flow and traits.fixture)
    is_held = traffic.waits[car].reason != Reason.NOTHING and not by_choice
    return is_held and standing_s(traffic, car) >= STANDING_S


@rule
def stays_put(traffic: Traffic, car: int) -> bool:
    """Whether a car waits for nobody in particular, and yet will not move."""
    traits = traits_of(traffic, car)
    return traits.stays or (traits.at_curb and traffic.maneuvers[car].pause_s > 0)


@rule
def standing_s(traffic: Traffic, car: int) -> float:
    """Since it stopped, or last tried something else."""
    return min(traffic.waits[car].stopped_s, traffic.maneuvers[car].elapsed_s)


@rule
def give_way_to_fixture(traffic: Traffic, car: int, fixture: int) -> None:
    """`fixture` is NOBODY for the scenery, but also for a red light."""
    wait = traffic.waits[car]
    if fixture != NOBODY and not traits_of(traffic, fixture).barrier:
        if standing_s(traffic, fixture) < STANDING_S:
            return
        if not is_off_line(traffic.places[car]) or wait.concessions > 0:
            traffic.intents[fixture].moves_on = True
            return
    elif wait.reason not in (Reason.OBSTACLE, Reason.WAY_BLOCKED):
        return
    has_detours = wait.at_gate and not is_off_line(traffic.places[car])
    if standing_s(traffic, car) >= (QUEUING_S if has_detours else concession_s(traffic, car)):
        give_way(traffic, car)


@rule
def open_circle(traffic: Traffic, first: int) -> None:
    """The car for which it is easiest gives way. If that does not help, the next one does."""
    easiest, least_s, shortest_s, only_queues, car = first, FAR, FAR, True, first
    has_joiner = has_detours = False
    while True:
        wait = traffic.waits[car]
        cost_s = concession_s(traffic, car) + STANDING_S * wait.concessions
        if cost_s < least_s:
            easiest, least_s = car, cost_s
        shortest_s = min(shortest_s, standing_s(traffic, car))
        joins = traits_of(traffic, car).at_curb
        has_joiner, has_detours = has_joiner or joins, has_detours or wait.at_gate
        only_queues &= joins or not (traffic.places[car].astray or blocks_junction(traffic, car))
        only_queues &= not waits_for_ring(traffic, car)
        car = wait.blocker
        if car == first:
            break
    # A car at the curb keeps its turn in such a queue, or the next would only draw up beside it.
    only_queues &= has_detours or not has_joiner
    if shortest_s >= (QUEUING_S if only_queues else STANDING_S):
        give_way(traffic, easiest)


@rule
def concession_s(traffic: Traffic, car: int) -> float:
    """The wait that it is worth for this car to give way."""
    if not traits_of(traffic, car).in_flow or waits_for_ring(traffic, car):
        return STANDING_S - 1
    return STANDING_S if is_off_line(traffic.places[car]) else TURNING_BACK_S


@rule
def give_way(traffic: Traffic, car: int) -> None:
    """By visible means: it lets the traffic by, regains its line, turns back or backs off."""
    maneuver, wait = traffic.maneuvers[car], traffic.waits[car]
    wait.concessions = min(wait.concessions + 1, 100)
    if is_bus(traffic, car) and wait.concessions > HOPELESS:
        wreck.write_off(traffic, car, 5.0)
    elif not traits_of(traffic, car).in_flow:
        dispatch.stand_back(traffic, car)
    elif is_bus(traffic, car) and wait.concessions == 1:
        maneuver.elapsed_s = 0.0  # it gives up its swath first
    elif is_off_line(traffic.places[car]):
        shunt.start(traffic, car, Purpose.REGAIN_LANE)
    elif waits_for_ring(traffic, car):
        maneuver.elapsed_s = 0.0  # its concession earns it the ring's spare place
    elif park.is_pulling_over(traffic, car):
        park.give_up(traffic, car)
    elif boxes_in(traffic, car) and wait.concessions % 2 == 1:  # or else it tries the next
        shunt.start(traffic, car, Purpose.BACK_OFF)
    elif may_turn_round(traffic, car):
        shunt.start(traffic, car, Purpose.TURN_ROUND)
    elif blocks_junction(traffic, car):
        shunt.start(traffic, car, Purpose.BACK_OFF)
    elif wait.reason == Reason.OBSTACLE and abs(traffic.places[car].offset_m) > CENTERED_M:
        shunt.start(traffic, car, Purpose.CENTER)
    else:
        maneuver.elapsed_s = 0.0


@rule
def boxes_in(traffic: Traffic, car: int) -> bool:
    """Whether it stands hard up against a car that needs room to shunt."""
    wait = traffic.waits[car]
    is_close = wait.leader != NOBODY and wait.gap_m < traffic.drivers[car].min_gap_m
    return is_close and shunt.waits_for_area(traffic, wide(wait.leader))

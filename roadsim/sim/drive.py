"""Each driver chooses a pedal. All of them see the same frozen traffic."""

from __future__ import annotations

from typing import Final

from roadsim.compiled.jit import hot_rule
from roadsim.compiled.phases import phase
from roadsim.compiled.records import NOBODY
from roadsim.sim.clock import DECISION_S
from roadsim.sim.driving.following import free_road
from roadsim.sim.driving.rules import follow_route
from roadsim.sim.junctions.requests import request_junction
from roadsim.sim.maneuvers import call, depart
from roadsim.sim.maneuvers.dispatch import consider, pace
from roadsim.sim.people.yielding import mind_people
from roadsim.sim.routing import guidance
from roadsim.sim.state.car import desired_mps, id_of, is_bus, is_wreck, traits_of
from roadsim.sim.state.kinds import Reason
from roadsim.sim.state.patience import STANDING_S
from roadsim.sim.state.read_ahead import read_ahead
from roadsim.sim.state.traffic import FAR, Traffic
from roadsim.sim.transit import swinging
from roadsim.sim.vehicles import Role

SWERVE: Final = 1.4  # times the driver's cornering
LEAST_SWERVE_MPS2: Final = 4.0
CREEPING_MPS: Final = 0.15
CREEPING_PEDAL: Final = 0.1  # of its acceleration. For less, it does not leave the brake
STOPPED_MPS: Final = 0.1
NEAR_MISS_M: Final = 1.0
UNDER_WAY_MPS: Final = 4.0


@phase
def drive(traffic: Traffic, start: int, stop: int) -> None:
    """Decide for these cars. Each writes only its own rows, and its requests."""
    for car in range(start, stop):
        read_ahead(traffic, car)
        look_afresh(traffic, car)
        horizon_m = pace(traffic, car)
        if traits_of(traffic, car).in_flow:
            if is_bus(traffic, car):
                horizon_m = min(horizon_m, call.approach(traffic, car))
                swinging.pace(traffic, car)
            follow_route(traffic, car, horizon_m)
        if len(traffic.crowd.watches):
            mind_people(traffic, car, horizon_m)
        if traits_of(traffic, car).in_flow:
            hold_still(traffic, car)
        take_note(traffic, car)
        consider(traffic, car)
        mind_journey(traffic, car)
        request_junction(traffic, car)


@hot_rule
def look_afresh(traffic: Traffic, car: int) -> None:
    pedals, driver, wait = traffic.pedals[car], traffic.drivers[car], traffic.waits[car]
    speed = max(traffic.bodies[car].forward_mps, 0.0)
    pedals.pedal_mps2 = free_road(driver, speed, desired_mps(traffic, car))
    pedals.swerve_mps2 = max(SWERVE * driver.cornering_mps2, LEAST_SWERVE_MPS2)
    pedals.straight_m = -FAR
    wait.reason, wait.blocker, wait.leader, wait.gap_m = Reason.NOTHING, NOBODY, NOBODY, FAR
    wait.gate, wait.asks, wait.at_gate, wait.moves_up = -1, False, False, False
    wait.stands_back_dm = 0


@hot_rule
def hold_still(traffic: Traffic, car: int) -> None:
    """The Intelligent Driver Model would creep toward its gap for ever."""
    pedals, driver = traffic.pedals[car], traffic.drivers[car]
    creeps = traffic.bodies[car].forward_mps < CREEPING_MPS
    if creeps and pedals.pedal_mps2 < CREEPING_PEDAL * driver.acceleration_mps2:
        pedals.pedal_mps2 = min(pedals.pedal_mps2, -CREEPING_MPS / DECISION_S)


@hot_rule
def take_note(traffic: Traffic, car: int) -> None:
    body, pedals, wait = traffic.bodies[car], traffic.pedals[car], traffic.waits[car]
    speed = abs(body.speed)
    wait.blocker_id = id_of(traffic, wait.blocker)
    wait.stopped_s = wait.stopped_s + DECISION_S if speed < STOPPED_MPS else 0.0
    if not wait.asks:  # one that has not moved keeps its turn
        wait.waited_s, wait.refusal = wait.waited_s if speed == 0 else 0.0, Reason.NOTHING
    elif speed < 1:
        wait.waited_s += DECISION_S
    if speed > UNDER_WAY_MPS:
        wait.concessions = 0
    # Cars on their lines can meet only the one ahead, or one that is astray, which is then near.
    moves = speed > 0 or body.spin != 0 or pedals.pedal_mps2 > 0
    is_close = wait.gap_m < NEAR_MISS_M + speed * DECISION_S * 1.5
    agenda = traffic.agenda[car]
    agenda.at_risk = moves and (traffic.places[car].astray or is_close)
    agenda.has_stood, wait.visit = wait.stopped_s >= STANDING_S, NOBODY
    is_on_road = not (is_wreck(traffic, car) or depart.is_waiting(traffic, car))
    agenda.logged_mps = speed if is_on_road and traffic.looks[car].role != Role.POLICE else -1.0


@hot_rule
def mind_journey(traffic: Traffic, car: int) -> None:
    """Let time pass for a driver on a trip, and see whether it wants a way."""
    agenda, journey = traffic.agenda[car], traffic.journeys[car]
    agenda.is_in_town = agenda.needs_way = False
    if traffic.routes[car].on_trip:
        agenda.is_in_town = journey.from_way != NOBODY
        journey.age_s += DECISION_S
        if not journey.is_errand:
            journey.planned_s += DECISION_S
            agenda.needs_way = guidance.is_due(traffic, car)


@phase
def count_cars(traffic: Traffic) -> None:
    """Add this decision to the civilians' mean speed, and see how full the town is."""
    sum_mps, count, in_town = 0.0, 0, 0
    for car in range(len(traffic.agenda)):
        sum_mps += max(traffic.agenda[car].logged_mps, 0.0)
        count += traffic.agenda[car].logged_mps >= 0
        in_town += traffic.agenda[car].is_in_town
    traffic.tally[0].in_town = in_town
    traffic.tally[0].driven_m += sum_mps * DECISION_S
    traffic.tally[0].driven_s += count * DECISION_S

"""Which module answers for each maneuver, and which maneuver a driver begins."""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.compiled.jit import hot_rule, rule
from roadsim.compiled.phases import phase
from roadsim.compiled.records import NOBODY, Table
from roadsim.network.pieces import is_narrow
from roadsim.sim.clock import DECISION_S
from roadsim.sim.junctions.reservations import give_back
from roadsim.sim.maneuvers import (
    call,
    change_lane,
    cruise,
    deliver,
    depart,
    driveway,
    merge,
    overtake,
    park,
    passing,
    pull_out,
    roadblock,
    shunt,
    siren_pass,
    skirt,
    sort_in,
    turn_in,
    wreck,
)
from roadsim.sim.state.car import begin, forces_way, is_bus, traits_of
from roadsim.sim.state.kinds import TRAITS, Maneuver, Ploy, Purpose, Reason
from roadsim.sim.state.read_ahead import read_unusual_ahead
from roadsim.sim.state.route import lane_of
from roadsim.sim.state.traffic import FAR, Intent, Traffic
from roadsim.sim.vehicles import Role

SLOWER: Final = 0.9  # the share of its own speed below which a driver looks twice at its leader


@hot_rule
def pace(traffic: Traffic, car: int) -> float:
    """Ease the pedal for the car's maneuver, and return how far its nose will go in it."""
    kind = traffic.maneuvers[car].kind
    if kind == Maneuver.SIGNAL:
        change_lane.pace(traffic, car)
    if TRAITS[kind].cruising or kind in (Maneuver.MERGE, Maneuver.CHANGE_LANE, Maneuver.CALL):
        horizon_m = cruise.pace(traffic, car)
        if lane_of(traffic.network, traffic.routes[car], 0).is_marked:
            sort_in.pace(traffic, car)
        if traffic.routes[car].on_trip:
            return min(horizon_m, turn_in.approach(traffic, car))
        return horizon_m
    if kind == Maneuver.DEPART:
        return min(depart.pace(traffic, car), turn_in.approach(traffic, car))
    if kind == Maneuver.ARRIVE:
        return turn_in.pace(traffic, car)
    if traffic.routes[car].on_trip:
        turn_in.forget_door(traffic, car)
    if kind == Maneuver.OVERTAKE:
        return overtake.pace(traffic, car)
    if kind == Maneuver.SKIRT:
        return skirt.pace(traffic, car)
    if kind == Maneuver.SIREN_PASS:
        return siren_pass.pace(traffic, car)
    if kind == Maneuver.DELIVER:
        return deliver.pace(traffic, car)
    if kind == Maneuver.PARK:
        return park.pace(traffic, car)
    if kind == Maneuver.SHUNT:
        return shunt.pace(traffic, car)
    if kind == Maneuver.PAVEMENT:
        return roadblock.pace_on_pavement(traffic, car)
    traffic.pedals[car].pedal_mps2 = -traffic.conditions[0].hardest_braking_mps2
    return FAR


@rule
def reserve(traffic: Traffic, car: int) -> None:
    kind = traffic.maneuvers[car].kind
    if kind in (Maneuver.OVERTAKE, Maneuver.SKIRT):
        passing.reserve(traffic, car)
    elif kind == Maneuver.SIREN_PASS:
        siren_pass.reserve(traffic, car)
    elif kind == Maneuver.MERGE:
        merge.reserve(traffic, car)
    elif kind == Maneuver.SIGNAL:
        change_lane.reserve(traffic, car)
    elif kind in (Maneuver.IN_DRIVEWAY, Maneuver.DEPART):
        depart.reserve(traffic, car)
    elif kind == Maneuver.ARRIVE or (kind == Maneuver.CROSS and traffic.maneuvers[car].insists):
        driveway.reserve_crossing(traffic, car)
    elif kind == Maneuver.PULL_OUT:
        pull_out.reserve(traffic, car)
    elif kind in (Maneuver.CLEAR_AREA, Maneuver.SHUNT):
        shunt.reserve(traffic, car)
    elif kind == Maneuver.BLOCK:
        roadblock.reserve(traffic, car)


@rule
def stand_back(traffic: Traffic, car: int) -> None:
    """A car that is out of the flow stops asking for road, and lets the traffic by."""
    maneuver, other = traffic.maneuvers[car], traffic.waits[car].blocker
    if maneuver.kind == Maneuver.PULL_OUT and other != NOBODY and is_bus(traffic, other):
        shunt.start(traffic, car, Purpose.REGAIN_LANE)  # since it cannot swing past
    elif maneuver.kind == Maneuver.PULL_OUT:
        maneuver.pause_s, maneuver.elapsed_s = shunt.STANDING_BACK_S, 0.0
    elif maneuver.kind == Maneuver.CLEAR_AREA:
        shunt.stand_back(traffic, car)
    elif maneuver.kind == Maneuver.IN_DRIVEWAY:
        maneuver.elapsed_s = 0.0


def afresh(wrecked: Table, parked: Table) -> Table:
    """The maneuvers of cars of which no more is known."""
    return np.select([wrecked, parked], [Maneuver.WRECK, Maneuver.PARKED], Maneuver.CRUISE)


@hot_rule
def consider(traffic: Traffic, car: int) -> None:
    """Let time pass for a driver, and note whether it has anything to do but drive on."""
    driver, intent, maneuver = traffic.drivers[car], traffic.intents[car], traffic.maneuvers[car]
    maneuver.elapsed_s += DECISION_S
    is_cruising = maneuver.kind == Maneuver.CRUISE and not traffic.places[car].astray
    if is_cruising and driver.takes_risks:
        cruise.change_mood(traffic, car)
    delivers = traffic.looks[car].role == Role.DELIVERY
    if is_cruising and delivers:
        maneuver.errand_s -= DECISION_S
    traffic.agenda[car].has_business = (
        not is_cruising
        or traffic.damage[car].damaged
        or has_intent(intent)
        or is_bus(traffic, car)
        or (delivers and maneuver.errand_s <= 0)
        or is_held_up(traffic, car)
        or is_tempted_to_pass(traffic, car)
        or change_lane.is_tempted(traffic, car)
        or (traffic.routes[car].on_trip and turn_in.is_due(traffic, car))
    )


@hot_rule
def has_intent(intent: Intent) -> bool:
    stops = intent.parks or intent.has_goal or intent.turns_round
    return stops or intent.siren or intent.ploy == Ploy.PAVEMENT


@phase
def advance_maneuvers(traffic: Traffic) -> None:
    """One driver after another carries on, ends or begins a maneuver."""
    traffic.tally[0].wrecks = 0
    for car in range(len(traffic.maneuvers)):
        read_unusual_ahead(traffic, car)
        if not traffic.agenda[car].has_business:
            continue
        maneuver = traffic.maneuvers[car]
        if traffic.intents[car].ticket_s > 0:
            serve_ticket(traffic, car)
        if is_held_up(traffic, car):
            give_back(traffic, car, 0.0)
        if traffic.damage[car].damaged and maneuver.kind != Maneuver.WRECK:
            wreck.nurse(traffic, car)
        if traffic.intents[car].parks and maneuver.kind != Maneuver.WRECK:
            wreck.tow_if_trapped(traffic, car)
        if traffic.routes[car].on_trip and traffic.bodies[car].speed == 0:
            turn_in.pass_by_if_off_line(traffic, car)
        if is_bus(traffic, car):
            call.attend(traffic, car)
        place = traffic.places[car]
        if place.astray and traits_of(traffic, car).in_flow and shunt.is_lost(place):
            shunt.start(traffic, car, Purpose.REGAIN_LANE)
        elif maneuver.kind == Maneuver.CRUISE:
            choose(traffic, car)
        else:
            advance(traffic, car)


@rule
def is_held_up(traffic: Traffic, car: int) -> bool:
    """Whether it holds a junction that it cannot get to. Behind a moving car, it soon will."""
    wait = traffic.waits[car]
    stands = wait.stopped_s > 1 and traffic.pedals[car].pedal_mps2 <= 0
    if not (stands and traffic.routes[car].reserved > 0) or wait.asks:
        return False
    return wait.blocker == NOBODY or traffic.bodies[wait.blocker].speed == 0


@rule
def serve_ticket(traffic: Traffic, car: int) -> None:
    intent = traffic.intents[car]
    intent.ticket_s -= DECISION_S
    if intent.ticket_s <= 0:
        intent.ticket_s, intent.parks, intent.halts = 0.0, intent.leaving, False


@rule
def advance(traffic: Traffic, car: int) -> None:
    kind, intent = traffic.maneuvers[car].kind, traffic.intents[car]
    if kind == Maneuver.OVERTAKE:
        overtake.advance(traffic, car)
    elif kind == Maneuver.SKIRT:
        skirt.advance(traffic, car)
    elif kind == Maneuver.SIREN_PASS:
        siren_pass.advance(traffic, car)
    elif kind in (Maneuver.MERGE, Maneuver.CHANGE_LANE) and traffic.routes[car].leaves:
        if not turn_in.drive_off(traffic, car):
            merge.advance(traffic, car)
    elif kind == Maneuver.MERGE:
        if not (stop_for_intent(traffic, car) or thread_if_held(traffic, car)):
            merge.advance(traffic, car)
    elif kind == Maneuver.SIGNAL:
        is_there = traffic.routes[car].on_trip and turn_in.try_to(traffic, car)
        if is_there and traffic.maneuvers[car].kind == Maneuver.SIGNAL:
            begin(traffic, car, Maneuver.CRUISE)
        elif not (is_there or stop_for_intent(traffic, car)):
            change_lane.advance(traffic, car)
    elif kind == Maneuver.CHANGE_LANE:
        if not (traffic.bodies[car].speed == 0 and stop_for_intent(traffic, car)):
            merge.advance(traffic, car)
    elif kind == Maneuver.IN_DRIVEWAY:
        depart.wait_for_gap(traffic, car)
    elif kind == Maneuver.DEPART:
        depart.advance(traffic, car)
    elif kind == Maneuver.CROSS:
        turn_in.wait_to_cross(traffic, car)
    elif kind == Maneuver.ARRIVE:
        turn_in.advance(traffic, car)
    elif kind == Maneuver.DELIVER:
        deliver.advance(traffic, car)
    elif kind == Maneuver.PARK:
        park.advance(traffic, car)
    elif kind == Maneuver.PARKED:
        if intent.leaving:
            wreck.write_off(traffic, car, 1.0)
        elif not park.wants_to_stay(intent) and traffic.bodies[car].speed == 0:
            pull_out.start(traffic, car)
    elif kind == Maneuver.PULL_OUT:
        pull_out.advance(traffic, car)
    elif kind == Maneuver.CLEAR_AREA:
        shunt.wait_for_area(traffic, car)
    elif kind == Maneuver.SHUNT:
        shunt.advance(traffic, car)
    elif kind == Maneuver.BLOCK:
        roadblock.advance(traffic, car)
    elif kind == Maneuver.PAVEMENT:
        roadblock.advance_on_pavement(traffic, car)
    elif kind == Maneuver.WRECK:
        wreck.advance(traffic, car)


@hot_rule
def choose(traffic: Traffic, car: int) -> None:
    """Begin whichever maneuver is called for, if any."""
    intent, maneuver = traffic.intents[car], traffic.maneuvers[car]
    if has_intent(intent) and (
        stop_for_intent(traffic, car) or roadblock.try_pavement(traffic, car)
    ):
        return
    if (traffic.routes[car].on_trip and turn_in.try_to(traffic, car)) or traffic.places[car].astray:
        return
    if traffic.looks[car].role == Role.DELIVERY and maneuver.errand_s <= 0:
        stop_m = deliver.plan(traffic, car)
        if stop_m != FAR:
            deliver.start(traffic, car, stop_m)
            return
    if change_lane.signal(traffic, car):
        return
    if is_tempted_to_pass(traffic, car):
        choose_pass(traffic, car)
        if maneuver.kind != Maneuver.CRUISE:
            reserve(traffic, car)  # at once, so that nobody else begins on the same road


@hot_rule
def is_tempted_to_pass(traffic: Traffic, car: int) -> bool:
    """A glance, which spares most drivers the planning."""
    wait, place = traffic.waits[car], traffic.places[car]
    if wait.gap_m > siren_pass.NEAR_M or wait.leader == NOBODY:
        return False
    own, its = traffic.drivers[car], traffic.drivers[wait.leader]
    is_slower = its.speed_factor < SLOWER * own.speed_factor
    faces_oncoming = traffic.network.pieces[place.piece].oncoming != 0
    is_held = (is_slower or wait.reason in (Reason.OBSTACLE, Reason.BUS)) and faces_oncoming
    if not (is_held or forces_way(traffic, car)):
        return False
    return passing.straight_end_m(traffic, car) > place.along_m + wait.gap_m + passing.SHORTEST_M


@rule
def stop_for_intent(traffic: Traffic, car: int) -> bool:
    """Begin to park or to turn round, if the driver wants to and can."""
    intent, place = traffic.intents[car], traffic.places[car]
    stands = traffic.bodies[car].speed == 0
    if cruise.is_about_to_turn(traffic, car):
        if stands:
            shunt.start(traffic, car, Purpose.TURN_ROUND)
        return True
    seeks_curb = intent.parks and not place.astray and not intent.halts
    if (intent.has_goal and not intent.blocks) or seeks_curb:
        glide = park.plan(traffic, car)
        if glide.stop_m != FAR:
            park.start(traffic, car, glide)
            return True
    if stands and cruise.goal_m(traffic, car) + cruise.INTO_GOAL_M < place.along_m + 0.3:
        shunt.start(traffic, car, Purpose.BLOCK if intent.blocks else Purpose.REACH_CURB)
        return True
    return False


@rule
def thread_if_held(traffic: Traffic, car: int) -> bool:
    """A siren that cannot get into its lane takes the center line instead."""
    intent, wait = traffic.intents[car], traffic.waits[car]
    is_held = wait.leader != NOBODY and wait.stopped_s >= 1
    if not (is_held and forces_way(traffic, car)) or intent.turns_round:
        return False
    if passing.straight_end_m(traffic, car) == -FAR:
        return False
    planned = siren_pass.plan(traffic, car)
    if planned.end_m != FAR:
        siren_pass.start(traffic, car, planned)
        siren_pass.reserve(traffic, car)
    return planned.end_m != FAR


@rule
def choose_pass(traffic: Traffic, car: int) -> None:
    intent, piece = traffic.intents[car], traffic.network.pieces[traffic.places[car].piece]
    if forces_way(traffic, car):
        planned = siren_pass.plan(traffic, car)
        if planned.end_m != FAR:
            return siren_pass.start(traffic, car, planned)
    if piece.oncoming == 0:
        return None
    planned = skirt.plan(traffic, car)
    if planned.end_m != FAR:
        return skirt.start(traffic, car, planned)
    is_barred = intent.parks or intent.quarry_id or (is_narrow(piece) and not intent.siren)
    if traffic.conditions[0].overtaking and not (is_barred or is_bus(traffic, car)):
        planned = overtake.plan(traffic, car)
        if planned.end_m != FAR:
            overtake.start(traffic, car, planned)

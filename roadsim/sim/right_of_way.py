"""Who may cross a junction.

A car goes when no movement that meets its own is held, and there is room for it beyond.
Junctions that touch are granted as one, so a car never has to stop inside any.
"""

from __future__ import annotations

from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.jit import hot_rule, kernel, rule
from roadsim.mapfile.grid import CURB_OFFSET_M, TILE_M
from roadsim.network.junctions import CONFLICTS, is_junction, movement_of
from roadsim.network.lanes import BACK, STRAIGHT, Leg, length_m, locate, next_leg, turn_of
from roadsim.sim.claims import berth_length_m, mark_crossing, promise_room
from roadsim.sim.clock import DECISION_S
from roadsim.sim.lookout import CLEAR, MARGIN_M, sweep_ahead
from roadsim.sim.prefetch import TURNS_AHEAD, prefetch, prefetch_squares
from roadsim.sim.records import NOBODY, Car, Maneuver, Reason, Scene
from roadsim.sim.routing import has_exit, onward, plan_at_random
from roadsim.sim.scene import (
    at_junction,
    id_of,
    is_fixture,
    leg_ahead,
    leg_of,
    nose_m,
    roll,
    square_at,
    square_to_mark,
    travels,
)
from roadsim.sim.signals import call_light, shows_green
from roadsim.sim.vehicles import Role

PATIENCE_S: Final = 4.0  # after which later cars have to let a waiting one go first
MAIN_ROAD_BONUS_S: Final = 3.0
SIREN_BONUS_S: Final = 40.0
RETHINK_S: Final = 2.0  # at a full exit, before trying another
POLICE_RETHINK_S: Final = 8.0
LAST_RETHINK_S: Final = 45.0  # whatever the reason for the wait
UNUSED_GRANT_S: Final = 2.0
STUCK_INSIDE_S: Final = 12.0
ROOM_LEGS: Final = 6
TURNING_PLACE_M: Final = 2.5  # cars wait this far from one, so that a turned car can get by
STANDOFF_M: Final = 3.0  # extra gap behind a fixture, for pulling out round it
LIGHT_JUMPING: Final = 0.06  # how often a reckless driver at speed chances it, at each decision


@kernel
def list_requests(scene: Scene, rows: NDArray[np.int32], urgency: NDArray[np.float32]) -> int:
    """List the cars that ask to cross a junction, and return how many there are."""
    count = 0
    for row in range(len(scene.cars)):
        car = scene.cars[row]
        if car.maneuver < Maneuver.TURN:
            keep_grant_true(scene, car)
        if car.gate > 0:
            leg, _ = leg_ahead(car, car.gate)
            if at_junction(scene, leg) and turn_of(leg) != BACK:
                rows[count], urgency[count] = row, urgency_s(scene, car, leg)
                count += 1
    return count


@kernel
def answer_requests(scene: Scene, rows: NDArray[np.int32]) -> None:
    """Grant or refuse each request, the most urgent first."""
    for i in range(len(rows)):
        if i + 2 * TURNS_AHEAD < len(rows):
            prefetch(scene.cars[rows[i + 2 * TURNS_AHEAD]])
            prefetch_squares(scene, scene.cars[rows[i + TURNS_AHEAD]])
        car = scene.cars[rows[i]]
        refusal = try_to_cross(scene, rows[i], car.gate)
        rethink_s = POLICE_RETHINK_S if car.role == Role.POLICE else RETHINK_S
        if car.role != Role.POLICE and (
            refusal == Reason.WAY_BLOCKED or has_siren_behind(scene, car)
        ):
            rethink_s = 0.0
        if refusal not in (Reason.EXIT_FULL, Reason.WAY_BLOCKED):
            rethink_s = LAST_RETHINK_S
        if refusal not in (Reason.NOTHING, Reason.RED_LIGHT) and car.waited_s >= rethink_s:
            plan_at_random(scene, car, car.gate)
            if car.role == Role.POLICE:  # or its field would point it back at once
                refusal = try_to_cross(scene, rows[i], car.gate)
        chances_it = car.role == Role.RECKLESS and car.speed > 7 and refusal == Reason.RED_LIGHT
        if chances_it and roll(car) < LIGHT_JUMPING:
            barge_in(scene, car, car.gate)
            refusal = Reason.NOTHING.value
        car.refusal, car.gate = refusal, -1 if refusal == Reason.NOTHING else car.gate
        car.waited_s = 0.0 if refusal == Reason.NOTHING else car.waited_s + DECISION_S


@hot_rule
def keep_grant_true(scene: Scene, car: Car) -> None:
    """A car inside a junction holds it, and one that cannot get there gives it back."""
    if car.granted == 0:
        car.rash = False
    elif car.stopped_s > UNUSED_GRANT_S and car.pedal_mps2 < 0.1:
        for index in range(1, car.granted):
            leg, ahead_m = leg_ahead(car, index)
            if ahead_m > nose_m(car) and not at_junction(scene, leg_ahead(car, index - 1)[0]):
                car.granted = index - 1 if at_junction(scene, leg_of(car)) else 0
                break
            if at_junction(scene, leg) and not at_junction(scene, leg_of(car)):
                break  # its nose is over the line
    if car.granted > 1 and car.stopped_s > STUCK_INSIDE_S and car.pedal_mps2 < 0.1:
        # Something unforeseen holds it up, so it keeps only the tiles that it stands on.
        car.granted = 2 if car.along_m + nose_m(car) > length_m(leg_of(car)) else 1
    if car.gate < 0:
        car.refusal, car.refused_for = Reason.NOTHING, 0
        if car.speed > 2:
            car.waited_s = 0.0
    elif car.gate <= 1:
        leg, ahead_m = leg_ahead(car, car.gate)
        if ahead_m < nose_m(car) - 1.5 and at_junction(scene, leg) and turn_of(leg) != BACK:
            car.granted, car.gate, car.rash = car.gate + 1, -1, True


@rule
def has_siren_behind(scene: Scene, car: Car) -> bool:
    leg, _ = leg_ahead(car, car.gate)
    return bool(square_at(scene, leg.x, leg.y).sirens >> leg.entry & 1)


@rule
def urgency_s(scene: Scene, car: Car, leg: Leg) -> float:
    if square_at(scene, leg.x, leg.y).sirens >> leg.entry & 1:
        return car.waited_s + SIREN_BONUS_S * (2 if car.siren else 1)
    return car.waited_s + (0.0 if has_exit(scene, leg, STRAIGHT) else -MAIN_ROAD_BONUS_S)


@rule
def barge_in(scene: Scene, car: Car, gate: int) -> None:
    """Cross without leave."""
    leg, _ = leg_ahead(car, gate)
    while at_junction(scene, leg) and gate < car.planned:
        leg, gate = next_leg(leg), gate + 1
    car.granted, car.gate, car.rash = gate, -1, True


@rule
def try_to_cross(scene: Scene, row: int, gate: int) -> int:
    """Grant the junctions that begin at this leg, or return the Reason why not."""
    car = scene.cars[row]
    first, ahead_m = leg_ahead(car, gate)
    entrance = square_at(scene, first.x, first.y)
    favored = entrance.sirens >> first.entry & 1 or car.role == Role.GETAWAY
    inside = at_junction(scene, leg_of(car))  # by mishap: others may be waiting for it to leave
    car.refused_for = 0
    if entrance.signal >= 0 and not (car.siren or car.role == Role.GETAWAY):
        signal = scene.signals[entrance.signal]
        if not shows_green(signal, first.entry):
            call_light(signal, first.entry)
            return Reason.RED_LIGHT.value

    leg, end, refusal, hazard = first, gate, Reason.NOTHING.value, False
    while at_junction(scene, leg):
        square = square_at(scene, leg.x, leg.y)
        if end >= car.planned - ROOM_LEGS or turn_of(leg) == BACK:
            return Reason.WAY_BLOCKED.value
        if square.hushed >> leg.entry & 1 and not favored:
            return Reason.SIREN.value
        if (square.held | (0 if inside else square.wanted)) & CONFLICTS[movement_of(leg)]:
            refusal, car.refused_for = Reason.CROSS_TRAFFIC.value, id_of(scene, square.holder)
        if square.taker not in (NOBODY, row):
            refusal, car.refused_for = Reason.MANEUVER.value, id_of(scene, square.taker)
        hazard |= square.hazard
        ahead_m += length_m(leg)
        leg, end = next_leg(leg), end + 1

    if hazard and car.maneuver != Maneuver.SKIRT:
        free_m, other = sweep_ahead(scene, row, ahead_m + 1, False, 2 * MARGIN_M)
        if free_m != CLEAR and (other == NOBODY or scene.cars[other].stopped_s > 0.5):
            car.refused_for = id_of(scene, other)
            return Reason.WAY_BLOCKED.value
    if not has_room(scene, row, leg):
        if PATIENCE_S * 3 < car.waited_s < PATIENCE_S * 10:
            promise_room(scene, car, leg)  # or shorter cars would fill every gap first
        return Reason.EXIT_FULL.value
    if car.waited_s < RETHINK_S and not car.siren and looks_closed(scene, leg):
        return Reason.WAY_BLOCKED.value
    if entrance.signal >= 0:
        call_light(scene.signals[entrance.signal], first.entry)

    if refusal == Reason.NOTHING:
        car.granted = end
        mark_crossing(scene, row, gate)
    elif urgency_s(scene, car, first) > PATIENCE_S:
        for _ in range(gate, end):
            square = square_to_mark(scene, first.x, first.y)
            square.wanted |= 1 << movement_of(first)
            if square.holder == NOBODY:
                square.holder = row
            first = next_leg(first)
    return refusal


@rule
def has_room(scene: Scene, row: int, leg: Leg) -> bool:
    """Whether a car would fit on this street even if all its traffic stopped and closed up."""
    needed_m = berth_length_m(scene.cars[row])
    filled_m = float(square_at(scene, leg.x, leg.y).inbound_m[leg.entry])
    room_m = 0.0
    for index in range(ROOM_LEGS):
        square = square_at(scene, leg.x, leg.y)
        closed = square.taker not in (NOBODY, row) and closes_road(scene.cars[square.taker])
        closed |= square.hushed >> leg.entry & 1 == 1 and not scene.cars[row].siren
        if turn_of(leg) == BACK and index == 0:
            return not closed and filled_m == 0 and square.first == NOBODY
        if is_junction(square.arms) or turn_of(leg) == BACK or closed:
            if turn_of(leg) == BACK and room_m > TILE_M - 1:
                room_m -= TURNING_PLACE_M
            break
        usable_m = length_m(leg)
        other_row = square.first
        while other_row != NOBODY:
            other = scene.cars[other_row]
            if is_fixture(other):
                along_m, offset_m = locate(leg, other.x, other.y)
                if -0.5 < offset_m < CURB_OFFSET_M:
                    usable_m = min(usable_m, along_m - other.length / 2 - STANDOFF_M)
            elif other_row != row and travels(other, leg):
                filled_m += berth_length_m(other)
            other_row = other.next
        room_m += usable_m
        if usable_m < length_m(leg):
            break
        if room_m - filled_m > needed_m + 2:
            return True
        leg = onward(scene, next_leg(leg))
    # Even the inside of a lone bend holds one car of any length.
    return room_m - filled_m > needed_m - 1 or (filled_m == 0 and room_m > 6)


@rule
def closes_road(taker: Car) -> bool:
    return taker.maneuver not in (Maneuver.THREAD, Maneuver.PARK)


@rule
def looks_closed(scene: Scene, leg: Leg) -> bool:
    """Whether a driver can see enough wrecks down a street to prefer another."""
    wrecks = 0
    for _ in range(ROOM_LEGS):
        square = square_at(scene, leg.x, leg.y)
        if is_junction(square.arms) or turn_of(leg) == BACK:
            break
        wrecks += square.wrecks
        leg = next_leg(leg)
    return wrecks > 1

"""The first phase of a decision: every car shows where it is and what it has claimed.

All claims are written anew from the cars each time, so none can outlive its owner.
"""

from __future__ import annotations

from typing import Final

from roadsim.jit import kernel, rule
from roadsim.mapfile.grid import LANE_OFFSET_M
from roadsim.network.lanes import BACK, CORNER_CUT_M, heading_at, next_leg, turn_of, wrap
from roadsim.sim.bodies import body_of, tiles_near
from roadsim.sim.claims import mark_crossing, mark_taken
from roadsim.sim.clock import DECISION_S
from roadsim.sim.prefetch import TURNS_AHEAD, prefetch, prefetch_squares
from roadsim.sim.records import NOBODY, Car, Maneuver, Scene
from roadsim.sim.routing import FEWEST_LEGS, plan_at_random
from roadsim.sim.scene import (
    at_junction,
    axle_of,
    is_fixture,
    leg_of,
    square_at,
    square_to_mark,
    tile_of,
)
from roadsim.sim.vehicles import Role

LANE_SLACK_M: Final = 0.35
HEADING_SLACK: Final = 0.3
STANDING_MPS: Final = 0.15
SIREN_LEGS: Final = 12  # how far ahead junctions favor the queue that a siren is in
ALL_WAYS: Final = 0b1111
HUSH_LEGS: Final = 4
SIREN_PATIENCE_S: Final = 3.0  # a siren that is stuck itself holds nobody


@kernel
def survey(scene: Scene) -> None:
    wipe_marks(scene)
    tally = scene.tally[0]
    for row in range(len(scene.cars)):
        if row + 2 * TURNS_AHEAD < len(scene.cars):
            prefetch(scene.cars[row + 2 * TURNS_AHEAD])
            prefetch_squares(scene, scene.cars[row + TURNS_AHEAD])
        car = scene.cars[row]
        car.astray = is_astray(car)
        car.astray_s = car.astray_s + DECISION_S if car.astray and not is_fixture(car) else 0.0
        car.stopped_s = car.stopped_s + DECISION_S if abs(car.speed) < STANDING_MPS else 0.0
        car.maneuver_s += DECISION_S
        if car.role != Role.POLICE and car.maneuver != Maneuver.WRECK:
            tally.driven_m += abs(car.speed) * DECISION_S
            tally.driven_s += DECISION_S
        if car.planned < FEWEST_LEGS:
            plan_at_random(scene, car, car.planned)

        x, y = axle_of(car)
        car.square_x, car.square_y = tile_of(x), tile_of(y)
        enlist(scene, row)
        if car.astray:
            mark_hazard(scene, car)
        if car.granted:
            mark_crossing(scene, row, 0)
        if car.maneuver != Maneuver.CRUISE:
            mark_taken(scene, row)
        if car.siren:
            mark_siren(scene, car)


@kernel
def enlist_all(scene: Scene) -> None:
    """List the cars as the last survey did, for a world that resumes between two decisions."""
    wipe_marks(scene)
    for row in range(len(scene.cars)):
        enlist(scene, row)


@rule
def wipe_marks(scene: Scene) -> None:
    tally = scene.tally[0]
    for i in range(tally.marked):
        square = square_at(scene, (scene.marked[i] & 0xFFFF) - 1, (scene.marked[i] >> 16) - 1)
        square.marked = square.hazard = False
        square.first = square.taker = square.holder = NOBODY
        square.held = square.wanted = square.sirens = square.hushed = square.wrecks = 0
        for way in range(4):
            square.inbound_m[way] = 0
    tally.marked = 0


@rule
def enlist(scene: Scene, row: int) -> None:
    car = scene.cars[row]
    square = square_to_mark(scene, car.square_x, car.square_y)
    car.next, square.first = square.first, row


@rule
def heading_error(car: Car) -> float:
    """How far the car must turn clockwise to point along its lane."""
    return wrap(heading_at(leg_of(car), car.along_m) - car.heading)


@rule
def is_astray(car: Car) -> bool:
    if car.rash or car.maneuver not in (Maneuver.CRUISE, Maneuver.DELIVER):
        return True
    off_line = not -LANE_SLACK_M < car.offset_m - LANE_OFFSET_M < LANE_SLACK_M + CORNER_CUT_M
    return off_line or car.slip_mps != 0 or abs(heading_error(car)) > HEADING_SLACK


@rule
def mark_hazard(scene: Scene, car: Car) -> None:
    left, top, right, bottom = tiles_near(body_of(car), 0.5)
    for y in range(top, bottom + 1):
        for x in range(left, right + 1):
            square_to_mark(scene, x, y).hazard = True
    if car.maneuver == Maneuver.WRECK:
        square_to_mark(scene, car.square_x, car.square_y).wrecks += 1


@rule
def mark_siren(scene: Scene, car: Car) -> None:
    """Have the junctions on its way clear its path, and hold traffic where it crosses or turns."""
    leg, hushing = leg_of(car), car.stopped_s < SIREN_PATIENCE_S
    # In case those that it holds are in its way, it lets them go for a while and tries again.
    patient = car.stopped_s % (6 * SIREN_PATIENCE_S) < 3 * SIREN_PATIENCE_S
    for index in range(SIREN_LEGS):
        square, own_way = square_to_mark(scene, leg.x, leg.y), 1 << leg.entry
        square.sirens |= own_way
        if index == 0 and car.maneuver == Maneuver.PARKED and patient:
            square.hushed |= ALL_WAYS if car.wants_turn else own_way
        elif at_junction(scene, leg):
            square.hushed |= ALL_WAYS ^ own_way if hushing and index <= HUSH_LEGS else 0
            hushing &= index < car.granted
            if square.signal >= 0:
                scene.signals[square.signal].sirens |= 1 << (leg.entry & 1)
        elif turn_of(leg) == BACK or (index == 0 and car.wants_turn and car.speed < 1):
            square.hushed |= ALL_WAYS ^ own_way if patient and index <= HUSH_LEGS else 0
        if turn_of(leg) == BACK or index == car.berth:
            return
        leg = next_leg(leg)

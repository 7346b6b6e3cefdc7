"""One driver after another starts, carries on or ends a maneuver."""

from __future__ import annotations

from typing import Final

from roadsim.jit import hot_rule, kernel, rule
from roadsim.network.lanes import BACK, turn_of
from roadsim.sim.claims import begin
from roadsim.sim.clock import DECISION_S
from roadsim.sim.overtaking import consider_passing, go_on_passing
from roadsim.sim.parking import (
    BEND_PARKED_OFFSET_M,
    go_on_delivering,
    go_on_parking,
    try_to_deliver,
    try_to_park,
    try_to_pull_out,
)
from roadsim.sim.records import NOBODY, Car, Maneuver, Reason, Scene
from roadsim.sim.right_of_way import looks_closed
from roadsim.sim.scene import (
    at_junction,
    goes_same_way,
    is_dead_end,
    is_fixture,
    leg_ahead,
    leg_of,
    progress_m,
    roll,
)
from roadsim.sim.turning import (
    go_on_recovering,
    go_on_turning,
    is_lost,
    occupant,
    start_recovering,
    start_turning,
    try_to_enter_turn,
    try_to_turn_here,
)
from roadsim.sim.vehicles import Role

BLOCKED_S: Final = 9.0  # at a blocked street, before turning back
FED_UP_S: Final = 60.0  # in any queue, before turning back
WEDGED_S: Final = 2.5  # before backing off to try again
RETRY_S: Final = WEDGED_S + 0.5
TURNING_WAIT_S: Final = 1.5  # for a chance to turn straight from the curb
MOOD_S: Final = 6.0  # how long a reckless driver's nerve lasts, on average
NERVE_RARITY: Final = 4
RECKLESS_CORNERING_MPS2: Final = 5.0
WILDEST_CORNERING_MPS2: Final = 20.0


@kernel
def maneuver(scene: Scene) -> None:
    for row in range(len(scene.cars)):
        car = scene.cars[row]
        if car.astray and car.maneuver < Maneuver.TURN and is_lost(car):
            start_recovering(scene, car, False)
        if car.maneuver == Maneuver.CRUISE:
            choose_maneuver(scene, row)
        elif car.maneuver <= Maneuver.THREAD:
            go_on_passing(scene, row)
        elif car.maneuver == Maneuver.DELIVER:
            go_on_delivering(scene, car)
        elif car.maneuver == Maneuver.PARK and is_wedged(scene, car):
            begin(car, Maneuver.CRUISE)
        elif car.maneuver == Maneuver.PARK:
            go_on_parking(car)
        elif car.maneuver == Maneuver.ENTER_TURN:
            if progress_m(car) > car.end_at_m - car.speed * DECISION_S / 2:
                start_turning(scene, row)
            elif min(car.stopped_s, car.maneuver_s) > WEDGED_S:
                give_up_turn(scene, car)
        elif car.maneuver == Maneuver.TURN:
            go_on_turning(scene, row)
            swung_over = car.berth == 0 and car.offset_m > BEND_PARKED_OFFSET_M - 0.7
            if car.maneuver == Maneuver.CRUISE and swung_over:
                begin(car, Maneuver.PARKED)
        elif car.maneuver == Maneuver.RECOVER:
            go_on_recovering(scene, row)
        elif car.maneuver == Maneuver.PARKED:
            stay_or_go(scene, row)


@rule
def give_up_turn(scene: Scene, car: Car) -> None:
    if at_junction(scene, leg_of(car)) and turn_of(leg_of(car)) == BACK:
        start_recovering(scene, car, False)
    elif is_wedged(scene, car):
        start_recovering(scene, car, True)
    else:
        begin(car, Maneuver.CRUISE)


@hot_rule
def choose_maneuver(scene: Scene, row: int) -> None:
    car = scene.cars[row]
    if car.role == Role.RECKLESS and roll(car) < DECISION_S / MOOD_S and car.granted == 0:
        nerve = roll(car) ** NERVE_RARITY  # now and then it expects more grip than there is
        car.cornering_mps2 = RECKLESS_CORNERING_MPS2 + nerve * WILDEST_CORNERING_MPS2
    if car.berth >= 0:
        if not has_just_given_up(car):
            try_to_park(scene, row)
    elif car.role == Role.DELIVERY:
        car.errand_s -= DECISION_S
        if car.errand_s <= 0 and car.speed > 2:
            try_to_deliver(scene, car)
    if car.maneuver != Maneuver.CRUISE:
        return
    if car.gate == 0 and at_junction(scene, leg_of(car)):
        give_up_turn(scene, car)  # it has rolled in without leave to turn there
    elif car.gate > 0 and turn_of(leg_ahead(car, car.gate)[0]) == BACK:
        place, _ = leg_ahead(car, car.gate)
        parks_there = car.berth == car.gate and is_dead_end(scene, place)
        if not parks_there or car.stopped_s > WEDGED_S:
            try_to_enter_turn(scene, row)
    elif car.blocker != NOBODY:
        consider_passing(scene, row)
    if car.maneuver == Maneuver.CRUISE and car.stopped_s > 0:
        if wants_to_turn_back(scene, car) and try_to_turn_here(scene, row):
            return
        if is_wedged(scene, car):
            start_recovering(scene, car, True)
        elif car.reason == Reason.OBSTACLE and car.blocker != NOBODY and car.stopped_s > BLOCKED_S:
            honk_at(scene, scene.cars[car.blocker], car)
        elif car.reason == Reason.TURNING_PLACE and car.gate > 0 and car.stopped_s > 4 * BLOCKED_S:
            other = occupant(scene, row, leg_ahead(car, car.gate)[0])
            if other != NOBODY:
                honk_at(scene, scene.cars[other], car)


@rule
def has_just_given_up(car: Car) -> bool:
    """It drives on a little before it tries again, or it would stick at the same spot."""
    return car.maneuver_s < RETRY_S and car.stopped_s > car.maneuver_s + WEDGED_S


@rule
def honk_at(scene: Scene, other: Car, car: Car) -> None:
    """Ask a car that stands badly to move."""
    if min(other.stopped_s, other.maneuver_s) > BLOCKED_S and other.astray:
        if other.maneuver == Maneuver.CRUISE and not goes_same_way(other, car):
            start_recovering(scene, other, True)
        elif (
            other.maneuver == Maneuver.PARKED and other.berth == 0 and car.stopped_s > 2 * BLOCKED_S
        ):
            other.berth = 1


@rule
def wants_to_turn_back(scene: Scene, car: Car) -> bool:
    if car.wants_turn or turn_of(leg_of(car)) == BACK:
        return True
    by_fixture = car.blocker != NOBODY and scene.cars[car.blocker].maneuver >= Maneuver.PARKED
    blocked = (car.reason == Reason.OBSTACLE and by_fixture) or car.reason == Reason.WAY_BLOCKED
    if car.reason == Reason.TURNING_PLACE:
        return car.stopped_s > 2 * BLOCKED_S
    if blocked:
        return car.stopped_s > BLOCKED_S
    behind_wrecks = car.stopped_s > 2 * BLOCKED_S and looks_closed(scene, leg_of(car))
    return behind_wrecks or car.stopped_s > FED_UP_S


@rule
def is_wedged(scene: Scene, car: Car) -> bool:
    """Whether a car that is out of line has to back off before it can go on."""
    if car.reason != Reason.OBSTACLE or min(car.stopped_s, car.maneuver_s) < WEDGED_S:
        return False
    if car.blocker == NOBODY:
        return True
    other = scene.cars[car.blocker]
    if other.waits_for == car.id:
        return car.astray or min(car.stopped_s, other.stopped_s) > 3 * WEDGED_S
    in_the_way = car.stopped_s > 4 * WEDGED_S and not goes_same_way(other, car)
    return car.astray and (is_fixture(other) or in_the_way)


@rule
def stay_or_go(scene: Scene, row: int) -> None:
    car = scene.cars[row]
    if car.role != Role.POLICE and car.errand_s > 0:  # it was pulled over
        car.errand_s -= DECISION_S
        if car.errand_s <= 0 and not car.leaving:
            car.berth = -1
    elif car.berth != 0 and car.speed == 0:
        car.stopped_s = min(car.stopped_s, car.waited_s)  # time spent parked was no wait
        car.waited_s += DECISION_S
        in_dead_end = turn_of(leg_of(car)) == BACK
        turns = (car.wants_turn or in_dead_end) and try_to_turn_here(scene, row)
        if not (turns or in_dead_end) and (car.waited_s > TURNING_WAIT_S or not car.wants_turn):
            try_to_pull_out(scene, row)

"""Stopping on purpose: parking at the curb, pulling out again, and deliveries."""

from __future__ import annotations

from typing import Final

from roadsim.jit import rule
from roadsim.mapfile.grid import LANE_OFFSET_M
from roadsim.network.lanes import BACK, LEFT, RIGHT, Leg, length_m, next_leg, turn_of, with_turn
from roadsim.sim.bodies import REACH_M, body_of, tiles_near
from roadsim.sim.claims import approaching, begin, mark_taken
from roadsim.sim.clock import DECISION_S
from roadsim.sim.following import stopping_m
from roadsim.sim.records import NOBODY, Car, Maneuver, Scene
from roadsim.sim.scene import (
    at_junction,
    is_dead_end,
    is_fixture,
    is_open_straight,
    leg_ahead,
    leg_of,
    nose_m,
    progress_m,
    roll,
    square_at,
)

PARKED_OFFSET_M: Final = 4.8
BEND_PARKED_OFFSET_M: Final = 5.4  # long cars swing their noses wide there
PARKING_RUN_M: Final = 11.0  # what it takes to reach the curb
DELIVERY_OFFSET_M: Final = 2.45
DELIVERY_S: Final = (14.0, 24.0)
BETWEEN_DELIVERIES_S: Final = (25.0, 70.0)
GIVE_UP_S: Final = 12.0


@rule
def between(car: Car, bounds: tuple[float, float]) -> float:
    return bounds[0] + roll(car) * (bounds[1] - bounds[0])


@rule
def curb_is_free(scene: Scene, row: int, leg: Leg) -> bool:
    square = square_at(scene, leg.x, leg.y)
    other_row = square.first
    while other_row != NOBODY:
        other = scene.cars[other_row]
        stays = other.maneuver >= Maneuver.PARKED and (
            other.entry == leg.entry or other.maneuver == Maneuver.WRECK or turn_of(leg) == LEFT
        )
        if other_row != row and (stays or turn_of(leg) == BACK):
            return False
        other_row = other.next
    return square.taker in (NOBODY, row)


@rule
def try_to_park(scene: Scene, row: int) -> None:
    """Head for the curb of the car's berth, once it is near."""
    car = scene.cars[row]
    leg, ahead_m = leg_ahead(car, car.berth)
    dead_end = is_dead_end(scene, leg)
    stop_m = ahead_m + length_m(leg) - nose_m(car) - (2.0 if turn_of(leg) == BACK else 0.3)
    shift_m = PARKED_OFFSET_M - max(car.offset_m, LANE_OFFSET_M)
    run_m = PARKING_RUN_M * shift_m / (PARKED_OFFSET_M - LANE_OFFSET_M)
    if stop_m - PARKING_RUN_M > stopping_m(car) + 8 or (turn_of(leg) == BACK and not dead_end):
        return
    if dead_end and car.blocker != NOBODY and not is_fixture(scene.cars[car.blocker]):
        return  # the car ahead needs the turning circle first
    suits = not at_junction(scene, leg) and turn_of(leg) != RIGHT
    in_time = stop_m > max(run_m - 2.5, 0.7 * stopping_m(car))
    if not (suits and in_time and curb_is_free(scene, row, leg)):
        if turn_of(leg) != BACK:
            car.berth += 1
        return
    before, _ = leg_ahead(car, max(car.berth - 1, 0))
    # From the curb, the wider line of a bend would lead into the wall before the bend.
    runs_up = car.berth > 0 and not (car.astray and turn_of(leg) == LEFT)
    if runs_up and is_open_straight(scene, before) and curb_is_free(scene, row, before):
        # With a longer run-up it can stop mid-tile, where it has room to turn round later.
        stop_m = min(stop_m, max(ahead_m + length_m(leg) / 2, PARKING_RUN_M, stopping_m(car)))
        start_m = stop_m - PARKING_RUN_M - 2
    else:
        start_m = max(stop_m - PARKING_RUN_M, ahead_m - 2)
        overhangs = turn_of(leg) != BACK and not at_junction(scene, next_leg(leg))
        if overhangs and (car.astray or turn_of(leg) == LEFT):
            stop_m += 1.8  # it needs a longer run, so its nose ends up in the next tile
    begin(car, Maneuver.PARK)
    car.later_aim_m = BEND_PARKED_OFFSET_M if turn_of(leg) == LEFT else PARKED_OFFSET_M
    car.switch_at_m, car.end_at_m = progress_m(car) + start_m, progress_m(car) + stop_m
    mark_taken(scene, row)


@rule
def is_at_curb(car: Car) -> bool:
    on_bend = turn_of(leg_of(car)) == LEFT
    return car.offset_m > (BEND_PARKED_OFFSET_M if on_bend else PARKED_OFFSET_M) - 0.5


@rule
def go_on_parking(car: Car) -> None:
    arrived = progress_m(car) > car.end_at_m - 0.4 and car.speed < 0.2
    if car.berth < 0:
        begin(car, Maneuver.CRUISE)
    elif arrived or (car.stopped_s > 1 and car.maneuver_s > 1):
        if is_at_curb(car) or (arrived and turn_of(leg_of(car)) == BACK):
            begin(car, Maneuver.PARKED)
        elif arrived or min(car.stopped_s, car.maneuver_s) > GIVE_UP_S:
            begin(car, Maneuver.CRUISE)


@rule
def try_to_pull_out(scene: Scene, row: int) -> None:
    """Leave the curb once nothing moves alongside, and whatever comes up behind can stop."""
    car = scene.cars[row]
    leg = leg_of(car)
    left, top, right, bottom = tiles_near(body_of(car), REACH_M + 6)
    for y in range(top, bottom + 1):
        for x in range(left, right + 1):
            other_row = square_at(scene, x, y).first
            while other_row != NOBODY:
                other = scene.cars[other_row]
                east, south = car.x - other.x, car.y - other.y
                lead_m = east * other.cos + south * other.sin
                same_way = other.cos * car.cos + other.sin * car.sin > -0.3
                close = -3 < lead_m < (car.length + other.length) / 2 + stopping_m(other) + 1
                near = east * east + south * south < (lead_m * lead_m + 40)
                if other_row != row and same_way and close and near and other.speed > 0.3:
                    return
                other_row = other.next
    square = square_at(scene, leg.x, leg.y)
    taken = square.taker != NOBODY or (square.inbound_m[leg.entry] and car.waited_s < GIVE_UP_S)
    if not taken and approaching(scene, next_leg(with_turn(leg, BACK)), -0.4, 0.0) == NOBODY:
        begin(car, Maneuver.CRUISE)


@rule
def try_to_deliver(scene: Scene, car: Car) -> None:
    """Stop in the lane, on the middle one of three straight tiles, so that others can pass."""
    leg, ahead_m, straights = leg_of(car), -float(car.along_m), 0
    for index in range(6):
        free = square_at(scene, leg.x, leg.y).taker == NOBODY
        straights = straights + 1 if free and is_open_straight(scene, leg) else 0
        stop_m = ahead_m - 9.5
        if (
            straights >= 3
            and stopping_m(car) < stop_m < stopping_m(car) + 8
            and car.granted < index
        ):
            begin(car, Maneuver.DELIVER)
            car.end_at_m, car.errand_s = progress_m(car) + stop_m, between(car, DELIVERY_S)
            car.later_aim_m, car.switch_at_m = DELIVERY_OFFSET_M, car.end_at_m - 8
            return
        if turn_of(leg) == BACK:
            return
        ahead_m += length_m(leg)
        leg = next_leg(leg)


@rule
def go_on_delivering(scene: Scene, car: Car) -> None:
    if car.stopped_s > 0:
        car.errand_s -= DECISION_S
    square = square_at(scene, car.tile_x, car.tile_y)
    being_passed = square.taker != NOBODY and scene.cars[square.taker].maneuver == Maneuver.SKIRT
    moved_on = car.berth >= 0 or square.sirens >> car.entry & 1
    if (car.errand_s <= 0 or moved_on) and not being_passed:
        begin(car, Maneuver.CRUISE)
        car.errand_s = between(car, BETWEEN_DELIVERIES_S)

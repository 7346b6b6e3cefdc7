"""The two ways to claim road: a movement through a junction, or whole tiles for a maneuver.

A driver begins only what it can finish, and claims all that it needs at once or nothing.
So nobody holds one piece of road while waiting for another, and no circle of waiting can form.
"""

from __future__ import annotations

from typing import Final

from roadsim.jit import hot_rule, rule
from roadsim.mapfile.grid import LANE_OFFSET_M, TILE_M
from roadsim.network.junctions import LEAVING, is_junction, movement_of
from roadsim.network.lanes import (
    BACK,
    HALF_TILE_M,
    MAX_LEGS,
    Leg,
    exit_of,
    length_m,
    next_leg,
    opposite,
    turn_of,
)
from roadsim.sim.bodies import body_of, tiles_near
from roadsim.sim.following import stopping_m
from roadsim.sim.records import NOBODY, Car, Maneuver, Reason, Scene
from roadsim.sim.routing import onward
from roadsim.sim.scene import (
    at_junction,
    leg_of,
    nose_m,
    progress_m,
    square_at,
    square_to_mark,
)

NEVER: Final = 1e18  # an odometer reading
SIGHT_LEGS: Final = 9
STUCK_S: Final = 3.0  # a shunting car that stands this long lets others by
JUNCTION_SIGHT_M: Final = 36.0


@rule
def begin(car: Car, maneuver: int) -> None:
    """Start a maneuver, aiming for the lane until told otherwise."""
    car.maneuver, car.maneuver_s = maneuver, 0.0
    car.aim_m = car.later_aim_m = LANE_OFFSET_M
    car.switch_at_m = car.end_at_m = NEVER
    car.gear, car.lock, car.shunted_m = 1, 0, 0.0
    car.drew_level = car.aborted = False
    if maneuver >= Maneuver.TURN:
        car.granted, car.gate, car.rash, car.waited_s = 0, -1, False, 0.0


@rule
def berth_length_m(car: Car) -> float:
    """The length of lane that a car takes up in a queue."""
    return car.length + car.min_gap_m


@rule
def promise_room(scene: Scene, car: Car, leg: Leg) -> None:
    inbound_m = square_to_mark(scene, leg.x, leg.y).inbound_m
    inbound_m[leg.entry] = min(inbound_m[leg.entry] + int(berth_length_m(car) + 0.7), 255)


@hot_rule
def mark_crossing(scene: Scene, row: int, start: int) -> None:
    """Mark the movements that a car is granted, from one leg on, and its room beyond them."""
    car = scene.cars[row]
    leg, ahead_m = leg_of(car), -car.along_m - nose_m(car)
    for index in range(car.granted):
        beyond = next_leg(leg)
        if index >= start and at_junction(scene, leg):
            square = square_to_mark(scene, leg.x, leg.y)
            square.held |= 1 << movement_of(leg)
            square.holder = row
            if square.signal >= 0 and ahead_m > 0:
                scene.signals[square.signal].busy = True
            if not at_junction(scene, beyond):
                promise_room(scene, car, beyond)
        ahead_m += length_m(leg)
        leg = beyond


@rule
def mark_taken(scene: Scene, row: int) -> None:
    """Mark the tiles that a car's maneuver takes."""
    car = scene.cars[row]
    if Maneuver.ENTER_TURN <= car.maneuver <= Maneuver.RECOVER:
        if car.maneuver == Maneuver.RECOVER:
            car.box_left, car.box_top, car.box_right, car.box_bottom = tiles_near(body_of(car), 1.5)
        for y in range(car.box_top, car.box_bottom + 1):
            for x in range(car.box_left, car.box_right + 1):
                if min(car.stopped_s, car.maneuver_s) < STUCK_S:
                    square_to_mark(scene, x, y).taker = row
    elif car.maneuver <= Maneuver.THREAD or car.maneuver == Maneuver.PARK:
        leg, start_m = leg_of(car), car.odometer_m
        for _ in range(MAX_LEGS):
            last = start_m + length_m(leg) >= car.end_at_m - 0.01 or turn_of(leg) == BACK
            square = square_to_mark(scene, leg.x, leg.y)
            if square.taker == NOBODY and (last or car.maneuver != Maneuver.PARK):
                square.taker, square.taker_entry = row, leg.entry
            if last:
                return
            start_m += length_m(leg)
            leg = next_leg(leg)


@rule
def is_passing(car: Car) -> bool:
    """Whether a car is out of its lane to pass, and has not begun to pull in."""
    return Maneuver.SKIRT <= car.maneuver <= Maneuver.THREAD and progress_m(car) < car.switch_at_m


@rule
def approaching(scene: Scene, leg: Leg, spare_s: float, spare_m: float) -> int:
    """The row of a car that is coming up this street too soon to stop before it, or NOBODY.

    `leg` leads away from the place in question. The spare time and distance are a courtesy.
    """
    walked_m = 0.0
    for _ in range(SIGHT_LEGS):
        square = square_at(scene, leg.x, leg.y)
        toward_us = opposite(leg.entry)
        junction = is_junction(square.arms)
        if junction and (spare_m > 0 or walked_m < TILE_M):  # there is no room to stop after it
            turning_in = square.held & LEAVING[toward_us] and walked_m < JUNCTION_SIGHT_M + spare_m
            moving = turning_in and (spare_m > 0 or scene.cars[square.holder].stopped_s < 1)
            return square.holder if moving else NOBODY
        row = square.first
        while row != NOBODY:
            car = scene.cars[row]
            if car.maneuver < Maneuver.TURN and exit_of(leg_of(car)) == toward_us:
                distance_m = walked_m + length_m(leg_of(car)) - car.along_m - nose_m(car)
                needed_m = stopping_m(car) + spare_s * car.speed
                if car.reason != Reason.OBSTACLE:
                    needed_m += spare_m
                holding_back = car.stopped_s > 0.5 or car.reason == Reason.SIREN
                if distance_m < needed_m and (spare_m > 0 or not holding_back):
                    return int(row)
            row = car.next
        leg = onward(scene, leg)
        if junction or turn_of(leg) == BACK:
            break
        walked_m += HALF_TILE_M if turn_of(leg) else length_m(leg)  # its lane may be the inner one
        leg = next_leg(leg)
    return NOBODY

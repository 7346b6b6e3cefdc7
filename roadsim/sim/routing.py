"""Choosing the turns ahead: at random, or down a distance field."""

from __future__ import annotations

from typing import Final

from roadsim.jit import kernel, rule
from roadsim.network.junctions import is_junction
from roadsim.network.lanes import (
    BACK,
    LEFT,
    MAX_LEGS,
    RIGHT,
    STRAIGHT,
    Leg,
    length_m,
    next_leg,
    turn_of,
    with_turn,
)
from roadsim.network.routes import Field
from roadsim.sim.records import NOBODY, Car, Maneuver, Scene
from roadsim.sim.scene import at_junction, is_dead_end, leg_of, nose_m, roll, square_at

FEWEST_LEGS: Final = 20
STRAIGHT_APPEAL: Final = 2.0  # against 1 for a turn
DEAD_END_APPEAL: Final = 0.25
TURN_ROUND_TILES: Final = 4  # what turning round costs, in tiles of driving
TURN_PATIENCE_S: Final = 6.0
NO_WAY: Final = 1 << 30


@rule
def has_exit(scene: Scene, leg: Leg, turn: int) -> bool:
    return bool(square_at(scene, leg.x, leg.y).arms >> ((leg.entry + turn) & 3) & 1)


@rule
def onward(scene: Scene, leg: Leg) -> Leg:
    """The leg as the road leads, where there is no choice."""
    for turn in (STRAIGHT, RIGHT, LEFT):
        if has_exit(scene, leg, turn):
            return with_turn(leg, turn)
    return with_turn(leg, BACK)


@rule
def random_turn(scene: Scene, car: Car, leg: Leg) -> int:
    if not at_junction(scene, leg):
        return turn_of(onward(scene, leg))
    chosen, total = BACK, 0.0
    for turn in (STRAIGHT, RIGHT, LEFT):
        if has_exit(scene, leg, turn):
            beyond = next_leg(with_turn(leg, turn))
            appeal = STRAIGHT_APPEAL if turn == STRAIGHT else 1.0
            if is_dead_end(scene, beyond):
                appeal = DEAD_END_APPEAL
            total += appeal
            if roll(car) * total < appeal:
                chosen = turn
    return chosen


@rule
def set_turn(car: Car, index: int, turn: int) -> None:
    """Choose the turn of one leg, and forget those after it."""
    car.turns = car.turns & ((1 << 2 * index) - 1) | turn << 2 * index


@rule
def plan_at_random(scene: Scene, car: Car, kept: int) -> None:
    """Keep the first legs of the car's way, and choose the rest."""
    leg = leg_of(car)
    for index in range(MAX_LEGS):
        turn = car.turns >> 2 * index & 3
        if index >= kept:
            turn = random_turn(scene, car, leg)
            set_turn(car, index, turn)
        if turn == BACK:
            break
        leg = next_leg(with_turn(leg, turn))
    car.planned = MAX_LEGS


@rule
def moves_left(field: Field, leg: Leg) -> int:
    inside = 0 <= leg.y < field.shape[0] and 0 <= leg.x < field.shape[1]
    return int(field[leg.y, leg.x]) if inside and field[leg.y, leg.x] >= 0 else NO_WAY


@rule
def best_turn(scene: Scene, field: Field, leg: Leg, fleeing: bool) -> int:
    chosen, best = BACK, 2 * NO_WAY
    for turn in (STRAIGHT, RIGHT, LEFT):
        if has_exit(scene, leg, turn):
            moves = moves_left(field, next_leg(with_turn(leg, turn)))
            cost = -moves if fleeing else moves
            if cost < best:
                chosen, best = turn, cost
    return chosen


@rule
def is_shorter_back(scene: Scene, field: Field, leg: Leg) -> bool:
    """Whether turning round on this leg beats driving on until the field leads forward."""
    by_turning = moves_left(field, next_leg(with_turn(leg, BACK))) + 1 + TURN_ROUND_TILES
    if moves_left(field, leg) == 0 or by_turning > NO_WAY:
        return False
    for moves in range(TURN_ROUND_TILES + 1):
        turn = best_turn(scene, field, leg, False)
        beyond = next_leg(with_turn(leg, turn))
        if turn != BACK and moves_left(field, beyond) < moves_left(field, leg):
            return moves + moves_left(field, leg) > by_turning
        if turn == BACK:
            break
        leg = beyond
    return True


@rule
def is_vacant(scene: Scene, row: int, leg: Leg) -> bool:
    """Whether no other car stands on a tile."""
    other = square_at(scene, leg.x, leg.y).first
    while other != NOBODY:
        if other != row and abs(scene.cars[other].speed) < 1:
            return False
        other = scene.cars[other].next
    return True


@kernel
def follow_field(scene: Scene, row: int, field: Field, parks: bool, fleeing: bool) -> None:
    """Point a car's way down a field, or up it, from the first leg that it can still change."""
    car = scene.cars[row]
    if car.maneuver not in (Maneuver.CRUISE, Maneuver.THREAD, Maneuver.PARKED):
        return  # its way is bound up with what it has claimed
    leg, ahead_m = leg_of(car), -car.along_m - nose_m(car)
    car.wants_turn = not fleeing and is_shorter_back(scene, field, leg)
    car.berth, after_junction = -1, False
    braking_m = car.speed**2 / (2 * car.braking_mps2) - 1
    for index in range(MAX_LEGS):
        turn = car.turns >> 2 * index & 3
        if parks and car.berth < 0 and moves_left(field, leg) == 0:
            car.berth = index
        junction = is_junction(square_at(scene, leg.x, leg.y).arms)
        if index >= max(car.granted, 1) or not (junction or index == 0):
            was_back, turn = turn == BACK, best_turn(scene, field, leg, fleeing)
            # The inside of a bend has no room to park, so the car swings over to the outside.
            swings_over = car.berth == index and turn == RIGHT and not junction
            gains = swings_over or (car.berth < 0 and is_shorter_back(scene, field, leg))
            able = (was_back or ahead_m > braking_m) and car.waited_s < TURN_PATIENCE_S
            # Not from the outside of a bend, nor deep in a knot of junctions: there is no room.
            roomy = not after_junction if junction else turn != LEFT
            if gains and able and roomy and not fleeing and is_vacant(scene, row, leg):
                turn = BACK
            car.turns = car.turns & ~(3 << 2 * index) | turn << 2 * index
        if turn == BACK:
            set_turn(car, index, BACK)
            car.granted = min(car.granted, index)
            break
        leg = with_turn(leg, turn)
        ahead_m += length_m(leg)
        leg, after_junction = next_leg(leg), junction
    car.planned = MAX_LEGS

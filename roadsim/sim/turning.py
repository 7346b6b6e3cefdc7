"""Shunting on full lock, forward and back: to turn round, and to regain a lost lane."""

from __future__ import annotations

import math
from typing import Final

from roadsim.jit import rule
from roadsim.mapfile.grid import LANE_OFFSET_M, TILE_M
from roadsim.network.junctions import ARM_COUNT
from roadsim.network.lanes import (
    BACK,
    LEFT,
    QUARTER_TURN,
    Leg,
    bend_of,
    exit_of,
    heading_at,
    locate,
    next_leg,
    opposite,
    point_at,
    step_x,
    step_y,
    turn_of,
    with_turn,
    wrap,
)
from roadsim.sim.bodies import scenery_at
from roadsim.sim.claims import approaching, begin, mark_taken
from roadsim.sim.clock import DECISION_S
from roadsim.sim.lookout import (
    CLEAR,
    MARGIN_M,
    SHUNT_LOOK_M,
    along_arc,
    clearance,
    pose_of,
    sweep_ahead,
    sweep_arc,
)
from roadsim.sim.records import NOBODY, Car, Maneuver, Scene
from roadsim.sim.right_of_way import has_room
from roadsim.sim.routing import onward, plan_at_random
from roadsim.sim.scene import (
    at_junction,
    axle_of,
    id_of,
    is_open_straight,
    leg_ahead,
    leg_of,
    progress_m,
    roll,
    square_at,
    tail_m,
    tile_of,
    travels,
)
from roadsim.sim.steering import FULL_LOCK, TIGHTEST_TURN_M
from roadsim.sim.survey import heading_error

PIVOT_M: Final = 5.0  # into the tile, where the wheel goes over
SWING_M: Final = 5.8  # how far the nose reaches beyond the pivot
ALIGNED: Final = 0.25
LONGEST_REVERSE_M: Final = 1.5
STUCK_ASTRAY_S: Final = 12.0
MOST_POINTS: Final = 5
GIVE_UP_S: Final = 25.0


@rule
def occupant(scene: Scene, row: int, leg: Leg) -> int:
    """The row of a car that is on a leg's tile or juts into it, or NOBODY."""
    square = square_at(scene, leg.x, leg.y)
    if square.first != NOBODY or not square.hazard:
        return int(square.first)
    gap_m, intruder = clearance(scene, row, scenery_at(leg.x, leg.y), False)
    return intruder if gap_m < 0 else NOBODY


@rule
def try_to_enter_turn(scene: Scene, row: int) -> None:
    """Take the turning place at the car's gate, if it is free."""
    car = scene.cars[row]
    leg, ahead_m = leg_ahead(car, car.gate)
    square = square_at(scene, leg.x, leg.y)
    other = square.taker if square.taker != NOBODY else occupant(scene, row, leg)
    full = False
    if other == NOBODY and at_junction(scene, leg):
        other = square.holder if square.held else NOBODY
        full = not has_room(scene, row, onward(scene, next_leg(leg)))
    elif other == NOBODY and ARM_COUNT[square.arms] > 1:
        other = approaching(scene, next_leg(onward(scene, leg)), 0.0, 0.0)
    car.refused_for = id_of(scene, other)
    if other != NOBODY or full:
        car.waited_s += DECISION_S
        return
    begin(car, Maneuver.ENTER_TURN)
    car.end_at_m, car.waited_s = progress_m(car) + ahead_m + PIVOT_M, 0.0
    car.box_left, car.box_top, car.box_right, car.box_bottom = leg.x, leg.y, leg.x, leg.y
    mark_taken(scene, row)


@rule
def try_to_turn_here(scene: Scene, row: int) -> bool:
    """Begin a three-point turn from where the car stands, if there is room."""
    car = scene.cars[row]
    leg = onward(scene, leg_of(car))
    first = last = leg
    if at_junction(scene, leg):
        return False
    if is_open_straight(scene, leg):
        if car.along_m + SWING_M > TILE_M:
            last = onward(scene, next_leg(leg))
        elif car.along_m < tail_m(car) + 0.5:
            back_x, back_y = leg.x - step_x(leg.entry), leg.y - step_y(leg.entry)
            first = onward(scene, Leg(back_x, back_y, leg.entry, 0))
        if at_junction(scene, last) or not is_open_straight(scene, first):
            first = last = leg
    if not (is_free_to_turn(scene, row, first) and is_free_to_turn(scene, row, last)):
        return False
    behind = next_leg(with_turn(first, BACK))
    if approaching(scene, behind, 0.0, 0.0) != NOBODY:
        return False
    if turn_of(last) != BACK and approaching(scene, next_leg(last), 0.0, 0.0) != NOBODY:
        return False
    car.box_left, car.box_right = min(first.x, last.x), max(first.x, last.x)
    car.box_top, car.box_bottom = min(first.y, last.y), max(first.y, last.y)
    if not can_finish_turn(scene, row):
        return False
    start_turning(scene, row)
    return True


@rule
def can_finish_turn(scene: Scene, row: int) -> bool:
    """Rehearse the turn among the cars that stand round it."""
    car = scene.cars[row]
    pose, gear = pose_of(car), 1
    left_m = (math.pi - ALIGNED) * TIGHTEST_TURN_M
    # On the outside of a bend, a turn with more points would end in the wrong lane.
    for _ in range(1 if turn_of(leg_of(car)) == LEFT and car.siren else MOST_POINTS):
        limit_m = left_m if gear > 0 else min(left_m, LONGEST_REVERSE_M)
        free_m, _ = sweep_arc(scene, row, pose, gear, -1, limit_m)
        finished = free_m == left_m
        free_m = free_m if finished else max(free_m - 0.35, 0.0)
        for _ in range(8):
            pose = along_arc(*pose, -gear * FULL_LOCK, gear * free_m / 8)
        if finished:
            return True
        left_m, gear = left_m - free_m, -gear
    return False


@rule
def is_free_to_turn(scene: Scene, row: int, leg: Leg) -> bool:
    """Whether the only cars on a tile are standing, and not in the lane to be turned into."""
    car, square = scene.cars[row], square_at(scene, leg.x, leg.y)
    if turn_of(leg) != BACK and square.inbound_m[opposite(exit_of(leg))]:
        return False
    other_row = square.first
    while other_row != NOBODY:
        other = scene.cars[other_row]
        east, south = other.x - car.x, other.y - car.y
        ahead_m, aside_m = east * car.cos + south * car.sin, south * car.cos - east * car.sin
        in_the_way = aside_m < -1.5 and abs(ahead_m) < 6.5
        in_the_way |= other.maneuver < Maneuver.TURN and not travels(other, leg)
        if other_row != row and (abs(other.speed) > 0.5 or in_the_way):
            return False
        other_row = other.next
    return square.taker in (NOBODY, row)


@rule
def start_turning(scene: Scene, row: int) -> None:
    """From now on the car belongs to the other lane, and shunts until it points along it."""
    car = scene.cars[row]
    leg = onward(scene, leg_of(car))
    way_back = opposite(leg.entry)
    entry = way_back if turn_of(leg) == BACK or at_junction(scene, leg) else opposite(exit_of(leg))
    join(scene, car, Leg(leg.x, leg.y, entry, (way_back - entry) & 3))
    begin(car, Maneuver.TURN)
    car.lock, car.wants_turn = -1, False
    mark_taken(scene, row)


@rule
def join(scene: Scene, car: Car, leg: Leg) -> None:
    """Make a leg the start of the car's way."""
    car.tile_x, car.tile_y, car.entry, car.turns = leg.x, leg.y, leg.entry, leg.turns
    x, y = axle_of(car)
    car.along_m, car.offset_m = locate(leg, x, y)
    plan_at_random(scene, car, 1)


@rule
def join_nearest_lane(scene: Scene, car: Car) -> bool:
    """Join the lane on the car's tile that best fits its pose. False if it is off the road."""
    x, y = axle_of(car)
    tile_x, tile_y = tile_of(x), tile_of(y)
    arms = square_at(scene, tile_x, tile_y).arms
    best, least = leg_of(car), math.inf
    for movement in range(16):
        leg = Leg(tile_x, tile_y, movement >> 2, movement & 3)
        comes_in, goes_out = arms >> opposite(leg.entry) & 1, arms >> exit_of(leg) & 1
        if ARM_COUNT[arms] == 1:
            exists = goes_out and bend_of(leg) == 0
        else:
            exists = comes_in and goes_out and turn_of(leg) != BACK
        if exists:
            along_m, offset_m = locate(leg, x, y)
            misfit = abs(wrap(heading_at(leg, along_m) - car.heading))
            misfit += 0.15 * abs(offset_m - LANE_OFFSET_M)
            if offset_m < -1 and car.astray_s > STUCK_ASTRAY_S:
                misfit += math.pi  # so that it goes with the traffic that it is holding up
            if misfit < least:
                best, least = leg, misfit
    if arms:
        join(scene, car, best)
    return arms != 0


@rule
def change_gear(car: Car) -> None:
    car.gear, car.shunted_m = -car.gear, 0.0


@rule
def is_up_against_it(car: Car) -> bool:
    return car.gap_m < 0.2 and abs(car.speed) < 0.3


@rule
def go_on_turning(scene: Scene, row: int) -> None:
    car = scene.cars[row]
    to_turn = -heading_error(car)
    if to_turn < -QUARTER_TURN / 2:
        to_turn += 2 * math.pi
    if to_turn < ALIGNED:
        car.astray_s = 0.0
        join_nearest_lane(scene, car)
        begin(car, Maneuver.CRUISE)
    elif car.maneuver_s > GIVE_UP_S or min(car.stopped_s, car.maneuver_s) > 4:
        start_recovering(scene, car, False)
    elif is_up_against_it(car):
        change_gear(car)
    elif car.gear < 0:
        ends_at_m = car.offset_m + TIGHTEST_TURN_M * (1 - math.cos(to_turn))
        enough = to_turn < QUARTER_TURN and ends_at_m < LANE_OFFSET_M + 0.9
        if car.shunted_m > (0.5 if enough else LONGEST_REVERSE_M):
            change_gear(car)


@rule
def is_lost(car: Car) -> bool:
    """Whether steering alone will not bring a car back to its lane."""
    return abs(car.offset_m) > 6.5 or abs(heading_error(car)) > 1.35 or car.along_m < -4


@rule
def start_recovering(scene: Scene, car: Car, backing: bool) -> None:
    begin(car, Maneuver.RECOVER)
    join_nearest_lane(scene, car)
    car.gear = -1 if backing else 1


@rule
def way_home(scene: Scene, car: Car, on_road: bool) -> tuple[float, float]:
    """The point that a lost car makes for: its lane, the nearest road, or the one it left."""
    if on_road:
        return point_at(leg_of(car), max(car.along_m, 0.0) + 6, LANE_OFFSET_M)
    home_x, home_y, least = (car.tile_x + 0.5) * TILE_M, (car.tile_y + 0.5) * TILE_M, math.inf
    for y in range(car.square_y - 4, car.square_y + 5):
        for x in range(car.square_x - 4, car.square_x + 5):
            east, south = (x + 0.5) * TILE_M - car.x, (y + 0.5) * TILE_M - car.y
            if square_at(scene, x, y).arms and east * east + south * south < least:
                home_x, home_y, least = car.x + east, car.y + south, east * east + south * south
    return home_x, home_y


@rule
def go_on_recovering(scene: Scene, row: int) -> None:
    car = scene.cars[row]
    on_road = car.square_x == car.tile_x and car.square_y == car.tile_y
    on_road = on_road or join_nearest_lane(scene, car)
    home_x, home_y = way_home(scene, car, on_road)
    x, y = axle_of(car)
    error = wrap(math.atan2(home_y - y, home_x - x) - car.heading)
    pointed = car.gear > 0 and on_road and abs(error) < 2.5 * ALIGNED and not is_lost(car)
    in_lane = abs(car.offset_m - LANE_OFFSET_M) < 0.8 and car.maneuver_s > 2
    if pointed and (in_lane or sweep_ahead(scene, row, 3.0, True, MARGIN_M)[0] == CLEAR):
        begin(car, Maneuver.CRUISE)
        return
    backed_enough = car.gear < 0 and car.shunted_m > LONGEST_REVERSE_M
    if (is_up_against_it(car) and car.speed == 0) or backed_enough:
        choose_shunt(scene, row, error)
    elif car.gear > 0 and (car.shunted_m > 1 or car.maneuver_s < 0.3):
        lock = 0 if abs(error) < ALIGNED / 2 else (1 if error > 0 else -1)
        decided = lock != car.lock and (abs(error) < 2.6 or car.lock == 0)
        if decided and sweep_arc(scene, row, pose_of(car), 1, lock, 2.0)[0] == 2.0:
            car.lock = lock


@rule
def choose_shunt(scene: Scene, row: int, error: float) -> None:
    """Pick a gear and lock with room to move, by preference one that turns the car homeward.

    A little chance keeps it from repeating a pair of moves that lead nowhere.
    """
    car = scene.cars[row]
    best_gear, best_lock, best = -car.gear, 0, 0.0
    for option in range(6):
        gear, lock = 1 - 2 * (option & 1), option // 2 - 1
        free_m, _ = sweep_arc(scene, row, pose_of(car), gear, lock, SHUNT_LOOK_M)
        appeal = (2.5 if lock * error > 0 else 1.0) * (1.0 if gear == car.gear else 2.0)
        appeal *= (min(free_m, 1.5) - 0.2) * (0.3 + roll(car))
        if appeal > best:
            best_gear, best_lock, best = gear, lock, appeal
    car.gear, car.lock, car.shunted_m = best_gear, best_lock, 0.0

"""Each driver looks down its way and chooses a pedal. All of them see the same frozen scene."""

from __future__ import annotations

from typing import Final

from roadsim.jit import hot_rule, kernel, rule
from roadsim.mapfile.grid import LANE_OFFSET_M
from roadsim.network.junctions import is_junction
from roadsim.network.lanes import BACK, RIGHT, Leg, bend_of, length_m, next_leg, radius_m, turn_of
from roadsim.sim.claims import is_passing
from roadsim.sim.clock import DECISION_S
from roadsim.sim.following import arrive, bend_speed, cruise, follow, stopping_m
from roadsim.sim.lookout import (
    CLEAR,
    MARGIN_M,
    SHUNT_LOOK_M,
    may_touch,
    pose_of,
    sweep_ahead,
    sweep_arc,
)
from roadsim.sim.motion import HARDEST_BRAKING_MPS2
from roadsim.sim.overtaking import LANDING_M, PULL_IN_M, SKIRTING_MPS
from roadsim.sim.parking import is_at_curb
from roadsim.sim.records import NOBODY, Car, Maneuver, Reason, Scene, Square
from roadsim.sim.right_of_way import STANDOFF_M, TURNING_PLACE_M
from roadsim.sim.scene import (
    at_junction,
    axle_m,
    goes_same_way,
    id_of,
    is_dead_end,
    is_fixture,
    leg_of,
    nose_m,
    progress_m,
    square_at,
    tail_m,
    travels,
)
from roadsim.sim.showing import show
from roadsim.sim.steering import TIGHTEST_TURN_M, wanted_curvature
from roadsim.sim.survey import heading_error
from roadsim.sim.vehicles import Role

STOP_LINE_M: Final = 0.5  # before a junction's tile
SIGHT_S: Final = 1.5  # beyond the stopping distance
LEAST_SIGHT_M: Final = 12.0
ASKING_S: Final = 0.8  # before it would have to brake for a junction
BEND_LEAD_M: Final = 1.0  # the wheel turns this far before the bend
SIREN_CROSSING_MPS: Final = 11.0
SHUNTING_MPS: Final = 2.5
POLICE_SHUNTING_MPS: Final = 3.6
SEEKING_TURN_MPS: Final = 8.0
ROOM_TO_TURN_M: Final = 16.0
OFF_LINE_BEND_MPS: Final = 3.0
PARKING_MPS: Final = 5.0
EDGING_M: Final = 2.5
WALL_GAP_M: Final = 0.4
PULLED_OVER_M: Final = 2.8
FULL_STOP: Final = -HARDEST_BRAKING_MPS2


@kernel
def drive(scene: Scene, start: int, stop: int) -> None:
    """Decide for these rows. Each writes only its own pedal, aim and what it saw."""
    for row in range(start, stop):
        car = scene.cars[row]
        car.reason, car.waits_for, car.gate = Reason.NOTHING, 0, -1
        car.blocker, car.gap_m = NOBODY, CLEAR
        if car.maneuver >= Maneuver.PARKED:
            car.pedal_mps2 = FULL_STOP
        elif car.maneuver >= Maneuver.TURN:
            shunt(scene, row)
        else:
            car.pedal_mps2 = cruise(car, car.top_speed)
            look_down_way(scene, row, pace_maneuver(car))
            if car.wants_turn and car.speed == 0 and car.blocker != NOBODY:
                wait_for_room_to_turn(car, scene.cars[car.blocker])
        still = car.speed == 0 and car.spin == 0 and car.pedal_mps2 <= 0
        car.at_risk = not still and (car.astray or may_touch(scene, row, DECISION_S))
        show(scene, car)


@rule
def ease(car: Car, pedal_mps2: float, reason: int, other_id: int) -> None:
    """Take this pedal if it is the most cautious so far."""
    if pedal_mps2 < car.pedal_mps2:
        car.pedal_mps2, car.reason, car.waits_for = pedal_mps2, reason, other_id


@rule
def shunting_mps(car: Car) -> float:
    in_a_hurry = car.role == Role.POLICE and car.maneuver != Maneuver.RECOVER
    return POLICE_SHUNTING_MPS if in_a_hurry else SHUNTING_MPS


@rule
def shunt(scene: Scene, row: int) -> None:
    car = scene.cars[row]
    car.gap_m, car.blocker = sweep_arc(scene, row, pose_of(car), car.gear, car.lock, SHUNT_LOOK_M)
    car.pedal_mps2 = cruise(car, shunting_mps(car))
    ease(car, arrive(car, car.gap_m, 0.0), Reason.OBSTACLE, id_of(scene, car.blocker))
    if car.maneuver == Maneuver.TURN and may_stop_after_turn(scene, row):
        left_m = abs(heading_error(car)) * TIGHTEST_TURN_M - 1
        ease(car, arrive(car, left_m, 1.0), Reason.NOTHING, 0)
    if car.speed == 0 and abs(wanted_curvature(car) - car.curvature) > 0.1:
        car.pedal_mps2 = 0.0  # the wheel turns first


@rule
def may_stop_after_turn(scene: Scene, row: int) -> bool:
    """Whether it is still in the wrong lane, or the next tile is a junction or is taken."""
    car = scene.cars[row]
    leg = next_leg(leg_of(car))
    taken = square_at(scene, leg.x, leg.y).taker not in (NOBODY, row)
    return car.offset_m < 0 or taken or at_junction(scene, leg)


@hot_rule
def pace_maneuver(car: Car) -> float:
    """Set the pace that a maneuver needs, and return how far the car may still go in it."""
    if car.maneuver == Maneuver.CRUISE:
        car.aim_m = LANE_OFFSET_M
        if car.rash and car.role != Role.RECKLESS:  # it is in a junction by mishap
            ease(car, cruise(car, SHUNTING_MPS), Reason.NOTHING, 0)
        if car.wants_turn:
            ease(car, cruise(car, SEEKING_TURN_MPS), Reason.NOTHING, 0)
        return CLEAR
    left_m = car.end_at_m - progress_m(car)
    if car.maneuver == Maneuver.SKIRT:
        ease(car, cruise(car, SKIRTING_MPS), Reason.NOTHING, 0)
        return CLEAR
    if car.maneuver <= Maneuver.THREAD:
        if not is_passing(car):
            return CLEAR
        if car.aborted:
            ease(car, -car.braking_mps2, Reason.NOTHING, 0)
        left_m -= nose_m(car) + PULL_IN_M
    elif car.maneuver == Maneuver.ENTER_TURN:
        ease(car, arrive(car, left_m - 1, shunting_mps(car)), Reason.NOTHING, 0)
        return left_m
    elif car.maneuver == Maneuver.PARK:
        ease(car, arrive(car, car.switch_at_m - progress_m(car), PARKING_MPS), Reason.NOTHING, 0)
    ease(car, arrive(car, left_m, 0.0), Reason.NOTHING, 0)
    return left_m


@hot_rule
def look_down_way(scene: Scene, row: int, limit_m: float) -> None:
    """Mind each leg in sight: its traffic, its bend, and whether the car may enter it."""
    car = scene.cars[row]
    sight_m = min(stopping_m(car) + SIGHT_S * car.speed + LEAST_SIGHT_M, limit_m + 4)
    leg, ahead_m = leg_of(car), -float(car.along_m)  # from the rear axle to the leg's start
    seeking, hazard_m = not is_passing(car), 0.0
    cleared_ahead = car.planned + 0  # legs for which the cars ahead have the right of way
    for index in range(car.planned):
        square = square_at(scene, leg.x, leg.y)
        line_m = ahead_m - nose_m(car)
        if square.hazard:
            hazard_m = ahead_m + length_m(leg)
        if seeking and square.first != NOBODY:
            granted, seeking = follow_traffic(scene, row, leg, ahead_m)
            cleared_ahead = min(cleared_ahead, index + granted)
        if square.taker not in (NOBODY, row):
            respect_taker(scene, car, square, leg, line_m)
        hushed = square.hushed >> leg.entry & 1 and square.taker != row
        if hushed and not (is_junction(square.arms) or car.siren):
            wait_for_siren(scene, car, index, line_m)
        if is_gate(car, square, leg, index):
            wait_at_gate(car, leg, index, line_m, cleared_ahead > index)
            limit_m = min(limit_m, max(line_m, 0.0))
            break
        if bend_of(leg):
            pedal = arrive(car, ahead_m - BEND_LEAD_M, bend_speed(car, radius_m(leg)))
            ease(car, max(pedal, -1.5 * car.braking_mps2), Reason.NOTHING, 0)
        elif car.siren and is_junction(square.arms):
            ease(car, max(arrive(car, line_m, SIREN_CROSSING_MPS), -2.0), Reason.NOTHING, 0)
        ahead_m += length_m(leg)
        if ahead_m - nose_m(car) > sight_m or turn_of(leg) == BACK:
            break
        leg = next_leg(leg)
    if car.astray or hazard_m > 0:
        avoid_obstacles(
            scene, row, min(sight_m if car.astray else hazard_m, sight_m, limit_m + 0.3)
        )


@rule
def wait_for_siren(scene: Scene, car: Car, index: int, line_m: float) -> None:
    """Stop short of a tile where a police car means to turn or pull out, if there is time to."""
    if index <= car.granted or (index == 1 and is_dead_end(scene, leg_of(car))):
        return  # it would stop in a junction or a turning circle, which the police may need
    pedal = arrive(car, line_m - 1.0, 0.0)
    if line_m > 0 and pedal > -1.6 * car.braking_mps2:
        ease(car, pedal, Reason.SIREN, 0)


@rule
def wait_for_room_to_turn(car: Car, leader: Car) -> None:
    """Let the car ahead draw away, since to follow it would give up the room that it leaves."""
    if car.maneuver == Maneuver.CRUISE and leader.speed > 0 and car.gap_m < ROOM_TO_TURN_M:
        ease(car, FULL_STOP, Reason.TURNING_PLACE, 0)


@rule
def is_gate(car: Car, square: Square, leg: Leg, index: int) -> bool:
    """Whether the car needs leave to enter this leg, and does not have it."""
    if turn_of(leg) == BACK:
        return car.maneuver not in (Maneuver.ENTER_TURN, Maneuver.PARK)
    return is_junction(square.arms) and index >= car.granted


@hot_rule
def wait_at_gate(car: Car, leg: Leg, index: int, line_m: float, first_in_line: bool) -> None:
    turning = turn_of(leg) == BACK
    after_tight_bend = index > 0 and car.turns >> 2 * index - 2 & 3 == RIGHT
    distance_m = line_m - (TURNING_PLACE_M if turning and not after_tight_bend else STOP_LINE_M)
    reason = car.refusal if car.refusal != Reason.NOTHING else Reason.CROSS_TRAFFIC.value
    pedal = arrive(car, distance_m, 0.0)
    if turning and line_m > 0:
        pedal = max(pedal, min(-car.braking_mps2, arrive(car, line_m, 0.0)))
    ease(car, pedal, Reason.TURNING_PLACE.value if turning else reason, car.refused_for)
    near = distance_m < stopping_m(car) + ASKING_S * car.speed + 4
    if index == 0 or (near and first_in_line and not is_passing(car)):
        car.gate = index


@hot_rule
def follow_traffic(scene: Scene, row: int, leg: Leg, ahead_m: float) -> tuple[int, bool]:
    """Follow the cars ahead on one leg.

    Returns the fewest legs that any of them is granted, and whether to look further.
    """
    car = scene.cars[row]
    granted, further = 100, True
    other_row = square_at(scene, leg.x, leg.y).first
    while other_row != NOBODY:
        other = scene.cars[other_row]
        if other_row != row and travels(other, leg) and ahead_m + other.along_m > 0:
            gap_m = ahead_m + other.along_m - tail_m(other) - nose_m(car)
            abreast = gap_m < 0 and abs(other.offset_m - car.offset_m) > 1.2
            if not abreast:
                mind(scene, car, other_row, gap_m, Reason.LEADER)
                granted = min(granted, other.granted)
                further &= other.astray or other.turns & 3 != turn_of(leg)
            elif other.speed > 0.3 and not is_passing(other):  # the one behind drops back
                ease(car, -car.braking_mps2 / 2, Reason.LEADER, other.id)
        other_row = other.next
    return granted, further


@hot_rule
def mind(scene: Scene, car: Car, other_row: int, gap_m: float, reason: int) -> None:
    """Keep a safe distance from something in the way."""
    leader_mps, usable_m = 0.0, gap_m
    if other_row != NOBODY:
        other = scene.cars[other_row]
        leader_mps = other.forward_mps * (other.cos * car.cos + other.sin * car.sin)
        if reason == Reason.LEADER:
            leader_mps = other.forward_mps
        if is_fixture(other):
            reason = Reason.OBSTACLE.value
        wants_room = other.maneuver >= Maneuver.DELIVER or leader_mps < 0
        if wants_room and car.maneuver == Maneuver.CRUISE and not car.astray:
            usable_m = max(gap_m - STANDOFF_M, min(gap_m, 0.5 + car.speed))
    ease(car, follow(car, usable_m, leader_mps), reason, id_of(scene, other_row))
    if gap_m < car.gap_m:
        car.gap_m, car.blocker = gap_m, other_row


@rule
def avoid_obstacles(scene: Scene, row: int, limit_m: float) -> None:
    car = scene.cars[row]
    free_m, other = sweep_ahead(scene, row, limit_m, car.astray, MARGIN_M)
    careful = car.role != Role.RECKLESS and car.role <= Role.POLICE
    if careful and car.astray and car.maneuver <= Maneuver.SKIRT and bend_of(leg_of(car)):
        # Any faster, and it would swing wider than its sweep foresees.
        ease(car, cruise(car, OFF_LINE_BEND_MPS), Reason.NOTHING, 0)
    slow = car.speed < SHUNTING_MPS and car.maneuver == Maneuver.CRUISE
    if free_m < EDGING_M and slow and (other == NOBODY or not goes_first(scene.cars[other], car)):
        free_m, other = edge_past(scene, row, limit_m, free_m, other)
    if free_m != CLEAR:
        if other == NOBODY and car.maneuver == Maneuver.PARK and not is_at_curb(car):
            free_m += max(car.min_gap_m - WALL_GAP_M, 0.0)  # it needs the run more than the gap
        if other != NOBODY and other == car.blocker and not scene.cars[other].astray:
            mind(scene, car, other, free_m + 0.5, Reason.LEADER)
        else:
            mind(scene, car, other, free_m, Reason.OBSTACLE)
            if car.gate > 0 and (other == NOBODY or scene.cars[other].granted == 0):
                car.gate = -1


@rule
def goes_first(other: Car, car: Car) -> bool:
    """Whether another car is ahead in the same flow, so that it is for this one to wait."""
    ahead = (other.x - car.x) * other.cos + (other.y - car.y) * other.sin > 0
    return ahead and goes_same_way(other, car) and not is_fixture(other)


@rule
def edge_past(
    scene: Scene, row: int, limit_m: float, free_m: float, other: int
) -> tuple[float, int]:
    """Hemmed in, a car may hold its line or edge aside within its own half, if that helps."""
    car = scene.cars[row]
    best_aim_m = car.aim_m
    for edge_m in (0.0, 0.7, -0.7):
        car.aim_m = car.offset_m + edge_m
        if edge_m == 0 or 1.2 < car.aim_m < 4.0 or (edge_m > 0 and car.offset_m < 1):
            edged_m, edged = sweep_ahead(scene, row, limit_m, True, MARGIN_M)
            if edged_m > free_m + EDGING_M:
                free_m, other, best_aim_m = edged_m, edged, car.aim_m
    car.aim_m = best_aim_m
    ease(car, cruise(car, SHUNTING_MPS - 0.5), Reason.NOTHING, 0)
    return free_m, other


@rule
def respect_taker(scene: Scene, car: Car, square: Square, leg: Leg, line_m: float) -> None:
    """Keep out of the way of the car that has taken this leg's tile."""
    taker = scene.cars[square.taker]
    dx, dy = taker.x - car.x, taker.y - car.y
    if taker.maneuver >= Maneuver.ENTER_TURN:
        if line_m > 0 or dx * car.cos + dy * car.sin > 0:
            pedal = arrive(car, line_m - 1.0, 0.0)
            ease(car, max(pedal, -2 * car.braking_mps2), Reason.MANEUVER, taker.id)
    elif taker.maneuver == Maneuver.PARK:
        return
    elif square.taker_entry != leg.entry:
        if taker.maneuver == Maneuver.THREAD:
            if line_m < 0 and dx * car.cos + dy * car.sin > 0:
                pull_over(car, taker, cruise(car, 4.0))
        elif line_m > -0.5:
            ease(car, arrive(car, line_m - 1.0, 0.0), Reason.MANEUVER, taker.id)
    elif line_m < 0 and taker.maneuver != Maneuver.SKIRT and is_passing(taker):
        let_pass(car, taker)


@rule
def let_pass(car: Car, passer: Car) -> None:
    """Leave a passing car room to pull in: the end of its stretch is its own."""
    lead_m = (car.x - passer.x) * car.cos + (car.y - passer.y) * car.sin
    if lead_m < -(car.length + passer.length) / 2 - 1 or passer.aborted:
        return
    if passer.stopped_s > 1 and lead_m > passer.length / 2:
        return  # it is stuck behind, and needs the room
    nose_at_m = progress_m(passer) + axle_m(passer) + lead_m + car.length / 2
    to_landing_m = passer.end_at_m - LANDING_M - nose_at_m
    if to_landing_m < car.speed**2 / (3 * car.braking_mps2) - 1:
        return  # too late to stay out, so it drives on and out of the way
    ease(car, arrive(car, to_landing_m, 0.0), Reason.MANEUVER, passer.id)
    if passer.maneuver == Maneuver.THREAD and car.role != Role.GETAWAY:
        edging = car.offset_m < PULLED_OVER_M - 0.3
        pull_over(car, passer, cruise(car, 2.0) if edging else -car.braking_mps2)


@rule
def pull_over(car: Car, police: Car, pedal_mps2: float) -> None:
    if car.maneuver == Maneuver.CRUISE:
        car.aim_m = PULLED_OVER_M
        car.pedal_mps2 = min(car.pedal_mps2, pedal_mps2)
        car.reason, car.waits_for = Reason.SIREN, police.id

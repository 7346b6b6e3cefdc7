"""Getting past: round a fixture, past a slow car, and down the center line with a siren.

The passer takes the whole stretch that it needs. Oncoming cars wait outside it, and those being
passed keep out of its last meters, so there is always a place to pull in.
"""

from __future__ import annotations

from typing import Final

from roadsim.jit import rule
from roadsim.mapfile.grid import LANE_OFFSET_M, TILE_M
from roadsim.network.junctions import is_junction, movement_of
from roadsim.network.lanes import BACK, length_m, next_leg, step_x, step_y, turn_of
from roadsim.sim.bodies import body_of, extent_m
from roadsim.sim.claims import NEVER, approaching, begin, mark_taken
from roadsim.sim.following import stopping_m
from roadsim.sim.lookout import CLEAR, MARGIN_M, PLANNING_MARGIN_M, sweep_ahead
from roadsim.sim.records import NOBODY, Car, Maneuver, Reason, Scene
from roadsim.sim.right_of_way import try_to_cross
from roadsim.sim.scene import (
    is_fixture,
    is_open_straight,
    leg_of,
    nose_m,
    progress_m,
    square_at,
    travels,
)
from roadsim.sim.vehicles import Role

LANDING_M: Final = 16.0  # the end of a stretch, which is kept for the passer
PULL_IN_M: Final = 6.0  # its nose stops this far from the end, unless it has begun to pull in
SKIRTING_MPS: Final = 6.0
SKIRT_RETURN_M: Final = 12.0
WORTH_PASSING_MPS: Final = 4.0
CENTER_LINE_M: Final = 0.1
LONGEST_STRETCH: Final = 14  # legs
STALLED_S: Final = 8.0


@rule
def consider_passing(scene: Scene, row: int) -> None:
    car = scene.cars[row]
    other = scene.cars[car.blocker]
    if other.id == car.quarry or car.gap_m > stopping_m(car) + car.speed + 8:
        return
    if is_fixture(other):
        if other.speed == 0 and car.speed < SKIRTING_MPS + 2:
            try_to_skirt(scene, row, other)
    elif other.maneuver == Maneuver.CRUISE and abs(car.offset_m - LANE_OFFSET_M) < 1:
        if car.siren:
            try_to_thread(scene, row, other)
        elif other.top_speed < car.top_speed - WORTH_PASSING_MPS and scene.tally[0].overtaking:
            try_to_overtake(scene, row, other)


@rule
def open_road_m(scene: Scene, row: int) -> float:
    """From the rear axle to the end of the straight that nobody else has taken."""
    car = scene.cars[row]
    leg, open_m = leg_of(car), -float(car.along_m)
    for index in range(LONGEST_STRETCH):
        taken = square_at(scene, leg.x, leg.y).taker not in (NOBODY, row)
        if taken or index == car.berth or not is_open_straight(scene, leg):
            break
        open_m += TILE_M
        leg = next_leg(leg)
    return open_m


@rule
def stretch_is_free(scene: Scene, row: int, stretch_m: float, spare_s: float) -> bool:
    """Whether no traffic comes the other way on this stretch, or will reach it too soon."""
    car = scene.cars[row]
    leg, ahead_m = leg_of(car), -float(car.along_m)
    junction = False
    while ahead_m < stretch_m - 0.01:
        square = square_at(scene, leg.x, leg.y)
        junction = is_junction(square.arms)
        if square.taker not in (NOBODY, row) or turn_of(leg) == BACK:
            return False
        # Even a movement that does not meet its own may lead into the lane that it borrows.
        alone = square.held == 1 << movement_of(leg) and square.holder == row
        if junction and square.held and not alone:
            return False
        other_row = square.first
        while other_row != NOBODY:
            other = scene.cars[other_row]
            behind = (other.x - car.x) * car.cos + (other.y - car.y) * car.sin < -car.length
            if not (travels(other, leg) or is_fixture(other) or behind):
                return False
            other_row = other.next
        ahead_m += length_m(leg)
        leg = next_leg(leg)
    if car.role == Role.RECKLESS:
        return True  # it hopes for the best
    return approaching(scene, leg, spare_s, 0.0 if car.siren else 6.0) == NOBODY


@rule
def try_to_skirt(scene: Scene, row: int, fixture: Car) -> None:
    """Find the least swerve that clears the fixture, and any more right behind it."""
    car = scene.cars[row]
    former, former_end_m, former_aim_m = car.maneuver, car.end_at_m, car.aim_m
    former_s = car.maneuver_s
    level_m = car.gap_m + nose_m(car) + 2 * extent_m(body_of(fixture), car.cos, car.sin) - 1
    for attempt in range(9):
        out_m = level_m + attempt // 3 * 7.0
        stretch_m = out_m + SKIRT_RETURN_M + nose_m(car)
        if attempt % 3 == 0 and not stretch_is_free(scene, row, stretch_m, 1.0):
            break
        begin(car, Maneuver.SKIRT)
        car.aim_m = (-0.6, -LANE_OFFSET_M, -3.6)[attempt % 3]
        car.switch_at_m, car.end_at_m = progress_m(car) + out_m, progress_m(car) + stretch_m
        if sweep_ahead(scene, row, out_m + SKIRT_RETURN_M + 1, True, PLANNING_MARGIN_M)[0] == CLEAR:
            if win_junction(scene, row, stretch_m):
                mark_taken(scene, row)
                return
            break
    begin(car, former)
    car.end_at_m, car.aim_m, car.maneuver_s = former_end_m, former_aim_m, former_s


@rule
def win_junction(scene: Scene, row: int, stretch_m: float) -> bool:
    """Get the right of way through a junction that lies on the stretch."""
    car = scene.cars[row]
    leg, ahead_m = leg_of(car), -float(car.along_m)
    for index in range(car.planned):
        if ahead_m >= stretch_m:
            break
        ungranted = index >= car.granted and is_junction(square_at(scene, leg.x, leg.y).arms)
        if ungranted and try_to_cross(scene, row, index) != Reason.NOTHING:
            return False
        ahead_m += length_m(leg)
        leg = next_leg(leg)
    return True


@rule
def try_to_overtake(scene: Scene, row: int, slow: Car) -> None:
    car = scene.cars[row]
    if slow.speed < 0.7 * slow.top_speed or car.gap_m > 6 + 2 * car.speed:
        return
    lead_mps = car.top_speed - slow.top_speed
    to_gain_m = car.gap_m + slow.length + car.length + 3
    speeding_up_s = (car.top_speed - car.speed) / car.acceleration_mps2
    passing_s = (to_gain_m + speeding_up_s * (car.top_speed - car.speed) / 2) / lead_mps
    stretch_m = nose_m(car) + to_gain_m + slow.top_speed * passing_s + LANDING_M + 2 * lead_mps
    if stretch_m > open_road_m(scene, row) or not stretch_is_free(scene, row, stretch_m, passing_s):
        return
    # A second car close ahead of the slow one would leave no gap to pull in to.
    beyond_m = car.gap_m + car.length / 2 + slow.length + 0.5
    if lane_is_clear(scene, row, beyond_m, beyond_m + 20):
        begin(car, Maneuver.OVERTAKE)
        car.aim_m, car.end_at_m = -LANE_OFFSET_M, progress_m(car) + stretch_m
        mark_taken(scene, row)


@rule
def try_to_thread(scene: Scene, row: int, leader: Car) -> None:
    car = scene.cars[row]
    stretch_m = open_road_m(scene, row)
    leader_stops_m = nose_m(car) + car.gap_m + leader.length + stopping_m(leader)
    room_to_stop = stopping_m(car) + nose_m(car) + PULL_IN_M < stretch_m
    if leader_stops_m < stretch_m - LANDING_M and room_to_stop and not car.wants_turn:
        begin(car, Maneuver.THREAD)
        car.aim_m, car.end_at_m = CENTER_LINE_M, progress_m(car) + stretch_m
        _, other = sweep_ahead(scene, row, 8.0 + stopping_m(car), True, 1.5 * MARGIN_M)
        if other == NOBODY or (other == car.blocker and leader.speed > 2):
            mark_taken(scene, row)
        else:
            begin(car, Maneuver.CRUISE)


@rule
def lane_is_clear(scene: Scene, row: int, from_m: float, to_m: float) -> bool:
    """Whether the car's own lane is empty between two distances from its center, on a straight."""
    car = scene.cars[row]
    dx, dy = step_x(car.entry), step_y(car.entry)
    for index in range(int(from_m / TILE_M) - 2, int(to_m / TILE_M) + 3):
        other_row = square_at(scene, car.tile_x + index * dx, car.tile_y + index * dy).first
        while other_row != NOBODY:
            other = scene.cars[other_row]
            east, south = other.x - car.x, other.y - car.y
            offset_m = car.offset_m + south * dx - east * dy
            lead_m, half_m = east * dx + south * dy, other.length / 2
            level = from_m - half_m < lead_m < to_m + half_m
            if other_row != row and level and 0.3 < offset_m < 4.2:
                return False
            other_row = other.next
    return True


@rule
def go_on_passing(scene: Scene, row: int) -> None:
    car = scene.cars[row]
    left_m = car.end_at_m - progress_m(car) - nose_m(car)
    if progress_m(car) >= car.switch_at_m:
        if abs(car.offset_m - LANE_OFFSET_M) < 0.4 or left_m < 0:
            begin(car, Maneuver.CRUISE)
    elif car.maneuver != Maneuver.SKIRT:
        judge_pulling_in(scene, row, left_m)
    if min(car.stopped_s, car.maneuver_s) > STALLED_S:
        begin(car, Maneuver.CRUISE)


@rule
def judge_pulling_in(scene: Scene, row: int, left_m: float) -> None:
    car = scene.cars[row]
    half_m = car.length / 2
    ending = left_m - PULL_IN_M < stopping_m(car) + 1
    if car.maneuver == Maneuver.THREAD:
        car.end_at_m = max(car.end_at_m, progress_m(car) + open_road_m(scene, row))
        mark_taken(scene, row)
        if car.blocker != NOBODY and is_fixture(scene.cars[car.blocker]):
            consider_passing(scene, row)
        if car.maneuver != Maneuver.THREAD or car.switch_at_m != NEVER:
            return
        done = ending or not car.siren or car.wants_turn
        ahead_m = 3 + stopping_m(car) if done else 12 + stopping_m(car) + car.speed
        if lane_is_clear(scene, row, -half_m - 0.5, half_m + min(ahead_m, left_m)):
            car.switch_at_m = progress_m(car)
        return
    clear = lane_is_clear(scene, row, -half_m - 2, half_m + 2)
    car.drew_level |= not clear
    # Something has come into the stretch, or the slow car is not so slow: fall back.
    threatened = car.reason == Reason.OBSTACLE and car.offset_m < 0 and car.pedal_mps2 < -1
    if (threatened or ending) and lane_is_clear(scene, row, -half_m - 2, -half_m):
        car.aborted |= not lane_is_clear(scene, row, half_m, half_m + 20)
    wants_in = clear and (car.drew_level or car.aborted or ending)
    if wants_in and lane_is_clear(scene, row, half_m, half_m + stopping_m(car) / 2):
        car.switch_at_m = progress_m(car)

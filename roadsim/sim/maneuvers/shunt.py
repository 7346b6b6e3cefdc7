"""Shunting to and fro: to turn round, to regain a lane, to reach a curb, to block or to back off.

The driver asks others to keep out of an area. Once it sees a way, all in the area stand still.
"""

from __future__ import annotations

import math
from typing import Final

from roadsim.city.grid import TILE_M
from roadsim.compiled.jit import hot_rule, rule
from roadsim.compiled.records import NOBODY
from roadsim.network.ground import is_on_road
from roadsim.network.network import cell_of
from roadsim.sim.clock import DECISION_S
from roadsim.sim.driving.following import arrive, free_road
from roadsim.sim.driving.lookout import MARGIN_M, Sees, along_arc, clearance, ghost_of
from roadsim.sim.maneuvers.park import is_at_curb
from roadsim.sim.maneuvers.shunt_search import AREA_M, STRIDE_M, area_of, search, take_first_gear
from roadsim.sim.physics.boxes import box_of, separation_m
from roadsim.sim.physics.steering import (
    SHUNT_STEP_M,
    STEEPEST_SIDESTEP,
    full_lock,
    shunting_curvature,
)
from roadsim.sim.state.car import begin, is_off_line, progress_m, queue_length_m, roll, wait_for
from roadsim.sim.state.kinds import Maneuver, Notice, Purpose, Reason
from roadsim.sim.state.marks import mark_area, mark_lane
from roadsim.sim.state.patience import GIVING_UP_S
from roadsim.sim.state.settling import settle
from roadsim.sim.state.traffic import FAR, Place, Traffic

BOXED_IN_M: Final = 4.0
SHUNTING_MPS: Final = 2.5
SIREN_SHUNTING_MPS: Final = 3.8
STEERING_MPS: Final = 2.8  # while the wheel turns from straight to full lock
MARGIN_S: Final = 0.04  # at its speed, which it adds to its margin
LOST_OFFSET_M: Final = 5.2
LOST_SKEW: Final = 0.85
RETRY_S: Final = 1.0  # between searches for a way, which are costly
CALMING_S: Final = 2.0  # until it may plan among cars that still move, which are slow by then
NO_TURN_M: Final = 25.0  # after it has turned, or has failed to
STANDING_BACK_S: Final = 6.0  # for which it opens a circle: a few cars get by
# Each gear is planned anew, and may undo the last. A car that moves is in no circle of waits.
ENDLESS_S: Final = 3 * GIVING_UP_S
BACK_OFF_STEPS: Final = 5


@hot_rule
def waits_for_area(traffic: Traffic, car: int) -> bool:
    return traffic.maneuvers[car].kind == Maneuver.CLEAR_AREA


@rule
def is_lost(place: Place) -> bool:
    """Whether steering alone would not bring a car back to its line."""
    return abs(place.offset_m) > LOST_OFFSET_M or abs(place.skew) > LOST_SKEW


@rule
def start(traffic: Traffic, car: int, purpose: int) -> None:
    shunt = traffic.shunts[car]
    shunt.purpose, shunt.from_heading = purpose, traffic.bodies[car].heading
    ask_for_area(traffic, car)


@rule
def regain_line(traffic: Traffic, car: int) -> None:
    """One that would have to swerve for its lane brakes instead, with its wheel held."""
    place = traffic.places[car]
    begin(traffic, car, Maneuver.MERGE.value if is_off_line(place) else Maneuver.CRUISE.value)
    if is_lost(place) or abs(place.skew) > STEEPEST_SIDESTEP:
        start(traffic, car, Purpose.REGAIN_LANE)


@rule
def ask_for_area(traffic: Traffic, car: int) -> None:
    body, shunt = traffic.bodies[car], traffic.shunts[car]
    begin(traffic, car, Maneuver.CLEAR_AREA)
    shunt.area_x, shunt.area_y = body.x + 2 * body.cos, body.y + 2 * body.sin


@rule
def reserve(traffic: Traffic, car: int) -> None:
    maneuver, shunt = traffic.maneuvers[car], traffic.shunts[car]
    lane = mark_lane(traffic, traffic.routes[car].lanes[0])
    lane.load_m += queue_length_m(traffic, car)
    if shunt.purpose == Purpose.TURN_ROUND and not traffic.intents[car].siren:
        lane.blocker = car  # it has found the street blocked
    if maneuver.pause_s <= 0:
        notice = Notice.STAND_STILL if maneuver.kind == Maneuver.SHUNT else Notice.KEEP_OUT
        mark_area(traffic, car, notice, area_of(shunt))
        if maneuver.kind == Maneuver.CLEAR_AREA and traffic.intents[car].siren:
            mark_area(traffic, car, Notice.MOVE_UP, area_of(shunt))


@rule
def wait_for_area(traffic: Traffic, car: int) -> None:
    body, maneuver = traffic.bodies[car], traffic.maneuvers[car]
    maneuver.retry_s -= DECISION_S
    if body.speed != 0 or body.spin != 0:
        ask_for_area(traffic, car)
        return
    if maneuver.pause_s > 0:
        maneuver.pause_s -= DECISION_S
        return
    nearest, is_busy = look_round(traffic, car)
    is_calm = not maneuver.contested or maneuver.elapsed_s > CALMING_S
    if is_calm and not is_busy and maneuver.retry_s <= 0:
        if plan(traffic, car):
            begin(traffic, car, Maneuver.SHUNT)
            traffic.shunts[car].is_held = maneuver.contested
            return
        maneuver.retry_s = RETRY_S
    if not maneuver.contested:
        wait_for(traffic, car, Reason.OBSTACLE, nearest)
    has_hope = maneuver.contested or traffic.intents[car].siren  # that they are driving out
    worth_s = GIVING_UP_S * (2 if has_hope else 1)
    if traffic.shunts[car].purpose != Purpose.REGAIN_LANE and maneuver.elapsed_s > worth_s:
        stand_back(traffic, car)


@rule
def look_round(traffic: Traffic, car: int) -> tuple[int, bool]:
    """The nearest car about the area, and whether another shunts in it.

    Any of those that box it in could make room, so once it has given way in vain it tries others.
    """
    (left, top, right, bottom), box = area_of(traffic.shunts[car]), box_of(traffic.bodies[car])
    blur_m = BOXED_IN_M * (traffic.waits[car].concessions > 1)
    nearest, nearest_m = NOBODY, FAR
    for y in range(top - 2, bottom + 3):
        for x in range(left - 2, right + 3):
            other = int(traffic.first_in_cell[cell_of(traffic.network, x, y)])
            while other != NOBODY:
                gap_m = separation_m(box, box_of(traffic.bodies[other]))
                its = area_of(traffic.shunts[other])
                shares = its[0] <= right and left <= its[2] and its[1] <= bottom and top <= its[3]
                if other != car and shares and traffic.maneuvers[other].kind == Maneuver.SHUNT:
                    return other, True
                if other != car and gap_m < AREA_M:
                    gap_m += blur_m * roll(traffic.drivers[car]) if blur_m else 0.0
                    if gap_m < nearest_m:
                        nearest, nearest_m = other, gap_m
                other = traffic.places[other].next_in_cell
    return nearest, False


@rule
def plan(traffic: Traffic, car: int) -> bool:
    if traffic.shunts[car].purpose == Purpose.BACK_OFF:
        return plan_backing_off(traffic, car)
    if traffic.shunts[car].purpose == Purpose.REGAIN_LANE:
        settle(traffic, car)
    body = traffic.bodies[car]
    on_road = is_on_road(traffic.network, body.x, body.y)
    last, reaches_goal = search(traffic, car, on_road)
    if last == NOBODY and on_road and traffic.shunts[car].purpose == Purpose.REGAIN_LANE:
        last, reaches_goal = search(traffic, car, False)
    if last != NOBODY:
        take_first_gear(traffic, car, last, reaches_goal)
    return last != NOBODY


@rule
def plan_backing_off(traffic: Traffic, car: int) -> bool:
    """Straight back, as far as there is room."""
    shunt = traffic.shunts[car]
    shunt.locks[:BACK_OFF_STEPS] = 0
    shunt.steps, shunt.driven_m, shunt.is_final = BACK_OFF_STEPS, 0.0, True
    traffic.pedals[car].gear = -1
    shunt.steps = int(free_run_m(traffic, car) / SHUNT_STEP_M + 0.01)
    return shunt.steps > 0


@rule
def stand_back(traffic: Traffic, car: int) -> None:
    """Stop asking for the area: for good if it only wished for it, or else for a while."""
    intent, purpose = traffic.intents[car], traffic.shunts[car].purpose
    if purpose == Purpose.REGAIN_LANE:
        ask_for_area(traffic, car)
        traffic.maneuvers[car].pause_s = STANDING_BACK_S
        return
    if purpose == Purpose.REACH_CURB:
        intent.has_goal &= intent.park_from_m == 0  # it comes back once, from the other side
    if purpose in (Purpose.REACH_CURB, Purpose.BLOCK):
        intent.park_from_m = max(progress_m(traffic.places[car]) + TILE_M, 1.0)
    rejoin(traffic, car)
    if is_at_curb(traffic.network, box_of(traffic.bodies[car])):
        begin(traffic, car, Maneuver.PARKED)


@rule
def rejoin(traffic: Traffic, car: int) -> None:
    intent = traffic.intents[car]
    settle(traffic, car)
    begin(traffic, car, Maneuver.MERGE)
    intent.turns_round = intent.moves_on = False
    if traffic.shunts[car].purpose == Purpose.TURN_ROUND:
        intent.turn_from_m = progress_m(traffic.places[car]) + NO_TURN_M


@rule
def pace(traffic: Traffic, car: int) -> float:
    body, pedals, driver = traffic.bodies[car], traffic.pedals[car], traffic.drivers[car]
    speed = abs(body.forward_mps)
    usual_mps = SIREN_SHUNTING_MPS if traffic.intents[car].siren else SHUNTING_MPS
    wanted_mps = min(usual_mps, math.sqrt(driver.cornering_mps2 / full_lock(body)))
    run_m = 0.0 if traffic.shunts[car].is_held else free_run_m(traffic, car)
    pedal = arrive(driver, speed, run_m, 0.0)
    pedal = min(pedal, slow_for_steering(traffic, car))
    pedals.pedal_mps2 = min(pedal, free_road(driver, speed, wanted_mps))
    wheel = shunting_curvature(traffic, car, traffic.shunts[car].driven_m)
    if speed == 0 and pedal > 0 and abs(wheel - body.curvature) > 0.05:
        pedals.pedal_mps2 = 0.0  # the wheel turns first
    return FAR


@rule
def slow_for_steering(traffic: Traffic, car: int) -> float:
    """The wheel takes time to turn, and the faster the car goes meanwhile, the more it strays."""
    shunt, speed, pedal = traffic.shunts[car], abs(traffic.bodies[car].forward_mps), FAR
    for step in range(1, shunt.steps):
        change = abs(int(shunt.locks[step]) - int(shunt.locks[step - 1]))
        left_m = step * SHUNT_STEP_M - shunt.driven_m
        if change > 0 and left_m > -0.3:
            pedal = min(pedal, arrive(traffic.drivers[car], speed, left_m, STEERING_MPS / change))
    return pedal


@rule
def free_run_m(traffic: Traffic, car: int) -> float:
    """How much further it can drive of the steps that it planned."""
    shunt, gear, pose = traffic.shunts[car], traffic.pedals[car].gear, ghost_of(traffic, car).pose
    left_m, run_m = shunt.steps * SHUNT_STEP_M - shunt.driven_m, 0.0
    widest_m = clearance(traffic, car, pose, Sees.EVERYTHING)[0]
    while run_m + STRIDE_M / 2 < left_m:
        wheel = shunting_curvature(traffic, car, shunt.driven_m + run_m + STRIDE_M / 2)
        pose = along_arc(pose, wheel, gear * STRIDE_M)
        gap_m = clearance(traffic, car, pose, Sees.EVERYTHING)[0]
        if gap_m < min(MARGIN_M + MARGIN_S * abs(traffic.bodies[car].speed), widest_m - 0.01):
            return run_m
        run_m, widest_m = run_m + STRIDE_M, max(widest_m, gap_m)
    return left_m


@rule
def advance(traffic: Traffic, car: int) -> None:
    shunt = traffic.shunts[car]
    shunt.is_held &= traffic.maneuvers[car].contested
    if shunt.is_held or traffic.bodies[car].speed != 0 or free_run_m(traffic, car) > 0.15:
        return
    if shunt.is_final and shunt.driven_m > shunt.steps * SHUNT_STEP_M - 0.3:
        rejoin(traffic, car)
        if shunt.purpose == Purpose.REACH_CURB:
            begin(traffic, car, Maneuver.PARKED)
        elif shunt.purpose == Purpose.BLOCK:
            begin(traffic, car, Maneuver.BLOCK)
    elif traffic.maneuvers[car].elapsed_s > ENDLESS_S:
        stand_back(traffic, car)
    elif not plan(traffic, car):
        ask_for_area(traffic, car)

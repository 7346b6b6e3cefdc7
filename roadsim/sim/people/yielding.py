"""What a driver does about people.

One who keeps to a lane need only mind its crosswalks. Any other, and any in whose lane somebody
has strayed, sends the ghost of its car ahead, and stops short of whoever that would touch.
"""

from __future__ import annotations

from typing import Final

from roadsim.city.grid import Turn
from roadsim.compiled.jit import hot_rule, rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.footways.tables import CrosswalkKind
from roadsim.sim.clock import DECISION_S
from roadsim.sim.driving.following import arrive, stopping_m
from roadsim.sim.driving.lookout import STRIDE_M, aim_ahead, along_arc, ghost_of, stride
from roadsim.sim.driving.notices import FIRM_BRAKING
from roadsim.sim.junctions.crosswalks import (
    DRIVERS_WAIT_S,
    LINE_M,
    ask_for_turn,
    has_right_of_way,
    is_asked,
    is_crossed,
    light_for_drivers,
)
from roadsim.sim.people.dodging import HEMMED_S, alarm_m
from roadsim.sim.people.sight import STALE_M, can_meet, first_person, is_crowded
from roadsim.sim.physics.boxes import (
    Rectangle,
    box_from_axle,
    box_of,
    is_within,
    separation_m,
    tiles_near,
)
from roadsim.sim.physics.steering import shunting_curvature
from roadsim.sim.state.car import MOST_SKEW, ease, nose_along_m, tail_along_m, traits_of
from roadsim.sim.state.kinds import Reason
from roadsim.sim.state.route import connector_of, leg_length_m
from roadsim.sim.state.traffic import FAR, LEGS, AxlePose, Traffic
from roadsim.sim.vehicles import LONGEST_M, Light

GAP_S: Final = 7.5  # in the traffic, that people need to cross a street where nobody stops
OVER_M: Final = 0.4  # a crosswalk's line, which is still short of anybody
PASSED_M: Final = 1.0  # beyond its middle
QUEUING_MPS: Final = 3.0
QUEUING_S: Final = 2.0  # for which a slow car ahead is trusted to roll on
OUT_OF_LANE_M: Final = 1.7  # from a lane's line to a vehicle's side
BERTH_M: Final = 0.45  # that a driver gives a person,
FORESIGHT_S: Final = 1.5  # and where that person will be within this time
SHORT_M: Final = 0.3


@hot_rule
def mind_people(traffic: Traffic, car: int, horizon_m: float) -> None:
    wait, traits = traffic.waits[car], traits_of(traffic, car)
    watches_out = may_leave_lane(traffic, car)
    if traits.in_flow and traffic.places[car].outer_m < FAR / 2:
        watches_out |= look_along_lanes(traffic, car, horizon_m)
    is_yielding = wait.reason == Reason.PEDESTRIAN and traffic.bodies[car].speed < 1
    wait.yielded_s = waited_s(wait.yielded_s, is_yielding, DRIVERS_WAIT_S + 3)
    is_near = watches_out and is_crowded(
        traffic, box_of(traffic.bodies[car]), alarm_m(traffic, car)
    )
    traffic.agenda[car].is_near_people = is_near
    is_hemmed = is_near and stop_short_of_people(traffic, car)
    wait.hemmed_s = waited_s(wait.hemmed_s, is_hemmed, 2 * HEMMED_S)


@hot_rule
def waited_s(so_far_s: float, waits: bool, most_s: float) -> float:
    """It fades as it grew, so that a wait that comes in fits still counts."""
    return min(so_far_s + DECISION_S, most_s) if waits else max(so_far_s - DECISION_S, 0.0)


@hot_rule
def may_leave_lane(traffic: Traffic, car: int) -> bool:
    body, place, traits = traffic.bodies[car], traffic.places[car], traits_of(traffic, car)
    if not traits.in_flow or traits.committed or body.in_driveway or body.length > LONGEST_M + 0.1:
        return True
    is_wide = place.outer_m > OUT_OF_LANE_M or (
        place.inner_m < -OUT_OF_LANE_M and not traits.passing
    )
    slides = body.slip_mps != 0 or body.spin != 0 or abs(place.skew) > MOST_SKEW
    return is_wide or slides or traffic.routes[car].trespasses


@hot_rule
def look_along_lanes(traffic: Traffic, car: int, horizon_m: float) -> bool:
    """Mind the crosswalks ahead. Returns whether the driver has to watch out for people as well."""
    network, crowd, route = traffic.network, traffic.crowd, traffic.routes[car]
    now, speed = crowd.register[0].round, max(traffic.bodies[car].forward_mps, 0.0)
    near_m = nose_along_m(traffic, car) + stopping_m(traffic.drivers[car], speed) + 3 * LINE_M
    sight_m, leg_m = max(near_m, nose_along_m(traffic, car) + GAP_S * speed), 0.0
    watches_out = False
    tail_m = tail_along_m(traffic, car)
    for leg in range(LEGS):
        lane = int(route.lanes[leg])
        watch = crowd.watches[lane]
        if leg_m < near_m:
            turns_back = (
                leg < route.reserved and connector_of(network, route, leg).turn == Turn.BACK
            )
            is_ahead = leg_m + watch.from_m < near_m and leg_m + watch.to_m > tail_m
            watches_out |= turns_back or (watch.strayed == now and is_ahead)
        if watch.crossed >= now:
            watches_out |= mind_crosswalks(
                traffic, car, lane, leg_m, min(sight_m, horizon_m + LINE_M)
            )
        leg_m += leg_length_m(network, route, leg)
        if leg_m > sight_m:
            break
    return watches_out


@rule
def mind_crosswalks(traffic: Traffic, car: int, lane: int, leg_m: float, sight_m: float) -> bool:
    """Those of one lane. Returns whether the car is on one, with somebody else."""
    ways, from_m = traffic.crowd.ways, tail_along_m(traffic, car) - PASSED_M - leg_m
    first, last, is_among = int(ways.first_cut[lane]), int(ways.first_cut[lane + 1]), False
    high = last
    while first < high:
        middle = (first + high) >> 1
        first, high = (middle + 1, high) if ways.cuts[middle].at_m < from_m else (first, middle)
    for row in range(first, last):
        cut = ways.cuts[row]
        if leg_m + cut.at_m > sight_m + LINE_M:
            break
        left_m = leg_m + cut.at_m - LINE_M - nose_along_m(traffic, car)
        yield_at_crosswalk(traffic, car, wide(cut.crosswalk), left_m)
        is_among |= left_m < -OVER_M and is_crossed(traffic, cut.crosswalk)
    return is_among


@rule
def yield_at_crosswalk(traffic: Traffic, car: int, row: int, left_m: float) -> None:
    """Stop at its line for those whose turn it is, or tell them that the car will not."""
    crowd, driver, speed = traffic.crowd, traffic.drivers[car], traffic.bodies[car].forward_mps
    kind = crowd.ways.crosswalks[row].kind
    in_time = speed * abs(speed) <= 2 * FIRM_BRAKING * driver.braking_mps2 * (left_m + OVER_M)
    is_theirs = has_right_of_way(traffic, row, kind == CrosswalkKind.ZEBRA)
    is_theirs |= kind == CrosswalkKind.LIGHTS and light_for_drivers(traffic, row) != Light.GREEN
    stops = is_theirs and in_time and not traffic.intents[car].siren
    if stops or (is_crossed(traffic, row) and left_m > -OVER_M):
        ease(traffic, car, arrive(driver, speed, left_m, 0.0), Reason.PEDESTRIAN, NOBODY)
        ask_for_turn(traffic, car, row)
    elif in_time and kind != CrosswalkKind.GAP:
        keep_crossing_free(traffic, car, left_m)
    if is_asked(traffic, row) and not (stops or (in_time and left_m + OVER_M > GAP_S * speed)):
        crowd.uses[row].contested = crowd.register[0].round  # every thread writes the same


@rule
def keep_crossing_free(traffic: Traffic, car: int, left_m: float) -> None:
    """Wait short of it, until the queue has left room beyond."""
    wait, driver, body = traffic.waits[car], traffic.drivers[car], traffic.bodies[car]
    if wait.leader == NOBODY or not traits_of(traffic, wait.leader).cruising:
        return
    its_mps = traffic.bodies[wait.leader].speed
    run_m = wait.gap_m + QUEUING_S * its_mps - driver.min_gap_m
    if its_mps < QUEUING_MPS and left_m < run_m < left_m + LINE_M + PASSED_M + body.length:
        ease(traffic, car, arrive(driver, body.speed, left_m, 0.0), Reason.LEADER, wait.leader)


@rule
def stop_short_of_people(traffic: Traffic, car: int) -> bool:
    """Returns whether somebody holds the car up."""
    body, pedals, driver = traffic.bodies[car], traffic.pedals[car], traffic.drivers[car]
    speed = abs(body.forward_mps)
    if speed == 0 and pedals.pedal_mps2 <= 0:
        return False
    free_m = free_run_m(traffic, car, stopping_m(driver, speed + 0.5) + 2 * SHORT_M + STRIDE_M)
    pedal = FAR if free_m == FAR else arrive(driver, speed, free_m - SHORT_M, 0.0)
    ease(traffic, car, pedal, Reason.PEDESTRIAN, NOBODY)
    return pedal < 0 and speed < 1


@rule
def free_run_m(traffic: Traffic, car: int, most_m: float) -> float:
    """How far the car can go as it means to, or FAR."""
    body, pedals, traits = traffic.bodies[car], traffic.pedals[car], traits_of(traffic, car)
    ghost, aim = ghost_of(traffic, car), aim_ahead(traffic, car)
    pose, run_m = ghost.pose, 0.0
    while run_m < most_m and (traits.in_flow or traits.reverses):
        free_m = run_m
        if traits.in_flow:
            route, speed = traffic.routes[car], body.forward_mps
            ghost = stride(traffic.network, body, route, ghost, aim, speed, pedals.swerve_mps2)
            pose, run_m = ghost.pose, ghost.driven_m
        else:
            wheel = shunting_curvature(traffic, car, traffic.shunts[car].driven_m + run_m)
            pose, run_m = along_arc(pose, wheel, pedals.gear * STRIDE_M), run_m + STRIDE_M
        if would_touch(traffic, car, pose):
            return free_m
    return FAR


@rule
def would_touch(traffic: Traffic, car: int, pose: AxlePose) -> bool:
    crowd, body = traffic.crowd, traffic.bodies[car]
    box = box_from_axle(body, pose[0], pose[1], pose[2], pose[3])
    foresight_s = FORESIGHT_S * (traffic.waits[car].hemmed_s < HEMMED_S)
    left, top, right, bottom = tiles_near(box, BERTH_M + 2 * foresight_s + STALE_M)
    for y in range(top, bottom + 1):
        for x in range(left, right + 1):
            person = first_person(traffic, x, y)
            while person != NOBODY:
                is_nearer = comes_nearer(box_of(body), box, path_of(traffic, person, 0.0))
                is_nearer |= comes_nearer(box_of(body), box, path_of(traffic, person, foresight_s))
                if is_nearer and can_meet(traffic, person, car):
                    return True
                person = wide(crowd.walkers[person].next_in_cell)
    return False


@rule
def comes_nearer(now: Rectangle, then: Rectangle, path: Rectangle) -> bool:
    """A car that is too close already may always move away."""
    return (
        is_within(then, path, BERTH_M) and separation_m(then, path) < separation_m(now, path) - 0.01
    )


@rule
def path_of(traffic: Traffic, person: int, seconds: float) -> Rectangle:
    feet, walker = traffic.crowd.feet[person], traffic.crowd.walkers[person]
    speed = min(feet.east_mps * walker.cos + feet.south_mps * walker.sin, 2.0)
    half_m, cos, sin = speed * seconds / 2, wide(walker.cos), wide(walker.sin)
    return Rectangle(feet.x + half_m * cos, feet.y + half_m * sin, cos, sin, half_m, 0.0)

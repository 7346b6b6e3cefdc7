"""Keeping clear of the vehicles that are out of their lanes: waiting, going round, or running.

Each such vehicle that has people near raises an alarm in the cells around it. Nobody else has to
look at any vehicle.
"""

from __future__ import annotations

import math
from typing import Final, NamedTuple

import numpy as np

from roadsim.compiled.jit import rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.network import cell_of
from roadsim.network.shapes import clamp
from roadsim.sim.driving.following import stopping_m
from roadsim.sim.people.sight import can_meet, gap_to_m
from roadsim.sim.physics.boxes import Rectangle, box_of, tiles_near
from roadsim.sim.state.car import is_wreck
from roadsim.sim.state.crowd import Alarm
from roadsim.sim.state.traffic import FAR, Traffic
from roadsim.sim.walks import Holdup

CLEAR_M: Final = 0.45  # that a person keeps from a vehicle and its way,
TOO_NEAR_M: Final = 0.3  # and below which it gets away
LOOK_M: Final = 1.2  # ahead
RUNNING_MPS: Final = 4.2
FRIGHTENING_MPS: Final = 3.5
HEMMED_S: Final = 5.0  # for which a driver gives way, after which people make room,
HEMMED_M: Final = 1.6  # and how much
BLAZE_S: Final = 6.0  # for which people keep away from a new wreck,
BLAZE_M: Final = 6.0  # and how far
SKID_S: Final = 1.3  # ahead, that people fear a vehicle which has lost its grip
SWING_M: Final = 0.4  # for each radian a second, that people allow a turning vehicle
WAYS: Final = 16  # that a person tries
_COS, _SIN = np.cos(2 * np.pi * np.arange(WAYS) / WAYS), np.sin(2 * np.pi * np.arange(WAYS) / WAYS)


class Step(NamedTuple):
    """That a person means to take."""

    cos: float
    sin: float
    speed: float
    left_m: float  # to where it would stand, or FAR


@rule
def alarm_m(traffic: Traffic, car: int) -> float:
    """From its body, within which a vehicle and a person concern each other."""
    speed = abs(traffic.bodies[car].speed)
    run_m = max(stopping_m(traffic.drivers[car], speed + 0.5), SKID_S * speed)
    return run_m + berth_m(traffic, car) + 4.0


@rule
def berth_m(traffic: Traffic, car: int) -> float:
    if is_wreck(traffic, car):
        return BLAZE_M * (traffic.damage[car].wrecked_s < BLAZE_S)
    return HEMMED_M * (traffic.waits[car].hemmed_s >= HEMMED_S)


@rule
def way_of(traffic: Traffic, car: int) -> Rectangle:
    """Where a vehicle would come to rest, or could skid to, from its center on."""
    body = traffic.bodies[car]
    speed, half_width = abs(body.speed), body.width / 2
    if body.slip_mps != 0 or body.spin != 0 or is_wreck(traffic, car):
        run_m, half_width = SKID_S * speed, half_width + min(0.3 * speed, body.length / 2)
        turn = math.atan2(body.slip_mps, body.forward_mps)
    else:
        run_m = 0.4 * speed + speed * speed / 10
        turn = clamp(body.curvature * (run_m + body.length / 2) / 2, 0.8)
        turn = turn if body.forward_mps >= 0 else math.pi - turn
    half_m = (run_m + body.length / 2) / 2 * (speed > 0)
    cos, sin = math.cos(body.heading + turn), math.sin(body.heading + turn)
    return Rectangle(
        body.x + half_m * cos, body.y + half_m * sin, cos, sin, half_m, half_width * (speed > 0)
    )


@rule
def raise_alarm(traffic: Traffic, car: int) -> None:
    crowd, register, body = traffic.crowd, traffic.crowd.register[0], traffic.bodies[car]
    way, wide_m = way_of(traffic, car), berth_m(traffic, car)
    left, top, right, bottom = tiles_near(way, body.length / 2 + wide_m + CLEAR_M + LOOK_M + 0.5)
    for y in range(top, bottom + 1):
        for x in range(left, right + 1):
            spot = crowd.spots[cell_of(traffic.network, x, y)]
            if spot.listed != register.round or register.alarms == len(crowd.alarms):
                continue
            alarm = crowd.alarms[register.alarms]
            alarm.x, alarm.y, alarm.cos, alarm.sin, alarm.half_length, alarm.half_width = way
            alarm.car, alarm.berth_m = car, wide_m + SWING_M * abs(body.speed * body.curvature)
            alarm.is_moving = body.speed != 0 or wide_m > 0
            alarm.is_frightening = abs(body.speed) > FRIGHTENING_MPS or wide_m == BLAZE_M
            alarm.next = spot.first_alarm if spot.alarmed == register.round else NOBODY
            spot.first_alarm, spot.alarmed = register.alarms, register.round
            register.alarms += 1


@rule
def room_m(
    traffic: Traffic, person: int, first: int, x: float, y: float
) -> tuple[float, float, int]:
    """At a point: from the nearest way, from the nearest body, and the alarm of the former."""
    way_m, body_m, nearest, row = FAR, FAR, NOBODY, first
    while row != NOBODY:
        alarm: Alarm = traffic.crowd.alarms[row]
        own_m = gap_to_m(box_of(traffic.bodies[alarm.car]), x, y)
        way = Rectangle(
            alarm.x,
            alarm.y,
            wide(alarm.cos),
            wide(alarm.sin),
            wide(alarm.half_length),
            wide(alarm.half_width),
        )
        gap_m = min(own_m, gap_to_m(way, x, y)) - alarm.berth_m
        if gap_m < 3 and can_meet(traffic, person, alarm.car):
            body_m = min(body_m, own_m)
            if gap_m < way_m:
                way_m, nearest = gap_m, row
        row = wide(alarm.next)
    return way_m, body_m, nearest


@rule
def dodge(traffic: Traffic, person: int, first: int, step: Step) -> Step:
    """The step that a person takes in place of this one, with these alarms about."""
    crowd = traffic.crowd
    feet, walker = crowd.feet[person], crowd.walkers[person]
    here_m, body_m, nearest = room_m(traffic, person, first, feet.x, feet.y)
    if here_m < TOO_NEAR_M:
        walker.is_dodging, walker.swerve = True, 0
        speed = RUNNING_MPS if crowd.alarms[nearest].is_frightening else wide(walker.pace_mps)
        return get_away(traffic, person, first, speed, here_m, body_m)
    if step.speed == 0 or here_m > CLEAR_M + LOOK_M:
        walker.swerve = 0
        return step
    blocker = in_the_way(traffic, person, first, step, 0, here_m)
    if blocker == NOBODY and abs(walker.swerve) <= 2:
        walker.swerve = 0
        return step
    is_taken = step.left_m < 3 * LOOK_M and (
        room_m(
            traffic, person, first, feet.x + step.left_m * step.cos, feet.y + step.left_m * step.sin
        )[0]
        < CLEAR_M
    )
    if not (is_taken or (blocker != NOBODY and crowd.alarms[blocker].is_moving)):
        hand = hand_round(traffic, person, nearest, step)
        for count in range(max(abs(wide(walker.swerve)) - 2, 1), WAYS):
            if in_the_way(traffic, person, first, step, hand * count, here_m) == NOBODY:
                walker.swerve = hand * count
                cos, sin = turned(step, hand * count)
                return Step(cos, sin, wide(walker.pace_mps), FAR)
    walker.swerve, walker.holdup = 0, Holdup.VEHICLE.value
    return Step(step.cos, step.sin, 0.0, 0.0 if is_taken else FAR)


@rule
def turned(step: Step, count: int) -> tuple[float, float]:
    cos, sin = _COS[count % WAYS], _SIN[count % WAYS]
    return step.cos * cos - step.sin * sin, step.sin * cos + step.cos * sin


@rule
def in_the_way(
    traffic: Traffic, person: int, first: int, step: Step, count: int, here_m: float
) -> int:
    """The alarm that bars a step, if it is turned so far. Or NOBODY."""
    feet, (cos, sin) = traffic.crowd.feet[person], turned(step, count)
    for share in (0.25, 0.6, 1.0):
        ahead_m = share * (min(LOOK_M, step.left_m) if count == 0 else LOOK_M / 2)
        gap_m, _, alarm = room_m(
            traffic, person, first, feet.x + ahead_m * cos, feet.y + ahead_m * sin
        )
        if gap_m < min(CLEAR_M, here_m - 0.001):
            return alarm
    return NOBODY


@rule
def hand_round(traffic: Traffic, person: int, alarm: int, step: Step) -> int:
    """The side by which to pass: as before, or away from the road, or else the nearer."""
    crowd = traffic.crowd
    feet, walker = crowd.feet[person], crowd.walkers[person]
    if walker.swerve != 0:
        return 1 if walker.swerve > 0 else -1
    footway, body = crowd.ways.footways[walker.footway], traffic.bodies[crowd.alarms[alarm].car]
    if footway.curb != 0 and step.left_m == FAR:
        return -wide(footway.curb)
    return -1 if (body.y - feet.y) * step.cos - (body.x - feet.x) * step.sin > 0 else 1


@rule
def get_away(
    traffic: Traffic, person: int, first: int, speed: float, here_m: float, body_m: float
) -> Step:
    """By the way that gains most room, and sooner off the road than onto it."""
    crowd = traffic.crowd
    feet, walker = crowd.feet[person], crowd.walkers[person]
    footway = crowd.ways.footways[walker.footway]
    best, most_m = Step(wide(walker.cos), wide(walker.sin), 0.0, FAR), here_m - 0.5
    for count in range(WAYS):
        cos, sin = _COS[count], _SIN[count]
        gap_m, far_m, _ = room_m(traffic, person, first, feet.x + cos, feet.y + sin)
        near_m = room_m(traffic, person, first, feet.x + 0.3 * cos, feet.y + 0.3 * sin)[1]
        gap_m = min(gap_m, 3.0) - 0.3 * footway.curb * (sin * footway.cos - cos * footway.sin)
        if gap_m > most_m and min(near_m, far_m) >= min(body_m, TOO_NEAR_M):
            best, most_m = Step(cos, sin, speed, FAR), gap_m
    return best

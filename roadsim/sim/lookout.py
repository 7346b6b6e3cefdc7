"""Looking before moving: a driver sweeps its body along the path it means to take.

Cars that keep to their lanes need none of this. It is for whatever is out of the ordinary.
"""

from __future__ import annotations

import math
from typing import Final

from roadsim.jit import hot_rule, rule
from roadsim.mapfile.grid import TILE_M
from roadsim.network.lanes import BACK, length_m, locate, next_leg, rotated, turn_of
from roadsim.sim.bodies import (
    REACH_M,
    Body,
    body_from_axle,
    body_of,
    extent_m,
    gap_from_sides,
    scenery_at,
    separation_m,
    tiles_near,
)
from roadsim.sim.records import NOBODY, Car, Maneuver, Scene
from roadsim.sim.scene import axle_of, leg_of, square_at
from roadsim.sim.steering import FULL_LOCK, NEAREST_LOOK_M, aim_at, pursue, sidestep_m
from roadsim.sim.vehicles import Role

MARGIN_M: Final = 0.12
PLANNING_MARGIN_M: Final = 0.4  # wider, so that what was planned can be driven
Pose = tuple[float, float, float, float]  # of a rear axle: x, y, cos and sin

CLEAR: Final = 1e6  # the free distance when nothing is in the way
SHUNT_LOOK_M: Final = 3.0
SHUNT_MARGIN_M: Final = 0.2
VERGE_M: Final = 0.3  # at the edge of a tile, which only the police drive on


@rule
def clearance(scene: Scene, row: int, body: Body, everything: bool) -> tuple[float, int]:
    """The gap from a body to the nearest thing, and its row. Scenery's row is NOBODY.

    Only cars that are astray count, unless `everything` does.
    """
    nearest_m, nearest = 1.0, NOBODY
    left, top, right, bottom = tiles_near(body, REACH_M + PLANNING_MARGIN_M)
    for y in range(top, bottom + 1):
        for x in range(left, right + 1):
            square = square_at(scene, x, y)
            if everything and square.solid:
                gap_m = separation_m(body, scenery_at(x, y))
                if gap_m < nearest_m:
                    nearest_m, nearest = gap_m, NOBODY
            other = square.first
            while other != NOBODY:
                car = scene.cars[other]
                if other != row and (everything or car.astray):
                    gap_m = separation_m(body, body_of(car))
                    if gap_m < nearest_m:
                        nearest_m, nearest = gap_m, other
                other = car.next
    return nearest_m, nearest


@rule
def along_arc(
    x: float, y: float, cos: float, sin: float, curvature: float, distance_m: float
) -> Pose:
    """A rear axle's pose after a short distance on an arc."""
    half_turn = curvature * distance_m / 2
    cos, sin = rotated(cos, sin, half_turn)
    end_cos, end_sin = rotated(cos, sin, half_turn)
    return x + distance_m * cos, y + distance_m * sin, end_cos, end_sin


@rule
def sweep_ahead(
    scene: Scene, row: int, limit_m: float, everything: bool, margin_m: float
) -> tuple[float, int]:
    """How far the car can go on as it is steering before it meets something, and what."""
    car = scene.cars[row]
    leg, odometer_m, along_m, offset_m = leg_of(car), car.odometer_m, car.along_m, car.offset_m
    x, y = axle_of(car)
    cos, sin = car.cos, car.sin
    last_gap_m, _ = clearance(scene, row, body_of(car), everything)
    free_m = 0.0
    while free_m < limit_m:
        stride_m = min(0.4 + free_m * 0.1, 1.6)
        aim_m = sidestep_m(car, NEAREST_LOOK_M, offset_m, aim_at(car, odometer_m + along_m))
        curvature = pursue(leg, along_m + NEAREST_LOOK_M, aim_m, x, y, cos, sin)
        x, y, cos, sin = along_arc(x, y, cos, sin, curvature, stride_m)
        gap_m, other = clearance(scene, row, body_from_axle(car, x, y, cos, sin), everything)
        if gap_m < min(margin_m, last_gap_m - 1e-3):  # moving away is always allowed
            return free_m, other
        last_gap_m = gap_m
        free_m += stride_m
        along_m, offset_m = locate(leg, x, y)
        if along_m >= length_m(leg) and turn_of(leg) != BACK:
            odometer_m += length_m(leg)
            leg = next_leg(leg)
            along_m, offset_m = locate(leg, x, y)
    return CLEAR, NOBODY


@rule
def room_in_box_m(car: Car, body: Body) -> float:
    """How far a turning car's body is inside the tiles that it took."""
    if car.maneuver == Maneuver.RECOVER:
        return CLEAR
    wide_m, tall_m = extent_m(body, 1.0, 0.0), extent_m(body, 0.0, 1.0)
    across_m = min(body.x - car.box_left * TILE_M, (car.box_right + 1) * TILE_M - body.x) - wide_m
    down_m = min(body.y - car.box_top * TILE_M, (car.box_bottom + 1) * TILE_M - body.y) - tall_m
    return min(across_m, down_m) + (2 * SHUNT_MARGIN_M if car.role == Role.POLICE else -VERGE_M)


@rule
def sweep_arc(
    scene: Scene, row: int, pose: Pose, gear: int, lock: int, limit_m: float
) -> tuple[float, int]:
    """How far the car could shunt from a pose, in one gear and lock, and what would stop it."""
    car = scene.cars[row]
    x, y, cos, sin = pose
    stride_m, last_gap_m, last_room_m = 0.15, -math.inf, -math.inf
    for strides in range(int(limit_m / stride_m) + 1):
        body = body_from_axle(car, x, y, cos, sin)
        gap_m, other = clearance(scene, row, body, True)
        if gap_m < min(SHUNT_MARGIN_M, last_gap_m - 1e-3):
            return (strides - 1) * stride_m, other
        room_m = room_in_box_m(car, body)
        if room_m < min(SHUNT_MARGIN_M, last_room_m - 1e-3):
            return (strides - 1) * stride_m, NOBODY
        last_gap_m, last_room_m = gap_m, room_m
        x, y, cos, sin = along_arc(x, y, cos, sin, lock * gear * FULL_LOCK, gear * stride_m)
    return limit_m, NOBODY


@rule
def pose_of(car: Car) -> Pose:
    x, y = axle_of(car)
    return x, y, car.cos, car.sin


@hot_rule
def is_closing_in(car: Car, other: Car, within_s: float) -> bool:
    gap_m, nx, ny = gap_from_sides(body_of(car), body_of(other))
    east, south = (
        car.speed * car.cos - other.speed * other.cos,
        car.speed * car.sin - other.speed * other.sin,
    )
    # Pedals and steering can add only so much before the next decision.
    leeway_mps = 2.5 + 0.15 * (abs(car.speed) + abs(other.speed))
    return gap_m < (east * nx + south * ny + leeway_mps) * within_s


@hot_rule
def may_touch(scene: Scene, row: int, within_s: float) -> bool:
    """Whether the car is near enough to another to touch it soon. The faster one finds out."""
    car = scene.cars[row]
    body = body_of(car)
    left, top, right, bottom = tiles_near(body, REACH_M + 2 * abs(car.speed) * within_s)
    for y in range(top, bottom + 1):
        for x in range(left, right + 1):
            other_row = square_at(scene, x, y).first
            while other_row != NOBODY:
                other = scene.cars[other_row]
                if other_row != row and is_closing_in(car, other, within_s):
                    return True
                other_row = other.next
    return False

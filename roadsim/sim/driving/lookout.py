"""Looking before moving: a driver sends a ghost of its car down the path that it means to take.

Cars that keep to their lanes need none of this. It is for whatever is out of the ordinary.
"""

from __future__ import annotations

from enum import IntEnum
from typing import Final, NamedTuple

from roadsim.compiled.jit import hot_rule, rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.network import Network, cell_of
from roadsim.network.shapes import clamp, locate, pose_on, rotated
from roadsim.sim.physics.boxes import (
    Rectangle,
    box_from_axle,
    box_of,
    is_within,
    separation_m,
    tiles_near,
)
from roadsim.sim.physics.steering import ON_LINE_M, SLIGHT, path_scale, steer
from roadsim.sim.physics.walls import nearest_wall
from roadsim.sim.state.car import axle_of, is_bus, traits_of
from roadsim.sim.state.levels import are_apart, footing_along, footing_at, footing_of
from roadsim.sim.state.route import RoutePiece, next_spot, spot_at, spot_end_m, spot_of
from roadsim.sim.state.traffic import FAR, AxlePose, Body, Route, Traffic

MARGIN_M: Final = 0.1
SWING_MARGIN_M2: Final = 0.4  # times the curvature, since a turning body is harder to foresee
OPEN_M: Final = 0.6  # gaps beyond this are all alike
STRIDE_M: Final = 0.45
FORESIGHT_S: Final = 0.6  # for a car that is crossing its path


class Sees(IntEnum):
    STRAYS = 0  # cars that are astray
    FIXTURES = 1  # scenery, and cars that are out of the flow or stand in a driveway
    EVERYTHING = 2


class Aim(NamedTuple):
    """One offset to steer for, and from a distance along the route another."""

    offset_m: float
    switch_m: float
    later_m: float
    sharply: bool  # as at a walking pace, whatever its speed is now


ON_THE_LINE: Final = Aim(0.0, FAR, 0.0, True)


class Ghost(NamedTuple):
    pose: AxlePose
    spot: RoutePiece
    along_m: float
    offset_m: float
    skew: float
    curvature: float
    driven_m: float  # from where the car is


@rule
def aim_ahead(traffic: Traffic, car: int) -> Aim:
    """What its driver steers for now."""
    pedals = traffic.pedals[car]
    switch_m = pedals.switch_m - traffic.places[car].odometer_m
    return Aim(wide(pedals.aim_m), switch_m, wide(pedals.later_aim_m), False)


@rule
def ghost_of(traffic: Traffic, car: int) -> Ghost:
    body, place = traffic.bodies[car], traffic.places[car]
    x, y = axle_of(body)
    pose = x, y, body.cos, body.sin
    return Ghost(
        pose, spot_of(place), place.along_m, wide(place.offset_m), wide(place.skew), 0.0, 0.0
    )


@rule
def ghost_from(traffic: Traffic, car: int, route: Route, along_m: float) -> Ghost:
    """A ghost that starts further on, if the car is sure to come there on the line of its lane."""
    place = traffic.places[car]
    if place.astray or traffic.bodies[car].in_driveway or along_m < place.along_m + 3:
        return ghost_of(traffic, car)
    spot = spot_at(traffic.network, route, spot_of(place), along_m)
    x, y, cos, sin = pose_on(traffic.network.pieces[spot.piece], along_m - spot.piece_m, 0.0)
    pose = x + spot.origin_x, y + spot.origin_y, cos, sin
    return Ghost(pose, spot, along_m, 0.0, 0.0, 0.0, along_m - place.along_m)


@rule
def along_arc(pose: AxlePose, curvature: float, distance_m: float) -> AxlePose:
    half_turn = curvature * distance_m / 2
    cos, sin = rotated(pose[2], pose[3], half_turn)
    end_cos, end_sin = rotated(cos, sin, half_turn)
    return pose[0] + distance_m * cos, pose[1] + distance_m * sin, end_cos, end_sin


@hot_rule
def stride(
    network: Network,
    body: Body,
    route: Route,
    ghost: Ghost,
    aim: Aim,
    speed: float,
    swerve_mps2: float,
) -> Ghost:
    """The ghost a little further on, steered as the car would be."""
    spot, piece = ghost.spot, network.pieces[ghost.spot.piece]
    scale = path_scale(speed) if piece.is_gentle else 1.0
    stride_m = min(
        STRIDE_M * min(scale, 5.0), max(spot_end_m(network, spot) - ghost.along_m, 0.0) + 0.05
    )
    aim_m = aim.later_m if ghost.along_m >= aim.switch_m else aim.offset_m
    along_m, driven_m = ghost.along_m + stride_m, ghost.driven_m + stride_m
    is_on_line = abs(aim_m - ghost.offset_m) < ON_LINE_M and along_m < spot_end_m(network, spot)
    if is_on_line and abs(ghost.skew) + abs(piece.curvature) < SLIGHT:
        x, y, cos, sin = ghost.pose
        pose = x + stride_m * cos, y + stride_m * sin, cos, sin
        return Ghost(pose, spot, along_m, ghost.offset_m, ghost.skew, 0.0, driven_m)
    curvature = steer(body, piece, piece.curvature, ghost.offset_m, ghost.skew, aim_m, scale)
    if piece.is_gentle:
        curvature = clamp(curvature, swerve_mps2 / (speed * speed + 1e-3))
    pose = along_arc(ghost.pose, curvature, stride_m)
    along_m, offset_m, cos, sin = locate(piece, pose[0] - spot.origin_x, pose[1] - spot.origin_y)
    if along_m >= piece.length_m:
        spot = next_spot(network, route, spot)
        piece = network.pieces[spot.piece]
        x, y = pose[0] - spot.origin_x, pose[1] - spot.origin_y
        along_m, offset_m, cos, sin = locate(piece, x, y)
    skew = pose[3] * cos - pose[2] * sin
    return Ghost(pose, spot, spot.piece_m + along_m, offset_m, skew, curvature, driven_m)


@rule
def clearance(traffic: Traffic, car: int, pose: AxlePose, sees: int) -> tuple[float, int]:
    """The gap from the car at a pose to the nearest thing, and that car. Scenery is NOBODY."""
    box = box_from_axle(traffic.bodies[car], pose[0], pose[1], pose[2], pose[3])
    footing = footing_at(traffic.network, traffic.bodies[car], box.x, box.y, box.cos, box.sin)
    if footing.level != 0 and traits_of(traffic, car).in_flow and not traffic.places[car].astray:
        # Its way may come round to the very deck that it is on, by the other road.
        footing = footing_along(traffic.network, footing.deck, box.x, box.y, box.cos, box.sin)
    nearest_m, nearest = OPEN_M, NOBODY
    if sees != Sees.STRAYS and not traffic.bodies[car].in_driveway:
        nearest_m = nearest_wall(traffic.network, box, footing, OPEN_M)[0]
        if is_bus(traffic, car) and traits_of(traffic, car).in_flow:
            nearest_m = min(nearest_m + MARGIN_M, OPEN_M)  # a loop leaves it no more
    left, top, right, bottom = tiles_near(box, traffic.conditions[0].reach_m + OPEN_M)
    for y in range(top, bottom + 1):
        for x in range(left, right + 1):
            other = int(traffic.first_in_cell[cell_of(traffic.network, x, y)])
            while other != NOBODY:
                if other != car and is_seen(traffic, other, sees):
                    its = foreseen_box(traffic, other, box)
                    if is_within(box, its, nearest_m) and not are_apart(
                        traffic.network, footing, footing_of(traffic.network, traffic.bodies[other])
                    ):
                        nearest_m, nearest = separation_m(box, its), other
                other = traffic.places[other].next_in_cell
    return nearest_m, nearest


@rule
def is_seen(traffic: Traffic, other: int, sees: int) -> bool:
    if sees == Sees.FIXTURES:
        body = traffic.bodies[other]
        return not traits_of(traffic, other).in_flow or (body.in_driveway and body.speed == 0)
    return sees == Sees.EVERYTHING or traffic.places[other].astray


@rule
def foreseen_box(traffic: Traffic, other: int, mine: Rectangle) -> Rectangle:
    """Another car's box, drawn out to where it will soon be if it moves across this one."""
    box = box_of(traffic.bodies[other])
    if abs(box.cos * mine.cos + box.sin * mine.sin) > 0.8:
        return box
    half_m = min(traffic.bodies[other].speed, 4.0) * FORESIGHT_S / 2
    x, y = box.x + half_m * box.cos, box.y + half_m * box.sin
    return Rectangle(x, y, box.cos, box.sin, box.half_length + abs(half_m), box.half_width)


@rule
def sweep(
    traffic: Traffic, car: int, route: Route, ghost: Ghost, aim: Aim, to_m: float, sees: int
) -> tuple[float, int]:
    """How far the car can drive before it meets something short of `to_m`, and what. Or FAR."""
    speed = 0.0 if aim.sharply else traffic.bodies[car].forward_mps
    swerve_mps2 = traffic.pedals[car].swerve_mps2
    widest_m = clearance(traffic, car, ghost.pose, sees)[0] if ghost.driven_m == 0 else OPEN_M
    most_m = ghost.driven_m + 2 * (to_m - ghost.along_m)
    while ghost.along_m < to_m and ghost.driven_m < most_m:
        free_m = ghost.driven_m
        ghost = stride(traffic.network, traffic.bodies[car], route, ghost, aim, speed, swerve_mps2)
        gap_m, other = clearance(traffic, car, ghost.pose, sees)
        # A car that is too close already may always move away.
        if gap_m < min(MARGIN_M + SWING_MARGIN_M2 * abs(ghost.curvature), widest_m - 0.01):
            return free_m, other
        widest_m = max(widest_m, gap_m)
    return FAR, NOBODY


@rule
def look_along(traffic: Traffic, car: int, aim: Aim, to_m: float, sees: int) -> tuple[float, int]:
    """Sweep the car's own route, from where it is."""
    return sweep(traffic, car, traffic.routes[car], ghost_of(traffic, car), aim, to_m, sees)

"""What overtaking, skirting and threading share.

A pass stays on *open road*: straights and gentle bends with a lane beside them. The passer reserves
that lane, and a landing in its own that those it passes keep out of, so it can always finish.
"""

from __future__ import annotations

from typing import Final, NamedTuple

from roadsim.compiled.jit import rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.network import STOP_LINE_M, stop_line_m
from roadsim.network.pieces import abreast_m, is_open_road, open_road_end_m, piece_beside
from roadsim.sim.driving.following import arrive, stopping_m
from roadsim.sim.driving.lookout import ON_THE_LINE, look_along
from roadsim.sim.physics.steering import path_scale
from roadsim.sim.state.car import begin, ease, nose_along_m, steer_for, tail_along_m, wait_for
from roadsim.sim.state.kinds import Maneuver, Notice, Reason
from roadsim.sim.state.marks import RESERVATIONS, mark_stretch, marked_by
from roadsim.sim.state.route import lane_of
from roadsim.sim.state.traffic import FAR, Traffic

MERGE_RUN_M: Final = 9.5  # that it takes to get back into lane at low speed
LONGEST_M: Final = 400.0
BENDING_SHARE: Final = 0.4  # of its hardest swerve, that a bend may take
SHORTEST_M: Final = 18.0  # of straight beyond the tail of what it passes
PULL_IN_GAP_M: Final = 2.5  # in front of a car that moves
LOOK_BACK_IN_M: Final = 45.0  # of its own lane that must be free for it to pull in


class Pass(NamedTuple):
    """Distances along the car's lane, for its nose."""

    landing_m: float
    end_m: float


NO_PASS: Final = Pass(FAR, FAR)


@rule
def straight_end_m(traffic: Traffic, car: int) -> float:
    """Where the open road that the car is on ends, or -FAR if it is on none."""
    place = traffic.places[car]
    if not is_open_road(traffic.network.pieces[place.piece]):
        return -FAR
    end_m = open_road_end_m(traffic.network, place.piece, place.along_m + LONGEST_M)
    return min(end_m - STOP_LINE_M, stop_line_m(lane_of(traffic.network, traffic.routes[car], 0)))


@rule
def has_grip_to_spare(traffic: Traffic, car: int, speed_mps: float, to_m: float) -> bool:
    """Whether the bends of its open road leave a car enough to swerve with."""
    pieces, row = traffic.network.pieces, wide(traffic.places[car].piece)
    while (
        abs(pieces[row].curvature) * speed_mps**2 < BENDING_SHARE * traffic.pedals[car].swerve_mps2
    ):
        if pieces[row].is_last or pieces[row + 1].start_m > to_m:
            return True
        row += 1
    return False


@rule
def across_m(traffic: Traffic, car: int) -> float:
    """The offset of the next lane, away from its curb."""
    return -wide(traffic.network.pieces[traffic.places[car].piece].width_m)


@rule
def side_across(traffic: Traffic, car: int) -> int:
    return -wide(traffic.network.pieces[traffic.places[car].piece].side)


@rule
def merge_run_m(speed_mps: float) -> float:
    return MERGE_RUN_M * path_scale(speed_mps)


@rule
def pass_ending_at(traffic: Traffic, car: int, end_m: float) -> Pass:
    """A pass with the shortest landing that the car can pull into."""
    return Pass(end_m - MERGE_RUN_M - traffic.bodies[car].length, end_m)


@rule
def stretch_across(traffic: Traffic, car: int, end_m: float) -> tuple[int, float, float]:
    return stretch_beside(traffic, car, side_across(traffic, car), end_m)


@rule
def stretch_beside(traffic: Traffic, car: int, side: int, end_m: float) -> tuple[int, float, float]:
    """The lane and stretch on one side of the car, from its tail to `end_m`."""
    network, row = traffic.network, wide(traffic.places[car].piece)
    tail_m = abreast_m(network, row, side, tail_along_m(traffic, car))
    end_m = abreast_m(network, row, side, end_m)
    lane = wide(network.pieces[piece_beside(network.pieces[row], side)].lane)
    return (lane, end_m, tail_m) if network.pieces[row].oncoming == side else (lane, tail_m, end_m)


@rule
def is_unreserved(traffic: Traffic, car: int, end_m: float) -> bool:
    return is_unreserved_on(traffic, car, side_across(traffic, car), end_m)


@rule
def is_unreserved_on(traffic: Traffic, car: int, side: int, end_m: float) -> bool:
    lane, from_m, to_m = stretch_beside(traffic, car, side, end_m)
    own_lane, tail_m = traffic.routes[car].lanes[0], tail_along_m(traffic, car)
    return (
        marked_by(traffic, car, RESERVATIONS, lane, from_m, to_m) == NOBODY
        and marked_by(traffic, car, RESERVATIONS, own_lane, tail_m, end_m) == NOBODY
    )


@rule
def is_oncoming_clear(traffic: Traffic, car: int, end_m: float, seconds: float) -> bool:
    row, from_m, to_m = stretch_across(traffic, car, end_m)
    return is_clear(traffic, car, row, from_m, to_m, seconds)


@rule
def is_clear(
    traffic: Traffic, car: int, row: int, from_m: float, to_m: float, seconds: float
) -> bool:
    """Whether a lane's cars could drive on for so long, and still stop gently before a stretch."""
    lane, occupancy = traffic.network.lanes[row], traffic.occupancy[row]
    if occupancy.reordered:
        return False
    if occupancy.inbound_m > 0 and from_m < stopping_m(traffic.drivers[car], 1.2 * lane.limit_mps):
        return False
    other = occupancy.last
    while other != NOBODY:
        left_m, speed = from_m - nose_along_m(traffic, other), traffic.bodies[other].speed
        if tail_along_m(traffic, other) > to_m:
            if lane.junction != NOBODY:
                return True
            left_m += lane.length_m  # it comes round again
        if left_m < stopping_m(traffic.drivers[other], speed) + seconds * speed + 1:
            return False
        other = traffic.places[other].ahead
    return True


@rule
def start(traffic: Traffic, car: int, kind: int, aim_m: float, planned: Pass) -> None:
    maneuver, odometer_m = traffic.maneuvers[car], traffic.places[car].odometer_m
    begin(traffic, car, kind)
    steer_for(traffic, car, aim_m, FAR, 0.0)
    maneuver.landing_m, maneuver.end_m = odometer_m + planned.landing_m, odometer_m + planned.end_m


@rule
def last_chance_m(traffic: Traffic, car: int) -> float:
    """The furthest that its nose can go, and still pull into its landing."""
    landing_m = traffic.maneuvers[car].landing_m - traffic.places[car].odometer_m
    return landing_m + traffic.bodies[car].length + 0.5


@rule
def stop_beside_landing(traffic: Traffic, car: int) -> float:
    """Go no further than its last chance. Returns that place."""
    body, last_m = traffic.bodies[car], last_chance_m(traffic, car)
    pedal = arrive(traffic.drivers[car], body.speed, last_m - nose_along_m(traffic, car), 0.0)
    ease(traffic, car, pedal, Reason.NOTHING, NOBODY)
    return last_m


@rule
def reserve(traffic: Traffic, car: int) -> None:
    maneuver, odometer_m = traffic.maneuvers[car], traffic.places[car].odometer_m
    landing_m, end_m = maneuver.landing_m - odometer_m, maneuver.end_m - odometer_m
    mark_stretch(traffic, car, Notice.KEEP_OUT, traffic.routes[car].lanes[0], landing_m, end_m)
    reserve_beside(traffic, car, Notice.KEEP_OUT, end_m)


@rule
def reserve_beside(traffic: Traffic, car: int, notice: int, end_m: float) -> None:
    if straight_end_m(traffic, car) > -FAR:
        lane, from_m, to_m = stretch_across(traffic, car, end_m)
        mark_stretch(traffic, car, notice, lane, from_m, to_m)


@rule
def pull_in_if_clear(traffic: Traffic, car: int, sees: int) -> None:
    body, place, wait = traffic.bodies[car], traffic.places[car], traffic.waits[car]
    end_m = traffic.maneuvers[car].end_m - place.odometer_m
    to_m = min(end_m - body.nose_m, place.along_m + max(LOOK_BACK_IN_M, 4 * body.speed))
    free_m, other = look_along(traffic, car, ON_THE_LINE, to_m, sees)
    if free_m == FAR:
        other = would_crowd(traffic, car)
    if (free_m == FAR and other == NOBODY) or straight_end_m(traffic, car) == -FAR:
        begin(traffic, car, Maneuver.MERGE)
    elif wait.reason == Reason.NOTHING and body.speed == 0:
        wait_for(traffic, car, Reason.OBSTACLE, other)


@rule
def would_crowd(traffic: Traffic, car: int) -> int:
    """The car ahead or behind in its lane, if pulling in would leave too short a gap to it."""
    ahead, behind = traffic.places[car].ahead, traffic.places[car].behind
    if ahead != NOBODY and is_too_close(traffic, car, ahead):
        return ahead
    return behind if behind != NOBODY and is_too_close(traffic, behind, car) else NOBODY


@rule
def is_too_close(traffic: Traffic, follower: int, leader: int) -> bool:
    speed, leader_mps = traffic.bodies[follower].speed, traffic.bodies[leader].speed
    closing_m = max(speed**2 - leader_mps**2, 0.0) / (3 * traffic.drivers[follower].braking_mps2)
    gap_m = tail_along_m(traffic, leader) - nose_along_m(traffic, follower)
    return gap_m < min(PULL_IN_GAP_M, speed) + closing_m

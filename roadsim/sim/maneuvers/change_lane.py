"""Changing to the next lane of a street: to make a turn, or by MOBIL to get on faster.

A driver signals first. It begins only where it can finish, and belongs to the new lane from then
on. Those in the old lane see it as any other car that is out of line.
"""

from __future__ import annotations

from enum import IntEnum
from typing import Final

from roadsim.compiled.jit import hot_rule, rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.ground import spans_under
from roadsim.network.network import SIDES, neighbor, storage_m
from roadsim.network.pieces import abreast_m, piece_beside, runs_with
from roadsim.sim.clock import DECISION_S
from roadsim.sim.driving.lookout import Aim, Sees, look_along
from roadsim.sim.driving.notices import DROPPING_BACK_MPS
from roadsim.sim.junctions.lane_choice import (
    CHANGE_RUN_M,
    SIGNALING_S,
    change_run_m,
    is_crawler,
    suits,
)
from roadsim.sim.maneuvers import passing
from roadsim.sim.maneuvers.cruise import is_worth_passing, last_pass_m, turn_in_m
from roadsim.sim.maneuvers.gaps import Gap, fits, gap_behind, pedal_behind
from roadsim.sim.physics.steering import LONG_SIDESTEP, NIMBLE_MPS, is_cramped
from roadsim.sim.state.car import (
    begin,
    ease,
    forces_way,
    is_bus,
    nose_along_m,
    queue_length_m,
    tail_along_m,
    traits_of,
)
from roadsim.sim.state.kinds import Maneuver, Notice, Reason
from roadsim.sim.state.marks import HAZARDS, mark_lane, mark_stretch, marked_by
from roadsim.sim.state.patience import STANDING_S
from roadsim.sim.state.route import keep_turns_from, lane_of
from roadsim.sim.state.traffic import FAR, Traffic

# MOBIL's parameters. Its limit on the new follower's braking is that driver's own gentle braking.
POLITENESS: Final = 0.3
THRESHOLD_MPS2: Final = 0.3
CRAWLER_BIAS_MPS2: Final = 0.6  # toward the first lane
SETTLING_S: Final = 3.0  # between changes that it only wishes for
HOPING_S: Final = 3.0  # for a gap, after which a driver who need not change stops signaling
BLOCKED_S: Final = 7.0  # after which it asks to be let in, so that the open lane gets most turns
ROLLING_MPS: Final = 2.0
LOOKING_M: Final = 60.0  # down the next lane, for anything that stands in it


class Wish(IntEnum):
    NONE = 0
    GAIN = 1
    TURN = 2
    ESCAPE = 3  # from behind something that stands in its lane


@hot_rule
def is_tempted(traffic: Traffic, car: int) -> bool:
    piece = traffic.network.pieces[traffic.places[car].piece]
    has_lanes = runs_with(piece, -1) or runs_with(piece, 1)
    return has_lanes and best_wish(traffic, car)[0] != Wish.NONE


@rule
def best_wish(traffic: Traffic, car: int) -> tuple[int, int]:
    """The stronger of its two wishes, and the side of that. Between equals, the emptier lane."""
    lane = lane_of(traffic.network, traffic.routes[car], 0)
    best, best_side, least_m = Wish.NONE.value, 0, FAR
    for side in SIDES:
        wanted = wish(traffic, car, side)
        if wanted != Wish.NONE:
            load_m = traffic.occupancy[neighbor(lane, side)].load_m
            if wanted > best or (wanted == best and load_m < least_m):
                best, best_side, least_m = wanted, side, load_m
    return best, best_side


@rule
def wish(traffic: Traffic, car: int, side: int) -> int:
    route, wait, intent = traffic.routes[car], traffic.waits[car], traffic.intents[car]
    nose_m, row = nose_along_m(traffic, car), int(route.lanes[0])
    if route.reserved > 0 or not runs_with(traffic.network.pieces[traffic.places[car].piece], side):
        return Wish.NONE.value
    if nose_m + CHANGE_RUN_M > min(passing.straight_end_m(traffic, car), turn_in_m(traffic, car)):
        return Wish.NONE.value
    if wait.leader != NOBODY and is_worth_passing(traffic, car, wide(wait.leader)):
        return Wish.ESCAPE.value
    other, other_m, _ = passing.stretch_beside(traffic, car, side, nose_m)
    sirens = traffic.occupancy[row].siren != NOBODY or traffic.occupancy[other].siren != NOBODY
    if intent.parks and not intent.has_goal:
        is_curbward = side == traffic.network.extent[0].side and not has_curb(traffic, car)
        return Wish.TURN.value if is_curbward else Wish.NONE.value
    if sirens and not forces_way(traffic, car):
        return Wish.NONE.value
    if not suits(traffic, car, 0, row, tail_along_m(traffic, car)):
        return Wish.TURN.value if changes_needed(traffic, car, side, other_m) else Wish.NONE.value
    maneuver = traffic.maneuvers[car]
    is_settled = maneuver.kind == Maneuver.SIGNAL or maneuver.elapsed_s > SETTLING_S
    may_pass = traffic.conditions[0].overtaking or forces_way(traffic, car)
    may_pass &= not (intent.quarry_id or is_bus(traffic, car))
    is_open = is_settled and may_pass and suits(traffic, car, 0, other, other_m)
    gains = is_open and incentive_mps2(traffic, car, side) > THRESHOLD_MPS2
    return Wish.GAIN.value if gains else Wish.NONE.value


@rule
def has_curb(traffic: Traffic, car: int) -> bool:
    """Whether cars may park beside its lane here."""
    network, body = traffic.network, traffic.bodies[car]
    for row in spans_under(network, body.x, body.y):
        if network.spans[row].lane == traffic.routes[car].lanes[0]:
            return network.spans[row].curb_m > 0
    return False


@rule
def changes_needed(traffic: Traffic, car: int, side: int, from_m: float) -> int:
    """To the nearest lane on this side that suits, or 0 if none does."""
    network, route, count = traffic.network, traffic.routes[car], 1
    row = neighbor(lane_of(network, route, 0), side)
    while row != NOBODY and not suits(traffic, car, 0, row, from_m):
        row, count = neighbor(network.lanes[row], side), count + 1
    return count * (row != NOBODY)


@rule
def incentive_mps2(traffic: Traffic, car: int, side: int) -> float:
    """MOBIL: what it would gain, and a share of what the two behind it would gain or lose."""
    place, length_m = traffic.places[car], traffic.bodies[car].length
    gap = gap_beside(traffic, car, side)
    ahead_m = FAR if place.ahead == NOBODY else gap_between_m(traffic, car, place.ahead)
    own = pedal_behind(traffic, car, gap.leader, gap.ahead_m)
    own -= pedal_behind(traffic, car, wide(place.ahead), ahead_m)
    others = 0.0
    if gap.follower != NOBODY:
        former_m = gap.behind_m + length_m + gap.ahead_m
        others += pedal_behind(traffic, gap.follower, car, gap.behind_m)
        others -= pedal_behind(traffic, gap.follower, gap.leader, former_m)
    if place.behind != NOBODY:
        follower = wide(place.behind)
        behind_m = gap_between_m(traffic, follower, car)
        others += pedal_behind(traffic, follower, wide(place.ahead), behind_m + length_m + ahead_m)
        others -= pedal_behind(traffic, follower, car, behind_m)
    bias = (
        CRAWLER_BIAS_MPS2 * is_crawler(traffic.drivers[car]) * side * traffic.network.extent[0].side
    )
    return own + POLITENESS * others + bias


@rule
def offset_of_next_m(traffic: Traffic, car: int, side: int) -> float:
    return side * passing.side_across(traffic, car) * passing.across_m(traffic, car)


@rule
def gap_between_m(traffic: Traffic, follower: int, leader: int) -> float:
    return tail_along_m(traffic, leader) - nose_along_m(traffic, follower)


@rule
def gap_beside(traffic: Traffic, car: int, side: int) -> Gap:
    other, tail_m, nose_m = passing.stretch_beside(traffic, car, side, nose_along_m(traffic, car))
    return gap_behind(traffic, other, traffic.places[car].abreast[int(side > 0)], tail_m, nose_m)


@rule
def plan(traffic: Traffic, car: int, side: int) -> bool:
    """Whether it could change now, and be sure of finishing."""
    body, place, maneuver = traffic.bodies[car], traffic.places[car], traffic.maneuvers[car]
    slowest_mps = NIMBLE_MPS / LONG_SIDESTEP * is_cramped(body, traffic.network.pieces[place.piece])
    end_m = nose_along_m(traffic, car) + change_run_m(max(body.speed, slowest_mps))
    straight_m = passing.straight_end_m(traffic, car)
    gap = gap_beside(traffic, car, side)
    load_m = traffic.occupancy[gap.lane].load_m
    load_m += 0.0 if maneuver.insists else queue_length_m(traffic, car)
    has_room = load_m <= storage_m(traffic.network.lanes[gap.lane])
    if place.astray or not has_room or end_m > min(straight_m, last_pass_m(traffic, car)):
        return False
    if not passing.has_grip_to_spare(traffic, car, body.speed, end_m):
        return False
    is_free = passing.is_unreserved_on(traffic, car, side, end_m) and fits(
        traffic, car, gap, CHANGE_RUN_M
    )
    return is_free and is_way_clear(traffic, car, side, end_m, straight_m)


@rule
def is_way_clear(traffic: Traffic, car: int, side: int, end_m: float, straight_m: float) -> bool:
    """Of what lane orders do not show: corners at low speed, and things that are out of line."""
    body, aim = traffic.bodies[car], Aim(offset_of_next_m(traffic, car, side), FAR, 0.0, False)
    far_m = min(nose_along_m(traffic, car) + LOOKING_M, straight_m)
    other, from_m, to_m = passing.stretch_beside(traffic, car, side, far_m)
    to_end_m, is_slow = end_m - body.nose_m, body.speed < NIMBLE_MPS
    if is_slow and look_along(traffic, car, aim, to_end_m, Sees.EVERYTHING)[0] != FAR:
        return False
    if marked_by(traffic, car, HAZARDS, other, from_m, to_m) == NOBODY:
        return True
    wait = traffic.waits[car]
    if (
        wait.leader != NOBODY and traits_of(traffic, wait.leader).fixture
    ):  # it need only get past that
        far_m = min(far_m, end_m + wait.gap_m)
    near = look_along(traffic, car, aim, to_end_m, Sees.STRAYS)[0]
    return min(near, look_along(traffic, car, aim, far_m - body.nose_m, Sees.FIXTURES)[0]) == FAR


@rule
def signal(traffic: Traffic, car: int) -> bool:
    """Begin to, if it has to change or sees a gap. A siren has other ways past a queue."""
    wanted, side = best_wish(traffic, car)
    must = wanted == Wish.ESCAPE or (wanted == Wish.TURN and not traffic.intents[car].siren)
    if wanted == Wish.NONE or not (must or plan(traffic, car, side)):
        return False
    begin(traffic, car, Maneuver.SIGNAL)
    traffic.maneuvers[car].side = side
    return True


@rule
def pace(traffic: Traffic, car: int) -> None:
    """Drop back behind the car beside it."""
    driver, speed = traffic.drivers[car], traffic.bodies[car].speed
    if (
        traffic.maneuvers[car].insists
        and speed > DROPPING_BACK_MPS
        and is_beside_its_goal(traffic, car)
    ):
        gap = gap_beside(traffic, car, traffic.maneuvers[car].side)
        if gap.leader != NOBODY:
            pedal = max(pedal_behind(traffic, car, gap.leader, gap.ahead_m), -driver.braking_mps2)
            ease(traffic, car, pedal, Reason.LEADER, gap.leader)


@rule
def is_beside_its_goal(traffic: Traffic, car: int) -> bool:
    """Whether the lane that it signals for still runs beside it, on a straight."""
    piece = traffic.network.pieces[traffic.places[car].piece]
    has_lane = runs_with(piece, traffic.maneuvers[car].side)
    return has_lane and passing.straight_end_m(traffic, car) > -FAR


@rule
def reserve(traffic: Traffic, car: int) -> None:
    if traffic.maneuvers[car].insists and is_beside_its_goal(traffic, car):
        side, nose_m = traffic.maneuvers[car].side, nose_along_m(traffic, car)
        other, tail_m, nose_m = passing.stretch_beside(traffic, car, side, nose_m)
        mark_stretch(traffic, car, Notice.LET_IN, other, tail_m, nose_m)
        mark_lane(traffic, other).load_m += queue_length_m(traffic, car)


@rule
def advance(traffic: Traffic, car: int) -> None:
    maneuver, driver = traffic.maneuvers[car], traffic.drivers[car]
    wanted = (
        wish(traffic, car, maneuver.side) if is_beside_its_goal(traffic, car) else Wish.NONE.value
    )
    is_hasty = driver.takes_risks or forces_way(traffic, car)
    only_hopes = wanted == Wish.GAIN or (wanted == Wish.TURN and is_hasty)
    if wanted == Wish.NONE or (only_hopes and maneuver.elapsed_s > HOPING_S):
        begin(traffic, car, Maneuver.CRUISE)
    elif (is_hasty or maneuver.elapsed_s > SIGNALING_S) and plan(traffic, car, maneuver.side):
        start(traffic, car)
    else:
        is_marked = lane_of(traffic.network, traffic.routes[car], 0).is_marked
        is_waiting = is_marked and may_wait(traffic, car, gap_beside(traffic, car, maneuver.side))
        is_rolling = (traffic.bodies[car].speed > ROLLING_MPS or is_waiting) and not only_hopes
        maneuver.held_s += DECISION_S * (traffic.bodies[car].speed == 0)
        maneuver.insists = maneuver.elapsed_s > BLOCKED_S if wanted == Wish.ESCAPE else is_rolling


@rule
def may_wait(traffic: Traffic, car: int, gap: Gap) -> bool:
    """To be let in: there is room ahead, or it has waited long beside a queue that leaves none."""
    has_room = gap.ahead_m > CHANGE_RUN_M + traffic.drivers[car].min_gap_m
    return has_room or traffic.maneuvers[car].held_s > STANDING_S


@rule
def start(traffic: Traffic, car: int) -> None:
    network, place, route = traffic.network, traffic.places[car], traffic.routes[car]
    piece, side = network.pieces[place.piece], traffic.maneuvers[car].side
    row = piece_beside(piece, side)
    beside = network.pieces[row]
    place.offset_m = (
        (place.offset_m - offset_of_next_m(traffic, car, side)) * piece.side * beside.side
    )
    mark_lane(traffic, piece.lane).reordered = mark_lane(traffic, beside.lane).reordered = True
    shift_m = abreast_m(network, place.piece, side, place.along_m) - place.along_m
    place.odometer_m, place.along_m = place.odometer_m - shift_m, place.along_m + shift_m
    place.piece, place.piece_m, place.astray = row, beside.start_m, True
    route.lanes[0], route.kept = beside.lane, 0
    keep_turns_from(network, route, 0)
    begin(traffic, car, Maneuver.CHANGE_LANE)

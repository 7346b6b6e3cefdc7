"""A person's next step: toward a point, past other people, and clear of vehicles."""

from __future__ import annotations

import math
from typing import Final

from roadsim.compiled.jit import hot_rule, rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.footways.tables import Footway, place_on, point_on
from roadsim.sim.clock import DECISION_S
from roadsim.sim.people.dodging import Step, dodge
from roadsim.sim.state.crowd import Part
from roadsim.sim.state.traffic import FAR, Traffic

LEAD_M: Final = 1.5  # to the point that a person makes for
IN_LINE: Final = 0.995  # the cosine that it makes with its footway, when it is 0.15 m off its line
SETTLED: Final = 2
THERE_M: Final = 0.12
ELBOW_M: Final = 0.5  # between two who pass
WIDEST_M: Final = 0.6  # from a footway's line
NOTICE_M: Final = 2.0  # ahead, within which a person minds another
HEELS_M: Final = 0.6
WALKING_ON_MPS: Final = 0.5  # below which another counts as standing
MOST_NOTICED: Final = 12  # in a crush, people just squeeze by


@hot_rule
def follow_footway(traffic: Traffic, person: int, along_m: float, speed: float) -> None:
    crowd = traffic.crowd
    feet, walker = crowd.feet[person], crowd.walkers[person]
    footway, right_m = crowd.ways.footways[walker.footway], wide(walker.keeps_m)
    spot = crowd.spots[walker.cell]
    if spot.first_person != person or walker.next_in_cell != NOBODY:
        right_m, speed = pass_others(traffic, person, spot.first_person, footway, speed)
    x, y = point_on(footway, along_m + LEAD_M, right_m)
    east, south = x - feet.x, y - feet.y
    to_unit = 1 / math.sqrt(east * east + south * south)
    take_step(traffic, person, Step(east * to_unit, south * to_unit, speed, FAR))
    is_in_line = walker.cos * footway.cos + walker.sin * footway.sin > IN_LINE
    end_m = walker.last_m if walker.footway == walker.last else footway.length_m
    if is_in_line and spot.alarmed != crowd.register[0].round and 0 < along_m < end_m - LEAD_M:
        walker.settled = SETTLED * (walker.part == Part.WALKING and not footway.is_exposed)


@rule
def pass_others(
    traffic: Traffic, person: int, other: int, footway: Footway, speed: float
) -> tuple[float, float]:
    """How far to the right to keep, and how fast to go. Nobody ever stops for another.

    People keep to their own half while anybody comes toward them, and else overtake on the left.
    """
    crowd = traffic.crowd
    along_m, own_m = place_on(footway, crowd.feet[person].x, crowd.feet[person].y)
    right_m, nearest_m, leftmost_m = wide(crowd.walkers[person].keeps_m), NOTICE_M, -WIDEST_M
    slower_m, slower_mps = FAR, speed  # the nearest in its way that does not come toward it
    for _ in range(MOST_NOTICED):
        if other == NOBODY:
            break
        its = crowd.feet[other]
        ahead_m, its_m = place_on(footway, its.x, its.y)
        ahead_m -= along_m
        its_mps = its.east_mps * footway.cos + its.south_mps * footway.sin
        if other != person and ahead_m > -HEELS_M and abs(its_m) < WIDEST_M + ELBOW_M:
            if its_mps < -WALKING_ON_MPS:
                leftmost_m = ELBOW_M / 2
            elif ahead_m < nearest_m and its_mps < speed:
                nearest_m, slower_m, slower_mps = ahead_m, its_m, its_mps
        other = wide(crowd.walkers[other].next_in_cell)
    right_m = max(right_m, leftmost_m)
    if min(abs(slower_m - own_m), abs(slower_m - right_m)) < ELBOW_M + 0.05:
        on_left = slower_m - ELBOW_M >= leftmost_m
        right_m = (
            slower_m - ELBOW_M if on_left else min(max(slower_m + ELBOW_M, leftmost_m), WIDEST_M)
        )
        is_at_heels = 0 < nearest_m < HEELS_M and abs(slower_m - own_m) < ELBOW_M / 2
        speed = slower_mps if is_at_heels and slower_mps > WALKING_ON_MPS else speed
    return min(right_m, WIDEST_M), speed


@rule
def go_to(traffic: Traffic, person: int, x: float, y: float) -> bool:
    """Returns whether the person is there, or as near as a vehicle lets it come."""
    feet, walker = traffic.crowd.feet[person], traffic.crowd.walkers[person]
    east, south = x - feet.x, y - feet.y
    left_m = math.sqrt(east * east + south * south)
    step = Step(wide(walker.cos), wide(walker.sin), 0.0, 0.0)
    if left_m > THERE_M:
        step = Step(
            east / left_m, south / left_m, min(walker.pace_mps, left_m / DECISION_S), left_m
        )
    return take_step(traffic, person, step).left_m == 0


@hot_rule
def take_step(traffic: Traffic, person: int, step: Step) -> Step:
    crowd = traffic.crowd
    feet, walker = crowd.feet[person], crowd.walkers[person]
    spot = crowd.spots[walker.cell]
    walker.is_dodging = False
    if spot.alarmed == crowd.register[0].round:
        step = dodge(traffic, person, wide(spot.first_alarm), step)
    else:
        walker.swerve = 0
    feet.east_mps, feet.south_mps = step.speed * step.cos, step.speed * step.sin
    walker.cos, walker.sin = step.cos, step.sin
    walker.walked_m += step.speed * DECISION_S
    walker.stood_s = walker.stood_s + DECISION_S if step.speed == 0 else 0.0
    walker.waited_s += DECISION_S * (step.speed == 0)
    return step

"""Passing a slow vehicle in the oncoming lane, so that it never has to brake."""

from __future__ import annotations

import math
from typing import Final

from roadsim.compiled.jit import rule
from roadsim.compiled.records import NOBODY
from roadsim.sim.clock import DECISION_S
from roadsim.sim.driving.following import slow_to
from roadsim.sim.driving.lookout import Sees
from roadsim.sim.maneuvers import passing
from roadsim.sim.maneuvers.cruise import last_pass_m
from roadsim.sim.maneuvers.passing import NO_PASS, PULL_IN_GAP_M, Pass
from roadsim.sim.state.car import desired_mps, id_of, nose_along_m, tail_along_m
from roadsim.sim.state.kinds import Maneuver
from roadsim.sim.state.route import occupancy_of
from roadsim.sim.state.traffic import FAR, Traffic

CLOSE_BEHIND_M: Final = 25.0
WORTH_IT_MPS: Final = 3.0  # that it would go faster than the car ahead
KICK_DOWN: Final = 2.2  # times its usual acceleration
OVER_DESIRED: Final = 1.1  # times its usual speed
PULLING_OUT_S: Final = 0.3  # before it can speed up
LONGEST_S: Final = 10.0
SHORTEST_RUN_M: Final = 17.0  # from where it draws clear, so that its landing is well ahead
SHORTEST_GAIN_M: Final = 9.0  # beyond the other's nose, where it could draw clear
ONCOMING_SHARE: Final = 0.25  # of that time, for which oncoming cars need not even slow


@rule
def plan(traffic: Traffic, car: int) -> Pass:
    slow, gap_m = traffic.waits[car].leader, traffic.waits[car].gap_m
    is_worth_it = desired_mps(traffic, slow) + WORTH_IT_MPS <= desired_mps(traffic, car)
    if gap_m > CLOSE_BEHIND_M or not is_worth_it:
        return NO_PASS
    in_line = traffic.maneuvers[slow].kind == Maneuver.CRUISE and not traffic.places[slow].astray
    if not (in_line and slow == traffic.places[car].ahead and traffic.bodies[slow].speed > 1):
        return NO_PASS
    limit_m = min(passing.straight_end_m(traffic, car), last_pass_m(traffic, car))
    if nose_along_m(traffic, slow) + SHORTEST_GAIN_M + SHORTEST_RUN_M > limit_m:
        return NO_PASS
    level_m, speed, seconds = rehearse(traffic, car, slow, limit_m)
    run_m = max(passing.merge_run_m(speed), passing.MERGE_RUN_M + 2 + emergency_m(traffic, speed))
    planned = passing.pass_ending_at(traffic, car, level_m + max(run_m, SHORTEST_RUN_M))
    if planned.end_m > limit_m or not passing.has_grip_to_spare(traffic, car, speed, planned.end_m):
        return NO_PASS
    if occupancy_of(traffic, traffic.routes[car], 0).reordered:
        return NO_PASS
    beyond = traffic.places[slow].ahead
    if beyond != NOBODY:  # the passer must fit in behind it, at its speed
        its_mps = min(traffic.bodies[beyond].speed, desired_mps(traffic, beyond))
        closing_m = max(speed**2 - its_mps**2, 0.0) / (2 * traffic.drivers[car].braking_mps2)
        needed_m = max(planned.end_m, level_m + closing_m + 5)
        if tail_along_m(traffic, beyond) + its_mps * seconds < needed_m:
            return NO_PASS
    clear = passing.is_oncoming_clear(traffic, car, planned.end_m, ONCOMING_SHARE * seconds)
    return planned if clear and passing.is_unreserved(traffic, car, planned.end_m) else NO_PASS


@rule
def rehearse(traffic: Traffic, car: int, slow: int, limit_m: float) -> tuple[float, float, float]:
    """Where the car's nose is once it may pull in, or FAR; its speed then; the time taken."""
    driver, length_m = traffic.drivers[car], traffic.bodies[car].length
    nose_m, speed = nose_along_m(traffic, car), traffic.bodies[car].speed
    slow_m, slow_mps = nose_along_m(traffic, slow), traffic.bodies[slow].speed
    seconds = 0.0
    while seconds < LONGEST_S and nose_m < limit_m:
        if nose_m - length_m > slow_m + PULL_IN_GAP_M:
            return nose_m if speed > slow_mps + 2 else FAR, speed, seconds
        if seconds > PULLING_OUT_S:
            speed += full_pedal(traffic, car, speed) * DECISION_S
        speed = min(speed, math.sqrt(2 * driver.braking_mps2 * (limit_m - nose_m)))
        gain_mps = traffic.drivers[slow].acceleration_mps2 * DECISION_S
        slow_mps = max(min(slow_mps + gain_mps, desired_mps(traffic, slow)), slow_mps)
        nose_m, slow_m = nose_m + speed * DECISION_S, slow_m + slow_mps * DECISION_S
        seconds += DECISION_S
    return FAR, speed, seconds


@rule
def emergency_m(traffic: Traffic, speed: float) -> float:
    return speed * DECISION_S + speed * speed / (2 * traffic.conditions[0].hardest_braking_mps2)


@rule
def full_pedal(traffic: Traffic, car: int, speed: float) -> float:
    driver, most_mps2 = traffic.drivers[car], 0.6 * traffic.conditions[0].grip_mps2
    kick_mps2 = max(min(KICK_DOWN * driver.acceleration_mps2, most_mps2), driver.acceleration_mps2)
    return max(min(kick_mps2, (OVER_DESIRED * desired_mps(traffic, car) - speed) / DECISION_S), 0.0)


@rule
def start(traffic: Traffic, car: int, planned: Pass) -> None:
    passing.start(traffic, car, Maneuver.OVERTAKE, passing.across_m(traffic, car), planned)
    traffic.maneuvers[car].subject_id = id_of(traffic, traffic.waits[car].leader)


@rule
def pace(traffic: Traffic, car: int) -> float:
    """Flat out, but never so that it could not stop where it can still pull in."""
    speed, last_m = traffic.bodies[car].speed, passing.last_chance_m(traffic, car)
    hardest_mps2 = traffic.conditions[0].hardest_braking_mps2
    most = slow_to(speed, hardest_mps2, last_m - nose_along_m(traffic, car), 0.0)
    traffic.pedals[car].pedal_mps2 = min(full_pedal(traffic, car, speed), most)
    return last_m


@rule
def advance(traffic: Traffic, car: int) -> None:
    """Pull in once it is past, behind whatever moves further ahead."""
    ahead = traffic.places[car].ahead
    is_past = ahead == NOBODY or id_of(traffic, ahead) != traffic.maneuvers[car].subject_id
    passing.pull_in_if_clear(traffic, car, Sees.FIXTURES if is_past else Sees.EVERYTHING)

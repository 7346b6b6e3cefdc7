"""What a car shows of its intentions: its lamps, and a word for what it is doing."""

from __future__ import annotations

from roadsim.jit import hot_rule, rule
from roadsim.network.lanes import BACK, LEFT, RIGHT, next_leg, turn_of
from roadsim.sim.records import Car, Maneuver, Reason, Scene
from roadsim.sim.scene import at_junction, leg_of, progress_m
from roadsim.sim.steering import aim_at
from roadsim.sim.vehicles import (
    BRAKE_LIGHTS,
    LEFT_SIGNAL,
    REVERSING,
    RIGHT_SIGNAL,
    SIREN,
    SKIDDING,
    Activity,
    Role,
)


@hot_rule
def show(scene: Scene, car: Car) -> None:
    car.activity = activity_of(car)
    if car.maneuver == Maneuver.WRECK:
        car.lamps &= ~SKIDDING
        return
    braking = car.pedal_mps2 < -0.8 or (car.speed < 0.3 and car.pedal_mps2 < 0.3)
    car.lamps = (
        (BRAKE_LIGHTS if braking and car.maneuver != Maneuver.PARKED else 0)
        | (SIREN if car.siren else 0)
        | (REVERSING if car.gear < 0 else 0)
        | indicators(scene, car)
    )


@hot_rule
def indicators(scene: Scene, car: Car) -> int:
    if car.maneuver in (Maneuver.DELIVER, Maneuver.RECOVER):
        return LEFT_SIGNAL | RIGHT_SIGNAL
    if car.maneuver in (Maneuver.ENTER_TURN, Maneuver.TURN):
        return LEFT_SIGNAL
    if car.maneuver == Maneuver.PARKED or car.role == Role.RECKLESS:
        return 0
    shift_m = aim_at(car, progress_m(car)) - car.offset_m
    if abs(shift_m) > 0.6:
        return RIGHT_SIGNAL if shift_m > 0 else LEFT_SIGNAL
    leg = leg_of(car)
    for _ in range(3):
        if turn_of(leg) == BACK:
            break
        if turn_of(leg) in (RIGHT, LEFT) and at_junction(scene, leg):
            return RIGHT_SIGNAL if turn_of(leg) == RIGHT else LEFT_SIGNAL
        leg = next_leg(leg)
    return 0


@rule
def activity_of(car: Car) -> Activity:
    if car.maneuver == Maneuver.WRECK:
        return Activity.WRECKED
    if car.maneuver == Maneuver.PARKED:
        return (
            Activity.PARKED
            if car.role == Role.POLICE or car.errand_s <= 0
            else Activity.PULLED_OVER
        )
    if car.maneuver == Maneuver.RECOVER:
        return Activity.RECOVERING
    if car.maneuver >= Maneuver.ENTER_TURN:
        return Activity.TURNING_ROUND
    if car.maneuver == Maneuver.PARK:
        return Activity.PARKING
    if car.siren:
        return Activity.CHASING if car.quarry else Activity.RESPONDING
    if car.maneuver == Maneuver.DELIVER:
        return Activity.DELIVERING
    if car.maneuver != Maneuver.CRUISE:
        return Activity.OVERTAKING
    if car.reason == Reason.SIREN:
        return Activity.GIVING_WAY
    if car.reason == Reason.RED_LIGHT:
        return Activity.AT_RED
    if car.reason == Reason.LEADER:
        close = car.gap_m < 2 * (car.min_gap_m + car.headway_s * car.speed)
        return Activity.FOLLOWING if close else Activity.DRIVING
    return Activity.DRIVING if car.reason == Reason.NOTHING else Activity.YIELDING

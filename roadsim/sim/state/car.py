"""The small questions that every rule asks about a car, and the small things done to one."""

from __future__ import annotations

import math
from typing import Final

from roadsim.compiled.jit import hot_rule, rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.driveways import Door
from roadsim.network.network import cell_of, tile_of
from roadsim.network.users import User
from roadsim.sim.state.kinds import TRAITS, Traits
from roadsim.sim.state.levels import find_level
from roadsim.sim.state.traffic import FAR, AxlePose, Body, Driver, Journey, Place, Traffic
from roadsim.sim.vehicles import Activity

# A car is on its line within these.
INNER_OFFSET_M: Final = -0.3
OUTER_OFFSET_M: Final = 0.7
CENTERED_M: Final = 0.2  # further from its line, a car may find one at the curb in its way
MOST_SKEW: Final = 0.22
DICE_MASK: Final = 2**48 - 1


@rule
def axle_m(body: Body) -> float:
    """From the body's center back to the rear axle."""
    return body.nose_m - body.length * 0.5


@rule
def tail_m(body: Body) -> float:
    """From the rear axle to the rear bumper."""
    return body.length - body.nose_m


@rule
def axle_of(body: Body) -> tuple[float, float]:
    back_m = axle_m(body)
    return body.x - back_m * body.cos, body.y - back_m * body.sin


@rule
def nose_along_m(traffic: Traffic, car: int) -> float:
    return traffic.places[car].along_m + traffic.bodies[car].nose_m


@rule
def tail_along_m(traffic: Traffic, car: int) -> float:
    return traffic.places[car].along_m - tail_m(traffic.bodies[car])


@rule
def progress_m(place: Place) -> float:
    """The odometer's reading."""
    return place.odometer_m + place.along_m


@rule
def queue_length_m(traffic: Traffic, car: int) -> float:
    """What the car takes up in a queue."""
    return traffic.bodies[car].length + traffic.drivers[car].min_gap_m


@rule
def desired_mps(traffic: Traffic, car: int) -> float:
    lane = traffic.network.lanes[int(traffic.routes[car].lanes[0])]
    return traffic.drivers[car].speed_factor * lane.limit_mps


@rule
def is_off_line(place: Place) -> bool:
    return not INNER_OFFSET_M < place.offset_m < OUTER_OFFSET_M or abs(place.skew) > MOST_SKEW


@hot_rule
def traits_of(traffic: Traffic, car: int) -> Traits:
    return TRAITS[traffic.maneuvers[car].kind]


@hot_rule
def is_wreck(traffic: Traffic, car: int) -> bool:
    return traits_of(traffic, car).activity == Activity.WRECKED


@hot_rule
def is_bus(traffic: Traffic, car: int) -> bool:
    return traffic.routes[car].user == User.BUS


@hot_rule
def forces_way(traffic: Traffic, car: int) -> bool:
    """Whether others make room for it, and it for nobody: it has a siren on, or is fleeing."""
    return traffic.intents[car].siren or not traffic.drivers[car].yields_to_sirens


@rule
def is_winching(traffic: Traffic, car: int) -> bool:
    """Whether it is a tow truck that has pulled up at its wreck."""
    intent = traffic.intents[car]
    return intent.halts and intent.beacons and traffic.bodies[car].speed == 0


@rule
def id_of(traffic: Traffic, car: int) -> int:
    return traffic.looks[car].id if car != NOBODY else 0


@rule
def door_of(journey: Journey) -> Door:
    return Door(wide(journey.door_x), wide(journey.door_y), wide(journey.door_way))


@hot_rule
def ease(traffic: Traffic, car: int, pedal_mps2: float, reason: int, blocker: int) -> None:
    """Take this pedal if it is the most cautious so far."""
    pedals, wait = traffic.pedals[car], traffic.waits[car]
    if pedal_mps2 < pedals.pedal_mps2:
        pedals.pedal_mps2, wait.reason, wait.blocker = pedal_mps2, reason, blocker
        wait.at_gate = False


@rule
def wait_for(traffic: Traffic, car: int, reason: int, blocker: int) -> None:
    """Note whom a standing car waits for, when no pedal has said so."""
    wait = traffic.waits[car]
    wait.reason, wait.blocker, wait.blocker_id = reason, blocker, id_of(traffic, blocker)


@rule
def steer_for(traffic: Traffic, car: int, aim_m: float, switch_m: float, later_m: float) -> None:
    """Aim for one offset, and from a distance along the present leg for another."""
    pedals = traffic.pedals[car]
    pedals.aim_m, pedals.later_aim_m = aim_m, later_m
    pedals.switch_m = FAR if switch_m == FAR else traffic.places[car].odometer_m + switch_m


@rule
def begin(traffic: Traffic, car: int, kind: int) -> None:
    maneuver = traffic.maneuvers[car]
    maneuver.kind, maneuver.elapsed_s, maneuver.pause_s, maneuver.subject_id = kind, 0.0, 0.0, 0
    maneuver.retry_s, maneuver.held_s, maneuver.insists = 0.0, 0.0, False
    steer_for(traffic, car, 0.0, FAR, 0.0)
    if TRAITS[kind].routine:
        traffic.bodies[car].in_driveway = False
    if not TRAITS[kind].reverses:
        traffic.pedals[car].gear = 1


@rule
def put_body(traffic: Traffic, car: int, pose: AxlePose) -> None:
    """For a new car, at a pose on the piece that its place is on."""
    body, place = traffic.bodies[car], traffic.places[car]
    x, y, body.cos, body.sin = pose
    body.heading = body.last_heading = math.atan2(body.sin, body.cos)
    body.x = body.last_x = place.origin_x + x + axle_m(body) * body.cos
    body.y = body.last_y = place.origin_y + y + axle_m(body) * body.sin
    place.cell = cell_of(traffic.network, tile_of(body.x), tile_of(body.y))
    find_level(traffic.network, body)


@rule
def announce(traffic: Traffic, kind: int, car: int, other: int) -> None:
    tally, body = traffic.tally[0], traffic.bodies[car]
    if tally.happenings < len(traffic.happenings):
        event = traffic.happenings[tally.happenings]
        event.kind, event.x, event.y = kind, body.x, body.y
        event.car, event.other = id_of(traffic, car), id_of(traffic, other)
        tally.happenings += 1


@rule
def roll(driver: Driver) -> float:
    """A number from 0 up to 1. Each driver has its own stream, so threads cannot reorder draws."""
    driver.dice = (driver.dice * 25214903917 + 11) & DICE_MASK
    return driver.dice / 2.0**48


@rule
def scrambled(number: int) -> int:
    """Dice that have nothing in common with those of the next number."""
    for _ in range(3):
        number = (number ^ number >> 24) * 0xD6E8FEB86659 & DICE_MASK
    return number


@rule
def roll_between(driver: Driver, bounds: tuple[float, float]) -> float:
    return bounds[0] + roll(driver) * (bounds[1] - bounds[0])

"""What happens when bodies meet: momentum, wrecks, fire and blasts."""

from __future__ import annotations

import math
from typing import Final

import numpy as np

from roadsim.jit import kernel, rule
from roadsim.sim.bodies import (
    REACH_M,
    Body,
    body_of,
    gap_from_sides,
    scenery_at,
    separation_m,
    tiles_near,
)
from roadsim.sim.claims import begin
from roadsim.sim.clock import DECISION_S
from roadsim.sim.events import EventKind
from roadsim.sim.motion import HARDEST_BRAKING_MPS2, find_place, set_velocity
from roadsim.sim.records import NOBODY, Car, Maneuver, Scene
from roadsim.sim.scene import clamp, report, square_at
from roadsim.sim.vehicles import BURNING, MODELS, WRECKED, Activity

MASS_KG: Final = np.array([model.mass_kg for model in MODELS], np.float64)
BOUNCE: Final = 0.2
NOTICED_MPS: Final = 0.7  # changes of speed: one that counts as a bump,
WRECKING_MPS: Final = 2.6  # one that wrecks a car,
EXPLODING_MPS: Final = 5.5  # and one that blows it up
FASTEST_SPIN: Final = 5.0
STALE_M: Final = 5.0  # how far a car can be from where it was listed
CRASH_FUSE_S: Final = 0.7
FIRE_FUSE_S: Final = 1.5
BLAST_M: Final = 6.0  # from the body
BLAST_SHOVE_MPS: Final = 2.8
IGNITING_M: Final = 1.0
PILE_UP_M: Final = 15.0  # how far from a contact its push may be passed on in one step
MOST_ROUNDS: Final = 5
BURNING_S: Final = 22.0
WRECK_S: Final = 40.0  # until it is cleared
STRANDED_S: Final = 45.0  # until a damaged car that cannot regain its lane is written off


@kernel
def collide(scene: Scene) -> None:
    for row in range(len(scene.cars)):
        if scene.cars[row].at_risk and collide_one(scene, row):
            # Parting two cars can press one into a third, so go round again until none overlap.
            for _ in range(MOST_ROUNDS):
                if not collide_near(scene, scene.cars[row]):
                    break


@rule
def collide_near(scene: Scene, car: Car) -> bool:
    touched = False
    left, top, right, bottom = tiles_near(body_of(car), PILE_UP_M)
    for y in range(top, bottom + 1):
        for x in range(left, right + 1):
            row = square_at(scene, x, y).first
            while row != NOBODY:
                touched |= scene.cars[row].at_risk and collide_one(scene, row)
                row = scene.cars[row].next
    return touched


@rule
def collide_one(scene: Scene, row: int) -> bool:
    car = scene.cars[row]
    touched = False
    left, top, right, bottom = tiles_near(body_of(car), REACH_M + STALE_M)
    for y in range(top, bottom + 1):
        for x in range(left, right + 1):
            square = square_at(scene, x, y)
            if square.solid and car.astray and separation_m(body_of(car), scenery_at(x, y)) < 0:
                hit(scene, row, NOBODY, scenery_at(x, y))
                touched = True
            other = square.first
            while other != NOBODY:
                body = body_of(scene.cars[other])
                if other != row and separation_m(body_of(car), body) < 0:
                    hit(scene, row, other, body)
                    touched = True
                other = scene.cars[other].next
    return touched


@rule
def contact(a: Body, b: Body) -> tuple[float, float, float, float, float]:
    """The depth of an overlap, the direction from a to b, and the point where they meet."""
    gap_m, nx, ny = gap_from_sides(a, b)
    other_gap_m, back_x, back_y = gap_from_sides(b, a)
    intruder, toward = b, -1.0
    if other_gap_m > gap_m:
        gap_m, nx, ny, intruder, toward = other_gap_m, -back_x, -back_y, a, 1.0
    # The intruder's leading corner, or the middle of its side if that lies flat on the other.
    cos, sin = intruder.cos, intruder.sin
    ahead_m = intruder.half_length * clamp(toward * (nx * cos + ny * sin) * 8, 1.0)
    aside_m = intruder.half_width * clamp(toward * (ny * cos - nx * sin) * 8, 1.0)
    x, y = intruder.x + ahead_m * cos - aside_m * sin, intruder.y + ahead_m * sin + aside_m * cos
    return -gap_m, nx, ny, x, y


@rule
def response(car: Car, nx: float, ny: float, x: float, y: float) -> tuple[float, float, float]:
    """For a push at a point: the speed there along it, the speed that a unit impulse adds there,
    and the spin that it adds."""
    mass_kg = MASS_KG[car.model]
    lever_m = clamp((x - car.x) * ny - (y - car.y) * nx, car.length / 2)
    spin = lever_m / (mass_kg * (car.length**2 + car.width**2) / 12)
    along = car.forward_mps * (car.cos * nx + car.sin * ny)
    across = car.slip_mps * (car.cos * ny - car.sin * nx)
    return along + across + car.spin * lever_m, 1 / mass_kg + spin * lever_m, spin


@rule
def shove(car: Car, east_mps: float, south_mps: float, spin: float) -> None:
    forward = car.forward_mps + east_mps * car.cos + south_mps * car.sin
    slip = car.slip_mps + south_mps * car.cos - east_mps * car.sin
    car.spin = clamp(car.spin + spin, FASTEST_SPIN)
    set_velocity(car, forward, slip, car.spin)
    car.at_risk = car.astray = car.damaged = True
    car.pedal_mps2 = -HARDEST_BRAKING_MPS2


@rule
def hit(scene: Scene, row: int, other_row: int, obstacle: Body) -> None:
    """Part a car from another, or from scenery, and exchange their momentum."""
    car = scene.cars[row]
    depth_m, nx, ny, x, y = contact(body_of(car), obstacle)
    closing_mps, give, spin = response(car, nx, ny, x, y)
    other_mps, other_give, other_spin = 0.0, 0.0, 0.0
    if other_row != NOBODY:
        other_mps, other_give, other_spin = response(scene.cars[other_row], nx, ny, x, y)
    impulse = max(closing_mps - other_mps, 0.0) * (1 + BOUNCE) / (give + other_give)
    apart_m = (depth_m + 0.005) / (give + other_give)
    harm = take_blow(car, -nx, -ny, impulse, -spin, apart_m * give)
    culprit, victim_id = car, 0
    if other_row != NOBODY:
        other = scene.cars[other_row]
        harm = max(harm, take_blow(other, nx, ny, impulse, other_spin, apart_m * other_give))
        culprit, victim_id = (car, other.id) if closing_mps > -other_mps else (other, car.id)
    if harm >= 0:
        report(scene, harm, culprit, victim_id)


@rule
def take_blow(car: Car, nx: float, ny: float, impulse: float, spin: float, moved_m: float) -> int:
    """Push a car, and return the kind of event that its harm amounts to, or -1."""
    change_mps = impulse / MASS_KG[car.model]
    car.x += nx * moved_m
    car.y += ny * moved_m
    shove(car, nx * change_mps, ny * change_mps, spin * impulse)
    find_place(car)
    if car.maneuver == Maneuver.WRECK or change_mps < NOTICED_MPS:
        return -1
    if change_mps < WRECKING_MPS:
        return EventKind.BUMP.value
    wreck(car, CRASH_FUSE_S if change_mps > EXPLODING_MPS else 0.0)
    return EventKind.CRASH.value


@rule
def wreck(car: Car, fuse_s: float) -> None:
    begin(car, Maneuver.WRECK)
    car.activity, car.lamps, car.fuse_s = Activity.WRECKED, WRECKED | BURNING, fuse_s
    car.siren, car.pedal_mps2 = False, -HARDEST_BRAKING_MPS2


@rule
def explode(scene: Scene, row: int) -> None:
    car = scene.cars[row]
    report(scene, EventKind.EXPLOSION, car, 0)
    left, top, right, bottom = tiles_near(body_of(car), BLAST_M + REACH_M + STALE_M)
    for y in range(top, bottom + 1):
        for x in range(left, right + 1):
            other_row = square_at(scene, x, y).first
            while other_row != NOBODY:
                other = scene.cars[other_row]
                gap_m = max(separation_m(body_of(car), body_of(other)), 0.0)
                if other_row != row and gap_m < BLAST_M:
                    east, south = other.x - car.x, other.y - car.y
                    push = BLAST_SHOVE_MPS * (1 - gap_m / BLAST_M) / (math.hypot(east, south) + 0.1)
                    shove(other, east * push, south * push, 0.0)
                    if gap_m < IGNITING_M and other.maneuver != Maneuver.WRECK:
                        wreck(other, FIRE_FUSE_S)
                other_row = other.next


@kernel
def blow_up(scene: Scene, row: int) -> None:
    car = scene.cars[row]
    wreck(car, 0.0)
    report(scene, EventKind.NUKED, car, 0)
    explode(scene, row)


@kernel
def burn(scene: Scene) -> None:
    """Age the wrecks, and count those whose time is up."""
    tally = scene.tally[0]
    tally.spent = 0
    for row in range(len(scene.cars)):
        car = scene.cars[row]
        if car.maneuver == Maneuver.WRECK:
            car.wrecked_s += DECISION_S
            tally.spent += car.wrecked_s >= WRECK_S
            if car.wrecked_s > BURNING_S:
                car.lamps &= ~BURNING
            if car.fuse_s > 0:
                car.fuse_s -= DECISION_S
                if car.fuse_s <= 0:
                    explode(scene, row)
        elif car.maneuver == Maneuver.PARKED:
            if car.leaving:
                write_off(car, WRECK_S - 1)
        elif car.damaged:
            car.damaged = car.astray
            if car.astray_s > STRANDED_S and car.maneuver == Maneuver.RECOVER:
                write_off(car, WRECK_S - 10)


@rule
def write_off(car: Car, age_s: float) -> None:
    """Leave a car to be towed away, without fire."""
    wreck(car, 0.0)
    car.lamps, car.wrecked_s = 0, age_s

"""What happens when bodies meet: momentum, wrecks and blasts."""

from __future__ import annotations

import math
from typing import Final

import numpy as np

from roadsim.compiled.jit import kernel, rule
from roadsim.compiled.phases import phase
from roadsim.compiled.records import NOBODY
from roadsim.network.network import cell_of
from roadsim.network.shapes import clamp
from roadsim.sim.events import EventKind
from roadsim.sim.physics.boxes import (
    Rectangle,
    box_of,
    gap_from_sides,
    is_within,
    separation_m,
    tiles_near,
)
from roadsim.sim.physics.motion import set_velocity
from roadsim.sim.physics.walls import nearest_wall
from roadsim.sim.state.car import announce, begin, is_wreck
from roadsim.sim.state.kinds import AFTER_CRASH
from roadsim.sim.state.levels import are_apart, footing_of
from roadsim.sim.state.traffic import FAR, Traffic
from roadsim.sim.vehicles import BURNING, MODELS, WRECKED, Activity

MASS_KG: Final = np.array([model.mass_kg for model in MODELS], np.float64)
BOUNCE: Final = 0.2
NOTICED_MPS: Final = 0.7  # changes of speed: one that counts as a bump,
WRECKING_MPS: Final = 2.6  # one that wrecks a car,
EXPLODING_MPS: Final = 5.5  # and one that blows it up
FASTEST_SPIN: Final = 5.0
STALE_M: Final = 6.0  # how far a car can be from where it was listed
CRASH_FUSE_S: Final = 0.7
FIRE_FUSE_S: Final = 1.5
BLAST_M: Final = 6.0  # from the body
BLAST_SHOVE_MPS: Final = 2.8
IGNITING_M: Final = 1.0
PILE_UP_M: Final = 15.0  # how far from a contact its push may be passed on in one step
MOST_ROUNDS: Final = 5


@phase
def find_contact(traffic: Traffic, start: int, stop: int) -> None:
    """Threads can share the looking, and at most steps there is nothing more to do."""
    for car in range(start, stop):
        if traffic.agenda[car].at_risk and touches(traffic, car, False):
            traffic.agenda[car].has_contact = traffic.tally[0].has_contact = True


@phase
def collide(traffic: Traffic) -> None:
    has_contact, traffic.tally[0].has_contact = traffic.tally[0].has_contact, False
    for car in range(len(traffic.agenda) if has_contact else 0):
        if not traffic.agenda[car].has_contact:
            continue
        traffic.agenda[car].has_contact = False
        if touches(traffic, car, True):
            # Parting two cars can press one into a third, so go round again until none overlap.
            for _ in range(MOST_ROUNDS):
                if not collide_near(traffic, car):
                    break


@rule
def collide_near(traffic: Traffic, car: int) -> bool:
    touched = False
    left, top, right, bottom = tiles_near(box_of(traffic.bodies[car]), PILE_UP_M)
    for y in range(top, bottom + 1):
        for x in range(left, right + 1):
            other = int(traffic.first_in_cell[cell_of(traffic.network, x, y)])
            while other != NOBODY:
                touched |= traffic.agenda[other].at_risk and touches(traffic, other, True)
                other = traffic.places[other].next_in_cell
    return touched


@rule
def touches(traffic: Traffic, car: int, hits: bool) -> bool:
    """Whether a car overlaps anything. With `hits`, it also bounces off."""
    body, footing, touched = (
        traffic.bodies[car],
        footing_of(traffic.network, traffic.bodies[car]),
        False,
    )
    if traffic.places[car].astray and not body.in_driveway:
        gap_m, wall = nearest_wall(traffic.network, box_of(body), footing, 0.0)
        touched = gap_m < 0
        if touched and hits:
            hit(traffic, car, NOBODY, wall)
    reach_m = traffic.conditions[0].reach_m
    left, top, right, bottom = tiles_near(box_of(body), reach_m + STALE_M)
    for y in range(top, bottom + 1):
        for x in range(left, right + 1):
            other = int(traffic.first_in_cell[cell_of(traffic.network, x, y)])
            while other != NOBODY:
                box = box_of(traffic.bodies[other])
                near = abs(box.x - body.x) < 2 * reach_m and abs(box.y - body.y) < 2 * reach_m
                meets = other != car and near and is_within(box_of(body), box, 0.0)
                if meets and not are_apart(
                    traffic.network, footing, footing_of(traffic.network, traffic.bodies[other])
                ):
                    if hits:
                        hit(traffic, car, other, box)
                    touched = True
                other = traffic.places[other].next_in_cell
    return touched


@rule
def contact(a: Rectangle, b: Rectangle) -> tuple[float, float, float, float, float]:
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
def response(
    traffic: Traffic, car: int, nx: float, ny: float, x: float, y: float
) -> tuple[float, float, float]:
    """For a push at a point: the speed there along it, the speed that a unit impulse adds there,
    and the spin that it adds."""
    if car == NOBODY:
        return 0.0, 0.0, 0.0
    body, mass_kg = traffic.bodies[car], MASS_KG[traffic.looks[car].model]
    lever_m = clamp((x - body.x) * ny - (y - body.y) * nx, body.length / 2)
    spin = lever_m / (mass_kg * (body.length**2 + body.width**2) / 12)
    along = body.forward_mps * (body.cos * nx + body.sin * ny)
    across = body.slip_mps * (body.cos * ny - body.sin * nx)
    return along + across + body.spin * lever_m, 1 / mass_kg + spin * lever_m, spin


@rule
def shove(traffic: Traffic, car: int, east_mps: float, south_mps: float, spin: float) -> None:
    body = traffic.bodies[car]
    forward = body.forward_mps + east_mps * body.cos + south_mps * body.sin
    slip = body.slip_mps + south_mps * body.cos - east_mps * body.sin
    body.spin = clamp(body.spin + spin, FASTEST_SPIN)
    set_velocity(body, forward, slip, body.spin)
    traffic.agenda[car].at_risk = traffic.places[car].astray = traffic.damage[car].damaged = True
    brake_hard(traffic, car)


@rule
def brake_hard(traffic: Traffic, car: int) -> None:
    pedals = traffic.pedals[car]
    pedals.pedal_mps2, pedals.straight_m = -traffic.conditions[0].hardest_braking_mps2, -FAR


@rule
def hit(traffic: Traffic, car: int, other: int, obstacle: Rectangle) -> None:
    """Part a car from another, or from scenery, and exchange their momentum."""
    depth_m, nx, ny, x, y = contact(box_of(traffic.bodies[car]), obstacle)
    closing_mps, give, spin = response(traffic, car, nx, ny, x, y)
    other_mps, other_give, other_spin = response(traffic, other, nx, ny, x, y)
    impulse = max(closing_mps - other_mps, 0.0) * (1 + BOUNCE) / (give + other_give)
    apart_m = (depth_m + 0.005) / (give + other_give)
    harm = take_blow(traffic, car, -nx, -ny, impulse, -spin, apart_m * give)
    if other != NOBODY:
        moved_m = apart_m * other_give
        harm = max(harm, take_blow(traffic, other, nx, ny, impulse, other_spin, moved_m))
        if closing_mps <= -other_mps:
            car, other = other, car
    if harm >= 0:
        announce(traffic, harm, car, other)


@rule
def take_blow(
    traffic: Traffic, car: int, nx: float, ny: float, impulse: float, spin: float, moved_m: float
) -> int:
    """Push a car, and return the kind of event that its harm amounts to, or -1."""
    change_mps = impulse / MASS_KG[traffic.looks[car].model]
    traffic.bodies[car].x += nx * moved_m
    traffic.bodies[car].y += ny * moved_m
    shove(traffic, car, nx * change_mps, ny * change_mps, spin * impulse)
    if is_wreck(traffic, car) or change_mps < NOTICED_MPS:
        return -1
    if change_mps < WRECKING_MPS:
        return EventKind.BUMP.value
    wreck(traffic, car, CRASH_FUSE_S if change_mps > EXPLODING_MPS else 0.0)
    return EventKind.CRASH.value


@rule
def wreck(traffic: Traffic, car: int, fuse_s: float) -> None:
    begin(traffic, car, AFTER_CRASH)
    looks = traffic.looks[car]
    looks.activity, looks.lamps = Activity.WRECKED, WRECKED | BURNING
    traffic.damage[car].fuse_s, traffic.intents[car].siren = fuse_s, False
    brake_hard(traffic, car)


@rule
def explode(traffic: Traffic, car: int) -> None:
    announce(traffic, EventKind.EXPLOSION, car, NOBODY)
    blast, footing = box_of(traffic.bodies[car]), footing_of(traffic.network, traffic.bodies[car])
    left, top, right, bottom = tiles_near(blast, BLAST_M + traffic.conditions[0].reach_m + STALE_M)
    for y in range(top, bottom + 1):
        for x in range(left, right + 1):
            other = int(traffic.first_in_cell[cell_of(traffic.network, x, y)])
            while other != NOBODY:
                box = box_of(traffic.bodies[other])
                gap_m = max(separation_m(blast, box), 0.0)
                is_shielded = are_apart(
                    traffic.network, footing, footing_of(traffic.network, traffic.bodies[other])
                )
                if other != car and gap_m < BLAST_M and not is_shielded:
                    east, south = box.x - blast.x, box.y - blast.y
                    push = BLAST_SHOVE_MPS * (1 - gap_m / BLAST_M) / (math.hypot(east, south) + 0.1)
                    shove(traffic, other, east * push, south * push, 0.0)
                    if gap_m < IGNITING_M and not is_wreck(traffic, other):
                        wreck(traffic, other, FIRE_FUSE_S)
                other = traffic.places[other].next_in_cell


@kernel
def blow_up(traffic: Traffic, car: int) -> None:
    wreck(traffic, car, 0.0)
    announce(traffic, EventKind.NUKED, car, NOBODY)
    explode(traffic, car)

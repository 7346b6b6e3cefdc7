"""Who is where: the people in each cell, and how far one is from a vehicle."""

from __future__ import annotations

import math
from typing import Final

from roadsim.compiled.jit import hot_rule, rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.network import cell_of, tile_of
from roadsim.sim.physics.boxes import Rectangle, box_of, tiles_near
from roadsim.sim.state.crowd import Crowd, Part
from roadsim.sim.state.levels import Footing, are_apart, deck_at, footing_along, footing_of
from roadsim.sim.state.traffic import Traffic

STALE_M: Final = 1.0  # how far a person can be from where it was listed
TURNING_S: Final = 1.2  # for which a vehicle in a driveway may go any way
FURTHEST_CORNER_M: Final = 12.0  # of any vehicle, from where its center was listed


@hot_rule
def is_on_foot(crowd: Crowd, person: int) -> bool:
    return crowd.walkers[person].part >= Part.WALKING


@hot_rule
def first_person(traffic: Traffic, x: int, y: int) -> int:
    """On a tile, or NOBODY."""
    spot = traffic.crowd.spots[cell_of(traffic.network, x, y)]
    return wide(spot.first_person) if spot.listed == traffic.crowd.register[0].round else NOBODY


@hot_rule
def list_person(traffic: Traffic, person: int) -> None:
    crowd, now = traffic.crowd, traffic.crowd.register[0].round
    feet, walker = crowd.feet[person], crowd.walkers[person]
    walker.cell = cell_of(traffic.network, tile_of(feet.x), tile_of(feet.y))
    spot = crowd.spots[walker.cell]
    walker.next_in_cell = spot.first_person if spot.listed == now else NOBODY
    spot.first_person, spot.listed = person, now


@hot_rule
def gap_to_m(box: Rectangle, x: float, y: float) -> float:
    """From a point to a box, and negative inside it."""
    east, south = x - box.x, y - box.y
    end_m = abs(east * box.cos + south * box.sin) - box.half_length
    side_m = abs(south * box.cos - east * box.sin) - box.half_width
    if end_m > 0 and side_m > 0:
        return math.sqrt(end_m * end_m + side_m * side_m)
    return max(end_m, side_m)


@rule
def footing_on_foot(traffic: Traffic, person: int) -> Footing:
    network, feet = traffic.network, traffic.crowd.feet[person]
    footway = traffic.crowd.ways.footways[traffic.crowd.walkers[person].footway]
    deck = deck_at(network, feet.x, feet.y, 0.0)
    return footing_along(network, deck, feet.x, feet.y, footway.cos, footway.sin)


@hot_rule
def can_meet(traffic: Traffic, person: int, car: int) -> bool:
    """Not if they are on the two levels of a flyover."""
    network = traffic.network
    return not network.extent[0].has_flyovers or not are_apart(
        network, footing_on_foot(traffic, person), footing_of(network, traffic.bodies[car])
    )


@rule
def is_crowded(traffic: Traffic, box: Rectangle, within_m: float) -> bool:
    """Whether anybody is so near a box."""
    crowd = traffic.crowd
    left, top, right, bottom = tiles_near(box, within_m + STALE_M)
    for y in range(top, bottom + 1 if len(crowd.feet) else top):
        for x in range(left, right + 1):
            person = first_person(traffic, x, y)
            while person != NOBODY:
                if gap_to_m(box, crowd.feet[person].x, crowd.feet[person].y) < within_m:
                    return True
                person = wide(crowd.walkers[person].next_in_cell)
    return False


@rule
def has_room_for_person(traffic: Traffic, x: float, y: float, room_m: float) -> bool:
    """Whether no vehicle is so near a point, nor is about to be."""
    left, top, right, bottom = tiles_near(Rectangle(x, y, 1.0, 0.0, 0.0, 0.0), FURTHEST_CORNER_M)
    for tile_y in range(top, bottom + 1):
        for tile_x in range(left, right + 1):
            car = int(traffic.first_in_cell[cell_of(traffic.network, tile_x, tile_y)])
            while car != NOBODY:
                body = traffic.bodies[car]
                run_m, box = body.speed * min(abs(body.speed), 2.0) / 4, box_of(body)
                soon = Rectangle(
                    box.x + run_m * box.cos,
                    box.y + run_m * box.sin,
                    box.cos,
                    box.sin,
                    box.half_length + abs(run_m),
                    box.half_width,
                )
                turning_m = TURNING_S * min(abs(body.speed), 4.0) * body.in_driveway
                if gap_to_m(soon, x, y) < room_m + turning_m:
                    return False
                car = wide(traffic.places[car].next_in_cell)
    return True

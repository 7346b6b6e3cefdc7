"""How long a car with its siren on will take to reach a tile, through the traffic as it is now."""

from __future__ import annotations

from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.city.city import City
from roadsim.city.grid import Form
from roadsim.compiled.jit import kernel
from roadsim.compiled.records import NOBODY
from roadsim.network.network import cell_of
from roadsim.sim.maneuvers import depart, park
from roadsim.sim.police.guidance import DrivenWay
from roadsim.sim.state.car import traits_of
from roadsim.sim.state.traffic import Traffic

FORESEEN_TILES: Final = 12  # beyond these, the cars that are there now will have gone
ONE_WAY_SHARE: Final = 0.5  # of its cars that are in the siren's own lane
STILL_HELD: Final = 0.7
CRUISING_MPS: Final = 15.0


class Drive(NamedTuple):
    """What takes time on a course."""

    start: float
    tiles: float
    corners: float
    junctions: float
    turning_round: float
    standstill: float  # the share of its cruising speed that it lacks
    standing_near: float  # cars that go its way
    moving_near: float
    cars_beyond: float
    oncoming: float
    fixtures: float


# The seconds for each, fitted by `./dev bench eta`.
SECONDS: Final = Drive(1.0, 0.74, 1.81, 0.4, 5.4, 0.15, 1.25, 0.82, 0.31, 0.29, 1.7)


def eta_s(traffic: Traffic, city: City, car: int, course: DrivenWay) -> float:
    """The longer a siren has been held up, the longer that is likely to last."""
    in_flow, is_urgent = traits_of(traffic, car).in_flow, traffic.intents[car].siren
    held_s = float(traffic.waits[car].stopped_s) if is_urgent and in_flow else 0.0
    return float(np.dot(SECONDS, drive_of(traffic, city, car, course))) + STILL_HELD * held_s


def drive_of(traffic: Traffic, city: City, car: int, course: DrivenWay) -> Drive:
    tiles = np.array(course.tiles, np.int32)
    on_them = tiles[1:-1, 1], tiles[1:-1, 0]
    is_corner = np.diff(tiles, 2, axis=0).any(axis=1)
    is_diagonal = city.forms[on_them] == Form.DIAGONAL
    is_junction = (np.bitwise_count(city.arms[on_them]) > 2) & (city.forms[on_them] != Form.FLYOVER)
    return Drive(
        1,
        len(tiles) - 1,
        int((is_corner & ~is_diagonal).sum()),
        int(is_junction.sum()),
        course.turns_round,
        max(1 - abs(float(traffic.bodies[car].speed)) / CRUISING_MPS, 0.0),
        *_count_cars(traffic, car, tiles),
    )


@kernel
def _count_cars(
    traffic: Traffic, car: int, tiles: NDArray[np.int32]
) -> tuple[float, float, float, float, float]:
    """On a course, by where they were at the last survey."""
    standing = moving = beyond = oncoming = fixtures = 0.0
    mine = traffic.bodies[car]
    for index in range(len(tiles) - 1):
        x, y = tiles[index, 0], tiles[index, 1]
        east, south = tiles[index + 1, 0] - x, tiles[index + 1, 1] - y
        other = int(traffic.first_in_cell[cell_of(traffic.network, x, y)])
        while other != NOBODY:
            body, is_aside = traffic.bodies[other], park.is_parked(traffic, other)
            is_one_way = traffic.network.pieces[traffic.places[other].piece].is_one_way
            share = ONE_WAY_SHARE if is_one_way else 1.0
            is_ahead = index > 0 or (body.x - mine.x) * east + (body.y - mine.y) * south > 0
            if other == car or not is_ahead or is_aside or depart.is_waiting(traffic, other):
                pass
            elif not traits_of(traffic, other).in_flow:
                fixtures += 1
            elif body.cos * east + body.sin * south < -0.5:
                oncoming += 1
            elif index > FORESEEN_TILES:
                beyond += share
            elif body.speed < 3:
                standing += share
            else:
                moving += share
            other = traffic.places[other].next_in_cell
    return standing, moving, beyond, oncoming, fixtures

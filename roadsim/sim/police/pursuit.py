"""Spotting a speeder, hailing a suspect, and knowing when it has stopped."""

from __future__ import annotations

import math
from enum import Enum, auto
from typing import Final

from roadsim.compiled.jit import kernel, rule
from roadsim.compiled.records import NOBODY
from roadsim.network.network import cell_of, tile_of
from roadsim.sim.duty import SIGHT_TILES
from roadsim.sim.maneuvers import park
from roadsim.sim.police.guidance import Guidance
from roadsim.sim.state.car import is_bus, traits_of
from roadsim.sim.state.route import lane_of
from roadsim.sim.state.traffic import Traffic
from roadsim.sim.vehicles import Role

HEARD_M: Final = 60.0  # a suspect with a siren this near looks for a curb
CLOSE_M: Final = 24.0  # and one that stands with a siren this near is pulled over
CORNERING_M: Final = 16.0  # a getaway car held with one this near gives up
STOPPED_S: Final = 1.5  # for which a suspect stands before the officers count it as stopped
CORNERED_S: Final = 6.0  # the same for a getaway car, which does not give up at every corner
MOST_HAILS: Final = 40  # one at each decision, after which a suspect stops where it is
TICKET_S: Final = 10.0
CREEPING_MPS: Final = 4.0
SCREECHING_MPS2: Final = 4.8


class Closeness(Enum):
    BEHIND = auto()
    ON_ITS_TAIL = auto()  # and ignored so far
    STOPPED = auto()


def close_in(traffic: Traffic, guidance: Guidance, car: int, suspect: int, hails: int) -> Closeness:
    """Hail a suspect that is within earshot."""
    away_m = distance_m(traffic, car, suspect)
    lane, along_m = traffic.routes[suspect].lanes[0], traffic.places[suspect].along_m
    is_behind = lane == traffic.routes[car].lanes[0] and along_m < traffic.places[car].along_m
    traffic.intents[car].quarry_lane = NOBODY if is_behind else lane
    if away_m >= HEARD_M or not 0 <= (moves := guidance.moves_between(car, suspect)) <= 5:
        return Closeness.BEHIND
    flees = traffic.looks[suspect].role == Role.GETAWAY
    close = away_m < (CORNERING_M if flees else CLOSE_M) and moves <= 3
    stands = traffic.waits[suspect].stopped_s > (CORNERED_S if flees else STOPPED_S)
    if close and (stands or park.is_parked(traffic, suspect)):
        return Closeness.STOPPED
    # A siren that only creeps in a queue would keep a suspect at the curb for minutes.
    coming_mps = CREEPING_MPS if traits_of(traffic, suspect).at_curb else 0.0
    if not flees and (close or traffic.bodies[car].speed > coming_mps):
        hail(traffic, suspect, halts=hails > MOST_HAILS)
    return Closeness.ON_ITS_TAIL if close and not flees else Closeness.BEHIND


def hail(traffic: Traffic, suspect: int, halts: bool) -> None:
    intent = traffic.intents[suspect]
    intent.parks, intent.ticket_s = True, TICKET_S
    intent.halts = halts and not park.is_pulling_over(traffic, suspect)
    if is_bus(traffic, suspect):  # no curb has room for it
        intent.parks, intent.halts = False, True


@rule
def distance_m(traffic: Traffic, one: int, other: int) -> float:
    a, b = traffic.bodies[one], traffic.bodies[other]
    return math.hypot(a.x - b.x, a.y - b.y)


@kernel
def speeder_near(traffic: Traffic, car: int) -> int:
    """A driver within sight who is speeding or is wanted for it, or NOBODY."""
    x, y, speeder = tile_of(traffic.bodies[car].x), tile_of(traffic.bodies[car].y), NOBODY
    for tile_y in range(y - SIGHT_TILES, y + SIGHT_TILES + 1):
        for tile_x in range(x - SIGHT_TILES, x + SIGHT_TILES + 1):
            other = int(traffic.first_in_cell[cell_of(traffic.network, tile_x, tile_y)])
            while other != NOBODY:
                role, in_flow = traffic.looks[other].role, traits_of(traffic, other).in_flow
                offends = role == Role.SPEEDER or (
                    role == Role.RECKLESS and is_fast(traffic, other)
                )
                if offends and in_flow and not traffic.intents[other].parks:
                    speeder = max(speeder, other)
                other = traffic.places[other].next_in_cell
    return speeder


@rule
def is_fast(traffic: Traffic, car: int) -> bool:
    """For the limit, or for the bend that it is in."""
    body = traffic.bodies[car]
    limit_mps = lane_of(traffic.network, traffic.routes[car], 0).limit_mps
    return body.speed > limit_mps or body.speed**2 * abs(body.curvature) > SCREECHING_MPS2

"""Claims on the connectors of a junction, and which of them are in a car's way.

A claim says how far to either side of its connector a vehicle sweeps. Two are in each other's way
if together they sweep more than the gap between their connectors.
"""

from __future__ import annotations

from enum import IntEnum
from typing import Final, NamedTuple

from roadsim.compiled.atomics import swap
from roadsim.compiled.jit import hot_rule, rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.network import Connector, Network
from roadsim.sim.junctions.oncoming_gaps import can_pass_behind, can_time
from roadsim.sim.state.car import is_off_line, tail_along_m
from roadsim.sim.state.marks import CLAIMS, mark_junction
from roadsim.sim.state.route import connector_of, lane_of
from roadsim.sim.state.traffic import Route, Traffic

ANYWHERE_DM: Final = 255  # for a car that is off its line
LEAVING_S: Final = 1.0  # less than a standing car takes to reach another's way


class Claim(IntEnum):
    HELD = 0
    WANTED = 1  # by those who have waited longest
    COMING = 2  # a car will ask for it in a moment


class Rank(IntEnum):
    """Whom a car gives way to, of those whose ways meet its own."""

    BY_THE_RULES = 0
    FIRST = 1
    LAST = 2


class Rivals(NamedTuple):
    """What others have claimed across one car's way."""

    holder: int  # of those who hold any of it, the one that has stood longest, or NOBODY
    is_taken: bool  # held, or wanted
    is_outranked: bool  # by one that holds it
    will_be_outranked: bool  # by one that is coming


@hot_rule
def reach_dm(traffic: Traffic, car: int) -> int:
    return ANYWHERE_DM if is_off_line(traffic.places[car]) else wide(traffic.bodies[car].sweep_dm)


@hot_rule
def claim(traffic: Traffic, route: Route, leg: int, kind: int, width_dm: int) -> None:
    """The widest is kept in any order, since a thread that displaces a wider one puts it back."""
    junction = lane_of(traffic.network, route, leg).junction
    mark_junction(traffic, junction)
    first = traffic.network.junctions[junction].first_claim
    slot = CLAIMS * (first + connector_of(traffic.network, route, leg).index) + kind
    while traffic.claims[slot] < width_dm:
        width_dm = max(width_dm, swap(traffic.claims, slot, width_dm))


@hot_rule
def own_claim(network: Network, route: Route, junction: int) -> int:
    """The index of the connector that a car holds already, if it is to come back that way."""
    for leg in range(route.reserved):
        if lane_of(network, route, leg).junction == junction:
            return wide(connector_of(network, route, leg).index)
    return NOBODY


@rule
def rivals_of(
    traffic: Traffic, car: int, route: Route, leg: int, follows_in: bool, rank: int
) -> Rivals:
    """One that `follows_in` does not mind those who merge with it."""
    network, claims, reaches_dm = traffic.network, traffic.claims, reach_dm(traffic, car)
    junction = network.junctions[lane_of(network, route, leg).junction]
    first_conflict = connector_of(network, route, leg).first_conflict
    holder, longest_s, is_taken, is_outranked, will_be = NOBODY, -1.0, False, False, False
    own = own_claim(network, route, lane_of(network, route, leg).junction)
    for index in range(junction.connectors):
        slot = CLAIMS * (junction.first_claim + index)
        held_dm, wanted_dm = claims[slot + Claim.HELD.value], claims[slot + Claim.WANTED.value]
        coming_dm = claims[slot + Claim.COMING.value]
        if held_dm | wanted_dm | coming_dm == 0 or index == own:
            continue
        conflict = network.conflicts[first_conflict + index]
        room_dm = max(wide(conflict.gap_dm) - traffic.bodies[car].sweep_dm, 0)
        yields = conflict.yields if rank == Rank.BY_THE_RULES else rank == Rank.LAST
        is_taken |= wanted_dm > room_dm
        will_be |= yields and coming_dm > room_dm
        is_followed = follows_in and conflict.merges and held_dm < ANYWHERE_DM
        if held_dm > max(wide(conflict.gap_dm) - reaches_dm, 0) and not is_followed:
            its = network.connectors[junction.first_connector + index]
            lane = wide(network.spans[junction.first_span + its.entry].lane)
            is_timed = conflict.meets_dm > 0 and can_time(traffic, car, route, leg)
            if is_timed and held_dm < ANYWHERE_DM and can_pass_behind(traffic, car, lane):
                continue
            awaits_gap = yields and junction.signal != NOBODY and traffic.bodies[car].speed == 0
            if awaits_gap and held_dm < ANYWHERE_DM and are_as_good_as_gone(traffic, lane, its):
                continue
            is_taken, is_outranked = True, is_outranked or (yields and held_dm > room_dm)
            other = traffic.occupancy[lane].holder
            if other != NOBODY and traffic.waits[other].stopped_s > longest_s:
                holder, longest_s = other, traffic.waits[other].stopped_s
    return Rivals(holder, is_taken, is_outranked, will_be)


@rule
def are_as_good_as_gone(traffic: Traffic, lane: int, connector: Connector) -> bool:
    """Whether all who cross from this lane are about to leave, and too fast to stop before."""
    occupancy, grip_mps2 = traffic.occupancy[lane], traffic.conditions[0].grip_mps2
    end_m, other = traffic.network.lanes[lane].length_m + connector.length_m, wide(occupancy.first)
    if occupancy.is_held_from_afar or other == NOBODY or traffic.routes[other].reserved == 0:
        return False
    while other != NOBODY and traffic.routes[other].reserved > 0:
        speed = max(traffic.bodies[other].forward_mps, 0.0)
        if tail_along_m(traffic, other) + speed * min(speed / (2 * grip_mps2), LEAVING_S) < end_m:
            return False
        other = wide(traffic.places[other].behind)
    return True

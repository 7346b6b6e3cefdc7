"""Granting junctions: to the longest wait first, and only with room beyond."""

from __future__ import annotations

from typing import Final

from roadsim.compiled.jit import rule, wide
from roadsim.compiled.phases import phase
from roadsim.compiled.records import NOBODY
from roadsim.sim.junctions.claims import Claim, claim, reach_dm
from roadsim.sim.junctions.crosswalks import sees_people_ahead
from roadsim.sim.junctions.detours import try_detour
from roadsim.sim.junctions.lane_choice import get_in_lane
from roadsim.sim.junctions.merging import mark_merging
from roadsim.sim.junctions.oncoming_gaps import can_time
from roadsim.sim.junctions.refusals import is_dead_end, is_urgent, refusal, turns_late
from roadsim.sim.junctions.reservations import hold
from roadsim.sim.junctions.room import circles_overfull_ring, next_refuge
from roadsim.sim.state.car import forces_way, queue_length_m, roll, wait_for
from roadsim.sim.state.kinds import Reason
from roadsim.sim.state.marks import mark_lane
from roadsim.sim.state.patience import LONG_WAIT_S, PATIENCE_S
from roadsim.sim.state.read_ahead import read_askers_ahead
from roadsim.sim.state.route import connector_of, lane_of, occupancy_of
from roadsim.sim.state.traffic import Traffic

HURRY_S: Final = 4.0  # added to the wait of those in a siren's way, when they weigh a detour
CRAWLING_MPS: Final = 5.0
RASHNESS: Final = 0.02  # the chance at each refusal that a driver who takes risks ignores it


@phase
def grant_junctions(traffic: Traffic, start: int, stop: int) -> None:
    """Answer at the clusters where these cars were the first to ask. No answer affects another."""
    for first in range(start, stop):
        read_askers_ahead(traffic, first)
        if traffic.agenda[first].asks_first:
            cluster = wide(traffic.waits[first].cluster)
            while traffic.first_asker[cluster] != NOBODY:
                answer(traffic, take_foremost(traffic, cluster))


@rule
def take_foremost(traffic: Traffic, cluster: int) -> int:
    """Take the asker of the highest rank off the list. Between equals, the lower row goes first."""
    waits, before = traffic.waits, NOBODY
    foremost = car = int(traffic.first_asker[cluster])
    while waits[car].next_asker != NOBODY:
        other = waits[car].next_asker
        lead_s = waits[other].rank_s - waits[foremost].rank_s
        if lead_s > 0 or (lead_s == 0 and other < foremost):
            foremost, before = other, car
        car = other
    if before == NOBODY:
        traffic.first_asker[cluster] = waits[foremost].next_asker
    else:
        waits[before].next_asker = waits[foremost].next_asker
    return foremost


@rule
def answer(traffic: Traffic, car: int) -> None:
    route, wait, urgent = traffic.routes[car], traffic.waits[car], is_urgent(traffic, car)
    if traffic.network.extent[0].has_neighbors and not get_in_lane(traffic, car, wide(wait.gate)):
        return
    if urgent:
        turn_off_for_siren(traffic, car)
    reason, other = refusal(traffic, car, route, wait.gate)
    waited_s = wait.waited_s + HURRY_S * (urgent and not traffic.intents[car].siren)
    is_stuck = is_dead_end(reason) or (reason == Reason.GIVE_WAY and not route.guided)
    if circles_overfull_ring(traffic, car):  # its own exit may wait for the place that it takes
        is_stuck, waited_s = True, LONG_WAIT_S
    if is_stuck and (waited_s > 0 or lane_of(traffic.network, route, wait.gate).is_ring):
        taken, culprit = try_detour(traffic, car, wait.gate, waited_s)
        if taken:
            reason, other = refusal(traffic, car, route, wait.gate)
        elif culprit != NOBODY and is_dead_end(reason):
            other = culprit  # it waits for whoever blocks any of its exits
    if reason == Reason.NOTHING or takes_a_chance(traffic, car, reason):
        route.reserved = next_refuge(traffic.network, route, wait.gate)
        route.trespasses |= reason != Reason.NOTHING
        if wait.gate == 0:
            route.passes_behind = can_time(traffic, car, route, 0)
        wait.refusal, wait.waited_s = Reason.NOTHING, 0.0
        hold(traffic, car, wait.gate, True)
        mark_merging(traffic, car, wait.gate)
        return
    wait.refusal = reason
    if wait.at_gate:
        wait_for(traffic, car, reason, other)
    takes_turns = connector_of(traffic.network, route, wait.gate).takes_turns
    if urgent or takes_turns or wait.waited_s > PATIENCE_S or turns_late(traffic, car):
        keep_its_turn(traffic, car)


@rule
def turn_off_for_siren(traffic: Traffic, car: int) -> None:
    """In slow traffic, a driver with nowhere to go leaves a siren's route at the first chance."""
    route, gate = traffic.routes[car], traffic.waits[car].gate
    on_its_route = route.connectors[gate] == occupancy_of(traffic, route, gate).siren_connector
    free_to = not forces_way(traffic, car)
    if on_its_route and free_to and traffic.bodies[car].speed < CRAWLING_MPS:
        try_detour(traffic, car, gate, HURRY_S)


@rule
def takes_a_chance(traffic: Traffic, car: int, reason: int) -> bool:
    """With other cars, but never with people."""
    driver = traffic.drivers[car]
    tempted = driver.takes_risks and not is_dead_end(reason)
    tempted = tempted and traffic.bodies[car].speed > CRAWLING_MPS and roll(driver) < RASHNESS
    return tempted and not sees_people_ahead(traffic, car)


@rule
def keep_its_turn(traffic: Traffic, car: int) -> None:
    """Keep those who have waited less out of a refused car's way, and out of its room."""
    network, route, wait = traffic.network, traffic.routes[car], traffic.waits[car]
    refuge = next_refuge(network, route, wait.gate)
    if wait.refusal == Reason.CROSS_TRAFFIC or turns_late(traffic, car):
        for leg in range(wait.gate, refuge):
            claim(traffic, route, leg, Claim.WANTED, reach_dm(traffic, car))
    is_due = wait.waited_s > LONG_WAIT_S and not is_dead_end(wait.refusal)
    if is_due or wait.refusal in (Reason.CROSS_TRAFFIC, Reason.EXIT_FULL):
        beyond = mark_lane(traffic, route.lanes[refuge])
        beyond.wanted_m += queue_length_m(traffic, car)
        beyond.comer = car if beyond.comer == NOBODY else beyond.comer

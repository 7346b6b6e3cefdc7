"""Every reason for which a car may not cross a junction yet."""

from __future__ import annotations

from typing import Final

from roadsim.city.grid import Turn
from roadsim.city.settings import JunctionControl
from roadsim.compiled.jit import rule
from roadsim.compiled.records import NOBODY
from roadsim.network.network import Junction
from roadsim.sim.junctions.claims import Rank, rivals_of
from roadsim.sim.junctions.crosswalks import is_kept_for_people
from roadsim.sim.junctions.merging import can_follow_in
from roadsim.sim.junctions.oncoming_gaps import can_time, has_gap
from roadsim.sim.junctions.room import Refusal, lack_of_room, next_refuge, overhangs_junction
from roadsim.sim.junctions.signals import is_timed, movement_of, shows_green
from roadsim.sim.state.car import forces_way
from roadsim.sim.state.kinds import Reason
from roadsim.sim.state.patience import LONG_WAIT_S, STANDING_S
from roadsim.sim.state.route import connector_of, lane_of, occupancy_of
from roadsim.sim.state.traffic import Route, Traffic, Wait

FULL_STOP_S: Final = 0.3
CLEARING_S: Final = 4.0
RING_WAIT_S: Final = 1.0  # after which it takes a gap for which those on the ring must ease off
SIREN_STUCK_S: Final = 8.0  # a siren that has stood so long is not coming, so others go


@rule
def refusal(traffic: Traffic, car: int, route: Route, gate: int) -> Refusal:
    refuge = next_refuge(traffic.network, route, gate)
    reason, other = lack_of_room(traffic, car, route, gate, refuge)
    if reason != Reason.NOTHING:
        return reason, other
    siren = occupancy_of(traffic, route, refuge).siren
    listens = traffic.drivers[car].yields_to_sirens and traffic.waits[car].waited_s < LONG_WAIT_S
    is_coming = siren != NOBODY and traffic.waits[siren].stopped_s < SIREN_STUCK_S
    if is_coming and listens and not is_urgent(traffic, car):
        return Reason.SIREN.value, siren
    is_minor = False
    for leg in range(gate, refuge):
        is_minor |= connector_of(traffic.network, route, leg).is_minor
        reason, other = refusal_to_cross(traffic, car, route, leg, is_minor)
        if reason != Reason.NOTHING:
            return reason, other
    return Reason.NOTHING.value, NOBODY


@rule
def is_dead_end(reason: int) -> bool:
    """Whether a refusal is of the way itself, which another connector might avoid."""
    return reason in (Reason.EXIT_FULL, Reason.WAY_BLOCKED, Reason.MANEUVER, Reason.SIREN)


@rule
def is_urgent(traffic: Traffic, car: int) -> bool:
    """Whether a car has its siren on, or is in the way of one."""
    lane = traffic.routes[car].lanes[max(traffic.waits[car].gate, 0)]
    return traffic.intents[car].siren or traffic.occupancy[lane].siren != NOBODY


@rule
def refusal_to_cross(traffic: Traffic, car: int, route: Route, leg: int, is_minor: bool) -> Refusal:
    """`is_minor` says whether its way so far, through junctions that touch, is a minor one."""
    network, wait = traffic.network, traffic.waits[car]
    lane, connector = lane_of(network, route, leg), connector_of(network, route, leg)
    junction = network.junctions[lane.junction]
    is_inside = lane.length_m == 0 and junction.control != JunctionControl.NONE
    rank = (
        (Rank.LAST.value if is_minor else Rank.FIRST.value)
        if is_inside
        else Rank.BY_THE_RULES.value
    )
    is_eager = lane_of(network, route, leg + 1).is_ring and wait.waited_s > RING_WAIT_S
    leaves_gap = junction.has_priority and not is_eager
    if junction.signal != NOBODY:
        movement = movement_of(network, route, max(wait.gate, 0))
        if not (is_inside or may_pass_light(traffic, car, junction.signal, movement)):
            # Green would not help it past a car that is stuck there, so it waits for that too.
            holder = rivals_of(traffic, car, route, leg, False, rank).holder
            is_blocked = holder != NOBODY and is_stuck(traffic, holder, junction)
            return Reason.RED_LIGHT.value, holder if is_blocked else NOBODY
        leaves_gap = shows_green(traffic.signals[junction.signal], movement)
        if not is_inside and movement & network.plans[junction.signal].allowed == 0:
            rank = Rank.LAST.value
    must_stop = junction.control == JunctionControl.STOP and not (
        is_inside or traffic.intents[car].siren
    )
    if must_stop and wait.stopped_s < FULL_STOP_S:
        return Reason.STOP_SIGN.value, NOBODY
    if is_kept_for_people(traffic, car, lane.junction, connector):
        return Reason.PEDESTRIAN.value, NOBODY
    follows_in = connector.merges and can_follow_in(traffic, car, route, leg)
    rivals = rivals_of(traffic, car, route, leg, follows_in, rank)
    holder = rivals.holder
    if holder == NOBODY and connector.turn == Turn.BACK:
        holder = overhangs_junction(traffic, car, route, leg)
    if holder != NOBODY and is_stuck(traffic, holder, junction):
        return Reason.WAY_BLOCKED.value, holder
    is_outranked = rivals.is_outranked or (leaves_gap and rivals.will_be_outranked)
    if leaves_gap and connector.is_minor and can_time(traffic, car, route, leg):
        is_outranked = is_outranked or not has_gap(traffic, car, traffic.signals[junction.signal])
    if is_outranked and not (wait.waited_s > connector.patience_s or is_urgent(traffic, car)):
        return Reason.GIVE_WAY.value, holder
    if holder != NOBODY or rivals.is_taken:
        return Reason.CROSS_TRAFFIC.value, holder
    return Reason.NOTHING.value, NOBODY


@rule
def is_stuck(traffic: Traffic, holder: int, junction: Junction) -> bool:
    """Not so one that has stood at the line, and is only now setting off."""
    wait = traffic.waits[holder]
    has_leave = wait.cluster == junction.cluster and wait.waited_s == 0
    sets_off = traffic.pedals[holder].pedal_mps2 > 0 or has_leave
    return wait.stopped_s > STANDING_S and not sets_off


@rule
def may_pass_light(traffic: Traffic, car: int, row: int, movement: int) -> bool:
    signal, plan = traffic.signals[row], traffic.network.plans[row]
    if shows_green(signal, movement):
        return True
    if forces_way(traffic, car):
        return True
    # Who has waited through the green for a gap turns on amber, or just after a fixed one.
    is_amber = signal.movements & movement != 0
    is_late = is_timed(signal, plan) and not signal.amber and signal.elapsed_s < CLEARING_S
    is_late &= signal.movements != 0  # but not while people set off
    return (is_amber or is_late) and had_green(traffic.waits[car])


@rule
def turns_late(traffic: Traffic, car: int) -> bool:
    """Whether it had green, and is still to go though that is over."""
    network, route, wait = traffic.network, traffic.routes[car], traffic.waits[car]
    lane = lane_of(network, route, wait.gate)
    row = network.junctions[lane.junction].signal
    is_at_light = row != NOBODY and lane.length_m > 0 and had_green(wait)
    return is_at_light and not shows_green(
        traffic.signals[row], movement_of(network, route, wait.gate)
    )


@rule
def had_green(wait: Wait) -> bool:
    gave_way = wait.refusal in (Reason.GIVE_WAY, Reason.CROSS_TRAFFIC, Reason.PEDESTRIAN)
    return gave_way and wait.waited_s > 0

"""Telling a junction that a car is coming, and joining the list of those who ask to cross it."""

from __future__ import annotations

from typing import Final

from roadsim.city.settings import JunctionControl
from roadsim.compiled.atomics import set_bits, swap
from roadsim.compiled.jit import hot_rule, rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.sim.junctions.claims import Claim, claim
from roadsim.sim.junctions.refusals import had_green, is_dead_end, is_urgent
from roadsim.sim.junctions.reservations import blocks_junction
from roadsim.sim.junctions.room import LAST_GATE, next_refuge
from roadsim.sim.junctions.signals import movement_of, shows_green
from roadsim.sim.state.kinds import Reason
from roadsim.sim.state.marks import mark_junction
from roadsim.sim.state.patience import LONG_WAIT_S
from roadsim.sim.state.route import connector_of, lane_of
from roadsim.sim.state.traffic import Traffic

HEAD_START_S: Final = 500.0
OVERDUE_S: Final = 60.0  # after which the longest wait goes first, even before a siren
TURNING_WAIT_S: Final = 6.0  # for a gap on green, after which it calls for the lights to change


@hot_rule
def request_junction(traffic: Traffic, car: int) -> None:
    network, wait, agenda = traffic.network, traffic.waits[car], traffic.agenda[car]
    wait.cluster, agenda.asks_first = NOBODY, False
    if not 0 <= wait.gate <= LAST_GATE:
        return
    urgent = is_urgent(traffic, car)
    has_green = announce_approach(traffic, car, urgent)
    if wait.asks and (has_green or urgent or not waits_for_green(traffic, car)):
        junction = lane_of(network, traffic.routes[car], wait.gate).junction
        wait.cluster = network.junctions[junction].cluster
        wait.rank_s = wait.waited_s + head_start_s(traffic, car, urgent, has_green)
        mark_junction(traffic, wait.cluster)
        wait.next_asker = swap(traffic.first_asker, wait.cluster, car)
        agenda.asks_first = wait.next_asker == NOBODY


@rule
def waits_for_green(traffic: Traffic, car: int) -> bool:
    """Whether it has been told so, and nothing else could change the answer."""
    wait = traffic.waits[car]
    is_patient = wait.waited_s < LONG_WAIT_S and not traffic.drivers[car].takes_risks
    return wait.refusal == Reason.RED_LIGHT and is_patient


@rule
def head_start_s(traffic: Traffic, car: int, urgent: bool, has_green: bool) -> float:
    """First goes a car that stands where none should wait, then a siren, then those in its way.

    With those goes one that turns late on its green. One that is overdue ranks as a siren.
    """
    wait = traffic.waits[car]
    is_foremost = traffic.intents[car].siren or wait.waited_s > OVERDUE_S
    is_due = urgent or is_foremost or (had_green(wait) and not has_green)
    return HEAD_START_S * (is_due + is_foremost + 3 * blocks_junction(traffic, car))


@rule
def announce_approach(traffic: Traffic, car: int, urgent: bool) -> bool:
    """Tell the junction, and its lights, of a car that could use them. False if it has red."""
    network, route, wait = traffic.network, traffic.routes[car], traffic.waits[car]
    if is_dead_end(wait.refusal) and wait.waited_s < LONG_WAIT_S:
        return True
    refuge, is_green, is_minor = next_refuge(network, route, wait.gate), True, False
    lane = lane_of(network, route, wait.gate)
    junction = network.junctions[lane.junction]
    if junction.signal != NOBODY and lane.length_m > 0:
        signal, movement = traffic.signals[junction.signal], movement_of(network, route, wait.gate)
        is_green, has_turn = shows_green(signal, movement), signal.movements & movement != 0
        is_minor = movement & network.plans[junction.signal].allowed == 0
        turning = wait.refusal == Reason.GIVE_WAY
        if turning and has_turn and wait.waited_s > TURNING_WAIT_S:
            set_bits(signal, "turners", movement)
        else:
            set_bits(signal, "calls", movement)
        if urgent and is_for_police(traffic, car, wide(route.lanes[wait.gate])):
            set_bits(signal, "sirens", movement)
        if turning and signal.amber and has_turn:
            signal.busy = True  # every thread writes the same
    # In a junction of several tiles, two who turn across each other would give way for ever.
    for leg in range(wait.gate, refuge if refuge > wait.gate + 1 else 0):
        is_minor |= (
            connector_of(network, route, leg).is_minor and junction.control != JunctionControl.NONE
        )
    if is_green and not (is_minor or is_dead_end(wait.refusal)):
        for leg in range(wait.gate, refuge):
            claim(traffic, route, leg, Claim.COMING, traffic.bodies[car].sweep_dm)
    return is_green


@rule
def is_for_police(traffic: Traffic, car: int, lane: int) -> bool:
    """Of an urgent car. Drivers make way for a getaway car, but lights do not."""
    return traffic.intents[car].siren or traffic.intents[traffic.occupancy[lane].siren].siren

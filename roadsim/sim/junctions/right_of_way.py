"""Granting junctions: to the longest wait first, and only with room beyond."""

from __future__ import annotations

from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.jit import kernel, rule
from roadsim.mapfile.settings import Control
from roadsim.records import NOBODY
from roadsim.sim.junctions.detours import try_detour
from roadsim.sim.junctions.lane_choice import get_in_lane
from roadsim.sim.junctions.refusals import had_green, is_dead_end, is_urgent, refusal
from roadsim.sim.junctions.reservations import EVERY_CONNECTOR, blocks_junction, hold
from roadsim.sim.junctions.room import LAST_GATE, next_refuge
from roadsim.sim.junctions.signals import shows_green
from roadsim.sim.state.car import is_off_line, queue_length_m, roll, wait_for
from roadsim.sim.state.kinds import Reason
from roadsim.sim.state.marks import mark_junction, mark_lane
from roadsim.sim.state.read_ahead import CARS_AHEAD, prefetch_car, prefetch_road, read_ahead
from roadsim.sim.state.route import connector_of, lane_of, occupancy_of
from roadsim.sim.state.traffic import Traffic

HEAD_START_S: Final = 500.0
PATIENCE_S: Final = 3.0  # after which later cars no longer slip in ahead
LONG_WAIT_S: Final = 20.0  # after which they leave it its room even while it has red
OVERDUE_S: Final = 60.0
TURNING_WAIT_S: Final = 6.0  # for a gap on green, after which it calls for the lights to change
HURRY_S: Final = 4.0  # added to the wait of those in a siren's way, when they weigh a detour
CRAWLING_MPS: Final = 5.0
RASHNESS: Final = 0.02  # the chance at each refusal that a driver who takes risks ignores it


def grant_junctions(traffic: Traffic) -> None:
    cars, waits_s = np.empty(len(traffic.waits), np.int32), np.empty(len(traffic.waits), np.float32)
    count = _list_requests(traffic, cars, waits_s)
    _answer_requests(traffic, cars[np.argsort(-waits_s[:count], kind="stable")])


@kernel
def _list_requests(traffic: Traffic, cars: NDArray[np.int32], waits_s: NDArray[np.float32]) -> int:
    count = 0
    for car in range(len(traffic.waits)):
        read_ahead(traffic, car)
        wait = traffic.waits[car]
        if 0 <= wait.gate <= LAST_GATE:
            urgent = is_urgent(traffic, car)
            has_green = announce_approach(traffic, car, urgent)
            if wait.asks and (has_green or urgent or not waits_for_green(traffic, car)):
                cars[count] = car
                waits_s[count] = wait.waited_s + head_start_s(traffic, car, urgent, has_green)
                count += 1
    return count


@rule
def waits_for_green(traffic: Traffic, car: int) -> bool:
    """Whether it has been told so, and nothing else could change the answer."""
    wait = traffic.waits[car]
    is_patient = wait.waited_s < LONG_WAIT_S and not traffic.drivers[car].takes_risks
    return wait.refusal == Reason.RED_LIGHT and is_patient


@rule
def head_start_s(traffic: Traffic, car: int, urgent: bool, has_green: bool) -> float:
    """First goes a car that stands where none should wait, then a siren, then those in its way.

    With those go one that turns late on its green, and one that they have kept too long.
    """
    wait = traffic.waits[car]
    is_due = urgent or wait.waited_s > OVERDUE_S or (had_green(wait) and not has_green)
    return HEAD_START_S * (is_due + traffic.intents[car].siren + 3 * blocks_junction(traffic, car))


@rule
def announce_approach(traffic: Traffic, car: int, urgent: bool) -> bool:
    """Tell the junction, and its lights, of a car that could use them. False if it has red."""
    network, route, wait = traffic.network, traffic.routes[car], traffic.waits[car]
    if is_dead_end(wait.refusal) and wait.waited_s < LONG_WAIT_S:
        return True
    refuge, is_green = next_refuge(network, route, wait.gate), True
    lane, group = (
        lane_of(network, route, wait.gate),
        connector_of(network, route, wait.gate).way_in & 1,
    )
    junction = network.junctions[lane.junction]
    if junction.signal != NOBODY and lane.length_m > 0:
        signal = traffic.signals[junction.signal]
        is_green, turning = shows_green(signal, group), wait.refusal == Reason.GIVE_WAY
        signal.calls |= 1 << (1 - group if turning and wait.waited_s > TURNING_WAIT_S else group)
        signal.sirens |= urgent << group
        signal.busy |= turning and signal.amber and signal.group == group
    # In a junction of several tiles, two who turn across each other would give way for ever.
    is_minor = False
    for leg in range(wait.gate, refuge if refuge > wait.gate + 1 else 0):
        is_minor |= connector_of(network, route, leg).is_minor and junction.control != Control.NONE
    if is_green and not (is_minor or is_dead_end(wait.refusal)):
        for leg in range(wait.gate, refuge):
            row, connector = (
                lane_of(network, route, leg).junction,
                connector_of(network, route, leg),
            )
            mark_junction(traffic, row).coming |= connector.bit
    return is_green


@kernel
def _answer_requests(traffic: Traffic, cars: NDArray[np.int32]) -> None:
    for index in range(len(cars)):
        prefetch_car(traffic, cars[min(index + CARS_AHEAD, len(cars) - 1)])
        prefetch_road(traffic, cars[min(index + CARS_AHEAD // 2, len(cars) - 1)])
        car = int(cars[index])
        route, wait, urgent = traffic.routes[car], traffic.waits[car], is_urgent(traffic, car)
        if traffic.network.extent[0].has_twins and not get_in_lane(traffic, car, wait.gate + 0):
            continue
        if urgent:
            turn_off_for_siren(traffic, car)
        reason, other = refusal(traffic, car, route, wait.gate)
        waited_s = wait.waited_s + HURRY_S * (urgent and not traffic.intents[car].siren)
        is_stuck = is_dead_end(reason) or (reason == Reason.GIVE_WAY and not route.guided)
        if is_stuck and (waited_s > 0 or lane_of(traffic.network, route, wait.gate).is_ring):
            taken, culprit = try_detour(traffic, car, wait.gate, waited_s)
            if taken:
                reason, other = refusal(traffic, car, route, wait.gate)
            elif culprit != NOBODY and is_dead_end(reason):
                other = culprit  # it waits for whoever blocks any of its exits
        if reason == Reason.NOTHING or takes_a_chance(traffic, car, reason):
            route.reserved = next_refuge(traffic.network, route, wait.gate)
            route.trespasses |= reason != Reason.NOTHING
            wait.refusal, wait.waited_s = Reason.NOTHING, 0.0
            hold(traffic, car, wait.gate)
            continue
        wait.refusal = reason
        if wait.at_gate:
            wait_for(traffic, car, reason, other)
        takes_turns = connector_of(traffic.network, route, wait.gate).takes_turns
        if urgent or takes_turns or wait.waited_s > PATIENCE_S:
            keep_its_turn(traffic, car)


@rule
def turn_off_for_siren(traffic: Traffic, car: int) -> None:
    """In slow traffic, a driver with nowhere to go leaves a siren's route at the first chance."""
    route, gate = traffic.routes[car], traffic.waits[car].gate
    on_its_route = route.connectors[gate] == occupancy_of(traffic, route, gate).siren_connector
    free_to = traffic.drivers[car].yields_to_sirens and not traffic.intents[car].siren
    if on_its_route and free_to and traffic.bodies[car].speed < CRAWLING_MPS:
        try_detour(traffic, car, gate, HURRY_S)


@rule
def takes_a_chance(traffic: Traffic, car: int, reason: int) -> bool:
    driver = traffic.drivers[car]
    tempted = driver.takes_risks and not is_dead_end(reason)
    return tempted and traffic.bodies[car].speed > CRAWLING_MPS and roll(driver) < RASHNESS


@rule
def keep_its_turn(traffic: Traffic, car: int) -> None:
    """Keep those who have waited less out of a refused car's way, and out of its room."""
    network, route, wait = traffic.network, traffic.routes[car], traffic.waits[car]
    refuge = next_refuge(network, route, wait.gate)
    if wait.refusal == Reason.CROSS_TRAFFIC:
        for leg in range(wait.gate, refuge):
            bit = connector_of(network, route, leg).bit
            bits = EVERY_CONNECTOR if is_off_line(traffic.places[car]) else bit
            mark_junction(traffic, lane_of(network, route, leg).junction).wanted |= bits
    is_due = wait.waited_s > LONG_WAIT_S and not is_dead_end(wait.refusal)
    if is_due or wait.refusal in (Reason.CROSS_TRAFFIC, Reason.EXIT_FULL):
        mark_lane(traffic, route.lanes[refuge]).wanted_m += queue_length_m(traffic, car)

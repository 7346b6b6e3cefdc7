"""When the exit that a driver wants stays full, it takes one that has room."""

from __future__ import annotations

from typing import Final

from roadsim.compiled.jit import rule
from roadsim.compiled.records import NOBODY
from roadsim.compiled.tables import scratch_copy
from roadsim.network.network import lane_beyond
from roadsim.sim.junctions.refusals import is_dead_end, refusal
from roadsim.sim.junctions.room import next_refuge
from roadsim.sim.state.car import begin, roll, traits_of
from roadsim.sim.state.kinds import AFTER_DETOUR, Reason
from roadsim.sim.state.route import drop_itinerary, lane_of, may_stray_into, plan_from
from roadsim.sim.state.traffic import Traffic

ITINERARY_S: Final = 6.0  # longer before a detour, which costs a driver with a route more
SIREN_S: Final = 16.0  # the same for a siren, whose way is being cleared


@rule
def try_detour(traffic: Traffic, car: int, gate: int, waited_s: float) -> tuple[bool, int]:
    """Consider one connector, and take it if it is worth this wait and the way is open.

    Returns whether it did, and otherwise the car that stands in that way, if one does.
    """
    network, route, driver = traffic.network, traffic.routes[car], traffic.drivers[car]
    lane = lane_of(network, route, gate)
    connector = lane.first_connector + int(roll(driver) * lane.connectors)
    way = network.connectors[connector]
    patience_s = SIREN_S if traffic.intents[car].siren else ITINERARY_S * route.guided
    is_too_soon = way.detour_s + patience_s > waited_s and not way.circles
    if is_too_soon or not may_stray_into(network, route, lane_beyond(network, lane, way)):
        return False, NOBODY
    trial = scratch_copy(traffic.routes, car)
    drop_itinerary(trial)
    trial.connectors[gate] = connector
    plan_from(traffic, trial, driver, gate + 1)
    reason, other = refusal(traffic, car, trial, gate)
    if is_dead_end(reason) or reason == Reason.GIVE_WAY:
        return False, other
    trial.kept = next_refuge(network, trial, gate)
    traffic.routes[car] = trial
    if traits_of(traffic, car).committed:
        begin(traffic, car, AFTER_DETOUR)
    return True, NOBODY

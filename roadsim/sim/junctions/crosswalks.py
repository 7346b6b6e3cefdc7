"""Whose turn it is at a crosswalk: the people's or the drivers'.

Nobody sets off before every driver has either stopped or passed, and no car enters while somebody
is on it. So those who have set off never wait, and people and cars cannot lock each other.
"""

from __future__ import annotations

from typing import Final

from roadsim.city.grid import Turn
from roadsim.compiled.jit import hot_rule, rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.footways.tables import Crosswalk, CrosswalkKind
from roadsim.network.network import Connector, Junction, spans_in
from roadsim.sim.junctions.claims import Claim
from roadsim.sim.junctions.room import next_refuge
from roadsim.sim.junctions.signals import stage_of
from roadsim.sim.state.car import tail_along_m
from roadsim.sim.state.marks import CLAIMS
from roadsim.sim.state.patience import LONG_WAIT_S, STANDING_S
from roadsim.sim.state.route import connector_of, lane_of
from roadsim.sim.state.traffic import FAR, Traffic
from roadsim.sim.vehicles import Light
from roadsim.sim.walks import Holdup

LINE_M: Final = 2.0  # before the middle of a crosswalk along a street, where cars stop
GAP_WAIT_S: Final = 40.0  # for a gap along a street, after which drivers stop
RED_WAIT_S: Final = 150.0  # after which a person takes the lights for broken, and drivers stop
DRIVERS_WAIT_S: Final = 15.0  # after which no more people set off,
DRIVERS_TURN_S: Final = 10.0  # until so long after the last has crossed
CLEARING_S: Final = 5.0  # before the end of a parallel green, from when nobody sets off
SETTING_OFF_S: Final = 7.0  # that lights which people call give them,
CALLED_S: Final = 3.0  # after this much amber
BETWEEN_CALLS_S: Final = 35.0


@hot_rule
def is_crossed(traffic: Traffic, row: int) -> bool:
    return traffic.crowd.uses[row].crossed == traffic.crowd.register[0].round


@hot_rule
def is_asked(traffic: Traffic, row: int) -> bool:
    return traffic.crowd.uses[row].asked == traffic.crowd.register[0].round


@rule
def mark_crosswalk(traffic: Traffic, row: int, has_set_off: bool, waited_s: float) -> None:
    crowd, now = traffic.crowd, traffic.crowd.register[0].round
    crosswalk, use = crowd.ways.crosswalks[row], crowd.uses[row]
    if has_set_off:
        use.crossed = now
    else:
        use.waited_s, use.asked = max(waited_s, use.waited_s * (use.asked == now)), now
    if crosswalk.junction == NOBODY:
        for span in spans_in(traffic.network, crosswalk.tile_x, crosswalk.tile_y):
            watch = crowd.watches[traffic.network.spans[span].lane]
            watch.crossed = max(wide(watch.crossed), now)
    elif crosswalk.stages:
        signal = traffic.signals[traffic.network.junctions[crosswalk.junction].signal]
        signal.busy |= has_set_off and crosswalk.stages >> signal.stage & 1 != 0
        signal.walkers |= 0 if has_set_off else crosswalk.stages


@rule
def shows_walk(traffic: Traffic, row: int) -> bool:
    """Of a crosswalk that has lights."""
    network, crosswalk = traffic.network, traffic.crowd.ways.crosswalks[row]
    if crosswalk.junction == NOBODY:
        return 0 <= traffic.tally[0].time_s - traffic.crowd.uses[row].opens_s < SETTING_OFF_S
    number = network.junctions[crosswalk.junction].signal
    signal = traffic.signals[number]
    if signal.amber or not crosswalk.stages >> signal.stage & 1:
        return False
    green_s = stage_of(network, network.plans[number], signal.stage).green_s
    if signal.held != NOBODY or (green_s > 0 and signal.movements == 0):
        return True
    return signal.elapsed_s < max(SETTING_OFF_S, green_s - CLEARING_S) or (
        green_s == 0 and signal.movements != 0 and signal.calls & ~wide(signal.movements) == 0
    )


@rule
def light_for_drivers(traffic: Traffic, row: int) -> int:
    """Of a crossing whose lights people call."""
    since_s = traffic.tally[0].time_s - traffic.crowd.uses[row].opens_s
    if 0 <= since_s < SETTING_OFF_S or is_crossed(traffic, row):
        return Light.RED.value
    return Light.AMBER.value if since_s < 0 else Light.GREEN.value


@rule
def has_lights(crosswalk: Crosswalk) -> bool:
    return crosswalk.stages != 0 or crosswalk.kind == CrosswalkKind.LIGHTS


@rule
def gives_way(junction: Junction, connector: Connector) -> bool:
    """To people who wait where there are no lights: all but through traffic on a main road."""
    is_through = connector.turn == Turn.STRAIGHT and not connector.is_minor
    return not (is_through and (junction.has_priority or junction.signal != NOBODY))


@rule
def has_right_of_way(traffic: Traffic, row: int, is_granted: bool) -> bool:
    """Those who wait there. `is_granted` says whether they have it at once, with no lights."""
    crosswalk, use = traffic.crowd.ways.crosswalks[row], traffic.crowd.uses[row]
    if not is_asked(traffic, row) or traffic.tally[0].time_s < use.opens_s:
        return False
    if has_lights(crosswalk):
        return shows_walk(traffic, row) or use.waited_s > RED_WAIT_S
    return is_granted or use.waited_s > (
        GAP_WAIT_S if crosswalk.junction == NOBODY else LONG_WAIT_S
    )


@rule
def passes_over(connector: Connector, arm: int) -> bool:
    """A turn back sweeps past every arm."""
    return connector.turn == Turn.BACK or arm in (connector.way_in ^ 2, wide(connector.way_out))


@rule
def is_kept_for_people(traffic: Traffic, car: int, number: int, connector: Connector) -> bool:
    """Whether a car may not take this way through a junction yet."""
    is_kept, junction = False, traffic.network.junctions[number]
    for arm in range(4 if len(traffic.crowd.feet) else 0):
        row = int(traffic.crowd.ways.at_arm[4 * number + arm])
        if row == NOBODY or not passes_over(connector, arm):
            continue
        is_theirs = has_right_of_way(traffic, row, gives_way(junction, connector))
        if is_crossed(traffic, row) or (is_theirs and not traffic.intents[car].siren):
            is_kept = True
            ask_for_turn(traffic, car, row)
    return is_kept


@rule
def sees_people_ahead(traffic: Traffic, car: int) -> bool:
    """On any crosswalk up to the car's refuge, or about to be."""
    network, route, gate = traffic.network, traffic.routes[car], traffic.waits[car].gate
    for leg in range(gate, next_refuge(network, route, gate)):
        junction = lane_of(network, route, leg).junction
        connector = connector_of(network, route, leg)
        if is_kept_for_people(traffic, car, junction, connector):
            return True
    return False


@rule
def clear_of_people_m(traffic: Traffic, lane: int) -> float:
    """From a lane's start, up to where a car that is not there yet could meet somebody. Or FAR."""
    crowd, now = traffic.crowd, traffic.crowd.register[0].round
    if not len(crowd.feet):
        return FAR
    clear_m = wide(crowd.watches[lane].from_m) if crowd.watches[lane].strayed == now else FAR
    for row in range(crowd.ways.first_cut[lane], crowd.ways.first_cut[lane + 1]):
        cut = crowd.ways.cuts[row]
        if is_crossed(traffic, cut.crosswalk) or is_asked(traffic, cut.crosswalk):
            return min(clear_m, cut.at_m - LINE_M)
    return clear_m


@rule
def ask_for_turn(traffic: Traffic, car: int, row: int) -> None:
    if traffic.waits[car].yielded_s > DRIVERS_WAIT_S:
        traffic.crowd.uses[row].demanded = traffic.crowd.register[0].round  # any thread the same


@rule
def keep_time(traffic: Traffic, row: int) -> None:
    """Start the lights that have been called, or the turn that drivers have asked for."""
    use, time_s = traffic.crowd.uses[row], traffic.tally[0].time_s
    if traffic.crowd.ways.crosswalks[row].kind == CrosswalkKind.LIGHTS:
        if is_asked(traffic, row) and time_s > use.opens_s + BETWEEN_CALLS_S:
            use.opens_s = time_s + CALLED_S
    elif use.demanded == traffic.crowd.register[0].round:
        use.opens_s = time_s + DRIVERS_TURN_S


@rule
def holdup_at(traffic: Traffic, row: int) -> int:
    """What keeps a person from setting off, if anything."""
    crosswalk, use = traffic.crowd.ways.crosswalks[row], traffic.crowd.uses[row]
    if has_lights(crosswalk) and not (shows_walk(traffic, row) or use.waited_s > RED_WAIT_S):
        return Holdup.RED_LIGHT.value
    if traffic.tally[0].time_s < use.opens_s:
        return Holdup.DRIVERS_TURN.value
    if hears_siren(traffic, crosswalk):
        return Holdup.SIREN.value
    is_clear = is_asked(traffic, row) and use.contested != traffic.crowd.register[0].round
    if is_clear and (crosswalk.junction == NOBODY or is_junction_clear(traffic, row)):
        return Holdup.NOTHING.value
    return Holdup.TRAFFIC.value


@rule
def hears_siren(traffic: Traffic, crosswalk: Crosswalk) -> bool:
    for row in spans_in(traffic.network, crosswalk.tile_x, crosswalk.tile_y):
        span = traffic.network.spans[row]
        siren = traffic.occupancy[span.lane].siren
        if siren != NOBODY and traffic.waits[siren].stopped_s < STANDING_S:
            body = traffic.bodies[siren]
            if (crosswalk.x - body.x) * body.cos + (crosswalk.y - body.y) * body.sin > 0:
                return True
    return False


@rule
def is_junction_clear(traffic: Traffic, row: int) -> bool:
    """Of all who have leave to drive over a crosswalk, are about to have, or have a tail on it."""
    network, crosswalk = traffic.network, traffic.crowd.ways.crosswalks[row]
    junction = network.junctions[crosswalk.junction]
    for index in range(junction.connectors):
        connector = network.connectors[junction.first_connector + index]
        if not passes_over(connector, crosswalk.arm):
            continue
        slot = CLAIMS * (junction.first_claim + index)
        is_coming = traffic.claims[slot + Claim.COMING.value] > 0
        if traffic.claims[slot + Claim.HELD.value] > 0 or (
            is_coming and not has_right_of_way(traffic, row, gives_way(junction, connector))
        ):
            return False
        if connector.way_out == crosswalk.arm:
            lane = network.lanes[network.spans[junction.first_span + connector.entry].lane]
            last = traffic.occupancy[lane.first_exit + connector.exit].last
            if last != NOBODY and tail_along_m(traffic, last) < 0:
                return False
    return True

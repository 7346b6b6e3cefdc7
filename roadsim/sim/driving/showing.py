"""What a car shows of its intentions: its lamps, and a word for what it is doing."""

from __future__ import annotations

from typing import Final

from roadsim.city.grid import Turn
from roadsim.compiled.jit import hot_rule, rule, wide
from roadsim.compiled.phases import phase
from roadsim.network.network import Network
from roadsim.sim.physics.steering import aim_of
from roadsim.sim.state.car import is_wreck, traits_of
from roadsim.sim.state.kinds import Purpose, Reason
from roadsim.sim.state.route import connector_of, lane_of
from roadsim.sim.state.traffic import Traffic
from roadsim.sim.state.transit import PULLING_OUT_S
from roadsim.sim.vehicles import (
    BRAKE_LIGHTS,
    LEFT_SIGNAL,
    REVERSING,
    RIGHT_SIGNAL,
    SIREN,
    SKIDDING,
    Activity,
)

SIGNALING_M: Final = 30.0  # before a junction
LOOPING_CURVATURE: Final = 0.29  # only the loop of a turn back is this tight


@phase
def show_intentions(traffic: Traffic, start: int, stop: int) -> None:
    """No rule reads what this sets."""
    for car in range(start, stop):
        show(traffic, car)


@hot_rule
def show(traffic: Traffic, car: int) -> None:
    looks, pedals, traits = traffic.looks[car], traffic.pedals[car], traits_of(traffic, car)
    looks.activity = activity_of(traffic, car)
    if is_wreck(traffic, car):
        looks.lamps &= ~SKIDDING
        return
    pedal = pedals.pedal_mps2
    braking = pedal < -0.8 or (traffic.bodies[car].speed < 0.3 and pedal < 0.3)
    looks.lamps = (
        (BRAKE_LIGHTS if braking and not (traits.stays and traits.at_curb) else 0)
        | (SIREN if traffic.intents[car].siren or traffic.intents[car].beacons else 0)
        | (REVERSING if pedals.gear < 0 else 0)
        | indicators(traffic, car)
    )


@hot_rule
def indicators(traffic: Traffic, car: int) -> int:
    network, place, route = traffic.network, traffic.places[car], traffic.routes[car]
    pedals, traits = traffic.pedals[car], traits_of(traffic, car)
    if traits.stays or traffic.drivers[car].takes_risks:
        return 0
    if traits.activity == Activity.AT_STOP:
        pulls_out = 0 < traffic.runs[car].dwell_s <= PULLING_OUT_S
        return RIGHT_SIGNAL if pulls_out == (network.extent[0].side < 0) else LEFT_SIGNAL
    if (traits.in_flow and traits.fixture) or traffic.looks[car].activity == Activity.RECOVERING:
        return LEFT_SIGNAL | RIGHT_SIGNAL
    if traits.on_driveway and not traits.goes_in:
        return signal_for_bend(network, wide(place.piece))
    if traits.signals:
        return RIGHT_SIGNAL if traffic.maneuvers[car].side > 0 else LEFT_SIGNAL
    to_curb_m = aim_of(pedals, place, 0.0) - place.offset_m if traits.in_flow else -1.0
    if abs(to_curb_m) > 0.6:
        return RIGHT_SIGNAL if to_curb_m * network.pieces[place.piece].side > 0 else LEFT_SIGNAL
    if route.on_trip and traffic.journeys[car].turn_m < place.along_m + SIGNALING_M:
        way = network.spans[traffic.journeys[car].span].way
        return RIGHT_SIGNAL if traffic.journeys[car].door_way == (way + 1) & 3 else LEFT_SIGNAL
    turn = Turn.STRAIGHT.value if route.leaves else wide(connector_of(network, route, 0).turn)
    if turn == Turn.STRAIGHT or lane_of(network, route, 0).length_m > place.along_m + SIGNALING_M:
        return 0
    if turn == Turn.BACK:
        return LEFT_SIGNAL if network.pieces[place.piece].side > 0 else RIGHT_SIGNAL
    return RIGHT_SIGNAL if turn == Turn.RIGHT else LEFT_SIGNAL


@rule
def signal_for_bend(network: Network, row: int) -> int:
    """For the turn of a driveway, on this piece or the next."""
    is_ahead = network.pieces[row].curvature == 0 and not network.pieces[row].is_last
    curvature = network.pieces[row + is_ahead].curvature
    return RIGHT_SIGNAL if curvature > 0 else LEFT_SIGNAL if curvature < 0 else 0


@hot_rule
def activity_of(traffic: Traffic, car: int) -> int:
    traits, wait, intent = traits_of(traffic, car), traffic.waits[car], traffic.intents[car]
    if traits.stays and traits.at_curb and intent.ticket_s > 0:
        return Activity.PULLED_OVER.value
    if traits.activity == Activity.TURNING_ROUND:
        return shunting_activity(traffic.shunts[car].purpose)
    if intent.siren and traits.in_flow and not traits.committed:
        return Activity.CHASING.value if intent.quarry_id else Activity.RESPONDING.value
    if traits.rejoins and traffic.places[car].offset_m < -1:
        return Activity.OVERTAKING.value
    if traits.activity == Activity.AT_STOP and not traffic.runs[car].is_open:
        return Activity.DRIVING.value
    if traits.activity != Activity.DRIVING:
        return wide(traits.activity)
    if abs(traffic.network.pieces[traffic.places[car].piece].curvature) > LOOPING_CURVATURE:
        return Activity.TURNING_ROUND.value
    if wait.reason == Reason.SIREN or traffic.pedals[car].aim_m > 0:
        return Activity.GIVING_WAY.value
    if wait.reason == Reason.RED_LIGHT:
        return Activity.AT_RED.value
    if wait.reason == Reason.LEADER:
        driver = traffic.drivers[car]
        close = wait.gap_m < 2 * (driver.min_gap_m + driver.headway_s * traffic.bodies[car].speed)
        return Activity.FOLLOWING.value if close else Activity.DRIVING.value
    return Activity.DRIVING.value if wait.reason == Reason.NOTHING else Activity.YIELDING.value


@rule
def shunting_activity(purpose: int) -> int:
    if purpose in (Purpose.REGAIN_LANE, Purpose.BACK_OFF, Purpose.CENTER):
        return Activity.RECOVERING.value
    return Activity.TURNING_ROUND.value if purpose == Purpose.TURN_ROUND else Activity.PARKING.value

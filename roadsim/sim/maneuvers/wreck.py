"""Wrecks burn, and are cleared in the end. So is a damaged car that cannot regain its lane."""

from __future__ import annotations

from typing import Final

from roadsim.compiled.jit import rule
from roadsim.compiled.records import NOBODY
from roadsim.network.network import street_of
from roadsim.sim.clock import DECISION_S
from roadsim.sim.maneuvers.cruise import is_penned
from roadsim.sim.physics.crashes import explode, wreck
from roadsim.sim.state.car import is_bus
from roadsim.sim.state.kinds import Maneuver
from roadsim.sim.state.ledger import end_trip
from roadsim.sim.state.route import lane_of
from roadsim.sim.state.traffic import Traffic
from roadsim.sim.trips import Outcome
from roadsim.sim.vehicles import BURNING

BURNING_S: Final = 22.0
WRECK_S: Final = 40.0  # until it is cleared, where there are no tow trucks
STRANDED_S: Final = 45.0  # until a damaged car calls for a tow: no way back may exist
TRAPPED_S: Final = 15.0  # the same where no road leads out, which no giving way can mend


@rule
def advance(traffic: Traffic, car: int) -> None:
    damage = traffic.damage[car]
    damage.wrecked_s += DECISION_S
    traffic.tally[0].wrecks += 1
    if traffic.journeys[car].trip:
        end_trip(traffic, car, Outcome.WRECKED.value)
    if is_bus(traffic, car):
        traffic.runs[car].stop = NOBODY
    if damage.wrecked_s > BURNING_S:
        traffic.looks[car].lamps &= ~BURNING
    if damage.fuse_s > 0:
        damage.fuse_s -= DECISION_S
        if damage.fuse_s <= 0:
            explode(traffic, car)


@rule
def nurse(traffic: Traffic, car: int) -> None:
    """Watch over a car that has been hit, until it is back on its line."""
    damage, kind = traffic.damage[car], traffic.maneuvers[car].kind
    if kind in (Maneuver.PARKED, Maneuver.BLOCK):
        return
    damage.damaged = traffic.places[car].astray
    damage.stranded_s = damage.stranded_s + DECISION_S if damage.damaged else 0.0
    if damage.stranded_s > STRANDED_S and kind == Maneuver.CLEAR_AREA:
        write_off(traffic, car, 10.0)


@rule
def tow_if_trapped(traffic: Traffic, car: int) -> None:
    """A car has no way out after an edit, or when the police were sent up a one-way dead end."""
    route, stands = traffic.routes[car], traffic.waits[car].stopped_s > TRAPPED_S
    is_bound = route.on_trip and traffic.journeys[car].trip != 0
    is_trap = street_of(traffic.network, lane_of(traffic.network, route, route.reserved)).is_trap
    if stands and not is_bound and (is_trap or is_penned(traffic, car) or is_bus(traffic, car)):
        write_off(traffic, car, 5.0)


@rule
def write_off(traffic: Traffic, car: int, left_s: float) -> None:
    """Leave a car to be towed away, without fire."""
    wreck(traffic, car, 0.0)
    traffic.looks[car].lamps, traffic.damage[car].wrecked_s = 0, WRECK_S - left_s

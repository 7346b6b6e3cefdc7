"""What a car would say if asked what it is doing."""

from __future__ import annotations

from typing import Final

from roadsim.sim.records import Car, Maneuver, Reason
from roadsim.sim.vehicles import BURNING, Activity

_MANEUVERS: Final[dict[int, str]] = {
    Maneuver.SKIRT: "going round an obstacle",
    Maneuver.OVERTAKE: "overtaking",
    Maneuver.THREAD: "passing the traffic",
    Maneuver.DELIVER: "making a delivery",
    Maneuver.PARK: "pulling over",
    Maneuver.ENTER_TURN: "about to turn round",
    Maneuver.TURN: "turning round",
    Maneuver.RECOVER: "getting back to its lane",
}
# With a car to name, and without.
_REASONS: Final[dict[int, tuple[str, str]]] = {
    Reason.LEADER: ("following car {}", "following"),
    Reason.OBSTACLE: ("held up by car {}", "held up by the roadside"),
    Reason.CROSS_TRAFFIC: ("giving way to car {}", "nearing a junction"),
    Reason.RED_LIGHT: ("waiting for green", "waiting for green"),
    Reason.EXIT_FULL: ("waiting for room to cross", "waiting for room to cross"),
    Reason.WAY_BLOCKED: ("blocked by car {}", "looking for another way"),
    Reason.SIREN: ("pulling over for police {}", "waiting for a siren to pass"),
    Reason.MANEUVER: ("making room for car {}", "making room"),
    Reason.TURNING_PLACE: ("waiting to turn round after car {}", "waiting to turn round"),
}


def describe(car: Car) -> str:
    if car.maneuver == Maneuver.WRECK:
        return "burning" if car.lamps & BURNING else "waiting to be towed"
    if car.activity == Activity.PULLED_OVER:
        return "pulled over by the police"
    if car.maneuver == Maneuver.PARKED:
        return "parked" if car.berth == 0 else "waiting to pull out"
    if car.maneuver in _MANEUVERS:
        return "dropping back" if car.aborted else _MANEUVERS[car.maneuver]
    if car.siren and (car.speed > 2 or car.reason == Reason.NOTHING):
        return f"chasing car {car.quarry}" if car.quarry else "responding"
    if car.activity == Activity.DRIVING or car.reason == Reason.NOTHING:
        return "driving"
    if car.reason == Reason.LEADER and car.speed < 0.5:
        return f"waiting behind car {car.waits_for}"
    named, plain = _REASONS[car.reason]
    return named.format(car.waits_for) if car.waits_for else plain

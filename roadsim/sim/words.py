"""What a car would say if asked what it is doing."""

from __future__ import annotations

from typing import Final

from roadsim.sim.state.kinds import TRAITS, Maneuver, Reason
from roadsim.sim.state.traffic import Traffic
from roadsim.sim.vehicles import BURNING, Activity

_ACTIVITIES: Final[dict[int, str]] = {
    Activity.PULLED_OVER: "pulled over by the police",
    Activity.TURNING_ROUND: "turning round",
    Activity.RECOVERING: "getting back to its lane",
    Activity.PARKING: "pulling over",
    Activity.OVERTAKING: "pulling in",
}
# With a car to name, and without.
_REASONS: Final[dict[int, tuple[str, str]]] = {
    Reason.LEADER: ("following car {}", "following"),
    Reason.OBSTACLE: ("held up by car {}", "held up by the roadside"),
    Reason.CROSS_TRAFFIC: ("giving way to car {}", "nearing a junction"),
    Reason.GIVE_WAY: ("giving way to car {}", "waiting for a gap"),
    Reason.RED_LIGHT: ("waiting for green", "waiting for green"),
    Reason.EXIT_FULL: ("waiting for room behind car {}", "waiting for room to cross"),
    Reason.WAY_BLOCKED: ("blocked by car {}", "looking for another way"),
    Reason.SIREN: ("making way for police {}", "waiting for a siren to pass"),
    Reason.MANEUVER: ("making room for car {}", "making room"),
}


def describe(traffic: Traffic, car: int) -> str:
    looks, wait, intent = traffic.looks[car], traffic.waits[car], traffic.intents[car]
    kind, speed = Maneuver(traffic.maneuvers[car].kind), traffic.bodies[car].speed
    if looks.lamps & BURNING:
        return "burning"
    if looks.activity != Activity.PULLED_OVER and TRAITS[kind].words:
        return TRAITS[kind].words
    if looks.activity in _ACTIVITIES:
        return _ACTIVITIES[looks.activity]
    if intent.siren and (speed > 2 or wait.reason == Reason.NOTHING):
        return f"chasing car {intent.quarry_id}" if intent.quarry_id else "responding"
    if looks.activity == Activity.DRIVING or wait.reason == Reason.NOTHING:
        return "driving"
    if wait.reason == Reason.LEADER and speed < 0.5:
        return f"waiting behind car {wait.blocker_id}"
    named, plain = _REASONS[wait.reason]
    return named.format(wait.blocker_id) if wait.blocker_id else plain

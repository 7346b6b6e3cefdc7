"""What a car would say if asked what it is doing."""

from __future__ import annotations

from typing import Final

from roadsim.compiled.records import NOBODY
from roadsim.sim.frame import Car
from roadsim.sim.state.kinds import WORDS, Reason
from roadsim.sim.vehicles import BURNING, Activity, Role

_ACTIVITIES: Final[dict[int, str]] = {
    Activity.PULLED_OVER: "pulled over by the police",
    Activity.TURNING_ROUND: "turning round",
    Activity.RECOVERING: "getting back to its lane",
    Activity.PARKING: "pulling over",
    Activity.OVERTAKING: "pulling in",
}
_BUS_WORDS: Final = ("ending its run", "driving to its next stop")
# With a car to name, and without.
_REASONS: Final[dict[int, tuple[str, str]]] = {
    Reason.LEADER: ("following car {}", "following"),
    Reason.OBSTACLE: ("held up by car {}", "held up by the roadside"),
    Reason.CROSS_TRAFFIC: ("giving way to car {}", "nearing a junction"),
    Reason.GIVE_WAY: ("giving way to car {}", "waiting for a gap"),
    Reason.RED_LIGHT: ("waiting for green", "waiting for green"),
    Reason.EXIT_FULL: ("waiting for room behind car {}", "waiting for room to cross"),
    Reason.WAY_BLOCKED: ("blocked by car {}", "looking for another way"),
    Reason.SIREN: ("making way for car {}", "waiting for a siren to pass"),
    Reason.MANEUVER: ("making room for car {}", "making room"),
    Reason.STOP_SIGN: ("stopping at the sign", "stopping at the sign"),
    Reason.PEDESTRIAN: ("giving way to people", "giving way to people"),
    Reason.BUS: ("waiting behind bus {}", "waiting behind a bus"),
}


def describe(car: Car) -> str:
    words = WORDS[car.maneuver]
    if car.lamps & BURNING:
        return "burning"
    if car.winching:
        return f"winching the wreck of car {car.quarry_id} aboard"
    if car.role == Role.TOW and car.speed > 2 and (car.quarry_id or car.load):
        return "taking a wreck away" if car.load else f"fetching the wreck of car {car.quarry_id}"
    if car.is_open:
        return "letting people on and off"
    if car.activity != Activity.PULLED_OVER and words:
        return words
    if car.activity in _ACTIVITIES:
        return _ACTIVITIES[car.activity]
    if car.responding and (car.speed > 2 or car.reason == Reason.NOTHING):
        return f"chasing car {car.quarry_id}" if car.quarry_id else "responding"
    if car.activity == Activity.DRIVING or car.reason == Reason.NOTHING:
        return "driving" if not car.line else _BUS_WORDS[car.stop != NOBODY]
    if car.reason == Reason.LEADER and car.speed < 0.5:
        return f"waiting behind car {car.waits_for}"
    named, plain = _REASONS[car.reason]
    return named.format(car.waits_for) if car.waits_for else plain

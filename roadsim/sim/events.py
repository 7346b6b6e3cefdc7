"""What the world reports as it runs."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum


class EventKind(IntEnum):
    BUMP = 0  # `car` touched `other` (0 for scenery), and both drive on
    CRASH = 1  # `car` ran into `other` (0 for scenery) hard enough to wreck
    EXPLOSION = 2  # `car` blew up
    NUKED = 3  # `car` was blown up by order; an EXPLOSION follows
    CLEARED = 4  # the wreck of `car` is gone, on tow truck `other` if that is not 0
    ARRIVED = 5  # police `car` reached a target or a waypoint
    NO_ROUTE = 6  # police `car` cannot reach this place, and keeps its former orders
    PULLED_OVER = 7  # police `car` has stopped `other`
    SHORTFALL = 8  # `other` cars were asked for that did not fit
    SPOTTED = 9  # police `car` has seen `other` speeding, and gives chase
    ESCAPED = 10  # getaway car `other` has reached its way out of town


@dataclass(frozen=True)
class Event:
    """Something that happened at (x, y), in meters. `car` and `other` are ids, or 0."""

    time_s: float
    kind: EventKind
    x: float
    y: float
    car: int = 0
    other: int = 0

    def __str__(self) -> str:
        car, other = self.car, self.other
        obstacle = f"car {other}" if other else "the roadside"
        return {
            EventKind.BUMP: f"Car {car} bumped {obstacle}",
            EventKind.CRASH: f"Car {car} crashed into {obstacle}",
            EventKind.EXPLOSION: f"Car {car} exploded",
            EventKind.NUKED: f"Car {car} was nuked",
            EventKind.CLEARED: f"The wreck of car {car} was {'towed away' if other else 'cleared'}",
            EventKind.ARRIVED: f"Police {car} arrived",
            EventKind.NO_ROUTE: f"Police {car} has no route there",
            EventKind.PULLED_OVER: f"Police {car} pulled over car {other}",
            EventKind.SHORTFALL: f"No room on these roads for {other:,} of the cars",
            EventKind.SPOTTED: f"Police {car} spotted car {other} speeding",
            EventKind.ESCAPED: f"Car {other} got away",
        }[self.kind]

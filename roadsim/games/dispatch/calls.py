"""What a shift is made of, and what each thing is worth. Plain data, as saves hold it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Annotated, Final, NamedTuple

import numpy as np
from msgspec import Meta

from roadsim.errors import RoadsimError
from roadsim.mapfile.city import City
from roadsim.mapfile.grid import MAX_TILES, TILE_M
from roadsim.sim.events import Event

FEWEST_UNITS: Final = 3
FEWEST_ROAD_TILES: Final = 8

MISSED_POINTS: Final = -50
CRASH_POINTS: Final = -100
NUKE_POINTS: Final = -200

# The bounds are checked when a save is read.
Count = Annotated[int, Meta(ge=0, lt=2**31)]
Points = Annotated[int, Meta(gt=-(2**53), lt=2**53)]
Seconds = Annotated[float, Meta(ge=0, le=1e9)]
Meters = Annotated[float, Meta(ge=-1e6, le=1e6)]
Coordinate = Annotated[int, Meta(ge=0, lt=MAX_TILES)]
Place = tuple[Coordinate, Coordinate]


class CallKind(StrEnum):
    BREAK_IN = "break-in"
    SPEEDER = "speeder"
    GETAWAY = "getaway"
    CRASH = "crash"


class Terms(NamedTuple):
    points: int  # for an instant answer, falling to half as the time runs out
    patience: float  # how long the call stays open, in typical trips


TERMS: Final = {
    CallKind.BREAK_IN: Terms(200, 1.6),
    CallKind.SPEEDER: Terms(300, 2.4),
    CallKind.GETAWAY: Terms(600, 3.0),
    CallKind.CRASH: Terms(160, 1.8),
}


@dataclass
class Booking:
    """A call that is yet to come."""

    time_s: Seconds
    kind: CallKind
    tile: Place
    escalates: bool  # if it is ignored, the burglars make off in a car


@dataclass
class Call:
    id: Count
    kind: CallKind
    tile: Place  # the road to drive to
    x: Meters  # the building, the wreck or the suspect
    y: Meters
    opened_s: Seconds
    allowed_s: Annotated[float, Meta(ge=1, le=1e9)]
    worth: Count
    left_s: Seconds
    suspect: Count = 0
    unit: Count = 0  # the police car on its way
    escalates: bool = False

    @property
    def title(self) -> str:
        return self.kind.capitalize()

    @property
    def points(self) -> int:
        """What it pays if it is answered now."""
        return round(self.worth * (1 + self.left_s / self.allowed_s) / 2)


@dataclass
class Blast:
    """An explosion that the player set off, and so answers for."""

    time_s: Seconds
    x: Meters
    y: Meters


@dataclass
class ShiftState:
    base: Place  # every call can be reached from here
    reach_tiles: Count
    trip_s: Annotated[float, Meta(ge=1, le=1e6)]
    bookings: list[Booking]
    calls: list[Call] = field(default_factory=list)
    unread: list[Event] = field(default_factory=list)
    blasts: list[Blast] = field(default_factory=list)
    responses_s: list[Seconds] = field(default_factory=list)
    opened: Count = 0
    missed: Count = 0
    damage: Points = 0
    score: Points = 0
    over: bool = False

    def move_by(self, dx: int, dy: int) -> None:
        """Move every place in it by so many tiles."""
        east_m, south_m = dx * TILE_M, dy * TILE_M
        self.base = self.base[0] + dx, self.base[1] + dy
        self.unread = [replace(e, x=e.x + east_m, y=e.y + south_m) for e in self.unread]
        self.blasts = [Blast(b.time_s, b.x + east_m, b.y + south_m) for b in self.blasts]
        for booked in self.bookings:
            booked.tile = booked.tile[0] + dx, booked.tile[1] + dy
        for call in self.calls:
            call.tile = call.tile[0] + dx, call.tile[1] + dy
            call.x, call.y = call.x + east_m, call.y + south_m


class Report(NamedTuple):
    score: int
    calls: int
    answered: int
    missed: int
    damage: int  # the points lost to crashes and nukes
    mean_response_s: float | None
    p90_response_s: float | None


class News(NamedTuple):
    """Something to tell the player, about a place in meters."""

    text: str
    x: float
    y: float
    points: int = 0


def police_on_shift(city: City, police: int | None) -> int:
    """How many cars work a shift here. Raises if there can be no shift."""
    if np.count_nonzero(city.arms) < FEWEST_ROAD_TILES:
        raise RoadsimError(
            f"a shift needs at least {FEWEST_ROAD_TILES} road tiles. Draw more streets.",
            city.source,
        )
    if police == 0:
        raise RoadsimError("a shift needs a police car. Ask for 1 or more.")
    return max(city.settings.police, FEWEST_UNITS) if police is None else police

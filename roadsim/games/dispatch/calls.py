"""What a shift is made of, and what each thing is worth. Plain data, as saves hold it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Annotated, Final, NamedTuple

import numpy as np
from msgspec import Meta

from roadsim.base.errors import RoadsimError
from roadsim.city.city import City
from roadsim.city.grid import MAX_TILES, TILE_M
from roadsim.games.setup import Difficulty
from roadsim.mapfile.city_map import map_of
from roadsim.sim.events import Event

FEWEST_UNITS: Final = 3
FEWEST_ROAD_TILES: Final = 8
ON_SCENE_M: Final = 1.3 * TILE_M  # less than the way to the next street

RULES: Final = 2  # scores compare only under the same rules
SPOTTED_POINTS: Final = 150
SAFE_POINTS: Final = 150  # more for a crash with a roadblock beside it
MISSED_POINTS: Final = -50
CRASH_POINTS: Final = -100
NUKE_POINTS: Final = -200

# The bounds are checked when a save is read.
Count = Annotated[int, Meta(ge=0, lt=2**31)]
Points = Annotated[int, Meta(gt=-(2**53), lt=2**53)]
Seconds = Annotated[float, Meta(ge=0, le=1e9)]
Allowance = Annotated[float, Meta(ge=1, le=1e9)]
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
    work_s: float  # on the scene


TERMS: Final = {
    CallKind.BREAK_IN: Terms(200, 1.6, 12),
    CallKind.SPEEDER: Terms(300, 2.4, 8),
    CallKind.GETAWAY: Terms(800, 4.0, 10),
    CallKind.CRASH: Terms(160, 1.8, 10),
}


class Pressure(NamedTuple):
    loads: tuple[float, float]  # the calls as a share of what the cars can handle: first, and last
    patience: float  # times that of the terms
    first_call_s: float = 2.0


PRESSURES: Final = {
    Difficulty.EASY: Pressure((0.5, 0.7), 1.5),
    Difficulty.NORMAL: Pressure((0.6, 1.0), 1.1),
    Difficulty.HARD: Pressure((0.9, 1.4), 0.9),
}


@dataclass
class Booking:
    """A call that is yet to come."""

    time_s: Seconds
    kind: CallKind
    tile: Place
    escalates: bool  # if it is ignored, the burglars make off in a car
    stakes: tuple[Count, Allowance] | None = None  # its worth and its time, if not the usual


@dataclass
class Incident:
    id: Count
    kind: CallKind
    tile: Place  # the road to drive to
    x: Meters  # the building, the wreck or the suspect
    y: Meters
    opened_s: Seconds
    allowed_s: Allowance
    worth: Count
    left_s: Seconds
    suspect: Count = 0
    escalates: bool = False
    units: list[Count] = field(default_factory=list)  # the police cars that are on it
    way_out: list[Place] = field(default_factory=list)  # from a getaway car to where it escapes
    alarm: Place | None = None  # the building
    dodge: str = ""  # the last that its getaway car was seen to try
    reached_s: Seconds | None = None  # when the first car came
    worked_s: Seconds = 0.0
    is_attended: bool = False  # while it is, its time stands still
    is_safe: bool = False

    @property
    def title(self) -> str:
        return self.kind.capitalize()

    @property
    def points(self) -> int:
        """What it pays now. A getaway car pays in full, so that it is worth heading off."""
        promptness = 1 if self.kind is CallKind.GETAWAY else self.left_s / self.allowed_s
        return round(self.worth * (1 + promptness) / 2) + SAFE_POINTS * self.is_safe

    @property
    def work_left_s(self) -> float:
        return TERMS[self.kind].work_s - self.worked_s

    @property
    def is_arrest(self) -> bool:
        """Whether officers are at work on a getaway car that has been stopped."""
        return self.kind is CallKind.GETAWAY and self.is_attended

    @property
    def wants_a_car(self) -> bool:
        """One is enough for anything but a getaway car."""
        return not self.units or (self.kind is CallKind.GETAWAY and bool(self.suspect))

    def is_at(self, tile: Place) -> bool:
        """Whether a car that drives to this tile comes close enough to answer it."""
        return abs(tile[0] - self.tile[0]) + abs(tile[1] - self.tile[1]) <= 1

    def copy(self) -> Incident:
        return replace(self, units=list(self.units))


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
    calls: list[Incident] = field(default_factory=list)
    unread: list[Event] = field(default_factory=list)
    blasts: list[Blast] = field(default_factory=list)
    responses_s: list[Seconds] = field(default_factory=list)
    opened: Count = 0
    missed: Count = 0
    damage: Points = 0
    score: Points = 0
    over: bool = False
    rules: Count = 1  # that it began under
    beats: dict[Count, list[Place]] = field(default_factory=dict)  # by police car

    def move_by(self, dx: int, dy: int) -> None:
        """Move every place in it by so many tiles."""

        def moved(tiles: list[Place]) -> list[Place]:
            return [(max(x + dx, 0), max(y + dy, 0)) for x, y in tiles]

        east_m, south_m = dx * TILE_M, dy * TILE_M
        self.base = self.base[0] + dx, self.base[1] + dy
        self.unread = [replace(e, x=e.x + east_m, y=e.y + south_m) for e in self.unread]
        self.blasts = [Blast(b.time_s, b.x + east_m, b.y + south_m) for b in self.blasts]
        for booked in self.bookings:
            booked.tile = booked.tile[0] + dx, booked.tile[1] + dy
        for call in self.calls:
            call.tile = call.tile[0] + dx, call.tile[1] + dy
            call.x, call.y = call.x + east_m, call.y + south_m
            call.way_out, call.alarm = moved(call.way_out), call.alarm and moved([call.alarm])[0]
        self.beats = {unit: moved(tiles) for unit, tiles in self.beats.items()}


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
            map_of(city).source,
        )
    if police == 0:
        raise RoadsimError("a shift needs a police car. Ask for 1 or more.")
    return max(city.settings.police, FEWEST_UNITS) if police is None else police

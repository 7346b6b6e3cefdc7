"""All that a game of Grow remembers besides its world, and the numbers that its rules go by."""

from __future__ import annotations

from typing import Annotated, Final

import msgspec
from msgspec import Meta, Struct

from roadsim.city.grid import APARTMENTS, FACTORY, HOUSES, MAX_TILES, OFFICES, SCHOOL, SHOPS, Tile

DAY_S: Final = 120
FIRST_MONEY: Final = 400
DAILY_MONEY: Final = 200
FARE: Final = 3  # for each who arrives on time
MOST_GIVEN_UP: Final = 10
PATIENCE_S: Final = 120.0  # in which a place's ring fills, at the quickest
RECOVERY_S: Final = 300.0  # in which it empties
WORRY_S: Final = 45.0  # for which the ring of a house fills, when one of its people is late
HOUSEHOLDS: Final = {HOUSES: 1, APARTMENTS: 3}
WORKPLACES: Final = (SHOPS, OFFICES, FACTORY, SCHOOL)
PEOPLE_A_HOUSEHOLD: Final = 4
GATEWAY: Final = 0  # the code of a place that is no building

Count = Annotated[int, Meta(ge=0, le=10**9)]
Share = Annotated[float, Meta(ge=0, le=1)]
Seconds = Annotated[float, Meta(ge=0, le=1e9)]
_Along = Annotated[int, Meta(ge=0, lt=MAX_TILES)]


class Place(Struct):
    """A building, or a gateway with those who come in by it."""

    tile: tuple[_Along, _Along]
    code: Count  # of its tile
    households: Annotated[int, Meta(ge=0, le=100)]  # whose journeys count for it
    built_s: Seconds = 0.0
    has_road: bool = True
    strain: Share = 0.0  # its ring. When that is full, it gives up
    worry_s: Seconds = 0.0  # for which the ring has still to fill
    punctuality: Share = 1.0  # of its latest journeys
    # Since the last tick, so that the order in which they are heard of does not matter.
    on_time: Count = 0
    late: Count = 0

    @property
    def is_home(self) -> bool:
        return self.code in HOUSEHOLDS

    @property
    def is_losing_patience(self) -> bool:
        return self.worry_s > 0 or not self.has_road

    @property
    def patience_left_s(self) -> float:
        """If nothing gets better."""
        return (1 - self.strain) * PATIENCE_S


class Journey(Struct, array_like=True):
    """A trip or a walk that is neither on time nor late yet."""

    home: tuple[_Along, _Along]
    deadline_s: Seconds


class Departure(Struct):
    """Of a place that has given up."""

    tile: tuple[_Along, _Along]
    time_s: Seconds


class Town(Struct):
    landscape: str
    places: list[Place]
    age_s: Count = 0
    earned: Count = FIRST_MONEY
    on_time: Count = 0  # which is the score
    late: Count = 0
    given_up: list[Departure] = []
    trips: dict[Count, Journey] = {}  # by id
    walks: dict[Count, Journey] = {}

    @property
    def day(self) -> int:
        return self.age_s // DAY_S + 1

    @property
    def is_over(self) -> bool:
        return len(self.given_up) >= MOST_GIVEN_UP

    @property
    def people(self) -> int:
        return PEOPLE_A_HOUSEHOLD * sum(each.households for each in self.places if each.is_home)

    @property
    def buildings(self) -> tuple[tuple[Tile, int], ...]:
        return tuple((each.tile, each.code) for each in self.places if each.code != GATEWAY)

    def copy(self) -> Town:
        return msgspec.msgpack.decode(msgspec.msgpack.encode(self), type=Town)

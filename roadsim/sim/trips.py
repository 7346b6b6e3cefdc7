"""Trips, as an onlooker sees them. Loads no compiled code."""

from __future__ import annotations

from enum import IntEnum
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.compiled.records import Byte, Exact, Flag, Long, Real, Sign, Table, Whole


class Outcome(IntEnum):
    """In lower case, these are the words of a trip log."""

    WAITING = 0
    UNDER_WAY = 1
    ARRIVED = 2
    WRECKED = 3
    NO_ROUTE = 4


HAS_ENDED: Final = np.array(list(Outcome)) > Outcome.UNDER_WAY  # by outcome


class Trip:
    id: Long  # from 1, in the order in which they fall due
    due_s: Exact
    start_s: Exact  # holds only once it has a car
    end_s: Exact  # holds only once its outcome is beyond UNDER_WAY
    meters: Real  # likewise
    car: Whole  # an id, or 0
    from_x: Whole  # the tiles of the buildings or places
    from_y: Whole
    to_x: Whole
    to_y: Whole
    role: Byte
    outcome: Byte


class TripCounts(NamedTuple):
    """Since the world began. The five outcomes add up to `due`."""

    due: int = 0
    waiting: int = 0
    under_way: int = 0
    arrived: int = 0
    wrecked: int = 0
    no_route: int = 0
    mean_trip_s: float | None = None  # of those that arrived, from when they fell due

    @classmethod
    def of(cls, counts: list[int], arrived_s: float) -> TripCounts:
        """From the counts by outcome, and the times of those that arrived added up."""
        arrived = counts[Outcome.ARRIVED]
        return cls(sum(counts), *counts, arrived_s / arrived if arrived else None)  # type: ignore[call-arg]


class Progress(NamedTuple):
    """Of a car on a trip."""

    trip: Trip
    delay_s: float  # its wait to start, and the time that it has lost against a free road
    route_m: NDArray[np.float64]  # points (x, y) along its lanes, from the car to its goal


class StreetUse(NamedTuple):
    """Of the street on a tile, in both directions, over about the last minute."""

    cars_an_hour: float
    delay_s: float  # for a car that drives its length
    cars: int  # on it now
    trips: Table  # rows of Trip: those under way that are on it, or are bound for it soon


class Start:
    """What a trip needs, beside its own row, while it waits."""

    x: Whole  # the door that it starts from
    y: Whole
    door_x: Whole  # and the one that it ends at
    door_y: Whole
    street: Whole  # that it will turn into first, if its gateway's lanes are marked. Or NOBODY
    way: Sign  # or NOBODY, if there is no door
    door_way: Sign
    is_known: Flag


class Gateway:
    """A road's last tile, and the direction in which it goes on."""

    x: Whole
    y: Whole
    way: Sign

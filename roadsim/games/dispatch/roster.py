"""Books a shift's calls in advance, from a random stream that nothing else draws on."""

from __future__ import annotations

import random
from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.games.dispatch.calls import Booking, CallKind, ShiftState
from roadsim.mapfile.city import City
from roadsim.mapfile.grid import (
    APARTMENTS,
    FACTORY,
    HOUSES,
    OFFICES,
    SCHOOL,
    SHOPS,
    STEP_X,
    STEP_Y,
    TILE_M,
    Tile,
)

# The beat is the roads nearest the base, so that trips stay short in a city of any size.
BEAT_TILES_PER_UNIT: Final = 150
RESPONSE_MPS: Final = 9.0
SETTING_OFF_S: Final = 6.0
SHORTEST_TRIP_S: Final = 15.0

# Calls come at this multiple of what the cars can handle, rising from the first to the second.
OPENING_LOAD: Final = 0.6
CLOSING_LOAD: Final = 1.5
FIRST_CALL_S: Final = 2.0
SHORTEST_LULL_S: Final = 2.0
LAST_CALL_TRIPS: Final = 0.6  # before the end, so that it can still be reached
ESCALATING_SHARE: Final = 0.35
BURGLED: Final = (HOUSES, OFFICES, APARTMENTS, SHOPS, FACTORY, SCHOOL)

# Dealt like cards, so that every shift has much the same mix. The first hand has no getaway.
OPENING_HAND: Final = (CallKind.BREAK_IN, CallKind.SPEEDER, CallKind.BREAK_IN)
DECK: Final = (*[CallKind.BREAK_IN] * 4, *[CallKind.SPEEDER] * 2, CallKind.GETAWAY)


def plan_shift(
    city: City, base: Tile, distances: NDArray[np.int32], units: int, seed: int, shift_s: float
) -> ShiftState:
    """`distances` is the distance field of `base`."""
    rows, columns = np.nonzero(distances >= 0)
    moves = distances[rows, columns]
    nearest = np.argsort(moves, kind="stable")[: BEAT_TILES_PER_UNIT * units]
    beat = list(zip(columns[nearest].tolist(), rows[nearest].tolist(), strict=True))
    trip_m = float(moves[nearest].mean()) * TILE_M
    trip_s = max(SHORTEST_TRIP_S, SETTING_OFF_S + trip_m / RESPONSE_MPS)

    # A police car parks only where no streets meet.
    curbs = [(x, y) for x, y in beat if int(city.arms[y, x]).bit_count() < 3] or beat
    addresses = [tile for tile in curbs if building_beside(city, tile)] or curbs
    chance = random.Random(f"calls {seed}")
    hand = list(reversed(OPENING_HAND))
    bookings = []
    for time_s in _call_times(chance, trip_s / units, shift_s, shift_s - LAST_CALL_TRIPS * trip_s):
        hand = hand or chance.sample(DECK, len(DECK))
        kind = hand.pop()
        break_in = kind is CallKind.BREAK_IN
        tile = chance.choice(addresses if break_in else curbs)
        bookings.append(
            Booking(time_s, kind, tile, break_in and chance.random() < ESCALATING_SHARE)
        )
    return ShiftState(base, int(moves[nearest].max()), trip_s, bookings)


def _call_times(chance: random.Random, job_s: float, shift_s: float, last_s: float) -> list[float]:
    """`job_s` is the time between calls that would just keep every car busy."""
    times = [FIRST_CALL_S]
    while True:
        load = OPENING_LOAD + (CLOSING_LOAD - OPENING_LOAD) * times[-1] / shift_s
        time_s = times[-1] + max(SHORTEST_LULL_S, job_s / load * chance.uniform(0.6, 1.4))
        if time_s > last_s:
            return times
        times.append(round(time_s, 2))


def building_beside(city: City, tile: Tile) -> Tile | None:
    for dx, dy in zip(STEP_X, STEP_Y, strict=True):
        x, y = tile[0] + dx, tile[1] + dy
        if city.contains((x, y)) and city.tiles[y, x] in BURGLED:
            return x, y
    return None

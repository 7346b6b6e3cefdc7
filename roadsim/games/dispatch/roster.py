"""Books a shift's calls in advance, from a random stream that nothing else draws on."""

from __future__ import annotations

import random
from dataclasses import replace
from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.city.city import City
from roadsim.city.grid import (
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
from roadsim.games.dispatch.calls import RULES, TERMS, Booking, CallKind, ShiftState
from roadsim.games.dispatch.career import assignment_of, pressure_of
from roadsim.games.setup import Setup

# The beat is the roads nearest the base, so that trips stay short in a city of any size.
BEAT_TILES_PER_UNIT: Final = 150
RESPONSE_MPS: Final = 9.0
SETTING_OFF_S: Final = 6.0
SHORTEST_TRIP_S: Final = 15.0

SHORTEST_LULL_S: Final = 2.0
LAST_CALL_TRIPS: Final = 0.9  # before the end, so that it can still be reached
LAST_GETAWAY_S: Final = 70.0  # likewise, so that its run can be seen out
FINALE_LULL_S: Final = 30.0  # so that every car is free for it
ESCALATING_SHARE: Final = 0.35
BURGLED: Final = (HOUSES, OFFICES, APARTMENTS, SHOPS, FACTORY, SCHOOL)

# Dealt like cards, so that every shift has much the same mix. The first hand has no getaway.
OPENING_HAND: Final = (CallKind.BREAK_IN, CallKind.SPEEDER, CallKind.BREAK_IN)
DECK: Final = (*[CallKind.BREAK_IN] * 4, *[CallKind.SPEEDER, CallKind.GETAWAY] * 2)


def plan_shift(
    city: City, base: Tile, distances: NDArray[np.int32], units: int, setup: Setup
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
    chance, assignment = random.Random(f"calls {setup.seed}"), assignment_of(setup)
    deck = assignment.deck if assignment else DECK
    hand = list(reversed(assignment.deck if assignment else OPENING_HAND))
    job_s = (trip_s + TERMS[CallKind.BREAK_IN].work_s) / units
    bookings = []
    for time_s in _call_times(chance, job_s, setup, setup.shift_s - LAST_CALL_TRIPS * trip_s):
        hand = hand or chance.sample(deck, len(deck))
        kind = hand.pop()
        if kind is CallKind.GETAWAY and time_s > setup.shift_s - LAST_GETAWAY_S:
            kind = CallKind.BREAK_IN
        tile = chance.choice(curbs if kind is CallKind.SPEEDER else addresses)
        may_escalate = kind is CallKind.BREAK_IN and CallKind.GETAWAY in deck
        bookings.append(
            Booking(time_s, kind, tile, may_escalate and chance.random() < ESCALATING_SHARE)
        )
    if finale := [replace(b) for b in (assignment.finale if assignment else ()) if b.tile in beat]:
        bookings = [b for b in bookings if b.time_s < finale[0].time_s - FINALE_LULL_S] + finale
    return ShiftState(base, int(moves[nearest].max()), trip_s, bookings, rules=RULES)


def _call_times(chance: random.Random, job_s: float, setup: Setup, last_s: float) -> list[float]:
    """`job_s` is the time between calls that would just keep every car busy."""
    (opening, closing), _, first_s = pressure_of(setup)
    times = [first_s]
    while True:
        load = opening + (closing - opening) * times[-1] / setup.shift_s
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

"""Keeping account of each trip, from when it falls due until it ends."""

from __future__ import annotations

from roadsim.city.grid import Tile
from roadsim.compiled.jit import rule
from roadsim.compiled.tables import add_row, copy_row, keep_rows
from roadsim.sim.state.car import progress_m
from roadsim.sim.state.traffic import FAR, Traffic
from roadsim.sim.trips import Outcome, Trip


@rule
def open_trip(traffic: Traffic, due_s: float, role: int, start: Tile, goal: Tile) -> None:
    add_row(traffic, "trips")
    ledger, trip = traffic.ledger[0], traffic.trips[len(traffic.trips) - 1]
    trip.id, trip.due_s, trip.role = ledger.next_id, due_s, role
    (trip.from_x, trip.from_y), (trip.to_x, trip.to_y) = start, goal
    ledger.next_id += 1
    ledger.counts[Outcome.WAITING.value] += 1


@rule
def begin_journey(traffic: Traffic, car: int) -> None:
    """For a trip or an errand."""
    route, journey = traffic.routes[car], traffic.journeys[car]
    if not route.on_trip:
        traffic.tally[0].travelers += 1
        route.on_trip, journey.passed_m = True, -FAR
    journey.turn_m = FAR


@rule
def set_outcome(traffic: Traffic, trip: Trip, outcome: int) -> None:
    ledger = traffic.ledger[0]
    ledger.counts[trip.outcome] -= 1
    ledger.counts[outcome] += 1
    trip.outcome = outcome
    if outcome > Outcome.UNDER_WAY:
        trip.end_s = traffic.tally[0].time_s
    if outcome == Outcome.ARRIVED:
        ledger.arrived_s += trip.end_s - trip.due_s


@rule
def end_trip(traffic: Traffic, car: int, outcome: int) -> None:
    """If the car is on one."""
    journey, low, high = traffic.journeys[car], 0, len(traffic.trips)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if traffic.trips[middle].id < journey.trip else (low, middle)
    if low < len(traffic.trips) and traffic.trips[low].id == journey.trip:
        set_outcome(traffic, traffic.trips[low], outcome)
        traffic.trips[low].meters = journey.earlier_m + progress_m(traffic.places[car])
    journey.trip = 0


@rule
def file_ended_trips(traffic: Traffic) -> None:
    """They move to `ended`, and the others close up."""
    counts, kept = traffic.ledger[0].counts, 0
    if len(traffic.trips) == counts[Outcome.WAITING.value] + counts[Outcome.UNDER_WAY.value]:
        return
    for row in range(len(traffic.trips)):
        if traffic.trips[row].outcome > Outcome.UNDER_WAY:
            add_row(traffic, "ended")
            traffic.ended[len(traffic.ended) - 1] = traffic.trips[row]
        else:
            copy_row(traffic, "trips", kept, row)
            kept += 1
    keep_rows(traffic, "trips", kept)

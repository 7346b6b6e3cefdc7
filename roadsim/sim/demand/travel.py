"""The life of each trip: it falls due, waits, gets a car, and ends."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

import numpy as np

from roadsim.city.city import City
from roadsim.city.grid import Tile
from roadsim.compiled.atomics import add_to
from roadsim.compiled.jit import kernel, rule
from roadsim.compiled.records import NOBODY, Rows, Table, new_rows, raw
from roadsim.sim.clock import DECISION_S
from roadsim.sim.demand.drivers import add_cars
from roadsim.sim.demand.flows import Flows, in_order, joined
from roadsim.sim.demand.history import History
from roadsim.sim.demand.population import Population
from roadsim.sim.demand.starting import choose_starters, seat_starters
from roadsim.sim.maneuvers import turn_in
from roadsim.sim.maneuvers.deliver import BETWEEN_DELIVERIES_S
from roadsim.sim.routing import guidance
from roadsim.sim.state.car import is_wreck, progress_m
from roadsim.sim.state.fleet import Fleet
from roadsim.sim.state.route import drop_itinerary
from roadsim.sim.state.traffic import Traffic
from roadsim.sim.trips import Outcome, Start, Starter, Trip, TripCounts

CROWDED: Final = 0.3  # of the cars that the streets can hold. Beyond it, more would deliver fewer
FEWEST_CARS: Final = 6  # that may always be under way
MOST_STARTERS: Final = 1024  # at one decision


class Travel:
    def __init__(self, fleet: Fleet, population: Population, per_hour: float | None) -> None:
        self._fleet, self._traffic, self._population = fleet, fleet.traffic, population
        self.flows = Flows(fleet.city, per_hour)
        self.percent = 100
        self.next_id = 1
        self.totals = np.zeros(len(Outcome), np.int64)  # of the trips that have left the table
        self.arrived_s = 0.0  # their times, added up
        self.history = History()
        self.has_errands = False  # or may have: cars that come and go as those on trips do
        self._starters = new_rows(Starter, MOST_STARTERS)
        self._ended = new_rows(Trip, 0)

    def __bool__(self) -> bool:
        """Whether this world has anything to do with trips."""
        return bool(self.flows) or self.next_id > 1

    def take_over(self, former: Travel) -> None:
        """In a copy or after an edit: the trips that had ended."""
        since, self.history = self.history.take(), History()
        self.history.add(former.history.untaken)
        self.history.add(since)

    def fall_due(self, seed: int, second: int) -> None:
        """List the trips of the second to come."""
        self.add(
            self.flows.due(seed, second, self.percent / 100, self._population.reckless), second
        )

    def add(self, new: Table, time_s: float) -> None:
        """Trips that fall due now or later. Until then their ids may change, to keep the order."""
        if len(new):
            due = self.listed(time_s)
            later = in_order(joined([self._traffic.trips[len(due) :], new]), "due_s")
            self.next_id += len(new)
            later["id"] = np.arange(self.next_id - len(later), self.next_id)
            self.set_trips(joined([due, later]), self._traffic.starts[: len(due)])

    def set_trips(self, trips: Table, starts: Table) -> None:
        """`starts` are those of the first few. The others have yet to find their doors."""
        known, all_starts = len(starts), new_rows(Start, len(trips))
        raw(all_starts)[:known] = raw(starts)
        new, added = trips[known:], all_starts[known:]
        for end, prefix in (("from", ""), ("to", "door_")):
            added[f"{prefix}way"] = NOBODY
            for tile in self._fleet.city.gateways:
                there = (new[f"{end}_x"] == tile[0]) & (new[f"{end}_y"] == tile[1])
                for name, value in zip(
                    ("x", "y", "way"), (*tile, way_out(self._fleet.city, tile)), strict=True
                ):
                    added[prefix + name][there] = value
        self._traffic.trips, self._traffic.starts = trips, all_starts  # type: ignore[assignment]

    def end_journeys(self) -> None:
        """Just before a survey, since cars go."""
        traffic = self._traffic
        self._fleet.pool.run(_end_journeys, traffic, len(traffic.bodies))
        self._fleet.remove(np.flatnonzero(traffic.agenda["has_arrived"]))

    def start_journeys(self, random: Callable[[], np.random.Generator]) -> None:
        traffic, tally = self._traffic, self._traffic.tally
        tally["in_town"] = 0
        self._fleet.pool.run(_note_needs, traffic, len(traffic.bodies))
        most = max(round(CROWDED * self._population.capacity), FEWEST_CARS)
        if count := choose_starters(traffic, self._starters, most - tally["in_town"].item()):
            starters, dice = self._starters[:count], random()
            rows = add_cars(self._fleet, traffic.trips["role"][starters["trip"]], dice)
            traffic.maneuvers["errand_s"][rows] = dice.uniform(*BETWEEN_DELIVERIES_S, count)
            seat_starters(traffic, starters, rows.start)  # type: ignore[arg-type]
        while not _guide_all(traffic):
            self._fleet.tidy_itineraries()
        self.put_ended_away()

    def listed(self, time_s: float) -> Table:
        """The trips that have fallen due, and have not ended."""
        trips = self._traffic.trips[:]
        return trips[: np.searchsorted(trips["due_s"], time_s, "right")]

    def counts(self, time_s: float) -> TripCounts:
        trips = self.listed(time_s)
        totals = (self.totals + np.bincount(trips["outcome"], minlength=len(Outcome))).tolist()
        arrived = totals[Outcome.ARRIVED]
        mean_s = self.arrived_s / arrived if arrived else None
        return TripCounts(sum(totals), *totals, mean_s)  # type: ignore[call-arg]

    def put_ended_away(self) -> None:
        traffic = self._traffic
        if len(self._ended) < len(traffic.trips):
            self._ended = new_rows(Trip, 2 * len(traffic.trips))
        if count := _take_out_ended(traffic, self._ended):
            self._put_away(self._ended[:count])
            traffic.show(("trips", "starts"), len(traffic.trips) - count)

    def _put_away(self, ended: Table) -> None:
        self.totals += np.bincount(ended["outcome"], minlength=len(Outcome))
        self.arrived_s += _time_taken_s(ended)
        self.history.add(ended)


def way_out(city: City, gateway: Tile) -> int:
    return (int(city.arms[gateway[::-1]]).bit_length() - 1) ^ 2


def _time_taken_s(trips: Table) -> float:
    return float((trips["end_s"] - trips["due_s"])[trips["outcome"] == Outcome.ARRIVED].sum())


@kernel
def _take_out_ended(traffic: Traffic, ended: Rows[Trip]) -> int:
    """The others move up. Returns how many have ended."""
    trips, starts, count = traffic.trips, traffic.starts, 0
    for row in range(len(trips)):
        if trips[row].outcome > Outcome.UNDER_WAY:
            ended[count], count = trips[row], count + 1
        elif count:
            trips[row - count], starts[row - count] = trips[row], starts[row]
    return count


@kernel
def _end_journeys(traffic: Traffic, start: int, stop: int) -> None:
    for car in range(start, stop):
        traffic.agenda[car].has_arrived &= turn_in.is_turning_in(traffic, car)  # still
        if traffic.agenda[car].has_arrived:
            end_trip(traffic, car, Outcome.ARRIVED.value)
        elif is_wreck(traffic, car) and traffic.routes[car].on_trip:
            end_trip(traffic, car, Outcome.WRECKED.value)


@kernel
def _note_needs(traffic: Traffic, start: int, stop: int) -> None:
    """Let time pass for the drivers on trips, and see which of them want a way."""
    in_town = 0
    for car in range(start, stop):
        journey, needs_way = traffic.journeys[car], False
        if traffic.routes[car].on_trip:
            in_town += journey.from_way != NOBODY
            journey.age_s += DECISION_S
            if not journey.is_errand:
                journey.planned_s += DECISION_S
                needs_way = guidance.is_due(traffic, car)
        traffic.agenda[car].needs_way = needs_way
    add_to(traffic.tally[0], "in_town", in_town)


@kernel
def _guide_all(traffic: Traffic) -> bool:
    """False if it has had to stop for want of room in the itineraries."""
    for car in range(len(traffic.agenda)):
        if traffic.agenda[car].needs_way:
            if traffic.tally[0].listed + len(traffic.found) > len(traffic.itineraries):
                return False
            traffic.agenda[car].needs_way = False
            if not guidance.guide(traffic, car):
                end_trip(traffic, car, Outcome.NO_ROUTE.value)
                traffic.journeys[car].door_way = NOBODY
                drop_itinerary(traffic.routes[car])
    return True


@rule
def end_trip(traffic: Traffic, car: int, outcome: int) -> None:
    journey, low, high = traffic.journeys[car], 0, len(traffic.trips)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if traffic.trips[middle].id < journey.trip else (low, middle)
    if low < len(traffic.trips) and traffic.trips[low].id == journey.trip:
        trip = traffic.trips[low]
        trip.outcome, trip.end_s = outcome, traffic.tally[0].time_s
        trip.meters = journey.earlier_m + progress_m(traffic.places[car])
    journey.trip = 0

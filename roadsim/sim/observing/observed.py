"""All that can be asked of a world. No question changes it."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Final, cast

import numpy as np
from numpy.typing import NDArray

from roadsim.city.city import City
from roadsim.city.grid import Tile
from roadsim.compiled.records import Rows, Table, concatenated, raw
from roadsim.network.nearest import nearest_road
from roadsim.network.network import Network
from roadsim.network.routes import Field
from roadsim.sim.clock import STEPS_PER_S
from roadsim.sim.demand.flows import in_order, joined
from roadsim.sim.demand.population import Population
from roadsim.sim.demand.travel import Travel
from roadsim.sim.demand.walking import Walking
from roadsim.sim.duty import BLOCKING_S, DrawnRoute, Duty, Task
from roadsim.sim.frame import Car, Frame
from roadsim.sim.observing.inquiries import progress_of, street_use_at
from roadsim.sim.observing.measures import Approaches, StreetMeter, approaches, time_lost
from roadsim.sim.observing.whereabouts import Sightings, TripEnds, ends_of, sightings
from roadsim.sim.observing.words import describe
from roadsim.sim.people.viewing import view_people, view_stops, view_walk_lights, way_of_person
from roadsim.sim.police.eta import eta_s
from roadsim.sim.police.force import Police
from roadsim.sim.police.guidance import DrivenWay
from roadsim.sim.state.crowd import Part
from roadsim.sim.state.fleet import Fleet
from roadsim.sim.state.traffic import Traffic
from roadsim.sim.state.transit import Line, Stop
from roadsim.sim.trips import Outcome, Progress, StreetUse, TripCounts
from roadsim.sim.viewing import rows_within, view_cars

SECONDS_PER_TILE: Final = 1.5  # beyond a car's next stop, where the traffic cannot be foreseen
WITHOUT_SIREN: Final = 1.2  # times as long as a police car would take
_NO_TILES: Final = np.zeros((0, 0), np.float32)


class Observed:
    """The half of `World` that only reads."""

    city: City
    steps: int
    _fleet: Fleet
    _traffic: Traffic
    _police: Police
    _population: Population
    _travel: Travel
    _walking: Walking
    _field_to: Callable[[Tile], Field]
    _frame: Frame | None

    @property
    def time_s(self) -> float:
        return self.steps / STEPS_PER_S

    @property
    def frame(self) -> Frame:
        """All who ask before the world next changes share this one."""
        if self._frame is None:
            police = self._police
            self._frame = Frame(
                self.city,
                self.steps,
                view_cars(self._traffic, np.arange(self.car_count)),
                self.signals,
                tuple(police.units),
                dict(police.duties),
                self.civilians_wanted,
                self.trip_counts if self.has_trips else None,
                self.demand_percent,
                view_people(self._traffic),
                self.walk_counts if self.has_walks else None,
                view_walk_lights(self._traffic),
                view_stops(self._traffic),
            )
        return self._frame

    @property
    def cars(self) -> Table:
        return self.frame.cars

    @property
    def car_count(self) -> int:
        return len(self._fleet)

    @property
    def civilians_wanted(self) -> int:
        return self._population.wanted

    @property
    def reckless(self) -> float:
        return self._population.reckless

    @property
    def mean_speed_mps(self) -> float:
        tally = self._traffic.tally[0]
        return float(tally.driven_m / tally.driven_s) if tally.driven_s else 0.0

    @property
    def car_seconds(self) -> float:
        """That the civilians have spent on the road, all together."""
        return float(self._traffic.tally[0].driven_s)

    @property
    def has_trips(self) -> bool:
        return bool(self._travel)

    @property
    def demand_percent(self) -> int:
        return self._travel.percent

    @property
    def trip_counts(self) -> TripCounts:
        return self._travel.counts()

    @property
    def trips_due(self) -> int:
        """Which is the id of the newest."""
        return self._travel.ledger.next_id - 1

    @property
    def trips_ended(self) -> int:
        return self.trips_due - len(self._traffic.trips)

    def open_trips(self) -> Table:
        return self._travel.open_trips()

    def recent_trips(self) -> Table:
        """The last of those that have ended, taken or not."""
        return self._travel.history.recent

    def trip_log(self) -> Table:
        """Without those that have been taken."""
        return in_order(joined([self._travel.history.untaken, self.open_trips()]), "id")

    @property
    def has_walks(self) -> bool:
        return bool(self._walking)

    @property
    def people(self) -> Table:
        return view_people(self._traffic) if self._frame is None else self._frame.people

    @property
    def walk_counts(self) -> TripCounts:
        return self._walking.counts()

    @property
    def walks_due(self) -> int:
        return self._walking.ledger.next_id - 1

    @property
    def walks_ended(self) -> int:
        return int(self._walking.ledger.counts[Outcome.UNDER_WAY + 1 :].sum())

    def open_walks(self) -> Table:
        """With those that ended at the last decision, which cannot be taken yet."""
        return in_order(self._traffic.crowd.walks[:], "id")

    def walk_log(self) -> Table:
        """Without those that have been taken."""
        return in_order(concatenated([self._walking.history.untaken, self.open_walks()])[:], "id")

    def way_of_person(self, person_id: int) -> NDArray[np.float64] | None:
        return way_of_person(self._traffic, person_id)

    def bus_of_person(self, person_id: int) -> int | None:
        """The id of that which carries a person."""
        crowd = self._traffic.crowd
        rides = (crowd.walks["id"] == person_id) & (crowd.walkers["part"] == Part.RIDING)
        return next(iter(crowd.plans["bus_id"][rides].tolist()), None)

    def trips_at(self, tile: Tile) -> Table:
        """Those that start or end there, and are open or have lately ended. The oldest first."""
        trips = joined([self._travel.history.recent, self._traffic.trips[:]])
        starts, ends = (
            (trips[f"{e}_x"] == tile[0]) & (trips[f"{e}_y"] == tile[1]) for e in ("from", "to")
        )
        return in_order(trips[starts | ends], "id")

    def progress(self, car_id: int) -> Progress | None:
        car = self._fleet.row(car_id)
        return None if car is None else progress_of(self._traffic, car)

    def street_use(self, tile: Tile) -> StreetUse | None:
        return street_use_at(self._traffic, tile) if self.city.contains(tile) else None

    def street_meter(self) -> StreetMeter:
        return StreetMeter(self.city, self._traffic)

    @property
    def network(self) -> Network:
        return self._traffic.network

    def sightings(self) -> Sightings:
        return sightings(self._traffic, self.time_s)

    def ends_of(self, trips: Table) -> Rows[TripEnds]:
        return ends_of(self._traffic, trips)

    @property
    def bus_lines(self) -> tuple[Rows[Line], Rows[Stop]]:
        return self._traffic.lines, self._traffic.stops

    @property
    def signals(self) -> Table:
        return raw(self._traffic.signals).copy().view(self._traffic.signals.dtype)

    def approaches(self) -> Approaches:
        return approaches(self._traffic)

    def time_lost(self, by_tile: NDArray[np.float32] = _NO_TILES) -> float:
        """The seconds a second that the traffic is losing. They are also added to `by_tile`."""
        return time_lost(self._traffic, by_tile)

    @property
    def units(self) -> list[int]:
        """The id in each place on the force: maybe a wreck's, or 0 until it is replaced."""
        return list(self._police.units)

    @property
    def police_count(self) -> int:
        return len(self._police.units)

    @property
    def police_ids(self) -> list[int]:
        return list(self._police.living())

    def car(self, car_id: int) -> Car | None:
        row = self._fleet.row(car_id)
        return None if row is None else cast(Car, view_cars(self._traffic, np.array([row]))[0])

    def cars_within(self, left_m: float, top_m: float, right_m: float, bottom_m: float) -> Table:
        return view_cars(
            self._traffic, rows_within(self._traffic, left_m, top_m, right_m, bottom_m)
        )

    def describe(self, car_id: int) -> str:
        car = self.car(car_id)
        return "gone" if car is None else describe(car)

    def duty(self, car_id: int) -> Duty:
        return self._police.duty(car_id)

    def route(self, car_id: int) -> list[Tile]:
        if way := self.way_out(car_id):
            return way.tiles
        car = self._fleet.row(car_id)
        return [] if car is None else self._police.route(car)

    def eta_s(self, car_id: int) -> float | None:
        """Until a police car with its siren on reaches its last target."""
        stop = self._police.next_stop(car_id)
        if (
            stop is None
            or self.duty(car_id).is_patrolling
            or not (way := self.way_to(car_id, stop))
        ):
            return None
        route = self.route(car_id)
        later = len(route) - 1 - route.index(stop) if stop in route else 0
        blocking_s = BLOCKING_S * (self.duty(car_id).task == Task.BLOCK)
        return way.eta_s + later * SECONDS_PER_TILE + blocking_s

    def way_to(self, car_id: int, tile: Tile) -> DrawnRoute | None:
        """If a police car were sent to a road tile now."""
        car = self._fleet.row(car_id)
        return None if car is None else self._timed(car, self._police.course(car, tile))

    def way_out(self, car_id: int) -> DrawnRoute | None:
        """By which a getaway car means to leave town, or to reach its hideout."""
        car, getaways = self._fleet.row(car_id), self._police.getaways
        if car is None or car_id not in getaways.at_large:
            return None
        way = self._timed(car, getaways.course_of(car))
        return way and DrawnRoute(way.tiles, getaways.waiting_s(car) + WITHOUT_SIREN * way.eta_s)

    def _timed(self, car: int, course: DrivenWay) -> DrawnRoute | None:
        if not course.tiles:
            return None
        return DrawnRoute(course.tiles, eta_s(self._traffic, self.city, car, course))

    def police_within(self, x_m: float, y_m: float, reach_m: float) -> list[int]:
        bodies = self._traffic.bodies
        return [
            unit
            for unit, car in self._police.living().items()
            if math.dist((bodies[car].x, bodies[car].y), (x_m, y_m)) < reach_m
        ]

    def distance_field(self, tile: Tile) -> Field:
        """Shared with all who ask for it, so it cannot be written to."""
        field = self._field_to((int(tile[0]), int(tile[1]))).view()
        field.flags.writeable = False
        return field

    def nearest_police(self, tile: Tile, free_only: bool = True) -> int | None:
        field = self.distance_field(nearest_road(self.city, tile) or tile)
        able = (
            (moves, unit)
            for unit, car in self._police.living().items()
            if (moves := field[self._police.guidance.tile_under(car)[::-1]]) >= 0
            and not (free_only and not self.duty(unit).free)
        )
        return min(able, default=(0, None))[1]

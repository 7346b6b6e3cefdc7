"""Running a world's steps, and the little that Python does between them."""

from __future__ import annotations

import math
from collections import deque
from functools import partial
from typing import Final

import numpy as np

from roadsim.base.errors import RoadsimError
from roadsim.sim.clock import STEPS_PER_DECISION, STEPS_PER_S
from roadsim.sim.demand.drivers import cast_drivers
from roadsim.sim.demand.journeys import find_ways
from roadsim.sim.events import Event, EventKind
from roadsim.sim.observing.observed import Observed
from roadsim.sim.state.traffic import Tally
from roadsim.sim.step import MANY_CARS, run_steps
from roadsim.sim.vehicles import SUSPECTS, Role
from roadsim.sim.viewing import view_cars

SORT_STEPS: Final = 80
# What a random stream is for.
_RECRUITING, _REPLACING, FLEEING, _TOWING = 1, 2, 6, 7


class Running(Observed):
    seed: int
    always_tows: bool  # and not only if it has trips
    _tally: Tally
    _events: deque[Event]

    def step(self, steps: int = 1) -> None:
        """The result is the same however a run is cut into calls."""
        traffic, last, self._frame = self._traffic, self.steps + steps, None
        while self.steps < last:
            for demand in (self._travel, self._walking):
                if self.steps >= demand.drawn_until:
                    demand.draw_ahead(self.seed, self.steps, self._travel.percent, self.reckless)
            if self.steps % STEPS_PER_DECISION == 0:
                self._supervise()
            drawn_until = min(self._travel.drawn_until, self._walking.drawn_until)
            until = int(min(last, drawn_until, self._next_supervision()))
            rows = max(len(traffic.bodies), len(traffic.signals))
            self._tally.steps = self.steps
            try:
                self._fleet.pool.lead(run_steps, traffic, rows, until, last)
            finally:  # Ctrl-C takes effect just here, and must leave a sound world
                self._tidy_up()

    def _supervise(self) -> None:
        """Before a decision: all that is done in Python. Mostly there is nothing."""
        police = self._police
        if police.duties:
            police.look_for_speeders()
        if self.steps % STEPS_PER_S == 0:
            if self._tally.wrecks:
                self._see_to_wrecks()
            self._make_up_numbers()
        if police.is_busy:
            police.steer(self.steps, partial(self._random, FLEEING))
        if self.steps % SORT_STEPS == 0 and self.car_count >= MANY_CARS:
            self._fleet.sort_by_place()

    def _next_supervision(self) -> float:
        """The step at which it is known to be needed. `run_steps` finds the others."""
        if self._police.is_busy:
            every = STEPS_PER_DECISION
        elif self._is_short():
            every = STEPS_PER_S
        else:
            return math.inf
        return self.steps - self.steps % every + every

    def _tidy_up(self) -> None:
        self.steps = self._tally.steps
        self._traffic.catch_up()
        self._traffic.crowd.catch_up()
        while self._tally.lacks_room:
            self._fleet.tidy_itineraries()
            find_ways(self._traffic)
            self._traffic.catch_up()
        self._fleet.make_room(0)
        if self._tally.happenings:
            self._collect_events()

    def _see_to_wrecks(self) -> None:
        towing, units = self._police.towing, self._police.units
        if self.always_tows or self._travel:
            towing.send_trucks(partial(self._random, _TOWING))
        if cleared := towing.take_cleared():
            rows = np.array(sorted(cleared))
            for row, car in zip(rows, view_cars(self._traffic, rows), strict=True):
                self._announce(EventKind.CLEARED, car.x, car.y, car.id, cleared[row])
                if car.id in units:
                    units[units.index(car.id)] = 0
            self._fleet.remove(rows)

    def _is_short(self) -> bool:
        """Whether the police or the wandering cars are not as many as is wanted."""
        units = self._police.units
        return 0 in units or self._population.wanderers(len(units)) != self._population.wanted

    def _make_up_numbers(self) -> None:
        units = self._police.units
        if 0 in units:
            for car_id in self._population.add_police(units.count(0), self._random(_RECRUITING)):
                units[units.index(0)] = car_id
        if self._population.wanderers(len(units) - units.count(0)) != self._population.wanted:
            self._population.keep_up(self._random(_REPLACING))

    def _random(self, *purpose: int) -> np.random.Generator:
        """A stream that depends only on the seed, the step and its purpose: nothing to save."""
        return np.random.default_rng([self.seed, self.steps % 2**48, *purpose])

    def _announce(self, kind: EventKind, x: float, y: float, car: int, other: int) -> None:
        self._events.append(Event(self.time_s, kind, float(x), float(y), int(car), int(other)))
        ends_chase = kind in (EventKind.PULLED_OVER, EventKind.ESCAPED)
        suspect = self._fleet.row(int(other)) if ends_chase else None
        if suspect is not None and self._traffic.looks[suspect].role in SUSPECTS:
            self._recast(suspect, Role.CAREFUL)

    def _recast(self, car: int, role: Role) -> None:
        looks = self._traffic.looks[car]
        if (looks.role == Role.BUS) != (role == Role.BUS):
            raise RoadsimError(
                f"car {looks.id} cannot become a bus, or stop being one. Name another car or role."
            )
        looks.role = role
        cast_drivers(self._traffic, car, car + 1)

    def _collect_events(self) -> None:
        count, self._tally.happenings = self._tally.happenings, 0
        for x, y, kind, car, other in self._traffic.happenings[:count].tolist():
            self._announce(EventKind(kind), x, y, car, other)

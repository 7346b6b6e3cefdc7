"""The trips of a world: drawing them ahead of the steps, and keeping those that have ended."""

from __future__ import annotations

import math
from typing import Final

import numpy as np

from roadsim.city.grid import Tile
from roadsim.compiled.jit import kernel
from roadsim.compiled.records import Table, raw
from roadsim.sim.clock import STEPS_PER_S
from roadsim.sim.demand.flows import Flows, dice_of_seed, joined
from roadsim.sim.demand.history import History
from roadsim.sim.demand.population import Population
from roadsim.sim.state.fleet import Fleet
from roadsim.sim.state.ledger import open_trip
from roadsim.sim.state.traffic import Traffic
from roadsim.sim.transit.lines import lay_lines
from roadsim.sim.trips import Outcome, Trip, TripCounts
from roadsim.sim.vehicles import Role

CROWDED: Final = 0.3  # of the cars that the streets can hold. Beyond it, more would deliver fewer
FEWEST_CARS: Final = 6  # that may always be under way


class Travel:
    """The trips that are drawn ahead follow from the seed and the step, so no save holds them."""

    def __init__(self, fleet: Fleet, population: Population, per_hour: float | None) -> None:
        self._traffic, self._population = fleet.traffic, population
        self.flows = Flows(fleet.city, per_hour)
        self.percent = 100
        self._history = History(Trip)
        self.drawn_until = -math.inf  # a step
        self.ledger = fleet.traffic.ledger[0]
        self.ledger.most_in_town = max(round(CROWDED * population.capacity), FEWEST_CARS)
        lay_lines(fleet)

    def __bool__(self) -> bool:
        """Whether this world has anything to do with trips."""
        return bool(self.flows) or self.ledger.next_id > 1

    @property
    def history(self) -> History:
        self._put_ended_away()
        return self._history

    def take_over(self, former: Travel) -> None:
        """In a copy or after an edit: the trips that had ended."""
        self.history.follow(former.history.untaken)

    def set_demand(self, percent: int) -> None:
        self.percent, self.drawn_until = percent, -math.inf

    def draw_ahead(self, seed: int, steps: int) -> None:
        """The trips that fall due after this step, for up to a minute."""
        second, scale = steps // STEPS_PER_S, self.percent / 100
        trips, until_s = self.flows.draw(seed, second, scale, self._population.reckless)
        later = trips[np.searchsorted(trips["due_s"], steps / STEPS_PER_S, "right") :]
        self.expect(seed, later, until_s * STEPS_PER_S)

    def expect(self, seed: int, trips: Table, until: float) -> None:
        """These, in their order, are all that fall due before a step."""
        self._traffic.coming, self.drawn_until = trips, until  # type: ignore[assignment]
        self.ledger.next_coming, self.ledger.dice = 0, dice_of_seed(seed)
        self._make_room(0)

    def add(self, start: Tile, goal: Tile, time_s: float) -> None:
        """One that falls due now."""
        self._make_room(1)
        _add_trip(self._traffic, time_s, *map(int, (*start, *goal)))
        self._traffic.catch_up()

    def resume(self, trips: Table) -> None:
        """In a world that has had none: these have fallen due, and have not ended."""
        self._make_room(len(trips))
        self._traffic.show("trips", len(trips))
        raw(self._traffic.trips)[:] = raw(trips)
        self.ledger.counts += np.bincount(trips["outcome"], minlength=len(Outcome))

    def open_trips(self) -> Table:
        return joined([self._traffic.trips[:]])

    def counts(self) -> TripCounts:
        return TripCounts.of(self.ledger.counts.tolist(), self.ledger.arrived_s)

    def _put_ended_away(self) -> None:
        if len(self._traffic.ended):
            self._history.add(self._traffic.ended[:])
            self._traffic.show("ended", 0)

    def _make_room(self, count: int) -> None:
        """For so many more, and for all that are coming."""
        traffic = self._traffic
        rows = len(traffic.trips) + count + len(traffic.coming) - self.ledger.next_coming
        if rows + len(traffic.ended) > traffic.room("ended"):
            self._put_ended_away()
        if rows > traffic.room("trips"):
            for group in ("trips", "ended"):
                traffic.make_room(group, rows + rows // 4 + 256)


@kernel
def _add_trip(traffic: Traffic, due_s: float, x: int, y: int, to_x: int, to_y: int) -> None:
    """By a careful driver."""
    open_trip(traffic, due_s, Role.CAREFUL.value, (x, y), (to_x, to_y))

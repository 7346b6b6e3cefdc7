"""The trips of a world: adding them, and making room for them."""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.city.grid import Tile
from roadsim.compiled.jit import kernel
from roadsim.compiled.records import Table, raw
from roadsim.sim.demand.demand import Demand
from roadsim.sim.demand.flows import Flows, joined
from roadsim.sim.demand.population import Population
from roadsim.sim.state.fleet import Fleet
from roadsim.sim.state.ledger import open_trip
from roadsim.sim.state.traffic import Traffic
from roadsim.sim.transit.lines import lay_lines
from roadsim.sim.trips import Outcome, Trip
from roadsim.sim.vehicles import Role

CROWDED: Final = 0.3  # of the cars that the streets can hold. Beyond it, more would deliver fewer
FEWEST_CARS: Final = 6  # that may always be under way


class Travel(Demand):
    def __init__(self, fleet: Fleet, population: Population, per_hour: float | None) -> None:
        traffic = self._traffic = fleet.traffic
        super().__init__(traffic, traffic.ledger[0], Flows(fleet.city, per_hour), Trip)
        self.percent = 100  # of the usual demand, for walks too
        traffic.ledger[0].most_in_town = max(round(CROWDED * population.capacity), FEWEST_CARS)
        lay_lines(fleet)

    def add(self, start: Tile, goal: Tile, time_s: float) -> None:
        """One that falls due now."""
        self.make_room(1)
        _add_trip(self._traffic, time_s, *map(int, (*start, *goal)))
        self._traffic.catch_up()

    def resume(self, trips: Table) -> None:
        """In a world that has had none: these have fallen due, and have not ended."""
        self.make_room(len(trips))
        self._traffic.show("trips", len(trips))
        raw(self._traffic.trips)[:] = raw(trips)
        self.ledger.counts += np.bincount(trips["outcome"], minlength=len(Outcome))

    def open_trips(self) -> Table:
        return joined([self._traffic.trips[:]])

    def make_room(self, count: int) -> None:
        traffic = self._traffic
        rows = len(traffic.trips) + count + self._coming
        if rows + len(traffic.ended) > traffic.room("ended"):
            self._put_ended_away()
        if rows > traffic.room("trips"):
            for group in ("trips", "ended"):
                traffic.make_room(group, rows + rows // 4 + 256)


@kernel
def _add_trip(traffic: Traffic, due_s: float, x: int, y: int, to_x: int, to_y: int) -> None:
    """By a careful driver."""
    open_trip(traffic, due_s, Role.CAREFUL.value, (x, y), (to_x, to_y))

"""The walks of a world: drawing them ahead of the steps, and keeping those that have ended."""

from __future__ import annotations

import math
from typing import Final

import numpy as np

from roadsim.compiled.records import Table, new_rows
from roadsim.sim.clock import STEPS_PER_S
from roadsim.sim.demand.flows import Flows, dice_of_seed
from roadsim.sim.demand.history import History
from roadsim.sim.state.crowd import Alarm, Bus, lay_footways
from roadsim.sim.state.fleet import Fleet
from roadsim.sim.trips import TripCounts
from roadsim.sim.walks import Walk

ALARMS_PER_PERSON: Final = 4
SPARE_ROWS: Final = 4096  # of alarms and of buses


class Walking:
    """Like trips, the walks that are drawn ahead follow from the seed and the step."""

    def __init__(self, fleet: Fleet, per_hour: float | None) -> None:
        self._fleet, self._crowd = fleet, fleet.traffic.crowd
        self.flows = Flows(fleet.city, per_hour, on_foot=True)
        self._history = History(Walk)
        self.drawn_until = -math.inf  # a step
        self.register = self._crowd.register[0]
        if self.flows or fleet.city.settings.crossings:
            self.make_room(0)

    def __bool__(self) -> bool:
        """Whether this world has anything to do with walks."""
        return bool(self.flows) or self.register.next_id > 1

    @property
    def history(self) -> History:
        self._put_ended_away()
        return self._history

    def take_over(self, former: Walking) -> None:
        """In a copy or after an edit: the walks that had ended."""
        self.history.follow(former.history.untaken)

    def draw_ahead(self, seed: int, steps: int, percent: int) -> None:
        """The walks that fall due after this step, for up to a minute."""
        if not self.flows:
            self.drawn_until = math.inf
            return
        due, until_s = self.flows.draw(seed, steps // STEPS_PER_S, percent / 100, 0.0)
        later = due[np.searchsorted(due["due_s"], steps / STEPS_PER_S, "right") :]
        self.expect(seed, later, until_s * STEPS_PER_S)

    def expect(self, seed: int, due: Table, until: float) -> None:
        """These, as rows of trips in their order, are all that fall due before a step."""
        self._crowd.coming, self.drawn_until = due, until  # type: ignore[assignment]
        self.register.next_coming, self.register.dice = 0, dice_of_seed(seed)
        if len(due):
            self.make_room(len(due))

    def counts(self) -> TripCounts:
        return TripCounts.of(self.register.counts.tolist(), self.register.arrived_s)

    def _put_ended_away(self) -> None:
        if len(self._crowd.ended):
            self._history.add(self._crowd.ended[:])
            self._crowd.show("ended", 0)

    def make_room(self, count: int) -> None:
        """For so many more. The footways are laid when they are first needed."""
        crowd, traffic = self._crowd, self._fleet.traffic
        if not len(crowd.spots):
            lay_footways(crowd, self._fleet.city, traffic.network)
            traffic.heap = np.empty(max(len(traffic.heap), len(crowd.ways.footways) + 4), np.int64)
        if len(crowd.buses) < len(self._fleet) + SPARE_ROWS:
            crowd.buses = new_rows(Bus, len(self._fleet) + 2 * SPARE_ROWS)
        rows = len(crowd.walks) + count
        self._put_ended_away()
        if rows > crowd.room("people"):
            for group in crowd.groups:
                crowd.make_room(group, rows + rows // 4 + 256)
            crowd.alarms = new_rows(Alarm, ALARMS_PER_PERSON * rows + SPARE_ROWS)

"""The walks of a world: making room for them, and footways."""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.compiled.records import new_rows
from roadsim.sim.demand.demand import Demand
from roadsim.sim.demand.flows import Flows
from roadsim.sim.state.crowd import Alarm, Bus, lay_footways
from roadsim.sim.state.fleet import Fleet
from roadsim.sim.walks import Walk

ALARMS_PER_PERSON: Final = 4
SPARE_ROWS: Final = 4096  # of alarms and of buses


class Walking(Demand):
    def __init__(self, fleet: Fleet, per_hour: float | None) -> None:
        crowd, self._fleet = fleet.traffic.crowd, fleet
        super().__init__(crowd, crowd.register[0], Flows(fleet.city, per_hour, on_foot=True), Walk)
        if self.flows or fleet.city.settings.crossings:
            self.make_room(0)

    def make_room(self, count: int) -> None:
        """The footways are laid when they are first needed."""
        traffic, crowd = self._fleet.traffic, self._fleet.traffic.crowd
        if not len(crowd.spots):
            lay_footways(crowd, self._fleet.city, traffic.network)
            traffic.heap = np.empty(max(len(traffic.heap), len(crowd.ways.footways) + 4), np.int64)
        if len(crowd.buses) < len(self._fleet) + SPARE_ROWS:
            crowd.buses = new_rows(Bus, len(self._fleet) + 2 * SPARE_ROWS)
        rows = len(crowd.walks) + count + self._coming
        self._put_ended_away()
        if rows > crowd.room("people"):
            for group in crowd.groups:
                crowd.make_room(group, rows + rows // 4 + 256)
            crowd.alarms = new_rows(Alarm, ALARMS_PER_PERSON * rows + SPARE_ROWS)

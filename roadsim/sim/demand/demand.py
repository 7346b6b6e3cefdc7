"""What trips and walks share: they are drawn ahead of the steps, counted, and kept once ended."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod

import numpy as np

from roadsim.compiled.records import Table
from roadsim.sim.clock import STEPS_PER_S
from roadsim.sim.demand.flows import Flows, dice_of_seed, joined
from roadsim.sim.demand.history import History
from roadsim.sim.state.crowd import Crowd, Register
from roadsim.sim.state.traffic import Ledger, Traffic
from roadsim.sim.trips import TripCounts


class Demand(ABC):
    """What is drawn ahead follows from the seed and the step, so no save holds it."""

    def __init__(
        self, tables: Traffic | Crowd, ledger: Ledger | Register, flows: Flows, row: type
    ) -> None:
        self._tables, self._history = tables, History(row)
        self.ledger, self.flows = ledger, flows
        self.drawn_until = -math.inf  # a step

    def __bool__(self) -> bool:
        """Whether this world has anything to do with them."""
        return bool(self.flows) or self.ledger.next_id > 1

    @property
    def history(self) -> History:
        self._put_ended_away()
        return self._history

    def counts(self) -> TripCounts:
        return TripCounts.of(self.ledger.counts.tolist(), self.ledger.arrived_s)

    def take_over(self, former: Demand) -> None:
        """In a copy or after an edit: those that had ended."""
        self.history.follow(former.history.untaken)

    def draw_ahead(self, seed: int, steps: int, percent: int, reckless: float) -> None:
        """Those that fall due after this step, for up to a minute."""
        if not self.flows:
            return self.expect(seed, joined([]), math.inf)
        due, until_s = self.flows.draw(seed, steps // STEPS_PER_S, percent / 100, reckless)
        later = due[np.searchsorted(due["due_s"], steps / STEPS_PER_S, "right") :]
        return self.expect(seed, later, until_s * STEPS_PER_S)

    def expect(self, seed: int, due: Table, until: float) -> None:
        """These, as rows of trips in their order, are all that fall due before a step."""
        self._tables.coming, self.drawn_until = due, until  # type: ignore[assignment]
        self.ledger.next_coming, self.ledger.dice = 0, dice_of_seed(seed)
        if len(due):
            self.make_room(0)

    @abstractmethod
    def make_room(self, count: int) -> None:
        """For so many more, and for all that are coming."""

    @property
    def _coming(self) -> int:
        return len(self._tables.coming) - self.ledger.next_coming

    def _put_ended_away(self) -> None:
        if len(self._tables.ended):
            self._history.add(self._tables.ended[:])
            self._tables.show("ended", 0)

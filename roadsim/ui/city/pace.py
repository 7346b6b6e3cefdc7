"""Turns the time between frames into simulation steps, without ever letting them swamp a frame."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from roadsim.sim.clock import STEP_S

SPEEDS: Final = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)
_FRAME_BUDGET_S: Final = 0.025  # the most that a frame spends on stepping, on average
_DEEPEST_DEBT_S: Final = 0.25
_MEASURING_S: Final = 1.0
_KEEPING_UP: Final = 0.9  # of the chosen speed


class Pace:
    def __init__(self, stopwatch: Callable[[], float]) -> None:
        self.paused = False
        self.speed = 1.0
        self.lagging_speed: float | None = None  # what is really reached, if that is too little
        self._stopwatch = stopwatch
        self._owed_s = STEP_S
        self._credit_s = 0.0
        self._step_cost_s = _FRAME_BUDGET_S
        self._measured_s = self._simulated_s = 0.0

    @property
    def blend(self) -> float:
        """How far to draw the cars from their former poses toward their present ones."""
        return min(1.0, self._owed_s / STEP_S)

    def shift_gear(self, by: int) -> None:
        self.speed = SPEEDS[max(0, min(len(SPEEDS) - 1, SPEEDS.index(self.speed) + by))]
        self.lagging_speed, self._measured_s, self._simulated_s = None, 0.0, 0.0

    def show_present(self) -> None:
        self._owed_s = STEP_S

    def run(self, dt_s: float, step: Callable[[int], None]) -> None:
        if self.paused:
            return
        self._owed_s += dt_s * self.speed
        # A step that overran its frame is paid off by frames with none, which keeps input alive.
        self._credit_s = min(self._credit_s + _FRAME_BUDGET_S, _FRAME_BUDGET_S)
        due, done = int(self._owed_s / STEP_S - 1e-6), 0
        while done < due and self._credit_s > 0:
            batch = max(1, min(due - done, int(self._credit_s / self._step_cost_s)))
            began_s = self._stopwatch()
            step(batch)
            cost_s = self._stopwatch() - began_s
            self._credit_s = max(self._credit_s - cost_s, -_DEEPEST_DEBT_S)
            self._step_cost_s = max(cost_s / batch, 1e-6)
            done += batch
        # Time that could not be simulated is dropped: catching up would only fall further behind.
        self._owed_s = min(self._owed_s - done * STEP_S, 2 * STEP_S)
        self._measure(dt_s, done)

    def _measure(self, dt_s: float, steps: int) -> None:
        self._measured_s += dt_s
        self._simulated_s += steps * STEP_S
        if self._measured_s >= _MEASURING_S:
            behind = self._simulated_s + STEP_S < _KEEPING_UP * self.speed * self._measured_s
            self.lagging_speed = self._simulated_s / self._measured_s if behind else None
            self._measured_s = self._simulated_s = 0.0

"""Turns the window's time into steps, and drops what cannot be simulated."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from roadsim.sim.clock import STEP_S

SPEEDS: Final = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)
_LONGEST_RUN_S: Final = 0.04  # of steps, before orders get their turn and a frame is published
_DEEPEST_DEBT_S: Final = 0.25  # of the window's time
_MEASURING_S: Final = 1.0
_KEEPING_UP: Final = 0.9  # of the chosen speed


class Pace:
    def __init__(self, stopwatch: Callable[[], float]) -> None:
        self.lagging_speed: float | None = None  # what is really reached, if that is too little
        self._stopwatch = stopwatch
        self._speed = 1.0
        self._owed_s = STEP_S
        self._has_new_time = False
        self._measured_s = self._simulated_s = 0.0

    @property
    def blend(self) -> float:
        """How far to draw the cars from their former poses toward their present ones."""
        return min(1.0, self._owed_s / STEP_S)

    def show_present(self) -> None:
        self._owed_s = STEP_S

    def add(self, dt_s: float, speed: float) -> None:
        if speed != self._speed:
            self._speed, self._owed_s = speed, min(self._owed_s, STEP_S)
            self.lagging_speed, self._measured_s, self._simulated_s = None, 0.0, 0.0
        # Catching up on more than this would only fall further behind.
        most_s = STEP_S + speed * max(dt_s, _DEEPEST_DEBT_S)
        self._owed_s = min(self._owed_s + dt_s * speed, most_s)
        self._measured_s += dt_s
        self._has_new_time = True

    def run(self, step: Callable[[], None]) -> None:
        """Take the steps that are due. With no time added, as in a pause, debts wait too."""
        if not self._has_new_time:
            return
        self._has_new_time, until_s = False, self._stopwatch() + _LONGEST_RUN_S
        while self._owed_s > STEP_S * (1 + 1e-6) and self._stopwatch() < until_s:
            step()
            self._owed_s -= STEP_S
            self._simulated_s += STEP_S
        if self._measured_s >= _MEASURING_S:
            behind = self._simulated_s + STEP_S < _KEEPING_UP * self._speed * self._measured_s
            self.lagging_speed = self._simulated_s / self._measured_s if behind else None
            self._measured_s = self._simulated_s = 0.0

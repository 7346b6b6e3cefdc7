"""Runs an experiment's trials in the background, one at a time, so that it can be given up."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from roadsim.base.errors import RoadsimError
from roadsim.experiments.experiment import Experiment
from roadsim.experiments.verdicts import trial_of
from roadsim.mapfile.city_map import CityMap
from roadsim.runtime.live.background import Background

if TYPE_CHECKING:
    from roadsim.experiments.trial import Trial

T = TypeVar("T")


class Trials(Generic[T]):
    def __init__(
        self,
        background: Background,
        experiment: Experiment,
        judge: Callable[[Experiment, list[Trial]], T],
        before: list[Trial] | None = None,
    ) -> None:
        """`before` are BEFORE's trials, if they are known or not needed."""
        self.experiment = experiment
        self.done: list[Trial] = list(before or ())
        self.result: T | None = None
        self.is_running = True
        self._background, self._judge = background, judge
        sides = (True,) if before is not None else (False, True)
        self._due = [(index, side) for side in sides for index in range(experiment.seeds)]
        self._count = len(self._due) + 1
        self._go_on()

    @property
    def progress(self) -> float:
        return 1 - (len(self._due) + 0.5) / self._count

    def is_of(self, city: CityMap) -> bool:
        """Whether nothing has been built since these began."""
        return self.experiment.after.text == city.text

    def _go_on(self) -> None:
        job: Any = (trial_of, self.experiment, *self._due[0]) if self._due else None
        job = job or (self._judge, self.experiment, self.done)
        self._background.submit(partial(self._background.elsewhere, *job), self._hear)

    def _hear(self, outcome: Future[Any]) -> None:
        if not self.is_running:
            return
        try:
            answer = outcome.result()
        except RoadsimError:
            self.is_running = False
            raise
        if self._due:
            del self._due[0]
            self.done.append(answer)
            self._go_on()
        else:
            self.result, self.is_running = answer, False

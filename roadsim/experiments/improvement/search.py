"""Finds changes that help, in rounds. Each step has seeds that no other has used.

A round surveys the town, races the remedies for its worst places, and confirms the winners. These
are judged by the delay round each place, which shows a gain in a tenth of the runs that the whole
town's mean would need. That mean has the last word.
"""

from __future__ import annotations

import math
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, count, islice
from typing import Final, TypeVar

import numpy as np

from roadsim.base.text import counted
from roadsim.experiments.comparison import Comparison
from roadsim.experiments.experiment import Experiment
from roadsim.experiments.improvement import jobs
from roadsim.experiments.improvement.changes import Change, with_change
from roadsim.experiments.improvement.delays import Delays
from roadsim.experiments.improvement.improvement import Improvement
from roadsim.experiments.improvement.places import Junctions, bottlenecks
from roadsim.experiments.improvement.race import HEATS, Race, confirmed
from roadsim.experiments.improvement.scope import Scope
from roadsim.experiments.judging.estimates import estimates
from roadsim.experiments.judging.findings import Findings
from roadsim.experiments.running import Calls, Share

T = TypeVar("T")

_SURVEYS: Final = 2
_RUNS_TO_RACE: Final = 25  # about, with those surveys
_SEEDS: Final = (6, 24)  # the fewest and the most that confirm a round, or measure the result
_CONFIRMING: Final = 0.07  # of the budget, in each round
_MEASURING: Final = 0.1
_FIRST_SEEDS: Final = (10**6, 2**62)  # far from those that people type


class Search:
    """`result` is the best so far at any moment, so a caller may interrupt `run`."""

    def __init__(
        self,
        plan: Experiment,
        budget_s: float,
        tell: Callable[[Search], None] = lambda _: None,
        scope: Scope | None = None,
    ) -> None:
        """The plan has the map as BEFORE. `tell` is called after every run."""
        self._plan, self._budget_s, self._tell = plan, budget_s, tell
        self._scope = scope or Scope.of(plan)
        self._original = jobs.Version.of(plan)
        self._dice = np.random.default_rng(plan.seed)
        self._seeds = count(int(self._dice.integers(*_FIRST_SEEDS)))
        self.doing = "Starting"
        self.kept: list[Change] = []
        self._visits = Counter[Junctions]()
        self._tried: set[tuple[str, ...]] = set()
        self._bottlenecks: list[str] = []
        self._comparison: Comparison | None = None
        self._rounds, self._is_exhausted = 0, False
        self._began_s = time.monotonic()
        self._pace_s = 0.0  # of the clock, for each run

    @property
    def spent_s(self) -> float:
        return min(time.monotonic() - self._began_s, self._budget_s)

    @property
    def result(self) -> Improvement:
        city, kept = self._plan.before, sorted(self.kept, key=lambda change: -change.saved_s)
        return Improvement(
            city,
            [change.as_suggestion(city) for change in kept],
            self._comparison,
            self._bottlenecks,
            len(self._tried),
            self._rounds,
            self._is_exhausted,
        )

    def run(self, share: Share) -> Improvement:
        self._share, self._began_s = share, time.monotonic()
        with suppress(TimeoutError):
            while not self._is_exhausted and self._has_time_for_a_round:
                self._round()
                self._rounds += 1
            if self.kept:
                self._measure()
        return self.result

    def _round(self) -> None:
        now = self._version()
        runs = [(now, seed) for seed in self._fresh(_SURVEYS)]
        delays = Delays.mean_of(self._runs("Finding where time is lost", jobs.survey, runs))
        if not self._rounds:
            self._bottlenecks = bottlenecks(self._plan.before, delays)
        if (races := self._races_for(now, delays)) and (leading := self._race(now, races)):
            wanted = self._seeds_for(_CONFIRMING)
            seeds = self._heat("Confirming the best on fresh seeds", now, leading, wanted)
            for change in confirmed(leading, seeds):
                self.kept = with_change(self.kept, change)

    def _races_for(self, now: jobs.Version, delays: Delays) -> list[Race]:
        doing = "Thinking of remedies"
        (roads,) = self._each(doing, jobs.worst_roads, [(now, delays, self._scope, self._visits)])
        self._visits.update(road.junctions for road in roads)
        self._is_exhausted, races = not roads, []
        ideas = self._each(
            doing, jobs.remedies, [(now, road, delays, self._scope) for road in roads]
        )
        for road, remedies in zip(roads, ideas, strict=True):
            if untried := [each for each in remedies if each.lines not in self._tried]:
                races.append(Race(road.junctions, untried, delays.cars(road.junctions)))
        return races

    def _race(self, now: jobs.Version, races: list[Race]) -> list[Race]:
        """Returns those in which a remedy has done better than nothing."""
        ideas, seeds = [remedy.lines for race in races for remedy in race.remedies], []
        doing = f"Trying {counted(len(ideas), 'idea')} at {counted(len(races), 'place')}"
        for wanted, going_on in HEATS:
            seeds += self._heat(doing, now, races, wanted)
            for race in races:
                race.keep_best(going_on, seeds)
        self._tried.update(ideas)
        return [race for race in races if race.is_promising(seeds)]

    def _heat(self, doing: str, now: jobs.Version, races: list[Race], wanted: int) -> list[int]:
        """Each run tries one remedy at every place. Returns the seeds that it took."""
        seeds, size = self._fresh(wanted), 1 + max(len(race.remedies) for race in races)
        entries = [
            (own, seed)
            for seed in seeds
            for own in zip(*(race.line_up(size, self._dice) for race in races), strict=True)
        ]
        runs = [(now.with_lines(*chain(*(r.lines for r in own))), seed) for own, seed in entries]
        for (own, seed), delays in zip(entries, self._runs(doing, jobs.survey, runs), strict=True):
            for race, remedy in zip(races, own, strict=True):
                race.note(remedy, seed, delays)
        return seeds

    def _measure(self) -> None:
        """As `compare` would. If the queues have only moved, nothing is kept."""
        seeds, trials = self._fresh(self._seeds_for(_MEASURING)), []
        runs = [(version, seed) for seed in seeds for version in (self._original, self._version())]
        with suppress(TimeoutError):
            for trial in self._each("Measuring the gain", jobs.play, runs):
                trials.append(trial)
        if len(trials) < _SEEDS[0]:
            return
        findings = Findings(self._plan, trials[: len(trials) // 2 * 2 : 2], trials[1::2])
        by_seed = zip(*findings.times_s.values(), strict=True)
        totals_s = np.array([np.hstack(times_s).sum(axis=1) for times_s in by_seed])
        (hourly_s,) = estimates(totals_s.T[..., None], self._plan.seconds / 3600)
        mean_s, margin_s = -hourly_s.change, hourly_s.margin
        if mean_s > margin_s or mean_s + margin_s > sum(each.saved_s for each in self.kept) / 2:
            self._comparison = findings.comparison
        else:
            self.kept = []

    def _version(self) -> jobs.Version:
        return self._original.with_lines(*chain(*(change.lines for change in self.kept)))

    def _fresh(self, wanted: int) -> list[int]:
        return list(islice(self._seeds, wanted))

    def _seeds_for(self, share: float) -> int:
        """Each takes two runs."""
        affordable = share * self._budget_s / (2 * self._pace_s)
        return min(max(math.floor(affordable), _SEEDS[0]), _SEEDS[1])

    @property
    def _has_time_for_a_round(self) -> bool:
        """And for measuring after it."""
        if not self._rounds:
            return True
        runs = _RUNS_TO_RACE + 2 * sum(map(self._seeds_for, (_CONFIRMING, _MEASURING)))
        return self.spent_s + runs * self._pace_s < self._budget_s

    def _runs(self, doing: str, job: Callable[..., T], runs: Calls) -> list[T]:
        began_s = time.perf_counter()
        found = list(self._each(doing, job, runs))
        self._pace_s = (time.perf_counter() - began_s) / len(runs)
        return found

    def _each(self, doing: str, job: Callable[..., T], calls: Calls) -> Iterator[T]:
        self.doing = doing
        self._tell(self)
        for outcome in self._share(job, calls, self._budget_s - self.spent_s):
            yield outcome
            self._tell(self)

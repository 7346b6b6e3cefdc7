"""Fits, simulates and corrects in turn, since drivers avoid queues and streets fill up."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, NamedTuple

import numpy as np

from roadsim.city.easing.alignment import Reals
from roadsim.city.streets import Flags
from roadsim.experiments.calibration.fitting import Fit, Targets, fit, geh
from roadsim.experiments.calibration.lines import sources_of, with_fit
from roadsim.experiments.calibration.model import Model
from roadsim.experiments.calibration.runs import Hour
from roadsim.experiments.calibration.sites import Count
from roadsim.experiments.watching.directions import Directions
from roadsim.mapfile.city_map import CityMap

ROUNDS: Final = 4  # in which the traffic flows
MOST_ROUNDS: Final = 8
CLOSE_GEH: Final = 4.0  # for every count, after which another round would mend little
WORST_GEH: Final = 9.0  # that a count stands for when rounds are judged
HELD_UP_COST: Final = 100.0  # of all trips, in the mean of the squared GEHs
FELT_SHARE: Final = 0.5  # of the time lost on a street. The rest goes in bends and gathering speed
LONGEST_DELAY_S: Final = 120.0  # that routes reckon with, since a fit does not keep its jams
LANE_PER_HOUR: Final = 1800.0
QUEUE_S: Final = 45.0  # that each car loses on a street,
QUEUE_CARS: Final = 3.0  # and those that stand there, in the mean
BACKING_OFF: Final = 0.9  # a queued street's ceiling, as a share of what it took
MOST_CUT: Final = 0.6  # of what it was given, since in a gridlock it takes next to nothing
LEAST_CHANGE: Final = 0.03  # of a line's rate
LEAST_PER_HOUR: Final = 10  # of a new line


class Draft(NamedTuple):
    city: CityMap
    changed_lines: int
    added_lines: int
    reachable: Reals  # by count: what it was fitted to


class _Round(NamedTuple):
    fit: Fit
    draft: Draft
    hour: Hour
    is_queued: Flags  # by gauge, in a jammed hour


class Corrector:
    def __init__(self, city: CityMap, directions: Directions, counts: list[Count]) -> None:
        """The city is the first guess."""
        self._city, self._sources = city, sources_of(city)
        self._moves = np.array([count.move for count in counts])
        self._model = Model(directions, self._sources, self._moves)
        network, gauges = directions.network, self._model.gauges
        self._streets, counted = directions.street[gauges], np.searchsorted(gauges, self._moves)
        self._capacities = np.full(len(gauges), np.inf)
        self._capacities[counted] = [
            LANE_PER_HOUR * len(directions.lanes_at(move)) for move in self._moves
        ]
        self.linear = self._model.linear(np.zeros(len(network.streets)))
        per_hour = np.array([count.per_hour for count in counts])
        self.targets = Targets(counted, per_hour, np.zeros(len(gauges)), self._capacities)

    def best_draft(self, simulate: Callable[[CityMap], Hour]) -> Draft:
        rounds: list[_Round] = []
        while len(rounds) < MOST_ROUNDS and not self._is_done(rounds):
            found = fit(self.linear, self.targets, rounds[-1].fit if rounds else None)
            hour = simulate((draft := self._draft_of(found)).city)
            is_queued = (hour.delays_s >= QUEUE_S) & (hour.queues >= QUEUE_CARS) & hour.is_jammed
            rounds.append(_Round(found, draft, hour, is_queued[self._streets]))
            self._learn(rounds)
            self._set_ceilings(rounds[-1])
        return min(rounds, key=self._faults).draft

    def _is_done(self, rounds: list[_Round]) -> bool:
        flowing = [each.hour for each in rounds if not each.hour.is_jammed]
        if len(rounds) < 2 or not flowing:
            return False
        gehs = geh(flowing[-1].per_hour[self._moves], self.targets.per_hour)
        return len(flowing) == ROUNDS or gehs.max() < CLOSE_GEH

    def _faults(self, own: _Round) -> tuple[float, float]:
        """A match is no use in a town that has locked up. No one count decides."""
        gehs = geh(own.hour.per_hour[self._moves], self.targets.per_hour).clip(max=WORST_GEH)
        held_up = own.hour.held_up
        return held_up * own.hour.is_hopeless, (gehs**2).mean() + HELD_UP_COST * held_up

    def _learn(self, rounds: list[_Round]) -> None:
        """The streets' delays, and what the model gets wrong even so. Later rounds count more."""
        weights = np.arange(1, len(rounds) + 1) ** 2
        delays_s = [each.hour.delays_s.clip(max=LONGEST_DELAY_S) for each in rounds]
        self.linear = self._model.linear(FELT_SHARE * np.average(delays_s, 0, weights))
        errors = np.array(
            [own.hour.per_hour[self._model.gauges] - own.fit.flows(self.linear) for own in rounds]
        )
        errors[np.array([each.is_queued for each in rounds]) & (errors < 0)] = 0  # yet to pass
        self.targets = self.targets._replace(errors=np.average(errors, 0, weights))

    def _set_ceilings(self, last: _Round) -> None:
        """They fall where there were queues. Elsewhere they rise, since a queue may have spread."""
        given = last.fit.flows(self.linear) + self.targets.errors
        taken, former = last.hour.per_hour[self._model.gauges], self.targets.ceilings
        lower = np.minimum(former, BACKING_OFF * np.maximum(taken, MOST_CUT * given))
        higher = np.minimum(former / BACKING_OFF**0.5, self._capacities)
        self.targets = self.targets._replace(ceilings=np.where(last.is_queued, lower, higher))

    def _draft_of(self, found: Fit) -> Draft:
        rates = {
            line: _rounded(per_hour * factor)
            for source, factor in zip(self._sources, found.factors, strict=True)
            for line, per_hour in source.rates.items()
            if abs(factor - 1) > LEAST_CHANGE and _rounded(per_hour * factor) != _rounded(per_hour)
        }
        lines = zip(found.pairs, map(_rounded, found.per_hour), strict=True)
        added = [self._model.flow(*line) for line in lines if line[1] >= LEAST_PER_HOUR]
        added.sort(key=lambda flow: -flow.per_hour)
        city = with_fit(self._city, rates, added)
        return Draft(city, len(rates), len(added), self.targets.reachable)


def _rounded(per_hour: float) -> float:
    step = 1 if per_hour < 20 else 5 if per_hour < 200 else 10
    return round(per_hour / step) * step

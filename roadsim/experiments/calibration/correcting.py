"""Fits, simulates and corrects in turn, since drivers avoid queues and streets fill up."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, NamedTuple

import numpy as np

from roadsim.experiments.calibration.fitting import Fit, Targets, fit, geh
from roadsim.experiments.calibration.lines import sources_of, with_fit
from roadsim.experiments.calibration.model import Model
from roadsim.experiments.calibration.runs import Hour
from roadsim.experiments.calibration.sites import Count
from roadsim.experiments.directions import Directions
from roadsim.mapfile.city_map import CityMap

ROUNDS: Final = 4  # in which the traffic flows
MOST_ROUNDS: Final = 9
CHANCE_GEH: Final = 3.0  # beyond which a difference is real
LANE_PER_HOUR: Final = 1800.0
BACKING_OFF: Final = 0.7, 0.95  # a jammed street's flow: of what it was given, and of what it took
LEAST_PER_HOUR: Final = 10  # of a new line
FELT_SHARE: Final = 0.5  # of the time lost on a street. The rest goes in bends and gathering speed


class Draft(NamedTuple):
    city: CityMap
    changed_lines: int
    added_lines: int


class Corrector:
    def __init__(self, city: CityMap, directions: Directions, counts: list[Count]) -> None:
        """The city is the first guess."""
        self._city, self._sources = city, sources_of(city)
        self._moves, per_hour = (np.array([count[part] for count in counts]) for part in (0, 1))
        self._model = Model(directions, self._sources, self._moves)
        network, gauges = directions.network, self._model.gauges
        self.linear = self._model.linear(np.zeros(len(network.streets)))
        counted, ceilings = np.searchsorted(gauges, self._moves), np.full(len(gauges), np.inf)
        lanes = np.bincount(network.lanes["street"])[directions.street[self._moves]]
        ceilings[counted] = LANE_PER_HOUR * lanes
        self.targets = Targets(counted, per_hour, np.zeros(len(gauges)), ceilings)

    def best_draft(self, simulate: Callable[[CityMap], Hour]) -> Draft:
        """Of those that flow, if any does."""
        drafts: list[tuple[tuple[float, float], Draft]] = []
        found, flowed = None, 0
        while flowed < ROUNDS and len(drafts) < MOST_ROUNDS:
            found = fit(self.linear, self.targets, found)
            hour = simulate((draft := self._draft_of(found)).city)
            gehs = geh(hour.per_hour[self._moves], self.targets.reachable)
            misfit = np.sum(geh(hour.per_hour[self._moves], self.targets.per_hour) ** 2)
            drafts.append(((hour.held_up * hour.is_jammed, misfit), draft))
            if hour.is_jammed:
                self._back_off(found, hour)
                continue
            flowed += 1
            self._learn(found, hour, flowed)
            if flowed > 1 and gehs.max() < CHANCE_GEH:
                break
        return min(drafts, key=lambda each: each[0])[1]

    def _learn(self, found: Fit, hour: Hour, flowed: int) -> None:
        """The first hour that flows gives the delays, and each what the model still gets wrong."""
        if flowed == 1:
            self.linear = self._model.linear(FELT_SHARE * hour.delays_s)
        errors = hour.per_hour[self._model.gauges] - found.flows(self.linear)
        self.targets.errors[:] += (errors - self.targets.errors) * 2 / (flowed + 1)

    def _back_off(self, found: Fit, hour: Hour) -> None:
        """Each street that took clearly less than it was given gets a ceiling."""
        given = (found.flows(self.linear) + self.targets.errors).clip(0)
        taken, ceilings = hour.per_hour[self._model.gauges], self.targets.ceilings
        shortfalls = geh(taken, given) * (taken < given)
        is_short = shortfalls >= min(CHANCE_GEH, 0.8 * shortfalls.max())
        lower = np.maximum(BACKING_OFF[0] * given, BACKING_OFF[1] * taken)
        ceilings[is_short] = np.minimum(ceilings, lower)[is_short]

    def _draft_of(self, found: Fit) -> Draft:
        rates = {
            line: _rounded(per_hour * factor)
            for source, factor in zip(self._sources, found.factors, strict=True)
            for line, per_hour in source.rates.items()
            if abs(factor - 1) > 0.03 and _rounded(per_hour * factor) != _rounded(per_hour)
        }
        lines = zip(found.pairs, map(_rounded, found.per_hour), strict=True)
        added = [self._model.flow(*line) for line in lines if line[1] >= LEAST_PER_HOUR]
        added.sort(key=lambda flow: -flow.per_hour)
        return Draft(with_fit(self._city, rates, added), len(rates), len(added))


def _rounded(per_hour: float) -> float:
    step = 1 if per_hour < 20 else 5 if per_hour < 200 else 10
    return round(per_hour / step) * step

"""The remedies for one place, which run in heats against each other and against doing nothing."""

from __future__ import annotations

from collections import defaultdict
from typing import Final

import numpy as np

from roadsim.city.easing.alignment import Reals
from roadsim.experiments.improvement.changes import Change
from roadsim.experiments.improvement.delays import Delays
from roadsim.experiments.improvement.places import Junctions
from roadsim.experiments.improvement.remedies import Remedy
from roadsim.experiments.judging.estimates import estimates

HEATS: Final = ((1, 3), (2, 2), (2, 1))  # each has so many seeds, and so many remedies go on
_NOTHING: Final = Remedy("nothing", ())
# For each car.
_LEAST_GAIN_S: Final = 1.0  # that is worth a change
_LINE_S: Final = 0.3  # that each line has to gain, so that of two as good the simpler wins


class Race:
    def __init__(self, junctions: Junctions, remedies: list[Remedy], cars: float) -> None:
        """`cars` pass the place in an hour."""
        self.junctions, self.remedies, self.cars = junctions, remedies, cars
        self._delays_s = defaultdict[tuple[Remedy, int], list[float]](list)  # by seed too

    def line_up(self, runs: int, dice: np.random.Generator) -> list[Remedy]:
        """In an order of its own, so that no remedy is always tried beside the same others."""
        field = [_NOTHING, *self.remedies]
        return [field[nth % len(field)] for nth in dice.permutation(runs)]

    def note(self, remedy: Remedy, seed: int, delays: Delays) -> None:
        detours_s = remedy.detoured * remedy.detour_s / self.cars
        self._delays_s[remedy, seed].append(delays.per_car_s(self.junctions) + detours_s)

    def keep_best(self, count: int, seeds: list[int]) -> None:
        """From the best down."""

        def worth_s(remedy: Remedy) -> float:
            return self._gain_s(remedy, seeds) - _LINE_S * len(remedy.lines)

        self.remedies = sorted(self.remedies, key=worth_s, reverse=True)[:count]

    def is_promising(self, seeds: list[int]) -> bool:
        return self._gain_s(self.remedies[0], seeds) > _LEAST_GAIN_S

    def delays_s(self, remedy: Remedy, seeds: list[int]) -> Reals:
        """For each car: without it and with it, by seed."""
        both = _NOTHING, remedy
        return np.array([[np.mean(self._delays_s[each, seed]) for seed in seeds] for each in both])

    def _gain_s(self, remedy: Remedy, seeds: list[int]) -> float:
        return float(np.subtract(*self.delays_s(remedy, seeds)).mean())


def confirmed(races: list[Race], seeds: list[int]) -> list[Change]:
    """The leaders whose gain under these seeds is beyond chance, though many were tested."""
    lost_s = [race.delays_s(race.remedies[0], seeds) * race.cars for race in races]
    return [
        Change(race.junctions, (race.remedies[0],), -lost.change, lost.margin)
        for race, lost in zip(races, estimates(np.dstack(lost_s), 1), strict=True)
        if lost.is_clear and -lost.change > _LEAST_GAIN_S * race.cars
    ]

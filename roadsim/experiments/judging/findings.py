"""From the trials to a verdict. Each trip or walk is paired with itself. Seeds are the samples."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Final

import numpy as np
from numpy.typing import NDArray

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import TILE_M
from roadsim.compiled.records import Table, concatenated
from roadsim.experiments.comparison import (
    DRIVERS,
    PEOPLE,
    UNCLEAR,
    Change,
    Comparison,
    StreetVolume,
    Travelers,
)
from roadsim.experiments.experiment import Experiment
from roadsim.experiments.judging.estimates import Estimate, Floats, estimates, seeds_to_find
from roadsim.sim.trips import Outcome

if TYPE_CHECKING:
    from roadsim.experiments.judging.segments import Segments
    from roadsim.experiments.trial import Trial, Watched

WALKING_MPS: Final = 1.34


@dataclass(frozen=True)
class Findings:
    experiment: Experiment
    before: list[Trial]  # by seed
    after: list[Trial]

    @cached_property
    def times_s(self) -> dict[Travelers, list[Floats]]:
        """By seed, then BEFORE or AFTER, then trip or walk. Only where there are enough."""
        pairs, seconds = list(zip(self.before, self.after, strict=True)), self.experiment.seconds
        both = {
            DRIVERS: [_times_s(b.trips, a.trips, a.further_driveways_m, seconds) for b, a in pairs],
            PEOPLE: [_times_s(b.walks, a.walks, a.further_footways_m, seconds) for b, a in pairs],
        }
        for who, own in both.items():
            own[:] = (times[:, rows] for times, rows in zip(own, self._judged(who), strict=True))
        return {who: own for who, own in both.items() if sum(times.size > 0 for times in own) > 1}

    @cached_property
    def comparison(self) -> Comparison:
        area = self.experiment.box_on(is_after=True)
        if not self.times_s:
            raise RoadsimError(
                "too few trips or walks passed the area. Widen it, or ask for more seconds."
                if area
                else "too few trips or walks fell due to compare. Ask for more seconds."
            )
        shares: tuple[object, ...] = (None,) * 3
        if PEOPLE in self.times_s:
            by_bus = self._mean(PEOPLE, lambda walks: walks["bus"] > 0)
            shares = by_bus.before, by_bus.after, by_bus.ci95
        changes = {who: self._change(who) for who in self.times_s}
        return Comparison.of(
            changes, shares, seeds=len(self.before), area=area, streets=self._volumes()
        )

    @cached_property
    def segments(self) -> Segments:
        """In the order of the comparison's `streets`."""
        from roadsim.experiments.judging.segments import Segments

        return Segments(self.experiment)

    @property
    def watched(self) -> list[list[Watched]]:
        """BEFORE's and AFTER's, by seed. A trial that was only played has nothing to show."""
        return [
            [each.watched for each in side if each.watched] for side in (self.before, self.after)
        ]

    def logs(self, travelers: Travelers) -> list[Table]:
        """BEFORE's and AFTER's, seed after seed, of those that are judged."""
        return [concatenated(side)[:] for side in self._logs_by_seed(travelers)]

    def _logs_by_seed(self, travelers: Travelers) -> list[list[Table]]:
        return [
            [
                (trial.trips if travelers == DRIVERS else trial.walks)[rows]
                for trial, rows in zip(side, self._judged(travelers), strict=True)
            ]
            for side in (self.before, self.after)
        ]

    def _judged(self, travelers: Travelers) -> list[NDArray[np.bool_] | slice]:
        """By seed: the rows of those that pass the area on either map, or else all."""
        kind = (DRIVERS, PEOPLE).index(travelers)
        return [
            one.in_area[kind] | other.in_area[kind]
            if one.in_area and other.in_area
            else slice(None)
            for one, other in zip(self.before, self.after, strict=True)
        ]

    def _volumes(self) -> list[StreetVolume]:
        return self.segments.volumes(*self.watched) if all(self.watched) else []

    def _mean(self, travelers: Travelers, measure: Callable[[Table], Table]) -> Estimate:
        sides = self._logs_by_seed(travelers)
        return _mean_of([[measure(log) for log in side] for side in sides])

    def _change(self, travelers: Travelers) -> Change:
        times_s = self.times_s[travelers]
        time = _mean_of([[each[side] for each in times_s] for side in (0, 1)])
        wait = self._mean(travelers, _waits_to_set_off_s if travelers == DRIVERS else _standing_s)
        before, after = self.logs(travelers)
        change = Change(
            UNCLEAR if not time.is_clear else "faster" if time.change < 0 else "slower",
            len(before),
            time.before,
            time.after,
            time.change,
            time.ci95,
            _outcomes(before, travelers),
            _outcomes(after, travelers),
            wait.before,
            wait.after,
            wait.ci95 if np.isfinite(wait.margin) else None,
            None,
            None,
        )
        if time.is_clear:
            return change
        return change._replace(
            missed_s=abs(time.change) + time.margin,
            seeds_to_settle=seeds_to_find(change.sought_s, time.margin, len(times_s)),
        )


def access_s(further_m: Floats | float) -> Floats:
    return np.asarray(np.maximum(further_m, 0) / WALKING_MPS)


def _mean_of(values: list[list[Floats]]) -> Estimate:
    """They are by BEFORE or AFTER, then seed, then trip or walk."""
    totals = np.array([[[each.sum(dtype=float)] for each in side] for side in values])
    return estimates(totals, [[[len(each)] for each in side] for side in values])[0]


def _times_s(before: Table, after: Table, further_m: Floats | float, seconds: float) -> Floats:
    """Losing a trip or a walk must never be a gain, so those that fail count as the longest do.

    Nor may losing a street, though the way on foot to another may be a short cut.
    """
    times_s = np.array([log["end_s"] - log["due_s"] for log in (before, after)])
    times_s[0] += access_s(-further_m)
    times_s[1] += access_s(further_m)
    times_s[1] = np.where(further_m >= TILE_M, times_s.max(axis=0), times_s[1])
    has_arrived = np.array([log["outcome"] == Outcome.ARRIVED for log in (before, after)])
    longest_s = times_s[has_arrived].max() if has_arrived.any() else seconds
    is_wrecked = np.array([log["outcome"] == Outcome.WRECKED for log in (before, after)])
    return np.where(has_arrived, times_s, np.maximum(times_s, longest_s * (2 - is_wrecked)))


def _outcomes(log: Table, travelers: Travelers) -> dict[str, int]:
    counts = np.bincount(log["outcome"], minlength=len(Outcome)).tolist()
    ended = {each.name.lower(): counts[each] for each in Outcome if each > Outcome.UNDER_WAY}
    if travelers == PEOPLE:
        del ended["wrecked"]
    return ended | {"unfinished": counts[Outcome.WAITING] + counts[Outcome.UNDER_WAY]}


def _waits_to_set_off_s(trips: Table) -> Floats:
    until_s = np.where(trips["car"] > 0, trips["start_s"], trips["end_s"])
    return np.asarray(until_s - trips["due_s"])


def _standing_s(walks: Table) -> Floats:
    return np.asarray(walks["wait_s"][walks["outcome"] == Outcome.ARRIVED])

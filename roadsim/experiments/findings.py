"""From the trials to a verdict. Each trip is paired with itself, and seeds are the samples."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Final

import numpy as np
from numpy.typing import NDArray

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import TILE_M
from roadsim.compiled.records import Table
from roadsim.experiments.comparison import Comparison
from roadsim.experiments.experiment import Experiment
from roadsim.sim.demand.flows import joined
from roadsim.sim.trips import Outcome

if TYPE_CHECKING:
    from roadsim.experiments.trial import Trial

Floats = NDArray[np.float64]
WALKING_MPS: Final = 1.34


@dataclass(frozen=True)
class Findings:
    experiment: Experiment
    before: list[Trial]  # by seed
    after: list[Trial]

    @cached_property
    def times_s(self) -> list[Floats]:
        """By seed, then BEFORE or AFTER, then trip."""
        return [
            _times_s(b.trips, a.trips, a.longer_walk_m, self.experiment.seconds)
            for b, a in zip(self.before, self.after, strict=True)
        ]

    @cached_property
    def comparison(self) -> Comparison:
        counts = np.array([times.shape[1] for times in self.times_s])
        if np.count_nonzero(counts) < 2:
            raise RoadsimError("too few trips fell due to compare. Ask for more seconds.")
        totals_s = np.array([times.sum(axis=1) for times in self.times_s])
        before_s, after_s = (totals_s.sum(axis=0) / counts.sum()).tolist()
        gains_s, change_s = totals_s[:, 1] - totals_s[:, 0], after_s - before_s
        # Seeds differ in their numbers of trips, so this is the interval of a ratio.
        margin_s = float(margin_95((gains_s - change_s * counts) / counts.mean()))
        low, high = change_s - margin_s, change_s + margin_s
        trips = [joined([trial.trips for trial in side]) for side in (self.before, self.after)]
        return Comparison(
            "faster" if high < 0 else "slower" if low > 0 else "no clear difference",
            int(counts.sum()),
            before_s,
            after_s,
            change_s,
            (low, high),
            _outcomes(trips[0]),
            _outcomes(trips[1]),
            _mean_wait_s(trips[0]),
            _mean_wait_s(trips[1]),
        )


def walking_s(further_m: Floats | float) -> Floats:
    return np.asarray(np.maximum(further_m, 0) / WALKING_MPS)


def margin_95(samples: Floats) -> Floats:
    """Half the width of Student's interval for the mean along the first axis."""
    from scipy.special import stdtrit

    count = len(samples)
    return np.asarray(stdtrit(count - 1, 0.975) * samples.std(axis=0, ddof=1) / np.sqrt(count))


def _times_s(before: Table, after: Table, longer_walk_m: Floats | float, seconds: float) -> Floats:
    """Losing a trip must never be a gain, so those that fail count as FAILURES says.

    Nor may losing a street, though the walk to another may be a short cut.
    """
    times_s = np.array([trips["end_s"] - trips["due_s"] for trips in (before, after)])
    times_s[0] += walking_s(-longer_walk_m)
    times_s[1] += walking_s(longer_walk_m)
    times_s[1] = np.where(longer_walk_m >= TILE_M, times_s.max(axis=0), times_s[1])
    has_arrived = np.array([trips["outcome"] == Outcome.ARRIVED for trips in (before, after)])
    longest_s = times_s[has_arrived].max() if has_arrived.any() else seconds
    is_wrecked = np.array([trips["outcome"] == Outcome.WRECKED for trips in (before, after)])
    return np.where(has_arrived, times_s, np.maximum(times_s, longest_s * (2 - is_wrecked)))


def _outcomes(trips: Table) -> dict[str, int]:
    counts = np.bincount(trips["outcome"], minlength=len(Outcome)).tolist()
    ended = {each.name.lower(): counts[each] for each in Outcome if each > Outcome.UNDER_WAY}
    return ended | {"unfinished": counts[Outcome.WAITING] + counts[Outcome.UNDER_WAY]}


def _mean_wait_s(trips: Table) -> float:
    until_s = np.where(trips["car"] > 0, trips["start_s"], trips["end_s"])
    return float((until_s - trips["due_s"]).mean())

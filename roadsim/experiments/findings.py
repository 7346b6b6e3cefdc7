"""From the trials to a verdict. Each trip or walk is paired with itself. Seeds are the samples."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Final

import numpy as np
from numpy.typing import NDArray

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import TILE_M
from roadsim.compiled.records import Table, concatenated
from roadsim.experiments.comparison import DRIVERS, PEOPLE, UNCLEAR, Change, Comparison, Travelers
from roadsim.experiments.experiment import Experiment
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
    def times_s(self) -> dict[Travelers, list[Floats]]:
        """By seed, then BEFORE or AFTER, then trip or walk. Only where there are enough."""
        pairs, seconds = list(zip(self.before, self.after, strict=True)), self.experiment.seconds
        both = {
            DRIVERS: [_times_s(b.trips, a.trips, a.further_driveways_m, seconds) for b, a in pairs],
            PEOPLE: [_times_s(b.walks, a.walks, a.further_footways_m, seconds) for b, a in pairs],
        }
        return {who: own for who, own in both.items() if sum(times.size > 0 for times in own) > 1}

    @cached_property
    def comparison(self) -> Comparison:
        if not self.times_s:
            raise RoadsimError("too few trips or walks fell due to compare. Ask for more seconds.")
        shares: list[float | None] = [None, None]
        if PEOPLE in self.times_s:
            shares = [float((walks["bus"] > 0).mean()) for walks in self.logs(PEOPLE)]
        return Comparison.of({who: self._change(who) for who in self.times_s}, shares)

    def logs(self, travelers: Travelers) -> list[Table]:
        """BEFORE's and AFTER's, seed after seed."""
        return [
            concatenated([each.trips if travelers == DRIVERS else each.walks for each in side])[:]
            for side in (self.before, self.after)
        ]

    def _change(self, travelers: Travelers) -> Change:
        counts = np.array([times.shape[1] for times in self.times_s[travelers]])
        totals_s = np.array([times.sum(axis=1) for times in self.times_s[travelers]])
        before_s, after_s = (totals_s.sum(axis=0) / counts.sum()).tolist()
        gains_s, change_s = totals_s[:, 1] - totals_s[:, 0], after_s - before_s
        # Seeds differ in their counts, so this is the interval of a ratio.
        margin_s = float(margin_95((gains_s - change_s * counts) / counts.mean()))
        low, high = change_s - margin_s, change_s + margin_s
        before, after = self.logs(travelers)
        mean_wait_s = _wait_to_set_off_s if travelers == DRIVERS else _standing_s
        return Change(
            "faster" if high < 0 else "slower" if low > 0 else UNCLEAR,
            int(counts.sum()),
            before_s,
            after_s,
            change_s,
            (low, high),
            _outcomes(before, travelers),
            _outcomes(after, travelers),
            mean_wait_s(before),
            mean_wait_s(after),
        )


def access_s(further_m: Floats | float) -> Floats:
    return np.asarray(np.maximum(further_m, 0) / WALKING_MPS)


def margin_95(samples: Floats) -> Floats:
    """Half the width of Student's interval for the mean along the first axis."""
    from scipy.special import stdtrit

    count = len(samples)
    return np.asarray(stdtrit(count - 1, 0.975) * samples.std(axis=0, ddof=1) / np.sqrt(count))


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


def _wait_to_set_off_s(trips: Table) -> float:
    until_s = np.where(trips["car"] > 0, trips["start_s"], trips["end_s"])
    return float((until_s - trips["due_s"]).mean())


def _standing_s(walks: Table) -> float:
    waits_s = walks["wait_s"][walks["outcome"] == Outcome.ARRIVED]
    return float(waits_s.mean(dtype=float)) if len(waits_s) else 0.0

"""How sure a change is. Seeds are the samples, and each is paired with itself on the other map."""

from __future__ import annotations

from bisect import bisect_left
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

FALSE_DISCOVERIES: Final = 0.05  # the share of the clear changes that may be chance, on average
POWER: Final = 0.8  # how often enough seeds find a change that is there


class Estimate(NamedTuple):
    before: float
    after: float
    margin: float  # half the width of the change's 95% interval. Infinite, if one seed had it all
    is_clear: bool

    @property
    def change(self) -> float:
        return self.after - self.before

    @property
    def ci95(self) -> tuple[float, float]:
        return self.change - self.margin, self.change + self.margin


def estimates(totals: Floats, counts: ArrayLike, are_arrivals: bool = False) -> list[Estimate]:
    """Of the ratios of totals to counts, which are by BEFORE or AFTER, then seed, then thing.

    The things are judged together, so that no more of them are clear by chance for being many.
    """
    from scipy.special import stdtr, stdtrit
    from scipy.stats import false_discovery_control

    counts = np.broadcast_to(counts, totals.shape)
    wholes = np.where(counts.any(axis=1), counts.sum(axis=1), 1)[:, None]
    means = totals.sum(axis=1, keepdims=True) / wholes
    changes = (means[1] - means[0])[0]
    seeds = counts.any(axis=0).sum(axis=0)
    freedom = np.maximum(seeds - 1, 1)
    residuals = np.subtract(*(totals - means * counts) / wholes)
    variances = (residuals**2).sum(axis=0) * seeds / freedom
    if are_arrivals:  # which vary at least as Poisson's do, though a few seeds happen to agree
        variances = np.maximum(variances, abs(changes) / wholes[0, 0])
    errors = np.where(seeds > 1, np.sqrt(variances), np.inf)
    is_tested = (seeds > 1) & (totals[0] != totals[1]).any(axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        chances = np.nan_to_num(2 * stdtr(freedom, -abs(changes) / errors), nan=1)
    is_clear = is_tested.copy()
    is_clear[is_tested] = false_discovery_control(chances[is_tested]) < FALSE_DISCOVERIES
    columns = *means[:, 0], stdtrit(freedom, 0.975) * errors, is_clear
    return list(map(Estimate, *(column.tolist() for column in columns)))


def seeds_to_find(change: float, margin: float, seeds: int) -> int:
    """How many would show a change of this size, if so many gave this margin."""
    from scipy.special import stdtrit

    deviation = margin * seeds**0.5 / stdtrit(seeds - 1, 0.975)

    def is_enough(count: int) -> bool:
        least = (stdtrit(count - 1, 0.975) + stdtrit(count - 1, POWER)) * deviation / count**0.5
        return bool(least <= change)

    return bisect_left(range(2**31), True, 2, key=is_enough)

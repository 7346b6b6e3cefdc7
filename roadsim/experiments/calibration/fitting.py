"""The demand that carries the counts and is nearest to the first guess, in few lines."""

from __future__ import annotations

from typing import Final, NamedTuple, TypeVar

import numpy as np
from scipy import optimize, sparse

from roadsim.city.easing.alignment import Reals
from roadsim.city.streets import Flags, Indices
from roadsim.experiments.calibration.model import Linear

R = TypeVar("R", float, Reals)

LINE_DOUBT: Final = 0.2  # of a line's first guess, as a share of it
UNLISTED_DOUBT: Final = 0.4  # of a street's trips that no line has, as a share of the mean count
UNCOUNTED_WEIGHT: Final = 0.2  # of a street with no count, when lines are chosen
LEAST_GAIN: Final = 1.0  # of a new line, in the sum of the squared GEHs
DRIVEWAY_PER_HOUR: Final = 120.0  # beyond which trips are better shared with another
MOST_LINES: Final = 300
_FEWEST_CARS: Final = 20.0  # an hour, under which flows differ mostly by chance
_LEAST_NOISE: Final = 5.0  # the variance of a count of 0
_CEILING_WEIGHT: Final = 10.0  # beside a count's
_MOST_GROWTH: Final = 30.0  # as a logarithm, so that no trial step overflows


class Targets(NamedTuple):
    counted: Indices  # gauges
    per_hour: Reals  # at each of those
    errors: Reals  # by gauge: what the simulation has beyond the linear model
    ceilings: Reals  # by gauge: the most that flows there, or infinity

    @property
    def reachable(self) -> Reals:
        return np.asarray(np.minimum(self.per_hour, self.ceilings[self.counted]))

    def only(self, chosen: Flags) -> Targets:
        return self._replace(counted=self.counted[chosen], per_hour=self.per_hour[chosen])


class Fit(NamedTuple):
    factors: Reals  # by source
    pairs: Indices  # that get a line
    per_hour: Reals  # of each of those

    def flows(self, linear: Linear) -> Reals:
        """By gauge."""
        added = self.per_hour @ linear.of_pairs[self.pairs]
        return np.asarray(self.factors @ linear.of_sources + added)


def geh(flows: R, counts: R) -> R:
    own: R = np.sqrt(2 * (flows - counts) ** 2 / np.maximum(flows + counts, 1))
    return own


def fit(linear: Linear, targets: Targets, former: Fit | None = None) -> Fit:
    """It prefers the pairs of a `former` fit, whose errors are known."""
    factors, spread = _nearest(linear, targets)
    kept = former.pairs if former else np.zeros(0, np.intp)
    return Fit(factors, *_fewest_lines(linear, targets, factors, spread, kept))


def _nearest(linear: Linear, targets: Targets) -> tuple[Reals, Reals]:
    """The sources' factors, and the trips between all pairs.

    This is least squares, kept near the first guess by relative entropy, so nothing falls below 0.
    It is solved by its dual, whose only unknowns are a price for each count and ceiling.
    """
    capped, counts = np.flatnonzero(np.isfinite(targets.ceilings)), len(targets.counted)
    gauges = np.append(targets.counted, capped)
    wanted = np.append(targets.reachable, targets.ceilings[capped])
    noise = (wanted + _LEAST_NOISE) / np.repeat([1, _CEILING_WEIGHT], [counts, len(capped)])
    wanted -= targets.errors[gauges]
    # Trips go one way between a pair, or both ways alike.
    one_way, half = linear.of_pairs[:, gauges], len(linear.pulls) // 2
    parts = linear.of_sources[:, gauges], one_way, one_way[:half] + one_way[half:]
    effects = sparse.vstack([sparse.csr_array(part) for part in parts], "csr")
    guesses, variances = _first_guess(linear, targets)
    ease, scales = variances / guesses, (variances @ effects**2 + noise) ** -0.5

    def demand(prices: Reals) -> Reals:
        return np.asarray(guesses * np.exp((ease * (effects @ prices)).clip(max=_MOST_GROWTH)))

    def cost(scaled: Reals) -> tuple[float, Reals]:
        own = demand(prices := scales * scaled)
        value = (own / ease).sum() + (noise * prices / 2 - wanted) @ prices
        return value, scales * (effects.T @ own + noise * prices - wanted)

    bounds = [(None, None)] * counts + [(None, 0)] * len(capped)
    best = optimize.minimize(cost, np.zeros(len(gauges)), jac=True, bounds=bounds)
    sources = len(linear.of_sources)
    factors, there, both = np.split(demand(scales * best.x), [sources, sources + 2 * half])
    return factors, there + np.tile(both, 2)


def _first_guess(linear: Linear, targets: Targets) -> tuple[Reals, Reals]:
    """With its variances. Whatever the map's lines leave of the counts is spread over all pairs.

    The lines are scaled to the lower quartile of the counts, since new ones can only add to them.
    """
    counts = (targets.reachable - targets.errors[targets.counted]).clip(0)
    listed = linear.of_sources[:, targets.counted].sum(axis=0).clip(0)
    ratios = ((counts + _FEWEST_CARS) / (listed + _FEWEST_CARS))[listed > _FEWEST_CARS]
    level = np.quantile(ratios, 0.25) ** (len(ratios) / (len(ratios) + 2)) if len(ratios) else 1.0
    levels = np.full(len(linear.of_sources), level)

    passing = max((linear.pulls @ linear.of_pairs)[targets.counted].mean(), 1e-3)
    shares = np.append(linear.pulls, linear.pulls[: len(linear.pulls) // 2]) / (2 * passing)
    usual = max(counts.mean(), _FEWEST_CARS)
    unlisted = max((counts - level * listed).mean(), usual / 20)
    return (
        np.append(levels, unlisted * shares),
        np.append((LINE_DOUBT * levels) ** 2, 2 * (UNLISTED_DOUBT * usual) ** 2 * shares),
    )


def _fewest_lines(
    linear: Linear, targets: Targets, factors: Reals, spread: Reals, chosen: Indices
) -> tuple[Indices, Reals]:
    """Pairs and their trips, whose flows are like those of trips that are spread over all.

    This is orthogonal matching pursuit: it adds the line that mends most, until none mends much.
    """
    added = spread @ linear.of_pairs
    weights = np.where(np.isfinite(targets.ceilings), 1.0, UNCOUNTED_WEIGHT)
    weights[targets.counted] = 1.0
    weights /= np.sqrt(np.maximum(factors @ linear.of_sources + added, _FEWEST_CARS))
    effects = sparse.hstack(
        [linear.of_pairs * weights, linear.driveways / DRIVEWAY_PER_HOUR], "csr"
    )
    wanted = np.append(added * weights, np.zeros(linear.driveways.shape[1]))
    sizes, per_hour = np.sqrt((effects**2).sum(axis=1) + 1e-9), np.zeros(0)
    for _ in range(2 * MOST_LINES):
        if len(chosen):
            own = effects[chosen]
            root = np.linalg.cholesky((own @ own.T).toarray() + 1e-9 * np.eye(len(chosen)))
            per_hour = optimize.nnls(root.T, np.linalg.solve(root, own @ wanted))[0]
            chosen, per_hour = chosen[per_hour > 0], per_hour[per_hour > 0]
        gains = effects @ (wanted - per_hour @ effects[chosen]) / sizes
        if gains.max(initial=0) < LEAST_GAIN or len(chosen) >= MOST_LINES:
            break
        chosen, per_hour = np.append(chosen, gains.argmax()), np.append(per_hour, 0)
    return chosen, per_hour

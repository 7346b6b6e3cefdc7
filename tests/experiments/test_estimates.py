"""The statistics of a comparison, on made-up runs whose truth is known."""

import numpy as np
import pytest

import roadsim
from roadsim.compiled.records import new_rows
from roadsim.experiments.comparison import DRIVERS
from roadsim.experiments.experiment import Experiment
from roadsim.experiments.judging.breakdown import journey_changes
from roadsim.experiments.judging.estimates import estimates
from roadsim.experiments.judging.findings import Findings
from roadsim.experiments.trial import Trial
from roadsim.sim.trips import Outcome, Trip
from tests.experiments.test_compare import BEFORE, SETTINGS

CITY = roadsim.parse_map(SETTINGS + BEFORE)
EXPERIMENT = Experiment(CITY, CITY)


def findings_of(before, after):
    def trial(times_s):
        trips = new_rows(Trip, len(times_s))[:]
        trips["end_s"], trips["outcome"] = times_s, Outcome.ARRIVED
        return Trial(trips)

    return Findings(EXPERIMENT, [*map(trial, before)], [*map(trial, after)])


def drawn(dice, seeds, change_s):
    """Totals and counts of trips, where each seed has a luck of its own."""
    counts = dice.poisson(40, (seeds, 2000))
    before = dice.normal(70 * counts, 10 * np.sqrt(counts))
    gains = counts * dice.normal(change_s, 4, counts.shape) + dice.normal(0, 5 * np.sqrt(counts))
    return np.array([before, before + gains]), counts


def test_the_interval_holds_the_true_change_about_19_times_in_20():
    found = estimates(*drawn(np.random.default_rng(1), 4, -3))
    assert 0.93 < np.mean([each.ci95[0] < -3 < each.ci95[1] for each in found]) < 0.97


def test_of_many_streets_the_changed_ones_are_found_and_few_others():
    rates = np.full((2, 8, 3000), 30)
    rates[1, :, :200] = 60
    found = estimates(np.random.default_rng(1).poisson(rates).astype(float), 1, are_arrivals=True)
    clear = np.flatnonzero([each.is_clear for each in found])
    assert (clear < 200).sum() > 180 and (clear >= 200).mean() < 0.07
    assert sum(not each.ci95[0] <= 0 <= each.ci95[1] for each in found[200:]) > 100


@pytest.mark.parametrize(("more", "is_clear"), [(0, False), (1, False), (200, True)])
def test_seeds_that_happen_to_agree_do_not_make_a_few_cars_certain(more, is_clear):
    (found,) = estimates(np.array([[[5.0]] * 3, [[5.0 + more]] * 3]), 1, are_arrivals=True)
    assert found.is_clear == is_clear and (found.margin > 0) == (more > 0)


@pytest.mark.parametrize("changes_s", [[[72] * 5, [], []], [[150, 130], [-20], [40, 60]]])
def test_a_few_trips_name_no_losers(changes_s):
    before = [np.full(len(each) + 20, 60.0) for each in changes_s]
    after = [
        times + np.array([*each, *[-9] * 20]) for times, each in zip(before, changes_s, strict=True)
    ]
    findings = findings_of(before, after)
    for trial, each in zip(findings.before, changes_s, strict=True):
        trial.trips["to_x"][: len(each)] = 9
    (clear,) = journey_changes(findings, DRIVERS)
    assert clear.journeys == 60 and clear.time_s.change == -9


def test_the_seeds_that_are_asked_for_settle_it_about_four_times_in_five():
    spread_s = np.hypot(4, 5 / 40**0.5)
    changes_s = 2 + spread_s * np.array([1, -1] * 4) * (7 / 8) ** 0.5
    result = findings_of([[70.0]] * 8, 70 + changes_s[:, None]).comparison
    assert result.verdict == "no clear difference" and result.missed_s == result.ci95_s[1]
    assert f"loss of up to {result.missed_s:.1f} s could have been missed" in str(result)
    assert f"About {result.seeds_to_settle} seeds would settle" in str(result)
    again = estimates(*drawn(np.random.default_rng(1), result.seeds_to_settle, 2))
    assert 0.76 < np.mean([each.ci95[0] > 0 for each in again]) < 0.85


@pytest.mark.parametrize(
    ("changes_s", "words"),
    [
        ([0, 0, 0], "Every seed gave the same"),
        ([0.01, -0.01, 0.02], "That settles it"),
        ([-30, 30, 0], "over the limit"),
    ],
)
def test_no_clear_difference_says_whether_more_seeds_would_help(changes_s, words):
    assert words in str(findings_of([[70.0]] * 3, [[70 + s] for s in changes_s]).comparison)

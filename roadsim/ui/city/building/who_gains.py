"""Who a change matters to. A small one is lost in the mean of a town, and riders among walkers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.experiments.comparison import DRIVERS, PEOPLE, UNCLEAR, Change, Comparison
from roadsim.experiments.experiment import Experiment
from roadsim.experiments.judging.edits import edited_tiles
from roadsim.experiments.judging.findings import Findings
from roadsim.experiments.verdicts import Verdict, verdict_of

if TYPE_CHECKING:
    from roadsim.experiments.trial import Trial

_MOST_NEARBY: Final = 0.5  # of all journeys. With more, the whole town tells as much

Flags = NDArray[np.bool_]


class WhoGains(NamedTuple):
    town: Verdict
    nearby: Comparison | None  # of those who pass the change
    groups: dict[str, Change]  # of those too, or else of all

    @property
    def headline(self) -> str:
        gain, lose = self._those("faster"), self._those("slower")
        if gain and lose:
            return f"{gain} gain, {lose} lose".capitalize()
        if not (gain or lose):
            return UNCLEAR.capitalize()
        return ("Faster" if gain else "Slower") + f" for {gain or lose}" * (len(self.groups) > 1)

    def _those(self, verdict: str) -> str:
        who = [name.lower() for name, change in self.groups.items() if change.verdict == verdict]
        return "all" if len(who) == len(self.groups) else " and ".join(who)


def with_area(experiment: Experiment) -> Experiment:
    """The box round all that was edited, with a tile to spare on each side."""
    y, x = np.nonzero(edited_tiles(experiment))
    if not len(x):
        return experiment
    last = experiment.after.width - 1, experiment.after.height - 1
    corners = np.clip([[x.min() - 1, y.min() - 1], [x.max() + 1, y.max() + 1]], 0, last)
    return replace(experiment, area=tuple(corners.ravel().tolist()))


def who_gains(experiment: Experiment, trials: list[Trial]) -> WhoGains:
    """From BEFORE's trials, and then AFTER's. Who is judged never depends on their times."""
    everyone = [trial._replace(in_area=None) for trial in trials]
    town = verdict_of(replace(experiment, area=None), everyone)
    nearby = _among(experiment, trials, np.ones_like) if experiment.area else None
    if nearby is None or _journeys(nearby) > _MOST_NEARBY * _journeys(town.comparison):
        nearby, trials = None, everyone
    on_foot, riders = (_among(experiment, trials, who) for who in (np.invert, np.copy))
    groups = {
        "Drivers": (nearby or town.comparison).changes.get(DRIVERS),
        "Walkers": on_foot and on_foot.changes.get(PEOPLE),
        "Riders": riders and riders.changes.get(PEOPLE),
    }
    return WhoGains(town, nearby, {who: change for who, change in groups.items() if change})


def _among(
    experiment: Experiment, trials: list[Trial], chosen: Callable[[Flags], Flags]
) -> Comparison | None:
    """`chosen` picks walks by whether they ride on either map. None if too few are left."""
    before, after = list["Trial"](), list["Trial"]()
    for pair in zip(trials[: experiment.seeds], trials[experiment.seeds :], strict=True):
        walks = chosen((pair[0].walks["bus"] > 0) | (pair[1].walks["bus"] > 0))
        for side, trial in zip((before, after), pair, strict=True):
            trips, passing = trial.in_area or (np.ones(len(trial.trips), np.bool_), walks)
            side.append(trial._replace(watched=None, in_area=(trips, passing & walks)))
    findings = Findings(experiment, before, after)
    return findings.comparison if findings.times_s else None


def _journeys(comparison: Comparison) -> int:
    return comparison.trips + comparison.walks

"""The slow parts of a search, each of which another process may be given."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from roadsim.experiments.experiment import Experiment
from roadsim.experiments.improvement import places
from roadsim.experiments.improvement.delays import Delays, Links, watch_delays
from roadsim.experiments.improvement.places import Junctions, Road
from roadsim.experiments.improvement.remedies import Remedy
from roadsim.experiments.improvement.scope import Scope
from roadsim.experiments.trial import Trial, Trials
from roadsim.mapfile.edit.edits import with_setting
from roadsim.mapfile.reader import parse_city


class Version(NamedTuple):
    """Of a town: its text, with some lines more. A process remembers those that it has read."""

    text: str
    source: Path | None
    seconds: float
    trips: int | None
    walks: int | None
    demand: int
    lines: tuple[str, ...] = ()

    @classmethod
    def of(cls, plan: Experiment) -> Version:
        city = plan.before
        return cls(city.text, city.source, plan.seconds, plan.trips, plan.walks, plan.demand)

    def with_lines(self, *lines: str) -> Version:
        return self._replace(lines=(*self.lines, *lines))


def survey(version: Version, seed: int) -> Delays:
    return watch_delays(_trials(version).begun(seed, True), version.seconds)


def play(version: Version, seed: int) -> Trial:
    return _trials(version).play(seed, True)


def worst_roads(
    version: Version, delays: Delays, scope: Scope, visits: Mapping[Junctions, int]
) -> list[Road]:
    side = _trials(version).side(True)
    return places.worst_roads(side.city, Links.of(side.city, side.network), delays, scope, visits)


def remedies(version: Version, road: Road, delays: Delays, scope: Scope) -> list[Remedy]:
    trials = _trials(version)
    city, network = trials.experiment.after, trials.side(True).network
    return places.remedies_along(city, network, road, delays, scope)


@lru_cache(maxsize=3)
def _trials(version: Version) -> Trials:
    if version.lines:
        original = _trials(version._replace(lines=()))
        return original.against(with_setting(original.experiment.before, *version.lines))
    city = parse_city(version.text, version.source)
    demand = version.seconds, version.trips, version.walks, version.demand
    return Trials(Experiment(city, city, 2, 1, *demand))

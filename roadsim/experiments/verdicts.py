"""The window's experiments: short ones, in jobs that another process can be given one by one."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from typing import TYPE_CHECKING, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.base.errors import RoadsimError
from roadsim.city.easing.alignment import Points
from roadsim.city.grid import Tile
from roadsim.city.settings import MAX_TRIPS
from roadsim.compiled.records import Table
from roadsim.experiments.comparison import Comparison, StreetVolume
from roadsim.experiments.experiment import Experiment
from roadsim.experiments.judging.breakdown import StreetDelay, delay_changes, volume_changes
from roadsim.experiments.judging.findings import Findings, access_s
from roadsim.games.puzzles.puzzle import Puzzle
from roadsim.games.setup import Setup
from roadsim.mapfile.city_map import CityMap, map_of
from roadsim.sim.demand.flows import Flows
from roadsim.sim.frame import Frame
from roadsim.sim.trips import Outcome

if TYPE_CHECKING:
    from roadsim.experiments.trial import Trial

SEEDS: Final = 8  # with fewer, a town's many streets hide all but the greatest change
SECONDS: Final = 240
PUZZLE_SEEDS: Final = 3
PUZZLE_SECONDS: Final = 600  # long enough for a queue that grows slowly to show
JAM_CARS: Final = 3.5  # more than lights hold up, while each green clears their queue
_TRIPS_A_CAR: Final = 30  # an hour: as many trips as keep that many cars on the road
_LEAST_TRIPS: Final = 300


class Verdict(NamedTuple):
    comparison: Comparison
    volumes: list[StreetVolume]  # the greatest changes
    lines_m: dict[StreetVolume, Points]  # the center line of each that clearly changed
    delays: list[StreetDelay]


class Queue(NamedTuple):
    """The cars that are held up in one street, on average."""

    cars: float
    by_tile: dict[Tile, float]

    @property
    def is_jam(self) -> bool:
        return self.cars >= JAM_CARS


class Attempt(NamedTuple):
    """At a puzzle."""

    mean_s: float  # of all trips and walks
    walk_s: float | None  # of the walks alone
    failed: int
    queue: Queue  # the longest

    def score_s(self, puzzle: Puzzle) -> float | None:
        return None if self.failed else puzzle.score_s(self.mean_s, self.queue.is_jam)


def against_saved(saved: CityMap, frame: Frame, setup: Setup) -> Experiment:
    """A map whose cars only wander is given trips, and one with no walks those added since."""
    trips, walks = setup.trips, setup.walks
    if walks is None and not saved.settings.walks:
        added = sum(flow.per_hour for flow in frame.city.settings.walks if not flow.ends)
        walks = min(round(added), MAX_TRIPS) or None
    has_walks = Flows(saved, walks, on_foot=True).expected(SECONDS) > 0
    if trips is None and not saved.settings.has_trips and (frame.civilians_wanted or not has_walks):
        trips = max(_LEAST_TRIPS, _TRIPS_A_CAR * frame.civilians_wanted)
    if not (saved.has_roads and (has_walks or Flows(saved, trips).expected(SECONDS))):
        raise RoadsimError(
            "The saved map has no trips to compare. Give it roads and buildings, and save it."
        )
    demand = frame.demand_percent or 100
    return Experiment(saved, map_of(frame.city), SEEDS, 1, SECONDS, trips, walks, demand)


def attempt_at(puzzle: Puzzle, city: CityMap) -> Experiment:
    return Experiment(puzzle.city, city, PUZZLE_SEEDS, 1, PUZZLE_SECONDS)


def trial_of(experiment: Experiment, index: int, is_after: bool) -> Trial:
    from roadsim.experiments.trial import Trials

    return Trials(experiment).run(experiment.seed + index, is_after)


def verdict_of(experiment: Experiment, trials: list[Trial]) -> Verdict:
    """From BEFORE's trials, and then AFTER's."""
    findings = Findings(experiment, trials[: experiment.seeds], trials[experiment.seeds :])
    result, segments = findings.comparison, findings.segments
    lines_m = {
        street: segments.center_line(segment)
        for street, segment in zip(result.streets, segments.all, strict=True)
        if street.is_clear
    }
    result = replace(result, streets=[])  # which would only take long to send
    return Verdict(result, volume_changes(findings), lines_m, delay_changes(findings))


def attempt_of(experiment: Experiment, trials: list[Trial]) -> Attempt:
    """Each person counts as much as each car."""
    trips_s = np.concatenate([_times_s(t.trips, t.further_driveways_m) for t in trials])
    walks_s = np.concatenate([_times_s(t.walks, t.further_footways_m) for t in trials])
    logs = [log for trial in trials for log in (trial.trips, trial.walks)]
    return Attempt(
        round(float(np.append(trips_s, walks_s).mean()), 1),
        float(walks_s.mean()) if len(walks_s) else None,
        sum(int(np.count_nonzero(log["outcome"] != Outcome.ARRIVED)) for log in logs),
        _longest_queue(experiment, trials),
    )


def _times_s(log: Table, further_m: NDArray[np.float64] | float) -> NDArray[np.float64]:
    return np.asarray(log["end_s"] - log["due_s"] + access_s(further_m))


def _longest_queue(experiment: Experiment, trials: list[Trial]) -> Queue:
    """A second that is lost in every second is one car in a queue."""
    city, lost_s = experiment.after, np.zeros(experiment.after.tiles.shape)
    for trial in trials:
        assert trial.watched
        lost_s.flat[trial.watched.cells] += trial.watched.lost_s
    cars = lost_s / (len(trials) * experiment.seconds)
    streets: dict[int, dict[Tile, float]] = defaultdict(dict)
    for y, x in np.argwhere(np.isin(np.bitwise_count(city.arms), (1, 2))).tolist():
        streets[city.streets.street_at((x, y))][x, y] = float(cars[y, x])
    worst = max(streets.values(), key=lambda tiles: sum(tiles.values()), default={})
    return Queue(sum(worst.values()), worst)

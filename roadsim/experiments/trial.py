"""One map under one seed's trips, driven until they have all ended."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.compiled.records import Table
from roadsim.experiments.experiment import Experiment, stated_reckless
from roadsim.experiments.walking import walks_m
from roadsim.mapfile.city_map import CityMap
from roadsim.sim.clock import STEPS_PER_S
from roadsim.sim.demand.flows import Flows, in_order, joined
from roadsim.sim.trips import Outcome
from roadsim.sim.world import Simulation

PATIENCE_S: Final = 1800  # with no trip ending, after which the rest count as unfinished


class Trial(NamedTuple):
    trips: Table  # rows of Trip, in the order in which they fell due. All have an `end_s`
    cells: NDArray[np.intp]  # the tiles on which time was lost, by their place in reading order
    lost_s: NDArray[np.float32]
    # By trip, on AFTER: how much further it is to and from the driveways than on BEFORE.
    longer_walk_m: NDArray[np.float64] | float = 0.0


def run_trial(experiment: Experiment, seed: int, is_after: bool) -> Trial:
    city = _staged(experiment, is_after)
    reckless = stated_reckless(city) or 0.0  # or chance wrecks would drown the change
    world = Simulation(city, police=0, reckless=reckless, seed=seed, trips=experiment.trips)
    before = experiment.before  # whose trips it takes, since its own depend on its buildings
    with_its_drivers = replace(before, settings=replace(before.settings, slow=city.settings.slow))
    flows, (dx, dy) = Flows(with_its_drivers, experiment.trips), experiment.offset
    due = flows.timetable(seed, experiment.seconds, experiment.demand / 100, world.reckless)
    world.follow_timetable(_moved(due, dx, dy, city) if is_after else due)
    lost_s, ended = np.zeros(city.tiles.shape, np.float32), []
    second, last_end_s, left = 0, math.ceil(experiment.seconds), len(due)
    while left and second - last_end_s <= PATIENCE_S:
        world.step(STEPS_PER_S)
        world.time_lost(lost_s)
        second += 1
        if len(trips := world.take_ended_trips()):
            ended.append(trips)
            last_end_s, left = max(last_end_s, second), left - len(trips)
    trips = in_order(joined([*ended, world.open_trips()]), "id")
    trips["end_s"][trips["outcome"] <= Outcome.UNDER_WAY] = second
    cells = np.flatnonzero(lost_s)
    if not is_after:
        return Trial(trips, cells, lost_s.ravel()[cells])
    former = _staged(experiment, False)
    longer_m = walks_m(city, trips) - walks_m(former, _moved(trips.copy(), -dx, -dy, former))
    return Trial(trips, cells, lost_s.ravel()[cells], longer_m)


def _staged(experiment: Experiment, is_after: bool) -> CityMap:
    """It starts empty, and its ways in and out are those that BEFORE's trips use."""
    city = experiment.after if is_after else experiment.before
    flows = experiment.moved_flows if is_after else city.settings.flows
    return replace(city, settings=replace(city.settings, flows=flows, head_start_s=0.0))


def _moved(trips: Table, dx: int, dy: int, city: CityMap) -> Table:
    """A place that has been cut off the map becomes the nearest that is on it."""
    for end in ("from", "to"):
        trips[f"{end}_x"] = (trips[f"{end}_x"] + dx).clip(0, city.width - 1)
        trips[f"{end}_y"] = (trips[f"{end}_y"] + dy).clip(0, city.height - 1)
    return trips

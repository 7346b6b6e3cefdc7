"""One map under one seed's trips, driven until they have all ended."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import cached_property
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.compiled.records import Table
from roadsim.experiments.experiment import Experiment, stated_reckless
from roadsim.experiments.walking import walks_m
from roadsim.mapfile.city_map import CityMap
from roadsim.network.build import build_network
from roadsim.network.network import Network
from roadsim.sim.clock import STEPS_PER_S
from roadsim.sim.demand.flows import Flows, in_order, joined
from roadsim.sim.trips import Outcome
from roadsim.sim.world import Simulation

PATIENCE_S: Final = 1800  # with no trip ending, after which the rest count as unfinished
COLLECTING_S: Final = 60  # between takings of the trips that have ended


class Trial(NamedTuple):
    trips: Table  # rows of Trip, in the order in which they fell due. All have an `end_s`
    cells: NDArray[np.intp]  # the tiles on which time was lost, by their place in reading order
    lost_s: NDArray[np.float32]
    # By trip, on AFTER: how much further it is to and from the driveways than on BEFORE.
    longer_walk_m: NDArray[np.float64] | float = 0.0


class Side:
    """BEFORE or AFTER. It starts empty, and has BEFORE's trips and their ways in and out."""

    def __init__(self, experiment: Experiment, is_after: bool) -> None:
        city, before = experiment.after if is_after else experiment.before, experiment.before
        flows = experiment.moved_flows if is_after else city.settings.flows
        self.city = replace(city, settings=replace(city.settings, flows=flows, head_start_s=0.0))
        self.reckless = stated_reckless(city) or 0.0  # or chance wrecks would drown the change
        with_its_drivers = replace(before.settings, slow=city.settings.slow)
        self.flows = Flows(replace(before, settings=with_its_drivers), experiment.trips)

    @cached_property
    def network(self) -> Network:
        return build_network(self.city)


class Trials:
    """Of one experiment. They share what no seed changes."""

    def __init__(self, experiment: Experiment) -> None:
        self._experiment = experiment
        self._before, self._after = Side(experiment, False), Side(experiment, True)

    def run(self, seed: int, is_after: bool) -> Trial:
        experiment, side = self._experiment, self._after if is_after else self._before
        due = side.flows.timetable(seed, experiment.seconds, experiment.demand / 100, side.reckless)
        if not is_after:
            return self._drive(side, seed, due)
        former_m = walks_m(self._before.city, self._before.network, due)
        due = _moved(due, *experiment.offset, side.city)
        longer_m = walks_m(side.city, side.network, due) - former_m
        return self._drive(side, seed, due)._replace(longer_walk_m=longer_m)

    def warm_up(self) -> None:
        """Load the compiled rules once, for the processes that are forked from this one."""
        self._world(self._before, self._experiment.seed).step()

    def _world(self, side: Side, seed: int) -> Simulation:
        trips = self._experiment.trips
        return Simulation(side.city, None, 0, side.reckless, seed, trips, side.network)

    def _drive(self, side: Side, seed: int, due: Table) -> Trial:
        world, lost_s, ended = (
            self._world(side, seed),
            np.zeros(side.city.tiles.shape, np.float32),
            [],
        )
        world.follow_timetable(due)
        second, last_end_s, left = 0, math.ceil(self._experiment.seconds), len(due)
        while left and second - last_end_s <= PATIENCE_S:
            world.step(STEPS_PER_S)
            world.time_lost(lost_s)
            second += 1
            if len(due) - world.trips_ended < left:
                last_end_s, left = max(last_end_s, second), len(due) - world.trips_ended
            if second % COLLECTING_S == 0:
                ended.append(world.take_ended_trips())
        trips = in_order(joined([*ended, world.trip_log()]), "id")
        trips["end_s"][trips["outcome"] <= Outcome.UNDER_WAY] = second
        cells = np.flatnonzero(lost_s)
        return Trial(trips, cells, lost_s.ravel()[cells])


def _moved(trips: Table, dx: int, dy: int, city: CityMap) -> Table:
    """A place that has been cut off the map becomes the nearest that is on it."""
    for end in ("from", "to"):
        trips[f"{end}_x"] = (trips[f"{end}_x"] + dx).clip(0, city.width - 1)
        trips[f"{end}_y"] = (trips[f"{end}_y"] + dy).clip(0, city.height - 1)
    return trips

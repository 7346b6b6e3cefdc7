"""One map under one seed's trips and walks, run until they have all ended."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Final, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from roadsim.city.grid import TILE_M
from roadsim.compiled.records import Table, concatenated, new_rows
from roadsim.experiments.experiment import Experiment, stated_reckless
from roadsim.experiments.watching.access import doorsteps, driveway_access_m, footway_access_m
from roadsim.experiments.watching.directions import Directions
from roadsim.experiments.watching.watchers import Passing, TimeLost, Visitors
from roadsim.mapfile.city_map import CityMap
from roadsim.network.build import build_network
from roadsim.network.footways.tables import WALKING_MPS
from roadsim.network.network import Network
from roadsim.sim.clock import STEPS_PER_S
from roadsim.sim.demand.flows import in_order
from roadsim.sim.trips import Outcome
from roadsim.sim.walks import Walk
from roadsim.sim.world import Simulation

PATIENCE_S: Final = 1800  # with none ending, after which the rest count as unfinished
COLLECTING_S: Final = 60  # between takings of those that have ended

Watcher = Callable[[Simulation], object]  # called as a trial begins, and after each second


class Watched(NamedTuple):
    """What a trial shows of the streets."""

    cells: NDArray[np.intp]  # the tiles on which time was lost, by their place in reading order
    lost_s: NDArray[np.float32]
    passed: NDArray[np.integer]  # vehicles, by move


class Trial(NamedTuple):
    trips: Table  # rows of Trip, in the order in which they fell due. All have an `end_s`
    walks: Table = new_rows(Walk, 0)[:]  # like `trips`
    # By trip, on AFTER: how much further it is to and from the driveways than on BEFORE.
    further_driveways_m: NDArray[np.float64] | float = 0.0
    further_footways_m: NDArray[np.float64] | float = 0.0  # likewise, by walk
    watched: Watched | None = None
    in_area: tuple[NDArray[np.bool_], NDArray[np.bool_]] | None = None  # by trip, and by walk


class Side:
    """BEFORE or AFTER. It starts empty, and has BEFORE's demand and its ways in and out."""

    def __init__(self, experiment: Experiment, is_after: bool) -> None:
        city, before = experiment.after if is_after else experiment.before, experiment.before
        flows, walks = before.settings.flows, before.settings.walks
        gateways = before.settings.gateways
        if is_after:
            flows, walks = experiment.moved_flows(flows), experiment.moved_flows(walks)
            own = (
                each
                for each in city.settings.gateways
                if each.tile not in experiment.gateways.values()
            )
            gateways = (*experiment.moved_gateways, *(replace(each, per_hour=0) for each in own))
        settings = replace(
            city.settings, flows=flows, walks=walks, gateways=gateways, head_start_s=0.0
        )
        self.city = replace(city, settings=settings)
        self.reckless = stated_reckless(city) or 0.0  # or chance wrecks would drown the change
        if city.settings.slow != before.settings.slow:  # a copy has to find its streets again
            before = replace(before, settings=replace(before.settings, slow=city.settings.slow))
        self.flows = experiment.flows_on(before)

    @cached_property
    def network(self) -> Network:
        return build_network(self.city)

    @cached_property
    def directions(self) -> Directions:
        return Directions(self.city, self.network)

    @cached_property
    def _doorsteps(self) -> shapely.STRtree:
        return doorsteps(self.city, self.network)

    def access_m(
        self, trips: Table, walks: Table
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        on_foot_m = footway_access_m(self._doorsteps, walks) if len(walks) else np.zeros(0)
        return driveway_access_m(self.city, self.network, trips), on_foot_m


class Trials:
    """Of one experiment. They share what no seed changes."""

    def __init__(self, experiment: Experiment, before: Side | None = None) -> None:
        self.experiment = experiment
        self._before, self._after = before or Side(experiment, False), Side(experiment, True)

    def against(self, after: CityMap) -> Trials:
        return Trials(replace(self.experiment, after=after), self._before)

    def side(self, is_after: bool) -> Side:
        return self._after if is_after else self._before

    def run(self, seed: int, is_after: bool) -> Trial:
        """Play it, and note all that a comparison needs."""
        side, seconds = self.side(is_after), self.experiment.seconds
        lost, passing = TimeLost(side.city, seconds), Passing(side.directions, seconds)
        if box := self.experiment.box_on(is_after):
            trial = self.play(seed, is_after, lost, passing, visitors := Visitors(box))
            trial = trial._replace(in_area=visitors.among(trial.trips, trial.walks))
        else:
            trial = self.play(seed, is_after, lost, passing)
        return trial._replace(watched=Watched(*lost.by_cell(), passing.by_move()))

    def play(self, seed: int, is_after: bool, *watchers: Watcher) -> Trial:
        side = self.side(is_after)
        due = self._drawn(seed, side)
        if not is_after:
            return Trial(*self._logs(self._world(side, seed, *due), *due, watchers))
        former_m = self._before.access_m(*due)
        due = self._on_after(*due)
        driveways_m, footways_m = map(np.subtract, side.access_m(*due), former_m)
        logs = self._logs(self._world(side, seed, *due), *due, watchers)
        return Trial(*logs, driveways_m, footways_m)

    def begun(self, seed: int, is_after: bool) -> Simulation:
        """Its world at 0 s, for whoever needs only a part of a trial."""
        side = self.side(is_after)
        due = self._drawn(seed, side)
        return self._world(side, seed, *(self._on_after(*due) if is_after else due))

    def warm_up(self) -> None:
        """Load the rules and lay BEFORE once, for the processes that are forked from this one."""
        self.begun(self.experiment.seed, False).step()

    def _drawn(self, seed: int, side: Side) -> tuple[Table, Table]:
        """The trips and the walks, as they lie on BEFORE."""
        seconds, scale = self.experiment.seconds, self.experiment.demand / 100
        trips, walks = (each.timetable(seed, seconds, scale, side.reckless) for each in side.flows)
        return trips, walks

    def _on_after(self, trips: Table, walks: Table) -> tuple[Table, Table]:
        return _moved(trips, self.experiment), _moved(walks, self.experiment)

    def _world(self, side: Side, seed: int, trips: Table, walks: Table) -> Simulation:
        by_car, on_foot = self.experiment.trips, self.experiment.walks
        world = Simulation(side.city, None, 0, side.reckless, seed, by_car, side.network, on_foot)
        world.follow_timetable(trips, walks)
        return world

    def _logs(
        self, world: Simulation, trips: Table, walks: Table, watchers: tuple[Watcher, ...]
    ) -> tuple[Table, Table]:
        """Buses and wandering cars never stop coming, so it waits only for trips and walks."""
        city, ended_trips, ended_walks = world.city, [], []
        round_the_map_s = 2 * (city.width + city.height) * TILE_M / WALKING_MPS
        driving = _Waiting(len(trips), self.experiment.seconds, PATIENCE_S)
        walking = _Waiting(len(walks), self.experiment.seconds, PATIENCE_S + round_the_map_s)
        second = 0
        for watch in watchers:
            watch(world)
        while second < self.experiment.seconds or driving.goes_on or walking.goes_on:
            world.step(STEPS_PER_S)
            second += 1
            for watch in watchers:
                watch(world)
            driving.note(second, world.trips_ended)
            walking.note(second, world.walks_ended)
            if second % COLLECTING_S == 0:
                ended_trips.append(world.take_ended_trips())
                ended_walks.append(world.take_ended_walks())
        return (
            driving.log([*ended_trips, world.trip_log()]),
            walking.log([*ended_walks, world.walk_log()]),
        )


@lru_cache(maxsize=1)
def trials_of(experiment: Experiment) -> Trials:
    """So that its runs, its streets and its replays lay each map's network only once."""
    return Trials(experiment)


class _Waiting:
    """For the trips to end, or for the walks. Each has a patience of its own."""

    def __init__(self, count: int, due_until_s: float, patience_s: float) -> None:
        self._count, self._patience_s = count, patience_s
        self._second, self._ended, self._last_end_s = 0, 0, math.ceil(due_until_s)

    @property
    def goes_on(self) -> bool:
        return self._ended < self._count and self._second - self._last_end_s <= self._patience_s

    def note(self, second: int, ended: int) -> None:
        if self.goes_on:
            if ended > self._ended:
                self._last_end_s = max(self._last_end_s, second)
            self._second, self._ended = second, ended

    def log(self, batches: list[Table]) -> Table:
        log = in_order(concatenated(batches)[:], "id")
        log["end_s"][log["outcome"] <= Outcome.UNDER_WAY] = self._second
        return log


def _moved(trips: Table, experiment: Experiment) -> Table:
    """A place that has been cut off the map becomes the nearest that is on it."""
    (dx, dy), city = experiment.offset, experiment.after
    for end in ("from", "to"):
        x, y = trips[f"{end}_x"], trips[f"{end}_y"]
        gateways = [
            ((x == old[0]) & (y == old[1]), new) for old, new in experiment.gateways.items()
        ]
        x[:], y[:] = (x + dx).clip(0, city.width - 1), (y + dy).clip(0, city.height - 1)
        for is_there, tile in gateways:
            x[is_there], y[is_there] = tile
    return trips

"""Simulates the hour that the counts stand for: a map's first, once its streets have filled."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Final, NamedTuple

import numpy as np

from roadsim.city.city import City
from roadsim.city.easing.alignment import Reals
from roadsim.city.grid import TILE_M
from roadsim.compiled.records import Table
from roadsim.experiments.calibration.model import HOUR_S
from roadsim.experiments.watching.directions import Directions
from roadsim.experiments.watching.volumes import Counter
from roadsim.network.build import network_after_edit
from roadsim.sim.trips import HAS_ENDED, Outcome
from roadsim.sim.world import Simulation

FILLING_S: Final = 600.0
MINUTES: Final = HOUR_S // 60
FEWEST_MINUTES: Final = 15
FEWEST_CARS: Final = 5  # that tell a street's delay
# A trip is held up if it waits so long to start, or takes so long beyond a crawl as the crow flies.
PATIENCE_S: Final = 180.0
CRAWL_MPS: Final = 3.0
JAMMED_SHARE: Final = 0.05  # of the trips, that are held up
HOPELESS_SHARE: Final = 0.15


class Hour(NamedTuple):
    per_hour: Reals  # by move
    delays_s: Reals  # by street, for each car
    queues: Reals  # by street: the seconds that are lost each second
    held_up: float  # the share of the trips

    @property
    def is_jammed(self) -> bool:
        return self.held_up > JAMMED_SHARE

    @property
    def is_hopeless(self) -> bool:
        return self.held_up > HOPELESS_SHARE


def simulate(
    city: City, first: Directions, seed: int, may_give_up: bool, after_minute: Callable[[], None]
) -> Hour:
    """Its figures are by the moves and streets of `first`, which has the same grid.

    A jam takes long to simulate, so one that is hopeless may end the hour early.
    """
    network = network_after_edit(first.network, first.city, city)
    head_start_s = max(city.settings.head_start_s, FILLING_S)
    filled = replace(city, settings=replace(city.settings, head_start_s=head_start_s))
    world = Simulation(filled, None, 0, 0.0, seed, None, network)
    directions = Directions(city, network)
    counter = Counter(directions, world)
    for minute in range(MINUTES):
        counter.run(60)
        after_minute()
        held_up = _held_up(world.trip_log(), world.time_s)
        if may_give_up and held_up > HOPELESS_SHARE and minute >= FEWEST_MINUTES:
            break
    # A new gateway may part a street in two, which puts the moves in another order.
    own, wanted = (4 * each.onto + each.way for each in (directions, first))
    order = np.argsort(own)
    moves, volumes = order[np.searchsorted(own, wanted, sorter=order)], counter.volumes()
    limits_mps = first.network.lanes["limit_mps"][first.network.streets["first_lane"]]
    lost_s = volumes.driven_s[moves] - volumes.driven_m[moves] / limits_mps[first.street]
    delays_s, queues = (
        np.bincount(first.street, lost_s.clip(0) / among, len(limits_mps)).astype(np.float64)
        for among in (volumes.passed[moves].clip(FEWEST_CARS), volumes.seconds)
    )
    return Hour(volumes.per_hour_at(moves), delays_s, queues, held_up)


def _held_up(trips: Table, now_s: float) -> float:
    trips = trips[trips["outcome"] != Outcome.NO_ROUTE]
    start_s = np.where(trips["outcome"] == Outcome.WAITING, now_s, trips["start_s"])
    end_s = np.where(HAS_ENDED[trips["outcome"]], trips["end_s"], now_s)
    apart_m = TILE_M * np.hypot(trips["to_x"] - trips["from_x"], trips["to_y"] - trips["from_y"])
    late_s = np.maximum(start_s - trips["due_s"], end_s - start_s - apart_m / CRAWL_MPS)
    return float(np.count_nonzero(late_s > PATIENCE_S) / max(len(trips), 1))

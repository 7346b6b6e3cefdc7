"""Counts the vehicles that pass each tile of a city in each direction, while a world runs."""

from __future__ import annotations

from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.city.easing.alignment import Reals
from roadsim.city.grid import HALF_TILE_M
from roadsim.city.streets import Indices
from roadsim.compiled.records import Table
from roadsim.experiments.watching.directions import Direction, Directions
from roadsim.sim.clock import STEPS_PER_S
from roadsim.sim.observing.whereabouts import LEGS_SEEN, Sightings
from roadsim.sim.state.kinds import TRAITS
from roadsim.sim.world import Simulation

SLACK_M: Final = 1.0  # by which a change of lane may shorten the way
MOST_SIGHTINGS: Final = 50_000  # that are kept, to be counted together


class Volumes(NamedTuple):
    """Of a run, by move. A vehicle passes at the middle of a tile, or as it enters a junction."""

    seconds: float
    passed: NDArray[np.int64]
    driven_m: Reals
    driven_s: Reals

    def per_hour_at(self, moves: Indices | int) -> Reals:
        return np.asarray(self.passed[moves] * 3600 / self.seconds)

    def per_hour(self, direction: Direction) -> float:
        """The mean over its tiles, since vehicles come and go by its driveways."""
        return float(self.per_hour_at(direction.moves).mean())

    def speed_mps(self, direction: Direction) -> float | None:
        """The distance driven over the time spent, with the junction at its end."""
        driven_s = self.driven_s[direction.moves].sum()
        return float(self.driven_m[direction.moves].sum() / driven_s) if driven_s else None


class Counter:
    """It counts from the moment at which it is made. The world is on the directions' network."""

    def __init__(self, directions: Directions, world: Simulation) -> None:
        self._world, self._began_s = world, world.time_s
        self._seen: list[Sightings] = []
        self._times_s: list[float] = []
        self._kept = 0
        moves, network = len(directions.street), directions.network
        self._changes = np.zeros(moves + 1, np.int64)  # in the count, from each move to the next
        self._driven_m, self._driven_s = np.zeros((2, moves))

        # All lanes are laid end to end on one line, with a mark where each span is passed.
        spans = network.spans[directions.spans]
        self._lengths_m = network.lanes["length_m"]
        lanes = spans["lane"][np.diff(spans["lane"], prepend=-1) != 0]
        self._starts_m = np.zeros(len(lanes))
        self._starts_m[lanes] = np.cumsum(self._lengths_m[lanes] + 2) - self._lengths_m[lanes]
        middles_m = spans["from_m"] + spans["length_m"] / 2
        self._marks_m = self._on_line_m(spans["lane"], middles_m)
        # By lane. One that opens on the way ends with the first, so they are matched from there.
        self._streets = network.lanes["street"]
        self._ends = directions.end_move
        self._firsts = np.searchsorted(directions.street, self._streets)
        self._shifts = self._ends - np.searchsorted(
            self._marks_m, self._starts_m + self._lengths_m, "right"
        )
        self.look()

    def run(self, seconds: int) -> None:
        for _ in range(seconds):
            self._world.step(STEPS_PER_S)
            self.look()

    def look(self, only: Table | None = None) -> None:
        """For those who step the world themselves: call it at least once a second.

        `only` has the ids of the vehicles to count, if not all.
        """
        seen = self._world.sightings()
        if only is not None:
            is_wanted = np.isin(seen.id, only, kind="table")
            seen = Sightings(*(column[is_wanted] for column in seen))
        self._seen.append(seen)
        self._times_s.append(self._world.time_s)
        self._kept += self._world.car_count + 1
        if self._kept > MOST_SIGHTINGS:
            self._count()

    def volumes(self) -> Volumes:
        self._count()
        passed = np.cumsum(self._changes)[:-1].clip(min=0)
        seconds = self._times_s[-1] - self._began_s
        return Volumes(seconds, passed, self._driven_m.copy(), self._driven_s.copy())

    def _count(self) -> None:
        """What happened between the sightings so far. The last are kept, to go on from."""
        columns = [np.concatenate(column) for column in zip(*self._seen, strict=True)]
        order = np.argsort(columns[1], kind="stable")
        seen, times_s = Sightings(*(column[order] for column in columns)), np.array(self._times_s)
        self._seen, self._times_s, self._kept = self._seen[-1:], self._times_s[-1:], 0
        moments, lanes = np.searchsorted(times_s, seen.time_s), seen.lanes[:, 0]
        before_s = np.diff(times_s, prepend=times_s[0])[moments]
        after_s = np.diff(times_s, append=times_s[-1])[moments]

        # One that has just come, or is about to go, is taken to keep its speed.
        old = np.flatnonzero(np.diff(seen.id) == 0)
        new = old + 1
        behind_m, ahead_m = seen.speed * before_s, seen.speed * after_s
        behind_m[new] = ahead_m[old] = seen.progress_m[new] - seen.progress_m[old]
        at = self._next_move(lanes, seen.along_m)
        since = self._next_move(lanes, seen.along_m - behind_m - SLACK_M * (behind_m > 0))
        until = self._next_move(lanes, seen.along_m + ahead_m + SLACK_M * (ahead_m > 0))

        is_there = self._streets[seen.lanes[old]] == self._streets[lanes[new], None]
        is_there[:, 0] &= seen.along_m[new] > seen.along_m[old] - HALF_TILE_M  # or it came round
        legs = is_there.argmax(axis=1)  # that it has finished, unless it has left its route
        stays = is_there[:, 0]
        since[new[stays]], until[old[stays]] = at[new[stays]], at[new[stays]]
        self._pass(since, until)
        for leg in range(1, LEGS_SEEN - 1):
            unseen = seen.lanes[old[legs > leg], leg]
            self._pass(self._firsts[unseen], self._ends[unseen])

        in_flow = TRAITS["in_flow"][seen.maneuver]
        moves = np.minimum(at, self._ends[lanes] - 1)[in_flow]
        self._driven_m += np.bincount(moves, ahead_m[in_flow], len(self._driven_m))
        self._driven_s += np.bincount(moves, after_s[in_flow], len(self._driven_s))

    def _pass(self, firsts: Indices, ends: Indices) -> None:
        self._changes += np.bincount(firsts, minlength=len(self._changes))
        self._changes -= np.bincount(ends, minlength=len(self._changes))

    def _next_move(self, lanes: Indices, along_m: Reals) -> Indices:
        """Beyond the last of a street, that is the number after it."""
        marks = np.searchsorted(self._marks_m, self._on_line_m(lanes, along_m), "right")
        return np.asarray(marks + self._shifts[lanes])

    def _on_line_m(self, lanes: Indices, along_m: Reals) -> Reals:
        return np.asarray(self._starts_m[lanes] + along_m.clip(-1, self._lengths_m[lanes]))

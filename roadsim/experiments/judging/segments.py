"""The streets of two maps, matched: each direction is cut wherever either map has a junction."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Final, NamedTuple

import numpy as np

from roadsim.city.easing.alignment import Points
from roadsim.city.grid import COMPASS, ISLAND, MAX_TILES, TILE_M, Tile
from roadsim.city.streets import Indices
from roadsim.compiled.records import NOBODY
from roadsim.experiments.comparison import KEPT, NEW, REMOVED, StreetVolume
from roadsim.experiments.experiment import Experiment
from roadsim.experiments.judging.estimates import estimates
from roadsim.experiments.trial import Watched, trials_of
from roadsim.experiments.watching.directions import Direction, Directions

_KEY_SHAPE: Final = (3 * MAX_TILES, 3 * MAX_TILES, 4)  # with room for a map that lies off the other


class Segment(NamedTuple):
    """What both maps have of one direction of a street, or what only one has."""

    name: str
    before: Indices  # its moves on that map, if it has them
    after: Indices
    tiles: list[Tile]  # on AFTER, from the one that it leaves
    ways: list[int]  # by move
    is_ring: bool  # or where the other map has one

    @property
    def middle(self) -> int:
        return max(len(self.ways) // 2 - 1, 0)

    @property
    def status(self) -> str:
        return REMOVED if not len(self.after) else KEPT if len(self.before) else NEW

    @property
    def is_rebuilt_junction(self) -> bool:
        """The same cars cross it by other tiles, which is no change in a street's traffic."""
        return self.is_ring and self.status != KEPT


class Segments:
    def __init__(self, experiment: Experiment) -> None:
        self._experiment, trials = experiment, trials_of(experiment)
        self._before = _Moves(trials.side(False).directions, experiment.offset)
        self._after = _Moves(trials.side(True).directions, (0, 0))

    @cached_property
    def all(self) -> list[Segment]:
        before, after, none = self._before, self._after, np.zeros(0, np.intp)
        found = []
        for direction, moves, former in after.cut_by(before):
            is_new = former[0] == NOBODY
            name = direction.name or ("" if is_new else before.direction_of(former[0]).name)
            course = after.course(direction, moves, before)
            found.append(Segment(name, none if is_new else former, moves, *course))
        for direction, moves, later in before.cut_by(after):
            if later[0] == NOBODY:
                course = before.course(direction, moves, after)
                found.append(Segment(direction.name, moves, none, *course))
        return found

    def volumes(self, before: list[Watched], after: list[Watched]) -> list[StreetVolume]:
        """By segment. Each is the mean over its tiles, since cars come and go by its driveways."""
        passed = np.array(
            [
                _means(before, [segment.before for segment in self.all]),
                _means(after, [segment.after for segment in self.all]),
            ]
        )
        per_hour = estimates(passed, self._experiment.seconds / 3600, are_arrivals=True)
        return [
            StreetVolume(
                segment.name,
                *segment.tiles[segment.middle + 1],
                COMPASS[segment.ways[segment.middle]],
                segment.status,
                own.before,
                own.after,
                own.ci95,
                own.is_clear and not segment.is_rebuilt_junction,
            )
            for segment, own in zip(self.all, per_hour, strict=True)
        ]

    def center_line(self, segment: Segment) -> Points:
        """In meters on AFTER."""
        if len(segment.after):
            return self._after.directions.center_line(segment.after)
        shift_m = complex(*self._experiment.offset) * TILE_M
        return self._before.directions.center_line(segment.before) + shift_m


class _Moves:
    """Of one map, as they lie on AFTER."""

    def __init__(self, directions: Directions, offset: Tile) -> None:
        self.directions, width = directions, directions.city.width
        self._off, self._onto = (
            np.column_stack(np.divmod(cells, width)[::-1]) + offset
            for cells in (directions.off, directions.onto)
        )
        self._keys = np.ravel_multi_index((*(self._onto + MAX_TILES).T, directions.way), _KEY_SHAPE)
        self._leads_on = directions.off != directions.onto
        self._owner = np.full(len(self._keys) + 1, NOBODY)  # the last is NOBODY's
        for index, direction in enumerate(directions.all):
            self._owner[direction.moves] = index
        islands = np.argwhere(directions.city.tiles == ISLAND)[:, ::-1] + offset
        self._islands = set(map(tuple, islands.tolist()))

    def direction_of(self, move: int) -> Direction:
        return self.directions.all[int(self._owner[move])]

    def cut_by(self, other: _Moves) -> Iterator[tuple[Direction, Indices, Indices]]:
        """Each run of moves that is within one direction on both maps, and the other's moves."""
        own, theirs = (np.flatnonzero(each._leads_on) for each in (self, other))
        _, at, there = np.intersect1d(self._keys[own], other._keys[theirs], return_indices=True)
        partners = np.full(len(self._keys), NOBODY)
        partners[own[at]] = theirs[there]
        for direction in self.directions.all:
            moves = direction.moves[self._leads_on[direction.moves]]
            cuts = np.flatnonzero(np.diff(other._owner[partners[moves]])) + 1
            yield from (
                (direction, run, partners[run]) for run in np.split(moves, cuts) if len(run)
            )

    def course(
        self, direction: Direction, moves: Indices, other: _Moves
    ) -> tuple[list[Tile], list[int], bool]:
        """The last fields of a Segment."""
        tiles = [(x, y) for x, y in (self._off[moves[0]].tolist(), *self._onto[moves].tolist())]
        is_under_ring = len(moves) <= 2 and not other._islands.isdisjoint(tiles)
        return tiles, self.directions.way[moves].tolist(), bool(direction.is_ring or is_under_ring)


def _means(trials: list[Watched], groups: list[Indices]) -> list[np.ndarray]:
    """By trial, then group of moves: the vehicles that passed. An empty group has none."""
    sizes, moves = np.array([len(each) for each in groups], int), np.concatenate([[], *groups])
    owners = np.repeat(np.arange(len(groups)), sizes)
    return [
        np.bincount(owners, trial.passed[moves.astype(int)], len(groups)) / sizes.clip(min=1)
        for trial in trials
    ]

"""Shortest ways over the roads, by breadth-first search.

They obey one-way and closed streets, go straight over a flyover, and end at a barrier. They know no
bans and no bus lanes, as the police do not.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.city.city import City
from roadsim.city.grid import STEP_X, STEP_Y, Form, Tile
from roadsim.city.joining import arms_offered
from roadsim.compiled.jit import kernel

Field = NDArray[np.int32]  # moves to a target by [y, x], and -1 where there is no way
Arms = NDArray[np.uint8]

_WAYS: Final = {(STEP_X[way], STEP_Y[way]): way for way in range(4)}
_FLYOVER: Final = Form.FLYOVER.value
_BARRIER: Final = len(Form)  # in place of its tile's form
_ANY_WAY: Final = 4
_WALL: Final = -2


def distance_field(city: City, target: Tile) -> Field:
    return Search(city).field(target)


def round_trip_field(city: City, base: Tile) -> Field:
    """The distance field of `base`, on those tiles alone that can also be reached from there."""
    field = distance_field(city, base)
    if not city.is_plain:
        field[Search(city, arms_offered(city.exits)).field(base) < 0] = -1
    for (x, y), _ in city.barriers.gated:
        field[y, x] = -1
    return field


def shortest_route(city: City, start: Tile, goal: Tile) -> list[Tile] | None:
    """The tiles from `start` to `goal`, both included."""
    if not city.is_road(start):
        return None
    return descend(city, distance_field(city, goal), start) or None


class Search:
    """Searches that stop as soon as they may, so that a near target is cheap on a large map."""

    def __init__(self, city: City, exits: Arms | None = None) -> None:
        self._city, self._exits = city, city.exits if exits is None else exits
        self._found = 0

    @cached_property
    def _field(self) -> Field:
        return np.full(self._city.tiles.shape, -1, np.int32)

    @cached_property
    def _forms(self) -> Arms:
        forms = self._city.forms.copy() if self._city.settings.barriers else self._city.forms
        for barrier in self._city.settings.barriers:
            forms[barrier.tile[::-1]] = _BARRIER
        return forms

    @cached_property
    def _queue(self) -> NDArray[np.int32]:
        flyovers = np.count_nonzero(self._city.forms == _FLYOVER)
        return np.empty(self._field.size + 4 * flyovers, np.int32)

    def field(
        self,
        target: Tile,
        until: Iterable[Tile] = (),
        closed: Iterable[Tile] = (),
        within: int = 2**31,
    ) -> Field:
        """The distance field of `target`, which holds until the next search.

        It is whole, or reaches as far as the tiles in `until`, or as `within` moves. No way leads
        through a closed tile.
        """
        field, city = self._field, self._city
        field.ravel()[self._queue[: self._found] >> 3] = -1
        self._found = 0
        x, y = int(target[0]), int(target[1])
        if city.is_road((x, y)):
            walls = [(row, column) for column, row in closed if (column, row) != (x, y)]
            goals = np.array([row * city.width + column for column, row in until], np.int64)
            for wall in walls:
                field[wall] = _WALL
            cells = city.arms.ravel(), self._exits.ravel(), self._forms.ravel(), field.ravel()
            start = y * city.width + x
            self._found = _search(*cells, self._queue, city.width, start, goals, within)
            for wall in walls:
                field[wall] = -1
        return field


def descend(city: City, field: Field, start: Tile, way: int = 0) -> list[Tile]:
    """The tiles from `start` down to the field's target, or none if there is no way.

    Among equals it keeps to `way`, the direction in which it arrives.
    """
    route = [start] if field.item(start[::-1]) >= 0 else []
    barriers = {barrier.tile for barrier in city.settings.barriers}
    while route and (left := field.item(route[-1][::-1])) > 0:
        for turn in (0, 1, 3, 2):
            tiles = _step(city, field, route[-1], (way + turn) & 3)
            is_open = tiles and (tiles[-1] not in barriers or left == len(tiles))
            if is_open and 0 <= field.item(tiles[-1][::-1]) == left - len(tiles):
                break
        else:
            return []  # the field is not this city's
        way = (way + turn) & 3
        route += tiles
    return route


def _step(city: City, field: Field, tile: Tile, way: int) -> list[Tile]:
    """The next tile in a direction, and those on to the far side of any flyovers."""
    (x, y), tiles = tile, []
    while city.exits.item(y, x) >> way & 1:
        x, y = x + STEP_X[way], y + STEP_Y[way]
        tiles.append((x, y))
        if city.forms.item(y, x) != _FLYOVER or field.item(y, x) <= 0:
            break
    return tiles


@kernel
def _search(
    arms: Arms,
    exits: Arms,
    forms: Arms,
    field: Field,
    queue: Field,
    width: int,
    target: int,
    goals: NDArray[np.int64],
    within: int,
) -> int:
    """Returns the length of the queue. Each entry is eight times a cell, plus the way that the
    search must keep to over a flyover."""
    field[target], queue[0] = 0, 8 * target + _ANY_WAY
    done, found, reached, moves, ring_end = 0, 1, 0, 0, 0
    while done < found and (reached < len(goals) or len(goals) == 0):
        if done == ring_end:
            moves, ring_end = moves + 1, found
            if moves > within:
                break
        tile, bound = int(queue[done]) >> 3, int(queue[done]) & 7
        done += 1
        for way in range(4 if forms[tile] != _BARRIER or tile == target else 0):
            before = tile + STEP_X[way] + STEP_Y[way] * width
            if (
                arms[tile] >> way & 1
                and bound in (way, _ANY_WAY)
                and exits[before] >> (way ^ 2) & 1
            ):
                passes_over = forms[before] == _FLYOVER and field[before] not in (0, _WALL)
                if field[before] == -1 or passes_over:
                    queue[found] = 8 * before + (way if passes_over else _ANY_WAY)
                    field[before] = moves if field[before] == -1 else field[before]
                    found += 1
        while reached < len(goals) and field[goals[reached]] != -1:
            reached += 1
    return found


def ways_along(city: City, tiles: list[Tile]) -> list[int]:
    """The direction in which a route leaves each of its junctions, of which it starts at one."""
    return [
        _WAYS[onward[0] - x, onward[1] - y]
        for index, ((x, y), onward) in enumerate(pairwise(tiles))
        if index == 0 or city.roads.arm_count((x, y)) > 2 or (x, y) in city.barriers.turning_places
    ]

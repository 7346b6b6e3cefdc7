"""Shortest ways over the roads, by breadth-first search."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.jit import kernel
from roadsim.mapfile.city import City
from roadsim.mapfile.grid import STEP_X, STEP_Y, Tile

Field = NDArray[np.int32]  # moves to a target by [y, x], and -1 where there is no way
Arms = NDArray[np.uint8]

_WAYS: Final = {(STEP_X[way], STEP_Y[way]): way for way in range(4)}


def distance_field(city: City, target: Tile) -> Field:
    return Search(city.arms).field(target)


def shortest_route(city: City, start: Tile, goal: Tile) -> list[Tile] | None:
    """The tiles from `start` to `goal`, both included."""
    if not city.is_road(start):
        return None
    return descend(city.arms, distance_field(city, goal), start) or None


class Search:
    """Searches that stop as soon as they may, so that a near target is cheap on a large map."""

    def __init__(self, arms: Arms) -> None:
        self.arms = arms
        self._found = 0

    @cached_property
    def _field(self) -> Field:
        return np.full(self.arms.shape, -1, np.int32)

    @cached_property
    def _queue(self) -> NDArray[np.int32]:
        return np.empty(self.arms.size, np.int32)

    def field(self, target: Tile, until: Iterable[Tile] = (), closed: Iterable[Tile] = ()) -> Field:
        """The distance field of `target`, which holds until the next search.

        It is whole, or reaches as far as the tiles in `until`. No way leads through a closed tile.
        """
        field, (height, width) = self._field, self.arms.shape
        field.ravel()[self._queue[: self._found]] = -1
        self._found = 0
        x, y = int(target[0]), int(target[1])
        if 0 <= y < height and 0 <= x < width and self.arms[y, x]:
            walls = [(row, column) for column, row in closed if (column, row) != (x, y)]
            goals = np.array([row * width + column for column, row in until], np.int64)
            for wall in walls:
                field[wall] = 0
            cells = self.arms.ravel(), field.ravel(), self._queue
            self._found = _search(*cells, width, y * width + x, goals)
            for wall in walls:
                field[wall] = -1
        return field


def descend(arms: Arms, field: Field, start: Tile, way: int = 0) -> list[Tile]:
    """The tiles from `start` down to the field's target, or none if there is no way.

    Among equals it keeps to `way`, the direction in which it arrives.
    """
    x, y = start
    route = [start] if field.item(y, x) >= 0 else []
    for left in reversed(range(field.item(y, x))):
        for turn in (0, 1, 3, 2):
            onward = (way + turn) & 3
            there = y + STEP_Y[onward], x + STEP_X[onward]
            if arms.item(y, x) >> onward & 1 and field.item(there) == left:
                break
        way, (y, x) = onward, there
        route.append((x, y))
    return route


@kernel
def _search(
    arms: Arms, field: Field, queue: Field, width: int, target: int, goals: NDArray[np.int64]
) -> int:
    """Returns how many tiles it found, which are listed in the queue."""
    field[target], queue[0] = 0, target
    done, found, reached = 0, 1, 0
    while done < found and (reached < len(goals) or len(goals) == 0):
        tile = int(queue[done])
        done += 1
        for way in range(4):
            onward = tile + STEP_X[way] + STEP_Y[way] * width
            if arms[tile] >> way & 1 and field[onward] < 0:
                field[onward], queue[found] = field[tile] + 1, onward
                found += 1
        while reached < len(goals) and field[goals[reached]] >= 0:
            reached += 1
    return found


def exits_along(arms: Arms, tiles: list[Tile]) -> list[int]:
    """The exit that a way takes at each of its junctions, as a connector counts them."""
    exits = []
    for (x, y), onward in pairwise(tiles):
        own = arms.item(y, x)
        if own.bit_count() > 2:
            way = _WAYS[onward[0] - x, onward[1] - y]
            exits.append((own & (1 << way) - 1).bit_count())
    return exits

"""Shortest ways over the roads, by breadth-first search."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from roadsim.jit import kernel
from roadsim.mapfile.city import City
from roadsim.mapfile.grid import STEP_X, STEP_Y, Tile

Field = NDArray[np.int32]  # moves to a target by [y, x], and -1 where there is no way
Arms = NDArray[np.uint8]


def distance_field(city: City, target: Tile) -> Field:
    return spread(city.arms, target)


def shortest_route(city: City, start: Tile, goal: Tile) -> list[Tile] | None:
    """The tiles from `start` to `goal`, both included."""
    if not city.is_road(start):
        return None
    return descend(city.arms, distance_field(city, goal), start) or None


def nearest_road(city: City, tile: Tile) -> Tile | None:
    """The road tile closest to this one, which may be off the map."""
    x, y = min(max(tile[0], 0), city.width - 1), min(max(tile[1], 0), city.height - 1)
    reach = 1
    while True:
        left, top = max(x - reach, 0), max(y - reach, 0)
        rows, columns = np.nonzero(city.arms[top : y + reach + 1, left : x + reach + 1])
        away = np.hypot(columns + left - x, rows + top - y)
        whole_map = reach >= max(city.width, city.height)
        if len(away) and (away.min() <= reach or whole_map):
            return int(columns[away.argmin()]) + left, int(rows[away.argmin()]) + top
        if whole_map:
            return None
        reach *= 2


def spread(arms: Arms, target: Tile, closed: Iterable[Tile] = ()) -> Field:
    """The distance field of `target`. No way leads through a closed tile."""
    field = np.full(arms.shape, -1, np.int32)
    x, y = int(target[0]), int(target[1])
    if 0 <= y < arms.shape[0] and 0 <= x < arms.shape[1] and arms[y, x]:
        walls = [(row, column) for column, row in closed]
        for wall in walls:
            field[wall] = 0
        _search(arms, field, np.empty(arms.size, np.int32), x, y)
        for wall in walls:
            field[wall] = 0 if wall == (y, x) else -1
    return field


def descend(arms: Arms, field: Field, start: Tile) -> list[Tile]:
    """The tiles from `start` down to the field's target, or none if there is no way."""
    x, y = start
    route = [start] if field.item(y, x) >= 0 else []
    way = 0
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
def _search(arms: Arms, field: Field, queue: NDArray[np.int32], x: int, y: int) -> None:
    field[y, x] = 0
    queue[0] = y << 16 | x
    done, found = 0, 1
    while done < found:
        y, x = queue[done] >> 16, queue[done] & 0xFFFF
        done += 1
        for way in range(4):
            next_x, next_y = x + STEP_X[way], y + STEP_Y[way]
            if arms[y, x] >> way & 1 and field[next_y, next_x] < 0:
                field[next_y, next_x] = field[y, x] + 1
                queue[found] = next_y << 16 | next_x
                found += 1

"""The tiles that a drag from one to another stands for."""

from __future__ import annotations

from itertools import product

from roadsim.city.grid import EAST, NORTH, SOUTH, WEST, Form, Tile, beside
from roadsim.mapfile.building.works import Link, Works, reverse


def ways_between(start: Tile, end: Tile) -> list[int]:
    """The directions, two at most, that lead nearer to the end."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    return [EAST if dx > 0 else WEST] * bool(dx) + [SOUTH if dy > 0 else NORTH] * bool(dy)


def along_a_road(works: Works, start: Tile, end: Tile) -> list[Link]:
    """The road that already leads there with no sharp turn, or nothing."""
    ways = ways_between(start, end)
    for way in ways:
        path, tile = list[Link](), start
        while way in ways and works.arms(tile) >> way & 1:
            path.append((tile, way))
            if (tile := beside(tile, way)) == end:
                return path
            if works.form(tile) == Form.DIAGONAL:
                (way,) = set(works.ways(tile)) - {way ^ 2}
    return []


def sidestep(start: Tile, end: Tile, side: int) -> Tile:
    """The move that puts a staircase beside itself. `side` is in quarter turns to the right."""
    step = 0, 0
    for way in ways_between(start, end):
        step = beside(step, (way + side) & 3)
    return step


def oncoming_half(path: list[Link], side: int) -> list[Link]:
    """Of an avenue. It begins beside the path's end, and ends beside its start."""
    (start, first), (end, last) = path[0], (beside(*path[-1]), path[-1][1])
    dx, dy = sidestep(start, end, side)
    half = [((x + dx, y + dy), way) for (x, y), way in path]
    tips = beside(start, (first + side) & 3), beside(end, (last + side) & 3)
    if half[0][0] != tips[0]:
        half = half[1:] if beside(*half[0]) == tips[0] else [(tips[0], first), *half]
    if (tile := beside(*half[-1])) != tips[1]:
        half = half[:-1] if half[-1][0] == tips[1] else [*half, (tile, last)]
    return [reverse(link) for link in reversed(half)]


def tiles_of(path: list[Link]) -> list[Tile]:
    return [*(tile for tile, _ in path), beside(*path[-1])]


def area(one: Tile, other: Tile) -> list[Tile]:
    columns, rows = (range(min(ends), max(ends) + 1) for ends in zip(one, other, strict=True))
    return [(x, y) for y, x in product(rows, columns)]


def tiles_between(one: Tile, other: Tile) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])

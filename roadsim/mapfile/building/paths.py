"""The tiles that a drag from one to another stands for."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product

from roadsim.city.grid import EAST, NORTH, SOUTH, WEST, Tile, beside
from roadsim.mapfile.building.works import Link


def elbow(start: Tile, end: Tile, is_across_first: bool) -> list[Link]:
    """Straight, with at most one bend."""
    across, upright = _moves(start, end)
    return _links(start, across + upright if is_across_first else upright + across)


def slant(start: Tile, end: Tile) -> list[Link]:
    """As much as possible at 45 degrees, with straights of equal length at both ends."""
    long, short = sorted(_moves(start, end), key=len, reverse=True)
    steps = [way for pair in zip(long, short, strict=False) for way in pair]
    lead = (len(long) - len(short)) // 2
    return _links(start, long[:lead] + steps + long[lead + len(short) :])


def area(one: Tile, other: Tile) -> list[Tile]:
    columns, rows = (range(min(ends), max(ends) + 1) for ends in zip(one, other, strict=True))
    return [(x, y) for y, x in product(rows, columns)]


def _moves(start: Tile, end: Tile) -> tuple[list[int], list[int]]:
    dx, dy = end[0] - start[0], end[1] - start[1]
    return [EAST if dx > 0 else WEST] * abs(dx), [SOUTH if dy > 0 else NORTH] * abs(dy)


def _links(tile: Tile, ways: Iterable[int]) -> list[Link]:
    links = []
    for way in ways:
        links.append((tile, way))
        tile = beside(tile, way)
    return links

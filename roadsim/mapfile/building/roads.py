"""Lays a dragged road among those that are there."""

from __future__ import annotations

from enum import Enum, auto
from itertools import pairwise

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import CROSSROADS, Form, Tile, beside
from roadsim.mapfile.building.paths import along_a_road, oncoming_half, tiles_of, ways_between
from roadsim.mapfile.building.relaying import Stretch, lay_again, stretch_round
from roadsim.mapfile.building.staircases import Staircase
from roadsim.mapfile.building.works import Link, Works, reverse


class RoadKind(Enum):
    TWO_WAY = auto()
    ONE_WAY = auto()
    AVENUE = auto()


def lay_road(works: Works, kind: RoadKind, start: Tile, end: Tile) -> list[Link]:
    """Returns the links by which it goes straight on from a crossroads."""
    if start == end:
        raise RoadsimError("Drag to where the road should end.")
    if not (works.city.contains(start) and works.city.contains(end)):
        raise RoadsimError("That would run off the map.")
    is_one_way, is_slanted = kind is not RoadKind.TWO_WAY, len(ways_between(start, end)) > 1
    side = (1 if works.city.settings.keep_left else 3) if kind is RoadKind.AVENUE else 0
    followed = along_a_road(works, start, end)
    if is_slanted and not followed:
        start, end = _tips_on_straights(works, start, end)
    path = followed or Staircase(works, start, end, is_one_way, side).cheapest()[0]
    if side and len(path) < 3 and is_slanted:
        raise RoadsimError("An avenue needs more room for that bend.")
    paths = [path, oncoming_half(path, side)] if side else [_joined_up(works, path)]
    if not all(works.city.contains(tile) for each in paths for tile in tiles_of(each)):
        raise RoadsimError("That would run off the map.")

    lifted = [] if followed else _lift_staircases(works, paths)
    # Only a drag along a street changes its direction, and one that lengthens it need not.
    is_along = bool(followed) or not is_slanted
    for link in (link for each in paths for link in each):
        if works.has(link):
            works.pave(link, int(is_one_way) if is_along else None)
        else:
            works.pave(link, 1 if is_one_way else None)
    for tiles in map(tiles_of, paths):
        works.cut_corners([tile for tile in tiles if is_slanted or _is_by_a_diagonal(works, tile)])
    if side:
        for (tile, way), turn in ((path[0], side), (reverse(path[-1]), -side)):
            link = tile, (way + turn) & 3
            if not (works.island_of(tile) or works.island_of(beside(*link))):
                works.join(link)
    lay_again(works, lifted)
    return [
        (tile, way)
        for each in paths
        for (_, came), (tile, way) in pairwise(each)
        if came == way and works.arms(tile) == CROSSROADS and not works.island_of(tile)
    ]


def _tips_on_straights(works: Works, start: Tile, end: Tile) -> tuple[Tile, Tile]:
    """A junction on a diagonal would put a kink into its road, so take a straight beside it."""

    def moved(tile: Tile) -> Tile:
        if works.form(tile) != Form.DIAGONAL:
            return tile
        return next(filter(works.is_straight, _linked(works, tile)), tile)

    return (start, end) if moved(start) == moved(end) else (moved(start), moved(end))


def _lift_staircases(works: Works, paths: list[list[Link]]) -> list[Stretch]:
    """Those that the paths cross on a diagonal tile, where no crossroads could be."""
    taken = {tile for path in paths for tile in tiles_of(path)}
    tips = {tile for path in paths for tile in (path[0][0], beside(*path[-1]))}
    lifted: list[Stretch] = []
    for tile in sorted(taken - tips):
        if works.form(tile) == Form.DIAGONAL and (stretch := stretch_round(works, tile)):
            tiles = tiles_of(stretch.path)
            if tips.isdisjoint(tiles) and taken.isdisjoint((tiles[0], tiles[-1])):
                stretch.lift(works)
                lifted.append(stretch)
    return lifted


def _joined_up(works: Works, path: list[Link]) -> list[Link]:
    """A road that stops just short of another is meant to meet it."""

    def step_from(tip: Link) -> list[Link]:
        tile, ahead = tip[0], beside(tip[0], tip[1] ^ 2)
        is_short = not works.arms(tile) and works.arms(ahead)
        return [(tile, tip[1] ^ 2)] if is_short and not works.island_of(ahead) else []

    return [*map(reverse, step_from(path[0])), *path, *step_from(reverse(path[-1]))]


def _linked(works: Works, tile: Tile) -> list[Tile]:
    return [beside(tile, way) for way in works.ways(tile)]


def _is_by_a_diagonal(works: Works, tile: Tile) -> bool:
    return any(works.form(each) == Form.DIAGONAL for each in _linked(works, tile))

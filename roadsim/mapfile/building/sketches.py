"""What can be built. A sketch says it in tiles, and `applied_to` gives the city that results."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise
from typing import Final

from roadsim.base.errors import RoadsimError
from roadsim.city.courses import Course
from roadsim.city.grid import CROSSROADS, GRASS, ISLAND, WATER, Form, Tile, beside
from roadsim.city.settings import JunctionSetting, StreetSetting
from roadsim.mapfile.building.finishing import finished
from roadsim.mapfile.building.paths import area, elbow, slant
from roadsim.mapfile.building.works import Link, Works, reverse, square_round
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.edit.edits import line_for, street_setting_at, with_setting, with_street
from roadsim.mapfile.syntax.drawing import RING
from roadsim.mapfile.syntax.legend import CODE_BITS
from roadsim.mapfile.syntax.placed_values import JunctionValue, StreetValue

MOST_TILES: Final = 10_000  # of one area

_AT_THE_SIDES: Final = "Roads can join a roundabout only at the middle of its sides."


class Sketch(ABC):
    def tiles(self, city: CityMap) -> list[Tile]:
        """Those to mark while it is being drawn."""
        return []

    @abstractmethod
    def applied_to(self, city: CityMap) -> CityMap:
        """Raises RoadsimError with the reason, if it cannot be built."""


class _OfTheGrid(Sketch):
    def applied_to(self, city: CityMap) -> CityMap:
        works = Works(city)
        self.build(works)
        return finished(works)

    @abstractmethod
    def build(self, works: Works) -> None: ...


class RoadKind(Enum):
    TWO_WAY = auto()
    ONE_WAY = auto()
    AVENUE = auto()
    DIAGONAL = auto()


@dataclass(frozen=True)
class Road(_OfTheGrid):
    kind: RoadKind
    start: Tile
    end: Tile
    is_across_first: bool = True
    flies_over: bool = False  # the roads that it crosses at right angles

    def tiles(self, city: CityMap) -> list[Tile]:
        paths = self._paths(city)
        return [self.start, *(tile for path in paths for link in path for tile in _ends(link))]

    def build(self, works: Works) -> None:
        if self.start == self.end:
            raise RoadsimError("Drag to where the road should end.")
        paths = self._paths(works.city)
        if not all(map(works.city.contains, self.tiles(works.city))):
            raise RoadsimError("That would run off the map.")
        for path in paths:
            self._lay(works, path)
        if self.kind is RoadKind.AVENUE:
            for (tile, _), (other, _) in zip(_tips(paths[0]), _tips(paths[1])[::-1], strict=True):
                if not (works.island_of(tile) or works.island_of(other)):
                    works.join(elbow(tile, other, True)[0])

    def _paths(self, city: CityMap) -> list[list[Link]]:
        if self.kind is RoadKind.DIAGONAL:
            return [_joined_up(city, slant(self.start, self.end))]
        path = elbow(self.start, self.end, self.is_across_first)
        if self.kind is not RoadKind.AVENUE or not path:
            return [_joined_up(city, path)]
        oncoming = 1 if city.settings.keep_left else 3
        start = beside(self.start, (path[0][1] + oncoming) & 3)
        end = beside(self.end, (path[-1][1] + oncoming) & 3)
        back = elbow(end, start, not self.is_across_first)
        if {link[1] ^ 2 for link in back} != {link[1] for link in path}:
            raise RoadsimError("An avenue needs more room for that bend.")
        return [path, back]

    def _lay(self, works: Works, path: list[Link]) -> None:
        is_one_way = self.kind in (RoadKind.ONE_WAY, RoadKind.AVENUE)
        passed = list(pairwise(path))
        crossings = [
            tile
            for (_, way), (tile, onward) in passed
            if way == onward and works.arms(tile) | 1 << way | 1 << (way ^ 2) == CROSSROADS
        ]
        for link in path:
            islands = [works.island_of(tile) for tile in _ends(link)]
            if islands[0] and islands[0] == islands[1]:
                continue
            for island, (tile, way) in zip(islands, (link, reverse(link)), strict=True):
                if island and beside(island, way) != tile:
                    raise RoadsimError(_AT_THE_SIDES)
            # A plain road that only lengthens a one-way street leaves it one-way.
            is_there = works.arms(link[0]) >> link[1] & 1
            works.join(link, 1 if is_one_way else 0 if is_there else None)
        for _, (tile, _) in passed:
            if self.kind is RoadKind.DIAGONAL and works.is_bend(tile) and not works.island_of(tile):
                works.put(tile, works.arms(tile), Form.DIAGONAL)
        for tile in crossings * self.flies_over:
            if not works.island_of(tile):
                works.put(tile, CROSSROADS, Form.FLYOVER)


@dataclass(frozen=True)
class Roundabout(_OfTheGrid):
    island: Tile

    def tiles(self, city: CityMap) -> list[Tile]:
        return square_round(self.island)

    def build(self, works: Works) -> None:
        tiles, (x, y) = square_round(self.island), self.island
        if not all(map(works.city.contains, tiles)):
            raise RoadsimError("A roundabout takes 3 by 3 tiles, and would run off the map.")
        if any(works.code(tile) == ISLAND for tile in square_round(self.island, 2)):
            raise RoadsimError("That is too close to another roundabout.")
        links = [(tile, way) for tile in tiles for way in works.ways(tile)]
        leaving = [link for link in links if beside(*link) not in tiles]
        if any(beside(self.island, way) != tile for tile, way in leaving):
            raise RoadsimError(_AT_THE_SIDES)
        works.put(self.island, ISLAND)
        for (dx, dy), mark in RING.items():
            outward = sum(1 << way for way in range(4) if beside((0, 0), way) == (dx, dy))
            works.put((x + dx, y + dy), int(mark & CODE_BITS) & ~outward)
        for link in leaving:
            works.join(link)


@dataclass(frozen=True)
class PlainJunction(_OfTheGrid):
    """In place of a roundabout."""

    island: Tile

    def build(self, works: Works) -> None:
        if works.code(self.island) != ISLAND:
            raise RoadsimError("There is no roundabout here.")
        ways = [way for way in range(4) if works.arms(beside(self.island, way)) >> way & 1]
        for tile in square_round(self.island):
            works.put(tile, GRASS)
        for way in ways:
            works.join((self.island, way))
            works.join((beside(self.island, way), way))


@dataclass(frozen=True)
class _Area(_OfTheGrid):
    start: Tile
    end: Tile

    def tiles(self, city: CityMap) -> list[Tile]:
        (x, y), (to_x, to_y) = self.start, self.end
        if (abs(to_x - x) + 1) * (abs(to_y - y) + 1) > MOST_TILES:
            raise RoadsimError(f"That is too much at once: the limit is {MOST_TILES:,} tiles.")
        return list(filter(city.contains, area(self.start, self.end)))


@dataclass(frozen=True)
class Paint(_Area):
    """It leaves roads alone."""

    code: int

    def build(self, works: Works) -> None:
        tiles = self.tiles(works.city)
        plots = [tile for tile in tiles if not (works.arms(tile) or works.code(tile) == ISLAND)]
        if not plots:
            raise RoadsimError("There is a road here. Bulldoze it first.")
        for tile in plots:
            if works.code(tile) != self.code:
                works.put(tile, self.code)


@dataclass(frozen=True)
class Bulldoze(_Area):
    """A roundabout goes whole, and a bridge leaves water."""

    def tiles(self, city: CityMap) -> list[Tile]:
        tiles = super().tiles(city)
        on_rings = (tile for tile in tiles if _is_of_a_roundabout(city, tile))
        near = (each for tile in on_rings for each in square_round(tile) if city.contains(each))
        islands = {tile for tile in near if city.tiles[tile[::-1]] == ISLAND}
        return sorted({*tiles, *(tile for island in islands for tile in square_round(island))})

    def build(self, works: Works) -> None:
        tiles = [tile for tile in self.tiles(works.city) if works.code(tile) != GRASS]
        for tile, is_bridge in [(tile, _is_bridge(works, tile)) for tile in tiles]:
            works.clear(tile, WATER if is_bridge else GRASS)


@dataclass(frozen=True)
class Direction(_OfTheGrid):
    """Of the street along a link, as in `Works.senses`."""

    link: Link
    sense: int

    def build(self, works: Works) -> None:
        if not works.arms(self.link[0]) >> self.link[1] & 1:
            raise RoadsimError("That street is gone.")
        works.direct(self.link, self.sense)


@dataclass(frozen=True)
class StreetRules(Sketch):
    setting: StreetSetting

    def applied_to(self, city: CityMap) -> CityMap:
        tile = self.setting.tile
        if not city.contains(tile) or StreetValue().misfit(city, tile):
            raise RoadsimError("That street is gone.")
        return with_street(city, replace(self.setting, tile=street_setting_at(city, tile).tile))


@dataclass(frozen=True)
class JunctionRules(Sketch):
    setting: JunctionSetting

    def applied_to(self, city: CityMap) -> CityMap:
        tile = self.setting.tile
        if not city.contains(tile) or JunctionValue().misfit(city, tile):
            raise RoadsimError("That junction is gone.")
        if not city.controls.takes_control[city.controls.index_of(tile)]:
            raise RoadsimError("A roundabout, or a knot of junctions, takes no signs or lights.")
        return with_setting(city, line_for(city, self.setting))


def _ends(link: Link) -> tuple[Tile, Tile]:
    return link[0], beside(*link)


def _tips(path: list[Link]) -> tuple[Link, Link]:
    return path[0], reverse(path[-1])


def _joined_up(city: CityMap, path: list[Link]) -> list[Link]:
    """A road that stops just short of another is meant to meet it."""

    def step_from(tip: Link) -> list[Link]:
        tile, ahead = tip[0], beside(tip[0], tip[1] ^ 2)
        is_short = not city.is_road(tile) and city.is_road(ahead)
        return [(tile, tip[1] ^ 2)] if is_short and not _is_of_a_roundabout(city, ahead) else []

    if not path:
        return path
    first, last = _tips(path)
    return [*map(reverse, step_from(first)), *path, *step_from(last)]


def _is_of_a_roundabout(city: CityMap, tile: Tile) -> bool:
    return city.tiles[tile[::-1]] == ISLAND or Course.of(int(city.courses[tile[::-1]])).is_ring


def _is_bridge(works: Works, tile: Tile) -> bool:
    """With water on both sides, perhaps beyond an avenue's other half."""

    def is_wet(way: int) -> bool:
        near = beside(tile, way)
        return works.code(beside(near, way) if works.arms(near) else near) == WATER

    sides = [way for way in range(4) if way not in works.ways(tile)]
    return works.is_straight(tile) and all(map(is_wet, sides))

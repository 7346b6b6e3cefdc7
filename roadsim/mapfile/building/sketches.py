"""What can be built. A sketch says it in tiles, and `applied_to` gives the city that results."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Final

from roadsim.base.errors import RoadsimError
from roadsim.city.courses import Course
from roadsim.city.grid import ACROSS, CROSSROADS, GRASS, ISLAND, UPRIGHT, WATER, Form, Tile, beside
from roadsim.city.settings import FlyoverSetting, JunctionSetting, StreetSetting
from roadsim.mapfile.building.finishing import finished
from roadsim.mapfile.building.paths import area
from roadsim.mapfile.building.roads import RoadKind, lay_road
from roadsim.mapfile.building.roundabouts import take_away, with_roundabout
from roadsim.mapfile.building.works import Link, Works, square_round
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.edit.edits import (
    line_for,
    street_setting_at,
    with_setting,
    with_street,
    with_upper_road,
)
from roadsim.mapfile.syntax.settings.junction_values import FlyoverValue, JunctionValue
from roadsim.mapfile.syntax.settings.placed_values import StreetValue

MOST_TILES: Final = 10_000  # of one area


class Sketch(ABC):
    def tiles(self, city: CityMap) -> list[Tile]:
        """Those to mark while it is being drawn."""
        return []

    def line(self) -> tuple[Tile, Tile] | None:
        """The ends of one to draw meanwhile."""
        return None

    @abstractmethod
    def applied_to(self, city: CityMap) -> CityMap:
        """Raises RoadsimError with the reason, if it cannot be built."""


@dataclass(frozen=True)
class Vetted(Sketch):
    """Another sketch, whose result a game has to allow."""

    sketch: Sketch

    def tiles(self, city: CityMap) -> list[Tile]:
        return self.sketch.tiles(city)

    def line(self) -> tuple[Tile, Tile] | None:
        return self.sketch.line()


class _OfTheGrid(Sketch):
    def applied_to(self, city: CityMap) -> CityMap:
        works = Works(city)
        self.build(works)
        return finished(works)

    @abstractmethod
    def build(self, works: Works) -> None: ...


@dataclass(frozen=True)
class Road(Sketch):
    """Along the straight line between its ends."""

    kind: RoadKind
    start: Tile
    end: Tile
    flies_over: bool = False  # the roads that it crosses

    def line(self) -> tuple[Tile, Tile]:
        return self.start, self.end

    def applied_to(self, city: CityMap) -> CityMap:
        works = Works(city)
        flyovers = lay_road(works, self.kind, self.start, self.end) * self.flies_over
        for tile, _ in flyovers:
            works.put(tile, CROSSROADS, Form.FLYOVER)
        city = finished(works)
        for tile, way in flyovers:
            city = with_upper_road(city, FlyoverSetting(tile, UPRIGHT if way & 1 else ACROSS))
        return city


@dataclass(frozen=True)
class Roundabout(Sketch):
    island: Tile

    def tiles(self, city: CityMap) -> list[Tile]:
        return square_round(self.island)

    def applied_to(self, city: CityMap) -> CityMap:
        return with_roundabout(city, self.island)


@dataclass(frozen=True)
class PlainJunction(_OfTheGrid):
    """In place of a roundabout."""

    island: Tile

    def build(self, works: Works) -> None:
        if works.code(self.island) != ISLAND:
            raise RoadsimError("There is no roundabout here.")
        take_away(works, self.island)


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
        if not works.has(self.link):
            raise RoadsimError("That street is gone.")
        works.direct(self.link, self.sense)


@dataclass(frozen=True)
class StreetRules(Sketch):
    setting: StreetSetting

    def applied_to(self, city: CityMap) -> CityMap:
        tile = self.setting.tile
        if not city.contains(tile) or StreetValue().misfit(city, tile):
            raise RoadsimError("That street is gone.")
        if self.setting.closed and _is_of_a_roundabout(city, tile):
            raise RoadsimError("A roundabout stays open. Close the streets that lead to it.")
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


@dataclass(frozen=True)
class Crossroads(_OfTheGrid):
    """In place of a flyover."""

    tile: Tile

    def build(self, works: Works) -> None:
        if not works.city.contains(self.tile) or works.form(self.tile) != Form.FLYOVER:
            raise RoadsimError("That flyover is gone.")
        works.put(self.tile, CROSSROADS)


@dataclass(frozen=True)
class UpperRoad(Sketch):
    setting: FlyoverSetting

    def applied_to(self, city: CityMap) -> CityMap:
        if not city.contains(self.setting.tile) or FlyoverValue().misfit(city, self.setting.tile):
            raise RoadsimError("That flyover is gone.")
        return with_upper_road(city, self.setting)


def _is_of_a_roundabout(city: CityMap, tile: Tile) -> bool:
    return city.tiles[tile[::-1]] == ISLAND or Course.of(int(city.courses[tile[::-1]])).is_ring


def _is_bridge(works: Works, tile: Tile) -> bool:
    """With water on both sides, perhaps beyond an avenue's other half."""

    def is_wet(way: int) -> bool:
        near = beside(tile, way)
        return works.code(beside(near, way) if works.arms(near) else near) == WATER

    sides = [way for way in range(4) if way not in works.ways(tile)]
    return works.is_straight(tile) and all(map(is_wet, sides))

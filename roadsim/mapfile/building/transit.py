"""Sketches for people: crossings, walks and bus lines.

A change names its line, and not the stops that it had, so that quick clicks add up.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import count, groupby
from typing import Final

from roadsim.base.errors import RoadsimError
from roadsim.city.city import City
from roadsim.city.grid import Tile, beside
from roadsim.city.settings import MAX_LINE_NAME, BusLine, CrossingKind, CrossingSetting
from roadsim.mapfile.building.sketches import Sketch
from roadsim.mapfile.bus_ways import ways_in
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.edit.edits import layout_of, with_setting
from roadsim.mapfile.generators.demand import walks_per_hour
from roadsim.mapfile.syntax.settings.bus_value import LINE_NAME, MAX_STOPS
from roadsim.mapfile.syntax.settings.calming_values import CrossingValue
from roadsim.mapfile.syntax.settings.placed_values import off_street
from roadsim.mapfile.syntax.settings.places import places_in, spelled
from roadsim.mapfile.syntax.settings.setting_lines import head_and_value

_USUAL_INTERVAL_S: Final = 180.0


@dataclass(frozen=True)
class Crossing(Sketch):
    """Over both halves of an avenue."""

    tile: Tile
    kind: CrossingKind | None  # None removes it

    def tiles(self, city: CityMap) -> list[Tile]:
        return [self.tile, *_other_half(city, self.tile)]

    def applied_to(self, city: CityMap) -> CityMap:
        if not city.is_road(self.tile):
            raise RoadsimError("A crossing lies on a street, between its junctions.")
        if misfit := CrossingValue().misfit(city, self.tile):
            raise RoadsimError(f"This {misfit.partition('. ')[0]}.")
        value = "" if self.kind is None else self.kind.name.lower()
        return with_setting(city, *(f"crossing {spelled(at)}: {value}" for at in self.tiles(city)))


@dataclass(frozen=True)
class Walks(Sketch):
    """As many as suit the town, if it has none."""

    def applied_to(self, city: CityMap) -> CityMap:
        if city.settings.walks:
            return city
        if not (per_hour := walks_per_hour(city)):
            raise RoadsimError("People walk between buildings. Paint some beside a road first.")
        return with_setting(city, f"walks: {per_hour:.0f} an hour")


@dataclass(frozen=True)
class RemoveBus(Sketch):
    name: str

    def applied_to(self, city: CityMap) -> CityMap:
        return with_setting(city, f"bus {self.name}:")


@dataclass(frozen=True)
class BusChange(Sketch):
    name: str

    def proposed(self, city: City) -> BusLine:
        """The line as it would be, which is far quicker to find than the whole city."""
        new = self._changed(old := self._line_in(city), city)
        if len(new.stops) < 2:
            raise RoadsimError("A line needs two stops. Its card removes it whole.")
        if len(new.stops) > MAX_STOPS:
            raise RoadsimError(f"A line has {MAX_STOPS} stops at most.")
        if _missed_stops(city, new) > _missed_stops(city, old):
            raise RoadsimError("No bus could drive that way.")
        return new

    def applied_to(self, city: CityMap) -> CityMap:
        if (new := self.proposed(city)) == (old := self._line_in(city)):
            return city
        typed = _as_typed(city, old)
        head, value = head_and_value(new, city.settings, lambda at: typed.get(at) or spelled(at))
        return with_setting(
            city, *[f"bus {old.name}:"] * (new.name != old.name), f"{head}: {value}"
        )

    def _line_in(self, city: City) -> BusLine:
        if line := bus_called(city, self.name):
            return line
        raise RoadsimError("That bus line is gone.")

    @abstractmethod
    def _changed(self, line: BusLine, city: City) -> BusLine: ...


@dataclass(frozen=True)
class AddStop(BusChange):
    """Wherever the line passes that tile between two stops, or else as its last."""

    tile: Tile
    first: Tile | None = None  # of a line that this is to make

    def _line_in(self, city: City) -> BusLine:
        _require_street(city, self.tile)
        if self.first and city.is_road(self.first) and not bus_called(city, self.name):
            return BusLine(self.name, (self.first,), _USUAL_INTERVAL_S)
        return super()._line_in(city)

    def _changed(self, line: BusLine, city: City) -> BusLine:
        if self.tile == line.stops[-1]:
            raise RoadsimError("This is its last stop so far. Click a street for the next.")
        stops = [line.stops[0]]
        for leg, stop in zip(ways_in(city).legs(line.stops), line.stops[1:], strict=True):
            stops += [self.tile] * (self.tile in leg and self.tile not in line.stops) + [stop]
        return _with_stops(line, stops + [self.tile] * (len(stops) == len(line.stops)))


@dataclass(frozen=True)
class MoveStop(BusChange):
    """Each of the line's calls there."""

    tile: Tile
    to: Tile | None  # None removes it

    def _changed(self, line: BusLine, city: City) -> BusLine:
        if self.to:
            _require_street(city, self.to)
        return _with_stops(line, (self.to if at == self.tile else at for at in line.stops))


@dataclass(frozen=True)
class AndBack(BusChange):
    def _changed(self, line: BusLine, city: City) -> BusLine:
        is_round = line.stops[0] == line.stops[-1]
        return line if is_round else _with_stops(line, line.stops + line.stops[::-1])


@dataclass(frozen=True)
class Interval(BusChange):
    every_s: float

    def _changed(self, line: BusLine, city: City) -> BusLine:
        return replace(line, every_s=self.every_s)


@dataclass(frozen=True)
class BusName(BusChange):
    to: str

    def _changed(self, line: BusLine, city: City) -> BusLine:
        if not LINE_NAME.fullmatch(self.to):
            raise RoadsimError(f"A line's name is 1 to {MAX_LINE_NAME} letters A to Z or digits.")
        if bus_called(city, self.to) not in (None, line):
            raise RoadsimError(f"There is a bus {self.to} already.")
        return replace(line, name=self.to)


def bus_called(city: City, name: str | None) -> BusLine | None:
    own = (each for each in city.settings.buses if name and each.name.upper() == name.upper())
    return next(own, None)


def free_bus_name(city: City) -> str:
    taken = {each.name for each in city.settings.buses}
    return next(name for name in map(str, count(1)) if name not in taken)


def crossing_at(city: City, tile: Tile) -> CrossingSetting | None:
    return next((each for each in city.settings.crossings if each.tile == tile), None)


def _other_half(city: City, tile: Tile) -> list[Tile]:
    """The oncoming one-way street that runs beside this one, if any."""
    ways = int(city.ways[tile[::-1]]) if city.is_road(tile) else 0
    if ways.bit_count() != 1:
        return []
    way = ways.bit_length() - 1
    other = beside(tile, (way - city.settings.driving_side) & 3)
    is_oncoming = city.is_road(other) and city.ways[other[::-1]] == 1 << (way ^ 2)
    return [other] if is_oncoming and not CrossingValue().misfit(city, other) else []


def _require_street(city: City, tile: Tile) -> None:
    if not city.contains(tile) or off_street(city, tile):
        raise RoadsimError("A stop stands on a street, between its junctions.")


def _with_stops(line: BusLine, stops: Iterable[Tile | None]) -> BusLine:
    return replace(line, stops=tuple(stop for stop, _ in groupby(filter(None, stops))))


def _missed_stops(city: City, line: BusLine) -> int:
    return ways_in(city).legs(line.stops).count(())


def _as_typed(city: CityMap, line: BusLine) -> dict[Tile, str]:
    """The markers and names by which the map gives its stops."""
    return {
        stop: place[0].replace(";", ",")
        for _, found in layout_of(city).settings
        if found["head"].lower().split() == ["bus", line.name.lower()]
        for stop, place in zip(line.stops, places_in(found), strict=True)
    }

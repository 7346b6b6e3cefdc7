"""From each line about a place to its settings, before they are tried together."""

from __future__ import annotations

import re
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any, Final

from roadsim.city.city import City
from roadsim.city.grid import Tile
from roadsim.city.settings import BusLine, NamedPlace, TileSetting
from roadsim.mapfile.syntax.layout import Layout
from roadsim.mapfile.syntax.problems import MAX_LISTED, Problem
from roadsim.mapfile.syntax.settings.bus_value import LINE_NAME
from roadsim.mapfile.syntax.settings.headings import HEADING, Spot, heading_in, open_chains
from roadsim.mapfile.syntax.settings.names import Names, folded
from roadsim.mapfile.syntax.settings.places import PLACE, Places, named_place, spelled
from roadsim.mapfile.syntax.settings.setting_lines import PlacedLine

# The other keys are about the place itself.
BETWEEN_PLACES: Final = ("trips", "walks", "zone", "bus")
Read = list[tuple[PlacedLine, Any]]  # a line that uses a name may stand many times


@dataclass
class _Fault(Exception):
    message: str
    at: int  # in its line, from 0


class LineReader:
    def __init__(self, grid: City, places: Places, layout: Layout) -> None:
        self._grid, self._places, self._layout = grid, places, layout
        self._names = Names(grid, ())
        self._first_lines: dict[Hashable, int] = {}

    def read_all(self, lines: list[PlacedLine]) -> tuple[Read, list[Problem]]:
        """Those that win over others come last."""
        read, errors = self._read_each([line for line in lines if not line.uses_name])
        streets = tuple(setting for line, setting in read if line.key == "street")
        # A street whose own line is wrong would be said to have no such name.
        if len(streets) == sum(line.key == "street" and not line.uses_name for line in lines):
            self._names = Names(self._grid, streets)
            by_name, more = self._read_each([line for line in lines if line.uses_name])
            read, errors = read + by_name, errors + more
        return sorted(read, key=lambda each: (rank(each[1]), each[0].number)), errors

    def _read_each(self, lines: list[PlacedLine]) -> tuple[Read, list[Problem]]:
        read, errors = Read(), list[Problem]()
        for line in lines:
            try:
                read += [(line, setting) for setting in self._read(line)]
            except _Fault as fault:
                errors.append(self._layout.error(fault.message, line.number, fault.at + 1))
            if len(errors) > MAX_LISTED:
                break
        return read, errors

    def _read(self, line: PlacedLine) -> list[Any]:
        kind, (at, head) = line.kind, line.after_key
        if line.key == "bus":
            return [self._bus(line)]
        shape = " ".join(HEADING.sub(" HEADING", PLACE.sub("PLACE", head.lower())).split())
        places = line.places
        if shape not in kind.heads or shape.count("PLACE") != len(places):
            raise _Fault(f'{line.key} {kind.wanted}, as in "{kind.example}".', at)
        heading = heading_in(head)
        if line.key in BETWEEN_PLACES or not line.uses_name:
            tiles = [tile for place in places for tile in self._tiles(line, place)]
            setting = self._value(line, tiles)
            # Trying a line of lanes takes a walk along its street, which a repeat is not worth.
            if line.key == "lanes" and len(own := open_chains(self._grid, tiles[0], heading)) == 1:
                self._require_first(line, own[0])
            return [setting if heading is None else replace(setting, heading=heading)]
        named = named_place(places[0], heading)
        spots = self._spots(line, named)
        setting = replace(self._value(line, [spots[0].tile]), named=named)
        return [spot.given(setting) for spot in spots]

    def _bus(self, line: PlacedLine) -> BusLine:
        kind, (at, name) = line.kind, line.after_key
        if not LINE_NAME.fullmatch(name):
            raise _Fault(f'{line.key} {kind.wanted}, as in "{kind.example}".', at)
        places = line.places
        # A fault of the whole line comes first, since it may be why a word looks like a place.
        bus: BusLine = self._value(line, [(0, 0)] * len(places))
        stops = (tile for place in places for tile in self._tiles(line, place))
        return replace(bus, name=name, stops=tuple(stops))

    def _tiles(self, line: PlacedLine, place: re.Match[str]) -> list[Tile]:
        at = place.start()
        try:
            if place["name"]:
                return self._names.tiles(line.key, named_place(place))
            tile = self._places.tile_of(place)
        except ValueError as fault:
            raise _Fault(str(fault), at) from None
        if misfit := line.kind.misfit(self._grid, tile):
            row, column = self._layout.place_of(tile)
            raise _Fault(f"{place[0]}, on line {row}, column {column}, {misfit}", at)
        return [tile]

    def _spots(self, line: PlacedLine, named: NamedPlace) -> list[Spot]:
        at, head = line.after_key
        self._require_first(line, subject_by_name(line.key, named))
        try:
            spots = self._names.spots(line.key, named)
        except ValueError as fault:
            raise _Fault(str(fault), at) from None
        misfits = [line.kind.misfit(self._grid, spot.tile) for spot in spots]
        if all(misfits):
            raise _Fault(f"{head}, at {spelled(spots[0].tile)}, {misfits[0]}", at)
        return [spot for spot, misfit in zip(spots, misfits, strict=True) if not misfit]

    def _require_first(self, line: PlacedLine, subject: Hashable) -> None:
        at, head = line.after_key
        first = self._first_lines.setdefault((line.field, subject), line.number)
        if first != line.number:
            raise _Fault(f"{head} {about_repeat(line, first)}", at)

    def _value(self, line: PlacedLine, tiles: list[Tile]) -> Any:
        try:
            return line.kind.read(tiles, line.found["value"], self._grid.settings)
        except ValueError as fault:
            raise _Fault(str(fault), line.found.start("value")) from None


def subject_by_name(key: str, named: NamedPlace) -> Hashable:
    """Equal for two lines that name the same thing."""
    names = folded(named.street), folded(named.at)
    return key, frozenset(names) if key == "junction" else names, named.heading


def rank(setting: object) -> tuple[bool, ...]:
    """A name wins over a tile, and the narrower of two names over the wider."""
    named = setting.named if isinstance(setting, TileSetting) else None
    return (bool(named.at), named.heading is not None) if named else ()


def about_repeat(line: PlacedLine, first: int) -> str:
    if line.key == "bus":
        return f"is already the name of the bus on line {first}. Give this one another."
    thing = {"lanes": "direction", "barrier": "street"}.get(line.key, line.key)
    is_either = line.key in ("barrier", "crossing", "gateway")
    remedy = "Keep one of the two" if is_either else "Make one line of them"
    return f"is the same {thing} as on line {first}. {remedy}."

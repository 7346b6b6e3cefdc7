"""What each line of a map is about, so that a new one can take the place of the old."""

from __future__ import annotations

import re
from collections.abc import Hashable
from functools import cached_property
from typing import Final

from roadsim.base.errors import RoadsimError
from roadsim.city.city import City
from roadsim.city.grid import Tile
from roadsim.city.rules.flyovers import flyover_tiles
from roadsim.city.settings import TileSetting
from roadsim.mapfile.syntax.settings.calming_values import box_round
from roadsim.mapfile.syntax.settings.headings import Spot, heading_in, open_chains
from roadsim.mapfile.syntax.settings.line_reader import BETWEEN_PLACES, subject_by_name
from roadsim.mapfile.syntax.settings.names import Names
from roadsim.mapfile.syntax.settings.placed_values import off_street, what_is
from roadsim.mapfile.syntax.settings.places import PLACE, Places, named_place
from roadsim.mapfile.syntax.settings.setting_lines import key_for, key_of

# The keys of which one line counts for each place. Those for a street add up.
OVERRULING: Final = ("lanes", "barrier", "junction", "crossing", "gateway")


class Subjects:
    def __init__(self, city: City, places: Places) -> None:
        self._city, self._places = city, places
        self._names = Names(city, city.settings.streets)

    def of(self, head: str) -> Hashable:
        """Equal for the heads of two lines that are about the same thing."""
        key, heading, first = key_of(head), heading_in(head), PLACE.search(head)
        if key == "bus":
            return key, *head.upper().split()[1:]
        if first and first["name"] and key not in BETWEEN_PLACES:
            return subject_by_name(key, named_place(first, heading))
        match self.tiles(head):
            case [_, _, *_] as tiles if key == "zone":
                return key, box_round(tiles)
            case [tile]:
                return subject_at(self._city, key, Spot(tile, heading))
            case tiles:
                return key, *tiles

    def tiles(self, head: str) -> list[Tile]:
        key = key_of(head)
        return [tile for place in PLACE.finditer(head) for tile in self.tiles_of(key, place)]

    def tiles_of(self, key: str, place: re.Match[str]) -> list[Tile]:
        try:
            if place["name"]:
                return self._names.tiles(key, named_place(place))
            return [self._places.tile_of(place)]
        except ValueError as fault:
            raise RoadsimError(str(fault)) from None

    def winner_over(self, head: str) -> TileSetting | None:
        """What a line that uses a name has set for the tile in this head."""
        return self._named.get(self.of(head)) if self._named else None

    @cached_property
    def _named(self) -> dict[Hashable, TileSetting]:
        own = self._city.settings
        every: list[TileSetting] = [*own.lanes, *own.barriers, *own.junctions, *own.flyovers]
        named = (each for each in (*every, *own.crossings, *own.gateways) if each.named)
        return {subject_at(self._city, key_for(each), Spot.of(each)): each for each in named}


def subject_at(city: City, key: str, spot: Spot) -> Hashable:
    tile, heading = spot
    if key in ("street", "barrier", "lanes") and not off_street(city, tile):
        if key != "lanes" and heading is None:
            return key, city.streets.street_at(tile)
        return key, tuple(open_chains(city, tile, heading))
    if key == "junction" and what_is(city, tile) == "a junction":
        return key, int(city.controls.junction[city.controls.index_of(tile)])
    return key, min(flyover_tiles(city.forms, tile), default=tile)

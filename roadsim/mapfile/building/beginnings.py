"""Land to build on: maps that have no file until they are saved, and more room for any map."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Final

from roadsim.mapfile.building.sketches import Sketch
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.edit.edits import portable_text
from roadsim.mapfile.edit.enlarging import enlarged
from roadsim.mapfile.edit.following import FOLLOWS
from roadsim.mapfile.reader import parse_city

_EMPTY_TILES: Final = (40, 26)
_EMPTY_SETTINGS: Final = (
    f"name: My town\ntrips: 120 an hour {FOLLOWS}\nwalks: 80 an hour {FOLLOWS}\n\n"
)


def empty_map() -> CityMap:
    width, height = _EMPTY_TILES
    return parse_city(_EMPTY_SETTINGS + ("." * width + "\n") * height)


def copy_of(city: CityMap) -> CityMap:
    copy = parse_city(portable_text(city))
    return replace(copy, settings=replace(copy.settings, name=city.name))


@dataclass(frozen=True)
class Enlargement(Sketch):
    way: int

    def applied_to(self, city: CityMap) -> CityMap:
        return enlarged(city, self.way)

"""Maps to start building on. They have no file until they are saved."""

from __future__ import annotations

from dataclasses import replace
from typing import Final

from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.edit.edits import portable_text
from roadsim.mapfile.reader import parse_city

_EMPTY_TILES: Final = (40, 26)
_EMPTY_SETTINGS: Final = "name: My town\ntrips: 900 an hour\nwalks: 600 an hour\n\n"


def empty_map() -> CityMap:
    width, height = _EMPTY_TILES
    return parse_city(_EMPTY_SETTINGS + ("." * width + "\n") * height)


def copy_of(city: CityMap) -> CityMap:
    copy = parse_city(portable_text(city))
    return replace(copy, settings=replace(copy.settings, name=city.name))

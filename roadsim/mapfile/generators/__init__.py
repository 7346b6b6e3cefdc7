"""Maps made from a seed. Each generator works on whole arrays, so the largest takes seconds."""

from __future__ import annotations

from dataclasses import replace
from enum import StrEnum
from typing import Final

import numpy as np

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import MAX_TILES
from roadsim.city.settings import Settings
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.generators.demand import with_trips
from roadsim.mapfile.generators.maze import carve_maze, maze
from roadsim.mapfile.generators.people import with_people
from roadsim.mapfile.generators.plain import STARTER_NOTES, UNUSED_SETTINGS, blank, grid
from roadsim.mapfile.generators.town import town
from roadsim.mapfile.syntax.legend import ASCII_ROADS
from roadsim.mapfile.syntax.settings.setting_lines import setting_lines
from roadsim.mapfile.writer import city_text

__all__ = ["USUAL_SIZES", "MapKind", "carve_maze", "generate", "generate_text"]


class MapKind(StrEnum):
    BLANK = "blank"
    GRID = "grid"
    CITY = "city"
    MAZE = "maze"


USUAL_SIZES: Final = {
    MapKind.BLANK: (24, 12),
    MapKind.GRID: (43, 33),
    MapKind.CITY: (64, 48),
    MapKind.MAZE: (33, 23),
}
_GENERATORS = {MapKind.BLANK: blank, MapKind.GRID: grid, MapKind.CITY: town, MapKind.MAZE: maze}
_BUSYNESS = {MapKind.BLANK: 0.7, MapKind.CITY: 1.0}  # on the others, cars wander
_TILES_PER_POLICE_CAR = 750
_MARKERS = "ABCDEFHKLMN"
_MOST_POLICE = 9  # one for each number key


def generate(kind: str, width: int, height: int, seed: int = 1) -> CityMap:
    if not (1 <= width <= MAX_TILES and 1 <= height <= MAX_TILES):
        raise RoadsimError(f"a map has 1 to {MAX_TILES} tiles each way, not {width}x{height}.")
    if seed < 0:
        raise RoadsimError(f"a seed is a whole number from 0 up, not {seed}.")
    city = _GENERATORS[MapKind(kind)](width, height, np.random.default_rng(seed))
    if kind in _BUSYNESS:
        city = with_trips(city, _BUSYNESS[MapKind(kind)])
    if kind == MapKind.CITY:
        city = with_people(city)
    police = min(max(Settings.police, width * height // _TILES_PER_POLICE_CAR), _MOST_POLICE)
    settings = replace(city.settings, name=f"{kind.title()} {seed}", police=police)
    return CityMap(city.tiles, settings, city.forms)


def generate_text(kind: MapKind, width: int, height: int, seed: int) -> str:
    city = generate(kind, width, height, seed)
    if kind is MapKind.BLANK:
        easy_to_type = str.maketrans({**ASCII_ROADS, "g": "."})
        in_use = setting_lines(replace(city.settings, name="My Town", police=Settings.police), str)
        rows = (row.translate(easy_to_type) for row in city.rows)
        return "\n".join([STARTER_NOTES, *in_use, UNUSED_SETTINGS, *rows, ""])
    # Markers stay put when the map is edited.
    markers = dict(zip((street.tile for street in city.settings.streets), _MARKERS, strict=False))
    return f"; roadsim new {kind} --size {width}x{height} --seed {seed}\n{city_text(city, markers)}"

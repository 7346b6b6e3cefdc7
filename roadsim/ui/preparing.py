"""The slow parts of opening a city. Another process may do them, so this loads no arcade."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import Final, NamedTuple

from PIL import Image

from roadsim.art.ground.scenery import Scenery, lay_scenery
from roadsim.art.picture import picture
from roadsim.art.tiles.tileset import TileSet, load_tileset, tileset_for
from roadsim.city.city import City
from roadsim.mapfile.reader import load_city
from roadsim.mapfile.syntax.problems import Problem
from roadsim.runtime.plan import Plan, read_plan

_THUMBNAIL_TILES: Final = (24, 14)
_THUMBNAIL_ZOOM: Final = 0.4


class Opened(NamedTuple):
    plan: Plan
    warnings: list[Problem]


def opened(source: Plan | Path) -> Opened:
    plan = read_plan(source) if isinstance(source, Path) else source
    return Opened(replace(plan, reading=None), plan.reading.warnings if plan.reading else [])


def scenery(city: City, art: TileSet | None, tiles: Path | None, palette: Path | None) -> Scenery:
    return lay_scenery(city, art or tileset_for(city, tiles, palette))


def thumbnail(path: Path) -> Image.Image:
    """Of the middle of a bundled map."""
    city = load_city(path)
    w, h = min(city.width, _THUMBNAIL_TILES[0]), min(city.height, _THUMBNAIL_TILES[1])
    area = (city.width - w) // 2, (city.height - h) // 2, w, h
    return picture(city, area=area, zoom=_THUMBNAIL_ZOOM, tileset=load_tileset())

"""Buildings as tiles, by what they are for and how high they are."""

from __future__ import annotations

import math
import re
from typing import Final

import numpy as np
from scipy import ndimage

from roadsim.city.grid import APARTMENTS, FACTORY, GRASS, HOUSES, OFFICES, SCHOOL, SHOPS, TILE_M
from roadsim.city.joining import neighbors
from roadsim.city.streets import Flags, Grid
from roadsim.mapfile.osm.data.extract import TaggedNode
from roadsim.mapfile.osm.data.roads import Tags, is_underground, meaning_of
from roadsim.mapfile.osm.ground.outlines import Outline, coverage
from roadsim.mapfile.osm.projection import Projection

_HOMES: Final = -1  # houses or apartments, by their height and size


def _buildings(kinds: str) -> str:
    return " ".join(f"building={kind}" for kind in kinds.split())


_USES: Final = {
    "amenity=school amenity=kindergarten": SCHOOL,
    _buildings("school kindergarten"): SCHOOL,
    _buildings("house detached semidetached_house terrace bungalow cabin farm"): HOUSES,
    _buildings("apartments flats dormitory hotel"): APARTMENTS,
    _buildings("retail supermarket kiosk") + " landuse=retail": SHOPS,
    _buildings("industrial warehouse factory hangar") + " landuse=industrial": FACTORY,
    _buildings("office commercial public civic government hospital train_station"): OFFICES,
    _buildings("college university") + " amenity=college amenity=university": OFFICES,
    "landuse=commercial amenity=hospital amenity=townhall office=*": OFFICES,
    "shop=* amenity=restaurant amenity=cafe amenity=bar amenity=pub amenity=fuel": SHOPS,
    "building=residential": _HOMES,
}
_OUTHOUSES: Final = frozenset(
    ["no", "roof", "shed", "garage", "garages", "carport", "hut", "greenhouse", "ruins", "ship"]
)
_LEAST_TILES: Final = 40 / TILE_M**2  # of a building's area
_LEAST_SHARE: Final = 0.42  # of a tile, that makes it built
_LEVEL_M: Final = 3.0
_DENSE_SHARE: Final = 0.3  # of the ground round it that is built on, in a town's middle


def buildings_of(
    outlines: list[Outline], tagged_nodes: list[TaggedNode], project: Projection, is_road: Flags
) -> Grid:
    """Grass where there is none."""
    buildings = [
        each for each in outlines if _is_building(each) and project.is_in_town(each.middle)
    ]
    covered, largest = np.zeros((2, *is_road.shape))
    owner = np.full(is_road.shape, -1)
    for number, building in enumerate(buildings):
        window, shares = coverage(building.rings + building.loose, is_road.shape, samples=3)
        owner[window][shares > largest[window]] = number
        largest[window] = np.maximum(largest[window], shares)
        covered[window] += shares

    zones = _zones(outlines, is_road.shape)
    tenants = {
        int(owner[tile[::-1]]): use
        for tagged in tagged_nodes
        if (use := meaning_of(tagged.tags, _USES)) and (tile := project.tile_of(tagged.point))
    }
    is_dense = ndimage.uniform_filter(np.minimum(covered, 1), 13) > _DENSE_SHARE
    owner[(covered < _LEAST_SHARE) | is_road] = -1
    codes = np.full(len(buildings) + 1, GRASS, np.uint8)
    placed = set(np.unique(owner).tolist())
    for number, building in enumerate(buildings):
        near = project.tiles_round(building.middle)
        at = near[0][::-1] if near else (0, 0)
        use = meaning_of(building.tags, _USES) or int(zones[at]) or tenants.get(number, _HOMES)
        codes[number] = _kind(building, use, bool(is_dense[at]))
        # A small house, or one that its street was moved onto, takes the nearest free tile.
        if number not in placed and not is_dense[at]:
            free = (
                tile[::-1] for tile in near if owner[tile[::-1]] < 0 and not is_road[tile[::-1]]
            )
            if place := next(free, None):
                owner[place] = number
    return _up_to_the_street(codes[owner], is_road, is_dense)


def _up_to_the_street(tiles: Grid, is_road: Flags, is_dense: Flags) -> Grid:
    """In a town's middle, where a street's tiles leave a gap that its real width fills."""
    built = tiles.copy()
    for way in range(4):
        is_gap = (built == GRASS) & is_dense & ~is_road & neighbors(is_road.view(np.uint8), way)
        built = np.where(is_gap, neighbors(tiles, way ^ 2), built)
    return built


def _is_building(outline: Outline) -> bool:
    is_outhouse = outline.tags.get("building", "no") in _OUTHOUSES
    return not (is_outhouse or is_underground(outline.tags)) and outline.area >= _LEAST_TILES


def _zones(outlines: list[Outline], shape: tuple[int, ...]) -> Grid:
    """What the buildings on each tile are for, if the land says so."""
    zones = np.zeros(shape, np.uint8)
    grounds = (each for each in outlines if "building" not in each.tags)
    for outline in sorted(grounds, key=lambda each: -each.area):
        if use := meaning_of(outline.tags, _USES):
            window, inside = coverage(outline.rings + outline.loose, shape)
            zones[window][inside > 0] = use
    return zones


def _kind(building: Outline, use: int, is_dense: bool) -> int:
    levels = _levels(building.tags)
    if use == SHOPS and levels > 7:
        return OFFICES
    if use != _HOMES:
        return use
    if levels >= 3 or (not levels and (is_dense or building.area > 4)):
        return APARTMENTS
    return SHOPS if is_dense else HOUSES


def _levels(tags: Tags) -> int:
    """0 if the data does not say."""
    for key, per_level in (("building:levels", 1.0), ("height", _LEVEL_M)):
        if found := re.match(r"[0-9]{1,3}", tags.get(key, "")):
            return math.floor(int(found[0]) / per_level)
    return 0

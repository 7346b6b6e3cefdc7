"""What lies between the buildings: water, woods, parks and paving."""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.city.grid import GRASS, SQUARE, TREES, WATER
from roadsim.city.streets import Grid
from roadsim.mapfile.osm.data.box import Points
from roadsim.mapfile.osm.data.extract import Extract
from roadsim.mapfile.osm.data.roads import Tags, is_underground, meaning_of
from roadsim.mapfile.osm.ground.outlines import Outline, bands_of, coverage, rings_of
from roadsim.mapfile.osm.ground.water import water_of
from roadsim.mapfile.osm.projection import Projection

# Each kind of area with its tile, and the share of its tiles that are that and not grass.
_COVERS: Final = {
    "natural=wood landuse=forest": (TREES, 0.9),
    "natural=scrub landuse=orchard landuse=vineyard": (TREES, 0.5),
    "leisure=park leisure=garden landuse=cemetery landuse=allotments": (TREES, 0.3),
    "landuse=residential natural=wetland natural=heath": (TREES, 0.1),
    "landuse=grass landuse=meadow landuse=farmland leisure=pitch leisure=playground": (GRASS, 1.0),
    "place=square amenity=marketplace amenity=parking man_made=pier": (SQUARE, 1.0),
}
# The same for lines, with their usual width in meters.
_BANDS: Final = {
    "highway=pedestrian man_made=pier": (SQUARE, 14.0),
    "natural=tree_row": (TREES, 10.0),
}


def land_of(extract: Extract, outlines: list[Outline], project: Projection) -> Grid:
    land = np.full((project.height, project.width), GRASS, np.uint8)
    chance = np.random.default_rng(1).random(land.shape)

    def paint(rings: list[Points], code: int, share: float = 1.0) -> None:
        window, inside = coverage(rings, land.shape)
        land[window] = np.where(inside, code * (chance[window] < share), land[window])

    covers = [(outline, cover) for outline in outlines if (cover := _cover_of(outline.tags))]
    # A lawn lies in a park, and the park in a suburb. Water goes over them all.
    for outline, (code, share) in sorted(covers, key=lambda each: -each[0].area):
        paint(outline.rings + outline.loose, code, share)
    land[water_of(extract, outlines, project)] = WATER
    for way in extract.ways:
        if (found := meaning_of(way.tags, _BANDS)) and not is_underground(way.tags):
            code, usual_m = found
            for shape in bands_of(way, usual_m, project):
                paint(rings_of(shape), code)
    for tagged in extract.tagged_nodes:
        tile = project.tile_of(tagged.point)
        if tagged.tags.get("natural") == "tree" and tile and land[tile[::-1]] == GRASS:
            land[tile[::-1]] = TREES
    return land


def _cover_of(tags: Tags) -> tuple[int, float] | None:
    if is_underground(tags) or "building" in tags:
        return None
    is_paved = "highway" in tags and (tags.get("area") == "yes" or "type" in tags)
    return (SQUARE, 1.0) if is_paved else meaning_of(tags, _COVERS)

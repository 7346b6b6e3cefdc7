"""What lies between the buildings: water, woods, parks and paving."""

from __future__ import annotations

import re
from typing import Final

import numpy as np

from roadsim.city.grid import GRASS, SQUARE, TILE_M, TREES, WATER
from roadsim.city.streets import Flags, Grid
from roadsim.mapfile.osm.data.box import Points
from roadsim.mapfile.osm.data.extract import Extract
from roadsim.mapfile.osm.data.roads import Tags, is_underground, meaning_of
from roadsim.mapfile.osm.ground.outlines import Outline, band, chains_of, coverage
from roadsim.mapfile.osm.ground.shores import beyond_shores
from roadsim.mapfile.osm.projection import Projection

# Each kind of area with its tile, and the share of its tiles that are that and not grass.
_COVERS: Final = {
    "natural=water waterway=riverbank waterway=dock landuse=reservoir landuse=basin": (WATER, 1.0),
    "natural=wood landuse=forest": (TREES, 0.9),
    "natural=scrub landuse=orchard landuse=vineyard": (TREES, 0.5),
    "leisure=park leisure=garden landuse=cemetery landuse=allotments": (TREES, 0.3),
    "landuse=residential natural=wetland natural=heath": (TREES, 0.1),
    "landuse=grass landuse=meadow landuse=farmland leisure=pitch leisure=playground": (GRASS, 1.0),
    "place=square amenity=marketplace amenity=parking man_made=pier": (SQUARE, 1.0),
}
# The same for lines, with their usual width in meters. Narrower water would break up.
_BANDS: Final = {
    "waterway=river waterway=canal": (WATER, 24.0),
    "highway=pedestrian man_made=pier": (SQUARE, 14.0),
    "natural=tree_row": (TREES, 10.0),
}


def land_of(
    extract: Extract, outlines: list[Outline], project: Projection, is_built: Flags
) -> Grid:
    land = np.full(is_built.shape, GRASS, np.uint8)
    chance = np.random.default_rng(1).random(land.shape)

    def paint(rings: list[Points], code: int, share: float = 1.0) -> None:
        window, inside = coverage(rings, land.shape)
        land[window] = np.where(inside, code * (chance[window] < share), land[window])

    covers = [(outline, cover) for outline in outlines if (cover := _cover_of(outline.tags))]
    # A lawn lies in a park, and the park in a suburb. Water goes over them all.
    covers.sort(key=lambda each: (each[1][0] == WATER, -each[0].area))
    for outline, (code, share) in covers:
        if code == WATER and outline.loose:
            land[beyond_shores(outline.loose + outline.rings, project, is_built, False)] = WATER
        else:
            paint(outline.rings + outline.loose, code, share)
    coast = [way for way in extract.ways if way.tags.get("natural") == "coastline"]
    if shores := chains_of(coast, project, directed=True):
        land[beyond_shores(shores, project, is_built, True)] = WATER

    for way in extract.ways:
        if (found := meaning_of(way.tags, _BANDS)) and not is_underground(way.tags):
            code, usual_m = found
            given = re.match(r"[0-9]{1,3}", way.tags.get("width", ""))
            for line in chains_of([way], project):
                paint(band(line, max(usual_m, float(given[0]) if given else 0) / TILE_M), code)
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

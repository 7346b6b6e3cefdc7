"""Seas, lakes and rivers. Where their shores are broken or wrong, the town shows what is land."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property
from typing import Final, NamedTuple

import numpy as np
import shapely
from scipy.spatial import KDTree

from roadsim.city.streets import Flags
from roadsim.mapfile.osm.data.box import Points
from roadsim.mapfile.osm.data.extract import Area, Extract
from roadsim.mapfile.osm.data.roads import Tags, is_underground, meaning_of
from roadsim.mapfile.osm.ground.outlines import (
    Outline,
    bands_of,
    chains_of,
    coverage,
    holes_in,
    rings_of,
)
from roadsim.mapfile.osm.ground.shores import beyond_shores
from roadsim.mapfile.osm.projection import Projection
from roadsim.mapfile.osm.shapes import Shape, line_of, pairs_of, points_of, polygon_of

_LAKES: Final = {
    "natural=water waterway=riverbank waterway=dock landuse=reservoir landuse=basin": True
}
_RIVER_M: Final = {"waterway=river waterway=canal": 24.0}  # narrower water would break up
_OVER_WATER: Final = {
    "man_made=pier floating=yes ford=yes ice_road=yes winter_road=yes": True,
    "building=houseboat building=boathouse building=stilt_house building=bridge": True,
}
_OFFSHORE_TILES: Final = 1.5  # a quay's street or house may be drawn this far into the water
_LEAST_SIGNS: Final = 3  # junctions, ends of streets and buildings in water, that put it in doubt


class _Body(NamedTuple):
    shape: Shape
    shores: list[Points]  # those of its edges that are in the data


def water_of(extract: Extract, outlines: list[Outline], project: Projection) -> Flags:
    is_wet = np.zeros((project.height, project.width), np.bool_)
    town = _Town(extract, outlines, project)
    for body in _bodies(extract, town, project):
        tiles = _tiles_in(body.shape, project)
        tiles = tiles[~town.shows_dry(body, tiles)]
        is_wet[tiles.imag.astype(int), tiles.real.astype(int)] = True
    for pier in town.piers:
        window, shares = coverage(pier, is_wet.shape)
        is_wet[window] &= shares == 0
    return is_wet


def _tiles_in(shape: Shape, project: Projection) -> Points:
    """Their middles."""
    left, top, right, bottom = np.nan_to_num(shape.bounds).astype(int)
    x = np.arange(max(left, 0), min(right + 1, project.width))
    y = np.arange(max(top, 0), min(bottom + 1, project.height))
    return _inside(shape, (x + 1j * y[:, None] + (0.5 + 0.5j)).ravel())


def _inside(shape: Shape, points: Points) -> Points:
    shapely.prepare(shape)
    return np.asarray(points[shapely.contains_xy(shape, points.real, points.imag)])


def _bodies(extract: Extract, town: _Town, project: Projection) -> Iterator[_Body]:
    coast = [way for way in extract.ways if way.tags.get("natural") == "coastline"]
    if shores := chains_of(coast, project, directed=True):
        yield _Body(beyond_shores(shores, [], town.dry, project), shores)
    lakes = [area for area in extract.areas if _is_lake(area.tags)]
    # A lake's rings may repeat its tags, and would fill in its islands.
    rings = {way.id for lake in lakes for way in lake.outer + lake.inner}
    for way in extract.ways:
        if _is_lake(way.tags) and way.nodes[0] == way.nodes[-1] and way.id not in rings:
            lakes.append(Area(way.tags, [way], []))
        elif (usual_m := meaning_of(way.tags, _RIVER_M)) and not is_underground(way.tags):
            yield from (_Body(band, rings_of(band)) for band in bands_of(way, usual_m, project))
    yield from (_lake(area, town, project) for area in lakes)


def _is_lake(tags: Tags) -> bool:
    return bool(meaning_of(tags, _LAKES)) and not (is_underground(tags) or "building" in tags)


def _lake(area: Area, town: _Town, project: Projection) -> _Body:
    outer, inner = chains_of(area.outer, project), chains_of(area.inner, project)
    shores = outer + inner
    loose = [shore for shore in shores if shore[0] != shore[-1]]
    outer, inner = ([r for r in rings if r[0] == r[-1] and len(r) > 3] for rings in (outer, inner))
    if outer and not loose and len(holes_in(outer, inner)) == len(inner):
        # Made valid, it is what lies inside an odd number of rings, though their roles be wrong.
        first, *others = map(pairs_of, outer + inner)
        return _Body(shapely.make_valid(shapely.Polygon(first, others)).buffer(0), shores)
    directed = [*map(_clockwise, outer), *(_clockwise(ring)[::-1] for ring in inner)]
    return _Body(beyond_shores(directed, loose, town.dry, project), shores)


def _clockwise(ring: Points) -> Points:
    """On the map, where y runs down."""
    return ring if shapely.is_ccw(line_of(ring)) else ring[::-1]


class _Town:
    """What stands on the ground: buildings, and streets that are no bridges or tunnels."""

    def __init__(self, extract: Extract, outlines: list[Outline], project: Projection) -> None:
        self._streets, self._outlines, self._project = extract.streets, outlines, project
        self.piers = [
            each.rings + each.loose for each in outlines if each.tags.get("man_made") == "pier"
        ]

    def shows_dry(self, body: _Body, tiles: Points) -> Flags:
        """What is nearer to the part of the town that it floods than to its shore.

        A street that only crosses it is a bridge without its tag, and proves nothing.
        """
        if not len(tiles) or len(_offshore(self._signs, body)) < _LEAST_SIGNS:
            return np.zeros(len(tiles), np.bool_)
        flooded = _offshore(self.dry, body)
        to_town, to_shore = (
            KDTree(pairs_of(points)).query(pairs_of(tiles))[0]
            for points in (flooded, _along(body.shores))
        )
        reach = 2 * math.sqrt(len(flooded))  # a few huts make an islet, and a town a country
        return np.asarray(to_town < np.minimum(to_shore, reach))

    @cached_property
    def dry(self) -> Points:
        return np.concatenate([self._off_piers(_along(self._lines)), self._signs])

    @cached_property
    def _lines(self) -> list[Points]:
        return [self._project(way.points) for way in self._streets if _is_grounded(way.tags)]

    @cached_property
    def _signs(self) -> Points:
        """Junctions, ends of streets, and a corner of each building."""
        lines = [self._project(way.points) for way in self._streets]
        ends = np.concatenate([part for line in lines for part in (line[1:], line[:-1])])
        points, arms = np.unique(ends, return_counts=True)
        nodes = np.intersect1d(points[arms != 2], np.concatenate([[], *self._lines]))
        corners = [
            (each.rings + each.loose)[0][0]
            for each in self._outlines
            if "building" in each.tags and _is_grounded(each.tags)
        ]
        return self._off_piers(np.concatenate([nodes, np.array(corners, complex)]))

    def _off_piers(self, points: Points) -> Points:
        for pier in self.piers:
            points = points[~shapely.contains_xy(polygon_of(pier[0]), points.real, points.imag)]
        return points


def _is_grounded(tags: Tags) -> bool:
    is_bridge = tags.get("bridge", "no") != "no"
    return not (is_bridge or is_underground(tags) or meaning_of(tags, _OVER_WATER))


def _offshore(points: Points, body: _Body) -> Points:
    if not len(wet := _inside(body.shape, points)):
        return wet
    shapely.prepare(shores := shapely.multilinestrings(list(map(line_of, body.shores))))
    return np.asarray(wet[~shapely.dwithin(shores, shapely.points(pairs_of(wet)), _OFFSHORE_TILES)])


def _along(lines: list[Points]) -> Points:
    """At most a tile apart."""
    return points_of(shapely.segmentize(list(map(line_of, lines)), 1))

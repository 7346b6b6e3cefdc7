"""The areas of an extract in tiles, and which tiles each covers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from roadsim.city.grid import TILE_M
from roadsim.mapfile.osm.data.box import Points
from roadsim.mapfile.osm.data.extract import Extract
from roadsim.mapfile.osm.data.roads import Tags
from roadsim.mapfile.osm.data.ways import Way
from roadsim.mapfile.osm.projection import Projection
from roadsim.mapfile.osm.shapes import Shape, line_of, points_of, polygon_of

Window = tuple[slice, slice]  # rows and columns


class Outline(NamedTuple):
    tags: Tags
    rings: list[Points]  # what lies inside an odd number of them is inside
    loose: list[Points]  # the parts of rings whose other parts were clipped off

    @property
    def middle(self) -> complex:
        return complex(np.concatenate(self.rings + self.loose)[1:].mean())

    @property
    def area(self) -> float:
        """Of its largest ring, in tiles."""
        rings = self.rings + self.loose
        return max(abs(float((ring.conj() * np.roll(ring, 1)).imag.sum())) / 2 for ring in rings)


def outlines_of(extract: Extract, project: Projection) -> Iterator[Outline]:
    for way in extract.ways:
        points = way.points[~np.isnan(way.points)]
        if way.nodes[0] == way.nodes[-1] and len(points) >= 3:
            yield Outline(way.tags, [project(points)], [])
    for area in extract.areas:
        outer, inner = (
            [chain for chain in chains_of(ways, project) if len(chain) >= 3]
            for ways in (area.outer, area.inner)
        )
        if outer:
            chains = outer + holes_in(outer, inner)
            rings = [chain for chain in chains if chain[0] == chain[-1]]
            yield Outline(area.tags, rings, [chain for chain in chains if chain[0] != chain[-1]])


def chains_of(ways: list[Way], project: Projection, directed: bool = False) -> list[Points]:
    """What the file has of these ways, joined end to end."""
    runs = (
        run[~np.isnan(run)]
        for way in ways
        for run in np.split(way.points, np.flatnonzero(np.isnan(way.points)))
    )
    lines = shapely.MultiLineString([line_of(run) for run in runs if len(run) > 1])
    merged = shapely.get_parts(shapely.line_merge(lines, directed=directed))
    return [project(points_of(line)) for line in merged]


def holes_in(rings: list[Points], holes: list[Points]) -> list[Points]:
    """The ring round each of the others is missing from the file."""
    shapely.prepare(polygons := list(map(polygon_of, rings)))
    return [hole for hole in holes if shapely.intersects(polygons, line_of(hole)).any()]


def coverage(
    rings: list[Points], shape: tuple[int, ...], samples: int = 1
) -> tuple[Window, NDArray[np.float64]]:
    """The tiles round these rings, and the share of each that is inside."""
    points = np.concatenate(rings)
    (top, bottom), (left, right) = (
        (min(max(int(values.min()), 0), size), min(max(int(values.max()) + 1, 0), size))
        for values, size in ((points.imag, shape[0]), (points.real, shape[1]))
    )
    x = (np.arange(left * samples, right * samples) + 0.5) / samples
    y = (np.arange(top * samples, bottom * samples)[:, None] + 0.5) / samples
    is_inside = np.zeros((len(y), len(x)), np.bool_)
    for ring in rings:
        shapely.prepare(polygon := polygon_of(ring))
        is_inside ^= shapely.contains_xy(polygon, x, y)
    shares = is_inside.reshape(bottom - top, samples, right - left, samples).sum(axis=(1, 3))
    return np.s_[top:bottom, left:right], shares / samples**2


def bands_of(way: Way, usual_m: float, project: Projection) -> list[Shape]:
    """The ground that a line covers, if it is at least this wide."""
    given = re.match(r"[0-9]{1,3}", way.tags.get("width", ""))
    half_tiles = max(usual_m, float(given[0]) if given else 0) / TILE_M / 2
    return [line_of(line).buffer(half_tiles, quad_segs=2) for line in chains_of([way], project)]


def rings_of(shape: Shape) -> list[Points]:
    return [points_of(ring) for ring in shapely.get_rings(shapely.get_parts(shape))]

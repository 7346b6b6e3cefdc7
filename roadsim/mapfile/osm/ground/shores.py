"""Water of which the data has only a shore: the sea, and lakes that run past its edge."""

from __future__ import annotations

from typing import Final

import numpy as np
import shapely

from roadsim.city.streets import Flags
from roadsim.mapfile.osm.data.box import Points
from roadsim.mapfile.osm.ground.outlines import coverage
from roadsim.mapfile.osm.projection import Projection
from roadsim.mapfile.osm.shapes import line_of, points_of

_MOST_BUILT: Final = 0.08  # of water's tiles, by bridges and piers. With more, a shore had a gap


def beyond_shores(
    shores: list[Points], project: Projection, is_built: Flags, is_coast: bool
) -> Flags:
    """The sea lies to the right of a coast. Other water lies on the side with less built on it."""
    frame = shapely.box(0, 0, project.width, project.height)
    lines = [line_of(_drawn_out(shore, project)).intersection(frame) for shore in shores]
    faces = shapely.get_parts(shapely.polygonize([shapely.union_all([frame.boundary, *lines])]))
    face_of = np.zeros(is_built.shape, np.intp)
    for number, face in enumerate(faces):
        window, shares = coverage([points_of(r) for r in shapely.get_rings(face)], is_built.shape)
        face_of[window][shares > 0] = number
    sizes = np.bincount(face_of.ravel(), minlength=len(faces))
    built = np.bincount(face_of[is_built], minlength=len(faces)) / np.maximum(sizes, 1)

    votes, tree = np.zeros(len(faces)), shapely.STRtree(faces)
    for shore in shores:
        line = points_of(line_of(shore).segmentize(1))
        steps = np.diff(line)
        sides = np.zeros((2, len(faces)))
        for side, turn in zip(sides, (0.01j, -0.01j), strict=True):
            beside = line[:-1] + steps * (0.5 + turn)
            found, face = tree.query(shapely.points(beside.real, beside.imag), "within")
            np.add.at(side, face, abs(steps[found]))
        right, left = sides
        votes += (right - left) * (1 if is_coast else np.sign((left - right) @ built))
    return np.asarray(((votes > 0) & (built <= _MOST_BUILT))[face_of])


def _drawn_out(shore: Points, project: Projection) -> Points:
    """Each loose end goes on straight out through the nearest side of the data."""
    if shore[0] == shore[-1]:
        return shore
    corners = project(project.box.corners)
    sides = np.roll(corners, -1) - corners
    outward = 1j * sides / np.maximum(abs(sides), 1e-9)
    ends = shore[[0, -1]]
    nearest = ((ends[:, None] - corners) * outward.conj()).real.argmax(axis=1)
    first, last = ends + outward[nearest] * (project.width + project.height)
    return np.concatenate([[first], shore, [last]])

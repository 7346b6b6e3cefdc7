"""Water of which the data has only a shore: the sea, and lakes that run past its edge."""

from __future__ import annotations

import numpy as np
import shapely

from roadsim.mapfile.osm.data.box import Points
from roadsim.mapfile.osm.projection import Projection
from roadsim.mapfile.osm.shapes import Shape, line_of, pairs_of, points_of


def beyond_shores(
    shores: list[Points], undirected: list[Points], dry: Points, project: Projection
) -> Shape:
    """Water lies to the right of the first shores. Of the others, on the side with less `dry`."""
    frame = shapely.box(0, 0, project.width, project.height)
    lines = [*map(line_of, shores + undirected), *_closures(shores + undirected, project)]
    edges = shapely.union_all([frame.boundary, *shapely.intersection(lines, frame)])
    faces = shapely.get_parts(shapely.polygonize([edges]))
    shapely.prepare(faces)

    def counted(points: Points) -> np.ndarray:
        return np.array([shapely.contains_xy(f, points.real, points.imag).sum() for f in faces])

    def to_the_right(shores: list[Points]) -> np.ndarray:
        """How much more of them has each face to its right than to its left."""
        lines = [points_of(line_of(shore).segmentize(1)) for shore in shores]
        starts = np.concatenate([[], *(line[:-1] for line in lines)])
        steps = np.concatenate([[], *map(np.diff, lines)])
        right, left = (counted(starts + steps * (0.5 + side)) for side in (0.01j, -0.01j))
        return np.asarray(right - left)

    votes, built = to_the_right(shores), counted(dry)
    for sides in (to_the_right([shore]) for shore in undirected):
        votes -= sides * np.sign(sides @ built)
    return shapely.union_all(faces[votes > 0])


def _closures(shores: list[Points], project: Projection) -> list[Shape]:
    """Loose ends join across a gap, or go straight out of the data if that is shorter."""
    loose = [shore for shore in shores if shore[0] != shore[-1]]
    ends = np.array([shore[end] for shore in loose for end in (0, -1)], complex)
    corners = project(project.box.corners)
    sides = np.roll(corners, -1) - corners
    outward = 1j * sides / np.maximum(abs(sides), 1e-9)
    outside = ((ends[:, None] - corners) * outward.conj()).real
    goals = ends + outward[outside.argmax(axis=1)] * (project.width + project.height)

    depths, gaps = np.maximum(-outside.max(axis=1), 0), abs(ends[:, None] - ends)
    pairs = np.argwhere(np.triu(gaps <= depths[:, None] + depths, 1)).tolist()
    free = set(range(len(ends)))
    for first, second in sorted(pairs, key=lambda pair: gaps[*pair]):
        # A shore that joined its own far end would hold no water, unless it is nearly a ring.
        is_own = first // 2 == second // 2
        is_flat = is_own and gaps[first, second] > abs(np.diff(loose[first // 2])).sum() / 2
        if {first, second} <= free and not is_flat:
            free -= {first, second}
            goals[[first, second]] = ends[[second, first]]
    lines = shapely.linestrings(np.stack([pairs_of(ends), pairs_of(goals)], axis=1))
    return list(lines[ends != goals])

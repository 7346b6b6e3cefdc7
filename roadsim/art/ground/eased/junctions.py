"""The strokes of eased junctions and dead ends.

A junction is the roads between each two of its arms, laid over each other. Since the nearest of
those shows, curbs are left only round the outside, where they follow the turns.
"""

from __future__ import annotations

from functools import partial
from typing import Final

import numpy as np

from roadsim.art.approaches import ports_of, set_back_m
from roadsim.art.ground.eased.streets import parapet, ways_of
from roadsim.art.ground.eased.strokes import Layer, Strokes, alike, arcs_between, each, some
from roadsim.art.ground.eased.swatches import Swatches
from roadsim.art.ground.site import Site
from roadsim.city.cells import arm_bits
from roadsim.city.easing.alignment import Arcs, Points, Reals
from roadsim.city.easing.polygons import cross, dot
from roadsim.city.grid import (
    CROSSROADS,
    CURB_OFFSET_M,
    EAST,
    HALF_TILE_M,
    LANE_OFFSET_M,
    SOUTH,
    TILE_M,
    WATER,
)
from roadsim.city.lanes.strips import lane_width_m
from roadsim.city.settings import Use
from roadsim.city.streets import Flags, Indices

_LEAST_CORNER: Final = 0.25  # the sine of a turn. Through a slighter one, a road may have to wind
_PIECES: Final = 4  # of a way between two ports


def paint_junctions(site: Site, swatches: Swatches, strokes: Strokes) -> None:
    cells = np.flatnonzero(site.is_stroked & (site.upper_arms == 0))
    arm_counts = np.bitwise_count(site.tiles[cells])
    _paint_dead_ends(site, swatches, strokes, cells[arm_counts == 1])
    is_typed = site.city.alignment.rows_of(site.places_of(cells)) < 0
    _paint_turns(site, swatches, strokes, cells[(arm_counts > 2) | is_typed])
    middles = site.skeletons(cells[arm_counts > 2]).middles
    lights = alike(swatches.lamplight(), len(middles))
    strokes.stamp(Layer.PAINT, lights, middles, np.ones_like(middles))
    _paint_middles(site, swatches, strokes)
    _paint_marks(site, swatches, strokes)
    _paint_lane_marks(site, swatches, strokes)


def _paint_marks(site: Site, swatches: Swatches, strokes: Strokes) -> None:
    for feature, marked, heading, arm, is_mirrored in site.marks:
        _, ports, facings = site.skeletons(marked)
        strokes.stamp(
            Layer.PAINT,
            alike(swatches.feature(feature), len(marked)),
            ports[:, arm] - HALF_TILE_M * facings[:, arm] * (site.tiles[marked] >> arm & 1),
            facings[:, arm] * 1j ** (heading - arm),
            -1 if is_mirrored else 1,
        )


def _paint_lane_marks(site: Site, swatches: Swatches, strokes: Strokes) -> None:
    """Each in the lanes of its heading. A line is made to fit its lane, and a sign is not."""
    for feature, marked, heading, arm, is_mirrored in site.lane_marks:
        lanes = [
            (cell, strip.offset_m, lane_width_m(len(row)), set_back_m(row) * (heading != arm))
            for cell in marked.tolist()
            for row in [site.row_at(cell, arm)]
            for strip in row
            if strip.leaves == (heading == arm) and strip.use != Use.SHOULDER
        ]
        cells, offsets_m, widths_m, back_m = np.reshape(lanes, (-1, 4)).T
        ports, facings = ports_of(site.city, site.places_of(cells.astype(np.intp)), arm)
        shares = (-1 if is_mirrored else 1) * (
            np.ones(len(cells)) if feature.endswith("-sign") else widths_m / CURB_OFFSET_M
        )
        ahead = facings * 1j ** (heading - arm)
        lane_middles = ports + facings * (back_m - HALF_TILE_M + 1j * offsets_m)
        middles = lane_middles - 1j * ahead * shares * LANE_OFFSET_M
        swatch = alike(swatches.marking(feature), len(cells))
        strokes.stamp(Layer.PAINT, swatch, middles, ahead, 1 / shares)


def _paint_dead_ends(site: Site, swatches: Swatches, strokes: Strokes, cells: Indices) -> None:
    middles, _, facings = site.skeletons(cells)
    facings = facings[np.arange(len(cells)), np.bitwise_count(site.tiles[cells] - 1)]
    strokes.stamp(Layer.ROAD, alike(swatches.dead_end(), len(cells)), middles, facings)


def _paint_turns(site: Site, swatches: Swatches, strokes: Strokes, cells: Indices) -> None:
    """From each arm to the next on its right, and straight over a crossroads."""
    _, ports, facings = site.skeletons(cells)
    has_arm = arm_bits(site.tiles[cells]) == 1
    rows, entries = np.nonzero(has_arm)
    exits = (entries - 1 - has_arm[rows[:, None], entries[:, None] - (1, 2, 3)].argmax(axis=1)) & 3
    corners, is_across = len(rows), (site.tiles[cells[rows]] == CROSSROADS) & (entries < 2)
    rows, exits = np.append(rows, rows[is_across]), np.append(exits, entries[is_across] + 2)
    entries = np.append(entries, entries[is_across])
    arcs = _ways(
        ports[rows, entries], -facings[rows, entries], ports[rows, exits], facings[rows, exits]
    )
    is_motorway = np.tile(site.is_on_motorway(cells)[rows], _PIECES)
    strokes.bend(Layer.ROAD, each(swatches.paving, is_motorway), arcs)
    if site.has_bridges:
        _paint_parapets(site, swatches, strokes, arcs, np.arange(len(rows)) < corners)


def _paint_parapets(
    site: Site, swatches: Swatches, strokes: Strokes, ways: Arcs, is_outer: Flags
) -> None:
    """One length of parapet along the right of each way that has water there."""
    at, facings = ways.poses(np.arange(len(ways.start)), ways.length_m / 2)
    is_wet = site.drawn[site.cells_at(at + 1j * facings * HALF_TILE_M)] == WATER
    is_chosen = np.tile(is_wet.reshape(_PIECES, -1).any(axis=0) & is_outer, _PIECES)
    length_m = np.tile(ways.length_m.reshape(_PIECES, -1).sum(axis=0), _PIECES)[is_chosen]
    outward = np.tile(1j * ways.facing.reshape(_PIECES, -1)[2], _PIECES)[is_chosen]
    walls = each(partial(parapet, swatches), ways_of(outward))
    strokes.bend(Layer.EDGE, walls, some(ways, is_chosen), TILE_M / length_m)


def _paint_middles(site: Site, swatches: Swatches, strokes: Strokes) -> None:
    """Where four tiles of a junction meet, there is no island."""
    east, south = site.steps[EAST], site.steps[SOUTH]
    for start, end in ((0, east + south), (east, south)):
        one, other = (site.skeletons(site.squares + step).middles for step in (start, end))
        lines = arcs_between(one, (other - one) / abs(other - one), other)
        lines = lines._replace(station_m=-lines.length_m / 2)
        strokes.bend(Layer.ROAD, alike(swatches.paving(False), len(one)), lines)


def _ways(start: Points, inward: Points, end: Points, outward: Points) -> Arcs:
    """A line, two arcs and a line for each pair of ports: all the first lines, and so on."""
    sines = cross(inward, outward)
    sines = np.where(abs(sines) > _LEAST_CORNER, sines, np.inf)
    before_m, after_m = cross(end - start, outward) / sines, cross(inward, end - start) / sines
    spare_m: Reals = (before_m - after_m) * (np.minimum(before_m, after_m) > 0)
    one, other = start + inward * spare_m.clip(min=0), end + outward * spare_m.clip(max=0)

    # Two arcs whose tangents are all of one length. Round a corner, they are one arc.
    chord = other - one
    ahead = dot(chord, inward + outward)
    root = np.sqrt(ahead**2 + 2 * (1 - dot(inward, outward)).clip(min=0) * abs(chord) ** 2)
    tangent_m = abs(chord) ** 2 / (ahead + root)
    near, far = one + tangent_m * inward, other - tangent_m * outward
    joint, onward = (near + far) / 2, (far - near) / abs(far - near)
    arcs = arcs_between(
        np.concatenate([start, one, joint, other]),
        np.concatenate([inward, inward, onward, outward]),
        np.concatenate([one, joint, other, end]),
    )
    lengths_m = arcs.length_m.reshape(_PIECES, -1)
    stations_m = lengths_m.cumsum(axis=0) - lengths_m - lengths_m.sum(axis=0) / 2
    return arcs._replace(station_m=stations_m.ravel())

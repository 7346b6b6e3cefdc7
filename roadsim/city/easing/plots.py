"""How far buildings, woods and water stand back from an eased road that would cut them."""

from __future__ import annotations

from typing import Final, NamedTuple

import numpy as np

from roadsim.city.cells import arm_bits
from roadsim.city.easing.alignment import Alignment, Points, Reals, centers_of, roads_around
from roadsim.city.easing.polygons import dot
from roadsim.city.grid import CROSSROADS, HALF_TILE_M
from roadsim.city.streets import Grid, Indices

UNNOTICED_M: Final = 0.3  # of the sidewalk, which a building may cover
# The sides and corners of its tile that a plot may keep to. Of equals, the first.
_ANCHORS: Final = np.array([1, -1, 1j, -1j, 1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j, 0])


class Plots(NamedTuple):
    """For each tile that is cut, the largest square in it that is clear of the sidewalks."""

    cells: Indices  # ascending
    middles: Points
    half_m: Reals  # of its side, or 0 if nothing is left


def plots_of(tiles: Grid, alignment: Alignment) -> Plots:
    width = tiles.shape[1]
    which, cells = roads_around(tiles > CROSSROADS, alignment.eased.middles)
    pair, arm = np.nonzero(arm_bits(alignment.arms.flat[alignment.cells[which]]))
    which, cells = which[pair], cells[pair]
    # From the two ends of each arm to the middle of each tile near it.
    centers = centers_of(cells, width)
    one = centers - alignment.eased.middles[which]
    other = centers - alignment.eased.ports[which, arm]
    shares = (dot(one - other, one) / abs(one - other) ** 2).clip(0, 1)
    nearest = one + shares * (other - one)
    may_cut = np.flatnonzero(abs(nearest) < HALF_TILE_M * (1 + 2**0.5))
    may_cut = may_cut[np.argsort(cells[may_cut], kind="stable")]
    cells, one, other, nearest = cells[may_cut], one[may_cut], other[may_cut], nearest[may_cut]
    if not len(cells):
        return Plots(cells, one, one.real)

    # A square is clear of an arm if one of these axes parts them.
    axes = np.stack([nearest, 1j * (one - other), np.ones_like(one), np.full_like(one, 1j)], 1)
    axes = np.exp(1j * np.angle(axes * np.where(dot(axes, nearest[:, None]) < 0, -1, 1)))
    away_m = np.minimum(dot(axes, one[:, None]), dot(axes, other[:, None]))[..., None]
    retreats, reach = dot(axes[..., None], _ANCHORS), (abs(axes.real) + abs(axes.imag))[..., None]
    halves_m = (away_m + HALF_TILE_M * (retreats - 1)) / np.maximum(reach + retreats, 1e-9)
    cells, starts = np.unique(cells, return_index=True)
    halves_m = np.minimum.reduceat(halves_m.max(axis=1), starts).round(6)
    best, half_m = halves_m.argmax(axis=1), halves_m.max(axis=1).clip(0, HALF_TILE_M)
    middles = centers_of(cells, width) + _ANCHORS[best] * (HALF_TILE_M - half_m)
    is_cut = half_m < HALF_TILE_M - UNNOTICED_M / 2
    return Plots(cells[is_cut], middles[is_cut], half_m[is_cut])

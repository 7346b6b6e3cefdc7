"""A *stroke* lays a swatch along a line or an arc. Points are x + iy in meters."""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum
from typing import Final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from roadsim.art.ground.eased.inks import Inks
from roadsim.art.ground.eased.swatches import Swatch
from roadsim.city.easing.alignment import Arcs, Points
from roadsim.city.grid import TILE_M

_STRAIGHT: Final = 1e-6  # a curvature

Choice = tuple[list[Swatch], NDArray[np.intp]]  # different swatches, and which each stroke has


class Layer(IntEnum):
    """From the bottom up. Where roads of one level overlap, the nearest shows, with its edges."""

    GROUND = 0
    ROAD = 1
    EDGE = 2
    PAINT = 3
    DECK = 4
    DECK_EDGE = 5
    DECK_PAINT = 6
    SHADOW = 7
    BUILDING = 8


STROKE: Final = np.dtype(
    [
        *((name, np.complex128) for name in ("middle", "facing")),
        *((name, np.float64) for name in ("curvature", "half_m")),
        # The place in the swatch of the stroke's middle, and how that moves ahead and to the right.
        *((name, np.float64) for name in ("column", "row", "columns_per_m", "rows_per_m")),
        *((name, np.int32) for name in ("layer", "first_ink", "width", "height")),
    ]
)


class Strokes:
    def __init__(self, tile_px: int) -> None:
        self._px_per_m = tile_px / TILE_M
        self._strokes, self._inks = [np.zeros(0, STROKE)], [np.zeros(0, np.uint16)]
        self._count = 0  # of inks

    def joined(self) -> tuple[NDArray[np.void], Inks]:
        strokes = np.concatenate(self._strokes)
        strokes = strokes[(strokes["width"] > 0) & (strokes["half_m"] > 0)]
        return strokes[np.argsort(strokes["layer"], kind="stable")], np.concatenate(self._inks)

    def bend(
        self,
        layer: Layer,
        swatches: Choice,
        arcs: Arcs,
        ahead: ArrayLike = 1,
        right: ArrayLike = 1,
        aside_m: ArrayLike = 0,
    ) -> None:
        """An arc's station counts from the middle of its swatch's tile.

        `ahead` and `right` are meters of the swatch for each of the road, and may be negative.
        `aside_m` moves it off the line.
        """
        different, which = swatches
        sizes = np.array([each.inks.shape for each in different], np.intp).reshape(-1, 2)
        corners = np.array([each.corner for each in different], np.complex128)[which]
        new = np.zeros(len(which), STROKE)
        new["layer"], (new["height"], new["width"]) = layer, sizes[which].T
        new["first_ink"] = (self._count + np.cumsum(sizes.prod(1)) - sizes.prod(1))[which]
        new["curvature"], new["half_m"] = arcs.curvature, arcs.length_m / 2
        new["middle"], new["facing"] = arcs.poses(np.arange(len(new)), new["half_m"])
        new["columns_per_m"] = np.multiply(ahead, self._px_per_m)
        new["rows_per_m"] = np.multiply(right, self._px_per_m)
        new["column"] = (arcs.station_m + new["half_m"]) * new["columns_per_m"] - corners.real
        new["row"] = -new["rows_per_m"] * aside_m - corners.imag
        self._strokes.append(new)
        self._inks += [each.inks.ravel() for each in different]
        self._count += int(sizes.prod(1).sum())

    def stamp(
        self, layer: Layer, swatches: Choice, middles: Points, facings: Points, right: ArrayLike = 1
    ) -> None:
        """Each swatch whole and unbent, with the middle of its tile at a point."""
        different, which = swatches
        from_m = np.array([each.corner.real for each in different])[which] / self._px_per_m
        length_m = np.array([each.inks.shape[1] for each in different])[which] / self._px_per_m
        lines = Arcs(middles + facings * from_m, facings, 0 * from_m, length_m, from_m)
        self.bend(layer, swatches, lines, right=right)


def each(make: Callable[..., Swatch], *keys: ArrayLike) -> Choice:
    """The swatches for the different rows of these small whole numbers, and which each row has."""
    columns = np.array(np.broadcast_arrays(*keys), np.intp)
    numbers = np.ravel_multi_index(tuple(columns), columns.max(axis=1, initial=0) + 1)
    _, firsts, which = np.unique(numbers, return_index=True, return_inverse=True)
    return [make(*key) for key in columns.T[firsts].tolist()], which


def alike(swatch: Swatch, count: int) -> Choice:
    return [swatch], np.zeros(count, np.intp)


def some(arcs: Arcs, rows: NDArray[np.intp] | NDArray[np.bool_]) -> Arcs:
    return Arcs._make(column[rows] for column in arcs)


def arcs_between(starts: Points, facings: Points, ends: Points) -> Arcs:
    chords_m = abs(ends - starts)
    half_turns = np.angle((ends - starts) / facings) * (chords_m > _STRAIGHT)
    lengths_m = chords_m / np.sinc(half_turns / np.pi)
    curvatures = 2 * half_turns / np.maximum(lengths_m, _STRAIGHT)
    curvatures *= abs(curvatures) > _STRAIGHT
    return Arcs(starts, facings, curvatures, lengths_m, np.zeros(len(starts)))

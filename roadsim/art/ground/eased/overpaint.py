"""All the strokes of a city, and the tiles that each touches, so that any part can be painted."""

from __future__ import annotations

from collections.abc import Container
from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.art.ground.eased.barriers import paint_barriers
from roadsim.art.ground.eased.crossings import paint_crossings
from roadsim.art.ground.eased.junctions import paint_junctions
from roadsim.art.ground.eased.lanes import paint_lanes
from roadsim.art.ground.eased.paintwork import Paintwork
from roadsim.art.ground.eased.plots import paint_plots
from roadsim.art.ground.eased.streets import paint_streets
from roadsim.art.ground.eased.strokes import Layer, Strokes
from roadsim.art.ground.eased.swatches import Swatches
from roadsim.art.ground.site import Site
from roadsim.city.cells import counted_out
from roadsim.city.easing.alignment import Points, Reals, centers_of
from roadsim.city.grid import HALF_TILE_M, TILE_M, Tile
from roadsim.city.streets import Flags, Indices

_DAB: Final = np.dtype(
    [
        ("first_pixel", np.complex128),  # the middle of its tile's
        *((name, np.int32) for name in ("tile", "stroke", "left", "top", "right", "bottom")),
    ]
)


class Overpaint:
    """A cell is a tile's place in reading order, in a grid that may have a border."""

    def __init__(
        self, site: Site, swatches: Swatches, takes_shadows: Flags, corner: Tile, origin: Tile
    ) -> None:
        """The map's first tile is at `corner` of that grid. Variants are dealt from `origin`."""
        shape = takes_shadows.shape
        strokes, shift = Strokes(swatches.px), complex(*corner) - complex(*origin)
        paint_streets(site, swatches, strokes, shift)
        paintwork = Paintwork(site.city, strokes, swatches.px)
        paint_lanes(site, swatches, paintwork)
        paint_barriers(site.city, swatches, paintwork)
        paint_crossings(site.city, swatches, paintwork)
        paint_junctions(site, swatches, strokes)
        paint_plots(site, swatches, strokes, shift)
        self._strokes, self._inks = strokes.joined()
        self._strokes["middle"] += complex(*corner) * TILE_M
        self._mixes, self._px, self._width = swatches.mixes, swatches.px, shape[1]
        self._low, self._high = _bounds(self._strokes)
        cells, numbers = _touched(self._strokes, self._low, self._high, shape)
        is_kept = (self._strokes["layer"][numbers] != Layer.SHADOW) | takes_shadows.flat[cells]
        cells, numbers = cells[is_kept], numbers[is_kept]
        order = np.argsort(cells, kind="stable")
        self._dabbed = numbers[order]
        self.cells, self._counts = np.unique(cells, return_counts=True)

    def paint(self, rows: Indices, tiles: NDArray[np.uint8], layers: Container[int]) -> None:
        """On the pictures of these of `cells`, which ascend."""
        from roadsim.art.ground.eased import brush  # late, since most cities need no numba for art

        is_chosen, pixel_m = np.zeros(len(self.cells), np.bool_), TILE_M / self._px
        is_chosen[rows] = True
        dabs = np.zeros(self._counts[rows].sum(), _DAB)
        dabs["stroke"] = self._dabbed[np.repeat(is_chosen, self._counts)]
        dabs["tile"] = np.repeat(np.arange(len(rows)), self._counts[rows])
        is_wanted = np.array([layer in layers for layer in Layer])[self._strokes["layer"]]
        dabs = dabs[is_wanted[dabs["stroke"]]]
        corners = centers_of(self.cells[rows], self._width)[dabs["tile"]] - HALF_TILE_M * (1 + 1j)
        dabs["first_pixel"] = corners + pixel_m * (0.5 + 0.5j)
        for x, y, bounds in (("left", "top", self._low), ("right", "bottom", self._high)):
            at = (bounds[dabs["stroke"]] - corners) / pixel_m + (0.5 + 0.5j)
            dabs[x], dabs[y] = at.real.clip(0, self._px), at.imag.clip(0, self._px)
        scratch = np.zeros((self._px, self._px))
        brush.paint(tiles, dabs, self._strokes, self._inks, *self._mixes, scratch, pixel_m)


def _sides_m(strokes: NDArray[np.void]) -> Reals:
    """How far to the right of its line each side of a stroke is."""
    return np.asarray(
        (np.outer([0, 1], strokes["height"]) - strokes["row"]) / strokes["rows_per_m"]
    )


def _bounds(strokes: NDArray[np.void]) -> tuple[Points, Points]:
    curvature, along_m = strokes["curvature"], np.outer([-1, 0, 1], strokes["half_m"])[:, None]
    half_turn = curvature * along_m / 2
    turned, sides_m = np.exp(1j * half_turn), _sides_m(strokes)
    rim = (along_m * np.sinc(half_turn / np.pi) + 1j * sides_m * turned) * turned
    rim = (strokes["middle"] + strokes["facing"] * rim).reshape(6, -1)
    turn = curvature * strokes["half_m"]
    bulge = (abs(turn) * strokes["half_m"] + turn**2 * abs(sides_m).max(axis=0)) / 8 * (1 + 1j)
    low, high = (pick(rim.real, axis=0) + 1j * pick(rim.imag, axis=0) for pick in (np.min, np.max))
    return low - bulge, high + bulge


def _touched(
    strokes: NDArray[np.void], low: Points, high: Points, shape: tuple[int, ...]
) -> tuple[Indices, Indices]:
    """Pairs of a cell and a stroke."""
    left, right, top, bottom = (
        ((edge_m + nudge_m) // TILE_M).astype(np.intp).clip(0, size - 1)
        for edges_m, size in (((low.real, high.real), shape[1]), ((low.imag, high.imag), shape[0]))
        for edge_m, nudge_m in zip(edges_m, (0.01, -0.01), strict=True)
    )
    widths = np.maximum(right - left + 1, 0)
    counts = widths * np.maximum(bottom - top + 1, 0)
    numbers, nth = counted_out(counts)
    y, x = np.divmod(nth, widths[numbers])
    cells = (top[numbers] + y) * shape[1] + left[numbers] + x

    # The box round a slanting stroke takes in tiles that lie wholly to one side of it.
    facing, sides_m = strokes["facing"], _sides_m(strokes)
    reach_m = HALF_TILE_M * (abs(facing.real) + abs(facing.imag)) + np.ptp(sides_m, axis=0) / 2
    reach_m += abs(strokes["curvature"]) * strokes["half_m"] ** 2 * 2
    aside_m = ((centers_of(cells, shape[1]) - strokes["middle"][numbers]) / facing[numbers]).imag
    is_near = abs(aside_m - sides_m.mean(axis=0)[numbers]) < reach_m[numbers]
    return cells[is_near], numbers[is_near]

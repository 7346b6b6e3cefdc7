"""The strokes of the buildings and trees that stand back from an eased road, on lawn."""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.art.ground.eased.strokes import Layer, Strokes, each
from roadsim.art.ground.eased.swatches import Swatches
from roadsim.art.ground.site import Site
from roadsim.art.noise import chessboard_rolls
from roadsim.city.grid import CROSSROADS, TILE_M

_VARIANTS: Final = 12
_LEAST_SHARE: Final = 0.3  # of a tile's side. On a smaller plot, nothing is drawn


def paint_plots(site: Site, swatches: Swatches, strokes: Strokes, shift: complex) -> None:
    plots, px_per_m = site.city.plots, swatches.px / TILE_M
    cells, sides_px = site.cells_of(plots.cells), (2 * plots.half_m * px_per_m).astype(np.intp)
    is_shown = (site.drawn[cells] != site.tiles[cells]) & (sides_px > _LEAST_SHARE * swatches.px)
    is_shown &= site.is_built(cells)
    cells, sides_px = cells[is_shown], sides_px[is_shown]
    halves = sides_px / 2 * (1 + 1j)
    middles = ((plots.middles[is_shown] * px_per_m - halves).round() + halves) / px_per_m

    (x, y), codes = site.x_and_y(cells), site.tiles[cells]
    rolls = chessboard_rolls(x + int(shift.real), y + int(shift.imag)) % _VARIANTS
    beside = site.tiles[cells[:, None] + site.steps]
    streets = ((beside > 0) & (beside <= CROSSROADS)) @ (1 << np.arange(4))
    buildings = each(swatches.building, codes, rolls, streets, sides_px)
    strokes.stamp(Layer.BUILDING, buildings, middles, np.ones_like(middles))
    strokes.stamp(
        Layer.SHADOW, each(swatches.shadow, codes, sides_px), middles, np.ones_like(middles)
    )

"""An *ink* is a palette index, or else something that is done to the pixel beneath."""

from __future__ import annotations

from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.art.color import ramps
from roadsim.art.color.colors import Colors
from roadsim.art.color.daylight import LUMA
from roadsim.art.color.matching import nearest
from roadsim.art.tiles.folder import OPAQUE, TileImage

Inks = NDArray[np.uint16]

CLEAR: Final = 256  # which the shadows follow, from faint to strong
LIGHT: Final = CLEAR + 1 + len(ramps.SHADOW)  # none, and then each strength of lamplight
_LEAST_CONTRAST: Final = 28  # in luma. Grain has less, and stays crisp


class Mixes(NamedTuple):
    laid: NDArray[np.uint8]  # by ink, and the index beneath it
    between: NDArray[np.uint8]  # by two indices: the half tone that smooths an edge, or the first


def inks_of(image: TileImage) -> Inks:
    return np.where(image.cover == OPAQUE, image.pixels, CLEAR + image.cover.astype(np.uint16))


def mixes_of(colors: Colors) -> Mixes:
    every = np.arange(256, dtype=np.uint8)
    laid = np.vstack([colors.lit_as(every[:, None], every), every, colors.shades, colors.lit])

    # Half tones are among the colors that lamps light, or they would be specks after dark.
    day = (colors.palette if colors.is_foreign else colors.in_layout).astype(float)
    street = colors.to_ground[list(ramps.STREET)]
    paving = np.flatnonzero(np.isin(colors.unlit, colors.to_ground[[*ramps.GRAY, *ramps.STONE]]))
    one, other = np.meshgrid(paving, paving, indexing="ij")
    own, others = day[colors.unlit[one]], day[colors.unlit[other]]
    is_edge = abs((own - others) @ LUMA) > _LEAST_CONTRAST
    halves = street[nearest((own + others)[is_edge] / 2, day[street], range(len(street)))]
    between = np.repeat(every[:, None], 256, axis=1)
    between[one[is_edge], other[is_edge]] = colors.lit_as(halves, one[is_edge])
    return Mixes(laid, between)

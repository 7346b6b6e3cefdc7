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
STEPS: Final = 4  # of tone, that smooth an edge
_LEAST_CONTRAST: Final = 28  # in luma. Grain has less, and stays crisp


class Mixes(NamedTuple):
    laid: NDArray[np.uint8]  # by ink, and the index beneath it
    between: NDArray[np.uint8]  # by two indices, and the steps from the first to the second


def inks_of(image: TileImage) -> Inks:
    return np.where(image.cover == OPAQUE, image.pixels, CLEAR + image.cover.astype(np.uint16))


def mixes_of(colors: Colors) -> Mixes:
    every = np.arange(256, dtype=np.uint8)
    laid = np.vstack([colors.lit_as(every[:, None], every), every, colors.shades, colors.lit])

    # Those tones are among the colors that lamps light, or they would be specks after dark.
    day = colors.palette if colors.is_foreign else colors.in_layout
    street = colors.to_ground[list(ramps.STREET)]
    paving = np.flatnonzero(np.isin(colors.unlit, colors.to_ground[[*ramps.GRAY, *ramps.STONE]]))
    one, other = np.meshgrid(every[paving], every[paving], indexing="ij")
    own, others = (day[colors.unlit[each]].astype(float) for each in (one, other))
    is_edge = abs((own - others) @ LUMA) > _LEAST_CONTRAST
    shares = np.linspace(0, 1, STEPS + 1)
    between = np.where(shares < 0.5, every[:, None, None], every[:, None])
    tones = own[is_edge, None] + (others - own)[is_edge, None] * shares[1:-1, None]
    tones = street[nearest(tones, day[street], range(len(street)))]
    between[one[is_edge], other[is_edge], 1:-1] = colors.lit_as(tones, one[is_edge, None])
    return Mixes(laid, between)

"""Takes the line off the middle of a road's picture, whoever drew it, to make way for others."""

from __future__ import annotations

from functools import cache
from typing import Final, TypeVar

import numpy as np
from numpy.typing import NDArray

from roadsim.city.grid import ACROSS, HALF_TILE_M, TILE_M, UPRIGHT

Pixel = TypeVar("Pixel", bound=np.integer)

_HALF_LINE_M: Final = 0.6


def unlined(pictures: NDArray[Pixel], arms: int) -> NDArray[Pixel]:
    """Of straights or bends with these arms. The road on either side takes the line's place."""
    rows, columns = _sources(pictures.shape[-1], arms)
    return pictures[..., rows, columns]


@cache
def _sources(px: int, arms: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    along_m = (np.arange(px) + 0.5) * TILE_M / px - HALF_TILE_M
    at = along_m + 1j * along_m[:, None]
    if arms in (ACROSS, UPRIGHT):
        aside = np.full(at.shape, 1j if arms == ACROSS else 1)
        aside_m = (at / aside).real
    else:
        spokes = at - HALF_TILE_M * sum(1j**arm for arm in range(4) if arms >> arm & 1)
        aside, aside_m = spokes / abs(spokes), abs(spokes) - HALF_TILE_M
    reach_m = max(_HALF_LINE_M, TILE_M / px)
    at += aside * np.copysign(reach_m, aside_m) * (abs(aside_m) < reach_m)
    rows, columns = (((part / TILE_M + 0.5) * px).astype(np.intp) for part in (at.imag, at.real))
    return rows.clip(0, px - 1), columns.clip(0, px - 1)

"""Finding the palette entries that come closest to given colors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

import numpy as np
from numpy.typing import ArrayLike, NDArray

EYE_WEIGHTS: Final = np.array([3.0, 4.0, 2.0])  # how much red, green and blue errors show
VGA_ROUNDING: Final = 4  # a color that went through a 6-bit file may be this far off


def nearest(
    colors: ArrayLike, palette: NDArray[np.uint8], among: Sequence[int]
) -> NDArray[np.uint8]:
    """For each color of an [..., 3] array, the closest of the palette's entries `among`."""
    choices = palette[list(among)].astype(np.float64)
    # Squared distance, less the part that is the same for every choice.
    distances = choices**2 @ EYE_WEIGHTS - 2 * (np.asarray(colors) * EYE_WEIGHTS) @ choices.T
    return np.asarray(np.array(among, np.uint8)[distances.argmin(axis=-1)])


def alike(colors: NDArray[np.uint8], others: NDArray[np.uint8]) -> NDArray[np.bool_]:
    return np.asarray((abs(colors.astype(int) - others) <= VGA_ROUNDING).all(axis=-1))


def is_recoloring(palette: NDArray[np.uint8], original: NDArray[np.uint8]) -> bool:
    """Whether `palette` was made from `original`, so that its indices mean the same things.

    It was if it keeps a quarter of the entries, or if one tint or filter explains most of it.
    """
    if len(palette) != len(original):
        return False
    if alike(palette, original).mean() >= 0.25:
        return True
    inputs = np.column_stack([original, np.ones(len(original))])
    filtered = inputs @ np.linalg.lstsq(inputs, palette.astype(np.float64))[0]
    return bool((palette - filtered).var(axis=0).sum() < 0.4 * palette.var(axis=0).sum())

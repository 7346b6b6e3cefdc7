"""Randomness for looks alone. It is a function of its arguments, so pictures repeat exactly."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike, NDArray


def scramble(*keys: ArrayLike) -> NDArray[np.uint32]:
    """Well-mixed bits for each combination of these integers, which may be arrays."""
    bits = np.array([0x9E3779B9], np.uint32)
    for key in keys:
        bits = (bits ^ np.asarray(key).astype(np.uint32)) * np.uint32(0x85EBCA6B)
        bits = (bits ^ (bits >> 15)) * np.uint32(0xC2B2AE35)
        bits ^= bits >> 13
    return bits


def uniform(*keys: ArrayLike) -> NDArray[np.float64]:
    """From 0 up to 1."""
    return scramble(*keys) / 2.0**32


def chessboard_rolls(x: NDArray[np.integer], y: NDArray[np.integer]) -> NDArray[np.int32]:
    """A roll of the die for each tile.

    Odd and even rolls alternate like a chessboard, so with an even number of variants no tile
    is the twin of the one beside it.
    """
    return np.asarray((scramble(x, y) >> 8).astype(np.int32) * 2 + ((x + y) & 1), np.int32)

"""How far an edit has moved a city on its grid, as a new first row or column does."""

from __future__ import annotations

from itertools import product
from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.city.grid import GRASS, Tile

_GUESSES: Final = 4  # each way
_SAMPLE_TILES: Final = 50_000


def offset_between(old: NDArray[np.uint8], new: NDArray[np.uint8]) -> Tile:
    """The move that leaves most of the old tiles as they were. (0, 0) if none clearly does."""
    built, now_built = old != GRASS, new != GRASS
    places = np.flatnonzero(built)
    y, x = np.divmod(places[:: len(places) // _SAMPLE_TILES + 1], old.shape[1])

    def share_kept(offset: Tile) -> float:
        to_x, to_y = x + offset[0], y + offset[1]
        inside = (to_x >= 0) & (to_x < new.shape[1]) & (to_y >= 0) & (to_y < new.shape[0])
        return float((old[y, x][inside] == new[to_y[inside], to_x[inside]]).sum() / max(len(x), 1))

    guesses = (_guesses(built.sum(axis), now_built.sum(axis)) for axis in (0, 1))
    offsets = sorted(product(*guesses), key=lambda offset: abs(offset[0]) + abs(offset[1]))
    best = max(((dx, dy) for dx, dy in offsets), key=share_kept)
    share_left = min(1, now_built.sum() / max(len(places), 1))
    return best if share_kept(best) > share_left / 2 else (0, 0)


def _guesses(old: NDArray[np.int_], new: NDArray[np.int_]) -> list[int]:
    """Along one axis: no move, all growth at the start, and where these counts line up best."""
    likeness = np.correlate(new.astype(float), old.astype(float), "full")
    best = np.argsort(-likeness, kind="stable")[:_GUESSES] - (len(old) - 1)
    return [0, len(new) - len(old), *best.tolist()]

"""The lie of the land under a generated town."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from roadsim.mapfile.generators.streets import Mask

Field = NDArray[np.float32]

_RIVER_SPACING = 160
_LAKES_FROM = 100  # tiles each way: a smaller town has water enough


def hills(width: int, height: int, span: float, rng: np.random.Generator) -> Field:
    """Smooth noise from about 0 to 1, with features about `span` tiles across."""
    knots = rng.random((int(height / span) + 3, int(width / span) + 3), np.float32)
    window = (1, 1, 1 + width / span, 1 + height / span)
    return np.asarray(
        Image.fromarray(knots).resize((width, height), Image.Resampling.BICUBIC, window)
    )


def sea_and_lakes(width: int, height: int, rng: np.random.Generator) -> Mask:
    """A coast along the south, and lakes inland on a large map."""
    depth = min(height * 0.2, 30) * (0.25 + hills(width, 1, min(width / 3, 30), rng))
    water = height - np.arange(height)[:, None] <= depth
    if min(width, height) >= _LAKES_FROM:
        water |= hills(width, height, 22, rng) > 0.93
    return water


def rivers(width: int, height: int, rng: np.random.Generator) -> Mask:
    """Rivers that wind from north to south, clear of the middle of the map."""
    water = np.zeros((height, width), np.bool_)
    rows = np.arange(height)
    first = min(width, _RIVER_SPACING) * rng.uniform(0.18, 0.28)
    for column in np.arange(first, width - 10, _RIVER_SPACING):
        bends = min(width / 6, 24) * (hills(1, height, 14, rng)[:, 0] - 0.5)
        west_bank = np.rint(column + bends).astype(np.intp)
        # Each row also covers the next one's banks, so that a sharp bend leaves no gap.
        for bank in (west_bank, np.append(west_bank[1:], west_bank[-1])):
            for across in range(2):
                water[rows, np.clip(bank + across, 0, width - 1)] = True
    return water


def bustle(width: int, height: int, rng: np.random.Generator) -> Field:
    """How built up each tile is: about 1 downtown, and 0 at the edge of town."""
    x = np.linspace(-1.1, 0.9, width, dtype=np.float32)
    y = np.linspace(-0.9, 1.1, height, dtype=np.float32)
    central = np.maximum(1 - np.hypot(x[None, :], y[:, None]), np.float32(0))
    # One center is enough for a town. A larger map is mostly a scatter of lesser ones.
    scatter = float(np.interp(min(width, height), (48, 300), (0.25, 0.65)))
    local = hills(width, height, float(np.clip(min(width, height) / 4, 8, 30)), rng)
    blend: Field = (1 - scatter) * central + scatter * local
    return blend

"""Pictures as an animated GIF."""

from __future__ import annotations

import io
from collections.abc import Iterable
from typing import Final

import numpy as np
from PIL import Image

from roadsim.art.colors import Colors
from roadsim.art.daylight import Daylight

MAX_MOVIE_PIXELS: Final = 500_000_000  # over all frames, which Pillow holds in memory at once
MAX_GIF_PX: Final = 65_535
GIF_COLORS: Final = 255  # one more stands for "as in the frame before"


def gif_bytes(
    frames: Iterable[Image.Image], frame_s: float, colors: Colors, daylight: Daylight
) -> bytes:
    """All frames share one palette and are not dithered, so what stands still costs nothing."""
    table = colors.table(daylight)
    swatches = np.unique(table[..., :3].reshape(-1, 3), axis=0)
    palette = Image.fromarray(swatches[None]).quantize(GIF_COLORS, Image.Quantize.MAXCOVERAGE)
    indexed = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    file = io.BytesIO()
    next(indexed).save(
        file, "GIF", save_all=True, append_images=indexed, duration=round(frame_s * 1000), loop=0
    )
    return file.getvalue()

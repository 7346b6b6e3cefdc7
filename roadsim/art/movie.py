"""Pictures as an animated GIF."""

from __future__ import annotations

import io
from collections.abc import Iterator
from itertools import chain
from typing import Final

import numpy as np
from numpy.typing import NDArray
from PIL import Image

MAX_MOVIE_PIXELS: Final = 500_000_000  # over all frames, which Pillow holds in memory at once
MAX_GIF_PX: Final = 65_535
USUAL_COLORS: Final = 96  # taken from the first frame
GIF_COLORS: Final = 255  # one more stands for "as in the frame before"


def gif_bytes(frames: Iterator[Image.Image], frame_s: float, expected: NDArray[np.uint8]) -> bytes:
    """All frames share one palette and are not dithered, so what stands still costs nothing.

    The palette covers the first frame and the `expected` colors of what appears only later.
    """
    first = next(frames)
    usual = np.asarray(
        first.quantize(USUAL_COLORS, dither=Image.Dither.NONE).getpalette(), np.uint8
    )
    swatches = np.unique(
        np.vstack([usual.reshape(-1, 3), expected[..., :3].reshape(-1, 3)]), axis=0
    )
    palette = Image.fromarray(swatches[None]).quantize(GIF_COLORS, Image.Quantize.MAXCOVERAGE)
    indexed = (
        frame.quantize(palette=palette, dither=Image.Dither.NONE)
        for frame in chain([first], frames)
    )
    file = io.BytesIO()
    next(indexed).save(
        file, "GIF", save_all=True, append_images=indexed, duration=round(frame_s * 1000), loop=0
    )
    return file.getvalue()

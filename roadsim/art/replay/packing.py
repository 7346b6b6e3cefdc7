"""Arrays as text for a page. `inflate` and `unpack` in player.js are the way back."""

from __future__ import annotations

import base64
import zlib

import numpy as np
from numpy.typing import ArrayLike


def deflated(content: bytes) -> str:
    return base64.b64encode(zlib.compress(content)).decode()


def packed(*arrays: ArrayLike) -> str:
    """Whole numbers, each array after its length. Those near 0, or in runs, take least room."""
    flat = (np.ravel(array) for array in arrays)
    numbers = np.concatenate([np.append(len(each), each) for each in flat]).astype(np.int32)
    zigzag = (numbers << 1 ^ numbers >> 31).astype("<i4")
    return deflated(zigzag.view(np.uint8).reshape(-1, 4).T.tobytes())  # low bytes, then the next

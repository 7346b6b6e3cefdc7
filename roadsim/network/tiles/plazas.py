"""Roads typed side by side, which make one vast junction with nowhere to wait.

Drivers see parallel streets in it, joined by rungs: links that have an easy way round. They may
wait on those streets, and take a rung when their route or a jam calls for it.
"""

from __future__ import annotations

from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.compiled.jit import kernel

ARM_COUNT: Final = np.array([arms.bit_count() for arms in range(16)], np.uint8)


def main_arms(arms: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Each tile's arms, without the rungs."""
    junction = np.pad(ARM_COUNT[arms] > 2, 1)
    block = junction[:-1, :-1] & junction[1:, :-1] & junction[:-1, 1:] & junction[1:, 1:]
    main = arms.copy()
    # A lone square of four junctions is a small roundabout, and stays whole.
    for paired, turned in ((block[:, :-1] & block[:, 1:], False), (block[:-1] & block[1:], True)):
        rows, columns = np.nonzero(paired)
        _drop_rungs(main, columns - turned, rows - (not turned), turned)
    return main


@kernel
def _drop_rungs(
    arms: NDArray[np.uint8], xs: NDArray[np.intp], ys: NDArray[np.intp], eastward: bool
) -> None:
    """Drop the link that leads south, or east, from each tile, if a square bypasses it."""
    way, side = (0, 1) if eastward else (1, 0)
    dx, dy = (1, 0) if eastward else (0, 1)
    for i in range(len(xs)):
        x, y = xs[i], ys[i]
        near, far = arms[y, x], arms[y + dy, x + dx]
        bypassed = (near & far) >> side & 1 and arms[y + dx, x + dy] >> way & 1
        if near >> way & 1 and bypassed and min(ARM_COUNT[near], ARM_COUNT[far]) > 2:
            arms[y, x] = near ^ (1 << way)
            arms[y + dy, x + dx] = far ^ (4 << way)

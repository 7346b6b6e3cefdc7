"""Which movements through a junction get in each other's way."""

from __future__ import annotations

from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.jit import kernel, rule
from roadsim.mapfile.grid import LANE_OFFSET_M
from roadsim.network.lanes import BACK, HALF_TILE_M, LEFT, STRAIGHT, Leg, turn_of

SWEPT_WIDTH_M: Final = 3.6  # a truck's width, with the swing of its nose in a turn
ARM_COUNT: Final = np.array([arms.bit_count() for arms in range(16)], np.uint8)


def _center_line(entry: int, turn: int) -> NDArray[np.complex128]:
    """Points of a movement's lane, as x + iy from the junction's middle."""
    share = np.linspace(0, 1, 25)
    if turn == STRAIGHT:
        eastbound = (2 * share - 1) * HALF_TILE_M + 1j * LANE_OFFSET_M
    else:
        bend = -1 if turn == LEFT else 1
        corner = HALF_TILE_M * (-1 + 1j * bend)
        radius_m = HALF_TILE_M - bend * LANE_OFFSET_M
        eastbound = corner - 1j * bend * radius_m * np.exp(0.5j * np.pi * bend * share)
    return np.asarray(eastbound * 1j**entry, np.complex128)


def _conflicts() -> NDArray[np.int64]:
    lines = {m: _center_line(m >> 2, m & 3) for m in range(16) if m & 3 != BACK}
    table = np.full(16, 0xFFFF, np.int64)
    for one, line in lines.items():
        # Cars from one entry never conflict: they follow each other.
        table[one] = sum(
            1 << other
            for other, crossing in lines.items()
            if other >> 2 != one >> 2 and np.abs(line[:, None] - crossing).min() < SWEPT_WIDTH_M
        )
    return table


# For each movement, a bit for every movement whose swept path meets its own.
CONFLICTS: Final = _conflicts()
# For each direction, a bit for every movement that leaves that way.
LEAVING: Final = np.array(
    [sum(1 << m for m in range(16) if (m + (m >> 2)) & 3 == way) for way in range(4)]
)


@rule
def movement_of(leg: Leg) -> int:
    return leg.entry * 4 + turn_of(leg)


@rule
def is_junction(arms: int) -> bool:
    return bool(ARM_COUNT[arms & 15] > 2)


def driven_arms(arms: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The arms that traffic uses.

    Roads typed side by side make one vast junction with nowhere to wait. Drivers treat it as
    separate streets, by leaving out links that have an easy way round.
    """
    junction = np.pad(ARM_COUNT[arms] > 2, 1)
    block = junction[:-1, :-1] & junction[1:, :-1] & junction[:-1, 1:] & junction[1:, 1:]
    driven = arms.copy()
    # A lone square of four junctions is a small roundabout, and stays whole.
    for twin, turned in ((block[:, :-1] & block[:, 1:], False), (block[:-1] & block[1:], True)):
        rows, columns = np.nonzero(twin)
        _drop_rungs(driven, columns - turned, rows - (not turned), turned)
    return driven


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
        if near >> way & 1 and bypassed and is_junction(near) and is_junction(far):
            arms[y, x] = near ^ (1 << way)
            arms[y + dy, x + dx] = far ^ (4 << way)

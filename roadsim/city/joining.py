"""Which roads meet: two tiles join where each has an arm toward the other."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from roadsim.city.grid import CROSSROADS, EAST, NORTH, SOUTH, STEP_X, STEP_Y, WEST


def join_roads(tiles: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Drop each arm that meets no arm. A road left with none becomes grass."""
    is_road = tiles <= CROSSROADS
    arms = tiles * is_road
    return np.where(is_road, arms & arms_offered(arms), tiles)


def arms_offered(arms: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """For each tile, the directions in which a neighbor has an arm pointing back at it."""
    offered = np.zeros_like(arms)
    for direction in (EAST, SOUTH, WEST, NORTH):
        back = (direction + 2) % 4
        offered |= (neighbors(arms, direction) >> back & 1) << direction
    return offered


def neighbors(values: NDArray[np.uint8], direction: int) -> NDArray[np.uint8]:
    """For each tile, the value of the next tile in a direction, and 0 beyond the border."""
    height, width = values.shape
    top, left = 1 + STEP_Y[direction], 1 + STEP_X[direction]
    return np.pad(values, 1)[top : top + height, left : left + width]


def road_networks(arms: NDArray[np.uint8]) -> NDArray[np.int32]:
    """Number the connected road networks from 1, in reading order. 0 is off the road."""
    # Stretches of road running east are numbered at once. Only the links between them need work.
    is_road = arms > 0
    starts = is_road & (arms >> WEST & 1 == 0)
    stretch = np.cumsum(starts, dtype=np.int32).reshape(arms.shape) * is_road
    goes_south = arms[:-1] >> SOUTH & 1 == 1
    root = merge(int(stretch.max()) + 1, stretch[:-1][goes_south], stretch[1:][goes_south])
    number = np.cumsum(root == np.arange(len(root)), dtype=np.int32) - 1
    networks: NDArray[np.int32] = number[root][stretch]
    return networks


def merge(count: int, ones: NDArray[np.integer], others: NDArray[np.integer]) -> NDArray[np.int32]:
    """Union-find over all links at once: each item's root is the least item linked with it.

    Every map needs this, and importing scipy for it would add half again to `roadsim check`.
    """
    root = np.arange(count, dtype=np.int32)
    while len(ones):
        np.minimum.at(root, np.maximum(ones, others), np.minimum(ones, others).astype(np.int32))
        while not np.array_equal(higher := root[root], root):
            root = higher
        ones, others = root[ones], root[others]
        apart = ones != others
        ones, others = ones[apart], others[apart]
    return root


def strong_components(
    count: int, starts: NDArray[np.integer], ends: NDArray[np.integer]
) -> NDArray[np.int32]:
    """For each item, the least of those that these one-way links lead both to and back from."""
    if not len(starts):
        return np.arange(count, dtype=np.int32)
    from scipy.sparse import coo_array, csgraph

    links = coo_array((np.ones(len(starts)), (starts, ends)), (count, count))
    labels = csgraph.connected_components(links, connection="strong")[1]
    return np.asarray(np.unique(labels, return_index=True)[1][labels], np.int32)

"""Keeping neighbors on the road neighbors in memory, and so mostly with the same thread."""

from __future__ import annotations

from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.compiled.jit import kernel
from roadsim.compiled.phases import phase
from roadsim.compiled.records import raw
from roadsim.compiled.tables import Tables
from roadsim.compiled.threads import Crew, ThreadPool, share
from roadsim.sim.state.traffic import COMPONENTS, Traffic

LONGEST_LANE_M: Final = 2.0**29


class Shuffle(Tables):
    order: NDArray[np.intp]
    words: NDArray[np.uint32]  # of one table
    spare: NDArray[np.uint32]


def sort_by_place(traffic: Traffic, pool: ThreadPool) -> None:
    """Put the cars' rows in the order of the lanes, and in each from the front back."""
    keys = traffic.routes["lanes"][:, 0] * LONGEST_LANE_M - traffic.places["along_m"]
    order = np.argsort(keys, kind="stable")  # nearly sorted
    words = [raw(getattr(traffic, name)).view(np.uint32) for name in COMPONENTS]
    shuffle = Shuffle(order=order, words=words[0], spare=np.empty(max(map(len, words)), np.uint32))
    for table in words if len(order) else ():
        shuffle.words = table
        pool.lead(_shuffle, shuffle, len(order))


@kernel
def _shuffle(shuffle: Shuffle, crew: Crew) -> None:
    share(crew, _gather, shuffle, len(shuffle.order))
    share(crew, _put_back, shuffle, len(shuffle.order))


@phase
def _gather(shuffle: Shuffle, start: int, stop: int) -> None:
    width = len(shuffle.words) // len(shuffle.order)
    for row in range(start, stop):
        former = int(shuffle.order[row])
        for word in range(width):
            shuffle.spare[row * width + word] = shuffle.words[former * width + word]


@phase
def _put_back(shuffle: Shuffle, start: int, stop: int) -> None:
    width = len(shuffle.words) // len(shuffle.order)
    for word in range(start * width, stop * width):
        shuffle.words[word] = shuffle.spare[word]

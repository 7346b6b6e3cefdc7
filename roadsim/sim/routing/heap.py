"""The streets that a search has yet to visit, the most promising on top."""

from __future__ import annotations

from typing import Final

from roadsim.compiled.jit import rule
from roadsim.network.shapes import clamp
from roadsim.sim.state.traffic import Traffic

_TICKS_PER_S: Final = 64  # an entry has its cost in the bits above its street


@rule
def top(traffic: Traffic) -> tuple[float, int]:
    """Its cost and its lane."""
    return (traffic.heap[0] >> 32) / _TICKS_PER_S, int(traffic.heap[0]) & 0xFFFFFFFF


@rule
def push(traffic: Traffic, size: int, cost_s: float, row: int) -> int:
    """Returns the heap's new size, as `pop` does."""
    heap, at = traffic.heap, size
    entry = int(clamp(cost_s, 1e7) * _TICKS_PER_S) << 32 | row
    while at > 0 and heap[(at - 1) >> 1] > entry:
        heap[at], at = heap[(at - 1) >> 1], (at - 1) >> 1
    heap[at] = entry
    return size + 1


@rule
def pop(traffic: Traffic, size: int) -> int:
    heap, at, size = traffic.heap, 0, size - 1
    while 2 * at + 1 < size:
        child = 2 * at + 1
        child += int(child + 1 < size and heap[child + 1] < heap[child])
        if heap[size] <= heap[child]:
            break
        heap[at], at = heap[child], child
    heap[at] = heap[size]
    return size

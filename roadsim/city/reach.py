"""Where one-way streets, closures, barriers and banned turns leave no way back.

The roads fall into *districts*, within each of which a car can get from anywhere to anywhere.
Cars with nowhere to go make for the largest district that they can reach, and stay in it.
"""

from __future__ import annotations

from graphlib import TopologicalSorter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.city.grid import LEFT_TO_RIGHT
from roadsim.city.joining import merge, strong_components
from roadsim.city.lanes.strips import turns_of
from roadsim.city.streets import Flags, Indices, Streets


class Reach(NamedTuple):
    """By run."""

    has_way_back: Flags  # from its end to its start
    is_home: Flags  # it lies in a district where wandering cars stay
    leads_home: Flags  # they may take it
    is_trap: Flags  # every way on from it comes to an end
    district: NDArray[np.int32]  # that it starts in
    end_district: NDArray[np.int32]
    onward: dict[int, list[int]]  # not by run: the districts that each leads straight into


def reach_of(streets: Streets, is_open: Flags, is_ring: Flags, allowed: dict[int, int]) -> Reach:
    """`is_open` says which runs a car may enter. A roundabout alone is nowhere to stay.

    `allowed` has the set of turns at the end of each run that has a ban.
    """
    corner = np.unique(streets.start, return_inverse=True)[1]
    first, last, turns = _nodes(streets, corner, allowed)
    count = int(max(first.max(initial=0), last.max(initial=0))) + 1
    two_way = is_open & is_open[streets.reverse] & (first == last[streets.reverse])
    two_way &= two_way[streets.reverse]
    # Two-way streets are merged first, which leaves a small graph of the others.
    root = merge(count, first[two_way], last[two_way])
    pairs = root[np.concatenate([np.stack([first, last], 1)[is_open & ~two_way], turns])]
    district = strong_components(count, *pairs[pairs[:, 0] != pairs[:, 1]].T)[root]
    start, end, links = district[first], district[last], district[pairs]
    has_way_back = is_open & (start == end)
    sizes = np.bincount(start, streets.moves * (has_way_back & ~is_ring), count)

    onward: dict[int, list[int]] = {}
    for here, there in links[links[:, 0] != links[:, 1]].tolist():
        onward.setdefault(here, []).append(there)
    goal = np.arange(count)
    for here in TopologicalSorter(onward).static_order():
        goal[here] = max([here, *goal[onward.get(here, [])]], key=sizes.__getitem__)
    is_trap = sizes[goal[end]] == 0
    return Reach(
        has_way_back,
        is_home=has_way_back & (goal[start] == start),
        leads_home=is_open & (goal[district[corner]] == goal[end]) & ~is_trap,
        is_trap=is_trap,
        district=start,
        end_district=end,
        onward=onward,
    )


def districts_from(onward: dict[int, list[int]], district: int) -> set[int]:
    """All that a car can reach, this one included."""
    reached, waiting = {district}, [district]
    while waiting:
        found = set(onward.get(waiting.pop(), ())) - reached
        reached |= found
        waiting += found
    return reached


def _nodes(
    streets: Streets, corner: Indices, allowed: dict[int, int]
) -> tuple[Indices, Indices, Indices]:
    """Where each run starts and ends, and the pairs of those that a turn joins.

    They are its corners, unless some way on is missing there. A ban also makes the bends of its
    street count, since a car could otherwise just as well have turned back at the junction.
    """
    start, end = corner.copy(), corner[streets.reverse]
    if not allowed:
        return start, end, np.zeros((0, 2), np.intp)
    at_bend = np.bincount(corner)[end] == 2
    has_ban = np.isin(streets.street, streets.street[list(allowed)])
    bends = np.flatnonzero(has_ban & at_bend & ~streets.ends_at_stop)
    bound = dict.fromkeys(bends.tolist(), turns_of(*LEFT_TO_RIGHT)) | allowed
    arriving = np.array(list(bound))
    leaving = np.flatnonzero(np.isin(corner, end[arriving]))
    by_corner: dict[int, list[int]] = {}
    for run in leaving.tolist():
        by_corner.setdefault(int(corner[run]), []).append(run)
    start[leaving] = corner.max() + 1 + np.arange(len(leaving))
    turns = np.stack([corner[leaving], start[leaving]], 1).tolist()
    for node, (run, own) in enumerate(bound.items(), int(start.max()) + 1):
        for out in by_corner[int(end[run])]:
            if own >> ((streets.way[out] - streets.way[run]) & 3) & 1:
                turns.append([node, start[out]])
        end[run] = node
    return start, end, np.array(turns)

"""Where one-way and closed streets leave no way back.

The roads fall into *districts*, within each of which a car can get from anywhere to anywhere.
Cars with nowhere to go make for the largest district that they can reach, and stay in it.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from roadsim.city.joining import merge
from roadsim.city.streets import Flags, Indices, Streets


class Reach(NamedTuple):
    """By run."""

    has_way_back: Flags  # from its end to its start
    is_home: Flags  # it lies in a district where wandering cars stay
    leads_home: Flags  # they may take it
    is_trap: Flags  # every way on from it comes to an end
    district: Indices  # that it starts in


def reach_of(streets: Streets, is_open: Flags, is_ring: Flags) -> Reach:
    """`is_open` says which runs a car may enter. A roundabout alone is nowhere to stay."""
    corners, corner = np.unique(streets.start, return_inverse=True)
    two_way = is_open & is_open[streets.reverse]
    start = merge(len(corners), corner[two_way], corner[streets.reverse][two_way])[corner]
    end = start[streets.reverse]
    onward: dict[int, list[int]] = {}
    apart = is_open & (start != end)
    for here, there in zip(start[apart].tolist(), end[apart].tolist(), strict=True):
        onward.setdefault(here, []).append(there)

    district, districts = np.arange(len(corners)), list(_strong_components(onward))
    for members in districts:
        district[members] = members[0]
    has_way_back = is_open & (district[start] == district[end])
    sizes = np.bincount(district[start], streets.moves * (has_way_back & ~is_ring), len(corners))
    goal = district.copy()
    for members in districts:
        reachable = [goal[there] for here in members for there in onward.get(here, ())]
        goal[members] = max([members[0], *reachable], key=sizes.__getitem__)
    is_trap = sizes[goal[end]] == 0
    return Reach(
        has_way_back,
        is_home=has_way_back & (goal[start] == district[start]),
        leads_home=is_open & (goal[start] == goal[end]) & ~is_trap,
        is_trap=is_trap,
        district=district[start],
    )


def _strong_components(onward: dict[int, list[int]]) -> Iterator[list[int]]:
    """By Gabow's path-based search. Each comes after all those that it leads to."""
    stack: list[int] = []
    depth: dict[int, int] = {}  # on the stack, or -1 once it is in a component
    bounds: list[int] = []
    path = [(-1, iter(onward))]
    while path:
        here, ways = path[-1]
        there = next(ways, None)
        if there is None:
            path.pop()
            if path and bounds[-1] == depth[here]:
                members = stack[bounds.pop() :]
                del stack[-len(members) :]
                depth.update(dict.fromkeys(members, -1))
                yield members
        elif there not in depth:
            depth[there] = len(stack)
            bounds.append(len(stack))
            stack.append(there)
            path.append((there, iter(onward.get(there, ()))))
        else:
            while depth[there] >= 0 and depth[there] < bounds[-1]:
                bounds.pop()

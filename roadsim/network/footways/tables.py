"""The footways as flat tables, and finding the one that is nearest to a point.

A footway is a straight line from one node to another, and has a row for either direction.
"""

from __future__ import annotations

import math
from enum import IntEnum
from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.city.grid import TILE_M
from roadsim.compiled.jit import hot_rule, rule, wide
from roadsim.compiled.records import NOBODY, Byte, Exact, Flag, Real, Rows, Sign, Whole
from roadsim.compiled.tables import Tables
from roadsim.network.network import Network, cell_of, tile_of

SIDEWALK_M: Final = 5.1  # from the center line to a sidewalk's own
WALKING_MPS: Final = 1.34
OVERHANG_TILES: Final = 2  # by which a footway may lie beyond the tile that lists it


class CrosswalkKind(IntEnum):
    ZEBRA = 0  # these two are a map's kinds of crossing
    LIGHTS = 1
    GAP = 2  # unmarked, along a street
    JUNCTION = 3


class Node:
    x: Real
    y: Real
    first_footway: Whole  # of those that leave it. They end at the next node's first
    island: Whole  # the same for all that footways join


class Footway:
    x: Real  # where it starts
    y: Real
    cos: Real
    sin: Real
    length_m: Real
    cost_s: Real  # to one who chooses a way
    start: Whole  # nodes
    end: Whole
    back: Whole  # the same in the other direction
    onward: Whole  # the next along its sidewalk, or NOBODY
    crosswalk: Whole  # or NOBODY
    curb: Sign  # the side on which the road lies, or 0 if it is no sidewalk
    has_doors: Flag
    is_exposed: Flag  # a vehicle that keeps to its lane might yet come too near


class Crosswalk:
    x: Real  # of its middle
    y: Real
    cos: Real  # across the road
    sin: Real
    tile_x: Whole
    tile_y: Whole
    junction: Whole  # or NOBODY
    arm: Byte  # of that junction
    kind: Byte
    stages: Byte  # the set of those in which people may set off, if the junction's lights have any


class Cut:
    """Where a crosswalk along a street lies in a lane."""

    at_m: Exact
    crosswalk: Whole


class Footways(Tables):
    nodes: Rows[Node]  # in the order of their cells, and one more
    footways: Rows[Footway]
    crosswalks: Rows[Crosswalk]
    cuts: Rows[Cut]  # by lane, and in each from its start
    first_node: NDArray[np.int32]  # by cell, and one more
    first_cut: NDArray[np.int32]  # by lane, and one more
    at_arm: NDArray[np.int32]  # by junction and arm: a crosswalk, or NOBODY


@hot_rule
def place_on(footway: Footway, x: float, y: float) -> tuple[float, float]:
    """How far along it a point is, and how far to its right."""
    east, south = x - footway.x, y - footway.y
    return east * footway.cos + south * footway.sin, south * footway.cos - east * footway.sin


@hot_rule
def point_on(footway: Footway, along_m: float, right_m: float) -> tuple[float, float]:
    return (
        footway.x + along_m * footway.cos - right_m * footway.sin,
        footway.y + along_m * footway.sin + right_m * footway.cos,
    )


@rule
def foot_m(footway: Footway, x: float, y: float) -> float:
    """Along it, to where it is nearest to a point."""
    return min(max(place_on(footway, x, y)[0], 0.0), wide(footway.length_m))


@rule
def misfit_m(footway: Footway, x: float, y: float, cos: float, sin: float) -> float:
    """From a point, and more for one who faces another way."""
    foot_x, foot_y = point_on(footway, foot_m(footway, x, y), 0.0)
    away_m = math.sqrt((x - foot_x) ** 2 + (y - foot_y) ** 2)
    return away_m + 0.5 * (cos * cos + sin * sin - cos * footway.cos - sin * footway.sin)


@rule
def nearest_footway(
    network: Network, ways: Footways, x: float, y: float, cos: float, sin: float, may_cross: bool
) -> int:
    """For one who faces this way or, with 0 and 0, for a door. NOBODY if there is none."""
    best, least_m, reach, is_door = NOBODY, math.inf, 0, cos == sin == 0
    most = max(network.extent[0].width, network.extent[0].height) if len(ways.footways) else -1
    while reach <= most and (reach - OVERHANG_TILES) * TILE_M < least_m:
        for dy in range(-reach, reach + 1):
            for dx in range(-reach, reach + 1, 1 if abs(dy) == reach else 2 * reach):
                cell = cell_of(network, tile_of(x) + dx, tile_of(y) + dy)
                first, last = ways.first_node[cell], ways.first_node[cell + 1]
                for row in range(ways.nodes[first].first_footway, ways.nodes[last].first_footway):
                    footway = ways.footways[row]
                    fits = footway.has_doors if is_door else footway.crosswalk == NOBODY
                    if (fits or may_cross) and misfit_m(footway, x, y, cos, sin) < least_m:
                        best, least_m = row, misfit_m(footway, x, y, cos, sin)
        reach += 1
    return best

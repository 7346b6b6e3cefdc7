"""The roads as flat tables, which never change while the traffic runs.

A lane runs from one junction to the next, and a connector leads through a junction to another
lane. Both are chains of lines and arcs. A street that ends blindly is one lane, out and back.
"""

from __future__ import annotations

from enum import IntEnum
from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.jit import rule
from roadsim.mapfile.grid import TILE_M
from roadsim.records import Byte, Exact, Flag, Long, Real, Rows, Sign, Whole
from roadsim.tables import Tables

STOP_LINE_M: Final = 0.5  # before a lane's end


class Turn(IntEnum):
    """Added to the direction of entry, it gives the direction of exit."""

    STRAIGHT = 0
    RIGHT = 1
    BACK = 2
    LEFT = 3


class Piece:
    """A line or an arc. A connector's lies round (0, 0), and is moved to each junction."""

    start_m: Exact  # along its lane or connector
    x: Real  # where it starts
    y: Real
    cos: Real
    sin: Real
    curvature: Real  # per meter, and positive to the right
    length_m: Real
    lane: Whole  # NOBODY in a connector
    oncoming: Whole  # the piece beside it that leads the other way, or NOBODY
    side: Sign  # 1 if the curb is on the right, and -1 if on the left
    is_last: Flag


class Lane:
    length_m: Exact  # 0 between junctions that touch
    limit_mps: Real
    appeal: Real  # to a driver with nowhere to go
    first_piece: Whole  # or NOBODY
    junction: Whole  # at its end, or NOBODY if it leads into itself
    first_connector: Whole
    connectors: Whole
    first_exit: Whole  # of the lanes that leave that junction


class Connector:
    """Shared by all junctions of one shape."""

    bit: Long
    conflicts: Long  # the bits of connectors whose paths meet this one
    yields_to: Long  # those of them that go first
    length_m: Real
    end_x: Real
    end_y: Real
    appeal: Real  # to a driver with nowhere to go
    detour_s: Real  # the wait after which it is worth taking in place of another
    first_piece: Whole  # or NOBODY
    entry: Byte  # which of the junction's approaches
    exit: Byte  # which of the lanes that leave it
    turn: Byte
    signal_group: Byte
    is_refuge: Flag  # a car may wait on it


class Junction:
    x: Real
    y: Real
    first_span: Whole  # one for each approach
    first_connector: Whole
    connectors: Whole
    signal: Whole  # or NOBODY


class Span:
    """The part of a lane that crosses a tile. In a junction, it lies beyond the lane's end."""

    from_m: Exact
    lane: Whole
    piece: Whole  # the first there, or NOBODY in a junction
    length_m: Real
    curb_m: Real  # how far into it a parked car's nose may reach, or 0 if none may park


class Extent:
    width: Whole  # in tiles
    height: Whole


class Network(Tables):
    pieces: Rows[Piece]
    lanes: Rows[Lane]
    connectors: Rows[Connector]
    junctions: Rows[Junction]
    spans: Rows[Span]
    extent: Rows[Extent]  # a single row
    # By cell. The cells are the map's tiles, row by row, inside a solid border.
    first_span: NDArray[np.int32]
    solid: NDArray[np.bool_]


@rule
def tile_of(coordinate_m: float) -> int:
    return int(coordinate_m * (1 / TILE_M) + 8) - 8  # rounds down just off the map too


@rule
def cell_of(network: Network, x: int, y: int) -> int:
    """A tile's cell. Anything off the map is the border, so no number can index outside."""
    width, height = network.extent[0].width, network.extent[0].height
    return (min(max(y, -1), height) + 1) * (width + 2) + min(max(x, -1), width) + 1


@rule
def spans_in(network: Network, x: int, y: int) -> range:
    cell = cell_of(network, x, y)
    return range(int(network.first_span[cell]) + 0, int(network.first_span[cell + 1]) + 0)


@rule
def connectors_of(lane: Lane) -> range:
    return range(lane.first_connector + 0, lane.first_connector + lane.connectors)

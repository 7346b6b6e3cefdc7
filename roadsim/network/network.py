"""The roads as flat tables, which never change while the traffic runs.

A street leads from one junction to the next in one direction, and has one lane or more. A connector
leads through a junction from one lane to another. Lanes and connectors are chains of lines and
arcs. A road that ends blindly is one street, out and back. A side is 1 for right and -1 for left.
"""

from __future__ import annotations

from typing import Annotated, Final

import numpy as np
from numpy.typing import NDArray

from roadsim.city.grid import TILE_M
from roadsim.city.lanes.strips import SET_BACK_M
from roadsim.compiled.jit import rule, wide
from roadsim.compiled.records import NOBODY, Byte, Exact, Flag, Long, Real, Rows, Sign, Table, Whole
from roadsim.compiled.tables import Tables
from roadsim.network.users import User

APART_DM: Final = 200  # further than any two vehicles sweep
MEETING_LEAD_M: Final = 3.0  # before and beyond a narrow junction, where its ways may meet too
SIDES: Final = (-1, 1)
STOP_LINE_M: Final = 0.5  # before a lane's end, unless it is set back
SWEPT_M: Final = 2.3  # of a narrow lane's start, by those who turn into the next


class Piece:
    """A line or an arc. A connector's lies round (0, 0), and is moved to each junction."""

    start_m: Exact  # along its lane or connector
    x: Real  # where it starts
    y: Real
    cos: Real
    sin: Real
    curvature: Real  # per meter, and positive to the right
    length_m: Real
    width_m: Real  # of its lane
    lane: Whole  # NOBODY in a connector
    left: Whole  # the pieces beside it, of the oncoming lane too, or NOBODY
    right: Whole
    side: Sign  # of the nearer curb
    oncoming: Sign  # the side on which the piece beside it leads the other way, or 0
    is_one_way: Flag
    is_gentle: Flag  # and so are the pieces beside it. A taper is not
    is_last: Flag


class Street:
    """Each of its lanes has a connector to every street beyond, though not all are proper."""

    first_lane: Whole  # the others that it begins with follow
    lanes: Whole  # of those. One that opens on the way is only the neighbor of another
    origin: Whole  # the junction that it leaves, or NOBODY
    start: Whole  # four times the cell that it leads out of, plus its way
    has_way_back: Flag  # from its end to its start
    is_home: Flag  # cars with nowhere to go may stay here
    is_trap: Flag  # every way on from it comes to an end


class Lane:
    length_m: Exact  # 0 between junctions that touch
    offset_m: Real  # where it starts: from the center line, to the right
    sorting_m: Real  # from which cars can change lanes up to its end
    limit_mps: Real
    appeal: Real  # to a driver with nowhere to go. It is 0 if there would be no way back
    street: Whole
    left: Whole  # its neighbors in that street, or NOBODY
    right: Whole
    first_piece: Whole  # or NOBODY
    junction: Whole  # at its end, or NOBODY if it leads into itself
    first_connector: Whole
    connectors: Whole
    first_exit: Whole  # of the lanes that leave that junction
    users: Byte  # who may use it
    entrants: Byte  # who may enter its street: the users of any lane, or nobody while it is closed
    is_one_way: Flag
    is_ring: Flag  # of a roundabout
    is_marked: Flag  # arrows say which of its street's lanes is for which turn
    starts_narrow: Flag  # as one of three
    ends_narrow: Flag
    shares_gateway: Flag  # at its end, with a lane that a turn back there would cross


class Connector:
    """Shared by all junctions of one pattern, unless they are eased."""

    index: Whole  # among those of its junction
    first_conflict: Whole  # it has one for each of those, in their order
    length_m: Real
    end_x: Real
    end_y: Real
    appeal: Real  # to a driver with nowhere to go
    detour_s: Real  # the wait after which it is worth taking in place of another
    patience_s: Real  # for which it gives way, after which it is its turn
    curvature: Real  # the tightest, whichever way
    parted_m: Real  # along it, where a tail is clear of those who go another way
    first_piece: Whole  # or NOBODY
    entry: Byte  # which of the junction's approaches
    exit: Byte  # which of the lanes that leave it
    users: Byte  # who may take it
    turn: Byte
    way_in: Byte  # directions
    way_out: Byte
    has_choice: Flag  # another is as proper, and leads into another lane of the same street
    is_usual: Flag  # of those from its lane into its street
    is_proper: Flag  # its lane is meant for this turn
    is_minor: Flag  # it turns across the oncoming traffic, or comes from a minor road
    is_brisk: Flag  # it turns across traffic from a marked lane, at lights
    takes_turns: Flag  # strictly, so that no later car slips in ahead
    circles: Flag  # it stays on a ring
    merges: Flag  # with some other
    is_stub: Flag  # it leads nowhere, since a one-way street ends here
    is_refuge: Flag  # a car may wait on it


class Conflict:
    """How one connector stands to another of its junction."""

    gap_dm: Byte  # where they come closest, or APART_DM if cars on them just follow each other
    yields: Flag  # the other goes first
    merges: Flag  # a car may follow one from the other into their exit, before that is there
    # Where a rear axle is, from MEETING_LEAD_M before its connector. Only oncoming ways have these,
    # in a narrow junction.
    meets_dm: Byte  # up to which a car is clear of the other way, or 0
    cleared_dm: Byte  # from which one on the other is clear of this


class Junction:
    x: Real  # the middle of its tile
    y: Real
    pattern: Long  # its key, whatever its control
    first_span: Whole  # one for each approach
    first_connector: Whole
    connectors: Whole
    first_piece: Whole  # of those
    first_claim: Whole  # the connectors of all junctions before it
    signal: Whole  # or NOBODY
    cluster: Whole  # the first of the junctions that it touches or shares a ring with
    control: Byte
    has_priority: Flag  # those who give way here leave a gap for cars that have yet to ask
    is_eased: Flag
    is_narrow: Flag  # an arm has three lanes


class Stage:
    movements: Whole  # the set of those that have green
    arrows: Whole  # those of them that it names,
    permitted: Whole  # and those that wait for a gap. The usual stages need neither
    green_s: Real  # or 0, where the lights respond to queues


class SignalPlan:
    """Of one set of lights. Its stages follow each other in turn."""

    cycle_s: Exact  # or 0, where they respond to queues
    offset_s: Real  # when its first stage begins
    first_stage: Whole
    stages: Whole
    allowed: Whole  # the movements that its stages were checked for. Any other gives way to all


class Span:
    """The part of a lane that crosses a tile. In a junction, it lies beyond the lane's end."""

    from_m: Exact
    lane: Whole
    piece: Whole  # the first there, or NOBODY in a junction
    length_m: Real
    curb_m: Real  # how far into it a parked car's nose may reach, or 0 if none may park
    plot: Whole  # the cell that a driveway at its curb would lead into
    level: Sign  # on a flyover, 1 above and -1 below
    way: Byte  # in which it leads. On a bend, east or west


class Skeleton:
    """Where the road of an eased tile or a flyover lies."""

    x: Real  # of its middle
    y: Real
    port_x: Annotated[Table, (np.float32, 4)]  # by arm
    port_y: Annotated[Table, (np.float32, 4)]
    cos: Annotated[Table, (np.float32, 4)]  # of the way out there
    sin: Annotated[Table, (np.float32, 4)]
    road_cos: Annotated[Table, (np.float32, 2)]  # of a deck's lower and upper road
    road_sin: Annotated[Table, (np.float32, 2)]
    is_eased: Flag
    is_deck: Flag


class Plot:
    """The square that an eased road leaves of a solid tile."""

    cell: Whole
    x: Real
    y: Real
    half_m: Real


class Extent:
    width: Whole  # in tiles
    height: Whole
    side: Sign  # 1 where traffic keeps right, and -1 where it keeps left
    is_eased: Flag  # some roads are
    has_flyovers: Flag
    has_neighbors: Flag  # some lanes do


class Network(Tables):
    streets: Rows[Street]
    pieces: Rows[Piece]
    lanes: Rows[Lane]
    connectors: Rows[Connector]
    conflicts: Rows[Conflict]
    junctions: Rows[Junction]
    plans: Rows[SignalPlan]  # by signal
    stages: Rows[Stage]
    spans: Rows[Span]
    skeletons: Rows[Skeleton]
    plots: Rows[Plot]  # in the order of their cells
    extent: Rows[Extent]  # a single row
    # By cell. The cells are the map's tiles, row by row, inside a solid border.
    first_span: NDArray[np.int32]
    solid: NDArray[np.bool_]
    arms: NDArray[np.uint8]
    by_line: NDArray[np.bool_]  # within reach of an eased road
    by_flyover: NDArray[np.bool_]
    skeleton_rows: NDArray[np.int32]  # or NOBODY. It is empty if there are none
    land: NDArray[np.bool_]  # that a driveway may lead into
    driveways: NDArray[np.int32]  # the first piece of each shape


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
    return range(wide(int(network.first_span[cell])), wide(int(network.first_span[cell + 1])))


@rule
def connectors_of(lane: Lane) -> range:
    return range(wide(lane.first_connector), lane.first_connector + lane.connectors)


@rule
def lane_beyond(network: Network, lane: Lane, connector: Connector) -> Lane:
    return network.lanes[lane.first_exit + connector.exit]


@rule
def street_beyond(network: Network, lane: Lane, connector: Connector) -> int:
    return wide(lane_beyond(network, lane, connector).street)


@rule
def connector_to(network: Network, lane: Lane, street: int) -> int:
    """The usual one from a lane into a street, or NOBODY."""
    for row in connectors_of(lane):
        connector = network.connectors[row]
        if connector.is_usual and street_beyond(network, lane, connector) == street:
            return row
    return NOBODY


@rule
def street_of(network: Network, lane: Lane) -> Street:
    return network.streets[lane.street]


@rule
def lanes_of(street: Street) -> range:
    return range(wide(street.first_lane), street.first_lane + street.lanes)


@rule
def first_lane_of(network: Network, street: int) -> Lane:
    return network.lanes[network.streets[street].first_lane]


@rule
def neighbor(lane: Lane, side: int) -> int:
    return wide(lane.right if side > 0 else lane.left)


@rule
def has_neighbor(lane: Lane) -> bool:
    return lane.left != NOBODY or lane.right != NOBODY


@rule
def is_slow_lane(network: Network, lane: Lane) -> bool:
    """Whether no lane for cars lies nearer to the side that traffic keeps to."""
    row = neighbor(lane, network.extent[0].side)
    return row == NOBODY or not is_for_cars(network.lanes[row])


@rule
def stop_line_m(lane: Lane) -> float:
    return lane.length_m - STOP_LINE_M - SET_BACK_M * lane.ends_narrow


@rule
def storage_m(lane: Lane) -> float:
    """The length of it that a queue may take."""
    return stop_line_m(lane) - SWEPT_M * lane.starts_narrow


@rule
def allows(lane: Lane, user: int) -> bool:
    return lane.users & user != 0


@rule
def is_for_cars(lane: Lane) -> bool:
    return allows(lane, User.CAR.value)


@rule
def is_lawful(connector: Connector, user: int) -> bool:
    return connector.users & user != 0


@rule
def may_enter(lane: Lane, user: int) -> bool:
    """Its street, if only to change to another of its lanes."""
    return lane.entrants & user != 0


@rule
def is_closed(lane: Lane) -> bool:
    """To cars."""
    return not may_enter(lane, User.CAR.value)

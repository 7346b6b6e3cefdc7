"""The records that compiled rules read and write.

Each class only describes a row: the rows themselves live in numpy arrays.
"""

from __future__ import annotations

from enum import IntEnum
from typing import Annotated, Any, Final, NamedTuple, get_type_hints

import numpy as np
from numpy.typing import NDArray

Exact = Annotated[float, np.float64]
Real = Annotated[float, np.float32]
Long = Annotated[int, np.int64]
Whole = Annotated[int, np.int32]
Short = Annotated[int, np.int16]
Bits = Annotated[int, np.uint16]
Byte = Annotated[int, np.uint8]
Sign = Annotated[int, np.int8]
Flag = Annotated[bool, np.bool_]
Table = NDArray[Any]

NOBODY: Final = -1  # in place of a row of the car table


class Maneuver(IntEnum):
    """What a driver has set out to do. Those from TURN on are out of the flow of a lane."""

    CRUISE = 0
    SKIRT = 1  # round something that stands in the lane
    OVERTAKE = 2  # past something that moves
    THREAD = 3  # down the center line, with the siren on
    DELIVER = 4
    PARK = 5
    ENTER_TURN = 6  # straight into the tile where it will turn round
    TURN = 7
    RECOVER = 8  # back to a lane, after losing it
    PARKED = 9
    WRECK = 10


class Reason(IntEnum):
    """What holds a driver back."""

    NOTHING = 0
    LEADER = 1
    OBSTACLE = 2
    CROSS_TRAFFIC = 3
    RED_LIGHT = 4
    EXIT_FULL = 5
    WAY_BLOCKED = 6
    SIREN = 7
    MANEUVER = 8  # another car has taken the road ahead
    TURNING_PLACE = 9


class Car:
    # The body. Fields that every step touches come first, to share cache lines.
    x: Exact  # the body's center
    y: Exact
    heading: Exact
    cos: Exact
    sin: Exact
    last_x: Exact
    last_y: Exact
    last_heading: Real
    speed: Real  # over the ground, and negative in reverse
    forward_mps: Real
    slip_mps: Real  # sideways, to the right, while the tires slide
    spin: Real  # radians a second, beyond what the steering causes
    curvature: Real  # of the rear axle's path, per meter: the steering wheel's position
    pedal_mps2: Real
    length: Real
    width: Real
    gear: Sign
    lock: Sign  # the way it rotates while it shunts: 1 is clockwise
    maneuver: Byte
    lamps: Byte
    at_risk: Flag  # may touch something before the next decision
    astray: Flag  # is not where others expect a car to be
    rash: Flag  # is crossing a junction without leave
    damaged: Flag

    # Its way, and its rear axle's place on it, which is derived from the pose.
    entry: Byte
    planned: Byte  # legs whose turns are chosen
    granted: Byte  # legs on which it has the right of way
    tile_x: Short
    tile_y: Short
    turns: Long
    odometer_m: Exact  # at the start of the present leg
    along_m: Real
    offset_m: Real
    aim_m: Real  # the offset it steers for
    later_aim_m: Real
    switch_at_m: Exact  # the odometer reading from which `later_aim_m` holds
    end_at_m: Exact  # where the maneuver ends

    # The driver.
    cornering_mps2: Real
    top_speed: Real
    acceleration_mps2: Real
    braking_mps2: Real
    headway_s: Real
    min_gap_m: Real
    id: Whole
    role: Byte
    model: Byte
    paint: Byte
    dice: Long

    # What the driver saw at the last decision.
    activity: Byte
    reason: Byte
    refusal: Byte  # why it was last refused the junction or turning place ahead
    gate: Sign  # the leg that it asks leave to enter, or -1
    blocker: Whole  # the row of the nearest thing in its way
    gap_m: Real  # to that thing
    waits_for: Whole  # an id, or 0
    refused_for: Whole  # an id, or 0

    # Wishes, which the police and the games set.
    siren: Flag
    wants_turn: Flag
    berth: Sign  # the first leg on which it wants to park, or -1
    leaving: Flag  # is surplus, and goes once it has parked
    quarry: Whole  # the id that it must not pass

    # The state of the maneuver.
    drew_level: Flag
    aborted: Flag
    box_left: Short  # the tiles that it shunts in
    box_top: Short
    box_right: Short
    box_bottom: Short
    shunted_m: Real  # since it last changed gear

    maneuver_s: Real
    stopped_s: Real
    waited_s: Real  # at the head of a queue
    astray_s: Real
    errand_s: Real  # until the next delivery, or the end of this one
    wrecked_s: Real
    fuse_s: Real  # until it explodes, if above 0

    # Where it is listed, and the next row in that list.
    square_x: Short
    square_y: Short
    next: Whole


class Square:
    """One tile. All but the first three fields are marks, made anew at each decision."""

    signal: Whole  # a row of the signal table, or -1
    arms: Byte
    solid: Flag
    marked: Flag
    hazard: Flag  # a car that is astray reaches into it
    first: Whole  # the head of the list of cars whose rear axle is here
    taker: Whole  # the row that has taken it for a maneuver
    holder: Whole  # the row that last claimed a movement
    held: Bits  # movements that are granted
    wanted: Bits  # movements that are next
    inbound_m: Annotated[NDArray[np.uint8], (np.uint8, 4)]  # room promised, by direction
    taker_entry: Byte
    sirens: Byte  # directions in which a siren approaches
    hushed: Byte  # directions in which traffic has to hold for one
    wrecks: Byte


class Signal:
    elapsed_s: Real
    x: Short
    y: Short
    axis: Byte  # that has green or amber: 0 is east-west, 1 north-south
    amber: Flag
    calls: Byte  # a bit for each axis with traffic
    sirens: Byte  # a bit for each axis with a siren
    busy: Flag  # a car that was let through has yet to pass the line


class Report:
    """An event, on its way out of compiled code."""

    x: Exact
    y: Exact
    kind: Whole
    car: Whole
    other: Whole


class Tally:
    driven_m: Exact
    driven_s: Exact
    marked: Long
    reports: Long
    spent: Long  # wrecks that are due to be cleared
    overtaking: Flag


def _row_type(record: type) -> np.dtype[Any]:
    hints = get_type_hints(record, include_extras=True)
    fields = [(name, hint.__metadata__[0]) for name, hint in hints.items()]
    return np.dtype((np.record, np.dtype(fields, align=True)))


CAR: Final = _row_type(Car)
SQUARE: Final = _row_type(Square)
SIGNAL: Final = _row_type(Signal)
REPORT: Final = _row_type(Report)
TALLY: Final = _row_type(Tally)


class Scene(NamedTuple):
    """All that compiled code sees."""

    cars: Table
    squares: Table  # by [y + 1, x + 1], inside a solid border
    signals: Table
    marked: NDArray[np.int32]  # the squares that bear marks
    reports: Table
    tally: Table  # a single row

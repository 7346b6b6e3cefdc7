"""Walks and the people on them, as an onlooker sees them. Loads no compiled code."""

from __future__ import annotations

from enum import IntEnum
from typing import Final

from roadsim.compiled.records import Byte, Exact, Flag, Long, Real, Whole

LOOKS: Final = 256  # that a person may have


class Walk:
    """Its outcome is one of a trip's, but never WRECKED."""

    id: Long  # from 1, in the order in which they fall due. Its person has the same
    due_s: Exact
    start_s: Exact  # holds only once it has a person
    end_s: Exact  # holds only once its outcome is beyond UNDER_WAY
    meters: Real  # on foot and by bus. Likewise
    wait_s: Real  # spent standing. Likewise
    person: Whole  # an id, or 0
    bus: Whole  # the code of the line that it has ridden, or 0
    from_x: Whole  # the tiles of the buildings or places
    from_y: Whole
    to_x: Whole
    to_y: Whole
    outcome: Byte


class Doing(IntEnum):
    """In lower case, these are the `state` words of `world.people`."""

    WALKING = 0
    WAITING = 1  # at the curb, or for a vehicle
    CROSSING = 2
    QUEUING = 3  # at a bus stop
    BOARDING = 4  # or getting off
    DODGING = 5  # out of a vehicle's way


class Holdup(IntEnum):
    """Why a person stands."""

    NOTHING = 0
    RED_LIGHT = 1
    TRAFFIC = 2  # leaves no gap
    DRIVERS_TURN = 3  # since they have waited long
    SIREN = 4
    VEHICLE = 5  # is moving across the way
    BUS = 6  # has yet to come
    FULL_BUS = 7  # has left it behind


class Person:
    """One who is on foot."""

    x: Exact
    y: Exact
    east_mps: Real  # so that a step ago it was STEP_S times this further back
    south_mps: Real
    heading: Real
    speed: Real
    walked_m: Real
    stood_s: Real  # since it last moved
    presence: Real  # 1, or down to 0 at a door
    id: Whole
    from_x: Whole
    from_y: Whole
    to_x: Whole
    to_y: Whole
    stop: Whole  # the row of the bus stop that it is bound for or queues at, or NOBODY
    looks: Byte  # below LOOKS, and left to chance
    doing: Byte
    holdup: Byte
    underneath: Flag  # as a car is


class WalkLight:
    """The lights of one crosswalk."""

    x: Real  # of its middle
    y: Real
    cos: Real  # across the road
    sin: Real
    walk: Byte  # a Light: green to set off, and amber while those who have are still to finish
    drive: Byte  # the Light for drivers, where it is not at a junction
    is_at_junction: Flag


class BusStop:
    """Each call of a line has a row, in the order of the map's lines and of their stops."""

    x: Real  # on the sidewalk's line, abreast of the front door of a bus that stands there
    y: Real
    cos: Real  # of that bus's heading
    sin: Real
    queue: Whole  # the people who wait there
    line: Whole  # its place in `settings.buses`
    is_served: Flag  # buses stand there. Not so at a gateway, or where no way leads

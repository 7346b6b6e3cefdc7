"""The tables of the people. A person is one row number in four of them, from falling due on.

Their marks are stamped with the round in which they were made, so that none has to be wiped.
"""

from __future__ import annotations

from enum import IntEnum
from typing import Annotated, ClassVar, Final

import numpy as np
from numpy.typing import NDArray

from roadsim.city.city import City
from roadsim.compiled.records import (
    NOBODY,
    Byte,
    Exact,
    Flag,
    Long,
    Real,
    Rows,
    Sign,
    Table,
    Whole,
    new_rows,
)
from roadsim.compiled.tables import Tables
from roadsim.network.footways.build import build_footways, no_footways
from roadsim.network.footways.tables import CrosswalkKind, Footways
from roadsim.network.network import Network
from roadsim.sim.trips import Outcome, Trip
from roadsim.sim.walks import Walk

TURNS: Final = 24  # of a way that are planned at any time
ALWAYS: Final = 2**31 - 1  # a round that never passes
LONG_AGO_S: Final = -1e9


class Part(IntEnum):
    """Of a walk."""

    INDOORS = 0
    RIDING = 1
    OVER = 2  # its row goes at the next decision
    WALKING = 3  # from here on, the person is on foot
    AT_CURB = 4
    CROSSING = 5
    GOING_IN = 6
    QUEUING = 7
    BOARDING = 8
    ALIGHTING = 9


class Feet:
    """All that moves at each step."""

    x: Exact
    y: Exact
    east_mps: Real
    south_mps: Real


class Walker:
    cos: Real  # of the way that it faces
    sin: Real
    pace_mps: Real
    keeps_m: Real  # to the right of a footway's line
    stood_s: Real
    walked_m: Real
    waited_s: Real
    footway: Whole
    turn: Whole  # the next footway that is not simply the onward one, or NOBODY
    last: Whole  # the footway that it leaves for a door or a stop,
    last_m: Real  # and where
    cell: Whole  # where it is listed, and the next person in that list
    next_in_cell: Whole
    part: Byte
    holdup: Byte
    settled: Byte  # decisions for which it is sure to be on a safe footway, and need not steer
    swerve: Sign  # round a vehicle, in sixteenths of a circle to the right
    is_dodging: Flag


class Plan:
    since_s: Exact  # at a stop, or at the curb
    door_x: Exact  # where the walk ends
    door_y: Exact
    ridden_m: Real
    door_s: Real  # left of getting on or off
    stop: Whole  # the rows of those at which it gets on and off, or NOBODY
    last_stop: Whole
    ticket: Whole  # its turn in the queue
    bus_id: Whole  # that it is on, or at the door of
    bus_guess: Whole  # where that was among the surveyed buses
    next_turn: Byte
    turn_count: Byte
    goes_on: Flag  # beyond its turns
    is_left_behind: Flag  # by a full bus
    turns: Annotated[Table, (np.int32, TURNS)]


class CrosswalkUse:
    opens_s: Exact  # from when people may set off again
    waited_s: Real  # by the longest of those who ask
    crossed: Whole  # rounds: someone is on it,
    asked: Whole  # someone waits to be,
    contested: Whole  # a car will not stop for it,
    demanded: Whole  # and a car has waited for long enough


class LaneWatch:
    """The rounds in which its drivers have to mind its crosswalks, and to watch out for strays."""

    crossed: Whole
    strayed: Whole
    from_m: Real  # between which the strays are
    to_m: Real


class Spot:
    """Of a cell."""

    listed: Whole  # the round for which each of the next two holds
    first_person: Whole
    alarmed: Whole
    first_alarm: Whole


class Alarm:
    """A vehicle that the people in a cell have to keep clear of, with the way that it will go."""

    x: Exact  # the box of that way
    y: Exact
    cos: Real
    sin: Real
    half_length: Real
    half_width: Real
    berth_m: Real  # to be given besides
    car: Whole
    next: Whole
    is_moving: Flag  # or about to, so that there is no going round it
    is_frightening: Flag


class Platform:
    """Of a bus stop, as the survey found it."""

    first_ticket: Whole
    last_ticket: Whole
    bus: Whole  # the row of one that is open there, or NOBODY
    is_awaited: Flag  # a bus that is under way has yet to call
    is_expected: Flag  # or one that has yet to pull out
    is_boarding: Flag


class Bus:
    """One that there is, as the survey found it."""

    car: Whole
    id: Whole
    is_alighting: Flag


class Visit:
    """Of a node, by the search for a way."""

    cost_s: Real
    search: Whole
    by: Whole  # the footway that leads here
    is_done: Flag


class Register:
    """The account of the walks."""

    counts: Annotated[Table, (np.int64, len(Outcome))]  # by outcome, since the world began
    arrived_s: Exact  # the times of those that arrived, added up
    next_id: Long
    next_coming: Long  # the first row of `coming` that has not fallen due
    dice: Long  # from which each person's traits come
    round: Long  # of the latest survey
    searches: Long
    alarms: Long
    buses: Long
    dead_stops: Long  # of vehicles that would else have touched someone


PERSON: Final = {"walks": Walk, "feet": Feet, "walkers": Walker, "plans": Plan}


class Crowd(Tables):
    groups: ClassVar = {"people": (*PERSON,), "ended": ("ended",)}

    ways: Footways
    register: Rows[Register]  # a single row
    # By person.
    walks: Rows[Walk]
    feet: Rows[Feet]
    walkers: Rows[Walker]
    plans: Rows[Plan]
    coming: Rows[Trip]  # drawn ahead, in the order in which they fall due
    ended: Rows[Walk]  # until Python puts them away
    # Marks.
    uses: Rows[CrosswalkUse]  # by crosswalk
    watches: Rows[LaneWatch]  # by lane
    spots: Rows[Spot]  # by cell
    alarms: Rows[Alarm]
    platforms: Rows[Platform]  # by stop
    buses: Rows[Bus]
    # Scratch paper.
    visits: Rows[Visit]  # by node
    found: NDArray[np.int32]  # the footways of the last way found, from its end back


def empty_crowd() -> Crowd:
    """With nowhere to walk, which costs nothing."""
    register = new_rows(Register, 1)
    register["next_id"] = register["round"] = 1
    return Crowd(
        ways=no_footways(),
        register=register,
        **{name: new_rows(kind, 0) for name, kind in PERSON.items()},
        coming=new_rows(Trip, 0),
        ended=new_rows(Walk, 0),
        uses=new_rows(CrosswalkUse, 0),
        watches=new_rows(LaneWatch, 0),
        spots=new_rows(Spot, 0),
        alarms=new_rows(Alarm, 0),
        platforms=new_rows(Platform, 0),
        buses=new_rows(Bus, 0),
        visits=new_rows(Visit, 0),
        found=np.zeros(0, np.int32),
    )


def lay_footways(crowd: Crowd, city: City, network: Network) -> None:
    crowd.ways = ways = build_footways(city, network)
    crowd.uses = new_rows(CrosswalkUse, len(ways.crosswalks))
    crowd.uses["opens_s"] = LONG_AGO_S
    crowd.watches = new_rows(LaneWatch, len(network.lanes))
    is_marked = ways.crosswalks["kind"][ways.cuts["crosswalk"]] != CrosswalkKind.GAP
    lanes = np.searchsorted(ways.first_cut, np.flatnonzero(is_marked), "right") - 1
    crowd.watches["crossed"][lanes] = ALWAYS
    crowd.spots = new_rows(Spot, len(network.solid))
    crowd.platforms = new_rows(Platform, sum(len(line.stops) for line in city.settings.buses))
    crowd.platforms["bus"] = NOBODY
    crowd.visits = new_rows(Visit, len(ways.nodes))
    crowd.found = np.empty(len(ways.nodes) + 2, np.int32)

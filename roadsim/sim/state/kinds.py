"""The kinds of maneuver with their traits, and the reasons for which a driver waits."""

from __future__ import annotations

from enum import IntEnum
from typing import Final, NamedTuple

import numpy as np

from roadsim.sim.vehicles import Activity


class Maneuver(IntEnum):
    CRUISE = 0
    OVERTAKE = 1  # past something that moves
    SKIRT = 2  # round something that stands in the lane
    SIREN_PASS = 3  # down the center line, with the siren on
    MERGE = 4  # back onto the line of its lane
    DELIVER = 5
    PARK = 6
    PARKED = 7
    PULL_OUT = 8  # waits at the curb for a gap
    CLEAR_AREA = 9  # waits for room to shunt in
    SHUNT = 10
    WRECK = 11
    SIGNAL = 12  # waits for a gap in the next lane
    CHANGE_LANE = 13
    IN_DRIVEWAY = 14  # waits for a gap
    DEPART = 15
    CROSS = 16  # waits to turn in across the other lane
    ARRIVE = 17
    BLOCK = 18
    PAVEMENT = 19  # round a roadblock


class Traits(NamedTuple):
    activity: Activity
    words: str
    in_flow: bool = True  # has a place in the order of its lane, and follows its route
    cruising: bool = False  # keeps to its line, at the usual distances
    passing: bool = False  # is out of its lane on purpose
    fixture: bool = False  # once it stands, it will not move for the car behind


TRAITS: Final = {
    Maneuver.CRUISE: Traits(Activity.DRIVING, "", cruising=True),
    Maneuver.OVERTAKE: Traits(Activity.OVERTAKING, "overtaking", passing=True),
    Maneuver.SKIRT: Traits(Activity.OVERTAKING, "going round an obstacle", passing=True),
    Maneuver.SIREN_PASS: Traits(Activity.OVERTAKING, "passing the traffic", passing=True),
    Maneuver.MERGE: Traits(Activity.DRIVING, ""),
    Maneuver.DELIVER: Traits(Activity.DELIVERING, "making a delivery", fixture=True),
    Maneuver.PARK: Traits(Activity.PARKING, "pulling over"),
    Maneuver.PARKED: Traits(Activity.PARKED, "parked", False, fixture=True),
    Maneuver.PULL_OUT: Traits(Activity.PARKED, "waiting to pull out", False, fixture=True),
    Maneuver.CLEAR_AREA: Traits(Activity.TURNING_ROUND, "waiting for room", False, fixture=True),
    Maneuver.SHUNT: Traits(Activity.TURNING_ROUND, "", False, fixture=True),
    Maneuver.WRECK: Traits(Activity.WRECKED, "waiting to be towed", False, fixture=True),
    Maneuver.SIGNAL: Traits(Activity.DRIVING, "signaling to change lane", cruising=True),
    Maneuver.CHANGE_LANE: Traits(Activity.DRIVING, "changing lane"),
    Maneuver.IN_DRIVEWAY: Traits(Activity.DEPARTING, "waiting in a driveway", False),
    Maneuver.DEPART: Traits(Activity.DEPARTING, "setting off"),
    Maneuver.CROSS: Traits(Activity.YIELDING, "waiting to turn in", cruising=True),
    Maneuver.ARRIVE: Traits(Activity.ARRIVING, "arriving"),
    Maneuver.BLOCK: Traits(Activity.PARKED, "blocking the street", False, fixture=True),
    Maneuver.PAVEMENT: Traits(Activity.OVERTAKING, "driving on the pavement"),
}
# The same, as compiled rules read it.
ACTIVITY: Final = np.array([TRAITS[kind].activity for kind in Maneuver], np.int64)
IN_FLOW: Final = np.array([TRAITS[kind].in_flow for kind in Maneuver])
CRUISING: Final = np.array([TRAITS[kind].cruising for kind in Maneuver])
PASSING: Final = np.array([TRAITS[kind].passing for kind in Maneuver])
FIXTURE: Final = np.array([TRAITS[kind].fixture for kind in Maneuver])


class Purpose(IntEnum):
    """Of a shunt."""

    REGAIN_LANE = 0
    TURN_ROUND = 1
    REACH_CURB = 2
    BACK_OFF = 3
    CENTER = 4  # on its line, from where it can pass what stands at the curb
    BLOCK = 5


class Ploy(IntEnum):
    """What a driver does about a roadblock."""

    TURN_BACK = 0
    PAVEMENT = 1
    RAM = 2


class Reason(IntEnum):
    """What holds a driver back."""

    NOTHING = 0
    LEADER = 1
    OBSTACLE = 2
    CROSS_TRAFFIC = 3
    GIVE_WAY = 4  # to traffic that has priority
    RED_LIGHT = 5
    EXIT_FULL = 6
    WAY_BLOCKED = 7
    SIREN = 8
    MANEUVER = 9  # another car has reserved the road ahead
    STOP_SIGN = 10


class Notice(IntEnum):
    """What a stretch of lane asks of the drivers on it."""

    HAZARD = 0  # look out for a car that is out of line
    KEEP_OUT = 1  # stop before it if there is time, and otherwise drive through
    STAND_STILL = 2
    PULL_OVER = 3  # keep to the curb and stop
    PULL_ASIDE = 4  # keep to the curb and go slowly
    KEEP_TO_CURB = 5  # and drive on
    LET_IN = 6  # drop back behind its owner, who is in the next lane
    MERGING = 7  # its owner is this far short of the lane, on a way that others merge with
    MOVE_UP = 8  # close the gaps in a queue, which makes room behind

"""The kinds of maneuver with their traits, and the reasons for which a driver waits."""

from __future__ import annotations

from enum import IntEnum
from typing import Final

from roadsim.compiled.records import Byte, Flag, new_rows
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
    CALL = 20  # of a bus at a stop


class Traits:
    """What a maneuver means to the rules outside `maneuvers/`, which name none."""

    activity: Byte
    in_flow: Flag  # has a place in the order of its lane, and follows its route
    routine: Flag  # has nothing in hand: it marks no road, and is free to make way
    cruising: Flag  # keeps to its line, at the usual distances
    passing: Flag  # is out of its lane on purpose
    by_sight: Flag  # picks its way past the cars of its lane, in place of following them
    rejoins: Flag  # is on its way back to the line that it left
    signals: Flag  # toward the side that it has chosen, before it steers there
    committed: Flag  # has worked out its way to the meter, which a new route would spoil
    reverses: Flag  # works the gears and the wheel to a plan, even at rest
    fixture: Flag  # once it stands, it will not move for the car behind
    stays: Flag  # waits for nobody, and will not move by itself
    at_curb: Flag
    barrier: Flag  # will not move even if asked, so others take another way
    on_driveway: Flag  # follows a driveway's shape in place of its lane's pieces
    goes_in: Flag  # has reached the end of its trip


# Each maneuver's activity, the words for it, and its other traits.
_ROWS: Final = {
    Maneuver.CRUISE: (Activity.DRIVING, "", "in_flow cruising routine"),
    Maneuver.OVERTAKE: (Activity.OVERTAKING, "overtaking", "in_flow passing"),
    Maneuver.SKIRT: (Activity.OVERTAKING, "going round an obstacle", "in_flow passing by_sight"),
    Maneuver.SIREN_PASS: (Activity.OVERTAKING, "passing the traffic", "in_flow passing by_sight"),
    Maneuver.MERGE: (Activity.DRIVING, "", "in_flow rejoins"),
    Maneuver.DELIVER: (Activity.DELIVERING, "making a delivery", "in_flow fixture"),
    Maneuver.PARK: (Activity.PARKING, "pulling over", "in_flow committed"),
    Maneuver.PARKED: (Activity.PARKED, "parked", "fixture stays at_curb"),
    Maneuver.PULL_OUT: (Activity.PARKED, "waiting to pull out", "fixture at_curb"),
    Maneuver.CLEAR_AREA: (Activity.TURNING_ROUND, "waiting for room", "fixture committed"),
    Maneuver.SHUNT: (Activity.TURNING_ROUND, "", "fixture committed reverses"),
    Maneuver.WRECK: (Activity.WRECKED, "waiting to be towed", "fixture stays barrier"),
    Maneuver.SIGNAL: (Activity.DRIVING, "signaling to change lane", "in_flow cruising signals"),
    Maneuver.CHANGE_LANE: (Activity.DRIVING, "changing lane", "in_flow"),
    Maneuver.IN_DRIVEWAY: (Activity.DEPARTING, "waiting in a driveway", "on_driveway"),
    Maneuver.DEPART: (Activity.DEPARTING, "setting off", "in_flow on_driveway"),
    Maneuver.CROSS: (Activity.YIELDING, "waiting to turn in", "in_flow cruising goes_in"),
    Maneuver.ARRIVE: (Activity.ARRIVING, "arriving", "in_flow on_driveway goes_in"),
    Maneuver.BLOCK: (Activity.PARKED, "blocking the street", "fixture stays barrier"),
    Maneuver.PAVEMENT: (Activity.OVERTAKING, "driving on the pavement", "in_flow"),
    Maneuver.CALL: (Activity.AT_STOP, "pulling up at its stop", "in_flow fixture"),
}
# What a car is left doing when something other than its driver ends its maneuver.
AFTER_CRASH, AFTER_DETOUR = Maneuver.WRECK, Maneuver.MERGE
WORDS: Final = [_ROWS[kind][1] for kind in Maneuver]
TRAITS: Final = new_rows(Traits, len(Maneuver))
for _kind, (_activity, _, _names) in _ROWS.items():
    TRAITS[_kind].activity = _activity
    for _name in _names.split():
        TRAITS[_name][_kind] = True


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
    PEDESTRIAN = 11
    BUS = 12  # stands at its stop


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
    SWATH = 9  # its owner is a bus, whose footprints lie near

"""The kinds of vehicle, and the words for what one is and does. Loads no compiled code."""

from __future__ import annotations

from enum import IntEnum
from typing import Final, NamedTuple

from roadsim.network.users import User


class Model(NamedTuple):
    name: str
    length_m: float
    width_m: float
    mass_kg: float
    user: User = User.CAR
    turning_m: float = 3.0  # the radius of its rear axle's path at full lock


MODELS: Final = (
    Model("police", 4.4, 1.8, 1700, User.POLICE),
    Model("hatchback", 3.8, 1.7, 1100),
    Model("sedan", 4.4, 1.8, 1400),
    Model("coupe", 4.2, 1.8, 1300),
    Model("taxi", 4.4, 1.8, 1450),
    Model("pickup", 4.7, 1.8, 1800),
    Model("van", 4.9, 1.9, 2200),
    Model("truck", 5.2, 2.0, 3500, User.TRUCK),
    Model("tow_truck", 5.2, 2.0, 3500),
    Model("bus", 9.0, 2.2, 10_000, User.BUS),
)
POLICE_MODEL: Final = 0
VAN_MODEL: Final = 6
TRUCK_MODEL: Final = 7
TOW_MODEL: Final = 8
BUS_MODEL: Final = 9
BUS_RIDERS: Final = 70
# From the point that it turns about. Any more, and it would reach the other lane in a plain bend.
BUS_NOSE_M: Final = 4.5
FRONT_DOOR, BACK_DOOR = 0.75, -0.3  # of a bus, as shares of the way from its center to its front
LONGEST_NOSE_M: Final = 3.2  # of any other. Longer, it would swing into that lane in an S-bend
SWING: Final = 0.27  # of a car's nose in a turn, as a share of its length
LONGEST_M: Final = MODELS[TRUCK_MODEL].length_m  # of all but a bus
REACH_M: Final = 2.8  # of any body but a bus's, from its center
BUS_REACH_M: Final = 4.7
PAINTS: Final = 16

# Bits of a car's `lamps`: what an onlooker sees.
BRAKE_LIGHTS: Final = 1
LEFT_SIGNAL: Final = 2
RIGHT_SIGNAL: Final = 4
SIREN: Final = 8
REVERSING: Final = 16
SKIDDING: Final = 32
BURNING: Final = 64
WRECKED: Final = 128


class Role(IntEnum):
    CAREFUL = 0
    SLOW = 1
    DELIVERY = 2
    RECKLESS = 3
    POLICE = 4
    SPEEDER = 5  # reckless until a police car is on its tail
    GETAWAY = 6  # makes for a way out of town, until it is cornered
    TOW = 7
    BUS = 8


SUSPECTS: Final = Role.SPEEDER, Role.GETAWAY


class Activity(IntEnum):
    """What a car is doing. In lower case, these are the `state` words of a trace."""

    DRIVING = 0
    FOLLOWING = 1
    YIELDING = 2
    AT_RED = 3
    OVERTAKING = 4
    TURNING_ROUND = 5
    DELIVERING = 6
    GIVING_WAY = 7
    RESPONDING = 8
    CHASING = 9
    PARKING = 10
    PARKED = 11
    PULLED_OVER = 12
    RECOVERING = 13
    WRECKED = 14
    DEPARTING = 15
    ARRIVING = 16
    AT_STOP = 17


class Light(IntEnum):
    RED = 0
    AMBER = 1
    GREEN = 2

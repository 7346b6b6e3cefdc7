"""The cross-section of each kind of street: its lanes, and who may use each."""

from __future__ import annotations

from enum import IntEnum
from typing import Final

from roadsim.city.grid import CURB_OFFSET_M


class User(IntEnum):
    """A set of users is the sum of these."""

    CAR = 1
    TRUCK = 2
    POLICE = 4


EVERYONE: Final = User.CAR | User.TRUCK | User.POLICE
MOST_LANES: Final = 3  # in one direction

# The lanes of one direction, from the side that traffic keeps to.
Section = tuple[int, ...]
TWO_WAY: Final[Section] = (EVERYONE,)
ONE_WAY: Final[Section] = (EVERYONE, EVERYONE)
RING: Final[Section] = (EVERYONE,)


def lane_width_m(lanes_in_row: int) -> float:
    """They share the road between its curbs, but none takes more than half."""
    return 2 * CURB_OFFSET_M / max(lanes_in_row, 2)


def lane_offset_m(lane: int, lanes_in_row: int) -> float:
    """From the center line, toward the side that traffic keeps to."""
    return ((lanes_in_row - 1) / 2 - lane) * lane_width_m(lanes_in_row)

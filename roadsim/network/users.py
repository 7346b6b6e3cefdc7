"""Who may use each kind of lane, pass each kind of barrier, and make a banned turn."""

from __future__ import annotations

from enum import IntEnum
from typing import Final

from roadsim.city.settings import BarrierKind, Use


class User(IntEnum):
    """A set of users is the sum of these."""

    CAR = 1
    TRUCK = 2
    POLICE = 4  # and whoever else drives by their distance field, which knows no signs
    BUS = 8


EVERYONE: Final = User.CAR | User.TRUCK | User.POLICE | User.BUS
IN_LANE: Final = {
    Use.TRAFFIC: EVERYONE,
    Use.BUS: User.BUS | User.POLICE,
    Use.SHOULDER: User.POLICE,
}
THROUGH_BARRIER: Final = {BarrierKind.BOLLARDS: 0, BarrierKind.BUS_GATE: User.BUS}
DESPITE_BAN: Final = User.POLICE

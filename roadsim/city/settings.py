"""All that a city is besides its grid."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import Path
from typing import Final, Literal, NamedTuple

from roadsim.city.grid import Tile
from roadsim.city.origin import Origin
from roadsim.city.stages import USUAL_STAGES, StageSetting

MAX_CARS: Final = 2_000_000
MAX_POLICE: Final = 1000
MAX_TRIPS: Final = 2_000_000  # an hour, and as many walks
MAX_GATEWAYS: Final = 2000
MAX_LINE_NAME: Final = 3  # ASCII letters and digits
MAX_STREET_NAME: Final = 40  # characters
PER_MPS: Final = {"km/h": 3.6, "mph": 3.6 / 1.609344}


class JunctionControl(IntEnum):
    """What decides who crosses a junction first."""

    NONE = 0  # the shape of its roads
    LIGHTS = 1
    STOP = 2
    MAIN_EAST_WEST = 3
    MAIN_NORTH_SOUTH = 4


class NamedPlace(NamedTuple):
    """Every street of a name, or where they meet those of another."""

    street: str
    at: str = ""
    heading: int | None = None


@dataclass(frozen=True)
class TileSetting:
    """A line that uses a name makes one for each street or junction that it fits."""

    tile: Tile  # any of the junction's, or any of the street's that is no junction or flyover
    named: NamedPlace | None = field(default=None, kw_only=True)


@dataclass(frozen=True)
class StreetSetting(TileSetting):
    name: str = ""
    limit_mps: float | None = None
    closed: bool = False
    heading: int | None = None  # on that tile, for a limit that holds in one direction


class Use(IntEnum):
    TRAFFIC = 0
    BUS = 1
    SHOULDER = 2  # what a single lane leaves of a one-way street


class LaneUse(NamedTuple):
    """One lane of a `lanes` line. A set of turns has the bit `1 << turn` for each."""

    turns: int = 0  # 0 for "any"
    use: Use = Use.TRAFFIC


@dataclass(frozen=True)
class LanesSetting(TileSetting):
    lanes: tuple[LaneUse, ...]  # from left to right, as the driver sees them
    heading: int | None = None  # on that tile. A one-way street needs none


class BarrierKind(IntEnum):
    BOLLARDS = 0
    BUS_GATE = 1


@dataclass(frozen=True)
class BarrierSetting(TileSetting):
    kind: BarrierKind


class CrossingKind(IntEnum):
    ZEBRA = 0
    LIGHTS = 1  # which people call


@dataclass(frozen=True)
class CrossingSetting(TileSetting):
    """At the middle of a tile that is no junction, dead end, flyover or part of a ring."""

    kind: CrossingKind


@dataclass(frozen=True)
class ZoneSetting:
    corners: tuple[Tile, Tile]  # of a box, which holds both
    limit_mps: float

    @property
    def area(self) -> int:
        (x, y), (to_x, to_y) = self.corners
        return (abs(to_x - x) + 1) * (abs(to_y - y) + 1)

    @property
    def rank(self) -> tuple[float, float]:
        """Where zones overlap, the highest counts: the smallest, and of those the slowest."""
        return -self.area, -self.limit_mps


@dataclass(frozen=True)
class JunctionSetting(TileSetting):
    control: JunctionControl
    greens_s: tuple[float, ...] | None = None  # by stage. None: they respond to queues
    offset_s: float = 0.0  # when the first stage begins
    stages: tuple[StageSetting, ...] = USUAL_STAGES


@dataclass(frozen=True)
class FlyoverSetting(TileSetting):
    upper_arms: int  # of the road on top: ACROSS or UPRIGHT


@dataclass(frozen=True)
class Flow:
    """Trips or walks that fall due at random: between two places, or between all buildings."""

    per_hour: float
    ends: tuple[Tile, Tile] | None = None
    from_s: float = -math.inf  # which takes in a head start
    to_s: float = math.inf


@dataclass(frozen=True)
class GatewaySetting(TileSetting):
    """The end of a road that goes on beyond the town."""

    per_hour: float  # that enter there, and as many that leave, where the road leads that way


@dataclass(frozen=True)
class BusLine:
    name: str  # which no other line has
    stops: tuple[Tile, ...]  # two or more road tiles
    every_s: float
    from_s: float = -math.inf  # when the first bus pulls out. By default, one does at 0 s
    to_s: float = math.inf  # from which none does

    @property
    def code(self) -> int:
        """Its name as a number above 0, which a table can hold through any edit."""
        return int.from_bytes(self.name.encode("ascii"), "big")


def line_name(code: int) -> str:
    """From `BusLine.code`. It is empty for 0."""
    return int(code).to_bytes(4, "big").lstrip(b"\0").decode("ascii", "replace")


@dataclass(frozen=True)
class Settings:
    name: str = ""
    cars: int | None = None  # None: in proportion to the roads
    police: int = 2
    reckless: float = 0.05
    speed_limit_mps: float = 50 / 3.6
    in_mph: bool = False  # the limit was given so, and speeds are shown so
    lights: bool = True
    overtaking: bool = True
    slow: float = 0.125  # the share of vehicles that crawl or stop for deliveries
    flow: Literal["both", "clockwise", "anticlockwise"] = "both"  # which way cars start out
    # The typical driver, in the Intelligent Driver Model's terms.
    acceleration_mps2: float = 1.8
    braking_mps2: float = 2.5
    headway_s: float = 1.0
    gap_m: float = 1.5
    cornering_mps2: float = 3.0
    variety: float = 0.1  # how far a driver may differ from the typical one, as a share
    palette: Path | None = None
    tiles: Path | None = None
    keep_left: bool = False
    streets: tuple[StreetSetting, ...] = ()
    lanes: tuple[LanesSetting, ...] = ()
    barriers: tuple[BarrierSetting, ...] = ()
    zones: tuple[ZoneSetting, ...] = ()
    junctions: tuple[JunctionSetting, ...] = ()
    flyovers: tuple[FlyoverSetting, ...] = ()
    flows: tuple[Flow, ...] = ()
    gateways: tuple[GatewaySetting, ...] = ()
    walks: tuple[Flow, ...] = ()
    crossings: tuple[CrossingSetting, ...] = ()
    buses: tuple[BusLine, ...] = ()
    overruled: tuple[TileSetting, ...] = ()  # by lines that use a name, so that they do nothing
    clock_s: float | None = None  # since midnight, when the world opens. None: it has no day
    day_s: float = 48 * 60.0  # that the clock takes to go round
    head_start_s: float = 0.0  # for which the traffic has run when the world opens
    credit: str = ""  # to whoever the map comes from. It is shown wherever the city is
    origin: Origin | None = None

    @property
    def speed_unit(self) -> str:
        return "mph" if self.in_mph else "km/h"

    @property
    def has_trips(self) -> bool:
        return bool(self.flows) or any(gateway.per_hour for gateway in self.gateways)

    @property
    def driving_side(self) -> int:
        """1 where traffic keeps right, and -1 where it keeps left."""
        return -1 if self.keep_left else 1

    @property
    def driving(self) -> tuple[float, ...]:
        """All that a driver's traits are drawn from."""
        pedals = self.acceleration_mps2, self.braking_mps2, self.cornering_mps2
        return *pedals, self.headway_s, self.gap_m, self.variety, self.speed_limit_mps

    def hour_at(self, time_s: float) -> float | None:
        """On the day clock, from 0 up to 24."""
        if self.clock_s is None:
            return None
        return (self.clock_s / 3600 + 24 * time_s / self.day_s) % 24

    def shown_speed(self, speed_mps: float) -> float:
        return speed_mps * PER_MPS[self.speed_unit]

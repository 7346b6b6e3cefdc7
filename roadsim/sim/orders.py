"""Whatever changes the world from outside, be it from the mouse, a file or a script."""

from __future__ import annotations

from dataclasses import dataclass

from roadsim.mapfile.grid import Tile


@dataclass(frozen=True)
class Goto:
    """Send a police car to the road tile nearest to `tile`, in place of its former orders."""

    car: int
    tile: Tile


@dataclass(frozen=True)
class Then:
    """Add a waypoint after a police car's present orders."""

    car: int
    tile: Tile


@dataclass(frozen=True)
class Chase:
    """Have a police car pursue a civilian until it is pulled over."""

    car: int
    suspect: int


@dataclass(frozen=True)
class Stop:
    """Cancel a police car's orders. It parks at the next free curb."""

    car: int


@dataclass(frozen=True)
class Nuke:
    """Blow a car up."""

    car: int


@dataclass(frozen=True)
class SetTraffic:
    """Set the number of civilians. Extra ones enter at safe gaps; surplus ones park and go."""

    cars: int


@dataclass(frozen=True)
class SetDemand:
    """Let trips fall due at this percentage of the rates that the world began with."""

    percent: int


Order = Goto | Then | Chase | Stop | Nuke | SetTraffic | SetDemand

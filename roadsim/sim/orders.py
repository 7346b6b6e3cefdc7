"""Whatever changes the world from outside, be it from the mouse, a file or a script."""

from __future__ import annotations

from dataclasses import dataclass

from roadsim.city.grid import Tile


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
class Block:
    """Have a police car park across the street nearest to `tile`, until its next order."""

    car: int
    tile: Tile


@dataclass(frozen=True)
class Patrol:
    """Have a police car drive round these waypoints, and stop the speeders that it sees."""

    car: int
    tiles: tuple[Tile, ...]


@dataclass(frozen=True)
class Post:
    """Have a police car wait at the road nearest to `tile`, and stop the speeders that it sees."""

    car: int
    tile: Tile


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


@dataclass(frozen=True)
class AddTrip:
    """Let one trip fall due now."""

    start: Tile
    goal: Tile


@dataclass(frozen=True)
class SetPhase:
    """Hold a junction's lights green for a stage, by name. None gives them back to their plan."""

    tile: Tile
    phase: str | None


@dataclass(frozen=True)
class Put:
    """Type characters into the map, from a tile eastward."""

    tile: Tile
    characters: str


@dataclass(frozen=True)
class SetSetting:
    """Give the map a line of settings, in place of any about the same thing."""

    line: str


@dataclass(frozen=True)
class SetClosed:
    """Close the street on a tile, or open it."""

    tile: Tile
    is_closed: bool


@dataclass(frozen=True)
class Together:
    """Edit the map in several places at once. The traffic meets only the result."""

    edits: tuple[Put | SetSetting | SetClosed, ...]


PoliceOrder = Goto | Then | Chase | Block | Patrol | Post | Stop
PlayersOrder = PoliceOrder | Nuke  # those that a shift allows
MapEdit = Put | SetSetting | SetClosed | Together  # for a game, since they make a new world
Order = PlayersOrder | SetTraffic | SetDemand | AddTrip | SetPhase | MapEdit


def tiles_of(order: Order) -> list[Tile]:
    if isinstance(order, Together):
        return [tile for edit in order.edits for tile in tiles_of(edit)]
    if isinstance(order, Patrol):
        return list(order.tiles)
    return [getattr(order, name) for name in ("tile", "start", "goal") if hasattr(order, name)]

"""A building as understood: rooms, and what stands in each cell of each floor."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Final, NamedTuple

from roadsim.city.grid import Tile
from roadsim.games.mazes.game import MOVE_KEYS, beside
from roadsim.games.mazes.pen import Drawing


class Part(Enum):
    """What a cell holds. The value is the pen character that draws it."""

    FLOOR = "."
    WALL = "#"
    WINDOW = "="
    BARS = "!"
    DOOR = "-"
    STAIRS_UP = "^"
    STAIRS_DOWN = "v"
    DESK = "d"
    TABLE = "t"
    SHELF = "s"
    BED = "b"
    PLANT = "p"
    CAR = "c"


START_MARK: Final = "*"
CLIMBS: Final = {Part.STAIRS_UP: 1, Part.STAIRS_DOWN: -1}
WALKABLE: Final = frozenset({Part.FLOOR, Part.DOOR, *CLIMBS})
ENCLOSING: Final = frozenset({Part.WALL, Part.WINDOW, Part.BARS, Part.DOOR})

_PARTS: Final = {part.value: part for part in Part} | {
    "|": Part.DOOR,
    " ": Part.DOOR,
    START_MARK: Part.FLOOR,
}


class FloorCell(NamedTuple):
    floor: int
    x: int
    y: int

    @property
    def tile(self) -> Tile:
        return self.x, self.y


class Title(NamedTuple):
    text: str
    x: float  # where it begins, in cells of the floor
    y: float
    centered: bool = False  # then x is its middle


@dataclass(frozen=True, eq=False)
class Room:
    floor: int
    parts: dict[Tile, Part]  # the outline and everything within it, by cell of the floor
    titles: tuple[Title, ...]

    @property
    def name(self) -> str:
        return self.titles[0].text

    @cached_property
    def inside(self) -> frozenset[Tile]:
        return frozenset(tile for tile, part in self.parts.items() if part not in ENCLOSING)


def parts_of(drawing: Drawing, corner: Tile) -> dict[Tile, Part]:
    """An outline's walls placed on their floor, with whatever they enclose."""
    marks = {
        (corner[0] + x, corner[1] + y): _PARTS.get(ink, Part.WALL)
        for (x, y), ink in drawing.items()
    }
    walls = {tile for tile, part in marks.items() if part in ENCLOSING}
    return {tile: marks.get(tile, Part.FLOOR) for tile in walls | _enclosed_by(walls)}


def _enclosed_by(walls: Set[Tile]) -> set[Tile]:
    """Flood the outside, and see what stays dry."""
    if not walls:
        return set()
    xs, ys = zip(*walls, strict=True)
    dry = {(x, y) for x in range(min(xs) - 1, max(xs) + 2) for y in range(min(ys) - 1, max(ys) + 2)}
    dry -= walls
    frontier = [(min(xs) - 1, min(ys) - 1)]
    while frontier:
        x, y = tile = frontier.pop()
        if tile in dry:
            dry.remove(tile)
            frontier += [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
    return dry


class Building:
    """Rooms joined up: they may share walls, and a small one may stand inside a large one."""

    def __init__(self, name: str, rooms: Sequence[Room]) -> None:
        self.name = name
        self.rooms = rooms
        self.floors = sorted({room.floor for room in rooms})
        self.parts: dict[FloorCell, Part] = {}
        self.room_at: dict[FloorCell, Room] = {}
        for room in sorted(rooms, key=lambda room: -len(room.inside)):
            self.room_at |= {FloorCell(room.floor, *tile): room for tile in room.inside}
            for tile, part in room.parts.items():
                cell = FloorCell(room.floor, *tile)
                if _precedence(part) >= _precedence(self.parts.get(cell, Part.FLOOR)):
                    self.parts[cell] = part
        # Stairs drawn on one floor lead both ways.
        for cell, part in list(self.parts.items()):
            if part in CLIMBS and self.parts.get(landing := self.landing(cell)) is Part.FLOOR:
                self.parts[landing] = Part.STAIRS_DOWN if CLIMBS[part] > 0 else Part.STAIRS_UP

    def landing(self, cell: FloorCell) -> FloorCell:
        """Where a walker who steps on this cell ends up."""
        return cell._replace(floor=cell.floor + CLIMBS.get(self.parts[cell], 0))

    def entered(self, cell: FloorCell) -> Room | None:
        """The room that a walker on this cell is in; none in a doorway."""
        return None if self.parts[cell] is Part.DOOR else self.room_at[cell]

    def step(self, cell: FloorCell, direction: int) -> FloorCell | None:
        ahead = FloorCell(cell.floor, *beside(cell.tile, direction))
        return self.landing(ahead) if self.parts.get(ahead) in WALKABLE else None

    def steps(self, cell: FloorCell) -> Iterator[tuple[str, FloorCell]]:
        for direction, key in enumerate(MOVE_KEYS):
            if ahead := self.step(cell, direction):
                yield key, ahead


def _precedence(part: Part) -> int:
    """Where rooms overlap, one room's door opens the other's wall, and anything covers floor."""
    return {Part.FLOOR: 0, Part.WALL: 1, Part.DOOR: 3}.get(part, 2)

"""The cube as a building, so that it has the same map as any other."""

from __future__ import annotations

import random
from typing import Final

from roadsim.games.mazes import pen
from roadsim.games.mazes.building import Building, FloorCell, Room, Title, parts_of
from roadsim.games.mazes.cube import CELLS, SIDE, Cell, Cube

ROOM_CELLS: Final = 6  # from wall to wall
# Like any big car park, it names its zones. Numbers would give the coordinates away.
_ZONES: Final = (
    "Ant Bat Bear Bee Cat Crab Crow Deer Dove Duck Eel Elk Fox Frog Goat Hare Lion Mole Moth "
    "Newt Owl Seal Swan Wolf Yak"
)


class CubePlan:
    def __init__(self, cube: Cube) -> None:
        rng = random.Random(cube.seed)
        names = {up: rng.sample(_ZONES.split(), SIDE * SIDE) for up in range(1, SIDE + 1)}
        self.rooms = {cell: _room(cell, cube.doors[cell], names[cell[2]].pop()) for cell in CELLS}
        self.building = Building("The cube", list(self.rooms.values()))


def middle_of(cell: Cell) -> FloorCell:
    x, y = _corner(cell)
    return FloorCell(cell[2], x + ROOM_CELLS // 2, y + ROOM_CELLS // 2)


def _corner(cell: Cell) -> tuple[int, int]:
    return (cell[0] - 1) * ROOM_CELLS, (SIDE - cell[1]) * ROOM_CELLS


def _room(cell: Cell, doors: str, name: str) -> Room:
    outline = "".join(
        f"{along}C#3C{'-' if side in doors else '#'}1C#2"
        for side, along in zip("nesw", "ESWN", strict=True)
    )
    if "u" in doors:
        # Flights alternate between two corners, and the building adds each one's upper end.
        outline += f"SJ5EJ{1 if cell[2] % 2 else 5}C^1"
    x, y = _corner(cell)
    title = Title(name, x + ROOM_CELLS / 2 + 0.5, y + 1.3, centered=True)
    return Room(cell[2], parts_of(pen.draw(outline), (x, y)), (title,))

"""Rooms: walk through doors and up stairs until every room of a building is found."""

from __future__ import annotations

from typing import Final

from roadsim.base.text import counted
from roadsim.city.grid import SOUTH
from roadsim.games.mazes.building import Building, FloorCell
from roadsim.games.mazes.game import MOVE_KEYS, MazeGame, beside, minutes_and_seconds
from roadsim.games.scores import Board

_NO_LEAVING: Final = "That door leads outside, and there are still rooms to find."


class RoomsGame(MazeGame):
    def __init__(self, building: Building, start: FloorCell) -> None:
        super().__init__()
        self.building = building
        self.position = start
        self.facing = SOUTH
        self.room = building.room_at[start]  # in a doorway, the room last stood in
        self.found = [self.room]
        self.finished = len(building.rooms) == 1
        self.remark = ""

    @property
    def summary(self) -> str:
        return (
            f"Found {len(self.found)} of {counted(len(self.building.rooms), 'room')} "
            f"in {minutes_and_seconds(self.seconds)}."
        )

    def report(self) -> dict[str, object]:
        return super().report() | {
            "position": self.position.tile,
            "floor": self.position.floor,
            "found": [room.name for room in self.found],
            "rooms": len(self.building.rooms),
        }

    def _obey(self, key: str) -> None:
        self.facing = MOVE_KEYS.index(key)
        self.remark = ""
        ahead = self.building.step(self.position, self.facing)
        if ahead is None:
            if self._faces_the_street():
                self.remark = _NO_LEAVING
            return
        self.moves += 1
        self.room = self.building.entered(ahead) or self.room
        if self.room not in self.found:
            self.found.append(self.room)
        self.position = ahead
        self.finished = len(self.found) == len(self.building.rooms)

    def _faces_the_street(self) -> bool:
        floor, tile = self.position.floor, self.position.tile
        return FloorCell(floor, *beside(tile, self.facing)) not in self.building.parts


def rooms_board(building: Building, start: FloorCell) -> Board:
    layout = (
        tuple(start),
        sorted((tuple(cell), part.value) for cell, part in building.parts.items()),
    )
    return Board("rooms", repr(layout), building.name, unit="seconds", lowest_wins=True)

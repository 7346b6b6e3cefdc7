"""The police cars of one frame, by the numbers that the player knows them by."""

from __future__ import annotations

import re
from typing import NamedTuple

from roadsim.sim.frame import Car, Frame
from roadsim.sim.vehicles import Activity


class RosterCar(NamedTuple):
    number: int  # its key and its badge, which a replacement inherits
    id: int
    car: Car


class Roster:
    def __init__(self, frame: Frame) -> None:
        self.slots = [  # None while a replacement is awaited
            RosterCar(number, id, frame.police[id]) if id in frame.police else None
            for number, id in enumerate(frame.units, 1)
        ]
        self.living = [u for u in self.slots if u and u.car.activity != Activity.WRECKED]

    def number_of(self, id: int) -> int | None:
        return next((unit.number for unit in self.slots if unit and unit.id == id), None)

    def name_of(self, id: int) -> str:
        number = self.number_of(id)
        return f"Police {number}" if number else f"car {id}"

    def with_numbers(self, text: str) -> str:
        """The simulation calls police cars by id."""

        def renamed(found: re.Match[str]) -> str:
            number = self.number_of(int(found[2]))
            word = "Police" if found[1].istitle() else "police"
            return f"{word} {number}" if number else found[0]

        return re.sub(r"\b([Cc]ar|[Pp]olice)(?: car)? (\d+)", renamed, text)

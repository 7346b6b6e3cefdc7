"""The stages of traffic lights, as sets of movements.

A movement is a heading into a junction with a turn there, and a set has a bit for each.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from itertools import product
from operator import or_
from typing import Final, NamedTuple

from roadsim.city.grid import EAST, LEFT_TO_RIGHT, NORTH, SOUTH, WEST, Turn

AMBER_S: Final = 3.0  # after each green of fixed lights
GREENS_S: Final = (2, 600)  # the shortest and the longest that a map may ask for
MOST_STAGES: Final = 8
TURNS: Final = 4  # by which a heading can change, in quarters to the right
APPROACH: Final = (1 << TURNS) - 1  # the movements from the first heading
EVERY_MOVEMENT: Final = (1 << 4 * TURNS) - 1
HEADINGS: Final[dict[str, tuple[int, ...]]] = {
    "east-west": (EAST, WEST),
    "north-south": (NORTH, SOUTH),
    "east": (EAST,),
    "west": (WEST,),
    "north": (NORTH,),
    "south": (SOUTH,),
}
_MOVEMENTS: Final = tuple(product(range(4), Turn))  # by bit


def movements(*headings: int, turn: int | None = None) -> int:
    """Those from these headings: with one turn, or with every turn."""
    turns = APPROACH if turn is None else 1 << turn
    return sum(turns << TURNS * heading for heading in headings)


def each_movement(chosen: int) -> Iterator[tuple[int, Turn]]:
    """As a heading and a turn."""
    return (movement for bit, movement in enumerate(_MOVEMENTS) if chosen >> bit & 1)


class Group(NamedTuple):
    headings: str  # one of HEADINGS
    turn: Turn | None = None  # None: all of them

    @property
    def name(self) -> str:
        return self.headings + ("" if self.turn is None else f" {self.turn.name.lower()}")

    @property
    def movements(self) -> int:
        return movements(*HEADINGS[self.headings], turn=self.turn)


class StageSetting(NamedTuple):
    """An approach has a round green for all its turns, or arrows for some, or both."""

    movements: int = 0  # that have green
    arrows: int = 0  # those of them that are named, and so protected

    @classmethod
    def of(cls, *groups: Group) -> StageSetting:
        named = (group.movements for group in groups if group.turn is not None)
        return cls(reduce(or_, (group.movements for group in groups), 0), reduce(or_, named, 0))

    @property
    def groups(self) -> list[Group]:
        """The fewest that make it."""
        found = []
        for turn in (None, *LEFT_TO_RIGHT):
            left = self.movements if turn is None else self.arrows
            for headings, ways in HEADINGS.items() if left else ():
                if left & (own := movements(*ways, turn=turn)) == own:
                    found.append(Group(headings, turn))
                    left -= own
        return found

    @property
    def name(self) -> str:
        return " + ".join(group.name for group in self.groups) or "walk"


WALK: Final = StageSetting()  # in which all cars wait
USUAL_STAGES: Final = (StageSetting.of(Group("east-west")), StageSetting.of(Group("north-south")))


def cycle_s(greens_s: tuple[float, ...]) -> float:
    return sum(greens_s) + len(greens_s) * AMBER_S

"""The stages of traffic lights, as sets of movements.

A movement is a heading into a junction with a turn there, and a set has a bit for each.
"""

from __future__ import annotations

from typing import Final, NamedTuple

from roadsim.city.grid import EAST, NORTH, SOUTH, WEST

AMBER_S: Final = 3.0  # after each green of fixed lights
TURNS: Final = 4  # by which a heading can change, in quarters to the right
EVERY_MOVEMENT: Final = (1 << 4 * TURNS) - 1


class StageSetting(NamedTuple):
    """Of the movements that have green together, those that cross oncoming traffic give way."""

    name: str
    movements: int


def movements(*headings: int, turn: int | None = None) -> int:
    """Those from these headings: with one turn, or with every turn."""
    turns = (1 << TURNS) - 1 if turn is None else 1 << turn
    return sum(turns << TURNS * heading for heading in headings)


USUAL_STAGES: Final = (
    StageSetting("east-west", movements(EAST, WEST)),
    StageSetting("north-south", movements(NORTH, SOUTH)),
)


def cycle_s(greens_s: tuple[float, ...]) -> float:
    return sum(greens_s) + len(greens_s) * AMBER_S

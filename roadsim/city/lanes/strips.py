"""The lanes that lie side by side across a road."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, NamedTuple

from roadsim.city.grid import CURB_OFFSET_M, LEFT_TO_RIGHT
from roadsim.city.settings import LaneUse, Use

MOST_LANES: Final = 3  # on a row of tiles
# Of the stop line in an arm with three lanes, where a turning nose would reach those who wait.
SET_BACK_M: Final = 3.0


class Strip(NamedTuple):
    """A lane where it crosses a tile's side, as one sees it who looks out of the tile."""

    offset_m: float  # of its middle, to the right of the center line
    leaves: bool  # the tile
    number: int  # among those of its direction, all along the street. One that opens late is last
    use: Use = Use.TRAFFIC
    turns: int = 0  # that it is marked for, or 0 if it has no arrows

    def from_beyond(self) -> Strip:
        return Strip(-self.offset_m, not self.leaves, self.number, self.use, self.turns)


Row = tuple[Strip, ...]  # from left to right
Numbered = Sequence[tuple[int, LaneUse]]  # of one direction, from the side that traffic keeps to


def lane_width_m(lanes_in_row: int) -> float:
    """They share the road between its curbs, but none takes more than half."""
    return 2 * CURB_OFFSET_M / max(lanes_in_row, 2)


def row_of(leaving: Numbered, entering: Numbered, side: int) -> Row:
    """`side` is 1 where traffic keeps right, and -1 where it keeps left."""
    count = len(leaving) + len(entering)

    def strips(lanes: Numbered) -> list[Strip]:
        offsets_m = (side * ((count - 1) / 2 - nth) * lane_width_m(count) for nth in range(count))
        return [
            Strip(offset_m, True, number, lane.use, lane.turns)
            for offset_m, (number, lane) in zip(offsets_m, lanes, strict=False)
        ]

    return tuple(sorted([*strips(leaving), *map(Strip.from_beyond, strips(entering))]))


def from_beyond(row: Row) -> Row:
    """As the next tile sees it."""
    return tuple(map(Strip.from_beyond, reversed(row)))


def usual_lanes(is_one_way: bool) -> Numbered:
    """Of each direction that a street has."""
    return [(number, LaneUse()) for number in range(2 if is_one_way else 1)]


def usual_row(leaves: bool, enters: bool, side: int) -> Row:
    lanes = usual_lanes(leaves != enters)
    return row_of(lanes if leaves else (), lanes if enters else (), side)


def turns_of(*turns: int) -> int:
    return sum(1 << turn for turn in set(turns))


def turn_words(turns: int, conjunction: str = "") -> str:
    between = f" {conjunction} " if conjunction else " "
    return between.join(turn.name.lower() for turn in LEFT_TO_RIGHT if turns >> turn & 1)

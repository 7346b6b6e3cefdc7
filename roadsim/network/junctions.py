"""The connectors of each shape of junction: which of them conflict, and who goes first."""

from __future__ import annotations

from functools import cache
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.network.network import Connector, Piece, Turn
from roadsim.network.shapes import pieces_across_tile, point_on
from roadsim.records import Rows, new_rows

SWEPT_WIDTH_M: Final = 3.6  # a truck's width, with the swing of its nose in a turn
# The appeal of a connector, and the wait that makes it worth a detour.
STRAIGHT_ON: Final = (2.2, 2.5)
TURNING: Final = (1.0, 2.5)
TURNING_ACROSS: Final = (0.4, 2.5)  # the oncoming traffic
TURNING_BACK: Final = (1e-6, 12.0)
RUNG: Final = (0.01, 15.0)


class Movement(NamedTuple):
    entry: int  # the direction of travel into the tile
    turn: int

    @property
    def from_arm(self) -> int:
        return (self.entry + 2) & 3

    @property
    def to_arm(self) -> int:
        return (self.entry + self.turn) & 3

    @property
    def number(self) -> int:
        return self.entry * 4 + self.turn


MOVEMENTS: Final = [Movement(entry, turn) for entry in range(4) for turn in Turn]


@cache
def movement_shapes(side: int) -> list[Rows[Piece]]:
    return [pieces_across_tile(*movement, side) for movement in MOVEMENTS]


def first_pieces(side: int) -> NDArray[np.int64]:
    """Where each movement's shape starts, since those come first in a network's pieces."""
    return np.cumsum([0] + [len(shape) for shape in movement_shapes(side)])


@cache
def paths_meet(one: Movement, other: Movement, side: int) -> bool:
    if Turn.BACK in (one.turn, other.turn):
        return one != other
    if one.entry == other.entry:
        return False  # they follow each other
    line, crossing = (_center_line(movement, side) for movement in (one, other))
    return bool(np.abs(line[:, None] - crossing).min() < SWEPT_WIDTH_M)


@cache
def _center_line(movement: Movement, side: int) -> NDArray[np.complex128]:
    piece = movement_shapes(side)[movement.number][0]
    return np.array([point_on(piece, m) for m in np.linspace(0, piece.length_m, 25)])


def rank(movement: Movement, main: int, side: int) -> tuple[int, bool]:
    """The higher goes first: a road before one that ends at it, then those who cross nobody."""
    if movement.turn == Turn.BACK or not main >> movement.from_arm & main >> movement.to_arm & 1:
        return -1, False
    return main >> movement.entry & 1, movement.turn != (Turn.LEFT if side > 0 else Turn.RIGHT)


@cache
def connectors_of_shape(arms: int, main: int, side: int) -> Rows[Connector]:
    """By approach, in the order of the arms. `main` are the arms that are not rungs."""
    present = [arm for arm in range(4) if arms >> arm & 1]
    movements = [m for arm in present for m in MOVEMENTS if m.from_arm == arm]
    movements = [m for m in movements if m.to_arm in present]
    connectors = new_rows(Connector, len(movements))
    for index, movement in enumerate(movements):
        connector, shape = connectors[index], movement_shapes(side)[movement.number]
        last, own_rank = shape[len(shape) - 1], rank(movement, main, side)
        end = point_on(last, last.length_m)
        rivals = [other for other in movements if paths_meet(movement, other, side)]
        connector.bit = 1 << index
        connector.conflicts = sum(1 << movements.index(other) for other in rivals)
        connector.yields_to = sum(
            1 << movements.index(other)
            for other in rivals
            if rank(other, main, side) > own_rank and other.entry != movement.entry
        )
        connector.first_piece = first_pieces(side)[movement.number]
        connector.length_m = last.start_m + last.length_m
        connector.end_x, connector.end_y = end.real, end.imag
        connector.entry = present.index(movement.from_arm)
        connector.exit = present.index(movement.to_arm)
        connector.turn, connector.signal_group = movement.turn, movement.entry & 1
        connector.is_refuge = main.bit_count() == 2 and own_rank[0] >= 0
        connector.appeal, connector.detour_s = _attraction(movement, main, own_rank)
    return connectors


def _attraction(movement: Movement, main: int, own_rank: tuple[int, bool]) -> tuple[float, float]:
    if movement.turn == Turn.BACK:
        return TURNING_BACK
    if not main >> movement.to_arm & 1:
        return RUNG
    if movement.turn == Turn.STRAIGHT:
        return STRAIGHT_ON
    return TURNING_ACROSS if own_rank == (1, False) else TURNING

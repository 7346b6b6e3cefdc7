"""What lies beside a piece of a lane, and how far the open road reaches from it."""

from __future__ import annotations

from roadsim.city.grid import CURB_OFFSET_M
from roadsim.compiled.jit import rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.network import Network, Piece


@rule
def piece_beside(piece: Piece, side: int) -> int:
    return wide(piece.right if side > 0 else piece.left)


@rule
def runs_with(piece: Piece, side: int) -> bool:
    """Whether a lane that leads the same way lies on this side of it."""
    return piece_beside(piece, side) != NOBODY and piece.oncoming != side


@rule
def lanes_beyond(network: Network, piece: Piece, side: int) -> int:
    """Between it and the curb on this side."""
    row = piece_beside(piece, side)
    return 0 if row == NOBODY else 1 + is_middle(network.pieces[row])


@rule
def is_middle(piece: Piece) -> bool:
    return piece.left != NOBODY and piece.right != NOBODY


@rule
def from_center_m(piece: Piece) -> float:
    """Toward its curb."""
    return 0.0 if is_middle(piece) else CURB_OFFSET_M - piece.width_m / 2


@rule
def is_narrow(piece: Piece) -> bool:
    return piece.width_m < CURB_OFFSET_M - 0.1


@rule
def piece_across(piece: Piece) -> int:
    """The one beside it, away from its curb."""
    return piece_beside(piece, -piece.side)


@rule
def is_open_road(piece: Piece) -> bool:
    """Whether a car could pass another on it."""
    return piece.is_gentle and piece_across(piece) != NOBODY


@rule
def stays_open(network: Network, row: int) -> bool:
    """From a piece into the next. Not so where the lane beside them, as a loop, begins anew."""
    piece = network.pieces[row]
    if piece.is_last or not (is_open_road(piece) and is_open_road(network.pieces[row + 1])):
        return False
    return piece.oncoming == 0 or not network.pieces[piece_across(network.pieces[row + 1])].is_last


@rule
def open_road_end_m(network: Network, row: int, until_m: float) -> float:
    """Along the lane of a piece of open road. It may stop looking beyond `until_m`."""
    while network.pieces[row].start_m < until_m and stays_open(network, row):
        row += 1
    return network.pieces[row].start_m + network.pieces[row].length_m


@rule
def piece_at(network: Network, row: int, along_m: float) -> int:
    """In the lane of a piece, as far from that as the road is open."""
    pieces = network.pieces
    while stays_open(network, row) and pieces[row + 1].start_m <= along_m:
        row += 1
    while along_m < pieces[row].start_m > 0 and stays_open(network, row - 1):
        row -= 1
    return row


@rule
def abreast_m(network: Network, row: int, side: int, along_m: float) -> float:
    """A place in the lane of a piece of open road, as the lane beside that measures it."""
    piece = network.pieces[piece_at(network, row, along_m)]
    beside, into_m = network.pieces[piece_beside(piece, side)], along_m - piece.start_m
    into_m += min(max(into_m, 0.0), piece.length_m) * (beside.length_m / piece.length_m - 1)
    return beside.start_m + (
        max(beside.length_m - into_m, 0.0) if piece.oncoming == side else into_m
    )

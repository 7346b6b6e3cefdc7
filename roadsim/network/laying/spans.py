"""Laying the part of a lane that one tile stands for: its pieces, its curb and its driveway."""

from __future__ import annotations

from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.city.grid import HALF_TILE_M, TILE_M
from roadsim.city.lanes.strips import MOST_LANES
from roadsim.city.streets import Indices
from roadsim.compiled.jit import hot_rule, rule, wide
from roadsim.compiled.records import NOBODY, Rows
from roadsim.compiled.tables import Tables
from roadsim.network.driveways import NO_PLOT, SHORTEST_M, plot_beside
from roadsim.network.ground import eased_row, is_by_line, nearest_line
from roadsim.network.laying.eased_lanes import LINE, Part, carry_to_port, lay_beside, port_of, slant
from roadsim.network.network import Lane, Network, Piece, Span, cell_of
from roadsim.network.pieces import from_center_m
from roadsim.network.shapes import pose_on
from roadsim.network.tiles.catalog import CROSSINGS, CURB_END_M, Crossing, TileKind

SHORTEST_CURB_M: Final = 5.8
BEND_OVERHANG_M: Final = 0.5  # by which a parked car stands further out in a bend
ALONE: Final = -1  # the `arc` of a piece that is laid as one with no other


class Tracing(Tables):
    """What the tracing of lanes needs beside the network."""

    kinds: Rows[TileKind]
    crossings: Rows[Crossing]
    exits: Rows[Lane]
    kind: NDArray[np.int32]  # by cell
    junction: NDArray[np.int32]  # by cell
    upper_arms: NDArray[np.uint8]  # by cell
    first_lane: NDArray[np.int32]  # by junction
    parts: Rows[Part]
    first_part: Indices  # by line, as in the city's alignment
    from_arm: Indices


@rule
def crossing_at(tracing: Tracing, cell: int, mouth: int) -> Crossing:
    return tracing.crossings[CROSSINGS * int(tracing.kind[cell]) + mouth]


@rule
def span_of(network: Network, cell: int, crossing: Crossing) -> Span:
    return network.spans[int(network.first_span[cell]) + crossing.span]


@hot_rule
def _line_of(network: Network, tracing: Tracing, cell: int, crossing: Crossing) -> tuple[int, int]:
    """The eased center line that a lane follows on a tile, or NOBODY, and its number of pieces."""
    row = eased_row(network, cell)
    if row != NOBODY:
        line = 2 * row + (crossing.way & crossing.is_flyover)
        if tracing.first_part[line + 1] > tracing.first_part[line]:
            return line, int(tracing.first_part[line + 1] - tracing.first_part[line])
    return NOBODY, wide(crossing.count)


@hot_rule
def lay_span(
    network: Network, tracing: Tracing, x: int, y: int, mouth: int, pieces: int, arc: int
) -> tuple[int, int]:
    """Lay a lane's pieces on a tile. One that goes on with the last `arc` only lengthens that.

    Returns the number of pieces that there are then, and the last arc.
    """
    cell = cell_of(network, x, y)
    crossing = crossing_at(tracing, cell, mouth)
    line, count = _line_of(network, tracing, cell, crossing)
    span = span_of(network, cell, crossing)
    lane, is_inside = network.lanes[span.lane], False
    for index in range(count):
        piece, former = network.pieces[pieces], arc
        network.pieces[pieces] = network.pieces[crossing.first + (index if line == NOBODY else 0)]
        if line == NOBODY:
            length_m, arc = wide(piece.length_m), LINE if crossing.is_straight else ALONE
            _move_to_tile(network, piece, x, y)
        else:
            is_reversed = tracing.from_arm[line] != mouth // MOST_LANES ^ 2
            nth = count - 1 - index if is_reversed else index
            part = tracing.parts[tracing.first_part[line] + nth]
            done_m, whole_m = _share_m(tracing, line, nth, is_reversed)
            right_m = crossing.offset_m + crossing.shift_m * done_m / whole_m
            length_m, arc = lay_beside(piece, part, is_reversed, right_m), wide(part.arc)
            if crossing.is_taper:
                length_m, arc = length_m * slant(piece, crossing.shift_m / whole_m), ALONE
            is_inside |= not piece.is_gentle and piece.curvature * piece.side > 0
        if arc == ALONE or arc != former or index > 0:
            piece.start_m, piece.lane, piece.is_last = lane.length_m, span.lane, False
            pieces += 1
        span.piece = pieces - 1 if index == 0 else span.piece
        lane.length_m += length_m
        network.pieces[pieces - 1].length_m = lane.length_m - network.pieces[pieces - 1].start_m
    span.length_m = lane.length_m - span.from_m
    span.way, span.curb_m = crossing.way, crossing.curb_m
    if line != NOBODY:
        has_curb = crossing.has_curb and not is_inside and span.length_m > SHORTEST_CURB_M
        span.curb_m = (span.length_m - CURB_END_M) * has_curb
    if crossing.is_flyover:
        span.level = 1 if tracing.upper_arms[cell] >> crossing.way & 1 else -1
    return pieces, arc


@rule
def _share_m(tracing: Tracing, line: int, nth: int, is_reversed: bool) -> tuple[float, float]:
    """The length of a center line that a lane passes before one of its parts, and all of it."""
    first, done_m, whole_m = tracing.first_part[line], 0.0, 0.0
    for index in range(tracing.first_part[line + 1] - first):
        length_m = tracing.parts[first + index].length_m
        done_m += length_m * (index > nth if is_reversed else index < nth)
        whole_m += length_m
    return done_m, whole_m


@hot_rule
def _move_to_tile(network: Network, piece: Piece, x: int, y: int) -> None:
    """One of a pattern. On an eased tile, that is a dead end's."""
    cell = cell_of(network, x, y)
    row = eased_row(network, cell)
    if row == NOBODY:
        piece.x, piece.y = piece.x + (x + 0.5) * TILE_M, piece.y + (y + 0.5) * TILE_M
    for arm in range(0 if row == NOBODY else 4):
        if network.arms[cell] >> arm & 1:
            port, outward = port_of(network.skeletons[row], arm)
            carry_to_port(piece, port, outward, arm)


@rule
def finish_spans(network: Network, tracing: Tracing) -> None:
    for y in range(network.extent[0].height):
        for x in range(network.extent[0].width):
            cell = cell_of(network, x, y)
            for mouth in range(CROSSINGS if tracing.kinds[int(tracing.kind[cell])].pieces else 0):
                if crossing_at(tracing, cell, mouth).count > 0:
                    _finish_span(network, tracing, x, y, crossing_at(tracing, cell, mouth))


@hot_rule
def _finish_span(network: Network, tracing: Tracing, x: int, y: int, own: Crossing) -> None:
    """Tell its pieces of those beside them, and the span where its driveway would lead."""
    cell = cell_of(network, x, y)
    span, count = span_of(network, cell, own), _line_of(network, tracing, cell, own)[1]
    may_have_door = own.has_curb and span.length_m > SHORTEST_M
    for index in range(count):
        piece = network.pieces[span.piece + index]
        nth = count - 1 - index
        piece.left = _nth_piece(
            network, tracing, cell, own.left, nth if piece.oncoming < 0 else index
        )
        piece.right = _nth_piece(
            network, tracing, cell, own.right, nth if piece.oncoming > 0 else index
        )
        may_have_door &= piece.is_gentle
    if span.curb_m > 0 and is_by_line(network, cell) and not _has_room_to_park(network, span):
        span.curb_m = 0.0
    if may_have_door:
        span.plot = plot_beside(network, span, x, y)
    if span.curb_m > 0 and _is_by_median(network, span, x, y):
        span.curb_m = 0.0


@rule
def _is_by_median(network: Network, span: Span, x: int, y: int) -> bool:
    """Whether its curb is that between the halves of an avenue, which is planted."""
    piece = network.pieces[span.piece]
    is_offside = piece.is_one_way and piece.is_gentle and piece.side != network.extent[0].side
    return is_offside and plot_beside(network, span, x, y) == NO_PLOT


@rule
def _has_room_to_park(network: Network, span: Span) -> bool:
    """Whether a car at its curb would be clear of one at the curb of any other road."""
    row = wide(span.piece)
    for share in (0.05, 0.35, 0.65, 0.98):
        at_m = span.from_m + share * span.curb_m
        while at_m > network.pieces[row].start_m + network.pieces[row].length_m:
            row += 1
        piece = network.pieces[row]
        outer_m = HALF_TILE_M + BEND_OVERHANG_M * (not piece.is_gentle)
        offset_m = outer_m - from_center_m(piece)
        x, y, _, _ = pose_on(piece, at_m - piece.start_m, offset_m)
        if nearest_line(network, x, y)[2] < outer_m - 0.2:
            return False
    return True


@rule
def _nth_piece(network: Network, tracing: Tracing, cell: int, mouth: int, nth: int) -> int:
    if mouth == NOBODY:
        return NOBODY
    return span_of(network, cell, crossing_at(tracing, cell, mouth)).piece + nth

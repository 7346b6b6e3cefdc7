"""Following each lane from tile to tile, and laying its pieces."""

from __future__ import annotations

from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.city.grid import HALF_TILE_M, STEP_X, STEP_Y, TILE_M
from roadsim.city.streets import Indices
from roadsim.compiled.jit import hot_rule, kernel, rule, wide
from roadsim.compiled.records import NOBODY, Rows
from roadsim.compiled.tables import Tables
from roadsim.network.catalog import CROSSINGS, CURB_END_M, Crossing, TileKind
from roadsim.network.driveways import SHORTEST_M, plot_beside
from roadsim.network.eased_lanes import LINE, Part, carry_to_port, lay_beside, offset_of, port_of
from roadsim.network.ground import eased_row
from roadsim.network.network import Lane, Network, Piece, Span, cell_of
from roadsim.network.sections import MOST_LANES

LOOP_M: Final = 11.0  # by which the longest connector outruns the way to the middle and back
SHORTEST_CURB_M: Final = 5.8
_ALONE: Final = -1  # the `arc` of a piece that is laid as one with no other
_FROM_JUNCTIONS, _FROM_SOURCES, _IN_LOOPS = range(3)


class Tracing(Tables):
    """What the tracing of lanes needs beside the network."""

    kinds: Rows[TileKind]
    crossings: Rows[Crossing]
    exits: Rows[Lane]
    kind: NDArray[np.int16]  # by cell
    junction: NDArray[np.int32]  # by cell
    upper_arms: NDArray[np.uint8]  # by cell
    first_lane: NDArray[np.int32]  # by junction
    parts: Rows[Part]
    first_part: Indices  # by line, as in the city's alignment
    from_arm: Indices


@kernel
def number_spans(network: Network, tracing: Tracing) -> None:
    """Give each cell its spans, and each junction its place and its lanes."""
    row, claims, width = 0, 0, network.extent[0].width + 2
    for cell in range(len(tracing.kind)):
        kind = tracing.kinds[int(tracing.kind[cell])]
        network.first_span[cell + 1] = network.first_span[cell] + kind.spans
        if kind.is_junction:
            junction, tracing.junction[cell] = network.junctions[row], row
            junction.x, junction.y = (cell % width - 0.5) * TILE_M, (cell // width - 0.5) * TILE_M
            junction.first_span, junction.signal = network.first_span[cell], NOBODY
            junction.first_connector, junction.connectors = kind.first_connector, kind.connectors
            junction.first_piece = network.connectors[kind.first_connector].first_piece
            tracing.first_lane[row + 1] = tracing.first_lane[row] + kind.exits
            junction.pattern, junction.first_claim = kind.pattern, claims
            row, claims = row + 1, claims + kind.connectors


@kernel
def trace_lanes(network: Network, tracing: Tracing, pieces: int) -> tuple[int, int, int]:
    """First those that leave junctions, then the rest. Counts streets, lanes and pieces."""
    streets = lanes = 0
    for stage in (_FROM_JUNCTIONS, _FROM_SOURCES, _IN_LOOPS):
        for y in range(network.extent[0].height):
            for x in range(network.extent[0].width):
                cell = cell_of(network, x, y)
                kind = tracing.kinds[int(tracing.kind[cell])]
                if kind.spans + kind.exits == 0 or kind.is_junction != (stage == _FROM_JUNCTIONS):
                    continue
                for mouth in range(CROSSINGS if kind.is_source or stage != _FROM_SOURCES else 0):
                    crossing, way = _crossing(tracing, cell, mouth), mouth // MOST_LANES
                    if kind.is_junction and crossing.leaves:
                        at_x, at_y = x + STEP_X[way], y + STEP_Y[way]
                    elif not kind.is_junction and _is_untraced(network, cell, crossing):
                        at_x, at_y, way = x, y, wide(crossing.way_out)
                    else:
                        continue
                    index = mouth % MOST_LANES
                    if index == 0:
                        street, streets = network.streets[streets], streets + 1
                        street.first_lane, street.start = lanes, 4 * cell + way
                        street.origin = tracing.junction[cell] if kind.is_junction else NOBODY
                    first_exit = CROSSINGS * int(tracing.kind[cell]) + MOST_LANES * way
                    network.lanes[lanes] = tracing.exits[first_exit + index]
                    _join_street(network, streets - 1, lanes)
                    seam = cell if stage == _IN_LOOPS else NOBODY
                    pieces = _trace(network, tracing, lanes, pieces, at_x, at_y, mouth, seam)
                    lanes += 1
    _finish_spans(network, tracing)
    return streets, lanes, pieces


@rule
def _join_street(network: Network, street: int, row: int) -> None:
    lane = network.lanes[row]
    lane.street, lane.left, lane.right = street, NOBODY, NOBODY
    if row > network.streets[street].first_lane:
        if network.extent[0].side > 0:
            lane.right, network.lanes[row - 1].left = row - 1, row
        else:
            lane.left, network.lanes[row - 1].right = row - 1, row
    network.streets[street].lanes += 1


@rule
def _crossing(tracing: Tracing, cell: int, mouth: int) -> Crossing:
    return tracing.crossings[CROSSINGS * int(tracing.kind[cell]) + mouth]


@rule
def _span_of(network: Network, cell: int, crossing: Crossing) -> Span:
    return network.spans[int(network.first_span[cell]) + crossing.span]


@rule
def _is_untraced(network: Network, cell: int, crossing: Crossing) -> bool:
    return crossing.count > 0 and _span_of(network, cell, crossing).length_m == 0


@rule
def _trace(
    network: Network, tracing: Tracing, row: int, pieces: int, x: int, y: int, mouth: int, seam: int
) -> int:
    """Follow a lane to its end. Returns the number of pieces that there are then.

    A loop begins on a `seam`, which shares no piece with its neighbors in either direction.
    """
    lane, first_piece, arc = network.lanes[row], pieces, _ALONE
    lane.junction, lane.connectors, lane.first_exit = NOBODY, 1, row
    while True:
        cell = cell_of(network, x, y)
        crossing = _crossing(tracing, cell, mouth)
        span = _span_of(network, cell, crossing)
        if span.length_m > 0:
            break  # it has come full circle
        span.lane, span.from_m, span.piece = row, lane.length_m, NOBODY
        kind = tracing.kinds[int(tracing.kind[cell])]
        if kind.is_junction:
            span.length_m = 2 * _widest_m(network, cell) + LOOP_M
            lane.junction = tracing.junction[cell]
            lane.first_connector, lane.connectors = crossing.first, crossing.count
            stub_exit = row - network.connectors[crossing.first].exit  # leads into its own lane
            lane.first_exit = tracing.first_lane[lane.junction] if kind.exits else stub_exit
            break
        pieces, arc = _lay(network, tracing, x, y, mouth, pieces, _ALONE if cell == seam else arc)
        way, arc = wide(crossing.way_out), _ALONE if cell == seam else arc
        x, y, mouth = x + STEP_X[way], y + STEP_Y[way], MOST_LANES * way + mouth % MOST_LANES
    lane.first_piece = first_piece if pieces > first_piece else NOBODY
    network.pieces[pieces - 1].is_last = True
    return pieces


@rule
def _widest_m(network: Network, cell: int) -> float:
    """From the middle of a junction to its farthest port."""
    row, widest_m = eased_row(network, cell), HALF_TILE_M
    for arm in range(0 if row == NOBODY else 4):
        own = network.skeletons[row]
        widest_m = max(widest_m, abs(port_of(own, arm)[0] - complex(own.x, own.y)))
    return widest_m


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
def _lay(
    network: Network, tracing: Tracing, x: int, y: int, mouth: int, pieces: int, arc: int
) -> tuple[int, int]:
    """Lay a lane's pieces on a tile. One that goes on with the last `arc` only lengthens that.

    Returns the number of pieces that there are then, and the last arc.
    """
    cell = cell_of(network, x, y)
    crossing = _crossing(tracing, cell, mouth)
    line, count = _line_of(network, tracing, cell, crossing)
    span = _span_of(network, cell, crossing)
    lane, is_inside = network.lanes[span.lane], False
    for index in range(count):
        piece, former = network.pieces[pieces], arc
        network.pieces[pieces] = network.pieces[crossing.first + (index if line == NOBODY else 0)]
        if line == NOBODY:
            length_m, arc = wide(piece.length_m), LINE if crossing.is_straight else _ALONE
            _move_to_tile(network, piece, x, y)
        else:
            is_reversed = tracing.from_arm[line] != mouth // MOST_LANES ^ 2
            nth = count - 1 - index if is_reversed else index
            part = tracing.parts[tracing.first_part[line] + nth]
            length_m, arc = lay_beside(piece, part, is_reversed, offset_of(piece)), wide(part.arc)
            is_inside |= not piece.is_gentle and piece.curvature * piece.side > 0
        if arc == _ALONE or arc != former or index > 0:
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
def _finish_spans(network: Network, tracing: Tracing) -> None:
    for y in range(network.extent[0].height):
        for x in range(network.extent[0].width):
            cell = cell_of(network, x, y)
            for mouth in range(CROSSINGS if tracing.kinds[int(tracing.kind[cell])].pieces else 0):
                if _crossing(tracing, cell, mouth).count > 0:
                    _finish_span(network, tracing, x, y, _crossing(tracing, cell, mouth))


@hot_rule
def _finish_span(network: Network, tracing: Tracing, x: int, y: int, own: Crossing) -> None:
    """Tell its pieces of those beside them, and the span where its driveway would lead."""
    cell = cell_of(network, x, y)
    span, count = _span_of(network, cell, own), _line_of(network, tracing, cell, own)[1]
    may_have_door = own.has_curb and span.length_m > SHORTEST_M
    for index in range(count):
        piece = network.pieces[span.piece + index]
        nth = index if piece.is_one_way else count - 1 - index
        piece.left = _nth_piece(network, tracing, cell, own.left, nth)
        piece.right = _nth_piece(network, tracing, cell, own.right, nth)
        may_have_door &= piece.is_gentle
    if may_have_door:
        span.plot = plot_beside(network, span, x, y)


@rule
def _nth_piece(network: Network, tracing: Tracing, cell: int, mouth: int, nth: int) -> int:
    if mouth == NOBODY:
        return NOBODY
    return _span_of(network, cell, _crossing(tracing, cell, mouth)).piece + nth

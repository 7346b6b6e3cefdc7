"""Following each lane from tile to tile, and laying its pieces."""

from __future__ import annotations

from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.city.grid import STEP_X, STEP_Y, TILE_M
from roadsim.compiled.jit import kernel, rule, wide
from roadsim.compiled.records import NOBODY, Rows
from roadsim.compiled.tables import Tables
from roadsim.network.catalog import CROSSINGS, Crossing, TileKind
from roadsim.network.network import Lane, Network, Span, cell_of
from roadsim.network.sections import MOST_LANES

LONGEST_CONNECTOR_M: Final = 23.0
_FROM_JUNCTIONS, _FROM_SOURCES, _IN_LOOPS = range(3)


class Tracing(Tables):
    """What the tracing of lanes needs beside the network."""

    kinds: Rows[TileKind]
    crossings: Rows[Crossing]
    exits: Rows[Lane]
    kind: NDArray[np.int16]  # by cell
    junction: NDArray[np.int32]  # by cell
    first_lane: NDArray[np.int32]  # by junction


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
                    elif not kind.is_junction and _may_begin(network, tracing, cell, crossing):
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
                    pieces = _trace(network, tracing, lanes, pieces, at_x, at_y, mouth)
                    lanes += 1
    _pair_pieces(network, tracing)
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
def _may_begin(network: Network, tracing: Tracing, cell: int, crossing: Crossing) -> bool:
    """A loop never begins within a straight, which is one piece in both directions."""
    if crossing.count == 0 or _span_of(network, cell, crossing).length_m > 0:
        return False
    is_source = tracing.kinds[int(tracing.kind[cell])].is_source
    return is_source or crossing.turns_back or network.pieces[crossing.first].curvature != 0


@rule
def _trace(
    network: Network, tracing: Tracing, row: int, pieces: int, x: int, y: int, mouth: int
) -> int:
    """Follow a lane to its end. Returns the number of pieces that there are then."""
    lane, first_piece, runs_on = network.lanes[row], pieces, False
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
            span.length_m, lane.junction = LONGEST_CONNECTOR_M, tracing.junction[cell]
            lane.first_connector, lane.connectors = crossing.first, crossing.count
            stub_exit = row - network.connectors[crossing.first].exit  # leads into its own lane
            lane.first_exit = tracing.first_lane[lane.junction] if kind.exits else stub_exit
            break
        is_line = network.pieces[crossing.first].curvature == 0 and not crossing.turns_back
        span.piece, span.curb_m, span.level = (
            pieces - (runs_on and is_line),
            crossing.curb_m,
            crossing.level,
        )
        pieces = _lay(network, lane, span, crossing, pieces, x, y)
        runs_on = network.pieces[pieces - 1].curvature == 0 and not crossing.turns_back
        way = wide(crossing.way_out)
        x, y, mouth = x + STEP_X[way], y + STEP_Y[way], MOST_LANES * way + mouth % MOST_LANES
    lane.first_piece = first_piece if pieces > first_piece else NOBODY
    network.pieces[pieces - 1].is_last = True
    return pieces


@rule
def _lay(
    network: Network, lane: Lane, span: Span, crossing: Crossing, pieces: int, x: int, y: int
) -> int:
    """Copy a crossing's pieces onto a tile, or lengthen one that is there. Counts the pieces."""
    for index in range(crossing.count):
        shape, row = network.pieces[crossing.first + index], span.piece + index
        piece = network.pieces[row]
        if row == pieces:
            network.pieces[row] = shape
            piece.x, piece.y = shape.x + (x + 0.5) * TILE_M, shape.y + (y + 0.5) * TILE_M
            piece.start_m, piece.lane, piece.is_last = lane.length_m, span.lane, False
            pieces += 1
        lane.length_m += shape.length_m
        piece.length_m = lane.length_m - piece.start_m
    span.length_m = lane.length_m - span.from_m
    return pieces


@rule
def _pair_pieces(network: Network, tracing: Tracing) -> None:
    for cell in range(len(tracing.kind)):
        for mouth in range(CROSSINGS if tracing.kinds[int(tracing.kind[cell])].pieces else 0):
            own = _crossing(tracing, cell, mouth)
            for index in range(own.count):
                piece = network.pieces[_span_of(network, cell, own).piece + index]
                nth = index if piece.is_one_way else own.count - 1 - index
                piece.left = _nth_piece(network, tracing, cell, own.left, nth)
                piece.right = _nth_piece(network, tracing, cell, own.right, nth)


@rule
def _nth_piece(network: Network, tracing: Tracing, cell: int, mouth: int, nth: int) -> int:
    if mouth == NOBODY:
        return NOBODY
    return _span_of(network, cell, _crossing(tracing, cell, mouth)).piece + nth

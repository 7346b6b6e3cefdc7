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

LONGEST_CONNECTOR_M: Final = 23.0
_FROM_JUNCTIONS, _FROM_SOURCES, _IN_LOOPS = range(3)


class Tracing(Tables):
    """What the tracing of lanes needs beside the network."""

    kinds: Rows[TileKind]
    crossings: Rows[Crossing]
    kind: NDArray[np.int16]  # by cell
    junction: NDArray[np.int32]  # by cell
    first_lane: NDArray[np.int32]  # by junction
    starts: NDArray[np.int32]  # by lane: four times the cell that it leads out of, plus its way


@kernel
def number_spans(network: Network, draft: Tracing) -> None:
    """Give each cell its spans, and each junction its place and its lanes."""
    row, width = 0, network.extent[0].width + 2
    for cell in range(len(draft.kind)):
        kind = draft.kinds[int(draft.kind[cell])]
        network.first_span[cell + 1] = network.first_span[cell] + kind.spans
        if kind.is_junction:
            junction, draft.junction[cell] = network.junctions[row], row
            junction.x, junction.y = (cell % width - 0.5) * TILE_M, (cell // width - 0.5) * TILE_M
            junction.first_span, junction.signal = network.first_span[cell], NOBODY
            junction.first_connector, junction.connectors = kind.first_connector, kind.connectors
            junction.control, junction.has_priority = kind.control, kind.has_priority
            draft.first_lane[row + 1] = draft.first_lane[row] + kind.exits
            row += 1


@kernel
def trace_lanes(network: Network, draft: Tracing, pieces: int) -> tuple[int, int]:
    """Trace the lanes that leave junctions, then those that meet none. Counts lanes and pieces."""
    lanes = 0
    for stage in (_FROM_JUNCTIONS, _FROM_SOURCES, _IN_LOOPS):
        for y in range(network.extent[0].height):
            for x in range(network.extent[0].width):
                cell = cell_of(network, x, y)
                kind = draft.kinds[int(draft.kind[cell])]
                if kind.spans + kind.exits == 0 or kind.is_junction != (stage == _FROM_JUNCTIONS):
                    continue
                for mouth in range(CROSSINGS if kind.is_source or stage != _FROM_SOURCES else 0):
                    crossing, way = _crossing(draft, cell, mouth), mouth >> 1
                    if kind.is_junction and crossing.leaves:
                        at_x, at_y = x + STEP_X[way], y + STEP_Y[way]
                    elif not kind.is_junction and _may_begin(network, draft, cell, crossing):
                        at_x, at_y, way = x, y, wide(crossing.way_out)
                    else:
                        continue
                    draft.starts[lanes] = 4 * cell + way
                    network.lanes[lanes].is_ring = _crossing(draft, cell, 2 * way).on_ring
                    pieces = _trace(network, draft, lanes, pieces, at_x, at_y, mouth)
                    lanes += 1
    _pair_pieces(network, draft)
    return lanes, pieces


@rule
def _crossing(draft: Tracing, cell: int, mouth: int) -> Crossing:
    return draft.crossings[CROSSINGS * int(draft.kind[cell]) + mouth]


@rule
def _span_of(network: Network, cell: int, crossing: Crossing) -> Span:
    return network.spans[int(network.first_span[cell]) + crossing.span]


@rule
def _may_begin(network: Network, draft: Tracing, cell: int, crossing: Crossing) -> bool:
    """A loop never begins within a straight, which is one piece in both directions."""
    if crossing.count == 0 or _span_of(network, cell, crossing).length_m > 0:
        return False
    is_source = draft.kinds[int(draft.kind[cell])].is_source
    return is_source or crossing.turns_back or network.pieces[crossing.first].curvature != 0


@rule
def _trace(
    network: Network, draft: Tracing, row: int, pieces: int, x: int, y: int, mouth: int
) -> int:
    """Follow a lane to its end. Returns the number of pieces that there are then."""
    lane, first_piece, runs_on = network.lanes[row], pieces, False
    lane.junction, lane.connectors, lane.first_exit, lane.twin = NOBODY, 1, row, NOBODY
    if mouth & 1:
        lane.is_second, lane.twin, network.lanes[row - 1].twin = True, row - 1, row
    while True:
        cell = cell_of(network, x, y)
        crossing = _crossing(draft, cell, mouth)
        span = _span_of(network, cell, crossing)
        if span.length_m > 0:
            break  # it has come full circle
        span.lane, span.from_m, span.piece = row, lane.length_m, NOBODY
        kind = draft.kinds[int(draft.kind[cell])]
        if kind.is_junction:
            span.length_m, lane.junction = LONGEST_CONNECTOR_M, draft.junction[cell]
            lane.first_connector, lane.connectors = crossing.first, crossing.count
            stub_exit = row - network.connectors[crossing.first].exit  # leads into its own lane
            lane.first_exit = draft.first_lane[lane.junction] if kind.exits else stub_exit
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
        x, y, mouth = x + STEP_X[way], y + STEP_Y[way], 2 * way + (mouth & 1)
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
def _pair_pieces(network: Network, draft: Tracing) -> None:
    for cell in range(len(draft.kind)):
        for mouth in range(CROSSINGS if draft.kinds[int(draft.kind[cell])].pieces else 0):
            own = _crossing(draft, cell, mouth)
            if own.count > 0 and own.beside != NOBODY:
                first = _span_of(network, cell, own).piece
                other = _span_of(network, cell, _crossing(draft, cell, wide(own.beside))).piece
                for index in range(own.count):
                    piece = network.pieces[first + index]
                    piece.beside = other + (index if piece.is_one_way else own.count - 1 - index)

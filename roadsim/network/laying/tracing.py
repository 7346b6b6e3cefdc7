"""Following each lane from tile to tile."""

from __future__ import annotations

from typing import Final

from roadsim.city.grid import HALF_TILE_M, STEP_X, STEP_Y, TILE_M
from roadsim.city.lanes.strips import MOST_LANES
from roadsim.compiled.jit import hot_rule, kernel, rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.ground import eased_row
from roadsim.network.laying.eased_lanes import port_of
from roadsim.network.laying.spans import (
    ALONE,
    Tracing,
    crossing_at,
    finish_spans,
    lay_span,
    span_of,
)
from roadsim.network.network import Lane, Network, cell_of
from roadsim.network.pieces import piece_at
from roadsim.network.tiles.catalog import CROSSINGS, TileKind

LOOP_M: Final = 11.0  # by which the longest connector outruns the way to the middle and back
_FROM_JUNCTIONS, _FROM_SOURCES, _FROM_TAPERS, _IN_LOOPS = range(4)
_Counts = tuple[int, int, int]  # of streets, lanes and pieces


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
            junction.is_narrow = kind.is_narrow
            row, claims = row + 1, claims + kind.connectors


@kernel
def trace_lanes(network: Network, tracing: Tracing, pieces: int) -> _Counts:
    """First those that leave junctions, then the rest."""
    laid = wide(0), wide(0), pieces
    for stage in (_FROM_JUNCTIONS, _FROM_SOURCES, _FROM_TAPERS, _IN_LOOPS):
        for y in range(network.extent[0].height):
            for x in range(network.extent[0].width):
                kind = tracing.kinds[int(tracing.kind[cell_of(network, x, y)])]
                for mouth in range(CROSSINGS if _is_due(kind, stage) else 0):
                    if _begins(network, tracing, stage, x, y, mouth):
                        laid = _lay_lane(network, tracing, stage, x, y, mouth, laid)
    finish_spans(network, tracing)
    for row in range(laid[1]):
        _find_sorting(network, network.lanes[row])
    return laid


@hot_rule
def _is_due(kind: TileKind, stage: int) -> bool:
    """Whether any lane may begin on such a tile at this stage."""
    if kind.spans + kind.exits == 0 or kind.is_junction != (stage == _FROM_JUNCTIONS):
        return False
    if stage == _FROM_SOURCES:
        return kind.is_source
    return stage != _FROM_TAPERS or kind.is_narrow


@hot_rule
def _begins(network: Network, tracing: Tracing, stage: int, x: int, y: int, mouth: int) -> bool:
    cell = cell_of(network, x, y)
    crossing = crossing_at(tracing, cell, mouth)
    if stage == _FROM_JUNCTIONS:
        return crossing.leaves
    is_untraced = crossing.count > 0 and span_of(network, cell, crossing).length_m == 0
    return is_untraced and (stage != _FROM_TAPERS or _opens(network, tracing, x, y, mouth))


@rule
def _lay_lane(
    network: Network, tracing: Tracing, stage: int, x: int, y: int, mouth: int, laid: _Counts
) -> _Counts:
    (streets, lanes, pieces), cell, index = laid, cell_of(network, x, y), mouth % MOST_LANES
    if stage == _FROM_JUNCTIONS:
        way, origin = mouth // MOST_LANES, int(tracing.junction[cell])
        x, y = x + STEP_X[way], y + STEP_Y[way]
    else:
        way, origin = wide(crossing_at(tracing, cell, mouth).way_out), wide(NOBODY)
    if index == 0:
        street, streets = network.streets[streets], streets + 1
        street.first_lane, street.start, street.origin = lanes, 4 * cell + way, origin
    first_exit = CROSSINGS * int(tracing.kind[cell]) + MOST_LANES * way
    network.lanes[lanes] = tracing.exits[first_exit + index]
    if stage == _FROM_TAPERS:
        first = span_of(network, cell, crossing_at(tracing, cell, mouth - index))
        _join_street(network, network.lanes[first.lane].street, lanes)
    else:
        _join_street(network, streets - 1, lanes)
        network.streets[streets - 1].lanes += 1
    seam = cell if stage == _IN_LOOPS else NOBODY
    return streets, lanes + 1, _trace(network, tracing, lanes, pieces, x, y, mouth, seam)


@rule
def _join_street(network: Network, street: int, row: int) -> None:
    """A lane comes with the numbers of its neighbors, in place of their rows."""
    lane, first = network.lanes[row], network.streets[street].first_lane
    lane.street = street
    if lane.left != NOBODY:
        lane.left += first
        network.lanes[lane.left].right = row
    if lane.right != NOBODY:
        lane.right += first
        network.lanes[lane.right].left = row


@rule
def _opens(network: Network, tracing: Tracing, x: int, y: int, mouth: int) -> bool:
    way = mouth // MOST_LANES
    return not crossing_at(
        tracing, cell_of(network, x - STEP_X[way], y - STEP_Y[way]), mouth
    ).leaves


@rule
def _find_sorting(network: Network, lane: Lane) -> None:
    lane.sorting_m, row = lane.length_m, wide(lane.first_piece)
    if lane.is_marked and row != NOBODY:
        while not network.pieces[row].is_last:
            row += 1
        if network.pieces[row].is_gentle:
            lane.sorting_m = network.pieces[piece_at(network, row, -1.0)].start_m


@rule
def _trace(
    network: Network, tracing: Tracing, row: int, pieces: int, x: int, y: int, mouth: int, seam: int
) -> int:
    """Follow a lane to its end. Returns the number of pieces that there are then.

    A loop begins on a `seam`, which shares no piece with its neighbors in either direction.
    """
    lane, first_piece, arc = network.lanes[row], pieces, ALONE
    lane.junction, lane.connectors, lane.first_exit = NOBODY, 1, row
    while True:
        cell = cell_of(network, x, y)
        crossing = crossing_at(tracing, cell, mouth)
        span = span_of(network, cell, crossing)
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
            lane.is_marked, lane.shares_gateway = crossing.is_marked, crossing.shares_gateway
            lane.ends_narrow = crossing.is_narrow and lane.length_m > 0
            lane.starts_narrow &= lane.length_m > 0
            break
        pieces, arc = lay_span(
            network, tracing, x, y, mouth, pieces, ALONE if cell == seam else arc
        )
        way, arc = wide(crossing.way_out), ALONE if cell == seam else arc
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

"""Compiling a city's tiles into a network. Which side traffic keeps to is decided here alone."""

from __future__ import annotations

from typing import Final, cast

import numpy as np
from numpy.typing import NDArray

from roadsim.jit import kernel, rule
from roadsim.mapfile.city import City
from roadsim.mapfile.grid import CROSSROADS, STEP_X, STEP_Y, TILE_M
from roadsim.network.junctions import connectors_of_shape, first_pieces, movement_shapes
from roadsim.network.network import (
    Connector,
    Extent,
    Junction,
    Lane,
    Network,
    Piece,
    Span,
    Turn,
    cell_of,
)
from roadsim.network.plazas import ARM_COUNT, main_arms
from roadsim.records import NOBODY, Rows, new_rows, raw
from roadsim.tables import Tables

LONGEST_CONNECTOR_M: Final = 23.0
ROUND_TRIP_APPEAL: Final = 0.15  # of a lane that only leads back to where it began
CURB_END_M: Final = 0.3  # short of the tile's end
DEAD_END_CURB_M: Final = 3.0  # beyond it, cars swing out to turn


class Draft(Tables):
    """What the tracing of lanes needs beside the network."""

    arms: NDArray[np.uint8]  # by cell
    junction: NDArray[np.int32]  # by cell
    first_lane: NDArray[np.int32]  # by junction
    shapes: NDArray[np.int64]  # each movement's first piece, and then the number of pieces


def build_network(city: City, keep_left: bool = False) -> Network:
    side, main = -1 if keep_left else 1, np.pad(main_arms(city.arms), 1)
    arms = np.pad(city.arms, 1).ravel()
    arm_counts = ARM_COUNT[arms]
    cells = np.flatnonzero(arm_counts > 2)
    first_span, first_lane = _starts(arm_counts), _starts(arm_counts[cells])

    junctions = new_rows(Junction, len(cells))
    rows, columns = np.divmod(cells, city.width + 2)
    junctions["x"], junctions["y"] = (columns - 0.5) * TILE_M, (rows - 0.5) * TILE_M
    junctions["first_span"] = first_span[cells]
    lit = _may_have_lights(main).ravel()[cells] & city.settings.lights
    junctions["signal"] = np.where(lit, np.cumsum(lit) - 1, NOBODY)
    connectors = _share_connectors(junctions, arms[cells], main.ravel()[cells], side)

    # Room for the most that there could be. Memory that is never written costs nothing.
    shapes = np.concatenate([raw(shape) for shape in movement_shapes(side)])
    street_spans = int(first_span[-1] - first_lane[-1])
    pieces = new_rows(Piece, len(shapes) + street_spans + 5 * int((arm_counts == 1).sum()))
    raw(pieces)[: len(shapes)] = shapes
    network = Network(
        pieces=pieces,
        lanes=new_rows(Lane, int(first_lane[-1]) + street_spans // 2),
        connectors=connectors,
        junctions=junctions,
        spans=new_rows(Span, int(first_span[-1])),
        extent=new_rows(Extent, 1),
        first_span=first_span,
        solid=np.pad(city.tiles > CROSSROADS, 1, constant_values=True).ravel(),
    )
    network.extent[0].width, network.extent[0].height = city.width, city.height
    draft = Draft(
        arms=arms,
        junction=np.zeros(len(arms), np.int32),
        first_lane=first_lane,
        shapes=first_pieces(side),
    )
    draft.junction[cells] = np.arange(len(cells))
    lane_count, piece_count = _trace_lanes(network, draft)
    network.lanes = cast("Rows[Lane]", network.lanes[:lane_count])
    network.pieces = cast("Rows[Piece]", network.pieces[:piece_count])
    network.lanes["limit_mps"] = city.settings.speed_limit_mps
    starts = np.searchsorted(first_lane, np.arange(lane_count), side="right") - 1
    network.lanes["appeal"] = np.where(network.lanes["junction"] == starts, ROUND_TRIP_APPEAL, 1)
    return network


def _starts(counts: NDArray[np.uint8]) -> NDArray[np.int32]:
    """Where each of these runs begins, and then where the last one ends."""
    starts = np.zeros(len(counts) + 1, np.int32)
    _add_up(counts, starts)
    return starts


@kernel
def _add_up(counts: NDArray[np.uint8], starts: NDArray[np.int32]) -> None:
    """np.cumsum would keep Python's lock, and on a huge map that stops the window."""
    for index in range(len(counts)):
        starts[index + 1] = starts[index] + counts[index]


def _may_have_lights(main: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Junctions that touch are crossed in one go, which lights inside them would prevent."""
    junction = np.pad(ARM_COUNT[main] > 2, 1)
    touches = junction[:-2, 1:-1] | junction[2:, 1:-1] | junction[1:-1, :-2] | junction[1:-1, 2:]
    return np.asarray((main == CROSSROADS) & ~touches)


def _share_connectors(
    junctions: Rows[Junction], arms: NDArray[np.uint8], main: NDArray[np.uint8], side: int
) -> Rows[Connector]:
    """Point each junction at its shape's connectors. The first leads a lane into itself."""
    seam = new_rows(Connector, 1)
    seam["first_piece"], seam["appeal"] = NOBODY, 1.0
    shapes, shape_of = np.unique(arms << 4 | main, return_inverse=True)
    tables = [
        seam,
        *(connectors_of_shape(shape >> 4, shape & 15, side) for shape in shapes.tolist()),
    ]
    counts = np.array([len(table) for table in tables])
    junctions["first_connector"] = np.cumsum(counts)[shape_of]
    junctions["connectors"] = counts[1:][shape_of]
    return cast(
        "Rows[Connector]", np.concatenate([raw(table) for table in tables]).view(seam.dtype)
    )


@kernel
def _trace_lanes(network: Network, draft: Draft) -> tuple[int, int]:
    """Trace the lanes that leave junctions, then those that meet none. Counts lanes and pieces."""
    lanes, pieces = 0, int(draft.shapes[16])
    for from_junctions in (True, False):
        for y in range(network.extent[0].height):
            for x in range(network.extent[0].width):
                cell = cell_of(network, x, y)
                arms = int(draft.arms[cell])
                for arm in range(4):
                    if not arms >> arm & 1:
                        continue
                    if from_junctions and ARM_COUNT[arms] > 2:
                        start = x + STEP_X[arm], y + STEP_Y[arm], arm
                    elif from_junctions or arms in (5, 10):  # never start within a straight
                        continue
                    elif network.spans[_span_of(network, draft, cell, arm)].length_m == 0:
                        start = x, y, (arm + 2) & 3
                    else:
                        continue
                    pieces = _trace(network, draft, lanes, pieces, start[0], start[1], start[2])
                    lanes += 1
    _pair_pieces(network, draft)
    return lanes, pieces


@rule
def _span_of(network: Network, draft: Draft, cell: int, arm: int) -> int:
    """The span of those who enter a cell by this arm."""
    return int(network.first_span[cell]) + int(ARM_COUNT[draft.arms[cell] & (1 << arm) - 1])


@rule
def _trace(network: Network, draft: Draft, row: int, pieces: int, x: int, y: int, way: int) -> int:
    """Follow a lane to its end. Returns the number of pieces that there are then."""
    lane, first_piece = network.lanes[row], pieces
    lane.junction, lane.connectors, lane.first_exit = NOBODY, 1, row
    while True:
        cell, arm = cell_of(network, x, y), (way + 2) & 3
        span_row, arms = _span_of(network, draft, cell, arm), int(draft.arms[cell])
        span = network.spans[span_row]
        if span.length_m > 0:
            break  # it has come full circle
        span.lane, span.from_m, span.piece = row, lane.length_m, NOBODY
        if ARM_COUNT[arms] > 2:
            span.length_m, lane.junction = LONGEST_CONNECTOR_M, draft.junction[cell]
            junction, exits = network.junctions[lane.junction], int(ARM_COUNT[arms])
            lane.first_exit, lane.connectors = draft.first_lane[lane.junction], exits
            entry = span_row - junction.first_span
            lane.first_connector = junction.first_connector + entry * exits
            break
        turn = Turn.BACK.value
        for onward in (0, 1, 3):
            if arms >> ((way + onward) & 3) & 1:
                turn = onward
        runs_on = turn == Turn.STRAIGHT and pieces > first_piece
        if runs_on and network.pieces[pieces - 1].length_m % TILE_M == 0:
            network.pieces[pieces - 1].length_m += TILE_M
            span.piece, span.length_m = pieces - 1, TILE_M
        else:
            span.piece = pieces
            pieces = _lay(network, draft, span, way * 4 + turn, x, y)
        span.curb_m = _curb_m(network.pieces[span.piece], span, turn)
        lane.length_m += span.length_m
        way = (way + turn) & 3
        x, y = x + STEP_X[way], y + STEP_Y[way]
    lane.first_piece = first_piece if pieces > first_piece else NOBODY
    network.pieces[pieces - 1].is_last = True
    return pieces


@rule
def _lay(network: Network, draft: Draft, span: Span, movement: int, x: int, y: int) -> int:
    """Copy a movement's shape onto a tile. Returns the number of pieces that there are then."""
    pieces = span.piece
    for shape in range(draft.shapes[movement], draft.shapes[movement + 1]):
        network.pieces[pieces] = network.pieces[shape]
        piece = network.pieces[pieces]
        piece.x, piece.y = piece.x + (x + 0.5) * TILE_M, piece.y + (y + 0.5) * TILE_M
        piece.start_m, piece.lane, piece.is_last = span.from_m + span.length_m, span.lane, False
        span.length_m += piece.length_m
        pieces += 1
    return pieces


@rule
def _curb_m(piece: Piece, span: Span, turn: int) -> float:
    if turn == Turn.BACK:
        return DEAD_END_CURB_M
    return 0.0 if piece.curvature * piece.side > 0 else span.length_m - CURB_END_M


@rule
def _pair_pieces(network: Network, draft: Draft) -> None:
    for cell in range(len(draft.arms)):
        if ARM_COUNT[draft.arms[cell]] == 2:
            first = int(network.first_span[cell])
            one, other = network.spans[first].piece, network.spans[first + 1].piece
            network.pieces[one].oncoming, network.pieces[other].oncoming = other, one

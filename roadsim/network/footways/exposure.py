"""Finding the footways that vehicles sweep in the ordinary way, as at the loop of a dead end.

Drivers watch for whoever is on one, so no shape of road needs a rule of its own.
"""

from __future__ import annotations

import math
from typing import Final

from roadsim.city.grid import Turn
from roadsim.compiled.jit import kernel, rule, wide
from roadsim.compiled.records import NOBODY
from roadsim.network.footways.tables import Crosswalk, Footways, point_on
from roadsim.network.ground import is_by_line
from roadsim.network.network import Network, Piece, Span, cell_of, connectors_of, spans_in, tile_of
from roadsim.network.shapes import locate

SIDE_M, NOSE_M = 1.0, 3.2  # of a truck, from the middle of its rear axle
CLEAR_M: Final = 0.9  # from a vehicle to a footway's line
SHUNNED: Final = 2.0  # times as long as it is, to one who could keep off an exposed sidewalk
APART_M: Final = 3.0  # between the places that are tried


@kernel
def mark_exposed(network: Network, ways: Footways) -> None:
    for row in range(len(ways.footways)):
        footway = ways.footways[row]
        if footway.back < row:
            footway.is_exposed = ways.footways[footway.back].is_exposed
            continue
        count = 1 if footway.crosswalk != NOBODY else 1 + int(footway.length_m / APART_M)
        for nth in range(count + 1):
            x, y = point_on(footway, footway.length_m * nth / count, 0.0)
            footway.is_exposed |= is_swept(network, x, y, footway.cos, footway.sin)
        if footway.crosswalk != NOBODY:
            footway.is_exposed |= is_askew(network, ways.crosswalks[footway.crosswalk])
        elif footway.is_exposed:
            footway.cost_s = ways.footways[footway.back].cost_s = SHUNNED * footway.cost_s


@rule
def is_askew(network: Network, crosswalk: Crosswalk) -> bool:
    """Whether it lies along a street, where a place in a lane does not tell where a nose is."""
    for row in spans_in(network, crosswalk.tile_x, crosswalk.tile_y):
        span = network.spans[row]
        if crosswalk.junction == NOBODY and (
            span.piece == NOBODY or not network.pieces[span.piece].is_gentle
        ):
            return True
    return False


@rule
def is_swept(network: Network, x_m: float, y_m: float, cos: float, sin: float) -> bool:
    """A flyover's other road passes over or under one who walks this way."""
    own_x, own_y = tile_of(x_m), tile_of(y_m)
    reach = int(is_by_line(network, cell_of(network, own_x, own_y)))
    for y in range(own_y - reach, own_y + reach + 1):
        for x in range(own_x - reach, own_x + reach + 1):
            for row in spans_in(network, x, y):
                span = network.spans[row]
                if span.level != 0 and crosses(network.pieces[span.piece], cos, sin):
                    continue
                if sweeps(network, span, x_m, y_m):
                    return True
    return False


@rule
def crosses(piece: Piece, cos: float, sin: float) -> bool:
    return abs(piece.cos * cos + piece.sin * sin) < 0.8


@rule
def sweeps(network: Network, span: Span, x: float, y: float) -> bool:
    """A turn back in a junction is so rare that its driver watches out anyway."""
    if span.piece != NOBODY:
        return comes_near(network, wide(span.piece), span.from_m + span.length_m, x, y)
    lane = network.lanes[span.lane]
    junction = network.junctions[lane.junction]
    for row in connectors_of(lane):
        connector, east, south = network.connectors[row], x - junction.x, y - junction.y
        first = wide(connector.first_piece)
        if connector.turn != Turn.BACK and comes_near(network, first, math.inf, east, south):
            return True
    return False


@rule
def comes_near(network: Network, row: int, until_m: float, x: float, y: float) -> bool:
    """Whether a piece does, or those that follow it up to a place."""
    while True:
        piece = network.pieces[row]
        along_m, offset_m, _, _ = locate(piece, x, y)
        is_outside = offset_m * piece.side * piece.curvature < 0
        radius_m = 1 / abs(piece.curvature) if is_outside else 0.0
        room_m = CLEAR_M + math.hypot(radius_m + SIDE_M, NOSE_M * is_outside) - radius_m
        if abs(offset_m) < room_m and -1 < along_m < piece.length_m + NOSE_M * is_outside + 1:
            return True
        if piece.is_last or piece.start_m + piece.length_m > until_m - 0.01:
            return False
        row += 1

"""The connectors of an eased junction: its pattern's, but joining its arms where those lie."""

from __future__ import annotations

import cmath
import math
from typing import Final

from roadsim.city.grid import GENTLE_M, HALF_TILE_M, STEP_X, STEP_Y, Turn
from roadsim.compiled.jit import kernel, rule
from roadsim.compiled.records import NOBODY
from roadsim.network.ground import eased_row
from roadsim.network.laying.eased_lanes import carry_to_port, port_of, set_start
from roadsim.network.network import Connector, Junction, Network, Skeleton, cell_of, tile_of
from roadsim.network.shapes import offset_of, pose_on

MOST_PIECES: Final = 6  # of a connector
STRAIGHT: Final = 2e-5  # a curvature that moves no connector's end by a centimeter
SLIVER_M: Final = 0.01

Bend = tuple[float, float]  # a curvature and a length


@kernel
def lay_connectors(network: Network, pieces: int) -> int:
    """Their pieces, after so many others. Returns how many there are then."""
    for row in range(len(network.junctions)):
        junction = network.junctions[row]
        if _skeleton_row(network, junction) != NOBODY:
            skeleton = network.skeletons[_skeleton_row(network, junction)]
            junction.is_eased, junction.first_piece = True, pieces
            for index in range(junction.connectors):
                connector = network.connectors[junction.first_connector + index]
                pieces = _lay(network, junction, skeleton, connector, pieces)
    return pieces


@rule
def _skeleton_row(network: Network, junction: Junction) -> int:
    return eased_row(network, cell_of(network, tile_of(junction.x), tile_of(junction.y)))


@rule
def _lay(
    network: Network, junction: Junction, skeleton: Skeleton, connector: Connector, first: int
) -> int:
    shape, origin = network.pieces[connector.first_piece], complex(junction.x, junction.y)
    port, outward = port_of(skeleton, connector.way_in ^ 2)
    at, facing, row = port - origin - 1j * offset_of(shape) * outward, -outward, first
    if connector.turn == Turn.BACK or connector.is_stub:
        lead_m = max(((port - complex(skeleton.x, skeleton.y)) / outward).real - HALF_TILE_M, 0.0)
        while row == first or not network.pieces[row - 1].is_last:
            network.pieces[row] = network.pieces[connector.first_piece + row - first]
            piece, inset_m = network.pieces[row], lead_m * (row > first)
            carry_to_port(piece, port - origin - inset_m * outward, outward, connector.way_in ^ 2)
            piece.start_m += inset_m
            piece.length_m = max(piece.length_m + lead_m * (piece.curvature == 0), SLIVER_M)
            row += 1
        return row
    end, onward = port_of(skeleton, connector.way_out)
    way = complex(STEP_X[connector.way_out], STEP_Y[connector.way_out])
    end += 1j * (complex(connector.end_x, connector.end_y) / way).imag * onward - origin
    start_m = 0.0
    for curvature, length_m in _gentlest((end - at) / facing, onward / facing):
        if length_m > SLIVER_M:
            network.pieces[row] = shape
            piece, row = network.pieces[row], row + 1
            set_start(piece, at, facing)
            piece.curvature, piece.is_gentle = curvature, abs(curvature) < 1 / GENTLE_M
            piece.start_m, piece.length_m, piece.is_last = start_m, length_m, False
            x, y, cos, sin = pose_on(piece, length_m, 0.0)
            at, facing, start_m = complex(x, y), complex(cos, sin), start_m + piece.length_m
    network.pieces[row - 1].is_last = True
    return row


@rule
def _gentlest(end: complex, facing: complex) -> tuple[Bend, Bend]:
    """From the origin, heading east: an arc and a line in either order, or else two arcs."""
    ahead = (end * (1 + facing).conjugate()).real
    reach = abs(end) ** 2 / (ahead + math.sqrt(ahead**2 + 2 * (1 - facing.real) * abs(end) ** 2))
    joint = (reach + end - reach * facing) / 2
    one, other = _arc(joint), _arc((end - joint) / (joint / abs(joint)) ** 2)
    tightest, turned = max(abs(one[0]), abs(other[0])), cmath.phase(facing)
    if tightest == 0:
        return (0.0, abs(end)), (0.0, 0.0)
    if abs(turned) > 0.01:
        after_m = end.imag / facing.imag  # from where their lines cross
        before_m = end.real - after_m * facing.real
        if min(before_m, after_m) * tightest > abs(math.tan(turned / 2)):
            curvature = math.tan(turned / 2) / min(before_m, after_m)
            arc, line = (curvature, turned / curvature), (0.0, abs(before_m - after_m))
            return (line, arc) if before_m > after_m else (arc, line)
    return one, other


@rule
def _arc(chord: complex) -> Bend:
    curvature = 2 * chord.imag / abs(chord) ** 2
    if abs(curvature) < STRAIGHT:
        return 0.0, abs(chord)
    return curvature, 2 * cmath.phase(chord) / curvature

"""The connectors of an eased junction. They are its pattern's, but join its arms where those lie.

So it has connectors and conflicts of its own, while other junctions share theirs.
"""

from __future__ import annotations

import cmath
import math
from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.city.cells import counted_out
from roadsim.city.grid import GENTLE_M, HALF_TILE_M, STEP_X, STEP_Y, Turn
from roadsim.city.streets import Indices
from roadsim.compiled.jit import kernel, rule, wide
from roadsim.compiled.records import NOBODY, Table, concatenated, raw
from roadsim.network.eased_lanes import carry_to_port, offset_of, port_of, set_start
from roadsim.network.ground import eased_row
from roadsim.network.network import (
    APART_DM,
    Connector,
    Junction,
    Network,
    Piece,
    Skeleton,
    cell_of,
    tile_of,
)
from roadsim.network.shapes import pose_on

MOST_PIECES: Final = 6  # of a connector
STRAIGHT: Final = 2e-5  # a curvature that moves no connector's end by a centimeter
SLIVER_M: Final = 0.01
SAMPLES: Final = 32  # along each connector, at which its gaps to the others are measured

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
        lead_m = ((port - complex(skeleton.x, skeleton.y)) / outward).real - HALF_TILE_M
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


def give_own_connectors(network: Network) -> None:
    """To the eased junctions, which share their pattern's until now."""
    junctions, eased = network.junctions, np.flatnonzero(network.junctions["is_eased"])
    if not len(eased):
        return
    firsts, counts = junctions["first_connector"][eased], junctions["connectors"][eased]
    own = raw(network.connectors)[_ranges(firsts, counts)].view(network.connectors.dtype)
    widths = np.repeat(counts, counts)
    conflicts = raw(network.conflicts)[_ranges(own["first_conflict"], widths)]
    own["first_conflict"] = len(network.conflicts) + np.cumsum(widths) - widths
    junctions["first_connector"][eased] = len(network.connectors) + np.cumsum(counts) - counts
    network.connectors = concatenated([network.connectors, own])
    network.conflicts = concatenated([network.conflicts, conflicts.view(network.conflicts.dtype)])
    _measure(network, eased, np.zeros((counts.max(), SAMPLES), np.complex128))


def _ranges(firsts: Table, counts: Table) -> Indices:
    of, nth = counted_out(counts)
    return np.asarray(firsts[of] + nth)


@kernel
def _measure(network: Network, eased: Indices, points: NDArray[np.complex128]) -> None:
    for row in eased:
        junction = network.junctions[row]
        first_piece = wide(junction.first_piece)
        for index in range(junction.connectors):
            connector = network.connectors[junction.first_connector + index]
            first_piece = _describe(network, connector, first_piece)
            _sample(network, connector, points, index)
            for other in range(index):
                conflict = network.conflicts[connector.first_conflict + other]
                if 0 < conflict.gap_dm < APART_DM:  # or it follows from where they lead
                    its = network.connectors[junction.first_connector + other]
                    conflict.gap_dm = min(int(10 * _closest_m(points, index, other)), APART_DM - 1)
                    network.conflicts[its.first_conflict + index].gap_dm = conflict.gap_dm


@rule
def _describe(network: Network, connector: Connector, first: int) -> int:
    """By its pieces. Returns the row after those."""
    last, connector.curvature = first, abs(network.pieces[first].curvature)
    while not network.pieces[last].is_last:
        last += 1
        connector.curvature = max(connector.curvature, abs(network.pieces[last].curvature))
    piece: Piece = network.pieces[last]
    connector.first_piece, connector.length_m = first, piece.start_m + piece.length_m
    connector.end_x, connector.end_y, _, _ = pose_on(piece, piece.length_m, 0.0)
    connector.parted_m = math.inf
    return last + 1


@rule
def _sample(
    network: Network, connector: Connector, points: NDArray[np.complex128], index: int
) -> None:
    row = wide(connector.first_piece)
    for sample in range(SAMPLES):
        along_m = connector.length_m * sample / (SAMPLES - 1)
        while not network.pieces[row].is_last and along_m > network.pieces[row + 1].start_m:
            row += 1
        x, y, _, _ = pose_on(network.pieces[row], along_m - network.pieces[row].start_m, 0.0)
        points[index, sample] = complex(x, y)


@rule
def _closest_m(points: NDArray[np.complex128], one: int, other: int) -> float:
    least = math.inf
    for mine in range(SAMPLES):
        for its in range(SAMPLES):
            apart = points[one, mine] - points[other, its]
            least = min(least, apart.real**2 + apart.imag**2)
    return math.sqrt(least)

"""Measuring the gaps between the connectors of a junction that has its own.

An eased one has, since no other has its shape. So has a narrow one, where lanes are too close for
their lines to tell who can pass whom, and the whole of a truck's way is measured.
"""

from __future__ import annotations

import math
from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.city.cells import counted_out
from roadsim.city.streets import Indices
from roadsim.compiled.jit import kernel, rule, wide
from roadsim.compiled.records import Table, concatenated, raw
from roadsim.network.network import APART_DM, Connector, Network, Piece
from roadsim.network.shapes import pose_on

SAMPLES: Final = 32  # along each connector
BODY_M: Final = (0.0, -1.6, 1.6, 3.2)  # points of a truck, ahead of its rear axle
LEAD_M: Final = 3.0  # before and beyond a narrow junction, over which they are followed
# By which the lines of two trucks must be further apart than their bodies' middles.
SWING_DM: Final = 15

Points = NDArray[np.complex128]  # by connector, then by point of the body and sample


def give_own_connectors(network: Network) -> None:
    """To those junctions, which share their pattern's until now."""
    junctions = network.junctions
    rows = np.flatnonzero(junctions["is_eased"] | junctions["is_narrow"])
    if not len(rows):
        return
    firsts, counts = junctions["first_connector"][rows], junctions["connectors"][rows]
    own = raw(network.connectors)[_ranges(firsts, counts)].view(network.connectors.dtype)
    widths = np.repeat(counts, counts)
    conflicts = raw(network.conflicts)[_ranges(own["first_conflict"], widths)]
    own["first_conflict"] = len(network.conflicts) + np.cumsum(widths) - widths
    junctions["first_connector"][rows] = len(network.connectors) + np.cumsum(counts) - counts
    network.connectors = concatenated([network.connectors, own])
    network.conflicts = concatenated([network.conflicts, conflicts.view(network.conflicts.dtype)])
    _measure(network, rows, np.zeros((counts.max(), len(BODY_M) * SAMPLES), np.complex128))


def _ranges(firsts: Table, counts: Table) -> Indices:
    of, nth = counted_out(counts)
    return np.asarray(firsts[of] + nth)


@kernel
def _measure(network: Network, rows: Indices, points: Points) -> None:
    for row in rows:
        junction = network.junctions[row]
        count = SAMPLES * (len(BODY_M) if junction.is_narrow else 1)
        first_piece = wide(junction.first_piece)
        for index in range(junction.connectors):
            connector = network.connectors[junction.first_connector + index]
            first_piece = _describe(network, connector, first_piece)
            _sample(network, connector, points, index, LEAD_M * junction.is_narrow)
            for other in range(index):
                conflict = network.conflicts[connector.first_conflict + other]
                if 0 < conflict.gap_dm < APART_DM:  # or it follows from where they lead
                    its = network.connectors[junction.first_connector + other]
                    gap_dm = int(10 * _closest_m(points, index, other, count))
                    conflict.gap_dm = min(gap_dm + SWING_DM * junction.is_narrow, APART_DM - 1)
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
    network: Network, connector: Connector, points: Points, index: int, lead_m: float
) -> None:
    row = wide(connector.first_piece)
    for sample in range(SAMPLES):
        along_m = (connector.length_m + 2 * lead_m) * sample / (SAMPLES - 1) - lead_m
        within_m = min(max(along_m, 0.0), connector.length_m)
        while not network.pieces[row].is_last and within_m > network.pieces[row + 1].start_m:
            row += 1
        x, y, cos, sin = pose_on(network.pieces[row], within_m - network.pieces[row].start_m, 0.0)
        for nth in range(len(BODY_M)):
            ahead_m = along_m - within_m + BODY_M[nth]
            points[index, nth * SAMPLES + sample] = complex(x + ahead_m * cos, y + ahead_m * sin)


@rule
def _closest_m(points: Points, one: int, other: int, count: int) -> float:
    least = math.inf
    for mine in range(count):
        for its in range(count):
            apart = points[one, mine] - points[other, its]
            least = min(least, apart.real**2 + apart.imag**2)
    return math.sqrt(least)

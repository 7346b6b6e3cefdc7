"""Measuring the gaps between connectors, where their pattern's will not do.

An eased junction has connectors of its own, since no other has its shape. In a narrow one, lanes
are too close for their lines to tell who can pass whom, so the whole of a truck's way is measured.
"""

from __future__ import annotations

import math
from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.city.cells import counted_out
from roadsim.city.grid import Turn
from roadsim.city.streets import Indices
from roadsim.compiled.jit import kernel, rule, wide
from roadsim.compiled.records import Table, concatenated, raw
from roadsim.network.network import APART_DM, MEETING_LEAD_M, Connector, Network, Piece
from roadsim.network.shapes import pose_on

SAMPLES: Final = 32  # along each connector
BODY_M: Final = (0.0, -1.6, 1.6, 3.2)  # points of a truck, ahead of its rear axle
MEETING_M: Final = 2.4  # between the middles of two bodies, within which they might touch
LONGEST_TIMED_M: Final = 25.5 - MEETING_LEAD_M  # whose places fit in a byte
# By which the lines of two trucks must be further apart than their bodies' middles.
SWING_DM: Final = 15

Points = NDArray[np.complex128]  # by connector, then by point of the body and sample


def measure_junctions(network: Network) -> None:
    """Of junctions that share their connectors, one stands for all."""
    junctions = network.junctions
    eased, narrow = (np.flatnonzero(junctions[name]) for name in ("is_eased", "is_narrow"))
    if len(eased):
        _give_own_connectors(network, eased)
    rows = np.union1d(eased, narrow)
    rows = rows[np.unique(junctions["first_connector"][rows], return_index=True)[1]]
    most = junctions["connectors"][rows].max(initial=0)
    _measure(network, rows, np.zeros((most, len(BODY_M) * SAMPLES), np.complex128))


def _give_own_connectors(network: Network, rows: Indices) -> None:
    junctions = network.junctions
    firsts, counts = junctions["first_connector"][rows], junctions["connectors"][rows]
    own = raw(network.connectors)[_ranges(firsts, counts)].view(network.connectors.dtype)
    widths = np.repeat(counts, counts)
    conflicts = raw(network.conflicts)[_ranges(own["first_conflict"], widths)]
    own["first_conflict"] = len(network.conflicts) + np.cumsum(widths) - widths
    junctions["first_connector"][rows] = len(network.connectors) + np.cumsum(counts) - counts
    network.connectors = concatenated([network.connectors, own])
    network.conflicts = concatenated([network.conflicts, conflicts.view(network.conflicts.dtype)])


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
            _sample(network, connector, points, index, MEETING_LEAD_M * junction.is_narrow)
            for other in range(index):
                conflict = network.conflicts[connector.first_conflict + other]
                its = network.connectors[junction.first_connector + other]
                if 0 < conflict.gap_dm < APART_DM:  # or it follows from where they lead
                    gap_dm = int(10 * _closest_m(points, index, other, count))
                    conflict.gap_dm = min(gap_dm + SWING_DM * junction.is_narrow, APART_DM - 1)
                    network.conflicts[its.first_conflict + index].gap_dm = conflict.gap_dm
                is_oncoming = its.way_in == connector.way_in ^ 2
                is_oncoming &= Turn.BACK.value not in (wide(its.turn), wide(connector.turn))
                is_short = max(its.length_m, connector.length_m) < LONGEST_TIMED_M
                if is_oncoming and is_short and junction.is_narrow:
                    _find_meeting(network, connector, its, points)
                    _find_meeting(network, its, connector, points)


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
def _find_meeting(network: Network, one: Connector, other: Connector, points: Points) -> None:
    """The stretch of one that lies in the other's way."""
    first, last = SAMPLES, -1
    for mine in range(points.shape[1]):
        for its in range(points.shape[1]):
            apart = points[one.index, mine] - points[other.index, its]
            if apart.real**2 + apart.imag**2 < MEETING_M**2:
                first, last = min(first, mine % SAMPLES), max(last, mine % SAMPLES)
                break
    step_dm = 10 * (one.length_m + 2 * MEETING_LEAD_M) / (SAMPLES - 1)
    if last >= 0:
        start_dm = step_dm * max(first - 1, 0)
        end_dm = min(step_dm * (last + 1), 10 * (one.length_m + MEETING_LEAD_M))
        network.conflicts[one.first_conflict + other.index].meets_dm = int(start_dm)
        network.conflicts[other.first_conflict + one.index].cleared_dm = math.ceil(end_dm)


@rule
def _closest_m(points: Points, one: int, other: int, count: int) -> float:
    least = math.inf
    for mine in range(count):
        for its in range(count):
            apart = points[one, mine] - points[other, its]
            least = min(least, apart.real**2 + apart.imag**2)
    return math.sqrt(least)

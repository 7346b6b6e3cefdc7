"""Moves roads apart that run closer together than their tiles can, as a mapmaker would.

Each edge is an elastic string of beads, a tile apart and held to their real places. The faster the
road, the stiffer it is, so that it makes room in one long sweep. The lesser road moves the most.
"""

from __future__ import annotations

from typing import Final, NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu
from scipy.spatial import KDTree

from roadsim.city.easing.alignment import Points, Reals
from roadsim.city.easing.polygons import cross, dot
from roadsim.city.settings import Settings
from roadsim.city.streets import Flags, Indices
from roadsim.mapfile.osm.data.roads import RANKS
from roadsim.mapfile.osm.shapes import pairs_of
from roadsim.mapfile.osm.streets.graph import Edge, Graph, Node, NodeKind

# In tiles, between the middles of two roads. Along the grid, one is enough.
_SLANTING_GAP: Final = 1.8
_WIDE_GAP: Final = 3.0  # for each flyover to have a straight tile, and for a ramp to turn in
_FARTHEST: Final = 2.3  # that a road moves
_FLYOVER_TILES: Final = 8.0  # from one, within which gaps are wide
_HINGE_TILES: Final = 2  # at the end of a side street, which bend freely
_SWEEP_TILES_PER_MPS: Final = 0.2
_PARALLEL: Final = 0.8  # a cosine
_SLIDING: Final = 0.7  # how a road resists moving along itself, where aside is 1 or more
_ROUNDS: Final = 120


class _Beads(NamedTuple):
    """Edge after edge."""

    numbers: Indices  # the same for those that lie on one node
    points: Points
    facings: Points
    ranks: Indices
    weights: Reals  # with which each resists being pushed aside
    sweeps: Reals  # in tiles, over which a move fades out


def spread(graph: Graph) -> dict[Edge, Points]:
    """The line at which to aim each edge, with four points to a bead."""
    numbers = {node: at for at, node in enumerate(graph.nodes)}
    lines, strings, count = {}, [], len(numbers)
    for edge in graph.edges:
        inner = np.arange(count, count := count + int(edge.length))
        along = np.linspace(0, edge.length, 4 * len(inner) + 5)
        lines[edge] = np.interp(along, edge.along, edge.line)
        own = np.concatenate([[numbers[edge.start]], inner, [numbers[edge.end]]])
        strings.append(_string(edge, lines[edge], own))
    beads = _Beads(*map(np.concatenate, zip(*strings, strict=True)))
    flyovers = np.array([node.point for node in numbers if node.kind is NodeKind.FLYOVER], complex)
    is_by_flyover = KDTree(pairs_of(flyovers)).query(pairs_of(beads.points))[0] < _FLYOVER_TILES
    moves = _moves(beads, *_neighbors(beads, is_by_flyover))
    moves /= np.maximum(abs(moves) / _FARTHEST, 1)
    return {
        edge: line + np.interp(np.arange(len(line)) / 4, np.arange(len(own)), moves[own])
        for (edge, line), (own, *_) in zip(lines.items(), strings, strict=True)
    }


def _string(edge: Edge, line: Points, numbers: Indices) -> _Beads:
    def hinge(node: Node) -> int:
        return 0 if any(edge in pair for pair in node.throughs()) else _HINGE_TILES

    sweeps = np.zeros(len(numbers))  # each of the spring to the next bead
    limit_mps = edge.road.limit_mps or Settings.speed_limit_mps
    sweeps[:-1] = 1
    sweeps[hinge(edge.start) : -1 - hinge(edge.end)] = _SWEEP_TILES_PER_MPS * limit_mps
    facings = np.exp(1j * np.angle(np.gradient(line)[::4]))
    ranks = np.full(len(numbers), edge.road.rank)
    weights = np.full(len(numbers), np.hypot(1, edge.road.precedence / 4))
    return _Beads(numbers, line[::4], facings, ranks, weights, sweeps)


def _neighbors(beads: _Beads, is_by_flyover: Flags) -> tuple[Indices, Indices, Points, Reals]:
    """Pairs of beads abreast on parallel roads, the way from one to the other, and the lack."""
    pairs = KDTree(pairs_of(beads.points)).query_pairs(_WIDE_GAP + 1, output_type="ndarray").T
    (one, other), apart = beads.facings[pairs], np.diff(beads.points[pairs], axis=0)[0]
    ways = np.exp(1j * np.angle(one + other * np.sign(dot(one, other))))
    aside = cross(ways, apart)
    is_pair = (
        (abs(dot(one, other)) > _PARALLEL) & (abs(dot(ways, apart)) < 0.6) & (abs(aside) > 0.02)
    )

    lower, higher = np.sort(beads.ranks[pairs], axis=0)
    is_motorway = higher >= RANKS["motorway_link"]
    slants = np.minimum(1.5 * abs((ways**2).imag), 1)
    slants[(higher == RANKS["motorway"]) & (lower == RANKS["motorway_link"])] = 1
    gaps = np.where(is_by_flyover[pairs].any(axis=0) | is_motorway, _WIDE_GAP, _SLANTING_GAP)
    lacks = 1 + slants * (gaps - 1) - abs(aside)
    first, second = beads.numbers[pairs[:, is_pair]]
    return first, second, (1j * ways * np.sign(aside))[is_pair], lacks[is_pair]


def _moves(beads: _Beads, one: Indices, other: Indices, ways: Points, lacks: Reals) -> Points:
    """By a bead's number. The push between two grows for as long as they lack room (Uzawa)."""
    each = sparse.eye_array(beads.numbers.max() + 1, format="csr")

    def along(facings: Points, moves: sparse.csr_array) -> sparse.csr_array:
        """From the moves east and then south of all beads, these moves' parts along facings."""
        parts = [sparse.diags_array(part) @ moves for part in (facings.real, facings.imag)]
        return sparse.hstack(parts, format="csr")

    # A road resists being pushed aside. Along itself it slides, so that those across it can part.
    own, onward = each[beads.numbers], each[np.roll(beads.numbers, -1)]
    aside = 1j * beads.facings * beads.weights
    strains = sparse.vstack(
        [
            along(aside, own),
            along(aside * beads.sweeps, onward - own),
            along(_SLIDING * beads.facings, own),
            along(_SLIDING * beads.facings * (beads.sweeps > 0), onward - own),
        ]
    )
    elastic, parting = splu((strains.T @ strains).tocsc()), along(ways, each[other] - each[one])
    pushed = np.bincount(np.append(one, other))
    crowding, spreading = pushed[one] + pushed[other], parting.T
    moves, forces = np.zeros(parting.shape[1]), np.zeros(len(lacks))
    for _ in range(_ROUNDS):
        former, forces = forces, (forces + (lacks - parting @ moves) / crowding).clip(0)
        if np.array_equal(forces, former):
            break
        moves = elastic.solve(spreading @ forces)
    return np.asarray((1, 1j) @ moves.reshape(2, -1))

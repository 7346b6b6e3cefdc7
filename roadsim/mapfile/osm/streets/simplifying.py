"""Leaves out the detail that 12 m tiles cannot hold. No step takes away a way to get somewhere."""

from __future__ import annotations

import heapq
import math
from itertools import count
from typing import Final

import numpy as np

from roadsim.mapfile.osm.streets.graph import Edge, Graph, Node, NodeKind

# All in tiles.
_RING_RADIUS: Final = 2.4  # a wider roundabout stays a loop of one-way streets
_STUB: Final = 1.5
_TURNING_LOOP: Final = 7.0
_TRAFFIC_ISLAND: Final = 3.0
_FLARE: Final = 7.0  # of a road into a roundabout, from its middle
_SLIP_ROAD: Final = 4.5
_ONE_JUNCTION: Final = 1.2


def gather_roundabouts(graph: Graph) -> None:
    """Make one node of each ring."""
    seen: set[Node] = set()
    for first in graph.nodes:
        ring: list[Edge] = []
        node = first
        while node not in seen and (onward := _round_from(node)):
            seen.add(node)
            ring.append(onward)
            node = onward.end
        if ring and node is first:
            line = np.concatenate([edge.line for edge in ring])
            middle = (
                complex(line.real.min() + line.real.max(), line.imag.min() + line.imag.max()) / 2
            )
            if sum(edge.length for edge in ring) <= math.tau * _RING_RADIUS:
                for edge in ring:
                    graph.remove(edge)
                graph.merge([edge.start for edge in ring], Node(middle, NodeKind.ROUNDABOUT))


def drop_stubs(graph: Graph) -> None:
    """Before mending, which would make a street of every scrap that the edge of the data left."""
    for edge in graph.edges:
        if len(graph) > 1:
            _drop_stub(graph, edge)


def simplify(graph: Graph) -> None:
    before = 0
    while len(graph) != before:
        before = len(graph)
        for step in (_drop_stub, _fold_island, _drop_slip_road, _merge_ends):
            for edge in sorted(graph.edges, key=lambda edge: edge.length):
                if edge in graph and len(graph) > 1:
                    step(graph, edge)
            graph.join_up()


def _round_from(node: Node) -> Edge | None:
    return next((e for e in node.edges if e.road.is_roundabout and e.start is node), None)


def _drop_stub(graph: Graph, edge: Edge) -> None:
    is_dead_end = any(
        len(node.edges) == 1 and node.kind is NodeKind.JUNCTION for node in (edge.start, edge.end)
    )
    if edge.length < (_TURNING_LOOP if edge.start is edge.end else _STUB * is_dead_end):
        graph.remove(edge)


def _fold_island(graph: Graph, edge: Edge) -> None:
    """A road that parts for a short way becomes one."""
    is_flare = NodeKind.ROUNDABOUT in (edge.start.kind, edge.end.kind)
    if edge.length > (_FLARE if is_flare else _TRAFFIC_ISLAND) or edge.start is edge.end:
        return
    for twin in edge.start.edges:
        if twin is edge or twin.other(edge.start) is not edge.end:
            continue
        if abs(twin.middle - edge.middle) < 2:
            graph.remove(twin)
            if twin.leaves(edge.end):
                graph.make_two_way(edge)
            return


def _drop_slip_road(graph: Graph, edge: Edge) -> None:
    """It only cuts the corner of a junction."""
    if edge.length > _SLIP_ROAD or not edge.is_one_way or edge.start is edge.end:
        return
    ends = edge.start, edge.end
    if sum(edge in pair for node in ends for pair in node.throughs()) == 2:
        return
    if _has_way_round(edge, 1.5 * edge.length + 0.5):
        graph.remove(edge)


def _has_way_round(edge: Edge, longest: float) -> bool:
    order = count()
    frontier, seen = [(0.0, next(order), edge.start)], set()
    while frontier:
        so_far, _, node = heapq.heappop(frontier)
        if node is edge.end:
            return True
        if node not in seen:
            seen.add(node)
            for other in node.edges:
                if other is not edge and other.leaves(node) and so_far + other.length <= longest:
                    heapq.heappush(
                        frontier, (so_far + other.length, next(order), other.other(node))
                    )
    return False


def _merge_ends(graph: Graph, edge: Edge) -> None:
    """Two junctions that are nearly in one place become one, if a tile has arms enough."""
    ends = [edge.start, edge.end]
    if edge.length > _ONE_JUNCTION or edge.start is edge.end or _crosses_median(edge):
        return
    if any(node.kind is not NodeKind.JUNCTION for node in ends):
        return
    # Short edges to one neighbor will be folded.
    arms = {
        other.other(node) if other.length < _TRAFFIC_ISLAND else other
        for node in ends
        for other in node.edges
    }
    if len(arms - set(ends)) <= 4:
        graph.merge(ends, Node((edge.start.point + edge.end.point) / 2))


def _crosses_median(edge: Edge) -> bool:
    return all(
        any(
            edge not in pair and pair[0].is_one_way and pair[1].is_one_way
            for pair in node.throughs()
        )
        for node in (edge.start, edge.end)
    )

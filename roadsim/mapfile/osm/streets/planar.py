"""Readies a graph for the grid: edges cross only at nodes, and no node has more than four."""

from __future__ import annotations

from collections import defaultdict
from typing import Final

import numpy as np
import shapely

from roadsim.mapfile.osm.shapes import line_of, points_of
from roadsim.mapfile.osm.streets.graph import Edge, Graph, Node, NodeKind

_CLEAR_TILES: Final = 2.0  # of a node that two edges share. Nearer, they only seem to cross
_HAIRPIN_TILES: Final = 3.5  # that a short cut would save


def make_planar(graph: Graph) -> None:
    for edge in graph.edges:
        _pin_bends(graph, edge)
    _add_flyovers(graph)
    for node in graph.nodes:
        while len(node.edges) > 4:
            _fork(graph, node)


def _pin_bends(graph: Graph, edge: Edge) -> None:
    """A street that doubles back gets a node at its far point, or it would be cut short."""
    along = np.linspace(0, edge.length, 3 + int(min(edge.length, 400)))
    points = np.interp(along, edge.along, edge.line)
    apart = abs(points[:, None] - points)
    saved = np.where(apart < 7, along - along[:, None] - 1.5 * apart, 0)
    since, until = np.unravel_index(saved.argmax(), saved.shape)
    if saved.max() > _HAIRPIN_TILES or edge.start is edge.end:
        middle = float(along[since] + along[until]) / 2
        for half in graph.split(edge, [(middle, Node(edge.point_at(middle)))]):
            _pin_bends(graph, half)


def _add_flyovers(graph: Graph) -> None:
    """Streets that cross without a node in common are on different levels."""
    edges = graph.edges
    lines = [line_of(edge.line) for edge in edges]
    cuts: defaultdict[Edge, list[tuple[float, Node]]] = defaultdict(list)
    for one, other in shapely.STRtree(lines).query(lines, "crosses").T.tolist():
        if one > other:
            continue
        ends = [{edges[at].start, edges[at].end} for at in (one, other)]
        for point in points_of(lines[one].intersection(lines[other])).tolist():
            if all(abs(point - node.point) > _CLEAR_TILES for node in ends[0] & ends[1]):
                flyover = Node(point, NodeKind.FLYOVER)
                place = shapely.Point(point.real, point.imag)
                for at in (one, other):
                    cuts[edges[at]].append((lines[at].project(place), flyover))
    for edge, places in cuts.items():
        graph.split(edge, places)


def _fork(graph: Graph, node: Node) -> None:
    """One edge joins the next a little way out."""
    edges = node.clockwise
    is_ring = node.kind is NodeKind.ROUNDABOUT
    choices = [
        (edge, edges[(at + side) % len(edges)], edges[(at - side) % len(edges)])
        for at, edge in enumerate(edges)
        for side in (1, -1)
    ]

    def merit(choice: tuple[Edge, Edge, Edge]) -> float:
        """A road's two halves join before a ring. Elsewhere they part, as an avenue's do."""
        edge, host, other_neighbor = choice
        nearness = node.deflection(edge, host if is_ring else other_neighbor)
        return nearness + 0.2 * _can_carry(host, edge, node)

    edge, host, _ = max(choices, key=merit)
    out = min(2.5 if is_ring else 1.0, 0.7 * host.length)
    along = out if host.start is node else host.length - out
    fork = Node(host.point_at(along))
    stem = graph.split(host, [(along, fork)])[host.start is not node]
    if not _can_carry(host, edge, node):
        graph.make_two_way(stem)
    graph.remove(edge)
    start, end = (fork if each is node else each for each in (edge.start, edge.end))
    graph.add(start, end, edge.line[abs(edge.line - node.point) >= out], edge.road, edge.is_one_way)


def _can_carry(host: Edge, edge: Edge, node: Node) -> bool:
    """Whether it leads to and from the node in every way that the other does."""
    return host.enters(node) >= edge.enters(node) and host.leaves(node) >= edge.leaves(node)

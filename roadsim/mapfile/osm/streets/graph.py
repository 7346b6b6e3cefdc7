"""The real streets as nodes and edges, measured in tiles."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from itertools import combinations, pairwise
from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.mapfile.osm.data.box import Points
from roadsim.mapfile.osm.data.roads import RoadTags, road_of, sense_of
from roadsim.mapfile.osm.data.ways import Way
from roadsim.mapfile.osm.projection import Projection

_LOOK_TILES: Final = 2.5  # along an edge, to see which way it goes
_LOOP_TILES: Final = 8.0
_MOST_DEFLECTION: Final = 1.0  # in radians, of a road that still goes straight on


class NodeKind(Enum):
    JUNCTION = auto()  # or a dead end, or a point along a street
    FLYOVER = auto()
    ROUNDABOUT = auto()
    GATEWAY = auto()  # where the edge of the data cuts a road


@dataclass(eq=False)
class Node:
    point: complex
    kind: NodeKind = NodeKind.JUNCTION
    edges: list[Edge] = field(default_factory=list, repr=False)

    @property
    def clockwise(self) -> list[Edge]:
        if self.kind is NodeKind.FLYOVER:  # by how they cross, wherever they bend to
            return sorted(self.edges, key=lambda e: np.angle(e.line_from(self)[1] - self.point))
        return sorted(self.edges, key=lambda edge: np.angle(edge.bearing_from(self)))

    @property
    def is_loose_end(self) -> bool:
        """Whether one-way streets only lead here, or only away."""
        edges = self.edges
        return not (any(e.enters(self) for e in edges) and any(e.leaves(self) for e in edges))

    def throughs(self) -> list[tuple[Edge, Edge]]:
        """The pairs of its edges that are one road going on."""
        if self.kind is NodeKind.FLYOVER:
            north, east, south, west = self.clockwise
            return [(north, south), (east, west)]
        pairs: list[tuple[Edge, Edge]] = []
        for pair in sorted(combinations(self.edges, 2), key=self._unlikeness):
            is_free = not any(edge in taken for edge in pair for taken in pairs)
            if is_free and (self.deflection(*pair) < _MOST_DEFLECTION or len(self.edges) == 2):
                pairs.append(pair)
        return pairs

    def deflection(self, one: Edge, other: Edge) -> float:
        return float(abs(np.angle(-one.bearing_from(self) / other.bearing_from(self))))

    def _unlikeness(self, pair: tuple[Edge, Edge]) -> float:
        one, other = (edge.road for edge in pair)
        return (
            self.deflection(*pair) + 0.3 * (one.rank != other.rank) + 0.2 * (one.name != other.name)
        )


@dataclass(frozen=True, eq=False)
class Edge:
    start: Node
    end: Node
    line: Points = field(repr=False)
    road: RoadTags
    is_one_way: bool  # from start to end

    @cached_property
    def along(self) -> NDArray[np.float64]:
        """The distance to each point of its line."""
        return np.append(0, np.cumsum(abs(np.diff(self.line))))

    @cached_property
    def length(self) -> float:
        return float(self.along[-1])

    @property
    def middle(self) -> complex:
        return self.point_at(self.length / 2)

    def point_at(self, distance: float) -> complex:
        return complex(np.interp(distance, self.along, self.line))

    def other(self, node: Node) -> Node:
        return self.end if node is self.start else self.start

    def leaves(self, node: Node) -> bool:
        return node is self.start or not self.is_one_way

    def enters(self, node: Node) -> bool:
        return node is self.end or not self.is_one_way

    def line_from(self, node: Node) -> Points:
        return self.line if node is self.start else self.line[::-1]

    def bearing_from(self, node: Node) -> complex:
        return self._bearings[node is not self.start]

    @cached_property
    def _bearings(self) -> tuple[complex, complex]:
        out = self.point_at(_LOOK_TILES) - self.start.point or 1
        back = self.point_at(self.length - _LOOK_TILES) - self.end.point or -1
        return out / abs(out), back / abs(back)


class Graph:
    """Its edges keep the order in which they came, so that one file always gives one map."""

    def __init__(self) -> None:
        self._edges: dict[Edge, None] = {}

    def __len__(self) -> int:
        return len(self._edges)

    def __contains__(self, edge: Edge) -> bool:
        return edge in self._edges

    @property
    def edges(self) -> list[Edge]:
        return list(self._edges)

    @property
    def nodes(self) -> list[Node]:
        return list(dict.fromkeys(node for edge in self._edges for node in (edge.start, edge.end)))

    def add(self, start: Node, end: Node, line: Points, road: RoadTags, is_one_way: bool) -> Edge:
        """The line is drawn out to nodes that it stops short of."""
        line = np.concatenate([[start.point], line, [end.point]])
        is_new = np.append(True, line[1:] != line[:-1])
        edge = Edge(start, end, line[is_new] if is_new.sum() > 1 else line, road, is_one_way)
        self._edges[edge] = None
        start.edges.append(edge)
        end.edges.append(edge)
        return edge

    def remove(self, edge: Edge) -> None:
        del self._edges[edge]
        edge.start.edges.remove(edge)
        edge.end.edges.remove(edge)

    def make_two_way(self, edge: Edge) -> Edge:
        self.remove(edge)
        return self.add(edge.start, edge.end, edge.line, edge.road, False)

    def move(self, edge: Edge, ends: dict[Node, Node]) -> Edge:
        """Give it other nodes in place of these."""
        self.remove(edge)
        start, end = (ends.get(node, node) for node in (edge.start, edge.end))
        return self.add(start, end, edge.line, edge.road, edge.is_one_way)

    def split(self, edge: Edge, cuts: Iterable[tuple[float, Node]]) -> list[Edge]:
        """At nodes that lie these distances along it."""
        self.remove(edge)
        stops = [(0.0, edge.start), *sorted(cuts, key=lambda cut: cut[0]), (edge.length, edge.end)]
        return [
            self.add(
                start, end, edge.line[(since <= edge.along) & (edge.along <= until)], edge.road,
                edge.is_one_way,
            )
            for (since, start), (until, end) in pairwise(stops)
        ]  # fmt: skip

    def merge(self, nodes: list[Node], merged: Node) -> None:
        """The short edges among them go, and the long ones become loops."""
        for edge in dict.fromkeys(edge for node in nodes for edge in node.edges):
            if edge.start in nodes and edge.end in nodes and edge.length < _LOOP_TILES:
                self.remove(edge)
            else:
                self.move(edge, dict.fromkeys(nodes, merged))

    def join_up(self, two_way_tiles: float = 0.0) -> None:
        """Make one edge of each street. A one-way part binds up to so many two-way tiles."""
        for edge in self.edges:
            if edge in self and (_is_passed(edge.start) or _is_passed(edge.end)):
                *_, (last, node) = _walk(edge, edge.end)
                self._join(list(_walk(last, node)), two_way_tiles)

    def _join(self, walk: list[tuple[Edge, Node]], two_way_tiles: float) -> None:
        """`walk` has each edge of a street, with the node at which it is left."""
        start, end = walk[0][0].other(walk[0][1]), walk[-1][1]
        line = np.concatenate([edge.line_from(node)[::-1] for edge, node in walk])
        roads: Counter[RoadTags] = Counter()
        senses: Counter[int] = Counter()
        for edge, node in walk:
            roads[edge.road] += round(edge.length * 100) + 1
            senses[edge.enters(node) - edge.leaves(node)] += round(edge.length * 100) + 1
            self.remove(edge)
        if senses[-1]:
            start, end, line = end, start, line[::-1]
        is_one_way = bool(senses[1]) != bool(senses[-1]) and senses[0] <= 100 * two_way_tiles
        self.add(start, end, line, roads.most_common(1)[0][0], is_one_way)


def graph_of(streets: list[Way], project: Projection) -> Graph:
    """Ways meet where they share a node, and nowhere else."""
    graph, nodes = Graph(), dict[int, Node]()
    uses = Counter(node for street in streets for node in street.nodes)
    for street in streets:
        road, sense = road_of(street.tags), sense_of(street.tags)
        ids, line = street.nodes[:: sense or 1], project(street.points)[:: sense or 1]
        stops = []
        for at, number in enumerate(ids):
            if uses[number] > 1 or at in (0, len(ids) - 1):
                new = Node(complex(line[at]))
                stops.append((at, nodes.setdefault(number, new) if number else new))
        for (since, start), (until, end) in pairwise(stops):
            graph.add(start, end, line[since:until], road, bool(sense))
    return graph


def _is_passed(node: Node) -> bool:
    """Whether it is only a point along a street."""
    edges = node.edges
    return node.kind is NodeKind.JUNCTION and len(edges) == 2 and edges[0] is not edges[1]


def _walk(first: Edge, since: Node) -> Iterator[tuple[Edge, Node]]:
    edge, node = first, first.other(since)
    yield edge, node
    while _is_passed(node) and (edge := node.edges[node.edges[0] is edge]) is not first:
        node = edge.other(node)
        yield edge, node

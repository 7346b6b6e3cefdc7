"""Where the edge of the data cuts a road. Each such place becomes a gateway."""

from __future__ import annotations

from typing import Final, NamedTuple

import numpy as np
import shapely

from roadsim.mapfile.osm.data.box import Points
from roadsim.mapfile.osm.data.roads import RANKS, RoadTags
from roadsim.mapfile.osm.shapes import line_of
from roadsim.mapfile.osm.streets.graph import Edge, Graph, Node, NodeKind

_STUB_TILES: Final = 2.4  # from a junction to its gateway, with room for an arrow
_SCRAP_TILES: Final = 4.0
RUN_OUT: Final = np.array([0.3, _STUB_TILES + 4])  # along a stub, and the tiles beyond its gateway
_OUTLOOK = np.array([1, 1000 * np.exp(0.25j), 1000 * np.exp(-0.25j)])  # from an end, along its road


class Cut(NamedTuple):
    facing: complex  # out of town
    road: RoadTags
    leads_out: bool
    leads_in: bool


def mark_cuts(graph: Graph, known: Points) -> dict[Node, Cut]:
    """The `known` points, and those at which a road stops that cannot really end there."""
    points, streets = set(known.tolist()), _streets_of(graph)

    def is_cut(node: Node, edge: Edge) -> bool:
        is_main = edge.road.rank > RANKS["residential"]
        if node.point in points or (is_main and node.is_loose_end):
            return True
        # Data that shows no cut anywhere has whole ways, and so its main roads just stop.
        is_odd = node.is_loose_end or (is_main and not points and _is_alone(edge, node))
        return is_odd and len(node.edges) <= 2 and _sees_out(node, edge, streets)

    cuts = {}
    for node in graph.nodes:
        if not (node.point in points or node.is_loose_end or len(node.edges) <= 2):
            continue
        edge = max(node.edges, key=lambda edge: (_is_alone(edge, node), edge.road.rank))
        if node.kind is NodeKind.JUNCTION and is_cut(node, edge):
            node.kind = NodeKind.GATEWAY
            facing = -edge.bearing_from(node)
            cuts[node] = Cut(facing, edge.road, edge.enters(node), edge.leaves(node))
    return cuts


def _is_alone(edge: Edge, node: Node) -> bool:
    """Whether its road does not go on there."""
    return not any(
        edge in pair and (node.deflection(*pair) < 0.5 or pair[0].road == pair[1].road)
        for pair in node.throughs()
    )


def _sees_out(node: Node, edge: Edge, streets: shapely.STRtree) -> bool:
    """Whether some way ahead of it meets no street."""
    near, *far = node.point - edge.bearing_from(node) * _OUTLOOK
    return any(_is_clear(np.array([near, end]), streets) for end in far)


def trim_scraps(graph: Graph, cuts: dict[Node, Cut]) -> None:
    """Before mending, which would make a street of each. The cut moves to the junction."""
    for node in list(cuts):
        if len(node.edges) == 1 and (edge := node.edges[0]).length < _SCRAP_TILES:
            inner = edge.other(node)
            if inner.kind is NodeKind.JUNCTION and len(inner.edges) > 2:
                inner.kind, cuts[inner] = NodeKind.GATEWAY, cuts.pop(node)
                graph.remove(edge)
            elif len(inner.edges) == 1 and len(graph) > 1:
                graph.remove(edge)


def add_stubs(graph: Graph, cuts: dict[Node, Cut]) -> None:
    """So that each gateway is the end of one street, though others meet at its cut."""
    streets = _streets_of(graph)
    for node, cut in cuts.items():
        if len(node.edges) > 1:
            node.kind = NodeKind.JUNCTION
            end = Node(
                node.point + _STUB_TILES * _way_out(node, cut.facing, streets), NodeKind.GATEWAY
            )
            start, end = (node, end) if cut.leads_out else (end, node)
            graph.add(start, end, np.zeros(0, complex), cut.road, cut.leads_in != cut.leads_out)


def _way_out(node: Node, facing: complex, streets: shapely.STRtree) -> complex:
    """As nearly that way as the streets there leave room for."""
    ways = facing * np.exp(0.25j * np.pi * np.array([0, 1, -1, 2, -2, 4]))
    bearings = np.array([edge.bearing_from(node) for edge in node.edges])
    room = abs(np.angle(ways[:, None] / bearings)).min(axis=1)
    is_clear = [_is_clear(node.point + way * RUN_OUT, streets) for way in ways]
    return complex(ways[(np.minimum(room, 1) + np.array(is_clear) / 2).argmax()])


def _streets_of(graph: Graph) -> shapely.STRtree:
    return shapely.STRtree([line_of(edge.line) for edge in graph.edges])


def _is_clear(line: Points, streets: shapely.STRtree) -> bool:
    return not len(streets.query(line_of(line), "intersects"))

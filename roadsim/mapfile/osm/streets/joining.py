"""Where a joining street could go, to stand for a way round that the data lacks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Final

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.spatial import KDTree

from roadsim.city.streets import Flags
from roadsim.mapfile.osm.data.box import Points
from roadsim.mapfile.osm.data.roads import RANKS
from roadsim.mapfile.osm.shapes import line_of
from roadsim.mapfile.osm.streets.graph import Edge, Graph, Node, NodeKind
from roadsim.mapfile.osm.streets.outskirts import RUN_OUT

_LINK_TILES: Final = (4.0, 40.0)  # a new link may always be this long, and never longer than this
_CROSSING: Final = 20.0  # the cost of a flyover that is not really there, in tiles
_SHARP: Final = 0.9  # in radians, under which a link first swings away from a street
_SWING_TILES: Final = 2.5
_LANDINGS: Final = 2  # that each end has to choose from
_LINK_SHARE: Final = 0.2  # of the roads that it saves
_WAY_ROUND_TILES: Final = 14.0  # which a link from a gateway's street may always be


def add_landings(graph: Graph, is_town: Flags) -> None:
    """A node on the nearest other streets for each end that may need a link, to give it a place.

    `is_town` says which of its nodes are in its largest piece.
    """
    number = {node: at for at, node in enumerate(graph.nodes)}
    town = [edge for edge in graph.edges if is_town[number[edge.start]]]
    streets = shapely.STRtree([line_of(edge.line) for edge in town])
    cuts: defaultdict[Edge, list[tuple[float, Node]]] = defaultdict(list)
    for node, at in number.items():
        if _is_cut(node) or (not is_town[at] and len(node.edges) == 1):
            end, offers = shapely.Point(node.point.real, node.point.imag), []
            for near in streets.query(end, "dwithin", _LINK_TILES[1]).tolist():
                edge, along = town[near], streets.geometries[near].project(end)
                landing = Node(edge.point_at(along))
                if edge not in node.edges and not _doubles_back(node, landing):
                    offers.append((abs(landing.point - node.point), near, along, landing))
            for _, near, along, landing in sorted(offers)[:_LANDINGS]:
                if 2 < along < town[near].length - 2:
                    cuts[town[near]].append((along, landing))
    for edge, places in cuts.items():
        graph.split(edge, places)


def possible_links(
    graph: Graph, pieces: NDArray[np.int32], lengths: NDArray[np.float64]
) -> Iterator[tuple[int, int, float]]:
    """Each one's nodes by number, and its cost. `pieces` is by node, and `lengths` by piece."""
    nodes = graph.nodes
    tree = KDTree([(node.point.real, node.point.imag) for node in nodes])
    # A link must also keep out of the way on which each cut road runs on.
    cut = (node for node in nodes if node.kind is NodeKind.GATEWAY and len(node.edges) == 1)
    run_outs = [node.point - node.edges[0].bearing_from(node) * RUN_OUT for node in cut]
    streets = shapely.STRtree(list(map(line_of, [edge.line for edge in graph.edges] + run_outs)))
    for start, node in enumerate(nodes):
        is_island = pieces[start] != lengths.argmax()
        if not (is_island or node.is_loose_end):
            continue
        saved = lengths[pieces[start]] if is_island else node.edges[0].length
        is_cut = _is_cut(node)
        longest = max(saved, _WAY_ROUND_TILES) if is_cut and not is_island else _LINK_SHARE * saved
        neighbors = {edge.other(node) for edge in node.edges} | {node}
        for end in tree.query_ball_point(tree.data[start], np.clip(longest, *_LINK_TILES)):
            other = nodes[end]
            # Two loose ends were most likely joined just beyond the edge.
            is_pair = node.is_loose_end and other.is_loose_end and other is not node
            is_outer = is_cut and other not in neighbors and not _doubles_back(node, other)
            is_alike = _is_motorway(node) == _is_motorway(other)
            if is_alike and (is_pair or is_outer or pieces[end] != pieces[start]):
                link = line_of(np.array([node.point, other.point]))
                crossed = len(streets.query(link, "crosses"))
                cost = 1 + link.length * (0.7 if is_pair else 2) + _CROSSING * crossed
                if not crossed or pieces[end] != pieces[start] or is_pair:
                    yield start, end, cost


def link_line(start: Node, end: Node) -> Points:
    return np.array(_swing(start, end) + _swing(end, start), complex)


def _swing(node: Node, other: Node) -> list[complex]:
    """Any point by which a link to the other must leave, to meet a junction's streets squarely."""
    way = other.point - node.point
    for edge in node.edges if len(node.edges) > 1 and abs(way) > 2 * _SWING_TILES else ():
        if abs(angle := np.angle(way / (bearing := edge.bearing_from(node)))) < _SHARP:
            return [node.point + _SWING_TILES * bearing * 1j * np.copysign(1, angle)]
    return []


def _is_cut(node: Node) -> bool:
    """Whether the edge has taken its way round."""
    return node.kind is NodeKind.GATEWAY and node.is_loose_end


def _doubles_back(node: Node, other: Node) -> bool:
    """Whether a link between them would run along a street of either."""
    return any(
        abs(np.angle((far.point - near.point) / edge.bearing_from(near))) < 0.5
        for near, far in ((node, other), (other, node))
        for edge in near.edges
    )


def _is_motorway(node: Node) -> bool:
    return all(edge.road.rank >= RANKS["motorway_link"] for edge in node.edges)

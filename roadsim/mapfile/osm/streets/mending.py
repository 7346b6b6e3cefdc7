"""Makes every street reachable from every other, where the edge of the data cut the way round.

Only the last street before a gateway may be left with no way back, and it is never made two-way.
"""

from __future__ import annotations

from collections import defaultdict
from typing import Final, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import KDTree

from roadsim.mapfile.osm.data.roads import RANKS, RoadTags
from roadsim.mapfile.osm.shapes import line_of
from roadsim.mapfile.osm.streets.graph import Edge, Graph, Node, NodeKind
from roadsim.mapfile.osm.streets.outskirts import RUN_OUT

_FREE: Final = 1e-6  # the cost of a street that is there already
_LINK_TILES: Final = (4.0, 40.0)  # a new link may always be this long, and never longer than this
_CROSSING: Final = 20.0  # the cost of a flyover that is not really there, in tiles
_SHARP: Final = 0.9  # in radians, under which a link first swings away from a street
_SWING_TILES: Final = 2.5
_LANDINGS: Final = 2  # that each end has to choose from
_LINK_SHARE: Final = 0.2  # of the roads that it saves
_WAY_ROUND_TILES: Final = 14.0  # which a link from a gateway's street may always be


class Mends(NamedTuple):
    links: list[Edge]
    two_way: list[Edge]  # streets that were one-way
    dropped: list[Edge]


class _Arc(NamedTuple):
    """A way from one node to another that there is, or could be."""

    cost: float
    edge: Edge | None  # None for a new link


_Arcs = dict[tuple[int, int], _Arc]  # by the numbers of its nodes


def mend(graph: Graph) -> Mends:
    """Add the cheapest links, and open the cheapest one-way streets. Drop what none can save."""
    _add_landings(graph)
    nodes = graph.nodes
    number = {node: at for at, node in enumerate(nodes)}
    arcs = _street_arcs(graph, number)
    _offer_links(arcs, graph, number)
    hub = _hub(graph, number, arcs)
    offers = dict(arcs)
    bought = [pair for inward in (True, False) for pair in _buy(arcs, len(nodes), hub, inward)]
    bought = _needed(bought, offers, arcs, len(nodes), hub)

    one_way = dict.fromkeys(edge for pair in bought if (edge := arcs[pair].edge))
    opened, links = list(map(graph.make_two_way, one_way)), []
    for start, end in bought:
        is_one_way = (end, start) not in bought
        if not arcs[start, end].edge and (is_one_way or start < end):
            line = np.array(_swing(nodes[start], nodes[end]) + _swing(nodes[end], nodes[start]))
            links.append(graph.add(nodes[start], nodes[end], line, RoadTags(), is_one_way))

    parts = _parts(arcs, len(nodes), "strong")
    is_in_town = {node: parts[at] == parts[hub] for node, at in number.items()}
    lost = [
        edge
        for edge in graph.edges
        if sum(is_in_town[node] for node in (edge.start, edge.end)) < 2 - _is_spur(edge)
    ]
    for edge in lost:
        graph.remove(edge)
    return Mends([e for e in links if e in graph], [e for e in opened if e in graph], lost)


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


def _is_spur(edge: Edge) -> bool:
    return any(n.kind is NodeKind.GATEWAY and len(n.edges) == 1 for n in (edge.start, edge.end))


def _add_landings(graph: Graph) -> None:
    """A node on the nearest other street for each end that may need a link, to give it a place."""
    number = {node: at for at, node in enumerate(graph.nodes)}
    pieces = _parts(_street_arcs(graph, number), len(number), "weak")
    is_town = pieces == _lengths(graph, number, pieces).argmax()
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


def _street_arcs(graph: Graph, number: dict[Node, int]) -> _Arcs:
    arcs: _Arcs = {}
    for edge in graph.edges:
        start, end = number[edge.start], number[edge.end]
        # Traffic both ways on a motorway is the last resort.
        opening = 40 + edge.length * (18 if edge.road.rank >= RANKS["motorway_link"] else 6)
        _offer(arcs, start, end, _Arc(_FREE, edge))
        if not (edge.is_one_way and _is_spur(edge)):
            _offer(arcs, end, start, _Arc(opening if edge.is_one_way else _FREE, edge))
    return arcs


def _offer(arcs: _Arcs, start: int, end: int, arc: _Arc) -> None:
    arcs[start, end] = min(arcs.get((start, end), arc), arc, key=lambda each: each.cost)


def _offer_links(arcs: _Arcs, graph: Graph, number: dict[Node, int]) -> None:
    nodes, pieces = list(number), _parts(arcs, len(number), "weak")
    lengths = _lengths(graph, number, pieces)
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
                    _offer(arcs, start, end, _Arc(cost, None))
                    _offer(arcs, end, start, _Arc(cost, None))


def _doubles_back(node: Node, other: Node) -> bool:
    """Whether a link between them would run along a street of either."""
    return any(
        abs(np.angle((far.point - near.point) / edge.bearing_from(near))) < 0.5
        for near, far in ((node, other), (other, node))
        for edge in near.edges
    )


def _is_motorway(node: Node) -> bool:
    return all(edge.road.rank >= RANKS["motorway_link"] for edge in node.edges)


def _hub(graph: Graph, number: dict[Node, int], arcs: _Arcs) -> int:
    """A node in the largest part that needs no mending, of the largest piece."""
    pieces, parts = (_parts(arcs, len(number), kind) for kind in ("weak", "strong"))
    is_in_largest = pieces == _lengths(graph, number, pieces).argmax()
    return int(((1 + _lengths(graph, number, parts)[parts]) * is_in_largest).argmax())


def _buy(arcs: _Arcs, count: int, hub: int, inward: bool) -> list[tuple[int, int]]:
    """The arcs that give every node a way to the hub, or from it. They are free from then on."""
    pairs, costs = np.array(list(arcs)), np.array([arc.cost for arc in arcs.values()])
    matrix = csr_array((costs, tuple(pairs.T[::-1] if inward else pairs.T)), (count, count))
    bought: list[tuple[int, int]] = []
    while True:
        totals, onward = dijkstra(matrix, indices=hub, return_predecessors=True)
        # The worst off goes first, since its way serves the others along it.
        node = int(np.where(np.isfinite(totals), totals, 0).argmax())
        if totals[node] < 1:
            return bought
        while node != hub:
            nearer = int(onward[node])
            pair = (node, nearer) if inward else (nearer, node)
            if arcs[pair].cost > _FREE:
                bought.append(pair)
                arcs[pair], matrix[nearer, node] = arcs[pair]._replace(cost=_FREE), _FREE
            node = nearer


def _needed(
    bought: list[tuple[int, int]], offers: _Arcs, arcs: _Arcs, count: int, hub: int
) -> list[tuple[int, int]]:
    """Gives back, the dearest first, those that later ones have made needless."""
    is_kept = np.array([arc.cost == _FREE for arc in arcs.values()])
    place = {pair: at for at, pair in enumerate(arcs)}
    pairs = np.array(list(arcs))

    def town_size() -> int:
        matrix = csr_array((np.ones(is_kept.sum()), tuple(pairs[is_kept].T)), (count, count))
        parts = connected_components(matrix, connection="strong")[1]
        return int((parts == parts[hub]).sum())

    size = town_size()
    for pair in sorted(bought, key=lambda pair: -offers[pair].cost):
        is_kept[place[pair]] = False
        if town_size() == size:
            arcs[pair] = offers[pair]
        else:
            is_kept[place[pair]] = True
    return [pair for pair in bought if is_kept[place[pair]]]


def _parts(arcs: _Arcs, count: int, kind: str) -> NDArray[np.int32]:
    starts, ends = np.array([pair for pair, arc in arcs.items() if arc.cost == _FREE]).T
    matrix = csr_array((np.ones(len(starts)), (starts, ends)), (count, count))
    return np.asarray(connected_components(matrix, connection=kind)[1])


def _lengths(
    graph: Graph, number: dict[Node, int], parts: NDArray[np.int32]
) -> NDArray[np.float64]:
    """Of the streets within each part."""
    lengths = np.zeros(parts.max() + 1)
    for edge in graph.edges:
        if (part := parts[number[edge.start]]) == parts[number[edge.end]]:
            lengths[part] += edge.length
    return lengths

"""Makes every street reachable from every other, where the edge of the data cut the way round.

Only the last street before a gateway may be left with no way back, and it is never made two-way.
"""

from __future__ import annotations

from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from roadsim.city.streets import Flags
from roadsim.mapfile.osm.data.roads import RANKS, RoadTags
from roadsim.mapfile.osm.streets.graph import Edge, Graph, Node, NodeKind
from roadsim.mapfile.osm.streets.joining import add_landings, link_line, possible_links

_FREE: Final = 1e-6  # the cost of a street that is there already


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
    pieces, lengths = _pieces(graph)
    add_landings(graph, pieces == lengths.argmax())
    nodes = graph.nodes
    number = {node: at for at, node in enumerate(nodes)}
    arcs = _street_arcs(graph, number)
    pieces, lengths = _pieces(graph)
    for start, end, cost in possible_links(graph, pieces, lengths):
        _offer(arcs, start, end, _Arc(cost, None))
        _offer(arcs, end, start, _Arc(cost, None))
    hub = _hub(graph, number, arcs, pieces == lengths.argmax())
    offers = dict(arcs)
    bought = [pair for inward in (True, False) for pair in _buy(arcs, len(nodes), hub, inward)]
    bought = _needed(bought, offers, arcs, len(nodes), hub)

    one_way = dict.fromkeys(edge for pair in bought if (edge := arcs[pair].edge))
    opened, links = list(map(graph.make_two_way, one_way)), []
    for start, end in bought:
        is_one_way = (end, start) not in bought
        if not arcs[start, end].edge and (is_one_way or start < end):
            line = link_line(nodes[start], nodes[end])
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


def _is_spur(edge: Edge) -> bool:
    return any(n.kind is NodeKind.GATEWAY and len(n.edges) == 1 for n in (edge.start, edge.end))


def _pieces(graph: Graph) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
    """By node, the piece that hangs together with it, and by piece the length of its streets."""
    number = {node: at for at, node in enumerate(graph.nodes)}
    pieces = _parts(_street_arcs(graph, number), len(number), "weak")
    return pieces, _lengths(graph, number, pieces)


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


def _hub(graph: Graph, number: dict[Node, int], arcs: _Arcs, is_town: Flags) -> int:
    """A node in the largest part that needs no mending, of the largest piece."""
    parts = _parts(arcs, len(number), "strong")
    return int(((1 + _lengths(graph, number, parts)[parts]) * is_town).argmax())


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

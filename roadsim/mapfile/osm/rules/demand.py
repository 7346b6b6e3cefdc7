"""How many trips a real town takes. Its busiest junction decides that, more than its size."""

from __future__ import annotations

from typing import Final

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from roadsim.city.city import City
from roadsim.city.grid import BUILDINGS
from roadsim.city.settings import Settings
from roadsim.mapfile.generators.demand import with_trips
from roadsim.mapfile.osm.shapes import pairs_of
from roadsim.mapfile.osm.streets.graph import Graph, NodeKind

_JUNCTION_CARS: Final = 900  # an hour, that one passes without long queues
_MOST_BUSYNESS: Final = 0.6
_ORIGINS: Final = 100


def with_flowing_trips(city: City, graph: Graph) -> City:
    busy = with_trips(city, _MOST_BUSYNESS)
    if not busy.settings.flows:
        return city
    busiest = busy.settings.flows[0].per_hour * _busiest_share(city, graph)
    return with_trips(city, _MOST_BUSYNESS * _JUNCTION_CARS / max(busiest, _JUNCTION_CARS))


def _busiest_share(city: City, graph: Graph) -> float:
    """Of trips between buildings by the fastest ways, the most that cross one junction."""
    nodes = graph.nodes
    number = {node: at for at, node in enumerate(nodes)}
    times = {
        (number[node], number[edge.other(node)]): (edge.length + 0.1)
        / (edge.road.limit_mps or Settings.speed_limit_mps)
        for node in nodes
        for edge in sorted(node.edges, key=lambda edge: -edge.length)
        if edge.leaves(node)
    }
    matrix = csr_array((list(times.values()), tuple(np.array(list(times)).T)), (len(nodes),) * 2)
    buildings = np.argwhere(np.isin(city.tiles, BUILDINGS))[:, ::-1]
    homes = KDTree(pairs_of(np.array([node.point for node in nodes]))).query(buildings)[1]
    origins = homes[np.linspace(0, len(homes) - 1, _ORIGINS).astype(int)]
    distances, before = dijkstra(matrix, indices=origins, return_predecessors=True)

    # From the furthest node inward, each hands the trips that reach it to the one before.
    shares = np.tile(np.bincount(homes, minlength=len(nodes)) / len(homes), (_ORIGINS, 1))
    rows = np.arange(_ORIGINS)
    for ends in np.argsort(-distances, axis=1).T:
        shares[rows, before[rows, ends].clip(0)] += shares[rows, ends] * (before[rows, ends] >= 0)
    return float(shares.mean(axis=0)[[node.kind is not NodeKind.FLYOVER for node in nodes]].max())

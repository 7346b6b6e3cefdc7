"""A real town's trips and walks: as many as its buildings give, and its busiest junction allows."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Final

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from roadsim.city.city import City
from roadsim.city.grid import APARTMENTS, BUILDINGS, FACTORY, HOUSES, OFFICES, SCHOOL, SHOPS
from roadsim.city.settings import Flow, Settings
from roadsim.mapfile.generators.demand import walks_per_hour, with_trips
from roadsim.mapfile.osm.data.roads import RANKS
from roadsim.mapfile.osm.shapes import pairs_of
from roadsim.mapfile.osm.streets.graph import Graph, NodeKind

Shares = NDArray[np.float64]  # by node

# That each tile adds in a busy hour: trips, and walks. Each of those has two ends.
_PER_HOUR: Final = {
    HOUSES: (0.7, 0.2),
    APARTMENTS: (1.5, 1.0),
    OFFICES: (1.5, 0.7),
    SHOPS: (2.5, 1.5),
    FACTORY: (0.7, 0.1),
    SCHOOL: (1.5, 1.5),
}
_JUNCTION_CARS: Final = 600  # an hour: which leaves one with no signs room for what users add
_THROUGH_SHARE: Final = 0.5  # of that, which through traffic may take, except on a motorway
_MOST_BUSYNESS: Final = 0.6
_ORIGINS: Final = 100


def with_demand(city: City, graph: Graph) -> City:
    """Unchanged if it is too small for any. Gateways that would jam it are all turned down."""
    busy = with_trips(city, _MOST_BUSYNESS)
    if not busy.settings.flows:
        return city
    local, through = _loads(city, graph)
    scale = 1 / max(through.max() / (_THROUGH_SHARE * _JUNCTION_CARS), 1)
    most_trips = 1 / (local / (_JUNCTION_CARS - scale * through)).max(initial=1e-9)
    tiles = np.array([np.count_nonzero(city.tiles == code) for code in _PER_HOUR])
    trips, walks = tiles @ np.array(list(_PER_HOUR.values()))
    share = min(trips, most_trips) / busy.settings.flows[0].per_hour
    settings = with_trips(city, _MOST_BUSYNESS * min(share, 1.0)).settings
    gateways = tuple(replace(g, per_hour=_rounded(scale * g.per_hour)) for g in settings.gateways)
    on_foot = Flow(min(_rounded(walks), walks_per_hour(city)))
    return replace(city, settings=replace(settings, gateways=gateways, walks=(on_foot,)))


def _rounded(per_hour: float) -> float:
    return float(math.ceil(float(f"{per_hour:.2g}")))


def _loads(city: City, graph: Graph) -> tuple[Shares, Shares]:
    """By the fastest ways: the share of the town's trips, and the gateways' cars an hour."""
    nodes, gateways = graph.nodes, city.settings.gateways
    finder, times = KDTree(pairs_of(np.array([node.point for node in nodes]))), _times(graph)
    buildings = np.argwhere(np.isin(city.tiles, BUILDINGS))[:, ::-1]
    town = np.bincount(finder.query(buildings)[1], minlength=len(nodes)) / len(buildings)
    through = np.zeros(len(nodes))
    if gateways:
        ends = finder.query(np.array([each.tile for each in gateways]) + 0.5)[1]
        rates = np.bincount(ends, [each.per_hour for each in gateways], len(nodes))
        # Half of those who come in are for the town, which sends as many out.
        edge = rates / rates.sum()
        through = _passing(times, edge, town + edge) + _passing(times, town, edge)
        through *= rates.sum() / 2
    is_junction = np.array([len(n.edges) > 2 and n.kind is not NodeKind.FLYOVER for n in nodes])
    is_fast = [any(e.road.rank == RANKS["motorway"] for e in node.edges) for node in nodes]
    return _passing(times, town, town) * is_junction, through * (is_junction > is_fast)


def _times(graph: Graph) -> csr_array:
    number = {node: at for at, node in enumerate(graph.nodes)}
    times = {
        (number[node], number[edge.other(node)]): (edge.length + 0.1)
        / (edge.road.limit_mps or Settings.speed_limit_mps)
        for node in number
        for edge in sorted(node.edges, key=lambda edge: -edge.length)
        if edge.leaves(node)
    }
    return csr_array((list(times.values()), tuple(np.array(list(times)).T)), (len(number),) * 2)


def _passing(times: csr_array, starts: Shares, goals: Shares) -> Shares:
    """Of the trips between these, the share that comes to each node."""
    origins = np.searchsorted(np.cumsum(starts), (np.arange(_ORIGINS) + 0.5) / _ORIGINS)
    distances, before = dijkstra(times, indices=origins, return_predecessors=True)
    # From the furthest node inward, each hands the trips that reach it to the one before.
    shares, rows = goals * np.isfinite(distances), np.arange(_ORIGINS)
    for ends in np.argsort(-distances, axis=1).T:
        shares[rows, before[rows, ends].clip(0)] += shares[rows, ends] * (before[rows, ends] >= 0)
    return np.asarray(shares.mean(axis=0))

"""The through traffic of the roads that the edge cuts."""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.city.city import City
from roadsim.city.settings import GatewaySetting
from roadsim.mapfile.osm.data.roads import RANKS
from roadsim.mapfile.osm.laying.router import Laying
from roadsim.mapfile.osm.streets.graph import Graph, NodeKind

_PER_HOUR: Final = {  # each way, on a road of this class or the next above
    "living_street": 5,
    "residential": 15,
    "tertiary_link": 60,
    "tertiary": 100,
    "secondary": 200,
    "primary": 300,
    "trunk": 500,
    "motorway_link": 300,
    "motorway": 900,
}


def gateways_of(city: City, graph: Graph, laying: Laying) -> tuple[GatewaySetting, ...]:
    found = []
    for node in graph.nodes:
        y, x = divmod(laying.cell_of(node), city.width)
        is_end = np.bitwise_count(city.arms[y, x]) == 1
        if node.kind is NodeKind.GATEWAY and is_end and not laying.is_blocked(node):
            rank = node.edges[0].road.rank
            rates = [rate for kind, rate in _PER_HOUR.items() if RANKS[kind] <= rank]
            found.append(GatewaySetting((x, y), rates[-1]))
    return tuple(sorted(found, key=lambda gateway: gateway.tile[::-1]))

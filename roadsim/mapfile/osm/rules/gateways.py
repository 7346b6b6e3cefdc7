"""The through traffic of the roads that the edge cuts."""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.city.city import City
from roadsim.city.grid import Tile, beside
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
    "motorway_link": 200,
    "motorway": 900,
}
_CLEAR_TILES: Final = 3  # beyond a gateway, on which its road runs out of sight


def gateways_of(city: City, graph: Graph, laying: Laying) -> tuple[GatewaySetting, ...]:
    found = {}
    for node in graph.nodes:
        y, x = divmod(laying.cell_of(node), city.width)
        if node.kind is NodeKind.GATEWAY and np.bitwise_count(city.arms[y, x]) == 1:
            rank = node.edges[0].road.rank
            rates = [rate for kind, rate in _PER_HOUR.items() if RANKS[kind] <= rank]
            if not any(map(city.is_road, tiles_beyond(city, (x, y)))):
                found[x, y] = GatewaySetting((x, y), rates[-1])
    return tuple(found[tile] for tile in sorted(found, key=lambda tile: tile[::-1]))


def tiles_beyond(city: City, end: Tile) -> list[Tile]:
    out, tiles = (int(city.arms[end[::-1]]).bit_length() - 1) ^ 2, [end]
    for _ in range(_CLEAR_TILES):
        tiles.append(beside(tiles[-1], out))
    return list(filter(city.contains, tiles[1:]))

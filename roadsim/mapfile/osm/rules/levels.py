"""Which road of each flyover is on top, by the layers, bridges and tunnels of the real ones."""

from __future__ import annotations

from collections import Counter

import numpy as np
import shapely
from scipy import ndimage

from roadsim.city.city import City
from roadsim.city.grid import ACROSS, Form, Tile
from roadsim.city.settings import FlyoverSetting
from roadsim.mapfile.osm.data.roads import level_of
from roadsim.mapfile.osm.data.ways import Way
from roadsim.mapfile.osm.laying.router import Laying
from roadsim.mapfile.osm.projection import Projection
from roadsim.mapfile.osm.shapes import line_of
from roadsim.mapfile.osm.streets.graph import Edge, Graph, Node, NodeKind
from roadsim.mapfile.syntax.layout import MAX_LINES

_OUT_TILES = 0.2  # from a crossing, where a road is told from the other and still on its bridge
_MOST_LINES = MAX_LINES // 20


def flyover_settings(
    city: City, graph: Graph, laying: Laying, streets: list[Way], project: Projection
) -> tuple[FlyoverSetting, ...]:
    """For those with the east-west road on top. Tiles that touch go by their majority."""
    raised = [street for street in streets if level_of(street.tags)]
    lines = shapely.STRtree([line_of(project(street.points)) for street in raised])

    def level(edge: Edge, node: Node) -> float:
        at = edge.point_at(_OUT_TILES if node is edge.start else edge.length - _OUT_TILES)
        found = lines.query_nearest(shapely.Point(at.real, at.imag), _OUT_TILES / 10)
        return level_of(raised[found[0]].tags) if len(found) else 0

    groups = ndimage.label(city.forms == Form.FLYOVER)[0]
    tiles, votes = dict[int, Tile](), Counter[int]()
    for node in graph.nodes:
        y, x = divmod(laying.cell_of(node), city.width)
        if node.kind is NodeKind.FLYOVER and (group := groups[y, x]):
            lead = sum(level(e, node) * (-1) ** laying.arm_of(node, e) for e in node.edges)
            votes[group] += int(np.sign(lead))
            tiles.setdefault(group, (x, y))
    chosen = [tiles[group] for group in sorted(votes) if votes[group] > 0]
    return tuple(FlyoverSetting(tile, ACROSS) for tile in chosen[:_MOST_LINES])

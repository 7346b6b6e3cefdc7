"""Which side traffic keeps to, as far as the data shows it."""

from __future__ import annotations

from typing import Final

import numpy as np
from scipy.spatial import KDTree

from roadsim.mapfile.osm.data.extract import Extract
from roadsim.mapfile.osm.shapes import pairs_of
from roadsim.mapfile.osm.streets.graph import Graph

_MEDIAN_TILES: Final = 3.0  # the widest
_RADIAN_TILES: Final = 5.0  # of dual carriageway, that say as much as a radian of a roundabout


def keeps_left(extract: Extract, graph: Graph) -> bool | None:
    """None if nothing shows it."""
    # A street is tagged only where it is an exception, so streets are not asked.
    told = [n.tags["driving_side"] for n in extract.tagged_nodes if "driving_side" in n.tags]
    if told:
        return told[0] == "left"
    evidence = _RADIAN_TILES * _clockwise_turning(graph) + _oncoming_on_the_right(graph)
    return evidence > 0 if abs(evidence) >= 4 else None


def _clockwise_turning(graph: Graph) -> float:
    rings = (edge for edge in graph.edges if edge.road.is_roundabout and edge.is_one_way)
    turning = 0.0
    for edge in rings:
        onward = [
            e.line[1:2] for e in edge.end.edges if e.road.is_roundabout and e.start is edge.end
        ]
        steps = np.diff(np.concatenate([edge.line, *onward[:1]]))
        turning += float(np.angle(steps[1:] * steps[:-1].conj()).sum())
    return turning


def _oncoming_on_the_right(graph: Graph) -> int:
    """Tiles of dual carriageway with the other half on their right, less those on their left."""
    points, headings, names = [], [], []
    for edge in graph.edges:
        if edge.is_one_way and not edge.road.is_roundabout and edge.length > 0:
            line = np.interp(
                np.linspace(0, edge.length, 2 + int(edge.length)), edge.along, edge.line
            )
            points += list(line[:-1])
            headings += list(np.exp(1j * np.angle(np.diff(line))))
            names += [edge.road.name or str(edge.road.rank)] * (len(line) - 1)
    if not points:
        return 0
    at, heading, name = np.array(points), np.array(headings), np.array(names)
    one, other = KDTree(pairs_of(at)).query_pairs(_MEDIAN_TILES, output_type="ndarray").T
    offset = (at[other] - at[one]) / heading[one]
    is_abreast = (abs(offset.real) < 0.5) & ((heading[one] / heading[other]).real < -0.9)
    return int(np.sign(offset.imag)[is_abreast & (name[one] == name[other])].sum())

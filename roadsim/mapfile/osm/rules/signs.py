"""The settings of streets and junctions: names, limits, lights, stop signs and main roads."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import replace
from typing import Final, NamedTuple

import numpy as np

from roadsim.city.city import City
from roadsim.city.grid import Form, Tile
from roadsim.city.settings import PER_MPS, JunctionControl, JunctionSetting, Settings, StreetSetting
from roadsim.mapfile.osm.data.extract import TaggedNode
from roadsim.mapfile.osm.laying.router import Laying
from roadsim.mapfile.osm.projection import Projection
from roadsim.mapfile.osm.streets.graph import Edge, Graph, Node
from roadsim.mapfile.syntax.layout import MAX_LINES

_SIGNS: Final = ("traffic_signals", "stop", "give_way")
_SIGN_TILES: Final = 3.0  # the furthest that a sign stands from its junction
_MOST_LINES: Final = MAX_LINES * 2 // 5  # of either kind, which leaves room for the grid


class _Approach(NamedTuple):
    axis: int  # 0 for east-west
    precedence: int
    signs: set[str]


def signed(
    city: City, graph: Graph, laying: Laying, tagged_nodes: list[TaggedNode], project: Projection
) -> Settings:
    units = Counter(edge.road.in_mph for edge in graph.edges if edge.road.limit_mps)
    in_mph = units[True] > units[False]
    untold_mps = 30 / PER_MPS["mph"] if in_mph else Settings.speed_limit_mps
    limits: Counter[float] = Counter()
    for edge in graph.edges:
        limits[edge.road.limit_mps or untold_mps] += len(laying.routes[edge].cells)
    usual_mps = limits.most_common(1)[0][0]
    settings = replace(city.settings, speed_limit_mps=usual_mps, in_mph=in_mph, lights=False)
    # By the very points that the edges' lines run through.
    posts = [tagged for tagged in tagged_nodes if tagged.tags.get("highway") in _SIGNS]
    points = project(np.array([post.point for post in posts], complex)).tolist()
    signs = {
        point: "all-way" if post.tags.get("stop") == "all" else post.tags["highway"]
        for point, post in zip(points, posts, strict=True)
    }
    return replace(
        settings,
        streets=_streets(city, graph, laying, usual_mps),
        junctions=_junctions(city, graph, laying, signs),
    )


def _streets(
    city: City, graph: Graph, laying: Laying, usual_mps: float
) -> tuple[StreetSetting, ...]:
    is_street = ((np.bitwise_count(city.arms) <= 2) & (city.forms != Form.FLYOVER)).ravel()
    found: dict[int, StreetSetting] = {}
    for edge in sorted(graph.edges, key=lambda edge: -edge.length):
        cells, road = laying.routes[edge].cells, edge.road
        limit_mps = road.limit_mps if road.limit_mps != usual_mps else None
        if len(cells := cells[is_street[cells]]) and (road.name or limit_mps):
            tile = _tile(int(cells[len(cells) // 2]), city)
            found.setdefault(
                city.streets.street_at(tile), StreetSetting(tile, road.name, limit_mps)
            )
    longest = list(found.values())[:_MOST_LINES]
    return tuple(sorted(longest, key=lambda street: (street.name, street.tile)))


def _junctions(
    city: City, graph: Graph, laying: Laying, signs: dict[complex, str]
) -> tuple[JunctionSetting, ...]:
    controls = city.controls
    junction_of = {
        node: int(controls.junction[index])
        for node in graph.nodes
        if (index := controls.index_of(_tile(laying.cell_of(node), city))) >= 0
        and controls.takes_control[index]
    }
    approaches: defaultdict[int, list[_Approach]] = defaultdict(list)
    inner_signs: defaultdict[int, set[str]] = defaultdict(set)
    for node, junction in junction_of.items():
        for edge in node.edges:
            route, seen = laying.routes[edge], _signs_before(node, edge, signs)
            if junction_of.get(edge.other(node)) == junction and not len(route.cells):
                inner_signs[junction] |= seen
            elif edge.enters(node):
                axis = laying.arm_of(node, edge) & 1
                approaches[junction].append(_Approach(axis, edge.road.precedence, seen))
    found = (
        JunctionSetting(_tile(int(controls.cells[junction]), city), control)
        for junction, ways_in in approaches.items()
        if (control := _control(ways_in, inner_signs[junction]))
    )
    weightiest = sorted(found, key=lambda junction: junction.control)[:_MOST_LINES]
    return tuple(sorted(weightiest, key=lambda junction: junction.tile[::-1]))


def _signs_before(node: Node, edge: Edge, signs: dict[complex, str]) -> set[str]:
    """A sign belongs to the junction that it leads up to, or else to the nearer one."""
    distances = edge.along if node is edge.start else edge.length - edge.along
    reach = edge.length - 0.1 if edge.is_one_way else edge.length / 2
    near = edge.line[distances <= min(_SIGN_TILES, reach)]
    return {signs[point] for point in near.tolist() if point in signs}


def _control(approaches: list[_Approach], inner_signs: set[str]) -> JunctionControl:
    by_axis = [[each for each in approaches if each.axis == axis] for axis in (0, 1)]
    if not all(by_axis):
        return JunctionControl.NONE
    signs = inner_signs.union(*(each.signs for each in approaches))
    if "traffic_signals" in signs:
        return JunctionControl.LIGHTS
    if "all-way" in signs or all("stop" in each.signs for each in approaches):
        return JunctionControl.STOP
    east_west, north_south = (
        (not any(each.signs for each in axis), max(each.precedence for each in axis))
        for axis in by_axis
    )
    if east_west == north_south:
        return JunctionControl.NONE
    return (
        JunctionControl.MAIN_EAST_WEST
        if east_west > north_south
        else JunctionControl.MAIN_NORTH_SOUTH
    )


def _tile(cell: int, city: City) -> Tile:
    return cell % city.width, cell // city.width

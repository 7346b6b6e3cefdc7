"""What controls each junction: lights, stop signs or a main road."""

from __future__ import annotations

import cmath
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Final, NamedTuple

import numpy as np

from roadsim.city.city import City
from roadsim.city.settings import JunctionControl, JunctionSetting
from roadsim.mapfile.osm.data.extract import TaggedNode
from roadsim.mapfile.osm.rules.crossings import GUARD_TILES, LIT_MOUTH_TILES, crossing_of, is_signal
from roadsim.mapfile.osm.rules.locator import Locator, Place
from roadsim.mapfile.osm.rules.losses import Ledger
from roadsim.mapfile.osm.shapes import tile_at
from roadsim.mapfile.osm.streets.graph import Edge, Node

_NOUNS: Final = {
    "traffic_signals": "traffic light",
    "stop": "stop sign",
    "give_way": "give-way sign",
}
_SIGN_TILES: Final = 4.5  # the furthest that a sign stands from its junction
_COMPASS: Final = "n nne ne ene e ese se sse s ssw sw wsw w wnw nw nnw".split()  # noqa: SIM905
_SHARE_OF_LINES: Final = 0.3


class _Approach(NamedTuple):
    axis: int  # 0 for east-west
    precedence: int
    signs: set[str]


def junctions_of(city: City, locator: Locator, ledger: Ledger) -> tuple[JunctionSetting, ...]:
    controls, laying = city.controls, locator.laying
    junction_of = {
        node: int(controls.junction[index])
        for node in locator.graph.nodes
        if (index := controls.index_of(locator.tile_of_node(node))) >= 0
        and controls.takes_control[index]
    }
    signs = _signs(locator, junction_of, ledger)
    approaches: defaultdict[int, list[_Approach]] = defaultdict(list)
    inner_signs: defaultdict[int, set[str]] = defaultdict(set)
    for node, junction in junction_of.items():
        for edge in node.edges:
            if junction_of.get(edge.other(node)) == junction and not len(laying.routes[edge].cells):
                inner_signs[junction] |= signs[edge, node]
            elif edge.enters(node):
                axis = laying.arm_of(node, edge) & 1
                approaches[junction].append(
                    _Approach(axis, edge.road.precedence, signs[edge, node])
                )
    found = (
        JunctionSetting(divmod(int(controls.cells[junction]), city.width)[::-1], control)
        for junction, ways_in in approaches.items()
        if (control := _control(ways_in, inner_signs[junction]))
    )
    by_weight = sorted(found, key=lambda junction: junction.control)
    lines = ledger.admit("junction's control", by_weight, _SHARE_OF_LINES)
    return tuple(sorted(lines, key=lambda junction: junction.tile[::-1]))


def _signs(
    locator: Locator, junctions: dict[Node, int], ledger: Ledger
) -> defaultdict[tuple[Edge, Node], set[str]]:
    """By each edge and the end that they stand before."""
    marked = (post for post in locator.posts if crossing_of(post.tags) is not None)
    crossings = np.array([post.point for post in marked], complex)
    signs = defaultdict[tuple[Edge, Node], set[str]](set)
    for post in locator.posts:
        kind = post.tags.get("highway", "")
        if kind not in _NOUNS or (kind == "traffic_signals" and not is_signal(post.tags)):
            continue
        # Signals at a crossing are a junction's only if the crossing is.
        guarded = crossings[abs(crossings - post.point) < GUARD_TILES * is_signal(post.tags)]
        ends = [
            (edge, end)
            for edge, end in _ends_held(post, locator)
            if end in junctions
            and (not len(guarded) or abs(guarded - end.point).min() < LIT_MOUTH_TILES)
        ]
        for each in ends:
            signs[each].add(_meaning(post))
        # At a ring, or on a slip road that is left out, a give-way sign says what holds anyway.
        if not (ends or len(guarded) or kind == "give_way"):
            ledger.lose(_NOUNS[kind], tile_at(post.point), "it is at no junction")
    return signs


def _meaning(post: TaggedNode) -> str:
    """A stop that is only for the minor road is no reason to stop the other."""
    whom = post.tags.get("stop", "") if post.tags["highway"] == "stop" else ""
    return {"all": "all-way", "minor": "give_way"}.get(whom, post.tags["highway"])


def _ends_held(post: TaggedNode, locator: Locator) -> Iterator[tuple[Edge, Node]]:
    """A sign belongs to the junction that its traffic comes to, or else to the nearer one."""
    is_junction = locator.is_junction(post)
    for place in locator.near(post.point):
        edge = place.edge
        end = min((edge.start, edge.end), key=place.distance_to)
        if not is_junction and (sense := _sense(post, place, locator) or edge.is_one_way):
            end = edge.end if sense > 0 else edge.start
        if place.distance_to(end) <= _SIGN_TILES:
            yield edge, end


def _sense(post: TaggedNode, place: Place, locator: Locator) -> int:
    """1 if it is for those who go along its edge, -1 for the others, and 0 if it does not say."""
    tags = post.tags
    told = tags.get(f"{tags['highway']}:direction", tags.get("direction", "")).lower()
    if told in ("forward", "backward"):
        heading = locator.bearing_at(post) * (1 if told == "forward" else -1)
    elif told in _COMPASS or re.fullmatch("[0-9]{1,3}", told):
        # It faces that way, and so toward those who come from there.
        degrees = 22.5 * _COMPASS.index(told) if told in _COMPASS else int(told)
        heading = cmath.rect(1, math.radians(degrees + 90) + locator.project.turn)
    else:
        return 0
    return 1 if (heading * place.bearing.conjugate()).real > 0 else -1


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

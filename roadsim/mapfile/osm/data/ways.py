"""Ways with the places of their nodes, and the parts of them that lie in a box."""

from __future__ import annotations

import cmath
from collections.abc import Iterable, Iterator
from itertools import accumulate, compress, count, groupby, pairwise, repeat
from typing import Final, NamedTuple

import numpy as np

from roadsim.mapfile.osm.data.box import Box, Points, unwrapped
from roadsim.mapfile.osm.data.elements import MISSING, Element
from roadsim.mapfile.osm.data.roads import Tags

_FIRST_MADE_ID: Final = 2**50  # of nodes that have only a place. No real one is this high


class Way(NamedTuple):
    tags: Tags
    nodes: list[int]
    points: Points  # MISSING where the file was clipped
    id: int  # which the parts of a street that was cut share


def placed_ways(ways: Iterable[Element], nodes: dict[int, Element], box: Box | None) -> list[Way]:
    """Those of which any place is known, all on one side of the 180th meridian."""
    place_of = {key: node.place for key, node in nodes.items() if not cmath.isnan(node.place)}
    deleted = {key for key, node in nodes.items() if node.is_deleted}
    found, places = [], list[complex]()
    for way in ways:
        refs = list(way.nodes)
        own = list(map(place_of.get, refs, way.places or repeat(MISSING)))
        if not deleted.isdisjoint(refs):  # as in an editor, the way goes on without them
            stays = [ref not in deleted for ref in refs]
            refs, own = list(compress(refs, stays)), list(compress(own, stays))
        if not all(map(cmath.isnan, own)):
            found.append((way, refs))
            places += own
    points = np.array(places, complex)
    if found:
        points = unwrapped(points, box.west if box else _usual_lon(points))
    bounds = pairwise(accumulate((len(refs) for _, refs in found), initial=0))
    placed = [
        Way(way.tags, refs, points[since:until], way.id)
        for (way, refs), (since, until) in zip(found, bounds, strict=True)
    ]
    if any(0 in way.nodes for way in placed) or (abs(abs(points.real) - 180) < 1e-6).any():
        _join_by_place(placed, nodes)
    return placed


def _usual_lon(points: Points) -> float:
    """One that is among them, and east of Greenwich if they lie round the 180th meridian."""
    lons = np.sort(points.real[~np.isnan(points)])
    return 180.0 if lons[0] < -179 and lons[-1] > 179 else float(lons[len(lons) // 2])


def _join_by_place(ways: list[Way], nodes: dict[int, Element]) -> None:
    """Nodes without numbers, and the two that mappers end a way with at the 180th meridian."""
    numbers, made = {node.place: node.id for node in nodes.values()}, count(_FIRST_MADE_ID)
    for way in ways:
        for at, place in enumerate(way.points.tolist()):
            if abs(abs(place.real) - 180) < 1e-6:
                way.points[at] = place = complex(round(place.real), place.imag)
                way.nodes[at] = numbers.setdefault(place, way.nodes[at] or next(made))
            elif way.nodes[at]:
                numbers.setdefault(place, way.nodes[at])
    for way in ways:
        for at, place in enumerate(way.points.tolist()):
            way.nodes[at] = way.nodes[at] or numbers.setdefault(place, next(made))


def touching(ways: list[Way], box: Box) -> list[Way]:
    """By the box round each, so that a shore with long sides counts."""
    points = np.concatenate([way.points for way in ways])
    starts = list(accumulate((len(way.points) for way in ways[:-1]), initial=0))
    is_near = np.ones(len(ways), np.bool_)
    for values, low, high in (points.real, *box[::2]), (points.imag, *box[1::2]):
        is_near &= np.fmin.reduceat(values, starts) <= high
        is_near &= np.fmax.reduceat(values, starts) >= low
    return list(compress(ways, is_near))


def parts_inside(way: Way, box: Box) -> Iterator[tuple[Way, list[complex]]]:
    """Each with its ends that are cut. Where one leaves the box it ends at node 0."""
    points = way.points.tolist()

    def way_out(last: int, beyond: int) -> list[tuple[int, complex]]:
        if 0 <= beyond < len(points) and not cmath.isnan(points[beyond]):
            return [(0, box.way_out(points[last], points[beyond]))]
        return []

    for is_inside, group in groupby(range(len(points)), lambda at: box.holds(points[at])):
        if is_inside:
            run = list(group)
            kept = [(way.nodes[at], points[at]) for at in run]
            kept = way_out(run[0], run[0] - 1) + kept + way_out(run[-1], run[-1] + 1)
            nodes, places = zip(*kept, strict=True)
            cuts = [places[0]] * (run[0] > 0) + [places[-1]] * (run[-1] < len(points) - 1)
            yield way._replace(nodes=list(nodes), points=np.array(places)), cuts

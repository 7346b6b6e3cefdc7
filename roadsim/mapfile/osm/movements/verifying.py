"""Lays a town until its movements are the real ones, and lists those that still are not."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Final, NamedTuple

import numpy as np

from roadsim.city.city import City
from roadsim.city.grid import Tile
from roadsim.city.settings import LanesSetting
from roadsim.mapfile.osm.laying.router import Laying, Wire
from roadsim.mapfile.osm.movements.bans import bans_for, lanes_for
from roadsim.mapfile.osm.movements.comparing import Checkpoints, Comparison
from roadsim.mapfile.osm.movements.laid import LaidStreets
from roadsim.mapfile.osm.movements.real import RealStreets
from roadsim.mapfile.osm.rules.losses import Loss
from roadsim.mapfile.osm.shapes import tile_at
from roadsim.mapfile.osm.streets.graph import Edge, NodeKind

_MOST_LAYINGS: Final = 3
_SHARED: Final = "other traffic needs the same turn, or has no other way"
_PART_TIME: Final = "it holds only at times"
_ALL_BENDS: Final = "its street is all bends, with no place for an arrow"
_JOINED: Final = "its junction joins what the data keeps apart"


class Verified(NamedTuple):
    roads: City  # with `lanes` lines for its banned turns
    restrictions: int  # that hold on it
    lost: list[Loss]
    invented: list[Loss]


def verified(
    real: RealStreets, laying: Laying, added: list[Edge], draw: Callable[[], City]
) -> Verified:
    """`draw` makes a city of the routes as they lie."""
    tried = set[Edge]()
    for layings in range(1, _MOST_LAYINGS + 1):
        checkpoints = Checkpoints(real, roads := draw(), laying, added)
        laid = checkpoints.laid
        comparison = checkpoints.compare(laid.links)
        misled = dict(_misled(laid, laying, comparison))
        if layings == _MOST_LAYINGS or tried >= misled.keys():
            break
        laying.lay_apart(list(misled))
        tried |= misled.keys()
    roads, comparison = _banned(roads, checkpoints, comparison)

    broken, joined = _causes(checkpoints, comparison, laying.users.reshape(roads.tiles.shape))
    stuck = dict.fromkeys(laid.start_of(start) for start, _ in comparison.lost)
    traps = [edge for edge in laying.routes if laying.is_trap(edge)]
    bare = (
        e for e in misled if e.is_one_way and _is_street(e, laying.routes[e]) and e not in traps
    )
    return Verified(
        roads,
        restrictions=sum(place not in broken for place in real.restrictions),
        lost=[
            *(Loss("movement", tile, "the tiles leave no direct way on") for tile in stuck),
            *(Loss("gateway", tile_at(e.middle), "a road lies right beyond it") for e in traps),
            *(Loss("turn restriction", tile, _SHARED) for tile in broken.values()),
            *(Loss("turn restriction", tile_at(at), _PART_TIME) for at in real.part_time),
        ],
        invented=[
            *(Loss("return lane", misled[edge], _ALL_BENDS) for edge in bare),
            *(Loss("movement", tile, _JOINED) for tile in joined),
        ],
    )


def _banned(roads: City, checkpoints: Checkpoints, before: Comparison) -> tuple[City, Comparison]:
    """With the bans that fit it, and what then becomes of each movement that they could change."""
    laid = checkpoints.laid
    lanes = lanes_for(laid, bans_for(checkpoints, before))
    roads = _with_lanes(roads, lanes)
    if misfits := roads.sections.misfits:
        roads = _with_lanes(roads, tuple(line for line in lanes if line not in misfits))
    banning = replace(laid.links, banned=laid.bans_of(roads.sections.allowed_turns))
    marked = {link for link, _ in banning.banned}
    touched = [trail for trail in before.sound if not marked.isdisjoint(trail)]
    starts = {trail[0] for trail in before.invented + before.lost + touched}
    return roads, checkpoints.compare(banning, starts)


def _causes(
    checkpoints: Checkpoints, comparison: Comparison, users: np.ndarray
) -> tuple[dict[complex, Tile], list[Tile]]:
    """Of the invented movements: the restrictions that fail, with their tiles, and others."""
    laid, broken, joined = checkpoints.laid, dict[complex, Tile](), list[Tile]()
    for trail in comparison.invented:
        junctions = [laid.start_of(link) for link in trail if not laid.is_on_street(link)]
        tile = max(junctions or [laid.start_of(trail[0])], key=lambda at: users[at[::-1]])
        if place := checkpoints.restriction_on(trail):
            broken.setdefault(place, tile)
        elif tile not in joined:
            joined.append(tile)
    return broken, joined


def _with_lanes(roads: City, lanes: tuple[LanesSetting, ...]) -> City:
    return replace(roads, settings=replace(roads.settings, lanes=lanes))


def _misled(
    laid: LaidStreets, laying: Laying, comparison: Comparison
) -> Iterator[tuple[Edge, Tile]]:
    """The edges whose tiles lack a direction, or have one too many that makes a difference."""
    driven = {link for trail in comparison.invented for link in trail}
    for edge, route in laying.routes.items():
        if not len(route.cells) and NodeKind.ROUNDABOUT in (edge.start.kind, edge.end.kind):
            continue
        cell = int(route.cells[-1]) if len(route.cells) else laying.cell_of(edge.start)
        ahead = laid.link_at(cell, route.arms[1] ^ 2)
        back = laid.reverse(ahead)
        is_extra = (
            edge.is_one_way and laid.leads(back) and (_is_street(edge, route) or back in driven)
        )
        if is_extra or not (laid.leads(ahead) and (edge.is_one_way or laid.leads(back))):
            yield edge, laid.start_of(ahead)


def _is_street(edge: Edge, route: Wire) -> bool:
    """And not just a link between junctions that touch."""
    return len(route.cells) > 0 or min(len(edge.start.edges), len(edge.end.edges)) == 1

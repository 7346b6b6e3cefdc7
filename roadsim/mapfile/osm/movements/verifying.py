"""Lays a town until its movements are the real ones, and lists those that still are not."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Final, NamedTuple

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

    lanes = lanes_for(laid, bans_for(checkpoints, comparison))
    roads = _with_lanes(roads, lanes)
    if misfits := roads.sections.misfits:
        roads = _with_lanes(roads, tuple(line for line in lanes if line not in misfits))
    banning = replace(laid.links, banned=laid.bans_of(roads.sections.allowed_turns))
    marked = {link for link, _ in banning.banned}
    starts = {trail[0] for trail in comparison.invented + comparison.lost}
    starts |= {t[0] for t in comparison.sound if not marked.isdisjoint(t)}
    comparison = checkpoints.compare(banning, starts)

    stuck = dict.fromkeys(laid.start_of(start) for start, _ in comparison.lost)
    lost = [Loss("movement", tile, "the tiles leave no direct way on from here") for tile in stuck]
    invented = [
        Loss("return lane", tile, "its street is all bends, with no place for an arrow")
        for edge, tile in misled.items()
        if edge.is_one_way and _is_street(edge, laying.routes[edge]) and not laying.is_trap(edge)
    ]
    lost += [
        Loss("gateway", tile_at(edge.point_at(edge.length / 2)), "a road lies right beyond it")
        for edge in filter(laying.is_trap, laying.routes)
    ]
    broken, joined = dict[complex, Tile](), dict[Tile, Loss]()
    users = laying.users.reshape(roads.tiles.shape)
    for trail in comparison.invented:
        junctions = [laid.start_of(link) for link in trail if not laid.is_on_street(link)]
        tile = max(junctions or [laid.start_of(trail[0])], key=lambda at: users[at[::-1]])
        if place := checkpoints.restriction_on(trail):
            broken.setdefault(place, tile)
        else:
            joined[tile] = Loss("movement", tile, "its junction joins what the data keeps apart")
    lost += [Loss("turn restriction", tile, _SHARED) for tile in broken.values()]
    lost += [Loss("turn restriction", tile_at(place), _PART_TIME) for place in real.part_time]
    kept = sum(place not in broken for place in real.restrictions)
    return Verified(roads, kept, lost, [*invented, *joined.values()])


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

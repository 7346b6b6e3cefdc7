"""Bollards, locked gates and whatever else keeps cars from driving through."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Final

import numpy as np

from roadsim.city.city import City
from roadsim.city.grid import Form, Tile
from roadsim.city.settings import BarrierKind, BarrierSetting, LanesSetting, LaneUse
from roadsim.mapfile.osm.data.extract import Extract, TaggedNode
from roadsim.mapfile.osm.data.roads import BUSES, CARS, Tags, may_pass
from roadsim.mapfile.osm.projection import Projection
from roadsim.mapfile.osm.rules.arrows import turns_in
from roadsim.mapfile.osm.rules.chains import Chains
from roadsim.mapfile.osm.rules.locator import Locator, Place, Street
from roadsim.mapfile.osm.rules.losses import Ledger
from roadsim.mapfile.osm.shapes import tile_at
from roadsim.mapfile.osm.streets.graph import Graph
from roadsim.mapfile.syntax.settings.headings import chain_at

# Unless their tags say otherwise. Any other kind stops cars.
_PASSED: Final = frozenset(
    {"no", "entrance", "toll_booth", "border_control", "checkpoint", "cattle_grid", "kerb", "arch"}
    | {"gate", "lift_gate", "swing_gate", "sliding_gate", "bump_gate", "hampshire_gate"}
    | {"height_restrictor", "sally_port", "spikes"}
)
_BUS_TRAPS: Final = ("bus_trap", "sump_buster")
_LINK_TILES: Final = 3.0  # a shorter street may be laid with no tile of its own
_SHARE_OF_LINES: Final = 0.1


def barrier_of(tags: Tags) -> BarrierKind | None:
    """None for what cars pass."""
    if "barrier" not in tags:
        return None
    is_open = may_pass(tags, CARS)
    if is_open is None:
        is_open = tags["barrier"] in _PASSED and tags.get("locked") != "yes"
    if is_open:
        return None
    is_for_buses = tags["barrier"] in _BUS_TRAPS or may_pass(tags, BUSES)
    return BarrierKind.BUS_GATE if is_for_buses else BarrierKind.BOLLARDS


def drop_barred_links(graph: Graph, extract: Extract, project: Projection) -> set[complex]:
    """Those between two junctions, such as a gap in a median, that have no room for a barrier.

    Returns the points of their barriers.
    """
    posts = [node.point for node in extract.tagged_nodes if barrier_of(node.tags) is not None]
    points, barred = set(project(np.array(posts, complex)).tolist()), set[complex]()
    for edge in graph.edges:
        is_link = edge.length < _LINK_TILES and min(len(edge.start.edges), len(edge.end.edges)) > 2
        if is_link and (own := points.intersection(edge.line[1:-1].tolist())):
            graph.remove(edge)
            barred |= own
    return barred


def with_barriers(city: City, locator: Locator, ledger: Ledger) -> City:
    """One that would cut anything off is left out, but no through traffic comes in past it."""
    if not (wanted := ledger.admit("barrier", list(_wanted(locator, ledger)), _SHARE_OF_LINES)):
        return city
    street_of = {line: locator.street_at[line.tile] for line in wanted}
    two_way = {line: own for line, own in street_of.items() if all(d.is_open(city) for d in own)}
    barred = _barred(city, street_of)
    # An arrow also binds the links in line with it, and so may matter beyond its street.
    if (city.ways & ~barred.ways).any() or barred.sections.misfits:
        barred = _barred(city, two_way)

    kept, ends = {street_of[line][0].end for line in barred.settings.barriers}, set[Tile]()
    for line, street in street_of.items():
        if street[0].end not in kept:
            ledger.lose("barrier", line.tile, "the streets beyond have no other way in or out")
            ends.update(each.end.tile for each in two_way.get(line, ()))
    ledger.kept["barrier"] += len(kept)
    gateways = tuple(each for each in city.settings.gateways if each.tile not in ends)
    return replace(barred, settings=replace(barred.settings, gateways=gateways))


def _barred(city: City, wanted: dict[BarrierSetting, Street]) -> City:
    """A one-way street with a barrier becomes two-way, so that cars reach all of it and get out."""
    chains, forms, lines = Chains(city), city.forms.copy(), []
    is_barred = np.zeros_like(chains.is_open)
    served = chains.served(is_barred)
    for line, street in wanted.items():
        trial = is_barred.copy()
        trial[[chains.arriving(each.end) for each in street]] = True
        if (trial > is_barred).any() and (chains.served(trial) >= served | trial).all():
            is_barred = trial
            lines.append(line)
            for x, y in (step.tile for step in street[0].steps):
                forms[y, x] *= forms[y, x] == Form.DIAGONAL

    def narrowed(ban: LanesSetting) -> LanesSetting:
        if not is_barred[chain_at(city, ban.tile, ban.heading)]:
            return ban
        heading = int(city.ways[ban.tile[::-1]]).bit_length() - 1
        lanes = (LaneUse(turns_in(ban.lanes)),)
        return LanesSetting(ban.tile, lanes, heading if ban.heading is None else ban.heading)

    lanes = tuple(map(narrowed, city.settings.lanes))
    return City(city.tiles, replace(city.settings, barriers=tuple(lines), lanes=lanes), forms)


def _wanted(locator: Locator, ledger: Ledger) -> Iterator[BarrierSetting]:
    """Bollards come first, since a street takes only one barrier."""
    found = [(post, kind) for post in locator.posts if (kind := barrier_of(post.tags)) is not None]
    for post, kind in sorted(found, key=lambda each: each[1]):
        for place in _places(post, locator):
            if (tile := locator.tile_of(place)) in locator.street_at and tile:
                yield BarrierSetting(tile, kind)
            else:
                ledger.lose("barrier", tile_at(post.point), "its street is too short")


def _places(post: TaggedNode, locator: Locator) -> list[Place]:
    """One on a junction is meant for its lesser roads. Among equals, it parts them all."""
    places = locator.near(post.point)
    if len(places) < 2:
        return places
    rank = max(place.edge.road.rank for place in places)
    return [place for place in places if place.edge.road.rank < rank] or places[1:]

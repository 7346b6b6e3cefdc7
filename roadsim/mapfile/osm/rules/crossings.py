"""Zebras, and crossings with lights."""

from __future__ import annotations

from collections import defaultdict
from typing import Final

from roadsim.city.city import City
from roadsim.city.grid import Tile, beside
from roadsim.city.settings import CrossingKind, CrossingSetting
from roadsim.mapfile.osm.data.roads import Tags, meaning_of
from roadsim.mapfile.osm.rules.locator import Locator, Place
from roadsim.mapfile.osm.rules.losses import Ledger
from roadsim.mapfile.osm.shapes import tile_at
from roadsim.mapfile.osm.streets.graph import Edge, NodeKind

# The first row that fits counts. A crossing that says no more is taken to be marked.
_KINDS: Final = {
    "crossing=no crossing=impossible foot=no": None,
    "crossing=traffic_signals crossing:signals=yes crossing=pelican crossing=toucan"
    " traffic_signals=pedestrian_crossing traffic_signals=crossing crossing_ref=pelican"
    " crossing_ref=puffin crossing_ref=toucan crossing_ref=hawk": CrossingKind.LIGHTS,
    "crossing=unmarked crossing=informal crossing:markings=no": None,
    "highway=crossing": CrossingKind.ZEBRA,
}
_MOUTH_TILES: Final = 2.0  # from the middle of a junction, within which a crossing is its own
_RING_TILES: Final = 1.5  # more, at a roundabout
_APART_TILES: Final = 2.0  # nearer, two are one crossing and its signals, or its halves


def crossing_of(tags: Tags) -> CrossingKind | None:
    is_on_road = tags.get("highway") in ("crossing", "traffic_signals")
    return meaning_of(tags, _KINDS) if is_on_road else None


def crossings_of(city: City, locator: Locator, ledger: Ledger) -> tuple[CrossingSetting, ...]:
    """A junction has crosswalks anyway, so one at its mouth needs a line only to get lights."""
    cells = city.controls.cells[city.controls.signal >= 0].tolist()
    lit = {divmod(cell, city.width)[::-1] for cell in cells}
    found = [(post, kind) for post in locator.posts if (kind := crossing_of(post.tags)) is not None]
    taken, lines = defaultdict[Edge, list[float]](list), dict[Tile, CrossingSetting]()
    # Those with lights go first, and the crossing itself before the signals that guard it.
    for post, kind in sorted(found, key=lambda each: (-each[1], each[0].tags["highway"])):
        place = next(iter(locator.near(post.point, _MOUTH_TILES)), None)
        if not place:
            ledger.lose("crossing", tile_at(post.point), "its street is left out")
            continue
        ledger.kept["crossing"] += post.tags["highway"] == "crossing" or "crossing" in post.tags
        tile, others = locator.tile_of(place), taken[place.edge]
        if not tile or any(abs(place.along - other) < _APART_TILES for other in others):
            continue
        others.append(place.along)
        mouths = _mouths(city, place, tile, locator)
        if not (mouths & lit if kind is CrossingKind.LIGHTS else mouths):
            lines.setdefault(tile, CrossingSetting(tile, kind))
    admitted = ledger.admit("crossing", list(lines.values()), 1.0)
    ledger.kept["crossing"] -= len(lines) - len(admitted)
    return tuple(sorted(admitted, key=lambda each: each.tile))


def _mouths(city: City, place: Place, tile: Tile, locator: Locator) -> set[Tile]:
    """The junctions that it is at, in the data or on the map."""
    near = {beside(tile, way) for way in city.roads.ways_from(tile)}
    near.update(
        locator.tile_of_node(end)
        for end in (place.edge.start, place.edge.end)
        if place.distance_to(end) < _MOUTH_TILES + _RING_TILES * (end.kind is NodeKind.ROUNDABOUT)
    )
    return {each for each in near if city.roads.arm_count(each) > 2 or not city.is_road(each)}

"""Zebras, and crossings with lights."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Final

import numpy as np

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
# Signals that are not for the traffic of a junction.
_OTHER_SIGNALS: Final = frozenset(
    ["pedestrian_crossing", "crossing", "blinker", "emergency", "ramp_meter", "level_crossing"]
)
# From the middle of a junction, within which a crossing is its own.
_MOUTH_TILES: Final = 2.0
LIT_MOUTH_TILES: Final = 3.0
_RING_MOUTH_TILES: Final = 3.5
GUARD_TILES: Final = 2.0  # within which two are a crossing and its signals, or its halves


def crossing_of(tags: Tags) -> CrossingKind | None:
    is_on_road = tags.get("highway") in ("crossing", "traffic_signals")
    return meaning_of(tags, _KINDS) if is_on_road else None


def is_signal(tags: Tags) -> bool:
    """Whether it may be a junction's."""
    is_other = tags.get("traffic_signals") in _OTHER_SIGNALS
    return tags.get("highway") == "traffic_signals" and not is_other


def crossings_of(city: City, locator: Locator, ledger: Ledger) -> tuple[CrossingSetting, ...]:
    """A junction has crosswalks anyway, so one at its mouth needs a line only to get lights."""
    cells = city.controls.cells[city.controls.signal >= 0].tolist()
    lit = {divmod(cell, city.width)[::-1] for cell in cells}
    signals = np.array([post.point for post in locator.posts if is_signal(post.tags)], complex)
    found = [(post, kind) for post in locator.posts if (kind := crossing_of(post.tags)) is not None]
    taken, lines = defaultdict[Edge, list[float]](list), dict[Tile, CrossingSetting]()
    # Those with lights go first, and the crossing itself before the signals that guard it.
    for post, told in sorted(found, key=lambda each: (-each[1], each[0].tags["highway"])):
        if not (places := locator.near(post.point, _MOUTH_TILES)):
            ledger.lose("crossing", tile_at(post.point), "its street is left out")
            continue
        place, tile = places[0], locator.tile_of(places[0])
        is_new = all(abs(place.along - other) >= GUARD_TILES for other in taken[place.edge])
        ledger.kept["crossing"] += is_new or post.tags["highway"] == "crossing"
        if not (tile and is_new):
            continue
        taken[place.edge].append(place.along)
        mouths = set(_mouths(city, place, tile, lit, locator))
        is_guarded = not mouths and (abs(signals - post.point) < GUARD_TILES).any()
        kind = CrossingKind.LIGHTS if is_guarded else told
        if not (mouths & lit if kind is CrossingKind.LIGHTS else mouths):
            lines.setdefault(tile, CrossingSetting(tile, kind))
    admitted = ledger.admit("crossing", list(lines.values()), 1.0)
    ledger.kept["crossing"] -= len(lines) - len(admitted)
    return tuple(sorted(admitted, key=lambda each: each.tile))


def _mouths(
    city: City, place: Place, tile: Tile, lit: set[Tile], locator: Locator
) -> Iterator[Tile]:
    """The junctions that it is at, on the map or in the data."""
    touching = (beside(tile, way) for way in city.roads.ways_from(tile))
    yield from (each for each in touching if city.roads.arm_count(each) > 2)
    for end in (place.edge.start, place.edge.end):
        own, is_ring = locator.tile_of_node(end), end.kind is NodeKind.ROUNDABOUT
        reach = _RING_MOUTH_TILES if is_ring else LIT_MOUTH_TILES if own in lit else _MOUTH_TILES
        if place.distance_to(end) < reach and (is_ring or city.roads.arm_count(own) > 2):
            yield own

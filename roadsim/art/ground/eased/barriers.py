"""The paint of barriers, of the road that they bar, and of the turning places on either side."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from roadsim.art.ground.eased.paintwork import CURBS_M, Paintwork, Span
from roadsim.art.ground.eased.swatches import Swatch, Swatches
from roadsim.city.city import City
from roadsim.city.grid import Tile
from roadsim.city.roads import Visit
from roadsim.city.settings import BarrierKind

# The surface of the barred road, and then what stands on the barrier's own tile.
_FEATURES: Final = {
    BarrierKind.BOLLARDS: ("paving", "bollards"),
    BarrierKind.BUS_GATE: ("bus-lane", "bus-gate"),
}


def paint_barriers(city: City, swatches: Swatches, paintwork: Paintwork) -> None:
    tiles = list(_tiles_along(city, paintwork))
    barriers = {setting.tile for setting in city.settings.barriers}
    # Each turning place's side by which cars come, and whether they come along the street.
    entries = [
        (span, span.from_m, 1)
        if city.barriers.gate_on(after) is not None
        else (span, span.to_m, -1)
        for (visit, span), (after, _) in zip(tiles, tiles[1:] + tiles[-1:], strict=True)
        if visit.tile in city.barriers.turning_places
    ]

    def beyond(swatch: Swatch) -> Swatch:
        return swatch._replace(corner=swatch.corner + swatches.px / 2)

    circle, arrow = beyond(swatches.turning_circle()), beyond(swatches.marking("turning-place"))
    for span, station_m, sense in entries:
        paintwork.stamp(circle, span, station_m, 0, sense)
    paintwork.dry()
    for span, station_m, sense in entries:
        paintwork.surface(swatches.asphalt(), span, *CURBS_M)
        paintwork.stamp(arrow, span, station_m, 0, sense, city.settings.keep_left)
    for visit, span in tiles:
        if (kind := city.barriers.gate_on(visit)) is not None:
            surface, barrier = map(swatches.marking, _FEATURES[kind])
            paintwork.surface(surface, span, *CURBS_M)
            if visit.tile in barriers:
                paintwork.bend(barrier, span)
            if kind == BarrierKind.BUS_GATE:
                paintwork.stamp(swatches.marking("bus-word"), span, span.middle_m, sense=0)
    paintwork.dry()


def _tiles_along(city: City, paintwork: Paintwork) -> Iterator[tuple[Visit, Span]]:
    """Those that are in sight, of each street that has a barrier."""
    roads, done = city.roads, set[Tile]()
    for setting in city.settings.barriers:
        if setting.tile not in done and setting not in city.barriers.misfits:
            visits = roads.street_through(setting.tile, roads.ways_from(setting.tile)[0])
            visits = [visit for visit in visits[1:] if roads.arm_count(visit.tile) == 2]
            done.update(visit.tile for visit in visits)
            spans = zip(visits, paintwork.follow(visits), strict=True)
            yield from ((visit, span) for visit, span in spans if span)

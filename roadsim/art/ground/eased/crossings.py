"""The paint of crossings between junctions."""

from __future__ import annotations

from typing import Final

from roadsim.art.ground.eased.paintwork import CURBS_M, Paintwork
from roadsim.art.ground.eased.swatches import Swatches
from roadsim.city.city import City
from roadsim.city.roads import Visit
from roadsim.city.settings import CrossingKind

_FEATURES: Final = {CrossingKind.ZEBRA: "zebra-crossing", CrossingKind.LIGHTS: "lights-crossing"}
_BARE_M: Final = 3.0  # on either side of its middle, where the street's own lines stop


def paint_crossings(city: City, swatches: Swatches, paintwork: Paintwork) -> None:
    for crossing in city.settings.crossings:
        back, on = city.roads.ways_from(crossing.tile)
        for span in filter(None, paintwork.follow([Visit(crossing.tile, back ^ 2, on)])):
            half_m = min(_BARE_M, span.middle_m - span.from_m)
            bare = span._replace(from_m=span.middle_m - half_m, to_m=span.middle_m + half_m)
            paintwork.surface(swatches.asphalt(), bare._replace(pieces=2), *CURBS_M)
            paintwork.stamp(swatches.marking(_FEATURES[crossing.kind]), span, span.middle_m)
    paintwork.dry()

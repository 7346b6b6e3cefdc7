"""The name of each street, and its limit in each direction."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Final

import numpy as np
from scipy import ndimage

from roadsim.city.city import City
from roadsim.city.grid import BUILDINGS, Tile
from roadsim.city.settings import Settings, StreetSetting
from roadsim.mapfile.osm.data.limits import Law, told_limit
from roadsim.mapfile.osm.rules.locator import Direction, Locator, Street
from roadsim.mapfile.osm.rules.losses import Ledger

_OUTLOOK_TILES: Final = 25  # across the square round a road that shows whether it is in town
_RURAL_SHARE: Final = 0.01  # of that square, that is built on at most
_NOTABLE_TILES: Final = 8  # of a street, whose other limit is worth a word
_SHARE_OF_LINES: Final = 0.55


def with_streets(city: City, locator: Locator, ledger: Ledger) -> Settings:
    """The map's own limit is the commonest, so that most streets need none."""
    settings = city.settings
    law = Law.of(way.tags for way in locator.extract.streets)
    is_built = np.isin(city.tiles, BUILDINGS).astype(np.float32)
    is_rural = ndimage.uniform_filter(is_built, _OUTLOOK_TILES) < _RURAL_SHARE

    lost = set[Tile]()

    def limit_mps(direction: Direction) -> float:
        """That of most of it."""
        if not (steps := direction.real_steps):
            return law.limit_of({"highway": "road"}).mps
        is_open = all(is_rural[step.tile[::-1]] for step in steps)
        limits = direction.read(partial(law.limit_of, is_rural=is_open))
        (limit, _), *others = Counter(limits).most_common()
        for other, count in others:
            own = (step for step, each in zip(steps, limits, strict=True) if each == other)
            step = min(own, key=lambda step: step.tile)  # the same for both directions
            if count >= _NOTABLE_TILES and told_limit(step.tags, step.is_forward):
                lost.add(step.tile)
        return limit.mps

    limits = [
        {nth: limit_mps(each) for nth, each in enumerate(street) if each.is_open(city)}
        for street in locator.streets
    ]
    for tile in sorted(lost):
        ledger.lose("speed limit", tile, "most of its street has another")
    lengths = Counter[float]()
    for street, own in zip(locator.streets, limits, strict=True):
        lengths[min(own.values())] += len(street[0].steps)
    usual_mps = max(lengths, key=lengths.__getitem__, default=settings.speed_limit_mps)
    lines = [
        line
        for street, own in zip(locator.streets, limits, strict=True)
        for line in _lines(street, own, usual_mps)
    ]
    lines = ledger.admit("street name or limit", lines, _SHARE_OF_LINES)
    streets = tuple(sorted(lines, key=lambda line: (line.name, line.tile)))
    return replace(settings, speed_limit_mps=usual_mps, in_mph=law.unit == "mph", streets=streets)


def _lines(street: Street, limits: dict[int, float], usual_mps: float) -> Iterator[StreetSetting]:
    """`limits` are by those of its directions that have traffic."""
    names = Counter(step.edge.road.name for step in street[0].steps if step.edge.road.name)
    name = max(names, key=names.__getitem__, default="")
    own_mps = usual_mps if usual_mps in limits.values() else min(limits.values())
    if name or own_mps != usual_mps:
        yield StreetSetting(street[0].middle.tile, name, None if own_mps == usual_mps else own_mps)
    for nth, limit_mps in limits.items():
        if limit_mps != own_mps:
            step = street[nth].middle
            yield StreetSetting(step.tile, limit_mps=limit_mps, heading=step.heading)

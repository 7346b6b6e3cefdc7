"""A generated town's walks, and the crossings and bus lines of its middle."""

from __future__ import annotations

from dataclasses import replace
from typing import Final

import numpy as np

from roadsim.city.city import City
from roadsim.city.grid import (
    ACROSS,
    BUILDINGS,
    SCHOOL,
    SHOPS,
    SQUARE,
    UPRIGHT,
    Tile,
)
from roadsim.city.joining import neighbors
from roadsim.city.settings import BusLine, CrossingKind, CrossingSetting, Flow
from roadsim.city.streets import Flags
from roadsim.mapfile.bus_ways import BusWays
from roadsim.mapfile.generators.demand import walks_per_hour

_MOST_TILES: Final = 512 * 512  # at 1024 each way, these lines cost a gigabyte to open
_REACH: Final = 48  # tiles from the middle of the map
_CROSSINGS: Final = {
    SCHOOL: CrossingKind.LIGHTS,
    SQUARE: CrossingKind.ZEBRA,
    SHOPS: CrossingKind.ZEBRA,
}
_CROSSINGS_APART: Final = 10  # tiles
_STOPS_APART: Final = 14  # likewise
_INTERVAL_S: Final = 90.0  # the usual head start, so that the town opens with buses under way


def with_people(city: City) -> City:
    """Unchanged if it is too small for any, or too large."""
    if city.tiles.size > _MOST_TILES or not (per_hour := walks_per_hour(city)):
        return city
    town = _Middle(city)
    crossings = town.crossings()
    buses = town.bus_lines({each.tile for each in crossings})
    settings = replace(city.settings, walks=(Flow(per_hour),), crossings=crossings, buses=buses)
    return replace(city, settings=settings)


class _Middle:
    def __init__(self, city: City) -> None:
        self._city, self._center = city, complex(city.width, city.height) / 2
        self._left, self._top = (max(0, side // 2 - _REACH) for side in (city.width, city.height))
        window = np.s_[self._top : self._top + 2 * _REACH, self._left : self._left + 2 * _REACH]
        self._tiles = tiles = city.tiles[window]
        # The middle of three straight tiles, where whoever stops is clear of any junction.
        self._is_site = np.zeros(tiles.shape, np.bool_)
        for way, straight in enumerate((ACROSS, UPRIGHT)):
            three = tiles, neighbors(tiles, way), neighbors(tiles, way ^ 2)
            self._is_site |= np.equal(three, straight).all(axis=0)

    def crossings(self) -> tuple[CrossingSetting, ...]:
        found: list[CrossingSetting] = []
        for code, kind in _CROSSINGS.items():
            for tile in self._sites_by(self._tiles == code):
                if all(_apart(tile, other.tile) >= _CROSSINGS_APART for other in found):
                    found.append(CrossingSetting(tile, kind))
        return tuple(sorted(found, key=lambda each: each.tile))

    def bus_lines(self, taken: set[Tile]) -> tuple[BusLine, ...]:
        """One along each diagonal, there and back."""
        sites = [at for at in self._sites_by(np.isin(self._tiles, BUILDINGS)) if at not in taken]
        ways, lines = BusWays(self._city), list[BusLine]()
        for slope in (1, -1) if sites else ():
            first, *_, last = sorted(sites * 2, key=lambda at: at[0] + slope * at[1])
            there, back = ways.legs([first, last, first])
            if there and back and len(there) > 2 * _STOPS_APART:
                stops = (first, *_stops_along(there, {*sites}), *_stops_along(back, {*sites}))
                lines.append(BusLine(str(len(lines) + 1), stops, _INTERVAL_S))
        return tuple(lines)

    def _sites_by(self, is_wanted: Flags) -> list[Tile]:
        """The nearest to the middle first."""
        is_beside = np.any([neighbors(is_wanted.view(np.uint8), way) for way in range(4)], axis=0)
        y, x = np.nonzero(self._is_site & is_beside)
        tiles = zip((x + self._left).tolist(), (y + self._top).tolist(), strict=True)
        return sorted(tiles, key=lambda tile: abs(complex(*tile) - self._center))


def _stops_along(way: tuple[Tile, ...], sites: set[Tile]) -> list[Tile]:
    """With its last tile, and without its first."""
    stops, since = [], 0
    for tile in way[1 : -_STOPS_APART // 2]:
        if (since := since + 1) >= _STOPS_APART and tile in sites:
            stops.append(tile)
            since = 0
    return [*stops, way[-1]]


def _apart(tile: Tile, other: Tile) -> float:
    return abs(complex(*tile) - complex(*other))

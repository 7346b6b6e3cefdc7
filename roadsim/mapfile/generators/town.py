"""A town: main roads and avenues, a one-way center, suburbs, parks, water and stations."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from roadsim.city.city import City
from roadsim.city.settings import Settings
from roadsim.mapfile.generators import land
from roadsim.mapfile.generators.districts import Districts, Lines
from roadsim.mapfile.generators.land import Field
from roadsim.mapfile.generators.names import named_streets
from roadsim.mapfile.generators.plain import grid
from roadsim.mapfile.generators.roadworks import Roadworks
from roadsim.mapfile.generators.streets import Mask, StreetGrid, build_station, grown
from roadsim.mapfile.generators.zoning import DOWNTOWN, scenery, some_of

_SMALLEST = 14  # tiles each way; below it there is room for a plain grid only
_RIVER_FROM = 40
_PARK_SHARE = 0.07
_ROUNDABOUT_SHARES = {3: 0.1, 4: 0.6}  # by arms, of the crossings that have room for one
_ONE_WAY_FROM = 0.55  # of bustle
_FLYOVER_SHARE = 0.4
_STATION_SPACING = 56


def town(width: int, height: int, rng: np.random.Generator) -> City:
    if min(width, height) < _SMALLEST:
        return grid(width, height, rng)
    sea = land.sea_and_lakes(width, height, rng)
    rivers = land.rivers(width, height, rng) if width >= _RIVER_FROM else np.zeros_like(sea)
    water, bustle = sea | rivers, land.bustle(width, height, rng)

    shore = height - int(sea[::-1, :_RIVER_FROM].max(axis=1).argmin())
    columns, rows = Lines.across(width, width // 2, rng), Lines.across(shore, height // 2, rng)
    districts = Districts(columns, rows, (height, width))
    is_dry = ~districts.touching(water)
    one_ways = is_dry & (bustle[districts.middles] > _ONE_WAY_FROM) & (is_dry.size >= 4)
    parks = _parks(bustle[districts.middles], is_dry, rng) & ~one_ways

    streets = _side_streets(districts, bustle, districts.area(parks) | rivers, rng)
    in_center = districts.area(one_ways)
    center_east, center_south = streets.touching(in_center)
    streets.east |= center_east
    streets.south |= center_south
    streets.east[rows.mains] = True  # over the rivers too, as bridges
    streets.south[:, columns.mains] = ~streets.touching(rivers)[1][:, columns.mains]
    flooded_east, flooded_south = streets.touching(sea)
    streets.east &= ~flooded_east
    streets.south &= ~flooded_south
    _trim_dead_ends(streets, bustle, grown(water), rng)
    streets.keep_largest_network()

    roads = streets.painted(width, height)
    works = Roadworks(districts, streets, roads, np.zeros_like(roads))
    crossings = np.ix_(rows.main_tiles, columns.main_tiles)
    arms = np.bitwise_count(roads[crossings])
    is_built = is_dry & (arms[:-1, :-1] > 0)  # and not on a shore that no bridge leads to
    for row, column in np.argwhere(parks & is_built):
        works.cut_diagonal(row, column, eastward=rng.random() < 0.5)
    works.make_one_way(in_center & (roads > 0))
    works.widen_avenues()
    has_room = ~districts.at_corners(one_ways) & ~grown(water)[crossings]
    works.build_flyovers(has_room & (rng.random(arms.shape) < _FLYOVER_SHARE))
    is_two_way = ~rows.is_avenue[:, None] & ~columns.is_avenue
    shares = np.where(arms == 4, _ROUNDABOUT_SHARES[4], _ROUNDABOUT_SHARES[3])
    works.build_roundabouts(some_of(has_room & is_two_way & (arms > 2), shares, rng))

    tiles = np.where(roads, roads, scenery(roads > 0, water, bustle, districts, parks, rng))
    for y in _station_lines(height):
        for x in _station_lines(width):
            build_station(tiles, (x, y))
    city = City(tiles, forms=works.forms)
    return replace(city, settings=Settings(streets=named_streets(city)))


def _parks(bustle: Field, is_dry: Mask, rng: np.random.Generator) -> Mask:
    """Of districts. The dry one nearest to the edge of downtown is always a park."""
    chosen = (rng.random(bustle.shape) < _PARK_SHARE) & (bustle < DOWNTOWN)
    chosen.flat[(np.abs(bustle - 0.45) + ~is_dry + (bustle > DOWNTOWN)).argmin()] = bustle.size >= 4
    return chosen


def _side_streets(
    districts: Districts, bustle: Field, barred: Mask, rng: np.random.Generator
) -> StreetGrid:
    """Nearly every link downtown. Farther out about half, which makes crescents and closes."""
    xs, ys = districts.columns.tiles, districts.rows.tiles
    streets = StreetGrid.everywhere(xs, ys)
    chance = np.interp(bustle[np.ix_(ys, xs)], (0.2, 0.7), (0.55, 0.9))
    barred_east, barred_south = streets.touching(barred)
    streets.east &= (rng.random(barred_east.shape) < chance[:, 1:]) & ~barred_east
    streets.south &= (rng.random(barred_south.shape) < chance[1:]) & ~barred_south
    return streets


def _trim_dead_ends(
    streets: StreetGrid, bustle: Field, wet: Mask, rng: np.random.Generator
) -> None:
    """Leave only some, in the suburbs."""
    points = np.ix_(streets.ys, streets.xs)
    suburban = (bustle[points] < DOWNTOWN - 0.1) & ~wet[points]
    may_end = suburban & (rng.random(suburban.shape) < 0.5)
    for _ in range(4):
        streets.keep(may_end | (np.bitwise_count(streets.arms()) > 1))


def _station_lines(length: int) -> list[int]:
    count = max(1, round(length / _STATION_SPACING))
    return [int(length * (index + 0.5) / count) for index in range(count)]

"""A town: avenues, uneven blocks, a center, suburbs, parks, water and stations."""

from __future__ import annotations

import numpy as np

from roadsim.mapfile.generators import land
from roadsim.mapfile.generators.land import Field
from roadsim.mapfile.generators.plain import grid
from roadsim.mapfile.generators.streets import (
    Mask,
    Positions,
    Streets,
    Tiles,
    build_station,
    grown,
    scattered,
)
from roadsim.mapfile.grid import GRASS, HOUSES, OFFICES, TREES, WATER

_SMALLEST = 14  # tiles each way; below it there is room for a plain grid only
_RIVER_FROM = 40
_BLOCK_PITCHES = (3, 3, 4, 4, 5)
_AVENUE_PITCHES = (2, 3, 3, 4)  # in blocks
_DOWNTOWN = 0.6  # of bustle
_PARK_SHARE = 0.07
_STATION_SPACING = 56


def town(width: int, height: int, rng: np.random.Generator) -> Tiles:
    if min(width, height) < _SMALLEST:
        return grid(width, height, rng)
    sea = land.sea_and_lakes(width, height, rng)
    rivers = land.rivers(width, height, rng) if width >= _RIVER_FROM else np.zeros_like(sea)
    bustle = land.bustle(width, height, rng)

    shore = height - int(sea[:, :_RIVER_FROM].all(axis=1).sum())
    xs, ys = (1 + _uneven(length - 3, _BLOCK_PITCHES, rng) for length in (width, shore))
    avenue_xs, avenue_ys = (_uneven(len(lines) - 1, _AVENUE_PITCHES, rng) for lines in (xs, ys))
    parks = _parks(xs[avenue_xs], ys[avenue_ys], bustle, sea | rivers, rng)

    streets = _side_streets(xs, ys, bustle, parks | rivers, rng)
    streets.east[avenue_ys] = True  # over the rivers too, as bridges
    streets.south[:, avenue_xs] = ~streets.touching(rivers)[1][:, avenue_xs]
    flooded_east, flooded_south = streets.touching(sea)
    streets.east &= ~flooded_east
    streets.south &= ~flooded_south
    _trim_dead_ends(streets, bustle, grown(sea | rivers), rng)
    streets.keep_largest_network()

    roads = streets.painted(width, height)
    tiles = _scenery(roads > 0, bustle, parks, rng)
    tiles[sea | rivers] = WATER
    tiles = np.where(roads, roads, tiles)
    for y in _station_lines(height):
        for x in _station_lines(width):
            build_station(tiles, (x, y))
    return tiles


def _uneven(last: int, pitches: tuple[int, ...], rng: np.random.Generator) -> Positions:
    """Positions from 0 to `last`, at least the smallest pitch apart."""
    inner = np.cumsum(rng.choice(pitches, size=last))
    return np.concatenate([[0], inner[inner <= last - min(pitches)], [last]]).astype(np.intp)


def _parks(
    xs: Positions, ys: Positions, bustle: Field, water: Mask, rng: np.random.Generator
) -> Mask:
    """Whole districts between avenues. The driest one at the edge of downtown is always a park."""
    parks = np.zeros_like(water)
    middles = np.ix_((ys[:-1] + ys[1:]) // 2, (xs[:-1] + xs[1:]) // 2)
    unfit = np.abs(bustle[middles] - 0.45) + grown(grown(water))[middles]
    chosen = (rng.random(unfit.shape) < _PARK_SHARE) & (bustle[middles] < _DOWNTOWN)
    chosen.flat[unfit.argmin()] = unfit.size >= 4
    for row, column in np.argwhere(chosen):
        parks[ys[row] + 1 : ys[row + 1], xs[column] + 1 : xs[column + 1]] = True
    return parks


def _side_streets(
    xs: Positions, ys: Positions, bustle: Field, barred: Mask, rng: np.random.Generator
) -> Streets:
    """Nearly every link downtown. Farther out about half, which makes crescents and closes."""
    streets = Streets.everywhere(xs, ys)
    chance = np.interp(bustle[np.ix_(ys, xs)], (0.2, 0.7), (0.45, 0.9))
    barred_east, barred_south = streets.touching(barred)
    streets.east &= (rng.random(barred_east.shape) < chance[:, 1:]) & ~barred_east
    streets.south &= (rng.random(barred_south.shape) < chance[1:]) & ~barred_south
    return streets


def _trim_dead_ends(streets: Streets, bustle: Field, wet: Mask, rng: np.random.Generator) -> None:
    """Leave only some, in the suburbs."""
    points = np.ix_(streets.ys, streets.xs)
    suburban = (bustle[points] < _DOWNTOWN - 0.1) & ~wet[points]
    may_end = suburban & (rng.random(suburban.shape) < 0.5)
    for _ in range(4):
        streets.keep(may_end | (np.bitwise_count(streets.arms()) > 1))


def _scenery(roads: Mask, bustle: Field, parks: Mask, rng: np.random.Generator) -> Tiles:
    height, width = roads.shape
    thickets = land.hills(width, height, 3, rng)
    tiles = np.where(thickets > 0.5, np.uint8(TREES), np.uint8(GRASS))
    roadside = grown(roads) & ~parks
    np.copyto(tiles, scattered({HOUSES: 12, TREES: 1, GRASS: 1}, roads.shape, rng), where=roadside)
    downtown = bustle + 0.12 * rng.random(roads.shape, np.float32) > _DOWNTOWN + 0.06
    tiles[downtown & roadside] = OFFICES
    deep_in_park = ~grown(grown(~parks))
    ponds = grown(~grown(~(deep_in_park & (land.hills(width, height, 6, rng) > 0.5))))
    tiles[ponds] = WATER
    return tiles


def _station_lines(length: int) -> list[int]:
    count = max(1, round(length / _STATION_SPACING))
    return [int(length * (index + 0.5) / count) for index in range(count)]

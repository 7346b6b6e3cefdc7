"""What stands between a generated town's roads."""

from __future__ import annotations

from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.city.grid import (
    APARTMENTS,
    FACTORY,
    GRASS,
    HOUSES,
    OFFICES,
    SCHOOL,
    SHOPS,
    SQUARE,
    TREES,
    WATER,
)
from roadsim.mapfile.generators import land
from roadsim.mapfile.generators.districts import Districts
from roadsim.mapfile.generators.land import Field
from roadsim.mapfile.generators.streets import Mask, Tiles, grown, scattered

# Of bustle.
DOWNTOWN: Final = 0.6
_INNER_SUBURBS = 0.5
_OUTSKIRTS = 0.4

_FACTORY_SHARE = 0.3  # of the districts by the water in the outskirts
_SCHOOL_SHARE = 0.25  # of those in the suburbs
_SQUARE_SHARE = 0.3  # of those downtown


def some_of(suits: Mask, share: float | NDArray[np.float64], rng: np.random.Generator) -> Mask:
    """About this share of them, and at least one."""
    lots = np.where(suits, rng.random(suits.shape) / share, np.inf)
    return np.asarray(suits & (lots <= max(1, lots.min())))


def scenery(
    roads: Mask,
    water: Mask,
    bustle: Field,
    districts: Districts,
    parks: Mask,
    rng: np.random.Generator,
) -> Tiles:
    """For every tile, the roads' too. `parks` are districts."""
    height, width = roads.shape
    park_land, district_bustle = districts.area(parks), bustle[districts.middles]
    tiles = np.where(land.hills(width, height, 3, rng) > 0.5, np.uint8(TREES), np.uint8(GRASS))

    def zone(area: Mask, shares: dict[int, int]) -> None:
        tiles[area] = scattered(shares, (int(area.sum()),), rng)

    roadside = grown(roads) & ~park_land
    ragged = bustle + 0.1 * (rng.random(roads.shape, np.float32) - 0.5)
    zone(roadside, {HOUSES: 12, TREES: 1, GRASS: 1})
    zone(roadside & (ragged > _INNER_SUBURBS), {APARTMENTS: 8, HOUSES: 1, SHOPS: 1})
    zone(~park_land & (ragged > DOWNTOWN), {OFFICES: 7, APARTMENTS: 2, SHOPS: 1})
    on_mains = grown(roads & ~districts.area(np.ones_like(parks)))
    zone(roadside & on_mains & (ragged > _INNER_SUBURBS), {SHOPS: 3, OFFICES: 1, APARTMENTS: 1})

    is_wet = districts.touching(grown(water))
    works = some_of(~parks & is_wet & (district_bustle < _OUTSKIRTS), _FACTORY_SHARE, rng)
    tiles[grown(roadside) & districts.area(works)] = FACTORY
    is_dry_town = ~parks & ~districts.touching(water)
    for row, column in np.argwhere(
        some_of(is_dry_town & (district_bustle > DOWNTOWN), _SQUARE_SHARE, rng)
    ):
        tiles[_first_block(districts, row, column)] = SQUARE
    is_suburb = is_dry_town & ~works & (district_bustle < DOWNTOWN)
    for row, column in np.argwhere(some_of(is_suburb, _SCHOOL_SHARE, rng)):
        ys, xs = _first_block(districts, row, column)
        grounds = tiles[ys, xs][:2]
        grounds[:] = GRASS
        grounds[0, 1:3] = SCHOOL

    deep_in_park = ~grown(grown(~park_land) | roads)
    tiles[grown(~grown(~(deep_in_park & (land.hills(width, height, 6, rng) > 0.5))))] = WATER
    tiles[water] = WATER
    return tiles


def _first_block(districts: Districts, row: int, column: int) -> tuple[slice, ...]:
    """The tiles of the block in a district's north-west corner."""
    return tuple(
        slice(
            lines.tiles[lines.mains[at]] + 1 + lines.is_avenue[at], lines.tiles[lines.mains[at] + 1]
        )
        for lines, at in ((districts.rows, row), (districts.columns, column))
    )

"""What is built next, and where."""

from __future__ import annotations

from random import Random
from statistics import fmean
from typing import Final

import numpy as np

from roadsim.city.city import City
from roadsim.city.grid import APARTMENTS, GRASS, HOUSES, NORTH, SOUTH, Tile
from roadsim.city.joining import neighbors, road_networks
from roadsim.games.grow.landscapes import LANDSCAPES
from roadsim.games.grow.town import HOUSEHOLDS, WORKPLACES, Place, Town
from roadsim.mapfile.building.paths import tiles_between

# Buildings leave room for a street on every so many columns and rows, so none is ever walled in.
BLOCK: Final = 8, 4
FIRST_CORNER: Final = 4, 2
HOUSEHOLDS_A_WORKPLACE: Final = 3
DAYS_A_DISTRICT: Final = 2
SLOWEST_GROWTH: Final = 0.5  # of the quickest, in a district whose people are always late
APARTMENTS_A_DAY: Final = 0.03  # by which their share of new homes rises
SPREAD_TILES: Final = 2.5  # of a new district. It widens as it fills


def newcomer(town: Town, city: City, seed: int, random: Random) -> Place | None:
    landscape = LANDSCAPES[town.landscape]
    workplaces = sum(each.code in WORKPLACES for each in town.places)
    homes = [each for each in town.places if each.is_home]
    if sum(each.households for each in homes) >= HOUSEHOLDS_A_WORKPLACE * workplaces:
        middle = random.choice(_open_districts(landscape.work, town.day - 1, seed))
        code = random.choice(WORKPLACES)
    else:
        districts = _open_districts(landscape.homes, town.day, seed)
        middle = random.choice(districts)
        own = [each for each in homes if _nearest(districts, each.tile) == middle]
        appeal = fmean([each.punctuality * each.has_road for each in own] or [1.0])
        if random.random() > SLOWEST_GROWTH + (1 - SLOWEST_GROWTH) * appeal:
            return None
        is_tall = random.random() < APARTMENTS_A_DAY * (town.day - 3) * appeal
        code = APARTMENTS if is_tall else HOUSES
    tile = _free_plot(town, city, middle, random)
    return tile and Place(tile, code, HOUSEHOLDS.get(code, 0), float(town.age_s))


def _open_districts(middles: tuple[Tile, ...], day: int, seed: int) -> list[Tile]:
    later = Random(seed).sample(middles[1:], len(middles) - 1)
    return [middles[0], *later[: day // DAYS_A_DISTRICT]]


def _nearest(middles: list[Tile], tile: Tile) -> Tile:
    return min(middles, key=lambda middle: tiles_between(middle, tile))


def _free_plot(town: Town, city: City, middle: Tile, random: Random) -> Tile | None:
    """Beside a street or the room for one, and not at a corner, where a roundabout might go.

    None fronts the first road, which its driveway would choke with no remedy.
    """
    first = LANDSCAPES[town.landscape].city.arms
    is_free = (city.tiles == GRASS) & (neighbors(first, NORTH) | neighbors(first, SOUTH) == 0)
    for place in town.places:
        is_free[place.tile[::-1]] = False
    y, x = np.nonzero(is_free)
    across, down = (x - FIRST_CORNER[0]) % BLOCK[0], (y - FIRST_CORNER[1]) % BLOCK[1]
    is_plot = (across > 1) & (across < BLOCK[0] - 1) & (down % 2 == 1)
    x, y = x[is_plot], y[is_plot]
    if not len(x):
        return None
    away = np.hypot(x - middle[0], y - middle[1])
    weights = np.exp(-(((away - away.min()) / SPREAD_TILES) ** 2))
    (chosen,) = random.choices(range(len(x)), weights.round(6).tolist())
    return int(x[chosen]), int(y[chosen])


def note_roads(town: Town, city: City) -> None:
    """A place has a road if the network that serves the most passes it, if only at a corner."""
    networks = np.pad(road_networks(city.arms), 1)
    passing = [
        set(networks[y : y + 3, x : x + 3].ravel().tolist()) - {0}
        for x, y in (each.tile for each in town.places)
    ]
    main = max(range(networks.max() + 1), key=lambda each: sum(each in own for own in passing))
    for place, own in zip(town.places, passing, strict=True):
        place.has_road = main in own

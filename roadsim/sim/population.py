"""Filling a city with cars, and keeping their number as wrecks go."""

from __future__ import annotations

from functools import cached_property
from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.mapfile.city import City
from roadsim.mapfile.grid import STATION
from roadsim.network.junctions import ARM_COUNT
from roadsim.network.lanes import STRAIGHT
from roadsim.network.routes import nearest_road, spread
from roadsim.sim.drivers import missing_roles, new_cars
from roadsim.sim.fleet import Fleet
from roadsim.sim.parking import BETWEEN_DELIVERIES_S
from roadsim.sim.placing import (
    FULLEST_SHARE,
    TURN,
    Spots,
    curb_spots,
    lane_spots,
    place,
    quiet_tiles,
    street_tiles,
)
from roadsim.sim.records import Maneuver, Table
from roadsim.sim.vehicles import Role

CARS_PER_STREET_TILE: Final = 0.33  # on a map that names no number
MOST_CARS_UNASKED: Final = 100_000
NEAR_STATION_TILES: Final = 4000


class Population:
    def __init__(self, city: City, fleet: Fleet, reckless: float) -> None:
        self._city, self._fleet = city, fleet
        self._streets = street_tiles(fleet.arms)
        self.reckless = reckless
        self.wanted = 0
        straights = int(np.count_nonzero(TURN[fleet.arms.ravel()[self._streets]] == STRAIGHT))
        self.capacity = int(np.ceil((len(self._streets) + 2 * straights) * FULLEST_SHARE))

    @property
    def usual_cars(self) -> int:
        """As many as the map asks for, or in proportion to its roads."""
        if self._city.settings.cars is not None:
            return self._city.settings.cars
        return min(round(len(self._streets) * CARS_PER_STREET_TILE), MOST_CARS_UNASKED)

    def take_over(self, former: Population) -> None:
        """After an edit: keep a number that the player chose, unless the map names a new one."""
        chosen = former.wanted != min(former.usual_cars, former.capacity)
        kept = chosen and self._city.settings.cars == former._city.settings.cars
        self.wanted = min(former.wanted if kept else self.usual_cars, self.capacity)

    def fill_lanes(self, count: int, random: np.random.Generator) -> None:
        """Stand as many of `count` civilians in the lanes as fit."""
        spots = lane_spots(self._fleet.arms, count, self._city.settings.flow, random)
        cars = self._civilians(len(spots), random)
        cars["errand_s"] = random.uniform(0, BETWEEN_DELIVERIES_S[1] / 2, len(cars))
        self._enter(cars, spots, parked=False)
        self.wanted = len(cars)

    def add_police(self, count: int, random: np.random.Generator) -> list[int]:
        """Park up to `count` police cars by the station, and return their ids."""
        tiles = self._police_curbs
        tiles = tiles[quiet_tiles(self._fleet.cars, self._fleet.arms.shape, tiles)][:count]
        spots = curb_spots(self._fleet.arms, tiles, np.arange(len(tiles)) % 2 == 1)
        roles = np.full(len(spots), Role.POLICE, np.uint8)
        cars = new_cars(roles, self._fleet.next_id, self._city.settings, random)
        cars["berth"] = 0
        self._enter(cars, spots, parked=True)
        return [int(car_id) for car_id in cars["id"]]

    def keep_up(self, random: np.random.Generator) -> None:
        """Have newcomers pull out from quiet curbs, or surplus cars park and go."""
        cars = self._fleet.cars
        civilian = cars["role"] != Role.POLICE
        missing = self.wanted - int(np.count_nonzero(civilian & ~cars["leaving"]))
        if missing < 0:
            free = civilian & ~cars["leaving"] & (cars["role"] < Role.POLICE)
            free &= cars["maneuver"] != Maneuver.WRECK
            surplus = random.permutation(np.flatnonzero(free))[:-missing]
            cars["leaving"][surplus], cars["berth"][surplus] = True, 0
        missing = min(missing, self.capacity - int(np.count_nonzero(civilian)))
        if missing > 0:
            tiles = np.unique(random.choice(self._streets, 4 * missing + 8))
            tiles = random.permutation(tiles[quiet_tiles(cars, self._fleet.arms.shape, tiles)])
            tiles = tiles[:missing]
            spots = curb_spots(self._fleet.arms, tiles, random.random(len(tiles)) < 0.5)
            self._enter(self._civilians(len(spots), random), spots, parked=True)

    def _civilians(self, count: int, random: np.random.Generator) -> Table:
        roles, settings = self._fleet.cars["role"], self._city.settings
        missing = missing_roles(roles[roles != Role.POLICE], count, settings.slow, self.reckless)
        return new_cars(random.permutation(missing), self._fleet.next_id, settings, random)

    def _enter(self, cars: Table, spots: Spots, parked: bool) -> None:
        place(cars, spots, parked)
        self._fleet.add(cars)

    @cached_property
    def _police_curbs(self) -> NDArray[np.int32]:
        """Tiles to park on, the nearest to the station first."""
        city, arms = self._city, self._fleet.arms
        stations = np.argwhere(city.tiles == STATION)
        middle = np.array(arms.shape) // 2
        y, x = stations[np.abs(stations - middle).sum(axis=1).argmin()] if len(stations) else middle
        road = nearest_road(city, (int(x), int(y)))
        if road is None:
            return self._streets
        tiles = self._streets
        if len(tiles) == 0:
            tiles = np.flatnonzero(ARM_COUNT[arms] == 1).astype(np.int32)
        moves = spread(arms, road).ravel()[tiles]
        away = np.where(moves < 0, arms.size, moves) + 3 * (TURN[arms.ravel()[tiles]] != STRAIGHT)
        return tiles[np.argsort(away, kind="stable")[:NEAR_STATION_TILES]]

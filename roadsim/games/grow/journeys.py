"""Who sets out, how they go, and by when they must be there."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from typing import Final, NamedTuple

from roadsim.city.city import City
from roadsim.city.grid import TILE_M, Tile
from roadsim.games.grow.landscapes import LANDSCAPES
from roadsim.games.grow.town import GATEWAY, WORKPLACES, Place, Town
from roadsim.mapfile.building.paths import tiles_between

JOURNEYS_AN_HOUR: Final = 55  # of a household, on the first day
BUSIER_A_DAY: Final = 1.045
STROLL_SHARE: Final = 0.2  # of journeys, which go on foot to a place nearby
STROLL_TILES: Final = 6
TO_A_STOP_TILES: Final = 5
OFTEN_S: Final = 120.0  # a line that comes less often gets fewer riders
# People allow so many seconds, and then so many for each meter along the grid.
BY_CAR: Final = 35.0, 1 / 7
BY_BUS: Final = 240.0, 1 / 2
ON_FOOT: Final = 120.0, 1.0


class Outing(NamedTuple):
    home: Tile
    start: Tile
    goal: Tile
    allowed_s: float
    is_driven: bool


def usual_rates(town: Town) -> tuple[int, int]:
    """The trips and the walks an hour that the town's map has, once the game is left behind."""
    per_hour = _rate(town) * max(1, sum(each.households for each in town.places if each.is_home))
    return round(per_hour * (1 - STROLL_SHARE)), round(per_hour * STROLL_SHARE)


def _rate(town: Town) -> float:
    return float(JOURNEYS_AN_HOUR * BUSIER_A_DAY ** (min(town.day, 50) - 1))


def outings(town: Town, city: City, random: Random) -> Iterator[Outing]:
    """Those of one second. From a place with no road there are none."""
    places, chance = [each for each in town.places if each.has_road], _rate(town) / 3600
    riders = LANDSCAPES[town.landscape].riders
    for home in places:
        for _ in range(sum(random.random() < chance for _ in range(home.households))):
            if outing := _outing(home, places, city, riders, random):
                yield outing


def _outing(
    home: Place, places: list[Place], city: City, riders: float, random: Random
) -> Outing | None:
    others = [each for each in places if each is not home]
    if home.code == GATEWAY:
        goals = [each.tile for each in others if each.code == GATEWAY]
        return _timed(home.tile, home.tile, random.choice(goals), BY_CAR) if goals else None
    goals, pace = [each.tile for each in others if each.code in WORKPLACES], BY_CAR
    if random.random() < STROLL_SHARE:
        buildings = (each.tile for each in others if each.code != GATEWAY)
        goals = [at for at in buildings if tiles_between(at, home.tile) <= STROLL_TILES]
        pace = ON_FOOT
    if not goals:
        return None
    start, goal = random.sample([home.tile, random.choice(goals)], 2)
    if pace is BY_CAR and random.random() < riders * bus_service(city, start, goal):
        pace = BY_BUS
    return _timed(home.tile, start, goal, pace)


def _timed(home: Tile, start: Tile, goal: Tile, pace: tuple[float, float]) -> Outing:
    allowed_s = pace[0] + pace[1] * TILE_M * tiles_between(start, goal)
    return Outing(home, start, goal, allowed_s, pace is BY_CAR)


def bus_service(city: City, start: Tile, goal: Tile) -> float:
    """From 0 to 1. A line suits a long journey if it stops near the start, and later the goal."""
    best = 0.0
    for line in city.settings.buses if tiles_between(start, goal) > 2 * TO_A_STOP_TILES else ():
        boardings, exits = (
            [nth for nth, at in enumerate(line.stops) if tiles_between(at, end) <= TO_A_STOP_TILES]
            for end in (start, goal)
        )
        if boardings and exits and boardings[0] < exits[-1]:
            best = max(best, min(1.0, OFTEN_S / line.every_s))
    return best

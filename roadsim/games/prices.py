"""What a changed city costs. Only the result counts, so trying things out is free."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final, TypeVar

import numpy as np

from roadsim.city.city import City
from roadsim.city.grid import BUILDINGS, ISLAND, WATER, Form
from roadsim.city.settings import BusLine, CrossingKind, LanesSetting

ROAD: Final = 10  # a tile
BRIDGE: Final = 20  # more, over water
CLEARING: Final = 30  # more, where a building stood
FLYOVER: Final = 100
ROUNDABOUT: Final = 40  # more than its road
SIGNS: Final = 20  # for a junction's control, or a street's direction, closure or limit
MARKINGS: Final = 20  # for the arrows, bans and bus lanes of one direction of a street
LANE: Final = 40  # more, for one that the street did not have
BARRIER: Final = 20
ZONE: Final = 20
CROSSINGS: Final = {CrossingKind.ZEBRA: 10, CrossingKind.LIGHTS: 20}
BUS: Final = 2  # for each that a line runs in an hour
STOP: Final = 5

_Setting = TypeVar("_Setting")


def cost_of(city: City, original: City) -> int:
    """Taking away what `original` had is free, and earns nothing."""
    new, old = city.settings, original.settings
    signed = len(_added(new.junctions, old.junctions)) + _signed_streets(city, original)
    return (
        _cost_of_works(city, original)
        + SIGNS * signed
        + sum(_cost_of_lanes(city, each) for each in _added(new.lanes, old.lanes))
        + BARRIER * len(_added(new.barriers, old.barriers))
        + ZONE * len(_added(new.zones, old.zones))
        + sum(CROSSINGS[each.kind] for each in _added(new.crossings, old.crossings))
        + max(0, sum(map(_cost_of_line, new.buses)) - sum(map(_cost_of_line, old.buses)))
    )


def _cost_of_works(city: City, original: City) -> int:
    is_new = (_is_paved(city) & ~_is_paved(original)).astype(int)
    extras = BRIDGE * (original.tiles == WATER) + CLEARING * np.isin(original.tiles, BUILDINGS)
    flyovers = (city.forms == Form.FLYOVER) & (original.forms != Form.FLYOVER)
    islands = (city.tiles == ISLAND) & (original.tiles != ISLAND)
    works = (is_new * (ROAD + extras)).sum() + FLYOVER * flyovers.sum() + ROUNDABOUT * islands.sum()
    return int(works)


def _is_paved(city: City) -> np.ndarray:
    return np.asarray((city.arms > 0) | (city.tiles == ISLAND))


def _added(settings: Iterable[_Setting], former: Iterable[_Setting]) -> set[_Setting]:
    return set(settings) - set(former)


def _cost_of_lanes(city: City, setting: LanesSetting) -> int:
    is_one_way = int(city.ways[setting.tile[::-1]]).bit_count() == 1
    return MARKINGS + LANE * max(0, len(setting.lanes) - 1 - is_one_way)


def _cost_of_line(line: BusLine) -> int:
    return round(BUS * 3600 / line.every_s) + STOP * len(set(line.stops))


def _signed_streets(city: City, original: City) -> int:
    """Those that were there before, and are now closed, limited or lead another way."""
    is_street = (np.bitwise_count(city.arms) == 2) & (city.arms == original.arms)
    y, x = np.nonzero(is_street & (city.ways != original.ways))
    turned = {city.streets.street_at(tile) for tile in zip(x.tolist(), y.tolist(), strict=True)}
    closed = {each.tile for each in city.settings.streets if each.closed}
    closed ^= {each.tile for each in original.settings.streets if each.closed}
    return len(turned) + len(closed) + len(_limits(city) - _limits(original))


def _limits(city: City) -> set[tuple[object, ...]]:
    return {(s.tile, s.heading, s.limit_mps) for s in city.settings.streets if s.limit_mps}

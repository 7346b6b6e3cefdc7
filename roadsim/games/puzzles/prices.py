"""What a changed city costs. Only the result counts, so trying things out is free."""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.city.city import City
from roadsim.city.grid import BUILDINGS, ISLAND, WATER, Form

ROAD: Final = 10  # a tile
BRIDGE: Final = 20  # more, over water
CLEARING: Final = 30  # more, where a building stood
FLYOVER: Final = 100
ROUNDABOUT: Final = 40  # more than its road
SIGNS: Final = 20  # for a junction's control, or a street's direction or closure


def cost_of(city: City, original: City) -> int:
    is_new = (_is_paved(city) & ~_is_paved(original)).astype(int)
    extras = BRIDGE * (original.tiles == WATER) + CLEARING * np.isin(original.tiles, BUILDINGS)
    flyovers = (city.forms == Form.FLYOVER) & (original.forms != Form.FLYOVER)
    islands = (city.tiles == ISLAND) & (original.tiles != ISLAND)
    works = (is_new * (ROAD + extras)).sum() + FLYOVER * flyovers.sum() + ROUNDABOUT * islands.sum()
    return int(works) + SIGNS * (_new_controls(city, original) + _signed_streets(city, original))


def _is_paved(city: City) -> np.ndarray:
    return np.asarray((city.arms > 0) | (city.tiles == ISLAND))


def _new_controls(city: City, original: City) -> int:
    return len(set(city.settings.junctions) - set(original.settings.junctions))


def _signed_streets(city: City, original: City) -> int:
    """Those that were there before, and are now closed or lead another way."""
    is_street = (np.bitwise_count(city.arms) == 2) & (city.arms == original.arms)
    y, x = np.nonzero(is_street & (city.ways != original.ways))
    turned = {city.streets.street_at(tile) for tile in zip(x.tolist(), y.tolist(), strict=True)}
    closed = {each.tile for each in city.settings.streets if each.closed}
    return len(turned) + len(closed ^ {s.tile for s in original.settings.streets if s.closed})

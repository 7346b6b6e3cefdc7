"""What the player is told that a trip's ends are called."""

from __future__ import annotations

from typing import Final

from roadsim.city import grid
from roadsim.city.city import City
from roadsim.city.grid import COMPASS, Tile
from roadsim.network.nearest import nearest_road
from roadsim.sim.trips import Trip
from roadsim.sim.walks import Walk

_STREET_REACH_TILES: Final = 8
_BUILDINGS: Final = {
    grid.HOUSES: "House",
    grid.APARTMENTS: "Apartments",
    grid.OFFICES: "Offices",
    grid.SHOPS: "Shops",
    grid.FACTORY: "Factory",
    grid.SCHOOL: "School",
}


def ends_of(trip: Trip | Walk) -> tuple[Tile, Tile]:
    return (trip.from_x, trip.from_y), (trip.to_x, trip.to_y)


def is_building(city: City, tile: Tile) -> bool:
    """Of a kind that people drive to."""
    return city.contains(tile) and int(city.tiles[tile[::-1]]) in _BUILDINGS


def kind_of(city: City, tile: Tile) -> str:
    """As in "Shops" or "West edge", or nothing."""
    if tile in city.gateways:
        inward = int(city.arms[tile[::-1]]).bit_length() - 1
        return f"{COMPASS[inward ^ 2].title()} edge"
    return _BUILDINGS[int(city.tiles[tile[::-1]])] if is_building(city, tile) else ""


def street_of(city: City, tile: Tile) -> str:
    """The nearest street's name, or else the tile's numbers."""
    road = nearest_road(city, tile, _STREET_REACH_TILES) if city.gazetteer else None
    return (road and city.name_at(road)) or "tile {},{}".format(*tile)


def address_of(city: City, tile: Tile) -> str:
    kind, street = kind_of(city, tile), street_of(city, tile)
    return f"{kind}, {street}" if kind else street

"""What the player is told that a trip's ends are called."""

from __future__ import annotations

from typing import Final

from roadsim.city import grid
from roadsim.city.city import City
from roadsim.city.gateways import way_out
from roadsim.city.grid import COMPASS, Tile
from roadsim.network.nearest import nearest_road
from roadsim.sim.trips import Trip
from roadsim.sim.walks import Walk

_STREET_REACH_TILES: Final = 8
BUILDING_NAMES: Final = {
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
    return city.contains(tile) and int(city.tiles[tile[::-1]]) in BUILDING_NAMES


def kind_of(city: City, tile: Tile) -> str:
    """As in "Shops" or "West gateway", or nothing."""
    if tile in city.gateways:
        return f"{COMPASS[way_out(city.arms, tile)].title()} gateway"
    return BUILDING_NAMES[int(city.tiles[tile[::-1]])] if is_building(city, tile) else ""


def rate_of(city: City, tile: Tile) -> str:
    """As in "400 an hour each way", where a `gateway` line has one. Or nothing."""
    rate = next((each.per_hour for each in city.settings.gateways if each.tile == tile), 0)
    if not rate:
        return ""
    entry = city.streets.runs_at(*tile, way_out(city.arms, tile) ^ 2)
    ways = "out" if city.is_barred[entry] else "in" if city.is_barred[entry ^ 1] else "each way"
    return f"{rate:,g} an hour {ways}" if rate < 1000 else f"{rate:,.0f} an hour {ways}"


def street_of(city: City, tile: Tile) -> str:
    """The nearest street's name, or else the tile's numbers."""
    road = nearest_road(city, tile, _STREET_REACH_TILES) if city.gazetteer else None
    return (road and city.name_at(road)) or "tile {},{}".format(*tile)


def address_of(city: City, tile: Tile) -> str:
    kind, street = kind_of(city, tile), street_of(city, tile)
    return f"{kind}, {street}" if kind else street

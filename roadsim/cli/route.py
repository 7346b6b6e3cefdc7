"""roadsim route"""

from __future__ import annotations

from itertools import groupby, pairwise
from typing import Annotated

import typer

from roadsim.base.errors import RoadsimError
from roadsim.base.text import counted
from roadsim.city.grid import COMPASS, STEP_X, STEP_Y, TILE_M, Tile
from roadsim.cli.console import print_json, say
from roadsim.cli.options import JsonFlag, MapArgument, parse_tile
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.reader import load_city

_HEADING_OF_STEP = dict(zip(zip(STEP_X, STEP_Y, strict=True), COMPASS, strict=True))


def route(
    map_name: MapArgument,
    start: Annotated[str, typer.Argument(metavar="FROM", help="A road tile, as X,Y from 0,0.")],
    goal: Annotated[str, typer.Argument(metavar="TO", help="Another road tile.")],
    as_json: JsonFlag = False,
) -> None:
    """Find the shortest way that a car may take between two road tiles.

    Exits with 1 if there is none.

    Example: roadsim route classic 4,1 17,15
    """
    ends = parse_tile(start), parse_tile(goal)
    city = load_city(map_name)
    for tile in ends:
        _require_road(city, tile)

    from roadsim.network.car_routes import car_route

    tiles = car_route(city, *ends)
    if as_json:
        print_json({"tiles": None if tiles is None else len(tiles) - 1, "route": tiles})
    elif tiles is None:
        say(f"No road leads from {_named(ends[0])} to {_named(ends[1])}.")
    else:
        _give_directions(tiles)
    if tiles is None:
        raise typer.Exit(1)


def _require_road(city: CityMap, tile: Tile) -> None:
    if not city.contains(tile):
        corner = _named((city.width - 1, city.height - 1))
        raise RoadsimError(f"{_named(tile)} is off the map, which ends at {corner}.", city.source)
    if not city.is_road(tile):
        from roadsim.network.nearest import nearest_road

        nearest = nearest_road(city, tile)
        advice = f"The nearest one is {_named(nearest)}." if nearest else "This map has none."
        message = f"{_named(tile)} is not a road. {advice}"
        raise RoadsimError(message, city.source, *city.place_of(tile))


def _give_directions(tiles: list[Tile]) -> None:
    moves = len(tiles) - 1
    ends = f"from {_named(tiles[0])} to {_named(tiles[-1])}"
    say(f"{counted(moves, 'tile')} ({moves * TILE_M:,.0f} m) {ends}")
    for heading, moves_that_way in groupby(pairwise(tiles), _heading):
        leg = list(moves_that_way)
        say(f"  {heading:<5} {len(leg):>3} to {_named(leg[-1][1])}")


def _heading(move: tuple[Tile, Tile]) -> str:
    (x, y), (next_x, next_y) = move
    return _HEADING_OF_STEP[next_x - x, next_y - y]


def _named(tile: Tile) -> str:
    return f"{tile[0]},{tile[1]}"

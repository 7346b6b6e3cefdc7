"""Where the lines of streets and junctions go when the grid changes under them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from roadsim.city.cells import arm_bits
from roadsim.city.city import City
from roadsim.city.courses import Course
from roadsim.city.flyovers import flyover_tiles
from roadsim.city.grid import Tile, beside
from roadsim.city.streets import Flags, Indices

# From a setting's key and tile to the tiles where it is to stand, which may be none or several.
Moves = dict[tuple[str, Tile], list[Tile]]


def moves_between(city: City, grid: City) -> Moves:
    """Those of the city's settings that suit another grid of its size."""
    return _street_moves(city, grid) | _lost_controls(city, grid) | _flyover_moves(city, grid)


def _street_moves(city: City, grid: City) -> Moves:
    """A street that is cut in two has its line twice. Of two that are joined, the longer counts."""
    is_changed = city.tiles != grid.tiles
    is_changed |= city.forms != grid.forms
    if not city.settings.streets or not is_changed.any():
        return {}
    lines = {city.streets.street_at(each.tile): each.tile for each in city.settings.streets}
    touched = _streets_at(city, is_changed).tolist()
    moves: Moves = {("street", lines[street]): [] for street in touched if street in lines}
    for links in _links_of(grid, _streets_at(grid, is_changed)):
        tiles = sorted({tile for link in links for tile in (link[0], beside(*link))})
        own = [tile for tile in tiles if int(grid.arms[tile[::-1]]).bit_count() <= 2]
        former = (
            lines.get(int(city.streets.street[city.streets.runs_at(*tile, way)]))
            for tile, way in links
            if city.arms[tile[::-1]] >> way & 1
            and _is_on_ring(city, tile, way) == _is_on_ring(grid, tile, way)
        )
        if own and (found := Counter(filter(None, former)).most_common(1)):
            line = found[0][0]
            moves.setdefault(("street", line), []).append(
                line if line in own else own[len(own) // 2]
            )
    return moves


def _streets_at(city: City, where: Flags) -> Indices:
    """Those that pass or end on these tiles."""
    y, x = np.nonzero(where)
    at, ways = np.nonzero(arm_bits(city.arms[y, x]))
    return np.unique(city.streets.street[city.streets.runs_at(x[at], y[at], ways)])


def _links_of(city: City, chosen: Indices) -> Iterator[list[tuple[Tile, int]]]:
    """For each street, every step along it to the east or south, as a tile and a direction."""
    streets, links = city.streets, defaultdict[int, list[tuple[Tile, int]]](list)
    for run in (2 * np.flatnonzero(np.isin(streets.street[::2], chosen))).tolist():
        (y, x), way = divmod(int(streets.start[run]), city.width), int(streets.way[run])
        tile = x, y
        for _ in range(streets.moves[run]):
            links[int(streets.street[run])].append((tile, way))
            tile = beside(tile, way)
    return iter(links.values())


def _is_on_ring(city: City, tile: Tile, way: int) -> bool:
    """A roundabout is no part of the streets that it takes the place of."""
    ends = tile, beside(tile, way)
    return all(Course.of(int(city.courses[end[::-1]])).is_ring for end in ends)


def _lost_controls(city: City, grid: City) -> Moves:
    """Those of junctions that are gone, take no control now, or have merged with another."""
    lost, taken = Moves(), set()
    for tile in (setting.tile for setting in city.settings.junctions):
        index = grid.controls.index_of(tile)
        if (
            index < 0
            or not grid.controls.takes_control[index]
            or (junction := grid.controls.junction[index]) in taken
        ):
            lost["junction", tile] = []
        else:
            taken.add(junction)
    return lost


def _flyover_moves(city: City, grid: City) -> Moves:
    """Each part that is left of a flyover has its line. Of two that merge, the first counts."""
    moves, settled = Moves(), set[Tile]()
    for setting in city.settings.flyovers:
        kept = moves.setdefault(("junction", setting.tile), [])
        for tile in (setting.tile, *sorted(flyover_tiles(city.forms, setting.tile))):
            if tile not in settled and (tiles := flyover_tiles(grid.forms, tile)):
                settled |= tiles
                kept.append(tile)
    return moves

"""What the places of a city are called, and where its street names can be written."""

from __future__ import annotations

from functools import cached_property
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.city.grid import CROSSROADS, EAST, ISLAND, SOUTH, Form, Tile, beside
from roadsim.city.joining import merge
from roadsim.city.streets import Grid, Indices, Streets

_MOST_JUNCTION_TILES: Final = 8  # a ring. Beyond that, a street is too far off to name the place


class Stretches(NamedTuple):
    """The typed straights of named streets, clear of junctions, bends and flyovers.

    Places are complex numbers, in tiles.
    """

    streets: Indices
    starts: NDArray[np.complex128]
    ends: NDArray[np.complex128]


def _carried_on(names: dict[int, str], streets: Streets) -> dict[int, str]:
    """Each name goes on straight through junctions, as far as a street that has its own."""
    runs = 2 * np.flatnonzero(streets.goes_on)
    one, other = streets.street[runs], streets.street[runs + 2]
    is_named = np.zeros(len(streets), np.bool_)
    is_named[list(names)] = True
    is_free = ~is_named[one] & ~is_named[other]
    group = merge(len(streets), one[is_free], other[is_free])
    ranks = np.full(len(streets), len(names))  # by group: which of the names it takes
    ranks[list(names)] = np.arange(len(names))
    for named, unnamed in ((one, other), (other, one)):
        meets = is_named[named] & ~is_named[unnamed]
        np.minimum.at(ranks, group[unnamed[meets]], ranks[named[meets]])
    found, spelled = np.flatnonzero(ranks[group] < len(names)), list(names.values())
    return {street: spelled[ranks[group[street]]] for street in found.tolist()}


class Gazetteer:
    def __init__(self, tiles: Grid, forms: Grid, streets: Streets, names: dict[int, str]) -> None:
        """`names` are those that the map gives, by street."""
        self.names = _carried_on(names, streets)
        self._tiles, self._forms, self._streets = tiles, forms, streets

    def name_at(self, tile: Tile) -> str:
        """Of its street, of those that meet there, or of the one that it stands beside."""
        roads = [tile] if self._arms(tile) else [beside(tile, way) for way in range(4)]
        names = (self._names_at(road) for road in roads if self._arms(road))
        return " & ".join(next(filter(None, names), [])[:2])

    def _names_at(self, road: Tile) -> list[str]:
        found, tiles = [], [road]
        for tile in tiles:
            for way in (way for way in range(4) if self._arms(tile) >> way & 1):
                street = self._streets.street[self._streets.run_at(tile, way)]
                found.append(self.names.get(int(street), ""))
                other = beside(tile, way)
                is_one_junction = self._is_junction(tile) and self._is_junction(other)
                if is_one_junction and other not in tiles and len(tiles) < _MOST_JUNCTION_TILES:
                    tiles.append(other)
        return list(dict.fromkeys(filter(None, found)))

    def _arms(self, tile: Tile) -> int:
        (x, y), (height, width) = tile, self._tiles.shape
        code = int(self._tiles[y, x]) if 0 <= x < width and 0 <= y < height else 0
        return code if code <= CROSSROADS else 0

    def _is_junction(self, tile: Tile) -> bool:
        """The whole of a ring counts."""
        x, y = tile
        is_ring = ISLAND in self._tiles[max(y - 1, 0) : y + 2, max(x - 1, 0) : x + 2]
        has_forks = self._arms(tile).bit_count() > 2 and self._forms.item(y, x) != Form.FLYOVER
        return is_ring or has_forks

    def _centers(self, cells: Indices) -> NDArray[np.complex128]:
        y, x = np.divmod(cells, self._tiles.shape[1])
        return np.asarray(x + 0.5 + 1j * (y + 0.5))

    @cached_property
    def stretches(self) -> Stretches:
        streets = self._streets
        runs = 2 * np.flatnonzero(np.isin(streets.street[::2], list(self.names)))
        y, x = np.nonzero(self._forms == Form.FLYOVER)
        crossed = np.concatenate([streets.runs_at(x, y, way) for way in (EAST, SOUTH)])
        is_named = np.isin(crossed, runs)
        flyovers = np.tile(y * self._tiles.shape[1] + x, 2)[is_named]
        # Each run's ends and flyovers in order, with a stretch between each and the next.
        owners = np.concatenate([runs, runs, crossed[is_named]])
        cells = np.concatenate([streets.start[runs], streets.end[runs], flyovers])
        order = np.lexsort((cells, owners))
        owners, places = owners[order], self._centers(cells[order])
        at = np.flatnonzero((owners[:-1] == owners[1:]) & (abs(np.diff(places)) > 1))
        half = np.where(streets.way[owners[at]] == EAST, 0.5, 0.5j)
        return Stretches(streets.street[owners[at]], places[at] + half, places[at + 1] - half)

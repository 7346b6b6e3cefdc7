"""Streets as links between the points of a lattice, which every generator paints into tiles."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from roadsim.city.grid import CROSSROADS, EAST, ISLAND, NORTH, SOUTH, STATION, WATER, WEST, Tile
from roadsim.city.joining import neighbors, road_networks

Mask = NDArray[np.bool_]
Tiles = NDArray[np.uint8]
Positions = NDArray[np.intp]


@dataclass
class StreetGrid:
    xs: Positions  # the tile columns and rows that streets may run along
    ys: Positions
    east: Mask  # by [row, column] of the lattice: whether a street leads to the next point
    south: Mask

    @classmethod
    def everywhere(cls, xs: Positions, ys: Positions) -> StreetGrid:
        east = np.ones((len(ys), len(xs) - 1), np.bool_)
        return cls(xs, ys, east, np.ones((len(ys) - 1, len(xs)), np.bool_))

    def arms(self) -> Tiles:
        """The arm bits of each lattice point."""
        return _arms(self.east, self.south)

    def keep(self, points: Mask) -> None:
        self.east &= points[:, :-1] & points[:, 1:]
        self.south &= points[:-1] & points[1:]

    def keep_largest_network(self) -> None:
        networks = road_networks(self.arms())
        self.keep(networks == np.bincount(networks[networks > 0], minlength=1).argmax())

    def touching(self, area: Mask) -> tuple[Mask, Mask]:
        """Which links, east and south, would run over a tile of this area."""
        at_points = area[np.ix_(self.ys, self.xs)]
        east = np.logical_or.reduceat(area[self.ys], self.xs, axis=1)[:, :-1]
        south = np.logical_or.reduceat(area[:, self.xs], self.ys, axis=0)[:-1]
        return east | at_points[:, 1:], south | at_points[1:]

    def painted(self, width: int, height: int) -> Tiles:
        """Road tiles on grass."""
        xs, ys = self.xs, self.ys
        east = np.zeros((height, width - 1), np.bool_)
        east[ys, xs[0] : xs[-1]] = self.east.repeat(np.diff(xs), axis=1)
        south = np.zeros((height - 1, width), np.bool_)
        south[ys[0] : ys[-1], xs] = self.south.repeat(np.diff(ys), axis=0)
        return _arms(east, south)


def spaced(length: int, pitch: int) -> Positions:
    """Positions `pitch` apart, centered, and clear of the border where there is room."""
    steps = max(0, (length - 3) // pitch)
    if steps == 0:
        return ends(length, margin=1)
    return (length - 1 - steps * pitch) // 2 + pitch * np.arange(steps + 1)


def ends(length: int, margin: int) -> Positions:
    margin = min(margin, max(0, (length - 3) // 2))
    return np.unique([margin, length - 1 - margin])


def grown(area: Mask) -> Mask:
    """The area with every tile that touches it, corners included."""
    padded = np.pad(area, 1)
    wider = padded[:, :-2] | padded[:, 1:-1] | padded[:, 2:]
    return wider[:-2] | wider[1:-1] | wider[2:]


def scattered(shares: dict[int, int], shape: tuple[int, ...], rng: np.random.Generator) -> Tiles:
    """Tile codes at random, each as often as its share says."""
    bag = np.repeat(np.array(list(shares), np.uint8), list(shares.values()))
    return bag[rng.integers(len(bag), size=shape, dtype=np.uint8)]


def build_station(tiles: Tiles, near: Tile, reach: int = 24) -> None:
    """Put a police station on the nearest dry plot beside a road, if there is one in reach."""
    left, top = max(0, near[0] - reach), max(0, near[1] - reach)
    district = tiles[top : near[1] + reach, left : near[0] + reach]
    arms = district * (district <= CROSSROADS)
    by_road = np.any([neighbors(arms, direction) for direction in range(4)], axis=0)
    ys, xs = np.nonzero(by_road & (arms == 0) & (district != WATER) & (district != ISLAND))
    if len(xs):
        best = np.hypot(left + xs - near[0], top + ys - near[1]).argmin()
        district[ys[best], xs[best]] = STATION


def _arms(east: Mask, south: Mask) -> Tiles:
    arms = np.zeros((east.shape[0], south.shape[1]), np.uint8)
    arms[:, :-1] |= east.view(np.uint8) << EAST
    arms[:, 1:] |= east.view(np.uint8) << WEST
    arms[:-1] |= south.view(np.uint8) << SOUTH
    arms[1:] |= south.view(np.uint8) << NORTH
    return arms

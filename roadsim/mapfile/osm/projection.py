"""From longitude and latitude to tiles, turned so that most streets lie along the grid."""

from __future__ import annotations

import cmath
import math
from dataclasses import dataclass, replace
from itertools import product
from typing import Final, TypeVar

import numpy as np

from roadsim.city.grid import TILE_M, Tile
from roadsim.city.origin import DEGREE_M, Origin
from roadsim.mapfile.osm.data.box import Box, Points
from roadsim.mapfile.osm.data.extract import Extract
from roadsim.mapfile.osm.shapes import pairs_of, tile_at

P = TypeVar("P", complex, Points)

MARGIN_TILES: Final = (10, 20)  # round the streets: room to lay them, and more if the box has it
_STEPS = 360  # of a quarter turn, that are tried
_SPREAD = math.radians(4)  # a street this far off the grid still runs straight for a block
_WORTH_TURNING = 0.05  # of the streets' length. For less, north stays up


@dataclass(frozen=True)
class Projection:
    box: Box
    turn: float = 0.0  # of the town, clockwise in radians
    offset: complex = 0j
    width: int = 0
    height: int = 0

    def __call__(self, points: P) -> P:
        middle = self.box.middle
        east_m = (points.real - middle.real) * self.box.longitude_m
        south_m = (middle.imag - points.imag) * DEGREE_M
        return (east_m + 1j * south_m) * (cmath.exp(1j * self.turn) / TILE_M) + self.offset

    def tile_of(self, place: complex) -> Tile | None:
        """Of a longitude and latitude, if it is on the map."""
        point = self(place)
        is_on_map = 0 <= point.real < self.width and 0 <= point.imag < self.height
        return tile_at(point) if is_on_map else None

    def is_in_town(self, point: complex) -> bool:
        """Whether it is in the box, or near enough to stand on one of its streets."""
        upright = (point - self.offset) * cmath.exp(-1j * self.turn)
        half_width, half_height = (meters / 2 / TILE_M + 4 for meters in self.box.size_m)
        return abs(upright.real) <= half_width and abs(upright.imag) <= half_height

    def tiles_round(self, point: complex) -> list[Tile]:
        """Those on the map that touch its tile, the nearest first."""
        x, y = math.floor(point.real), math.floor(point.imag)
        columns = range(max(x - 1, 0), min(x + 2, self.width))
        tiles = product(columns, range(max(y - 1, 0), min(y + 2, self.height)))
        return sorted(tiles, key=lambda tile: abs(complex(*tile) + (0.5 + 0.5j) - point))

    @property
    def origin(self) -> Origin:
        """By the tile in the middle of the box."""
        middle = Origin((0, 0), self.box.middle, math.degrees(self.turn))
        tile = tile_at(self.offset)
        place = middle.place_of(complex(*tile) + (1 + 1j) - self.offset)
        return replace(middle, tile=tile, place=place)

    @property
    def matrix(self) -> list[list[float]]:
        """Of x and of y: the factors of longitude and latitude, and what is added."""
        origin = self(0j)
        columns = self(1 + 0j) - origin, self(1j) - origin, origin
        return [[each.real for each in columns], [each.imag for each in columns]]


def projection_for(extract: Extract) -> Projection:
    upright = Projection(extract.box)
    lines = [upright(street.points) for street in extract.streets]
    turned = replace(upright, turn=_best_turn(np.concatenate([np.diff(line) for line in lines])))
    streets = pairs_of(turned(np.concatenate([street.points for street in extract.streets])))
    box = pairs_of(turned(extract.box.corners))
    low = streets.min(axis=0) - (streets.min(axis=0) - box.min(axis=0)).clip(*MARGIN_TILES)
    high = streets.max(axis=0) + (box.max(axis=0) - streets.max(axis=0)).clip(*MARGIN_TILES)
    # The longest street is to run through the middle of its tiles.
    longest = max(lines, key=lambda line: abs(line[-1] - line[0]))
    anchor = complex(longest.mean()) * cmath.exp(1j * turned.turn)
    offset = (
        complex(np.ceil(anchor.real - low[0]), np.ceil(anchor.imag - low[1]))
        + (0.5 + 0.5j)
        - anchor
    )
    width, height = int(high[0] + offset.real) + 1, int(high[1] + offset.imag) + 1
    return replace(turned, offset=offset, width=width, height=height)


def _best_turn(steps: Points) -> float:
    quarter = math.pi / 2
    turns = (np.arange(_STEPS) / _STEPS - 0.5) * quarter
    bins = np.round((-np.angle(steps) / quarter + 0.5) * _STEPS).astype(int) % _STEPS
    shares = np.bincount(bins, abs(steps), _STEPS) / abs(steps).sum()
    apart = (turns[:, None] - turns + quarter / 2) % quarter - quarter / 2
    along_grid = np.exp(-((apart / _SPREAD) ** 2)) @ shares
    best = int(along_grid.argmax())
    gain = along_grid[best] - along_grid[_STEPS // 2]
    return float(turns[best]) if abs(turns[best]) < _SPREAD or gain > _WORTH_TURNING else 0.0

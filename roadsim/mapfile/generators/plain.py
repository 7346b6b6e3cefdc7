"""The starter map and the even grid."""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.city.city import City
from roadsim.city.grid import GRASS, HOUSES, OFFICES, SHOPS, TREES
from roadsim.mapfile.generators.land import Field
from roadsim.mapfile.generators.streets import (
    StreetGrid,
    build_station,
    ends,
    grown,
    scattered,
    spaced,
)

STARTER_NOTES: Final = """\
; One character is one tile. Edit and save while the game runs, and the city follows.
;
;   - |      roads           +  bend or junction    o  roundabout    x  flyover
;   > < ^ v  one-way roads   // or \\\\ in each row: a diagonal
;   1  houses    2  offices    3  apartments    4  shops    5  factory    6  school
;   .  grass     t  trees      ~  water         7  square   P  police station
;
; To name a street, type a letter such as A into it, and add "street A: Mill Lane, 30 km/h".
; "roadsim check" finds mistakes, and "roadsim fmt" turns - | + into box drawing.
; Settings are optional. To use one, delete its semicolon."""
UNUSED_SETTINGS: Final = """\
; walks: 300 an hour
; clock: 7:30
; cars: 20
; police: 2
; reckless: 5%
; speed limit: 50 km/h
; lights: on
; drive: left
"""
_BLOCK_PITCH = 5


def blank(width: int, height: int, rng: np.random.Generator) -> City:
    """A ring road with one cross street, a few homes and shops, and room to draw."""
    xs = ends(width, margin=2)
    if xs[-1] - xs[0] >= 8:
        xs = np.array([xs[0], width // 2, xs[-1]])
    roads = StreetGrid.everywhere(xs, ends(height, margin=2)).painted(width, height)
    roadside = scattered({HOUSES: 5, GRASS: 3, TREES: 1}, roads.shape, rng)
    east = roadside[:, width * 2 // 3 :]
    east[east == HOUSES] = SHOPS
    tiles = np.where(roads, roads, roadside * grown(roads > 0))
    build_station(tiles, (width // 2, height // 2))
    return City(tiles)


def grid(width: int, height: int, rng: np.random.Generator) -> City:
    streets = StreetGrid.everywhere(spaced(width, _BLOCK_PITCH), spaced(height, _BLOCK_PITCH))
    roads = streets.painted(width, height)
    from_middle = np.add.outer(_from_middle(height) ** 2, _from_middle(width) ** 2)
    downtown = from_middle < 0.6 * rng.random(roads.shape, np.float32) + 0.1
    buildings = np.where(downtown, np.uint8(OFFICES), np.uint8(HOUSES))
    yards = scattered({TREES: 2, GRASS: 1}, roads.shape, rng)
    tiles = np.where(roads, roads, np.where(grown(roads > 0), buildings, yards))
    build_station(tiles, (width // 2, height // 2))
    return City(tiles)


def _from_middle(length: int) -> Field:
    return np.linspace(-1, 1, length, dtype=np.float32)

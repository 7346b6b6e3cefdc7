"""Tiles, directions and the measures of a street."""

from __future__ import annotations

from enum import IntEnum
from typing import Final

Tile = tuple[int, int]

TILE_M: Final = 12.0
HALF_TILE_M: Final = TILE_M / 2
LANE_OFFSET_M: Final = 2.1  # from the center line to the middle of a lane
CURB_OFFSET_M: Final = 4.2  # beyond it, pavement runs to the tile's edge
GENTLE_M: Final = 40.0  # the radius from which a bend will do for whatever needs a straight
MAX_TILES: Final = 4096

# Clockwise from east, like headings: a direction times 90 degrees is its heading.
EAST: Final = 0
SOUTH: Final = 1
WEST: Final = 2
NORTH: Final = 3
STEP_X: Final = (1, 0, -1, 0)
STEP_Y: Final = (0, 1, 0, -1)
COMPASS: Final = ("east", "south", "west", "north")

# Tile codes. Those from 1 to 15 are roads, with bit `1 << direction` set for each arm.
GRASS: Final = 0
CROSSROADS: Final = 15
HOUSES: Final = 16
OFFICES: Final = 17
TREES: Final = 18
WATER: Final = 19
STATION: Final = 20
APARTMENTS: Final = 21
SHOPS: Final = 22
FACTORY: Final = 23
SCHOOL: Final = 24
SQUARE: Final = 25
ISLAND: Final = 26  # of a roundabout
CODES: Final = 27
BUILDINGS: Final = (HOUSES, OFFICES, STATION, APARTMENTS, SHOPS, FACTORY, SCHOOL)
ACROSS: Final = 1 << EAST | 1 << WEST
UPRIGHT: Final = 1 << NORTH | 1 << SOUTH


class Turn(IntEnum):
    """Added to the direction of entry, it gives the direction of exit."""

    STRAIGHT = 0
    RIGHT = 1
    BACK = 2
    LEFT = 3


LEFT_TO_RIGHT: Final = (Turn.LEFT, Turn.STRAIGHT, Turn.RIGHT)


class Form(IntEnum):
    """What a road is beyond its arms."""

    PLAIN = 0
    ARROW_EAST = 1  # and so on clockwise: ARROW_EAST + direction
    ARROW_SOUTH = 2
    ARROW_WEST = 3
    ARROW_NORTH = 4
    FLYOVER = 5  # one road passes over the other
    DIAGONAL = 6


def directions(arms: int, conjunction: str = "and") -> str:
    return f" {conjunction} ".join(name for way, name in enumerate(COMPASS) if arms >> way & 1)


def beside(tile: Tile, way: int) -> Tile:
    return tile[0] + STEP_X[way], tile[1] + STEP_Y[way]


def tile_at(x_m: float, y_m: float) -> Tile:
    return int(x_m // TILE_M), int(y_m // TILE_M)


def center_of(tile: Tile) -> tuple[float, float]:
    return (tile[0] + 0.5) * TILE_M, (tile[1] + 0.5) * TILE_M

"""The plain city that roadsim and other programs are timed in."""

import multiprocessing
from dataclasses import replace

from roadsim.city.grid import TILE_M
from roadsim.mapfile.reader import parse_city

BLOCK_TILES = 5
BLOCK_M = BLOCK_TILES * TILE_M


def grid(junctions):
    return parse_city(grid_text(junctions))


def grid_text(junctions, block_tiles=BLOCK_TILES):
    street = "+" + ("-" * (block_tiles - 1) + "+") * (junctions - 1)
    kinds = ("12"[column % 2] for column in range(junctions - 1))  # homes, and places to go to
    block = "".join("|" + kind * (block_tiles - 1) for kind in kinds) + "|"
    return "\n".join([street, *([block] * (block_tiles - 1) + [street]) * (junctions - 1)])


def for_cars_alone(city):
    return replace(city, settings=replace(city.settings, walks=(), crossings=(), buses=()))


def apart(function, *arguments):
    """In a fresh process, so that its peak memory is its own."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)

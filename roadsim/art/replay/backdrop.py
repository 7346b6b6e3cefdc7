"""What stands still in a replay: the ground, the decks of flyovers, and the streets' names."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import Final

import numpy as np
import shapely

from roadsim.art.ground.decks import shady_sides
from roadsim.art.ground.tiling import lay_ground
from roadsim.art.name_paths import name_paths
from roadsim.art.picture import Area, blocks_of
from roadsim.art.replay.packing import deflated, packed
from roadsim.art.tiles.features import DECK_SHADOW_M
from roadsim.art.tiles.tileset import TileSet
from roadsim.base.errors import RoadsimError
from roadsim.city.city import City
from roadsim.city.grid import HALF_TILE_M, TILE_M

MOST_TILES: Final = 1024 * 1024
MOST_PICTURE_BYTES: Final = 100_000_000  # of the different tiles, which a phone has to hold
_DECK_M: Final = np.array([-3 - 1j, 3 - 1j, 3 + 1j, -3 + 1j]) * HALF_TILE_M  # its corners
_MOST_BOW_M: Final = 1.5  # of a road from its name, which is straight
_LEAST_NAME_M: Final = 20.0


class Backdrops:
    """One for each edit of the city. They share the pictures of their tiles."""

    def __init__(self, tileset: TileSet) -> None:
        self._tileset = tileset
        self._numbers: dict[bytes, int] = {}

    def of(self, city: City, area: Area) -> dict[str, object]:
        """Its `tiles` are those that no earlier one had."""
        x, y, width, height = area
        _require(width * height <= MOST_TILES, area)
        ground, known = lay_ground(city, self._tileset), len(self._numbers)
        cells = np.zeros((height, width), np.int32)
        for left, top, across, down in blocks_of(area, ground, self._tileset):
            part = ground.part(left, top, across, down)
            numbers = [
                self._numbers.setdefault(t.tobytes(), len(self._numbers)) for t in part.tiles
            ]
            cells[top - y :, left - x :][:down, :across] = np.take(numbers, part.cells)
            _require(len(self._numbers) * self._tileset.tile_px**2 <= MOST_PICTURE_BYTES, area)
        box = shapely.box(*(TILE_M * tiles for tiles in (x, y, x + width, y + height)))
        return {
            "area": area,
            "tiles": deflated(b"".join(list(self._numbers)[known:])),
            "cells": packed(cells),
            "decks": _decks(city, 0.0),
            "shadows": _decks(city, DECK_SHADOW_M),
            "names": list(_names(city, box)),
        }


def _require(fits: bool, area: Area) -> None:
    if not fits:
        raise RoadsimError(
            f"{area[2]:,}x{area[3]:,} tiles of this map are too much for a page. "
            "Choose a smaller area, such as --area 0,0,100x100."
        )


def _decks(city: City, aside_m: float) -> str:
    """As an SVG path, moved so far to their shady sides."""
    decks = city.decks
    shifts = 1j * aside_m * shady_sides(decks.upper)
    corners = decks.middles[:, None] + (_DECK_M + shifts[:, None]) * decks.upper[:, None]
    return "".join(
        "M{}Z".format(" ".join(f"{at.real:.1f},{at.imag:.1f}" for at in deck)) for deck in corners
    )


def _names(city: City, box: shapely.Polygon) -> Iterator[tuple[str, list[float]]]:
    """Each with the ends of a straight that it may stand to the left of, the longest first."""
    if not city.gazetteer:
        return
    paths = name_paths(city, city.gazetteer)
    ends = np.searchsorted(
        paths.stations_m, [paths.from_m - 0.5, paths.from_m + paths.length_m + 0.5]
    )
    for street, first, last in zip(paths.streets.tolist(), *ends, strict=True):
        points = paths.points[first:last]
        line = shapely.linestrings(points.real, points.imag).simplify(_MOST_BOW_M)
        for piece in shapely.get_parts(line & box):
            for start, end in pairwise(np.round(piece.coords, 1).tolist()):
                if np.hypot(*np.subtract(end, start)) >= _LEAST_NAME_M:
                    yield city.gazetteer.names[street], start + end

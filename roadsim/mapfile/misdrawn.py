"""Errors in a grid whose characters are all tiles, but do not make a road."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from roadsim.mapfile.city import City
from roadsim.mapfile.drawing import Drawing
from roadsim.mapfile.grid import ARROWS, EAST, SOUTH, Form, Tile, directions
from roadsim.mapfile.one_ways import opposed_arrows
from roadsim.mapfile.problems import MAX_LISTED
from roadsim.mapfile.streets import Indices

_CUT_RING = (
    "this roundabout's ring does not fit on the map: it takes the eight tiles round the o."
    " Add a row or a column of g beyond it, or move it in."
)
_CROWDED_RING = (
    "this roundabout's ring overlaps another's: each takes the eight tiles round its o."
    " Leave at least two tiles between one o and the next."
)


def misdrawn(drawing: Drawing, city: City) -> Iterator[tuple[Tile, str]]:
    yield from ((tile, _CUT_RING) for tile in _tiles(drawing.cut_rings, city))
    yield from ((tile, _CROWDED_RING) for tile in _tiles(drawing.crowded_rings, city))
    if drawing.forms.any():
        yield from _short_flyovers(drawing, city)
        yield from _thin_diagonals(drawing, city)
        yield from _opposed_arrows(city)


def _tiles(cells: Indices, city: City) -> list[Tile]:
    return [(cell % city.width, cell // city.width) for cell in cells[: MAX_LISTED + 1].tolist()]


def _short_flyovers(drawing: Drawing, city: City) -> Iterator[tuple[Tile, str]]:
    short = (drawing.forms == Form.FLYOVER) & (city.forms != Form.FLYOVER)
    for x, y in _tiles(np.flatnonzero(short), city):
        message = (
            "a flyover needs a road on all four sides, and none joins this one from the"
            f" {directions(~int(city.arms[y, x]), 'or')}. Draw it, or type + for a junction."
        )
        yield (x, y), message


def _thin_diagonals(drawing: Drawing, city: City) -> Iterator[tuple[Tile, str]]:
    """The top of each line of slashes that touch only at their corners."""
    is_typed = drawing.forms == Form.DIAGONAL
    if not (is_typed & (city.forms != Form.DIAGONAL)).any():
        return
    falls = (drawing.marks >> EAST ^ drawing.marks >> SOUTH) & 1 == 1
    for slash, dx, is_slash in (("/", -1, is_typed & ~falls), ("\\", 1, is_typed & falls)):
        slashes, loose = np.pad(is_slash, 1), np.pad(city.forms != Form.DIAGONAL, 1)
        y, x = np.nonzero(slashes)
        is_thin = (
            slashes[y + 1, x + dx]
            & ~(slashes[y, x + dx] | slashes[y + 1, x])
            & (loose[y, x] | loose[y + 1, x + dx])
        )
        y, x = y[is_thin], x[is_thin]
        thin = np.zeros_like(slashes)
        thin[y, x] = True
        message = (
            "a diagonal takes two characters to a row, since tiles join only at their sides."
            f" Type {slash * 2} in each row, one column further {'right' if dx > 0 else 'left'}"
            " than in the row above."
        )
        tops = ((y - 1) * city.width + x - 1)[~thin[y - 1, x - dx]]
        yield from ((tile, message) for tile in _tiles(tops, city))


def _opposed_arrows(city: City) -> Iterator[tuple[Tile, str]]:
    for first, against in opposed_arrows(city.streets, city.forms)[: MAX_LISTED + 1]:
        line, column = city.place_of(first)
        message = (
            f"this arrow points against the {ARROWS[city.forms[first[::-1]] - Form.ARROW_EAST]} on"
            f" line {line}, column {column}, in the same street. Turn one of them round, or put a"
            " junction between them."
        )
        yield against, message

"""Errors in a grid whose characters are all tiles, but do not make a road."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from roadsim.city.grid import EAST, SOUTH, Form, Tile, directions
from roadsim.city.rules.one_ways import opposed_arrows
from roadsim.city.streets import Indices
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.syntax.drawing import Drawing
from roadsim.mapfile.syntax.legend import ARROWS, slash_of
from roadsim.mapfile.syntax.problems import MAX_LISTED

_CUT_RING = (
    "this roundabout's ring does not fit on the map: it takes the eight tiles round the o."
    " Add a row or a column of g beyond it, or move it in."
)
_CROWDED_RING = (
    "this roundabout's ring overlaps another's: each takes the eight tiles round its o."
    " Leave at least two tiles between one o and the next."
)


def road_errors(drawing: Drawing, city: CityMap) -> Iterator[tuple[Tile, str]]:
    yield from ((tile, _CUT_RING) for tile in _tiles(drawing.cut_rings, city))
    yield from ((tile, _CROWDED_RING) for tile in _tiles(drawing.crowded_rings, city))
    if drawing.forms.any():
        yield from _short_flyovers(drawing, city)
        yield from _thin_diagonals(drawing, city)
        yield from _opposed_arrows(city)


def _tiles(cells: Indices, city: CityMap) -> list[Tile]:
    return [(cell % city.width, cell // city.width) for cell in cells[: MAX_LISTED + 1].tolist()]


def _short_flyovers(drawing: Drawing, city: CityMap) -> Iterator[tuple[Tile, str]]:
    short = (drawing.forms == Form.FLYOVER) & (city.forms != Form.FLYOVER)
    for x, y in _tiles(np.flatnonzero(short), city):
        message = (
            "a flyover needs a road on all four sides, and none joins this one from the"
            f" {directions(~int(city.arms[y, x]), 'or')}. Draw it, or type + for a junction."
        )
        yield (x, y), message


def _thin_diagonals(drawing: Drawing, city: CityMap) -> Iterator[tuple[Tile, str]]:
    """At the top of each."""
    cells = drawing.thin_diagonals
    arms = drawing.marks.flat[cells]
    back = np.where((arms >> EAST ^ arms >> SOUTH) & 1, -1, 1)
    for x, y in _tiles(cells[~np.isin(cells - city.width + back, cells)], city):
        slash = slash_of(int(drawing.marks[y, x]))
        message = (
            "a diagonal takes two characters to a row, since tiles join only at their sides."
            f" Type {slash * 2} in each row, one column further"
            f" {'left' if slash == '/' else 'right'} than in the row above."
        )
        yield (x, y), message


def _opposed_arrows(city: CityMap) -> Iterator[tuple[Tile, str]]:
    for first, against in opposed_arrows(city.streets, city.forms)[: MAX_LISTED + 1]:
        line, column = city.place_of(first)
        message = (
            f"this arrow points against the {ARROWS[city.forms[first[::-1]] - Form.ARROW_EAST]} on"
            f" line {line}, column {column}, in the same street. Turn one of them round, or put a"
            " junction between them."
        )
        yield against, message

"""Chooses the characters for works, in the spelling that their map already has."""

from __future__ import annotations

from typing import Final

import numpy as np

from roadsim.base.errors import RoadsimError
from roadsim.city.city import City
from roadsim.city.grid import CROSSROADS, GRASS, Form, Tile
from roadsim.mapfile.building.works import Works
from roadsim.mapfile.syntax.drawing import drawing_of
from roadsim.mapfile.syntax.legend import (
    ARROWS,
    ASCII_ROADS,
    GLYPHS,
    TILE_CHARACTERS,
    UNKNOWN,
    marks_and_forms,
    slash_of,
)

# By arms, from 1.
_DOUBLE: Final = GLYPHS[1 : CROSSROADS + 1]
_ASCII: Final = _DOUBLE.translate(str.maketrans(ASCII_ROADS))
_STYLES: Final = (_ASCII, _DOUBLE, "╶╷┌╴─┐┬╵└│├┘┴┤┼", "╺╻┏╸━┓┳╹┗┃┣┛┻┫╋")
_MOST_TRIES: Final = 4


def spelled(works: Works, rows: list[str]) -> tuple[dict[Tile, str], City]:
    """The characters that are to change, and a city of the new grid with no settings.

    A character such as + offers more arms than its tile may need. Where those would join a
    neighbor by mistake, box drawing takes its place.
    """
    city, text = works.city, "".join(rows)
    style = max(_STYLES, key=lambda style: text.count(style[4]) + text.count(style[9]))
    exact = _DOUBLE if style is _ASCII else style
    grass, arrows = max(".g", key=text.count), ARROWS
    if sum(map(text.count, "→↓←↑")):
        arrows = "→↓←↑"

    def character(tile: Tile, roads: str) -> str:
        code, form = works.code(tile), works.form(tile)
        if form == Form.FLYOVER:
            return "x"
        if form != Form.PLAIN:
            return slash_of(code) if form == Form.DIAGONAL else arrows[form - Form.ARROW_EAST]
        return grass if code == GRASS else roads[code - 1] if code <= CROSSROADS else GLYPHS[code]

    def is_marker(tile: Tile) -> bool:
        return rows[tile[1]][tile[0]] not in TILE_CHARACTERS

    typed = {
        tile: character(tile, style)
        for tile in _differing(works, city)
        if not (is_marker(tile) and works.arms(tile) and works.form(tile) == city.forms[tile[::-1]])
    }
    for _ in range(_MOST_TRIES):
        grid = _grid_of(city, rows, typed)
        if not (wrong := _differing(works, grid)):
            return {at: new for at, new in typed.items() if new != rows[at[1]][at[0]]}, grid
        for tile in wrong:
            if works.form(tile) == Form.DIAGONAL and grid.tiles[tile[::-1]] != works.code(tile):
                works.put(tile, works.code(tile))  # among these neighbors a slash is ambiguous
        mended = {at: new for at in wrong if (new := character(at, exact)) != typed.get(at)}
        # The fewer of the old characters change, the better, and markers least of all.
        typed |= (
            {at: new for at, new in mended.items() if at in typed}
            or {at: new for at, new in mended.items() if not is_marker(at)}
            or mended
        )
    raise RoadsimError("That would tangle with the roads beside it. Leave a tile between them.")


def _differing(works: Works, city: City) -> list[Tile]:
    y, x = np.nonzero((works.tiles != city.tiles) | (works.forms != city.forms))
    return list(zip(x.tolist(), y.tolist(), strict=True))


def _grid_of(city: City, rows: list[str], typed: dict[Tile, str]) -> City:
    changed = {y: list(rows[y]) for y in {y for _, y in typed}}
    for (x, y), character in typed.items():
        changed[y][x] = character
    new_rows = ["".join(changed[y]) if y in changed else row for y, row in enumerate(rows)]
    marks, forms = marks_and_forms(new_rows)
    markers = [(x, y) for y, x in np.argwhere(marks == UNKNOWN).tolist()]
    for x, y in markers:
        forms[y, x] = city.forms[y, x]
    tiles, forms = drawing_of(marks, forms, markers).joined()
    return City(tiles, forms=forms)

"""From a City to a map's text."""

from __future__ import annotations

import numpy as np

from roadsim.city.city import City
from roadsim.city.grid import CODES, Form, Tile
from roadsim.mapfile.syntax.legend import ARROWS, GLYPHS, slash_of
from roadsim.mapfile.syntax.settings.setting_lines import setting_lines

# By form and tile code.
_GLYPHS = np.array(
    [
        list(GLYPHS),
        *([glyph] * CODES for glyph in ARROWS + "x"),
        [slash_of(arms) for arms in range(CODES)],
    ]
)


def rows_of(city: City) -> list[str]:
    return [
        (_GLYPHS[forms, tiles] if forms.any() else _GLYPHS[Form.PLAIN][tiles])
        .tobytes()
        .decode("utf-32-le")
        for tiles, forms in zip(city.tiles, city.forms, strict=True)
    ]


def city_text(city: City, markers: dict[Tile, str] | None = None) -> str:
    """Text that reads back as the same tiles and settings.

    `markers` gives letters for tiles that settings name. Each must read the same as a +.
    """
    markers, rows = markers or {}, rows_of(city)
    for (x, y), letter in markers.items():
        rows[y] = rows[y][:x] + letter + rows[y][x + 1 :]
    lines = list(setting_lines(city.settings, lambda at: markers.get(at, f"{at[0]},{at[1]}")))
    return "\n".join([*lines, *([""] if lines else []), *rows, ""])

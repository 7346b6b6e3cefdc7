"""From a City to a map's text."""

from __future__ import annotations

from roadsim.city.city import City
from roadsim.city.grid import Tile
from roadsim.mapfile.syntax.setting_lines import setting_lines


def city_text(city: City, markers: dict[Tile, str] | None = None) -> str:
    """Text that reads back as the same tiles and settings.

    `markers` gives letters for tiles that settings name. Each must read the same as a +.
    """
    markers, rows = markers or {}, city.rows
    for (x, y), letter in markers.items():
        rows[y] = rows[y][:x] + letter + rows[y][x + 1 :]
    lines = list(setting_lines(city.settings, lambda at: markers.get(at, f"{at[0]},{at[1]}")))
    return "\n".join([*lines, *([""] if lines else []), *rows, ""])

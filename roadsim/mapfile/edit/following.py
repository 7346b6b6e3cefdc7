"""A `trips` or `walks` line that says so gains and loses with the buildings that are typed."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Final

from roadsim.city import grid
from roadsim.city.city import City
from roadsim.city.grid import Tile
from roadsim.city.settings import MAX_TRIPS
from roadsim.mapfile.edit.lines import with_part
from roadsim.mapfile.syntax.legend import MARKS
from roadsim.mapfile.syntax.settings.setting_lines import as_key
from roadsim.mapfile.syntax.settings.setting_values import exactly
from roadsim.mapfile.syntax.settings.trips_value import NUMBER, rate_in

FOLLOWS: Final = "; follows the buildings"
_AN_HOUR: Final = {  # for each tile
    "trips": {
        grid.HOUSES: 8,
        grid.APARTMENTS: 14,
        grid.SHOPS: 14,
        grid.OFFICES: 12,
        grid.FACTORY: 8,
        grid.SCHOOL: 10,
    },
    "walks": {
        grid.HOUSES: 4,
        grid.APARTMENTS: 10,
        grid.SHOPS: 10,
        grid.OFFICES: 6,
        grid.FACTORY: 2,
        grid.SCHOOL: 12,
    },
}


def follows(setting: re.Match[str]) -> bool:
    return as_key(setting["head"]) in _AN_HOUR and FOLLOWS in setting["value"].lower()


def followed(setting: re.Match[str], city: City, typed: Mapping[Tile, str]) -> str:
    """The line, once these characters are typed on their tiles."""
    rates, value = _AN_HOUR[as_key(setting["head"])], setting["value"]
    gain = sum(
        rates.get(MARKS.get(character, grid.GRASS), 0) - rates.get(city.tiles[y, x], 0)
        for (x, y), character in typed.items()
    )
    if not (gain and (rate := re.match(NUMBER, value, re.IGNORECASE))):
        return setting.string
    per_hour = min(max(rate_in(rate[0].lower(), "") + gain, 0), MAX_TRIPS)
    return with_part(setting, "value", exactly(per_hour) + value[rate.end() :])

"""From a City to a map's text."""

from __future__ import annotations

from roadsim.mapfile.city import City
from roadsim.mapfile.setting_lines import setting_lines


def city_text(city: City) -> str:
    """Text that reads back as the same tiles and settings."""
    settings = list(setting_lines(city.settings))
    return "\n".join([*settings, *([""] if settings else []), *city.rows, ""])

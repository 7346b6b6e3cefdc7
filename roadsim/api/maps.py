"""Reading a map."""

from __future__ import annotations

from roadsim.api.arguments import FilePath, as_path, type_of
from roadsim.base.errors import RoadsimError
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.reader import load_city, parse_city

City = CityMap  # its public name: users never meet a city without its text


def load_map(path_or_name: FilePath) -> City:
    """Read a map file, or a bundled map such as "classic"."""
    return load_city(as_path(path_or_name))


def parse_map(text: str) -> City:
    """Read a map from a string."""
    if not isinstance(text, str):
        raise RoadsimError(f"parse_map takes a str, not {type_of(text)}. For a file, use load_map.")
    return parse_city(text)

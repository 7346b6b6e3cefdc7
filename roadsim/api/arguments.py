"""Checks of what a script passes in."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from roadsim.base.errors import RoadsimError
from roadsim.games.setup import whole_number
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.reader import load_city
from roadsim.runtime.storage.orders_file import MAX_ID

FilePath = str | os.PathLike[str]


def as_id(car: object) -> int:
    return whole_number("a car's id", car, 1, MAX_ID)


def as_pair(name: str, value: Any, example: str) -> tuple[int, int]:
    try:
        first, second = (whole_number(name, each, -MAX_ID, MAX_ID) for each in value)
        return first, second
    except (TypeError, ValueError, RoadsimError):
        raise RoadsimError(f"{name} is two whole numbers, like {example}, not {value!r}.") from None


def as_path(path: object) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise RoadsimError(f"a path is a str or a Path, not {type_of(path)}.")
    if any(character in os.fspath(path) for character in "\n\0"):
        raise RoadsimError("this is text, not a path. To read a map from a string, use parse_map.")
    return Path(path)


def as_city(city: object) -> CityMap:
    if not isinstance(city, CityMap | str | os.PathLike):
        raise RoadsimError(f"a map is a City, a path or a name, not {type_of(city)}.")
    return city if isinstance(city, CityMap) else load_city(as_path(city))


def as_processes(processes: object) -> int | None:
    return None if processes is None else whole_number("processes", processes, 1, 1024)


def as_text(name: str, text: object) -> str:
    if not isinstance(text, str):
        raise RoadsimError(f"{name} takes a str, not {type_of(text)}.")
    return text


def type_of(value: object) -> str:
    return type(value).__name__

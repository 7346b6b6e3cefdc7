"""A real town from OpenStreetMap's data. `importing.py` reads as the list of the steps.

Points are complex numbers: longitude and latitude in an extract, and tiles once projected.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from itertools import count
from os import PathLike
from os.path import getmtime
from pathlib import Path
from typing import Final

Progress = Callable[[str], object]  # is told what is being done

FORMATS: Final = (".osm", ".osm.xml", ".osm.gz", ".osm.bz2", ".pbf", ".json")


def is_osm_data(path: str | PathLike[str]) -> bool:
    """By its name alone."""
    return Path(path).name.lower().endswith(FORMATS)


def town_name(path: Path) -> str:
    """The file's name without its endings."""
    name = path.name
    for ending in reversed(FORMATS):
        if name.lower().endswith(ending):
            name = name[: -len(ending)]
    return name or "town"


def map_beside(data: Path) -> Path:
    """Where data that is opened as if it were a map is imported to, or was before.

    A map that is older than the data came from other data, and is passed over.
    """
    for ending in (f"-{number}.map" if number > 1 else ".map" for number in count(1)):
        path = data.with_name(town_name(data) + ending)
        if not (os.path.exists(path) and os.path.exists(data)) or getmtime(path) >= getmtime(data):
            break
    return path

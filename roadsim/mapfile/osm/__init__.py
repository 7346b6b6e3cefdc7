"""A real town from OpenStreetMap's data. `importing.py` reads as the list of the steps.

Points are complex numbers: longitude and latitude in an extract, and tiles once projected.
"""

from __future__ import annotations

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Final

Progress = Callable[[str], None]  # is told what is being done

# Each ending of a file's name, with what osmium calls that format.
FORMATS: Final = {
    ".osm": "osm",
    ".osm.xml": "osm",
    ".osm.gz": "osm.gz",
    ".osm.bz2": "osm.bz2",
    ".pbf": "pbf",
}


def is_osm_data(path: str | PathLike[str]) -> bool:
    """By its name alone."""
    return Path(path).name.lower().endswith(tuple(FORMATS))


def town_name(path: Path) -> str:
    """The file's name without its endings."""
    name = path.name
    for ending in reversed(FORMATS):
        if name.lower().endswith(ending):
            name = name[: -len(ending)]
    return name or "town"


def map_beside(data: Path) -> Path:
    """Where data that is opened as if it were a map is imported to."""
    return data.with_name(f"{town_name(data)}.map")

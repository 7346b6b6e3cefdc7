"""The jobs of an import from the window. Another process does them, so this loads no arcade."""

from __future__ import annotations

import os
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Final, NamedTuple

from roadsim.base.assets import made_data_folder
from roadsim.base.errors import RoadsimError
from roadsim.base.files import free_path, require_writable
from roadsim.mapfile.osm import Progress, is_osm_data, map_beside
from roadsim.runtime.storage.map_saving import stem_for

if TYPE_CHECKING:
    from roadsim.mapfile.osm.data.box import Box
    from roadsim.mapfile.osm.data.download import Match

_MOST_NAMES: Final = 10_000  # of a folder, that are looked at


class Imported(NamedTuple):
    path: Path
    news: str


def files_here() -> list[Path]:
    """Few .json files are OpenStreetMap's, so those come last."""
    names: list[str] = []
    with suppress(OSError), os.scandir() as entries:
        names = [each.name for each in islice(entries, _MOST_NAMES) if each.is_file()]
    names.sort(key=lambda name: (name.lower().endswith(".json"), name.casefold()))
    return [Path(name) for name in names if is_osm_data(name) and not name.startswith(".")]


def search(name: str, progress: Progress) -> list[Match]:
    from roadsim.mapfile.osm.data.download import find_place

    return find_place(name, progress)


def fetch(match: Match, progress: Progress) -> Imported:
    from roadsim.mapfile.osm.data.download import download

    name = match.name.split(",")[0].strip()
    stem = stem_for(name) or "town"
    data = download(match.box, progress)
    try:
        return _import(data, Path(f"{stem}.map").absolute(), match.box, name, progress)
    except RoadsimError as error:
        error.file = None if error.file == data else error.file  # its name would mean nothing
        raise


def read(data: Path, progress: Progress) -> Imported:
    if (path := map_beside(data)).exists():
        return Imported(path, f"Opened {path.name}, which was imported before.")
    return _import(data, path, None, "", progress)


def _import(data: Path, path: Path, box: Box | None, name: str, progress: Progress) -> Imported:
    from roadsim.mapfile.osm.importing import import_town

    try:
        require_writable(path := free_path(path))
    except RoadsimError:
        path = free_path(made_data_folder("maps", "maps") / path.name)
    summary = import_town(data, path, box, name=name, progress=progress)
    return Imported(path, f"Saved as {path}. {summary.lines[0]} {summary.lines[-1]}")

"""Writes an edited map to its file, or to a new one where that would lose something."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import NamedTuple

from roadsim.base.assets import made_data_folder
from roadsim.base.errors import RoadsimError
from roadsim.base.files import free_path, require_writable, write_bytes
from roadsim.mapfile.bundled import is_bundled
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.edit.resaving import resaved, text_in
from roadsim.mapfile.reader import map_bytes


class Saved(NamedTuple):
    path: Path
    why_a_copy: str = ""


def save_map(city: CityMap, saved: CityMap) -> Saved:
    """`saved` is the city as its file had it, when that was last read or written."""
    path, text = saved.source, city.text
    if path is None or is_bundled(path):
        stem = stem_for(path.stem if path else city.name)
        copy = free_path(_own_folder() / f"my-{stem.removeprefix('my-') or 'town'}.map")
        write_bytes(copy, text.encode())
        return Saved(copy, "Bundled maps stay as they are." if path else "")
    if not os.path.lexists(path):
        write_bytes(path, text.encode())
        return Saved(path)
    if not (content := _content_if_unchanged(path, saved)):
        why = f"{path.name} was changed by another program."
    elif not os.access(path, os.W_OK):
        why = f"{path.name} is read-only."
    else:
        write_bytes(path, resaved(content, text))
        return Saved(path)
    copy = free_path(path if _is_writable(path) else _own_folder() / path.name)
    write_bytes(copy, resaved(content, text) if content else text.encode())
    return Saved(copy, why)


def stem_for(name: str) -> str:
    """Of a file. It may be empty."""
    return "-".join(re.findall(r"\w+", name.lower()))[:60]


def _content_if_unchanged(path: Path, saved: CityMap) -> bytes | None:
    try:
        content = map_bytes(path) if path.is_file() else b""
        return content if text_in(content) == saved.text else None
    except RoadsimError:
        return None


def _own_folder() -> Path:
    """The current one, where the menu looks for maps."""
    if _is_writable(here := Path("town.map").absolute()) and not is_bundled(here):
        return here.parent
    return made_data_folder("maps", "maps")


def _is_writable(path: Path) -> bool:
    try:
        require_writable(path)
    except RoadsimError:
        return False
    return True

"""The user's own maps: those opened lately, and those in the current folder."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Final

from roadsim.base.assets import user_data_folder
from roadsim.base.errors import RoadsimError
from roadsim.base.files import read_bytes, write_bytes
from roadsim.mapfile.bundled import is_bundled

MOST_RECENT: Final = 10
_LIMIT_BYTES: Final = 256 * 1024
_MOST_NAMES: Final = 10_000  # of a folder, that are looked at


def own_maps() -> list[Path]:
    """The latest first, and then the current folder's by name."""
    here: list[Path] = []
    with suppress(OSError), os.scandir() as entries:
        names = [entry.name for entry in islice(entries, _MOST_NAMES)]
        here = [Path(name).resolve() for name in sorted(names, key=str.casefold) if _is_map(name)]
    return [path for path in dict.fromkeys([*_recent(), *here]) if _is_own(path)]


def remember(path: Path) -> None:
    """The list is only a convenience, so a full disk is no reason to complain."""
    if _is_own(path := path.resolve()):
        paths = list(dict.fromkeys([path, *filter(_is_own, _recent())]))[:MOST_RECENT]
        with suppress(OSError, RoadsimError):
            _list_file().parent.mkdir(parents=True, exist_ok=True)
            write_bytes(_list_file(), json.dumps([str(path) for path in paths], indent=1).encode())


def _recent() -> list[Path]:
    with suppress(RoadsimError, ValueError, RecursionError):
        names = json.loads(read_bytes(_list_file(), "list of maps", _LIMIT_BYTES))
        if isinstance(names, list):
            return [Path(name) for name in names[:MOST_RECENT] if isinstance(name, str)]
    return []


def _list_file() -> Path:
    return user_data_folder() / "recent-maps.json"


def _is_map(name: str) -> bool:
    return name.lower().endswith(".map") and not name.startswith(".")


def _is_own(path: Path) -> bool:
    return os.path.isfile(path) and not is_bundled(path)

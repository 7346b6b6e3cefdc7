"""Copies of unsaved maps in the user's data folder, so that a crash loses no work."""

from __future__ import annotations

import secrets
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Final, NamedTuple

import msgspec
from filelock import FileLock

from roadsim.base.assets import user_data_folder
from roadsim.base.errors import RoadsimError
from roadsim.base.files import read_bytes, write_bytes
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.reader import MAX_MAP_BYTES, parse_city

FORMAT: Final = 1
_LIMIT_BYTES: Final = 3 * MAX_MAP_BYTES


class LostWork(NamedTuple):
    file: Path
    city: CityMap
    saved: CityMap


class _Contents(msgspec.Struct):
    format: int
    path: str | None
    name: str
    saved: str
    edited: str


class SpareCopy:
    """Its lock tells other windows that it is not lost."""

    def __init__(self, file: Path | None = None) -> None:
        self._file = file or _folder() / f"{secrets.token_hex(8)}.json"
        self._lock = _lock_of(self._file)

    def write(self, city: CityMap, saved: CityMap) -> None:
        path = str(saved.source.absolute()) if saved.source else None
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            if not self._lock.is_locked:
                self._lock.acquire()
            contents = _Contents(FORMAT, path, city.name, saved.text, city.text)
            write_bytes(self._file, msgspec.json.encode(contents))
        except (OSError, UnicodeError, RoadsimError, NotImplementedError):
            raise RoadsimError(
                f"No spare copy of your work can be kept in {self._file.parent}. Save it soon."
            ) from None

    def delete(self) -> None:
        self.let_go()
        for file in (self._file, Path(self._lock.lock_file)):
            with suppress(OSError):
                file.unlink()

    def let_go(self) -> None:
        self._lock.release(force=True)


def find_lost_work() -> LostWork | None:
    """The latest. A file that this version cannot read is left where it is."""
    files: list[Path] = []
    with suppress(OSError):
        files = sorted(_folder().glob("*.json"), key=lambda file: -file.stat().st_mtime_ns)
    for file in files:
        with suppress(OSError, RoadsimError, msgspec.MsgspecError), _lock_of(file):
            found = msgspec.json.decode(read_bytes(file, "map", _LIMIT_BYTES), type=_Contents)
            if found.format <= FORMAT:
                return LostWork(file, _city(found, found.edited), _city(found, found.saved))
    return None


def _city(found: _Contents, text: str) -> CityMap:
    city = parse_city(text, Path(found.path) if found.path else None)
    return city if found.path else replace(city, settings=replace(city.settings, name=found.name))


def _lock_of(file: Path) -> FileLock:
    return FileLock(file.with_suffix(".lock"), timeout=0, thread_local=False)


def _folder() -> Path:
    return user_data_folder() / "unsaved"

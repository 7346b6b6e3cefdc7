"""The maps that come with roadsim."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Final

from roadsim.base import assets
from roadsim.base.errors import RoadsimError
from roadsim.base.text import suggestion
from roadsim.mapfile.syntax.layout import lay_out
from roadsim.mapfile.syntax.settings.setting_lines import read_settings

DEFAULT_MAP: Final = "wrenmouth"


@dataclass(frozen=True)
class BundledMap:
    name: str
    path: Path
    title: str
    description: str  # the file's first line, a comment
    width: int
    height: int


def bundled_maps() -> list[BundledMap]:
    """The default map first, then the rest by name."""
    return [_described(path) for path in bundled_paths().values()]


def bundled_paths() -> dict[str, Path]:
    paths = sorted(assets.MAPS.glob("*.map"), key=lambda path: (path.stem != DEFAULT_MAP, path))
    return {path.stem: path for path in paths}


def lessons() -> list[BundledMap]:
    return [_described(path) for path in _lesson_paths().values()]


def _lesson_paths() -> dict[str, Path]:
    return {path.stem: path for path in sorted((assets.MAPS / "lessons").glob("*.map"))}


def is_bundled(path: Path) -> bool:
    return path.resolve().is_relative_to(assets.MAPS)


def find_map(name: str | PathLike[str]) -> Path:
    """A file of that name, or else the bundled map."""
    path = Path(name)
    if path.name != os.fspath(name) or (os.path.exists(path) and not os.path.isdir(path)):
        return path
    bundled = bundled_paths() | _lesson_paths()
    stem = path.name.lower().removesuffix(".map")
    # A Path that vanishes while an editor saves it must not turn into a bundled map.
    if stem in bundled and (isinstance(name, str) or not path.suffix):
        return bundled[stem]
    if path.suffix or os.path.isdir(path):
        return path
    advice = map_suggestion(path.name) or " For the bundled ones, run: roadsim maps"
    raise RoadsimError(f"no such map.{advice}", path)


def map_suggestion(word: str, also: Iterable[str] = ()) -> str:
    """A sentence that names the map, or the other word, that was probably meant."""
    if os.path.isfile(own := f"{word}.map"):
        return f' Did you mean "{own}"?'
    return suggestion(word, [*bundled_paths(), *_lesson_paths(), *also])


def _described(path: Path) -> BundledMap:
    layout = lay_out(path.read_text(encoding="utf-8"), path)
    settings = read_settings(layout, None)[0]
    rows = layout.rows
    description = layout.lines[0].removeprefix(";").strip()
    return BundledMap(path.stem, path, settings.name, description, max(map(len, rows)), len(rows))

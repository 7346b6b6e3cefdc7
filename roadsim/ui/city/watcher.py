"""Live reload: notices when the map or its art is saved, and reads it again."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from roadsim.art.ground.scenery import Scenery, lay_scenery
from roadsim.art.tiles.tileset import TileSet, tileset_for
from roadsim.base.errors import RoadsimError
from roadsim.city.city import City
from roadsim.city.grid import Tile
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.edit.offsets import offset_between
from roadsim.mapfile.reader import read_map
from roadsim.mapfile.syntax.problems import Problem, problems_of
from roadsim.runtime.live.background import Background
from roadsim.ui.kit.options import Options

# That are read and laid in this process, which has a stock of pictures and needs no round trip.
MOST_TILES_HERE: Final = 40_000

_Marks = list[tuple[int, int, int] | None]


class _Files:
    """Watched by name, since many editors save by renaming a new file over the old."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._paths = list(paths)
        self._handled = self._last_seen = self._marks()

    def changed(self) -> bool:
        """True once for each change, when the files have stood still since the last look."""
        marks = self._marks()
        settled, self._last_seen = marks == self._last_seen, marks
        if not settled or marks == self._handled:
            return False
        self._handled = marks
        return True

    @property
    def size_bytes(self) -> int:
        return sum(mark[1] for mark in self._handled if mark)

    def _marks(self) -> _Marks:
        return [_mark(path) for path in self._paths]


def _mark(path: Path) -> tuple[int, int, int] | None:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


class Edit(NamedTuple):
    city: CityMap  # the same one, if only the art has changed
    scenery: Scenery
    offset: Tile
    warnings: list[Problem]
    has_new_art: bool
    is_from_file: bool = True


class Watcher:
    def __init__(
        self, background: Background, options: Options, city: CityMap, art: TileSet
    ) -> None:
        self._background, self._options = background, options
        self._path, self._own_text = city.source, ""
        self._map = _Files([city.source] if city.source and city.source.is_file() else [])
        self._art = _Files(art.files)
        self._art_wanted_by = city
        self._map_problems: list[Problem] = []
        self._art_problems: list[Problem] = []

    @property
    def problems(self) -> list[Problem]:
        """What is wrong with the files as they are now. The last good city runs meanwhile."""
        return self._map_problems or self._art_problems

    def expect(self, saved: CityMap) -> None:
        """Watch the file that this was just written to, which is no news."""
        if saved.source != self._path and saved.source:
            self._map = _Files([saved.source])
        self._path, self._own_text, self._map_problems = saved.source, saved.text, []

    def refuse(self, error: RoadsimError) -> None:
        self._map_problems = problems_of(error)

    def look(self, shown: CityMap, scenery: Scenery) -> Edit | None:
        """A background task, which takes seconds for a huge map."""
        city, art, offset = shown, scenery.art, (0, 0)
        warnings: list[Problem] = []
        if self._map.changed() and self._path:
            try:
                found = self._read(self._path.absolute(), city.tiles)
                if found[0].text != self._own_text:
                    (city, offset, warnings), self._own_text = found, ""
                self._map_problems = []
            except RoadsimError as error:
                self.refuse(error)
        if self._art.changed() or _art_named_by(city) != _art_named_by(self._art_wanted_by):
            art = self._art_for(city, art)
        if city is shown and art is scenery.art:
            return None
        drift = scenery.drift[0] + offset[0], scenery.drift[1] + offset[1]
        laid = lay_anew(self._background, city, art, drift)
        return Edit(city, laid, offset, warnings, art is not scenery.art)

    def _read(self, path: Path, old: NDArray[np.uint8]) -> tuple[CityMap, Tile, list[Problem]]:
        if max(old.size, self._map.size_bytes) <= MOST_TILES_HERE:
            return _read_again(path, old)
        return self._background.elsewhere(_read_again, path, old)

    def _art_for(self, city: CityMap, former: TileSet) -> TileSet:
        self._art_wanted_by = city
        try:
            art = self._background.elsewhere(
                tileset_for, city, self._options.tiles, self._options.palette
            )
        except RoadsimError as error:
            self._art_problems = problems_of(error)
            if error.file:
                self._art = _Files({*former.files, Path(error.file)})
            return former
        self._art, self._art_problems = _Files(art.files), []
        return art


def lay_anew(background: Background, city: City, art: TileSet, drift: Tile) -> Scenery:
    """Within a background task."""
    if city.tiles.size <= MOST_TILES_HERE:
        return lay_scenery(city, art, drift)
    return replace(background.elsewhere(lay_scenery, city, art, drift), art=art)  # not its copy


def _read_again(path: Path, old: NDArray[np.uint8]) -> tuple[CityMap, Tile, list[Problem]]:
    reading = read_map(path)
    return reading.city, offset_between(old, reading.city.tiles), reading.warnings


def _art_named_by(city: CityMap) -> list[Path | None]:
    return [path and path.absolute() for path in (city.settings.tiles, city.settings.palette)]

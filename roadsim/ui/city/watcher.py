"""Live reload: notices when the map or its art is saved, and reads it again."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Final

from roadsim.art.tileset import TileSet
from roadsim.errors import RoadsimError
from roadsim.mapfile.city import City
from roadsim.mapfile.reader import read_map
from roadsim.ui.kit import theme

if TYPE_CHECKING:
    from roadsim.ui.city.screen import CityScreen

_POLL_S: Final = 0.2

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

    def _marks(self) -> _Marks:
        return [_mark(path) for path in self._paths]


def _mark(path: Path) -> tuple[int, int, int] | None:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


class Watcher:
    def __init__(self, screen: CityScreen, city: City, art: TileSet) -> None:
        self._screen = screen
        self.city = city  # as last read from its file, so it knows its lines and columns
        self._map = _Files([city.source] if city.source and city.source.is_file() else [])
        self._art = _Files(art.files)
        self._art_wanted_by = city
        self._map_error: RoadsimError | None = None
        self._art_error: RoadsimError | None = None
        self._waited_s = 0.0

    @property
    def error(self) -> RoadsimError | None:
        """What is wrong with the files as they are now. The last good city runs meanwhile."""
        return self._map_error or self._art_error

    def update(self, dt_s: float) -> None:
        self._waited_s += dt_s
        if self._waited_s < _POLL_S:
            return
        self._waited_s = 0.0
        if self._map.changed() and self.city.source:
            self._reload_map(self.city.source)
        if self._art.changed() or _art_named_by(self.city) != _art_named_by(self._art_wanted_by):
            self._reload_art()

    def _reload_map(self, path: Path) -> None:
        screen = self._screen
        try:
            reading = read_map(path.absolute())
            screen.move_to(reading.city)
        except RoadsimError as error:
            self._map_error = error
            return
        self.city, self._map_error = reading.city, None
        screen.window.notify(f"Reloaded {path.name}", theme.GOOD, "reload")
        screen.window.notify_of(reading.warnings)

    def _reload_art(self) -> None:
        screen, self._art_wanted_by = self._screen, self.city
        try:
            art = screen.window.options.art_for(self.city)
        except RoadsimError as error:
            self._art_error = error
            if error.file:
                self._art = _Files({*screen.view.art.files, Path(error.file)})
            return
        self._art, self._art_error = _Files(art.files), None
        screen.window.notify("Reloaded the tiles and the palette", theme.GOOD, "reload")
        screen.repaint(art)


def _art_named_by(city: City) -> list[Path | None]:
    return [path and path.absolute() for path in (city.settings.tiles, city.settings.palette)]

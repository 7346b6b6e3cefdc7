"""Takes an edit from the watcher to the world's thread, and holds it until the world has it."""

from __future__ import annotations

from concurrent.futures import Future
from functools import partial
from typing import Final

from roadsim.art.ground.scenery import Scenery
from roadsim.base.errors import RoadsimError
from roadsim.city.grid import Tile
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.edit.enlarging import shift_between
from roadsim.mapfile.syntax.problems import Problem
from roadsim.runtime.live.background import Background
from roadsim.runtime.live.runner import Runner
from roadsim.ui.city.watcher import Edit, Watcher, lay_anew
from roadsim.ui.kit.screen import Host

_POLL_S: Final = 0.2
_MOST_KEPT: Final = 10  # sceneries
_KEPT_TILES: Final = 1_000_000


class Reloading:
    def __init__(self, window: Host, city: CityMap, scenery: Scenery) -> None:
        self._background, self._city, self._scenery = window.background, city, scenery
        self._watcher = Watcher(window.background, window.options, city, scenery.art)
        self._runner: Runner | None = None
        self._due_s: float | None = _POLL_S  # None from a look until its edit is taken
        self._asked: Edit | None = None
        self._ready: Edit | None = None
        # By the map's text.
        self._shown = {city.text: scenery}  # lately, so that undoing need not lay it again
        self._latest: dict[str, Scenery] = {}

    @property
    def problems(self) -> list[Problem]:
        return self._watcher.problems

    @property
    def awaited(self) -> Runner | Background | None:
        """The thread that is at work on what may be an edit."""
        return self._runner if self._asked else self._background if self._due_s is None else None

    def follow(self, runner: Runner) -> None:
        self._runner = runner
        if self._asked:  # of a game that has ended since
            self._ask(self._asked)

    def expect(self, saved: CityMap) -> None:
        self._background.submit(partial(self._watcher.expect, saved))

    def warm_up(self) -> None:
        """The first scenery that this process lays is by far the slowest."""
        now = self._scenery
        self._background.submit(partial(lay_anew, self._background, self._city, now.art, now.drift))

    def lay(self, city: CityMap) -> Scenery:
        """A background task. A preview and the edit that follows it share the one scenery."""
        now = self._scenery
        laid = self._laid_for(city) or lay_anew(self._background, city, now.art, self._drift(city))
        self._latest = {city.text: laid}
        return laid

    def update(self, dt_s: float, running: CityMap, is_past: bool) -> None:
        """`running` is the world's city, which an order may have edited."""
        if self._due_s is None:
            return
        self._due_s -= dt_s
        if running is not self._city and running.text != self._city.text:
            self._due_s = None
            if laid := self._laid_for(running):
                self._show(running, laid)
            else:
                lay = partial(self.lay, running)
                self._background.submit(lay, lambda made: self._show(running, made.result()))
        elif self._due_s <= 0 and not is_past and self._background.is_settled:
            self._due_s = None
            look = partial(self._watcher.look, self._city, self._scenery)
            self._background.submit(look, self._hear_watcher)

    def take_edit(self) -> Edit | None:
        edit, self._ready = self._ready, None
        if edit:
            self._city, self._scenery, self._due_s = edit.city, edit.scenery, _POLL_S
            self._shown.pop(edit.city.text, None)
            self._shown[edit.city.text] = edit.scenery
            kept = max(1, min(_MOST_KEPT, _KEPT_TILES // edit.city.tiles.size))
            self._shown = dict(list(self._shown.items())[-kept:])
        return edit

    def _laid_for(self, city: CityMap) -> Scenery | None:
        laid, now = self._latest.get(city.text) or self._shown.get(city.text), self._scenery
        return laid if laid and laid.art is now.art and laid.drift == self._drift(city) else None

    def _drift(self, city: CityMap) -> Tile:
        """So that buildings keep their looks when the map is enlarged."""
        (x, y), (dx, dy) = self._scenery.drift, shift_between(self._city, city) or (0, 0)
        return x + dx, y + dy

    def _hear_watcher(self, found: Future[Edit | None]) -> None:
        self._due_s = _POLL_S
        if edit := found.result():
            self._due_s = None
            if edit.city is self._city:
                self._ready = edit
            else:
                self._ask(edit)

    def _show(self, city: CityMap, scenery: Scenery) -> None:
        offset = shift_between(self._city, city) or (0, 0)
        self._ready = Edit(city, scenery, offset, [], has_new_art=False, is_from_file=False)

    def _ask(self, edit: Edit) -> None:
        assert self._runner
        self._asked = edit
        self._runner.edit(lambda draft: draft.reload(edit.city, edit.offset), self._hear_world)

    def _hear_world(self, reloaded: Future[None]) -> None:
        edit, self._asked = self._asked, None
        try:
            reloaded.result()
            self._ready = edit
        except RoadsimError as error:
            self._watcher.refuse(error)
            self._due_s = _POLL_S

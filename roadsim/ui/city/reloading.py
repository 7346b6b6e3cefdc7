"""Takes an edit from the watcher to the world's thread, and holds it until the world has it."""

from __future__ import annotations

from concurrent.futures import Future
from functools import partial
from typing import Final

from roadsim.art.ground.scenery import Scenery
from roadsim.base.errors import RoadsimError
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.syntax.problems import Problem
from roadsim.runtime.live.runner import Runner
from roadsim.ui.city.watcher import Edit, Watcher, laid_again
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
        self._laid = {city.text: scenery}  # lately, so that undoing need not lay it again

    @property
    def problems(self) -> list[Problem]:
        return self._watcher.problems

    def follow(self, runner: Runner) -> None:
        self._runner = runner
        if self._asked:  # of a game that has ended since
            self._ask(self._asked)

    def expect(self, saved: CityMap) -> None:
        self._background.submit(partial(self._watcher.expect, saved))

    def offer(self, city: CityMap, scenery: Scenery) -> None:
        """Scenery that has been laid already, for a city that may be about to run."""
        self._laid.pop(city.text, None)
        self._laid[city.text] = scenery
        for text in list(self._laid)[: -max(1, min(_MOST_KEPT, _KEPT_TILES // city.tiles.size))]:
            del self._laid[text]

    def update(self, dt_s: float, running: CityMap, is_past: bool) -> None:
        """`running` is the world's city, which an order may have edited."""
        if self._due_s is None:
            return
        self._due_s -= dt_s
        if running is not self._city and running.text != self._city.text:
            self._due_s, laid, now = None, self._laid.get(running.text), self._scenery
            if laid and laid.art is now.art and laid.drift == now.drift:
                self._show(running, laid)
            else:
                lay = partial(laid_again, self._background, running, self._scenery)
                self._background.submit(lay, lambda made: self._show(running, made.result()))
        elif self._due_s <= 0 and not is_past:
            self._due_s = None
            look = partial(self._watcher.look, self._city, self._scenery)
            self._background.submit(look, self._hear_watcher)

    def take_edit(self) -> Edit | None:
        edit, self._ready = self._ready, None
        if edit:
            self._city, self._scenery, self._due_s = edit.city, edit.scenery, _POLL_S
            self.offer(edit.city, edit.scenery)
        return edit

    def _hear_watcher(self, found: Future[Edit | None]) -> None:
        self._due_s = _POLL_S
        if edit := found.result():
            self._due_s = None
            if edit.city is self._city:
                self._ready = edit
            else:
                self._ask(edit)

    def _show(self, city: CityMap, scenery: Scenery) -> None:
        self._ready = Edit(city, scenery, (0, 0), [], has_new_art=False, is_from_file=False)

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

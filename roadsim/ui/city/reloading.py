"""Takes an edit from the watcher to the world's thread, and holds it until the world has it."""

from __future__ import annotations

from concurrent.futures import Future
from functools import partial
from typing import Final

from roadsim.art.scenery import Scenery
from roadsim.errors import RoadsimError
from roadsim.mapfile.city import City
from roadsim.mapfile.problems import Problem
from roadsim.runtime.runner import Runner
from roadsim.ui.city.watcher import Edit, Watcher
from roadsim.ui.kit.screen import Host

_POLL_S: Final = 0.2


class Reloading:
    def __init__(self, window: Host, city: City, scenery: Scenery) -> None:
        self._chores, self._city, self._scenery = window.chores, city, scenery
        self._watcher = Watcher(window.chores, window.options, city, scenery.art)
        self._runner: Runner | None = None
        self._due_s: float | None = _POLL_S  # None from a look until its edit is taken
        self._asked: Edit | None = None
        self._ready: Edit | None = None

    @property
    def problems(self) -> list[Problem]:
        return self._watcher.problems

    def follow(self, runner: Runner) -> None:
        self._runner = runner
        if self._asked:  # of a game that has ended since
            self._ask(self._asked)

    def update(self, dt_s: float, running: City) -> None:
        """`running` is the world's city, which an order may have edited."""
        if self._due_s is None:
            return
        self._due_s -= dt_s
        if running is not self._city and running.text != self._city.text:
            self._due_s = None
            self._chores.submit(partial(self._watcher.lay, running, self._scenery), self._hear_laid)
        elif self._due_s <= 0:
            self._due_s = None
            look = partial(self._watcher.look, self._city, self._scenery)
            self._chores.submit(look, self._hear_watcher)

    def take_edit(self) -> Edit | None:
        edit, self._ready = self._ready, None
        if edit:
            self._city, self._scenery, self._due_s = edit.city, edit.scenery, _POLL_S
        return edit

    def _hear_watcher(self, found: Future[Edit | None]) -> None:
        self._due_s = _POLL_S
        if edit := found.result():
            self._due_s = None
            if edit.city is self._city:
                self._ready = edit
            else:
                self._ask(edit)

    def _hear_laid(self, laid: Future[Edit]) -> None:
        self._ready = laid.result()

    def _ask(self, edit: Edit) -> None:
        assert self._runner
        self._asked = edit
        self._runner.ask(lambda game: game.reload(edit.city, edit.offset), self._hear_world)

    def _hear_world(self, reloaded: Future[None]) -> None:
        edit, self._asked = self._asked, None
        try:
            reloaded.result()
            self._ready = edit
        except RoadsimError as error:
            self._watcher.refuse(error)
            self._due_s = _POLL_S

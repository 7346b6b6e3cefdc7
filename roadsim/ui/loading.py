"""Gets a game ready in the background. If that fails, what was on screen plays on."""

from __future__ import annotations

import time
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Final, TypeVar

from arcade import key

from roadsim.art.ground.scenery import Scenery
from roadsim.art.tiles.tileset import TileSet
from roadsim.base.errors import RoadsimError
from roadsim.games.setup import Mode
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.syntax.problems import problems_of
from roadsim.runtime.live import warming
from roadsim.runtime.live.draft import Draft
from roadsim.runtime.live.runner import Runner
from roadsim.runtime.plan import Plan
from roadsim.runtime.storage import own_maps
from roadsim.ui import preparing, unsaved
from roadsim.ui.city.screen import CityScreen
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.screen import Host, Screen

if TYPE_CHECKING:
    from roadsim.runtime.game import Game

T = TypeVar("T")

_UNNOTICED_S: Final = 0.3  # a game that starts this fast needs no word about it
_WARM_START_S: Final = 1.5
_USUAL_LOAD_S: Final = 1.5


class Loading(Screen):
    overlay = True

    def __init__(self, window: Host, source: Plan | Path, art: TileSet | None = None) -> None:
        super().__init__(window)
        self._name = source.stem if isinstance(source, Path) else source.city.name
        self._beneath = window.screens[0] if window.screens else None
        self._art = art
        self._opened: preparing.Opened | None = None
        self._scenery: Scenery | None = None
        self._is_laying = False
        self._must_compile = warming.must_compile()
        self._began_s = window.time_s
        self._task(partial(preparing.opened, source), self._start, isinstance(source, Path))

    def await_warm_start(self) -> None:
        """Drawing this screen would slow a start that is about to finish anyway."""
        window, until_s = self.window, time.monotonic() + _WARM_START_S
        while window.top is self and time.monotonic() < until_s:
            time.sleep(0.01)
            window.collect()

    def collect(self) -> None:
        if self._opened is None or self.runner is None:
            return
        try:
            self.runner.check()
        except RoadsimError as error:
            self._fail(error)
            return
        plan, options = self._opened.plan, self.window.options
        if kept := self._screen_to_keep(plan):
            if self.runner.has_begun:
                self._hand_over(self._opened, self.runner, kept)
        elif not self._is_laying:
            self._is_laying = True
            lay = partial(preparing.scenery, plan.city, self._art, options.tiles, options.palette)
            self._task(lay, partial(setattr, self, "_scenery"), self._beneath is not None)
        elif self._scenery and (self.runner.has_begun or self._must_compile):
            self._hand_over(self._opened, self.runner, self._scenery)

    def on_key(self, symbol: int, modifiers: int) -> None:
        if symbol == key.ESCAPE and self._beneath:
            self.window.pop()

    def draw(self, canvas: Canvas) -> None:
        waited_s = self.window.time_s - self._began_s
        if self._beneath and waited_s < _UNNOTICED_S:
            return
        room, x = widgets.dialog(canvas, 560, 200), canvas.rect.center[0]
        widgets.logo(canvas, x, room.y + 24, 44)
        words = f"Loading {self._name}…" + "  Esc cancels." * bool(self._beneath)
        canvas.text(words, x, room.y + 82, align="center", width=room.w)
        widgets.progress_road(canvas, room.cut_bottom(40)[0], waited_s, _USUAL_LOAD_S)

    def _task(self, job: Callable[[], T], then: Callable[[T], None], elsewhere: bool) -> None:
        def hear(outcome: Future[T]) -> None:
            if self in self.window.screens:
                try:
                    then(outcome.result())
                except RoadsimError as error:
                    self._fail(error)

        background = self.window.background
        background.submit(partial(background.elsewhere, job) if elsewhere else job, hear)

    def _start(self, opened: preparing.Opened) -> None:
        def start() -> Game:
            warming.await_rules()
            return opened.plan.start()

        self._opened, self._name = opened, opened.plan.city.name
        is_kept = not opened.plan.puzzle and opened.plan.setup.mode is not Mode.GROW
        draft = partial(Draft, lost=opened.plan.lost, is_kept=is_kept)
        self.runner = Runner(start, self.window.stopwatch, draft)

    def _screen_to_keep(self, plan: Plan) -> CityScreen | None:
        """A save of the city that is on screen is played from the same view."""
        screen, city = self._beneath, plan.city
        if plan.saved and isinstance(screen, CityScreen) and screen.city.name == city.name:
            return screen if _looks_the_same(screen.city, city) else None
        return None

    def _hand_over(
        self, opened: preparing.Opened, runner: Runner, to: CityScreen | Scenery
    ) -> None:
        window, plan, self.runner = self.window, opened.plan, None
        if isinstance(to, CityScreen):
            while window.top is not to:
                window.pop()
            to.play_on(runner, plan)
        else:
            to = CityScreen(window, runner, plan.setup, plan.city, to, plan)
            window.show(to)
        to.collect()
        to.warn_of(opened.warnings)
        if self._beneath is None:
            unsaved.offer_lost_work(window)
        if plan.saved and not plan.ending:
            when = widgets.clock_text(to.state.frame.time_s)
            when = f" at {when}" if runner.has_begun else ""
            window.notify(f"Loaded {plan.city.name}{when}.", theme.GOOD, "save")
        elif plan.source and not plan.ending:
            window.background.submit(partial(own_maps.remember, plan.source))

    def _fail(self, error: RoadsimError) -> None:
        self.window.pop()
        if not self.window.screens:
            self.window.give_up(error)
            return
        first = problems_of(error)[0]
        self.window.notify(first.short_headline, theme.DANGER)


def _looks_the_same(one: CityMap, other: CityMap) -> bool:
    """These settings show in the streets' markings and names."""
    drawn = attrgetter(
        *("keep_left", "lights", "speed_limit_mps", "streets", "junctions", "flyovers"),
        *("lanes", "barriers", "zones", "crossings"),
    )
    return one.has_grid_of(other) and drawn(one.settings) == drawn(other.settings)

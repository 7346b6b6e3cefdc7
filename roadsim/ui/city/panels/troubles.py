"""Where streets are cut off and trips have failed. A click on their count goes to each in turn."""

from __future__ import annotations

from collections import defaultdict
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING, Final, NamedTuple

import numpy as np

from roadsim.base.errors import RoadsimError
from roadsim.base.text import counted
from roadsim.city.city import City
from roadsim.city.grid import TILE_M, Tile, center_of
from roadsim.mapfile.checks.cut_off import cut_off_places
from roadsim.runtime.live.background import Background
from roadsim.runtime.live.runner import Runner
from roadsim.sim.trips import Outcome
from roadsim.ui.city.state.commands import Verb, Visit
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.city.watcher import MOST_TILES_HERE
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect, clamp

if TYPE_CHECKING:
    from roadsim.runtime.game import Game

_ROW_H: Final = 24
_LOOK_S: Final = 1.0
_LATELY_S: Final = 300.0
_SHOWN_S: Final = 20.0  # on the map after a click, and all the time in build mode
_MOST_MARKS: Final = 40
_MOST_SERVED: Final = 100  # trips, by which it is judged which end is to blame
_GROUP_TILES: Final = 10


class _Mark(NamedTuple):
    tile: Tile
    words: str


class _Failures(NamedTuple):
    trips: int = 0
    marks: tuple[_Mark, ...] = ()


class Troubles:
    def __init__(self) -> None:
        self._cut_off: list[Tile] = []
        self._failures = _Failures()
        self._city: City | None = None  # that was last searched
        self._due_s = self._hidden_s = 0.0
        self._visits = 0

    @property
    def _marks(self) -> list[_Mark]:
        cut_off = (_Mark(tile, "Cut off from the town") for tile in self._cut_off[:_MOST_MARKS])
        return [*cut_off, *self._failures.marks]

    def update(self, state: ScreenState, runner: Runner, background: Background) -> None:
        if state.now_s < self._due_s:
            return
        self._due_s, city, trips = state.now_s + _LOOK_S, state.city, state.frame.trips
        if city is not self._city:
            self._city, search = city, partial(cut_off_places, city)
            is_large = city.tiles.size > MOST_TILES_HERE
            job = partial(background.elsewhere, search) if is_large else search
            background.submit(job, self._keep_cut_off)
        if self._failures.trips or (trips and trips.no_route):
            runner.ask(_failures_in, self._keep_failures)

    def next_visit(self, now_s: float) -> Visit:
        if not (marks := self._marks):
            raise RoadsimError("No street is cut off, and no trip has failed here lately.")
        mark = marks[self._visits % len(marks)]
        self._visits, self._hidden_s = self._visits + 1, now_s + _SHOWN_S
        return Visit(center_of(mark.tile), theme.DANGER)

    @property
    def height(self) -> float:
        return _ROW_H * bool(self._cut_off or self._failures.trips)

    def draw(self, canvas: Canvas, room: Rect) -> Rect:
        """At the top. Returns the room that is left."""
        row, room = room.cut_top(self.height)
        counts = [f"{counted(len(self._cut_off), 'street')} cut off"] * bool(self._cut_off)
        counts += [f"{counted(self._failures.trips, 'trip')} failed"] * bool(self._failures.trips)
        if counts:
            row = row.moved(0, -4)
            y = row.center[1]
            widgets.card(canvas, row, Verb.TROUBLE, "Troubles")
            canvas.icon("warning", row.x + 14, y, theme.DANGER, 12)
            canvas.text(" · ".join(counts), row.x + 27, y, theme.LABEL, width=row.w - 48)
            canvas.icon("pin", row.right - 12, y, theme.MUTED, 12)
        return room

    def draw_on_minimap(self, canvas: Canvas, small: Camera) -> None:
        for mark in self._marks:
            canvas.circle(*small.to_screen(*center_of(mark.tile)), 4, theme.DANGER, 1.5)

    def draw_on_map(self, canvas: Canvas, state: ScreenState) -> None:
        if not state.choices.tool and state.now_s >= self._hidden_s:
            return
        reach, taken = max(7.0, 0.6 * TILE_M * state.camera.points_per_m), list[Rect]()
        view = state.camera.viewport
        for tile, words in self._marks:
            x, y = state.camera.to_screen(*center_of(tile))
            canvas.circle(x, y, reach, theme.DANGER, 2)
            w = canvas.measure(words, theme.LABEL) + 14
            rect = Rect.around(
                (clamp(x, view.x + w / 2, view.right - w / 2), y - reach - 12), w, 20
            )
            if view.contains(x, y) and not any(map(rect.overlaps, taken)):
                taken.append(widgets.pill(canvas, words, *rect.center, theme.DANGER))

    def _keep_cut_off(self, found: Future[list[Tile]]) -> None:
        self._cut_off = found.result()

    def _keep_failures(self, found: Future[_Failures]) -> None:
        self._failures = found.result()


def _failures_in(game: Game) -> _Failures:
    """Each is marked at the end that is further from where trips do arrive. Neighbors share one."""
    trips = game.world.recent_trips()
    trips = trips[trips["end_s"] > game.world.time_s - _LATELY_S]
    ends = np.stack([trips[f"{end}_x"] + 1j * trips[f"{end}_y"] for end in ("from", "to")], 1)
    failed = ends[trips["outcome"] == Outcome.NO_ROUTE]
    served = ends[trips["outcome"] == Outcome.ARRIVED][-_MOST_SERVED:].ravel()
    is_goal = abs(failed[..., None] - served).min(axis=2, initial=np.inf).argmax(axis=1)
    groups = defaultdict[Tile, list[Tile]](list)
    for end in failed[np.arange(len(failed)), is_goal]:
        x, y = int(end.real), int(end.imag)
        groups[x // _GROUP_TILES, y // _GROUP_TILES].append((x, y))
    worst = sorted(groups.values(), key=len, reverse=True)[:_MOST_MARKS]
    marks = (_Mark(tiles[0], f"No route for {counted(len(tiles), 'trip')}") for tiles in worst)
    return _Failures(len(failed), tuple(marks))

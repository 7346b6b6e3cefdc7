"""What would help: a search in the background, and its changes on the map to take one by one."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache, partial
from typing import Final

from roadsim.base.errors import RoadsimError
from roadsim.city.grid import TILE_M
from roadsim.experiments.comparison import with_margin
from roadsim.experiments.experiment import USUAL_SECONDS
from roadsim.experiments.improvement.aside import SearchAside
from roadsim.experiments.improvement.improvement import Improvement, Suggestion
from roadsim.experiments.verdicts import against_saved
from roadsim.games.setup import Setup
from roadsim.mapfile.city_map import CityMap
from roadsim.ui.city.building.comparing import seconds
from roadsim.ui.city.state.commands import Build, ChooseSuggestion, Verb, Visit
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Point, Rect
from roadsim.ui.kit.theme import Color, Font

_LINE_H: Final = 18
_HEAD_H: Final = 28
_BUTTON_H: Final = 28
_METER_H: Final = 16
_PIN: Final = 13  # its radius, in points

_Line = tuple[str, Font, Color]


class Suggesting:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self.search: SearchAside | None = None
        self._is_shown = False
        self._chosen: Suggestion | None = None

    @property
    def is_shown(self) -> bool:
        return self._is_shown and self.search is not None

    def start(self, state: ScreenState) -> None:
        """What was found is shown again, unless other things have been built since."""
        if not (self.search and self.search.is_done and _is_current(self.search.result, state)):
            try:
                plan = against_saved(state.running_map, state.frame, self._setup)
            except RoadsimError:
                raise RoadsimError(
                    "There is no traffic to help. Build roads and buildings."
                ) from None
            self.dismiss()
            self.search, self._chosen = SearchAside(replace(plan, seconds=USUAL_SECONDS)), None
        self._is_shown = True

    def dismiss(self) -> None:
        self._is_shown = False
        if self.search and not self.search.is_done:
            self.search.stop()
            self.search = None

    def update(self, state: ScreenState) -> None:
        if not (search := self.search):
            return
        if search.failure:
            self.search = None
            raise search.failure
        if search.result.original.tiles.shape != state.running_map.tiles.shape:
            search.stop()  # its tiles may no longer be the same places
            self.search = None

    def choose(self, suggestion: Suggestion, state: ScreenState) -> Visit:
        self._chosen = suggestion
        return Visit(_place_m(suggestion, state), theme.ACCENT)

    def draw_on_map(self, canvas: Canvas, state: ScreenState) -> None:
        if not (self.is_shown and self.search):
            return
        result, camera = self.search.result, state.camera
        for number, each in enumerate(result.suggestions, 1):
            is_taken = each.is_taken_on(state.running_map)
            color = theme.ACCENT if each == self._shown(result) else theme.WHITE
            color, radius = theme.GOOD if is_taken else color, max(TILE_M * camera.points_per_m, 8)
            for tile in each.junctions:
                canvas.circle(*camera.to_screen(*state.city.middle_of(tile)), radius, color, 2)
            x, y = camera.to_screen(*_place_m(each, state))
            pin = Rect.around((x, y - radius - _PIN + 4), 2 * _PIN, 2 * _PIN)
            canvas.hotspot(pin, ChooseSuggestion(each), f"Suggestion {number}")
            canvas.circle(*pin.center, _PIN + 1.5, theme.INK)
            canvas.circle(*pin.center, _PIN, color)
            if is_taken:
                canvas.icon("tick", *pin.center, theme.INK, 15)
            else:
                canvas.text(str(number), *pin.center, theme.BOLD, theme.INK, "center")

    def draw_card(self, canvas: Canvas, column: Rect, state: ScreenState) -> Rect:
        """At the foot of the column. Returns the room that is left."""
        if not (self.is_shown and self.search):
            return column
        search, result = self.search, self.search.result
        shown, wrap = self._shown(result), partial(_wrapped, canvas, column.w - 24)
        above = wrap(_about_one(shown) if shown else [])
        below = wrap(self._about_all(search, state))
        extra_h = (_BUTTON_H + 14) * bool(shown) + _METER_H * (not search.is_done)
        rect, column = column.cut_bottom(
            20 + _HEAD_H + _LINE_H * len(above + below) + extra_h, gap=8
        )
        widgets.panel(canvas, rect)
        widgets.close_button(canvas, rect, Verb.DISMISS)
        top, room = rect.inset(12, 10).cut_top(_HEAD_H)
        title = result.headline if search.is_done or shown else "Looking for what would help"
        canvas.text(title, top.x, top.y + 10, theme.BOLD.sized(15), width=top.w - 16)
        if shown:
            about = room.cut_top(_LINE_H * len(above))[0].inset(-4, -2)
            widgets.card(canvas, about, ChooseSuggestion(shown), "Show it")
            room = _write(canvas, room, above)
            row, room = room.cut_top(_BUTTON_H + 14)
            _draw_buttons(canvas, row.inset(0, 7), result.suggestions, shown, state)
        room = _write(canvas, room, below)
        if not search.is_done:
            widgets.meter(canvas, Rect(room.x, room.y + 6, room.w, 8), search.progress)
        return column

    def _shown(self, result: Improvement) -> Suggestion | None:
        found = result.suggestions
        return self._chosen if self._chosen in found else next(iter(found), None)

    def _about_all(self, search: SearchAside, state: ScreenState) -> list[_Line]:
        result = search.result
        if not search.is_done:
            notes = [search.doing]
        elif result.comparison:
            notes = [
                f"All together: mean {travelers.journey} {seconds(change.ci95_s)}"
                for travelers, change in result.comparison.changes.items()
            ]
        else:
            notes = [] if result.suggestions else [result.about_the_search]
            notes += [f"Most time is lost at {each}." for each in result.bottlenecks[: len(notes)]]
        lines = [(note, theme.SMALL, theme.MUTED) for note in notes]
        if not _is_current(result, state):
            lines.append(("You have built more since.", theme.SMALL, theme.ACCENT))
        return lines


def _is_current(result: Improvement, state: ScreenState) -> bool:
    """But for its own changes, whose lines all have a comment."""
    new = _new_lines(result.original, state.running_map)
    return all(any(each.reason in line for each in result.suggestions) for line in new)


@lru_cache(maxsize=1)  # the card asks at every frame
def _new_lines(old: CityMap, new: CityMap) -> set[str]:
    return set(new.text.split("\n")) - set(old.text.split("\n"))


def _about_one(suggestion: Suggestion) -> list[_Line]:
    low_s, high_s = suggestion.ci95_s
    minutes = with_margin((low_s / 60, high_s / 60), 0).lstrip("+")
    return [
        (suggestion.place, theme.SMALL, theme.MUTED),
        (f"{suggestion.what.capitalize()}.", theme.BOLD.sized(13), theme.TEXT),
        (f"Saves {minutes} min of delay an hour", theme.SMALL, theme.GOOD),
    ]


def _draw_buttons(
    canvas: Canvas, row: Rect, every: list[Suggestion], shown: Suggestion, state: ScreenState
) -> None:
    nth, (take, row) = every.index(shown), row.cut_right(96, gap=14)
    if shown.is_taken_on(state.running_map):
        widgets.button(canvas, take, "Taken", None)
    else:
        widgets.button(
            canvas, take, "Take it", Build(shown, then=ChooseSuggestion(shown)), primary=True
        )
    (back, row), step = row.cut_left(row.h), ChooseSuggestion
    on, row = row.cut_right(row.h)
    widgets.icon_button(canvas, back, "play", step(every[nth - 1]), "Previous", quarters=2)
    widgets.icon_button(canvas, on, "play", step(every[(nth + 1) % len(every)]), "Next")
    canvas.text(f"{nth + 1} of {len(every)}", *row.center, theme.SMALL, align="center")


def _wrapped(canvas: Canvas, width: float, paragraphs: list[_Line]) -> list[_Line]:
    return [
        (line, font, color)
        for words, font, color in paragraphs
        for line in canvas.wrap(words, width, font)
    ]


def _write(canvas: Canvas, room: Rect, lines: list[_Line]) -> Rect:
    for words, font, color in lines:
        row, room = room.cut_top(_LINE_H)
        canvas.text(words, row.x, row.center[1], font, color)
    return room


def _place_m(suggestion: Suggestion, state: ScreenState) -> Point:
    return state.city.middle_of(suggestion.junctions[len(suggestion.junctions) // 2])

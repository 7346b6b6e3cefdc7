"""The Esc menu: games on the left, maps on the right, over whatever is being played."""

from __future__ import annotations

import random
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Final, NamedTuple

from arcade import key
from PIL import Image

from roadsim.games.dispatch.career import CAREER, Assignment
from roadsim.games.grow.landscapes import LANDSCAPES, Landscape
from roadsim.games.puzzles.bundled import PUZZLES
from roadsim.games.puzzles.puzzle import Puzzle
from roadsim.games.scores import TopTen
from roadsim.games.setup import Difficulty, Mode, Setup
from roadsim.mapfile.building.beginnings import copy_of, empty_map
from roadsim.mapfile.bundled import DEFAULT_MAP, bundled_maps
from roadsim.mapfile.city_map import CityMap
from roadsim.mapfile.reader import load_city
from roadsim.runtime.plan import Plan
from roadsim.runtime.storage.own_maps import own_maps
from roadsim.runtime.storage.saves import town_save_path
from roadsim.ui import preparing
from roadsim.ui.city.dispatch import report
from roadsim.ui.city.grow import ending
from roadsim.ui.city.modes import solving
from roadsim.ui.city.state.commands import Verb
from roadsim.ui.importing import Importing
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect, clamp
from roadsim.ui.kit.hotspots import Action
from roadsim.ui.kit.screen import Host, Screen
from roadsim.ui.mazes.openers import MAZES

_SIZE: Final = (900, 560)
_GAMES_W: Final = 290
_GAME_H: Final = 46
_PUZZLE_H: Final = 70
_OWN_ROWS: Final = 4
_MAP_COLUMNS: Final = 3
_GAMES: Final = {
    "Grow a town": "Keep up with a town that never stops growing",
    "Free play": "Watch the traffic and boss the police about",
    "Dispatch": "Shifts of calls, with too few police cars",
    "Puzzles": "Ten jams to fix on a budget",
    "Mazes": "Four small games, on wheels and on foot",
}
_ARROWS: Final = {key.LEFT: (-1, 0), key.RIGHT: (1, 0), key.UP: (0, -1), key.DOWN: (0, 1)}

_maps: Final = cache(bundled_maps)
_thumbnails: Final[dict[Path, Image.Image]] = {}


class _Choice(NamedTuple):
    rect: Rect
    action: Action


class Menu(Screen):
    overlay = True
    hides_hud = True

    def __init__(self, window: Host) -> None:
        super().__init__(window)
        self._beneath = window.screens[0] if window.screens else Screen(window)
        self.pauses = not self._beneath.runs_behind_menu
        self._choices: list[_Choice] = []
        self._focus: int | None = None  # moved by the arrow keys
        self._page = ""  # the title of the game whose choices are shown in place of the maps
        self._stars: list[int] = []
        self._best: list[str] = []  # of each landscape
        self._last_town: Path | None = None
        self._own: list[Path] = []
        self._first_own = 0.0
        window.background.submit(own_maps, lambda found: self._own.extend(found.result()))
        self._fetch_thumbnail()

    def on_scroll(self, x: float, y: float, amount: float) -> None:
        self._first_own = clamp(self._first_own - amount, 0, max(0, len(self._own) - _OWN_ROWS))

    def on_key(self, symbol: int, modifiers: int) -> None:
        if symbol == key.ESCAPE:
            self.window.pop()
        elif symbol == key.F1:
            self._help()
        elif symbol == key.M:
            self._toggle_sound()
        elif symbol == key.F5:
            self._beneath.do(Verb.SAVE)
        elif symbol == key.F9:
            self.window.quick_load()
        elif symbol in _ARROWS and self._choices:
            self._focus = (
                0 if self._focus is None else self._neighbor(self._focus, *_ARROWS[symbol])
            )
        elif symbol in (key.ENTER, key.NUM_ENTER, key.SPACE):
            (self.window.pop if self._focus is None else self._choices[self._focus].action)()

    def notice_area(self, canvas: Canvas) -> Rect:
        """Beside the logo, where they hide no button."""
        return canvas.rect.centered(*_SIZE).cut_top(64)[0].cut_left(170)[1].inset(16, 2)

    def draw(self, canvas: Canvas) -> None:
        self._choices = []
        room = widgets.dialog(canvas, *_SIZE, dimming=0.2, on_outside=self.window.pop)
        top, room = room.cut_top(40, gap=8)
        widgets.logo(canvas, top.x, top.center[1], 32, "left")
        bottom, room = room.cut_bottom(34, gap=16)
        games, maps = room.cut_left(_GAMES_W, gap=20)
        self._draw_own_maps(canvas, self._draw_games(canvas, games))
        pages = {
            "Grow a town": self._draw_landscapes,
            "Dispatch": self._draw_shifts,
            "Mazes": self._draw_mazes,
            "Puzzles": self._draw_puzzles,
        }
        pages.get(self._page, self._draw_maps)(canvas, maps)
        self._draw_buttons(canvas, bottom)
        if self._focus is not None:
            self._focus = min(self._focus, len(self._choices) - 1)
            canvas.box(self._choices[self._focus].rect.inset(-2), theme.WHITE, 8, stroke=2)

    def _draw_games(self, canvas: Canvas, room: Rect) -> Rect:
        """Returns the room that is left."""
        room = _under_heading(canvas, room, "Games")
        for title, blurb in _GAMES.items():
            action = partial(self._turn_to, title)
            if title == "Free play":
                action = partial(self._play, None)
            rect, room = room.cut_top(_GAME_H, gap=6)
            self._draw_game(canvas, rect, title, blurb, action, title == self._page)
        return room.cut_top(8)[1]

    def _draw_landscapes(self, canvas: Canvas, room: Rect) -> None:
        buttons, room = _under_heading(canvas, room, "Landscapes").cut_bottom(34, gap=10)
        rows = room.rows(len(LANDSCAPES), gap=8)
        for each, best, rect in zip(LANDSCAPES.values(), self._best, rows, strict=True):
            hovered = self._card(canvas, rect, partial(self._grow, each), each.city.name)
            frame, words = rect.inset(6)._replace(w=rect.w - 22).cut_left(190, gap=14)
            _draw_thumbnail(canvas, frame, each.path)
            title, words = words.cut_top(34)
            color = theme.ACCENT if hovered else theme.TEXT
            canvas.text(each.city.name, title.x, title.center[1], theme.BOLD.sized(16), color)
            canvas.paragraph(each.blurb, words, theme.BODY, theme.MUTED)
            canvas.text(best, words.x, words.bottom - 12, theme.SMALL, theme.ACCENT, width=words.w)
        back, buttons = buttons.cut_right(160, gap=24)
        carry_on = partial(self.window.play, self._last_town) if self._last_town else None
        self._button(canvas, buttons.cut_left(230)[0], "Go on with the last town", "", carry_on)
        self._button(canvas, back, "Back to the maps", "", partial(self._turn_to, ""))

    def _draw_mazes(self, canvas: Canvas, room: Rect) -> None:
        room = _under_heading(canvas, room, "Mazes")
        for title, (blurb, opener) in MAZES.items():
            rect, room = room.cut_top(_GAME_H, gap=6)
            self._draw_game(canvas, rect, title, blurb, partial(self._open, opener))
        self._draw_way_back(canvas, room)

    def _draw_puzzles(self, canvas: Canvas, room: Rect) -> None:
        room = _under_heading(canvas, room, "Puzzles")
        places, room = room.cut_top(-(-len(PUZZLES) // 2) * _PUZZLE_H)
        rows = places.rows(round(places.h / _PUZZLE_H))
        cells = [cell for row in rows for cell in row.inset(0, 3).moved(0, -3).columns(2, gap=6)]
        for puzzle, stars, rect in zip(PUZZLES, self._stars, cells, strict=False):
            hovered = self._card(canvas, rect, partial(self._solve, puzzle), puzzle.title)
            title, blurb = rect.inset(12, 5).cut_top(24)
            color, y = theme.ACCENT if hovered else theme.TEXT, title.center[1]
            canvas.text(puzzle.title, title.x, y, theme.BOLD.sized(16), color, width=title.w - 56)
            widgets.stars(canvas, title.right - 52, y, stars, 16)
            canvas.paragraph(puzzle.blurb, blurb, theme.SMALL, theme.MUTED)
        self._draw_way_back(canvas, room)

    def _draw_shifts(self, canvas: Canvas, room: Rect) -> None:
        buttons, room = room.cut_bottom(34, gap=6)
        top, room = room.cut_bottom(18, gap=10)
        city = self._beneath.saved_city
        widgets.heading(canvas, f"A single shift in {city.name}" if city else "A single shift", top)
        back, buttons = buttons.cut_right(160, gap=24)
        for level, rect in zip(Difficulty, buttons.columns(len(Difficulty), 6), strict=True):
            self._button(canvas, rect, level.title(), "", partial(self._play, level))
        self._button(canvas, back, "Back to the maps", "", partial(self._turn_to, ""))
        room = _under_heading(
            canvas, room, f"Career · {sum(self._stars)} of {3 * len(CAREER)} stars"
        )
        upcoming = self._stars.index(0) if 0 in self._stars else None
        for index, (each, rect) in enumerate(zip(CAREER, room.rows(len(CAREER), 5), strict=True)):
            self._draw_game(
                canvas, rect, each.title, each.blurb, partial(self._work, each), index == upcoming
            )
            widgets.stars(canvas, rect.right - 80, rect.center[1], self._stars[index], 20)

    def _draw_way_back(self, canvas: Canvas, room: Rect) -> None:
        back = room.cut_top(34)[0].cut_left(160)[0].moved(0, 8)
        self._button(canvas, back, "Back to the maps", "", partial(self._turn_to, ""))

    def _draw_game(
        self,
        canvas: Canvas,
        rect: Rect,
        title: str,
        blurb: str,
        action: Action,
        chosen: bool = False,
    ) -> None:
        color = theme.ACCENT if self._card(canvas, rect, action, title, chosen) else theme.TEXT
        inside, y = rect.inset(14, 0), rect.center[1]
        canvas.text(title, inside.x, y - 9, theme.BOLD.sized(16), color)
        canvas.text(blurb, inside.x, y + 10, theme.SMALL, theme.MUTED, width=inside.w)

    def _draw_own_maps(self, canvas: Canvas, room: Rect) -> None:
        first, city = round(self._first_own), self._beneath.city
        shown, title = self._own[first : first + _OWN_ROWS], "Your maps"
        if len(shown) < len(self._own):
            title += f" {first + 1}–{first + len(shown)} of {len(self._own):,}"
        room = _under_heading(canvas, room, title)
        if not shown:
            words = "Maps that you have opened are listed here, with those in the current folder."
            canvas.paragraph(words, room, theme.SMALL, theme.FAINT)
        current = city.source.absolute() if city and city.source else None
        for path, rect in zip(shown, room.rows(_OWN_ROWS, gap=4), strict=False):
            play = partial(self.window.play, path)
            hovered = self._card(canvas, rect, play, path.name, path == current)
            inside, font = rect.inset(14, 0), theme.BOLD.sized(13)
            color, y = theme.ACCENT if hovered else theme.TEXT, rect.center[1]
            name_w = canvas.text(path.name, inside.x, y, font, color, width=inside.w - 60)
            folder_w = inside.w - name_w - 10
            canvas.text(
                path.parent.name, inside.right, y, theme.SMALL, theme.FAINT, "right", folder_w
            )

    def _draw_maps(self, canvas: Canvas, room: Rect) -> None:
        room = _under_heading(canvas, room, "Maps")
        buttons, room = room.cut_bottom(30, gap=6)
        caption, room = room.cut_bottom(18, gap=4)
        maps, city = _maps(), self._beneath.city
        rows = room.rows(max(2, -(-len(maps) // _MAP_COLUMNS)), gap=8)
        cells = [cell for row in rows for cell in row.columns(_MAP_COLUMNS, gap=8)]
        words = "A map is a text file: build on it with the mouse, or in any editor."
        for bundled, rect in zip(maps, cells, strict=False):
            is_current = city is not None and city.source == bundled.path
            title = bundled.title or bundled.name
            hovered = self._card(
                canvas, rect, partial(self.window.play, bundled.path), title, is_current
            )
            if hovered or self._focus == len(self._choices) - 1:
                words = bundled.description
            label, frame = rect.inset(4).cut_bottom(22, gap=2)
            _draw_thumbnail(canvas, frame, bundled.path)
            label, y = label.inset(4, 0), label.center[1]
            tiles = f"{bundled.width}×{bundled.height}"
            title_w = label.w - 4
            title_w -= canvas.text(tiles, label.right, y, theme.SMALL, theme.FAINT, "right")
            color = theme.ACCENT if hovered else theme.TEXT
            canvas.text(title, label.x, y, theme.BOLD.sized(13), color, width=title_w)
        canvas.text(
            words, caption.x, caption.center[1] + 2, theme.SMALL, theme.MUTED, width=caption.w
        )
        new, copy, real = buttons.columns(_MAP_COLUMNS, gap=8)
        self._button(canvas, new, "New map", "", lambda: self._build_on(empty_map()))
        self._button(canvas, copy, "Edit a copy", "", partial(self.window.leave, self._edit_a_copy))
        self._button(canvas, real, "Import a real town", "", self._import)

    def _draw_buttons(self, canvas: Canvas, row: Rect) -> None:
        window = self.window
        save = partial(self._beneath.do, Verb.SAVE) if self._beneath.city else None
        buttons: list[tuple[str, str, Action | None]] = [
            ("Resume", "Esc", window.pop),
            ("Save", "F5", save),
            ("Load", "F9", window.quick_load),
            ("Help", "F1", self._help),
            ("Unmute" if window.sounds.muted else "Mute", "M", self._toggle_sound),
            ("Fullscreen", "F11", window.toggle_fullscreen),
            ("Quit", "", partial(window.leave, window.quit)),
        ]
        widths = [canvas.measure(label + keys, theme.BOLD) for label, keys, _ in buttons]
        padding = (row.w + 8 - sum(widths)) / len(buttons) - 8
        for (label, keys, action), w in zip(buttons, widths, strict=True):
            rect, row = row.cut_left(w + padding, gap=8)
            self._button(canvas, rect, label, keys, action)

    def _button(
        self, canvas: Canvas, rect: Rect, label: str, keys: str, action: Action | None
    ) -> None:
        widgets.button(canvas, rect, label, action, keys, primary=label == "Resume")
        if action:
            self._choices.append(_Choice(rect, action))

    def _card(
        self, canvas: Canvas, rect: Rect, action: Action, name: str, chosen: bool = False
    ) -> bool:
        self._choices.append(_Choice(rect, action))
        return widgets.card(canvas, rect, action, name, theme.ACCENT if chosen else None)

    def _neighbor(self, index: int, dx: int, dy: int) -> int:
        """The nearest choice in that direction, favoring those in line."""
        x, y = self._choices[index].rect.center
        costs = {index: float("inf")}
        for other, choice in enumerate(self._choices):
            off_x, off_y = choice.rect.center[0] - x, choice.rect.center[1] - y
            if (ahead := off_x * dx + off_y * dy) > 20:
                costs[other] = ahead + 3 * abs(off_x * dy - off_y * dx)
        return min(costs, key=costs.__getitem__)

    def _turn_to(self, page: str) -> None:
        self._page = "" if page == self._page else page
        if self._page == "Puzzles":
            self._stars = [puzzle.stars_for(puzzle.best_s()) for puzzle in PUZZLES]
        elif self._page == "Dispatch":
            self._stars = [assignment.best_stars() for assignment in CAREER]
        elif self._page == "Grow a town":
            firsts = (next(iter(TopTen(each.board).entries), None) for each in LANDSCAPES.values())
            self._best = [f"Best: {e.score:,.0f}, by {e.name}" if e else "" for e in firsts]
            self._last_town = path if (path := town_save_path()).exists() else None

    def _toggle_sound(self) -> None:
        self.window.sounds.muted = not self.window.sounds.muted

    def _solve(self, puzzle: Puzzle) -> None:
        self.window.play(solving.plan_for(puzzle))

    def _grow(self, landscape: Landscape) -> None:
        self.window.play(ending.plan_for(landscape))

    def _work(self, assignment: Assignment) -> None:
        self.window.play(report.plan_for(assignment))

    def _edit_a_copy(self) -> None:
        self._build_on(copy_of(self._beneath.saved_city or load_city(DEFAULT_MAP)))

    def _build_on(self, city: CityMap) -> None:
        self.window.play(Plan(city, builds=True))

    def _import(self) -> None:
        self.window.push(Importing(self.window))

    def _help(self) -> None:
        self.window.pop()
        self.window.open_help()

    def _open(self, opener: Callable[[Host], Screen]) -> None:
        self.window.leave(lambda: self.window.show(opener(self.window)))

    def _play(self, difficulty: Difficulty | None) -> None:
        """A shift, or with no difficulty, free play."""
        self.window.leave(partial(self._start, difficulty))

    def _start(self, difficulty: Difficulty | None) -> None:
        city = self._beneath.saved_city or load_city(DEFAULT_MAP)
        former = Setup() if self._beneath.setup.assignment else self._beneath.setup
        setup = Setup(
            former.cars, former.police, former.reckless, trips=former.trips, walks=former.walks
        )
        if difficulty:
            seed, police = random.randrange(1_000_000), setup.police or None
            setup = replace(
                setup, police=police, seed=seed, mode=Mode.DISPATCH, difficulty=difficulty
            )
        self.window.play(Plan(city, setup))

    def _fetch_thumbnail(self) -> None:
        """One at a time, so that a map that is chosen meanwhile need not wait for them all."""
        maps, lands = [each.path for each in _maps()], [each.path for each in LANDSCAPES.values()]
        paths = lands + maps if self._page == "Grow a town" else maps + lands
        missing = next((path for path in paths if path not in _thumbnails), None)
        if missing is None:
            return

        def keep(made: Future[Image.Image]) -> None:
            _thumbnails[missing] = made.result()
            if self.window.top is self:
                self._fetch_thumbnail()

        background = self.window.background
        background.submit(partial(background.elsewhere, preparing.thumbnail, missing), keep)


def _draw_thumbnail(canvas: Canvas, frame: Rect, path: Path) -> None:
    if thumbnail := _thumbnails.get(path):
        size = max(frame.w / thumbnail.width, frame.h / thumbnail.height)
        with canvas.clipped(frame):
            place = frame.centered(thumbnail.width * size, thumbnail.height * size)
            canvas.image(thumbnail, place, smooth=True)


def _under_heading(canvas: Canvas, room: Rect, title: str) -> Rect:
    top, room = room.cut_top(18, gap=6)
    widgets.heading(canvas, title, top)
    return room

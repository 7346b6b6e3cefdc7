"""Maze Run on screen: the town is built, the lights change, and the clock runs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from arcade import key

from roadsim.art.tiles.tileset import TileSet
from roadsim.city.grid import TILE_M, center_of
from roadsim.games.mazes.game import fresh_seed
from roadsim.games.mazes.maze_run import (
    HEIGHT,
    LETTERS,
    TIME_LIMIT_MS,
    WIDTH,
    MazeRun,
    StreetMaze,
    maze_run_board,
)
from roadsim.games.scores import Board
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect
from roadsim.ui.kit.screen import Binding, Host
from roadsim.ui.mazes.chase_camera import ChaseCamera
from roadsim.ui.mazes.result import MazeOutcome
from roadsim.ui.mazes.screen import LEAVING, LOOKING, MOVING, MazeScreen, Option, figure
from roadsim.ui.mazes.streets import StreetScene, draw_letter

BUILD_TILES_PER_S: Final = 70
SIGNAL_S: Final = 0.7  # for each of the three lights
_SIGNALS: Final = (("Ready", theme.DANGER), ("Set", theme.ACCENT), ("Go!", theme.GOOD))


class MazeRunScreen(MazeScreen[MazeRun]):
    title = "Maze Run"
    tagline = "Seven letters, one tangle of streets, and the clock."
    rules = (
        "Watch the town being built, or press any key to skip that.",
        "When the light says go, drive over M, A, Z, E, R, U and N in any order, "
        "with the arrow keys or WASD.",
        "Your score is the seconds you take. At 1,000 the game is over.",
    )
    controls = (MOVING, Binding("Any key", "Skip the building"), LOOKING, *LEAVING)
    afterwards = ("Same maze", "New maze")

    def __init__(self, window: Host, art: TileSet, seed: int | None, fog: bool) -> None:
        super().__init__(window)
        self.art = art
        self.fog = fog
        self._build(fresh_seed() if seed is None else seed)

    def restart(self) -> None:
        self.game = MazeRun(self.maze)
        self.scene = StreetScene(self.window, self.art, self.game)
        self.camera = ChaseCamera(self.scene.ground, least_zoom=0.5)
        self._built: float = len(self.maze.streets)
        self._signal_s = 0.0

    def change_maze(self) -> None:
        self._build(fresh_seed())

    @property
    def board(self) -> Board:
        return maze_run_board(self.fog)

    @property
    def options(self) -> Sequence[Option]:
        return [Option("Fog", "G", self.fog, self._toggle_fog)]

    @property
    def is_building(self) -> bool:
        return self._built < len(self.maze.streets)

    @property
    def is_running(self) -> bool:
        return self._signal_s >= 2 * SIGNAL_S and not self.game.finished

    @property
    def hint(self) -> str:
        doing = "Press any key to skip the building." if self.is_building else super().hint
        return f"{doing}  This is maze {self.maze.seed}."

    def outcome(self) -> MazeOutcome:
        game = self.game
        headline, score = ("All seven!", game.tenths) if game.won else ("Time is up", None)
        return MazeOutcome(headline, f"{game.tenths:,.1f} s", game.summary, score)

    def press(self, game_key: str) -> None:
        before = len(self.game.remaining)
        super().press(game_key)
        if len(self.game.remaining) < before:
            self.window.sounds.play("gain")

    def animate(self, dt_s: float) -> None:
        if self.is_building:
            self._build_up_to(self._built + BUILD_TILES_PER_S * dt_s)
            return
        self._signal_s += dt_s
        if self.fog and self.is_running:
            self.scene.lay_fog()
        self.scene.update(dt_s)

    def on_key(self, symbol: int, modifiers: int) -> None:
        if self.is_building and symbol not in (key.ESCAPE, key.F1, key.F8):
            self._build_up_to(len(self.maze.streets))
        super().on_key(symbol, modifiers)

    def draw_game(self, canvas: Canvas, rect: Rect, bar: Rect) -> None:
        self.camera.follow(rect, self.scene.walker.place_m)
        minimap, bar = bar.cut_right(3 * WIDTH)
        letters, clock = bar.centered(500, bar.h).cut_left(44 * len(LETTERS), gap=40)
        for letter, place in zip(LETTERS, letters.columns(len(LETTERS)), strict=True):
            draw_letter(canvas, letter, *place.center, 18, is_lit=letter in self.game.found)
        is_late = self.game.elapsed_ms > 0.9 * TIME_LIMIT_MS
        figure(
            canvas,
            clock,
            "Seconds",
            f"{self.game.tenths:.1f}",
            theme.DANGER if is_late else theme.TEXT,
        )
        if self.is_building:
            self._draw_roadworks(canvas)
            return
        self.scene.draw(canvas, self.camera)
        self.scene.draw_minimap(canvas, minimap.centered(minimap.w, 3 * HEIGHT), self.camera)
        if (light := int(self._signal_s / SIGNAL_S)) < len(_SIGNALS):
            _draw_signal(canvas, Rect.around((rect.center[0], rect.y + 70), 300, 76), light)

    def _build(self, seed: int) -> None:
        self.maze = StreetMaze(seed)
        self.restart()
        self._build_up_to(1)

    def _build_up_to(self, tiles: float) -> None:
        self._built = tiles
        self.scene.view.set_city(self.maze.city(int(tiles)))

    def _toggle_fog(self) -> None:
        self.fog = not self.fog

    def _draw_roadworks(self, canvas: Canvas) -> None:
        self.scene.view.draw(canvas, self.camera)
        x, y = self.camera.to_screen(*center_of(self.maze.streets[int(self._built) - 1]))
        radius = self.camera.points_per_m * TILE_M * 0.45
        with canvas.clipped(self.camera.viewport):
            canvas.circle(x, y, 1.6 * radius, theme.faded(theme.ACCENT, 0.35))
            canvas.circle(x, y, radius, theme.ACCENT)


def _draw_signal(canvas: Canvas, rect: Rect, light: int) -> None:
    widgets.panel(canvas, rect)
    lamps, words = rect.inset(14, 0).cut_left(156, gap=4)
    for number, place in enumerate(lamps.columns(len(_SIGNALS))):
        color = _SIGNALS[number][1]
        canvas.circle(*place.center, 23, theme.INK)
        canvas.circle(*place.center, 20, color if number == light else theme.faded(color, 0.14))
    word, color = _SIGNALS[light]
    canvas.text(word, *words.center, theme.TITLE.sized(32), color, "center")

"""What the screens of the four games share: the keys, the clock, the bars and the ending."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import partial
from typing import ClassVar, Final, Generic, NamedTuple, TypeVar

from arcade import key

from roadsim.games.mazes.game import MazeGame
from roadsim.games.scores import Board
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect
from roadsim.ui.kit.hotspots import Action, Command
from roadsim.ui.kit.minimap import MinimapClick
from roadsim.ui.kit.screen import Binding, Host, Screen
from roadsim.ui.kit.theme import Color
from roadsim.ui.mazes.chase_camera import ChaseCamera
from roadsim.ui.mazes.repeat import KeyRepeat
from roadsim.ui.mazes.result import MazeOutcome, ResultScreen
from roadsim.ui.mazes.walker import SLIDE_S

BAR_H: Final = 64
FOOT_H: Final = 32
SIDE_W: Final = 232
_ENDING_S: Final = 0.7  # to see the last move land before the result covers it

ARROWS_AND_WASD: Final = {
    **dict.fromkeys((key.RIGHT, key.D), "d"),
    **dict.fromkeys((key.DOWN, key.S), "s"),
    **dict.fromkeys((key.LEFT, key.A), "a"),
    **dict.fromkeys((key.UP, key.W), "w"),
}
MOVING: Final = Binding("Arrows / WASD", "Move one cell; hold to keep going")
LOOKING: Final = Binding("Wheel, drag", "Zoom and look around")
LEAVING: Final = (Binding("F4", "Restart"), Binding("F8", "Menu"))

G = TypeVar("G", bound=MazeGame)


class Option(NamedTuple):
    """A button on a game's title screen."""

    label: str
    key: str
    is_on: bool
    choose: Action


class MazeScreen(Screen, ABC, Generic[G]):
    title: ClassVar[str]
    tagline: ClassVar[str]
    rules: ClassVar[Sequence[str]]
    keys: ClassVar[Mapping[int, str]] = ARROWS_AND_WASD  # from the keyboard's to the game's
    repeat_s: ClassVar[float] = SLIDE_S
    afterwards: ClassVar[Sequence[str]]  # what to call `restart` and, if on offer, `change_maze`

    game: G
    camera: ChaseCamera

    def __init__(self, window: Host) -> None:
        super().__init__(window)
        self._repeat = KeyRepeat(self.repeat_s)
        self._spare_ms = 0.0
        self._ended_s = 0.0
        self._result: ResultScreen | None = None

    @abstractmethod
    def restart(self) -> None:
        """Set up the same maze afresh."""

    def change_maze(self) -> None:
        """Set up another maze."""
        self.restart()

    @property
    @abstractmethod
    def board(self) -> Board: ...

    @property
    def options(self) -> Sequence[Option]:
        return ()

    @property
    def is_running(self) -> bool:
        return not self.game.finished

    @abstractmethod
    def outcome(self) -> MazeOutcome: ...

    @abstractmethod
    def animate(self, dt_s: float) -> None: ...

    @abstractmethod
    def draw_game(self, canvas: Canvas, rect: Rect, bar: Rect) -> None:
        """Draw the maze in `rect`, and its figures in the top `bar`."""

    def press(self, game_key: str) -> None:
        if self.is_running:
            self.game.press(game_key)

    def update(self, dt_s: float) -> None:
        if self.is_running:
            whole_ms, self._spare_ms = divmod(self._spare_ms + dt_s * 1000, 1)
            self.game.tick(int(whole_ms))
        for symbol in self._repeat.due(dt_s, self.window.keys.held):
            self.press(self.keys[symbol])
        self.animate(dt_s)
        self.camera.update(dt_s)
        self._ended_s = self._ended_s + dt_s if self.game.finished else 0.0
        self._result = self._stored_result() if self.game.finished else None
        if self._ended_s >= _ENDING_S:
            self._show_result()

    def draw(self, canvas: Canvas) -> None:
        bar, rest = canvas.rect.cut_top(BAR_H)
        foot, rect = rest.cut_bottom(FOOT_H)
        for strip in (bar, foot):
            canvas.box(strip, theme.PANEL)
            canvas.hotspot(strip)
        name, figures = bar.inset(16, 0).cut_left(170)
        canvas.text(self.title, name.x, name.center[1], theme.TITLE.sized(26), theme.ACCENT)
        self.draw_game(canvas, rect, figures)
        self._draw_foot(canvas, foot.inset(16, 4))

    def notice_area(self, canvas: Canvas) -> Rect:
        return canvas.rect.cut_bottom(FOOT_H)[1].inset(16)

    def do(self, command: Command) -> None:
        if isinstance(command, MinimapClick) and not command.is_right:
            self.camera.look_at(*command.place_m)

    def on_key(self, symbol: int, modifiers: int) -> None:
        if symbol in self.keys:
            self._repeat.press(symbol)
            self.press(self.keys[symbol])
        elif symbol in (key.F4, key.F8, key.ESCAPE) and self.game.finished:
            self._show_result()  # so that a hasty key cannot lose the score
        elif symbol == key.F4:
            self.restart()
        elif symbol == key.F8:
            self.window.open_menu()
        elif symbol == key.H:
            self.window.open_help()
        else:
            super().on_key(symbol, modifiers)

    def on_key_release(self, symbol: int) -> None:
        self._repeat.release(symbol)

    def on_scroll(self, x: float, y: float, amount: float) -> None:
        self.camera.scroll(x, y, amount)

    def on_drag(self, x: float, y: float, dx: float, dy: float) -> None:
        self.camera.pan(-dx, -dy)

    def _stored_result(self) -> ResultScreen:
        """Making it stores the score, so that is not left until it is shown."""
        offered = list(zip(self.afterwards, (self.restart, self.change_maze), strict=False))
        return self._result or ResultScreen(self.window, self.outcome(), self.board, offered)

    def _show_result(self) -> None:
        result, self._result = self._stored_result(), None
        self.window.sounds.play("loss" if result.outcome.score is None else "gain")
        self.window.push(result)

    def _draw_foot(self, canvas: Canvas, foot: Rect) -> None:
        for label, name, symbol in (
            ("Menu", "F8", key.F8),
            ("Restart", "F4", key.F4),
            ("Help", "F1", key.F1),
        ):
            button, foot = foot.cut_right(104, gap=6)
            widgets.button(canvas, button, label, partial(self.on_key, symbol, 0), name)
        canvas.text(self.hint, foot.x, foot.center[1], theme.SMALL, theme.MUTED, width=foot.w)

    @property
    def hint(self) -> str:
        return "Move with the arrow keys or WASD."


def figure(canvas: Canvas, rect: Rect, label: str, value: str, color: Color = theme.TEXT) -> None:
    """A number in the top bar, under its name."""
    canvas.text(label.upper(), rect.x, rect.y + 17, theme.LABEL, theme.FAINT, width=rect.w)
    canvas.text(value, rect.x, rect.y + 41, theme.MONO.sized(26), color, width=rect.w)

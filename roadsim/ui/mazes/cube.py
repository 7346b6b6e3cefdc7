"""The cube on screen: the room on the left, and the compass, keys and map on the right."""

from __future__ import annotations

from functools import partial
from types import MappingProxyType

from arcade import key

from roadsim.art.tiles.tileset import TileSet
from roadsim.city.grid import center_of
from roadsim.games.mazes.cube import (
    COMPASS,
    CUBE_BOARD,
    SIDE,
    STEPS,
    WORDS,
    Cell,
    Cube,
    CubeGame,
    beyond,
)
from roadsim.games.mazes.cube_plan import CubePlan, middle_of
from roadsim.games.mazes.game import fresh_seed
from roadsim.games.scores import Board
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect, clamp
from roadsim.ui.kit.screen import Binding, Host
from roadsim.ui.kit.theme import Color
from roadsim.ui.mazes.car_park import LEVEL_PAINTS, CarPark, Viewpoint
from roadsim.ui.mazes.chase_camera import ChaseCamera
from roadsim.ui.mazes.plan import CHOOSING_FLOORS, PlanView
from roadsim.ui.mazes.result import MazeOutcome
from roadsim.ui.mazes.screen import LEAVING, MazeScreen, figure


class CubeScreen(MazeScreen[CubeGame]):
    title = "The cube"
    tagline = "Five stories, 125 rooms, and exactly one way out."
    rules = (
        "N, S, E and W walk north, south, east and west. U and D climb up and down.",
        "F and then N, S, E or W turns you to face that way.",
        "Lost? * shows your coordinates and ? the exit's. "
        "Each runs from 1 to 5, with 5 farthest east, north and up.",
    )
    controls = (
        Binding("N, S, E, W", "Walk north, south, east or west"),
        Binding("U, D", "Climb up or down"),
        Binding("F, then N/S/E/W", "Turn to face that way"),
        Binding("*", "Show or hide your coordinates"),
        Binding("?", "Show or hide the exit's coordinates"),
        CHOOSING_FLOORS._replace(keys="PgUp / PgDn, 1-5"),
        *LEAVING,
    )
    keys = MappingProxyType({ord(side): side for side in WORDS})
    repeat_s = 0.25
    afterwards = ("Same cube", "New cube")

    def __init__(self, window: Host, art: TileSet, seed: int | None) -> None:
        super().__init__(window)
        self.art = art
        self._build(fresh_seed() if seed is None else seed)

    def restart(self) -> None:
        self.game = CubeGame(self.cube)
        self.car_park = CarPark(self.window, self.cube, self.plan, self._pose)
        self.map.floor = self.game.position[2]
        self.camera = ChaseCamera(self.map.ground, least_zoom=0)

    def change_maze(self) -> None:
        self._build(fresh_seed())

    @property
    def board(self) -> Board:
        return CUBE_BOARD

    @property
    def hint(self) -> str:
        return f"Find the green door that leads outside.  This is cube {self.cube.seed}."

    def outcome(self) -> MazeOutcome:
        game = self.game
        return MazeOutcome("Daylight!", widgets.clock_text(game.seconds), game.summary, game.tenths)

    def press(self, game_key: str) -> None:
        before = self.game.position
        super().press(game_key)
        if self.game.position != before:
            self.map.floor = self.game.position[2]
        elif self.game.remark:
            self.window.sounds.play("loss", 0.4)

    def animate(self, dt_s: float) -> None:
        self.car_park.update(dt_s, self._pose)

    def on_key(self, symbol: int, modifiers: int) -> None:
        if symbol == key.F:
            self.press("f")
        elif symbol in self.keys and self.game.turning:
            self.press(self.keys[symbol])  # a turn does not repeat, or it would become a walk
        elif not self.map.on_key(symbol):
            super().on_key(symbol, modifiers)

    def on_text(self, text: str) -> None:
        if text in ("*", "?"):
            self.press(text)

    def draw_game(self, canvas: Canvas, rect: Rect, bar: Rect) -> None:
        game = self.game
        side, view = rect.cut_right(max(330, rect.w - rect.h * 1.42))
        self.car_park.draw(canvas, view)
        if game.remark or game.turning:
            _draw_remark(canvas, view, game.remark or "Face which way? Press N, S, E or W.")
        timer, moves, zone = bar.centered(480, bar.h).columns(3)
        figure(canvas, timer, "Time", widgets.clock_text(game.seconds))
        figure(canvas, moves, "Moves", str(game.moves))
        figure(canvas, zone, "Zone", self.plan.rooms[game.position].name)
        canvas.box(side, theme.PANEL)
        compass, side = side.inset(14, 4).cut_top(150, gap=8)
        self._draw_compass(canvas, compass)
        for label, name, is_shown, cell in (
            ("You", "*", game.shows_position, game.position),
            ("Exit", "?", game.shows_exit, self.cube.exit),
        ):
            row, side = side.cut_top(28, gap=4)
            words = f"{label}: {_coordinates(cell)}" if is_shown else f"{label}: show coordinates"
            widgets.button(canvas, row, words, partial(self.press, name), name, is_shown)
        self._draw_map(canvas, side.inset(0, 6))

    @property
    def _pose(self) -> Viewpoint:
        if self.game.finished:
            return Viewpoint(beyond(self.cube.exit, self.cube.exit_side), self.game.facing)
        return Viewpoint(self.game.position, self.game.facing)

    def _build(self, seed: int) -> None:
        self.cube = Cube(seed)
        self.plan = CubePlan(self.cube)
        self.map = PlanView(self.window, self.art, self.plan.building)
        self.restart()

    def _draw_compass(self, canvas: Canvas, rect: Rect) -> None:
        """The keys, each lit where there is a door, round a needle that shows the way faced."""
        game = self.game
        rose, rest = rect.cut_left(rect.h, gap=14)
        x, y = rose.center
        canvas.circle(x, y, 54, theme.LINE, stroke=1.5)
        _draw_needle(canvas, x, y, 30, game.facing, theme.ACCENT)
        label, rest = rest.cut_top(62)
        figure(canvas, label, "Facing", WORDS[game.facing].capitalize(), theme.ACCENT)
        climbs, turn = rest.inset(0, 4).rows(2, gap=8)
        for side in COMPASS:
            dx, dy = _toward(side)
            self._side_button(canvas, Rect.around((x + 54 * dx, y + 54 * dy), 36, 36), side)
        for side, place in zip("ud", climbs.columns(2, gap=6), strict=True):
            self._side_button(canvas, place, side)
        widgets.button(canvas, turn, "Face…", partial(self.press, "f"), "F", game.turning)

    def _side_button(self, canvas: Canvas, rect: Rect, side: str) -> None:
        is_open = side in self.cube.doors[self.game.position]
        edge = theme.POLICE if is_open else None
        widgets.card(canvas, rect, partial(self.press, side), WORDS[side], edge)
        label = side.upper() if side in COMPASS else f"{side.upper()} · {WORDS[side]}"
        color = theme.TEXT if is_open else theme.FAINT
        canvas.text(
            label, *rect.center, theme.BOLD.sized(16 if side in COMPASS else 13), color, "center"
        )

    def _draw_map(self, canvas: Canvas, rect: Rect) -> None:
        game, camera = self.game, self.camera
        tabs, rect = rect.cut_top(26, gap=6)
        label, tabs = tabs.cut_left(52)
        canvas.text("LEVEL", label.x, label.center[1], theme.LABEL, theme.FAINT)
        for floor, tab in enumerate(tabs.columns(SIDE, gap=4), 1):
            self.map.floor_button(canvas, tab, floor)
            color = LEVEL_PAINTS[floor] if floor == game.position[2] else theme.MUTED
            canvas.text(str(floor), *tab.center, theme.BOLD, color, "center")
        # Centered on what has been found, so that its edges give no coordinates away.
        found = [center_of(middle_of(cell).tile) for cell in game.visited]
        camera.viewport = rect
        rooms_across = 1 + max(len({cell[axis] for cell in game.visited}) for axis in (0, 1))
        camera.zoom = camera.fitting_zoom * clamp(SIDE / rooms_across, 1, 1.7)
        camera.x, camera.y = ((min(axis) + max(axis)) / 2 for axis in zip(*found, strict=True))
        rooms = [self.plan.rooms[cell] for cell in sorted(game.visited)]
        self.map.draw(canvas, camera, rooms, self.plan.rooms[game.position])
        if self.map.floor == game.position[2]:
            x, y = camera.to_screen(*center_of(middle_of(game.position).tile))
            _draw_needle(canvas, x, y + 3, 8, game.facing, theme.WHITE)
        canvas.box(rect, theme.LINE, stroke=1)


def _toward(side: str) -> tuple[int, int]:
    """A compass point as a step on screen."""
    east, north, _ = STEPS[side]
    return east, -north


def _draw_needle(canvas: Canvas, x: float, y: float, size: float, side: str, color: Color) -> None:
    dx, dy = (size * step for step in _toward(side))
    tip, notch = (x + dx, y + dy), (x - 0.3 * dx, y - 0.3 * dy)
    for hand, shade in ((0.55, 0.0), (-0.55, 0.25)):
        wing = (x - 0.7 * dx + hand * dy, y - 0.7 * dy - hand * dx)
        canvas.polygon([tip, wing, notch], theme.mixed(color, theme.INK, shade))


def _draw_remark(canvas: Canvas, view: Rect, words: str) -> None:
    font = theme.BOLD.sized(17)
    rect = Rect.around((view.center[0], view.y + 40), canvas.measure(words, font) + 40, 42)
    widgets.panel(canvas, rect, theme.ACCENT)
    canvas.text(words, *rect.center, font, align="center")


def _coordinates(cell: Cell) -> str:
    return "east {}, north {}, up {}".format(*cell)

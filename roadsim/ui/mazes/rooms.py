"""Rooms on screen: the plan, an officer walking it, and the floors to choose from."""

from __future__ import annotations

from roadsim.art.tiles.tileset import TileSet
from roadsim.games.mazes.building import Building, FloorCell
from roadsim.games.mazes.rooms import RoomsGame, rooms_board
from roadsim.games.scores import Board
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect
from roadsim.ui.kit.screen import Host
from roadsim.ui.mazes.chase_camera import ChaseCamera
from roadsim.ui.mazes.grid_scene import draw_halo
from roadsim.ui.mazes.plan import CHOOSING_FLOORS, PlanView
from roadsim.ui.mazes.result import MazeOutcome
from roadsim.ui.mazes.screen import LEAVING, LOOKING, MOVING, SIDE_W, MazeScreen, figure
from roadsim.ui.mazes.walker import SLIDE_S, Walker


class RoomsScene:
    def __init__(self, window: Host, art: TileSet, game: RoomsGame) -> None:
        self.window = window
        self.game = game
        self.plan = PlanView(window, art, game.building)
        self.plan.floor = game.position.floor
        self.ground = self.plan.ground
        self.walker = Walker(game.position.tile, game.facing)
        self._sheet = art.sprites

    def press(self, key: str) -> None:
        self.game.press(key)
        self.plan.floor = self.game.position.floor

    def update(self, dt_s: float, slide_s: float = SLIDE_S) -> None:
        self.walker.update(dt_s, self.game.position.tile, self.game.facing, slide_s)

    def draw(self, canvas: Canvas, camera: Camera) -> None:
        self.plan.draw(canvas, camera, self.game.found, self.game.room)
        if self.plan.floor == self.game.position.floor:
            with canvas.clipped(camera.viewport):
                draw_halo(canvas, camera, self.walker, self.window.time_s)
                self.plan.sprites.draw_sprites(
                    canvas, camera, self.walker.on_foot(self._sheet, 1.45)
                )


class RoomsScreen(MazeScreen[RoomsGame]):
    title = "Rooms"
    tagline = "It's your first day, and nobody has given you a map."
    rules = (
        "Find every room. The map draws itself as you go.",
        "Walk with the arrow keys or WASD. Yellow lines are doors, "
        "and stairs take you to another floor when you step on them.",
        "Page Up and Page Down show the other floors' maps.",
    )
    controls = (MOVING, CHOOSING_FLOORS, LOOKING, *LEAVING)
    afterwards = ("Play again",)

    def __init__(self, window: Host, art: TileSet, building: Building, start: FloorCell) -> None:
        super().__init__(window)
        self.art = art
        self.building = building
        self._start = start
        self.restart()

    def restart(self) -> None:
        self.game = RoomsGame(self.building, self._start)
        self.scene = RoomsScene(self.window, self.art, self.game)
        self.camera = ChaseCamera(self.scene.ground, least_zoom=0.45)

    @property
    def board(self) -> Board:
        return rooms_board(self.building, self._start)

    def outcome(self) -> MazeOutcome:
        game = self.game
        return MazeOutcome(
            "Every room!", widgets.clock_text(game.seconds), game.summary, game.tenths
        )

    def press(self, game_key: str) -> None:
        before = len(self.game.found)
        self.scene.press(game_key)
        if len(self.game.found) > before:
            self.window.sounds.play("gain", 0.5)
        if self.game.remark:
            self.window.notify(self.game.remark)

    def animate(self, dt_s: float) -> None:
        self.scene.update(dt_s)

    def on_key(self, symbol: int, modifiers: int) -> None:
        if not self.scene.plan.on_key(symbol):
            super().on_key(symbol, modifiers)

    def draw_game(self, canvas: Canvas, rect: Rect, bar: Rect) -> None:
        game = self.game
        side, rect = rect.cut_right(SIDE_W)
        self.camera.follow(rect, self.scene.walker.place_m)
        self.scene.draw(canvas, self.camera)
        counts, room = bar.centered(640, bar.h).cut_left(300)
        found, timer = counts.columns(2)
        figure(
            canvas, found, "Found", f"{len(game.found)}/{len(self.building.rooms)}", theme.ACCENT
        )
        figure(canvas, timer, "Time", widgets.clock_text(game.seconds))
        figure(canvas, room, f"Floor {game.position.floor}", game.room.name)
        canvas.box(side, theme.PANEL)
        canvas.hotspot(side)
        heading, side = side.inset(14, 4).cut_top(28)
        widgets.heading(canvas, self.building.name, heading)
        floors = self.building.floors[::-1]
        cards = side._replace(h=min(side.h - 8, 170 * len(floors))).rows(len(floors), gap=6)
        for floor, card in zip(floors, cards, strict=True):
            self._draw_floor(canvas, card, floor)

    def _draw_floor(self, canvas: Canvas, card: Rect, floor: int) -> None:
        """A minimap of one floor, which shows that floor when it is clicked."""
        plan = self.scene.plan
        found = [room for room in self.game.found if room.floor == floor]
        total = sum(room.floor == floor for room in self.building.rooms)
        plan.floor_button(canvas, card, floor)
        label, picture = card.inset(10, 2).cut_top(26)
        canvas.text(f"Floor {floor}", label.x, label.center[1], theme.BOLD)
        color = theme.GOOD if len(found) == total else theme.MUTED
        canvas.text(
            f"{len(found)}/{total}", label.right, label.center[1], theme.MONO, color, "right"
        )
        if picture.h > 24:
            small = plan.draw_thumbnail(canvas, picture.inset(0, 4), found)
            if floor == self.game.position.floor:
                canvas.circle(*small.to_screen(*self.scene.walker.place_m), 3.5, theme.WHITE)

"""The prize maze on screen."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import partial

from roadsim.art.picture import sprite_picture
from roadsim.art.tiles.tileset import TileSet
from roadsim.games.mazes.bundled import PRIZE_MAZES
from roadsim.games.mazes.prize import PrizeGame, PrizeMaze
from roadsim.games.mazes.prize_file import read_prize_maze
from roadsim.games.scores import Board
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect, clamp
from roadsim.ui.kit.screen import Host
from roadsim.ui.mazes.chase_camera import ChaseCamera
from roadsim.ui.mazes.garden import GardenScene, prize_sprite
from roadsim.ui.mazes.result import MazeOutcome
from roadsim.ui.mazes.screen import LEAVING, LOOKING, MOVING, SIDE_W, MazeScreen, Option, figure


class PrizeScreen(MazeScreen[PrizeGame]):
    title = "Prize maze"
    tagline = "Every second costs a point. Is the next prize worth the walk?"
    rules = (
        "You start with 100 points, and lose one every second.",
        "A parcel pays 25. Coins pay 10, bags 50 and diamonds 100.",
        "The checkered exit stops the clock and makes your score final.",
        "Walk with the arrow keys or WASD.",
    )
    controls = (MOVING, LOOKING, *LEAVING)
    afterwards = ("Same maze", "Next maze")

    def __init__(self, window: Host, art: TileSet, maze: PrizeMaze | None, fog: bool) -> None:
        super().__init__(window)
        self.art = art
        self.fog = fog
        self._bundled = [read_prize_maze(path) for path in PRIZE_MAZES.values()]
        self._choose(maze or self._bundled[0])

    def restart(self) -> None:
        self.game = PrizeGame(self.maze)
        self.scene = GardenScene(self.window, self.art, self.game)
        self.camera = ChaseCamera(self.scene.ground, least_zoom=0.7)
        if self.fog:
            self.scene.lay_fog()

    def change_maze(self) -> None:
        mazes = self._bundled
        self._choose(mazes[(mazes.index(self.maze) + 1) % len(mazes) if self.maze in mazes else 0])

    @property
    def board(self) -> Board:
        return self.maze.board(self.fog)

    @property
    def options(self) -> Sequence[Option]:
        mazes = self._bundled if self.maze in self._bundled else []
        return [
            *(
                Option(maze.name, str(number), maze == self.maze, partial(self._choose, maze))
                for number, maze in enumerate(mazes, 1)
            ),
            Option("Fog", "G", self.fog, self._toggle_fog),
        ]

    def outcome(self) -> MazeOutcome:
        score = self.game.score
        return MazeOutcome("You're out!", f"{score:,} points", self.game.summary, score)

    def press(self, game_key: str) -> None:
        before = self.game.winnings
        self.scene.press(game_key)
        if self.game.winnings > before:
            self.window.sounds.play("gain")

    def animate(self, dt_s: float) -> None:
        self.scene.update(dt_s)

    def draw_game(self, canvas: Canvas, rect: Rect, bar: Rect) -> None:
        game = self.game
        side, rect = rect.cut_right(SIDE_W)
        self.camera.follow(rect, self.scene.walker.place_m)
        self.scene.draw(canvas, self.camera)
        score, timer, prizes = bar.centered(480, bar.h).columns(3)
        figure(canvas, score, "Score", f"{game.score:,}", theme.ACCENT)
        figure(canvas, timer, "Time", widgets.clock_text(game.seconds))
        figure(canvas, prizes, "Prizes", f"{game.taken}/{len(self.maze.prizes)}")
        canvas.box(side, theme.PANEL)
        canvas.hotspot(side)
        heading, side = side.inset(14, 4).cut_top(28)
        widgets.heading(canvas, self.maze.name, heading)
        minimap_h = side.w * clamp(self.maze.height / self.maze.width, 0.3, 1)
        minimap, side = side.cut_top(minimap_h, gap=12)
        self.scene.draw_minimap(canvas, minimap, self.camera)
        self._draw_prizes_left(canvas, side)

    def _choose(self, maze: PrizeMaze) -> None:
        self.maze = maze
        self._icons = {
            points: sprite_picture(self.art, prize_sprite(points))
            for points in sorted(set(maze.prizes.values()), reverse=True)
        }
        self.restart()

    def _toggle_fog(self) -> None:
        self.fog = not self.fog
        self.restart()

    def _draw_prizes_left(self, canvas: Canvas, rect: Rect) -> None:
        left = Counter(self.game.remaining.values())
        heading, rect = rect.cut_top(28)
        if self._icons:
            widgets.heading(canvas, "Still to find", heading)
        for points, icon in list(self._icons.items())[: int(rect.h // 46)]:
            row, rect = rect.cut_top(40, gap=6)
            middle, color = row.center[1], theme.TEXT if left[points] else theme.FAINT
            canvas.box(row, theme.CARD, widgets.RADIUS)
            canvas.image(icon, Rect(row.x + 4, row.y, 40, 40), smooth=True)
            canvas.text(f"{points:,} points", row.x + 50, middle, theme.BOLD, color)
            canvas.text(f"× {left[points]}", row.right - 12, middle, theme.MONO, color, "right")

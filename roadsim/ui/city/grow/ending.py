"""The end of a town's growth: its score, the top ten, and what to do next."""

from __future__ import annotations

import random
from typing import Final

from arcade import key

from roadsim.games.grow.landscapes import LANDSCAPES, Landscape
from roadsim.games.grow.town import MOST_GIVEN_UP, Town
from roadsim.games.setup import Mode, Setup
from roadsim.runtime.plan import Plan
from roadsim.ui.kit import theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect
from roadsim.ui.kit.hotspots import Action
from roadsim.ui.kit.screen import Binding, Host
from roadsim.ui.kit.top_ten import ScoreScreen, TopTenPanel

_SIZE: Final = (780, 440)
_FIGURE_H: Final = 32


def plan_for(landscape: Landscape, seed: int | None = None) -> Plan:
    seed = random.randrange(1_000_000) if seed is None else seed
    return Plan(landscape.city, Setup(seed=seed, mode=Mode.GROW))


class EndScreen(ScoreScreen):
    controls = (
        Binding("S", "Save the town as a map"),
        Binding("R", "Begin again, with the same seed"),
        Binding("N", "Begin a new town"),
        Binding("Esc", "Back to the town"),
    )

    def __init__(
        self, window: Host, town: Town, seed: int, top_ten: TopTenPanel, save_map: Action
    ) -> None:
        self._town, self._seed = town, seed
        self._landscape = landscape = LANDSCAPES[town.landscape]
        self._choices: dict[int, tuple[str, str, Action]] = {
            key.S: ("Save as a map", "S", save_map),
            key.R: ("Same seed again", "R", lambda: window.play(plan_for(landscape, seed))),
            key.N: ("New town", "N", lambda: window.play(plan_for(landscape))),
            key.ESCAPE: ("Back to the town", "Esc", window.pop),
        }
        actions = {symbol: action for symbol, (_, _, action) in self._choices.items()}
        super().__init__(window, top_ten, actions)

    def draw(self, canvas: Canvas) -> None:
        buttons, rest = widgets.dialog(canvas, *_SIZE).cut_bottom(40, gap=18)
        left, right = rest.cut_left(330, gap=32)
        self._draw_score(canvas, left)
        self._top_ten.draw(canvas, right)
        typing, rects = self._top_ten.typing, buttons.columns(len(self._choices), 8)
        for (label, letter, action), rect in zip(self._choices.values(), rects, strict=True):
            primary = letter == "N" and not typing
            widgets.button(canvas, rect, label, action, "" if typing else letter, primary=primary)

    def _draw_score(self, canvas: Canvas, rect: Rect) -> None:
        town = self._town
        canvas.text(f"{MOST_GIVEN_UP} places have given up", rect.x, rect.y + 14, theme.HEADING)
        words = f"{self._landscape.city.name}, seed {self._seed}"
        canvas.text(words, rect.x, rect.y + 42, color=theme.MUTED)
        font = theme.TITLE.sized(56)
        width = canvas.text(f"{town.on_time:,}", rect.x, rect.y + 96, font, theme.ACCENT)
        canvas.text("arrived on time", rect.x + width + 12, rect.y + 109, color=theme.MUTED)
        figures = {
            "Lasted until": f"day {town.day} ({widgets.clock_text(town.age_s)})",
            "People": f"{town.people:,}",
            "Buildings": f"{len(town.buildings):,}",
            "Late": f"{town.late:,}",
        }
        rect = rect.cut_top(160)[1]
        for label, value in figures.items():
            row, rect = rect.cut_top(_FIGURE_H)
            canvas.box(row._replace(h=1), theme.CARD_HOVER)
            canvas.text(label, row.x, row.center[1], color=theme.MUTED)
            canvas.text(value, row.right, row.center[1], align="right")

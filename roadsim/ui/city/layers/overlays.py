"""Colors washed over the roads, with their legend."""

from __future__ import annotations

from typing import Final

from arcade.gl import Texture2D

from roadsim.city.grid import Tile
from roadsim.ui.city.layers.distances import Distances
from roadsim.ui.city.layers.eased_washes import eased_in
from roadsim.ui.city.layers.jams import Congestion, Lately
from roadsim.ui.city.layers.washes import Patch
from roadsim.ui.city.state.choices import Overlay
from roadsim.ui.city.state.commands import Jams
from roadsim.ui.city.state.history import Samples
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import gpu, theme, widgets
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect

_LEGEND_H: Final = 70
_TABS_H: Final = 24


class Overlays:
    def __init__(self, history: Samples) -> None:
        self._history = history
        self.shown: Distances | Congestion | Lately | None = None
        self._shown_for: object = None
        self._texture: Texture2D | None = None

    @property
    def field_target(self) -> Tile | None:
        return self.shown.target if isinstance(self.shown, Distances) else None

    def update(self, state: ScreenState) -> None:
        overlay, jams = state.choices.overlay, state.choices.jams
        if self._shown_for != (overlay, jams, state.frame.city):
            self._shown_for = overlay, jams, state.frame.city
            self.shown = Distances() if overlay is Overlay.DISTANCES else None
            if overlay is Overlay.CONGESTION and jams is Jams.NOW:
                self.shown = Congestion(state.frame)
            elif overlay is Overlay.CONGESTION:
                self.shown = Lately(self._history, is_flow=jams is Jams.FLOW)
        if isinstance(self.shown, Distances):
            self.shown.update(state)

    def draw_wash(self, canvas: Canvas, state: ScreenState) -> None:
        if self.shown:
            patch = Patch.seen_by(state.camera)
            eased = eased_in(state.frame.city, patch)
            colors, lifted = eased.parted(self.shown.colors(patch, state))
            self._texture = gpu.refilled(canvas.ctx, self._texture, colors)
            canvas.stretch(self._texture, patch.on_screen(state.camera))
            eased.draw(canvas, state.camera, lifted)

    def draw_numbers(self, canvas: Canvas, state: ScreenState) -> None:
        if isinstance(self.shown, Distances):
            self.shown.draw_numbers(canvas, state.camera, state.frame.city)

    def draw_legend(self, canvas: Canvas, column: Rect, state: ScreenState) -> None:
        """At the foot of the column."""
        if not self.shown:
            return
        title, low, high = self.shown.legend()
        has_tabs = not isinstance(self.shown, Distances)
        rect = column.cut_bottom(_LEGEND_H + (_TABS_H + 4) * has_tabs)[0]
        widgets.panel(canvas, rect)
        room = rect.inset(12, 8)
        if has_tabs:
            tabs = room.cut_bottom(_TABS_H)[0].columns(len(Jams), 4)
            for jams, tab in zip(Jams, tabs, strict=True):
                widgets.choice(canvas, tab, jams.value, jams, state.choices.jams is jams)
        canvas.text(title, room.x, room.y + 9, theme.BOLD.sized(13), width=room.w)
        steps = Rect(room.x, room.y + 23, room.w, 10).columns(32)
        for step, (r, g, b, _) in zip(steps, self.shown.scale[4::8].tolist(), strict=True):
            canvas.box(step, (r, g, b, 255))
        canvas.text(low, room.x, room.y + 45, theme.SMALL, theme.MUTED)
        canvas.text(high, room.right, room.y + 45, theme.SMALL, theme.MUTED, "right")

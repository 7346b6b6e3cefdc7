"""How a game adds its own rules of play to the city screen."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from roadsim.ui.kit.camera import Camera
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect
from roadsim.ui.kit.screen import Control

if TYPE_CHECKING:
    from roadsim.ui.city.screen import CityScreen


class Mode:
    """The sandbox, which adds nothing. Methods that return True have taken the matter over."""

    controls: Sequence[Control] = ()

    def __init__(self, screen: CityScreen) -> None:
        self.screen = screen

    def update(self, dt_s: float) -> None:
        """Called each frame, after the world has stepped."""

    def draw_markers(self, canvas: Canvas) -> None:
        """Draw over the map."""

    def draw_minimap(self, canvas: Canvas, minimap: Camera) -> None:
        """Draw over the minimap."""

    def draw_panel(self, canvas: Canvas, rect: Rect) -> bool:
        """Draw in the side panel, in place of the event feed."""
        return False

    def on_map_click(self, x_m: float, y_m: float, button: int) -> bool:
        return False

    def on_key(self, symbol: int, modifiers: int) -> bool:
        return False

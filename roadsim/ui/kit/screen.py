"""What the window shows: a stack of screens, of which the top one gets the input."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from arcade import key

from roadsim.games.setup import Setup
from roadsim.mapfile.city import City
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect

if TYPE_CHECKING:
    from roadsim.ui.window import Window


class Control(NamedTuple):
    """A line of the help screen."""

    keys: str
    does: str
    group: str = ""


class Screen:
    """Places are in points from the top left. Clicks on a hotspot never get here."""

    overlay: bool = False  # the screen beneath is still drawn
    pauses: bool = True  # the screen beneath stands still
    hides_hud: bool = False  # the screen beneath may leave its panels out
    runs_behind_menu: bool = False  # true where there is no clock to lose against
    controls: Sequence[Control] = ()

    def __init__(self, window: Window) -> None:
        self.window = window

    @property
    def city(self) -> City | None:
        """The city whose traffic this screen shows, if it does. Then it can also be saved."""
        return None

    @property
    def setup(self) -> Setup:
        """How the game in that city was started."""
        return Setup()

    def quick_save(self) -> None:
        pass

    def update(self, dt_s: float) -> None:
        pass

    def draw(self, canvas: Canvas) -> None:
        pass

    def notice_area(self, canvas: Canvas) -> Rect:
        """Notices appear at the bottom of this."""
        return canvas.rect

    def on_key(self, symbol: int, modifiers: int) -> None:
        if symbol == key.ESCAPE:
            self.window.open_menu()
        elif symbol == key.F1:
            self.window.open_help()

    def on_key_release(self, symbol: int) -> None:
        pass

    def on_text(self, text: str) -> None:
        pass

    def on_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        pass

    def on_drag(self, x: float, y: float, dx: float, dy: float) -> None:
        pass

    def on_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        pass

    def on_scroll(self, x: float, y: float, amount: float) -> None:
        pass

    def close(self) -> None:
        """Called when the screen leaves the stack."""

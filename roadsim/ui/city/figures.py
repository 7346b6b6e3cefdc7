"""The live figures of the side panel."""

from __future__ import annotations

from typing import Final

from roadsim.sim.events import Event, EventKind
from roadsim.sim.vehicles import POLICE_MODEL, Activity
from roadsim.ui.city.sight import Sight
from roadsim.ui.kit import theme
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect

HEIGHT: Final = 44
_REFRESH_S: Final = 0.4  # slow enough to read
_SAMPLE_CARS: Final = 5000
_STANDING_MPS: Final = 0.5


class Figures:
    def __init__(self) -> None:
        self.shown: dict[str, str] = {}
        self._crashes = 0
        self._due_s = 0.0

    def hear(self, events: list[Event]) -> None:
        self._crashes += sum(event.kind == EventKind.CRASH for event in events)

    def _refresh(self, sight: Sight) -> None:
        self._due_s = sight.now_s + _REFRESH_S
        cars, settings = sight.frame.cars, sight.city.settings
        sample = cars[:: len(cars) // _SAMPLE_CARS + 1]
        civilian = sample["model"] != POLICE_MODEL
        speeds = abs(sample["speed"][civilian & (sample["activity"] != Activity.WRECKED)])
        count = len(cars) - sum(map(bool, sight.frame.units))
        self.shown = {
            "cars": f"{count:,}" if count < 100_000 else f"{count / 1000:,.0f}k",
            settings.speed_unit: f"{settings.shown_speed(speeds.mean()):.0f}"
            if len(speeds)
            else "–",
            "waiting": f"{(speeds < _STANDING_MPS).mean():.0%}" if len(speeds) else "–",
            "crashes": f"{self._crashes:,}",
        }

    def draw(self, canvas: Canvas, rect: Rect, sight: Sight) -> None:
        if sight.now_s >= self._due_s:
            self._refresh(sight)
        canvas.box(rect, theme.BACKDROP, 6)
        cells = rect.columns(len(self.shown))
        for (label, value), cell in zip(self.shown.items(), cells, strict=True):
            middle = cell.center[0]
            canvas.text(value, middle, cell.y + 15, theme.BOLD.sized(16), align="center")
            canvas.text(label, middle, cell.y + 32, theme.SMALL.sized(11), theme.FAINT, "center")

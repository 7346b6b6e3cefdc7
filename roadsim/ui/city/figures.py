"""The live figures of the side panel."""

from __future__ import annotations

from typing import Final

from roadsim.sim.events import Event, EventKind
from roadsim.sim.vehicles import POLICE_MODEL, Activity
from roadsim.sim.world import World
from roadsim.ui.kit import theme
from roadsim.ui.kit.canvas import Canvas
from roadsim.ui.kit.geometry import Rect

HEIGHT: Final = 44
KMH_PER_MPS: Final = 3.6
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

    def update(self, world: World, now_s: float) -> None:
        if now_s < self._due_s:
            return
        self._due_s = now_s + _REFRESH_S
        cars = world.cars
        sample = cars[:: len(cars) // _SAMPLE_CARS + 1]
        civilian = sample["model"] != POLICE_MODEL
        speeds = abs(sample["speed"][civilian & (sample["activity"] != Activity.WRECKED)])
        count = len(cars) - sum(map(bool, world.units))
        self.shown = {
            "cars": f"{count:,}" if count < 100_000 else f"{count / 1000:,.0f}k",
            "km/h": f"{speeds.mean() * KMH_PER_MPS:.0f}" if len(speeds) else "–",
            "waiting": f"{(speeds < _STANDING_MPS).mean():.0%}" if len(speeds) else "–",
            "crashes": f"{self._crashes:,}",
        }

    def draw(self, canvas: Canvas, rect: Rect) -> None:
        canvas.box(rect, theme.BACKDROP, 6)
        cells = rect.columns(len(self.shown))
        for (label, value), cell in zip(self.shown.items(), cells, strict=True):
            middle = cell.center[0]
            canvas.text(value, middle, cell.y + 15, theme.BOLD.sized(16), align="center")
            canvas.text(label, middle, cell.y + 32, theme.SMALL.sized(11), theme.FAINT, "center")

"""The jams overlay: who is held up now, and the delay and the flow of the last minutes."""

from __future__ import annotations

import math
from typing import Final

import numpy as np
from numpy.typing import NDArray

from roadsim.city.city import City
from roadsim.city.grid import TILE_M
from roadsim.sim.frame import Frame
from roadsim.ui.city.layers.eased_washes import EasedPatch, eased_in
from roadsim.ui.city.layers.washes import OFF_ROAD, Patch, color_scale
from roadsim.ui.city.state.history import Samples, held_up
from roadsim.ui.city.state.screen_state import ScreenState
from roadsim.ui.kit import widgets

_FULL_TILE_CARS: Final = 2.0  # standing on one tile, for the top of the scale
_FULL_LATELY_CARS: Final = 1.0  # the same, on average
_LATELY_S: Final = 180
_FLOW_STEPS: Final = (200, 500, 1000, 1500, 2000, 3000, 4000)  # cars an hour, for the top
_CONGESTION_MEMORY_S: Final = 2.5
_CONGESTION_REFRESH_S: Final = 0.15
_FREE_TO_JAMMED: Final = color_scale(
    (30, 50, 140, 110), (170, 50, 160, 190), (250, 130, 50, 210), (255, 240, 110, 225)
)
_QUIET_TO_BUSY: Final = color_scale(
    (30, 40, 110, 130), (30, 130, 170, 200), (90, 210, 140, 215), (245, 250, 170, 225)
)


class Congestion:
    """How many cars are held up on each tile, averaged over the last few seconds."""

    scale = _FREE_TO_JAMMED

    def __init__(self, frame: Frame) -> None:
        self._heat = np.zeros(frame.city.tiles.shape, np.float32)
        self._is_known = np.zeros(self._heat.shape, bool)
        self._measured: tuple[Patch | None, float] = (None, frame.time_s)

    def legend(self) -> tuple[str, str, str]:
        return "Congestion", "flowing", "jammed"

    def colors(self, patch: Patch, state: ScreenState) -> NDArray[np.uint8]:
        frame = state.frame
        heat, elapsed_s = self._heat[patch.cut], abs(frame.time_s - self._measured[1])
        if patch != self._measured[0] or elapsed_s >= _CONGESTION_REFRESH_S:
            self._measured = patch, frame.time_s
            cars = frame.cars_within(*(edge * TILE_M for edge in patch[:4]))
            now = (
                eased_in(frame.city, patch).sums(cars["x"], cars["y"], held_up(cars))
                / _FULL_TILE_CARS
            )
            kept = math.exp(-elapsed_s / _CONGESTION_MEMORY_S)
            heat[:] = now + (heat - now) * kept * self._is_known[patch.cut]
            self._is_known[patch.cut] = True
        return _colors(self.scale, heat, patch, frame.city)


class Lately:
    """The mean delay or flow on each tile."""

    def __init__(self, history: Samples, is_flow: bool) -> None:
        self.scale = _QUIET_TO_BUSY if is_flow else _FREE_TO_JAMMED
        self._history, self._is_flow = history, is_flow
        self._measured: tuple[object, NDArray[np.float64]] = None, np.zeros((1, 1))
        self._span_s, self._top = 0.0, _FLOW_STEPS[0]

    def legend(self) -> tuple[str, str, str]:
        lately = f"over the last {widgets.clock_text(round(self._span_s))}"
        if self._is_flow:
            return f"Flow {lately}", "none", f"{self._top:,} cars an hour"
        return f"Delay {lately}", "flowing", "always queued"

    def colors(self, patch: Patch, state: ScreenState) -> NDArray[np.uint8]:
        frame = state.frame
        if self._measured[0] != (patch, int(frame.time_s)):
            self._measured = (
                (patch, int(frame.time_s)),
                self._shares(eased_in(frame.city, patch), frame.time_s),
            )
        return _colors(self.scale, self._measured[1], patch, frame.city)

    def _shares(self, patch: EasedPatch, now_s: float) -> NDArray[np.float64]:
        samples = [each for each in self._history.samples if 0 <= now_s - each.time_s < _LATELY_S]
        self._span_s = sum(each.lasts_s for each in samples)
        x_m, y_m, lost_s, driven_m = np.hstack([np.empty((4, 0)), *(s.places for s in samples)])
        if not self._is_flow:
            return patch.sums(x_m, y_m, lost_s) / max(self._span_s, 1) / _FULL_LATELY_CARS
        flows = patch.sums(x_m, y_m, driven_m) / TILE_M * 3600 / max(self._span_s, 1)
        busy = np.percentile(flows[flows > 0], 95) if flows.any() else 0
        self._top = next((step for step in _FLOW_STEPS if step >= busy), _FLOW_STEPS[-1])
        return flows / self._top


def _colors(
    scale: NDArray[np.uint8], shares: NDArray[np.floating], patch: Patch, city: City
) -> NDArray[np.uint8]:
    colors: NDArray[np.uint8] = scale[(np.minimum(shares, 1) * 255).astype(np.uint8)]
    if patch.stride == 1:
        colors[city.arms[patch.cut] == 0] = OFF_ROAD
    return colors
